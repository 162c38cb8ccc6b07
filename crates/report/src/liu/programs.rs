//! Table 2.1 and Figure 5.10: the programs' live ranges before anything is done to them.

use spillway_data::published::LIU_TABLE_2_1;

use super::histogram::{Bins, Histograms};
use super::{Exhibit, PUBLISHED_NOTE, TRACES, namesake, surveys};
use crate::sheet::Sheet;
use crate::thesis::printed::Printed;
use crate::{Cell, Context, Report, ReportError, Survey, Trace};

fn traces<'a>(context: &Context<'a>) -> Result<Vec<(&'a Survey, &'a Trace)>, ReportError> {
    let mut all = surveys(context, TRACES, |survey| {
        Some((survey, survey.visits().next()?.trace.as_ref()?))
    })?;
    all.dedup_by_key(|(survey, _)| &survey.program);
    Ok(all)
}

pub(super) fn table_2_1(context: &Context) -> Result<Report, ReportError> {
    let (exhibit, printed) = (Exhibit::Table("2.1"), Printed::<1>::parse(LIU_TABLE_2_1)?);
    let mut sheet = Sheet::new(
        &exhibit.title("the programs"),
        "program=Program,type=Type,routines=Routines,size=Size,intervals=Intervals,\
         published_intervals=Pub.,description=Description",
    );
    for (survey, trace) in traces(context)? {
        let program = &survey.program;
        let rows = || {
            context
                .rows
                .iter()
                .filter(|row| row.program == *program && row.series == survey.series)
        };
        sheet.push(vec![
            Cell::from(program),
            if trace.floats > 0 {
                "Integer + float"
            } else {
                "Integer"
            }
            .into(),
            rows().count().into(),
            rows().map(|row| row.size).sum::<u64>().into(),
            trace.degrees.iter().sum::<u32>().into(),
            printed.cell([namesake(program)], 0),
            spillway_data::kernel(program)
                .map(|kernel| kernel.description)
                .into(),
        ]);
    }
    let note = "Size: operations before allocation. Intervals: live ranges before coalescing.";
    let source = PUBLISHED_NOTE.replace("from the running times that", "as");
    Ok(sheet.report(context, &exhibit.name(), &[note, &source]))
}

pub(super) fn figure_5_10(context: &Context) -> Result<Report, ReportError> {
    // The few that span a routine would otherwise squeeze the rest into a bin or two.
    const HIGHEST: u32 = 29;
    let mut histograms = Histograms::new();
    for (survey, trace) in traces(context)? {
        let degrees = || {
            (0..)
                .zip(&trace.degrees)
                .map(|(degree, &count)| (f64::from(HIGHEST.min(degree)), count))
        };
        let bins = Bins::new(degrees().map(|(degree, _)| degree), 0);
        histograms.add(survey.program.clone(), &bins, &bins.shares(degrees()));
    }
    let draft = histograms.draft(
        &format!("Degree ({HIGHEST} stands for all higher ones too)"),
        "Live ranges (%)",
    );
    Exhibit::Figure("5.10").draw(context, "the degrees of the initial live ranges", draft)
}
