//! Experiment files.

use serde::Deserialize;
use spillway_search::StrategyKind;

use crate::{Diagnostic, Experiment, Mistakes, Search, Series};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: toml::Spanned<u32>,
    description: String,
    programs: Vec<std::path::PathBuf>,
    registers: Vec<u32>,
    reports: Vec<String>,
    series: Vec<SeriesTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SeriesTable {
    label: String,
    allocator: toml::Spanned<String>,
    search: Option<SearchTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SearchTable {
    strategy: toml::Spanned<String>,
    budget: u32,
    runs: u32,
    patience: u32,
}

impl Experiment {
    /// Reads an experiment file. `file` names it in errors.
    pub fn parse(text: &str, file: &str) -> Result<Self, Mistakes> {
        read(text).map_err(|diagnostic| Mistakes {
            file: file.to_owned(),
            text: text.to_owned(),
            list: vec![diagnostic],
        })
    }
}

fn at<T>(value: &toml::Spanned<T>, message: impl ToString) -> Diagnostic {
    Diagnostic {
        span: value.span(),
        message: message.to_string(),
    }
}

fn read(text: &str) -> Result<Experiment, Diagnostic> {
    let file: File = toml::from_str(text).map_err(|error| Diagnostic {
        span: error.span().unwrap_or(0..0),
        message: error.message().to_owned(),
    })?;
    if *file.version.get_ref() != VERSION {
        return Err(at(
            &file.version,
            format!("this Spillway reads version {VERSION}"),
        ));
    }
    let search = |table: SearchTable| {
        let strategy = StrategyKind::from_name(table.strategy.get_ref());
        Ok(Search {
            strategy: strategy.ok_or_else(|| at(&table.strategy, "there is no such strategy"))?,
            budget: table.budget,
            runs: table.runs,
            patience: table.patience,
        })
    };
    let series = file.series.into_iter().map(|table| {
        Ok(Series {
            spec: table
                .allocator
                .get_ref()
                .parse()
                .map_err(|error| at(&table.allocator, error))?,
            label: table.label,
            search: table.search.map(search).transpose()?,
        })
    });
    Ok(Experiment {
        description: file.description,
        programs: file.programs,
        registers: file.registers,
        reports: file.reports,
        series: series.collect::<Result<_, _>>()?,
        ..Experiment::default()
    })
}
