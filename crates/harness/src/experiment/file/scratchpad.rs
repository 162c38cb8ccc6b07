//! `[scratchpad]` and `[fragmentation]`.

use spillway_scratchpad::Work;

use super::values::{Keys, Reader, Value};
use crate::{Experiment, FragmentationStudy, LatencyStudy};

const MOST_BUFFERS: u32 = 100_000;

pub(super) fn read(reader: &mut Reader, keys: Keys, seed: u64, experiment: &mut Experiment) {
    let (latency, fragmentation) = (keys.get("scratchpad"), keys.get("fragmentation"));
    experiment.scratchpad = latency.and_then(|value| latency_study(reader, value));
    experiment.fragmentation = fragmentation.and_then(|it| fragmentation_study(reader, it, seed));
}

fn latency_study(reader: &mut Reader, value: Value) -> Option<LatencyStudy> {
    let keys = reader.table(value, &["capacities", "wrap", "latencies", "work"])?;
    let latencies = keys.get("latencies").and_then(|value| {
        let latencies = reader.text(value)?.parse();
        reader.accept(value, latencies)
    });
    Some(LatencyStudy {
        capacities: numbers(reader, keys, "capacities", 100).unwrap_or(vec![10, 25, 50, 75, 100]),
        wraps: keys.flag(reader, "wrap").unwrap_or(false),
        latencies: latencies.unwrap_or_default(),
        work: work(reader, keys),
    })
}

fn fragmentation_study(reader: &mut Reader, value: Value, seed: u64) -> Option<FragmentationStudy> {
    let keys = reader.table(value, &["buffers", "instances", "work"])?;
    Some(FragmentationStudy {
        buffers: numbers(reader, keys, "buffers", MOST_BUFFERS).unwrap_or(vec![50]),
        instances: keys.number(reader, "instances", 1..=10_000).unwrap_or(20),
        work: work(reader, keys),
        seed,
    })
}

fn numbers(reader: &mut Reader, keys: Keys, key: &str, most: u32) -> Option<Vec<u32>> {
    let mut list = reader.list(keys.get(key)?, |reader, value| {
        reader.number(value, 1..=most)
    });
    list.sort_unstable();
    Some(list)
}

fn work(reader: &mut Reader, keys: Keys) -> u32 {
    keys.number(reader, "work", 0..=u32::MAX)
        .unwrap_or(Work::DEFAULT_MILLIONS)
}
