//! Tables 5.1 and 5.2: the priority-based allocator's parameters, and the space they span.

use spillway_data::published::TABLE_5_2;

use super::printed::Printed;
use crate::sheet::{Sheet, by_registers, report};
use crate::{Cell, Context, Report, ReportError, Table};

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

pub(super) fn table_5_1(context: &Context) -> Result<Report, ReportError> {
    let printed = Printed::<2>::parse(TABLE_5_2)?;
    let registers = Vec::from_iter(context.spaces.iter().map(|space| space.registers));
    let columns = "parameter,letter,kind,description,registers,settings,published_settings";
    let mut data = Table::new(columns.split(','));
    let mut shown = by_registers(
        &["Parameter", "Letter", "Type", "Meaning"],
        &registers,
        &["Pub."],
    )
    .with_title("Table 5.1, the priority-based allocator's parameters");
    for parameter in context.parameters {
        let labels: [Cell; 4] = [
            Cell::from(&parameter.name),
            parameter.letter.map(String::from).into(),
            Cell::from(&parameter.kind),
            Cell::from(&parameter.description),
        ];
        let local = parameter.name == "local-registers";
        let fixed = PUBLISHED_SETTINGS
            .iter()
            .find(|entry| entry.0 == parameter.name);
        let fixed = Cell::from(fixed.map(|entry| entry.1));
        let mut line = labels.to_vec();
        for &k in &registers {
            let settings = Cell::from(parameter.settings(k).len());
            let published = if local {
                printed.cell([&k.to_string(), "local_settings"], 0)
            } else {
                fixed.clone()
            };
            data.push([&labels[..], &[k.into(), settings.clone(), published]].concat());
            line.push(settings);
        }
        line.push(if local { "varies".into() } else { fixed });
        shown.push(line);
    }
    let notes = [
        "k=N: the settings that a search tries with N registers in each class; 0 is not searched.",
        "Pub.: the number of settings in Peixotto (2008).",
    ];
    Ok(report(context, "table-5.1", data, vec![shown], &notes))
}

pub(super) fn table_5_2(context: &Context) -> Result<Report, ReportError> {
    let printed = Printed::<2>::parse(TABLE_5_2)?;
    let mut sheet = Sheet::new(
        "Table 5.2, the size of the search space",
        "registers=k,size=Points,local_settings=Local,neighbours=Neighbours,years=Years,\
         published_size=Pub. points,published_local_settings=Pub. local,\
         published_neighbours=Pub. neighbours,published_years=Pub. years",
    );
    let large = |number: u128| Cell::from(i128::try_from(number).ok());
    for space in context.spaces {
        let mut cells = vec![
            space.registers.into(),
            large(space.size),
            space.local_settings.into(),
            space.neighbours.into(),
            large(space.size / MINUTES_IN_A_YEAR),
        ];
        let measures = [
            "total_size",
            "local_settings",
            "neighbors",
            "years_exhaustive",
        ];
        cells.extend(measures.map(|name| printed.cell([&space.registers.to_string(), name], 0)));
        sheet.push(cells);
    }
    let notes = [
        "Local: settings of local-registers. Neighbours: points that differ in one parameter.",
        "Years: whole years to try every point, at the thesis's rate of one a minute.",
        "Pub.: as published by Peixotto (2008).",
    ];
    Ok(sheet.report(context, "table-5.2", &notes))
}
