//! Every allocator on every machine, against Chaitin-Briggs and against the lower bound.

mod plot;
mod standings;

use std::cmp::Ordering;

use self::standings::{Field, Standing};
use crate::comparison::Pair;
use crate::row::{GUIDANCE, bounded};
use crate::sheet::{INTERVAL_NOTE, Sheet, ratio, report};
use crate::{Cell, Context, OutputFile, Report, ReportError, Table};

const COLUMNS: &str = "machine,registers,rank=Rank,allocator=Allocator,guidance,routines,mean_overhead,\
    overhead_percent=Overhead %,saved_percent=Saved %,geomean=Geomean,ci_low=95% from,ci_high=95% to,\
    wins=Wins,losses=Losses,firsts=Firsts,over_bound=Over bound,over_optimum,over_dual,\
    greatest_win=Greatest win,greatest_loss=Greatest loss";

const NOTES: [&str; 5] = [
    "Overhead: operations added for each of the routine's own, as a mean over routines. Saved: how \
     much less that is than the baseline's.",
    "Geomean: geometric mean of operations executed, relative to the baseline.",
    INTERVAL_NOTE,
    "Wins and losses: routines with fewer and more operations than under the baseline. Firsts: \
     those where no allocator has fewer.",
    "Over bound: geometric mean of operations executed, relative to the lower bound. It does not hold for an allocator that reorders.",
];

pub(super) fn leaderboard(context: &Context) -> Result<Report, ReportError> {
    let fields = Field::all(context)?;
    let mut report = tables(context, "leaderboard", &fields);
    report.files.extend(plot::files(context, &fields)?);
    Ok(report)
}

pub(super) fn best_other_input(context: &Context) -> Result<Report, ReportError> {
    Ok(tables(context, "best-other-input", &Field::all(context)?))
}

fn tables(context: &Context, name: &str, fields: &[Field]) -> Report {
    let (mut data, mut shown) = (Sheet::new("", COLUMNS).data, Vec::new());
    for field in fields {
        let mut sheet = Sheet::new(
            &format!("{}, against {}", field.title(), context.baseline),
            COLUMNS,
        );
        field
            .standings
            .iter()
            .for_each(|standing| sheet.push(cells(field, standing)));
        sheet
            .data
            .rows()
            .iter()
            .for_each(|row| data.push(row.clone()));
        shown.push(sheet.shown);
    }
    let bounds = bounded(context.rows).then(|| bounds(fields));
    shown.extend(bounds.as_ref().map(|sheet| sheet.shown.clone()));
    let mut report = report(context, name, data, shown, &NOTES);
    let more = [
        bounds.map(|sheet| ("bounds", sheet.data)),
        Some(("routines", routines(fields))),
    ];
    let more = more.into_iter().flatten();
    report.files.extend(
        more.map(|(part, table)| OutputFile::new(format!("{name}-{part}.csv"), table.to_csv())),
    );
    report
}

fn in_percent(share: Option<f64>, decimals: usize) -> Cell {
    Cell::optional_real(share.map(|share| 100.0 * share), decimals)
}

fn cells(field: &Field, standing: &Standing) -> Vec<Cell> {
    let Standing {
        comparison,
        overhead,
        rank,
    } = standing;
    let [routines, geomean, low, high] = comparison.estimate().cells();
    let firsts = comparison
        .pairs
        .iter()
        .filter(|pair| field.rank(pair.row) == 1);
    let by_ratio = |a: &&Pair, b: &&Pair| a.ratio().total_cmp(&b.ratio());
    let extremes = [
        comparison
            .pairs
            .iter()
            .filter(|pair| pair.ratio() < 1.0)
            .min_by(by_ratio),
        comparison
            .pairs
            .iter()
            .filter(|pair| pair.ratio() > 1.0)
            .max_by(by_ratio),
    ];
    let mut cells = vec![
        comparison.machine.into(),
        comparison.registers.into(),
        (*rank).into(),
        comparison.series.into(),
        GUIDANCE.1(comparison.first),
        routines,
        ratio(*overhead),
        in_percent(*overhead, 2),
        in_percent(field.saved(*overhead), 1),
        geomean,
        low,
        high,
        comparison.count(u64::lt).into(),
        comparison.count(u64::gt).into(),
        firsts.count().into(),
        ratio(comparison.over_bound(|_| true)),
        ratio(comparison.over_bound(|bound| bound.is_optimum)),
        ratio(comparison.over_bound(|bound| !bound.is_optimum)),
    ];
    let name = |pair: &Pair| {
        format!(
            "{} {} {:.2}",
            pair.row.program,
            pair.row.routine,
            pair.ratio()
        )
    };
    cells.extend(extremes.map(|pair| Cell::from(pair.map(name))));
    cells
}

fn bounds(fields: &[Field]) -> Sheet {
    let mut sheet = Sheet::new(
        "The lower bound, and how far the leader is above it",
        "machine=Machine,registers=k,routines=Routines,optima=Optima,overhead_percent=Overhead %,\
         saved_percent=Saved %,leader=Leader,over_optimum=Over optima,over_dual=Over dual bounds",
    );
    for field in fields {
        let leader = field.leader();
        let optima = leader
            .pairs
            .iter()
            .filter(|pair| pair.row.bound.is_some_and(|bound| bound.is_optimum));
        sheet.push(vec![
            leader.machine.into(),
            leader.registers.into(),
            leader.routines().into(),
            optima.count().into(),
            in_percent(field.bound(), 2),
            in_percent(field.saved(field.bound()), 1),
            leader.series.into(),
            ratio(leader.over_bound(|bound| bound.is_optimum)),
            ratio(leader.over_bound(|bound| !bound.is_optimum)),
        ]);
    }
    sheet
}

/// Each allocator's wins and losses, routine by routine.
fn routines(fields: &[Field]) -> Table {
    let columns =
        "machine,registers,allocator,guidance,program,routine,base,ops,bound,ratio,outcome,rank";
    let mut table = Table::new(columns.split(','));
    for field in fields {
        for pair @ Pair { row, baseline } in
            field.standings.iter().flat_map(|it| &it.comparison.pairs)
        {
            let outcome = match row.cost().cmp(&baseline.cost()) {
                Ordering::Less => "win",
                Ordering::Equal => "tie",
                Ordering::Greater => "loss",
            };
            table.push([
                Cell::from(&row.machine),
                row.registers.into(),
                Cell::from(&row.series),
                GUIDANCE.1(row),
                Cell::from(&row.program),
                Cell::from(&row.routine),
                row.base.into(),
                row.ops.into(),
                row.bound.map(|bound| bound.ops).into(),
                ratio(Some(pair.ratio())),
                outcome.into(),
                field.rank(row).into(),
            ]);
        }
    }
    table
}
