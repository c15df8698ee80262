// Does the same work with one server over every route, before and after a crash, and compares what the SDK client saw.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { World, bridgekeeper, freePort, listening, sdk, until } from './world.mjs';

/** These are the only ways in which Bridgekeeper may differ from a direct connection. */
const allowedDifferences = {
    /** A list may change when the server is replaced, so Bridgekeeper always offers to announce that. */
    listChanged(capabilities) {
        for (const list of ['tools', 'prompts', 'resources'])
            if (capabilities[list]) capabilities[list].listChanged = true;
    },
    /** The first tool result of a replaced local server ends with a note. It must be there, and only there. */
    stateLossNote(result) {
        assert.match(result.content.pop().text, /was restarted before this call/);
    },
    /** A direct call breaks or hangs with its server. Here it gets a tool error, and its question is withdrawn. */
    async interruptedCall({ result, questionSignal }) {
        const reply = await result;
        assert.ok(reply.isError, JSON.stringify(reply));
        assert.match(reply.content[0].text, /may have run/);
        await until('the question to be withdrawn', () => questionSignal.aborted);
    },
};

function isRunning(pid) {
    try {
        return process.kill(pid, 0);
    } catch {
        return false;
    }
}

/** The server runs under whoever launches it, so a shell notes its pid before it becomes the server. */
function localServer(world, { command, env }) {
    const pidFile = join(world.home, 'server.pid');
    const target = ['/bin/sh', '-c', 'echo $$ > "$0" && exec "$@"', pidFile, ...command];
    return {
        relay: 'wrap',
        env,
        target: ['--', ...target],
        directTransport: () => world.stdio(target, env),
        async crash() {
            const pid = Number(readFileSync(pidFile, 'utf8'));
            process.kill(pid, 'SIGKILL');
            await until('the end of the server', () => !isRunning(pid));
        },
    };
}

async function httpServer(world, { command, env }, transport, port) {
    const url = new URL(`http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}`);
    const Transport =
        transport === 'sse'
            ? sdk('client/sse.js').SSEClientTransport
            : sdk('client/streamableHttp.js').StreamableHTTPClientTransport;
    let child = world.start(command, env);
    await listening(port);
    return {
        relay: 'bridge',
        target: [url.href],
        directTransport: () => new Transport(url),
        async crash() {
            await child.stop();
            child = world.start(command, env);
            await listening(port);
        },
    };
}

/** Under the tray, a worker has checked its server long before a client comes. */
async function startWorker(world) {
    world.start([bridgekeeper, 'supervise']);
    const status = () => world.run('status', '--json').then(JSON.parse, () => undefined);
    await until('the worker', async () => ['connected', 'idle'].includes((await status())?.entries[0]?.state));
}

const routes = {
    direct: (world, server) => server.directTransport(),
    relay: (world, server) => world.stdio([bridgekeeper, server.relay, ...server.target], server.env),
    async connect(world, server) {
        await world.run('add', 'server', ...server.target);
        if (server.relay === 'bridge') await startWorker(world);
        return world.stdio([bridgekeeper, 'connect', 'server'], server.env);
    },
};

/** Gives a result, or the protocol error that came in its place. */
export function outcome(request) {
    const { McpError, ErrorCode } = sdk('types.js');
    return request.catch((error) => {
        if (!(error instanceof McpError) || error.code === ErrorCode.RequestTimeout) throw error;
        return { error: { code: error.code, message: error.message, data: error.data } };
    });
}

/** Gives the handshake and every list that the server offers. */
export async function catalogue(client) {
    const capabilities = client.getServerCapabilities();
    return {
        server: client.getServerVersion(),
        instructions: client.getInstructions(),
        tools: await client.listTools(),
        prompts: capabilities.prompts && (await outcome(client.listPrompts())),
        resources: capabilities.resources && (await outcome(client.listResources())),
        templates: capabilities.resources && (await outcome(client.listResourceTemplates())),
    };
}

async function runRoute(test, route, { transport = 'stdio', launch, capabilities, prepare, setUp, work, interrupt }) {
    const world = new World(test);
    const port = transport === 'stdio' ? undefined : await freePort();
    const program = await launch({ world, transport, port });
    const server = port ? await httpServer(world, program, transport, port) : localServer(world, program);
    const trial = { world, call, hasCrashed: false };
    let isNoteDue = false;

    async function call(name, args = {}) {
        const result = await trial.client.callTool({ name, arguments: args });
        if (isNoteDue) allowedDifferences.stateLossNote(result);
        isNoteDue = false;
        return result;
    }

    async function connect() {
        const link = await routes[route](world, server);
        trial.client = await world.client(link, { capabilities, prepare: (client) => prepare?.(client, trial) });
        await setUp?.(trial);
    }

    async function observe() {
        const offered = structuredClone(trial.client.getServerCapabilities());
        if (route === 'direct') allowedDifferences.listChanged(offered);
        const text = JSON.stringify({ capabilities: offered, ...(await work(trial)) });
        return JSON.parse(
            text.replaceAll(world.home, '~').replaceAll(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, 'UUID'),
        );
    }

    await connect();
    const before = await observe();
    const interrupted = await interrupt?.(trial);
    await server.crash();
    if (route === 'direct') {
        // Without Bridgekeeper, the user has to restart the client.
        await trial.client.close();
        await connect();
    } else {
        if (interrupted) await allowedDifferences.interruptedCall(interrupted);
        isNoteDue = transport === 'stdio';
    }
    trial.hasCrashed = true;
    return { before, after: await observe() };
}

/**
 * Runs a scenario directly, through `wrap` or `bridge`, and through `add` and `connect`, each in its own world.
 *
 * - `launch({ world, transport, port })` gives the server's `{ command, env }`.
 * - `prepare(client, trial)` and `setUp(trial)` run before and after a client's handshake. Only the direct route
 *   gets a new client after the crash, so Bridgekeeper has to restore what `setUp` did.
 * - `work(trial)` gives an object of observations. It runs before and after the crash.
 * - `interrupt(trial)` may start a call that has an open question at the crash. It gives `{ result, questionSignal }`.
 */
export async function compareRoutes(test, scenario) {
    const names = Object.keys(routes);
    const runs = await Promise.allSettled(names.map((route) => runRoute(test, route, scenario)));
    const [direct, ...others] = runs.map(({ value, reason }, index) => {
        if (reason) throw new Error(`the ${names[index]} route failed`, { cause: reason });
        return value;
    });
    others.forEach((seen, index) => {
        const route = names[index + 1];
        assert.deepEqual({ [route]: seen }, { [route]: direct });
    });
}
