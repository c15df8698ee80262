#!/usr/bin/env bash
# The second half of `dev.sh run`: shows the built programs at work on the demo server, in the tray or the terminal.
# Its settings stay under build/, and all that it starts ends with it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export BRIDGEKEEPER_HOME=$PWD/build/demo-home
bridgekeeper=$PWD/build/bin/bridgekeeper
url_file=$BRIDGEKEEPER_HOME/demo-url
server='' front=''

die() {
    echo "demo.sh: $*" >&2
    exit 1
}

# stop PID
stop() {
    [[ -n $1 ]] || return 0
    kill "$1" 2>/dev/null || true
    wait "$1" 2>/dev/null || true
}

clean_up() {
    stop "$front"
    "$bridgekeeper" quit >/dev/null 2>&1 || true
    stop "$server"
}

# Keeps the port of the first start, which the saved entry names.
start_server() {
    local port=0 output
    [[ ! -s $url_file ]] || port=$(sed 's|.*:\([0-9]*\)/.*|\1|' "$url_file")
    exec {output}< <(exec "$bridgekeeper" demo --port "$port")
    server=$!
    read -r -u "$output" url ||
        die "the demo server did not start. End any other \`dev.sh run\`, or delete $BRIDGEKEEPER_HOME."
    exec {output}<&-
    echo "$url" >"$url_file"
}

show_in_tray() {
    echo "The demo server is at $url. To end, choose Quit in the tray menu or press Ctrl+C."
    build/bin/bridgekeeper-tray --window &
    front=$!
    wait "$front"
}

# send MEMBERS
send() {
    echo "{\"jsonrpc\":\"2.0\",$1}" >&"${client[1]}"
}

# await_reply ID sets `reply`.
await_reply() {
    while read -r -t 30 -u "${client[0]}" reply; do
        [[ $reply != *"\"id\":$1,"* ]] || return 0
    done
    die "no reply came. See: BRIDGEKEEPER_HOME='$BRIDGEKEEPER_HOME' '$bridgekeeper' logs demo"
}

# call_echo ID TEXT
call_echo() {
    echo "  -> echo \"$2\""
    send "\"id\":$1,\"method\":\"tools/call\",\"params\":{\"name\":\"echo\",\"arguments\":{\"text\":\"$2\"}}"
}

# expect_echo ID TEXT
expect_echo() {
    await_reply "$1"
    echo "  <- $reply"
    [[ $reply == *"\"text\":\"$2\""* ]] || die "the call failed."
}

# show_status WORD prints the status once it holds WORD.
show_status() {
    local status deadline=$((SECONDS + 10))
    until status=$("$bridgekeeper" status) && [[ $status == *"$1"* ]]; do
        ((SECONDS < deadline)) || die "the status never showed \"$1\": $status"
        sleep 0.1
    done
    echo "  ${status//$'\n'/$'\n'  }"
}

show_in_terminal() {
    printf '\nThere is no display for the tray, so here is the same in the terminal.\n'
    coproc client { exec "$bridgekeeper" connect demo; }
    front=$!

    printf '\n1. A client connects to the demo server at %s and calls a tool.\n' "$url"
    send '"id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},'\
'"clientInfo":{"name":"demo.sh","version":"1"}}'
    await_reply 1
    send '"method":"notifications/initialized"'
    call_echo 2 "before the restart"
    expect_echo 2 "before the restart"
    show_status connected

    printf '\n2. The server stops. The next call waits for it.\n'
    stop "$server"
    call_echo 3 "across the restart"
    show_status "1 buffered"

    printf '\n3. The server starts again. The same client gets its answer.\n'
    start_server
    expect_echo 3 "across the restart"
    show_status connected
}

[[ ${1-} == tray || ${1-} == terminal ]] || die "start this with: packaging/dev.sh run"
mkdir -p "$BRIDGEKEEPER_HOME"
start_server
# Set only now: a second run that finds the port taken must not end the first one's Supervisor.
trap clean_up EXIT
"$bridgekeeper" enable demo >/dev/null 2>&1 || "$bridgekeeper" add demo "$url" >/dev/null
"show_in_$1"
