// A server written with the official SDK, which appends the name of each tool that it runs to a file.
// Usage: node counting-server.mjs SDK_FOLDER RUNS_FILE [PORT [json]]. With no port it speaks on stdio.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [sdkFolder, runsFile, port, replyFormat] = process.argv.slice(2);
const require = createRequire(join(sdkFolder, 'index.js'));
const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const { StreamableHTTPServerTransport } = require('@modelcontextprotocol/sdk/server/streamableHttp.js');
const { z } = require('zod');

const textResult = (text) => ({ content: [{ type: 'text', text }] });

function makeServer() {
    const server = new McpServer({ name: 'counting', version: '1' }, { capabilities: { logging: {} }, instructions: 'Count on this server.' });
    const tool = (name, definition, run) =>
        server.registerTool(name, { inputSchema: {}, ...definition }, (args, call) => {
            appendFileSync(runsFile, `${name}\n`);
            return run(args, call);
        });

    tool('write', { description: 'Saves a note.', inputSchema: { note: z.string() } }, ({ note }) => textResult(`saved ${note}`));

    tool('add', {
        description: 'Adds two numbers.',
        inputSchema: { a: z.number(), b: z.number() },
        outputSchema: { sum: z.number() },
        annotations: { readOnlyHint: true },
    }, ({ a, b }) => ({ ...textResult(`the sum is ${a + b}`), structuredContent: { sum: a + b } }));

    tool('fail', { description: 'Reports an error.' }, () => ({ ...textResult('the disk is full'), isError: true }));

    tool('report', { description: 'Gives a long report.', inputSchema: { lines: z.number() }, annotations: { readOnlyHint: true } },
        ({ lines }) => textResult(Array.from({ length: lines }, (_, index) => `line ${index} of the "café" report\n`).join('')));

    tool('surroundings', { description: 'Tells what the client has passed on.' }, async (_, call) => {
        const roots = server.server.getClientCapabilities().roots && (await server.server.listRoots({}, { timeout: 10_000 }));
        const setting = port ? call.requestInfo.headers['x-setting'] : process.env.SETTING;
        return textResult(JSON.stringify({ client: server.server.getClientVersion(), folder: process.cwd(), setting, roots }));
    });

    tool('crash', { description: 'Dies in the middle of a write.' }, () => process.exit(1));

    // The call ends only after the client has seen its progress, so held-back progress needs no clock to be noticed.
    tool('progress', { description: 'Reports progress, and waits for each receipt file.', inputSchema: { receipts: z.array(z.string()) } },
        async ({ receipts }, call) => {
            for (const [progress, receipt] of receipts.entries()) {
                const params = { progressToken: call._meta.progressToken, progress, total: receipts.length };
                await call.sendNotification({ method: 'notifications/progress', params });
                while (!existsSync(receipt)) await sleep(10, null, { signal: call.signal });
            }
            return textResult('done');
        });

    tool('log', { description: 'Logs on the event stream.', inputSchema: { bytes: z.number() } }, async ({ bytes }) => {
        await server.sendLoggingMessage({ level: 'info', data: 'x'.repeat(bytes) });
        return textResult('logged');
    });
    return server;
}

const sessions = new Map();

async function newSession() {
    const transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
        enableJsonResponse: replyFormat === 'json',
    });
    await makeServer().connect(transport);
    return transport;
}

async function serve(request, response) {
    const id = request.headers['mcp-session-id'];
    const transport = id ? sessions.get(id) : await newSession();
    if (!transport) return response.writeHead(404).end('Session not found');
    if (id && request.method === 'GET') appendFileSync(`${runsFile}.streams`, `${id}\n`);
    await transport.handleRequest(request, response);
}

if (port) createServer(serve).listen(Number(port), '127.0.0.1');
else await makeServer().connect(new StdioServerTransport());
