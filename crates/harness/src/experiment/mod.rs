//! What an experiment measures, and what is made of the results.

mod bundled;
mod file;
mod machines;
mod plotted;
mod search;

use spillway_alloc::Spec;
use spillway_ir::{Machine, MachineKind, Timing, Weights};
use spillway_results::standard::{BOUND, COST, CYCLES};
use spillway_results::{Metric, ReportRequest, Role, SeriesKey};

pub use self::bundled::Study;
pub use self::file::FileOptions;
pub use self::machines::find_machine;
pub use self::search::{Objective, Record, Scope, Search};
use crate::{Error, FragmentationStudy, Input, LatencyStudy, ProgramList};

/// Every series, on every routine of the programs, for every machine, register count and weights.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub description: String,
    /// Roughly how long it takes on two cores with an empty store.
    pub minutes: Option<u32>,
    pub programs: ProgramList,
    pub optimise: bool,
    pub machines: Vec<MachineKind>,
    /// What names each of those on a command line.
    pub machine_words: Vec<String>,
    /// Each machine is measured with each of these in place of its own pipeline.
    pub timings: Vec<Timing>,
    /// With none, each machine has its usual ones.
    pub registers: Vec<u32>,
    /// With none, each machine has its usual ones.
    pub weights: Vec<Weights>,
    /// How often each allocation is timed, alone on the machine. With 0, none is timed apart.
    pub timing_runs: u32,
    /// Whether each routine also gets a lower bound.
    pub bound: bool,
    /// Whether each allocation's cycles are measured.
    pub cycles: bool,
    /// Whether each program's running time is measured, on a machine that has one.
    pub time: bool,
    /// For each of these, every program is also timed with so many copies of it running at once.
    pub simultaneous: Vec<u32>,
    /// The label of the series that ratios divide by.
    pub baseline: Option<String>,
    pub series: Vec<Series>,
    /// What is measured of local memories.
    pub scratchpad: Option<LatencyStudy>,
    pub fragmentation: Option<FragmentationStudy>,
    /// Its tables, then its figures, then the bundled reports that it names.
    pub reports: Vec<ReportRequest>,
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            description: String::new(),
            minutes: None,
            programs: ProgramList::default(),
            optimise: true,
            machines: vec![MachineKind::default()],
            machine_words: vec![MachineKind::default().to_string()],
            timings: vec![Timing::default()],
            registers: Vec::new(),
            weights: Vec::new(),
            timing_runs: 0,
            bound: false,
            cycles: false,
            time: false,
            simultaneous: Vec::new(),
            baseline: None,
            series: Vec::new(),
            scratchpad: None,
            fragmentation: None,
            reports: Vec::new(),
        }
    }
}

impl Experiment {
    pub(crate) fn weights_on(&self, kind: MachineKind) -> Vec<Weights> {
        match self.weights[..] {
            [] => vec![kind.usual_weights()],
            _ => self.weights.clone(),
        }
    }

    /// Whether it takes a real compiler.
    pub fn is_native(&self) -> bool {
        self.machines.iter().any(|kind| kind.is_native())
    }

    pub(crate) fn first_machine(&self) -> MachineKind {
        self.machines.first().copied().unwrap_or_default()
    }

    /// Tables 5.1 and 5.2 do not.
    pub fn measures(&self) -> bool {
        !self.series.is_empty() || self.scratchpad.is_some() || self.fragmentation.is_some()
    }

    /// Each machine with each timing at each k. Caps that leave a machine whole give it once.
    pub fn targets(&self) -> Result<Vec<Machine>, Error> {
        let mut targets: Vec<Machine> = Vec::new();
        for &kind in &self.machines {
            if targets
                .iter()
                .any(|other| other.kind() != kind && other.kind().name() == kind.name())
            {
                return Err(Error::MachineName(kind.name()));
            }
            let usual = kind.usual_registers();
            let registers = if self.registers.is_empty() {
                &usual
            } else {
                &self.registers
            };
            for timing in &self.timings {
                for &k in registers {
                    let machine = Machine::new(kind, k)?.with_timing(timing);
                    targets.extend((!targets.contains(&machine)).then_some(machine));
                }
            }
        }
        Ok(targets)
    }

