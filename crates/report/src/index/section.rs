//! One report's part of the page, made from those of its files that are in the folder.

use std::fs;
use std::path::Path;

use maud::{Markup, html};

use super::contents::table_links;
use super::markdown::{Document, Heading};
use super::page::{link, url};
use super::{Bundled, Described, Indexed, rows};

pub(super) struct Section<'a> {
    report: &'a Indexed,
    pub(super) study: Option<&'a Bundled<'a>>,
    folder: &'a Path,
    files: Vec<&'a str>,
    /// One file for each figure.
    pictures: Vec<&'a str>,
    documents: Vec<Document>,
}

impl<'a> Section<'a> {
    pub(super) fn read(report: &'a Indexed, bundled: &'a [Bundled], folder: &'a Path) -> Self {
        let mut files = Vec::from_iter(report.files.iter().map(String::as_str));
        files.retain(|file| folder.join(file).is_file());
        let is_shown = |file: &&str| match file.strip_suffix(".svg") {
            Some(stem) => !files.contains(&format!("{stem}.png").as_str()),
            None => file.ends_with(".png"),
        };
        let pictures = Vec::from_iter(files.iter().copied().filter(is_shown));
        let to_figure = html! {
            @if let Some(picture) = pictures.first() { (link(&figure_id(picture), "Figure")) }
        };
        let document = |file: &&str| {
            let text = fs::read_to_string(folder.join(file)).ok()?;
            Some(Document::new(&report.name, file, &text, &to_figure))
        };
        let markdown = files.iter().filter(|file| file.ends_with(".md"));
        Self {
            documents: markdown.filter_map(document).collect(),
            study: bundled.iter().find(|study| study.name == report.name),
            report,
            folder,
            files,
            pictures,
        }
    }

    /// An index from release 0.1.0 has none, but those of a bundled study are known.
    pub(super) fn allocators(&self) -> &'a [Described] {
        match self.study {
            Some(study) if self.report.allocators.is_empty() => &study.allocators,
            _ => &self.report.allocators,
        }
    }

    /// Reports of one experiment have the same. One command makes all the reports of a user's file.
    fn experiment(&self) -> &str {
        self.study.map_or(&self.report.command, |it| it.experiment)
    }

    fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.documents.iter().flat_map(|it| &it.headings)
    }

    fn id(&self) -> String {
        format!("report-{}", self.report.name)
    }

    /// Its name, and then its description or else the title of its first table.
    fn title(&self) -> Markup {
        let description = Some(self.report.description.as_str()).filter(|it| !it.is_empty());
        let name = format!("{}: ", self.report.name);
        let caption = self.headings().next().map(|it| it.text.as_str());
        let title = description.or(caption.map(|it| it.strip_prefix(&name).unwrap_or(it)));
        html! { span.name { (self.report.name) } @if let Some(title) = title { " " (title) } }
    }

    pub(super) fn link(&self) -> Markup {
        link(&self.id(), self.title())
    }

    /// A table links to the figures of its experiment, and a figure to the tables.
    fn counterparts(&self, all: &[Section]) -> Markup {
        let is_table = self.pictures.is_empty();
        let is_counterpart = |it: &&Section| {
            it.experiment() == self.experiment() && it.pictures.is_empty() != is_table
        };
        let counterparts = Vec::from_iter(all.iter().filter(is_counterpart));
        html! {
            @if !counterparts.is_empty() {
                p.counterparts {
                    @if is_table { "Figures" } @else { "Tables" } " of the same experiment:"
                    @for other in counterparts { " " (other.link()) }
                }
            }
        }
    }

    pub(super) fn render(&self, all: &[Section], allocators: Markup) -> Markup {
        let headings = Vec::from_iter(self.headings());
        let csv = self.files.iter().filter(|file| file.ends_with(".csv"));
        html! {
            section id=(self.id()) {
                div.caption { h3 { (self.title()) } a.up href="#contents" { "Contents" } }
                pre.command { code { (self.report.command) } }
                (self.counterparts(all))
                @if headings.len() > 1 { (table_links(&headings)) }
                (allocators)
                @for file in &self.pictures {
                    @let size = pixels(&self.folder.join(file));
                    a.figure id=(figure_id(file)) href=(url(file)) {
                        img src=(url(file)) width=[size.map(|it| it.0)] height=[size.map(|it| it.1)] alt={ "The figure " (file) ". Its numbers follow." } loading=[size.map(|_| "lazy")];
                    }
                    @if let Some(first) = headings.first() { p.numbers { (link(&first.id, "The figure's numbers")) } }
                }
                @for document in &self.documents { (document.html) }
                @for rows in csv.filter_map(|file| rows::embedded(&self.report.name, self.folder, file)) { (rows) }
                p.files { @for file in &self.files { a href=(url(file)) { (file) } " " } }
            }
        }
    }
}

fn figure_id(file: &str) -> String {
    format!("figure-of-{file}")
}

/// With its size known, links land well before a figure has loaded. Any other is loaded at once.
fn pixels(path: &Path) -> Option<(u32, u32)> {
    let mut decoder = png::Decoder::new(fs::File::open(path).ok()?);
    Some(decoder.read_header_info().ok()?.size())
}
