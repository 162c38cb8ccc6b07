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

# Run the tests
test:
    cargo test

# Run a million random programs and settings through the allocators
soak:
    cargo test --release -p spillway-alloc --test all -- --ignored soak

# Rebuild the bundled programs' .wasm files (needs clang and lld)
kernels:
    data/kernels/build.sh

# Run all that CI runs
ci:
    .ci/run
