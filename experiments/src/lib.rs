//! Spillway's bundled experiment files, embedded so that the binary works outside the checkout.

/// One study, in the format that users write.
#[derive(Clone, Copy, Debug)]
pub struct Study {
    pub name: &'static str,
    pub toml: &'static str,
}

macro_rules! studies {
    ($($name:literal),* $(,)?) => {
        &[$(Study {
            name: $name,
            toml: include_str!(concat!("../", $name, ".toml")),
        }),*]
    };
}

pub static STUDIES: &[Study] = studies!["table-6.3"];
