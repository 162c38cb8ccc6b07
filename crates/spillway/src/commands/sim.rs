//! `sim`: the course simulator.

use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};
use spillway_course::{FlagError, Flags, Header, Interlocks, SimFault, Simulator, Unit, preload};
use spillway_harness::{Course, Error, OptionKey, OptionUse};
use spillway_ir::DataSegment;

use crate::console::program_output;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::{Flag, Usage};

#[derive(Debug, Args)]
pub(crate) struct Sim {
    /// Course ILOC [default: stdin]
    file: Option<PathBuf>,
    /// Put words in memory from ADDRESS on
    #[arg(short = 'i', value_name = "ADDRESS WORDS", value_parser = words, allow_hyphen_values = true)]
    words: Vec<DataSegment>,
    /// Put bytes in memory from ADDRESS on
    #[arg(short = 'c', value_name = "ADDRESS BYTES", value_parser = bytes, allow_hyphen_values = true)]
    bytes: Vec<DataSegment>,
    /// A file of `dis` and `dcs` lines, or else the input of `read` [default: stdin]
    #[arg(short = 'd', value_name = "FILE")]
    data_file: Option<PathBuf>,
    /// Allow only the registers r0 to r(N-1) [default: any]
    #[arg(short = 'r', value_name = "N")]
    registers: Option<u32>,
    /// Bytes of memory [default: 4000000]
    #[arg(short = 'm', value_name = "N")]
    memory_bytes: Option<u32>,
    /// Interlocks: 1 on branches, 2 also on memory, 3 also on registers
    #[arg(short = 's', value_name = "N", value_parser = value_parser!(u8).range(1..=3), default_value_t = 3)]
    interlocks: u8,
    /// Print each cycle
    #[arg(short = 't')]
    trace: bool,
}

fn words(text: &str) -> Result<DataSegment, FlagError> {
    preload(Unit::Word, text.split_whitespace())
}

fn bytes(text: &str) -> Result<DataSegment, FlagError> {
    preload(Unit::Byte, text.split_whitespace())
}

/// Makes one word of the numbers after `-i` or `-c`. clap would take the file's name for another.
pub(crate) fn join_numbers(words: Vec<OsString>) -> Vec<OsString> {
    let (mut joined, mut in_sim) = (Vec::<OsString>::new(), false);
    for word in words {
        // A malformed number is joined too, so that the error names it.
        let is_number = word.to_str().is_some_and(|word| {
            word.contains(char::is_numeric)
                && word.chars().all(|c| c.is_numeric() || "+-.,".contains(c))
        });
        // A script may pass an empty header's bare flag.
        joined.pop_if(|flag| !is_number && (flag == "-i" || flag == "-c") && in_sim);
        in_sim |= word == "sim";
        match &mut joined[..] {
            [.., flag, list] if is_number && (flag == "-i" || flag == "-c") => {
                list.extend([" ".into(), word])
            }
            _ => joined.push(word),
        }
    }
    joined
}

pub(super) fn sim(arguments: Sim, shared: &Shared) -> Result<(), Failure> {
    let also = [
        Flag::Timing,
        Flag::Cycles,
        Flag::Program(OptionKey::Dialect),
        Flag::Program(OptionKey::Define),
    ];
    Usage {
        has_machine: true,
        also: &also,
        ..Usage::default()
    }
    .check(shared)?;
    let file = arguments
        .file
        .as_deref()
        .filter(|file| file.as_os_str() != "-");
    let mut course = Course::read(file, shared.program.options())?;
    OptionUse::require([&OptionUse::of_source(
        shared.program.options(),
        None,
        Some(&course),
    )])?;
    let flags = Flags {
        preloads: [arguments.words, arguments.bytes].concat(),
        data_file: arguments.data_file,
        memory_bytes: arguments.memory_bytes,
    };
    let header = course
        .header(Header::SimInput)
        .filter(|header| header.contains(char::is_numeric));
    if let Some(header) = header.filter(|_| flags == Flags::default()) {
        shared.printing.console().note(format!(
            "note: like the course's simulator, `sim` ignores the header; add {}",
            header.escape_debug()
        ));
    }
    let own = shared.target.kind().pipeline();
    let pipeline = shared
        .target
        .timing
        .as_ref()
        .map_or(own, |timing| timing.applied_to(own));
    if course.listing.width() > 1 && pipeline.width() == 1 {
        shared.printing.console().note("note: the program has bundles, which only --timing 412-sched holds to a machine's units");
    }
    course.supply(flags)?;
    if course.input.is_some() && !course.listing.reads_input() {
        shared.printing.console().note("note: the -d file does not begin with `dis` or `dcs`, so it is input for `read`, which this program never does");
    }
    let simulator = Simulator {
        pipeline,
        interlocks: match arguments.interlocks {
            1 => Interlocks::Branches,
            2 => Interlocks::Memory,
            _ => Interlocks::Registers,
        },
        registers: arguments.registers,
        max_ops: shared.program.options().run.limits().max_ops,
        trace: arguments.trace.then_some(&course.text),
    };
    simulate(&simulator, &course)
}

fn simulate(simulator: &Simulator, course: &Course) -> Result<(), Failure> {
    let mut input: Box<dyn BufRead> = match &course.input {
        Some(bytes) => Box::new(&bytes[..]),
        None => Box::new(io::stdin().lock()),
    };
    let mut output = program_output();
    let ran = simulator.run(&course.listing, &course.memory, &mut input, &mut output);
    let totals = ran.map_err(|error| match error.fault {
        SimFault::Output(error) => Failure::Stdout(error),
        fault => Error::into(course.mistake(error.span, fault.to_string())),
    })?;
    let written = writeln!(output, "\n{totals}").and_then(|()| output.flush());
    written.map_err(Failure::Stdout)
}
