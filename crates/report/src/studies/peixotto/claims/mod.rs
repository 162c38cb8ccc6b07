//! Whether each checkable claim of Peixotto (2008), chapters 6 and 7, holds here.
//!
//! A claim's criterion is a few checks, usually one for each register count. It holds if all pass,
//! fails if none does, and otherwise holds partly. The criteria follow from the thesis's words and
//! figures, and were fixed without sight of our results: do not move one to change a verdict.

mod adapted;
mod evidence;
mod fixed;

use evidence::Evidence;

use crate::studies::INTERVAL_NOTE;
use crate::table::Sheet;
use crate::text::printable;
use crate::{Context, Report, Result};

const NOTES: [&str; 6] = [
    "A claim holds if every check of its criterion passes, fails if none does, and otherwise holds \
     partly. A check is made at each k unless the criterion says otherwise.",
    "Ratios are geometric means over all routines of operations executed, relative to \
     Chaitin-Briggs (CB). b is the block size, and 0 is no limit. Brackets hold a 95% interval.",
    INTERVAL_NOTE,
    "The programs are not the thesis's, so a claim that fails here may have been true there.",
    "Many settings tie, so frequencies are partly chance: see parameter-effects. For the guess \
     that dearer loads and stores favour rematerialisation, see memory-weights.",
    "The claims of section 6.4 are left to table-6.7, since times would change this file on every run.",
];

struct Claim {
    section: &'static str,
    claim: &'static str,
    criterion: &'static str,
    judge: fn(&Evidence) -> Vec<Check>,
}

/// A part of a criterion. Parts for which nothing was measured are left out.
struct Check {
    /// Empty if the check before it gives the same figure.
    measured: String,
    passed: bool,
}

impl Check {
    fn new(measured: String, passed: bool) -> Self {
        Self { measured, passed }
    }

    /// One figure against a strict bound, which makes the claim hold, and a loose one.
    fn graded(measured: String, strict: bool, loose: bool) -> Vec<Self> {
        vec![Self::new(measured, strict), Self::new(String::new(), loose)]
    }
}

fn verdict(checks: &[Check]) -> &'static str {
    match checks.iter().filter(|check| check.passed).count() {
        _ if checks.is_empty() => "not measured",
        0 => "fails",
        passed if passed == checks.len() => "holds",
        _ => "partly",
    }
}

/// A claim, with what was found of it.
struct Finding {
    subject: &'static str,
    claim: &'static Claim,
    measured: String,
    verdict: &'static str,
}

pub(super) fn claims(context: &Context) -> Result<Report> {
    let evidence = Evidence::new(context)?;
    let parts = [
        ("the classic allocator", fixed::CLASSIC),
        ("the extensions", fixed::EXTENSIONS),
        ("the engineered and adapted allocators", adapted::QUALITY),
        ("the search", adapted::SEARCH),
    ];
    let mut findings = Vec::new();
    for (subject, claims) in parts {
        findings.extend(claims.iter().map(|claim| {
            let checks = (claim.judge)(&evidence);
            let figures = checks.iter().map(|check| check.measured.as_str());
            let measured = Vec::from_iter(figures.filter(|text| !text.is_empty())).join("; ");
            Finding {
                subject,
                claim,
                measured,
                verdict: verdict(&checks),
            }
        }));
    }
    let sheet = Sheet::of(&findings)
        .column(("section", "Section"), |it| it.claim.section)
        .column(("claim", "Claim"), |it| it.claim.claim)
        .column(("criterion", "Criterion"), |it| it.claim.criterion)
        .column(("measured", "Measured"), |it| &it.measured)
        .column(("verdict", "Verdict"), |it| it.verdict);
    let shown = sheet.shown_by(|it| format!("The thesis's claims about {}", it.subject));
    Ok(Report {
        text: as_paragraphs(context, &findings),
        ..context.tables(sheet.data, shown, &NOTES)
    })
}

/// The table is too wide for a terminal.
fn as_paragraphs(context: &Context, findings: &[Finding]) -> String {
    let mut text = context.provenance.title("The thesis's claims") + "\n\n";
    for finding in findings {
        let (verdict, claim) = (finding.verdict.to_uppercase(), finding.claim);
        let measured = match finding.measured.as_str() {
            "" => "nothing".to_owned(),
            figures => printable(figures),
        };
        text += &format!("{verdict}: {} (§{})\n", claim.claim, claim.section);
        text += &format!("  Criterion: {}\n", claim.criterion);
        text += &format!("  Measured: {measured}\n\n");
    }
    let notes = [NOTES.map(String::from).into(), context.provenance.notes()].concat();
    text.extend(notes.iter().map(|note| printable(note) + "\n"));
    text
}
