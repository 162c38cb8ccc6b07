//! Histograms, as panels and as rows.

use crate::draft::Draft;
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::statistics::extremes;
use crate::{Cell, Figure, Table};

const MOST_BINS: f64 = 30.0;

/// Equal bins that start at round numbers.
pub(super) struct Bins {
    /// The first bin's start, in widths.
    first: f64,
    width: f64,
    count: usize,
    decimals: usize,
}

impl Bins {
    /// Bins for all of `values`, which are no narrower than the last of so many decimals.
    pub(super) fn new(values: impl Iterator<Item = f64>, decimals: usize) -> Self {
        let (low, high) = extremes(values).unwrap_or_default();
        let mut width = libm::exp10(-(decimals as f64));
        for factor in [2.0, 2.5, 2.0].into_iter().cycle() {
            if high - low < MOST_BINS * width {
                break;
            }
            width *= factor;
        }
        let mut bins = Self {
            first: 0.0,
            width,
            count: 0,
            decimals,
        };
        bins.first = bins.place(low);
        bins.count = bins.place(high) as usize + 1;
        bins
    }

    fn place(&self, value: f64) -> f64 {
        // Rounding must not move a value at the start of a bin into the one before.
        (value / self.width + 1e-9).floor() - self.first
    }

    fn start(&self, bin: usize) -> f64 {
        (self.first + bin as f64) * self.width
    }

    /// Each bin's percentage of the values, which come with weights.
    pub(super) fn shares(&self, values: impl Iterator<Item = (f64, u32)>) -> Vec<f64> {
        let mut counts = vec![0.0; self.count];
        values.for_each(|(value, weight)| counts[self.place(value) as usize] += f64::from(weight));
        let total = counts.iter().sum::<f64>().max(1.0);
        counts.iter().map(|count| 100.0 * count / total).collect()
    }
}

pub(super) struct Histograms {
    panels: Vec<Panel>,
    data: Table,
}

impl Histograms {
    pub(super) fn new() -> Self {
        Self {
            panels: Vec::new(),
            data: Table::new(["panel", "from", "width", "percent"]),
        }
    }

    pub(super) fn add(&mut self, title: String, bins: &Bins, shares: &[f64]) {
        for (bin, &share) in shares.iter().enumerate() {
            let ends = [bins.start(bin), bins.width].map(|value| Cell::real(value, bins.decimals));
            self.data
                .push([&[Cell::from(&title)], &ends[..], &[Cell::real(share, 2)]].concat());
        }
        let starts = (0..bins.count).map(|bin| format!("{:.*}", bins.decimals, bins.start(bin)));
        let points = (0..).zip(shares).filter(|(_, share)| **share > 0.0);
        self.panels.push(Panel {
            title: Some(title),
            x: Scale::Groups(starts.collect()),
            y: Scale::linear(shares.iter().copied().chain([0.0])),
            series: vec![Series {
                label: String::new(),
                points: points
                    .map(|(bin, &share)| Point::new(f64::from(bin), share))
                    .collect(),
            }],
            level: None,
            relief: None,
        });
    }

    pub(super) fn draft(self, x_label: &str, y_label: &str) -> Draft {
        let figure = Figure {
            chart: Chart::Histogram,
            x_label: x_label.into(),
            y_label: y_label.into(),
            panels: self.panels,
            ..Figure::default()
        };
        Draft {
            figure,
            data: self.data,
            summary: None,
        }
    }
}
