//! The flags that say where results go, and how they look.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use spillway_report::{FigureStyle, ReportError};

use crate::console::Console;

#[derive(Debug, Args)]
pub(crate) struct FileFlags {
    /// Where reports go, and the files that a program writes under `run` [default: reports, or a
    /// folder in it for a quick or changed study, and for a run]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// The database that keeps results between runs [default: results.sqlite in --out]
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) store: Option<PathBuf>,
    /// Neither read nor keep stored results
    #[arg(long, global = true, conflicts_with = "store")]
    pub(crate) no_store: bool,
}

impl FileFlags {
    /// The folder of the store and of shards. A changed study's reports may go below it.
    pub(crate) fn out(&self, quick: bool) -> PathBuf {
        let default = Path::new(if quick { "reports/quick" } else { "reports" });
        self.out.as_deref().unwrap_or(default).to_owned()
    }

    /// The store's file, unless there is to be none.
    pub(crate) fn store(&self, quick: bool) -> Option<PathBuf> {
        let default = || self.out(quick).join("results.sqlite");
        (!self.no_store).then(|| self.store.clone().unwrap_or_else(default))
    }
}

#[derive(Debug, Args)]
pub(crate) struct PrintFlags {
    /// The width of figures, at 72 points to the inch [default: 432]
    #[arg(long, global = true, value_name = "POINTS")]
    pub(crate) figure_width: Option<f64>,
    /// The size of text in figures [default: 9]
    #[arg(long, global = true, value_name = "POINTS")]
    pub(crate) font_size: Option<f64>,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t = Format::Table)]
    pub(crate) format: Format,
    /// Print no progress and no messages, only results and errors
    #[arg(long, short, global = true)]
    pub(crate) quiet: bool,
}

impl PrintFlags {
    pub(crate) fn console(&self) -> Console {
        Console { quiet: self.quiet }
    }

    pub(crate) fn style(&self) -> Result<FigureStyle, ReportError> {
        let default = FigureStyle::default();
        let style = FigureStyle {
            width: self.figure_width.unwrap_or(default.width),
            font_size: self.font_size.unwrap_or(default.font_size),
        };
        style.validate().map(|()| style)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Table,
    Csv,
    Json,
}

impl From<Format> for spillway_report::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Table => Self::Table,
            Format::Csv => Self::Csv,
            Format::Json => Self::Json,
        }
    }
}
