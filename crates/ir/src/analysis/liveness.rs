//! Live variables, 64 at a time.
//!
//! Only a variable that some block reads before writing can be live between blocks. Each word of
//! those is carried back from its uses through just the blocks where one of them is live, so the
//! work is bounded by the answer, however many blocks and variables there are.

use cranelift_entity::entity_impl;

use super::{Cfg, Lists, SparseSet};
use crate::{BlockId, EntityRef, Operand, PerClass, Routine, Type, VReg};

#[derive(Clone, Copy, PartialEq, Eq)]
struct WordId(u32);
entity_impl!(WordId);

/// Sixty-four of [`Liveness::globals`].
#[derive(Clone, Copy, Debug)]
struct Word {
    index: u32,
    bits: u64,
}

/// The variables that are live at the ends of each reachable block.
#[derive(Clone, Debug)]
pub struct Liveness<V = VReg> {
    /// Those that are live anywhere between blocks, ascending.
    globals: Vec<V>,
    /// Each variable's position among them, or [`LOCAL`].
    numbers: Vec<u32>,
    /// Which of them have several definitions.
    redefined: Vec<u64>,
    live_in: Lists<BlockId, Word>,
    live_out: Lists<BlockId, Word>,
}

const LOCAL: u32 = u32::MAX;

impl Liveness {
    pub fn new(routine: &Routine, cfg: &Cfg) -> Self {
        Self::of(routine, cfg, routine.vregs.len(), Operand::vreg)
    }
}

impl<V: EntityRef> Liveness<V> {
    /// Liveness of whatever `variable` picks out of operands: virtual registers, or slots.
    pub fn of(
        routine: &Routine,
        cfg: &Cfg,
        variables: usize,
        variable: impl Fn(Operand) -> Option<V>,
    ) -> Self {
        let Globals {
            globals,
            numbers,
            redefined,
            exposed,
            defined,
        } = Globals::new(Scan::new(routine, cfg, variables, variable));
        let mut solver = Solver::new(cfg);
        let [mut live_in, mut live_out] = [(); 2].map(|()| Vec::with_capacity(cfg.block_count()));
        for index in 0..redefined.len() as u32 {
            let word = WordId(index);
            solver.solve(&exposed[word], &defined[word], |block, ends| {
                let entry = |bits| (bits != 0).then_some((block, Word { index, bits }));
                live_in.extend(entry(ends.live_in));
                live_out.extend(entry(ends.live_out));
            });
        }
        Self {
            globals,
            numbers,
            redefined,
            live_in: Lists::group(cfg.block_count(), &live_in),
            live_out: Lists::group(cfg.block_count(), &live_out),
        }
    }

    /// In ascending order, as are the other lists.
    #[inline]
    pub fn live_in(&self, block: BlockId) -> impl Iterator<Item = V> {
        self.members(self.live_in[block].iter().copied())
    }

    #[inline]
    pub fn live_out(&self, block: BlockId) -> impl Iterator<Item = V> {
        self.members(self.live_out[block].iter().copied())
    }

    /// Those live into the block that have several definitions. Only they can need a φ.
    #[inline]
    pub fn redefined_in(&self, block: BlockId) -> impl Iterator<Item = V> {
        self.members(
            self.live_in[block]
                .iter()
                .map(|&Word { index, bits }| Word {
                    index,
                    bits: bits & self.redefined[index as usize],
                }),
        )
    }

    /// Those live out of `before` but not into `after`.
    #[inline]
    pub fn lost_between(&self, before: BlockId, after: BlockId) -> impl Iterator<Item = V> {
        self.members(difference(&self.live_out[before], &self.live_in[after]))
    }

    /// Those live into `after` but not out of `before`.
    #[inline]
    pub fn gained_between(&self, before: BlockId, after: BlockId) -> impl Iterator<Item = V> {
        self.members(difference(&self.live_in[after], &self.live_out[before]))
    }

    #[inline]
    pub fn is_live_in(&self, block: BlockId, variable: V) -> bool {
        self.contains(&self.live_in, block, variable)
    }

    #[inline]
    pub fn is_live_out(&self, block: BlockId, variable: V) -> bool {
        self.contains(&self.live_out, block, variable)
    }

    #[inline]
    fn contains(&self, sets: &Lists<BlockId, Word>, block: BlockId, variable: V) -> bool {
        let number = self.numbers.get(variable.index()).copied().unwrap_or(LOCAL);
        number != LOCAL && bits_at(&sets[block], number / 64) >> (number % 64) & 1 == 1
    }

