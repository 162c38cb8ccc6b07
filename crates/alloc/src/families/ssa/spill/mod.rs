//! Spilling: whether each value of one class is in a register, in memory or in both, at each point.
//!
//! [`pressure`] finds the *tight* points, where the values may not fit. [`belady`] decides who holds
//! the registers there, or for hot blocks [`relaxation`] does. The [`placer`] then gives each evicted
//! variable its cheapest loads and stores, by a minimum cut in its [`network`]. Last, [`callee_saved`]
//! weighs each such register against the spill code that would free it.

mod belady;
mod callee_saved;
mod eviction;
mod network;
mod next_use;
mod placer;
mod pressure;
mod relaxation;

use std::cell::OnceCell;
use std::ops::Range;

use spillway_ir::analysis::{EdgeRef, Lists};
use spillway_ir::{BlockId, EntityRef, RegSet, Routine, VReg};

use super::context::{Context, RegisterFile};
use super::demands::Role;
use crate::shared::flow::Weight;
use crate::shared::spill::Home;
use belady::Belady;
use callee_saved::{CallersValue, Untouched};
use placer::Placer;
use pressure::Pressure;
pub(crate) use relaxation::Relaxation;

/// Tight points at which a variable is in a register.
#[derive(Clone, Copy)]
struct Hold {
    variable: VReg,
    start: u32,
    end: u32,
}

/// What becomes of a variable at an operation, by its number, on an edge or at a block's head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Both come before the operation.
    Store(u32),
    Load(u32),
    /// The operation takes the operand from memory, or leaves the result there.
    ReadHome(u32),
    WriteHome(u32),
    StoreOn(EdgeRef),
    LoadOn(EdgeRef),
    /// The block starts with it in a register.
    Enter(BlockId),
}

/// A class's spill code. Once it is written, the values in registers fit at every point.
pub(super) struct Spills {
    /// By block, the variables that it starts with in registers.
    pub(super) heads: Lists<BlockId, VReg>,
    /// By block, those of its operations in their order, and those of the edges that leave it.
    pub(super) at_ops: Lists<BlockId, (VReg, Action)>,
    on_edges: Lists<BlockId, (VReg, Action)>,
    /// By variable, whether it ever leaves its register.
    pub(super) is_placed: Vec<bool>,
    /// The callee-saved registers that the routine can do without, and where it does.
    pub(super) optional: RegSet,
    pub(super) untouched: Untouched,
}

/// One class of a routine, with all that its spilling reads.
struct Problem<'a> {
    routine: &'a Routine,
    context: &'a Context<'a>,
    file: &'a RegisterFile,
    pressure: &'a Pressure,
    /// Each variable's references, by their places in [`Pressure::references`].
    by_variable: OnceCell<Lists<VReg, u32>>,
    is_contested: OnceCell<Vec<bool>>,
    costs_in_memory: OnceCell<Vec<Weight>>,
}

