// The benchmark's MCP server: `mock.mjs stdio`, or `mock.mjs json|events`, which prints its loopback URL.
// It ends with its stdin.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

import { now } from '../lib/measure.mjs';
import { shapes } from '../lib/shapes.mjs';

const mode = process.argv[2];
let lastByteAt;

const tools = {
    large: ({ shape, bytes }) => shapes[shape].make(bytes),
    /** When the last byte of the reply before this one left. */
    last_byte_at: () => String(lastByteAt),
};

const methods = {
    initialize: ({ protocolVersion }) => ({
        protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'mock', version: '1' },
    }),
    'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
    'tools/call': (params) => ({ content: [{ type: 'text', text: tools[params.name](params.arguments) }] }),
};

const replyTo = ({ id, method, params }) => JSON.stringify({ jsonrpc: '2.0', id, result: methods[method]?.(params) ?? {} });

/** Reads the clock just before the last bytes leave, so that a delay here can only make the relay look slower. */
async function write(stream, text, ending) {
    await new Promise((resolve) => stream.write(text, resolve));
    lastByteAt = now();
    stream.write(ending);
}

async function serve(request, response) {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    if (message.id === undefined) return response.writeHead(202).end();
    const reply = replyTo(message);
    if (mode === 'events') {
        response.writeHead(200, { 'Content-Type': 'text/event-stream' });
        await write(response, `data: ${reply}`, '\n\n');
    } else {
        response.writeHead(200, { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(reply) });
        await write(response, reply.slice(0, -1), reply.at(-1));
    }
    response.end();
}

if (mode === 'stdio') {
    for await (const line of createInterface({ input: process.stdin })) {
        const message = JSON.parse(line);
        if (message.id !== undefined) await write(process.stdout, replyTo(message), '\n');
    }
} else {
    const server = createServer(serve).listen(0, '127.0.0.1', () => {
        console.log(`http://127.0.0.1:${server.address().port}/mcp`);
    });
    process.stdin.on('end', () => process.exit()).resume();
}
