//! The `columns` of a summary table.

use spillway_results::{ColumnRequest, Metric, Statistic, Unit};

use super::values::{Reader, Value, elements};

const KEYS: [&str; 6] = ["name", "heading", "value", "of", "decimals", "shown"];
const MOST_DECIMALS: usize = 12;

/// The metrics that can be added up and averaged, each with its name.
pub(super) fn numeric_metrics() -> impl Iterator<Item = (&'static str, &'static Metric)> {
    let all = Metric::all().iter().map(|&metric| (metric.name, metric));
    all.filter(|(_, metric)| !matches!(metric.unit, Unit::Choice(_)))
}

pub(super) fn columns(reader: &mut Reader, list: Option<Value>) -> Vec<ColumnRequest> {
    let mut columns: Vec<ColumnRequest> = Vec::new();
    for value in list.map_or(&[][..], elements) {
        let Some(column) = column(reader, value) else {
            continue;
        };
        if columns.iter().any(|earlier| earlier.name == column.name) {
            let name = &column.name;
            let message = format!("two columns are called `{name}`; give one another `name`");
            reader.note(value.span(), message);
        }
        columns.push(column);
    }
    if let Some(list) = list
        && columns.len() == elements(list).len()
        && columns.iter().all(|column| column.heading.is_none())
    {
        reader.note(
            list.span(),
            "no column is shown; add one, such as \"geomean\"",
        );
    }
    columns
}

/// The name of a statistic, or a table that says more.
fn column(reader: &mut Reader, value: Value) -> Option<ColumnRequest> {
    let statistic = |reader: &mut Reader, value| reader.choice(value, "statistic", &Statistic::ALL);
    if !value.get_ref().is_table() {
        return statistic(reader, value).map(ColumnRequest::of);
    }
    let keys = reader.table(value, &KEYS)?;
    let named = keys
        .get("value")
        .or_else(|| reader.refuse(value, "this column has no value; add value = \"geomean\""))?;
    let mut column = ColumnRequest::of(statistic(reader, named)?);
    if let Some(value) = keys.get("of") {
        if !column.value.takes_metrics() {
            let message = format!("`{}` is not of any metric; remove this", column.name);
            reader.note(value.span(), message);
        }
        let known = Vec::from_iter(numeric_metrics());
        column.of = reader.list(value, |reader, value| {
            reader.choice(value, "metric", &known)
        });
    }
    column.name = keys.text(reader, "name").unwrap_or(column.name);
    let heading = keys.text(reader, "heading");
    let is_shown = keys.flag(reader, "shown") != Some(false);
    column.heading = is_shown.then(|| heading.unwrap_or_else(|| column.name.clone()));
    column.decimals = keys.number(reader, "decimals", 0..=MOST_DECIMALS);
    Some(column)
}
