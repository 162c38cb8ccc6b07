//! The list of allocators. Commands, experiment files and tests all derive from it.

use spillway_ir::{Class, Machine, MachineKind, PerClass, Routine};

use crate::{AllocError, Allocator, Parameter, briggs, peer, priority};

pub static ALLOCATORS: &[Entry] = &[briggs::ENTRY, priority::ENTRY, peer::ION, peer::FAST];

/// An allocator family.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub presets: &'static [Preset],
    pub(crate) reach: Reach,
    /// The fewest registers of a class, besides the machine's reserved ones, that it can work with.
    pub(crate) needs: fn(&Machine, Class) -> u32,
    pub(crate) start: for<'a> fn(&'a Routine, Machine) -> Box<dyn Allocator + 'a>,
}

/// The machines that a family can allocate for.
#[derive(Debug)]
pub(crate) struct Reach {
    pub(crate) pairs: bool,
    /// The largest k.
    pub(crate) registers: u32,
}

impl Reach {
    pub(crate) const EVERY_MACHINE: Reach = Reach {
        pairs: true,
        registers: Machine::MAX_REGISTERS,
    };
}

/// Settings with a name of their own.
#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    pub description: &'static str,
    /// `key=value,key=value`
    pub settings: &'static str,
}

impl Entry {
    /// Whether the family can allocate for this kind of machine, at some k.
    pub fn serves(&self, kind: MachineKind) -> bool {
        self.reach.pairs || !kind.has_pairs()
    }

    /// The first built-in machine that it serves.
    pub fn first_machine(&self) -> MachineKind {
        let mut kinds = MachineKind::ALL.iter().copied();
        kinds.find(|&kind| self.serves(kind)).unwrap_or_default()
    }

    pub fn maximum_k(&self) -> u32 {
        self.reach.registers
    }

    /// The least k at which the routine can be allocated on this kind of machine.
    pub fn minimum_k(&self, routine: &Routine, machine: &Machine) -> u32 {
        self.neediest(&Demands::of(routine), machine)
            .map_or(0, |(k, _)| k)
    }

    fn neediest(&self, demands: &Demands, machine: &Machine) -> Option<(u32, Class)> {
        let used = Class::ALL
            .into_iter()
            .filter(|&class| demands.classes[class]);
        let need = |class| machine.reserved(class) + (self.needs)(machine, class);
        used.map(|class| (need(class), class)).max()
    }

    /// Whether the family can allocate the routine on this machine, under some setting.
    pub fn accepts(&self, routine: &Routine, machine: &Machine) -> Result<(), AllocError> {
        if !self.serves(machine.kind()) {
            return Err(AllocError::Pairs(machine.kind()));
        }
        let (k, maximum) = (machine.k(), self.maximum_k());
        if k > maximum {
            return Err(AllocError::TooManyRegisters { k, maximum });
        }
        let demands = Demands::of(routine);
        if demands.is_allocated {
            return Err(AllocError::AlreadyAllocated);
        }
        if demands.has_constraints {
            return Err(AllocError::Constraints);
        }
        match self.neediest(&demands, machine) {
            Some((minimum, class)) if machine.size(class) < minimum => {
                let k = machine.size(class);
                Err(AllocError::TooFewRegisters { class, k, minimum })
            }
            _ => Ok(()),
        }
    }

    /// Sets to work on a routine that `spillway_opt::prepare` has prepared.
    pub fn start<'a>(
        &self,
        routine: &'a Routine,
        machine: Machine,
    ) -> Result<Box<dyn Allocator + 'a>, AllocError> {
        self.accepts(routine, &machine)?;
        Ok((self.start)(routine, machine))
    }
}

/// What decides whether a routine can be allocated at all.
#[derive(Default)]
struct Demands {
    classes: PerClass<bool>,
    is_allocated: bool,
    has_constraints: bool,
}

impl Demands {
    fn of(routine: &Routine) -> Self {
        let mut demands = Self::default();
        routine.ops().for_each(|op| {
            demands.has_constraints |= op.constraints.is_some();
            op.operands().for_each(|operand| {
                demands.classes[operand.ty.class()] = true;
                demands.is_allocated |= operand.vreg().is_none();
            });
        });
        demands
    }
}
