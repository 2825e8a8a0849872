#!/bin/bash
# usage: tests/cuda/run.sh [FILE...]
# Runs the CUDA tests on a real GPU, side by side: those labelled `gpu`, those that only a GPU can
# run, and the table of real libraries. It tests CLC_BUILD_DIR (default: build/), and installs nothing.
# A file that measures, or whose kernels spin or fault, has the line "# gpu: alone", and runs last.
set -euo pipefail

cd "$(dirname "$0")/../.."
if [ $# -eq 0 ]; then
    mapfile -t files < <(
        echo tests/cuda/table.py
        grep -l '^    main()' tests/e2e/cuda_*.py
        grep -l '^# labels:.* gpu' tests/e2e/test_*.py
    )
    set -- "${files[@]}"
fi

run_one() {
    local output status=0
    output=$(CLC_CUDA=gpu python3 -B "$1" 2>&1) || status=$?
    [ $status -eq 0 ] && [[ $1 != */table.py ]] && output=$(grep '^Ran ' <<<"$output")
    printf '== %s: %s after %d s\n%s\n' "$1" "$([ $status -eq 0 ] && echo passed || echo FAILED)" \
        $SECONDS "$output"
    [ $status -eq 0 ]
}
export -f run_one

# shellcheck disable=SC2016
run_each() { xargs -r -d '\n' -n 1 -P "$1" bash -c 'run_one "$1"' run.sh; }

failed=
{ grep -L '^# gpu: alone' "$@" || true; } | run_each $(($(nproc) / 2 + 1)) || failed=yes
{ grep -l '^# gpu: alone' "$@" || true; } | run_each 1 || failed=yes
[ -z "$failed" ]
