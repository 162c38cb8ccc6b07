//! The list of allocators. Commands, experiment files and tests all derive from it.

use spillway_ir::{Class, Machine, Routine};

use crate::{AllocError, Allocator, Parameter, briggs, priority};

pub static ALLOCATORS: &[Entry] = &[briggs::ENTRY, priority::ENTRY];

/// An allocator family.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub presets: &'static [Preset],
    /// The fewest registers of a class, besides the machine's reserved ones, that it can work with.
    pub(crate) needs: fn(&Machine, Class) -> u32,
    pub(crate) start: for<'a> fn(&'a Routine, Machine) -> Box<dyn Allocator + 'a>,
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
    /// The least k at which the routine can be allocated on this kind of machine.
    pub fn minimum_k(&self, routine: &Routine, machine: &Machine) -> u32 {
        self.neediest(routine, machine).map_or(0, |(k, _)| k)
    }

    fn neediest(&self, routine: &Routine, machine: &Machine) -> Option<(u32, Class)> {
        let used = Class::ALL.into_iter().filter(|&c| routine.uses_class(c));
        let need = |class| machine.reserved(class) + (self.needs)(machine, class);
        used.map(|class| (need(class), class)).max()
    }

    /// Whether the family can allocate the routine on this machine, under some setting.
    pub fn accepts(&self, routine: &Routine, machine: &Machine) -> Result<(), AllocError> {
        if routine.is_allocated() {
            return Err(AllocError::AlreadyAllocated);
        }
        if routine.ops().any(|op| op.constraints.is_some()) {
            return Err(AllocError::Constraints);
        }
        match self.neediest(routine, machine) {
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
