//! A module whose instructions have been selected, and the machine code that is made of it.

use std::sync::{Arc, OnceLock};

use object::{Object, ObjectSection};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use regalloc2::{Allocation, Edit, Function as _, Output};
use spillway_alloc::{NativePeer, PeerAlgorithm};
use spillway_harness::native::{Code, Executable, Guest, Layout, NativeError, NativeModule, Ran};
use spillway_interp::RunError;
use spillway_ir::{Machine, PrimaryMap, Profile, Program, RoutineId, SecondaryMap};

use crate::answer::with_moves;
use crate::assembly::texts;
use crate::compile::{Alignment, CACHE_LINE_BYTES, engine, record, replay};
use crate::counters::Counters;
use crate::guest::{self, Clock};
use crate::registers::RAX;
use crate::routine::Function;
use crate::trusted::MachineCode;

/// Padding is made of moves of three bytes.
const MOVES_IN_A_LINE: usize = (CACHE_LINE_BYTES as usize).div_ceil(3);

#[derive(Debug)]
pub(crate) struct LoweredModule {
    bytes: Vec<u8>,
    /// In the order that Wasmtime compiles them, each with its routine.
    functions: Vec<Arc<Function>>,
    routines: Vec<RoutineId>,
    /// Each routine's place in that order.
    places: PrimaryMap<RoutineId, usize>,
    names: Arc<FunctionNames>,
    stock: OnceLock<Vec<Output>>,
}

/// The routine's name for each function that the module defines.
pub(crate) type FunctionNames = rustc_hash::FxHashMap<u32, String>;

impl LoweredModule {
    pub(crate) fn new(bytes: Vec<u8>) -> Result<(Program, Self), NativeError> {
        let recorded = record(&bytes)?;
        let indices = Vec::from_iter(recorded.iter().map(|it| function_index(&it.symbol)));
        // The module's own functions come first, in order, and then Wasmtime's.
        let mut places = Vec::from_iter(0..recorded.len());
        places.sort_by_key(|&place| indices[place].unwrap_or(u32::MAX));
        let helpers = places.iter().filter(|&&place| indices[place].is_none());
        let helpers = Vec::from_iter(helpers.map(|&place| recorded[place].symbol.clone()));
        let outline = spillway_import::outline(&bytes, &helpers);
        let mut program = outline.map_err(|error| NativeError::Compile(error.to_string()))?;
        assert_eq!(
            program.routines.len(),
            places.len(),
            "Cranelift asks the hook about every function"
        );

        let places = PrimaryMap::<RoutineId, usize>::from(places);
        let mut routines = Vec::from_iter(places.keys());
        routines.sort_by_key(|&id| places[id]);
        let texts = Vec::from_iter(recorded.iter().map(|it| texts(it, &mut program.strings)));
        let name = |id: RoutineId| program.routines[id].name.clone();
        let names = indices
            .iter()
            .zip(&routines)
            .filter_map(|(&index, &id)| Some((index?, name(id))));
        let names = Arc::new(names.collect());
        let functions =
            (recorded.into_par_iter().zip(&routines).zip(texts)).map(|((recorded, &id), texts)| {
                Function::new(name(id), recorded, &texts).map(Arc::new)
            });
        let functions: Vec<_> = functions
            .collect::<Result<_, _>>()
            .map_err(NativeError::Compile)?;
        for (function, &id) in functions.iter().zip(&routines) {
            program.routines[id] = function.routine.clone();
        }
        let stock = OnceLock::new();
        Ok((
            program,
            Self {
                bytes,
                functions,
                routines,
                places,
                names,
                stock,
            },
        ))
    }

    /// Ion's answers, as Cranelift would get them unaided.
    fn stock(&self) -> &[Output] {
        self.stock.get_or_init(|| {
            let answers = self
                .functions
                .iter()
                .map(|it| it.peer_answer(PeerAlgorithm::Ion, None));
            answers
                .map(|answer| answer.expect("it has allocated them once"))
                .collect()
        })
    }

    fn answer(&self, place: usize, code: &Code, machine: Machine) -> Result<Output, NativeError> {
        let function = &self.functions[place];
        let rejected = |why| NativeError::Rejected {
            routine: function.routine.name.clone(),
            why,
        };
        let answer = match code {
            Code::Stock => return Ok(self.stock()[place].clone()),
            Code::Peer(algorithm) => (function.peer_answer(*algorithm, Some(machine)))
                .map_err(|error| rejected(error.to_string()))?,
            Code::Allocated(routine) => function.answer(routine, &machine),
        };
        function.verify(&answer, &machine).map_err(rejected)?;
        Ok(answer)
    }

    fn compile(
        &self,
        alignment: Alignment,
        answers: impl Iterator<Item = Output>,
    ) -> Result<Vec<u8>, NativeError> {
        replay(
            &self.bytes,
            alignment,
            self.functions.iter().cloned().zip(answers).collect(),
        )
    }

