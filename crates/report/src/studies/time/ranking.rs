//! `table-6.3-timed`: the thesis's allocators by instructions, and by seconds.

use spillway_results::RunTime;
use spillway_results::standard::COST;

use crate::comparison::Comparison;
use crate::table::run_times::TimeRatio;
use crate::table::{Sheet, programs_table};
use crate::{Context, Report, Result};

pub(super) fn table_6_3_timed(context: &Context) -> Result<Report> {
    let (all, times) = (context.observations(), context.run_times()?);
    let comparisons = Comparison::all(all, context.baseline)?;
    let time = |it: &Comparison| {
        let is_its = |time: &&RunTime| {
            (time.key.series.label.as_str(), time.key.machine.k()) == (it.label(), it.registers())
        };
        TimeRatio::over_programs(&Vec::from_iter(times.iter().filter(is_its)))
    };
    let sheet = Sheet::of(&comparisons)
        .titled(format!(
            "Table 6.3 in Wasmtime, relative to {}",
            context.baseline
        ))
        .column(("registers", "k"), Comparison::registers)
        .column(("version", "Version"), Comparison::label)
        .real(("geomean", "Routines"), 3, Comparison::geomean)
        .real(("program_geomean", "Programs"), 3, |it| {
            it.program_geomean(&[&COST])
        })
        .real(("time_ratio", "Time"), 3, |it| Some(time(it)?.mean))
        .real(("time_low", "95% from"), 3, |it| {
            Some(time(it)?.interval?.low)
        })
        .real(("time_high", "95% to"), 3, |it| {
            Some(time(it)?.interval?.high)
        })
        .column(("verdict", "Verdict"), |it| {
            match it.label() == context.baseline {
                true => Some("the control"),
                false => time(it).map(|time| time.verdict().words()),
            }
        });
    let notes = [
        "Routines: the thesis's measure, the geometric mean over routines of the instructions executed.",
        "Programs: the same over the programs' totals. Time: the same over their running times.",
        "95%: the interval of the measurement, over layouts of the code. The baseline's time is against itself.",
        &context.processor_note(),
    ];
    let programs = programs_table(all, times, context.baseline, |_| true)?;
    Ok(sheet
        .report(context, &notes)
        .with([context.csv("-programs", programs)]))
}