    /// A search for the fewest cycles implies them, and so does a figure of them.
    pub(crate) fn counts_cycles(&self) -> bool {
        let mut searches = self.series.iter().filter_map(|series| series.search);
        self.cycles
            || self.plots(&CYCLES)
            || searches.any(|search| search.objective == Objective::Cycles)
    }

    /// A search for the least time implies it.
    pub(crate) fn measures_time(&self) -> bool {
        let mut searches = self.series.iter().filter_map(|series| series.search);
        self.time
            || !self.simultaneous.is_empty()
            || searches.any(|search| search.objective == Objective::Time)
    }

    /// A figure of the bound implies it.
    pub(crate) fn finds_bounds(&self) -> bool {
        self.bound || self.plots(&BOUND)
    }

    /// What ranks its series: cycles if every search is for the fewest, and else the cost.
    pub fn objective(&self) -> &'static Metric {
        let searches = self.series.iter().filter_map(|series| series.search);
        let objectives = Vec::from_iter(searches.map(|search| search.objective));
        match !objectives.is_empty() && objectives.iter().all(|&it| it == Objective::Cycles) {
            true => &CYCLES,
            false => &COST,
        }
    }

    /// The label that ratios divide by: the one named, or else the machines' usual one, or else the first.
    pub fn baseline_label(&self) -> Option<&str> {
        let usual = usual_baseline(&self.machines);
        let is_usual = |series: &&Series| series.search.is_none() && series.spec.compact() == usual;
        let fallback = self.series.iter().find(is_usual).or(self.series.first());
        let fallback = fallback.map(|series| series.label.as_str());
        self.baseline.as_deref().or(fallback)
    }
}

/// Chaitin-Briggs on a model, and a real compiler's own allocator.
pub fn usual_baseline(machines: &[MachineKind]) -> &'static str {
    match machines.iter().all(|kind| kind.is_native()) {
        true => "regalloc2",
        false => "briggs",
    }
}

/// One allocator, as it is or tuned.
#[derive(Clone, Debug)]
pub struct Series {
    /// Unique in its experiment: the group, and whatever sets this series apart within it.
    pub label: String,
    /// The label of the `[[series]]` that this one was crossed from.
    pub group: String,
    /// Each varied parameter's name and value, and the strategy if there are several.
    pub varied: Vec<(String, String)>,
    pub role: Option<Role>,
    /// What figures call it, if not by its label.
    pub legend: Option<String>,
    pub spec: Spec,
    pub search: Option<Search>,
    /// The input whose profile the search or the allocator sees, if not the one that is measured.
    pub tuned_on: Option<Input>,
    /// Whether each parameter is also changed alone from the best setting.
    pub effects: bool,
    /// The experiment's machines that it is measured on, if not all.
    pub machines: Option<Vec<MachineKind>>,
    /// Whether a machine that the allocator cannot serve is passed over, and no error.
    pub is_optional: bool,
}

impl Series {
    /// A series that is a group of its own.
    pub fn new(label: String, spec: Spec, search: Option<Search>) -> Self {
        Self {
            group: label.clone(),
            label,
            varied: Vec::new(),
            role: None,
            legend: None,
            spec,
            search,
            tuned_on: None,
            effects: false,
            machines: None,
            is_optional: false,
        }
    }

    /// What figures call it.
    pub(crate) fn shown_name(&self) -> &str {
        self.legend.as_ref().unwrap_or(&self.label)
    }

    /// What its observations carry of it.
    pub(crate) fn key(&self) -> SeriesKey {
        SeriesKey {
            label: self.label.clone(),
            group: self.group.clone(),
            varied: self.varied.clone(),
            seed: self.search.map(|search| search.seed),
            is_guided: self.spec.entry().is_profile_guided(),
            role: self.role,
            legend: self.legend.clone(),
        }
    }

    /// A searched series that has been given no label.
    pub fn tuned(spec: Spec, search: Search) -> Self {
        Self::new(format!("{spec} (tuned)"), spec, Some(search))
    }
}

impl From<Spec> for Series {
    fn from(spec: Spec) -> Self {
        Self::new(spec.to_string(), spec, None)
    }
}
