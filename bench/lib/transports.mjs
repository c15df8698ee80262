// The ways to reach the mock server through a relay. Each runs `use` with the arguments for `bridgekeeper`.
import { stdioServer, withServer } from './servers.mjs';

const overHttp = (mode) => (use) => withServer([mode], (url) => use(['bridge', url]));

export const transports = {
    'HTTP, JSON': overHttp('json'),
    'HTTP, events': overHttp('events'),
    wrap: (use) => use(['wrap', '--', ...stdioServer]),
};
