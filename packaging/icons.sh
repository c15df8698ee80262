#!/usr/bin/env bash
# Renders resources/icons/bridgekeeper.svg into the files beside it, which are committed so that a build needs none of
# these tools. On Debian they come from librsvg2-bin, icoutils and icnsutils.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../resources/icons"

for side in 16 22 24 32 48 64 128 256; do
    rsvg-convert --width "$side" --output "$side.png" bridgekeeper.svg
done
icotool --create --output bridgekeeper.ico {16,24,32,48}.png --raw 256.png

# A macOS icon leaves a wider margin around its tile.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
for side in 16 32 128 256 512; do
    rsvg-convert --page-width "$side" --page-height "$side" --left $((side / 16)) --top $((side / 16)) \
        --width $((side * 7 / 8)) --output "$scratch/$side.png" bridgekeeper.svg
done
png2icns bridgekeeper.icns "$scratch"/*.png >/dev/null
