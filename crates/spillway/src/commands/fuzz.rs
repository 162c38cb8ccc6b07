//! `fuzz`.

use std::path::PathBuf;

use spillway_alloc::Spec;
use spillway_harness::{Content, Finding, Fuzzed};
use spillway_ir::text;

use crate::console::print;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::{Flag, Usage};
use crate::output::Output;
use crate::shell;

#[derive(Debug, clap::Args)]
pub(crate) struct Fuzz {
    /// The allocator; the settings written after its name stay fixed, and the others vary
    #[arg(short, long)]
    allocator: Spec,
    /// Only these register counts, as a comma list [default: random, and mostly small]
    #[arg(short = 'k', long, value_name = "K", value_delimiter = ',')]
    registers: Vec<u32>,
    /// How many programs to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
    /// Where a failing program goes
    #[arg(short, long, value_name = "FILE", default_value = "failure.iloc")]
    output: PathBuf,
}

pub(super) fn fuzz(arguments: &Fuzz, shared: &Shared) -> Result<(), Failure> {
    let output = Output::new(Some(&arguments.output), Content::Iloc)?;
    let usage = Usage {
        has_machine: true,
        can_schedule: true,
        // The settings that vary include schedulers.
        also: &[Flag::Timing],
        ..Usage::default()
    };
    usage.check(shared)?;
    let mut spec = arguments.allocator.clone();
    shared.target.offer_scheduling(&mut spec);
    let fuzz = spillway_harness::Fuzz {
        spec: &spec,
        machine: shared.target.machine,
        registers: &arguments.registers,
        timing: shared.target.timing.as_ref(),
        seed: shared.seed(),
        cases: arguments.cases,
    };
    // Shrinking meets the same panic hundreds of times.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let fuzzed = fuzz.run(&shared.printing.console().bar());
    std::panic::set_hook(hook);
    match fuzzed? {
        Fuzzed::Passed(passed) => {
            let refused = match arguments.cases - passed {
                0 => String::new(),
                refused => format!(" It refused {refused}."),
            };
            print(format!(
                "`{spec}` allocated {passed} random programs correctly.{refused}\n"
            ))
        }
        Fuzzed::Failed(finding) => Err(Failure::Found(keep(&finding, output, arguments, shared))),
    }
}

/// Writes the program, and says what is wrong and how to see it again.
fn keep(finding: &Finding, output: Output, arguments: &Fuzz, shared: &Shared) -> String {
    let Finding {
        case,
        spec,
        machine,
        program,
        problem,
    } = finding;
    let path = arguments.output.display().to_string();
    let (spec, k) = (spec.to_string(), machine.k().to_string());
    let kind = shared
        .target
        .machine_word
        .as_deref()
        .unwrap_or(machine.kind().name());
    let mut words = vec!["compare", &path, "-a", &spec, "-k", &k, "--machine", kind];
    let timing = shared.target.timing.as_ref().map(ToString::to_string);
    words.extend(timing.iter().flat_map(|timing| ["--timing", timing]));
    let replay = shell::command(words.into_iter().chain(["--no-opt", "--no-store"]));
    let comments = format!("{problem}\n{replay}").replace('\r', "\n");
    let header: String = comments
        .lines()
        .map(|line| format!("// {line}\n"))
        .collect();
    let listing = header + &text::print(program);
    let size: usize = program
        .routines
        .values()
        .map(|routine| routine.size())
        .sum();
    let kept = match output.write(&listing) {
        Ok(()) => {
            format!("{path} has it, in {size} operations. To see it again:\n    {replay}")
        }
        Err(error) => format!("{error}. The program is:\n{listing}"),
    };
    format!("case {case} fails: {problem}\n{kept}")
}
