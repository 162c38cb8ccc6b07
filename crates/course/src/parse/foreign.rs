//! Recognises the ILOCs that are other languages, which would be wrong on every line.

use super::Mistake;
use super::tokens::{Kind, Token};

const REMEDY: &str = "Spillway reads the ILOC of Rice's course simulators, and its own (`.iloc 1`)";

pub(super) fn refusal(tokens: &[Token]) -> Option<Mistake> {
    let (at, dialect) = frame_dialect(tokens)
        .map(|at| (at, "the `.frame`/`%vr` dialect of ILOC"))
        .or(research_dialect(tokens).map(|at| (at, "Rice's research dialect of ILOC")))?;
    Some(Mistake {
        span: at.span(),
        message: format!("this is {dialect}, which is not supported; {REMEDY}"),
    })
}

fn frame_dialect<'a>(tokens: &[Token<'a>]) -> Option<Token<'a>> {
    let mut pairs = tokens.array_windows();
    let found = pairs.find(|[sigil, word]| {
        let word = word.text.to_ascii_lowercase();
        match sigil.text {
            "." => word == "frame",
            "%" => word.starts_with("vr"),
            _ => false,
        }
    });
    found.map(|&[sigil, _]| sigil)
}

/// Its lines are `[label:] number OPCODE ...`, and its comments start with `#`.
fn research_dialect<'a>(tokens: &[Token<'a>]) -> Option<Token<'a>> {
    let lines = tokens.chunk_by(|_, next| !next.opens_line);
    let code = lines.filter(|line| line[0].text != "#" && line[0].kind != Kind::End);
    let (mut total, mut numbered) = (0, Vec::new());
    for line in code {
        total += 1;
        let after_label = line.iter().position(|token| token.kind == Kind::Colon);
        if let [number, opcode, ..] = &line[after_label.map_or(0, |colon| colon + 1)..]
            && number.text.bytes().all(|byte| byte.is_ascii_digit())
            && opcode.text.starts_with(char::is_alphabetic)
            && line.iter().all(|token| token.kind != Kind::Comma)
        {
            numbered.push(*number);
        }
    }
    numbered
        .first()
        .copied()
        .filter(|_| 2 * numbered.len() > total)
}
