//! The parameters of Table 5.1, and the split cap of §4.7.

use spillway_ir::{Class, Machine, PerClass, RegSet};

use crate::{AllocError, Domain, Parameter, Settings, Value};

const fn flag(name: &'static str, letter: char, description: &'static str) -> Parameter {
    Parameter::flag(name, description, false).with_letter(letter)
}

const BLOCK_SIZE: Parameter = Parameter::integer(
    "block-size",
    "Most operations in a block besides its jump; 0 is no limit",
    (0, 0, 1_000_000),
    &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 15],
)
.with_letter('b');
const LOCAL_REGISTERS: Parameter = Parameter {
    name: "local-registers",
    letter: Some('l'),
    description: "Extra registers reserved for the local allocator",
    domain: Domain::PerClass {
        searched: |machine, class| {
            let width = machine.widest(class);
            let spare = machine.allocatable(class).len().saturating_sub(3 * width);
            (0..=spare).step_by(width as usize).collect()
        },
    },
    default: Value::PerClass(PerClass::new(0, 0)),
};
const MOTION: Parameter = flag(
    "aggressive-motion",
    'e',
    "Move all boundary code onto edges, and turn a store and load there into a copy",
);
const REMATERIALISE: Parameter = flag(
    "remat",
    'z',
    "Split off the constant parts of ranges, and recompute them",
);
const TRIM: Parameter = flag(
    "trim",
    't',
    "After a split, drop the blocks that lie between no two references",
);
const COLOUR_CHOICE: Parameter = Parameter::choice(
    "colour",
    "Which free colour a range takes",
    &["first", "most-constrained", "most-forbidden", "family"],
    0,
)
.with_letter('c');
const SPLIT: Parameter = Parameter::choice(
    "split",
    "Whether a new piece grows along successors only, or predecessors too",
    &["down", "up-and-down"],
    0,
)
.with_letter('s');
const GLOBAL_LOCALS: Parameter = flag(
    "global-locals",
    'g',
    "Colour block-local ranges too, instead of leaving them to the local allocator",
);
const OPTIMISTIC: Parameter = flag(
    "optimistic",
    'o',
    "Simplify unconstrained ranges out of the graph, as Chaitin-Briggs does",
);
const ALL_UNCONSTRAINED: Parameter = flag(
    "all-unconstrained",
    'a',
    "Colour unconstrained ranges even if their priority is not positive",
);
const PROMOTION: Parameter = flag(
    "promotion",
    'n',
    "Copy from a temporary where a coloured piece would load; implies aggressive-motion",
);
const LOOP_WEIGHT: Parameter = Parameter::integer(
    "loop-weight",
    "How many times a loop is taken to run",
    (1, 10, 1000),
    &[1, 5, 10, 20],
)
.with_letter('d');
const PREFER_CLEAN: Parameter = flag(
    "prefer-clean",
    'k',
    "Evict a temporary that needs no store before one that does",
);
const PRIORITY_FUNCTION: Parameter = Parameter::choice(
    "priority-function",
    "Of savings S and blocks N: S/N, S, S/N², log S/N or log S/N²",
    &["standard", "total", "squared", "log", "log-squared"],
    0,
)
.with_letter('x');
const SPLIT_CAP: Parameter = Parameter::integer(
    "split-cap",
    "Most splits in each class, after which ranges are spilled; 0 is no limit",
    (0, 0, 1_000_000_000),
    &[],
)
.with_letter('u');

pub(super) const PARAMETERS: &[Parameter] = &[
    BLOCK_SIZE,
    LOCAL_REGISTERS,
    MOTION,
    REMATERIALISE,
    TRIM,
    COLOUR_CHOICE,
    SPLIT,
    GLOBAL_LOCALS,
    OPTIMISTIC,
    ALL_UNCONSTRAINED,
    PROMOTION,
    LOOP_WEIGHT,
    PREFER_CLEAN,
    PRIORITY_FUNCTION,
    SPLIT_CAP,
];

/// The colouring heuristics of §5.2.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ColourChoice {
    First,
    MostConstrained,
    MostForbidden,
    Family,
}

impl ColourChoice {
    pub(super) fn consults_neighbours(self) -> bool {
        matches!(self, Self::MostConstrained | Self::MostForbidden)
    }
}

/// The priority functions of §5.2.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PriorityFunction {
    Standard,
    Total,
    Squared,
    Log,
    LogSquared,
}

