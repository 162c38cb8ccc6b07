//! regalloc2, Cranelift's register allocator, as a peer: Ion, its backtracking allocator, and its
//! single-pass one.
//!
//! [`strict`] puts the routine in the form that regalloc2 demands and does best on, [`function`]
//! describes that to it, and [`edits`] writes its answer back as code.

mod constants;
mod edits;
mod function;
mod strict;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use regalloc2::{Algorithm, Ctx, RegallocOptions};
use spillway_ir::{Estimate, Machine, Routine};

use crate::entry::{Reach, Start};
use crate::shared::convention::shuffle;
use crate::{AllocError, Allocation, Allocator, Entry, Parameter, PeerAlgorithm, Settings};
use constants::{ConstantPlacement, PhiConstants};
use function::{Function, environment};
use strict::Strict;

pub(crate) const ION: Entry = Entry {
    name: "regalloc2",
    description: "Cranelift's backtracking allocator, Ion, as a peer",
    parameters: &[CONSTANTS],
    presets: &[],
    starts: &[],
    decision: None,
    reach: REACH,
    needs: |_, _| 2,
    start: Start::Peer(PeerAlgorithm::Ion, start),
};

pub(crate) const FAST: Entry = Entry {
    name: "regalloc2-fast",
    description: "Cranelift's single-pass allocator, as a peer",
    needs: |_, _| 3,
    start: Start::Peer(PeerAlgorithm::SinglePass, start),
    ..ION
};

const REACH: Reach = Reach {
    pairs: false,
    registers: 63,
    ..Reach::EVERY_MACHINE
};

const CONSTANTS: Parameter = Parameter::choice(
    "constants",
    "Where constants are loaded; `best` tries all three, and judges by loop depth",
    &["best", "kept", "per-block", "per-use"],
    0,
);

thread_local! {
    /// regalloc2's buffers, which Cranelift too keeps from one routine to the next.
    static CONTEXT: RefCell<Ctx> = RefCell::default();
}

struct Peer<'a> {
    routine: &'a Routine,
    machine: Machine,
    algorithm: Algorithm,
}

fn start(routine: &Routine, machine: Machine, algorithm: PeerAlgorithm) -> Box<dyn Allocator + '_> {
    Box::new(Peer {
        routine,
        machine,
        algorithm: algorithm.into(),
    })
}

impl From<PeerAlgorithm> for Algorithm {
    fn from(algorithm: PeerAlgorithm) -> Self {
        match algorithm {
            PeerAlgorithm::Ion => Algorithm::Ion,
            PeerAlgorithm::SinglePass => Algorithm::Fastalloc,
        }
    }
}

impl Peer<'_> {
    fn attempt(&self, strict: Strict) -> Result<(Routine, Duration), AllocError> {
        let function = Function::new(&strict, &self.machine, self.algorithm);
        let environment = environment(&self.machine);
        let options = RegallocOptions {
            algorithm: self.algorithm,
            validate_ssa: cfg!(debug_assertions),
            verbose_log: false,
        };
        CONTEXT.with_borrow_mut(|context| {
            let started = Instant::now();
            let output = regalloc2::run_with_ctx(&function, &environment, &options, context);
            let time = started.elapsed();
            let output = output.map_err(|error| AllocError::Peer(error.to_string()))?;
            let mut allocated = edits::apply(strict.code, &function, output, &self.machine);
            if matches!(self.algorithm, Algorithm::Fastalloc) {
                shuffle(&mut allocated, &self.machine);
            }
            Ok((allocated, time))
        })
    }
}

impl Allocator for Peer<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        use ConstantPlacement::*;
        let placements: &[ConstantPlacement] = settings.choice(
            &CONSTANTS,
            &[&[Kept, PerBlock, PerUse], &[Kept], &[PerBlock], &[PerUse]],
        );
        let (strict, estimate) = (Strict::new(self.routine), Estimate::new(self.routine));
        let mut choices = Vec::from_iter(
            placements
                .iter()
                .map(|&placement| (placement, PhiConstants::Sunk)),
        );
        // A φ's constant that is loaded before a loop's exit runs on every trip, so sinking may not pay.
        if placements.len() > 1 && constants::has_phi_constants(&strict) {
            choices.extend([PerBlock, PerUse].map(|placement| (placement, PhiConstants::Kept)));
        }
        let place =
            |(placement, phi_constants)| constants::place(strict.clone(), placement, phi_constants);
        let attempts = choices
            .into_iter()
            .map(|choice| self.attempt(place(choice)));
        let attempts = attempts.collect::<Result<Vec<_>, _>>()?;
        let best = attempts.into_iter().min_by_key(|(allocated, _)| {
            let mut cleaned = allocated.clone();
            spillway_opt::clean_up(&mut cleaned, &self.machine);
            estimate.count(&cleaned).ops
        });
        let (allocated, time) = best.expect("every setting has a placement");
        Ok(Allocation {
            time: Some(time),
            ..allocated.into()
        })
    }
}
