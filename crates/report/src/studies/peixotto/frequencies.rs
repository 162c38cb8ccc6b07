//! Tables 6.5 and 6.6: how often each setting is in the best combination that the search found.

use spillway_data::published::{Published, TABLE_6_5, TABLE_6_6};

use super::PUBLISHED_NOTE;
use super::choices::{Cases, searched};
use crate::table::{Sheet, heading};
use crate::{Context, Report, Result};

/// Our name for a parameter, the thesis's, and our settings in the order that it numbers them.
type Names = (&'static str, &'static str, &'static [&'static str]);

#[rustfmt::skip]
const MANY_VALUED: [Names; 5] = [
    ("block-size", "block_size", &[]),
    ("colour", "color_strategy", &["first", "most-constrained", "most-forbidden", "family"]),
    ("split", "split_strategy", &["down", "up-and-down"]),
    ("priority-function", "priority_function", &["standard", "total", "log", "squared", "log-squared"]),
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

pub(super) fn table_6_5(context: &Context) -> Result<Report> {
    let title = "Table 6.5, winning settings of the many-valued parameters";
    let note = "A number in brackets is the thesis's for that setting. Its block size 15 counts the \
                closing jump, and ours does not.";
    table(context, &MANY_VALUED, TABLE_6_5, title, note)
}

pub(super) fn table_6_6(context: &Context) -> Result<Report> {
    let title = "Table 6.6, winning settings of the Boolean parameters";
    let note = "Promotion implies aggressive-motion, which is counted here as the search set it.";
    table(context, &BOOLEAN, TABLE_6_6, title, note)
}

/// How often one setting won, with one register count or with all.
struct Frequency<'a> {
    parameter: &'static str,
    setting: String,
    published_setting: String,
    is_numbered: bool,
    cases: &'a Cases<'a>,
    count: usize,
    published_count: Option<f64>,
    published_percent: Option<f64>,
}

/// For each setting that the search tries, in the thesis's order, its frequency in each of `slices`.
fn frequencies<'a>(
    context: &Context,
    slices: &'a [Cases],
    names: Names,
    published: Published<4>,
) -> Vec<Frequency<'a>> {
    let (parameter, published_name, numbered) = names;
    let number = |setting: &str| Some(1 + numbered.iter().position(|&name| name == setting)?);
    let mut settings = searched(parameter, &context.observations()[0].key.machine);
    settings.sort_by_key(|setting| (setting == "off", number(setting)));
    let tallies = Vec::from_iter(slices.iter().map(|cases| cases.frequencies(parameter)));
    let mut all = Vec::new();
    for setting in settings {
        let label = match (number(&setting), setting.as_str()) {
            (Some(number), _) => number.to_string(),
            (None, "on") => "true".to_owned(),
            (None, "off") => "false".to_owned(),
            (None, _) => setting.clone(),
        };
        all.extend(slices.iter().zip(&tallies).map(|(cases, tally)| Frequency {
            parameter,
            setting: setting.clone(),
            published_setting: label.clone(),
            is_numbered: !numbered.is_empty(),
            cases,
            count: tally.get(&setting).copied().unwrap_or(0),
            published_count: published.get([published_name, &label, &cases.registers, "count"]),
            published_percent: published.get([published_name, &label, &cases.registers, "percent"]),
        }));
    }
    all
}

fn table(
    context: &Context,
    names: &[Names],
    published: Published<4>,
    title: &str,
    note: &str,
) -> Result<Report> {
    let slices = Cases::by_registers(context)?;
    let of_parameter = |&names| frequencies(context, &slices, names, published);
    let all = Vec::from_iter(names.iter().flat_map(of_parameter));
    let share = |it: &Frequency| (it.count, it.cases.all.len());
    let data = Sheet::of(&all)
        .column("parameter", |it| it.parameter)
        .column("setting", |it| &it.setting)
        .column("published_setting", |it| &it.published_setting)
        .column("registers", |it| &it.cases.registers)
        .column("cases", |it| it.cases.all.len())
        .column("count", |it| it.count)
        .percent("percent", share)
        .real("published_count", 0, |it| it.published_count)
        .real("published_percent", 0, |it| it.published_percent);

    let settings = Vec::from_iter(all.chunks(slices.len()));
    let counts = || slices.iter().map(|cases| &cases.registers).enumerate();
    let at_all = slices.len() - 1;
    let shown = Sheet::of(&settings)
        .titled(title)
        .column(heading("Parameter"), |it| it[0].parameter)
        .column(heading("Setting"), |it| match it[0].is_numbered {
            true => format!("{} ({})", it[0].setting, it[0].published_setting),
            false => it[0].setting.clone(),
        })
        .each(counts(), |sheet, (at, k)| {
            sheet.column(heading(k), |it| it[at].count)
        })
        .percent(heading("%"), |it| share(&it[at_all]))
        .each(counts(), |sheet, (at, k)| {
            sheet.real(heading(&format!("Pub. {k}")), 0, |it| {
                it[at].published_count
            })
        })
        .real(heading("Pub. %"), 0, |it| it[at_all].published_percent);
    let notes = [
        "Routines whose best combination has the setting, at each register count and at all.",
        "Where settings tie, the winner is chance. The parameter-effects report tells the two apart.",
        note,
        PUBLISHED_NOTE,
    ];
    Ok(context.tables(data.data, vec![shown.shown], &notes))
}
