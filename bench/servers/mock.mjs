// The benchmark's server, which ends with its stdin. All modes but the first print their loopback URL.
//   stdio [FILE]    MCP on stdio; adds its pid to FILE
//   json, events    Streamable HTTP, with that kind of reply
//   tls KEY CERT    as json, over TLS
//   stateless       as json, in revision 2026-07-28 only
//   service         a plain JSON-RPC service with the method `echo`
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

import { now } from '../lib/measure.mjs';
import { shapes } from '../lib/shapes.mjs';

const [mode, ...files] = process.argv.slice(2);
let lastByteAt;

const tools = {
    echo: ({ text }) => text,
    large: ({ shape, bytes }) => shapes[shape].make(bytes),
    /** When the last byte of the last `large` reply left. */
    last_byte_at: () => String(lastByteAt),
};

const methods = {
    initialize: ({ protocolVersion }) => ({
        protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'mock', version: '1' },
    }),
    'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }),
    echo: tools.echo,
    'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
    'tools/call': (params) => ({ content: [{ type: 'text', text: tools[params.name](params.arguments) }] }),
};

const isRefused = (method) => method === (mode === 'stateless' ? 'initialize' : 'server/discover');

function outcomeOf({ method, params }) {
    if (isRefused(method)) return { error: { code: -32601, message: 'Method not found' } };
    const result = methods[method]?.(params) ?? {};
    return { result: mode === 'stateless' ? { ...result, resultType: 'complete' } : result };
}

const replyTo = (message) => JSON.stringify({ jsonrpc: '2.0', id: message.id, ...outcomeOf(message) });

/** Reads the clock just before the last bytes leave, so that a delay here can only make the relay look slower. */
async function write(stream, message, text, ending) {
    if (message.params?.name !== 'large') return stream.write(text + ending);
    await new Promise((resolve) => stream.write(text, resolve));
    lastByteAt = now();
    stream.write(ending);
}

async function serve(request, response) {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    if (message.id === undefined) return response.writeHead(202).end();
    const reply = replyTo(message);
    const status = isRefused(message.method) ? 400 : 200;
    if (mode === 'events' && status === 200) {
        response.writeHead(200, { 'Content-Type': 'text/event-stream' });
        await write(response, message, `data: ${reply}`, '\n\n');
    } else {
        response.writeHead(status, { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(reply) });
        await write(response, message, reply.slice(0, -1), reply.at(-1));
    }
    response.end();
}

if (mode === 'stdio') {
    for (const file of files) appendFileSync(file, `${process.pid}\n`);
    for await (const line of createInterface({ input: process.stdin })) {
        const message = JSON.parse(line);
        if (message.id !== undefined) await write(process.stdout, message, replyTo(message), '\n');
    }
} else {
    const [key, cert] = files.map((file) => readFileSync(file));
    const server = key ? createTlsServer({ key, cert }, serve) : createServer(serve);
    const scheme = key ? 'https' : 'http';
    server.listen(0, '127.0.0.1', () => console.log(`${scheme}://127.0.0.1:${server.address().port}/mcp`));
    process.stdin.on('end', () => process.exit()).resume();
}
