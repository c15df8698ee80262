// Other bridges to compare with. PEERS names a folder in which `npm install mcp-remote supergateway` was run.
import { resolve } from 'node:path';

const installed = (name) => [process.execPath, resolve(process.env.PEERS, 'node_modules/.bin', name)];

export const hasPeers = Boolean(process.env.PEERS);
export const withoutPeers = 'Set PEERS to a folder with mcp-remote and supergateway installed to compare with them.';

/** Each gives its command line for a URL, with logging off. */
export const peers = {
    'mcp-remote': (url) => [...installed('mcp-remote'), url, '--allow-http', '--silent'],
    supergateway: (url) => [...installed('supergateway'), '--streamableHttp', url, '--logLevel', 'none'],
};
