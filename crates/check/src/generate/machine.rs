//! Seeded random machines, written as users write them.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_ir::{Class, MachineKind};

/// A machine with small files, and any mix of conventions, irregular operations and latencies.
pub fn machine(seed: u64) -> MachineKind {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (has_convention, is_irregular) = (rng.random_ratio(5, 6), rng.random());
    let mut text = format!("name = 'random-{seed}'\n");
    for (class, table) in Class::ALL.into_iter().zip(["integer", "float"]) {
        let most = [5, 8, 20][rng.random_range(0..3)];
        let mut names: Vec<_> = (0..rng.random_range(3..most))
            .map(|n| format!("x{n}"))
            .collect();
        text += &format!("[{table}]\nregisters = {names:?}\n");
        if has_convention {
            names.shuffle(rng);
            let spare = usize::from(class == Class::Int);
            let saved = rng.random_range(0..=names.len() - spare);
            let (saved, clobbered) = names.split_at_mut(saved);
            let arguments = &clobbered[..rng.random_range(0..=clobbered.len() - spare)];
            text += &format!("callee-saved = {saved:?}\narguments = {arguments:?}\n");
            clobbered.shuffle(rng);
            let results = &clobbered[..rng.random_range(0..=clobbered.len().min(3))];
            text += &format!("results = {results:?}\n");
        }
        if is_irregular {
            text += &format!("two-address = {}\n", rng.random::<bool>());
        }
        if is_irregular && class == Class::Int {
            text += &fixed_registers(&mut names, rng);
        }
    }
    text += &format!("[pipeline]\nwidth = {}\n", rng.random_range(1..4));
    for key in ["load", "store", "multiply", "float", "memory-units"] {
        text += &format!("{key} = {}\n", rng.random_range(1..9));
    }
    MachineKind::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn fixed_registers(names: &mut [String], rng: &mut impl Rng) -> String {
    let mut text = String::new();
    for key in 0..4 {
        names.shuffle(rng);
        let line = match key {
            0 => format!("quotient = {:?}\nremainder = {:?}\n", names[0], names[1]),
            1 => format!("shift-count = {:?}\n", names[0]),
            _ => format!(
                "{} = {:?}\n",
                ["byte-stores", "comparison-results"][key - 2],
                &names[..rng.random_range(1..names.len())]
            ),
        };
        text.extend(rng.random_ratio(2, 3).then_some(line));
    }
    text
}
