//! The input and its allocations as columns of lines, with each input operation on one row.
//!
//! A *section* is a block of the input, with the code that was added in it and on its outgoing
//! edges. Its first row is a heading, and a row of source text comes before each run of operations
//! from one source line.

use std::collections::BTreeMap;
use std::ops::Range;

use spillway_ir::{
    Block, BlockId, BlockOrigin, Counts, EdgeId, EntityRef, Executed, Op, OpId, PrimaryMap,
    Routine, SecondaryMap, SourceLine, VReg,
};

use crate::Explanation;
use crate::names::Names;
use crate::served::served;
use crate::source::Source;
use crate::values::{Values, origin};

pub(crate) struct Line<'a> {
    pub(crate) op: &'a Op,
    /// Where it is in its own routine.
    pub(crate) block: BlockId,
    pub(crate) position: usize,
    pub(crate) section: BlockId,
    pub(crate) row: usize,
    pub(crate) executed: Executed,
    /// That of the input operation which it is or serves.
    pub(crate) source: Option<SourceLine>,
    /// The input operation whose row it shares.
    anchor: Option<OpId>,
}

pub(crate) struct Listing<'a> {
    pub(crate) label: &'a str,
    pub(crate) routine: &'a Routine,
    /// By row.
    pub(crate) lines: Vec<Line<'a>>,
    pub(crate) values: Values,
    /// What each of its blocks is called here: `L3` if it opens that section, and else `L3.1` and so on.
    pub(crate) names: SecondaryMap<BlockId, String>,
    pub(crate) by_section: SecondaryMap<BlockId, Counts>,
    pub(crate) total: Counts,
}

pub(crate) struct Layout<'a> {
    /// The input's comes first.
    pub(crate) listings: Vec<Listing<'a>>,
    pub(crate) sections: PrimaryMap<BlockId, Range<usize>>,
    /// The rows that show a line of the source.
    pub(crate) source_rows: BTreeMap<usize, SourceLine>,
    pub(crate) source: Source<'a>,
    pub(crate) names: Names,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(explanation: &Explanation<'a>) -> Self {
        let input = explanation.input;
        let homes = Homes::new(input);
        let allocated = explanation
            .allocations
            .iter()
            .map(|it| (it.label.as_str(), &it.routine));
        let all = [("Before allocation", input)].into_iter().chain(allocated);
        let mut listings =
            Vec::from_iter(all.map(|named| Listing::new(named, explanation, &homes)));
        let (mut placed, mut row) = (vec![0; listings.len()], 0);
        let (mut sections, mut source_rows) = (PrimaryMap::new(), BTreeMap::new());
        let source = Source(explanation.debug_info);
        for (section, block) in &input.blocks {
            let start = row;
            row += 1;
            let mut last_shown = None;
            // Each turn places one input operation with what was added before it, and the last what follows them all.
            for anchor in block.ops.iter().map(origin).chain([None]) {
                let source_line = anchor.and_then(|id| source.line_of(id));
                if let Some(line) = source_line.filter(|_| source_line != last_shown) {
                    source_rows.insert(row, line);
                    (last_shown, row) = (source_line, row + 1);
                }
                let takes = Vec::from_iter(listings.iter().zip(&placed).map(|(listing, &from)| {
                    let rest = listing.lines[from..]
                        .iter()
                        .take_while(|line| line.section == section);
                    let added = rest
                        .clone()
                        .take_while(|line| line.anchor.is_none())
                        .count();
                    match rest.clone().nth(added) {
                        _ if anchor.is_none() => added,
                        Some(next) if next.anchor == anchor => added + 1,
                        _ => 0,
                    }
                }));
                let height = takes.iter().copied().max().unwrap_or(0);
                for ((listing, from), take) in listings.iter_mut().zip(&mut placed).zip(takes) {
                    let first = if anchor.is_some() {
                        row + height - take
                    } else {
                        row
                    };
                    for (line, row) in listing.lines[*from..*from + take].iter_mut().zip(first..) {
                        line.row = row;
                    }
                    *from += take;
                }
                row += height;
            }
            sections.push(start..row);
        }
        Self {
            names: Names::new(explanation.machine),
            listings,
            sections,
            source_rows,
            source,
        }
    }

    pub(crate) fn input(&self) -> &Listing<'a> {
        &self.listings[0]
    }

    pub(crate) fn allocations(&self) -> &[Listing<'a>] {
        &self.listings[1..]
    }

    pub(crate) fn rows(&self) -> usize {
        self.sections.values().last().map_or(0, |rows| rows.end)
    }
}

