//! The registers that the input's live values would take, against those that there are.

use std::cmp::Reverse;

use maud::{Markup, html};
use spillway_ir::analysis::each_pressure;
use spillway_ir::{BlockId, Class, Machine, PerClass, PrimaryMap, Routine};

use crate::listing::{Line, Listing};

const WIDTH: usize = 900;
const HEIGHT: u32 = 110;

pub(crate) struct Pressure {
    /// Just before each operation.
    live: PrimaryMap<BlockId, Vec<PerClass<u32>>>,
    /// The registers that can hold values.
    pub(crate) room: PerClass<u32>,
}

impl Pressure {
    pub(crate) fn new(input: &Routine, machine: Machine) -> Self {
        let blank = input
            .blocks
            .values()
            .map(|block| vec![PerClass::default(); block.ops.len()]);
        let mut live: PrimaryMap<_, _> = blank.collect();
        each_pressure(
            input,
            |ty| machine.width(ty),
            |block, position, pressure| live[block][position] = pressure,
        );
        Self {
            live,
            room: PerClass::from_fn(|class| machine.allocatable(class).len()),
        }
    }

    /// At a line of the input.
    pub(crate) fn at(&self, line: &Line) -> PerClass<u32> {
        self.live[line.block][line.position]
    }

    pub(crate) fn peak_in(&self, block: BlockId, class: Class) -> u32 {
        self.live[block]
            .iter()
            .map(|live| live[class])
            .max()
            .unwrap_or(0)
    }

    /// One for each class that the routine uses.
    pub(crate) fn charts(&self, input: &Listing) -> Markup {
        html! {
            @for class in Class::ALL {
                @let highest = input.lines.iter().min_by_key(|line| Reverse(self.at(line)[class]));
                @if let Some(line) = highest.filter(|line| self.at(line)[class] > 0) {
                    @let peak = self.at(line)[class];
                    figure {
                        figcaption {
                            "The " (class) " values take up to " (peak) " registers, in "
                            a href={ "#" (line.section) } { (line.section) } ". The machine has " (self.room[class]) " for them."
                        }
                        (self.chart(input, class, peak))
                    }
                }
            }
        }
    }

    fn chart(&self, input: &Listing, class: Class, peak: u32) -> Markup {
        let (room, top) = (self.room[class], peak.max(self.room[class]));
        let y = |live: u32| 8 + u64::from(top - live) * u64::from(HEIGHT - 10) / u64::from(top);
        // A step stands for the highest of its operations, so no peak is lost.
        let steps = input.lines.chunks(input.lines.len().div_ceil(WIDTH));
        let count = steps.len();
        let heights = Vec::from_iter(
            steps.map(|lines| lines.iter().map(|it| self.at(it)[class]).max().unwrap_or(0)),
        );
        let outline = |floor: u32| {
            let step = |(nth, &live): (usize, &u32)| {
                format!("V{}H{}", y(live.max(floor)), (nth + 1) * WIDTH / count)
            };
            format!(
                "M0 {0}{1}V{0}Z",
                y(floor),
                String::from_iter(heights.iter().enumerate().map(step))
            )
        };
        html! {
            // Only the chart is stretched, so that the labels keep their size.
            div.pressure {
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } height=(HEIGHT) preserveAspectRatio="none" role="img" aria-label={ "Pressure of " (class) " values, operation by operation" } {
                    path.fits d=(outline(0)) {}
                    path.excess d=(outline(room)) {}
                    path.limit d={ "M0 " (y(room)) "H" (WIDTH) } {}
                }
                svg width="90" height=(HEIGHT) {
                    text x="6" y=(y(room) + 4) { (room) " registers" }
                    @if y(room) > y(peak) + 12 { text x="6" y=(y(peak) + 4) { (peak) " live" } }
                }
            }
        }
    }
}
