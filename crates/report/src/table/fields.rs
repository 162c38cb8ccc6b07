//! Tables of totals and of routines with the columns that an experiment file chooses.

use std::collections::BTreeMap;

use spillway_results::standard::COST;
use spillway_results::{
    Basis, Ending, Field, FieldRequest, Metric, Observation, Section, TableKind,
};

use super::observations::metric_cell;
use super::sheet::Header;
use super::{DATA_DECIMALS, Sheet, guidance};
use crate::comparison::Comparison;
use crate::frame::Dimension::{Machine, Program, Registers, Routine, Series, Weights};
use crate::frame::{Totals, check_distinct, totals};
use crate::{Cell, Context, Result, Table};

/// The table for programs, and that for people.
pub(super) fn chosen_fields(
    context: &Context,
    kind: TableKind,
    chosen: &[FieldRequest],
) -> Result<(Table, Table)> {
    let all = context.observations();
    check_distinct(all)?;
    let names = crate::distinct(chosen.iter().map(|column| column.value.name()));
    let metrics = Vec::from_iter(names.into_iter().filter_map(Metric::named));
    let mut by = vec![Program, Series, Machine, Registers, Weights];
    by.extend((kind == TableKind::Routines).then_some(Routine));
    let lines = totals(all, &by, &metrics);
    let comparisons = match chosen.iter().any(|column| column.value == Field::Ratio) {
        true => Comparison::all(all, context.baseline)?,
        false => Vec::new(),
    };
    let cells = Cells {
        kind,
        ratios: program_ratios(&comparisons),
    };
    let columns = cells.missing_keys(&lines, chosen);
    let sheet = Sheet::of(&lines).each(columns.iter().chain(chosen), |sheet, column| {
        let (name, heading) = (Some(column.name.as_str()), column.heading.as_deref());
        sheet.column(Header { name, heading }, |it| cells.of(column.value, it))
    });
    Ok((sheet.data, sheet.shown))
}

/// A program under one series, machine, register count and weighting.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ProgramKey<'a> {
    program: &'a str,
    series: &'a str,
    machine: String,
    registers: u32,
    weights: spillway_ir::Weights,
}

impl<'a> ProgramKey<'a> {
    fn new(program: &'a str, measured: &'a Observation) -> Self {
        let key = &measured.key;
        Self {
            program,
            series: measured.label(),
            machine: key.machine.name(),
            registers: measured.registers(),
            weights: key.weights,
        }
    }
}

fn program_ratios<'a>(comparisons: &[Comparison<'a>]) -> BTreeMap<ProgramKey<'a>, f64> {
    let programs = crate::nested(comparisons, Comparison::programs).into_iter();
    let ratios = programs.filter_map(|(comparison, program)| {
        let key = ProgramKey::new(program.name(), comparison.first);
        Some((key, program.ratio(&[&COST])?))
    });
    ratios.collect()
}

struct Cells<'a> {
    kind: TableKind,
    ratios: BTreeMap<ProgramKey<'a>, f64>,
}

impl<'a> Cells<'a> {
    fn of(&self, field: Field, line: &Totals<'a>) -> Cell {
        let (first, is_total) = (line.members[0], self.kind == TableKind::Totals);
        match field {
            Field::Program => (&first.key.program).into(),
            Field::Routine => (&first.key.routine).into(),
            Field::Allocator if !is_total => (&first.allocator).into(),
            Field::Allocator | Field::Series => first.label().into(),
            Field::Machine => first.key.machine.name().into(),
            Field::Registers => first.registers().into(),
            Field::Weights => first.key.weights.into(),
            Field::Guidance => guidance(first).into(),
            Field::Basis if first.basis == Basis::Estimate => "estimate".into(),
            Field::Basis => "run".into(),
            Field::Ending if first.basis == Basis::Estimate => Cell::Empty,
            Field::Ending => {
                let ending = first.basis.unusual_ending().unwrap_or(Ending::SUCCESS);
                ending.label().into()
            }
            Field::Routines => line.members.len().into(),
            Field::Ratio => {
                let ratio = self.ratios.get(&ProgramKey::new(&first.key.program, first));
                Cell::optional_real(ratio.copied(), DATA_DECIMALS)
            }
            Field::Metric(metric) => {
                let saves_nothing = is_total && metric.section == Section::Frame;
                metric_cell(metric, line.get(metric).or(saves_nothing.then_some(0)))
            }
        }
    }

    /// Those that it takes to tell the lines apart, and that were not chosen.
    fn missing_keys(&self, lines: &[Totals<'a>], chosen: &[FieldRequest]) -> Vec<FieldRequest> {
        use Field::*;
        let keys: &[Field] = match self.kind {
            TableKind::Routines => &[Program, Routine, Series, Machine, Registers, Weights],
            _ => &[Program, Allocator, Machine, Registers, Weights],
        };
        let is_needed = |&key: &Field| {
            let is_chosen = |it: &FieldRequest| it.value == key || it.name == key.name();
            let differs = |line| self.of(key, line) != self.of(key, &lines[0]);
            !chosen.iter().any(is_chosen) && lines.iter().any(differs)
        };
        let needed = keys.iter().copied().filter(is_needed);
        needed.map(FieldRequest::of).collect()
    }
}
