//! The corpus's generated inputs. They are the same on every platform.

use std::fmt::Write;

/// Park and Miller's generator.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0 * 48_271 % 2_147_483_647;
        self.0 as usize % limit
    }
}

/// At least `length` bytes of sentences in made-up words, a few of which are far more common than the rest.
pub(crate) fn prose(length: usize) -> String {
    const CONSONANTS: [&str; 12] = ["t", "n", "s", "r", "l", "d", "m", "th", "p", "st", "g", "w"];
    const VOWELS: [&str; 7] = ["e", "a", "o", "i", "u", "ou", "ea"];
    const RANK_BITS: usize = 12;
    let mut random = Random(1);
    let vocabulary = Vec::from_iter((0..1 << RANK_BITS).map(|_| {
        String::from_iter((0..=random.below(3)).flat_map(|_| {
            let consonant = CONSONANTS[random.below(CONSONANTS.len())];
            [consonant, VOWELS[random.below(VOWELS.len())]]
        }))
    }));
    let mut text = String::new();
    while text.len() < length {
        let words = Vec::from_iter((0..4 + random.below(12)).map(|_| {
            // Each doubling of the rank is about as likely, as under Zipf's law.
            let ranks = 2 << random.below(RANK_BITS);
            vocabulary[random.below(ranks)].as_str()
        }));
        let mut sentence = words.join(" ");
        sentence[..1].make_ascii_uppercase();
        text += &sentence;
        text += [". ", ". ", "? ", ".\n"][random.below(4)];
    }
    text
}

/// At least `length` bytes of CSV, with columns that rise, repeat, drift, and are random.
pub(crate) fn readings(length: usize) -> String {
    const SENSORS: [&str; 5] = ["boiler", "intake", "exhaust", "bearing-1", "bearing-2"];
    let mut random = Random(2);
    let (mut time, mut values) = (1_000_000_000, [50_000; SENSORS.len()]);
    let mut table = String::from("time,sensor,value,request\n");
    while table.len() < length {
        let at = random.below(SENSORS.len());
        time += random.below(20);
        values[at] = (values[at] + random.below(41)).saturating_sub(20);
        let (sensor, whole, hundredths) = (SENSORS[at], values[at] / 100, values[at] % 100);
        let request = random.below(1 << 28);
        writeln!(
            table,
            "{time},{sensor},{whole}.{hundredths:02},{request:07x}"
        )
        .unwrap();
    }
    table
}
