//! Live ranges as bars: a lane for each register in use, and one for all of memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use maud::{Markup, html};
use spillway_ir::{Class, EntityRef, Machine, Operand, Place, Reg, VReg};

use crate::code::ROW_HEIGHT;
use crate::listing::{Layout, Line, Listing};
use crate::names::Names;
use crate::values::{Location, location};

/// In pixels: what a lane's label takes. The labels of narrower lanes stand in tiers.
const LABEL_WIDTH: usize = 12;
/// The most lanes whose labels stand in one tier, and in two. So two allocators fit at 1,280 pixels.
const MOST_LANES: [usize; 2] = [10, 32];
/// In pixels, at the size that `page.css` gives the labels.
const LETTER_WIDTH: usize = 6;
const COLOURS: usize = 8;

/// One value's stay in one place. Heights are in half rows, since it begins and ends mid-line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Bar {
    place: Operand,
    value: VReg,
    top: usize,
    bottom: usize,
    /// What it was written as, if a coalesced copy has renamed it since.
    first_name: Option<VReg>,
}

pub(crate) struct Bars {
    bars: Vec<Bar>,
    lanes: Vec<(Class, Reg)>,
    /// In pixels.
    lane_width: usize,
    machine: Machine,
}

impl Bars {
    pub(crate) fn new(listing: &Listing, layout: &Layout, machine: Machine) -> Self {
        let mut bars = Vec::new();
        let mut order = Vec::from_iter(0..listing.lines.len());
        order.sort_by_key(|&at| (listing.lines[at].block, listing.lines[at].position));
        for block in order.chunk_by(|&a, &b| listing.lines[a].block == listing.lines[b].block) {
            trace(block, listing, layout, &mut bars);
        }
        bars.sort_unstable();
        bars.dedup_by(|next, bar| {
            let goes_on = (next.place, next.value, next.top) == (bar.place, bar.value, bar.bottom);
            if goes_on {
                bar.bottom = next.bottom;
            }
            goes_on
        });
        let mut lanes = BTreeSet::new();
        for Operand { place, ty } in bars.iter().map(|bar| bar.place) {
            if let Place::Register(Reg(first)) = place {
                lanes
                    .extend((0..machine.width(ty) as u8).map(|nth| (ty.class(), Reg(first + nth))));
            }
        }
        let tiers = 1 + MOST_LANES.partition_point(|&most| most < lanes.len());
        Self {
            lane_width: LABEL_WIDTH / tiers,
            bars,
            lanes: lanes.into_iter().collect(),
            machine,
        }
    }

    /// In pixels, with memory's lane.
    pub(crate) fn width(&self) -> usize {
        self.lanes.len() * self.lane_width + 2 * LABEL_WIDTH
    }

    pub(crate) fn heading(&self, names: &Names) -> Markup {
        const MEMORY: &str = "mem";
        let labels = Vec::from_iter(
            self.lanes
                .iter()
                .map(|&(class, reg)| names.register(class, reg)),
        );
        let longest = labels
            .iter()
            .map(|label| label.chars().count())
            .fold(MEMORY.len(), usize::max);
        let (tiers, tier_height) = (LABEL_WIDTH / self.lane_width, (longest + 1) * LETTER_WIDTH);
        let height = tiers * tier_height + 2;
        let label = |text: &str, x: usize, tier: usize| {
            let y = height - tier * tier_height - 2;
            html! {
                @if tier > 0 { path d={ "M" (x) " " (y + 1) "V" (height) } {} }
                text transform={ "translate(" (x + 3) " " (y) ") rotate(-90)" } { (text) }
            }
        };
        html! {
            svg.lanes width=(self.width()) data-memory=(self.stays_in_memory()) height=(height) aria-hidden="true" {
                @for (lane, text) in labels.iter().enumerate() {
                    (label(text, lane * self.lane_width + self.lane_width / 2 - 1, lane % tiers))
                }
                (label(MEMORY, self.width() - 9, 0))
            }
        }
    }

    /// Each as `TOP BOTTOM VALUE`, in pixels. The script draws the chosen value's: to draw them all
    /// in every chunk would be quadratic.
    fn stays_in_memory(&self) -> String {
        let stays = self.bars.iter().filter(|bar| bar.place.is_slot());
        let stays = stays.map(|bar| {
            format!(
                "{} {} {}",
                bar.top * ROW_HEIGHT / 2,
                bar.bottom * ROW_HEIGHT / 2,
                bar.names()
            )
        });
        Vec::from_iter(stays).join(",")
    }

