//! Figures: descriptions in plain data, and their drawing on any plotters backend.
//!
//! A figure is a page (warning, legend, notes) around one [`Chart`]. A new kind of chart adds a
//! variant with its legend and its drawing; a new file format adds a backend in `formats`.

mod axes;
mod bars;
mod font;
mod formats;
mod page;
mod raster;
mod style;
mod symbol;

pub use style::FigureStyle;

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub chart: Chart,
    /// Shown prominently, above everything else.
    pub warning: Option<String>,
    /// Shown under the chart.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Chart {
    Bars(BarChart),
}

/// Groups of bars, with one bar in each group for each series.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BarChart {
    pub x_label: String,
    pub y_label: String,
    pub groups: Vec<String>,
    pub series: Vec<BarSeries>,
    /// The value that bars grow from, marked by a line: 0 for counts and 1 for ratios.
    pub origin: f64,
    /// The legend's entry for that line.
    pub origin_label: Option<String>,
    pub whisker_label: Option<String>,
    pub marker_label: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BarSeries {
    pub label: String,
    /// One for each group; `None` leaves a gap.
    pub bars: Vec<Option<Bar>>,
}

/// All the values must be finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    pub value: f64,
    /// The ends of an interval.
    pub whisker: Option<(f64, f64)>,
    /// A value to compare the bar with.
    pub marker: Option<f64>,
}