    #[inline]
    fn members(&self, mut words: impl Iterator<Item = Word>) -> impl Iterator<Item = V> {
        let mut word = Word { index: 0, bits: 0 };
        std::iter::from_fn(move || {
            while word.bits == 0 {
                word = words.next()?;
            }
            let lowest = word.bits.trailing_zeros();
            word.bits &= word.bits - 1;
            Some(self.globals[(word.index * 64 + lowest) as usize])
        })
    }
}

#[inline]
fn bits_at(words: &[Word], index: u32) -> u64 {
    let found = words.binary_search_by_key(&index, |word| word.index);
    found.map_or(0, |at| words[at].bits)
}

#[inline]
fn difference(words: &[Word], without: &[Word]) -> impl Iterator<Item = Word> {
    words.iter().map(|&Word { index, bits }| Word {
        index,
        bits: bits & !bits_at(without, index),
    })
}

/// The values that are live along each edge, summed over the edges. `None` as soon as that is over
/// `limit`. No sets are kept, so it is safe on a routine whose [`Liveness`] would fill the memory.
pub fn live_along_edges(routine: &Routine, cfg: &Cfg, limit: u64) -> Option<u64> {
    let scan = Scan::new(routine, cfg, routine.vregs.len(), Operand::vreg);
    let (problem, mut solver) = (Globals::<VReg>::new(scan), Solver::new(cfg));
    let mut words = (0..problem.redefined.len()).map(WordId::new);
    words.try_fold(0, |mut total, word| {
        let (exposed, defined) = (&problem.exposed[word], &problem.defined[word]);
        solver.solve(exposed, defined, |block, ends| {
            total += u64::from(ends.live_in.count_ones()) * cfg.incoming(block).len() as u64;
        });
        (total <= limit).then_some(total)
    })
}

/// The variables that can be live between blocks, numbered as in [`Liveness`].
struct Globals<V> {
    globals: Vec<V>,
    numbers: Vec<u32>,
    redefined: Vec<u64>,
    /// Those of [`Scan`] by word, as pairs of a rank and a bit.
    exposed: Lists<WordId, (usize, u64)>,
    defined: Lists<WordId, (usize, u64)>,
}

impl<V: EntityRef> Globals<V> {
    fn new(scan: Scan) -> Self {
        let variables = scan.definitions.len();
        let (mut globals, mut numbers) = (
            Vec::with_capacity(scan.exposed.len().min(variables)),
            vec![LOCAL; variables],
        );
        scan.exposed.iter().for_each(|&(_, v)| numbers[v] = 0);
        for (v, number) in numbers.iter_mut().enumerate().filter(|(_, n)| **n != LOCAL) {
            *number = globals.len() as u32;
            globals.push(V::new(v));
        }
        let mut redefined = vec![0; globals.len().div_ceil(64)];
        for (number, v) in globals.iter().enumerate() {
            redefined[number / 64] |= u64::from(scan.definitions[v.index()] > 1) << (number % 64);
        }
        let by_word = |mut found: Vec<(u32, usize)>| {
            found.retain(|&(_, v)| numbers[v] != LOCAL);
            let bits = found.iter().map(|&(rank, v)| {
                (
                    WordId(numbers[v] / 64),
                    (rank as usize, 1 << (numbers[v] % 64)),
                )
            });
            Lists::group_all(redefined.len(), bits)
        };
        Self {
            exposed: by_word(scan.exposed),
            defined: by_word(scan.defined),
            globals,
            numbers,
            redefined,
        }
    }
}

/// What each block does by itself, as pairs of its rank and a variable's index.
struct Scan {
    /// Read before any write in the block.
    exposed: Vec<(u32, usize)>,
    defined: Vec<(u32, usize)>,
    /// How many each variable has.
    definitions: Vec<u32>,
}

impl Scan {
    fn new<V: EntityRef>(
        routine: &Routine,
        cfg: &Cfg,
        variables: usize,
        variable: impl Fn(Operand) -> Option<V>,
    ) -> Self {
        let mut scan = Self {
            exposed: Vec::with_capacity(2 * variables),
            defined: Vec::with_capacity(2 * variables),
            definitions: vec![0; variables],
        };
        let mut seen_in = vec![u32::MAX; variables];
        for (&block, rank) in cfg.order().iter().zip(0..) {
            for op in &routine.blocks[block].ops {
                for used in op.uses.iter().filter_map(|&operand| variable(operand)) {
                    if std::mem::replace(&mut seen_in[used.index()], rank) != rank {
                        scan.exposed.push((rank, used.index()));
                    }
                }
                for def in op.defs.iter().filter_map(|&operand| variable(operand)) {
                    seen_in[def.index()] = rank;
                    scan.defined.push((rank, def.index()));
                    scan.definitions[def.index()] += 1;
                }
            }
        }
        scan
    }
}

