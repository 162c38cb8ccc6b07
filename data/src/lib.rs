//! Spillway's bundled programs and the published figures.
//!
//! Both are embedded, so the binary needs neither the checkout nor a C compiler.

pub mod published;

use std::fmt;

/// The benchmark suite that has a program of the same kind. No program is the suite's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suite {
    /// Forsythe, Malcolm and Moler's numerical routines.
    Fmm,
    /// SPEC CPU92.
    Spec92,
    /// SPEC CPU95.
    Spec95,
}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Suite::Fmm => "FMM",
            Suite::Spec92 => "SPEC92",
            Suite::Spec95 => "SPEC95",
        })
    }
}

/// A bundled program. It checks its own answer, and exits 0 if that is right.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    /// Also the name of its folder in `kernels/`.
    pub name: &'static str,
    /// Where Table 6.1 of Peixotto (2008) lists its namesake.
    pub group: Suite,
    /// What it computes, in a line.
    pub description: &'static str,
    /// The measured routines, as the name section has them. Other functions are the driver's.
    pub routines: &'static [&'static str],
    /// The WebAssembly module.
    pub wasm: &'static [u8],
    /// Two inputs with different branch behaviour. The first is the default.
    pub inputs: [&'static str; 2],
}

macro_rules! kernel {
    ($name:literal, $group:ident, $description:literal, $routines:expr) => {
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
        }
    };
}

/// The manifest: every bundled program, in the order of Table 6.1.
pub static KERNELS: &[Kernel] = &[kernel!(
    "fmin",
    Fmm,
    "Brent's minimiser in one variable",
    ["fmin"]
)];

/// The bundled program of that name.
pub fn kernel(name: &str) -> Option<&'static Kernel> {
    KERNELS.iter().find(|kernel| kernel.name == name)
}
