//! The code, before and after allocation, side by side.

use std::ops::Range;

use maud::{Markup, html};
use spillway_ir::text::{Piece, pieces};
use spillway_ir::{BlockId, Class, EntityRef, Origin};

use crate::bars::Bars;
use crate::listing::{Layout, Line, Listing};
use crate::pressure::Pressure;
use crate::spills::{added_cost, describe};
use crate::{Explanation, difference, grouped};

/// In pixels, as `page.css` has it.
pub(crate) const ROW_HEIGHT: usize = 18;
/// A browser lays out only the chunks that are in sight, which keeps a long routine quick.
const CHUNK_ROWS: usize = 128;
/// In characters. A longer line is cut short until it is pointed at.
const WIDEST: usize = 46;

struct Column<'a> {
    nth: usize,
    listing: &'a Listing<'a>,
    /// Of the counts and of the operations, in characters.
    widths: (usize, usize),
    bars: Option<Bars>,
}

struct Code<'a> {
    explanation: &'a Explanation<'a>,
    layout: &'a Layout<'a>,
    pressure: &'a Pressure,
    /// Of any added line.
    greatest_cost: u64,
}

pub(crate) fn code(explanation: &Explanation, layout: &Layout, pressure: &Pressure) -> Markup {
    let added = layout
        .allocations()
        .iter()
        .flat_map(|listing| &listing.lines);
    let greatest_cost = added
        .map(|line| added_cost(line, explanation.weights))
        .max()
        .unwrap_or(0);
    let code = Code {
        explanation,
        layout,
        pressure,
        greatest_cost,
    };
    let columns = Vec::from_iter(layout.listings.iter().enumerate().map(|it| code.column(it)));
    let chunks = (0..layout.rows())
        .step_by(CHUNK_ROWS)
        .map(|first| first..layout.rows().min(first + CHUNK_ROWS));
    html! {
        div #listing tabindex="0" role="region" aria-label="The code" {
            div.chunk.head {
                @for column in &columns {
                    div.text style=(column.style()) title=(column.listing.label) { (column.listing.label) }
                    @match &column.bars {
                        Some(bars) => (bars.heading()),
                        None => div.live { "live" br; "int/fl" },
                    }
                }
            }
            @for rows in chunks {
                div.chunk style={ "height:" (rows.len() * ROW_HEIGHT) "px" } {
                    @for column in &columns {
                        div.text style=(column.style()) { (code.lines(column, &rows)) }
                        @match &column.bars {
                            Some(bars) => (bars.draw(&rows, |value| explanation.input.operand(value))),
                            None => div.live { (code.pressures(&rows)) },
                        }
                    }
                }
            }
        }
    }
}

/// The id of a line of the `nth` listing.
pub(crate) fn anchor(nth: usize, line: &Line) -> String {
    format!("line-{nth}-{}", line.row)
}

impl Column<'_> {
    fn style(&self) -> String {
        format!(
            "--times:{}ch;width:{}ch",
            self.widths.0,
            self.widths.0 + self.widths.1 + 3
        )
    }
}

fn top(row: usize, rows: &Range<usize>) -> String {
    format!("top:{}px", (row - rows.start) * ROW_HEIGHT)
}

impl<'a> Code<'a> {
    fn column(&self, (nth, listing): (usize, &'a Listing<'a>)) -> Column<'a> {
        let most = listing.lines.iter().map(|line| line.executed.times).max();
        let length = |line| {
            self.words(listing, line)
                .iter()
                .map(|word| word.0.len())
                .sum()
        };
        let longest = listing.lines.iter().map(length).max().unwrap_or(0);
        Column {
            widths: (grouped(most.unwrap_or(0)).len(), longest.clamp(24, WIDEST)),
            bars: (nth > 0).then(|| Bars::new(listing, self.layout, self.explanation.machine)),
            nth,
            listing,
        }
    }

    /// A line's text, with the value that each part stands for.
    fn words(&self, listing: &Listing, line: &Line) -> Vec<(String, Option<spillway_ir::VReg>)> {
        let (operands, values) = (Vec::from_iter(line.op.operands()), listing.values_at(line));
        let name = &listing.names[line.block];
        let label = (line.position == 0 && name.contains('.')).then(|| (format!("{name}: "), None));
        let parts =
            pieces(self.explanation.program, line.op)
                .into_iter()
                .map(|piece| match piece {
                    Piece::Text(text) => (text, None),
                    Piece::Operand(at) => (operands[at].to_string(), values[at]),
                });
        let targets = listing.routine.blocks[line.block]
            .targets()
            .filter(|_| line.op.opcode.is_terminator());
        let targets = Vec::from_iter(targets.map(|target| listing.names[target].as_str()));
        let targets = (!targets.is_empty()).then(|| (format!(" -> {}", targets.join(", ")), None));
        label.into_iter().chain(parts).chain(targets).collect()
    }

    fn lines(&self, column: &Column, rows: &Range<usize>) -> Markup {
        let sections = self.layout.sections.values().as_slice();
        let first_from = |row| sections.partition_point(|it| it.start < row);
        html! {
            @for section in (first_from(rows.start)..first_from(rows.end)).map(BlockId::new) {
                @let [before, own] = [self.layout.input(), column.listing].map(|it| it.by_section[section].cost(self.explanation.weights));
                h3 id=[(column.nth == 0).then_some(section)] style=(top(self.layout.sections[section].start, rows)) {
                    (section) ": " (grouped(own))
                    @if own != before { " (" (difference(before, own)) ")" }
                }
            }
            @for line in column.listing.within(rows) {
                @let heat = self.heat(line);
                @let why = match line.op.origin { Origin::Inserted(_, why) => Some(describe(why)), _ => None };
                p id=[heat.map(|_| anchor(column.nth, line))] class=[heat] title=[why] style=(top(line.row, rows)) {
                    i { (grouped(line.executed.times)) }
                    @for (text, value) in self.words(column.listing, line) {
                        @match value {
                            Some(value) => b class=(value) { (text) },
                            None => (text),
                        }
                    }
                }
            }
        }
    }

    /// By its share of the costliest line's cost, as the page's legend has it.
    fn heat(&self, line: &Line) -> Option<&'static str> {
        let cost = added_cost(line, self.explanation.weights);
        if cost == 0 {
            return matches!(line.op.origin, Origin::Inserted(..)).then_some("h0");
        }
        let steps = [(2, "h4"), (10, "h3"), (100, "h2")];
        let step = steps
            .into_iter()
            .find(|&(share, _)| cost > self.greatest_cost / share);
        Some(step.map_or("h1", |step| step.1))
    }

    fn pressures(&self, rows: &Range<usize>) -> Markup {
        html! {
            @for line in self.layout.input().within(rows) {
                @let live = self.pressure.at(line);
                @let is_over = Class::ALL.into_iter().any(|class| live[class] > self.pressure.room[class]);
                p.over[is_over] style=(top(line.row, rows)) { (live[Class::Int]) "/" (live[Class::Float]) }
            }
        }
    }
}
