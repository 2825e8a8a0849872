#!/bin/bash
# usage: tests/cuda/run.sh [FILE...]
# Runs the CUDA tests on a real GPU, each in a process of its own: the table of real libraries, those
# that only a GPU can run, and those labelled `gpu`. That is the longest first. It tests
# CLC_BUILD_DIR (default: build/), and installs nothing.
# Files that measure have the line "# gpu: alone". They run last, one test at a time.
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
CLC_PROGRAMS=$(mktemp -d)
trap 'rm -rf "$CLC_PROGRAMS"' EXIT
export CLC_PROGRAMS CLC_CUDA=gpu

# Prints "FILE TEST" for each test of the files that it reads, or the file alone if it has none.
list_tests() {
    python3 -B -c '
import importlib, pathlib, sys, unittest
sys.path.insert(0, "tests/e2e")
for file in map(pathlib.Path, sys.stdin.read().split()):
    suites = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(file.stem)) \
        if file.parent.name == "e2e" else ()
    names = [" " + test.id().split(".", 1)[1] for suite in suites for test in suite]
    print(*(f"{file}{name}" for name in names or [""]), sep="\n")'
}

run_one() {
    local output status=0
    # The driver makes one context at a time, and that takes most of the run. With 2 hardware queues
    # in place of 8 it is nearly three times as fast, but streams that wait for each other need more.
    [[ $* =~ table|peer|graphs|launches|ring\.py|limits|faults|deaths|collective ]] ||
        export CUDA_DEVICE_MAX_CONNECTIONS=2
    output=$(python3 -B "$@" 2>&1) || status=$?
    printf '== %s: %s after %d s\n' "$*" "$([ $status -eq 0 ] && echo passed || echo FAILED)" $SECONDS
    [ $status -eq 0 ] && [ $# -gt 1 ] || printf '%s\n' "$output"
    [ $status -eq 0 ]
}
export -f run_one

# shellcheck disable=SC2016
run_each() { list_tests | xargs -r -L 1 -P "$1" bash -c 'run_one "$@"' run.sh; }

failed=
{ grep -L '^# gpu: alone' "$@" || true; } | run_each "$(nproc)" || failed=yes
{ grep -l '^# gpu: alone' "$@" || true; } | run_each 1 || failed=yes
echo "== all: $([ -z "$failed" ] && echo passed || echo FAILED) after $SECONDS s"
[ -z "$failed" ]
