//! The lower bound beside an allocation.

use spillway_alloc::{Bound, BoundKind, Spec, bound};
use spillway_interp::End;
use spillway_ir::Weights;
use spillway_results::Metrics;
use spillway_results::standard::{BOUND, BOUND_KIND, OPS};

use super::site::Site;
use crate::store::{Kind, Question};
use crate::{Error, Store};

/// The bound of a routine, with its operations in the order that `spec` allocates.
#[derive(Clone, Copy)]
pub(crate) struct Bounding<'a> {
    pub(crate) site: &'a Site,
    pub(crate) spec: &'a Spec,
}

impl Bounding<'_> {
    /// A bound counts operations whatever they weigh.
    pub(crate) fn question(self) -> Question {
        let order = self
            .spec
            .scheduling()
            .before
            .map(|scheduler| format!("{scheduler:?}"));
        let mut site = self.site.clone();
        site.weights = Weights::default();
        site.question(Kind::Bound, String::new(), order.unwrap_or_default())
    }

    pub(crate) fn find(self, store: &Store) -> Result<Bound, Error> {
        let Self { site, spec } = self;
        let profile = site
            .subject
            .profile()
            .expect("the plan refuses bounds on estimates");
        store.answer(self.question(), || {
            Ok(bound(&site.lower(spec)?, &profile[site.id]))
        })
    }

    /// Adds the bound to the metrics of the allocation, which must not be below it.
    pub(crate) fn add(self, bound: Bound, metrics: &mut Metrics) -> Result<(), Error> {
        let Self { site, spec } = self;
        // Scheduling afterwards may bring a trap forward.
        let is_cut_short = spec.reorders() && matches!(site.subject.end(), Some(End::Trap(_)));
        if let Some(ops) = metrics
            .get(&OPS)
            .filter(|&ops| ops < bound.ops && !is_cut_short)
        {
            return Err(Error::BelowBound {
                allocator: spec.to_string(),
                place: site.input().describe(),
                k: site.machine.k(),
                ops,
                bound: bound.ops,
            });
        }
        metrics.set(&BOUND, bound.ops);
        metrics.set(&BOUND_KIND, u64::from(bound.kind == BoundKind::Optimum));
        Ok(())
    }
}
