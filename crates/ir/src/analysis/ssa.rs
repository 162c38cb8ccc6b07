//! Pruned static single assignment form (Cytron, Ferrante, Rosen, Wegman and Zadeck, "Efficiently
//! Computing Static Single Assignment Form and the Control Dependence Graph").
//!
//! The φs lie beside the routine, which never holds one. A φ's result and arguments are *tied*:
//! they were one variable, so at first their lives do not overlap, and the way out of SSA is to
//! give them one name again. Two rules keep that true while passes rewrite the code:
//!
//! - A φ's arguments are never replaced. The copy that defines one stays where the program had it.
//! - A tied value that gains a reader is *stretched*. On the way out it keeps a name of its own,
//!   and a copy beside its definition connects it to the variable.
//!
//! So the lost-copy and swap problems (Briggs, Cooper, Harvey and Simpson, "Practical Improvements
//! to the Construction and Destruction of Static Single Assignment Form") cannot arise, no edge is
//! split, and a pass that stretches nothing gets no copies. Coalescing removes the copies of
//! stretched values that did not outlive their variable's next definition after all.

use super::{Cfg, Dominators, EdgeRef, Frontiers, Lists, Liveness, UnionFind};
use crate::{BlockId, EntityRef, Op, Operand, Place, PrimaryMap, Routine, SecondaryMap, VReg};

/// The value of a variable at the head of a block where its definitions meet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phi {
    pub result: VReg,
    /// One for each incoming edge.
    pub arguments: Vec<(EdgeRef, VReg)>,
}

/// A routine in SSA form. It is not a valid routine again until [`Ssa::leave`].
///
/// Passes may delete operations and φs and redirect edges; the analyses describe the graph as it
/// was on entry.
#[derive(Debug)]
pub struct Ssa<'a> {
    pub routine: &'a mut Routine,
    pub phis: SecondaryMap<BlockId, Vec<Phi>>,
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub frontiers: Frontiers,
    /// The block that defines each value.
    homes: PrimaryMap<VReg, BlockId>,
    tied: SecondaryMap<VReg, bool>,
    stretched: SecondaryMap<VReg, bool>,
}

impl<'a> Ssa<'a> {
    /// Renames an unallocated routine that writes every register before reading it. Unreachable
    /// blocks are dropped.
    pub fn new(routine: &'a mut Routine) -> Self {
        let cfg = Cfg::new(routine);
        let reachable = routine.blocks.keys().filter(|&b| cfg.rank(b).is_some());
        routine.reorder_blocks(&reachable.collect::<Vec<_>>());
        let cfg = Cfg::new(routine);
        let dominators = Dominators::new(&cfg);
        let mut ssa = Self {
            frontiers: Frontiers::new(&cfg, &dominators),
            routine,
            phis: SecondaryMap::new(),
            cfg,
            dominators,
            homes: PrimaryMap::new(),
            tied: SecondaryMap::new(),
            stretched: SecondaryMap::new(),
        };
        let variables = ssa.place_phis();
        ssa.rename(&variables);
        for phi in ssa.phis.values().flatten() {
            ssa.tied[phi.result] = true;
            for &(_, argument) in &phi.arguments {
                ssa.tied[argument] = true;
            }
        }
        ssa
    }

    /// The variables that need a φ in each block.
    fn place_phis(&self) -> Lists<BlockId, VReg> {
        let liveness = Liveness::new(self.routine, &self.cfg);
        let mut definitions = Vec::new();
        for (id, block) in self.routine.blocks.iter() {
            let defined = block.ops.iter().flat_map(Op::defined_vregs);
            definitions.extend(defined.map(|variable| (variable, id)));
        }
        let definitions = Lists::group(self.routine.vregs.len(), &definitions);
        let mut search = self.frontiers.search();
        let mut phis = Vec::new();
        // One definition dominates all that it reaches.
        for variable in self
            .routine
            .vregs
            .keys()
            .filter(|&v| definitions[v].len() > 1)
        {
            let is_live_in = |block| liveness.is_live_in(block, variable);
            search.iterate(&definitions[variable], is_live_in, |join| {
                phis.push((join, variable))
            });
        }
        Lists::group(self.routine.blocks.len(), &phis)
    }

    fn rename(&mut self, variables: &Lists<BlockId, VReg>) {
        let types = std::mem::take(&mut self.routine.vregs);
        let mut current = Scopes::new(types.len());
        for block in self.routine.blocks.keys() {
            let unnamed = variables[block].iter().map(|&result| Phi {
                result,
                arguments: Vec::new(),
            });
            self.phis[block] = unnamed.collect();
        }
        for &from in self.dominators.preorder() {
            let mut define = |current: &mut Scopes, variable: VReg| {
                let value = self.routine.vregs.push(types[variable]);
                self.homes.push(from);
                current.bind(variable, from, value);
                value
            };
            let reaching = |current: &mut Scopes, variable: VReg| {
                let value = current.get(variable, from, &self.dominators);
                value.expect("every register is written before it is read")
            };
            for phi in &mut self.phis[from] {
                phi.result = define(&mut current, phi.result);
            }
            let block = &mut self.routine.blocks[from];
            for op in &mut block.ops {
                rename_all(&mut op.uses, |variable| reaching(&mut current, variable));
                rename_all(&mut op.defs, |variable| define(&mut current, variable));
            }
            for (target, index) in block.targets().zip(0..) {
                for (phi, &variable) in self.phis[target].iter_mut().zip(&variables[target]) {
                    let argument = reaching(&mut current, variable);
                    phi.arguments.push((EdgeRef { from, index }, argument));
                }
            }
        }
    }

