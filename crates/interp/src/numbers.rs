//! Numbers and characters in a program's input.

use std::io::{self, BufRead, Read};

use spillway_ir::Type;

use crate::Cause;

/// Longer than the exact decimal form of any f64.
const MAX_TOKEN_BYTES: usize = 4096;
/// How much of a malformed token its trap quotes.
const QUOTED_CHARS: usize = 40;

/// The bits of the next number, or else why the program traps.
pub fn read_number(input: &mut dyn BufRead, expected: Type) -> io::Result<Result<u64, Cause>> {
    let bytes = token(input)?;
    if bytes.is_empty() {
        return Ok(Err(Cause::MissingInput(expected)));
    }
    let token = String::from_utf8_lossy(&bytes);
    let bits = parse(token.trim_start_matches('\u{feff}'), expected);
    let bits = bits.filter(|_| bytes.len() <= MAX_TOKEN_BYTES);
    Ok(bits.ok_or_else(|| {
        let token = token.chars().take(QUOTED_CHARS).collect();
        Cause::MalformedInput { token, expected }
    }))
}

/// The next byte as a signed i32, or else why the program traps.
pub fn read_character(input: &mut dyn BufRead) -> io::Result<Result<u64, Cause>> {
    let byte = Read::bytes(input).next().transpose()?;
    let bits = byte.map(|byte| u64::from(byte.cast_signed() as u32));
    Ok(bits.ok_or(Cause::MissingCharacter))
}

/// Empty at the end of the input.
fn token(input: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let mut token = Vec::new();
    for byte in Read::bytes(input) {
        let byte = byte?;
        if !byte.is_ascii_whitespace() && token.len() <= MAX_TOKEN_BYTES {
            token.push(byte);
        } else if !token.is_empty() {
            break;
        }
    }
    Ok(token)
}

fn parse(token: &str, ty: Type) -> Option<u64> {
    Some(match ty {
        Type::I32 => token.parse::<i32>().ok()?.cast_unsigned().into(),
        Type::I64 => token.parse::<i64>().ok()?.cast_unsigned(),
        Type::F32 => token.parse::<f32>().ok()?.to_bits().into(),
        Type::F64 => token.parse::<f64>().ok()?.to_bits(),
    })
}

pub(crate) fn show(ty: Type, bits: u64) -> String {
    match ty {
        Type::I32 => (bits as i32).to_string(),
        Type::I64 => (bits as i64).to_string(),
        Type::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        Type::F64 => format!("{:?}", f64::from_bits(bits)),
    }
}
