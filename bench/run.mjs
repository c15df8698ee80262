// Runs the parts of the benchmark, or those named, and prints Markdown.
// It times build/bin/bridgekeeper, or the program that BRIDGEKEEPER names. PEERS is explained in lib/peers.mjs.
// A part is a file in parts/ whose default export is an async function that prints its own tables.
import { existsSync, readdirSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { basename } from 'node:path';

import { program } from './lib/home.mjs';

const folder = new URL('parts/', import.meta.url);
const known = readdirSync(folder).map((file) => basename(file, '.mjs'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;

function refuse(message) {
    console.error(`bench: ${message}`);
    process.exit(2);
}

if (parseInt(process.versions.node) < 26) refuse(`Node.js 26 or later is needed, and this is ${process.versions.node}`);
for (const name of chosen) {
    if (!known.includes(name)) refuse(`there is no part '${name}'; choose from: ${known.join(', ')}`);
}
if (!existsSync(program)) refuse(`${program} is missing; build it, or run packaging/dev.sh bench`);

console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.versions.node}`);
for (const name of chosen) {
    console.log(`\n## ${name}`);
    const { default: run } = await import(new URL(`${name}.mjs`, folder));
    await run();
}
