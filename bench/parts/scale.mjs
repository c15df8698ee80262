// How time and memory grow with ten times the clients, entries or bytes.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

import { program, until, withClient, withHome } from '../lib/home.mjs';
import { callsPerSecond, echoTime, unpaged } from '../lib/load.mjs';
import { median, megabytes, milliseconds, now, repeat, sum, table, timed, together, whole } from '../lib/measure.mjs';
import { cpuTimeOf, pssOf } from '../lib/processes.mjs';
import { stdioServer, withServer } from '../lib/servers.mjs';

const tray = `${program}-tray`;

async function clients(home, count, url) {
    await home.run('add', 'mock', url);
    const ours = await home.supervise();
    let attached;
    const attaching = await timed(async () => (attached = await together(count, () => home.connect('mock'))));
    await callsPerSecond(attached, 2000, 1);
    const rate = await callsPerSecond(attached, 4000, 1);
    const memory = sum([...ours, ...attached.map(({ pid }) => pid)].map(pssOf));
    return [milliseconds(attaching), whole(rate), megabytes(memory)];
}

/** The window has started when its process last used the processor before half a second of rest. */
async function windowStart(home) {
    if (!existsSync(tray)) return ['not built', 'not built'];
    // The first launch would add the import dialog.
    home.write('.local/state/bridgekeeper/welcomed', '');
    const start = now();
    const pid = home.serve([tray, '--window'], { QT_QPA_PLATFORM: 'offscreen' });
    let [used, busyAt] = [0, start];
    await until('the window to rest', () => {
        const usedNow = cpuTimeOf(pid);
        if (usedNow - used > 1) [used, busyAt] = [usedNow, now()];
        return now() - busyAt > 500;
    });
    return [milliseconds(busyAt - start), megabytes(pssOf(pid))];
}

async function entries(home, count, url) {
    await repeat(count, (number) => home.run('add', `entry-${number}`, url));
    const ours = await home.supervise();
    await sleep(500);
    const status = median(await repeat(5, () => timed(() => home.run('status'))));
    return [megabytes(sum(ours.map(pssOf))), milliseconds(status), ...(await windowStart(home))];
}

/** Like a real one, the file is mostly the history of its projects. */
function claudeConfig(bytes) {
    const project = { allowedTools: [], history: Array(20).fill({ display: 'Explain "this" function', pasted: {} }) };
    const configOf = (count) => {
        const projects = Object.fromEntries(Array.from({ length: count }, (_, number) => [`/src/${number}`, project]));
        return JSON.stringify({ projects, mcpServers: {} }, null, 2);
    };
    return configOf(Math.round((100 * bytes) / configOf(100).length));
}

async function install(home, bytes, url) {
    await home.run('add', 'mock', url);
    const config = claudeConfig(bytes);
    const trial = async () => {
        const file = home.write('.claude.json', config);
        const took = await timed(() => home.run('install', 'mock', '--client', 'claude-code'));
        assert(JSON.parse(readFileSync(file, 'utf8')).mcpServers.mock, 'install wrote no entry');
        return took;
    };
    return [milliseconds(median(await repeat(3, trial)))];
}

async function messages(bytes, url) {
    const measure = async (client) => [milliseconds(await echoTime(client, bytes, 3)), megabytes(client.peakMemory())];
    return [
        ...(await withClient(['bridge', url, ...unpaged], measure)),
        ...(await withClient(['wrap', ...unpaged, '--', ...stdioServer], measure)),
    ];
}

export default function scale() {
    console.log('\nMemory is summed PSS, or the resident peak where it says so. The window is drawn off screen.');
    return withServer(['json'], async (url) => {
        let printRow = table(['clients of one entry', 'all attached', 'calls a second, one each', 'memory']);
        for (const count of [1, 5, 50]) printRow([count, ...(await withHome((home) => clients(home, count, url)))]);

        printRow = table(['bridge entries', 'Supervisor and workers', 'status', "window's start", 'window']);
        for (const count of [10, 100]) printRow([count, ...(await withHome((home) => entries(home, count, url)))]);

        printRow = table(['.claude.json', 'install']);
        for (const size of [1e6, 10e6])
            printRow([megabytes(size), ...(await withHome((home) => install(home, size, url)))]);

        printRow = table(['message', 'echo through bridge', 'its peak memory', 'echo through wrap', 'its peak memory']);
        for (const size of [0.4e6, 4e6, 40e6]) printRow([megabytes(size), ...(await messages(size, url))]);
    });
}
