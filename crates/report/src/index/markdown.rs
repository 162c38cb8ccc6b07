//! A report's Markdown as HTML, with headings that can be linked to.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::summaries::summary_rows;

pub(super) struct Heading {
    pub(super) id: String,
    pub(super) text: String,
}

pub(super) struct Document {
    pub(super) headings: Vec<Heading>,
    pub(super) html: Markup,
}

impl Document {
    /// `after_heading` follows each heading.
    pub(super) fn new(report: &str, file: &str, text: &str, after_heading: &Markup) -> Self {
        let events =
            Vec::from_iter(Parser::new_ext(text, Options::ENABLE_TABLES).filter_map(inert));
        let (mut headings, mut shown) = (Vec::new(), Vec::new());
        let mut rest = &events[..];
        while let Some(first) = rest.first() {
            let element = match first {
                Event::Start(tag @ (Tag::Heading { .. } | Tag::Table(_))) => {
                    through(rest, tag.to_end())
                }
                _ => &rest[..1],
            };
            rest = &rest[element.len()..];
            let markup = match first {
                Event::Start(Tag::Heading { .. }) => {
                    let id = format!("table-{}-of-{file}", headings.len() + 1);
                    let text = text_of(element);
                    let markup = html! { div.caption { h4 id=(id) { (text) } (after_heading) } };
                    headings.push(Heading { id, text });
                    markup
                }
                Event::Start(Tag::Table(_)) => html! {
                    div.table data-summaries=(summary_rows(report, &[], &body(element))) { (to_html(element)) }
                },
                event => {
                    shown.push(event.clone());
                    continue;
                }
            };
            shown.push(Event::Html(markup.into_string().into()));
        }
        let html = to_html(&shown);
        Self { headings, html }
    }
}

/// Reports hold no HTML, links or images, so any in an edited file stay text.
fn inert(event: Event) -> Option<Event> {
    match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::Link { .. } | Tag::Image { .. })
        | Event::End(TagEnd::Link | TagEnd::Image) => None,
        event => Some(event),
    }
}

/// The events up to that end, and it too.
fn through<'a, 'e>(events: &'a [Event<'e>], end: TagEnd) -> &'a [Event<'e>] {
    let mut parts = events.split_inclusive(|event| *event == Event::End(end));
    parts.next().unwrap_or_default()
}

/// The events of each element that such an event starts.
fn elements<'a, 'e>(events: &'a [Event<'e>], tag: Tag<'e>) -> Vec<&'a [Event<'e>]> {
    let (end, start) = (tag.to_end(), Event::Start(tag));
    let starts = (0..events.len()).filter(|&at| events[at] == start);
    starts.map(|at| through(&events[at..], end)).collect()
}

/// The text of a table's cells, without its headings.
fn body(table: &[Event]) -> Vec<Vec<String>> {
    let cells = |row| {
        elements(row, Tag::TableCell)
            .into_iter()
            .map(text_of)
            .collect()
    };
    elements(table, Tag::TableRow)
        .into_iter()
        .map(cells)
        .collect()
}

fn text_of(events: &[Event]) -> String {
    let pieces = events.iter().filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(&**text),
        Event::SoftBreak | Event::HardBreak => Some(" "),
        _ => None,
    });
    pieces.collect()
}

fn to_html(events: &[Event]) -> Markup {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.iter().cloned());
    PreEscaped(html)
}
