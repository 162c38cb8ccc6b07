//! A machine before its number of registers is chosen.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::description::{BadMachine, Description};
use crate::{Class, Pipeline, Price, Weights};

static BUILT_IN: LazyLock<[MachineKind; 6]> = LazyLock::new(|| {
    [
        include_str!("../../machines/thesis.toml"),
        include_str!("../../machines/flat.toml"),
        include_str!("../../machines/riscv64.toml"),
        include_str!("../../machines/aarch64.toml"),
        include_str!("../../machines/x86-64.toml"),
        include_str!("../../machines/x86-32.toml"),
    ]
    .map(|text| MachineKind::intern(Description::parse(text).expect("a test reads each")))
});

static CRANELIFT: LazyLock<MachineKind> = LazyLock::new(|| {
    let text = include_str!("../../machines/cranelift.toml");
    MachineKind::intern(Description::parse(text).expect("a test reads it"))
});

/// No machine file of version 1 gives these names to other machines. A valid one may have any other
/// built-in's name, or describe an `x86-32` that has no `comparison-results`.
const RESERVED_NAMES: [&str; 4] = ["thesis", "flat", "riscv64", "x86-64"];

/// A handle on a description. Descriptions are few and last as long as the process.
#[derive(Clone, Copy)]
pub struct MachineKind(pub(super) &'static Description, u64);

impl MachineKind {
    /// The built-in models.
    pub fn all() -> [Self; 6] {
        *BUILT_IN
    }

    pub fn thesis() -> Self {
        BUILT_IN[0]
    }

    pub fn flat() -> Self {
        BUILT_IN[1]
    }

    pub fn cranelift() -> Self {
        *CRANELIFT
    }

    /// Whether a real compiler selects its instructions, and the processor runs them.
    pub fn is_native(self) -> bool {
        self == Self::cranelift()
    }

    /// A built-in machine.
    pub fn from_name(name: &str) -> Option<Self> {
        let mut all = Self::all().into_iter().chain([Self::cranelift()]);
        all.find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    /// Reads a machine file, as `docs/machines.md` describes it.
    pub fn parse(text: &str) -> Result<Self, BadMachine> {
        let description = Description::parse(text)?;
        match Self::from_name(description.name.get_ref()) {
            Some(built_in) if built_in.0.same_as(&description) && !built_in.is_native() => {
                Ok(built_in)
            }
            Some(built_in) if RESERVED_NAMES.contains(&built_in.name()) => Err(BadMachine::at(
                &description.name,
                format!("`{built_in}` is a built-in machine, and this one differs; rename it"),
            )),
            _ => Ok(Self::intern(description)),
        }
    }

    fn intern(description: Description) -> Self {
        static KNOWN: Mutex<Vec<MachineKind>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known.iter().find(|kind| kind.0.text == description.text);
        found.copied().unwrap_or_else(|| {
            let mut hasher = DefaultHasher::new();
            description.text.hash(&mut hasher);
            let kind = Self(Box::leak(Box::new(description)), hasher.finish());
            known.push(kind);
            kind
        })
    }

    pub fn name(self) -> &'static str {
        self.0.name.get_ref()
    }

    pub fn description(self) -> &'static str {
        &self.0.summary
    }

    /// The file that it was read from.
    pub fn text(self) -> &'static str {
        &self.0.text
    }

    pub fn is_built_in(self) -> bool {
        BUILT_IN.contains(&self) || self.is_native()
    }

    /// Its name, with a hash of its file if it is a user's, since that may be edited.
    pub fn key(self) -> String {
        match self.is_built_in() {
            true => self.name().to_owned(),
            false => format!("{self}#{:016x}", self.1),
        }
    }

    /// The size of the largest register file, unless k sets it.
    pub fn size(self) -> Option<u32> {
        let [int, float] = Class::ALL.map(|class| self.0.files[class].size);
        Some(int?.max(float?))
    }

    /// The values of k that are measured if none is asked for.
    pub fn usual_registers(self) -> Vec<u32> {
        self.size().map_or(vec![32, 24, 16, 8], |size| vec![size])
    }

    /// Those that apply if none are asked for. Those of `cranelift` are fitted by `counts-and-time`.
    pub fn usual_weights(self) -> Weights {
        match self.is_native() {
            true => Weights::of_prices([70, 56, 9, 0].map(|hundredths| Price { hundredths })),
            false => Weights::default(),
        }
    }

    /// The least k that keeps the registers which some operation must have.
    pub fn minimum_k(self) -> u32 {
        self.0.rules.minimum_k
    }

    pub fn pipeline(self) -> Pipeline {
        self.0.rules.pipeline
    }

    /// Whether an f64 takes two registers.
    pub fn has_pairs(self) -> bool {
        self.0.rules.pairs
    }

    /// Whether routines share one register file, and so need a calling convention.
    pub fn has_convention(self) -> bool {
        self.0.rules.calls.is_some()
    }

    /// Whether any operation besides a call constrains its operands.
    pub fn has_irregular_operations(self) -> bool {
        self.0.rules.operations != Default::default()
    }

    /// Whether no operand is ever constrained.
    pub fn is_regular(self) -> bool {
        !self.has_convention() && !self.has_irregular_operations()
    }
}

impl Default for MachineKind {
    fn default() -> Self {
        Self::thesis()
    }
}

impl PartialEq for MachineKind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for MachineKind {}

impl Hash for MachineKind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.1.hash(state);
    }
}

impl fmt::Display for MachineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for MachineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.key())
    }
}
