//! `list`.

use rayon::prelude::*;
use spillway_alloc::{COMMAND_KEYS, EXEC, FORMULA, SCHEDULING};
use spillway_data::{Kernel, bundled};
use spillway_harness::native::backend;
use spillway_harness::{
    Error, GROUPS, Input, Inputs, Loaded, ProgramOptions, RoutineFacts, Study, Subject,
};
use spillway_ir::{Class, MachineKind};
use spillway_report::{Cell, Table};
use spillway_search::StrategyKind;

use crate::arguments::Listing;
use crate::console::print;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::Usage;

pub(super) fn list(what: Listing, shared: &Shared) -> Result<(), Failure> {
    Usage {
        prints_table: true,
        ..Usage::default()
    }
    .check(shared)?;
    let table = match what {
        Listing::Allocators => allocators(),
        Listing::Parameters => parameters(),
        Listing::Features => features(),
        Listing::Programs => programs(!shared.program.no_opt)?,
        Listing::Experiments => experiments(),
        Listing::Machines => {
            let native = backend().ok().map(|_| MachineKind::cranelift());
            described(
                (MachineKind::all().into_iter().chain(native)).map(|m| (m.name(), m.description())),
            )
        }
        Listing::Strategies => described(StrategyKind::all().map(|s| (s.name(), s.description()))),
    };
    print(table.render(shared.printing.format.into()))
}

fn described<'a>(items: impl IntoIterator<Item = (&'a str, &'a str)>) -> Table {
    let mut table = Table::new(["name", "description"]);
    for (name, description) in items {
        table.push([name.into(), description.into()]);
    }
    table
}

fn allocators() -> Table {
    let mut table = Table::new(["name", "family", "description"]);
    for entry in spillway_alloc::allocators().chain([&EXEC]) {
        let presets = entry
            .presets
            .iter()
            .map(|preset| (preset.name, preset.description));
        for (name, description) in std::iter::once((entry.name, entry.description)).chain(presets) {
            table.push([name.into(), entry.name.into(), description.into()]);
        }
    }
    table
        .with_notes(["`spillway list parameters` shows what each family can be set to.".to_owned()])
}

fn parameters() -> Table {
    let mut table = Table::new([
        "name",
        "family",
        "letter",
        "default",
        "values",
        "description",
    ]);
    let mut push =
        |family: &str, letter: Option<char>, [name, default, values, description]: [&str; 4]| {
            table.push([
                name.into(),
                family.into(),
                letter.map(String::from).into(),
                default.into(),
                values.into(),
                description.into(),
            ])
        };
    let families = spillway_alloc::allocators().map(|it| (it.name, it.parameters, it.decision));
    for (family, parameters, decision) in families.chain([("all", SCHEDULING, None)]) {
        for it in parameters {
            push(
                family,
                it.letter,
                [
                    it.name,
                    &it.show(it.default),
                    &it.accepted(),
                    it.description,
                ],
            );
        }
        if let Some(decision) = decision {
            let values = "see `list features`";
            push(family, None, [FORMULA, "", values, decision.description()]);
        }
    }
    COMMAND_KEYS
        .into_iter()
        .for_each(|key| push(EXEC.name, None, key));
    table
}

fn features() -> Table {
    let (mut table, mut notes) = (Table::new(["name", "family", "description"]), Vec::new());
    for entry in spillway_alloc::allocators() {
        let Some(decision) = entry.decision else {
            continue;
        };
        for &(feature, description) in decision.features() {
            table.push([feature.name().into(), entry.name.into(), description.into()]);
        }
        notes.push(format!(
            "`{name}` is `{name}:{FORMULA}={}`.",
            decision.default_formula(),
            name = entry.name
        ));
    }
    notes.push("A formula has + - * / < > <= >=, sqrt, log, log2, exp, abs, pow, min and max. `{0..1}` is a constant for `tune` to choose.".to_owned());
    table.with_notes(notes)
}

fn programs(optimise: bool) -> Result<Table, Failure> {
    let columns = "name,group,routines,size,loop_depth,int_pressure,float_pressure,description";
    let mut table = Table::new(columns.split(','));
    let line = |kernel| program(kernel, optimise);
    for cells in Vec::from_iter(bundled())
        .into_par_iter()
        .map(line)
        .collect::<Vec<_>>()
    {
        table.push(cells?);
    }
    let groups = GROUPS.map(|(name, _)| name).join(", ");
    Ok(table.with_notes([
        "Size is operations as allocators receive them. Pressure is the most values live at once."
            .to_owned(),
        format!("Groups: {groups}."),
    ]))
}

fn program(kernel: &'static Kernel, optimise: bool) -> Result<[Cell; 8], Error> {
    let options = ProgramOptions::default();
    let mut loaded = Loaded::new(&kernel.into(), &options)?;
    loaded.prepare(optimise)?;
    let subject = Subject::new(loaded, &Input::First, &mut Inputs::default())?;
    let routines = subject.facts();
    let most = |fact: fn(&RoutineFacts) -> u32| routines.iter().map(fact).max();
    Ok([
        kernel.name.into(),
        kernel.group.to_string().to_lowercase().into(),
        kernel.routines.len().into(),
        routines
            .iter()
            .map(|routine| routine.size)
            .sum::<u64>()
            .into(),
        most(|routine| routine.loop_depth).into(),
        most(|routine| routine.pressure[Class::Int]).into(),
        most(|routine| routine.pressure[Class::Float]).into(),
        kernel.description.into(),
    ])
}

fn experiments() -> Table {
    let mut table = Table::new(["name", "description", "minutes", "groups"]);
    for study in Study::all() {
        table.push([
            study.name().into(),
            study.report.description.as_str().into(),
            study.minutes.into(),
            Vec::from_iter(study.groups()).join(" ").into(),
        ]);
    }
    let note = "Minutes are rough, for two cores and an empty store. Studies share their trials, so a group takes far less than the sum.";
    table.with_notes([note])
}