    pub(crate) fn draw(&self, rows: &Range<usize>, names: &Names) -> Markup {
        let (start, end) = (2 * rows.start, 2 * rows.end);
        html! {
            svg.bars width=(self.width()) height=(rows.len() * ROW_HEIGHT) aria-hidden="true" {
                @for bar in self.bars.iter().filter(|bar| bar.top < end && start < bar.bottom && !bar.place.is_slot()) {
                    @let (top, bottom) = (bar.top.max(start) - start, bar.bottom.min(end) - start);
                    @let (lane, width) = (self.lane(bar.place), self.machine.width(bar.place.ty) as usize);
                    // A gap tells a range from the next in its register.
                    @let gap = usize::from(bar.bottom < end) * 2;
                    rect class={ (bar.names()) " c" (bar.value.index() % COLOURS) } x=(lane * self.lane_width) y=(top * ROW_HEIGHT / 2)
                        width=(width * self.lane_width - self.lane_width.div_ceil(6)) height=((bottom - top) * ROW_HEIGHT / 2 - gap) {
                        title { (names.value(bar.value)) " in " (names.operand(bar.place)) }
                    }
                }
            }
        }
    }

    /// How many bars cover the half row that begins at `height`.
    #[cfg(test)]
    pub(crate) fn in_place_at(&self, place: Operand, height: usize) -> usize {
        let covers = |bar: &&Bar| {
            location(bar.place) == location(place) && (bar.top..bar.bottom).contains(&height)
        };
        self.bars.iter().filter(covers).count()
    }

    fn lane(&self, register: Operand) -> usize {
        let own = (register.ty.class(), register.place);
        self.lanes
            .partition_point(|&(class, reg)| (class, Place::Register(reg)) < own)
    }
}

impl Bar {
    /// As classes.
    fn names(&self) -> String {
        let first = self.first_name.map_or(String::new(), |it| format!(" {it}"));
        format!("{}{first}", self.value)
    }
}

/// Walks one block backwards. `block` lists its lines, which may lie in several sections.
fn trace(block: &[usize], listing: &Listing, layout: &Layout, bars: &mut Vec<Bar>) {
    let lines = &listing.lines;
    let neighbour =
        |at: Option<usize>, line: &Line| lines.get(at?).filter(|it| it.section == line.section);
    let opened = |(place, value), bottom| Bar {
        place,
        value,
        top: bottom,
        bottom,
        first_name: None,
    };
    let live_out = listing.values.live_out[lines[block[0]].block].iter();
    let mut open =
        BTreeMap::<Location, Bar>::from_iter(live_out.map(|(&at, &need)| (at, opened(need, 0))));
    let mut close =
        |bar: &Bar, top| bars.extend((top < bar.bottom).then(|| Bar { top, ..bar.clone() }));
    for part in block.chunk_by(|a, b| a + 1 == *b).rev() {
        let (first, last) = (part[0], part[part.len() - 1]);
        let above = neighbour(first.checked_sub(1), &lines[first]);
        let top = above.map_or(layout.sections[lines[first].section].start, |it| it.row + 1);
        let below = neighbour(Some(last + 1), &lines[last]);
        let bottom = below.map_or(layout.sections[lines[last].section].end, |_| {
            lines[last].row + 1
        });
        open.values_mut().for_each(|bar| bar.bottom = 2 * bottom);
        for line in lines[first..=last].iter().rev() {
            let (middle, (read, written)) = (
                2 * line.row + 1,
                listing.values_at(line).split_at(line.op.uses.len()),
            );
            for (&def, &name) in line.op.defs.iter().zip(written) {
                if let Some(mut bar) = open.remove(&location(def)) {
                    bar.first_name = name.filter(|&name| name != bar.value);
                    close(&bar, middle);
                }
            }
            for (used, value) in line
                .op
                .uses
                .iter()
                .zip(read)
                .filter_map(|(&used, it)| Some((used, (*it)?)))
            {
                let bar = open
                    .entry(location(used))
                    .or_insert(opened((used, value), middle));
                if bar.value != value {
                    close(
                        &std::mem::replace(bar, opened((used, value), middle)),
                        middle,
                    );
                }
            }
        }
        open.values().for_each(|bar| close(bar, 2 * top));
    }
}
