//! Table 6.1: the programs and their routines.

use spillway_data::published::TABLE_6_1;

use super::printed::Printed;
use crate::frame::{Key, groups};
use crate::sheet::Sheet;
use crate::{Cell, Context, Report, ReportError, Row};

pub(super) fn table_6_1(context: &Context) -> Result<Report, ReportError> {
    let printed = Printed::<2>::parse(TABLE_6_1)?;
    let measurements = groups(&Vec::from_iter(context.rows), &[Key::Program, Key::Routine])?;
    let routines = Vec::from_iter(measurements.iter().map(|group| group[0]));
    if routines.is_empty() {
        return Err(ReportError::NoRows);
    }
    let mut sheet = Sheet::new(
        "Table 6.1, the programs",
        "suite=Suite,program=Program,routines=Routines,published_routines=Pub.,\
         operations=Operations,largest=Largest,executed=Executed,description=Computes",
    );
    let mut published_total = None;
    for program in groups(&routines, &[Key::Program])? {
        let name = program[0].program.as_str();
        let kernel = spillway_data::kernel(name);
        let suite = kernel.map(|kernel| kernel.group.to_string());
        let namesake = if name == "wave5" { "wave5X" } else { name };
        let published = suite
            .as_ref()
            .and_then(|suite| printed.get([suite, namesake]));
        if let Some(count) = published {
            *published_total.get_or_insert(0.0) += count;
        }
        let description = kernel.map(|kernel| kernel.description).into();
        sheet.push(line(
            [suite.into(), name.into()],
            &program,
            published,
            description,
        ));
    }
    let labels = [Cell::Empty, "TOTAL".into()];
    sheet.push(line(labels, &routines, published_total, Cell::Empty));
    let notes = [
        "Operations, Largest: static operations before allocation, in all routines and in the \
         largest. Executed: operations that those routines execute before allocation.",
        "Pub.: the routines of the program of that name in Peixotto (2008), where wave5 is wave5X.",
        "The bundled programs are of the same kinds as the thesis's, but are not the same code.",
    ];
    Ok(sheet.report(context, "table-6.1", &notes))
}

fn line(labels: [Cell; 2], routines: &[&Row], published: Option<f64>, about: Cell) -> Vec<Cell> {
    let sum = |count: fn(&Row) -> u64| {
        Cell::Integer(routines.iter().map(|row| i128::from(count(row))).sum())
    };
    let mut cells = labels.to_vec();
    cells.extend([
        routines.len().into(),
        Cell::optional_real(published, 0),
        sum(|row| row.size),
        routines.iter().map(|row| row.size).max().into(),
        sum(|row| row.base),
        about,
    ]);
    cells
}
