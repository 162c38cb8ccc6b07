//! The input's graphs, for Graphviz.

use std::collections::BTreeSet;

use spillway_ir::analysis::{Cfg, Interference, Liveness};
use spillway_ir::limits::TooManyInterferences;
use spillway_ir::{Origin, SecondaryMap, VReg};

use crate::listing::Layout;
use crate::{Explanation, grouped};

/// Each is a line of text.
const MAX_DRAWN_EDGES: u64 = 10_000_000;

/// Lines as one label. Graphviz reads HTML's entities even here.
fn label(lines: impl IntoIterator<Item = String>) -> String {
    let escape = |line: String| {
        let plain = line.replace(char::is_control, "\u{fffd}");
        plain
            .replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
    };
    format!(
        "label=\"{}\"",
        Vec::from_iter(lines.into_iter().map(escape)).join(r"\n")
    )
}

fn title(explanation: &Explanation, what: &str) -> String {
    let Explanation { input, machine, .. } = explanation;
    let text = format!(
        "{}: {what}, on {} at k = {}",
        input.name,
        machine.name(),
        machine.k()
    );
    format!("  {};\n  labelloc=t;\n", label([text]))
}

/// Each block with its cost before and after allocation, and each edge with how often it is taken.
pub fn control_flow_dot(explanation: &Explanation) -> String {
    let layout = Layout::new(explanation);
    let mut dot = format!(
        "digraph control_flow {{\n{}  node [shape=box];\n",
        title(explanation, "control flow")
    );
    for (id, block) in &explanation.input.blocks {
        let costs = layout.listings.iter().map(|listing| {
            format!(
                "{}: {}",
                listing.label,
                grouped(listing.by_section[id].cost(explanation.weights))
            )
        });
        dot += &format!(
            "  {id} [{}];\n",
            label([id.to_string()].into_iter().chain(costs))
        );
        for edge in &block.successors {
            let times = edge.origin.map_or(0, |id| explanation.frequencies.edge(id));
            dot += &format!("  {id} -> {} [{}];\n", edge.target, label([grouped(times)]));
        }
    }
    dot + "}\n"
}

/// Each value with the places that each allocator gave it. Those that any spills are filled.
pub fn interference_dot(explanation: &Explanation) -> Result<String, TooManyInterferences> {
    let (input, cfg) = (explanation.input, Cfg::new(explanation.input));
    let graph = Interference::within(MAX_DRAWN_EDGES, input, &cfg, &Liveness::new(input, &cfg))?;
    let layout = Layout::new(explanation);
    let mut is_spilled = SecondaryMap::<VReg, bool>::new();
    let mut all_places = Vec::new();
    for listing in layout.allocations() {
        let mut places = SecondaryMap::<VReg, BTreeSet<_>>::new();
        for line in &listing.lines {
            let is_remade =
                matches!(line.op.origin, Origin::Inserted(..)) && line.op.uses.is_empty();
            for (&place, value) in line.op.operands().zip(listing.values_at(line)) {
                if let &Some(value) = value {
                    places[value].insert(layout.names.operand(place));
                    is_spilled[value] |= place.is_slot() || is_remade;
                }
            }
        }
        all_places.push(places);
    }
    let mut dot = format!(
        "graph interference {{\n{}  layout=sfdp;\n  overlap=false;\n  outputorder=edgesfirst;\n",
        title(explanation, "interference")
    );
    dot += "  node [style=filled, fillcolor=white];\n  edge [color=gray];\n";
    for value in input.vregs.keys() {
        let name = layout.names.value(value);
        let heading = match layout.source.variable(value) {
            Some(variable) => format!("{name} {variable}"),
            None => name.clone(),
        };
        let places = all_places
            .iter()
            .map(|all| Vec::from_iter(all[value].iter().map(String::as_str)).join(" "));
        let fill = if is_spilled[value] {
            ", fillcolor=salmon"
        } else {
            ""
        };
        dot += &format!(
            "  {name} [{}{fill}];\n",
            label([heading].into_iter().chain(places))
        );
        for &other in BTreeSet::from_iter(
            graph
                .neighbours(value)
                .iter()
                .filter(|&&other| other > value),
        ) {
            dot += &format!("  {name} -- {};\n", layout.names.value(other));
        }
    }
    Ok(dot + "}\n")
}
