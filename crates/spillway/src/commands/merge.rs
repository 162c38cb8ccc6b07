//! `merge`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use spillway_harness::{Archive, Error, Shard, ShardLock, ShardRecord};

use super::ClusterError;
use crate::console::tell;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::Usage;

#[derive(Debug, clap::Args)]
pub(crate) struct Merge {
    /// Stores, or folders of them
    #[arg(required = true, value_name = "STORE")]
    stores: Vec<PathBuf>,
    /// Fail if a shard is missing, unfinished or from another build
    #[arg(long)]
    complete: bool,
}

/// A store that cannot be read does not stop the others.
pub(super) fn merge(arguments: &Merge, shared: &Shared) -> Result<(), Failure> {
    Usage::default().check(shared)?;
    let is_quick = arguments
        .stores
        .iter()
        .all(|word| word.starts_with(shared.files.out(true)));
    let path = shared.files.store(is_quick).ok_or(Failure::NoStore)?;
    let sources = arguments.stores.iter().map(|word| stores_in(word));
    let sources = sources.collect::<Result<Vec<_>, _>>()?.concat();
    let (mut target, mut runs, mut unread) = (None, BTreeSet::new(), 0);
    for source in &sources {
        let opened = ShardLock::read(source).and_then(|lock| {
            let archive = Archive::open(source)?;
            archive.verify().map(|()| (lock, archive))
        });
        let (_lock, archive) = match opened {
            Ok(opened) => opened,
            Err(error) => {
                match source.exists() {
                    true => tell(format!("error: {error}")),
                    false => tell(format!(
                        "error: there is no store {}; if it is a shard's, that never began",
                        source.display()
                    )),
                }
                unread += 1;
                continue;
            }
        };
        let target = match &mut target {
            Some(target) => target,
            None => target.insert(Archive::create(&path)?),
        };
        if source.canonicalize().ok() != path.canonicalize().ok() {
            target.merge(&archive)?;
        }
        if !archive.builds()?.iter().all(|build| build.is_current) {
            tell(format!(
                "warning: {} has rows from another build of Spillway, which this one will not use",
                source.display()
            ));
        }
        runs.extend(archive.shards()?.into_iter().map(|it| Run {
            work: it.is_current.then_some(it.work),
            command: it.command,
            count: it.shard.count,
        }));
    }
    let mut gaps = BTreeSet::new();
    if let Some(target) = target {
        let records = target.shards()?;
        gaps.extend(runs.iter().flat_map(|run| run.gaps(&records)));
        gaps.iter().for_each(|gap| tell(format!("warning: {gap}")));
        shared.printing.console().note(format!(
            "Merged {} of {} stores into {}",
            sources.len() - unread,
            sources.len(),
            path.display()
        ));
    }
    match unread {
        0 if gaps.is_empty() || !arguments.complete => Ok(()),
        0 => Err(ClusterError::Incomplete.into()),
        _ => Err(ClusterError::Unmerged(unread).into()),
    }
}

fn stores_in(word: &Path) -> Result<Vec<PathBuf>, Failure> {
    if !word.is_dir() {
        return Ok(vec![word.to_owned()]);
    }
    let entries = word.read_dir().map_err(|source| Error::Read {
        path: word.to_owned(),
        source,
    })?;
    let paths = entries.flatten().map(|entry| entry.path());
    let stores =
        BTreeSet::from_iter(paths.filter(|path| path.extension().is_some_and(|it| it == "sqlite")));
    if stores.is_empty() {
        return Err(ClusterError::NoStores(word.to_owned()).into());
    }
    Ok(stores.into_iter().collect())
}

/// What several shards are parts of.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    command: String,
    count: u32,
    /// Unknown for another build.
    work: Option<String>,
}

impl Run {
    /// A line for each way in which some of its shards are of no use.
    fn gaps(&self, records: &[ShardRecord]) -> Vec<String> {
        let Self {
            command,
            count,
            work,
        } = self;
        // From the least use to the most.
        let mut gaps = [
            "missing",
            "from another build",
            "for other programs, inputs or series than the rest",
            "unfinished",
        ]
        .map(|what| (what, Vec::new()));
        let merit = |record: &ShardRecord| match record {
            _ if !record.is_current => 1,
            _ if work.as_ref().is_some_and(|work| *work != record.work) => 2,
            _ => 3 + usize::from(record.is_finished),
        };
        for shard in (1..=*count).map(|index| Shard {
            index,
            count: *count,
        }) {
            let own = records
                .iter()
                .filter(|it| it.shard == shard && it.command == *command);
            if let Some((_, shards)) = gaps.get_mut(own.map(merit).max().unwrap_or(0)) {
                shards.push(shard.to_string());
            }
        }
        let lines = gaps
            .into_iter()
            .filter_map(|(what, shards)| match &shards[..] {
                [] => None,
                [shard] => Some(format!("shard {shard} of `{command}` is {what}")),
                _ => Some(format!(
                    "shards {} of `{command}` are {what}",
                    shards.join(", ")
                )),
            });
        lines.collect()
    }
}
