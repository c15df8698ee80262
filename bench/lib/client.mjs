// An MCP client on the stdio of one `bridgekeeper` relay, which runs in a scratch HOME.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

import { now } from './measure.mjs';

export const program = fileURLToPath(new URL('../../build/bin/bridgekeeper', import.meta.url));

class Client {
    #child;
    #awaited = new Map();
    #lastId = 0;
    #log = '';

    constructor(args, home) {
        this.#child = spawn(program, args, { cwd: home, env: { HOME: home, PATH: process.env.PATH } });
        this.#child.stderr.on('data', (chunk) => (this.#log += chunk));
        // A relay that has ended is reported below, with its log.
        this.#child.stdin.on('error', () => {});
        createInterface({ input: this.#child.stdout }).on('line', (line) => this.#receive(line));
        this.ended = once(this.#child, 'close').then(() => {
            for (const { reject } of this.#awaited.values()) reject(new Error(`the relay ended:\n${this.#log}`));
        });
    }

    async handshake() {
        const clientInfo = { name: 'bench', version: '1' };
        await this.request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
        this.#send({ method: 'notifications/initialized' });
    }

    /** Resolves to the `result`, when its line arrived (`at`), and how long that `took`. */
    request(method, params = {}) {
        const id = ++this.#lastId;
        return new Promise((resolve, reject) => {
            this.#awaited.set(id, { resolve, reject, sentAt: now() });
            this.#send({ id, method, params });
        });
    }

    /** Throws on a tool error, so that a failure is never timed as a success. */
    async call(name, args = {}) {
        const reply = await this.request('tools/call', { name, arguments: args });
        if (reply.result.isError) throw new Error(`${name}: ${reply.result.content[0].text}`);
        return reply;
    }

    /** The most memory that the relay has held so far, in bytes. Linux only. */
    peakMemory() {
        return 1024 * /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${this.#child.pid}/status`, 'utf8'))[1];
    }

    close() {
        this.#child.stdin.end();
        return this.ended;
    }

    #send(message) {
        this.#child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    }

    #receive(line) {
        const at = now();
        const { id, method, result, error } = JSON.parse(line);
        if (method) return;
        const { resolve, reject, sentAt } = this.#awaited.get(id);
        this.#awaited.delete(id);
        if (error) reject(new Error(error.message));
        else resolve({ result, at, took: at - sentAt });
    }
}

/** Starts `bridgekeeper ...args`, gives `use` a client that has done the handshake, and cleans up after it. */
export async function withClient(args, use) {
    const home = mkdtempSync(join(tmpdir(), 'bridgekeeper-bench-'));
    const client = new Client(args, home);
    try {
        await client.handshake();
        return await use(client);
    } finally {
        await client.close();
        rmSync(home, { recursive: true });
    }
}