/// One word of variables in one block.
#[derive(Clone, Copy, Default)]
struct Ends {
    live_in: u64,
    live_out: u64,
    defined: u64,
}

/// Its tables are by rank, and clear between words.
struct Solver<'a> {
    cfg: &'a Cfg,
    ends: Vec<Ends>,
    /// A bit for each block whose predecessors have yet to hear what is live into it.
    stale: Vec<u64>,
    touched: Vec<usize>,
}

impl<'a> Solver<'a> {
    fn new(cfg: &'a Cfg) -> Self {
        let blocks = cfg.order().len();
        Self {
            cfg,
            ends: vec![Ends::default(); blocks],
            stale: vec![0; blocks.div_ceil(64)],
            touched: Vec::with_capacity(blocks),
        }
    }

    /// Takes ranks with bits, and hands `found` each block where something is live.
    fn solve(
        &mut self,
        exposed: &[(usize, u64)],
        defined: &[(usize, u64)],
        mut found: impl FnMut(BlockId, Ends),
    ) {
        defined
            .iter()
            .for_each(|&(rank, bit)| self.ends[rank].defined |= bit);
        exposed
            .iter()
            .for_each(|&(rank, bit)| self.add(rank, bit, 0));
        // Sweeps in postorder carry the most variables at a time.
        while let Some(top) = self.stale.iter().rposition(|&bits| bits != 0) {
            for index in (0..=top).rev() {
                let mut unswept = u64::MAX;
                while let Some(bit) = (self.stale[index] & unswept).checked_ilog2() {
                    self.stale[index] &= !(1 << bit);
                    unswept = (1 << bit) - 1;
                    self.tell_predecessors(index * 64 + bit as usize);
                }
            }
        }
        for rank in self.touched.drain(..) {
            found(self.cfg.order()[rank], std::mem::take(&mut self.ends[rank]));
        }
        defined
            .iter()
            .for_each(|&(rank, _)| self.ends[rank].defined = 0);
    }

    #[inline]
    fn tell_predecessors(&mut self, rank: usize) {
        let (cfg, live) = (self.cfg, self.ends[rank].live_in);
        for source in cfg
            .predecessors(cfg.order()[rank])
            .filter_map(|b| cfg.rank(b))
        {
            self.add(
                source as usize,
                live & !self.ends[source as usize].defined,
                live,
            );
        }
    }

    #[inline]
    fn add(&mut self, rank: usize, live_in: u64, live_out: u64) {
        let ends = &mut self.ends[rank];
        if ends.live_in | ends.live_out == 0 {
            self.touched.push(rank);
        }
        self.stale[rank / 64] |= u64::from(live_in & !ends.live_in != 0) << (rank % 64);
        ends.live_in |= live_in;
        ends.live_out |= live_out;
    }
}

/// The most registers of each class that the values live between two operations take.
pub fn peak_pressure(routine: &Routine, width: impl Fn(Type) -> u32) -> PerClass<u32> {
    let mut peak = PerClass::<u32>::default();
    each_pressure(routine, width, |_, _, pressure| {
        peak = PerClass::from_fn(|class| peak[class].max(pressure[class]));
    });
    peak
}

/// Visits each operation, by block and position, with the registers that the values live into it take.
pub fn each_pressure(
    routine: &Routine,
    width: impl Fn(Type) -> u32,
    mut visit: impl FnMut(BlockId, usize, PerClass<u32>),
) {
    let cfg = Cfg::new(routine);
    let liveness = Liveness::new(routine, &cfg);
    let mut live = SparseSet::new(routine.vregs.len());
    for &block in cfg.order() {
        let mut pressure = PerClass::<u32>::default();
        live.reset(liveness.live_out(block));
        for ty in live.members().iter().map(|&v| routine.vregs[v]) {
            pressure[ty.class()] += width(ty);
        }
        for (position, op) in routine.blocks[block].ops.iter().enumerate().rev() {
            for def in op.defined_vregs().filter(|&v| live.remove(v)) {
                pressure[routine.vregs[def].class()] -= width(routine.vregs[def]);
            }
            for used in op.used_vregs().filter(|&v| live.insert(v)) {
                pressure[routine.vregs[used].class()] += width(routine.vregs[used]);
            }
            visit(block, position, pressure);
        }
    }
}
