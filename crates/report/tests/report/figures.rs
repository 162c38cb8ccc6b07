use spillway_report::{FigureStyle, ReportError, built_in_names};
use spillway_results::standard::*;
use spillway_results::{FigureKind, FigureRequest, Measure, Observation, ReportKind};

use crate::support::{Edit, Made, Study, bytes, lines, row, tuned};

/// A built-in figure, or else `bars`: a `[[figure]]` with no keys.
fn figure(name: &str, rows: &[Observation]) -> Made {
    let mut study = Study::of(rows);
    (study.provenance.quick, study.provenance.command) = (true, "spillway reproduce".into());
    match name {
        "bars" => study.request(name, ReportKind::Figure(FigureRequest::default())),
        _ => study.make(name),
    }
}

fn sweep(rows: &[Observation], key: &str, y: Measure) -> Made {
    let request = FigureRequest {
        kind: FigureKind::Lines,
        x: Some(key.into()),
        y,
        caption: None,
    };
    Study::of(rows).request("mine", ReportKind::Figure(request))
}

fn searched(routine: &str, locals: &str, runs: &[&[(u32, u64)]]) -> Observation {
    let row = tuned(routine, 100, &format!("local-registers={locals}")).descents(runs);
    row.series(|it| it.legend = Some("Adapted (AC)".into()))
}

fn rows() -> Vec<Observation> {
    let first_run = [(1, 900), (5, 102), (700, 101)];
    vec![
        row("CB", "f", 100).series(|it| it.legend = Some("Chaitin-Briggs".into())),
        row("CB", "g", 25),
        searched("f", "2/4", &[&first_run, &[(1, 100)]]),
        searched("g", "2/0", &[&[(1, 100)], &[(1, 300)]]),
    ]
}

fn varied(size: &str, ops: u64) -> Observation {
    row("P", "f", ops).varied("block-size", size)
}

#[test]
fn every_figure_has_four_files_that_repeat_and_says_what_made_it() {
    let names = Vec::from_iter(built_in_names().filter(|name| name.starts_with("figure")));
    assert_eq!(names.len(), 5);
    for name in names.into_iter().chain(["bars"]) {
        let report = figure(name, &rows()).unwrap();
        assert_eq!(report.files.len(), 4);
        let slower = Vec::from_iter(rows().into_iter().map(|row| row.with(&MICROS, 5)));
        assert_eq!(
            figure(name, &slower).unwrap() == report,
            name != "figure-6.8",
            "{name}"
        );
        assert!(report.text.contains("QUICK RUN") && report.text.contains("spillway reproduce"));
        assert!(lines(&report, "svg").concat().contains("QUICK RUN"));
        assert!(matches!(figure(name, &[]), Err(ReportError::NoRows)));
    }
}

