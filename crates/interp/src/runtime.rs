//! The run-time system: what the built-in calls do.

use std::io::{BufRead, Read, Write};

use spillway_ir::{Builtin, Type};

use crate::code::Site;
use crate::memory::Memory;
use crate::outcome::Halt;
use crate::{Cause, RunError};

/// Longer than the exact decimal form of any f64.
const MAX_TOKEN_BYTES: usize = 4096;
/// How much of a malformed token its trap quotes.
const QUOTED_CHARS: usize = 40;

pub(crate) struct Runtime<'a> {
    input: &'a mut dyn BufRead,
    output: &'a mut dyn Write,
}

impl<'a> Runtime<'a> {
    pub(crate) fn new(input: &'a mut dyn BufRead, output: &'a mut dyn Write) -> Self {
        Self { input, output }
    }

    pub(crate) fn call(
        &mut self,
        builtin: Builtin,
        site: &Site,
        frame: &mut [u64],
        memory: &mut Memory,
    ) -> Result<(), Halt> {
        let argument = |index: usize| site.arguments[index].read(frame);
        let mut result = 0;
        match builtin {
            Builtin::Read => result = self.read(site.results[0].ty)?,
            Builtin::Write => self.write(site.arguments[0].ty, argument(0))?,
            Builtin::WriteChar => {
                let written = self.output.write_all(&[argument(0) as u8]);
                written.map_err(RunError::Output)?;
            }
            Builtin::Exit => return Err(Halt::Exit(argument(0) as i32)),
            Builtin::MemorySize => result = memory.pages().into(),
            Builtin::MemoryGrow => {
                result = memory.grow(argument(0) as u32).unwrap_or(u32::MAX).into();
            }
            Builtin::MemoryCopy => memory.copy(argument(0), argument(1), argument(2))?,
            Builtin::MemoryFill => memory.fill(argument(0), argument(1) as u8, argument(2))?,
        }
        if let Some(to) = site.results.first() {
            frame[to.cell.index()] = result;
        }
        Ok(())
    }

    pub(crate) fn flush(&mut self) -> Result<(), RunError> {
        self.output.flush().map_err(RunError::Output)
    }

    fn read(&mut self, expected: Type) -> Result<u64, Halt> {
        let bytes = self.token()?;
        if bytes.is_empty() {
            return Err(Cause::MissingInput(expected).into());
        }
        let token = String::from_utf8_lossy(&bytes);
        let bits = parse(&token, expected).filter(|_| bytes.len() <= MAX_TOKEN_BYTES);
        bits.ok_or_else(|| {
            let token = token.chars().take(QUOTED_CHARS).collect();
            Cause::MalformedInput { token, expected }.into()
        })
    }

    /// Empty at the end of the input.
    fn token(&mut self) -> Result<Vec<u8>, RunError> {
        let mut token = Vec::new();
        for byte in Read::bytes(&mut self.input) {
            let byte = byte.map_err(RunError::Input)?;
            if !byte.is_ascii_whitespace() && token.len() <= MAX_TOKEN_BYTES {
                token.push(byte);
            } else if !token.is_empty() {
                break;
            }
        }
        Ok(token)
    }

    fn write(&mut self, ty: Type, bits: u64) -> Result<(), RunError> {
        let written = match ty {
            Type::I32 => writeln!(self.output, "{}", bits as i32),
            Type::I64 => writeln!(self.output, "{}", bits as i64),
            Type::F32 => writeln!(self.output, "{:?}", f32::from_bits(bits as u32)),
            Type::F64 => writeln!(self.output, "{:?}", f64::from_bits(bits)),
        };
        written.map_err(RunError::Output)
    }
}

fn parse(token: &str, ty: Type) -> Option<u64> {
    Some(match ty {
        Type::I32 => token.parse::<i32>().ok()?.cast_unsigned().into(),
        Type::I64 => token.parse::<i64>().ok()?.cast_unsigned(),
        Type::F32 => token.parse::<f32>().ok()?.to_bits().into(),
        Type::F64 => token.parse::<f64>().ok()?.to_bits(),
    })
}
