#!/bin/bash
# usage: tests/lint.sh [FILE...]
# Checks the given files, or the whole tree. clang-tidy needs a finished build: build/, or the
# one that CLC_BUILD_DIR names.
set -uo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build=${CLC_BUILD_DIR:-$root/build}
files=()
for file in "$@"; do
    files+=("$(realpath -e --relative-to="$root" "$file")") || exit 2
done
cd "$root" || exit 2
if [ $# -eq 0 ]; then
    for folder in .ci */; do
        [[ $folder == build* || -L ${folder%/} ]] || files+=("${folder%/}")
    done
fi

# Prints those of the files, and of the files under the folders, whose path matches $1.
matching() {
    find "${files[@]}" -type f | sed -nE "\%$1%p" | sort
}

# The build lets a top-level folder include only what it links. This checks the rest, in all files.
check_includes() {
    tests/includes.py
}

check_format() {
    matching '\.[ch]$' | xargs -r -d '\n' clang-format --dry-run --Werror
}

check_shell() {
    matching '\.sh$|^\.ci/run$' | xargs -r -d '\n' shellcheck -x
}

check_python() {
    matching '\.py$' | xargs -r -d '\n' .deps/ruff/bin/ruff check --quiet --no-cache
}

check_types() {
    matching '\.py$' | sed '\|^tests/|d' |
        xargs -r -d '\n' mypy --strict --ignore-missing-imports --cache-dir "$build/mypy-cache"
}

check_scripts() {
    matching '\.(js|ts|css)$' | xargs -r -d '\n' .deps/biome/bin/biome check --error-on-warnings &&
        matching '/report/page/' | sed 's|[^/]*$|jsconfig.json|' | uniq | xargs -r -n 1 tsc -p
}

# Only the build knows a file's flags, so this leaves out the files that it does not compile.
check_tidy() {
    local file
    [ -f "$build/compile_commands.json" ] || { echo "no build in $build" >&2; return 1; }
    matching '\.c$' | while read -r file; do
        if grep -qF "/$file\"" "$build/compile_commands.json"; then echo "$file"; fi
    done | xargs -r -d '\n' -n 8 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

failed=()
check_includes || failed+=(includes)
check_format || failed+=(format)
check_shell || failed+=(shell)
check_python || failed+=(python)
check_types || failed+=(types)
check_scripts || failed+=(scripts)
check_tidy || failed+=(tidy)
if [ ${#failed[@]} -gt 0 ]; then
    echo "lint failed: ${failed[*]}" >&2
    exit 1
fi
echo "lint passed"
