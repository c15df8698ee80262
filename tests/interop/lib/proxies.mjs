// Runs Debian's reverse proxies in the foreground on loopback. Starting one resolves to its MCP URL.
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

import { freePort, listening } from './world.mjs';

async function start(world, commandFor) {
    const port = await freePort();
    world.start(commandFor(`127.0.0.1:${port}`));
    await listening(port);
    return `http://127.0.0.1:${port}/mcp`;
}

export function nginx(world, backendPort, directives = '') {
    const tempPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
    const config = (address) => `
        daemon off;
        master_process off;
        pid nginx.pid;
        events {}
        http {
            access_log off;
            ${tempPaths.join(' ')}
            server {
                listen ${address};
                location /mcp {
                    proxy_pass http://127.0.0.1:${backendPort};
                    proxy_http_version 1.1;
                    ${directives}
                }
                location = /sorry { return 200 'Back soon.'; }
            }
        }`;
    return start(world, (address) => ['nginx', '-e', 'stderr', '-p', world.home, '-c', world.write('nginx.conf', config(address))]);
}

const adminSocket = (world) => join(world.home, 'haproxy.socket');

/** `lines` are the body of the `listen` section, its servers included. */
export function haproxy(world, lines) {
    const config = (address) => `
        global
            maxconn 100
            stats socket ${adminSocket(world)} level admin
        defaults
            mode http
            timeout connect 5s
            timeout client 60s
            timeout server 60s
        listen mcp
            bind ${address}
            ${lines.join('\n')}\n`;
    return start(world, (address) => ['haproxy', '-db', '-f', world.write('haproxy.cfg', config(address))]);
}

export function tellHaproxy(world, command) {
    const socket = connect(adminSocket(world));
    socket.write(`${command}\n`);
    return text(socket);
}

/** How many responses with a 5xx status HAProxy has sent. */
export async function refusalsByHaproxy(world) {
    const [columns, frontend] = (await tellHaproxy(world, 'show stat')).split('\n').map((line) => line.split(','));
    return Number(frontend[columns.indexOf('hrsp_5xx')]);
}

export function varnish(world, backendPort) {
    const options = ['-F', '-j', 'none', '-T', 'none', '-s', 'malloc,16m', '-n', join(world.home, 'varnish')];
    return start(world, (address) => ['varnishd', ...options, '-a', address, '-b', `127.0.0.1:${backendPort}`]);
}
