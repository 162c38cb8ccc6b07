//! A routine in SSA form, as a spill-everywhere problem for each class.
//!
//! Blocks lie in a line, with each loop's together. A block has a point for its φs, and each
//! operation one for its uses and one for its results. A spill costs a store for the definition and
//! a load for each use, times 10 for each loop around them. A φ is defined, and its arguments used,
//! on the edges into its block.

use spillway_ir::analysis::{
    Cfg, DepthWeights, Lists, Liveness, Loops, PhiArgument, ValueId, Values,
};
use spillway_ir::{
    BlockId, Class, Constraint, Definition, EntityRef, Machine, Op, OpId, Operand, Origin,
    PerClass, PrimaryMap, Routine, VReg, ValueName,
};

use super::problem::{Point, Segment, SpillProblem, Var};
use crate::shared::assignment::Hint;
use crate::shared::edges::target;
use crate::shared::spill::TRIPS;

pub(super) struct SsaValue {
    pub(super) name: ValueName,
    pub(super) hint: Hint,
    /// Its latest, in [`SpillProblem::segments`].
    segment: u32,
}

pub(super) struct Form {
    pub(super) cfg: Cfg,
    pub(super) loops: Loops,
    pub(super) liveness: Liveness,
    pub(super) order: Vec<BlockId>,
    pub(super) problems: PerClass<SpillProblem>,
    pub(super) values: PerClass<PrimaryMap<Var, SsaValue>>,
    /// The values live into the blocks, block after block, and how many each block has.
    pub(super) entering: Vec<(Class, Var)>,
    pub(super) entering_counts: Vec<u32>,
    /// The segment that each virtual operand lies in.
    pub(super) operands: Vec<u32>,
}

impl Form {
    pub(super) fn new(routine: &Routine, machine: &Machine) -> Self {
        let cfg = Cfg::new(routine);
        let (loops, liveness) = (Loops::new(routine, &cfg), Liveness::new(routine, &cfg));
        let order = loops.nested_order(&cfg);
        let ssa = Values::new(routine, &cfg, &liveness);
        let (weights, variables) = (DepthWeights::new(TRIPS), routine.vregs.len());
        let mut walk = Walk {
            routine,
            stands_for: needless_phis(&ssa),
            vars: vec![None; ssa.registers.len()],
            current: vec![Var::new(0); variables],
            latest: vec![None; variables],
            problems: PerClass::from_fn(|_| SpillProblem {
                costs: PrimaryMap::with_capacity(variables),
                segments: Vec::with_capacity(variables),
                references: Vec::with_capacity(2 * variables),
                ..SpillProblem::default()
            }),
            values: PerClass::from_fn(|_| PrimaryMap::with_capacity(variables)),
            entering: Vec::with_capacity(16 * order.len()),
            operands: Vec::with_capacity(4 * variables),
            calls: Vec::new(),
            point: 0,
        };
        let mut entering_counts = Vec::with_capacity(order.len());
        for &block in &order {
            let before = walk.entering.len();
            let weight = weights.at(loops.depth(block)) as u64;
            walk.block(block, weight, &ssa, &liveness);
            entering_counts.push((walk.entering.len() - before) as u32);
        }
        for flow in &ssa.phi_arguments {
            let target = target(routine, flow.edge);
            let weight = weights.at(loops.depth(flow.edge.from).min(loops.depth(target)));
            walk.price_phi(flow, ssa.registers[flow.phi], weight as u64);
        }
        for class in Class::ALL {
            walk.problems[class].points = walk.point;
        }
        if machine.kind().has_convention() {
            walk.find_crossings();
        }
        Self {
            cfg,
            loops,
            liveness,
            order,
            problems: walk.problems,
            values: walk.values,
            entering: walk.entering,
            entering_counts,
            operands: walk.operands,
        }
    }
}

