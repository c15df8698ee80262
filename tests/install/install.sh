#!/usr/bin/env bash
# Installs a build into a scratch prefix, and uses it from there. Usage: install.sh CMAKE BUILD-FOLDER
set -euo pipefail

cmake=$1 build=$2
HOME=$(mktemp -d)
export HOME BRIDGEKEEPER_NO_KEYCHAIN=1
unset BRIDGEKEEPER_HOME DESTDIR XDG_CONFIG_HOME
cd "$HOME"
prefix="$HOME/my programs"
installed=$prefix/bin/bridgekeeper
config=.config/Claude/claude_desktop_config.json
server=''
trap '"$installed" quit >/dev/null; [[ -z $server ]] || kill "$server"; rm -r "$HOME"' EXIT

# expect WHAT PART TEXT
expect() {
    [[ $3 == *"$2"* ]] && return
    printf 'FAIL: %s: expected "%s" in:\n%s\n' "$1" "$2" "$3" >&2
    exit 1
}

# Naming the one component there is keeps install_manifest.txt, the record of a real install, as it is.
DESTDIR=$HOME/stage "$cmake" --install "$build" --prefix "$prefix" --component Unspecified >/dev/null
mv "stage$prefix" "$prefix"

expect "the record lists every file" "$(find "$prefix" ! -type d | sort)" \
    "$(sort "$build/install_manifest_Unspecified.txt")"
expect "the launcher" "Exec=\"$installed-tray\"" "$(<"$prefix/share/applications/bridgekeeper-tray.desktop")"
expect "the unit" "ExecStart=\"$installed\" supervise" "$(<"$prefix/share/systemd/user/bridgekeeper.service")"
expect "the tray runs" "bridgekeeper-tray " "$("$installed-tray" --version)"
expect "the keychain program runs" "Only Bridgekeeper" "$("$installed-keychain" 2>&1)"

# page_of PROGRAM prints its man page without the escapes.
page_of() {
    sed 's/\\f.//g; s/\\&//g; s/\\-/-/g' "$prefix/share/man/man1/$1.1"
}
page=$(page_of bridgekeeper)
for command in $("$installed" complete -- ''); do
    expect "the man page has each command" $'.TP\n'"$command" "$page"
done
for flag in $("$installed" complete -- set --); do
    expect "the man page has each flag" "$flag" "$page"
done
expect "the tray's man page" $'.TP\n.B --window\nOpen' "$(page_of bridgekeeper-tray)"

# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/bridgekeeper"
COMP_WORDS=("$installed" superv) COMP_CWORD=1
_bridgekeeper "$installed"
expect "bash completes" supervise "${COMPREPLY[*]}"

exec {output}< <(exec "$installed" demo)
server=$!
read -r -u "$output" url
"$build/bin/bridgekeeper" add demo "$url" >/dev/null
"$build/bin/bridgekeeper" install demo --client claude-desktop >/dev/null
"$installed" repair --moved >/dev/null
expect "a setup moves from the build folder" "\"$installed\"" "$(<"$config")"
expect "a call gets through" "from the prefix" "$("$installed" call demo echo '{"text": "from the prefix"}')"
