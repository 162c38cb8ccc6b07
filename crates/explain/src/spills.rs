//! What each value's added code costs, and why it was added.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};
use spillway_ir::{Counts, Operand, Origin, Reason, VReg, Weights};

use crate::code::anchor;
use crate::listing::{Layout, Line, Listing};
use crate::pressure::Pressure;
use crate::{Explanation, grouped};

/// The others' rows are hidden until their value is chosen.
const MOST_SHOWN: usize = 200;

pub(crate) fn describe(reason: Reason) -> &'static str {
    match reason {
        Reason::Spilled => "Its live range got no register",
        Reason::Boundary => "Its range was split, and the pieces are in different places",
        Reason::Evicted => "Another value needed its register",
        Reason::BlockEnd => "It was in a temporary, which does not outlive the block",
        Reason::Promoted => "It moves from a temporary to its range's register",
        Reason::RematSplit => "A constant meets other values of its variable",
        Reason::EdgeSplit => "Code on a critical edge needs a block and a jump",
        Reason::Sunk => "Its constant or copy was put off until it is needed",
        Reason::Peer => "regalloc2 asked for it, and gives no reasons",
        Reason::Fixed => "The machine wants it in a particular register, or on the stack",
        Reason::TwoAddress => "An operation overwrites its operand",
        Reason::CallerSaved => "A call clobbers its register",
        Reason::CalleeSaved => "The routine uses registers that its caller expects to keep",
    }
}

/// An input operation adds only the loads and stores of the slots that it names.
pub(crate) fn added_cost(line: &Line, weights: Weights) -> u64 {
    let Counts { loads, stores, .. } = line.executed.counts;
    match line.op.origin {
        Origin::Inserted(..) => line.executed.counts.cost(weights),
        _ => Counts {
            ops: loads + stores,
            loads,
            stores,
            ..Counts::default()
        }
        .cost(weights),
    }
}

/// A line's added code, for each value that it serves.
fn shares(line: &Line, listing: &Listing) -> Vec<(Option<VReg>, Reason, Counts)> {
    let (values, all) = (listing.values_at(line), line.executed.counts);
    if let Origin::Inserted(_, reason) = line.op.origin {
        return vec![(values.first().copied().flatten(), reason, all)];
    }
    let slots = |operands: &[Operand]| operands.iter().filter(|it| it.is_slot()).count() as u64;
    let named = line
        .op
        .operands()
        .zip(values)
        .enumerate()
        .filter(|(_, it)| it.0.is_slot());
    let shares = named.map(|(at, (_, &value))| {
        let (loads, stores) = match at < line.op.uses.len() {
            true => (all.loads / slots(&line.op.uses), 0),
            false => (0, all.stores / slots(&line.op.defs)),
        };
        (
            value,
            Reason::Spilled,
            Counts {
                ops: loads + stores,
                loads,
                stores,
                ..Counts::default()
            },
        )
    });
    shares.collect()
}

struct Spill<'a> {
    counts: Counts,
    reasons: BTreeMap<Reason, u64>,
    costliest: (u64, &'a Line<'a>),
}

/// For the `nth` listing. Code that never runs is left out.
pub(crate) fn table(
    nth: usize,
    layout: &Layout,
    explanation: &Explanation,
    pressure: &Pressure,
) -> Markup {
    let (listing, weights) = (&layout.listings[nth], explanation.weights);
    // Jumps, saves and restores serve no value, and go by their reason.
    let mut spills = BTreeMap::<Result<VReg, Reason>, Spill>::new();
    for line in &listing.lines {
        for (value, reason, counts) in shares(line, listing).into_iter().filter(|it| it.2.ops > 0) {
            let cost = counts.cost(weights);
            let spill = spills.entry(value.ok_or(reason)).or_insert(Spill {
                counts: Counts::default(),
                reasons: BTreeMap::new(),
                costliest: (cost, line),
            });
            spill.counts += counts;
            *spill.reasons.entry(reason).or_default() += cost;
            if cost > spill.costliest.0 {
                spill.costliest = (cost, line);
            }
        }
    }
    let mut spills = Vec::from_iter(spills);
    spills.sort_by_key(|(_, spill)| Reverse(spill.counts.cost(weights)));
    let (shown, rest) = spills.split_at(spills.len().min(MOST_SHOWN));
    let row = |(value, spill): &(Result<VReg, Reason>, Spill)| {
        let (value, counts, line) = (value.ok(), spill.counts, spill.costliest.1);
        let mut reasons = Vec::from_iter(&spill.reasons);
        reasons.sort_by_key(|(_, cost)| Reverse(**cost));
        html! {
            td.name { @if let Some(value) = value {
                button class=(value) { (layout.names.value(value)) }
                @if let Some(name) = layout.source.variable(value) { " " var { (name) } }
            } }
            td { (grouped(counts.cost(weights))) }
            @for count in [counts.loads + counts.restores, counts.stores + counts.saves, counts.remats, counts.copies] {
                td { (grouped(count)) }
            }
            td.name {
                a href={ "#" (anchor(nth, line)) @if let Some(value) = value { "/" (value) } } {
                    @if let Some(it) = line.source { bdi { (layout.source.position(it)) } ", " }
                    (line.section)
                }
                @if let Some(class) = value.map(|value| explanation.input.vregs[value].class()) {
                    ", pressure " (pressure.peak_in(line.section, class)) " of " (pressure.room[class])
                }
            }
            td.name { @for &(&reason, &cost) in &reasons {
                div { (describe(reason)) @if reasons.len() > 1 { " (" (grouped(cost)) ")" } }
            } }
        }
    };
    html! { section.allocator {
        h3 { (listing.label) }
        @if shown.is_empty() { p { "It added no code that runs." } } @else {
            div.scroll { table.spills {
                thead { tr {
                    th.name { "Value" }
                    @for heading in ["Cost", "Loads", "Stores", "Remats", "Copies"] { th { (heading) } }
                    th.name { "Costliest in" } th.name { "Reason" }
                } }
                tbody {
                    @for spill in shown { tr { (row(spill)) } }
                    @for spill in rest { tr hidden { (row(spill)) } }
                    @if !rest.is_empty() { tr {
                        td.name { (rest.len()) " more" }
                        td { (grouped(rest.iter().map(|it| it.1.counts.cost(weights)).sum())) }
                    } }
                }
            } }
        }
    } }
}
