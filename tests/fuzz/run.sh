#!/bin/bash
# usage: tests/fuzz/run.sh quick|SECONDS [TARGET...]
# Builds the libFuzzer targets with clang in build-fuzz/, and runs each for SECONDS. `quick` runs
# a fixed number of inputs from a fixed seed. An input that fails is kept in build-fuzz/.
# A target is the NAME of a tests/fuzz/NAME_fuzzer.c; the default is all.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz
case ${1:-} in
quick) limit=(-runs=500 -seed=1) level=-O0 ;;
[1-9]*) limit=(-max_total_time="$1") level=-O1 ;;
*) sed -n '2,5s/^# //p' "$0" >&2 && exit 2 ;;
esac
shift
if [ $# -eq 0 ]; then
    mapfile -t all < <(basename -s _fuzzer.c "$root"/tests/fuzz/*_fuzzer.c)
    set -- "${all[@]}"
fi

mkdir -p "$build"
{
    cmake -S "$root" -B "$build" -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug \
        -DCMAKE_C_FLAGS_DEBUG="$level -g1" -DCLC_SANITIZE=address,undefined,fuzzer-no-link &&
        cmake --build "$build" --parallel "$(nproc)" --target "${@/%/_fuzzer}"
} >"$build/build.log" 2>&1 || { cat "$build/build.log" >&2 && exit 1; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for target in "$@"; do
    mkdir -p "$scratch/$target/corpus"
    cd "$scratch/$target"
    # Each of this one's inputs writes and compares two captures.
    own=${limit[0]}
    [ "$target" != label ] || own=${own/runs=500/runs=100}
    "$build/tests/fuzz/${target}_fuzzer" "$own" "${limit[@]:1}" -timeout=30 \
        -malloc_limit_mb=512 -artifact_prefix="$build/$target-" corpus >log 2>&1 ||
        { tail -n 60 log >&2 && exit 1; }
    echo "$target: $(grep -o 'cov: [0-9]*' log | tail -n 1), $(grep '^Done' log)"
done
