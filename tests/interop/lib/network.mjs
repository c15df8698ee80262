// Keeps programs that would call their makers' services away from every network but loopback.
import assert from 'node:assert/strict';
import { networkInterfaces } from 'node:os';

/** Runs this test file again from its start, in a new network namespace. Install software before calling it. */
export function leaveNetwork() {
    if (!process.env.INTEROP_OFFLINE) {
        const unshare = ['unshare', '--net', ...(process.getuid() === 0 ? [] : ['--map-root-user'])];
        const withLoopback = ['sh', '-c', 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"', 'sh'];
        const thisFile = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
        process.execve('/usr/bin/unshare', [...unshare, ...withLoopback, ...thisFile], { ...process.env, INTEROP_OFFLINE: '1' });
    }
    assert.deepEqual(Object.keys(networkInterfaces()), ['lo']);
}
