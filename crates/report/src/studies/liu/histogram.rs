//! Histograms, as panels and as rows.

use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::output::Plot;
use crate::statistics::extremes;
use crate::table::Sheet;
use crate::{Cell, Figure, nested};

const MOST_BINS: f64 = 30.0;

/// Equal bins that start at round numbers.
#[derive(Clone, Copy)]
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
}

pub(super) struct Histogram {
    pub(super) title: String,
    pub(super) bins: Bins,
    /// Each bin's, in percent.
    pub(super) shares: Vec<f64>,
}

impl Histogram {
    /// The values come with weights.
    pub(super) fn new(title: String, bins: Bins, values: impl Iterator<Item = (f64, u32)>) -> Self {
        let mut counts = vec![0.0; bins.count];
        values.for_each(|(value, weight)| counts[bins.place(value) as usize] += f64::from(weight));
        let total = counts.iter().sum::<f64>().max(1.0);
        let shares = counts.iter().map(|count| 100.0 * count / total).collect();
        Self {
            title,
            bins,
            shares,
        }
    }

    fn panel(&self) -> Panel {
        let bins = &self.bins;
        let starts = (0..bins.count).map(|bin| format!("{:.*}", bins.decimals, bins.start(bin)));
        let filled = (0u32..)
            .zip(&self.shares)
            .filter(|(_, share)| **share > 0.0);
        let bars = Series::new("", filled.map(|(bin, &y)| Point::new(bin.into(), y)));
        let x = Scale::Groups(starts.collect());
        let y = Scale::linear(self.shares.iter().copied().chain([0.0]));
        Panel::new(self.title.clone(), x, y, vec![bars])
    }
}

pub(super) fn plot(histograms: &[Histogram], x_label: &str, y_label: &str) -> Plot {
    let bars = nested(histograms, |histogram| 0..histogram.bins.count);
    let sheet = Sheet::of(&bars)
        .column("panel", |(it, _)| &it.title)
        .column("from", |&(it, bin)| {
            Cell::real(it.bins.start(bin), it.bins.decimals)
        })
        .column("width", |(it, _)| {
            Cell::real(it.bins.width, it.bins.decimals)
        })
        .real("percent", 2, |&(it, bin)| it.shares[bin]);
    let panels = histograms.iter().map(Histogram::panel);
    let figure = Figure::new(Chart::Histogram, x_label, y_label).with_panels(panels);
    Plot::new(figure, sheet.data, None)
}
