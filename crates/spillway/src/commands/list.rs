//! `list`.

use spillway_alloc::ALLOCATORS;
use spillway_data::KERNELS;
use spillway_experiments::STUDIES;
use spillway_harness::{Experiment, GROUPS};
use spillway_ir::MachineKind;
use spillway_report::Table;
use spillway_search::StrategyKind;

use crate::arguments::{Listing, Shared};
use crate::console::print;
use crate::failure::Failure;

pub(super) fn list(what: Listing, shared: &Shared) -> Result<(), Failure> {
    let table = match what {
        Listing::Allocators => allocators(),
        Listing::Parameters => parameters(),
        Listing::Programs => programs(),
        Listing::Experiments => experiments()?,
        Listing::Machines => {
            described(MachineKind::ALL.iter().map(|m| (m.name(), m.description())))
        }
        Listing::Strategies => described(StrategyKind::ALL.map(|s| (s.name(), s.description()))),
    };
    print(&table.render(shared.format.into()))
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
    for entry in ALLOCATORS {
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
    for entry in ALLOCATORS {
        for parameter in entry.parameters {
            table.push([
                parameter.name.into(),
                entry.name.into(),
                parameter.letter.map(String::from).into(),
                parameter.show(parameter.default).into(),
                parameter.accepted().into(),
                parameter.description.into(),
            ]);
        }
    }
    table
}

fn programs() -> Table {
    let mut table = Table::new(["name", "group", "routines", "description"]);
    for kernel in KERNELS {
        table.push([
            kernel.name.into(),
            kernel.group.to_string().to_lowercase().into(),
            (kernel.routines.len() as u64).into(),
            kernel.description.into(),
        ]);
    }
    let groups = GROUPS.map(|(name, _)| name).join(", ");
    table.with_notes([format!("Groups: {groups}.")])
}

fn experiments() -> Result<Table, Failure> {
    let mut table = Table::new(["name", "description"]);
    for study in STUDIES {
        let experiment = Experiment::parse(study.toml, study.name)?;
        table.push([study.name.into(), experiment.description.into()]);
    }
    Ok(table)
}
