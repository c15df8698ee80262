// Compares every protocol feature on both SDKs' servers and over all three transports, before and after a crash.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { catalogue, compareRoutes, outcome } from './lib/routes.mjs';
import { conda, npm } from './lib/software.mjs';
import { sdk, until } from './lib/world.mjs';

const types = sdk('types.js');
const documentUri = 'demo://resource/static/document/features.md';

function referenceServer(name) {
    const folder = npm(
        '@modelcontextprotocol/server-everything@2026.8.31',
        '@modelcontextprotocol/server-filesystem@2026.8.31',
    );
    return join(folder, 'node_modules/.bin', `mcp-server-${name}`);
}

/** Answers the server's questions, and keeps them and its notifications in `trial.received`. */
function prepare(client, trial) {
    trial.received = [];
    const answer = (schema, reply) =>
        client.setRequestHandler(schema, (request, { signal }) => {
            trial.received.push(request);
            return reply(signal);
        });
    answer(types.ListRootsRequestSchema, () => ({
        roots: [{ uri: 'file:///project', name: trial.rootName ?? 'first' }],
    }));
    answer(types.ElicitRequestSchema, (signal) => {
        if (trial.holdQuestion) return new Promise(() => trial.holdQuestion(signal));
        return { action: 'accept', content: { name: 'Zoë', interpretation: 'historical' } };
    });
    answer(types.CreateMessageRequestSchema, () => ({
        model: 'mock',
        role: 'assistant',
        content: { type: 'text', text: '42' },
    }));
    // The SDK's own progress handler loses a notification that is read together with its result.
    client.removeNotificationHandler('notifications/progress');
    client.fallbackNotificationHandler = async (notification) => trial.received.push(notification);
}

const received = (trial, method) =>
    trial.received.filter((message) => message.method === method).map(({ params }) => params);

const isPython = ({ client }) => client.getServerVersion().name === 'python-features';

function firstReceived(trial, method, matches = () => true) {
    return until(method, () => received(trial, method).find(matches));
}

function longOperation({ client }, progressToken, duration, options) {
    const call = { name: 'trigger-long-running-operation', arguments: { duration, steps: duration * 10 } };
    return client.callTool({ ...call, _meta: { progressToken } }, undefined, options);
}

function startTask({ client }, ambiguous) {
    const params = {
        name: 'simulate-research-query',
        arguments: { topic: 'bridges', ambiguous },
        task: { ttl: 60_000 },
    };
    return client.request({ method: 'tools/call', params }, types.CreateTaskResultSchema);
}

/** Each of these uses one feature, and gives what the client saw. They run in this order. */
const features = {
    catalogue: ({ client }) => catalogue(client),

    async tools({ call }) {
        const messages = ['', 'a\r\nb\u2028 "\\" \u0000 🌉', 'large '.repeat(100_000)];
        const first = await call('echo', { message: 'first' });
        const concurrent = await Promise.all(messages.map((message) => call('echo', { message })));
        return [first, concurrent, await outcome(call('echo')), await outcome(call('no-such-tool'))];
    },

    async roots(trial) {
        const listed = await trial.call('get-roots-list');
        trial.rootName = trial.hasCrashed ? 'third' : 'second';
        await trial.client.sendRootsListChanged();
        await until('the new root', async () =>
            (await trial.call('get-roots-list')).content[0].text.includes(trial.rootName),
        );
        return listed;
    },

    async elicitation(trial) {
        return [await trial.call('trigger-elicitation-request'), await firstReceived(trial, 'elicitation/create')];
    },

    async sampling(trial) {
        const result = await trial.call('trigger-sampling-request', { prompt: 'What is six times seven?' });
        return [result, await firstReceived(trial, 'sampling/createMessage')];
    },

    async progress(trial) {
        const result = await longOperation(trial, 'counted', 0.5);
        const steps = received(trial, 'notifications/progress').filter(
            ({ progressToken }) => progressToken === 'counted',
        );
        assert.equal(steps.length, 5);
        return [result, steps];
    },

    async cancellation(trial) {
        const controller = new AbortController();
        const call = longOperation(trial, 7, 600, { signal: controller.signal }).catch(String);
        await firstReceived(trial, 'notifications/progress', ({ progressToken }) => progressToken === 7);
        controller.abort('the user gave up');
        // Only the Python server can tell that its handler was cancelled.
        if (isPython(trial))
            await until('the cancellation', async () => (await trial.call('count-cancelled')).content[0].text === '1');
        return [await call, await trial.call('echo', { message: 'still here' })];
    },

    async resources({ client }) {
        return [
            await client.readResource({ uri: documentUri }),
            await outcome(client.readResource({ uri: 'demo://none' })),
        ];
    },

    /** The subscription dates from before the crash. */
    async subscriptions(trial) {
        await trial.call('toggle-subscriber-updates');
        const update = await firstReceived(trial, 'notifications/resources/updated');
        await trial.call('toggle-subscriber-updates');
        return update;
    },

    /** Both servers log subscriptions as `info`. The level that hides the first message dates from before the crash. */
    async logging(trial) {
        const uri = 'demo://resource/dynamic/text/1';
        await trial.client.subscribeResource({ uri });
        await trial.client.setLoggingLevel('info');
        await trial.client.unsubscribeResource({ uri });
        await firstReceived(trial, 'notifications/message', ({ data }) => data.includes('Unsubscribe'));
        await trial.client.setLoggingLevel('error');
        const messages = received(trial, 'notifications/message').filter(({ data }) => data.includes(uri));
        assert.equal(messages.length, 1);
        return messages;
    },

    async prompts({ client }) {
        return [
            await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Köln' } }),
            await outcome(client.getPrompt({ name: 'args-prompt', arguments: {} })),
            await client.complete({
                ref: { type: 'ref/prompt', name: 'completable-prompt' },
                argument: { name: 'department', value: 'E' },
            }),
        ];
    },

    /** The Python SDK stops running tasks for all its sessions when any one ends, so an extra session does harm. */
    async sessions(trial) {
        if (isPython(trial))
            assert.equal((await trial.call('count-sessions')).content[0].text, '1', 'an extra session was opened');
    },

    async tasks(trial) {
        const { tasks } = trial.client.experimental;
        const lost = trial.taskId && (await outcome(tasks.getTask(trial.taskId)));
        const { taskId, status } = (await startTask(trial, true)).task;
        trial.taskId = taskId;
        const result = await tasks.getTaskResult(taskId, types.CallToolResultSchema);
        const question = await firstReceived(trial, 'elicitation/create', ({ message }) => message.includes('bridges'));
        const cancelled = await tasks.cancelTask((await startTask(trial, false)).task.taskId);
        const listed = (await tasks.listTasks()).tasks.map((task) => task.status);
        assert.deepEqual(listed, ['completed', 'cancelled']);
        // Task ids are random.
        const seen = JSON.stringify({ lost, status, result, question, cancelled: cancelled.status });
        return JSON.parse(seen.replaceAll(/[\da-f]{32}/g, 'ID'));
    },
};

