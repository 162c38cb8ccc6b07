set positional-arguments

spillway := "cargo run --release --"

# List the recipes
default:
    @just --list

# Reproduce one of the thesis's tables, such as 6.3
reproduce-table number *flags:
    number="$1"; shift; {{ spillway }} reproduce "table-$number" "$@"

# Reproduce Table 6.3 (a recipe's name cannot hold a dot)
reproduce-table-6-3 *flags:
    {{ spillway }} reproduce table-6.3 "$@"

# Reproduce every study into reports/
reproduce-all *flags:
    {{ spillway }} reproduce all "$@"

# Draw the thesis's figures into reports/
figures *flags:
    {{ spillway }} reproduce figures "$@"

# Check every routine's count against data/baseline.csv (--bless rewrites it)
regress *flags:
    {{ spillway }} regress "$@"

# Recompute the thesis on an empty store, compare it with reports/, and judge its claims
artifact *flags:
    #!/usr/bin/env bash
    set -euo pipefail
    shopt -s nullglob
    scratch=$(mktemp -d)
    echo "Recomputing into $scratch" >&2
    {{ spillway }} reproduce thesis --out "$scratch" "$@" >/dev/null
    cat "$scratch/claims.md"
    echo
    same=0 different=0
    # Both folders, so that a file which only one has counts as a difference.
    while read -r file; do
        case $file in table-6.7[.-]* | figure-6.8[.-]*) continue ;; esac
        if cmp -s "reports/$file" "$scratch/$file"; then
            same=$((same + 1))
        else
            different=$((different + 1))
            echo "Differs: diff reports/$file $scratch/$file"
        fi
    done < <(for path in "$scratch"/*.csv reports/{table-,figure-,claims}*.csv; do basename "$path"; done | sort -u)
    echo "CSV files: $same the same as in reports/, $different different. Timings (table-6.7, figure-6.8) are not compared."
    [[ $different -eq 0 && $same -gt 0 ]]

# Run the tests
test:
    cargo test

# Run the tests that need wasmi, clang, Go, Python, f2c, pdflatex, Chromium, Graphviz, Slurm, crates.io, or the files under $SPILLWAY_CONFORMANCE
test-outside *filters:
    cargo test -p spillway-outside -- --include-ignored $(.ci/skips) "$@"

# Run the tests of spillway-wasmtime (needs clang, Go, crates.io and $SPILLWAY_CONFORMANCE)
test-wasmtime *filters:
    cd crates/wasmtime && cargo test --release -- --include-ignored $(../../.ci/skips) "$@"

# Run a million random programs and settings through the allocators
soak:
    cargo test --release -p spillway-alloc --test all -- --ignored soak

# Measure speed against the peers, or the parts named (needs clang, Go and crates.io)
bench *parts:
    cargo bench -p spillway-outside --bench speed --bench scaling -- "$@"

# Build the corpus of real programs, or those named, in target/corpus (needs clang, Go and crates.io)
corpus *programs:
    cargo build --release
    target="${CARGO_TARGET_DIR:-target}"; cargo run --release -p spillway-outside -- "$target/release/spillway" "$target/corpus" "$@"

# Rebuild the bundled programs' .wasm files (needs clang and lld)
kernels:
    data/kernels/build.sh

# Run every command of the README and docs as written (needs all that test-outside does)
test-manual:
    cargo build --release
    SPILLWAY_AS_WRITTEN=$(realpath "${CARGO_TARGET_DIR:-target}/release/spillway") cargo test -p spillway-outside -- --ignored manual::

# Build an archive with the binary, the manual and shell completions, in target/dist
dist:
    cargo build --release --locked
    .ci/dist "${CARGO_TARGET_DIR:-target}/release/spillway" "${CARGO_TARGET_DIR:-target}/dist"

# Run all that CI runs
ci:
    .ci/run
