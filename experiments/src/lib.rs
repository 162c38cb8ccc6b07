//! Spillway's bundled experiment files, embedded so that the binary works outside the checkout.

/// One study, in the format that users write. Its main report has the same name.
#[derive(Clone, Copy, Debug)]
pub struct Study {
    pub name: &'static str,
    /// The groups that it is in.
    pub groups: &'static [&'static str],
    pub toml: &'static str,
}

/// Names for several studies.
pub const GROUPS: [&str; 6] = ["thesis", "figures", "liu", "diouf", "scratchpad", "all"];

macro_rules! studies {
    ($($groups:expr => [$($name:literal),* $(,)?]),* $(,)?) => {
        &[$($(Study {
            name: $name,
            groups: &$groups,
            toml: include_str!(concat!("../", $name, ".toml")),
        }),*),*]
    };
}

pub static STUDIES: &[Study] = studies![
    ["thesis", "all"] => [
        "table-5.1", "table-5.2", "table-6.1", "table-6.2", "table-6.3", "table-6.4", "table-6.5",
        "table-6.6", "table-6.7",
    ],
    ["thesis", "figures", "all"] => [
        "figure-6.1", "figure-6.2", "figure-6.3", "figure-6.4", "figure-6.5", "figure-6.6",
        "figure-6.7", "figure-6.8",
    ],
    ["thesis", "all"] => ["claims"],
    ["all"] => ["seed-spread", "other-input", "parameter-effects", "memory-weights", "machines"],
    ["all"] => ["rematerialization", "tuned-briggs"],
    ["all"] => ["leaderboard", "best-other-input", "search-efficiency", "scheduling"],
    ["diouf", "all"] => ["diouf-spill-cost", "diouf-solve-time", "diouf-inclusion", "diouf-split"],
    ["scratchpad", "all"] => ["scratchpad-latency", "scratchpad-fragmentation"],
    ["liu", "all"] => [
        "liu-table-2.1", "liu-table-4.1", "liu-table-4.2", "liu-table-4.3", "liu-table-5.1",
        "liu-table-5.2", "liu-table-5.3", "liu-table-5.4", "liu-table-5.5", "liu-table-5.6",
        "liu-table-5.7", "liu-table-5.8", "liu-table-5.9", "liu-table-5.10", "liu-table-5.11",
        "liu-table-5.12", "liu-figure-4.1", "liu-figure-4.2", "liu-figure-4.3", "liu-figure-4.4",
        "liu-figure-4.5", "liu-figure-4.6", "liu-figure-4.7", "liu-figure-4.8", "liu-figure-4.9",
        "liu-figure-4.10", "liu-figure-4.11", "liu-figure-5.2", "liu-figure-5.3", "liu-figure-5.4",
        "liu-figure-5.5", "liu-figure-5.6", "liu-figure-5.7", "liu-figure-5.8", "liu-figure-5.9",
        "liu-figure-5.10",
    ],
];
