//! What the decoupled allocators can write down for later: annotations, and the integer program.

use spillway_ilp::LpFile;
use spillway_ir::{Class, ValueName};

use super::entries::{OPTIMAL, SPLIT, limits};
use super::form::Form;
use super::optimal::SpillIlp;
use super::tight::Tight;
use super::{Offline, registers, split};
use crate::{AllocError, Lowered, Settings};

/// What `split` finds offline for one routine.
#[derive(Clone, Debug)]
pub struct Annotated {
    pub annotation: Vec<ValueName>,
    pub values: u32,
    pub offline: Offline,
}

/// `settings` are those of `split`.
pub fn annotate(routine: &Lowered, settings: &Settings) -> Result<Annotated, AllocError> {
    let machine = routine.machine();
    SPLIT.accepts(routine, &machine)?;
    let form = Form::new(routine, &machine);
    let mut found = Annotated {
        annotation: Vec::new(),
        values: 0,
        offline: Offline::NOTHING,
    };
    for class in Class::ALL {
        let (problem, values) = (&form.problems[class], &form.values[class]);
        let stage = split::offline(problem, registers(&machine, class), limits(settings))?;
        let annotated = values.iter().filter(|&(var, _)| stage.annotated[var]);
        found
            .annotation
            .extend(annotated.map(|(_, value)| value.name));
        found.values += values.len() as u32;
        found.offline.add(problem, &stage);
    }
    Ok(found)
}

/// The integer program of `optimal-spill`, for any number of routines.
#[derive(Default)]
pub struct SpillModel {
    file: LpFile,
    routines: u32,
}

impl SpillModel {
    pub fn add(&mut self, routine: &Lowered) -> Result<(), AllocError> {
        let machine = routine.machine();
        OPTIMAL.accepts(routine, &machine)?;
        let (form, prefix) = (Form::new(routine, &machine), format!("s{}", self.routines));
        self.routines += 1;
        self.file.comment(&format!("{prefix}_*: {}", routine.name));
        for class in Class::ALL {
            let problem = &form.problems[class];
            if let Some(tight) = Tight::new(problem, registers(&machine, class)) {
                let model = SpillIlp::new(problem, &tight, u32::MAX)?;
                let name = |&var| {
                    format!("{prefix}_{}", form.values[class][var].name).replace('@', "_at_")
                };
                self.file.add(
                    &model.program,
                    &Vec::from_iter(model.candidates.iter().map(name)),
                );
            }
        }
        Ok(())
    }

    /// As an LP file.
    pub fn finish(self) -> String {
        self.file.finish()
    }
}
