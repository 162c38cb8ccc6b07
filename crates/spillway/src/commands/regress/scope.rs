//! What `regress` measures: whatever the baseline records, narrowed or added to by the command line.

use std::collections::{BTreeMap, BTreeSet};

use spillway_alloc::Spec;
use spillway_harness::{Input, Source};
use spillway_ir::MachineKind;

use super::baseline::Baseline;
use super::record::{Key, Method, Records, Setup, ShortSearch};
use crate::arguments::Regress;
use crate::failure::Failure;
use crate::shared::Shared;

/// Enough to take the search through settings that no preset has.
const TRIALS: u32 = 20;

/// Every method at every register count.
#[derive(Debug, Default)]
pub(super) struct Grid {
    pub(super) methods: BTreeSet<Method>,
    pub(super) registers: BTreeSet<u32>,
}

/// What the command line asks for. An empty list or `None` asks for whatever is recorded.
pub(super) struct Scope<'a> {
    arguments: &'a Regress,
    shared: &'a Shared,
    programs: Vec<String>,
    input: Option<String>,
    pub(super) options: Option<String>,
    machine: Option<String>,
    /// The values of k, as the machine that is asked for caps them.
    registers: Vec<u32>,
    methods: Vec<Method>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(
        arguments: &'a Regress,
        shared: &'a Shared,
        baseline: &Baseline,
    ) -> Result<Self, Failure> {
        let mut programs = Vec::new();
        for source in Source::resolve(&arguments.programs)? {
            // A mistyped file is bad input, not a program that is gone.
            source.require_files()?;
            programs.push(baseline.spell_program(&source)?);
        }
        let input = shared
            .input
            .as_ref()
            .map(|input| baseline.spell_input(input));
        let machine = shared
            .machine_word
            .as_ref()
            .map(|word| baseline.spell_machine(word));
        let size = shared
            .machine
            .and_then(MachineKind::size)
            .unwrap_or(u32::MAX);
        Ok(Self {
            machine: machine.transpose()?,
            registers: arguments.registers.iter().map(|&k| k.min(size)).collect(),
            arguments,
            shared,
            programs,
            input: input.transpose()?,
            options: Some(baseline.spell_options(&shared.program.0))
                .filter(|words| !words.is_empty()),
            methods: arguments.allocators.iter().map(Method::plain).collect(),
        })
    }

    /// Whether the suite's baseline is meant, whole.
    pub(super) fn is_default(&self) -> bool {
        let Self {
            arguments, shared, ..
        } = self;
        let lists = [
            self.programs.len(),
            self.methods.len(),
            arguments.registers.len(),
        ];
        let options = [
            arguments.baseline.is_some(),
            self.input.is_some(),
            self.options.is_some(),
            shared.machine.is_some(),
            shared.seed.is_some(),
            shared.no_opt,
        ];
        lists == [0; 3] && !options.contains(&true)
    }

    pub(super) fn covers(&self, key: &Key) -> bool {
        fn allows<T: PartialEq>(asked: &[T], value: &T) -> bool {
            asked.is_empty() || asked.contains(value)
        }
        let Key { setup, method, .. } = key;
        allows(&self.programs, &setup.program)
            && allows(self.input.as_slice(), &setup.input)
            && allows(self.options.as_slice(), &setup.options)
            && allows(self.machine.as_slice(), &setup.machine)
            && !(self.shared.no_opt && setup.optimised)
            && allows(&self.methods, method)
            && allows(&self.registers, &key.registers)
            && method
                .search
                .is_none_or(|search| allows(self.shared.seed.as_slice(), &search.seed))
    }

    /// What to measure, given the records that the scope covers and whether there are any at all.
    pub(super) fn grids(
        &self,
        baseline: &Baseline,
        covered: &Records,
        is_blank: bool,
    ) -> Result<BTreeMap<Setup, Grid>, Failure> {
        let mut grids = BTreeMap::<Setup, Grid>::new();
        for key in covered.keys() {
            let grid = grids.entry(key.setup.clone()).or_default();
            grid.methods.insert(key.method.clone());
            grid.registers.insert(key.registers);
        }
        // The suite's baseline must keep up with new programs and allocators. A user's need not.
        let is_suite = self.arguments.baseline.is_none();
        let mut programs = self.programs.clone();
        if (is_suite || is_blank) && programs.is_empty() {
            programs.extend(
                spillway_data::KERNELS
                    .iter()
                    .map(|kernel| kernel.name.to_owned()),
            );
        }
        for program in programs {
            let is_new = !grids.keys().any(|setup| setup.program == program);
            let asked = self
                .machine
                .clone()
                .unwrap_or(MachineKind::default().to_string());
            let machines = match self.is_default() {
                true => MachineKind::all().map(|kind| kind.to_string()).to_vec(),
                false => Vec::from_iter(is_new.then_some(asked)),
            };
            for machine in machines {
                grids
                    .entry(self.setup(program.clone(), machine))
                    .or_default();
            }
        }
        for (setup, grid) in &mut grids {
            let kind = baseline.machine(&setup.machine)?;
            let in_full = is_suite || grid.methods.is_empty();
            if in_full || !self.methods.is_empty() {
                grid.methods.extend(self.methods(kind));
            }
            if in_full && self.arguments.registers.is_empty() {
                grid.registers.extend(kind.usual_registers());
            }
            grid.registers.extend(&self.registers);
        }
        Ok(grids)
    }

    fn setup(&self, program: String, machine: String) -> Setup {
        Setup {
            program,
            input: self.input.clone().unwrap_or(Input::default().to_string()),
            options: self.options.clone().unwrap_or_default(),
            optimised: !self.shared.no_opt,
            machine,
        }
    }

    /// Those asked for, or else every registered name and a short search, if they serve the machine.
    fn methods(&self, machine: MachineKind) -> Vec<Method> {
        let asked = &self.arguments.allocators;
        let serves = |spec: &&Spec| spec.entry().serves(machine);
        if asked.iter().any(|spec| serves(&spec)) {
            return asked.iter().filter(serves).map(Method::plain).collect();
        }
        // Measuring these is an error, which says what to do.
        if !asked.is_empty() {
            return self.methods.clone();
        }
        let searched = Spec::serving(machine).find(|spec| spec.entry().name == "priority");
        let searched = searched.map(|spec| Method {
            search: Some(ShortSearch {
                trials: TRIALS,
                seed: self.shared.seed(),
            }),
            ..Method::plain(spec)
        });
        Spec::serving(machine)
            .map(Method::plain)
            .chain(searched)
            .collect()
    }
}
