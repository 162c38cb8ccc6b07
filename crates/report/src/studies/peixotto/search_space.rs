//! Tables 5.1 and 5.2: the priority-based allocator's parameters, and the space they span.

use spillway_alloc::{Domain, Parameter, Tuning};
use spillway_data::published::TABLE_5_2;
use spillway_ir::Machine;

use super::choices::{LOCAL_REGISTERS, parameters, priority, searched};
use crate::table::{Sheet, heading};
use crate::{Cell, Context, Report, Result, nested};

/// The last column of Table 5.1. It leaves the local registers to Table 5.2.
const PUBLISHED_SETTINGS: [(&str, u32); 13] = [
    ("block-size", 11),
    ("aggressive-motion", 2),
    ("remat", 2),
    ("trim", 2),
    ("colour", 4),
    ("split", 2),
    ("global-locals", 2),
    ("optimistic", 2),
    ("all-unconstrained", 2),
    ("promotion", 2),
    ("loop-weight", 4),
    ("prefer-clean", 2),
    ("priority-function", 5),
];

const MINUTES_IN_A_YEAR: u128 = 365 * 24 * 60;

/// The experiment's first machine, with each register count.
fn machines<'a>(context: &Context<'a>) -> Vec<&'a Machine> {
    let all = context.machines;
    all.iter().filter(|it| it.kind() == all[0].kind()).collect()
}

fn kind(parameter: &Parameter) -> &'static str {
    match parameter.domain {
        Domain::Flag => "Boolean",
        Domain::Choice(_) => "choice",
        Domain::Integer { .. } | Domain::Threshold { .. } => "integer",
        Domain::PerClass { .. } => "integer per class",
    }
}

fn published(machine: &Machine, measure: &str) -> Option<f64> {
    TABLE_5_2.get([&machine.k().to_string(), measure])
}

fn published_settings(parameter: &Parameter) -> Option<u32> {
    let found = PUBLISHED_SETTINGS.iter().find(|it| it.0 == parameter.name);
    found.map(|&(_, count)| count)
}

fn described<'a, T>(rows: &'a [T], parameter: fn(&T) -> &Parameter) -> Sheet<'a, T> {
    Sheet::of(rows)
        .column(("parameter", "Parameter"), |it| parameter(it).name)
        .column(("letter", "Letter"), |it| {
            parameter(it).letter.map(String::from)
        })
        .column(("kind", "Type"), |it| kind(parameter(it)))
        .column(("description", "Meaning"), |it| parameter(it).description)
}

pub(super) fn table_5_1(context: &Context) -> Result<Report> {
    let machines = machines(context);
    let rows = nested(parameters(), |_| &machines);
    let data = described(&rows, |(parameter, _)| parameter)
        .column("registers", |(_, machine)| machine.k())
        .column("settings", |(it, machine)| it.searched(machine).len())
        .real("published_settings", 0, |(it, machine)| match it.name {
            LOCAL_REGISTERS => published(machine, "local_settings"),
            _ => published_settings(it).map(f64::from),
        });
    let shown = described(parameters(), |parameter| parameter)
        .titled("Table 5.1, the priority-based allocator's parameters")
        .each(&machines, |sheet, machine| {
            let k = format!("k={}", machine.k());
            sheet.column(heading(&k), |it| it.searched(machine).len())
        })
        .column(heading("Pub."), |it| match it.name {
            LOCAL_REGISTERS => Cell::from("varies"),
            _ => published_settings(it).into(),
        });
    let notes = [
        "k=N: the settings that a search tries with N registers in each class; 0 is not searched.",
        "Pub.: the number of settings in Peixotto (2008).",
    ];
    Ok(context.tables(data.data, vec![shown.shown], &notes))
}

pub(super) fn table_5_2(context: &Context) -> Result<Report> {
    let machines = machines(context);
    let space = |machine| Tuning::new(&priority(), machine).space();
    let large = |number: u128| i128::try_from(number).ok();
    let measures = [
        (("published_size", "Pub. points"), "total_size"),
        (("published_local_settings", "Pub. local"), "local_settings"),
        (("published_neighbours", "Pub. neighbours"), "neighbors"),
        (("published_years", "Pub. years"), "years_exhaustive"),
    ];
    let sheet = Sheet::of(&machines)
        .titled("Table 5.2, the size of the search space")
        .column(("registers", "k"), |it| it.k())
        .column(("size", "Points"), |it| large(space(it).size()))
        .column(("local_settings", "Local"), |it| {
            searched(LOCAL_REGISTERS, it).len()
        })
        .column(("neighbours", "Neighbours"), |it| space(it).neighbours())
        .column(("years", "Years"), |it| {
            large(space(it).size() / MINUTES_IN_A_YEAR)
        })
        .each(measures, |sheet, (header, measure)| {
            sheet.real(header, 0, |it| published(it, measure))
        });
    let notes = [
        "Local: settings of local-registers. Neighbours: points that differ in one parameter.",
        "Years: whole years to try every point, at the thesis's rate of one a minute.",
        "Pub.: as published by Peixotto (2008).",
    ];
    Ok(sheet.report(context, &notes))
}
