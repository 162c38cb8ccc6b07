//! Users' text in LaTeX: escaped, measured, and able to break over lines.

use crate::text::printable;

/// A length in TeX's points.
pub(super) type Points = f64;

/// In a longer word, a line may end after punctuation.
const LONGEST_WHOLE_WORD: usize = 16;
/// A word that is wider than its line may break after this many characters.
const FORCED_BREAK_INTERVAL: usize = 3;

/// Each small letter from α to ω. Omicron has no command.
const SMALL_GREEK: [&str; 25] = [
    r"\alpha",
    r"\beta",
    r"\gamma",
    r"\delta",
    r"\varepsilon",
    r"\zeta",
    r"\eta",
    r"\theta",
    r"\iota",
    r"\kappa",
    r"\lambda",
    r"\mu",
    r"\nu",
    r"\xi",
    "o",
    r"\pi",
    r"\rho",
    r"\varsigma",
    r"\sigma",
    r"\tau",
    r"\upsilon",
    r"\phi",
    r"\chi",
    r"\psi",
    r"\omega",
];

/// Accented letters that LaTeX's default font encoding cannot build.
const UNAVAILABLE_LETTERS: &str = "ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";

/// The command for a character that only the mathematical fonts have.
fn mathematical(c: char) -> Option<&'static str> {
    Some(match c {
        'α'..='ω' => SMALL_GREEK[c as usize - 'α' as usize],
        'µ' => r"\mu",
        'Γ' => r"\Gamma",
        'Δ' => r"\Delta",
        'Θ' => r"\Theta",
        'Λ' => r"\Lambda",
        'Π' => r"\Pi",
        'Σ' => r"\Sigma",
        'Φ' => r"\Phi",
        'Ω' => r"\Omega",
        '×' => r"\times",
        '÷' => r"\div",
        '±' => r"\pm",
        '−' => "-",
        '·' => r"\cdot",
        '²' => "^2",
        '³' => "^3",
        '≤' => r"\leq",
        '≥' => r"\geq",
        '≠' => r"\neq",
        '≈' => r"\approx",
        '∞' => r"\infty",
        '←' => r"\leftarrow",
        '→' => r"\rightarrow",
        '⇒' => r"\Rightarrow",
        _ => return None,
    })
}

/// What pdfLaTeX sets as `c` with no extra package, if its fonts have it.
fn source(c: char) -> Option<String> {
    let command = match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => return Some(format!("\\{c}")),
        // At the start of a row, the `\\` before would take these as its own arguments.
        '[' | ']' | '*' => return Some(format!("{{{c}}}")),
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '`' => r"\textasciigrave{}",
        '"' => r#"\texttt{"}"#,
        '§' => r"\S{}",
        '…' => r"\dots{}",
        '\u{a0}' => "~",
        _ if let Some(command) = mathematical(c) => return Some(format!("${command}$")),
        _ if UNAVAILABLE_LETTERS.contains(c) => return None,
        ' '..='}' | 'À'..='ſ' | '–' | '—' | '‘' | '’' | '“' | '”' => {
            return Some(c.into());
        }
        _ => return None,
    };
    Some(command.to_owned())
}

/// No less than in Computer Modern at 8 points, which is wider than the other usual fonts.
fn width(c: char) -> Points {
    match c {
        'i' | 'l' | '.' | ',' | ':' | ';' | '!' | '\'' | '[' | ']' | '|' => 2.4,
        ' ' | '-' | 'f' | 'j' => 2.9,
        'I' | 'r' | 's' | 't' | '(' | ')' | '_' => 3.4,
        'c' | 'e' | 'z' => 3.8,
        '0'..='9' | 'a' | 'g' | 'o' | '/' => 4.26,
        'm' | '%' | '#' => 7.1,
        'w' | 'B' | 'C' | 'E' | 'F' | 'J' | 'L' | 'P' | 'S' | 'T' | 'Z' => 6.2,
        'a'..='z' => 4.75,
        'M' | 'W' | 'Æ' | 'Œ' | 'Ĳ' | 'Ŵ' | '—' | '…' | '←' | '→' | '⇒' | '∞' => {
            8.8
        }
        _ => 6.7,
    }
}

