//! The index as HTML. Figures are linked; everything else is in the page, since a browser lets a
//! local page fetch no file.

use std::fs;
use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::Indexed;
use crate::text::{printable, spreadsheet};

const GENERATOR: &str = "Spillway";
/// A larger CSV file is only linked.
const MOST_BYTES_EMBEDDED: u64 = 8 << 20;

pub(super) fn is_ours(page: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&page[..page.len().min(500)]);
    head.contains(&generator().into_string())
}

fn generator() -> Markup {
    html! { meta name="generator" content=(GENERATOR); }
}

pub(super) fn render(reports: &[Indexed], folder: &Path) -> String {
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
                nav aria-label="Reports" {
                    a.skip href="#reports" { "Skip to the reports" }
                    @for report in reports { a href={ "#report-" (url(&report.name)) } { (report.name) } }
                }
                main #reports {
                    h1 { "Spillway reports" }
                    p { "A column's heading sorts its table. Columns marked Pub. are as published, on other programs." }
                    @for report in reports { (section(report, folder)) }
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    markup.into_string() + "\n"
}

fn section(report: &Indexed, folder: &Path) -> Markup {
    let files = Vec::from_iter(
        report
            .files
            .iter()
            .filter(|file| folder.join(file).is_file()),
    );
    let of_kind = |extension| files.iter().filter(move |file| file.ends_with(extension));
    let pictures = if of_kind(".png").next().is_some() {
        ".png"
    } else {
        ".svg"
    };
    html! {
        "\n"
        section id={ "report-" (report.name) } {
            h2 { (report.name) }
            p { (report.description) }
            pre.command { code { (report.command) } }
            @for file in of_kind(pictures) {
                @let size = pixels(&folder.join(file));
                a href=(url(file)) { img src=(url(file)) width=[size.map(|it| it.0)] height=[size.map(|it| it.1)] alt={ "The figure " (file) ". Its numbers follow." } loading="lazy"; }
            }
            @for text in of_kind(".md").filter_map(|file| fs::read_to_string(folder.join(file)).ok()) {
                (markdown(&text))
            }
            @for file in of_kind(".csv") {
                @if let Some(lines) = tabbed(&folder.join(file)) {
                    details {
                        summary { (file) ": " (lines.len().saturating_sub(1)) " rows" }
                        template { (lines.join("\n")) }
                    }
                }
            }
            p.files { @for file in &files { a href=(url(file)) { (file) } " " } }
        }
    }
}

/// With its size known, links land well before a figure has loaded.
fn pixels(path: &Path) -> Option<(u32, u32)> {
    let mut decoder = png::Decoder::new(fs::File::open(path).ok()?);
    Some(decoder.read_header_info().ok()?.size())
}

/// A name as a relative link.
fn url(name: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    name.bytes().map(escape).collect()
}

/// Reports hold no HTML, links or images, so any in an edited file stay text.
fn markdown(text: &str) -> Markup {
    let lower = |level| pulldown_cmark::HeadingLevel::try_from(level as usize + 1).unwrap_or(level);
    let events = Parser::new_ext(text, Options::ENABLE_TABLES).filter_map(|event| {
        Some(match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::Link { .. } | Tag::Image { .. })
            | Event::End(TagEnd::Link | TagEnd::Image) => return None,
            Event::Start(Tag::Heading {
                level,
                id,
                classes,
                attrs,
            }) => Event::Start(Tag::Heading {
                level: lower(level),
                id,
                classes,
                attrs,
            }),
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
            event => event,
        })
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    PreEscaped(html)
}

/// A CSV file's lines, with tabs between the cells.
fn tabbed(path: &Path) -> Option<Vec<String>> {
    fs::metadata(path)
        .ok()
        .filter(|file| file.len() <= MOST_BYTES_EMBEDDED)?;
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(path)
        .ok()?;
    let cell = |text: &str| {
        let unguarded = text
            .strip_prefix('\'')
            .filter(|&bare| spreadsheet(bare) == text);
        printable(unguarded.unwrap_or(text))
    };
    let line = |record: csv::StringRecord| Vec::from_iter(record.iter().map(cell)).join("\t");
    reader
        .records()
        .map(|record| record.ok().map(line))
        .collect()
}
