//! Why a report could not be made.

use std::path::PathBuf;

use spillway_ir::Weights;
use spillway_results::Role;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    #[error("nothing was measured; name at least one program that has a routine")]
    NoRows,
    #[error("{measurement} has no result under `{baseline}` to compare with; measure that too")]
    MissingBaseline {
        measurement: String,
        baseline: String,
    },
    #[error("{0} was measured twice; name each program, allocator and register count once")]
    DuplicateRow(String),
    #[error("this report covers one machine, but has rows for both `{0}` and `{1}`")]
    MixedMachines(String, String),
    #[error("this report covers one weighting, but has rows for both {0} and {1}; name only one")]
    MixedWeights(Weights, Weights),
    #[error("this report needs a series with role = \"{}\"; add one to the experiment file", .0.name())]
    MissingRole(Role),
    #[error(
        "this report needs running times; measure on the machine `cranelift`, with `time = true`"
    )]
    NoTimes,
    #[error("this report needs a table [{0}]; add one to the experiment file")]
    NoTable(&'static str),
    #[error(
        "no effects were measured; set `effects = true` on a searched series with role = \"adapted\" whose routines run"
    )]
    NoEffects,
    #[error("this report needs {0}; copy the series from the study's own experiment file")]
    MissingSearch(&'static str),
    #[error(
        "this report covers one register count, but has rows for both {0} and {1}; name only one"
    )]
    MixedRegisters(u32, u32),
    #[error("a figure's {what} must be from {least} to {most} points, not {given}")]
    FigureStyle {
        what: &'static str,
        least: f64,
        most: f64,
        given: f64,
    },
    #[error("no series varies `{key}`; vary it, or set the figure's x to one of `{choices}`")]
    NotVaried { key: String, choices: String },
    #[error("this figure needs {0}, and the experiment has none")]
    NothingToPlot(&'static str),
    #[error("no routine that ran has a value of `{0}`; measure it, or choose another y")]
    NotMeasured(&'static str),
    #[error("{} is not one that this version of Spillway can update; move it away, or choose another --out", .0.display())]
    ForeignIndex(PathBuf),
    #[error("cannot draw the figure: {0}")]
    Drawing(String),
    #[error("there is no built-in report of this name; declare it as a [[table]] or a [[figure]]")]
    Unknown,
}
