//! A whole allocator: it gives registers to the most valuable values first, and spills the rest
//! everywhere. `docs/plugins.md` walks through it.

use std::process::ExitCode;

use spillway::{Allocation, Allocator, Move, Parameter, Place, Plugin, Routine, Settings};

const LOOP_WEIGHT: Parameter = Parameter::integer(
    "loop-weight",
    "How many times a loop is taken to run",
    10,
    1..=1000,
    &[1, 2, 5, 10, 20],
);
const PER_NEIGHBOUR: Parameter = Parameter::flag(
    "per-neighbour",
    "Divide a value's worth by how many others it keeps out",
    true,
);

struct Greedy;

impl Allocator for Greedy {
    const NAME: &str = "greedy";
    const DESCRIPTION: &str = "Colours in order of worth, and spills the rest everywhere";
    const PARAMETERS: &[Parameter] = &[LOOP_WEIGHT, PER_NEIGHBOUR];

    fn allocate(routine: &Routine, settings: &Settings) -> Allocation {
        let worth = worth(routine, settings);
        let mut values = Vec::from_iter(routine.values());
        values.sort_by(|a, b| worth[b.index()].total_cmp(&worth[a.index()]));

        let mut allocation = Allocation::new();
        for value in values {
            let mut free = routine.colours(value);
            for neighbour in routine.neighbours(value) {
                if let Some(Place::Register(taken)) = allocation.assigned(neighbour) {
                    free.retain(|colour| !colour.overlaps(taken));
                }
            }
            let colour = free.first().copied();
            allocation.assign(value, colour.map_or(Place::Memory, Place::Register));
        }
        add_spill_code(routine, &mut allocation);
        allocation
    }
}

/// What a register would save each value, by [`spillway::Value::index`].
fn worth(routine: &Routine, settings: &Settings) -> Vec<f64> {
    let trips = u128::from(settings.integer(&LOOP_WEIGHT));
    let mut worth = vec![0.0; routine.values().len()];
    for operation in routine.operations() {
        let frequency = trips.pow(operation.block().loop_depth().min(10)) as f64;
        for value in operation.reads().chain(operation.writes()) {
            worth[value.index()] += frequency;
        }
    }
    if settings.flag(&PER_NEIGHBOUR) {
        for value in routine.values() {
            worth[value.index()] /= (1 + routine.neighbours(value).len()) as f64;
        }
    }
    worth
}

/// A spilled value visits a temporary at each operation that needs it in a register.
fn add_spill_code(routine: &Routine, allocation: &mut Allocation) {
    for operation in routine.operations().filter(|it| !it.takes_memory()) {
        for (nth, value) in operation.reads().enumerate() {
            if allocation.assigned(value) == Some(Place::Memory) {
                let temporary = routine.temporaries(value)[nth];
                let fetch = match routine.is_constant(value) {
                    true => Move::recompute(value, temporary),
                    false => Move::load(value, temporary),
                };
                allocation.before(operation, fetch);
                allocation.read(operation, value, Place::Register(temporary));
            }
        }
        for value in operation.writes() {
            if allocation.assigned(value) == Some(Place::Memory) {
                let [temporary, _] = routine.temporaries(value);
                allocation.write(operation, value, Place::Register(temporary));
                allocation.after(operation, Move::store(value, temporary));
            }
        }
    }
}

pub(crate) fn main() -> ExitCode {
    spillway::main_with([Plugin::allocator::<Greedy>()])
}
