//! `regress`.

use spillway_harness::regress::{self, Baseline, Changes, Checked, Moved, Ratio, Request, counts};
use spillway_harness::{Content, Error, OptionKey};
use spillway_report::{Cell, Table};

use crate::arguments::Regress;
use crate::console::{Console, print, tell};
use crate::failure::Failure;
use crate::flags::usage::{Flag, Usage, obeys_annotations};
use crate::flags::{Format, Shared};
use crate::output::Output;
use crate::runner::{Announce, Runner};

pub(super) fn regress(arguments: &Regress, shared: &Shared) -> Result<(), Failure> {
    let may_split =
        arguments.allocators.is_empty() || arguments.allocators.iter().any(obeys_annotations);
    let annotations = [Flag::Program(OptionKey::Annotations)];
    // A baseline counts each operation as 1, and names a schedule in its allocator.
    let usage = Usage {
        can_schedule: false,
        can_count_cycles: false,
        reports_costs: false,
        prints_table: !arguments.bless,
        also: if may_split { &annotations } else { &[] },
        ..Usage::measuring(&[])
    };
    usage.check(shared)?;
    let baseline =
        Baseline::find(arguments.baseline.as_deref(), arguments.bless).map_err(Error::from)?;
    let request = Request {
        programs: &shared.programs(&arguments.programs)?,
        input: shared.program.input.as_ref(),
        options: shared.program.options(),
        optimise: !shared.program.no_opt,
        machine: shared.target.machine_word.as_deref(),
        allocators: &arguments.allocators,
        registers: &arguments.registers,
        seed: shared.seed,
        tolerance: arguments.tolerance,
        blesses: arguments.bless,
        is_trusted: shared.trust,
    };
    let console = shared.printing.console();
    // A check leaves no file behind, unless it is given a store.
    let mut runner = Runner::open(shared.files.store.clone(), console)?;
    let checked = regress::check(&baseline, &request, |experiment| {
        runner.measure(experiment, Announce::Never)
    })?;
    checked
        .wrong_endings
        .iter()
        .for_each(|wrong| tell(format!("error: {wrong}")));
    if checked.has_options && checked.wrong_endings.is_empty() {
        runner.lab.require_options_used()?;
    }
    if arguments.bless {
        return bless(&baseline, checked, console);
    }
    let printed = show(&checked.changes, shared.printing.format, console);
    if checked.changes.fail() {
        let tally = checked.changes.tally();
        return Err(Failure::Regressed(format!(
            "against {baseline}, of {tally}; if that is meant, run again with --bless"
        )));
    }
    printed
}

fn bless(baseline: &Baseline, checked: Checked, console: Console) -> Result<(), Failure> {
    let Checked {
        changes,
        mut measured,
        others,
        ..
    } = checked;
    let mut message = format!("Wrote {} to {baseline}", counts(measured.len()));
    if !others.is_empty() {
        message += &format!(", and kept {} more", others.len());
    }
    if changes.recorded > 0 {
        message += &format!(". Against the old {}", changes.tally());
    }
    others
        .into_iter()
        .for_each(|(key, count)| _ = measured.entry(key).or_insert(count));
    let columns = regress::columns(&measured);
    let mut table = Table::new(columns.iter().map(|column| column.0));
    for line in 0..measured.len() {
        table.push(columns.iter().map(|(_, cells)| Cell::from(&cells[line])));
    }
    Output::new(
        Some(baseline.file().map_err(Error::from)?),
        Content::Baseline,
    )?
    .write(table.to_csv())?;
    console.note(message + ".");
    Ok(())
}

fn show(changes: &Changes, format: Format, console: Console) -> Result<(), Failure> {
    if format != Format::Table || !changes.moved.is_empty() {
        print(table(&changes.moved).render(format.into()))?;
    }
    match format {
        _ if changes.fail() => {}
        Format::Table => print(format!("{}\n", changes.verdict()))?,
        Format::Csv | Format::Json => console.note(changes.verdict()),
    }
    Ok(())
}

fn table(moved: &[Moved]) -> Table {
    fn ratio(ratio: Option<Ratio>) -> Cell {
        Cell::optional_real(ratio.map(Ratio::value), Ratio::DECIMALS)
    }
    type Column = (&'static str, fn(&Moved) -> Cell);
    let columns: [Column; 12] = [
        ("change", |it| it.change.name().into()),
        ("program", |it| (&it.key.setup.program).into()),
        ("routine", |it| (&it.key.routine).into()),
        ("allocator", |it| it.key.method.to_string().into()),
        ("machine", |it| (&it.key.setup.machine).into()),
        ("registers", |it| it.key.registers.into()),
        ("ops_before", |it| it.before.map(|count| count.ops).into()),
        ("ops", |it| it.now.map(|count| count.ops).into()),
        ("percent", |it| Cell::optional_real(it.growth()[0], 4)),
        ("normalised_before", |it| {
            ratio(it.before.and_then(|count| count.normalised))
        }),
        ("normalised", |it| {
            ratio(it.now.and_then(|count| count.normalised))
        }),
        ("normalised_percent", |it| {
            Cell::optional_real(it.growth()[1], 4)
        }),
    ];
    let mut table = Table::new(columns.map(|column| column.0));
    moved
        .iter()
        .for_each(|it| table.push(columns.map(|(_, cell)| cell(it))));
    table
}
