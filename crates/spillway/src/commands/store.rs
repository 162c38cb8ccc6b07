//! `store info`, `store export` and `store prune`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use indicatif::{HumanBytes, HumanCount};
use spillway_harness::{Archive, Content, note_input, write_file};
use spillway_report::{Cell, Table};

use crate::console::print;
use crate::failure::Failure;
use crate::flags::usage::Usage;
use crate::flags::{Format, Shared};

/// How many rows of an export are in memory at once.
const ROWS_PER_PIECE: usize = 4096;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum StoreCommand {
    /// Check the store, and show what each build of Spillway has put in it
    #[command(after_help = "Example: spillway store info")]
    Info,
    /// Write every row, of every build, as CSV
    #[command(after_help = "Example: spillway store export -o trials.csv")]
    Export {
        /// Where to write [default: stdout]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Delete the rows of all builds but this one
    #[command(after_help = "Example: spillway store prune")]
    Prune,
}

pub(super) fn store(command: StoreCommand, path: &Path, shared: &Shared) -> Result<(), Failure> {
    let prints_table = match command {
        StoreCommand::Info => true,
        StoreCommand::Export { .. } => shared.printing.format == Format::Csv,
        StoreCommand::Prune => false,
    };
    Usage {
        prints_table,
        ..Usage::default()
    }
    .check(shared)?;
    note_input(path);
    let mut archive = Archive::open(path)?;
    if !matches!(command, StoreCommand::Prune) {
        archive.verify()?;
    }
    match command {
        StoreCommand::Info => print(info(&archive, path)?.render(shared.printing.format.into())),
        StoreCommand::Export { output: None } => export(&archive, |text| print(text)),
        StoreCommand::Export { output: Some(file) } => export_to(&archive, &file),
        StoreCommand::Prune => {
            let old = archive.prune()?;
            let trials = HumanCount(old.iter().map(|build| build.trials).sum());
            shared.printing.console().note(match old.len() {
                0 => "There are no rows of other builds.".to_owned(),
                1 => format!("Deleted the rows of 1 other build, with {trials} trials."),
                builds => {
                    format!("Deleted the rows of {builds} other builds, with {trials} trials.")
                }
            });
            Ok(())
        }
    }
}

fn info(archive: &Archive, path: &Path) -> Result<Table, Failure> {
    let mut table = Table::new([
        "build",
        "current",
        "written",
        "trials",
        "computed",
        "searches",
        "measurements",
    ]);
    for build in archive.builds()? {
        table.push([
            build.hash.into(),
            if build.is_current { "yes" } else { "no" }.into(),
            build.last_written.into(),
            build.trials.into(),
            build.computed.into(),
            build.searches.into(),
            build.measurements.into(),
        ]);
    }
    let size = HumanBytes(fs::metadata(path).map_or(0, |file| file.len()));
    let version = Archive::SCHEMA_VERSION;
    Ok(table.with_notes([format!(
        "{}: {size}, schema version {version}.",
        path.display()
    )]))
}

/// Gives `write` the CSV in pieces.
fn export(
    archive: &Archive,
    mut write: impl FnMut(&str) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let empty = || Table::new(Archive::COLUMNS);
    let header = empty().to_csv();
    write(&header)?;
    let mut write_rows = |table: Table| write(&table.to_csv()[header.len()..]);
    let (mut piece, mut rows) = (empty(), 0);
    archive.export(|row| {
        piece.push(row.map(Cell::from));
        rows += 1;
        match rows % ROWS_PER_PIECE {
            0 => write_rows(std::mem::replace(&mut piece, empty())),
            _ => Ok(()),
        }
    })?;
    write_rows(piece)
}

/// A store of any size takes little memory, and the file is replaced only once the export is whole.
fn export_to(archive: &Archive, output: &Path) -> Result<(), Failure> {
    let mut unread = None;
    let written = write_file(output, Content::Csv, |file| {
        match export(archive, |text| {
            file.write_all(text.as_bytes()).map_err(Failure::Stdout)
        }) {
            Ok(()) => Ok(()),
            Err(Failure::Stdout(error)) => Err(error),
            Err(failure) => Err(io::Error::other(unread.insert(failure).to_string())),
        }
    });
    unread.map_or(written.map_err(Failure::from), Err)
}