impl Problem<'_> {
    #[inline]
    fn references_to(&self, variable: VReg) -> &[u32] {
        let group = || {
            let all = &self.pressure.references;
            let numbered = all.iter().zip(0..all.len() as u32);
            Lists::group_all(
                self.routine.vregs.len(),
                numbered.map(|(it, at)| (it.variable, at)),
            )
        };
        &self.by_variable.get_or_init(group)[variable]
    }

    fn is_referred_to(&self, variable: VReg, points: Range<u32>) -> bool {
        let (own, point) = (self.references_to(variable), |&at: &u32| {
            self.pressure.references[at as usize].point
        });
        own.get(own.partition_point(|at| point(at) < points.start))
            .is_some_and(|at| point(at) < points.end)
    }

    fn meets_tight_point(&self, variable: VReg) -> bool {
        let find = || {
            let (pressure, mut found) = (self.pressure, vec![false; self.routine.vregs.len()]);
            for reference in &pressure.references {
                found[reference.variable.index()] |= !pressure.tight(reference.piece()).is_empty();
            }
            for &block in &self.context.flow.order {
                let head = self.context.extents[block].head;
                for live in pressure.live_in(block) {
                    found[live.variable.index()] |= !pressure.tight(head..live.until).is_empty();
                }
            }
            found
        };
        self.is_contested.get_or_init(find)[variable.index()]
    }

    /// Roughly what it costs to load the variable for every use, and store it after every definition.
    fn cost_in_memory(&self, variable: VReg) -> Weight {
        let sum = || {
            let (context, mut costs) = (self.context, vec![0; self.routine.vregs.len()]);
            for reference in &self.pressure.references {
                let price = match reference.role {
                    Role::Argument => network::discounted(context.prices.load, context.prices.copy),
                    role if role.is_use() => context.prices.load,
                    _ if context.homes[reference.variable].is_some() => 0,
                    _ => context.prices.store,
                };
                costs[reference.variable.index()] +=
                    price * context.extents[reference.block].frequency;
            }
            costs
        };
        self.costs_in_memory.get_or_init(sum)[variable.index()]
    }

    /// What the variable's network charges for its present placement. In a register throughout, that
    /// is its copies, and the loading of a constant.
    fn present_cost(&self, variable: VReg, placer: &Placer) -> Weight {
        if placer.actions(variable).is_some() {
            return placer.placements[variable.index()].cost;
        }
        let (context, pressure) = (self.context, self.pressure);
        let (mut total, mut previous) = (0, None::<&pressure::Reference>);
        for reference in self
            .references_to(variable)
            .iter()
            .map(|&at| &pressure.references[at as usize])
        {
            let (extent, after) = (
                &context.extents[reference.block],
                pressure.tight(reference.piece()),
            );
            let since = previous
                .filter(|it| it.block == reference.block)
                .map_or(extent.head, |it| it.piece().start);
            let copies = match reference.role {
                Role::FixedResult => pressure.has_call(&after),
                Role::Argument if !reference.lives_on => {
                    pressure.has_call(&pressure.tight(since..reference.point))
                }
                _ => reference.is_copied && !after.is_empty(),
            };
            total += extent.frequency
                * match reference.role {
                    Role::Constant => context.prices.constant,
                    _ => context.prices.copy * Weight::from(copies),
                };
            previous = Some(reference);
        }
        total
    }

    /// Those that do not start in a register, and the constants that might be better loaded elsewhere.
    fn always_placed(&self, is_placed: &mut [bool]) {
        let (context, pressure) = (self.context, self.pressure);
        for reference in &pressure.references {
            is_placed[reference.variable.index()] |= match reference.role {
                Role::OnStack => true,
                Role::Constant => {
                    pressure.crosses_call[reference.variable.index()]
                        || reference.until == context.extents[reference.block].end
                }
                _ => false,
            };
        }
        for live in pressure.live_in(self.routine.entry()) {
            debug_assert!(matches!(
                context.homes[live.variable],
                Some(Home::Constant(_))
            ));
            is_placed[live.variable.index()] = true;
        }
    }
}

