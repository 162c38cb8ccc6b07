//! `counts-and-time`: how well counts predict the ratio of two allocations' running times.

use spillway_ir::Weights;
use spillway_results::{Key, RunTime};

use super::fit::{Sample, fit};
use super::total;
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::statistics::{correlation, geomean, mean};
use crate::table::Sheet;
use crate::table::run_times::{TimeRatio, Verdict, seconds};
use crate::{Context, Figure, Report, ReportError, Result, Table, distinct};

pub(super) const DETAILS: &[&str] = &["-programs.csv", "-prices.csv", "-allocators.csv"];

/// One program under one allocator, with what each kind of count predicts of its time.
struct Case<'a> {
    time: &'a RunTime,
    measured: TimeRatio,
    sample: Sample,
    /// At the prices that the other programs give.
    left_out: f64,
    /// By the operations on a model machine.
    model: Option<f64>,
}

impl Case<'_> {
    /// The change in some kinds of operation, as a share of all the baseline's.
    fn change(&self, kinds: std::ops::Range<usize>) -> f64 {
        let sum =
            |counts: spillway_ir::Counts| counts.priced()[kinds.clone()].iter().sum::<u64>() as f64;
        1.0 + (sum(self.sample.own) - sum(self.sample.baseline)) / self.sample.baseline.ops as f64
    }

    fn instructions(&self) -> f64 {
        self.sample.predicted(Weights::default())
    }
}

/// Its name in CSV, its name for people, and its prediction.
type Predictor = (&'static str, &'static str, fn(&Case) -> Option<f64>);

const PREDICTORS: [Predictor; 6] = [
    ("fitted", "Fitted prices, on programs left out", |it| {
        Some(it.left_out)
    }),
    ("instructions", "Instructions", |it| Some(it.instructions())),
    ("memory", "Loads and stores alone", |it| {
        Some(it.change(0..2))
    }),
    ("copies", "Copies alone", |it| Some(it.change(2..3))),
    ("model", "Operations on the model", |it| it.model),
    ("none", "No difference", |_| Some(1.0)),
];

fn cases<'a>(context: &Context<'a>) -> Result<Vec<Case<'a>>> {
    let (all, baseline) = (context.observations(), context.baseline);
    let model = context.machines.iter().find(|it| !it.kind().is_native());
    let sample = |key: &Key, time_ratio| {
        let [own, baseline] = [&key.series.label, baseline].map(|label| total(all, key, label));
        (own.ops > 0 && baseline.ops > 0).then_some(Sample {
            own,
            baseline,
            time_ratio,
        })
    };
    let case = |time: &'a RunTime| {
        let measured = TimeRatio::of(time).filter(|_| time.key.series.label != baseline)?;
        let modelled = model.and_then(|&machine| {
            sample(
                &Key {
                    machine,
                    ..time.key.clone()
                },
                1.0,
            )
        });
        Some(Case {
            sample: sample(&time.key, measured.mean)?,
            model: modelled.map(|it| it.predicted(Weights::default())),
            left_out: 1.0,
            time,
            measured,
        })
    };
    let mut cases = Vec::from_iter(context.run_times()?.iter().filter_map(case));
    cases.first().ok_or(ReportError::NoRows)?;
    for (program, weights) in fits_without_each(&cases) {
        for case in cases.iter_mut().filter(|it| it.time.key.program == program) {
            case.left_out = case.sample.predicted(weights);
        }
    }
    Ok(cases)
}

fn fits_without_each<'a>(cases: &[Case<'a>]) -> Vec<(&'a str, Weights)> {
    let programs = distinct(cases.iter().map(|it| it.time.key.program.as_str()));
    let without = |program| {
        let others = cases.iter().filter(|it| it.time.key.program != program);
        (program, fit(&Vec::from_iter(others.map(|it| it.sample))))
    };
    programs.into_iter().map(without).collect()
}

pub(super) fn counts_and_time(context: &Context) -> Result<Report> {
    let cases = cases(context)?;
    let pairs =
        |it: &Predictor| Vec::from_iter(cases.iter().filter_map(|case| Some((it.2(case)?, case))));
    let verdicts = |it: &Predictor| {
        let mut clear = pairs(it);
        clear.retain(|(_, case)| case.measured.verdict() != Verdict::Unclear);
        let agrees = |(predicted, case): &&(f64, &Case)| {
            (predicted - 1.0) * (case.measured.mean - 1.0) > 0.0
        };
        (clear.iter().filter(agrees).count(), clear.len())
    };
    let predictors = Sheet::of(&PREDICTORS)
        .titled(format!(
            "How well counts predict running time, relative to {}",
            context.baseline
        ))
        .column("predictor", |it| it.0)
        .column(crate::table::heading("Predictor"), |it| it.1)
        .real(("correlation", "Correlation"), 2, |it| {
            let logs = pairs(it)
                .into_iter()
                .map(|(predicted, case)| (libm::log(predicted), libm::log(case.measured.mean)));
            let (predicted, measured): (Vec<_>, Vec<_>) = logs.unzip();
            correlation(&predicted, &measured)
        })
        .real(("error_percent", "Error %"), 1, |it| {
            let misses = pairs(it)
                .into_iter()
                .map(|(predicted, case)| libm::log(predicted / case.measured.mean));
            mean(misses.map(|miss| miss * miss)).map(|square| 100.0 * libm::sqrt(square))
        })
        .column(("right", "Right"), |it| verdicts(it).0)
        .column(("verdicts", "Of"), |it| verdicts(it).1);
    let (prices, allocators) = (prices(&cases), allocators(context, &cases)?);
    let controls = context
        .run_times()?
        .iter()
        .filter(|it| it.key.series.label == context.baseline);
    let misses = controls
        .filter_map(TimeRatio::of)
        .map(|it| (it.mean - 1.0).abs());
    let notes = [
        format!("There are {} cases: each program under each allocator but the baseline.", cases.len()),
        "Correlation and error (root mean square) are of the logarithms of the predicted and the measured ratio.".to_owned(),
        "Right: of the cases whose time differs from the baseline's by more than the noise, those predicted in the right direction.".to_owned(),
        "Prices are in ordinary instructions. Least and most are over the fits that each leave one program out.".to_owned(),
        format!("The baseline's time is the control, which no program misses by more than {:.1}%.", 100.0 * misses.fold(0.0, f64::max)),
        context.processor_note(),
    ];
    let shown = vec![allocators.1, predictors.shown, prices.1];
    let report = context.tables(
        predictors.data,
        shown,
        &notes.each_ref().map(String::as_str),
    );
    Ok(report
        .with([
            context.csv("-programs", details(&cases)),
            context.csv("-prices", prices.0),
            context.csv("-allocators", allocators.0),
        ])
        .with(context.pictures("", figure(context, &cases))?))
}

