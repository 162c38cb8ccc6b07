//! `scratchpad`: buffers, or a program's arrays, into a local memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use spillway_harness::{BufferFile, Content, Traced, note_input, place_all_buffers, place_buffers};
use spillway_ir::EntityRef;
use spillway_ir::spelling::suggestion;
use spillway_report::{Cell, Placed, Table, draw_placement};
use spillway_scratchpad::program::{Latencies, Scheme};
use spillway_scratchpad::{Buffer, Method, Rectangle, Settings, Work, classify, max_size};

use crate::console::{Console, print};
use crate::failure::Failure;
use crate::flags::usage;
use crate::flags::{Format, Shared};
use crate::output::Output;

#[derive(Debug, Args)]
pub(crate) struct Scratchpad {
    /// A CSV file with the columns id, lower, upper, size and perhaps cost, alignment, offset, hint
    /// and gaps; or a program that includes scratchpad.h
    file: PathBuf,
    /// The local memory's size; K, M and G are powers of 1024 [default: the least that holds every
    /// buffer, or a program's MaxSize]
    #[arg(long, value_name = "N", value_parser = capacity)]
    capacity: Option<u64>,
    /// Let a buffer run off the end of the memory and go on at its start
    #[arg(long)]
    wrap: bool,
    /// How the residents are chosen: ilp or clustering. A file of buffers needs --capacity for
    /// it [default: ilp]
    #[arg(long, value_parser = |name: &str| named(name, Method::ALL, Method::name))]
    method: Option<Method>,
    /// Where a program decides: at every `operation`, where a version becomes `live`, or once for
    /// the `routine` [default: operation]
    #[arg(long, value_parser = |name: &str| named(name, Scheme::ALL, Scheme::name))]
    scheme: Option<Scheme>,
    /// Changes to a program's latencies [default: local=8,main=128,move=8+2s,spill=128+4s,reload=128+4s]
    #[arg(long)]
    latencies: Option<Latencies>,
    /// What the exact searches may do, in millions of steps; with 0, only the heuristics run
    #[arg(long, value_name = "MILLIONS", default_value_t = Work::DEFAULT_MILLIONS)]
    work: u32,
    /// Write the placement to this file, and the summary to stdout
    #[arg(short, long, value_name = "OUT.csv")]
    output: Option<PathBuf>,
    /// Draw the placement, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE", value_parser = drawing)]
    draw: Option<PathBuf>,
}

fn named<T: Copy, const N: usize>(
    text: &str,
    all: [T; N],
    name: fn(T) -> &'static str,
) -> Result<T, String> {
    all.into_iter()
        .find(|&it| name(it).eq_ignore_ascii_case(text))
        .ok_or_else(|| suggestion(text, all.map(name)))
}

fn capacity(text: &str) -> Result<u64, String> {
    let text = text.to_ascii_lowercase().replace('_', "");
    let (digits, unit) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let powers = [["", "b"], ["k", "kib"], ["m", "mib"], ["g", "gib"]]
        .iter()
        .position(|names| names.contains(&unit.trim()));
    let bytes = digits
        .parse::<u64>()
        .ok()
        .zip(powers)
        .and_then(|(number, power)| number.checked_mul(1 << (10 * power)));
    bytes
        .filter(|&bytes| bytes <= 1 << 60)
        .ok_or_else(|| "give a whole number up to 2^60, such as 65536 or 64K".to_owned())
}

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

fn drawing(text: &str) -> Result<PathBuf, &'static str> {
    let is_known = ["svg", "png", "pdf"].contains(&&extension(Path::new(text))[..]);
    is_known
        .then(|| text.into())
        .ok_or("end its name with .svg, .png or .pdf")
}

/// What is written, whatever was placed.
struct Outcome {
    table: Table,
    /// Each with its offset, and a number that those of one block share.
    buffers: Vec<(Buffer, Option<u64>, usize)>,
    capacity: u64,
    cost: u64,
    is_optimal: bool,
    /// Further columns of the summary.
    more: Vec<(&'static str, Cell)>,
}

impl Scratchpad {
    fn settings(&self, capacity: u64) -> Settings {
        Settings {
            capacity,
            wraps: self.wrap,
            method: self.method.unwrap_or(Method::Ilp),
            work: Work::millions(self.work),
        }
    }

    fn of_buffers(&self) -> Result<Outcome, Failure> {
        if self.scheme.is_some() || self.latencies.is_some() {
            return Err(Failure::NotForBuffers);
        }
        if self.method.is_some() && self.capacity.is_none() {
            return Err(Failure::MethodWithoutCapacity);
        }
        let file = BufferFile::read(&self.file, self.capacity, self.wrap)?;
        let name = self.file.display().to_string();
        let (placement, capacity, bound) = match self.capacity {
            Some(capacity) => {
                let placement = place_buffers(&name, &file.buffers, self.settings(capacity))?;
                let bound = ("cost_bound", placement.bound, placement.cost);
                (placement, capacity, bound)
            }
            None => {
                let (placement, [least, bound]) =
                    place_all_buffers(&name, &file.buffers, self.wrap, Work::millions(self.work))?;
                (placement, least, ("capacity_bound", bound, least))
            }
        };
        let mut table = Table::new(file.columns.iter().map(String::as_str).chain(["offset"]));
        let cell = |text: String| match text.parse::<i64>() {
            Ok(number) if number.to_string() == text => number.into(),
            _ => Cell::from(text),
        };
        for (row, &offset) in file.rows.into_iter().zip(&placement.offsets) {
            table.push(row.into_iter().map(cell).chain([offset.into()]));
        }
        let buffers = file.buffers.into_iter().zip(placement.offsets).enumerate();
        Ok(Outcome {
            buffers: buffers
                .map(|(nth, (buffer, offset))| (buffer, offset, nth))
                .collect(),
            cost: placement.cost,
            is_optimal: bound.1 == bound.2,
            more: vec![(bound.0, bound.1.into())],
            table,
            capacity,
        })
    }

