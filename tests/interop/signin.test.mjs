// Signs in to the SDKs' own authorization servers, with the TypeScript SDK's OAuth client and through Bridgekeeper.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { conda } from './lib/software.mjs';
import { World, bridgekeeper, freePort, listening, sdk, sdkFolder } from './lib/world.mjs';

const script = (name) => join(import.meta.dirname, 'fixtures', name);
const python = (flavour) => [join(conda('mcp=1.28.1', 'fastmcp=3.1.0'), 'bin/python'), script('signin_server.py'), flavour];
const servers = {
    "the TypeScript SDK's [quick]": () => [process.execPath, script('signin_server.mjs'), sdkFolder],
    "the Python SDK's": () => python('sdk'),
    "FastMCP's": () => python('fastmcp'),
};

/** What the SDK's client needs of an application: a store, and a user who consents at once. */
function application() {
    const redirectUrl = 'http://127.0.0.1/callback';
    const saved = {};
    return {
        saved,
        redirectUrl,
        clientMetadata: { redirect_uris: [redirectUrl], grant_types: ['authorization_code', 'refresh_token'] },
        clientInformation: () => saved.client,
        saveClientInformation: (client) => (saved.client = client),
        tokens: () => saved.tokens,
        saveTokens: (tokens) => (saved.tokens = tokens),
        codeVerifier: () => saved.verifier,
        saveCodeVerifier: (verifier) => (saved.verifier = verifier),
        invalidateCredentials: (what) => (what === 'all' ? Object.keys(saved) : [what]).forEach((key) => delete saved[key]),
        async redirectToAuthorization(page) {
            const { headers } = await fetch(page, { redirect: 'manual' });
            saved.code = headers.has('location') && new URL(headers.get('location')).searchParams.get('code');
        },
    };
}

/** Each of these gives a function that connects a new client, which shares the earlier ones' tokens. */
function directly(world, url) {
    const { UnauthorizedError } = sdk('client/auth.js');
    const { StreamableHTTPClientTransport } = sdk('client/streamableHttp.js');
    const authProvider = application();
    const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
    return async () => {
        const first = transport();
        try {
            return await world.client(first);
        } catch (error) {
            if (!(error instanceof UnauthorizedError) || !authProvider.saved.code) throw error;
            await first.finishAuth(authProvider.saved.code);
            return world.client(transport());
        }
    };
}

function throughBridgekeeper(world, url) {
    const BROWSER = world.write('browser', `#!${process.execPath}\nfetch(process.argv[2]);\n`, 0o700);
    return () => world.client(world.stdio([bridgekeeper, 'bridge', url], { BROWSER }));
}

/** Gives the result of a call after each event, with the server's counts of sign-ins and refreshes. */
async function observe(world, command, route) {
    const port = await freePort();
    world.start([...command, String(port)]);
    await listening(port);
    const control = async (order) => (await fetch(`http://127.0.0.1:${port}/control/${order}`, { method: 'POST' })).json();
    const call = async (client) => ({ result: await client.callTool({ name: 'scopes' }), ...(await control('count')) });
    const connect = route(world, `http://127.0.0.1:${port}/mcp`);

    const client = await connect();
    const seen = { signedIn: await call(client) };
    await control('expire');
    seen.refreshed = await call(client);
    await client.close();
    await control('expire');
    const successor = await connect();
    seen.restarted = await call(successor);
    await successor.close();
    await control('forget');
    seen.forgotten = await call(await connect());
    return seen;
}

for (const [name, command] of Object.entries(servers)) {
    test(`sign in, call and refresh at an authorization server: ${name}`, async (t) => {
        const world = new World(t);
        const direct = await observe(world, command(), directly);
        const counts = Object.values(direct).map(({ signIns, refreshes }) => [signIns, refreshes]);
        assert.deepEqual(counts, [[1, 0], [1, 1], [1, 2], [2, 2]]);
        assert.equal(direct.signedIn.result.content[0].text, 'read');
        assert.deepEqual(await observe(world, command(), throughBridgekeeper), direct);
    });
}
