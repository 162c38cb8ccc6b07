#!/usr/bin/env bash
# Compiles each folder of C files beside this script to <program>/<program>.wasm.
#
#   build.sh [PROGRAM...]            rebuild (default: every program)
#   build.sh --check [PROGRAM...]    change nothing; name the stale programs and exit 1 if any
#
# Other compiler versions emit other bytes, so <program>.stamp records the toolchain and digests of
# the sources and the module. The check compares the digests, which needs no compiler, and also
# rebuilds and compares the bytes when the toolchain is the recorded one.
# A folder's generate.py prints its <program>.c. Rebuilding runs it, and it counts as a source.
# CLANG and WASM_LD name the tools.
set -euo pipefail
shopt -s nullglob
export LC_ALL=C # Globs fix the link order, so they must sort alike everywhere.
cd "$(dirname "${BASH_SOURCE[0]}")"

readonly clang=${CLANG:-clang} wasm_ld=${WASM_LD:-wasm-ld}
readonly compile_flags=(
    --target=wasm32 -mcpu=mvp -std=c11 -O2 -ffreestanding -fno-builtin -nostdlib
    -fno-inline -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -ffp-contract=off
    -fno-ident -Wall -Wextra -I.
)
readonly link_flags=(--entry=_start --stack-first -z stack-size=65536)

fail() {
    echo "build.sh: $1" >&2
    exit 2
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

digest() { sha256 | cut -d ' ' -f 1; }

have_toolchain() { command -v "$clang" >/dev/null && command -v "$wasm_ld" >/dev/null; }

toolchain() { echo "$("$clang" --version | sed -n 1p); $("$wasm_ld" --version)"; }

sources_digest() {
    {
        echo "${compile_flags[*]} ${link_flags[*]}"
        sha256 ./*.h "$1"/*.[ch] "$1"/*.py
    } | digest
}

recorded() { sed -n "s/^$2 //p" "$1/$1.stamp"; }

# Links directly, because clang's driver would also run wasm-opt wherever that is installed.
compile() {
    local program=$1 source
    mkdir -p "$scratch/$program"
    for source in "$program"/*.c; do
        "$clang" "${compile_flags[@]}" -c "$source" -o "$scratch/${source%.c}.o" || return
    done
    "$wasm_ld" "${link_flags[@]}" "$scratch/$program"/*.o -o "$scratch/$program.wasm"
}

generate() {
    local program=$1
    [[ -f $program/generate.py ]] || return 0
    python3 "$program/generate.py" >"$scratch/$program.c" ||
        fail "$program/generate.py did not run: it needs Python 3.9 or later as python3"
    mv "$scratch/$program.c" "$program/"
}

rebuild() {
    local program=$1
    have_toolchain || fail "$clang or $wasm_ld not found: install clang and lld, or set CLANG and WASM_LD"
    generate "$program"
    compile "$program" || fail "$program does not compile"
    chmod a-x "$scratch/$program.wasm"
    {
        echo "toolchain $(toolchain)"
        echo "sources $(sources_digest "$program")"
        echo "wasm $(digest <"$scratch/$program.wasm")"
    } >"$scratch/$program.stamp"
    mv "$scratch/$program.wasm" "$scratch/$program.stamp" "$program/"
}

# Prints why the program is stale, or nothing.
staleness() {
    local program=$1 wasm=$1/$1.wasm
    if [[ ! -f $wasm || ! -f $program/$program.stamp ]]; then
        echo "it has not been built"
    elif [[ $(recorded "$program" sources) != "$(sources_digest "$program")" ]]; then
        echo "its sources, the headers or the flags have changed"
    elif [[ $(recorded "$program" wasm) != "$(digest <"$wasm")" ]]; then
        echo "it is not the module that was built"
    elif have_toolchain && [[ $(recorded "$program" toolchain) == "$(toolchain)" ]]; then
        { compile "$program" && cmp -s "$scratch/$program.wasm" "$wasm"; } ||
            echo "rebuilding does not give the same bytes"
    fi
}

check() {
    local reason
    reason=$(staleness "$1")
    if [[ -n $reason ]]; then
        echo "$1.wasm is stale: $reason. Run 'just kernels'." >&2
        status=1
    fi
}

action=rebuild
if [[ ${1:-} == --check ]]; then
    action=check
    shift
fi
(($#)) || set -- */

# Beside the targets, so that moving a file into place is atomic.
scratch=$(mktemp -d .build.XXXXXX)
trap 'rm -rf "$scratch"' EXIT

status=0
for program in "${@%/}"; do
    sources=("$program"/*.c)
    [[ $program != */* && ${#sources[@]} -gt 0 ]] ||
        fail "'$program' is not a folder of C files here. Usage: build.sh [--check] [PROGRAM...]"
    "$action" "$program"
done
exit "$status"