/// As data, and for people.
fn prices(cases: &[Case]) -> (Table, Table) {
    let (all, partial) = (
        fit(&Vec::from_iter(cases.iter().map(|it| it.sample))),
        fits_without_each(cases),
    );
    let price = |weights: Weights, nth: usize| f64::from(weights.prices()[nth].hundredths) / 100.0;
    let others = |nth| partial.iter().map(move |&(_, weights)| price(weights, nth));
    let kinds = Vec::from_iter(["load", "store", "copy", "jump"].into_iter().enumerate());
    let sheet = Sheet::of(&kinds)
        .titled("Fitted prices")
        .column(("operation", "Operation"), |it| it.1)
        .real(("price", "Price"), 2, |it| price(all, it.0))
        .real(("least", "Least"), 2, |it| others(it.0).reduce(f64::min))
        .real(("most", "Most"), 2, |it| others(it.0).reduce(f64::max));
    (sheet.data, sheet.shown)
}

/// As data, and for people.
fn allocators(context: &Context, cases: &[Case]) -> Result<(Table, Table)> {
    let times = context.run_times()?;
    let labels = distinct(times.iter().map(|it| it.key.series.label.as_str()));
    let own =
        |label: &str| Vec::from_iter(cases.iter().filter(|it| it.time.key.series.label == label));
    let time = |label: &str| {
        TimeRatio::over_programs(&Vec::from_iter(
            times.iter().filter(|it| it.key.series.label == label),
        ))
    };
    let count = |label: &str, verdict| {
        own(label)
            .iter()
            .filter(|it| it.measured.verdict() == verdict)
            .count()
    };
    let sheet = Sheet::of(&labels)
        .titled(format!(
            "Geometric means over programs, relative to {}",
            context.baseline
        ))
        .column(("allocator", "Allocator"), |&label| label)
        .real(("time_ratio", "Time"), 3, |label| Some(time(label)?.mean))
        .real(("time_low", "95% from"), 3, |label| {
            Some(time(label)?.interval?.low)
        })
        .real(("time_high", "95% to"), 3, |label| {
            Some(time(label)?.interval?.high)
        })
        .column(("faster", "Faster"), |label| count(label, Verdict::Faster))
        .column(("slower", "Slower"), |label| count(label, Verdict::Slower))
        .real(("instructions", "Instructions"), 3, |label| {
            geomean(own(label).iter().map(|it| it.instructions()))
        })
        .real(("model", "Model"), 3, |label| {
            geomean(own(label).iter().filter_map(|it| it.model))
        });
    Ok((sheet.data, sheet.shown))
}

fn details(cases: &[Case]) -> Table {
    let sheet = Sheet::of(cases)
        .column("program", |it| &it.time.key.program)
        .column("allocator", |it| &it.time.key.series.label)
        .real("seconds", 6, |it| seconds(it.time))
        .ratio("time_ratio", |it| it.measured.mean)
        .ratio("time_low", |it| Some(it.measured.interval?.low))
        .ratio("time_high", |it| Some(it.measured.interval?.high));
    sheet
        .each(&PREDICTORS[..5], |sheet, it| sheet.ratio(it.0, it.2))
        .data
}

fn figure(context: &Context, cases: &[Case]) -> Figure {
    let labels = distinct(cases.iter().map(|it| &it.time.key.series.label));
    let shown = [0, 1, 4].map(|nth| PREDICTORS[nth]);
    let predicted = shown.iter().flat_map(|it| cases.iter().filter_map(it.2));
    let scale = Scale::linear(predicted.chain(cases.iter().map(|it| it.measured.mean)));
    let panel = |(_, title, predict): Predictor| {
        let series = labels.iter().map(|&label| {
            let own = cases.iter().filter(|it| it.time.key.series.label == *label);
            Series::new(
                label,
                own.filter_map(|it| Some(Point::new(predict(it)?, it.measured.mean))),
            )
        });
        Panel::new(
            title.to_owned(),
            scale.clone(),
            scale.clone(),
            series.collect(),
        )
    };
    Figure::new(Chart::Scatter, "Predicted ratio", "Measured ratio of time")
        .with_panels(shown.map(panel))
        .with_origin(1.0, context.baseline)
        .with_notes(["Each point is one program. Both axes have the same scale, so a right prediction lies on the diagonal."])
}
