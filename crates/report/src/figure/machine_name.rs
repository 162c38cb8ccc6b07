//! What figures call a machine. Data files have its exact name, such as `flat+506:load=2`.

use spillway_ir::{Machine, Pipeline};

/// Such as `flat, 2-cycle loads`.
pub(crate) fn machine_name(machine: &Machine) -> String {
    machine.kind().name().to_owned() + &timing(machine)
}

/// What follows the name of the machine's kind: nothing, if it has the kind's own pipeline.
pub(super) fn timing(machine: &Machine) -> String {
    if *machine.pipeline() == machine.kind().pipeline() {
        return String::new();
    }
    let spelling = machine.pipeline().to_string();
    let (preset, changes) = spelling.split_once(':').unwrap_or((&spelling, ""));
    let is_implied = preset == Pipeline::default().to_string() && !changes.is_empty();
    let changes = changes.split(',').filter_map(|it| it.split_once('='));
    let preset = (!is_implied).then(|| format!("{preset} pipeline"));
    let parts = preset.into_iter().chain(changes.map(change));
    parts.map(|part| format!(", {part}")).collect()
}

fn change((key, count): (&str, &str)) -> String {
    if let Some(unit) = key.strip_suffix("-units") {
        let plural = if count == "1" { "" } else { "s" };
        return format!("{count} {unit} unit{plural}");
    }
    match key {
        "width" => format!("{count}-wide issue"),
        "multiply" => format!("{count}-cycle multiplies"),
        "float" | "other" => format!("{count}-cycle {key} operations"),
        _ => format!("{count}-cycle {key}s"),
    }
}

#[cfg(test)]
mod tests {
    use spillway_ir::MachineKind;

    use super::*;

    #[test]
    fn a_timing_is_spelled_out() {
        for (timing, expected) in [
            ("506", "thesis"),
            ("load=12", "thesis, 12-cycle loads"),
            ("412-sched", "thesis, 412-sched pipeline"),
            (
                "412-sched:store=2",
                "thesis, 412-sched pipeline, 2-cycle stores",
            ),
            (
                "width=4,memory-units=1",
                "thesis, 4-wide issue, 1 memory unit",
            ),
        ] {
            let machine = Machine::new(MachineKind::thesis(), 8).unwrap();
            let machine = machine.with_timing(&timing.parse().unwrap());
            assert_eq!(machine_name(&machine), expected);
        }
    }
}
