//! Reads and mends the C that f2c writes.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use crate::compile::c_text::{arguments, call_positions, code_only, is_in_name, word_positions};
use crate::compile::error::Place;

/// A routine that the file defines, from the prototype that `f2c -P` gives.
pub(super) struct Prototype {
    pub result: String,
    /// The names of those before the lengths.
    pub parameters: Vec<String>,
    /// The last parameters, which hold the lengths of CHARACTER arguments.
    pub lengths: Vec<String>,
}

/// The block that `f2c -P` puts before the C.
#[derive(Default)]
pub(super) struct Summary {
    pub routines: BTreeMap<String, Prototype>,
    /// The bytes of each COMMON block.
    pub blocks: BTreeMap<String, usize>,
}

impl Summary {
    /// Also gives the C that follows.
    pub(super) fn read(output: &str) -> (Self, &str) {
        let (head, c) = output.split_once("#endif\n").unwrap_or(("", output));
        let mut summary = Self::default();
        for line in head.lines() {
            match line.split([' ', '(']).collect::<Vec<_>>()[..] {
                ["extern", result, name, ..] => {
                    let mut parameters = arguments(line).0;
                    parameters.retain(|&parameter| parameter != "void");
                    let last = parameters.iter().rposition(|p| !p.starts_with("ftnlen "));
                    let lengths = parameters.split_off(last.map_or(0, |last| last + 1));
                    let names = |parameters: Vec<&str>| {
                        let names = parameters
                            .into_iter()
                            .filter_map(|p| p.rsplit([' ', '*']).next());
                        names.map(String::from).collect()
                    };
                    summary.routines.insert(
                        name.into(),
                        Prototype {
                            result: result.into(),
                            parameters: names(parameters),
                            lengths: names(lengths),
                        },
                    );
                }
                ["/*", "comlen", name, bytes, "*/"] => {
                    summary
                        .blocks
                        .extend(bytes.parse().ok().map(|bytes| (name.into(), bytes)));
                }
                _ => {}
            }
        }
        (summary, c)
    }
}

/// A routine's `extern` declaration of some others.
pub(super) struct Declaration<'a> {
    pub span: Range<usize>,
    pub result: &'a str,
    pub names: Vec<&'a str>,
    /// The rest of the routine that declares them.
    pub scope: Range<usize>,
}

pub(super) struct Generated {
    pub text: String,
    /// The text less its comments, strings and directives.
    code: String,
}

impl Generated {
    pub(super) fn new(text: String) -> Self {
        Self {
            code: code_only(&text),
            text,
        }
    }

    pub(super) fn mentions(&self, name: &str) -> bool {
        word_positions(&self.code, name).next().is_some()
    }

    /// The macros `block_1`, `block_2` and so on, one for each way in which routines lay a block out.
    pub(super) fn views(&self, block: &str) -> impl Iterator<Item = String> {
        let numbered = (1..).map(move |number| format!("{block}{number}"));
        numbered.take_while(|view| self.text.contains(&format!("\n#define {view} ")))
    }

    pub(super) fn declarations(&self) -> impl Iterator<Item = Declaration<'_>> {
        word_positions(&self.code, "extern").filter_map(|start| {
            let end = start + self.code[start..].find(';')? + 1;
            let statement = &self.code[start..end];
            let mut words = statement
                .split(|c| !is_in_name(c))
                .filter(|word| !word.is_empty())
                .skip(1);
            let declaration = Declaration {
                span: start..end,
                result: words.next()?,
                names: words.collect(),
                scope: end..self.end_of_routine(end),
            };
            statement.contains('(').then_some(declaration)
        })
    }

    /// Only the brace that closes a routine starts its line.
    fn end_of_routine(&self, inside: usize) -> usize {
        self.code[inside..]
            .find("\n}")
            .map_or(self.code.len(), |length| inside + length)
    }

    /// The offsets of the calls that a declaration serves.
    pub(super) fn calls_under<'a>(
        &'a self,
        declaration: &Declaration,
        name: &'a str,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let scope = declaration.scope.clone();
        call_positions(&self.code[scope.clone()], name).map(move |at| scope.start + at)
    }

    pub(super) fn calls(&self, name: &str) -> Vec<usize> {
        let declarations = self
            .declarations()
            .filter(|declaration| declaration.names.contains(&name));
        declarations
            .flat_map(|declaration| self.calls_under(&declaration, name))
            .collect()
    }

    /// How many arguments of the call at an offset come before the lengths that f2c adds.
    pub(super) fn written_arguments(&self, call: usize) -> usize {
        let (arguments, _) = arguments(&self.code[call..]);
        let is_length = |argument: &str| {
            argument
                .replace(char::is_whitespace, "")
                .starts_with("(ftnlen)")
        };
        arguments
            .iter()
            .rposition(|argument| !is_length(argument))
            .map_or(0, |last| last + 1)
    }

    /// Whether a routine's body names one of its parameters.
    pub(super) fn reads(&self, routine: &str, parameter: &str) -> bool {
        let heading = call_positions(&self.code, routine).find(|&at| {
            let line = self.code[..at].rfind('\n').map_or(0, |end| end + 1);
            is_heading(&self.text[line..])
        });
        let body = heading.and_then(|at| Some(at + self.code[at..].find('{')?));
        body.is_none_or(|start| {
            word_positions(&self.code[start..self.end_of_routine(start)], parameter)
                .next()
                .is_some()
        })
    }

    /// The Fortran that the C at an offset came from.
    pub(super) fn place(&self, offset: usize) -> Option<Place> {
        let (line, file) = self.text[..offset].lines().rev().find_map(line_directive)?;
        Some(Place {
            file: file.into(),
            line: Some(line),
        })
    }
}

/// Unlike a statement, a routine's first line is not indented.
fn is_heading(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
}

fn line_directive(line: &str) -> Option<(usize, &str)> {
    let (number, file) = line.strip_prefix("#line ")?.split_once(' ')?;
    Some((number.parse().ok()?, file.trim_matches('"')))
}

/// Gives every line of C its line of Fortran. f2c marks only the first line of each statement, and
/// no routine's heading or declarations.
pub(super) fn with_all_lines(
    c: &str,
    file: &str,
    heading_line: impl Fn(&str) -> Option<usize>,
) -> String {
    let (code, mut marked) = (code_only(c), String::new());
    let (mut place, mut is_continued) = ((1, file), false);
    for (line, code) in c.split('\n').zip(code.split('\n')) {
        if let Some((number, named)) = line_directive(line).filter(|_| !is_continued) {
            place = (number, if named.is_empty() { file } else { named });
            continue;
        }
        if is_heading(line)
            && let Some((before, _)) = code.split_once('(')
            && let Some(number) = before.split_whitespace().last().and_then(&heading_line)
        {
            place = (number, file);
        }
        if !is_continued && !code.trim().is_empty() {
            _ = writeln!(marked, "#line {} \"{}\"", place.0, place.1);
        }
        _ = writeln!(marked, "{line}");
        is_continued = line.ends_with('\\');
    }
    marked
}
