// The result guard: how soon a large result's pages arrive, and what the relay's memory grows by.
import assert from 'node:assert/strict';

import { withClient } from '../lib/home.mjs';
import { median, megabytes, milliseconds, table } from '../lib/measure.mjs';
import { needle, shapes } from '../lib/shapes.mjs';
import { transports } from '../lib/transports.mjs';

const sizes = [2.1e6, 40e6];
const trials = 3;

const cursorOf = (reply) => reply.result._meta?.['bridgekeeper/nextCursor'];
const pageOf = (reply) => reply.result.content[1].text;

/** One large result in a fresh relay. `readsAll` follows the cursors to the end, and checks what they gave. */
async function trial(client, shape, bytes, readsAll) {
    const { tools } = (await client.request('tools/list')).result;
    const readMore = tools.find(({ name }) => name.endsWith('read_more'))?.name;
    assert(readMore, 'the relay offers no read_more tool');
    const idle = client.peakMemory();

    const first = await client.call('large', { shape, bytes });
    const firstPage = first.at - Number((await client.call('last_byte_at')).result.content[0].text);
    const found = await client.call(readMore, { cursor: cursorOf(first), search: needle });
    assert(pageOf(found).includes(needle), `the search missed the last item of ${shape}`);

    const pages = [pageOf(first)];
    const pageTimes = [];
    for (let reply = first; readsAll && cursorOf(reply); ) {
        reply = await client.call(readMore, { cursor: cursorOf(reply), limit: 200 });
        pages.push(pageOf(reply));
        pageTimes.push(reply.took);
    }
    return { firstPage, search: found.took, pages, pageTimes, idle, peak: client.peakMemory() };
}

async function measure(relay, shape, bytes, text) {
    const runs = [];
    while (runs.length < trials)
        runs.push(await withClient(relay, (client) => trial(client, shape, bytes, runs.length === 0)));
    const [{ pages, pageTimes }] = runs;
    assert(shapes[shape].isWhole(pages, text), `the pages of ${shape} do not add up to the result`);
    return [
        milliseconds(median(runs.map((run) => run.firstPage))),
        milliseconds(median(pageTimes)),
        milliseconds(pageTimes.reduce((a, b) => Math.max(a, b))),
        milliseconds(median(runs.map((run) => run.search))),
        `${milliseconds(pageTimes.reduce((a, b) => a + b))} (${pages.length})`,
        megabytes(Math.max(...runs.map((run) => run.peak))),
        `${(Math.max(...runs.map((run) => run.peak - run.idle)) / bytes).toFixed(1)}×`,
    ];
}

export default async function paging() {
    console.log(`\nThe first page is timed from the server's last byte; it and the search are medians of ${trials}`);
    console.log("fresh relays. Growth is the peak less the idle relay's memory, over the size of the result's text.");
    const printRow = table([
        ...['size', 'shape', 'through', 'first page', 'later page', 'slowest page', 'search', 'all pages (count)'],
        ...['peak memory', 'growth'],
    ]);
    for (const bytes of sizes) {
        for (const [shape, { make }] of Object.entries(shapes)) {
            const text = make(bytes);
            for (const [name, through] of Object.entries(transports)) {
                const figures = await through((relay) => measure(relay, shape, bytes, text));
                printRow([megabytes(bytes), shape, name, ...figures]);
            }
        }
    }
}
