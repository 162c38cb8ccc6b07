//! The source's lines and variables, as the page shows them.

use spillway_ir::{DebugInfo, OpId, SourceLine, VReg};

/// In characters. A generated file may be one long line, which the page would repeat many times.
const LONGEST_TEXT: usize = 160;
const LONGEST_VARIABLE: usize = 32;

/// It knows nothing if there is no debug information.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a>(pub(crate) Option<&'a DebugInfo>);

impl Source<'_> {
    pub(crate) fn has_lines(self) -> bool {
        self.0
            .is_some_and(|info| info.lines.values().any(Option::is_some))
    }

    pub(crate) fn line_of(self, op: OpId) -> Option<SourceLine> {
        self.0?.lines[op]
    }

    /// As in `svd.f:120`.
    pub(crate) fn position(self, line: SourceLine) -> String {
        let file = self.0.map_or("", |info| &info.files[line.file].name);
        format!(
            "{}:{}",
            file.replace(char::is_control, "\u{fffd}"),
            line.number
        )
    }

    /// Without its indentation, and empty if the file is not at hand.
    pub(crate) fn text(self, line: SourceLine) -> String {
        let index = (line.number as usize).checked_sub(1);
        let text = (self.0.zip(index)).and_then(|(info, at)| info.files[line.file].text.get(at));
        text.map_or_else(String::new, |text| shortened(text, LONGEST_TEXT))
    }

    pub(crate) fn variable(self, value: VReg) -> Option<String> {
        let name = self.0?.variables[value].as_deref()?;
        Some(shortened(name, LONGEST_VARIABLE))
    }
}

/// On one line.
fn shortened(text: &str, longest: usize) -> String {
    let mut characters = text.trim().chars().map(|c| match c {
        _ if c.is_whitespace() => ' ',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    });
    let mut short = String::from_iter(characters.by_ref().take(longest));
    short.extend(characters.next().map(|_| '…'));
    short
}
