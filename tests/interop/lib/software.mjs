// Installs the real software that the comparisons run, once, into a cache outside the checkout.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const cache = process.env.INTEROP_CACHE ?? join(homedir(), '.cache/bridgekeeper-interop');

function installOnce(packages, install) {
    const folder = join(cache, createHash('sha256').update(packages.join()).digest('hex').slice(0, 12));
    if (!existsSync(join(folder, 'installed'))) {
        rmSync(folder, { recursive: true, force: true });
        mkdirSync(cache, { recursive: true });
        const [command, ...args] = install(folder);
        execFileSync(command, [...args, ...packages], { stdio: ['ignore', 'ignore', 'inherit'] });
        writeFileSync(join(folder, 'installed'), packages.join('\n'));
    }
    return folder;
}

/** Takes `name@version` words, and returns the folder that holds their `node_modules`. */
export const npm = (...packages) =>
    installOnce(packages, (folder) => ['npm', 'install', '--no-audit', '--no-fund', '--prefix', folder]);

/** Takes `name=version` words, and returns the prefix that holds their `bin` and `lib`. */
export const conda = (...packages) =>
    installOnce(packages, (folder) => ['micromamba', 'create', '--yes', '--channel', 'conda-forge', '--prefix', folder]);
