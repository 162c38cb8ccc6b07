//! Reads a baseline.

use std::num::NonZeroU32;
use std::path::Path;

use spillway_alloc::Spec;
use spillway_ir::{Machine, MachineKind};
use spillway_results::Ending;

use super::record::{
    Column, Count, Key, Method, OutputHash, Ratio, Records, Setup, ShortSearch, VERSION,
};
use crate::files::csv::{Csv, Line, whole};
use crate::{Diagnostic, find_machine};

/// Where each [`Column`] is in the file.
type Positions = [Option<usize>; Column::ALL.len()];

/// Blank text has no records.
pub(super) fn parse(text: &str) -> Result<Records, Vec<Diagnostic>> {
    let (mut records, mut mistakes) = (Records::new(), Vec::new());
    if text.trim().is_empty() {
        return Ok(records);
    }
    let required = Column::ALL
        .map(|it| it.0)
        .into_iter()
        .filter(|column| column.is_required());
    let known = |names: &[String]| positions(names).iter().flatten().count();
    let Some(csv) = Csv::find(text, required.clone().count() / 2 + 1, known) else {
        let names = Vec::from_iter(required.map(Column::name)).join(",");
        let message = format!("this is not a baseline, which begins {names}");
        return Err(vec![Diagnostic {
            span: 0..0,
            message,
        }]);
    };
    let positions = positions(&csv.header.cells);
    if let Some(column) = required
        .clone()
        .find(|&column| positions[column as usize].is_none())
    {
        return Err(vec![
            csv.header
                .mistake(format!("the column `{}` is missing", column.name())),
        ]);
    }
    for mut line in csv.rows() {
        let fitted = line.fit(csv.width()).map_err(str::to_owned);
        let record = fitted.and_then(|()| {
            Row {
                positions,
                line: &line,
            }
            .record()
        });
        match record.map(|(key, count)| records.insert(key, count)) {
            Ok(None) => {}
            Ok(Some(_)) => {
                mistakes.push(line.mistake("an earlier line records the same; keep one"))
            }
            Err(message) => mistakes.push(line.mistake(message)),
        }
    }
    mistakes.is_empty().then_some(records).ok_or(mistakes)
}

fn positions(names: &[String]) -> Positions {
    Column::ALL.map(|(_, wanted)| {
        names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(wanted))
    })
}

struct Row<'a> {
    positions: Positions,
    line: &'a Line,
}

impl Row<'_> {
    fn text(&self, column: Column) -> &str {
        self.positions[column as usize].map_or("", |at| &self.line.cells[at])
    }

    fn wrong(&self, column: Column, wanted: &str) -> String {
        format!(
            "`{}` must be {wanted}, not `{}`",
            column.name(),
            self.text(column)
        )
    }

    fn name(&self, column: Column) -> Result<String, String> {
        match self.text(column) {
            "" => Err(format!("`{}` is empty", column.name())),
            name => Ok(name.to_owned()),
        }
    }

    fn number<T: TryFrom<i128>>(&self, column: Column) -> Result<T, String> {
        let text = self.text(column);
        whole(text).map_err(|why| format!("`{}` is `{text}`{why}", column.name()))
    }

    fn record(&self) -> Result<(Key, Count), String> {
        let version: u32 = self.number(Column::Version)?;
        if version != VERSION {
            return Err(format!(
                "this is version {version} of the format, and this Spillway reads version {VERSION}"
            ));
        }
        let key = Key {
            setup: self.setup()?,
            routine: self.text(Column::Routine).to_owned(),
            method: self.method()?,
            registers: self.number(Column::Registers)?,
        };
        let kind = MachineKind::from_name(&key.setup.machine).unwrap_or_default();
        Machine::new(kind, key.registers).map_err(|error| error.to_string())?;
        Ok((key, self.count()?))
    }

    fn setup(&self) -> Result<Setup, String> {
        let mut machine = self.name(Column::Machine)?;
        // A file is read only if its lines are to be measured.
        if !machine.contains(['.', '/']) {
            let found = find_machine(&machine, Path::new(""));
            machine = found.map_err(|error| error.to_string())?.to_string();
        }
        Ok(Setup {
            program: self.name(Column::Program)?,
            input: self.name(Column::Input)?,
            options: self.text(Column::Options).to_owned(),
            optimised: match self.text(Column::Optimised).to_lowercase().as_str() {
                "yes" | "true" => true,
                "no" | "false" => false,
                _ => return Err(self.wrong(Column::Optimised, "yes or no")),
            },
            machine,
        })
    }

    fn method(&self) -> Result<Method, String> {
        let written = self.name(Column::Allocator)?;
        let mut method = Method::plain(
            written
                .parse::<Spec>()
                .map_or(written, |spec| spec.to_string()),
        );
        if !self.text(Column::Trials).is_empty() || !self.text(Column::Seed).is_empty() {
            let trials = NonZeroU32::new(self.number(Column::Trials)?);
            method.search = Some(ShortSearch {
                trials: trials
                    .ok_or_else(|| self.wrong(Column::Trials, "above 0"))?
                    .get(),
                seed: self.number(Column::Seed)?,
            });
        }
        Ok(method)
    }

    fn count(&self) -> Result<Count, String> {
        let ops = self.number(Column::Ops)?;
        let ratio = self.text(Column::Normalised).replace(',', ".");
        let normalised = ratio.parse().ok().and_then(Ratio::new);
        if normalised.is_none() && !(ops == 0 && ratio.is_empty()) {
            return Err(self.wrong(Column::Normalised, "a ratio such as 1.25"));
        }
        let output = match self.text(Column::Output) {
            "" => None,
            text => Some(
                OutputHash::parse(text)
                    .ok_or_else(|| self.wrong(Column::Output, "a hash such as x0123abcd"))?,
            ),
        };
        let ending = match self
            .text(Column::Ending)
            .to_lowercase()
            .trim_start_matches("exit")
        {
            "" => Ending::SUCCESS,
            text => text
                .parse()
                .map_err(|_| self.wrong(Column::Ending, "`trap`, or a status as in `exit 1`"))?,
        };
        Ok(Count {
            ops,
            normalised,
            output,
            ending,
        })
    }
}
