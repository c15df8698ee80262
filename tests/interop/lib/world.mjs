// One trial's scratch HOME, with the processes and SDK clients in it. All of it ends with the test.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

import { npm } from './software.mjs';

export const bridgekeeper = resolve(process.env.BRIDGEKEEPER ?? join(import.meta.dirname, '../../../build/bin/bridgekeeper'));

export const sdkFolder = npm('@modelcontextprotocol/sdk@1.32.3');
/** Loads a module of the official TypeScript SDK, such as `client/index.js`. */
export const sdk = (module) => createRequire(join(sdkFolder, 'index.js'))(`@modelcontextprotocol/sdk/${module}`);

/** Waits until `condition` gives something truthy, for a minute at most. */
export async function until(what, condition) {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
        const value = await condition();
        if (value) return value;
    }
    throw new Error(`gave up waiting for ${what}`);
}

export async function freePort() {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address();
    await promisify(server.close).call(server);
    return port;
}

export function listening(port) {
    return until(`port ${port}`, () => {
        const socket = connect(port, '127.0.0.1');
        return once(socket, 'connect').then(() => socket.destroy(), () => false);
    });
}

export class World {
    home = mkdtempSync(join(tmpdir(), 'bridgekeeper-interop-'));
    env = { HOME: this.home, PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/bin`, BRIDGEKEEPER_NO_KEYCHAIN: '1' };
    #cleanups = [];

    /** `test` is the context that node:test passes to a test. */
    constructor(test) {
        test.after(async () => {
            for (const cleanup of this.#cleanups) await cleanup();
            await this.run('quit');
            rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
        });
    }

    atEnd(cleanup) {
        this.#cleanups.unshift(cleanup);
    }

    write(name, text, mode = 0o600) {
        const path = join(this.home, name);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text, { mode });
        return path;
    }

    /** Runs `bridgekeeper ...args` to its end, and gives its output. */
    async run(...args) {
        return (await promisify(execFile)(bridgekeeper, args, { env: this.env, cwd: this.home })).stdout;
    }

    /** Starts a program in a process group of its own. `stop()` on the result kills that group. */
    start([command, ...args], env = {}) {
        const child = spawn(command, args, { env: { ...this.env, ...env }, cwd: this.home, stdio: 'ignore', detached: true });
        const exit = once(child, 'exit');
        const stop = async () => {
            if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
            await exit;
        };
        this.atEnd(stop);
        return { pid: child.pid, stop };
    }

    stdio([command, ...args], env = {}) {
        const { StdioClientTransport } = sdk('client/stdio.js');
        return new StdioClientTransport({ command, args, env: { ...this.env, ...env }, cwd: this.home, stderr: 'ignore' });
    }

    /** Resolves to an SDK client that has shaken hands. `prepare` may give it handlers first. */
    async client(transport, { capabilities = {}, prepare = () => {} } = {}) {
        const { Client } = sdk('client/index.js');
        const client = new Client({ name: 'interop', version: '1' }, { capabilities });
        prepare(client);
        this.atEnd(() => client.close());
        await client.connect(transport);
        return client;
    }
}
