//! `serve`.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use serde_json::{Map, Value};
use spillway_alloc::Spec;
use spillway_harness::{Experiment, Lab, OptionKey, ProgramTotals, Workload};
use spillway_report::geomean;
use spillway_results::Metrics;
use spillway_results::standard::{BOUND, COST, OPS};

use crate::console::print;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::{Flag, Usage};
use crate::runner::Runner;

const LONGEST_LINE_KIB: u64 = 64;

#[derive(Debug, clap::Args)]
pub(crate) struct Serve {
    /// A file, a bundled program or group, or a TOML file's programs
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// Registers in each file, as a comma list [default: 32,24,16,8, or all that a real machine has]
    #[arg(short = 'k', long, value_name = "K", value_delimiter = ',')]
    registers: Vec<u32>,
    /// What ratios divide by [default: briggs, or regalloc2 on `cranelift`]
    #[arg(long, value_name = "ALLOCATOR")]
    relative_to: Option<Spec>,
    /// Add a count that no allocation can go below, and the gap to it
    #[arg(long)]
    bound: bool,
}

type Object = Map<String, Value>;

pub(super) fn serve(arguments: Serve, shared: &Shared) -> Result<(), Failure> {
    let usage = Usage {
        can_count_cycles: false,
        prints_table: false,
        // They act on allocators that are yet to be named.
        also: &[Flag::Timing, Flag::Program(OptionKey::Annotations)],
        ..Usage::measuring(&[])
    };
    usage.check(shared)?;
    let mut experiment = Experiment {
        programs: shared.programs(&arguments.programs)?,
        registers: arguments.registers,
        bound: arguments.bound,
        series: vec![shared.target.baseline(arguments.relative_to)],
        ..Experiment::default()
    };
    shared.apply(&mut experiment);
    let mut runner = Runner::new(Lab::without_stdin(), shared.printing.console());
    runner.load([&experiment])?;
    let workload = Workload::new(&runner.plan(&experiment)?);
    let baseline = workload.measure(&experiment.series[0].spec)?;

    let mut stdin = io::stdin().lock();
    while let Some((line, is_whole)) = next_line(&mut stdin).map_err(Failure::Stdin)? {
        let measure = || {
            is_whole
                .then_some(())
                .ok_or(Failure::LongLine(LONGEST_LINE_KIB))?;
            let mut spec: Spec = line.parse()?;
            shared.target.offer_scheduling(&mut spec);
            Ok::<_, Failure>(summary(&workload.measure(&spec)?, &baseline))
        };
        let mut answer = Object::from_iter([("allocator".to_owned(), line.as_str().into())]);
        match measure() {
            Ok(totals) => answer.extend(totals),
            Err(error) => answer.extend([("error".to_owned(), error.to_string().into())]),
        }
        print(format!("{}\n", Value::Object(answer)))?;
    }
    Ok(())
}

/// With whether it is within the limit. If not, it is empty.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<(String, bool)>> {
    let (most, mut bytes) = (LONGEST_LINE_KIB << 10, Vec::new());
    let length = input.take(most + 1).read_until(b'\n', &mut bytes)? as u64;
    if length > most && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some((String::new(), false)));
    }
    let text = String::from_utf8_lossy(&bytes);
    let line = text.trim_start_matches('\u{feff}').trim();
    Ok((length > 0).then(|| (line.to_owned(), true)))
}

fn summary(totals: &[ProgramTotals], baseline: &[ProgramTotals]) -> Object {
    let pairs = totals.iter().zip(baseline);
    let pairs = Vec::from_iter(pairs.map(|(own, base)| (&own.metrics, &base.metrics)));
    let programs = totals.iter().zip(&pairs).map(|(totals, pair)| {
        let mut row = Object::new();
        row.insert("program".to_owned(), totals.program.into());
        row.insert("registers".to_owned(), totals.machine.k().into());
        row.extend(figures(std::slice::from_ref(pair)));
        row
    });
    let mut all = figures(&pairs);
    all.insert("programs".to_owned(), programs.collect());
    all
}

/// Over some programs, each with its baseline: the geometric means of ratios, and the sums of counts.
fn figures(programs: &[(&Metrics, &Metrics)]) -> Object {
    let quotient =
        |a: Option<u64>, b: Option<u64>| Some(a? as f64 / b.filter(|&it| it > 0)? as f64);
    let ratios = programs
        .iter()
        .filter_map(|(own, base)| quotient(own.get(&COST), base.get(&COST)));
    let mut figures = Object::from_iter([("ratio".to_owned(), geomean(ratios).into())]);
    for metric in ProgramTotals::METRICS {
        let sum = programs
            .iter()
            .filter_map(|it| it.0.get(metric))
            .reduce(u64::saturating_add);
        figures.extend(sum.map(|sum| (metric.name.to_owned(), sum.into())));
    }
    let over_bound = programs
        .iter()
        .filter_map(|(own, _)| quotient(own.get(&OPS), own.get(&BOUND)));
    figures.extend(geomean(over_bound).map(|it| ("gap".to_owned(), (it - 1.0).into())));
    figures
}
