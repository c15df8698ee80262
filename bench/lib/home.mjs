// A scratch HOME with a bare environment. It ends every process that was started in it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { Client } from './client.mjs';
import { now } from './measure.mjs';

const built = fileURLToPath(new URL('../../build/bin/bridgekeeper', import.meta.url));
export const program = resolve(process.env.BRIDGEKEEPER ?? built);

/** A process that hangs is killed, which fails the part that waits for it. */
const longestRun = 300_000;

/** Waits for `holds` to give something truthy, for 30 s at most. */
export async function until(what, holds) {
    for (const deadline = now() + 30_000; now() < deadline; await sleep(20)) {
        if (await holds()) return;
    }
    throw new Error(`gave up waiting for ${what}`);
}

class Home {
    #folder = mkdtempSync(join(tmpdir(), 'bridgekeeper-bench-'));
    #clients = [];
    #services = [];

    path(name) {
        return join(this.#folder, name);
    }

    write(name, text) {
        mkdirSync(dirname(this.path(name)), { recursive: true });
        writeFileSync(this.path(name), text, { mode: 0o600 });
        return this.path(name);
    }

    /** Runs `bridgekeeper ...args` to its end, and gives its output. */
    async run(...args) {
        return (await promisify(execFile)(program, args, this.#options())).stdout;
    }

    async status() {
        return JSON.parse(await this.run('status', '--json'));
    }

    /** Resolves to a client that has done the handshake. */
    client([command, ...args]) {
        const client = new Client(spawn(command, args, this.#options()));
        this.#clients.push(client);
        return client.handshake();
    }

    connect(name) {
        return this.client([program, 'connect', name]);
    }

    /** Starts a program that runs until SIGTERM, and gives its pid. */
    serve([command, ...args], variables) {
        const child = spawn(command, args, { ...this.#options(variables), stdio: 'ignore' });
        this.#services.push({ child, ended: once(child, 'close') });
        return child.pid;
    }

    /** Starts a Supervisor, waits for its entries to settle, and gives its pid and then those of its workers. */
    async supervise() {
        const supervisor = this.serve([program, 'supervise']);
        const isSettled = ({ state }) => state === 'connected' || state === 'idle';
        let status;
        await until('the Supervisor', async () => {
            status = await this.status().catch(() => undefined);
            return status?.entries.every(isSettled);
        });
        return [supervisor, ...status.entries.map(({ pid }) => pid).filter(Boolean)];
    }

    async close() {
        await Promise.all(this.#clients.map((client) => client.close()));
        for (const { child, ended } of this.#services.toReversed()) {
            child.kill();
            await ended;
        }
        rmSync(this.#folder, { recursive: true });
    }

    #options(variables) {
        const env = { HOME: this.#folder, PATH: process.env.PATH, ...variables };
        return { cwd: this.#folder, env, timeout: longestRun, killSignal: 'SIGKILL' };
    }
}

export async function withHome(use) {
    const home = new Home();
    try {
        return await use(home);
    } finally {
        await home.close();
    }
}

/** Starts `bridgekeeper ...args` in a home of its own, and gives `use` a client that has done the handshake. */
export const withClient = (args, use) => withHome(async (home) => use(await home.client([program, ...args])));
