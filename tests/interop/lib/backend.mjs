// Starts the counting server in a world, and reads what it has run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { listening, sdkFolder } from './world.mjs';

const linesOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []);

export class Backend {
    #world;
    #runsFile;

    constructor(world, name) {
        this.#world = world;
        this.#runsFile = join(world.home, `${name}.runs`);
    }

    /** The command line that serves on stdio. */
    get command() {
        return [process.execPath, join(import.meta.dirname, 'counting-server.mjs'), sdkFolder, this.#runsFile];
    }

    /** The name of each tool that has run, across restarts. */
    get runs() {
        return linesOf(this.#runsFile);
    }

    /** How many event streams have been opened. */
    get streams() {
        return linesOf(`${this.#runsFile}.streams`).length;
    }

    /** Serves over HTTP, and starts again after each of four crashes. `replyFormat` is `events` or `json`. */
    async listen(port, replyFormat = 'events') {
        this.#world.start(['sh', '-c', 'for start in 1 2 3 4 5; do "$@"; done', 'sh', ...this.command, String(port), replyFormat]);
        await listening(port);
    }
}
