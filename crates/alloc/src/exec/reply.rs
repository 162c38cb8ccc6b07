//! A command's allocation, and the plug-in's [`Allocation`] that it stands for.

use serde::Deserialize;
use spillway_ir::{EntityRef, Opcode, VReg};

use crate::plugged::{Allocation, Block, Move, Place, Register, Routine, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Allocated {
    /// By value.
    #[serde(default)]
    places: Vec<Option<Where>>,
    #[serde(default)]
    operations: Vec<AtOperation>,
    #[serde(default)]
    edges: Vec<OnEdge>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "a place is a register's number, \"memory\" or \"constant\""
)]
enum Where {
    Register(usize),
    Named(Named),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Named {
    Memory,
    Constant,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AtOperation {
    block: usize,
    position: usize,
    #[serde(default)]
    reads: Vec<(usize, Where)>,
    #[serde(default)]
    writes: Vec<(usize, Where)>,
    #[serde(default)]
    before: Vec<SentMove>,
    #[serde(default)]
    after: Vec<SentMove>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OnEdge {
    from: usize,
    to: usize,
    moves: Vec<SentMove>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SentMove {
    value: usize,
    from: Where,
    to: Where,
}

/// Turns numbers into what they name. Each error says which names nothing.
struct Names<'a> {
    routine: &'a Routine<'a>,
    blocks: Vec<Block<'a>>,
}

impl Allocated {
    pub(super) fn decisions(&self, routine: &Routine) -> Result<Allocation, String> {
        let blocks = routine.blocks().collect();
        let (names, mut allocation) = (Names { routine, blocks }, Allocation::new());
        for (number, place) in self.places.iter().enumerate() {
            if let Some(place) = *place {
                let (value, place) = names.placed(number, place)?;
                allocation.assign(value, place);
            }
        }
        for at in &self.operations {
            at.apply(&names, &mut allocation).map_err(|why| {
                format!("at position {} of block {}: {why}", at.position, at.block)
            })?;
        }
        for OnEdge { from, to, moves } in &self.edges {
            let (source, target) = (names.block(*from)?, names.block(*to)?);
            if !source.successors().iter().any(|it| it.id == target.id) {
                return Err(format!("block {from} does not lead to block {to}"));
            }
            for sent in moves {
                allocation.on_edge(source, target, names.moved(sent)?);
            }
        }
        Ok(allocation)
    }
}

impl AtOperation {
    fn apply(&self, names: &Names, allocation: &mut Allocation) -> Result<(), String> {
        let operation = names.block(self.block)?.operation(self.position);
        let operation = operation.ok_or("there is no such operation")?;
        let opcode = operation.op().opcode;
        if opcode == Opcode::Enter && !self.before.is_empty() {
            return Err("nothing can come before the routine's first operation".to_owned());
        }
        if opcode.is_terminator() && !self.after.is_empty() {
            return Err("nothing can come after a block's last operation; use `edges`".to_owned());
        }
        for &(number, place) in &self.reads {
            let (value, place) = names.placed(number, place)?;
            allocation.read(operation, value, place);
        }
        for &(number, place) in &self.writes {
            let (value, place) = names.placed(number, place)?;
            allocation.write(operation, value, place);
        }
        for sent in &self.before {
            allocation.before(operation, names.moved(sent)?);
        }
        for sent in &self.after {
            allocation.after(operation, names.moved(sent)?);
        }
        Ok(())
    }
}

impl<'a> Names<'a> {
    fn block(&self, number: usize) -> Result<Block<'a>, String> {
        let block = self.blocks.get(number).copied();
        block.ok_or_else(|| format!("there is no block {number}"))
    }

    fn placed(&self, number: usize, place: Where) -> Result<(Value, Place), String> {
        if number >= self.routine.values().len() {
            return Err(format!("there is no value {number}"));
        }
        let value = Value(VReg::new(number));
        let place = match place {
            Where::Register(first) => Place::Register(self.register(value, first)?),
            Where::Named(Named::Memory) => Place::Memory,
            Where::Named(Named::Constant) => {
                return Err(
                    "\"constant\" can only be the `from` of a move to a register".to_owned(),
                );
            }
        };
        Ok((value, place))
    }

    fn register(&self, value: Value, first: usize) -> Result<Register, String> {
        let mut registers = self.routine.registers(value).into_iter();
        registers
            .find(|it| it.first.index() == first)
            .ok_or_else(|| {
                format!(
                    "value {} cannot be in register {first}; choose from its class's `registers`",
                    value.index()
                )
            })
    }

    fn moved(&self, sent: &SentMove) -> Result<Move, String> {
        Ok(match (sent.from, self.placed(sent.value, sent.to)?) {
            (Where::Named(Named::Constant), (value, Place::Register(to))) => {
                Move::recompute(value, to)
            }
            (from, (value, to)) => Move::new(value, self.placed(sent.value, from)?.1, to),
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use serde_json::{Value as Json, json};
    use spillway_ir::{Machine, MachineKind};

    use super::*;
    use crate::plugged::finish;
    use crate::shared::constraints::Skill;

    /// Of the right shape, with numbers that are seldom out of range.
    fn random_reply(routine: &Routine, rng: &mut ChaCha8Rng) -> Json {
        let values = Vec::from_iter(routine.values());
        let blocks = Vec::from_iter(routine.blocks());
        let place = |value: Value, rng: &mut ChaCha8Rng, odds| match rng.random_range(0..odds) {
            0 => json!("memory"),
            1 if odds < 10 && routine.is_constant(value) => json!("constant"),
            _ => json!(routine.registers(value).choose(rng).unwrap().first.index()),
        };
        let moves = |rng: &mut ChaCha8Rng| {
            let mut one = |_| {
                let value = *values.choose(rng)?;
                Some(
                    json!({"value": value.index(), "from": place(value, rng, 4), "to": place(value, rng, 10)}),
                )
            };
            Vec::from_iter((0..4).filter_map(&mut one))
        };
        let block = rng.random_range(0..blocks.len());
        let position = rng.random_range(0..blocks[block].operations().len() + 1);
        let next = blocks[block].successors().first().map(|it| it.id);
        let to = blocks.iter().position(|it| Some(it.id) == next);
        let side = *["before", "after"].choose(rng).unwrap();
        json!({
            "places": Vec::from_iter(values.iter().map(|&value| place(value, rng, 2000))),
            "operations": [{"block": block, "position": position, side: moves(rng)}],
            "edges": Vec::from_iter(to.map(|to| json!({"from": block, "to": to, "moves": moves(rng)}))),
        })
    }

    #[test]
    fn a_random_reply_is_refused_or_judged_and_never_a_panic() {
        let (mut refused, mut wrong) = (0, 0);
        for seed in 0..200 {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            let mut program = spillway_check::generate::program(seed);
            spillway_opt::prepare(&mut program, true);
            let machine = Machine::new(*MachineKind::all().choose(rng).unwrap(), 8).unwrap();
            for input in program.routines.values().cycle().take(8) {
                let lowered = crate::lower(input, machine).unwrap();
                let routine = Routine::new(lowered.for_skill(Skill::Calls), machine);
                let reply: Allocated = serde_json::from_value(random_reply(&routine, rng)).unwrap();
                let decided = reply.decisions(&routine).ok();
                let Some(mut allocation) = decided.and_then(|it| finish(it, &routine).ok()) else {
                    refused += 1;
                    continue;
                };
                if lowered.needs_repair(Skill::Calls) {
                    let repair = crate::shared::constraints::Repair::new(input, machine);
                    refused += u32::from(repair.apply(&mut allocation.routine).is_err());
                }
                allocation.clean_up(&machine);
                spillway_opt::share_slots(&mut allocation.routine);
                wrong +=
                    u32::from(spillway_check::check(input, &allocation.routine, &machine).is_err());
            }
        }
        assert!(
            refused > 100 && wrong > 300,
            "{refused} refused, {wrong} wrong"
        );
    }
}
