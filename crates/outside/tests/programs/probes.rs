//! Plug-ins for the tests: some that must equal built-in ones, one that uses edges, and wrong ones.

use spillway::{Allocation, Allocator, Block, Move, Parameter, Place, Plugin, Routine, Settings, Strategy, Value};

const FAULT: Parameter = Parameter::choice("fault", "", &["none", "edges", "unplaced", "panic"]);

/// Gives the colours out afresh in each block, so that values swap registers on the edges.
struct Restless;

fn places(routine: &Routine, block: Block) -> std::collections::BTreeMap<Value, Place> {
    let named = block.operations().flat_map(|it| it.reads().chain(it.writes()));
    let (mut places, mut taken) = (std::collections::BTreeMap::new(), Vec::new());
    for value in block.live_in().chain(named) {
        places.entry(value).or_insert_with(|| {
            let mut free = routine.colours(value);
            free.retain(|colour| !taken.iter().any(|&other| colour.overlaps(other)));
            let colour = free.get(block.index() % free.len().max(1)).copied();
            taken.extend(colour);
            colour.map_or(Place::Memory, Place::Register)
        });
    }
    places
}

impl Allocator for Restless {
    const NAME: &str = "restless";
    const DESCRIPTION: &str = "";
    const PARAMETERS: &[Parameter] = &[FAULT];

    fn allocate(routine: &Routine, settings: &Settings) -> Allocation {
        let (mut allocation, fault) = (Allocation::new(), settings.choice(&FAULT));
        for block in routine.blocks() {
            assert!(fault != "panic" || block.loop_depth() == 0, "a loop!");
            let own = places(routine, block);
            for operation in block.operations().filter(|it| fault != "unplaced" || !it.is_call()) {
                let at = |value: Value, nth: usize| match own[&value] {
                    Place::Memory if !operation.takes_memory() => Place::Register(routine.temporaries(value)[nth]),
                    place => place,
                };
                for (nth, value) in operation.reads().enumerate() {
                    allocation.before(operation, Move::new(value, own[&value], at(value, nth)));
                    allocation.read(operation, value, at(value, nth));
                }
                for value in operation.writes() {
                    allocation.write(operation, value, at(value, 0));
                    allocation.after(operation, Move::new(value, at(value, 0), own[&value]));
                }
            }
            for next in block.successors().into_iter().filter(|_| fault != "edges") {
                let theirs = places(routine, next);
                next.live_in().for_each(|value| allocation.on_edge(block, next, Move::new(value, own[&value], theirs[&value])));
            }
        }
        allocation
    }
}

struct Astray;

impl Strategy for Astray {
    const NAME: &str = "astray";
    const DESCRIPTION: &str = "";

    fn start(_: &[u32], _: u64) -> Self {
        Self
    }

    fn ask(&mut self) -> Option<Vec<u32>> {
        Some(vec![99])
    }

    fn tell(&mut self, _: u64) {}
}

fn main() -> std::process::ExitCode {
    spillway::main_with([
        Plugin::allocator::<Restless>(),
        Plugin::spill_choice("as-briggs", "", |range| range.cost / range.degree),
        Plugin::spill_choice("as-bernstein", "", |range| range.cost / (range.area * range.degree)),
        Plugin::spill_choice("perverse", "", |range| (range.degree - 9.0).sqrt() - range.cost),
        Plugin::priority("as-engineered", "", |range| range.savings / range.blocks),
        Plugin::priority("erratic", "", |range| (range.blocks - 3.0).ln()),
        Plugin::strategy::<Astray>(),
    ])
}
