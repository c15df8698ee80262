// Compares published servers directly and through Bridgekeeper, before and after a crash. Tools work on scratch files
// or on a loopback service. A server that needs anything else only gets arguments that it rejects.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';

import { catalogue, compareRoutes, outcome } from './lib/routes.mjs';
import { conda, npm } from './lib/software.mjs';

/** This stands in for every web service. Its one reply has the fields that each server looks for. */
const service = createServer((request, response) => {
    const file = { file_name: 'a', file_path: 'a', size: 2, encoding: 'base64', content: btoa('hi'), ref: 'main' };
    const ids = { content_sha256: '1', blob_id: '2', commit_id: '3', last_commit_id: '4' };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ ...file, ...ids, asked: request.url }));
}).listen(0, '127.0.0.1');
await once(service, 'listening');
after(() => service.close());
const serviceUrl = `http://127.0.0.1:${service.address().port}`;

/**
 * `rejects` is a call with a bad argument, and `work` gives what the client saw of calls that succeed.
 * Each npm package is installed beside the others, with the SDK version that it asks for.
 */
const published = {
    '@modelcontextprotocol/server-everything@2026.8.31': {
        command: ['mcp-server-everything'],
        rejects: ['get-sum', { a: 'one' }],
        work: async ({ call }) => [
            await call('get-tiny-image'),
            await call('get-structured-content', { location: 'Chicago' }),
            await call('get-annotated-message', { messageType: 'error', includeImage: true }),
            await call('get-resource-links', { count: 3 }),
        ],
    },
    '@modelcontextprotocol/server-filesystem@2026.8.31': {
        command: ['mcp-server-filesystem', '.'],
        rejects: ['read_text_file', { path: 7 }],
        work: async ({ call }) => [
            await call('write_file', { path: 'note.txt', content: 'one\ntwo\n' }),
            await call('edit_file', { path: 'note.txt', edits: [{ oldText: 'two', newText: 'zwei' }] }),
            await call('read_media_file', { path: 'note.txt' }),
        ],
    },
    '@modelcontextprotocol/server-memory@2026.8.31': {
        command: ['mcp-server-memory'],
        env: (world) => ({ MEMORY_FILE_PATH: join(world.home, 'memory.jsonl') }),
        rejects: ['create_entities', { entities: 'none' }],
        async work({ call, hasCrashed }) {
            const entity = { name: hasCrashed ? 'after' : 'before', entityType: 'note', observations: ['é\n🌉'] };
            return [await call('create_entities', { entities: [entity] }), await call('read_graph')];
        },
    },
    '@modelcontextprotocol/server-sequential-thinking@2026.8.31': {
        command: ['mcp-server-sequential-thinking'],
        rejects: ['sequentialthinking', {}],
        work: async ({ call }) => [
            await call('sequentialthinking', {
                thought: 'a',
                thoughtNumber: 1,
                totalThoughts: 2,
                nextThoughtNeeded: true,
            }),
            await call('sequentialthinking', {
                thought: 'b',
                thoughtNumber: 2,
                totalThoughts: 2,
                nextThoughtNeeded: false,
            }),
        ],
    },
    '@modelcontextprotocol/server-github@2025.4.8': {
        command: ['mcp-server-github'],
        rejects: ['get_issue', {}],
    },
    '@modelcontextprotocol/server-gitlab@2025.4.25': {
        command: ['mcp-server-gitlab'],
        env: () => ({ GITLAB_PERSONAL_ACCESS_TOKEN: 'dummy', GITLAB_API_URL: serviceUrl }),
        rejects: ['get_file_contents', {}],
        work: async ({ call }) => [await call('get_file_contents', { project_id: '1', file_path: 'a' })],
    },
    '@modelcontextprotocol/server-slack@2025.4.25': {
        command: ['mcp-server-slack'],
        env: () => ({ SLACK_BOT_TOKEN: 'dummy', SLACK_TEAM_ID: 'dummy' }),
        rejects: ['slack_post_message', {}],
    },
    '@modelcontextprotocol/server-basic-vanillajs@2.0.3': {
        command: ['mcp-server-basic-vanillajs', '--stdio'],
        rejects: ['no-such-tool', {}],
        work: async ({ client }) => [await client.readResource({ uri: 'ui://get-time/mcp-app.html' })],
    },
    '@modelcontextprotocol/server-budget-allocator@2.0.3': {
        command: ['mcp-budget-allocator-server', '--stdio'],
        rejects: ['no-such-tool', {}],
        work: async ({ client }) => [await client.readResource({ uri: 'ui://budget-allocator/mcp-app.html' })],
    },
    '@modelcontextprotocol/server-sheet-music@2.0.3': {
        command: ['mcp-sheet-music-server', '--stdio'],
        rejects: ['play-sheet-music', { abcNotation: 7 }],
        work: async ({ call }) => [await call('play-sheet-music', { abcNotation: 'X:1\nK:C\nCDEF|' })],
    },
    '@playwright/mcp@0.0.83': {
        command: ['playwright-mcp', '--headless'],
        rejects: ['browser_resize', { width: 'wide' }],
    },
    '@notionhq/notion-mcp-server@2.5.2': {
        command: ['notion-mcp-server'],
        env: () => ({ BASE_URL: serviceUrl }),
        rejects: ['no-such-tool', {}],
        work: async ({ call }) => [await call('API-get-user', { user_id: 'someone' })],
    },
    '@eslint/mcp@0.3.13': {
        command: ['mcp'],
        rejects: ['lint-files', { filePaths: [] }],
        async work({ world, call }) {
            world.write('eslint.config.mjs', 'export default [{ rules: { "no-var": "error" } }];');
            return [await call('lint-files', { filePaths: [world.write('old.js', 'var a = 1;\n')] })];
        },
    },
    '@upstash/context7-mcp@4.1.1': {
        command: ['context7-mcp'],
        env: () => ({ CONTEXT7_API_URL: serviceUrl, OTEL_SDK_DISABLED: 'true' }),
        rejects: ['query-docs', {}],
        work: async ({ call }) => [await call('query-docs', { libraryId: '/a/b', query: 'c' })],
    },
    'mcp-server-fetch=2025.4.7': {
        command: ['mcp-server-fetch'],
        rejects: ['fetch', { url: serviceUrl, max_length: -1 }],
        work: async ({ call }) => [await call('fetch', { url: `${serviceUrl}/page`, raw: true })],
    },
};

