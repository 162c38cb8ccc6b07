//! The index as HTML. Figures are linked; everything else is in the page, since a browser lets a
//! local page fetch no file.

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::contents::{by_paper, contents};
use super::glossary::Glossary;
use super::section::Section;
use super::{Bundled, Indexed};

const GENERATOR: &str = "Spillway";

const SCRIPT: &str = concat!(
    include_str!("sort.js"),
    include_str!("filter.js"),
    include_str!("page.js")
);

pub(super) fn is_ours(page: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&page[..page.len().min(500)]);
    head.contains(&generator().into_string())
}

fn generator() -> Markup {
    html! { meta name="generator" content=(GENERATOR); }
}

pub(super) fn render(reports: &[Indexed], bundled: &[Bundled], folder: &Path) -> String {
    let sections = Vec::from_iter(reports.iter().map(|it| Section::read(it, bundled, folder)));
    let papers = by_paper(&sections);
    let mut glossary = Glossary::default();
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                (generator())
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Spillway reports" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                (contents(&papers))
                main #reports {
                    h1 { "Spillway reports" }
                    p {
                        "A column's heading sorts its table up, down and back, and the arrow keys move between headings. "
                        "Rows in bold sum up the others, and stay out of a sort. Columns marked Pub. are as published, on other programs."
                    }
                    @for paper in &papers {
                        h2 { (paper.title) }
                        @for section in &paper.sections {
                            "\n" (section.render(&sections, glossary.introduce(section.allocators())))
                        }
                    }
                }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    markup.into_string() + "\n"
}

/// A name as a relative link.
pub(super) fn url(name: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    name.bytes().map(escape).collect()
}

/// A link to the element with that id.
pub(super) fn link(id: &str, text: impl maud::Render) -> Markup {
    html! { a href={ "#" (url(id)) } { (text) } }
}