/// What each value stands for: itself, or the only other value that reaches a φ. This is Simpson's
/// optimistic numbering, so a cycle of such φs goes too.
fn needless_phis(ssa: &Values) -> Vec<ValueId> {
    let (values, flows) = (&ssa.registers, ssa.phi_arguments.iter());
    let arguments = Lists::group_all(values.len(), flows.map(|flow| (flow.phi, flow.argument)));
    let phis = Vec::from_iter(values.keys().filter(|&value| !arguments[value].is_empty()));
    let mut known = Vec::from_iter(ssa.registers.keys().map(Some));
    phis.iter().for_each(|phi| known[phi.index()] = None);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &phi in &phis {
            let mut reaching = arguments[phi]
                .iter()
                .filter_map(|argument| known[argument.index()]);
            let first = reaching.next();
            let found = if reaching.all(|other| Some(other) == first) {
                first
            } else {
                Some(phi)
            };
            changed |= std::mem::replace(&mut known[phi.index()], found) != found;
        }
    }
    ssa.registers
        .keys()
        .map(|value| known[value.index()].unwrap_or(value))
        .collect()
}

struct Walk<'a> {
    routine: &'a Routine,
    stands_for: Vec<ValueId>,
    vars: Vec<Option<Var>>,
    /// By register: the value that it holds here, and the last that the walk has defined.
    current: Vec<Var>,
    latest: Vec<Option<Var>>,
    problems: PerClass<SpillProblem>,
    values: PerClass<PrimaryMap<Var, SsaValue>>,
    entering: Vec<(Class, Var)>,
    operands: Vec<u32>,
    calls: Vec<Point>,
    point: Point,
}

