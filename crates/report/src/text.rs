//! Users' text, made safe for each format that shows it.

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

/// Text that pdfLaTeX sets with no extra package. What its fonts lack is shown by code point.
pub(crate) fn latex(text: &str) -> String {
    let mut out = String::new();
    for c in printable(text).chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', c]),
            // At the start of a row, the `\\` before would take these as its own arguments.
            '[' | ']' | '*' => out.extend(['{', c, '}']),
            '-' if out.ends_with('-') => out.push_str("{}-"),
            '\\' => out.push_str(r"\textbackslash{}"),
            '~' => out.push_str(r"\textasciitilde{}"),
            '^' => out.push_str(r"\textasciicircum{}"),
            '<' => out.push_str(r"\textless{}"),
            '>' => out.push_str(r"\textgreater{}"),
            '|' => out.push_str(r"\textbar{}"),
            '`' => out.push_str(r"\textasciigrave{}"),
            '"' => out.push_str(r#"\texttt{"}"#),
            '§' => out.push_str(r"\S{}"),
            '×' => out.push_str(r"$\times$"),
            '²' => out.push_str("$^2$"),
            'σ' => out.push_str(r"$\sigma$"),
            ' '..='}' => out.push(c),
            'À'..='ÿ' if !"ÐÞðþ".contains(c) => out.push(c),
            _ => out.push_str(&format!("(U+{:04X})", u32::from(c))),
        }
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

    #[test]
    fn latex_markup_is_escaped() {
        assert_eq!(latex(r"\x{1}_#$%&"), r"\textbackslash{}x\{1\}\_\#\$\%\&");
        assert_eq!(
            latex("[1] ---a ×σ é中"),
            r"{[}1{]} -{}-{}-a $\times$$\sigma$ é(U+4E2D)"
        );
        assert_eq!(latex("~^"), r"\textasciitilde{}\textasciicircum{}");
    }
}
