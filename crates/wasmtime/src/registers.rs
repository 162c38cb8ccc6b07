//! Cranelift's names for the registers of the machine `cranelift`.

use regalloc2::{MachineEnv, PReg, PRegSet, RegClass};
use spillway_ir::{Class, Machine, PerClass, Reg, RegSet};

/// The encoding of each integer register, in the order of `cranelift.toml`. The floats keep theirs.
const INTEGER_ENCODINGS: [usize; 14] = [0, 1, 2, 6, 7, 8, 9, 10, 11, 3, 12, 13, 14, 15];

pub(crate) const RAX: PReg = PReg::new(0, RegClass::Int);

/// On x86-64, vectors are in the float class.
pub(crate) fn class_of(class: RegClass) -> Class {
    match class {
        RegClass::Int => Class::Int,
        RegClass::Float | RegClass::Vector => Class::Float,
    }
}

pub(crate) fn physical(class: Class, reg: Reg) -> PReg {
    match class {
        Class::Int => PReg::new(INTEGER_ENCODINGS[reg.index()], RegClass::Int),
        Class::Float => PReg::new(reg.index(), RegClass::Float),
    }
}

/// `None` for `rsp` and `rbp`, which hold no values.
pub(crate) fn numbered(name: PReg) -> Option<Reg> {
    let index = match class_of(name.class()) {
        Class::Int => INTEGER_ENCODINGS
            .iter()
            .position(|&it| it == name.hw_enc())?,
        Class::Float => name.hw_enc(),
    };
    Some(Reg(index as u8))
}

pub(crate) fn numbered_set(names: PRegSet) -> PerClass<RegSet> {
    let of_class = |class| {
        names
            .into_iter()
            .filter(move |name| class_of(name.class()) == class)
    };
    PerClass::from_fn(|class| of_class(class).filter_map(numbered).collect())
}

/// Cranelift's environment, less the registers that the machine's k leaves out.
pub(crate) fn capped(environment: &MachineEnv, machine: &Machine) -> MachineEnv {
    let is_kept = |name: &PReg| {
        let kept = machine.allocatable(class_of(name.class()));
        numbered(*name).is_some_and(|reg| kept.contains(reg))
    };
    let keep = |names: PRegSet| names.into_iter().filter(is_kept).collect();
    MachineEnv {
        preferred_regs_by_class: environment.preferred_regs_by_class.map(keep),
        non_preferred_regs_by_class: environment.non_preferred_regs_by_class.map(keep),
        ..environment.clone()
    }
}
