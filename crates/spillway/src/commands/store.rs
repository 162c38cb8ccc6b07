//! `store info`, `store export` and `store prune`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indicatif::{HumanBytes, HumanCount};
use spillway_harness::Archive;
use spillway_report::{Cell, ReportError, Table};

use crate::console::print;
use crate::failure::Failure;
use crate::shared::Shared;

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
    let mut archive = Archive::open(path)?;
    match command {
        StoreCommand::Info => print(&info(&archive, path)?.render(shared.format.into())),
        StoreCommand::Export { output: None } => export(&archive, print),
        StoreCommand::Export { output: Some(file) } => export_to(&archive, path, &file),
        StoreCommand::Prune => {
            let old = archive.prune()?;
            let trials = HumanCount(old.iter().map(|build| build.trials).sum());
            shared.console().note(match old.len() {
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

/// Replaces a file only once the export is whole. A pipe or a device is written to directly.
fn export_to(archive: &Archive, store: &Path, output: &Path) -> Result<(), Failure> {
    let unwritten = |cause| {
        let path = output.to_owned();
        Failure::from(ReportError::Write { path, cause })
    };
    let fill = |path: &Path| {
        let mut file = File::create(path).map_err(unwritten)?;
        export(archive, |text| {
            file.write_all(text.as_bytes()).map_err(unwritten)
        })
        .map(|()| file)
    };
    if fs::metadata(output).is_ok_and(|old| !old.is_file()) {
        return fill(output).map(drop);
    }
    let target = fs::canonicalize(output).unwrap_or_else(|_| output.to_owned());
    if fs::canonicalize(store).is_ok_and(|store| store == target) {
        return Err(unwritten(io::Error::other("it is the store itself")));
    }
    let partial = target.with_added_extension(format!("partial-{}", std::process::id()));
    let written = fill(&partial).and_then(|file| {
        let moved = file.sync_all().and_then(|()| fs::rename(&partial, &target));
        moved.map_err(unwritten)
    });
    written.inspect_err(|_| drop(fs::remove_file(&partial)))
}
