//! What the hook answers is what Cranelift emits, and only after regalloc2's checker has passed it.

use spillway_alloc::Spec;
use spillway_harness::native::{Code, Layout, NativeError, NativeModule};
use spillway_harness::{AllocatorInput, allocate_program};
use spillway_ir::{Class, Origin, Place, Program, Reg, SecondaryMap, Weights};

use super::{lowered, unaided, whole_machine};
use crate::module::LoweredModule;

fn svd() -> &'static [u8] {
    spillway_data::KERNELS
        .iter()
        .find(|kernel| kernel.name == "svd")
        .unwrap()
        .wasm
}

#[test]
fn regalloc2_gives_the_unaided_module_and_each_other_allocator_its_own() {
    let loaded = lowered(svd());
    let mut seen = vec![unaided(svd())];
    for name in [
        "regalloc2",
        "briggs",
        "thresholds",
        "priority",
        "linear-scan",
        "ssa",
        "best",
    ] {
        let module = loaded.compile(
            &name.parse().unwrap(),
            whole_machine(),
            None,
            Weights::default(),
        );
        let bytes = module.unwrap().bytes().to_vec();
        let twin = seen.iter().position(|other| *other == bytes);
        assert_eq!(twin, (name == "regalloc2").then_some(0), "{name}");
        seen.push(bytes);
    }
}

/// Emits `svd` as `briggs` allocates it, after `spoil` has been at it behind our checker's back.
fn emitted(spoil: impl FnOnce(&mut spillway_ir::Routine)) -> Result<(), NativeError> {
    let (program, module): (Program, _) = LoweredModule::new(svd().to_vec()).unwrap();
    let (spec, id): (Spec, _) = (
        "briggs".parse().unwrap(),
        program.routine_named("svd").unwrap(),
    );
    let input = |_, routine| AllocatorInput::new("svd", routine);
    let allocated = allocate_program(&program, input, &spec, whole_machine()).unwrap();
    let mut routine = allocated.routines[id].clone();
    spoil(&mut routine);
    let mut code = SecondaryMap::new();
    code[id] = Code::Allocated(routine);
    module
        .emit(whole_machine(), &code, &[Layout::Plain])
        .map(drop)
}

#[test]
fn a_wrong_allocation_is_never_emitted() {
    emitted(|_| {}).unwrap();
    let without_a_store = emitted(|routine| {
        for block in routine.blocks.values_mut() {
            block
                .ops
                .retain(|op| !op.as_copy().is_some_and(|(_, to)| to.is_slot()));
        }
    });
    let in_another_register = emitted(|routine| {
        let own = routine
            .ops_mut()
            .filter(|op| matches!(op.origin, Origin::Input(_)) && op.as_copy().is_none());
        let used = own
            .flat_map(|op| &mut op.uses)
            .find(|used| used.ty.class() == Class::Float)
            .unwrap();
        let Place::Register(Reg(number)) = used.place else {
            panic!("{used:?}")
        };
        used.place = Place::Register(Reg((number + 7) % 16));
    });
    for outcome in [without_a_store, in_another_register] {
        assert!(
            matches!(&outcome, Err(NativeError::Rejected { routine, .. }) if routine == "svd"),
            "{outcome:?}"
        );
    }
}
