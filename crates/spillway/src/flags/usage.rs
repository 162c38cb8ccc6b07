//! Which shared flags act on which command.
//!
//! Every command parses all of them. One that would be ignored is refused, or the user would take
//! the result for one that it is not. Those that never change what a result means (`--threads`,
//! `--quiet`, `--out`, the store's, `--trust`, `--max-ops`) are accepted everywhere. So are `--seed`
//! and `--no-opt`, which are true of a command that draws no random number and runs no pass.

use spillway_alloc::Spec;
use spillway_harness::{Experiment, OptionKey, ProgramSettings};

use crate::flags::{Format, Shared};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flag {
    Machine,
    Timing,
    Cycles,
    Schedule,
    PostSchedule,
    Input,
    Weights,
    FigureWidth,
    FontSize,
    Format,
    Program(OptionKey),
}

impl Flag {
    fn name(self) -> &'static str {
        match self {
            Flag::Machine => "machine",
            Flag::Timing => "timing",
            Flag::Cycles => "cycles",
            Flag::Schedule => "schedule",
            Flag::PostSchedule => "post-schedule",
            Flag::Input => "input",
            Flag::Weights => "weights",
            Flag::FigureWidth => "figure-width",
            Flag::FontSize => "font-size",
            Flag::Format => "format",
            Flag::Program(key) => key.name(),
        }
    }

    /// Where it does act.
    fn purpose(self) -> &'static str {
        use OptionKey::*;
        match self {
            Flag::Machine => "it says what to allocate, schedule or count cycles for",
            Flag::Timing => "it acts with --cycles, or where code is scheduled",
            Flag::Cycles => "`compare`, `tune`, `run` and studies of allocators measure cycles",
            Flag::Schedule | Flag::PostSchedule => {
                "it schedules code that is then allocated or run; a baseline takes `-a briggs:schedule=ips`"
            }
            Flag::Weights => "it acts on reported costs, on searches and on `best`",
            Flag::FigureWidth | Flag::FontSize => {
                "it acts on the figures of studies, and of `scratchpad --draw`"
            }
            Flag::Format => "it acts where a table is printed",
            Flag::Input | Flag::Program(Args | Env | Dir | ExpectExit | MaxOps | ClockRate) => {
                "it acts where a program is run; `sim` takes -d for its input"
            }
            Flag::Program(Routines | Exclude | AllRoutines) => {
                "it chooses the routines that get a row"
            }
            Flag::Program(Static) => {
                "it estimates counts in place of the run that would measure them"
            }
            Flag::Program(PhiCopies) => {
                "it changes the code that allocators receive, which `import --opt` prints"
            }
            Flag::Program(Annotations) => "only the allocator `split` obeys annotations",
            Flag::Program(SimInput) => {
                "it gives course ILOC its input; `sim` takes -i, -c and -d themselves"
            }
            Flag::Program(Stub | Invoke | Cflags | Sysroot | Include | Dialect | Define) => {
                "it acts where a program is read or compiled"
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("--{flag} would do nothing here: {purpose}; leave it out")]
pub(crate) struct IdleFlag {
    pub(crate) flag: &'static str,
    pub(crate) purpose: &'static str,
}

/// What a command is about to do, from which follows which flags act.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage<'a> {
    pub(crate) reads_program: bool,
    /// It makes the code that allocators receive.
    pub(crate) prepares: bool,
    /// It runs the program, unless `--static` makes it estimate.
    pub(crate) runs: bool,
    pub(crate) can_estimate: bool,
    pub(crate) chooses_routines: bool,
    pub(crate) allocators: &'a [Spec],
    pub(crate) has_machine: bool,
    pub(crate) can_schedule: bool,
    pub(crate) can_count_cycles: bool,
    pub(crate) reports_costs: bool,
    pub(crate) draws: bool,
    pub(crate) prints_table: bool,
    /// Flags that act for reasons of the command's own.
    pub(crate) also: &'a [Flag],
}

impl<'a> Usage<'a> {
    /// Reading a program, and preparing it for allocators.
    pub(crate) fn preparing() -> Self {
        Self {
            reads_program: true,
            prepares: true,
            ..Self::default()
        }
    }

    /// Counting what allocators add to routines.
    pub(crate) fn measuring(allocators: &'a [Spec]) -> Self {
        Self {
            runs: true,
            can_estimate: true,
            chooses_routines: true,
            allocators,
            has_machine: true,
            can_schedule: true,
            can_count_cycles: true,
            reports_costs: true,
            prints_table: true,
            // Rows name the machine with its timing.
            also: &[Flag::Timing],
            ..Self::preparing()
        }
    }

