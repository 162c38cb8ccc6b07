//! The code, before and after allocation, side by side.

use std::ops::Range;

use maud::{Markup, html};
use spillway_ir::text::{Piece, pieces};
use spillway_ir::{BlockId, Class, EntityRef, FileId, Origin, SecondaryMap, VReg};

use crate::bars::Bars;
use crate::listing::{Layout, Line, Listing};
use crate::pressure::Pressure;
use crate::spills::{added_cost, describe};
use crate::{Explanation, difference, grouped};

/// In pixels, as `page.css` has it.
pub(crate) const ROW_HEIGHT: usize = 18;
/// A browser lays out only the chunks that are in sight, which keeps a long routine quick.
const CHUNK_ROWS: usize = 128;
/// In characters, as in `12/34` with a space on each side.
const PRESSURE_WIDTH: usize = 7;
/// In pixels, as `page.css` has it.
const MARGIN_OF_LANES: usize = 4;

struct Column<'a> {
    nth: usize,
    listing: &'a Listing<'a>,
    bars: Option<Bars>,
}

struct Code<'a> {
    explanation: &'a Explanation<'a>,
    layout: &'a Layout<'a>,
    pressure: &'a Pressure,
    /// Of any added line.
    greatest_cost: u64,
    /// How often each section is entered.
    entered: SecondaryMap<BlockId, u64>,
    /// The file of the routine's first operation. Others' lines are marked.
    own_file: Option<FileId>,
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
    let mut entered = SecondaryMap::new();
    for line in layout
        .input()
        .lines
        .iter()
        .filter(|line| line.position == 0)
    {
        entered[line.block] = line.executed.times;
    }
    let code = Code {
        entered,
        own_file: layout.source_rows.values().next().map(|line| line.file),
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
        div #listing tabindex="0" role="region" aria-label="The code" style=(code.widths(&columns)) {
            div.chunk.head {
                div.live { "runs" span { "live" br; "int/fl" } }
                @for column in &columns {
                    div.text title=(column.listing.label) { (column.listing.label) }
                    @if let Some(bars) = &column.bars { (bars.heading(&layout.names)) }
                }
            }
            @for rows in chunks {
                div.chunk style={ "height:" (rows.len() * ROW_HEIGHT) "px" } {
                    div.live { (code.pressures(&rows)) }
                    @for column in &columns {
                        div.text { (code.lines(column, &rows)) }
                        @if let Some(bars) = &column.bars { (bars.draw(&rows, &layout.names)) }
                    }
                    @for (&row, &line) in layout.source_rows.range(rows.clone()) {
                        p.source style=(top(row, &rows)) { span { bdi { (layout.source.position(line)) } " " (layout.source.text(line)) } }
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

fn top(row: usize, rows: &Range<usize>) -> String {
    format!("top:{}px", (row - rows.start) * ROW_HEIGHT)
}

impl<'a> Code<'a> {
    fn column(&self, (nth, listing): (usize, &'a Listing<'a>)) -> Column<'a> {
        Column {
            bars: (nth > 0).then(|| Bars::new(listing, self.layout, self.explanation.machine)),
            nth,
            listing,
        }
    }

    /// For `page.css`. A chunk that is out of sight has no width of its own.
    fn widths(&self, columns: &[Column]) -> String {
        let most_runs = self.entered.values().max().copied().unwrap_or(0);
        let live = grouped(most_runs).len().max("runs".len()) + 1 + PRESSURE_WIDTH;
        let last_line = self
            .layout
            .source_rows
            .values()
            .map(|line| line.number)
            .max();
        let number = last_line.map_or(0, |number| number.to_string().len() + 1);
        let bars = columns.iter().filter_map(|column| column.bars.as_ref());
        let lanes: usize = bars.map(|bars| bars.width() + MARGIN_OF_LANES).sum();
        let texts = columns.len();
        format!("--live:{live}ch;--number:{number}ch;--texts:{texts};--lanes:{lanes}px")
    }

    /// A line's text, with the value that each part stands for.
    fn words(&self, listing: &Listing, line: &Line) -> Vec<(String, Option<VReg>)> {
        let (operands, values) = (Vec::from_iter(line.op.operands()), listing.values_at(line));
        let name = &listing.names[line.block];
        let label = (line.position == 0 && name.contains('.')).then(|| (format!("{name}: "), None));
        let parts =
            pieces(self.explanation.program, line.op)
                .into_iter()
                .map(|piece| match piece {
                    Piece::Text(text) => (text, None),
                    Piece::Operand(at) => (self.layout.names.operand(*operands[at]), values[at]),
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
                p id=[heat.map(|_| anchor(column.nth, line))] class=[heat] title=[self.tooltip(line)] style=(top(line.row, rows)) {
                    (self.line(column, line))
                }
            }
        }
    }

    fn tooltip(&self, line: &Line) -> Option<String> {
        let position = line.source.map(|it| self.layout.source.position(it));
        match (position, line.op.origin) {
            (Some(position), Origin::Inserted(_, why)) => {
                Some(format!("{position}: {}", describe(why)))
            }
            (None, Origin::Inserted(_, why)) => Some(describe(why).to_owned()),
            (position, _) => position,
        }
    }

    fn line(&self, column: &Column, line: &Line) -> Markup {
        let Layout { source, names, .. } = self.layout;
        let is_added = matches!(line.op.origin, Origin::Inserted(..));
        let moved = column.listing.values_at(line).first().copied().flatten();
        html! {
            @if let Some(it) = line.source { i.foreign[Some(it.file) != self.own_file] { (it.number) } }
            @else if self.own_file.is_some() { i {} }
            @if line.executed.times != self.entered[line.section] { small { "×" (grouped(line.executed.times)) } " " }
            @for (text, value) in self.words(column.listing, line) {
                @if let Some(value) = value {
                    b class=(value) { (text) }
                    @if column.nth == 0 { @if let Some(name) = source.variable(value) { var { (name) } } }
                } @else { (text) }
            }
            @if let Some(value) = moved.filter(|_| is_added) {
                " " small { (names.value(value)) }
                @if let Some(name) = source.variable(value) { var { (name) } }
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
                p style=(top(line.row, rows)) {
                    (grouped(line.executed.times)) span.over[is_over] { (live[Class::Int]) "/" (live[Class::Float]) }
                }
            }
        }
    }
}
