// An MCP client on the stdio of one process.
import { once } from 'node:events';
import { createInterface } from 'node:readline';

import { now } from './measure.mjs';
import { peakMemoryOf } from './processes.mjs';

export class Client {
    #child;
    #awaited = new Map();
    #lastId = 0;
    #log = '';

    constructor(child) {
        this.#child = child;
        this.pid = child.pid;
        this.#child.stderr.on('data', (chunk) => (this.#log += chunk));
        // A relay that has ended is reported below, with its log.
        this.#child.stdin.on('error', () => {});
        createInterface({ input: this.#child.stdout }).on('line', (line) => this.#receive(line));
        this.ended = once(this.#child, 'close').then(() => {
            for (const { reject } of this.#awaited.values()) reject(new Error(`the relay ended:\n${this.#log}`));
        });
    }

    async handshake() {
        // Claude Desktop's name, because only a client that hands results to a model gets pages.
        const clientInfo = { name: 'claude-ai', version: '1' };
        await this.request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
        this.#send({ method: 'notifications/initialized' });
        return this;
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

    peakMemory() {
        return peakMemoryOf(this.pid);
    }

    /** A process that outlasts its input by 3 s is killed. */
    async close() {
        this.#child.stdin.end();
        const patience = setTimeout(() => this.#child.kill('SIGKILL'), 3000);
        await this.ended;
        clearTimeout(patience);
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