    fn of_program(&self, shared: &Shared, console: Console) -> Result<Outcome, Failure> {
        let benchmark = shared.only_program(std::slice::from_ref(&self.file))?;
        let subject = Arc::new(shared.program.subject(&benchmark, shared.target.kind())?);
        crate::runner::ending(&subject)
            .into_iter()
            .for_each(|warning| console.note(warning));
        let (traced, latencies) = (
            Traced::new(Arc::clone(&subject))?,
            self.latencies.unwrap_or_default(),
        );
        let settings = self.settings(self.capacity.unwrap_or_else(|| traced.flow.max_size()));
        let plan = traced.plan(
            self.scheme.unwrap_or(Scheme::Operation),
            latencies,
            settings,
        )?;
        let mut table = Table::new(["id", "lower", "upper", "size", "cost", "offset"]);
        for stay in &plan.stays {
            let Buffer {
                lower,
                upper,
                size,
                cost,
                ..
            } = stay.buffer;
            let id = format!(
                "{}.{}@{lower}",
                traced.flow.blocks[stay.block].name, stay.version
            );
            table.push([
                id.into(),
                lower.into(),
                upper.into(),
                size.into(),
                cost.into(),
                stay.offset.into(),
            ]);
        }
        let more = [
            ("cost_bound", plan.bound),
            ("moving", plan.moving),
            ("all_in_main", traced.flow.in_main_memory(&latencies)),
        ];
        Ok(Outcome {
            buffers: plan
                .stays
                .iter()
                .map(|stay| (stay.buffer.clone(), stay.offset, stay.block.index()))
                .collect(),
            capacity: plan.capacity,
            cost: plan.latency,
            is_optimal: plan.latency == plan.bound,
            more: more
                .map(|(name, value)| (name, value.into()))
                .into_iter()
                .chain(
                    subject
                        .basis()
                        .unusual_ending()
                        .map(|ending| ("ending", ending.label().into())),
                )
                .collect(),
            table,
        })
    }
}

impl Outcome {
    /// Each with its offset and its look.
    fn residents(&self) -> impl Iterator<Item = (&Buffer, u64, usize)> {
        let all = self.buffers.iter();
        all.filter_map(|(buffer, offset, look)| Some((buffer, (*offset)?, *look)))
    }

    fn placed(&self) -> impl Iterator<Item = Placed> {
        self.residents().flat_map(|(buffer, offset, look)| {
            buffer
                .rectangles()
                .map(move |Rectangle { time, window }| Placed {
                    look,
                    time,
                    addresses: offset + window.start..offset + window.end,
                })
        })
    }

    fn summary(&self) -> Table {
        let residents = Vec::from_iter(self.residents().map(|(buffer, ..)| buffer.clone()));
        let top = self
            .residents()
            .filter(|(buffer, ..)| buffer.takes_room())
            .map(|(buffer, offset, _)| (offset + buffer.size).min(self.capacity))
            .max();
        let columns = [
            ("buffers", self.buffers.len().into()),
            ("placed", residents.len().into()),
            ("capacity", self.capacity.into()),
            ("peak", max_size(&residents).into()),
            ("height", top.unwrap_or(0).into()),
            ("graph", classify(&residents).name().into()),
            ("cost", self.cost.into()),
            (
                "optimal",
                if self.is_optimal {
                    "proven"
                } else {
                    "unproven"
                }
                .into(),
            ),
        ];
        let (names, cells): (Vec<_>, Vec<Cell>) =
            columns.into_iter().chain(self.more.iter().cloned()).unzip();
        let mut table = Table::new(names);
        table.push(cells);
        table
    }
}

pub(super) fn scratchpad(arguments: &Scratchpad, shared: &Shared) -> Result<(), Failure> {
    let (file, style) = (&arguments.file, shared.printing.style()?);
    let is_table =
        ["csv", "tsv", "txt"].contains(&&extension(file)[..]) || file == Path::new("/dev/stdin");
    let usage = usage::Usage {
        reads_program: !is_table,
        runs: !is_table,
        draws: arguments.draw.is_some(),
        prints_table: true,
        ..usage::Usage::default()
    };
    usage.check(shared)?;
    note_input(file);
    let output = Output::new(arguments.output.as_deref(), Content::Csv)?;
    let drawing = Output::new(arguments.draw.as_deref(), Content::Other)?;
    let outcome = if is_table {
        arguments.of_buffers()
    } else {
        arguments.of_program(shared, shared.printing.console())
    }?;
    match &arguments.output {
        Some(_) => {
            output.write(outcome.table.to_csv())?;
            print(outcome.summary().render(shared.printing.format.into()))?;
        }
        None => {
            print(&if shared.printing.format == Format::Json {
                outcome.table.to_json()
            } else {
                outcome.table.to_csv()
            })?;
            shared
                .printing
                .console()
                .note(outcome.summary().to_text().trim_end());
        }
    }
    if let Some(path) = &arguments.draw {
        let files = draw_placement(&Vec::from_iter(outcome.placed()), outcome.capacity)
            .files("", &style)?;
        for drawn in files
            .iter()
            .filter(|drawn| drawn.name.ends_with(&extension(path)))
        {
            drawing.write(&drawn.bytes)?;
        }
    }
    Ok(())
}
