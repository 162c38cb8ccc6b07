//! The parameters that every allocator takes: how its code is scheduled before it and after it.

use spillway_sched::Scheduler;

use crate::{Parameter, Settings};

pub const SCHEDULE: Parameter = Parameter::choice(
    "schedule",
    "The scheduler that runs before allocation",
    &["none", "latency", "pressure", "ips"],
    0,
);

const IPS_THRESHOLD: Parameter = Parameter::integer(
    "ips-threshold",
    "`ips` saves registers while at most so many are free",
    (0, 0, 128),
    &[],
);

pub const POST_SCHEDULE: Parameter = Parameter::flag(
    "post-schedule",
    "Schedule for latency after allocation",
    false,
);

/// A search leaves them as they are.
pub const SCHEDULING: &[Parameter] = &[SCHEDULE, IPS_THRESHOLD, POST_SCHEDULE];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scheduling {
    pub before: Option<Scheduler>,
    pub after: bool,
}

impl Scheduling {
    /// With the scheduler that [`SCHEDULE`] calls `name`.
    pub fn named(name: &str, after: bool) -> Option<Self> {
        let mut settings = Settings::defaults(SCHEDULING);
        settings.values[0] = SCHEDULE.parse(name)?;
        Some(Self {
            after,
            ..Self::new(&settings)
        })
    }

    pub(crate) fn new(settings: &Settings) -> Self {
        let ips = Scheduler::Ips {
            threshold: settings.integer(&IPS_THRESHOLD),
        };
        let schedulers = [
            None,
            Some(Scheduler::Latency),
            Some(Scheduler::Pressure),
            Some(ips),
        ];
        Self {
            before: settings.choice(&SCHEDULE, &schedulers),
            after: settings.flag(&POST_SCHEDULE),
        }
    }
}
