// The ways to reach the mock server through a relay. Each runs `use` with the arguments for `bridgekeeper`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const mock = fileURLToPath(new URL('../servers/mock.mjs', import.meta.url));

const overHttp = (mode) => async (use) => {
    const server = spawn(process.execPath, [mock, mode], { stdio: ['pipe', 'pipe', 'inherit'] });
    const ended = once(server, 'close');
    try {
        for await (const url of createInterface({ input: server.stdout })) return await use(['bridge', url]);
        throw new Error('the mock server did not start');
    } finally {
        server.stdin.end();
        await ended;
    }
};

export const transports = {
    'HTTP, JSON': overHttp('json'),
    'HTTP, events': overHttp('events'),
    wrap: (use) => use(['wrap', '--', process.execPath, mock, 'stdio']),
};
