//! Runs a program through a simulated local memory. A resident block is read and written there
//! alone, so a copy that the plan lacks, or an overlap, changes what the program loads.

use std::ops::Range;

use spillway_interp::Watcher;
use spillway_ir::EntityRef;

use super::declarations::{Declarations, mix};
use super::{BlockId, Copying, Latencies, Plan};

/// What the local memory holds at first.
const RUBBISH: u8 = 0xa5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Replayed {
    pub latency: u64,
    /// As [`super::Flow::loaded`].
    pub loaded: u64,
}

pub struct Replay<'a> {
    plan: &'a Plan,
    latencies: Latencies,
    declarations: Declarations,
    local: Vec<u8>,
    pub totals: Replayed,
}

impl<'a> Replay<'a> {
    pub fn new(plan: &'a Plan, latencies: Latencies) -> Self {
        let local = vec![RUBBISH; plan.capacity as usize];
        Self {
            plan,
            latencies,
            declarations: Declarations::default(),
            local,
            totals: Replayed::default(),
        }
    }

    fn copy(&mut self, id: BlockId, copy: Copying, memory: &mut [u8]) {
        // A run that has gone wrong may not have declared it.
        let Some(block) = self.declarations.blocks.get(id) else {
            return;
        };
        let (home, capacity) = (
            &mut memory[block.address..][..block.size as usize],
            self.local.len(),
        );
        let cells = |offset: u64| {
            (0..block.size as usize).map(move |nth| (offset as usize + nth) % capacity)
        };
        let (from, to, latency) = match copy {
            Copying::Spill { from } => (Some(from), None, self.latencies.spill),
            Copying::Move { from, to } => (Some(from), Some(to), self.latencies.moving),
            Copying::Reload { to } => (None, Some(to), self.latencies.reload),
        };
        let bytes = from.map_or_else(
            || home.to_vec(),
            |from| cells(from).map(|cell| self.local[cell]).collect(),
        );
        match to {
            Some(to) => cells(to)
                .zip(bytes)
                .for_each(|(cell, byte)| self.local[cell] = byte),
            None => home.copy_from_slice(&bytes),
        }
        self.totals.latency += latency.of(block.size);
    }

    /// Pays for an access. Gives the cell of local memory for each of its bytes that is there.
    fn route(&mut self, range: Range<usize>) -> [Option<usize>; 8] {
        let (mut cells, layout) = (
            [None; 8],
            self.plan.layouts.get(self.declarations.point.index()),
        );
        for (nth, (block, part)) in self.declarations.parts(range.clone()).enumerate() {
            let offset = layout.and_then(|layout| layout.get(&block));
            if nth == 0 && self.declarations.is_in_kernel {
                self.totals.latency += offset.map_or(self.latencies.main, |_| self.latencies.local);
            }
            for address in part {
                let cell = |&offset: &u64| {
                    (offset as usize + address - self.declarations.blocks[block].address)
                        % self.local.len()
                };
                cells[address - range.start] = offset.map(cell);
            }
        }
        cells
    }
}

impl Watcher for Replay<'_> {
    fn call(&mut self, name: &str, arguments: &[u64], memory: &mut [u8]) {
        let edge = self
            .declarations
            .call(name, arguments, memory)
            .map(|left| (left, self.declarations.point));
        for &(block, copy) in edge
            .and_then(|edge| self.plan.copies.get(&edge))
            .into_iter()
            .flatten()
        {
            self.copy(block, copy, memory);
        }
    }

    fn load(&mut self, range: Range<usize>, value: &mut [u8; 8]) {
        for (byte, cell) in value.iter_mut().zip(self.route(range)) {
            *byte = cell.map_or(*byte, |cell| self.local[cell]);
        }
        self.totals.loaded = mix(self.totals.loaded, u64::from_le_bytes(*value));
    }

    fn store(&mut self, range: Range<usize>, value: &[u8], memory: &mut [u8]) {
        for ((address, &byte), cell) in range.clone().zip(value).zip(self.route(range)) {
            *cell.map_or(&mut memory[address], |cell| &mut self.local[cell]) = byte;
        }
    }

    fn foreign(&mut self, _: Range<usize>) {}
}
