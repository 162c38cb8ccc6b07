//! The figures of Peixotto (2008), and those that users ask for.

mod custom;
mod descent;
mod facet;
mod figure_6_4;
mod local_registers;
mod means;
mod times;

pub use custom::{Axis, FigureKind, FigureSpec, Measure, custom_figure};

use crate::Maker;
use crate::draft::{Draft, distinct};

pub(crate) const ALL: &[(&str, Maker)] = &[
    ("figure-6.1", means::figure_6_1),
    ("figure-6.2", means::figure_6_2),
    ("figure-6.3", means::figure_6_3),
    ("figure-6.4", figure_6_4::figure_6_4),
    ("figure-6.5", local_registers::figure_6_5),
    ("figure-6.6", descent::figure_6_6),
    ("figure-6.7", descent::figure_6_7),
    ("figure-6.8", times::figure_6_8),
];
