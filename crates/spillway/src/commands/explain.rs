//! `explain`.

use std::cmp::Reverse;
use std::path::PathBuf;

use rayon::prelude::*;
use spillway_alloc::Spec;
use spillway_explain::{Allocated, Explanation, control_flow_dot, interference_dot, page};
use spillway_harness::{Content, Error, RoutineChoice, Selection, Subject, all_or_first_error};
use spillway_ir::{Machine, RoutineId, Weights};

use crate::arguments::{Budget, OneProgram};
use crate::console::Console;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::Usage;
use crate::output::Output;
use crate::runner::ending;
use crate::shell;

#[derive(Debug, clap::Args)]
pub(crate) struct Explain {
    #[command(flatten)]
    program: OneProgram,
    /// The routine [default: the one to which the first allocator adds most]
    #[arg(long, value_name = "NAME")]
    routine: Option<String>,
    /// The allocator; give two to see them side by side
    #[arg(
        short,
        long = "allocator",
        value_name = "ALLOCATOR",
        default_value = "briggs"
    )]
    allocators: Vec<Spec>,
    /// Registers in each file; a real machine has all of its own by default
    #[arg(short = 'k', long, value_name = "K")]
    registers: Option<u32>,
    #[command(flatten)]
    budget: Budget,
    /// Write Graphviz graphs instead of a page, as is done for a .dot or .gv file
    #[arg(long, value_name = "GRAPH", num_args = 0..=1, require_equals = true, default_missing_value = "both")]
    dot: Option<Graph>,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Graph {
    Cfg,
    Interference,
    Both,
}

pub(super) fn explain(mut arguments: Explain, shared: &Shared) -> Result<(), Failure> {
    let output = arguments.output.as_deref();
    let destination = Output::new(output, Content::Other)?;
    let usage = Usage {
        can_count_cycles: false,
        prints_table: false,
        also: &[],
        ..Usage::measuring(&arguments.allocators)
    };
    usage.check(shared)?;
    arguments.budget.apply(&mut arguments.allocators)?;
    arguments
        .allocators
        .iter_mut()
        .for_each(|spec| shared.target.offer_scheduling(spec));
    let machine = shared
        .target
        .with_registers(arguments.registers)
        .map_err(Error::from)?;
    let benchmark = shared.only_program(&arguments.program.words)?;
    let subject = shared.program.subject(&benchmark, shared.target.kind())?;
    let (weights, console) = (shared.target.weights(), shared.printing.console());
    let caveat = ending(&subject);
    caveat.iter().for_each(|warning| console.note(warning));
    let id = match &arguments.routine {
        Some(name) => named(name, &subject, console)?,
        None => {
            Selection::new(&benchmark.options().choice).require_in(&subject.program)?;
            costliest(&subject, &arguments.allocators[0], machine, weights)?
        }
    };
    let allocations = arguments.allocators.iter().map(|spec| {
        let guided = if spec.entry().is_profile_guided() {
            " (profile-guided)"
        } else {
            ""
        };
        Ok(Allocated {
            label: format!("{spec}{guided}"),
            routine: subject.allocate(id, spec, machine, weights)?,
        })
    });
    let routine = &subject.program.routines[id];
    let optimised = shared.program.is_optimised();
    let debugged = subject.debug_info(id, &benchmark, optimised);
    debugged
        .note
        .iter()
        .for_each(|note| console.note(format!("note: {note}")));
    let explanation = Explanation {
        program: &subject.program,
        program_name: &subject.name,
        input: routine,
        debug_info: debugged.info.as_ref(),
        caveat: caveat.as_deref(),
        frequencies: subject.frequencies(id),
        weights,
        allocations: &allocations.collect::<Result<Vec<_>, Error>>()?,
        command: &replay(&arguments, &routine.name, machine, shared),
        machine,
    };
    let extension = output
        .and_then(|path| path.extension())
        .unwrap_or_default()
        .to_ascii_lowercase();
    let text = match arguments
        .dot
        .or((extension == "dot" || extension == "gv").then_some(Graph::Both))
    {
        None => page(&explanation),
        Some(Graph::Cfg) => control_flow_dot(&explanation),
        Some(Graph::Interference) => interference_dot(&explanation)?,
        Some(Graph::Both) => control_flow_dot(&explanation) + &interference_dot(&explanation)?,
    };
    destination.write(text)?;
    if let Some(path) = output {
        console.note(format!("Wrote `{}` to {}", routine.name, path.display()));
    }
    Ok(())
}

/// By its very name, or else as `--routines` would find it.
fn named(name: &str, subject: &Subject, console: Console) -> Result<RoutineId, Failure> {
    let routines = &subject.program.routines;
    if let Some(id) = subject.program.routine_named(name) {
        for other in routines
            .keys()
            .filter(|&other| subject.program.aliases[other].iter().any(|it| it == name))
        {
            let other = &routines[other].name;
            console.note(format!(
                "note: the source also has `{other}` under this name; --routine {other} shows it"
            ));
        }
        return Ok(id);
    }
    let selection = Selection::new(&RoutineChoice {
        routines: vec![name.to_owned()],
        ..Default::default()
    });
    selection.require_in(&subject.program)?;
    match Vec::from_iter(
        routines
            .keys()
            .filter(|&id| selection.keeps(&subject.program, id)),
    )[..]
    {
        [id] => Ok(id),
        ref several => Err(Failure::SeveralRoutines {
            pattern: name.to_owned(),
            names: Vec::from_iter(
                several
                    .iter()
                    .take(20)
                    .map(|&id| format!("`{}`", routines[id].name)),
            )
            .join(", "),
        }),
    }
}

fn costliest(
    subject: &Subject,
    spec: &Spec,
    machine: Machine,
    weights: Weights,
) -> Result<RoutineId, Error> {
    let rank = |&id: &RoutineId| {
        let counts = subject
            .frequencies(id)
            .count(&subject.allocate(id, spec, machine, weights)?);
        let cost = counts.cost(weights);
        Ok((cost.saturating_sub(subject.base(id)), cost, Reverse(id)))
    };
    let ranks = all_or_first_error(subject.measured.par_iter().map(rank).collect())?;
    let highest = ranks.into_iter().max();
    highest.map(|(.., Reverse(id))| id).ok_or(Error::NoRoutines)
}

fn replay(arguments: &Explain, routine: &str, machine: Machine, shared: &Shared) -> String {
    let mut words = vec!["explain".to_owned()];
    words.extend(
        arguments
            .program
            .words
            .iter()
            .map(|word| word.display().to_string()),
    );
    words.push(format!("--routine={routine}"));
    words.extend(
        arguments
            .allocators
            .iter()
            .flat_map(|spec| ["-a".to_owned(), spec.to_string()]),
    );
    words.extend(["-k".to_owned(), machine.k().to_string()]);
    shell::command(words.into_iter().chain(shared.spell(false)))
}
