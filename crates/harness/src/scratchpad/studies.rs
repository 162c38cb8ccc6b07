//! What an experiment file's `[scratchpad]` and `[fragmentation]` measure.

use std::sync::Arc;

use spillway_ir::Weights;
use spillway_results::standard::local_memory::*;
use spillway_results::{Basis, Key, Metrics, Observation, SeriesKey};
use spillway_scratchpad::program::{Latencies, Scheme};
use spillway_scratchpad::{
    Buffer, GraphClass, Method, Settings, Work, classify, generate, max_size,
};

use super::{Traced, place_all_buffers};
use crate::digest::Digest;
use crate::store::{Context, Kind, Question};
use crate::{Error, Experiment, Store, Subject};

/// Each program at each capacity, under each scheme and method.
#[derive(Clone, Debug)]
pub struct LatencyStudy {
    /// Percentages of a program's MaxSize.
    pub capacities: Vec<u32>,
    pub wraps: bool,
    pub latencies: Latencies,
    /// In millions of steps.
    pub work: u32,
}

/// The memory that random instances of each class need.
#[derive(Clone, Debug)]
pub struct FragmentationStudy {
    /// The sizes of instance.
    pub buffers: Vec<u32>,
    /// Of each class and size.
    pub instances: u32,
    pub seed: u64,
    /// In millions of steps, for each instance and assigner.
    pub work: u32,
}

/// One job of either study.
#[derive(Debug)]
pub(crate) struct Placing {
    pub(crate) question: Question,
    series: Arc<SeriesKey>,
    case: Case,
    millions: u32,
}

#[derive(Debug)]
enum Case {
    Latency {
        traced: Arc<Traced>,
        scheme: Scheme,
        latencies: Latencies,
        settings: Settings,
    },
    Fragmentation {
        buffers: Arc<Vec<Buffer>>,
        wraps: bool,
    },
}

pub(crate) fn plan(
    experiment: &Experiment,
    subjects: &[Arc<Subject>],
) -> Result<Vec<Placing>, Error> {
    let mut placings = Vec::new();
    if let Some(study) = &experiment.scratchpad {
        for subject in subjects {
            study.plan(subject, &mut placings)?;
        }
    }
    if let Some(study) = &experiment.fragmentation {
        study.plan(&mut placings);
    }
    Ok(placings)
}

impl LatencyStudy {
    fn plan(&self, subject: &Arc<Subject>, placings: &mut Vec<Placing>) -> Result<(), Error> {
        let Self {
            wraps,
            latencies,
            work,
            ..
        } = *self;
        let traced = Arc::new(Traced::new(Arc::clone(subject))?);
        let context = Context::without_machine(
            Digest::of((subject.digest, wraps, latencies)),
            &subject.name,
        );
        for scheme in Scheme::ALL {
            for method in Method::ALL {
                for &percent in &self.capacities {
                    let settings = Settings {
                        capacity: traced.flow.max_size() * u64::from(percent) / 100,
                        wraps,
                        method,
                        work: Work::millions(work),
                    };
                    let labels = [
                        ("scheme", scheme.name()),
                        ("method", method.name()),
                        ("percent", &percent.to_string()),
                    ];
                    let traced = Arc::clone(&traced);
                    let case = Case::Latency {
                        traced,
                        scheme,
                        latencies,
                        settings,
                    };
                    placings.push(Placing::new(&context, &labels, case, work));
                }
            }
        }
        Ok(())
    }
}

impl FragmentationStudy {
    /// An instance counts under the narrowest class that it is of.
    fn plan(&self, placings: &mut Vec<Placing>) {
        let assigners = [
            ("ship, heuristic", false, 0),
            ("ship", false, self.work),
            ("submarine", true, self.work),
        ];
        for class in GraphClass::ALL {
            for &count in &self.buffers {
                for nth in 0..self.instances {
                    let seed = self.seed.rotate_left(32) ^ u64::from(nth);
                    let buffers = Arc::new(generate::instance(class, count as usize, seed));
                    let context = Context::without_machine(
                        Digest::of((class.name(), seed)),
                        "random buffers",
                    );
                    let (class, count) = (classify(&buffers).name(), count.to_string());
                    for (assigner, wraps, work) in assigners {
                        let labels = [
                            ("class", class),
                            ("buffers", &count),
                            ("assigner", assigner),
                        ];
                        let buffers = Arc::clone(&buffers);
                        placings.push(Placing::new(
                            &context,
                            &labels,
                            Case::Fragmentation { buffers, wraps },
                            work,
                        ));
                    }
                }
            }
        }
    }
}

impl Placing {
    /// With the context and the work, `labels` must name all that the answer depends on.
    fn new(context: &Context, labels: &[(&str, &str)], case: Case, millions: u32) -> Self {
        let label =
            Vec::from_iter(labels.iter().map(|(name, value)| format!("{name}={value}"))).join(" ");
        Self {
            question: Question {
                context: context.clone(),
                kind: Kind::Placement,
                settings: label.clone(),
                conditions: format!("work={millions}"),
            },
            series: Arc::new(SeriesKey {
                label,
                varied: labels
                    .iter()
                    .map(|&(name, value)| (name.to_owned(), value.to_owned()))
                    .collect(),
                ..SeriesKey::default()
            }),
            case,
            millions,
        }
    }

    /// A million steps take about as long as a thousand trials of one operation.
    pub(crate) fn work(&self) -> u64 {
        u64::from(self.millions) * 1000
    }

    pub(crate) fn measure(&self, store: &Store) -> Result<Metrics, Error> {
        store.answer(self.question.clone(), || match &self.case {
            Case::Latency {
                traced,
                scheme,
                latencies,
                settings,
            } => {
                let plan = traced.plan(*scheme, *latencies, *settings)?;
                Ok(Metrics::default()
                    .with(&CAPACITY, plan.capacity)
                    .with(&LATENCY, plan.latency)
                    .with(&MOVING, plan.moving)
                    .with(
                        &LATENCY_BOUND,
                        (settings.method == Method::Ilp).then_some(plan.bound),
                    )
                    .with(&IN_MAIN_MEMORY, traced.flow.in_main_memory(latencies)))
            }
            Case::Fragmentation { buffers, wraps } => {
                let work = Work::millions(self.millions);
                let (_, [needed, bound]) =
                    place_all_buffers(&self.series.label, buffers, *wraps, work)?;
                Ok(Metrics::default()
                    .with(&MAX_SIZE, max_size(buffers))
                    .with(&NEEDED, needed)
                    .with(&NEEDED_BOUND, bound))
            }
        })
    }

    pub(crate) fn observation(&self, metrics: Metrics) -> Observation {
        let Context {
            program,
            routine,
            machine,
            ..
        } = self.question.context.clone();
        Observation {
            key: Key {
                program,
                routine,
                series: Arc::clone(&self.series),
                machine,
                weights: Weights::default(),
            },
            allocator: String::new(),
            basis: match &self.case {
                Case::Latency { traced, .. } => traced.subject.basis(),
                Case::Fragmentation { .. } => Basis::Estimate,
            },
            metrics,
            descents: Vec::new(),
            effects: Vec::new(),
        }
    }
}
