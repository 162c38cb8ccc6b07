//! A model as an integer program. A node has the variables *out* (of its register) and *clean*, and
//! a link one for its load and one for its store.

use spillway_ilp::{Limits, Program, Row, Variable};
use spillway_ir::EntityRef;

use super::model::{Location, Locations, Model, NodeId};
use crate::shared::flow::Weight;

/// A fixed node's variables are constants.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    Constant(bool),
    Variable(Variable),
}

struct Writer {
    program: Program,
    start: Vec<bool>,
    unit: Weight,
    /// What no locations avoid.
    fixed: u64,
}

impl Writer {
    fn variable(&mut self, cost: u64, value: bool) -> Variable {
        self.program.costs.push(cost);
        self.start.push(value);
        self.start.len() as Variable - 1
    }

    fn value(&self, term: Term) -> bool {
        match term {
            Term::Constant(value) => value,
            Term::Variable(variable) => self.start[variable as usize],
        }
    }

    /// Costs `weight` if `set` is true and `clear` is not.
    fn charge(&mut self, weight: Weight, set: Term, clear: Term) {
        let cost = (weight / self.unit) as u64;
        let (mut plus, minus, least) = match (set, clear) {
            _ if set == clear || cost == 0 => return,
            (Term::Constant(false), _) | (_, Term::Constant(true)) => return,
            (Term::Constant(true), Term::Constant(false)) => return self.fixed += cost,
            (Term::Variable(set), Term::Constant(false)) => {
                return self.program.costs[set as usize] += cost;
            }
            (Term::Constant(true), Term::Variable(clear)) => (vec![clear], vec![], 1),
            (Term::Variable(set), Term::Variable(clear)) => (vec![clear], vec![set], 0),
        };
        plus.push(self.variable(cost, self.value(set) && !self.value(clear)));
        self.program.rows.push(Row {
            plus,
            minus,
            least,
            ..Row::default()
        });
    }

    fn require(&mut self, greater: Variable, lesser: Variable) {
        self.program.rows.push(Row {
            plus: vec![greater],
            minus: vec![lesser],
            ..Row::default()
        });
    }
}

impl Model {
    /// Gives locations that fit, and a cost that none are below. Costs count in whole `unit`s.
    pub(super) fn solve(
        &self,
        start: &Locations,
        unit: Weight,
        limits: Limits,
    ) -> (Locations, Weight) {
        let mut writer = Writer {
            program: Program::default(),
            start: Vec::new(),
            unit,
            fixed: 0,
        };
        let mut terms = vec![[Term::Constant(true); 2], [Term::Constant(false); 2]];
        let mut members = vec![Vec::new(); self.capacity.len()];
        for component in &self.components {
            let links = self.links(component);
            let can_be_dirty = links.iter().any(|link| link.dirty == NodeId::IN);
            for id in component.nodes() {
                let (node, is_out) = (&self.nodes[id], !start[id].is_held());
                let (out, mut clean) = (writer.variable(0, is_out), Term::Constant(true));
                if can_be_dirty {
                    let variable = writer.variable(0, !start[id].is_dirty());
                    writer.require(variable, out);
                    clean = Term::Variable(variable);
                }
                terms.push([Term::Variable(out), clean]);
                writer.charge(node.hold_cost, Term::Constant(true), Term::Variable(out));
                node.points().for_each(|point| members[point].push(out));
                // A row has no coefficient of 2.
                if node.width > 1 && !node.points.is_empty() {
                    let twin = writer.variable(0, is_out);
                    writer.require(out, twin);
                    node.points().for_each(|point| members[point].push(twin));
                }
            }
        }
        for link in &self.links {
            let [held, dirty, to] =
                [link.held, link.dirty, link.to].map(|node| terms[node.index()]);
            writer.charge(link.load, held[0], to[0]);
            writer.charge(link.store, to[1], dirty[1]);
        }
        for (plus, &capacity) in members.into_iter().zip(&self.capacity) {
            let least = (plus.len() as i32 - capacity).max(0) as u64;
            writer.program.rows.push(Row {
                plus,
                least,
                ..Row::default()
            });
        }
        let solution = writer.program.search(&writer.start, limits);
        writer.start = solution.values;
        let locations = terms
            .iter()
            .map(|terms| match terms.map(|term| writer.value(term)) {
                [true, _] => Location::Memory,
                [false, true] => Location::Both,
                [false, false] => Location::Register,
            });
        let bound = (writer.fixed + solution.bound) as Weight * unit;
        (locations.collect(), bound)
    }
}
