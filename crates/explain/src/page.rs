//! The page around the views.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use spillway_ir::{Counts, Frequencies, Weights};

use crate::listing::Layout;
use crate::pressure::Pressure;
use crate::{Explanation, code, flow, grouped, ranking, spills};

/// One HTML file that loads nothing else.
pub fn page(explanation: &Explanation) -> String {
    let Explanation {
        input,
        machine,
        program_name,
        ..
    } = *explanation;
    let (layout, pressure) = (Layout::new(explanation), Pressure::new(input, machine));
    let (has_source, allocations) = (layout.source.has_lines(), 1..layout.listings.len());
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
                (bar(explanation, &layout))
                main {
                    h1 { (input.name) }
                    p { "Of " (program_name) ", on " (machine.name()) " at k = " (machine.k()) ". " (basis(explanation)) }
                    @if let Some(caveat) = explanation.caveat { p.worse { (caveat) } }
                    p { code { (explanation.command) } }
                    div.scroll { (totals(&layout, explanation.weights)) }
                    @if has_source {
                        h2 #source { "Costliest source lines" }
                        div.abreast { @for nth in allocations.clone() { (ranking::table(nth, &layout, explanation.weights)) } }
                    }
                    h2 #spills { "Costliest spills" }
                    @for nth in allocations {
                        (spills::table(nth, &layout, explanation, &pressure))
                    }
                    h2 #pressure { "Pressure" }
                    (pressure.charts(layout.input()))
                    h2 #blocks { "Blocks" }
                    p { "What each block costs, with the code on its outgoing edges. Thick edges are hot, and dotted ones never taken." }
                    (flow::blocks(explanation, &layout))
                    h2 #code { "Code" }
                    p.legend {
                        "Added code: "
                        span.h0 { "free" } span.h1 { "cheap" } span.h2 { "over 1%" } span.h3 { "over 10%" } span.h4 { "over 50% of the costliest line" }
                        " A bar is a value's stay in a register. The last lane shows when the chosen value is in memory."
                        " Registers begin with %, and spill slots with @. Code that runs more or less often than its block says so, as in ×12."
                        @if has_source { " Each line begins with its source line's number, underlined if it is in another file." }
                    }
                    (code::code(explanation, &layout, &pressure))
                }
                aside #rows .scroll hidden aria-label="The chosen value's spills" {}
                script { (PreEscaped(include_str!("tables.js"))) (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    markup.into_string()
}

fn bar(explanation: &Explanation, layout: &Layout) -> Markup {
    html! {
        nav {
            @if layout.source.has_lines() { a href="#source" { "Source" } }
            @for (id, name) in [("spills", "Spills"), ("pressure", "Pressure"), ("blocks", "Blocks"), ("code", "Code")] {
                a href={ "#" (id) } { (name) }
            }
            div.controls {
                label { "Value " select #value autocomplete="off" {
                    option value="" { "none" }
                    @for (value, ty) in &explanation.input.vregs {
                        option value=(value) {
                            (layout.names.value(value))
                            @if let Some(name) = layout.source.variable(value) { " " (name) }
                            " (" (ty) ")"
                        }
                    }
                } }
                button #previous disabled { "Previous" }
                button #next disabled { "Next" }
                span #status role="status" {}
            }
            span.hint { "Click a value to follow it. " kbd { "n" } " next, " kbd { "p" } " previous, " kbd { "Esc" } " clear" }
        }
    }
}

fn basis(explanation: &Explanation) -> String {
    let counts = match explanation.frequencies {
        Frequencies::Estimate(_) => "Counts are a STATIC ESTIMATE from loop depth.",
        profile if profile.is_reached() => "Counts are exact, from the profile of a run.",
        _ => "It never ran, so every count is 0; --static estimates them instead.",
    };
    let Weights {
        load,
        store,
        copy,
        jump,
    } = explanation.weights;
    let others = match explanation.weights.prices_only_memory() {
        true => String::new(),
        false => format!(" a copy {copy}, an added jump {jump},"),
    };
    format!(
        "{counts} A spill load costs {load}, a spill store {store},{others} and any other operation 1."
    )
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