    /// The block that defines a value.
    pub fn home(&self, value: VReg) -> BlockId {
        self.homes[value]
    }

    /// Whether the value is a φ's result or argument.
    pub fn is_tied(&self, value: VReg) -> bool {
        self.tied[value]
    }

    /// Declares that the value is now read where it may not have been live.
    pub fn stretch(&mut self, value: VReg) {
        self.stretched[value] = true;
    }

    /// Makes operations without constraints read `replacements[v]`, if there is one, for `v`.
    pub fn replace_uses(&mut self, replacements: &SecondaryMap<VReg, Option<VReg>>) {
        for op in self.routine.ops_mut().filter(|op| op.constraints.is_none()) {
            rename_all(&mut op.uses, |value| {
                let replacement = replacements[value].inspect(|&new| self.stretched[new] = true);
                replacement.unwrap_or(value)
            });
        }
    }

    /// Makes the readers of each copy read its source, which leaves most copies dead.
    ///
    /// A tied source from another block is not folded. That could only trade this copy for one
    /// beside the source's definition, which may run more often.
    pub fn fold_copies(&mut self) {
        let mut sources = SecondaryMap::<VReg, Option<VReg>>::new();
        for &block in self.cfg.order() {
            let ops = self.routine.blocks[block].ops.iter();
            let copies = ops.filter(|op| op.constraints.is_none());
            for (from, to) in copies.filter_map(Op::as_copy) {
                if let (Some(from), Some(to)) = (from.vreg(), to.vreg()) {
                    let source = sources[from].unwrap_or(from);
                    if !self.tied[source] || self.homes[source] == block {
                        sources[to] = Some(source);
                    }
                }
            }
        }
        self.replace_uses(&sources);
    }

    /// Turns the φs back into variables.
    pub fn leave(self) {
        let mut webs = UnionFind::new(self.routine.vregs.len());
        for phi in self.phis.values().flatten() {
            for &(_, argument) in &phi.arguments {
                webs.union(phi.result, argument);
            }
        }
        let mut variables = SecondaryMap::<VReg, Option<Operand>>::new();
        for value in self.routine.vregs.keys().filter(|&value| self.tied[value]) {
            let web = webs.find(value);
            let fresh = || self.routine.fresh(self.routine.vregs[web]);
            variables[value] = Some(variables[web].unwrap_or_else(fresh));
        }
        let renamed = |value: VReg| variables[value].filter(|_| !self.stretched[value]);
        let set_apart = |value: VReg| {
            let variable = variables[value].filter(|_| self.stretched[value])?;
            Some((Operand::virt(value, variable.ty), variable))
        };
        for (id, block) in self.routine.blocks.iter_mut() {
            let results = self.phis[id].iter().filter_map(|phi| set_apart(phi.result));
            let reads = results.map(|(value, variable)| Op::copy(variable, value));
            for mut op in std::mem::replace(&mut block.ops, reads.collect()) {
                let writes: Vec<_> = op.defined_vregs().filter_map(set_apart).collect();
                for operand in op.operands_mut() {
                    *operand = operand.vreg().and_then(renamed).unwrap_or(*operand);
                }
                block.ops.push(op);
                for (value, variable) in writes {
                    block.ops.push(Op::copy(value, variable));
                }
            }
        }
        self.routine.compact_vregs();
    }
}

/// Renames the virtual registers among `operands`.
pub fn rename_all(operands: &mut [Operand], mut rename: impl FnMut(VReg) -> VReg) {
    for operand in operands {
        if let Place::Virtual(vreg) = &mut operand.place {
            *vreg = rename(*vreg);
        }
    }
}

/// Cytron's stacks of names: a binding holds in the blocks that its own dominates. For use during
/// one preorder walk of the dominator tree.
#[derive(Clone, Debug)]
pub struct Scopes {
    stacks: Vec<Vec<(BlockId, VReg)>>,
}

impl Scopes {
    pub fn new(keys: usize) -> Self {
        Self {
            stacks: vec![Vec::new(); keys],
        }
    }

    pub fn bind(&mut self, key: VReg, block: BlockId, value: VReg) {
        self.stacks[key.index()].push((block, value));
    }

    /// The innermost binding that holds in `block`.
    pub fn get(&mut self, key: VReg, block: BlockId, dominators: &Dominators) -> Option<VReg> {
        let stack = &mut self.stacks[key.index()];
        while let Some(&(scope, value)) = stack.last() {
            if dominators.dominates(scope, block) {
                return Some(value);
            }
            stack.pop();
        }
        None
    }
}
