//! Spillway's bundled programs and the published figures.
//!
//! Both are embedded, so the binary needs neither the checkout nor a C compiler.

pub mod published;

use std::fmt;

/// The counts that `spillway regress` holds the allocators to.
pub const BASELINE: &str = include_str!("../baseline.csv");

/// What programs include to declare their arrays.
pub const SCRATCHPAD_H: &str = include_str!("../kernels/scratchpad.h");

/// The benchmark suite that has a program of the same kind. No program is the suite's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suite {
    /// Forsythe, Malcolm and Moler's numerical routines.
    Fmm,
    /// SPEC CPU92.
    Spec92,
    /// SPEC CPU95.
    Spec95,
    /// Those that Liu (2009) took from LLVM's test suite.
    Liu,
    /// Those of Diouf (2011), for a local memory.
    Diouf,
}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Suite::Fmm => "FMM",
            Suite::Spec92 => "SPEC92",
            Suite::Spec95 => "SPEC95",
            Suite::Liu => "Liu",
            Suite::Diouf => "Tiled",
        })
    }
}

/// A bundled program. It checks its own answer, and exits 0 if that is right.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    /// Also the name of its folder in `kernels/`.
    pub name: &'static str,
    /// Where its namesake comes from.
    pub group: Suite,
    /// What it computes, in a line.
    pub description: &'static str,
    /// The measured routines, as the name section has them. Other functions are the driver's.
    pub routines: &'static [&'static str],
    /// The WebAssembly module.
    pub wasm: &'static [u8],
    /// Two inputs with different branch behaviour. The first is the default.
    pub inputs: [&'static str; 2],
    /// One that runs long enough to be timed.
    pub long_input: &'static str,
}

macro_rules! kernel {
    // These are for local memories, and are not timed.
    ($name:literal, Diouf, $description:literal, $routines:expr) => {
        kernel!($name, Diouf, $description, $routines, "first.in")
    };
    ($name:literal, $group:ident, $description:literal, $routines:expr) => {
        kernel!($name, $group, $description, $routines, "long.in")
    };
    ($name:literal, $group:ident, $description:literal, $routines:expr, $long:literal) => {
        Kernel {
            name: $name,
            group: Suite::$group,
            description: $description,
            routines: &$routines,
            wasm: include_bytes!(concat!("../kernels/", $name, "/", $name, ".wasm")),
            inputs: [
                include_str!(concat!("../kernels/", $name, "/first.in")),
                include_str!(concat!("../kernels/", $name, "/second.in")),
            ],
            long_input: include_str!(concat!("../kernels/", $name, "/", $long)),
        }
    };
}

/// The programs that declare their arrays for a local memory.
pub static TILED: &[Kernel] = &[
    kernel!(
        "edge",
        Diouf,
        "Sobel's edge detector, in strips",
        ["detect", "convolve"]
    ),
    kernel!(
        "fft",
        Diouf,
        "A power spectrum by 256-point FFTs",
        ["spectrum", "butterflies"]
    ),
    kernel!(
        "bmcm",
        Diouf,
        "Molecular dynamics, in tiles",
        ["simulate", "forces"]
    ),
    kernel!(
        "mxm",
        Diouf,
        "Matrix multiplication, in tiles",
        ["multiply", "multiply_tiles"]
    ),
];

/// Every bundled program.
pub fn bundled() -> impl Iterator<Item = &'static Kernel> + Clone {
    KERNELS.iter().chain(TILED)
}

