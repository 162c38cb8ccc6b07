//! Users' text, made safe for each format that shows it. That for LaTeX is with its tables.

/// One printable line. Characters that a terminal would obey, that reorder text or that XML
/// forbids are spelled out as escapes.
pub fn printable(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        let layout = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || layout || matches!(c, '\u{fffe}' | '\u{ffff}') {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}

/// A CSV field that a spreadsheet will not run as a formula: an apostrophe marks it as text.
pub(crate) fn spreadsheet(text: &str) -> String {
    let formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if formula {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

pub(crate) fn markdown(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in printable(text).trim_start().char_indices() {
        if r"\`*_[]<>|&~$#".contains(c) || (at == 0 && matches!(c, '-' | '+')) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(
            printable("é\u{1b}[2J\n\u{9b}\u{202e}"),
            r"é\u{1b}[2J\n\u{9b}\u{202e}"
        );
    }

    #[test]
    fn formulas_stay_text() {
        for formula in ["=1+1", "+1", "-x", "@SUM(A1)", "  =1", "\tx", "\rx"] {
            assert_eq!(spreadsheet(formula), format!("'{formula}"));
        }
        assert_eq!(spreadsheet("priority:b=1"), "priority:b=1");
    }

    #[test]
    fn markdown_markup_is_escaped() {
        assert_eq!(
            markdown("- a-b|<i>*_`[x]\n"),
            r"\- a-b\|\<i\>\*\_\`\[x\]\\n"
        );
    }
}