/// Characters that LaTeX can set. Any other is spelled as its code point.
pub(super) struct Text(Vec<char>);

impl Text {
    pub(super) fn new(text: &str) -> Self {
        let mut chars = Vec::new();
        for c in printable(text).chars() {
            match source(c) {
                Some(_) => chars.push(c),
                None => chars.extend(format!("(U+{:04X})", u32::from(c)).chars()),
            }
        }
        Self(chars)
    }

    pub(super) fn width(&self) -> Points {
        total_width(&self.0)
    }

    fn words(&self) -> impl Iterator<Item = &[char]> {
        self.0.split(|&c| c == ' ')
    }

    /// The width of the widest piece between the places where a line may well end.
    pub(super) fn unbreakable_width(&self) -> Points {
        let widths = self.words().flat_map(pieces).map(total_width);
        widths.fold(0.0, Points::max)
    }

    /// About how many lines of that width it takes.
    pub(super) fn lines(&self, line: Points) -> usize {
        if self.width() <= line {
            return 1;
        }
        let (mut lines, mut used) = (1, 0.0);
        for word in self.words() {
            for piece in pieces(word).map(total_width) {
                if used > 0.0 && used + piece > line {
                    (lines, used) = (lines + 1, 0.0);
                }
                used += piece;
                while used > line {
                    (lines, used) = (lines + 1, used - line);
                }
            }
            used += width(' ');
        }
        lines
    }

    /// Ends with an ellipsis where it would take more than `most` lines.
    pub(super) fn cut(mut self, line: Points, most: usize) -> Self {
        while self.lines(line) > most {
            self.0.truncate(self.0.len() * 9 / 10 - 1);
            self.0.push('…');
        }
        self
    }

    /// Its source, to be set on one line.
    pub(super) fn unbroken(&self) -> String {
        escape(&self.0)
    }

    /// Its source, to be set in lines of that width.
    pub(super) fn breakable(&self, line: Points) -> String {
        let piece = |piece: &[char]| {
            if total_width(piece) <= line {
                return escape(piece);
            }
            let chunks = piece.chunks(FORCED_BREAK_INTERVAL).map(escape);
            Vec::from_iter(chunks).join(r"\penalty50{}")
        };
        let word = |word| Vec::from_iter(pieces(word).map(piece)).join(r"\allowbreak{}");
        Vec::from_iter(self.words().map(word)).join(" ")
    }
}

fn total_width(chars: &[char]) -> Points {
    chars.iter().copied().map(width).sum()
}

/// A short word whole, and a long one in pieces that end in punctuation.
fn pieces(word: &[char]) -> impl Iterator<Item = &[char]> {
    let is_long = word.len() > LONGEST_WHOLE_WORD;
    word.chunk_by(move |&a, &b| !(is_long && ",:;=_/(<-".contains(a) && b.is_alphanumeric()))
}

fn escape(chars: &[char]) -> String {
    let mut out = String::new();
    for &c in chars {
        // Two of these would join into a dash or a quotation mark.
        if matches!(c, '-' | '\'') && out.ends_with(c) {
            out += "{}";
        }
        out.extend(source(c));
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped() {
        let latex = |text| Text::new(text).unbroken();
        assert_eq!(latex(r"\x{1}_#$%&"), r"\textbackslash{}x\{1\}\_\#\$\%\&");
        assert_eq!(latex("[1] ---a ''"), "{[}1{]} -{}-{}-a '{}'");
        assert_eq!(
            latex("×φ≤ω éř中ę"),
            r"$\times$$\phi$$\leq$$\omega$ éř(U+4E2D)(U+0119)"
        );
        assert_eq!(latex("~^"), r"\textasciitilde{}\textasciicircum{}");
    }

    #[test]
    fn long_words_break_after_punctuation_and_elsewhere_only_if_they_must() {
        let text = Text::new("a,b priority:trim=on,b=1");
        let expected =
            r"a,b priority:\allowbreak{}trim=\allowbreak{}on,\allowbreak{}b=\allowbreak{}1";
        assert_eq!(text.breakable(60.0), expected);
        assert_eq!(Text::new("abcde").breakable(15.0), r"abc\penalty50{}de");
    }
}