#[test]
fn each_format_states_its_size_on_paper() {
    let report = figure("figure-6.4", &rows()).unwrap();
    assert!(lines(&report, "svg")[0].starts_with(r#"<svg width="108.00pt""#));
    let png = png::Decoder::new(bytes(&report, "png"))
        .read_info()
        .unwrap();
    assert_eq!(
        (png.info().width, png.info().pixel_dims.unwrap().xppu),
        (450, 11811)
    );
    let pdf = String::from_utf8_lossy(bytes(&report, "pdf"));
    for part in [
        "/MediaBox [0 0 108 ",
        "+DejaVuSans",
        "/FontFile2",
        "/ToUnicode",
    ] {
        assert!(pdf.contains(part), "{part}");
    }
    assert!(
        bytes(&report, "pdf").len() < 30_000,
        "the font is not cut down"
    );
}

#[test]
fn means_come_with_their_intervals() {
    // The ratios are 1 and 4, and a quarter of the resamples hold only one or only the other.
    let report = figure("bars", &rows()).unwrap();
    assert_eq!(
        lines(&report, "csv")[1..],
        ["thesis,1,8,AC,8,2,2.0000,1.0000,4.0000"]
    );
    let report = figure("figure-6.4", &rows()).unwrap();
    let line = lines(&report, "csv")[1];
    assert!(line.starts_with("8,AC,2,2.0000,5.3303,0.7504,") && line.ends_with(",1.0000,4.0000"));
    let svg = lines(&report, "svg");
    for label in ["Registers", "8", "Adapted (AC)", "Chaitin-Briggs"] {
        assert!(svg.contains(&label), "{label}");
    }
    // Two polygons make a marker: one in the legend, and one for the published mean.
    assert_eq!(svg.concat().matches("<polygon").count(), 2 * 2);
}

#[test]
fn reserved_registers_are_counted_by_file_over_routines_that_ran() {
    let mut rows = rows();
    rows.push(searched("idle", "1/1", &[]).with(&BASE, 0));
    let report = figure("figure-6.5", &rows).unwrap();
    let mut counted = lines(&report, "csv");
    counted.retain(|line| !line.ends_with(",0"));
    assert_eq!(
        counted[1..],
        ["integer,2,2", "float,0,1", "float,4,1"].map(|end| format!("thesis,1,8,AC,{end}"))
    );
}

#[test]
fn a_descent_is_the_first_run_over_the_best_of_any() {
    let report = figure("figure-6.6", &rows()).unwrap();
    assert_eq!(
        lines(&report, "csv")[3],
        "thesis,1,8,AC,p,f,700,101,100,1.0100"
    );
    assert!(lines(&report, "svg").contains(&"1000"));
    // The start at 9 times the best is off the scale.
    let report = figure("figure-6.7", &rows()).unwrap();
    let svg = lines(&report, "svg");
    assert!(
        svg.contains(&"200") && svg.contains(&"1.020") && !svg.contains(&"1000"),
        "{svg:?}"
    );
    assert!(report.text.contains("cut off"));
}

#[test]
fn only_the_largest_routines_descend_in_a_crowd() {
    let routine = |size| searched(&format!("r{size}"), "0/0", &[&[(1, 5)]]).with(&SIZE, size);
    let report = figure("figure-6.7", &Vec::from_iter((0..15).map(routine))).unwrap();
    let svg = lines(&report, "svg");
    assert!(svg.contains(&"r1") && !svg.contains(&"r0"));
    assert!(report.text.contains("14 largest of 15"));
}

#[test]
fn a_sweep_orders_its_values_and_has_a_panel_for_each_weighting() {
    let mut rows = vec![row("CB", "f", 110), varied("15", 150), varied("2", 121)];
    rows.extend(rows.clone().into_iter().map(|row| row.weights(2, 4)));
    let report = sweep(&rows, "block-size", Measure::Overhead).unwrap();
    assert_eq!(
        lines(&report, "csv")[3],
        "thesis,1,8,P block-size=2,2,1,0.2100"
    );
    let svg = lines(&report, "svg");
    let at = |label| svg.iter().position(|line| *line == label).unwrap();
    assert!(at("CB") < at("P") && at("2") < at("15"));
    assert!(svg.concat().contains("2/4"));
}

#[test]
fn a_figure_shows_any_metric_for_the_series_that_have_it() {
    let rows = [row("CB", "f", 1), varied("2", 1).with(&CYCLES, 7)];
    let report = sweep(&rows, "block-size", Measure::Mean(&CYCLES)).unwrap();
    let csv = lines(&report, "csv");
    assert!(csv[0].ends_with(",mean_cycles"));
    assert_eq!(csv[1..], ["thesis,1,8,P block-size=2,2,1,7.0000"]);
}

#[test]
fn users_text_stays_text() {
    let rows = [row("CB", "f", 1), varied("<b>&\u{1}中)", 1)];
    let report = sweep(&rows, "block-size", Measure::Geomean).unwrap();
    assert!(lines(&report, "svg").contains(&r"&lt;b&gt;&amp;\u{1}中)"));
}

#[test]
fn a_figure_with_little_to_show_is_still_drawn() {
    let idle = |series| row(series, "f", 0).with(&BASE, 0);
    for rows in [
        vec![row("CB", "f", 1)],
        vec![row("CB", "f", 1), row("EC", "f", u64::MAX)],
        vec![idle("CB"), idle("AC")],
    ] {
        for name in ["bars", "figure-6.4", "figure-6.8"] {
            assert!(
                lines(&figure(name, &rows).unwrap(), "svg")
                    .concat()
                    .contains("egister")
            );
        }
    }
}

#[test]
fn what_cannot_be_drawn_is_an_error() {
    let plain = [row("CB", "f", 1), varied("1", 1)];
    assert_eq!(
        sweep(&plain, "trim", Measure::Geomean)
            .unwrap_err()
            .to_string(),
        "no series varies `trim`; vary it, or set the figure's x to one of `registers`, `block-size`"
    );
    for name in ["figure-6.5", "figure-6.6"] {
        assert!(matches!(
            figure(name, &plain),
            Err(ReportError::NothingToPlot(_))
        ));
    }
    let at = |weight| plain.clone().map(|row| row.weights(weight, 1));
    let crowd = Vec::from_iter((0..200).flat_map(at));
    let crowd = sweep(&crowd, "block-size", Measure::Geomean);
    assert!(crowd.unwrap_err().to_string().contains("200 panels"));
    let unmeasured = sweep(&plain, "block-size", Measure::Mean(&CYCLES));
    assert!(matches!(
        unmeasured,
        Err(ReportError::NotMeasured("cycles"))
    ));
    for (width, font_size) in [
        (0.0, 9.0),
        (1e9, 9.0),
        (f64::NAN, 9.0),
        (432.0, -1.0),
        (432.0, 30.0),
    ] {
        let mut study = Study::of(&rows());
        study.style = FigureStyle { width, font_size };
        let made = study.make("figure-6.4");
        assert!(matches!(made, Err(ReportError::FigureStyle { .. })));
    }
}
