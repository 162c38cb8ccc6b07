//! The flags that say what code is allocated, scheduled and costed for.

use clap::Args;
use spillway_alloc::{POST_SCHEDULE, SCHEDULE, Scheduling, Spec};
use spillway_harness::{Series, usual_baseline};
use spillway_ir::{Machine, MachineError, MachineKind, Timing, Weights};

#[derive(Debug, Args)]
pub(crate) struct TargetFlags {
    /// The machine to allocate for: one from `spillway list machines`, or a file [default: thesis]
    #[arg(long = "machine", global = true, value_name = "NAME|FILE")]
    pub(crate) machine_word: Option<String>,
    /// What that word names.
    #[arg(skip)]
    pub(crate) machine: Option<MachineKind>,
    /// The pipeline: 506, 412-alloc or 412-sched, with any changes, as in 506:load=20,width=2
    /// [default: the machine's own, which is 506]
    #[arg(long, global = true)]
    pub(crate) timing: Option<Timing>,
    /// Also measure cycles, by execution
    #[arg(long, global = true)]
    pub(crate) cycles: bool,
    /// Schedule before allocation: latency, pressure, ips or none
    #[arg(long, global = true, value_name = "SCHEDULER", value_parser = scheduler)]
    pub(crate) schedule: Option<String>,
    /// Schedule for latency after allocation
    #[arg(long, global = true)]
    pub(crate) post_schedule: bool,
    /// What a spill load and a spill store cost, and a copy and an added jump, where other operations
    /// cost 1 [default: 1, or the measured prices on `cranelift`]
    #[arg(long, global = true, value_name = "N|LOAD/STORE[/COPY/JUMP]")]
    pub(crate) weights: Option<Weights>,
}

impl TargetFlags {
    /// What an allocator's own text says of scheduling stays.
    pub(crate) fn offer_scheduling(&self, spec: &mut Spec) {
        let flags = [
            (SCHEDULE, self.schedule.as_deref()),
            (POST_SCHEDULE, self.post_schedule.then_some("on")),
        ];
        for (parameter, text) in flags {
            if let Some(text) = text {
                spec.offer(&parameter, text)
                    .expect("the flag has been read as this parameter");
            }
        }
    }

    pub(crate) fn scheduling(&self) -> Scheduling {
        Scheduling::named(
            self.schedule.as_deref().unwrap_or("none"),
            self.post_schedule,
        )
        .unwrap_or_default()
    }

    pub(crate) fn kind(&self) -> MachineKind {
        self.machine.unwrap_or_default()
    }

    /// What ratios divide by.
    pub(crate) fn baseline(&self, relative_to: Option<Spec>) -> Series {
        let usual = || {
            usual_baseline(&[self.kind()])
                .parse()
                .expect("it is registered")
        };
        relative_to.unwrap_or_else(usual).into()
    }

    pub(crate) fn with_registers(&self, k: Option<u32>) -> Result<Machine, MachineError> {
        let kind = self.kind();
        let machine = k.map_or_else(|| Machine::whole(kind), |k| Machine::new(kind, k))?;
        Ok(self.timed(machine))
    }

    pub(crate) fn timed(&self, machine: Machine) -> Machine {
        self.timing
            .as_ref()
            .map_or(machine, |timing| machine.with_timing(timing))
    }

    pub(crate) fn weights(&self) -> Weights {
        self.weights.unwrap_or(self.kind().usual_weights())
    }
}

fn scheduler(name: &str) -> Result<String, String> {
    let known = Scheduling::named(name, false).map(|_| name.to_owned());
    known.ok_or_else(|| format!("choose from {}", SCHEDULE.accepted()))
}
