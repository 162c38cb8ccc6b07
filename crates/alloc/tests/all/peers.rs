//! regalloc2 says which machines it cannot serve.

use spillway_alloc::{AllocError, Spec};
use spillway_check::shapes;
use spillway_ir::{Machine, MachineKind};

#[test]
fn pairs_and_large_files_are_refused() {
    let program = shapes::equal_targets();
    let routine = program.routines.values().next().unwrap();
    for name in ["regalloc2", "regalloc2-fast"] {
        let entry = name.parse::<Spec>().unwrap().entry();
        let refusal = |kind, k| {
            entry
                .accepts(routine, &Machine::new(kind, k).unwrap())
                .err()
        };
        assert_eq!(
            refusal(MachineKind::thesis(), 8),
            Some(AllocError::Pairs(MachineKind::thesis()))
        );
        assert_eq!(refusal(MachineKind::flat(), 64), None);
        assert_eq!(
            refusal(MachineKind::flat(), 65),
            Some(AllocError::TooManyRegisters { k: 65, maximum: 64 })
        );
    }
}
