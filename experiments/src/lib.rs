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
pub const GROUPS: [&str; 3] = ["thesis", "figures", "all"];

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
];
