#!/bin/bash
# usage: tests/run.sh [PASS...]
# Installs what is missing, builds with warnings as errors, and runs these passes (default: the
# first four):
#   lint      tests/lint.sh
#   test      every test, in build/
#   sanitize  the tests labelled `sanitize`, under ASan and UBSan, in build-sanitize/
#   thread    the tests labelled `thread`, under ThreadSanitizer, in build-thread/
#   build     nothing more
#   real      ffmpeg, OpenMM, pyFAI, a SYCL program and all of piglit
#   gpu       tests/cuda/run.sh, on a real GPU. Alone, it installs nothing, and takes a build
#             that was made elsewhere from CLC_BUILD_DIR
set -euo pipefail

cd "$(dirname "$0")/.."
cores=$(nproc)
passes=("$@")
[ $# -gt 0 ] || passes=(lint test sanitize thread)
for pass in "${passes[@]}"; do
    case $pass in
    lint | sanitize | thread | test | build | real | gpu) ;;
    *) sed -n '2,12s/^# //p' tests/run.sh >&2 && exit 2 ;;
    esac
done

wants() {
    [[ " ${passes[*]} " == *" $1 "* ]]
}

announce() {
    printf '== %s (at %d:%02d)\n' "$1" $((SECONDS / 60)) $((SECONDS % 60))
}

# build DIRECTORY [CMAKE_OPTION...]
build() {
    local log=$1/build.log
    mkdir -p "$1"
    [ -f "$1/CMakeCache.txt" ] || set -- "$@" -G Ninja
    {
        cmake -S . -B "$@" -DCLC_WERROR=ON -DCLC_POCL_CACHE="$PWD/build/pocl-cache" &&
            cmake --build "$1" --parallel "$cores"
    } >"$log" 2>&1 || { grep -v '^\[[0-9]*/[0-9]*\]' "$log" >&2 && false; }
}

# run_tests DIRECTORY [CTEST_OPTION...]. Many tests wait, so one more than there are cores runs.
run_tests() {
    (cd "$1" && ctest --parallel $((cores + 1)) --output-on-failure --no-tests=error \
        --no-label-summary "${@:2}")
}

# build_sanitized LABEL, in the time that the passes before it leave idle.
build_sanitized() {
    local sanitizers=address,undefined
    [ "$1" = sanitize ] || sanitizers=thread
    renice -n 19 -p $BASHPID >/dev/null
    build "build-$1" -DCLC_SANITIZE=$sanitizers -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG="-Og -g1"
}

run_real() {
    local status=0
    /usr/bin/python3 -B tests/e2e/real_apps.py || status=1
    /usr/bin/python3 -B tests/e2e/piglit.py --jobs "$cores" || status=1
    return $status
}

run_pass() {
    case $1 in
    lint) tests/lint.sh ;;
    test) run_tests build ;;
    sanitize | thread) wait "${builds[$1]}" && run_tests "build-$1" -L "^$1\$" ;;
    real) run_real ;;
    gpu) tests/cuda/run.sh ;;
    esac
}

if [ "${passes[*]}" = gpu ]; then
    [ -n "${CLC_BUILD_DIR:-}" ] || build build
    exec tests/cuda/run.sh
fi

announce install
# In the foreground, where sudo can ask for a password.
tests/install.sh packages download
tests/install.sh conda &
conda=$!
tests/install.sh packages
tests/install.sh piglit &
piglit=$!

announce build
build build
wait $conda
wait $piglit
! wants real || tests/install.sh real

declare -A builds
for pass in sanitize thread; do
    wants $pass || continue
    build_sanitized $pass &
    builds[$pass]=$!
done

failed=()
for pass in "${passes[@]}"; do
    announce "$pass"
    run_pass "$pass" || failed+=("$pass")
done
if [ ${#failed[@]} -gt 0 ]; then
    echo "run.sh: these passes failed: ${failed[*]}" >&2
    exit 1
fi
