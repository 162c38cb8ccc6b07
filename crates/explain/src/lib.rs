//! Why an allocator spilled: one routine's allocations as an HTML page, or as Graphviz graphs.
//!
//! Everything is derived from the origins that operations keep, so it serves every allocator.

mod bars;
mod code;
mod dot;
mod flow;
mod listing;
mod names;
mod page;
mod pressure;
mod ranking;
mod served;
mod source;
mod spills;
#[cfg(test)]
mod tests;
mod values;

use spillway_ir::{DebugInfo, Frequencies, Machine, Program, Routine, Weights};

pub use dot::{control_flow_dot, interference_dot};
pub use names::register_legend;
pub use page::page;

#[derive(Clone, Copy, Debug)]
pub struct Explanation<'a> {
    /// It names the callees.
    pub program: &'a Program,
    pub program_name: &'a str,
    /// As allocators receive it.
    pub input: &'a Routine,
    /// Of the input, if its source is known.
    pub debug_info: Option<&'a DebugInfo>,
    pub frequencies: Frequencies<'a>,
    /// What to know of the run, if it did not end well.
    pub caveat: Option<&'a str>,
    pub machine: Machine,
    pub weights: Weights,
    /// At least one. The others are compared with the first.
    pub allocations: &'a [Allocated],
    /// The command that makes the page again.
    pub command: &'a str,
}

#[derive(Clone, Debug)]
pub struct Allocated {
    /// What to call the allocator.
    pub label: String,
    /// Cleaned up and checked.
    pub routine: Routine,
}

/// With commas between the thousands.
fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy);
    Vec::from_iter(groups).join(",")
}

/// `to - from`, with its sign.
fn difference(from: u64, to: u64) -> String {
    let sign = match to.cmp(&from) {
        std::cmp::Ordering::Less => "−",
        std::cmp::Ordering::Equal => "",
        std::cmp::Ordering::Greater => "+",
    };
    format!("{sign}{}", grouped(to.abs_diff(from)))
}
