// What Linux knows about a process. Sizes are in bytes.
import { existsSync, readFileSync, readdirSync } from 'node:fs';

import { sum } from './measure.mjs';

const read = (path) => readFileSync(`/proc/${path}`, 'utf8');
const field = (path, name) => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(read(path))[1]);
const overThreads = (pid, figure) => sum(readdirSync(`/proc/${pid}/task`).map((id) => figure(`${pid}/task/${id}`)));
const rollup = (pid, name) => 1024 * field(`${pid}/smaps_rollup`, name);

export const isRunning = (pid) => existsSync(`/proc/${pid}`);
export const peakMemoryOf = (pid) => 1024 * field(`${pid}/status`, 'VmHWM');
export const privateMemoryOf = (pid) => rollup(pid, 'Private_Clean') + rollup(pid, 'Private_Dirty');
/** A page that several processes share is divided among them, so these figures can be added up. */
export const pssOf = (pid) => rollup(pid, 'Pss');
/** Each wake-up ends in a sleep, and the kernel counts those. */
export const wakeUpsOf = (pid) => overThreads(pid, (thread) => field(`${thread}/status`, 'voluntary_ctxt_switches'));
/** In milliseconds. */
export const cpuTimeOf = (pid) => overThreads(pid, (thread) => parseInt(read(`${thread}/schedstat`)) / 1e6);