    fn instrumented(&self, counters: &Counters) -> Result<MachineCode, NativeError> {
        let answers = self.stock().iter().enumerate();
        let mut bytes = self.compile(
            Alignment::Usual,
            answers.map(|(place, answer)| with_moves(answer, counters.markers(place))),
        )?;
        let file = object::File::parse(&bytes[..]).expect("Wasmtime writes ELF");
        let text = file.section_by_name(".text").and_then(|it| it.file_range());
        let (start, length) = text.unwrap_or_default();
        counters.patch(&mut bytes[start as usize..][..length as usize])?;
        Ok(MachineCode::checked(bytes))
    }

    pub(crate) fn machine_code(
        &self,
        answers: &[Output],
        layout: Layout,
    ) -> Result<MachineCode, NativeError> {
        let Layout::Padded { seed, nth, count } = layout else {
            return self
                .compile(Alignment::Usual, answers.iter().cloned())
                .map(MachineCode::checked);
        };
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let padded = self
            .functions
            .iter()
            .zip(answers)
            .map(|(function, answer)| {
                let entry = function
                    .vcode
                    .first_instruction(function.vcode.entry_block());
                let idle = Edit::Move {
                    from: Allocation::reg(RAX),
                    to: Allocation::reg(RAX),
                };
                // Independent draws would let one build's hot loop straddle a line more often than another's.
                let mut ranks = Vec::from_iter(0..count);
                ranks.shuffle(&mut rng);
                let moves =
                    (ranks[nth] * MOVES_IN_A_LINE + rng.random_range(0..MOVES_IN_A_LINE)) / count;
                with_moves(answer, vec![(entry, idle); moves])
            });
        self.compile(Alignment::CacheLine, padded)
            .map(MachineCode::checked)
    }

    /// Each has passed regalloc2's checker, unless it is Cranelift's unaided.
    pub(crate) fn answers(
        &self,
        machine: Machine,
        code: &SecondaryMap<RoutineId, Code>,
    ) -> Result<Vec<Output>, NativeError> {
        let answers = self.routines.par_iter().enumerate();
        let answers: Vec<_> = answers
            .map(|(place, &id)| self.answer(place, &code[id], machine))
            .collect();
        answers.into_iter().collect()
    }
}

pub(crate) fn load(code: &MachineCode) -> Result<wasmtime::Module, RunError> {
    let engine = engine(Alignment::Usual).map_err(|error| RunError::Native(error.to_string()))?;
    code.load(engine).map_err(|error| {
        RunError::Native(format!(
            "this computer cannot run code for x86-64-v3 ({error:#}); estimate with --static"
        ))
    })
}

/// Of `wasm[0]::function[7]::main`, 7.
fn function_index(symbol: &str) -> Option<u32> {
    symbol
        .strip_prefix("wasm[0]::function[")?
        .split_once(']')?
        .0
        .parse()
        .ok()
}

impl NativeModule for LoweredModule {
    fn peer(&self, routine: RoutineId) -> &dyn NativePeer {
        &*self.functions[self.places[routine]]
    }

    fn profile(&self, guest: Guest) -> Result<(Profile, Ran), RunError> {
        let failed = |error: NativeError| RunError::Native(error.to_string());
        let counters = Counters::new(&self.functions).map_err(failed)?;
        let code = self.instrumented(&counters).map_err(failed)?;
        let ran = guest::run(
            &load(&code)?,
            &self.names,
            guest,
            Clock::Counting(&counters),
        )?;
        let profile = self
            .places
            .values()
            .map(|&place| counters.profile(place, &self.functions[place]));
        Ok((profile.collect(), ran))
    }

    fn emit(
        &self,
        machine: Machine,
        code: &SecondaryMap<RoutineId, Code>,
        layouts: &[Layout],
    ) -> Result<Vec<Box<dyn Executable>>, NativeError> {
        let answers = self.answers(machine, code)?;
        let executables = layouts
            .par_iter()
            .map(|&layout| -> Result<Box<dyn Executable>, _> {
                Ok(Box::new(Compiled {
                    code: self.machine_code(&answers, layout)?,

                    names: Arc::clone(&self.names),
                }))
            });
        executables.collect()
    }
}

struct Compiled {
    code: MachineCode,
    names: Arc<FunctionNames>,
}

impl Executable for Compiled {
    fn bytes(&self) -> &[u8] {
        self.code.bytes()
    }

    fn run(&self, guest: Guest, clock_work: &[u64]) -> Result<Ran, RunError> {
        // Some places in memory make the same code much slower, so no run keeps the last one's.
        let module = load(&self.code)?;
        guest::run(&module, &self.names, guest, Clock::Repeating(clock_work))
    }
}
