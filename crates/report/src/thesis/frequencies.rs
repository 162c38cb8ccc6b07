//! Tables 6.5 and 6.6: how often each setting is in the best combination that the search found.

use spillway_data::published::{TABLE_6_5, TABLE_6_6};

use super::printed::Printed;
use crate::results::{adapted_cases, frequencies, frequency, register_counts};
use crate::sheet::{PUBLISHED_NOTE, percent, report};
use crate::{Cell, Context, Report, ReportError, Row, Table};

/// The published tables' label for the sum over register counts.
pub(crate) const ALL_COUNTS: &str = "all";

/// Our name for a parameter, the thesis's, and our settings in the order that it numbers them.
type Names = (&'static str, &'static str, &'static [&'static str]);

const MANY_VALUED: [Names; 5] = [
    ("block-size", "block_size", &[]),
    (
        "colour",
        "color_strategy",
        &["first", "most-constrained", "most-forbidden", "family"],
    ),
    ("split", "split_strategy", &["down", "up-and-down"]),
    (
        "priority-function",
        "priority_function",
        &["standard", "total", "log", "squared", "log-squared"],
    ),
    ("loop-weight", "loop_weight", &[]),
];

const BOOLEAN: [Names; 8] = [
    ("aggressive-motion", "aggressive_code_motion", &[]),
    ("remat", "rematerialization", &[]),
    ("trim", "live_range_trimming", &[]),
    ("global-locals", "globally_allocate_locals", &[]),
    ("optimistic", "optimistic_simplification", &[]),
    ("all-unconstrained", "allocate_all_unconstrained", &[]),
    ("promotion", "enhanced_promotion", &[]),
    ("prefer-clean", "spill_clean", &[]),
];

pub(super) fn table_6_5(context: &Context) -> Result<Report, ReportError> {
    let note = "A number in brackets is the thesis's for that setting. Its block size 15 counts the \
                closing jump, and ours does not.";
    let (data, shown) = tables(context, &MANY_VALUED, TABLE_6_5)?;
    let shown = shown.with_title("Table 6.5, winning settings of the many-valued parameters");
    Ok(report(
        context,
        "table-6.5",
        data,
        vec![shown],
        &notes(note),
    ))
}

pub(super) fn table_6_6(context: &Context) -> Result<Report, ReportError> {
    let note = "Promotion implies aggressive-motion, which is counted here as the search set it.";
    let (data, shown) = tables(context, &BOOLEAN, TABLE_6_6)?;
    let shown = shown.with_title("Table 6.6, winning settings of the Boolean parameters");
    Ok(report(
        context,
        "table-6.6",
        data,
        vec![shown],
        &notes(note),
    ))
}

fn notes(own: &str) -> [&str; 4] {
    [
        "Routines whose best combination has the setting, at each register count and at all.",
        "Where settings tie, the winner is chance. The parameter-effects report tells the two apart.",
        own,
        PUBLISHED_NOTE,
    ]
}

/// The cases at each register count and then at all, under the published tables' labels.
pub(crate) fn slices<'a>(rows: &[Row], cases: &[&'a Row]) -> Vec<(String, Vec<&'a Row>)> {
    let at = |k: u32| {
        let cases = cases.iter().copied().filter(|row| row.registers == k);
        (k.to_string(), cases.collect())
    };
    let each = register_counts(rows).into_iter().map(at);
    each.chain([(ALL_COUNTS.to_owned(), cases.to_vec())])
        .collect()
}

fn tables(context: &Context, names: &[Names], csv: &str) -> Result<(Table, Table), ReportError> {
    let printed = Printed::<4>::parse(csv)?;
    let slices = slices(context.rows, &adapted_cases(context.rows)?);
    let columns = "parameter,setting,published_setting,registers,cases,count,percent,\
                   published_count,published_percent";
    let mut data = Table::new(columns.split(','));
    let counts = || {
        slices
            .iter()
            .map(|slice| slice.0.clone())
            .chain(["%".into()])
    };
    let headings = ["Parameter".into(), "Setting".into()]
        .into_iter()
        .chain(counts());
    let mut shown = Table::new(headings.chain(counts().map(|name| format!("Pub. {name}"))));
    for &(parameter, theirs, numbered) in names {
        let tally = |slice: &(String, Vec<_>)| frequencies(&slice.1, parameter);
        let tallies: Vec<_> = slices.iter().map(tally).collect::<Result<_, _>>()?;
        for (setting, label) in settings(context, parameter, numbered) {
            let (mut ours, mut published) = (Vec::new(), Vec::new());
            for ((k, cases), tally) in slices.iter().zip(&tallies) {
                let count = frequency(tally, setting);
                let here = [count.into(), percent(count, cases.len())];
                let there = ["count", "percent"].map(|m| printed.cell([theirs, &label, k, m], 0));
                let labels = [parameter, setting, &label, k].map(Cell::from);
                data.push([&labels[..], &[cases.len().into()], &here, &there].concat());
                let width = if k == ALL_COUNTS { 2 } else { 1 };
                ours.extend(here.into_iter().take(width));
                published.extend(there.into_iter().take(width));
            }
            let setting = match numbered {
                [] => setting.to_owned(),
                _ => format!("{setting} ({label})"),
            };
            shown.push([vec![parameter.into(), setting.into()], ours, published].concat());
        }
    }
    Ok((data, shown))
}

/// The settings that the search tries, each with the thesis's label, in the thesis's order.
fn settings<'a>(
    context: &Context<'a>,
    parameter: &str,
    numbered: &[&str],
) -> Vec<(&'a str, String)> {
    let facts = context
        .parameters
        .iter()
        .find(|facts| facts.name == parameter);
    let searched = facts.and_then(|facts| facts.searched.first());
    let mut settings = Vec::from_iter(searched.into_iter().flat_map(|entry| &entry.1));
    let position = |setting: &str| numbered.iter().position(|&name| name == setting);
    settings.sort_by_key(|setting| (*setting == "off", position(setting)));
    let label = |setting: &'a String| {
        let label = match (position(setting), setting.as_str()) {
            (Some(at), _) => (at + 1).to_string(),
            (None, "on") => "true".to_owned(),
            (None, "off") => "false".to_owned(),
            (None, _) => setting.clone(),
        };
        (setting.as_str(), label)
    };
    settings.into_iter().map(label).collect()
}
