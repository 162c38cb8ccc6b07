//! The `columns` of a table.

use spillway_results::{ColumnRequest, Field, FieldRequest, Metric, Statistic, TableKind, Unit};

use super::values::{Keys, Reader, Value, elements};

const FIELD_KEYS: [&str; 4] = ["name", "heading", "value", "shown"];
const STATISTIC_KEYS: [&str; 6] = ["name", "heading", "value", "of", "decimals", "shown"];
const MOST_DECIMALS: usize = 12;

/// The metrics that can be added up and averaged, each with its name.
pub(super) fn numeric_metrics() -> impl Iterator<Item = (&'static str, &'static Metric)> {
    let all = Metric::all().iter().map(|&metric| (metric.name, metric));
    all.filter(|(_, metric)| !matches!(metric.unit, Unit::Choice(_)))
}

/// Those of a summary, or else those of totals or of routines.
pub(super) fn columns(
    reader: &mut Reader,
    kind: TableKind,
    list: Option<Value>,
) -> (Vec<ColumnRequest>, Vec<FieldRequest>) {
    let (mut statistics, mut fields) = (Vec::new(), Vec::new());
    let Some(list) = list else {
        return (statistics, fields);
    };
    let (mut names, mut is_any_shown) = (Vec::new(), false);
    for value in elements(list) {
        let read = match kind {
            TableKind::Summary => statistic(reader, value).map(|column| {
                statistics.push(column.clone());
                (column.name, column.heading)
            }),
            _ => field(reader, kind, value).map(|column| {
                fields.push(column.clone());
                (column.name, column.heading)
            }),
        };
        let Some((name, heading)) = read else {
            continue;
        };
        if names.contains(&name) {
            let message = format!("two columns are called `{name}`; give one another `name`");
            reader.note(value.span(), message);
        }
        names.push(name);
        is_any_shown |= heading.is_some();
    }
    if names.len() == elements(list).len() && !is_any_shown {
        let example = example(kind);
        let message = format!("no column is shown; add one, such as \"{example}\"");
        reader.note(list.span(), message);
    }
    (statistics, fields)
}

fn example(kind: TableKind) -> &'static str {
    match kind {
        TableKind::Summary => "geomean",
        TableKind::Totals | TableKind::Routines => "ops",
    }
}

/// A column is the name of what it holds, or a table that says more. This gives both.
fn value_and_keys<'a>(
    reader: &mut Reader,
    kind: TableKind,
    column: Value<'a>,
) -> Option<(Value<'a>, Option<Keys<'a>>)> {
    if !column.get_ref().is_table() {
        return Some((column, None));
    }
    let keys = match kind {
        TableKind::Summary => reader.table(column, &STATISTIC_KEYS)?,
        TableKind::Totals | TableKind::Routines => reader.table(column, &FIELD_KEYS)?,
    };
    let remedy = format!(
        "this column has no value; add value = \"{}\"",
        example(kind)
    );
    let value = keys
        .get("value")
        .or_else(|| reader.refuse(column, remedy))?;
    Some((value, Some(keys)))
}

/// Applies `name`, `heading` and `shown`. A name of the user's own is the heading too.
fn rename(reader: &mut Reader, keys: Keys, name: &mut String, heading: &mut Option<String>) {
    let own_name = keys.text(reader, "name").filter(|own| own != name);
    let own_heading = keys.text(reader, "heading").or(own_name.clone());
    let is_shown = keys.flag(reader, "shown") != Some(false);
    *heading = own_heading.or(heading.take()).filter(|_| is_shown);
    if let Some(own) = own_name {
        *name = own;
    }
}

fn statistic(reader: &mut Reader, column: Value) -> Option<ColumnRequest> {
    let (value, keys) = value_and_keys(reader, TableKind::Summary, column)?;
    let statistic = reader.choice(value, "statistic", &Statistic::ALL)?;
    let mut column = ColumnRequest::of(statistic);
    let Some(keys) = keys else {
        return Some(column);
    };
    if let Some(value) = keys.get("of") {
        if !statistic.takes_metrics() {
            let message = format!("`{}` is not of any metric; remove this", column.name);
            reader.note(value.span(), message);
        }
        let known = Vec::from_iter(numeric_metrics());
        let metrics = reader.list(value, |reader, value| {
            reader.choice(value, "metric", &known)
        });
        column = ColumnRequest::of_metrics(statistic, metrics);
    }
    rename(reader, keys, &mut column.name, &mut column.heading);
    column.decimals = keys.number(reader, "decimals", 0..=MOST_DECIMALS);
    Some(column)
}

fn field(reader: &mut Reader, kind: TableKind, column: Value) -> Option<FieldRequest> {
    let (value, keys) = value_and_keys(reader, kind, column)?;
    let known = Vec::from_iter(Field::all(kind).into_iter().map(|it| (it.name(), it)));
    if let Some(metric) = value.get_ref().as_str().and_then(Metric::named)
        && !known.contains(&(metric.name, Field::Metric(metric)))
    {
        let name = metric.name;
        let message = format!("`{name}` has no total; show it in a table with kind = \"routines\"");
        return reader.refuse(value, message);
    }
    let mut column = FieldRequest::of(reader.choice(value, "column", &known)?);
    if let Some(keys) = keys {
        rename(reader, keys, &mut column.name, &mut column.heading);
    }
    Some(column)
}
