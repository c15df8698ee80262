// What Bridgekeeper costs while nothing happens, and what --lazy and --shared save.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

import { program, until, withHome } from '../lib/home.mjs';
import { callTimes, timeToToolList } from '../lib/load.mjs';
import { median, megabytes, milliseconds, repeat, sum, table, together } from '../lib/measure.mjs';
import { hasPeers, peers, withoutPeers } from '../lib/peers.mjs';
import { isRunning, privateMemoryOf, pssOf, wakeUpsOf } from '../lib/processes.mjs';
import { stdioServer, withServer } from '../lib/servers.mjs';

const clients = 5;
const bridges = 10;
const idleSeconds = 10;

/** Lists the tools and makes two calls, as a client in use has done, and gives the process's pid. */
async function use(client) {
    await client.request('tools/list');
    await callTimes(client, 1);
    return client.pid;
}

/** Gives the pids of a process for each client and bridge. */
async function startAll(open) {
    return (await repeat(clients, () => together(bridges, async (bridge) => use(await open(bridge))))).flat();
}

/** The most wake-ups of any process in each group. */
async function idleWakeUps(groups) {
    // The last reports are sent within a second.
    await sleep(1500);
    const before = groups.map((pids) => pids.map(wakeUpsOf));
    await sleep(1000 * idleSeconds);
    return groups.map((pids, group) => Math.max(...pids.map((pid, at) => wakeUpsOf(pid) - before[group][at])));
}

const peersMemory = (url) =>
    withHome(async (home) => sum((await startAll(() => home.client(peers['mcp-remote'](url)))).map(pssOf)));

async function manyBridges(home, url, printRow) {
    await repeat(bridges, (bridge) => home.run('add', `entry-${bridge}`, url));
    const [supervisor, ...workers] = await home.supervise();
    const connects = await startAll((bridge) => home.connect(`entry-${bridge}`));
    const ours = sum([supervisor, ...workers, ...connects].map(pssOf));
    printRow(['private memory of each further connect', megabytes(median(connects.map(privateMemoryOf)))]);
    printRow([`PSS of ${clients} clients × ${bridges} bridges, with Supervisor and workers`, megabytes(ours)]);

    const idle = {
        Supervisor: [supervisor],
        worker: workers,
        connect: connects,
        bridge: [await use(await home.client([program, 'bridge', url]))],
        wrap: [await use(await home.client([program, 'wrap', '--', ...stdioServer]))],
    };
    const [wakeUps, theirs] = await Promise.all([idleWakeUps(Object.values(idle)), hasPeers && peersMemory(url)]);
    if (theirs) {
        const ratio = (theirs / ours).toFixed(1);
        printRow([`PSS of ${connects.length} mcp-remote processes`, `${megabytes(theirs)}, ${ratio} times ours`]);
    }
    for (const [at, name] of Object.keys(idle).entries())
        printRow([`most wake-ups of an idle ${name} in ${idleSeconds} s`, wakeUps[at]]);
}

/** Adds the entry `local`, and gives a function that lists the pids of every server started for it so far. */
async function addLocal(home, flag) {
    const file = home.write('servers', '');
    await home.run('add', 'local', flag, '--', ...stdioServer, file);
    await home.supervise();
    return () => readFileSync(file, 'utf8').split('\n').filter(Boolean);
}

async function lazy(home, printRow) {
    const servers = await addLocal(home, '--lazy');
    const command = [program, 'connect', 'local'];
    printRow(['--lazy: start to tool list, the first time ever', milliseconds(await timeToToolList(home, command, 1))]);
    await until('the first server to end', () => !servers().some(isRunning));
    const before = servers().length;
    printRow(['--lazy: start to tool list after that', milliseconds(await timeToToolList(home, command, 9))]);
    await (await home.client(command)).request('tools/list');
    await sleep(1000);
    printRow(['--lazy: servers started for those clients', servers().length - before]);
}

async function shared(home, printRow) {
    const servers = await addLocal(home, '--shared');
    await together(clients, async () => use(await home.connect('local')));
    printRow([`--shared: server processes for ${clients} clients`, servers().filter(isRunning).length]);
}

export default async function footprint() {
    if (!hasPeers) console.log(`\n${withoutPeers}`);
    const printRow = table(['what', 'measured']);
    await withServer(['json'], (url) => withHome((home) => manyBridges(home, url, printRow)));
    await withHome((home) => lazy(home, printRow));
    await withHome((home) => shared(home, printRow));
}
