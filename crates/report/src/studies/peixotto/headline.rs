//! Table 6.3 and Figure 6.4: the adapted, engineered and classic allocators against Chaitin-Briggs.

use spillway_results::Role;
use unicode_width::UnicodeWidthStr;

use super::subset::is_in_subset;
use super::{PUBLISHED_DECIMALS, PUBLISHED_NOTE, published};
use crate::comparison::Comparison;
use crate::figure::means::{Mean, panels, relative_to};
use crate::figure::{Facet, Point};
use crate::frame::Pair;
use crate::output::Plot;
use crate::ratios::Ratios;
use crate::studies::INTERVAL_NOTE;
use crate::studies::one_machine::Comparisons;
use crate::table::{Sheet, heading, is_weighted};
use crate::{Context, Report, Result, Table, distinct};

/// A longer label is moved to a note, to keep the table within 100 columns.
const MAX_LABEL_WIDTH: usize = 18;

const EXPLANATION: [&str; 6] = [
    "Geomean: geometric mean over routines of operations executed, relative to Chaitin-Briggs.",
    "σ: geometric standard deviation. k: registers in each class. n: routines. Lower is better.",
    "AC, EC, CC: the priority-based allocator adapted to each routine, engineered, and classic.",
    INTERVAL_NOTE,
    PUBLISHED_NOTE,
    "The subset leaves out, as the thesis did, routines with an operation too wide for k registers.",
];

/// The labels that are replaced by a mark, which a note explains.
struct LongLabels<'a>(Vec<&'a str>);

impl<'a> LongLabels<'a> {
    fn new(comparisons: &Comparisons<'a>) -> Self {
        let labels = comparisons.others().map(Comparison::label);
        Self(distinct(labels.filter(|it| it.width() > MAX_LABEL_WIDTH)))
    }

    fn shorten(&self, label: &str) -> String {
        let at = self.0.iter().position(|&long| long == label);
        at.map_or(label.to_owned(), |at| format!("[{}]", at + 1))
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .map(|label| format!("{} is {label}", self.shorten(label)))
    }
}

fn against_briggs<'a>(context: &Context<'a>) -> Result<Comparisons<'a>> {
    Comparisons::new(context, context.label_of(Role::ChaitinBriggs)?)
}

pub(super) fn table_6_3(context: &Context) -> Result<Report> {
    let comparisons = against_briggs(context)?;
    let long = LongLabels::new(&comparisons);
    let is_kept = |pair: &Pair| is_in_subset(context, pair.own);
    let with_subset = |all| (all, Comparison::only(all, is_kept));
    let rows = Vec::from_iter(comparisons.others().map(with_subset));
    let data = Sheet::of(&rows)
        .column("registers", |(all, _)| all.registers())
        .column("version", |(all, _)| all.label())
        .column("routines", |(all, _)| all.routines())
        .ratio("geomean", |(all, _)| all.geomean())
        .ratio("geo_stddev", |(all, _)| Some(all.spread()?.sigma))
        .ratio("times_sigma", |(all, _)| Some(all.spread()?.times_sigma()))
        .ratio("over_sigma", |(all, _)| Some(all.spread()?.over_sigma()))
        .ratio("published_geomean", |(all, _)| published(all, "geomean"))
        .column("subset_routines", |(_, subset)| subset.routines())
        .ratio("subset_geomean", |(_, subset)| subset.geomean())
        .interval(|(all, _)| all.estimate().interval)
        .ratio("subset_ci_low", |(_, it)| Some(it.estimate().interval?.low))
        .ratio("subset_ci_high", |(_, it)| {
            Some(it.estimate().interval?.high)
        });
    let (all, subsets): (Vec<_>, Vec<_>) = rows.iter().map(|(all, subset)| (*all, subset)).unzip();
    let shown = vec![
        beside_published(&all, &long).with_title("Table 6.3, all routines"),
        beside_published(&subsets, &long)
            .with_title("Table 6.3, the thesis's subset")
            .with_notes(EXPLANATION)
            .with_notes(long.notes()),
    ];
    Ok(context
        .tables(data.data, shown, &[])
        .with(context.routines_csv(&[Ratios::of_cost(&comparisons.all)])))
}

fn beside_published(comparisons: &[&Comparison], long: &LongLabels) -> Table {
    let measures = [
        ("Pub.", "geomean"),
        ("Pub. σ", "geo_stddev"),
        ("Pub. ×σ", "times_sigma"),
        ("Pub. /σ", "div_sigma"),
    ];
    Sheet::of(comparisons)
        .column(heading("k"), |it| it.registers())
        .column(heading("Version"), |it| long.shorten(it.label()))
        .column(heading("n"), |it| it.routines())
        .ratio(heading("Geomean"), |it| it.geomean())
        .ratio(heading("σ"), |it| Some(it.spread()?.sigma))
        .ratio(heading("×σ"), |it| Some(it.spread()?.times_sigma()))
        .ratio(heading("/σ"), |it| Some(it.spread()?.over_sigma()))
        .column(heading("95%"), |it| {
            Some(it.estimate().interval?.to_string())
        })
        .each(measures, |sheet, (title, measure)| {
            sheet.real(heading(title), PUBLISHED_DECIMALS, |it| {
                published(it, measure)
            })
        })
        .shown
}

pub(super) fn figure_6_4(context: &Context) -> Result<Report> {
    let comparisons = against_briggs(context)?;
    let rows = Vec::from_iter(comparisons.others());
    let long = LongLabels::new(&comparisons);
    let title = Facet::across_registers(context.observations())?
        .remove(0)
        .title;
    let means = Vec::from_iter(rows.iter().map(|it| Mean {
        panel: title.clone(),
        legend: long.shorten(it.first.key.series.legend()),
        group: Some(it.registers().to_string()),
        point: it.spread().map(|spread| Point {
            whisker: Some((spread.over_sigma(), spread.times_sigma())),
            marker: published(it, "geomean"),
            ..Point::new(0.0, spread.mean)
        }),
    }));
    let groups = distinct(means.iter().filter_map(|mean| mean.group.clone()));
    let mut figure = relative_to(context, comparisons.baseline)
        .with_panels(panels([title], &groups, &means, 1.0))
        .with_whiskers("/σ to ×σ")
        .with_notes(long.notes());
    figure.marker_label = Some("Published mean (Peixotto 2008)".into());
    let weights = is_weighted(context.observations()).then_some("weights");
    let sheet = Sheet::of(&rows)
        .column("registers", |it| it.registers())
        .column("version", |it| it.label())
        .column("routines", |it| it.routines())
        .ratio("geomean", |it| it.geomean())
        .ratio("times_sigma", |it| Some(it.spread()?.times_sigma()))
        .ratio("over_sigma", |it| Some(it.spread()?.over_sigma()))
        .ratio("published_geomean", |it| published(it, "geomean"))
        .interval(|it| it.estimate().interval)
        .column(weights, |it| it.weights());
    let plot = Plot::new(figure, sheet.data, None);
    context.figure("Figure 6.4, all routines", plot)
}
