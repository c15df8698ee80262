#!/usr/bin/env bash
# Checks that the programs would start on stock Debian 12, whose runtime libraries are older than the compiler's.
# Usage: runtime.sh PROGRAM...
set -euo pipefail

declare -A newest=([GLIBC]=2.36 [GLIBCXX]=3.4.30 [CXXABI]=1.3.13 [GCC]=12.0.0)
status=0
for program in "$@"; do
    needs=$(readelf --version-info --wide "$program" | sed -n 's/.*Name: \([A-Z]*\)_\([0-9.]*\) .*/\1 \2/p')
    if [[ $needs != *GLIBC* ]]; then
        echo "FAIL: no symbol versions were read from $program"
        status=1
    fi
    while read -r library version; do
        if ! printf '%s\n' "$version" "${newest[$library]:-$version}" | sort --version-sort --check=quiet; then
            echo "FAIL: $program needs ${library}_$version, and Debian 12 has ${newest[$library]}"
            status=1
        fi
    done <<<"$needs"
    if readelf --dynamic "$program" | grep -E 'RPATH|RUNPATH'; then
        echo "FAIL: $program looks for libraries in a folder of the machine that built it"
        status=1
    fi
done
exit $status
