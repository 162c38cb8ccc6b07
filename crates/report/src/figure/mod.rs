//! Figures: descriptions in plain data, and their drawing on any plotters backend.
//!
//! A figure is a page (warning, legend, notes) around a grid of panels that share one kind of
//! [`Chart`], one legend and the axes' labels. A new kind of chart adds a variant with its drawing
//! in `chart`; a new file format adds a backend in `formats`.

mod axes;
mod canvas;
mod chart;
mod declared;
mod facet;
mod font;
mod formats;
mod grid;
mod machine_name;
pub(crate) mod means;
mod page;
mod pdf;
mod pdf_font;
mod raster;
mod relief;
mod rows;
mod scale;
mod strips;
mod style;
mod symbol;
mod tick_labels;

pub(crate) use declared::declared;
pub(crate) use facet::Facet;
pub(crate) use machine_name::machine_name;
pub use relief::Relief;
pub use rows::Column;
pub use scale::Scale;
pub use style::FigureStyle;

use crate::statistics::Estimate;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    pub chart: Chart,
    pub x_label: String,
    pub y_label: String,
    /// In reading order. They go two to a row if the width allows.
    pub panels: Vec<Panel>,
    /// Whether each panel needs the page's width.
    pub is_one_column: bool,
    /// What the layers of stacks are called, from the bottom.
    pub layers: Vec<String>,
    /// The value that bars grow from: 0 for counts and 1 for ratios.
    pub origin: f64,
    /// If given, a line marks the origin, and this is its entry in the legend.
    pub origin_label: Option<String>,
    pub whisker_label: Option<String>,
    pub marker_label: Option<String>,
    /// Shown prominently, above everything else.
    pub warning: Option<String>,
    /// Shown under the panels.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chart {
    /// At each whole x, a bar for each series, and then a gap.
    #[default]
    Bars,
    /// Bars in layers. A series' points at one x are the tops of its layers, and it is known by a letter.
    Stacks,
    /// A level bar in each row, whose number is the point's y. The vertical scale names the rows.
    /// A bar that passes the scale's end is drawn as cut short.
    Rows,
    /// Bars with no gap.
    Histogram,
    Lines,
    /// Each value holds until the next. Values must not rise; those above the scale are cut off.
    Steps,
    Scatter,
    /// Each panel's relief in perspective. The vertical scale is that of its heights.
    Mesh,
    /// Each panel's relief from above, with its heights as colours.
    Heat,
    /// Each two points are opposite corners of a box. A series' place in its panel gives its look.
    Boxes,
}

impl Chart {
    /// How many looks of box are told apart by colour alone.
    pub(crate) const BOX_LOOKS: usize = 9;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub title: Option<String>,
    pub x: Scale,
    pub y: Scale,
    pub series: Vec<Series>,
    /// The x of a line that sets the groups after it apart.
    pub divider: Option<f64>,
    /// Beside the bars of [`Chart::Rows`].
    pub columns: Vec<Column>,
    pub relief: Option<Relief>,
}

impl Panel {
    pub fn new(title: impl Into<Option<String>>, x: Scale, y: Scale, series: Vec<Series>) -> Self {
        Self {
            title: title.into(),
            x,
            y,
            series,
            divider: None,
            columns: Vec::new(),
            relief: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Series with one label look alike in every panel. The legend leaves out an empty label.
    pub label: String,
    /// From left to right, if they are to be joined.
    pub points: Vec<Point>,
}

impl Series {
    pub fn new(label: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        let (label, points) = (label.into(), Vec::from_iter(points));
        Self { label, points }
    }
}

/// All the values must be finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// The ends of an interval around `y`.
    pub whisker: Option<(f64, f64)>,
    /// A value to compare a bar with.
    pub marker: Option<f64>,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self {
            x,
            y,
            whisker: None,
            marker: None,
        }
    }

    /// A geometric mean with its interval, at x = 0.
    pub(crate) fn of_estimate(estimate: Estimate) -> Option<Self> {
        Some(Self {
            whisker: estimate.interval.map(|ends| (ends.low, ends.high)),
            ..Self::new(0.0, estimate.geomean?)
        })
    }

    /// Every value that the vertical scale must hold.
    pub fn heights(&self) -> impl Iterator<Item = f64> + use<> {
        let (low, high) = self.whisker.unzip();
        [Some(self.y), low, high, self.marker].into_iter().flatten()
    }
}

impl Figure {
    pub fn new(chart: Chart, x_label: impl Into<String>, y_label: impl Into<String>) -> Self {
        Self {
            chart,
            x_label: x_label.into(),
            y_label: y_label.into(),
            ..Self::default()
        }
    }

    pub fn with_panels(mut self, panels: impl IntoIterator<Item = Panel>) -> Self {
        self.panels.extend(panels);
        self
    }

    pub fn with_origin(mut self, origin: f64, label: impl Into<String>) -> Self {
        (self.origin, self.origin_label) = (origin, Some(label.into()));
        self
    }

    pub fn with_whiskers(mut self, label: &str) -> Self {
        self.whisker_label = Some(label.to_owned());
        self
    }

    pub fn with_notes(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    /// The series' labels by first appearance. A label's position decides its look.
    fn labels(&self) -> Vec<&str> {
        let series = self.panels.iter().flat_map(|panel| &panel.series);
        crate::distinct(series.map(|series| series.label.as_str()))
    }
}
