//! Spillway's bundled experiment files, embedded so that the binary works outside the checkout.

/// An experiment, in the format that users write.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// With its extension.
    pub name: &'static str,
    pub text: &'static str,
}

/// Every experiment file in this crate's folder, by name.
pub static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
