//! The files that each report has, which a command checks before it starts on the work.

const TABLE: [&str; 3] = [".csv", ".md", ".tex"];
const PICTURES: [&str; 3] = [".png", ".svg", ".pdf"];

fn named(stem: &str, endings: &[&str]) -> Vec<String> {
    endings
        .iter()
        .map(|ending| format!("{stem}{ending}"))
        .collect()
}

pub fn table_files(name: &str) -> Vec<String> {
    named(name, &TABLE)
}

pub fn figure_files(name: &str) -> Vec<String> {
    [named(name, &PICTURES), named(name, &[".csv"])].concat()
}

pub fn bundled_files(name: &str) -> Vec<String> {
    let pictures = |part: &str| named(&format!("{name}{part}"), &PICTURES);
    let (table, routines) = (table_files(name), named(name, &["-routines.csv"]));
    match name {
        "table-6.3" | "rematerialization" | "best-other-input" => [table, routines].concat(),
        "search-efficiency" | "scratchpad-latency" | "scratchpad-fragmentation" => {
            [table, pictures("")].concat()
        }
        "diouf-spill-cost" => [table, pictures(""), routines].concat(),
        "scheduling" => [table, pictures(""), pictures("-spills"), routines].concat(),
        "leaderboard" => [
            table,
            pictures(""),
            routines,
            named(name, &["-bounds.csv", "-times.csv"]),
        ]
        .concat(),
        _ if name.starts_with("liu-figure-4") => [
            figure_files(name),
            pictures("-heat"),
            named(name, &["-summary.md"]),
        ]
        .concat(),
        _ if name.contains("figure-") => figure_files(name),
        _ => table,
    }
}
