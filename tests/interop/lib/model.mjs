// A mock model API on loopback, through which a test plays the model for a real client.
import { execFile } from 'node:child_process';
import { on, once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';

function sendEvents(response, events) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''));
}

/**
 * Runs `client`, one of those in agents.mjs, for one prompt, and resolves to what `play(model)` gives.
 * `model.firstRequest` is the text of the first request, `model.tools` are the MCP tools on offer, and
 * `model.call(server, tool, args)` resolves to what the model is shown next.
 */
export async function converse(world, client, play) {
    const server = createServer(async (request, response) => {
        const body = await json(request).catch(() => ({}));
        if (client.isTurn(request.url, body)) server.emit('turn', { body, response });
        else response.writeHead(404).end();
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    world.atEnd(() => server.close().closeAllConnections());
    const turns = on(server, 'turn');

    const { command: [program, ...args], env } = client.launch(`http://127.0.0.1:${server.address().port}`, world.home);
    const running = promisify(execFile)(program, args, { env: { ...world.env, ...env }, cwd: world.home, timeout: 120_000 });
    running.child.stdin.end();
    world.atEnd(() => {
        running.child.kill();
        return running.catch(() => {});
    });
    const endedEarly = running.then(({ stdout, stderr }) => Promise.reject(new Error(`the client ended early: ${stdout}${stderr}`)));
    const nextTurn = async () => (await Promise.race([turns.next(), endedEarly])).value[0];

    let turn = await nextTurn();
    const firstRequest = JSON.stringify(turn.body);
    const answer = async (events) => {
        sendEvents(turn.response, events);
        turn = await nextTurn();
    };
    if (client.listEvents) await answer(client.listEvents());
    let calls = 0;
    const outcome = await play({
        firstRequest,
        tools: client.toolsIn(turn.body),
        async call(serverName, tool, toolArgs = {}) {
            const id = `call_${++calls}`;
            await answer(client.callEvents(id, serverName, tool, toolArgs));
            return client.resultIn(turn.body, id);
        },
    });
    sendEvents(turn.response, client.textEvents('Done.'));
    await running;
    return outcome;
}
