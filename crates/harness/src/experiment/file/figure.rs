//! The keys of a `[[figure]]`.

use spillway_results::standard::COST;
use spillway_results::{Average, Axis, FigureKind, FigureRequest, Measure};

use super::columns::numeric_metrics;
use super::values::{Keys, Reader};

pub(super) const KEYS: [&str; 6] = ["kind", "caption", "x", "y", "relative", "by"];

const AVERAGES: [(&str, Average); 2] = [
    ("program", Average::Programs),
    ("routine", Average::Routines),
];

/// Each kind, with the measure that it fixes.
const KINDS: [(&str, (FigureKind, Option<Measure>)); 3] = [
    ("bars", (FigureKind::Bars, None)),
    ("lines", (FigureKind::Lines, None)),
    ("stacked", (FigureKind::Bars, Some(Measure::SpillCode))),
];

/// The figure, and the word that ends its default name. `varied` has each varied key as it may be
/// written, and its name.
pub(super) fn read(
    reader: &mut Reader,
    keys: Keys,
    varied: &[(String, String)],
) -> (&'static str, FigureRequest) {
    let named_kind = keys.get("kind");
    let chosen = named_kind.and_then(|value| reader.choice(value, "kind of figure", &KINDS));
    let (kind, fixed) = chosen.unwrap_or_default();
    let x = axis(reader, keys, varied);
    if let Some(value) = named_kind.filter(|_| kind == FigureKind::Lines && x == Axis::Program) {
        let message = "programs have no order for a line to follow; use \"bars\" or \"stacked\"";
        reader.note(value.span(), message);
    }
    let (word, y) = match fixed {
        Some(y) => {
            for value in ["y", "relative"].iter().filter_map(|key| keys.get(key)) {
                let message = "stacked bars show the kinds of spill code; remove this, or the kind";
                reader.note(value.span(), message);
            }
            ("spill-code", y)
        }
        None => measure(reader, keys, &x),
    };
    let figure = FigureRequest {
        kind,
        caption: keys.text(reader, "caption"),
        by: average(reader, keys, &x, y),
        x,
        y,
    };
    (word, figure)
}

fn axis(reader: &mut Reader, keys: Keys, varied: &[(String, String)]) -> Axis {
    let mut axes = vec![("registers", Axis::Registers)];
    axes.extend((varied.iter()).map(|(written, name)| (&written[..], Axis::Varied(name.clone()))));
    axes.push(("program", Axis::Program));
    let axes = Vec::from_iter(axes.iter().map(|(word, axis)| (*word, axis)));
    let chosen = (keys.get("x")).and_then(|value| reader.choice(value, "varied key", &axes));
    chosen.cloned().unwrap_or_default()
}

fn measure(reader: &mut Reader, keys: Keys, x: &Axis) -> (&'static str, Measure) {
    let mut measures = vec![
        ("geomean", Measure::Relative(&COST)),
        ("overhead", Measure::Overhead),
    ];
    measures.extend(numeric_metrics().map(|(name, metric)| (name, Measure::Mean(metric))));
    let choices = Vec::from_iter(measures.iter().map(|&named| (named.0, named)));
    let chosen = (keys.get("y")).map(|value| reader.choice(value, "measure", &choices));
    let relative = keys.flag(reader, "relative");
    let (word, y) = chosen.flatten().unwrap_or(measures[0]);
    let is_misspelt = chosen == Some(None);
    match (y, keys.get("relative")) {
        // Programs differ so much in size that their own counts seldom share a scale.
        (Measure::Mean(metric), _) if relative.unwrap_or(*x == Axis::Program) => {
            return (word, Measure::Relative(metric));
        }
        (Measure::Relative(_) | Measure::Overhead, Some(value)) if !is_misspelt => {
            let message = "this goes with a metric; remove it, or set y to one, such as \"ops\"";
            reader.note(value.span(), message);
        }
        _ => {}
    }
    (word, y)
}

fn average(reader: &mut Reader, keys: Keys, x: &Axis, y: Measure) -> Average {
    let named = keys.get("by");
    let chosen = named.and_then(|value| reader.choice(value, "unit to average", &AVERAGES));
    if let (Some(value), Some(Average::Routines), Axis::Program) = (named, chosen, x) {
        let message = "a program's bars show its totals; remove this, or choose another x";
        reader.note(value.span(), message);
    }
    let is_relative_metric = keys.get("relative").is_some() && matches!(y, Measure::Relative(_));
    match *x == Axis::Program || y == Measure::SpillCode || is_relative_metric {
        true => chosen.unwrap_or(Average::Programs),
        false => chosen.unwrap_or(Average::Routines),
    }
}
