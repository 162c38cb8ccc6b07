//! One run of a search for the fewest cycles (Peixotto 2008, Algorithms 18 and 20).
//!
//! Cycles take an execution to measure. So all of a program's searches advance together: each asks
//! for a setting, one execution measures them all, and each hears its own routine's cycles. The
//! store is the thesis's database, and a setting that it knows is not compiled again.

use std::ops::Range;
use std::sync::Arc;

use spillway_alloc::{Spec, Tuning};
use spillway_ir::Machine;
use spillway_search::Strategy;

use crate::digest::Digest;
use crate::measure::Build;
use crate::site::Site;
use crate::tuning::{Tuned, derive_seed};
use crate::{Error, Scope, Search, Store, Subject};

#[derive(Debug)]
pub(crate) struct Rounds {
    pub(crate) subject: Arc<Subject>,
    pub(crate) machine: Machine,
    pub(crate) spec: Spec,
    pub(crate) search: Search,
    /// Which of the search's runs this is, from 0.
    pub(crate) nth: u32,
}

/// The thesis's `file-search-state`.
struct Searcher {
    /// The routines whose cycles it adds up.
    sites: Range<usize>,
    strategy: Box<dyn Strategy>,
    tuned: Tuned,
}

impl Rounds {
    pub(crate) fn key(&self) -> Digest {
        let conditions = self.search.conditions(self.nth, Default::default());
        Digest::of((
            self.subject.digest,
            &self.subject.measured,
            self.machine,
            self.spec.to_string(),
            conditions,
        ))
    }

    /// Those that ran.
    fn sites(&self) -> Vec<Site> {
        Site::all(&self.subject, self.machine)
            .filter(|site| site.frequencies().is_reached())
            .collect()
    }

    /// The work of one round.
    pub(crate) fn size(&self) -> u64 {
        self.sites().iter().map(Site::size).sum()
    }

    /// The routines of each search.
    fn shares(&self) -> Vec<Range<usize>> {
        let count = self.sites().len();
        let each = if self.search.scope == Scope::Routine {
            1
        } else {
            count.max(1)
        };
        (0..count)
            .step_by(each)
            .map(|first| first..first + each)
            .collect()
    }

    pub(crate) fn trials(&self) -> u64 {
        self.shares().len() as u64 * u64::from(self.search.budget)
    }

    /// What was found for each measured routine. `on_round` is called after each round.
    pub(crate) fn run(
        &self,
        store: &Store,
        mut on_round: impl FnMut(),
    ) -> Result<Vec<Tuned>, Error> {
        let (sites, tuning, search) = (
            self.sites(),
            Tuning::new(&self.spec, &self.machine),
            self.search,
        );
        let mut searchers = Vec::from_iter(self.shares().into_iter().map(|own| {
            let mix =
                |seed, site: &Site| derive_seed(seed, site.routine(), &self.machine, self.nth);
            let seed = sites[own.clone()].iter().fold(search.seed, mix);
            let strategy = search
                .strategy
                .start(&tuning.space(), search.patience, seed);
            Searcher {
                sites: own,
                strategy,
                tuned: Tuned::default(),
            }
        }));
        let series = &self.spec.to_string();
        for round in 0..search.budget {
            // A preset is itself the first trial, as in a search for the fewest operations.
            let is_preset = round == 0 && self.spec.names_a_preset();
            let need_eval = Vec::from_iter(searchers.iter_mut().filter_map(|searcher| {
                let spec = if is_preset {
                    self.spec.clone()
                } else {
                    tuning.spec(&searcher.strategy.ask()?)
                };
                Some((searcher, spec))
            }));
            if need_eval.is_empty() {
                break;
            }
            let parts = need_eval.iter().flat_map(|(searcher, spec)| {
                sites[searcher.sites.clone()]
                    .iter()
                    .map(move |site| (site.clone(), spec))
            });
            let results = Build {
                parts: parts.collect(),
                series,
                counts_cycles: true,
            }
            .measure(store)?;
            let mut results = results.iter().filter_map(|measured| measured.cycles);
            for (searcher, spec) in need_eval {
                let cycles = results.by_ref().take(searcher.sites.len()).sum();
                searcher.strategy.tell(cycles);
                searcher.tuned.note(&spec, cycles);
            }
            on_round();
        }
        let found = self.subject.measured.iter().map(|&id| {
            let serves = |searcher: &&Searcher| {
                search.scope != Scope::Routine || sites[searcher.sites.start].id == id
            };
            searchers
                .iter()
                .find(serves)
                .map(|searcher| searcher.tuned.clone())
                .unwrap_or_default()
        });
        Ok(found.collect())
    }
}
