// Starts the mock server, whose modes servers/mock.mjs lists.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const mock = fileURLToPath(new URL('../servers/mock.mjs', import.meta.url));

export const stdioServer = [process.execPath, mock, 'stdio'];

/** Runs `use` with the server's URL. */
export async function withServer(args, use) {
    const server = spawn(process.execPath, [mock, ...args], { stdio: ['pipe', 'pipe', 'inherit'] });
    const ended = once(server, 'close');
    try {
        for await (const url of createInterface({ input: server.stdout })) return await use(url);
        throw new Error('the mock server did not start');
    } finally {
        server.stdin.end();
        await ended;
    }
}