impl Walk<'_> {
    fn block(&mut self, block: BlockId, weight: u64, ssa: &Values, liveness: &Liveness) {
        let types = &self.routine.vregs;
        for (register, &value) in liveness.redefined_in(block).zip(ssa.entering(block)) {
            match self.vars[self.stands_for[value.index()].index()] {
                Some(var) => self.current[register.index()] = var,
                None => self.define(value, register, Definition::Phi(block), 0),
            }
        }
        for register in liveness.live_in(block) {
            let (class, var) = (types[register].class(), self.current[register.index()]);
            let segments = &mut self.problems[class].segments;
            let latest = &mut self.values[class][var].segment;
            if segments[*latest as usize].end < self.point {
                *latest = segments.len() as u32;
                segments.push(Segment {
                    var,
                    start: self.point,
                    end: self.point,
                });
            }
            segments[*latest as usize].end = self.point + 1;
            self.entering.push((class, var));
        }
        self.point += 1;
        let mut named = ssa.operands(block).iter();
        for op in &self.routine.blocks[block].ops {
            self.op(op, weight, &mut named);
        }
        for register in liveness.live_out(block) {
            let (class, var) = (types[register].class(), self.current[register.index()]);
            self.problems[class].segments[self.values[class][var].segment as usize].end =
                self.point;
        }
    }

    #[inline(always)]
    fn define(&mut self, value: ValueId, register: VReg, definition: Definition, cost: u64) {
        let class = self.routine.vregs[register].class();
        let (problem, values) = (&mut self.problems[class], &mut self.values[class]);
        let (var, segment) = (problem.costs.push(cost), problem.segments.len() as u32);
        problem.segments.push(Segment {
            var,
            start: self.point,
            end: self.point + 1,
        });
        values.push(SsaValue {
            name: ValueName {
                register,
                definition,
            },
            hint: Hint::NONE,
            segment,
        });
        if let Some(before) = self.latest[register.index()].replace(var) {
            values[before].hint.next_definition = Some(self.point);
        }
        (self.current[register.index()], self.vars[value.index()]) = (var, Some(var));
    }

    #[inline]
    fn op(&mut self, op: &Op, weight: u64, named: &mut std::slice::Iter<ValueId>) {
        let takes_slots = op.opcode.takes_slots();
        let is_reserved = op.constraints.is_some() && !takes_slots && self.reserve(op);
        for (nth, used) in op.uses.iter().enumerate() {
            let Some(register) = used.vreg() else {
                continue;
            };
            named.next();
            let (class, var) = (used.ty.class(), self.current[register.index()]);
            let (problem, segment) = (&mut self.problems[class], self.values[class][var].segment);
            problem.segments[segment as usize].end = self.point + 1;
            self.operands.push(segment);
            if takes_slots || !op.uses[..nth].contains(used) {
                problem.costs[var] = problem.costs[var].saturating_add(weight);
                problem
                    .references
                    .extend((!takes_slots && !is_reserved).then_some((self.point, var)));
            }
        }
        if let Some((from, to)) = op.as_copy()
            && let Some(hint) = self.hint_of(from)
        {
            hint.partner = to.vreg();
        }
        self.note_fixed(op, 0, &op.uses);
        self.calls.extend(op.opcode.is_call().then_some(self.point));
        self.point += 1;
        for (register, &value) in op.defined_vregs().zip(named) {
            // Only inserted copies have no number, and only machines without annotations have those.
            let origin = if let Origin::Input(origin) = op.origin {
                origin
            } else {
                OpId::new(0)
            };
            self.define(value, register, Definition::Op(origin), weight);
            let problem = &mut self.problems[self.routine.vregs[register].class()];
            self.operands.push(problem.segments.len() as u32 - 1);
            problem
                .references
                .extend((!takes_slots).then_some((self.point, self.current[register.index()])));
        }
        self.note_fixed(op, op.uses.len(), &op.defs);
        self.point += 1;
    }

    /// An operation that clobbers registers has those to itself, and one more for each operand that
    /// is not in them. Returns whether it is one.
    fn reserve(&mut self, op: &Op) -> bool {
        let Some(demands) = &op.constraints else {
            return false;
        };
        let class = Class::ALL
            .into_iter()
            .find(|&class| !demands.clobbers[class].is_empty());
        let Some(class) = class else { return false };
        let apart = demands
            .uses
            .iter()
            .filter(|each| !matches!(each, Constraint::Fixed(_)));
        let count = demands.clobbers[class].len() as usize + apart.count();
        self.problems[class]
            .reserved
            .extend(std::iter::repeat_n(self.point, count));
        true
    }

    fn hint_of(&mut self, operand: Operand) -> Option<&mut Hint> {
        let var = self.current[operand.vreg()?.index()];
        Some(&mut self.values[operand.ty.class()][var].hint)
    }

    /// `operands` are those of `op` from the `first` on.
    #[inline]
    fn note_fixed(&mut self, op: &Op, first: usize, operands: &[Operand]) {
        let Some(demands) = &op.constraints else {
            return;
        };
        for (&operand, constraint) in operands.iter().zip(demands.iter().skip(first)) {
            if let (Constraint::Fixed(reg), Some(hint)) = (constraint, self.hint_of(operand)) {
                hint.register.get_or_insert(reg);
            }
        }
    }

    fn price_phi(&mut self, flow: &PhiArgument, register: VReg, weight: u64) {
        let (phi, argument) = (flow.phi, self.stands_for[flow.argument.index()]);
        if self.stands_for[phi.index()] == phi && argument != phi {
            let costs = &mut self.problems[self.routine.vregs[register].class()].costs;
            for var in [phi, argument]
                .into_iter()
                .filter_map(|value| self.vars[value.index()])
            {
                costs[var] = costs[var].saturating_add(weight);
            }
        }
    }

    fn find_crossings(&mut self) {
        for class in Class::ALL {
            for segment in &self.problems[class].segments {
                let next = self
                    .calls
                    .get(self.calls.partition_point(|&call| call < segment.start));
                self.values[class][segment.var].hint.crosses_call |=
                    next.is_some_and(|call| call + 1 < segment.end);
            }
        }
    }
}
