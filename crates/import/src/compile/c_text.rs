//! Finds names in C without parsing it.

/// The text with a blank for each byte of its comments, directives, and the insides of its literals.
/// Lines and offsets stay as they are.
pub(super) fn code_only(text: &str) -> String {
    let (bytes, mut code) = (text.as_bytes(), String::with_capacity(text.len()));
    while let Some(&first) = bytes.get(code.len()) {
        let rest = &bytes[code.len()..];
        let blanks = match rest {
            [b'/', b'*', inside @ ..] => {
                let end = inside.windows(2).position(|pair| pair == b"*/");
                end.map_or(rest.len(), |end| end + 4)
            }
            [b'/', b'/', ..] | [b'#', ..] => length_before(rest, b'\n'),
            [b'"' | b'\'', inside @ ..] => rest.len().min(length_before(inside, first) + 2),
            _ => usize::from(!first.is_ascii()),
        };
        if blanks == 0 {
            code.push(first.into());
        }
        code.extend(
            rest[..blanks]
                .iter()
                .map(|&byte| if byte == b'\n' { '\n' } else { ' ' }),
        );
    }
    code
}

/// Up to the first `end`, or end of a line, that no backslash escapes.
fn length_before(bytes: &[u8], end: u8) -> usize {
    let mut at = 0;
    while bytes
        .get(at)
        .is_some_and(|&byte| byte != end && byte != b'\n')
    {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

/// The arguments in the first parentheses of `code`, and what follows them.
pub(super) fn arguments(code: &str) -> (Vec<&str>, &str) {
    let (mut arguments, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, mark) in code.match_indices(['(', ',', ')']) {
        match (mark, depth) {
            ("(", 0) => (depth, start) = (1, at + 1),
            ("(", _) => depth += 1,
            (",", 1) => arguments.push(code[std::mem::replace(&mut start, at + 1)..at].trim()),
            (")", 1) => {
                arguments.extend((at > start).then(|| code[start..at].trim()));
                return (arguments, &code[at + 1..]);
            }
            (")", 2..) => depth -= 1,
            _ => {}
        }
    }
    (arguments, "")
}

/// The number, from 1, of the line that holds an offset.
pub(super) fn line_at(code: &str, offset: usize) -> usize {
    code[..offset].matches('\n').count() + 1
}

/// Where `name` stands in C as a whole word before a parenthesis.
pub(super) fn call_positions<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    word_positions(code, name).filter(|at| code[at + name.len()..].trim_start().starts_with('('))
}

pub(super) fn word_positions<'a>(code: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let positions = code.match_indices(word).map(|(at, _)| at);
    positions.filter(|&at| {
        !code[..at].ends_with(is_in_name) && !code[at + word.len()..].starts_with(is_in_name)
    })
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::mutants;

    const TEXT: &str = "#line 3 \"f(\"\n/* f(é) */ g(\"f(\\\",\", ')', f (1, 2), off(3)); // f(\n";

    #[test]
    fn only_code_is_searched() {
        let code = code_only(TEXT);
        let calls = Vec::from_iter(call_positions(&code, "f"));
        assert_eq!(calls, [TEXT.find("f (1").unwrap()]);
        assert_eq!(line_at(&code, calls[0]), 2);
        assert_eq!(arguments(&code).0, ["", "", "f (1, 2)", "off(3)"]);
    }

    #[test]
    fn any_text_keeps_its_offsets() {
        for bytes in mutants(TEXT.as_bytes()) {
            let text = String::from_utf8_lossy(&bytes);
            let code = code_only(&text);
            assert_eq!(code.len(), text.len());
            assert!(code.ends_with(arguments(&code).1));
        }
    }
}
