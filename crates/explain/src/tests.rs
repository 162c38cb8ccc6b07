//! Random programs through every allocator: the views must add up to the allocation.

use spillway_alloc::Spec;
use spillway_check::generate;
use spillway_ir::{EntityRef, Machine, MachineKind, OpId, Origin, SourceFile, SourceLine};

use super::*;
use crate::bars::Bars;
use crate::listing::{Layout, Listing};
use crate::ranking::rank;
use crate::spills::added_cost;

/// A line for each three operations, in a file that is not at hand.
fn debug_info(input: &Routine) -> DebugInfo {
    let mut info = DebugInfo::default();
    let file = info.files.push(SourceFile {
        name: "random.c".to_owned(),
        text: Vec::new(),
    });
    for op in 0..input.ops().count() {
        let number = op as u32 / 3 + 1;
        info.lines[OpId::new(op)] = Some(SourceLine { file, number });
    }
    info
}

fn assert_true_to(listing: &Listing, layout: &Layout, explanation: &Explanation) {
    assert_eq!(listing.lines.len(), listing.routine.ops().count());
    assert_eq!(
        listing.total,
        explanation.frequencies.count(listing.routine)
    );
    assert!(listing.lines.is_sorted_by(|a, b| a.row < b.row));
    let ranked = rank(&listing.lines, explanation.weights);
    let added = listing
        .lines
        .iter()
        .map(|line| added_cost(line, explanation.weights));
    assert_eq!(
        ranked.iter().map(|it| it.cost).sum::<u64>(),
        added.sum::<u64>()
    );
    assert!(ranked.is_sorted_by(|a, b| a.cost >= b.cost));
    let bars = Bars::new(listing, layout, explanation.machine);
    for line in &listing.lines {
        let rows = &layout.sections[line.section];
        assert!(rows.start < line.row && line.row < rows.end);
        assert!(!layout.source_rows.contains_key(&line.row));
        assert_eq!(line.source.is_some(), explanation.debug_info.is_some());
        if let Origin::Input(id) = line.op.origin {
            assert_eq!(line.source, layout.source.line_of(id));
        }
        let is_original = matches!(line.op.origin, Origin::Input(_));
        assert!(is_original || added_cost(line, explanation.weights) >= line.executed.times);
        for (&place, value) in line.op.uses.iter().zip(listing.values_at(line)) {
            // Exactly one value arrives in each place that is read.
            let arriving = bars.in_place_at(place, 2 * line.row);
            assert!(
                arriving <= 1 && (value.is_none() || arriving == 1),
                "{:?}",
                line.op
            );
            assert!(value.is_some() || !is_original);
        }
    }
}

#[test]
fn every_operation_has_a_row_and_every_use_a_bar() {
    for (seed, mut spec) in (0..160).zip(Vec::from_iter(Spec::all()).into_iter().cycle()) {
        let mut program = generate::program(seed);
        spillway_opt::prepare(&mut program, seed % 2 == 0);
        let profile = spillway_interp::capture(&program, &[]).unwrap().0.profile;
        let served = Vec::from_iter(
            MachineKind::all()
                .into_iter()
                .filter(|&kind| spec.entry().serves(kind)),
        );
        let machine = Machine::new(served[seed as usize % served.len()], 8).unwrap();
        spec.offer_budget(2).unwrap();
        if seed % 3 == 0 {
            spec.set("schedule", "latency").unwrap();
        }
        for (id, input) in &program.routines {
            let allocate = |spec: &Spec| {
                let lowered = spec.lower(input, machine).unwrap();
                let mut routine = spec
                    .entry()
                    .start(&lowered)
                    .unwrap()
                    .allocate(spec.settings())
                    .unwrap()
                    .routine;
                spillway_opt::clean_up(&mut routine, &machine);
                Allocated {
                    label: spec.to_string(),
                    routine,
                }
            };
            let info = debug_info(input);
            let explanation = Explanation {
                program: &program,
                program_name: "random",
                frequencies: Frequencies::Profile(&profile[id]),
                weights: Weights::default(),
                allocations: &[allocate(&spec), allocate(&"briggs".parse().unwrap())],
                command: "",
                caveat: None,
                debug_info: (seed % 5 > 0).then_some(&info),
                input,
                machine,
            };
            let layout = Layout::new(&explanation);
            layout
                .allocations()
                .iter()
                .for_each(|listing| assert_true_to(listing, &layout, &explanation));
            if seed % 8 == 0 {
                assert_eq!(page(&explanation).contains("random.c:1<"), seed % 5 > 0);
            }
        }
    }
}
