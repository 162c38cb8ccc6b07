//! Each allocator is described in the first report that has it, and later reports link to that.

use maud::{Markup, html};

use super::Described;
use crate::text::printable;

/// Those that the page has described so far. A label that comes to mean something else is new.
#[derive(Default)]
pub(super) struct Glossary<'a>(Vec<&'a Described>);

impl<'a> Glossary<'a> {
    pub(super) fn introduce(&mut self, allocators: &'a [Described]) -> Markup {
        let (mut new, mut known) = (Vec::new(), Vec::new());
        for allocator in allocators {
            match self.0.iter().position(|&other| other == allocator) {
                Some(number) => known.push((number, allocator)),
                None => {
                    new.push((self.0.len(), allocator));
                    self.0.push(allocator);
                }
            }
        }
        html! {
            @if !new.is_empty() {
                dl.allocators {
                    @for (number, it) in new {
                        dt id={ "allocator-" (number) } { (printable(&it.label)) }
                        dd {
                            (printable(&it.description))
                            @if it.allocator != it.label { " " code { (it.allocator) } }
                        }
                    }
                }
            }
            @if !known.is_empty() {
                p.known {
                    "Allocators described above:"
                    @for (number, it) in known {
                        " " a href={ "#allocator-" (number) } title=(printable(&it.description)) { (printable(&it.label)) }
                    }
                }
            }
        }
    }
}
