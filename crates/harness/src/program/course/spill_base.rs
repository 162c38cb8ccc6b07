//! Where an allocation of course ILOC keeps its spills. They share one memory with the program's data.

use std::io::{self, BufRead, IsTerminal};

use spillway_course::{Footprint, Given, Incomplete, Missing, Simulator, spill_area, translate};
use spillway_ir::Routine;

use super::Course;
use crate::{Error, Input, Inputs, Loaded};

/// Few programs reach it, and it is within the simulators' usual memory.
const USUAL_BASE: u32 = 3_000_000;

impl Loaded {
    /// A base for the spills of `allocated` that the program does not use. One that is `requested` is
    /// refused only if the program is seen to use it.
    pub fn spill_base(
        &self,
        allocated: &Routine,
        requested: Option<u32>,
        input: &Input,
        inputs: &mut Inputs,
    ) -> Result<u32, Error> {
        let max_ops = self.options.run.limits().max_ops;
        let preferred = requested.unwrap_or(USUAL_BASE);
        let area = spill_area(allocated, preferred);
        let Some(course) = self.course.as_ref().filter(|_| !area.is_empty()) else {
            return Ok(preferred);
        };
        let (footprint, incomplete) = match course.fixed_footprint() {
            Some(footprint) => (footprint, None),
            None if *input != Input::First || course.input.is_some() => {
                course.trace(Some(&mut inputs.open(self, input)?), max_ops)
            }
            // Stdin is left unread unless the choice depends on it.
            None => match course.trace(None, max_ops) {
                (_, Some(Incomplete::Missing(Missing::Stream, _)))
                    if requested.is_none() && !io::stdin().is_terminal() =>
                {
                    course.trace(Some(&mut inputs.open(self, input)?), max_ops)
                }
                traced => traced,
            },
        };
        match (footprint.first_in(area.clone()), requested, incomplete) {
            (_, None, Some(incomplete)) => Err(course.ask_for_input(incomplete)),
            (None, ..) => Ok(preferred),
            (Some(address), Some(_), _) => Err(Error::SpillsOnData {
                file: course.file.clone(),
                address,
                area,
            }),
            (Some(_), None, None) => {
                let gap = footprint.highest_gap(area.end - area.start, &course.memory);
                Ok(gap.unwrap_or(course.memory.bytes().next_multiple_of(4) as u32))
            }
        }
    }
}

impl Course {
    fn fixed_footprint(&self) -> Option<Footprint> {
        let mut program = translate(&self.listing, self.memory.clone());
        spillway_opt::prepare(&mut program, true);
        Footprint::of_code(program.routines.values().next()?, &self.memory)
    }

    fn trace(
        &self,
        stream: Option<&mut dyn BufRead>,
        max_ops: u64,
    ) -> (Footprint, Option<Incomplete>) {
        let simulator = Simulator {
            max_ops,
            ..Simulator::default()
        };
        let given = Given {
            stream,
            has_preloads: self.has_sim_input,
        };
        Footprint::of_run(&simulator, &self.listing, &self.memory, given)
    }

    fn ask_for_input(&self, incomplete: Incomplete) -> Error {
        let (span, cause) = match incomplete {
            Incomplete::Missing(Missing::Stream, span) => (
                span,
                "from here on, addresses may depend on input that was not given; give all of it with --input FILE".to_owned(),
            ),
            Incomplete::Missing(Missing::Preloads, span) => (
                span,
                "from here on, addresses may depend on what the simulator puts in memory; give its flags with --sim-input, which may be \"\"".to_owned(),
            ),
            Incomplete::Failed(error) => (error.span, format!("the run that finds room for spills failed: {}", error.fault)),
        };
        self.mistake(
            span,
            format!("{cause}, or say where spills may go with --spill-base"),
        )
    }
}
