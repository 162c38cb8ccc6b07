//! Each instruction's text, from Cranelift's listing of a function.

use regalloc2::{Function as _, Inst, Operand};
use spillway_ir::{StringId, Strings};

use crate::compile::Recorded;
use crate::routine::positions;

#[derive(Clone, Copy)]
pub(crate) struct Text {
    /// Its assembly, with `{n}` for operand `n`.
    pub(crate) template: StringId,
    /// Only the text tells a trap from a return of nothing.
    pub(crate) is_trap: bool,
}

pub(crate) fn texts(
    Recorded { vcode, listing, .. }: &Recorded,
    strings: &mut Strings,
) -> Vec<Text> {
    let lines = listing
        .lines()
        .filter_map(|line| Some(line.strip_prefix("  Inst ")?.split_once(": ")?.1));
    let texts = lines
        .zip((0..vcode.num_insts()).map(Inst::new))
        .map(|(line, inst)| Text {
            template: strings.intern(&template(line, vcode.inst_operands(inst))),
            is_trap: line.starts_with("ud2"),
        });
    texts.collect()
}

/// Cranelift writes a value as `%v192`, and then a letter if it is narrower than its register.
fn template(line: &str, operands: &[Operand]) -> String {
    let line = Vec::from_iter(line.split_whitespace()).join(" ");
    // These only list their operands' constraints.
    let line = match line.split_once(' ') {
        Some((name @ ("args" | "rets"), _)) => name,
        _ => &line,
    };
    let mut parts = line.split("%v");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = part[..part.len() - rest.len()].parse::<usize>().ok();
        let mut named = operands.iter().zip(positions(operands));
        match named.find(|(operand, _)| Some(operand.vreg().vreg()) == number) {
            Some((_, nth)) => {
                text += &format!("{{{nth}}}{}", rest.trim_start_matches(['b', 'w', 'l']))
            }
            None => text += &format!("%v{part}"),
        }
    }
    text
}
