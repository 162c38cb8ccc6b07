//! What reports need to know of the priority-based allocator, which they cannot ask themselves.

use spillway_alloc::{Domain, Parameter, Spec, Tuning};
use spillway_harness::{Error, Experiment};
use spillway_ir::Machine;
use spillway_report::{ParameterFacts, SpaceFacts};

/// The parameters and the search spaces on the experiment's first machine.
pub(super) fn facts(
    experiment: &Experiment,
) -> Result<(Vec<ParameterFacts>, Vec<SpaceFacts>), Error> {
    let priority: Spec = "priority".parse().expect("it is registered");
    let mut machines = experiment.targets()?;
    machines.retain(|machine| experiment.machines.first() == Some(&machine.kind()));
    let parameters = priority.entry().parameters.iter();
    Ok((
        parameters.map(|each| parameter(each, &machines)).collect(),
        machines.iter().map(|each| space(&priority, each)).collect(),
    ))
}

fn parameter(parameter: &Parameter, machines: &[Machine]) -> ParameterFacts {
    let searched = |machine: &Machine| {
        let values = parameter.searched(machine).into_iter();
        (
            machine.k(),
            values.map(|value| parameter.show(value)).collect(),
        )
    };
    let kind = match parameter.domain {
        Domain::Flag => "Boolean",
        Domain::Choice(_) => "choice",
        Domain::Integer { .. } | Domain::Threshold { .. } => "integer",
        Domain::PerClass { .. } => "integer per class",
    };
    ParameterFacts {
        name: parameter.name.to_owned(),
        letter: parameter.letter,
        description: parameter.description.to_owned(),
        kind: kind.to_owned(),
        searched: machines.iter().map(searched).collect(),
    }
}

fn space(spec: &Spec, machine: &Machine) -> SpaceFacts {
    let space = Tuning::new(spec, machine).space();
    let parameters = spec.entry().parameters.iter();
    let local = parameters.filter(|parameter| matches!(parameter.domain, Domain::PerClass { .. }));
    SpaceFacts {
        registers: machine.k(),
        size: space.size(),
        local_settings: local
            .map(|parameter| parameter.searched(machine).len() as u64)
            .product(),
        neighbours: space.neighbours(),
    }
}
