//! A program that is ready to be measured: prepared, and run once for its profile.

use std::sync::Arc;

use spillway_alloc::Spec;
use spillway_interp::End;
use spillway_ir::analysis::{Cfg, Loops, peak_pressure};
use spillway_ir::{
    Estimate, Frequencies, Machine, PerClass, PrimaryMap, Profile, Program, Routine, RoutineId,
    Weights, text,
};
use spillway_results::{Basis, MeasuredProgram};

use super::annotations::Annotations;
use super::native::Native;
use crate::digest::Digest;
use crate::program::recording::Recording;
use crate::run::allocation::{AllocatorInput, allocate, program_ops};
use crate::{Error, Input, Inputs, Loaded, OptionUse, ending_of};

#[derive(Debug)]
pub struct Subject {
    pub name: String,
    /// What allocators receive.
    pub program: Arc<Program>,
    annotations: Annotations,
    /// The routines that count in results.
    pub measured: Vec<RoutineId>,
    /// Those that count unless the options leave them out.
    pub(crate) measurable: Vec<RoutineId>,
    pub(crate) option_use: OptionUse,
    counting: Counting,
    /// What it executes in all, if it was run.
    pub(crate) ops: u64,
    /// Of each routine's code and frequencies.
    pub(crate) contents: PrimaryMap<RoutineId, Digest>,
    /// Of the whole program and its input.
    pub(crate) digest: Digest,
    pub(crate) native: Option<Native>,
}

/// Where frequencies come from.
#[derive(Debug)]
enum Counting {
    Run(Box<Recording>),
    LoopDepth(PrimaryMap<RoutineId, Estimate>),
}

impl Counting {
    fn new(loaded: &Loaded, input: &Input, inputs: &mut Inputs) -> Result<Self, Error> {
        let program = &loaded.program;
        if loaded.options.run.estimate {
            return Ok(Counting::LoopDepth(
                program.routines.values().map(Estimate::new).collect(),
            ));
        }
        let recording = loaded.record_as_expected(input, inputs)?;
        Ok(Counting::Run(Box::new(recording)))
    }

    fn recording(&self) -> Option<&Recording> {
        match self {
            Counting::Run(recording) => Some(recording),
            Counting::LoopDepth(_) => None,
        }
    }

    fn frequencies(&self, id: RoutineId) -> Frequencies<'_> {
        match self {
            Counting::Run(recording) => Frequencies::Profile(&recording.execution.profile[id]),
            Counting::LoopDepth(estimates) => Frequencies::Estimate(&estimates[id]),
        }
    }
}

/// How hard a routine is to allocate.
#[derive(Clone, Debug)]
pub struct RoutineFacts {
    pub name: String,
    /// Static operations.
    pub size: u64,
    pub loop_depth: u32,
    /// The most values of each class that are live at once.
    pub pressure: PerClass<u32>,
}

impl Subject {
    /// `loaded` has been prepared.
    pub fn new(loaded: Loaded, input: &Input, inputs: &mut Inputs) -> Result<Self, Error> {
        let counting = Counting::new(&loaded, input, inputs)?;
        let contents = loaded.program.routines.iter().map(|(id, routine)| {
            Digest::of((
                &routine.results,
                &routine.blocks,
                &routine.vregs,
                routine.moves_only,
                &loaded.annotations[id],
                counting.frequencies(id),
            ))
        });
        let code = match &loaded.native {
            Some(native) => native.digest,
            None => Digest::of(text::print(&loaded.program)),
        };
        Ok(Self {
            name: loaded.source.name().to_owned(),
            ops: (counting.recording()).map_or(0, |run| {
                program_ops(&loaded.program, &run.execution.profile)
            }),
            contents: contents.collect(),
            digest: Digest::of((code, counting.recording())),
            measured: loaded.measured(),
            measurable: loaded.measurable(),
            option_use: loaded.option_use,
            program: Arc::new(loaded.program),
            annotations: loaded.annotations,
            counting,
            native: loaded.native,
        })
    }

    /// How its run ended. `None` if it was not run, and its counts are estimates.
    pub fn end(&self) -> Option<&End> {
        self.recording().map(|recording| &recording.execution.end)
    }

    pub fn basis(&self) -> Basis {
        self.end()
            .map_or(Basis::Estimate, |end| Basis::Run(ending_of(end)))
    }

    /// The last few paths that its run failed to open.
    pub fn unopened(&self) -> &[String] {
        self.recording()
            .map_or(&[], |recording| &recording.execution.unopened)
    }

    /// What results say of it.
    pub(crate) fn summary(&self) -> MeasuredProgram {
        MeasuredProgram {
            name: self.name.clone(),
            code: Arc::clone(&self.program),
            basis: self.basis(),
            output_hash: self.recording().map(|recording| recording.output.hash),
        }
    }

    /// The operations that a routine executes before allocation.
    pub fn base(&self, id: RoutineId) -> u64 {
        match self.recording() {
            Some(recording) => recording.execution.counts[id].ops,
            None => self.frequencies(id).count(&self.program.routines[id]).ops,
        }
    }

    /// The names of the measured routines that never ran.
    pub fn unreached(&self) -> Vec<&str> {
        let unreached = self
            .measured
            .iter()
            .filter(|&&id| !self.frequencies(id).is_reached());
        unreached
            .map(|&id| self.program.routines[id].name.as_str())
            .collect()
    }

    /// `None` if it was not run.
    pub fn profile(&self) -> Option<&Profile> {
        self.recording()
            .map(|recording| &recording.execution.profile)
    }

    pub(crate) fn recording(&self) -> Option<&Recording> {
        self.counting.recording()
    }

    /// One routine: allocated, cleaned up and checked.
    pub fn allocate(
        &self,
        id: RoutineId,
        spec: &Spec,
        machine: Machine,
        weights: Weights,
    ) -> Result<Routine, Error> {
        let input = self.allocator_input(id, weights);
        Ok(allocate(input, spec, machine)?.allocation.routine)
    }

    pub(crate) fn allocator_input(&self, id: RoutineId, weights: Weights) -> AllocatorInput<'_> {
        AllocatorInput {
            profile: self.profile().map(|profile| &profile[id]),
            program_ops: self.ops,
            weights,
            annotation: self.annotations[id].as_deref(),
            native_peer: self.native.as_ref().map(|native| native.module.peer(id)),
            ..AllocatorInput::new(&self.name, &self.program.routines[id])
        }
    }

    pub fn frequencies(&self, id: RoutineId) -> Frequencies<'_> {
        self.counting.frequencies(id)
    }

    /// One for each of [`Self::measured`].
    pub fn facts(&self) -> Vec<RoutineFacts> {
        let routines = self.measured.iter().map(|&id| &self.program.routines[id]);
        let facts = routines.map(|routine| RoutineFacts {
            name: routine.name.clone(),
            size: routine.size() as u64,
            loop_depth: Loops::new(routine, &Cfg::new(routine)).max_depth(),
            pressure: peak_pressure(routine, |_| 1),
        });
        facts.collect()
    }
}