pub(super) fn spill(routine: &Routine, context: &Context, file: &RegisterFile) -> Spills {
    let (pressure, options) = (Pressure::new(routine, context, file), context.options);
    let problem = Problem {
        routine,
        context,
        file,
        pressure: &pressure,
        by_variable: OnceCell::new(),
        is_contested: OnceCell::new(),
        costs_in_memory: OnceCell::new(),
    };
    let mut callers_value = CallersValue::new(&problem);
    let (mut holds, mut callers_holds, mut is_placed) =
        (Vec::new(), Vec::new(), vec![false; routine.vregs.len()]);
    if !pressure.capacity.is_empty() {
        let is_cold = |block| {
            options
                .relaxation
                .is_none_or(|it| context.extents[block].frequency < it.threshold)
        };
        let choice = Belady::new(&problem).run(is_cold);
        (holds, is_placed) = (choice.holds, choice.is_evicted);
        if let Some(relaxation) = options.relaxation {
            let hot;
            (hot, callers_holds) = relaxation.solve(&problem, &mut callers_value);
            holds.extend(hot);
            routine
                .vregs
                .keys()
                .for_each(|it| is_placed[it.index()] |= problem.meets_tight_point(it));
        }
    }
    problem.always_placed(&mut is_placed);
    let mut order = Vec::from_iter(routine.vregs.keys().filter(|it| is_placed[it.index()]));
    if order.is_empty() && pressure.capacity.is_empty() {
        return Spills::new(&problem, None, Untouched::with_default(pressure.optional));
    }

    let mut placer = Placer::new(&problem, &holds);
    callers_holds
        .iter()
        .for_each(|hold| placer.slack.add(hold.start..hold.end, -1));
    // The least used go first, and give up the registers that they hold for nothing.
    order.sort_by_cached_key(|&variable| problem.cost_in_memory(variable));
    for sweep in 0..options.sweeps.max(1) {
        for &variable in &order {
            if sweep == 0 || placer.placements[variable.index()].cost > 0 {
                placer.place(variable, options.sweeps > 0);
            }
        }
    }
    callers_holds
        .iter()
        .for_each(|hold| placer.slack.add(hold.start..hold.end, 1));
    let untouched = match callers_value.live.is_empty() || pressure.optional.is_empty() {
        true => Untouched::new(),
        false => callers_value.place_all(&mut placer),
    };
    Spills::new(&problem, Some(&placer), untouched)
}

impl Action {
    fn edge(self) -> Option<EdgeRef> {
        match self {
            Action::StoreOn(edge) | Action::LoadOn(edge) => Some(edge),
            _ => None,
        }
    }
}

impl Spills {
    #[inline]
    pub(super) fn actions_on(&self, edge: EdgeRef) -> &[(VReg, Action)] {
        let all = &self.on_edges[edge.from];
        let own = &all[all.partition_point(|it| it.1.edge() < Some(edge))..];
        &own[..own.partition_point(|it| it.1.edge() == Some(edge))]
    }

    fn new(problem: &Problem, placer: Option<&Placer>, untouched: Untouched) -> Self {
        let Problem {
            routine,
            context,
            pressure,
            ..
        } = *problem;
        let (mut heads, mut at_ops, mut on_edges) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_placed = vec![false; routine.vregs.len()];
        for variable in routine.vregs.keys() {
            let Some(actions) = placer.and_then(|placer| placer.actions(variable)) else {
                continue;
            };
            is_placed[variable.index()] = true;
            for &action in actions {
                match action {
                    Action::Enter(block) => heads.push((block, variable)),
                    Action::StoreOn(edge) | Action::LoadOn(edge) => {
                        on_edges.push((edge.from, (variable, action)))
                    }
                    Action::Store(op)
                    | Action::Load(op)
                    | Action::ReadHome(op)
                    | Action::WriteHome(op) => at_ops.push((op, variable, action)),
                }
            }
        }
        at_ops.sort_unstable_by_key(|&(op, variable, _)| (op, variable));
        let (blocks, mut order) = (routine.blocks.len(), context.flow.order.iter().peekable());
        let at_ops = Vec::from_iter(at_ops.into_iter().map(|(op, variable, action)| {
            while order
                .next_if(|&&block| context.extents[block].end_op <= op)
                .is_some()
            {}
            (
                **order.peek().expect("the operation is in some block"),
                (variable, action),
            )
        }));
        on_edges.sort_unstable_by_key(|&(_, (variable, action))| (action.edge(), variable));
        let placed_heads = Lists::group(blocks, &heads);
        let mut heads = Lists::with_capacity(blocks, pressure.live_ins.len());
        for block in routine.blocks.keys() {
            let live = pressure.live_in(block).iter().map(|it| it.variable);
            heads.extend(live.filter(|it| !is_placed[it.index()]));
            heads.extend(placed_heads[block].iter().copied());
            heads.close();
        }
        Self {
            heads,
            at_ops: Lists::group(blocks, &at_ops),
            on_edges: Lists::group(blocks, &on_edges),
            is_placed,
            optional: pressure.optional,
            untouched,
        }
    }
}
