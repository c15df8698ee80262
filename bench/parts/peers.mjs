// `bridge` and `connect` beside other bridges, on one server.
import { program, withHome } from '../lib/home.mjs';
import { callTimes, callsPerSecond, echoTime, timeToToolList, unpaged } from '../lib/load.mjs';
import { median, megabytes, microseconds, milliseconds, percentile, sum, table, whole } from '../lib/measure.mjs';
import { hasPeers, peers, withoutPeers } from '../lib/peers.mjs';
import { peakMemoryOf } from '../lib/processes.mjs';
import { withServer } from '../lib/servers.mjs';

const calls = 1000;
const inFlight = 16;

/** `workers` are further processes whose memory counts. */
async function measure(home, command, workers = []) {
    const start = await timeToToolList(home, command, 9);
    const client = await home.client(command);
    const times = await callTimes(client, calls);
    const rate = await callsPerSecond([client], 2 * calls, inFlight);
    const echo = await echoTime(client, 4e6);
    const peak = sum([client.pid, ...workers].map(peakMemoryOf));
    return [
        ...[median(times), percentile(times, 0.99)].map(microseconds),
        whole(rate),
        ...[echo, start].map(milliseconds),
        megabytes(peak),
    ];
}

async function measureConnect(home, url) {
    await home.run('add', 'mock', url, ...unpaged);
    const [, ...workers] = await home.supervise();
    return measure(home, [program, 'connect', 'mock'], workers);
}

export default async function sideBySide() {
    if (!hasPeers) return console.log(`\nSkipped. ${withoutPeers}`);
    console.log(`\nLatency is of up to ${whole(calls)} calls, one at a time; the rate has ${inFlight} in flight.`);
    console.log("Paging is off. Peak memory is resident; connect's includes its worker, so libraries count twice.");
    const printRow = table(['', 'p50', 'p99', 'calls a second', '4 MB echo', 'start to tool list', 'peak memory']);
    await withServer(['json'], async (url) => {
        const bridge = (home) => measure(home, [program, 'bridge', url, ...unpaged]);
        // This run only warms the server up, which would otherwise be slowest for whoever came first.
        await withHome(bridge);
        printRow(['bridge', ...(await withHome(bridge))]);
        printRow(['connect', ...(await withHome((home) => measureConnect(home, url)))]);
        for (const [name, command] of Object.entries(peers))
            printRow([name, ...(await withHome((home) => measure(home, command(url))))]);
    });
}