/// The block of each of the input's operations, and the source of each of its edges.
struct Homes {
    ops: PrimaryMap<OpId, BlockId>,
    edges: PrimaryMap<EdgeId, BlockId>,
}

impl Homes {
    fn new(input: &Routine) -> Self {
        let blocks = || input.blocks.iter();
        Self {
            ops: blocks()
                .flat_map(|(id, block)| block.ops.iter().map(move |_| id))
                .collect(),
            edges: blocks()
                .flat_map(|(id, block)| block.targets().map(move |_| id))
                .collect(),
        }
    }

    /// Added code goes with the next input operation in its block, or else with the last.
    fn sections(&self, block: &Block) -> Vec<BlockId> {
        let own = |op: &Op| origin(op).map(|id| self.ops[id]);
        let onward = block.successors.iter().find_map(|edge| edge.origin);
        let mut section = block
            .ops
            .iter()
            .rev()
            .find_map(own)
            .unwrap_or(match block.origin {
                BlockOrigin::Input(id) => id,
                BlockOrigin::Edge(edge) => self.edges[edge],
                BlockOrigin::New => onward.map_or(BlockId::new(0), |edge| self.edges[edge]),
            });
        let mut all = Vec::from_iter(block.ops.iter().rev().map(|op| {
            section = own(op).unwrap_or(section);
            section
        }));
        all.reverse();
        all
    }
}

impl<'a> Listing<'a> {
    fn new(
        (label, routine): (&'a str, &'a Routine),
        explanation: &Explanation,
        homes: &Homes,
    ) -> Self {
        let executed = explanation.frequencies.count_each(routine);
        // Each block's part of each section, in the input's order. Edge code has no place in it, and goes last.
        let mut parts = BTreeMap::<_, Vec<Line>>::new();
        for (block, code) in &routine.blocks {
            let sections = homes.sections(code);
            let served = served(&code.ops);
            let source_of = |position: usize, section: BlockId| {
                // A block on an edge serves the branch that leads to it.
                let branch = || origin(explanation.input.blocks[section].ops.last()?);
                Source(explanation.debug_info).line_of(served[position].or_else(branch)?)
            };
            let mut positions = 0..;
            for part in sections.chunk_by(|a, b| a == b) {
                let lines =
                    Vec::from_iter(part.iter().zip(&mut positions).map(|(&section, position)| {
                        Line {
                            op: &code.ops[position],
                            executed: executed[block][position],
                            anchor: origin(&code.ops[position]),
                            source: source_of(position, section),
                            row: 0,
                            block,
                            position,
                            section,
                        }
                    }));
                let first = lines.iter().filter_map(|line| line.anchor).min();
                parts
                    .entry((part[0], first.is_none(), first))
                    .or_default()
                    .extend(lines);
            }
        }
        let mut listing = Self {
            lines: parts.into_values().flatten().collect(),
            values: Values::find(explanation.input, routine),
            names: SecondaryMap::new(),
            by_section: SecondaryMap::new(),
            total: Counts::default(),
            label,
            routine,
        };
        listing.survey();
        listing
    }

    fn survey(&mut self) {
        // Reordered operations share the rows that they would have had, in their new order.
        let mut anchors = Vec::from_iter(self.lines.iter().filter_map(|line| line.anchor));
        anchors.sort_unstable();
        for (own, sorted) in self
            .lines
            .iter_mut()
            .filter_map(|line| line.anchor.as_mut())
            .zip(anchors)
        {
            *own = sorted;
        }
        for section in self.lines.chunk_by(|a, b| a.section == b.section) {
            let mut others = 0;
            for (nth, line) in section.iter().enumerate() {
                self.by_section[line.section] += line.executed.counts;
                self.total += line.executed.counts;
                if line.position == 0 && nth == 0 {
                    self.names[line.block] = line.section.to_string();
                } else if line.position == 0 {
                    others += 1;
                    self.names[line.block] = format!("{}.{others}", line.section);
                }
            }
        }
    }

    /// One for each of [`Op::operands`].
    pub(crate) fn values_at(&self, line: &Line) -> &[Option<VReg>] {
        &self.values.named[line.block][line.position]
    }

    pub(crate) fn within(&self, rows: &Range<usize>) -> &[Line<'a>] {
        let first_from = |row| self.lines.partition_point(|line| line.row < row);
        &self.lines[first_from(rows.start)..first_from(rows.end)]
    }
}
