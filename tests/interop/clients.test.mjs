// Compares what real clients show their model, before and after `bridgekeeper import`.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { claudeCode, codex, fingerprint, gemini } from './lib/agents.mjs';
import { Backend } from './lib/backend.mjs';
import { converse } from './lib/model.mjs';
import { leaveNetwork } from './lib/network.mjs';
import { World, freePort, listening } from './lib/world.mjs';

leaveNetwork();

/** All that may differ through Bridgekeeper. */
const allowed = {
    /** These get one more tool for each server, and a large result in pages. Codex's scripts get neither. */
    pagedClients: [claudeCode, gemini],
    pagingTool: /_read_more$/,
    /** A crash has an error of our own, and the next call works whether or not the client would have recovered. */
    crashError: /may have run and was not repeated/,
    /** The first result from a restarted local server has one more block or, where only structuredContent is shown, member. */
    restartNote: /was restarted before this call/,
    noteMember: /,"bridgekeeperNote":"[^]*"(?=\}$)/,
};

const servers = ['local', 'remote'];
const reportLines = 4000;
const wholeReport = /^122890 characters/;

/** Reads a large result as a model would: from pages, from the client's file, or from its script's own summary. */
async function readReport(client, model, server) {
    let result = await model.call(server, 'report', { lines: reportLines });
    if (!result.texts[0].startsWith('PARTIAL RESULT')) {
        return { whole: client.savedText ? fingerprint(client.savedText(result)) : result.texts.join(''), isPaged: false };
    }
    let text = '';
    for (;;) {
        const [summary, page] = result.texts;
        text += page;
        const [, tool, args] = summary.match(/next page, call (\S+) with (\{.*?\})/) ?? [];
        if (!tool) return { whole: fingerprint(text), isPaged: true };
        result = await model.call(server, tool, JSON.parse(args));
        assert.equal(result.isError, false, result.texts[0]);
    }
}

async function work(client, model, remotePort) {
    const seen = { tools: model.tools.toSorted((a, b) => a.name.localeCompare(b.name)) };
    seen.instructions = JSON.stringify([model.firstRequest, model.tools]).includes('Count on this server.');
    for (const server of servers) {
        seen[server] = {
            small: [
                await model.call(server, 'write', { note: 'é "quoted"' }),
                await model.call(server, 'add', { a: 2, b: 3 }),
                await model.call(server, 'fail'),
                await model.call(server, 'surroundings'),
            ],
            large: await readReport(client, model, server),
            crash: await model.call(server, 'crash'),
        };
        await listening(remotePort);
        seen[server].afterCrash = await model.call(server, 'add', { a: 2, b: 3 });
    }
    return seen;
}

/** Has the model do `play` with both servers configured directly, and again after an import. */
async function playTwice(context, client, play, onlyTools) {
    const world = new World(context);
    const backends = { local: new Backend(world, 'local'), remote: new Backend(world, 'remote') };
    const port = await freePort();
    // With JSON replies, a crash fails the HTTP request itself.
    await backends.remote.listen(port, 'json');
    const [command, ...args] = backends.local.command;
    const local = { command, args, env: { SETTING: 'chosen' } };
    const remote = { url: `http://127.0.0.1:${port}/mcp`, headers: { 'X-Setting': 'chosen' } };
    client.configure(world, { local, remote }, onlyTools);

    const direct = await converse(world, client, (model) => play(client, model, port));
    const runsBefore = { local: backends.local.runs.length, remote: backends.remote.runs.length };
    await world.run('import', '--client', client.id, '--yes');
    const relayed = await converse(world, client, (model) => play(client, model, port));
    return { direct, relayed, relayedRuns: (server) => backends[server].runs.slice(runsBefore[server]) };
}

for (const client of [claudeCode, codex, gemini]) {
    const isPaged = allowed.pagedClients.includes(client);

    test(`${client.id} reads a large result when only its tool is allowed`, async (context) => {
        const { direct, relayed } = await playTwice(context, client, (_, model) => readReport(client, model, 'local'), ['report']);
        assert.match(direct.whole, wholeReport);
        assert.equal(relayed.whole, direct.whole);
    });

    test(`${client.id} shows its model the same after an import`, async (context) => {
        const { direct, relayed, relayedRuns } = await playTwice(context, client, work);

        await context.test('tools and instructions', () => {
            const { true: added = [], false: kept } = Object.groupBy(relayed.tools, ({ name }) => allowed.pagingTool.test(name));
            assert.equal(direct.tools.length, 16);
            assert.deepEqual(kept, direct.tools);
            assert.equal(added.length, isPaged ? servers.length : 0);
            assert.deepEqual([direct.instructions, relayed.instructions], [true, true]);
        });

        for (const server of servers) {
            await context.test(`small results from the ${server} server`, () => {
                assert.deepEqual(direct[server].small.map(({ isError }) => isError), [false, false, true, false]);
                assert.match(direct[server].small.at(-1).texts[0], /"setting":"chosen"/);
                assert.deepEqual(relayed[server].small, direct[server].small);
            });

            await context.test(`a large result from the ${server} server`, () => {
                assert.match(direct[server].large.whole, wholeReport);
                assert.deepEqual(relayed[server].large, { whole: direct[server].large.whole, isPaged });
            });

            await context.test(`a crash of the ${server} server`, () => {
                const { crash, afterCrash } = relayed[server];
                assert.deepEqual([direct[server].crash.isError, crash.isError], [true, true]);
                assert.match(crash.texts[0], allowed.crashError);
                const [first, ...blocks] = afterCrash.texts;
                const text = first.replace(allowed.noteMember, '');
                const notes = [...(first.match(allowed.noteMember) ?? []), ...blocks];
                assert.deepEqual({ ...afterCrash, texts: [text] }, direct[server].small[1]);
                assert.deepEqual(notes.map((note) => allowed.restartNote.test(note)), server === 'local' ? [true] : []);
                assert.deepEqual(relayedRuns(server), ['write', 'add', 'fail', 'surroundings', 'report', 'crash', 'add']);
            });
        }
    });
}
