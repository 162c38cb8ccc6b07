//! Why a report could not be made.

use std::path::PathBuf;

use crate::Weights;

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
    #[error(
        "{measurement} was measured twice; name each program, allocator and register count once"
    )]
    DuplicateRow { measurement: String },
    #[error("this report covers one machine, but has rows for both `{0}` and `{1}`")]
    MixedMachines(String, String),
    #[error("this report covers one weighting, but has rows for both {0} and {1}; name only one")]
    MixedWeights(Weights, Weights),
    #[error("this report needs a series labelled `{0}`; add one to the experiment file")]
    MissingSeries(&'static str),
    #[error("this report needs a table [{0}]; add one to the experiment file")]
    NoTable(&'static str),
    #[error(
        "no effects were measured; set `effects = true` on a searched series `AC` whose routines run"
    )]
    NoEffects,
    #[error("this report needs {0}; copy the series from the study's own experiment file")]
    MissingSurvey(&'static str),
    #[error(
        "this report covers one register count, but has rows for both {0} and {1}; name only one"
    )]
    MixedRegisters(u32, u32),
    #[error("the published values cannot be read: {0}")]
    Published(#[from] csv::Error),
    #[error("a figure's {what} must be from {least} to {most} points, not {given}")]
    FigureStyle {
        what: &'static str,
        least: f64,
        most: f64,
        given: f64,
    },
    #[error("no series varies `{key}`; vary it, or set the figure's x to one of `{choices}`")]
    NotVaried { key: String, choices: String },
    #[error("{figure} needs {needs}, and this experiment has none")]
    NothingToPlot {
        figure: &'static str,
        needs: &'static str,
    },
    #[error("{} is not one that this version of Spillway can update; move it away, or choose another --out", .0.display())]
    ForeignIndex(PathBuf),
    #[error("cannot draw the figure: {0}")]
    Drawing(String),
    #[error("cannot aggregate the rows: {0}")]
    Aggregation(String),
}
