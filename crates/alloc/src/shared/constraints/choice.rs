//! Places for one operation's operands that meet its constraints, with the fewest moves.
//!
//! Each operand makes a *request* for a place, and a tied use makes one with its result. Branch and
//! bound serves the requests, those with the fewest choices first.

use spillway_ir::{Constraint, Constraints, Machine, Op, Operand, PerClass, Place, Reg, RegSet};

/// Subsets can pose a hard colouring problem, which is given up after so many steps.
const MOST_STEPS: u32 = 100_000;
/// How long the search goes on for a cheaper choice than the first.
const STEPS_TO_IMPROVE: u32 = 500;
/// Costs are in quarters of a move, so that saving a callee-saved register can break ties.
const MOVE: u32 = 4;

/// For each operand, its register, or `None` for a slot.
pub(super) struct Choice {
    pub(super) registers: Vec<Option<Reg>>,
    pub(super) cost: u32,
}

struct Request {
    /// By their places in [`Op::operands`].
    operands: Vec<usize>,
    like: Operand,
    /// The value that the register holds as the operation begins, and as it ends.
    holds: [Option<Held>; 2],
    /// With their costs, the cheapest first.
    candidates: Vec<(u32, Option<Reg>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    Used(Operand),
    Result(usize),
}

pub(super) fn is_satisfiable(op: &Op, machine: &Machine) -> bool {
    // Most operations ask only for a few registers.
    let is_plain = op.constraints.as_ref().is_none_or(|own| {
        own.held_throughout.is_empty()
            && own
                .iter()
                .all(|each| matches!(each, Constraint::Register | Constraint::Tied(_)))
    });
    let fits = |it: &Operand| {
        2 * op.uses.len().max(op.defs.len()) as u32
            <= machine.allocatable(it.ty.class()).len().saturating_sub(1)
    };
    if is_plain && op.opcode.is_opaque() && !op.opcode.returns() && op.operands().all(fits) {
        return true;
    }
    let constraints = constraints_of(op, machine);
    choose(op, &constraints, PerClass::default(), machine).is_some()
}

/// Those of an operation of the input, spelt out if it has none.
pub(super) fn constraints_of(op: &Op, machine: &Machine) -> Constraints {
    let mut all = match machine.constraints(op) {
        Some(stated) => stated.into_owned(),
        None => Constraints::none(op),
    };
    if op.takes_slots() {
        all.uses.fill(Constraint::RegisterOrSlot);
        all.defs.fill(Constraint::RegisterOrSlot);
    }
    all.clobbers = machine.clobbers(op);
    all
}

/// `op` has the places that the allocator gave it, and the values in `live` must outlast it.
pub(super) fn choose(
    op: &Op,
    constraints: &Constraints,
    live: PerClass<RegSet>,
    machine: &Machine,
) -> Option<Choice> {
    let mut requests = requests(op, constraints, live, machine);
    requests.sort_by_key(|request| request.candidates.len());
    let least = requests.iter().map(|it| Some(it.candidates.first()?.0));
    let least = least.sum::<Option<u32>>()?;
    let mut search = Search {
        requests: &requests,
        machine,
        chosen: Vec::new(),
        best: None,
        steps_left: MOST_STEPS,
    };
    search.extend(least);
    let (cost, chosen) = search.best?;
    let mut registers = vec![None; op.operands().count()];
    for (request, reg) in requests.iter().zip(chosen) {
        request
            .operands
            .iter()
            .for_each(|&nth| registers[nth] = reg);
    }
    Some(Choice { registers, cost })
}

fn requests(op: &Op, all: &Constraints, live: PerClass<RegSet>, machine: &Machine) -> Vec<Request> {
    let (operands, each) = (Vec::from_iter(op.operands()), Vec::from_iter(all.iter()));
    let request = |nth: usize| {
        let (like, is_throughout) = (*operands[nth], all.is_held_throughout(nth));
        let (class, width) = (like.ty.class(), machine.width(like.ty));
        let result = nth.checked_sub(op.uses.len());
        let tied = all
            .ties()
            .find(|&(_, to)| Some(to) == result)
            .map(|(from, _)| from);
        let holds = match result {
            None => [
                Some(Held::Used(like)),
                is_throughout.then_some(Held::Used(like)),
            ],
            Some(_) if is_throughout => [Some(Held::Result(nth)); 2],
            Some(_) => [
                tied.map(|from| Held::Used(op.uses[from])),
                Some(Held::Result(nth)),
            ],
        };
        let mut usable = machine.allocatable(class);
        if is_throughout {
            usable = usable - all.clobbers[class];
        }
        if op.opcode.returns() {
            // They have been restored by then.
            usable = usable - machine.callee_saved(class);
        }
        let allowed = match each[nth] {
            Constraint::Fixed(reg) => usable.starts(width) & RegSet::of(reg),
            Constraint::Subset(set) => usable.starts(width) & set,
            _ => usable.starts(width),
        };
        let members = Vec::from_iter(tied.into_iter().chain([nth]));
        let cost = |reg: Reg| {
            let is_moved = |&&member: &&usize| operands[member].place != Place::Register(reg);
            let moves = members.iter().filter(is_moved).count() as u32;
            let is_written = moves > 0 || result.is_some();
            let displaces = is_written && live[class].intersects(RegSet::span(reg, width));
            let is_callee_saved = moves > 0 && machine.callee_saved(class).contains(reg);
            MOVE * (moves + 2 * u32::from(displaces)) + u32::from(is_callee_saved)
        };
        let mut candidates = Vec::from_iter(allowed.iter().map(|reg| (cost(reg), Some(reg))));
        let is_copy = op.as_copy().is_some();
        if each[nth] == Constraint::RegisterOrSlot && tied.is_none() && !is_copy {
            candidates.push((if like.is_slot() { 0 } else { 2 * MOVE }, None));
        }
        candidates.sort_by_key(|&(cost, _)| cost);
        Request {
            operands: members,
            like,
            holds,
            candidates,
        }
    };
    let untied = (0..operands.len()).filter(|&nth| !matches!(each[nth], Constraint::Tied(_)));
    untied.map(request).collect()
}

struct Search<'a> {
    requests: &'a [Request],
    machine: &'a Machine,
    /// For the first few requests.
    chosen: Vec<Option<Reg>>,
    best: Option<(u32, Vec<Option<Reg>>)>,
    steps_left: u32,
}

