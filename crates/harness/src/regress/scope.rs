//! What `regress` measures: whatever the baseline records, narrowed or added to by the request.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Error, Input, Search};
use spillway_alloc::Spec;
use spillway_ir::MachineKind;

use super::Request;
use super::baseline::Baseline;
use super::record::{Key, Method, Records, Setup, ShortSearch};

/// Enough to take the search through settings that no preset has.
const TRIALS: u32 = 20;

/// Every method at every register count.
#[derive(Debug, Default)]
pub(super) struct Grid {
    pub(super) methods: BTreeSet<Method>,
    pub(super) registers: BTreeSet<u32>,
}

/// The request, as the baseline spells it. An empty list or `None` asks for whatever is recorded.
pub(super) struct Scope<'a> {
    request: &'a Request<'a>,
    programs: Vec<String>,
    input: Option<String>,
    pub(super) options: Option<String>,
    machine: Option<String>,
    /// The values of k, as the machine that is asked for caps them.
    registers: Vec<u32>,
    methods: Vec<Method>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(request: &'a Request, baseline: &Baseline) -> Result<Self, Error> {
        let mut programs = Vec::new();
        for benchmark in request.programs.resolve()? {
            // A mistyped file is bad input, not a program that is gone.
            benchmark.source.require_files()?;
            programs.push(baseline.spell_program(&benchmark)?);
        }
        let input = request.input.map(|input| baseline.spell_input(input));
        let machine = request
            .machine
            .map(|word| baseline.spell_machine(word))
            .transpose()?;
        let kind = machine
            .as_ref()
            .map(|spelt| baseline.machine(spelt))
            .transpose()?;
        let size = kind.and_then(MachineKind::size).unwrap_or(u32::MAX);
        Ok(Self {
            machine,
            registers: request.registers.iter().map(|&k| k.min(size)).collect(),
            request,
            programs,
            input: input.transpose()?,
            options: Some(baseline.spell_options(request.options))
                .filter(|words| !words.is_empty()),
            methods: request.allocators.iter().map(Method::plain).collect(),
        })
    }

    /// Whether the suite's baseline is meant, whole.
    pub(super) fn is_default(&self, baseline: &Baseline) -> bool {
        let is_narrowed = [
            !self.programs.is_empty(),
            !self.methods.is_empty(),
            !self.registers.is_empty(),
            self.input.is_some(),
            self.options.is_some(),
            self.machine.is_some(),
            self.request.seed.is_some(),
            !self.request.optimise,
        ];
        baseline.is_suite && !is_narrowed.contains(&true)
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
            && (self.request.optimise || !setup.optimised)
            && allows(&self.methods, method)
            && allows(&self.registers, &key.registers)
            && method
                .search
                .is_none_or(|search| allows(self.request.seed.as_slice(), &search.seed))
    }

    /// What to measure, given the records that the scope covers and whether there are any at all.
    pub(super) fn grids(
        &self,
        baseline: &Baseline,
        covered: &Records,
        is_blank: bool,
    ) -> Result<BTreeMap<Setup, Grid>, Error> {
        let mut grids = BTreeMap::<Setup, Grid>::new();
        for key in covered.keys() {
            let grid = grids.entry(key.setup.clone()).or_default();
            grid.methods.insert(key.method.clone());
            grid.registers.insert(key.registers);
        }
        // The suite's baseline must keep up with new programs and allocators. A user's need not.
        let is_suite = baseline.is_suite;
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
            let machines = match self.is_default(baseline) {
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
            if in_full && self.request.registers.is_empty() {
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
            optimised: self.request.optimise,
            machine,
        }
    }

    /// Those asked for, or else every registered name and a short search, if they serve the machine.
    fn methods(&self, machine: MachineKind) -> Vec<Method> {
        let asked = self.request.allocators;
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
                seed: self.request.seed.unwrap_or(Search::default().seed),
            }),
            ..Method::plain(spec)
        });
        Spec::serving(machine)
            .map(Method::plain)
            .chain(searched)
            .collect()
    }
}
