//! The page's contents, by paper, and those of a report with several tables.

use maud::{Markup, html};

use super::Bundled;
use super::markdown::Heading;
use super::page::link;
use super::section::Section;
use crate::distinct;

const OWN: &str = "Your own";
const FURTHER: &str = "Further studies";

/// In the order of the page, each with its groups or studies as `reproduce` names them.
const PAPERS: [(&str, &[&str]); 7] = [
    (OWN, &[]),
    ("Peixotto's thesis", &["thesis"]),
    (FURTHER, &[]),
    ("Briggs's rematerialisation", &["rematerialization"]),
    ("Barany and Krall's rescheduling", &["scheduling"]),
    ("Diouf's thesis", &["diouf", "scratchpad"]),
    ("Liu's thesis", &["liu"]),
];

pub(super) struct Paper<'a> {
    pub(super) title: &'static str,
    pub(super) sections: Vec<&'a Section<'a>>,
}

fn paper_of(study: &Bundled) -> &'static str {
    let is_named = |&name: &&str| study.name == name || study.groups.iter().any(|it| it == name);
    let paper = PAPERS.iter().find(|(_, names)| names.iter().any(is_named));
    paper.map_or(FURTHER, |(title, _)| title)
}

/// Those that have a report here.
pub(super) fn by_paper<'a>(sections: &'a [Section]) -> Vec<Paper<'a>> {
    let papers = PAPERS.iter().map(|&(title, _)| {
        let is_its = |section: &&Section| section.study.map_or(OWN, paper_of) == title;
        let sections = sections.iter().filter(is_its).collect();
        Paper { title, sections }
    });
    papers.filter(|it| !it.sections.is_empty()).collect()
}

pub(super) fn contents(papers: &[Paper]) -> Markup {
    html! {
        nav #contents aria-label="Reports" {
            a.skip href="#reports" { "Skip to the reports" }
            @for paper in papers {
                details open {
                    summary { (paper.title) }
                    ul { @for section in &paper.sections { li { (section.link()) } } }
                }
            }
        }
    }
}

/// Titles that start alike, as `flat, k = 8` and `flat, k = 16` do, share a line.
pub(super) fn table_links(headings: &[&Heading]) -> Markup {
    let starts = distinct(headings.iter().map(|it| clause(it, 0)));
    html! {
        ul.tables aria-label="Tables" {
            @for start in starts {
                @let alike = Vec::from_iter(headings.iter().filter(|it| clause(it, 0) == start));
                @let seconds = distinct(alike.iter().filter_map(|it| clause(it, 1)));
                @if alike.len() > 1 && seconds.len() == alike.len() {
                    li {
                        (start.unwrap_or_default()) ":"
                        @for (heading, second) in alike.iter().zip(seconds) { " " (link(&heading.id, second)) }
                    }
                } @else {
                    @for heading in alike { li { (link(&heading.id, &heading.text)) } }
                }
            }
        }
    }
}

fn clause(heading: &Heading, nth: usize) -> Option<&str> {
    heading.text.split(", ").nth(nth)
}
