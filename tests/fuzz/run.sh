#!/usr/bin/env bash
# Fuzzes each named target, or all of them, for SECONDS. `packaging/dev.sh fuzz` builds the fuzzer and then runs this.
# Usage: tests/fuzz/run.sh [SECONDS] [TARGET...]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

seconds=${1-60}
targets=("${@:2}")
((${#targets[@]} > 0)) || mapfile -t targets < <(ls tests/fuzz/seeds)
for target in "${targets[@]}"; do
    if [[ ! $seconds =~ ^[1-9][0-9]*$ || ! -d tests/fuzz/seeds/$target ]]; then
        echo "Give a number of seconds, and then any of: $(cd tests/fuzz/seeds && echo *)" >&2
        exit 2
    fi
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
TIMEFORMAT='%0U s of user time, %0S s of system time'
status=0
for target in "${targets[@]}"; do
    work=build-fuzz/fuzzing/$target
    mkdir -p "$work/corpus"
    if {
        time HOME=$scratch TMPDIR=$scratch build-fuzz/bin/fuzzer --target="$target" -dict=tests/fuzz/words.dict \
            -max_total_time="$seconds" -max_len=2048 -len_control=0 -timeout=25 -entropic_scale_per_exec_time=1 \
            -artifact_prefix="$work/" "$work/corpus" "tests/fuzz/seeds/$target"
    } 2>"$work/log"; then
        echo "$target: $(sed -n 's/^#\([0-9]*\).DONE *cov: \([0-9]*\) .*/\1 inputs, \2 edges/p' "$work/log"), $(tail -n 1 "$work/log")"
    else
        tail -n 60 "$work/log"
        echo "$target: a fault. The whole report is in $work/log."
        status=1
    fi
done
exit $status
