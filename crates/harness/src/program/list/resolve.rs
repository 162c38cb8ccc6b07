//! From a list to its programs, each once and under a name of its own.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use spillway_import::Language;
use spillway_ir::spelling::suggestion;

use super::{Benchmark, Entry, ListFile, Listed, ProgramList};
use crate::{Error, ProgramSettings, Source};

/// What an entry comes to, before sources are linked.
enum Part {
    Programs(Vec<Benchmark>),
    /// A source with a main program.
    Main(Benchmark),
    /// A source without one.
    Shared(Benchmark),
}

impl ProgramList {
    /// This compiles the sources of which it must know whether they have a main program.
    pub fn resolve(&self) -> Result<Vec<Benchmark>, Error> {
        let benchmarks = self.resolve_under(&ProgramSettings::default())?;
        let is_estimated = |it: &&Benchmark| it.options().run.estimate;
        let (estimated, counted): (Vec<_>, Vec<_>) = benchmarks.iter().partition(is_estimated);
        match (estimated.first(), counted.first()) {
            (Some(estimated), Some(counted)) => Err(Error::EstimatesAndCounts {
                estimated: estimated.source.to_string(),
                counted: counted.source.to_string(),
            }),
            _ => Ok(benchmarks),
        }
    }

    fn resolve_under(&self, outer: &ProgramSettings) -> Result<Vec<Benchmark>, Error> {
        let mut inherited = outer.clone();
        inherited.override_with(&self.settings);
        let entries = self.distinct_entries();
        let links = entries.iter().filter(|it| it.loose_source().is_some());
        let links = links.count() > 1;
        let parts = entries.par_iter().map(|it| it.part(&inherited, links));
        // In order, so that the first error is the same with any number of threads.
        let parts: Result<_, _> = parts.collect::<Vec<_>>().into_iter().collect();
        let mut benchmarks: Vec<Benchmark> = Vec::new();
        for benchmark in link(parts?) {
            let is_same = |it: &Benchmark| {
                (&it.source, &it.settings) == (&benchmark.source, &benchmark.settings)
            };
            if !benchmarks.iter().any(is_same) {
                benchmarks.push(benchmark);
            }
        }
        name_apart(&mut benchmarks);
        Ok(benchmarks)
    }

    /// A program that a group or a pattern lists may be listed again, to give it settings of its own.
    fn distinct_entries(&self) -> Vec<&Entry> {
        let mut entries: Vec<&Entry> = Vec::new();
        for entry in &self.entries {
            let is_same = |it: &&mut &Entry| {
                matches!(entry.listed, Listed::One(_))
                    && (&it.listed, &it.name) == (&entry.listed, &entry.name)
            };
            let mut with_own = self.settings.clone();
            with_own.override_with(&entry.settings);
            match entries.iter_mut().find(is_same) {
                Some(earlier) if with_own != self.settings => *earlier = entry,
                Some(_) => {}
                None => entries.push(entry),
            }
        }
        entries
    }
}

impl Entry {
    /// Its file, if that can be linked with the list's others.
    fn loose_source(&self) -> Option<&PathBuf> {
        let Listed::One(source) = &self.listed else {
            return None;
        };
        let file = source.files().first();
        file.filter(|file| Language::of(file).is_some())
    }

    /// `links` says whether the list has other sources to link this entry with.
    fn part(&self, inherited: &ProgramSettings, links: bool) -> Result<Part, Error> {
        let mut settings = inherited.clone();
        settings.override_with(&self.settings);
        let benchmark = |mut source: Source| {
            if let Some(name) = &self.name {
                (source.name, source.is_named) = (name.clone(), true);
            }
            Benchmark::new(source, settings.clone())
        };
        let (options, run) = (&settings.options, &settings.options.run);
        let needs_main = !run.estimate && run.invoke.is_empty();
        Ok(match &self.listed {
            Listed::One(source) if links && needs_main && self.loose_source().is_some() => {
                match source.mains(options)?[..] {
                    [] => Part::Shared(benchmark(source.clone())),
                    _ => Part::Main(benchmark(source.clone())),
                }
            }
            Listed::One(source) => Part::Programs(vec![benchmark(source.clone())]),
            Listed::Sources(files) => {
                let whole = Source::linked(files.clone(), files[0].clone());
                let mains = match self.name {
                    Some(_) => Vec::new(),
                    None => whole.mains(options)?,
                };
                let with_main = |&main: &&PathBuf| {
                    let own = files.iter().filter(|it| *it == main || !mains.contains(it));
                    benchmark(Source::linked(own.cloned().collect(), main.clone()))
                };
                Part::Programs(match mains[..] {
                    [] => vec![benchmark(whole.clone())],
                    _ => mains.iter().map(with_main).collect(),
                })
            }
            Listed::File { file, list } => Part::Programs(list.programs_of(file, &settings)?),
        })
    }
}

impl ProgramList {
    /// Those that `file` asks for, given that this is its list.
    fn programs_of(
        &self,
        file: &ListFile,
        outer: &ProgramSettings,
    ) -> Result<Vec<Benchmark>, Error> {
        let mut benchmarks = self.resolve_under(outer)?;
        benchmarks.iter_mut().for_each(|it| it.list_in(&file.path));
        let Some(only) = &file.only else {
            return Ok(benchmarks);
        };
        let names = benchmarks.iter().flat_map(|it| &it.listed_in);
        let names = Vec::from_iter(names.map(|(_, name)| name.as_str()));
        match names.iter().position(|name| name == only) {
            Some(at) => Ok(vec![benchmarks.swap_remove(at)]),
            None => Err(Error::NotListed {
                file: file.path.clone(),
                name: only.clone(),
                remedy: suggestion(only, names),
            }),
        }
    }
}

/// Links the shared sources into each main program, in the list's order. If there is no main
/// program, each source stays a program.
fn link(parts: Vec<Part>) -> Vec<Benchmark> {
    let has_main = parts.iter().any(|part| matches!(part, Part::Main(_)));
    let mut benchmarks = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        match part {
            Part::Programs(programs) => benchmarks.extend(programs.iter().cloned()),
            Part::Shared(_) if has_main => {}
            Part::Shared(alone) => benchmarks.push(alone.clone()),
            Part::Main(main) => {
                let sources = parts.iter().enumerate().filter_map(|(nth, it)| match it {
                    Part::Shared(shared) => Some(&shared.source),
                    _ => (nth == at).then_some(&main.source),
                });
                let files = sources.flat_map(Source::files).cloned().collect();
                let mut linked = main.clone();
                linked.source.location =
                    Source::linked(files, main.source.files()[0].clone()).location;
                benchmarks.push(linked);
            }
        }
    }
    benchmarks
}

/// Programs that share a name take their files' paths, or failing that their words.
fn name_apart(benchmarks: &mut [Benchmark]) {
    let longer_names: [fn(&Benchmark) -> String; 2] = [
        |it| it.source.to_string(),
        |it| it.command_words().join(" "),
    ];
    for longer_name in longer_names {
        let mut bearers = BTreeMap::<String, usize>::new();
        for benchmark in &*benchmarks {
            *bearers.entry(benchmark.source.name.clone()).or_default() += 1;
        }
        for benchmark in &mut *benchmarks {
            if bearers[&benchmark.source.name] > 1 {
                benchmark.source.name = longer_name(benchmark);
            }
        }
    }
}
