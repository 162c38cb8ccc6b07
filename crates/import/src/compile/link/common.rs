//! Defines COMMON blocks. WebAssembly has no common symbols, so no linker picks the largest size.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use super::Input;
use crate::compile::fortran::{block_sizes, source_name};
use crate::compile::{CompileError, Result};

pub(super) struct Block {
    size: usize,
    /// The first bytes. The rest are 0.
    initial: Vec<u8>,
}

/// A file's own definition of a block, from DATA statements or in C.
struct Initialiser<'a> {
    file: &'a Path,
    bytes: &'a [u8],
}

/// The blocks but those that exactly one file defines, at their full size.
pub(super) fn undefined_blocks(inputs: &[Input]) -> Result<BTreeMap<&str, Block>> {
    let mut declared = BTreeMap::<&str, (usize, Vec<Initialiser>)>::new();
    for (name, size) in inputs.iter().flat_map(Input::objects).flat_map(block_sizes) {
        let (largest, _) = declared.entry(name).or_default();
        *largest = size.max(*largest);
    }
    for Input { unit, object } in inputs {
        let Some(object) = object else { continue };
        for symbol in object.definitions() {
            if let (Some(bytes), Some((_, initialisers))) =
                (object.data(symbol), declared.get_mut(&*symbol.name))
            {
                initialisers.push(Initialiser {
                    file: &unit.file,
                    bytes,
                });
            }
        }
    }
    let mut blocks = BTreeMap::new();
    for (name, (size, initialisers)) in declared {
        if !matches!(&initialisers[..], [only] if only.bytes.len() >= size) {
            let initial = merge(name, &initialisers)?;
            blocks.insert(
                name,
                Block {
                    size: size.max(initial.len()),
                    initial,
                },
            );
        }
    }
    Ok(blocks)
}

/// Several files may each initialise a part.
fn merge(name: &str, initialisers: &[Initialiser]) -> Result<Vec<u8>> {
    let size = initialisers
        .iter()
        .map(|initialiser| initialiser.bytes.len())
        .max();
    let byte_at = |offset: usize| {
        let mut given = initialisers.iter().filter_map(|initialiser| {
            let byte = *initialiser.bytes.get(offset)?;
            (byte != 0).then_some((byte, initialiser.file))
        });
        let Some((byte, file)) = given.next() else {
            return Ok(0);
        };
        given
            .find(|&(other, _)| other != byte)
            .map_or(Ok(byte), |(_, other)| {
                Err(CompileError::InitialisedTwice {
                    block: source_name(name).into(),
                    offset,
                    files: [file.into(), other.into()],
                })
            })
    };
    (0..size.unwrap_or(0)).map(byte_at).collect()
}

/// In C.
pub(super) fn definitions(blocks: &BTreeMap<&str, Block>) -> String {
    let mut c = String::new();
    for (name, Block { size, initial }) in blocks {
        _ = write!(c, "_Alignas(16) unsigned char {name}[{size}] = {{");
        for (offset, byte) in initial.iter().enumerate().filter(|(_, byte)| **byte != 0) {
            _ = write!(c, "[{offset}] = {byte}, ");
        }
        c += "};\n";
    }
    c
}
