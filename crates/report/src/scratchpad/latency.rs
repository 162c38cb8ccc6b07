//! Latency against capacity, for each scheme.

use crate::draft::distinct;
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::sheet::{Sheet, ratio, report};
use crate::{Cell, Context, Figure, Report, ReportError, Table};

const NAME: &str = "scratchpad-latency";

const NOTES: [&str; 2] = [
    "Latency of the kernel's accesses and copies, over that with every array in main memory. Capacities are \
     percentages of the program's MaxSize. Every plan was replayed through a simulated local memory.",
    "*: the integer program is not proven optimal, or moves were added to its optimum. The CSV file has its bound.",
];

/// One program at one capacity, under one scheme and method.
#[derive(Clone, Debug)]
pub struct LatencyRow {
    pub program: String,
    pub scheme: &'static str,
    pub method: &'static str,
    pub percent: u32,
    pub capacity: u64,
    pub latency: u64,
    /// The part of it that is for moves.
    pub moving: u64,
    /// From the integer program: no plan under the scheme has less.
    pub bound: Option<u64>,
    pub in_main_memory: u64,
}

impl LatencyRow {
    fn relative(&self) -> f64 {
        self.latency as f64 / self.in_main_memory.max(1) as f64
    }

    fn label(&self) -> String {
        format!("{}, {}", self.scheme, self.method)
    }
}

pub(super) fn latency(context: &Context) -> Result<Report, ReportError> {
    let rows = &context.local.latencies;
    rows.first().ok_or(ReportError::NoTable("scratchpad"))?;
    let columns =
        "program,scheme,method,percent,capacity,latency,moving,bound,in_main_memory,relative";
    let mut data = Sheet::new("", columns).data;
    for row in rows {
        let names = [&row.program[..], row.scheme, row.method].map(Cell::from);
        let numbers = [
            Some(row.percent.into()),
            Some(row.capacity),
            Some(row.latency),
            Some(row.moving),
            row.bound,
            Some(row.in_main_memory),
        ];
        data.push(
            names
                .into_iter()
                .chain(numbers.map(Cell::from))
                .chain([ratio(Some(row.relative()))]),
        );
    }
    let (percents, mut shown, mut panels) = (
        distinct(rows.iter().map(|row| row.percent)),
        Vec::new(),
        Vec::new(),
    );
    for program in rows.chunk_by(|a, b| a.program == b.program) {
        let headings = ["Scheme".to_owned(), "Method".to_owned()]
            .into_iter()
            .chain(percents.iter().map(|it| format!("{it}%")));
        let (mut table, mut series) = (
            Table::new(headings).with_title(format!("{}: relative latency", program[0].program)),
            Vec::new(),
        );
        for way in program.chunk_by(|a, b| a.label() == b.label()) {
            let cell = |row: &LatencyRow| {
                let mark = if row.bound.is_some_and(|bound| bound < row.latency) {
                    "*"
                } else {
                    ""
                };
                Cell::from(format!("{:.3}{mark}", row.relative()))
            };
            table.push(
                [way[0].scheme.into(), way[0].method.into()]
                    .into_iter()
                    .chain(way.iter().map(cell)),
            );
            let points = way
                .iter()
                .map(|row| Point::new(row.percent.into(), row.relative()));
            series.push(Series {
                label: way[0].label(),
                points: points.collect(),
            });
        }
        shown.push(table);
        let (x, y) = (Scale::linear([0.0, 100.0]), Scale::linear([0.0, 1.0]));
        panels.push(Panel {
            title: Some(program[0].program.clone()),
            x,
            y,
            series,
            level: None,
            relief: None,
        });
    }
    let figure = Figure {
        chart: Chart::Lines,
        x_label: "Capacity (% of MaxSize)".into(),
        y_label: "Relative latency".into(),
        origin: 1.0,
        origin_label: Some("All in main memory".into()),
        warning: context.provenance.warning(),
        panels,
        ..Figure::default()
    };
    let mut report = report(context, NAME, data, shown, &NOTES);
    report.files.extend(figure.files(NAME, context.style)?);
    Ok(report)
}