    /// Fails if a flag that was given has no part in this work.
    pub(crate) fn check(self, shared: &Shared) -> Result<(), IdleFlag> {
        let idle =
            given(shared).find(|flag| !self.also.contains(flag) && !self.uses(*flag, shared));
        idle.map_or(Ok(()), |flag| Err(idle_flag(flag)))
    }

    fn uses(self, flag: Flag, shared: &Shared) -> bool {
        use OptionKey::*;
        let options = shared.program.options();
        let runs = self.runs && !options.run.estimate;
        let any_allocator = |has: fn(&Spec) -> bool| self.allocators.iter().any(has);
        match flag {
            Flag::Machine => self.has_machine,
            Flag::Timing => {
                self.can_count_cycles && shared.target.cycles
                    || self.can_schedule
                        && (shared.target.schedule.is_some()
                            || shared.target.post_schedule
                            || any_allocator(Spec::reorders))
            }
            Flag::Cycles => self.can_count_cycles,
            Flag::Schedule | Flag::PostSchedule => self.can_schedule,
            Flag::Weights => {
                self.reports_costs || any_allocator(|spec| spec.entry().reads_weights())
            }
            Flag::FigureWidth | Flag::FontSize => self.draws,
            Flag::Format => self.prints_table,
            Flag::Program(Args) => runs || self.reads_program && !options.run.invoke.is_empty(),
            Flag::Input | Flag::Program(Env | Dir | ExpectExit | ClockRate) => runs,
            Flag::Program(MaxOps) => true,
            Flag::Program(Routines | Exclude | AllRoutines) => self.chooses_routines,
            Flag::Program(Static) => self.can_estimate,
            Flag::Program(PhiCopies) => self.prepares,
            Flag::Program(Annotations) => any_allocator(obeys_annotations),
            Flag::Program(
                Stub | Invoke | Cflags | Sysroot | Include | Dialect | Define | SimInput,
            ) => self.reads_program,
        }
    }
}

/// A flag need act on only one of a command's studies.
pub(crate) fn check_studies(studies: &[&Experiment], shared: &Shared) -> Result<(), IdleFlag> {
    let series = studies.iter().flat_map(|study| &study.series);
    let allocators = Vec::from_iter(series.map(|series| series.spec.clone()));
    // An experiment file may name annotations too.
    let names_annotations = |it: &ProgramSettings| it.options.prepare.annotations.is_some();
    if (studies.iter()).any(|study| study.programs.has_settings(names_annotations))
        && !allocators.iter().any(obeys_annotations)
    {
        return Err(idle_flag(Flag::Program(OptionKey::Annotations)));
    }
    let has_programs = studies.iter().any(|study| !study.programs.is_empty());
    let usage = match allocators[..] {
        [] => Usage {
            reads_program: has_programs,
            runs: has_programs,
            // Tables 5.1 and 5.2 describe the search space on a machine.
            has_machine: studies.iter().any(|study| !study.measures()),
            prints_table: true,
            ..Usage::default()
        },
        _ => Usage::measuring(&allocators),
    };
    Usage {
        draws: true,
        ..usage
    }
    .check(shared)
}

pub(crate) fn obeys_annotations(spec: &Spec) -> bool {
    spec.entry().name == "split"
}

fn idle_flag(flag: Flag) -> IdleFlag {
    IdleFlag {
        flag: flag.name(),
        purpose: flag.purpose(),
    }
}

fn given(shared: &Shared) -> impl Iterator<Item = Flag> {
    let flags = [
        (Flag::Machine, shared.target.machine.is_some()),
        (Flag::Timing, shared.target.timing.is_some()),
        (Flag::Cycles, shared.target.cycles),
        (Flag::Schedule, shared.target.schedule.is_some()),
        (Flag::PostSchedule, shared.target.post_schedule),
        (Flag::Input, shared.program.input.is_some()),
        (Flag::Weights, shared.target.weights.is_some()),
        (Flag::FigureWidth, shared.printing.figure_width.is_some()),
        (Flag::FontSize, shared.printing.font_size.is_some()),
        (Flag::Format, shared.printing.format != Format::Table),
    ];
    let keys = shared
        .program
        .options()
        .values(|_| String::new())
        .into_iter();
    let flags = flags
        .into_iter()
        .filter_map(|(flag, is_given)| is_given.then_some(flag));
    flags.chain(keys.map(|(key, _)| Flag::Program(key)))
}
