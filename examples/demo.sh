#!/bin/bash
# Installs what is missing, builds, and shows the four commands on the example solver.
# The captures stay in build/demo/. CLC_BUILD_DIR names a finished build to use instead.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build=${CLC_BUILD_DIR:-$root/build}

# Explains a command, shows it and runs it.
show() {
    printf '\n# %s\n$ %s\n' "$1" "${*:2}"
    "${@:2}"
}

if [ -z "${CLC_BUILD_DIR:-}" ]; then
    "$root/tests/install.sh" packages build runtime
    echo "building in $build" >&2
    [ -f "$build/CMakeCache.txt" ] || cmake -S "$root" -B "$build" -G Ninja >/dev/null
    cmake --build "$build" --parallel "$(nproc)" --target demo
fi

PATH=$build/bin:$build/examples/solver:$PATH
rm -rf "$build/demo"
mkdir "$build/demo"
cd "$build/demo"

show "Capture a program, as it is." clcapture -o run1 solver
show "See what ran." clinspect run1
show "Replay launch 42 alone: checked, then timed." clreplay run1 --kernel 42 --profile
show "Capture a run in which one cell is changed before step 42." \
    clcapture -o run2 solver --disturb 42

status=0
show "Find where the two runs part." cldiff run1 run2 || status=$?
if [ $status -ne 1 ]; then
    echo "demo.sh: cldiff should have exited with 1, for a difference, not with $status" >&2
    exit 1
fi
printf '\nThe captures are in %s, and the commands in %s.\n' "$PWD" "$build/bin"
