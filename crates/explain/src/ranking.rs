//! The source's lines, ranked by what an allocator's added code costs in them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};
use spillway_ir::{SourceLine, Weights};

use crate::code::anchor;
use crate::grouped;
use crate::listing::{Layout, Line};
use crate::spills::added_cost;

const MOST_SHOWN: usize = 100;

pub(crate) struct Ranked<'a> {
    source: Option<SourceLine>,
    pub(crate) cost: u64,
    costliest: &'a Line<'a>,
}

pub(crate) fn rank<'a>(lines: &'a [Line], weights: Weights) -> Vec<Ranked<'a>> {
    let mut by_source = BTreeMap::new();
    for line in lines.iter().filter(|line| added_cost(line, weights) > 0) {
        let ranked = by_source.entry(line.source).or_insert(Ranked {
            source: line.source,
            cost: 0,
            costliest: line,
        });
        ranked.cost += added_cost(line, weights);
        if added_cost(line, weights) > added_cost(ranked.costliest, weights) {
            ranked.costliest = line;
        }
    }
    let mut all = Vec::from_iter(by_source.into_values());
    all.sort_by_key(|ranked| Reverse(ranked.cost));
    all
}

/// For the `nth` listing.
pub(crate) fn table(nth: usize, layout: &Layout, weights: Weights) -> Markup {
    let listing = &layout.listings[nth];
    let all = rank(&listing.lines, weights);
    let sum = |lines: &[Ranked]| lines.iter().map(|ranked| ranked.cost).sum::<u64>();
    let (total, (shown, rest)) = (sum(&all), all.split_at(all.len().min(MOST_SHOWN)));
    let cells = |cost: u64| {
        html! { td { (grouped(cost)) } td { (format!("{:.1}%", 100.0 * cost as f64 / total as f64)) } }
    };
    html! { section {
        h3 { (listing.label) }
        @if all.is_empty() { p { "It added no code that runs." } } @else {
            div.scroll { table.ranking {
                thead { tr { th.name { "Line" } th { "Cost" } th { "Share" } th.name { "Source" } } }
                tbody {
                    @for ranked in shown { tr {
                        td.name { a href={ "#" (anchor(nth, ranked.costliest)) } {
                            (ranked.source.map_or("No line".to_owned(), |it| layout.source.position(it)))
                        } }
                        (cells(ranked.cost))
                        td.name { @if let Some(line) = ranked.source { code { (layout.source.text(line)) } } }
                    } }
                    @if !rest.is_empty() { tr { td.name { (rest.len()) " more" } (cells(sum(rest))) td {} } }
                }
            } }
        }
    } }
}
