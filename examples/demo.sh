#!/bin/bash
# Installs what is missing, builds, and shows the four commands on two small programs: one for
# OpenCL, and one for CUDA where there is an NVIDIA GPU.
# The captures stay in build/demo/. CLC_BUILD_DIR names a finished build to use instead.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build=$(realpath -m "${CLC_BUILD_DIR:-$root/build}")
bold='' plain=''
[ ! -t 1 ] || [ -n "${NO_COLOR:-}" ] || bold=$'\e[1m' plain=$'\e[0m'

say() {
    printf '\n%s# %s%s\n' "$bold" "$1" "$plain"
}

# run COMMAND [STATUS]: shows a command and runs it. It must exit with STATUS, or else with 0.
run() {
    local status=0
    printf '%s$ %s%s\n' "$bold" "$1" "$plain"
    eval "$1" || status=$?
    [ $status -eq "${2:-0}" ] && return
    echo "demo.sh: that exited with $status, not ${2:-0}; '$build/bin/clinspect doctor' may say why" >&2
    exit 1
}

if [ -z "${CLC_BUILD_DIR:-}" ]; then
    "$root/tests/install.sh" packages build runtime
    echo "building in $build" >&2
    [ -f "$build/build.ninja" ] || [ -f "$build/Makefile" ] ||
        cmake -S "$root" -B "$build" -G Ninja >/dev/null
    cmake --build "$build" --parallel "$(nproc)" --target demo
fi

PATH=$build/bin:$build/examples/solver:$build/examples/rod:$PATH
rm -rf "$build/demo"
mkdir "$build/demo"
cd "$build/demo"

say "Capture an OpenCL program, as it is, and see what ran."
run "clcapture -o run1 solver"
run "clinspect run1"

say "Replay launch 42 alone, without the program: checked, then timed."
run "clreplay run1 --kernel 42 --profile"

say "Edit its kernel: 64-bit indices. Is that still right, and is it faster?"
run "clinspect source run1 --kernel 42 > jacobi.cl"
run "sed 's/int x/size_t x/; s/int i/size_t i/' jacobi.cl > wide.cl"
run "clreplay run1 --kernel 42 --source wide.cl --profile | grep -E '^launch|passed|speed-up'"

say "Change one cell before step 42, and find where the two runs part."
run "clcapture -q -o run2 solver --disturb 42"
run "cldiff run1 run2 | tail -n 3" 1

say "Put a bolder edit into the program: longer steps. It ends in NaN. Where did that begin?"
run "sed 's/0.25f/-0.9f * current[i] + 0.475f/' jacobi.cl > bold.cl"
run "clcapture -q -o run3 --replace jacobi=bold.cl solver"
run "clinspect nans run3" 1

if rod >/dev/null 2>&1 || [ $? -ne 3 ]; then
    say "The same commands take a CUDA program."
    run "clcapture -o cuda1 rod"
    run "clreplay cuda1 --kernel 42 --profile"
    say "At too high a rate it ends in NaN too."
    run "clcapture -q -o cuda2 rod 1"
    run "clinspect nans cuda2" 1
else
    say "With an NVIDIA GPU, this would go on to a CUDA program."
fi
printf '\nThe captures are in %s. To use the commands:\n    export PATH=%q:%s\n' "$PWD" "$build/bin" "\$PATH"
