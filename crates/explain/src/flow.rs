//! The control-flow graph, drawn down the side of a table of what each block costs.

use maud::{Markup, html};
use spillway_ir::analysis::{Cfg, Loops};
use spillway_ir::{BlockId, EntityRef};

use crate::listing::Layout;
use crate::{Explanation, difference, grouped};

/// In pixels, as `page.css` has it.
const ROW_HEIGHT: usize = 26;
const BOX_WIDTH: usize = 52;
const LANE_WIDTH: usize = 9;
/// Further edges share lanes.
const MOST_LANES: usize = 24;

struct Arrow {
    from: BlockId,
    to: BlockId,
    times: u64,
    /// From 1. An edge to the next block needs none.
    lane: usize,
}

impl Arrow {
    fn is_backward(&self) -> bool {
        self.to <= self.from
    }
}

pub(crate) fn blocks(explanation: &Explanation, layout: &Layout) -> Markup {
    let (input, listings) = (explanation.input, &layout.listings);
    let loops = Loops::new(input, &Cfg::new(input));
    let reference = usize::from(listings.len() > 2);
    let entered = layout
        .input()
        .lines
        .iter()
        .filter(|line| line.position == 0);
    html! {
        div.scroll role="region" aria-label="The blocks" { div.flow {
            (graph(explanation))
            table {
                thead { tr {
                    th.name { "Block" } th { "Loop depth" } th { "Entered" }
                    @for listing in listings { th { (listing.label) } }
                    @for listing in &listings[reference + 1..] {
                        th { "Difference" @if listings.len() > 3 { ": " (listing.label) } }
                    }
                } }
                tbody { @for line in entered {
                    @let costs = Vec::from_iter(listings.iter().map(|it| it.by_section[line.block].cost(explanation.weights)));
                    tr {
                        td.name { a href={ "#" (line.block) } { (line.block) } }
                        td { (loops.depth(line.block)) }
                        td { (grouped(line.executed.times)) }
                        @for &cost in &costs { td { (grouped(cost)) } }
                        @for &cost in &costs[reference + 1..] {
                            td.worse[cost > costs[reference]].better[cost < costs[reference]] { (difference(costs[reference], cost)) }
                        }
                    }
                } }
            }
        } }
    }
}

/// Backward edges run up the left, and forward ones down the right. Gives the lanes of each side too.
fn route(explanation: &Explanation) -> (Vec<Arrow>, [usize; 2]) {
    let mut arrows = Vec::new();
    for (from, block) in &explanation.input.blocks {
        arrows.extend(block.successors.iter().map(|edge| Arrow {
            times: edge.origin.map_or(0, |id| explanation.frequencies.edge(id)),
            to: edge.target,
            lane: 0,
            from,
        }));
    }
    // An edge that lies within another ends first, and so gets the inner lane.
    arrows.sort_by_key(|it| (it.from.max(it.to), std::cmp::Reverse(it.from.min(it.to))));
    let mut ends: [Vec<BlockId>; 2] = Default::default();
    for arrow in arrows
        .iter_mut()
        .filter(|it| it.to.index() != it.from.index() + 1)
    {
        let ends = &mut ends[usize::from(!arrow.is_backward())];
        let (start, end) = (arrow.from.min(arrow.to), arrow.from.max(arrow.to));
        let lane = ends
            .iter()
            .position(|&taken| taken < start)
            .unwrap_or(ends.len().min(MOST_LANES - 1));
        ends.resize(ends.len().max(lane + 1), end);
        (ends[lane], arrow.lane) = (end, lane + 1);
    }
    (arrows, ends.map(|side| side.len()))
}

fn graph(explanation: &Explanation) -> Markup {
    let (arrows, [back, forward]) = route(explanation);
    let left = (back + 1) * LANE_WIDTH;
    let (right, blocks) = (left + BOX_WIDTH, &explanation.input.blocks);
    let middle = |block: BlockId| (block.index() + 1) * ROW_HEIGHT + ROW_HEIGHT / 2;
    let path = |arrow: &Arrow| {
        let (from, to, reach) = (
            middle(arrow.from),
            middle(arrow.to),
            arrow.lane * LANE_WIDTH + 4,
        );
        match arrow.lane {
            0 => format!("M{} {}V{}", left + BOX_WIDTH / 2, from + 7, to - 7),
            _ if arrow.is_backward() => {
                format!("M{left} {}H{}V{}H{left}", from + 3, left - reach, to - 3)
            }
            _ => format!("M{right} {}H{}V{}H{right}", from + 3, right + reach, to - 3),
        }
    };
    let most = arrows.iter().map(|arrow| arrow.times).max().unwrap_or(0);
    html! {
        svg width=(right + (forward + 1) * LANE_WIDTH) height=((blocks.len() + 1) * ROW_HEIGHT) role="img" aria-label="The control-flow graph" {
            marker #tip viewBox="0 0 6 6" refX="6" refY="3" markerWidth="6" markerHeight="6" markerUnits="userSpaceOnUse" orient="auto" {
                path d="M0 0L6 3L0 6Z" {}
            }
            @for arrow in &arrows {
                path.edge.never[arrow.times == 0].hot[arrow.times > most / 10] d=(path(arrow)) {
                    title { (arrow.from) " to " (arrow.to) ": " (grouped(arrow.times)) " times" }
                }
            }
            @for block in blocks.keys() {
                rect x=(left) y=(middle(block) - 7) width=(BOX_WIDTH) height="14" rx="3" {}
                text x=(left + BOX_WIDTH / 2) y=(middle(block) + 4) { (block) }
            }
        }
    }
}
