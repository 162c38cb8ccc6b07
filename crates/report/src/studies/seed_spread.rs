//! How far the adapted allocator's geometric mean moves from one seed to the next.

use spillway_data::published::TABLE_6_3;

use crate::comparison::PUBLISHED_DECIMALS;
use crate::results::{ADAPTED, Results};
use crate::sheet::{INTERVAL_NOTE, PUBLISHED_NOTE, Sheet, ratio, report};
use crate::statistics::extremes;
use crate::thesis::printed::Printed;
use crate::{Cell, Context, Report, ReportError, Table};

const NOTES: [&str; 4] = [
    "Geomean: geometric mean of AC's operations executed, relative to Chaitin-Briggs.",
    INTERVAL_NOTE,
    "The interval is the doubt due to the choice of routines, and the range that due to the search.",
    PUBLISHED_NOTE,
];

pub(super) fn seed_spread(context: &Context) -> Result<Report, ReportError> {
    let results = Results::new(context)?;
    let printed = Printed::<3>::parse(TABLE_6_3)?;
    let mut sheet = Sheet::new(
        "AC under each seed",
        "registers=k,seed=Seed,routines=Routines,geomean=Geomean,ci_low=95% from,ci_high=95% to,\
         min,max,range,published_geomean",
    );
    let mut spread = Table::new(["k", "Seeds", "Min", "Max", "Range", "Pub."])
        .with_title("AC's geometric mean over the seeds");
    for &k in &results.registers {
        let seeds = Vec::from_iter(results.at(k).filter(|c| c.first.group == ADAPTED));
        if seeds.is_empty() {
            return Err(ReportError::MissingSeries(ADAPTED));
        }
        let ends = extremes(seeds.iter().filter_map(|seed| seed.geomean()));
        let range = ends.filter(|_| seeds.len() > 1).map(|(min, max)| max - min);
        let figures = [ends.map(|ends| ends.0), ends.map(|ends| ends.1), range].map(ratio);
        let published = [printed.cell([&k.to_string(), ADAPTED, "geomean"], PUBLISHED_DECIMALS)];
        for seed in &seeds {
            let labels: [Cell; 2] = [k.into(), seed.first.seed.into()];
            sheet.push([&labels[..], &seed.estimate().cells(), &figures, &published].concat());
        }
        spread.push([&[k.into(), seeds.len().into()], &figures[..], &published].concat());
    }
    let shown = vec![sheet.shown, spread];
    Ok(report(context, "seed-spread", sheet.data, shown, &NOTES))
}