function compareFeatures(context, transport, launch) {
    return compareRoutes(context, {
        transport,
        launch,
        capabilities: { roots: { listChanged: true }, sampling: {}, elicitation: { form: {} }, tasks: {} },
        prepare,
        async setUp({ client }) {
            await client.setLoggingLevel('error');
            await client.subscribeResource({ uri: documentUri });
        },
        async work(trial) {
            const seen = {};
            for (const [name, use] of Object.entries(features)) {
                trial.received = [];
                seen[name] = await use(trial);
            }
            return seen;
        },
        async interrupt(trial) {
            const asked = Promise.withResolvers();
            trial.holdQuestion = asked.resolve;
            const result = trial.call('trigger-elicitation-request').catch(String);
            const questionSignal = await asked.promise;
            trial.holdQuestion = undefined;
            return { result, questionSignal };
        },
    });
}

for (const transport of ['stdio', 'http', 'sse']) {
    test(`server-everything over ${transport}${transport === 'http' ? ' [quick]' : ''}`, (context) =>
        compareFeatures(context, transport, ({ port }) => ({
            command: [referenceServer('everything'), transport === 'http' ? 'streamableHttp' : transport],
            env: port && { PORT: String(port) },
        })));

    test(`a Python SDK server over ${transport}`, (context) =>
        compareFeatures(context, transport, ({ port }) => {
            const python = join(conda('mcp=1.28.1', 'fastmcp=3.1.0'), 'bin/python');
            return {
                command: [
                    python,
                    join(import.meta.dirname, 'fixtures/features_server.py'),
                    transport,
                    String(port ?? ''),
                ],
            };
        }));
}

test('a script reads a large file from server-filesystem, edits it and writes it back whole [quick]', (context) => {
    const original = Array.from({ length: 20_000 }, (_, line) => `line ${line}: draft "é" 🌉\r\n`).join('');
    return compareRoutes(context, {
        launch: ({ world }) => ({ command: [referenceServer('filesystem'), world.home] }),
        async work({ world, client, call }) {
            const lists = await catalogue(client);
            const path = world.write('large.txt', original);
            const read = await call('read_text_file', { path });
            const written = await call('write_file', {
                path,
                content: read.content[0].text.replaceAll('draft', 'final'),
            });
            assert.ok(
                readFileSync(path, 'utf8') === original.replaceAll('draft', 'final'),
                'the file lost some of its text',
            );
            return { lists, read, written };
        },
    });
});

test("after a crash, server-filesystem writes into the client's root", (context) =>
    compareRoutes(context, {
        launch({ world }) {
            for (const folder of ['argument', 'root']) mkdirSync(join(world.home, folder));
            return { command: [referenceServer('filesystem'), join(world.home, 'argument')] };
        },
        capabilities: { roots: {} },
        prepare(client, { world }) {
            const roots = [{ uri: pathToFileURL(join(world.home, 'root')).href }];
            client.setRequestHandler(types.ListRootsRequestSchema, () => ({ roots }));
        },
        // A user's first call comes long after the handshake. After the crash, Bridgekeeper has to do this waiting.
        setUp: ({ call }) =>
            until('the root', async () => (await call('list_allowed_directories')).content[0].text.endsWith('/root')),
        async work({ world, call, hasCrashed }) {
            const path = hasCrashed ? 'after.txt' : 'before.txt';
            const written = await call('write_file', { path, content: 'text' });
            assert.ok(existsSync(join(world.home, 'root', path)), `${path} is not in the client's root`);
            return { written };
        },
    }));