impl Search<'_> {
    /// `least` is the cost if every request to come gets its first candidate.
    fn extend(&mut self, least: u32) {
        let Some(request) = self.requests.get(self.chosen.len()) else {
            self.best = Some((least, self.chosen.clone()));
            self.steps_left = self.steps_left.min(STEPS_TO_IMPROVE);
            return;
        };
        for &(cost, reg) in &request.candidates {
            let least = least + cost - request.candidates[0].0;
            if self.steps_left == 0 || self.best.as_ref().is_some_and(|best| best.0 <= least) {
                return;
            }
            self.steps_left -= 1;
            if reg.is_none_or(|reg| self.is_free(request, reg)) {
                self.chosen.push(reg);
                self.extend(least);
                self.chosen.pop();
            }
        }
    }

    fn is_free(&self, request: &Request, reg: Reg) -> bool {
        let span = |request: &Request, reg| RegSet::span(reg, self.machine.width(request.like.ty));
        let conflicts = |(other, taken): (&Request, &Option<Reg>)| {
            let overlaps = other.like.ty.class() == request.like.ty.class()
                && taken.is_some_and(|taken| span(other, taken).intersects(span(request, reg)));
            let mut both = request.holds.iter().zip(other.holds);
            overlaps && both.any(|(own, other)| own.zip(other).is_some_and(|(a, b)| a != b))
        };
        !self.requests.iter().zip(&self.chosen).any(conflicts)
    }
}
