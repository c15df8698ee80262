// The loads that the parts put on a client. Every reply is checked, and times are in milliseconds.
import assert from 'node:assert/strict';

import { median, repeat, timed, together } from './measure.mjs';

/** Paging would cut a large echo short, so every relay whose echo is timed has it off. */
export const unpaged = ['--max-result-bytes', '0'];

/** No load goes on for longer, so that a slow subject or a busy machine gives fewer samples and not a long wait. */
const longestLoad = 1500;

async function echo(client, text) {
    const { result, took } = await client.call('echo', { text });
    assert(result.content[0].text.includes(text), 'the echo came back changed');
    return took;
}

/** The times of small calls, one at a time, after as many again to warm up. */
export async function callTimes(client, calls) {
    const run = () => repeat(calls, (number) => echo(client, `call ${number}`), longestLoad);
    await run();
    return run();
}

/** Spreads small calls over the clients, each of which keeps `inFlight` of them open. */
export async function callsPerSecond(clients, calls, inFlight) {
    const lanes = clients.length * inFlight;
    const each = Math.ceil(calls / lanes);
    let answered = 0;
    const drive = (lane) => repeat(each, () => echo(clients[lane % clients.length], `call ${++answered}`), longestLoad);
    const took = await timed(() => together(lanes, drive));
    return (1000 * answered) / took;
}

/** The median time to send so many bytes and get them back. */
export async function echoTime(client, bytes, trials = 5) {
    const text = 'Ten bytes.'.repeat(bytes / 10);
    return median(await repeat(trials, () => echo(client, text), 2 * longestLoad));
}

/** The median time from launching a fresh process to having its tool list. */
export async function timeToToolList(home, command, trials) {
    const launch = async () => {
        let client;
        const took = await timed(async () => {
            client = await home.client(command);
            const { tools } = (await client.request('tools/list')).result;
            assert(tools.some(({ name }) => name === 'echo'), 'the list lacks the tool echo');
        });
        await client.close();
        return took;
    };
    return median(await repeat(trials, launch));
}
