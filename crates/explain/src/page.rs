//! The page around the views.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use spillway_ir::{Counts, Frequencies, Weights};

use crate::listing::Layout;
use crate::pressure::Pressure;
use crate::{Explanation, code, flow, grouped, spills};

/// One HTML file that loads nothing else.
pub fn page(explanation: &Explanation) -> String {
    let Explanation {
        input,
        machine,
        program_name,
        ..
    } = *explanation;
    let (layout, pressure) = (Layout::new(explanation), Pressure::new(input, machine));
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (input.name) " at k = " (machine.k()) }
                style { (PreEscaped(include_str!("page.css"))) }
                style #chosen {}
            }
            body {
                nav {
                    @for (id, name) in [("spills", "Spills"), ("pressure", "Pressure"), ("blocks", "Blocks"), ("code", "Code")] {
                        a href={ "#" (id) } { (name) }
                    }
                    label { "Value " select #value {
                        option value="" { "none" }
                        @for value in input.vregs.keys() { option value=(value) { (input.operand(value)) } }
                    } }
                    span #status role="status" {}
                    span.hint { "Click a value to follow it. " kbd { "n" } " next, " kbd { "p" } " previous, " kbd { "Esc" } " clear" }
                }
                main {
                    h1 { (input.name) }
                    p { "Of " (program_name) ", on " (machine.name()) " at k = " (machine.k()) ". " (basis(explanation)) }
                    @if let Some(caveat) = explanation.caveat { p.worse { (caveat) } }
                    p { code { (explanation.command) } }
                    (totals(&layout, explanation.weights))
                    h2 #spills { "Costliest spills" }
                    @for listing in layout.listings.iter().enumerate().skip(1) {
                        (spills::table(listing, explanation, &pressure))
                    }
                    h2 #pressure { "Pressure" }
                    (pressure.charts(layout.input()))
                    h2 #blocks { "Blocks" }
                    p { "What each block costs, with the code on its outgoing edges. Thick edges are hot, and dotted ones never taken." }
                    (flow::blocks(explanation, &layout))
                    h2 #code { "Code" }
                    p.legend {
                        "Each line begins with how often it runs. Added code: "
                        span.h0 { "free" } span.h1 { "cheap" } span.h2 { "over 1%" } span.h3 { "over 10%" } span.h4 { "over 50% of the costliest line" }
                        " A bar is a value's stay in a register. The last lane shows when the chosen value is in memory."
                    }
                    (code::code(explanation, &layout, &pressure))
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    markup.into_string()
}

fn basis(explanation: &Explanation) -> String {
    let counts = match explanation.frequencies {
        Frequencies::Estimate(_) => "Counts are a STATIC ESTIMATE from loop depth.",
        profile if profile.is_reached() => "Counts are exact, from the profile of a run.",
        _ => "It never ran, so every count is 0; --static estimates them instead.",
    };
    let Weights { load, store } = explanation.weights;
    format!("{counts} A spill load costs {load}, a spill store {store}, and any other operation 1.")
}

fn totals(layout: &Layout, weights: Weights) -> Markup {
    let base = layout.input().total.cost(weights);
    html! {
        table #totals {
            thead { tr {
                td {}
                @for heading in ["Cost", "Overhead", "Loads", "Stores", "Remats", "Copies", "Added jumps", "Saves and restores"] { th { (heading) } }
            } }
            tbody { @for listing in &layout.listings {
                @let Counts { loads, stores, remats, copies, jumps, saves, restores, .. } = listing.total;
                @let cost = listing.total.cost(weights);
                tr {
                    th.name { (listing.label) }
                    td { (grouped(cost)) }
                    td { @if base > 0 { (format!("{:.1}%", 100.0 * (cost as f64 / base as f64 - 1.0))) } }
                    @for count in [loads, stores, remats, copies, jumps, saves + restores] { td { (grouped(count)) } }
                }
            } }
        }
    }
}