/// The programs for register allocation, in the order of Peixotto's Table 6.1, then Liu's 2.1.
pub static KERNELS: &[Kernel] = &[
    kernel!("fmin", Fmm, "Brent's minimiser in one variable", ["fmin"]),
    kernel!(
        "rkf45",
        Fmm,
        "Adaptive Runge-Kutta-Fehlberg integration",
        ["rkf45", "rkfs", "fehl"]
    ),
    kernel!(
        "seval",
        Fmm,
        "Cubic spline interpolation",
        ["spline", "seval"]
    ),
    kernel!(
        "solve",
        Fmm,
        "Gaussian elimination with a condition estimate",
        ["decomp", "solve"]
    ),
    kernel!("svd", Fmm, "Singular value decomposition", ["svd"]),
    kernel!(
        "urand",
        Fmm,
        "Linear congruential random numbers",
        ["urand"]
    ),
    kernel!("zeroin", Fmm, "Brent's root finder", ["zeroin"]),
    kernel!(
        "doduc",
        Spec92,
        "Monte Carlo transients of a pressurised-water reactor",
        [
            "balanc", "boron", "chf", "choke", "contrl", "core", "decay", "deviat", "drops",
            "enthal", "frict", "gap", "hotch", "htc", "inject", "kinet", "lookup", "march",
            "oxide", "press", "przr", "psat", "pump", "react", "rod", "sample", "satur", "state",
            "steady", "step", "stgen", "summar", "tally", "trips", "tubes", "valve", "voidf",
            "walls"
        ]
    ),
    kernel!(
        "fpppp",
        Spec92,
        "Two-electron integral derivatives over Gaussian s and p shells",
        [
            "bounds", "dabcd", "fmtgen", "fmtset", "fock", "fpppp", "hcore", "pairs", "rys",
            "twldrv"
        ]
    ),
    kernel!(
        "applu",
        Spec95,
        "SSOR solver for five coupled nonlinear PDEs",
        [
            "blts", "buts", "erhs", "error", "exact", "jacld", "jacu", "l2norm", "maxnorm",
            "pintgr", "rhs", "setbv", "setiv", "ssor"
        ]
    ),
    kernel!(
        "wave5",
        Spec95,
        "Particle-in-cell solver of Maxwell's equations in two dimensions",
        [
            "bstep", "cfft", "charge", "collid", "drift", "egrad", "estep", "fenerg", "fft2d",
            "fftini", "fluid", "fold", "gauss", "guards", "inject", "kenerg", "launch", "loadj",
            "loadq", "moment", "move1", "move2", "move3", "movees", "mur", "pass2", "pass3",
            "pass4", "pass5", "pass7", "pass8", "pbound", "pml", "poisp", "poisw", "pressr",
            "psatd", "psort", "radiat", "smooth", "split", "stress", "trace", "tridag", "wide"
        ]
    ),
    kernel!(
        "analyzer",
        Liu,
        "Dependence analysis of an instruction trace",
        [
            "build_graph",
            "find_location",
            "peak_parallelism",
            "record_definition",
            "record_use",
            "schedule_early",
            "schedule_late",
            "tally_distances"
        ]
    ),
    kernel!(
        "lambda",
        Liu,
        "Normal-order interpreter of the lambda calculus",
        [
            "abstraction",
            "application",
            "collect",
            "define",
            "lift",
            "mark_live",
            "new_node",
            "next_token",
            "normalise",
            "numeral",
            "numeral_value",
            "parse",
            "parse_atom",
            "parse_term",
            "reduce_once",
            "reset_pool",
            "resolve_name",
            "substitute",
            "variable",
            "write_term"
        ]
    ),
    kernel!(
        "llu",
        Liu,
        "Growth and traversal of linked lists",
        ["age_lists", "grow_lists", "prune_lists"]
    ),
    kernel!(
        "sim",
        Liu,
        "The best non-intersecting local alignments of two sequences",
        [
            "append_run",
            "best_alignments",
            "load_row",
            "locate_best",
            "sweep_frontier",
            "take_pairs",
            "trace_block",
            "trace_row"
        ]
    ),
    kernel!(
        "pifft",
        Liu,
        "Digits of pi by the arithmetic-geometric mean, multiplying by FFT",
        [
            "agm_pi",
            "big_add",
            "big_from_double",
            "big_inverse_root",
            "big_multiply",
            "big_reciprocal",
            "big_root",
            "big_shift",
            "big_to_decimal",
            "big_to_double",
            "carry_columns",
            "carry_products",
            "compare_magnitudes",
            "complex_transform",
            "convolve",
            "from_spectrum",
            "normalise",
            "radix2_pass",
            "radix4_pass",
            "spread_limbs",
            "tabulate_roots",
            "to_spectrum",
            "unscramble"
        ]
    ),
    kernel!(
        "scimark",
        Liu,
        "FFT, over-relaxation, Monte Carlo, a sparse product and LU factorisation",
        [
            "butterflies",
            "fourier_backward",
            "fourier_forward",
            "lagged_seed",
            "lagged_uniform",
            "lu_decompose",
            "lu_substitute",
            "quarter_circle",
            "relax_grid",
            "reverse_indices",
            "sparse_product"
        ]
    ),
];

/// The programs of Peixotto's thesis.
pub fn suite() -> impl Iterator<Item = &'static Kernel> {
    KERNELS.iter().filter(|kernel| kernel.group != Suite::Liu)
}

/// The bundled program of that name.
pub fn kernel(name: &str) -> Option<&'static Kernel> {
    bundled().find(|kernel| kernel.name == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;
    use std::{fs, path::Path};

    #[test]
    fn the_manifest_lists_each_program_folder_once() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("kernels");
        let mut folders: Vec<_> = fs::read_dir(root)
            .unwrap()
            .map(Result::unwrap)
            .filter(|entry| entry.path().join("first.in").exists())
            .map(|entry| entry.file_name().into_string().unwrap())
            .collect();
        let mut names: Vec<_> = bundled().map(|kernel| kernel.name).collect();
        folders.sort();
        names.sort();
        assert_eq!(names, folders);
    }

    #[test]
    fn programs_have_the_suites_and_routine_counts_of_table_6_1() {
        for kernel in suite() {
            let routines: BTreeSet<_> = kernel.routines.iter().collect();
            assert_eq!(routines.len(), kernel.routines.len(), "{}", kernel.name);
            let namesake = kernel.name.replace("wave5", "wave5X");
            let published = published::TABLE_6_1.get([&kernel.group.to_string(), &namesake]);
            assert_eq!(published, Some(routines.len() as f64), "{namesake}");
        }
    }

    #[test]
    fn programs_are_found_by_name() {
        assert_eq!(kernel("svd").map(|svd| svd.routines), Some(&["svd"][..]));
        assert!(kernel("suite").is_none());
    }
}