const isFromNpm = (name) => name.includes('@');

function programFolder(name) {
    if (isFromNpm(name)) return join(npm(...Object.keys(published).filter(isFromNpm)), 'node_modules/.bin');
    return join(conda(name), 'bin');
}

async function observe(trial, { rejects, work }) {
    const lists = await catalogue(trial.client);
    assert.ok(lists.tools.tools.length > 0);
    const results = await work?.(trial);
    for (const result of results ?? []) assert.ok(!result.isError, JSON.stringify(result));
    const rejection = await outcome(trial.call(...rejects));
    // The Slack server reports an error as plain text.
    assert.ok(rejection.error || rejection.isError || rejection.content[0].text.startsWith('{"error"'));
    return { lists, results, rejection };
}

describe('published servers', () => {
    for (const [name, server] of Object.entries(published)) {
        const [program, ...args] = server.command;
        test(name, (context) =>
            compareRoutes(context, {
                launch: ({ world }) => ({
                    command: [join(programFolder(name), program), ...args],
                    env: server.env?.(world),
                }),
                work: (trial) => observe(trial, server),
            }),
        );
    }
});

describe('a FastMCP server', () => {
    const server = {
        rejects: ['squares', { count: 'many' }],
        work: async ({ client, call }) => [
            await call('squares', { count: 10_000 }),
            await client.readResource({ uri: 'greeting://you' }),
        ],
    };
    for (const [mode, transport] of Object.entries({ stdio: 'stdio', http: 'http', stateless: 'http', sse: 'sse' })) {
        test(mode, (context) =>
            compareRoutes(context, {
                transport,
                launch({ port }) {
                    const python = join(conda('mcp=1.28.1', 'fastmcp=3.1.0'), 'bin/python');
                    const script = join(import.meta.dirname, 'fixtures/fastmcp_server.py');
                    return {
                        command: [python, script, mode, ...(port ? [String(port)] : [])],
                        env: { FASTMCP_CHECK_FOR_UPDATES: 'off' },
                    };
                },
                work: (trial) => observe(trial, server),
            }),
        );
    }
});