impl PriorityFunction {
    /// The priority of a range of `units` blocks. Under a logarithm, savings of 1 or less give 0.
    pub(super) fn apply(self, savings: f64, units: f64) -> f64 {
        let log = || libm::log2(savings.max(1.0));
        match self {
            Self::Standard => savings / units,
            Self::Total => savings,
            Self::Squared => savings / (units * units),
            Self::Log => log() / units,
            Self::LogSquared => log() / (units * units),
        }
    }
}

/// The settings that one register class is allocated under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Options {
    pub(super) class: Class,
    pub(super) block_size: u32,
    pub(super) local_registers: u32,
    pub(super) aggressive_motion: bool,
    pub(super) rematerialise: bool,
    pub(super) trim: bool,
    pub(super) colour_choice: ColourChoice,
    pub(super) split_upwards: bool,
    pub(super) global_locals: bool,
    pub(super) optimistic: bool,
    pub(super) all_unconstrained: bool,
    pub(super) promotion: bool,
    pub(super) loop_weight: u32,
    pub(super) prefer_clean: bool,
    pub(super) priority_function: PriorityFunction,
    pub(super) split_cap: Option<u32>,
}

/// How a register file is shared between the two allocators.
#[derive(Clone, Copy, Debug)]
pub(super) struct Registers {
    pub(super) temporaries: RegSet,
    pub(super) colours: RegSet,
}

impl Options {
    pub(super) fn both(settings: &Settings) -> PerClass<Self> {
        use ColourChoice::*;
        use PriorityFunction::*;
        let promotion = settings.flag(&PROMOTION);
        let local_registers = settings.per_class(&LOCAL_REGISTERS);
        let int = Self {
            class: Class::Int,
            block_size: settings.integer(&BLOCK_SIZE),
            local_registers: local_registers[Class::Int],
            aggressive_motion: settings.flag(&MOTION) || promotion,
            rematerialise: settings.flag(&REMATERIALISE),
            trim: settings.flag(&TRIM),
            colour_choice: settings.choice(
                &COLOUR_CHOICE,
                &[First, MostConstrained, MostForbidden, Family],
            ),
            split_upwards: settings.choice(&SPLIT, &[false, true]),
            global_locals: settings.flag(&GLOBAL_LOCALS),
            optimistic: settings.flag(&OPTIMISTIC),
            all_unconstrained: settings.flag(&ALL_UNCONSTRAINED),
            promotion,
            loop_weight: settings.integer(&LOOP_WEIGHT),
            prefer_clean: settings.flag(&PREFER_CLEAN),
            priority_function: settings
                .optional_choice(
                    &PRIORITY_FUNCTION,
                    &[Standard, Total, Squared, Log, LogSquared],
                )
                .unwrap_or(Standard),
            split_cap: Some(settings.integer(&SPLIT_CAP)).filter(|&cap| cap > 0),
        };
        PerClass::from_fn(|class| Self {
            class,
            local_registers: local_registers[class],
            ..int
        })
    }

    /// Two values' worth of temporaries and the extra ones come first; the rest are colours.
    pub(super) fn registers(&self, machine: &Machine) -> Result<Registers, AllocError> {
        let (class, extra) = (self.class, self.local_registers);
        let first = machine.reserved(class);
        let width = machine.widest(class);
        let k = machine.size(class);
        let boundary = first + 2 * width + extra;
        let minimum = boundary.next_multiple_of(width) + width;
        if k < minimum {
            return Err(AllocError::TooManyReserved {
                parameter: LOCAL_REGISTERS.name,
                class,
                extra,
                k,
                minimum,
            });
        }
        // Temporaries hold nothing across a call, so they are the registers least good for that.
        let arguments: Vec<_> = machine.argument_registers(class).collect();
        let all = machine.allocatable(class);
        let passing = RegSet::from_iter(arguments.iter().copied());
        let plain = all - passing - machine.callee_saved(class);
        let in_order = (plain.iter().chain(arguments.into_iter().rev()))
            .chain(machine.callee_saved(class).iter());
        let temporaries = match machine.kind().has_convention() {
            true => in_order.take((boundary - first) as usize).collect(),
            false => RegSet::range(first, boundary),
        };
        Ok(Registers {
            temporaries,
            colours: all - temporaries,
        })
    }
}
