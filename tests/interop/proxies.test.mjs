// Compares the SDK's own HTTP client with `bridgekeeper bridge`, behind real reverse proxies and with two libcurls.
import assert from 'node:assert/strict';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { Backend } from './lib/backend.mjs';
import { haproxy, nginx, refusalsByHaproxy, tellHaproxy, varnish } from './lib/proxies.mjs';
import { conda } from './lib/software.mjs';
import { World, bridgekeeper, freePort, sdk, until } from './lib/world.mjs';

/** Each gives the file to preload. Preloading, unlike a search path, leaves out conda's other libraries. */
const libcurls = {
    "Debian's libcurl": () => undefined,
    'libcurl 8': () => realpathSync(join(conda('libcurl=8.23.0'), 'lib/libcurl.so.4')),
};

/** Where the direct client throws an HTTP error, Bridgekeeper does this instead. */
const allowed = {
    crashInMidWrite: /may have run and was not repeated/,
    noServerUp: { content: [{ type: 'text', text: 'saved late' }] },
};

function direct(world, url, fetch) {
    const { StreamableHTTPClientTransport } = sdk('client/streamableHttp.js');
    return world.client(new StreamableHTTPClientTransport(new URL(url), { fetch }));
}

async function bridged(world, url, libcurl) {
    const transport = world.stdio([bridgekeeper, 'bridge', url, '--initial-retry-interval', '200ms'], libcurl && { LD_PRELOAD: libcurl });
    const client = await world.client(transport);
    const loaded = [...new Set(readFileSync(`/proc/${transport.pid}/maps`, 'utf8').match(/\/\S*\/libcurl[^/\s]*$/gm))];
    assert.equal(loaded.length, 1, `one libcurl is loaded: ${loaded}`);
    if (libcurl) assert.equal(loaded[0], libcurl);
    else assert.match(loaded[0], /^(\/usr)?\/lib\//);
    return client;
}

function fetchKeepingCookies() {
    let cookie;
    return async (url, options) => {
        const headers = new Headers(options.headers);
        if (cookie) headers.set('cookie', cookie);
        const response = await fetch(url, { ...options, headers });
        cookie = response.headers.get('set-cookie')?.split(';')[0] ?? cookie;
        return response;
    };
}

/** The SDK asks for gzip, which lets a compressing proxy hold back its progress too. */
function fetchUncompressed(url, options) {
    const headers = new Headers(options.headers);
    headers.set('accept-encoding', 'identity');
    return fetch(url, { ...options, headers });
}

const call = (client, name, args = {}, options = {}) =>
    client.callTool({ name, arguments: args }, undefined, { timeout: 15_000, ...options });

async function plainCalls(client) {
    return [
        await client.listTools(),
        await call(client, 'write', { note: 'é "quoted"\n' }),
        await call(client, 'add', { a: 2, b: 3 }),
        await call(client, 'fail'),
        await call(client, 'report', { lines: 12_000 }),
    ];
}
const plainRuns = ['write', 'add', 'fail', 'report'];

async function callWithProgress(client, receiptPrefix) {
    const receipts = [0, 1, 2].map((step) => `${receiptPrefix}-${step}`);
    const seen = [];
    const onprogress = (update) => {
        seen.push(update);
        writeFileSync(receipts[update.progress], '');
    };
    return { seen, result: await call(client, 'progress', { receipts }, { onprogress }) };
}

/** Has the server log `count` messages of 1 MiB on the event stream, one after another. */
async function readLongStream(client, backend, streamsBefore, count) {
    let bytes = 0;
    client.setNotificationHandler(sdk('types.js').LoggingMessageNotificationSchema, ({ params }) => (bytes += params.data.length));
    await until('the event stream', () => backend.streams > streamsBefore);
    for (let sent = 1; sent <= count; ++sent) {
        await call(client, 'log', { bytes: 2 ** 20 });
        await until(`message ${sent}`, () => bytes === sent * 2 ** 20 || backend.streams > streamsBefore + 1);
    }
    return { bytes, streams: backend.streams - streamsBefore };
}

async function backendBehind(world, proxy, replyFormat) {
    const backend = new Backend(world, 'backend');
    const port = await freePort();
    await backend.listen(port, replyFormat);
    return { backend, url: await proxy(world, port) };
}

const gzipEvents = 'gzip on; gzip_types text/event-stream application/json; proxy_ignore_headers X-Accel-Buffering;';

const forwardingProxies = {
    nginx: { proxy: nginx },
    'nginx with gzip': { proxy: (world, port) => nginx(world, port, gzipEvents), fetch: fetchUncompressed },
    HAProxy: { proxy: (world, port) => haproxy(world, [`server only 127.0.0.1:${port}`]) },
    Varnish: { proxy: varnish },
};

/** These answer 503 for a request that has run. */
const misleadingProxies = {
    Varnish: varnish,
    'nginx with an error page': (world, port) => nginx(world, port, 'error_page 502 504 =503 /sorry;'),
};

for (const [libcurlName, findLibcurl] of Object.entries(libcurls)) {
    const scenario = (title, run) =>
        test(`${title}, with ${libcurlName}`, (context) => {
            const world = new World(context);
            const libcurl = findLibcurl();
            return run(world, (url) => bridged(world, url, libcurl));
        });
    const quick = libcurlName.startsWith('Debian') ? '[quick] ' : '';

    for (const [name, { proxy, fetch }] of Object.entries(forwardingProxies)) {
        scenario(`calls and progress pass through ${name}`, async (world, bridge) => {
            const { backend, url } = await backendBehind(world, proxy);
            const work = async (client, side) => [await plainCalls(client), await callWithProgress(client, join(world.home, side))];
            const expected = await work(await direct(world, url, fetch), 'direct');
            assert.deepEqual(await work(await bridge(url), 'bridged'), expected);
            assert.deepEqual(backend.runs, [...plainRuns, 'progress', ...plainRuns, 'progress']);
        });
    }

    scenario(`${quick}HAProxy's cookie keeps a session on one of two replicas`, async (world, bridge) => {
        const replicas = [new Backend(world, 'first'), new Backend(world, 'second')];
        const lines = ['balance roundrobin', 'cookie REPLICA insert indirect nocache'];
        for (const [index, replica] of replicas.entries()) {
            const port = await freePort();
            await replica.listen(port);
            lines.push(`server replica${index} 127.0.0.1:${port} cookie replica${index}`);
        }
        const url = await haproxy(world, lines);

        const expected = await plainCalls(await direct(world, url, fetchKeepingCookies()));
        assert.deepEqual(await plainCalls(await bridge(url)), expected);
        assert.deepEqual(replicas.map((replica) => replica.runs), [plainRuns, plainRuns]);
        await assert.rejects(direct(world, url).then(plainCalls), /Session not found/, 'the cookie is needed');
    });

    for (const [name, proxy] of Object.entries(misleadingProxies)) {
        // With JSON replies the proxy has sent nothing yet when the backend dies, so it answers with its own 503.
        scenario(`a write that dies behind ${name} runs once`, async (world, bridge) => {
            const { backend, url } = await backendBehind(world, proxy, 'json');
            await assert.rejects(call(await direct(world, url), 'crash'), { code: 503 });
            assert.deepEqual(backend.runs, ['crash']);

            const client = await bridge(url);
            const result = await call(client, 'crash');
            assert.equal(result.isError, true);
            assert.match(result.content[0].text, allowed.crashInMidWrite);
            const after = await call(client, 'write', { note: 'after' });
            assert.deepEqual(after, await call(await direct(world, url), 'write', { note: 'after' }));
            assert.deepEqual(backend.runs, ['crash', 'crash', 'write', 'write']);
        });
    }

    scenario('a write waits while HAProxy has no server, and then runs once', async (world, bridge) => {
        const { backend, url } = await backendBehind(world, forwardingProxies.HAProxy.proxy);
        const [directClient, client] = [await direct(world, url), await bridge(url)];
        await tellHaproxy(world, 'disable server mcp/only');
        await assert.rejects(call(directClient, 'write', { note: 'late' }), /No server is available/);

        const refusedBefore = await refusalsByHaproxy(world);
        const result = call(client, 'write', { note: 'late' });
        // One try and three quick retries come first, so a fifth refusal shows that the write is in the buffer.
        await until('five refusals', async () => (await refusalsByHaproxy(world)) >= refusedBefore + 5);
        assert.deepEqual(backend.runs, []);
        await tellHaproxy(world, 'enable server mcp/only');
        assert.deepEqual(await result, allowed.noServerUp);
        assert.deepEqual(backend.runs, ['write']);
    });

    scenario('one event stream carries more than 64 MiB through nginx', async (world, bridge) => {
        const { backend, url } = await backendBehind(world, nginx);
        const expected = await readLongStream(await direct(world, url), backend, 0, 70);
        assert.deepEqual(expected, { bytes: 70 * 2 ** 20, streams: 1 });
        assert.deepEqual(await readLongStream(await bridge(url), backend, 1, 70), expected);
    });
}
