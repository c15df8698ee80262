// What a call costs through each interface.
import { execFileSync } from 'node:child_process';

import { program, withHome } from '../lib/home.mjs';
import { callTimes, callsPerSecond, echoTime, unpaged } from '../lib/load.mjs';
import { median, microseconds, milliseconds, repeat, table, whole } from '../lib/measure.mjs';
import { stdioServer, withServer } from '../lib/servers.mjs';

const calls = 2000;
const inFlight = 16;

const bridge = (mode) => (home, use) => withServer([mode], (url) => use(['bridge', url]));

function overTls(home, use) {
    const [key, certificate] = [home.path('key.pem'), home.path('certificate.pem')];
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=bench -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', certificate], { stdio: 'pipe' });
    return withServer(['tls', key, certificate], (url) => use(['bridge', url, '--ca-file', certificate]));
}

function adapt(home, use) {
    const inputSchema = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
    const params = { text: { $arg: 'text' } };
    const echo = { name: 'echo', description: 'Echoes.', inputSchema, method: 'echo', params };
    return withServer(['service'], (url) => {
        return use(['adapt', home.write('manifest.json', JSON.stringify({ name: 'mock', url, tools: [echo] }))]);
    });
}

/** Each runs `use` with the arguments for `bridgekeeper`. */
const relays = {
    'bridge, JSON replies': bridge('json'),
    'bridge, event-stream replies': bridge('events'),
    'bridge, TLS': overTls,
    'bridge, translating to 2026-07-28': bridge('stateless'),
    adapt,
    wrap: (home, use) => use(['wrap', '--', ...stdioServer]),
};

/** Small calls go to a relay with the defaults. `open(flags)` gives a client. */
async function measure(open) {
    const client = await open([]);
    await client.request('tools/list');
    const p50 = median(await callTimes(client, calls));
    const rate = await callsPerSecond([client], 2 * calls, inFlight);
    return [microseconds(p50), whole(rate), milliseconds(await echoTime(await open(unpaged), 4e6))];
}

const measureRelay = (relay) => (home) =>
    relay(home, ([command, ...args]) => measure((flags) => home.client([program, command, ...flags, ...args])));

const measureConnect = (home) =>
    withServer(['json'], async (url) => {
        await home.supervise();
        return measure(async (flags) => {
            const name = `entry-${flags.length}`;
            await home.run('add', name, url, ...flags);
            return home.connect(name);
        });
    });

/** The two take turns, so that a change in the machine's pace falls on both. */
async function addedByWrap(home) {
    const direct = await home.client(stdioServer);
    const wrapped = await home.client([program, 'wrap', '--', ...stdioServer]);
    const p50 = async (client) => median(await callTimes(client, 400));
    return median(await repeat(9, async () => (await p50(wrapped)) - (await p50(direct)), 5000));
}

export default async function callCosts() {
    console.log(`\np50 is of up to ${whole(calls)} calls, one at a time; the rate has ${inFlight} in flight.`);
    const printRow = table(['through', 'p50', 'calls a second', '4 MB echo']);
    printRow(['connect, JSON replies', ...(await withHome(measureConnect))]);
    for (const [name, relay] of Object.entries(relays)) printRow([name, ...(await withHome(measureRelay(relay)))]);
    const direct = await withHome((home) => measure(() => home.client(stdioServer)));
    printRow(["wrap's server, launched directly", ...direct]);
    console.log(`\nwrap adds ${microseconds(await withHome(addedByWrap))} to a call.`);
}
