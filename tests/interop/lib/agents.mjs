// For each real client: its config file, how it runs with no terminal, and the wire format of its model API.
// `configure` lets the model call every tool of its servers, or only those in `onlyTools`.
// `resultIn` gives what the model is shown as `{ texts, isError }`, and `savedText` reads a result that went to a file.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { npm } from './software.mjs';

const program = (name, npmPackage) => join(npm(npmPackage), 'node_modules/.bin', name);
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
const prompt = 'Use the tools.';

/** Stands for a text that is too long to show. Codex runs this function's source too, so it uses no imports. */
export function fingerprint(text) {
    let checksum = 0;
    for (const character of text) checksum = (checksum * 31 + character.codePointAt(0)) % 1_000_000_007;
    return `${text.length} characters with checksum ${checksum}`;
}

const claudeProgram = program('claude', '@anthropic-ai/claude-code@2.1.358');
const codexProgram = program('codex', '@openai/codex@0.177.4');
const geminiProgram = program('gemini', '@google/gemini-cli@0.72.0');

function anthropicMessage(block, delta, stopReason) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    return [
        { type: 'message_start', message: { id: `msg_${block.id ?? 'last'}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage } },
        { type: 'content_block_start', index: 0, content_block: block },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: stopReason }, usage },
        { type: 'message_stop' },
    ];
}

export const claudeCode = {
    id: 'claude-code',
    configure(world, servers, onlyTools) {
        const mcpServers = mapValues(servers, (server) => ({ type: server.url ? 'http' : 'stdio', ...server }));
        const allow = Object.keys(servers).flatMap((name) => (onlyTools ?? ['*']).map((tool) => `mcp__${name}__${tool}`));
        world.write('.claude.json', JSON.stringify({ mcpServers }));
        world.write('.claude/settings.json', JSON.stringify({ permissions: { allow } }));
    },
    launch: (api, home) => ({
        command: [claudeProgram, '-p', prompt],
        env: {
            ANTHROPIC_BASE_URL: api,
            ANTHROPIC_API_KEY: 'dummy',
            CLAUDE_CODE_TMPDIR: home,
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
            // On a busy machine it would begin without a server that is still starting.
            CLAUDE_CODE_MCP_STARTUP_WAIT_MS: '60000',
            // Without its tool search, it sends each tool's whole definition.
            ENABLE_TOOL_SEARCH: 'false',
        },
    }),
    isTurn: (url, body) => url.startsWith('/v1/messages') && body.stream && body.tools?.length > 0,
    toolsIn: (body) => body.tools.filter(({ name }) => name.startsWith('mcp__')),
    callEvents: (id, server, tool, args) =>
        anthropicMessage({ type: 'tool_use', id, name: `mcp__${server}__${tool}`, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(args) }, 'tool_use'),
    textEvents: (text) => anthropicMessage({ type: 'text', text: '' }, { type: 'text_delta', text }, 'end_turn'),
    resultIn(body, id) {
        const { content, is_error: isError = false } = body.messages.flatMap((message) => message.content).find((block) => block.tool_use_id === id);
        return { texts: typeof content === 'string' ? [content] : content.map((block) => block.text), isError };
    },
    savedText: ({ texts }) => readFileSync(texts[0].match(/saved to (\S+\.txt)/)[1], 'utf8'),
};

const openAiResponse = (item) => [
    { type: 'response.created', response: { id: 'response' } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'response' } },
];

function tomlTable(name, values) {
    const lines = Object.entries(values).filter(([, value]) => value).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
    return `[${name}]\n${lines.join('')}`;
}

// Codex's models find and call tools from JavaScript, and see only what their script prints.
const runScript = (id, input) => openAiResponse({ type: 'custom_tool_call', call_id: id, name: 'exec', input });
const printedIn = (body) => JSON.parse(body.input.findLast((item) => item.type === 'custom_tool_call_output').output.at(-1).text);

export const codex = {
    id: 'codex',
    configure(world, servers, onlyTools) {
        const tables = Object.entries(servers).map(([name, { env, headers, ...server }]) => [
            tomlTable(`mcp_servers.${name}`, { ...server, required: true, default_tools_approval_mode: 'approve', enabled_tools: onlyTools }),
            env ? tomlTable(`mcp_servers.${name}.env`, env) : tomlTable(`mcp_servers.${name}.http_headers`, headers),
        ]);
        world.write('.codex/config.toml', tables.flat().join('\n'));
    },
    launch: (api) => ({
        command: [codexProgram, 'exec', '--skip-git-repo-check', '-c', 'model_provider="mock"',
            '-c', `model_providers.mock={ name = "mock", base_url = "${api}/v1", env_key = "MOCK_API_KEY" }`, prompt],
        env: { MOCK_API_KEY: 'dummy' },
    }),
    isTurn: (url) => url === '/v1/responses',
    listEvents: () => runScript('list', `text(ALL_TOOLS.filter(({ name }) => name.startsWith('mcp__')));`),
    toolsIn: printedIn,
    callEvents: (id, server, tool, args) =>
        runScript(id, `
            ${fingerprint}
            const { content, isError = false, ...rest } = await tools.mcp__${server}__${tool}(${JSON.stringify(args)});
            text({ texts: content.map((block) => (block.text.length > 5000 ? fingerprint(block.text) : block.text)), isError, ...rest });`),
    textEvents: (text) => openAiResponse({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }),
    resultIn: printedIn,
};

const geminiResponse = (part) => [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];

const unwrapBlocks = (output) => Array.from(output.matchAll(/<untrusted_context>\n(.*?)\n<\/untrusted_context>/gs), (match) => match[1]);

export const gemini = {
    id: 'gemini',
    configure: (world, servers, onlyTools) =>
        world.write('.gemini/settings.json', JSON.stringify({
            security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
            privacy: { usageStatisticsEnabled: false },
            mcpServers: mapValues(servers, (server) => ({ ...server, ...(server.url && { type: 'http' }), trust: true, includeTools: onlyTools })),
        })),
    launch: (api) => ({
        command: [geminiProgram, '--model', 'gemini-2.5-pro', '-p', prompt],
        env: { GOOGLE_GEMINI_BASE_URL: api, GEMINI_API_KEY: 'dummy', GEMINI_CLI_NO_RELAUNCH: 'true' },
    }),
    isTurn: (url) => url.includes(':streamGenerateContent'),
    toolsIn: (body) => body.tools.flatMap((group) => group.functionDeclarations).filter(({ name }) => name.startsWith('mcp_')),
    callEvents: (id, server, tool, args) => geminiResponse({ functionCall: { id, name: `mcp_${server}_${tool}`, args } }),
    textEvents: (text) => geminiResponse({ text }),
    resultIn(body) {
        const { output, error } = body.contents.at(-1).parts[0].functionResponse.response;
        if (error) return { texts: [error], isError: true };
        return { texts: output.startsWith('<untrusted_context>') ? unwrapBlocks(output) : [output], isError: false };
    },
    savedText: ({ texts }) => unwrapBlocks(readFileSync(texts[0].match(/full output see: (\S+)/)[1], 'utf8')).join(''),
};
