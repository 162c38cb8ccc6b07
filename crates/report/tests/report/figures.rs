use spillway_report::{
    Axis, Context, FigureKind, FigureSpec, FigureStyle, Measure, Provenance, Report, ReportError,
    Row, Step, Weights, bundled, bundled_names, custom_figure,
};

use crate::{lines, row};

const SMALL: FigureStyle = FigureStyle {
    width: 108.0,
    font_size: 4.0,
};

type Made = Result<Report, ReportError>;

fn make(rows: &[Row], style: FigureStyle, maker: impl Fn(&Context) -> Made) -> Made {
    let provenance = Provenance {
        quick: true,
        command: "spillway reproduce".into(),
        ..Provenance::default()
    };
    maker(&Context {
        local: &Default::default(),
        rows,
        surveys: &[],
        baseline: "CB",
        provenance: &provenance,
        style: &style,
        parameters: &[],
        spaces: &[],
    })
}

fn figure(name: &str, rows: &[Row]) -> Made {
    make(rows, SMALL, bundled(name).unwrap())
}

fn sweep(rows: &[Row], key: &str, y: Measure) -> Made {
    let spec = FigureSpec {
        kind: FigureKind::Lines,
        x: Axis::Varied(key.into()),
        y,
    };
    make(rows, SMALL, |context| custom_figure(context, "mine", &spec))
}

fn bytes<'a>(report: &'a Report, extension: &str) -> &'a [u8] {
    let file = report
        .files
        .iter()
        .find(|file| file.name.ends_with(extension));
    &file.unwrap().bytes
}

fn text<'a>(report: &'a Report, extension: &str) -> Vec<&'a str> {
    lines(str::from_utf8(bytes(report, extension)).unwrap())
}

fn searched(routine: &str, locals: &str, runs: &[&[(u32, u64)]]) -> Row {
    let run = |steps: &&[(u32, u64)]| {
        Vec::from_iter(steps.iter().map(|&(trial, cost)| Step { trial, cost }))
    };
    Row {
        trials: Some(2000),
        settings: vec![("local-registers".into(), locals.into())],
        descents: runs.iter().map(run).collect(),
        ..row("AC", routine, 100)
    }
}

fn rows() -> Vec<Row> {
    vec![
        row("CB", "f", 100),
        row("CB", "g", 25),
        searched(
            "f",
            "2/4",
            &[&[(1, 900), (5, 102), (700, 101)], &[(1, 100)]],
        ),
        searched("g", "2/0", &[&[(1, 100)], &[(1, 300)]]),
    ]
}

fn varied(size: &str, ops: u64) -> Row {
    Row {
        group: "P".into(),
        varied: vec![("block-size".into(), size.into())],
        ..row(&format!("P block-size={size}"), "f", ops)
    }
}

#[test]
fn every_figure_has_four_files_that_repeat_and_says_what_made_it() {
    let mut names = bundled_names();
    names.retain(|name| name.starts_with("figure"));
    assert_eq!(names.len(), 8);
    for name in names {
        let report = figure(name, &rows()).unwrap();
        assert_eq!(
            Vec::from_iter(report.files.iter().map(|file| file.name.clone())),
            ["png", "svg", "pdf", "csv"].map(|extension| format!("{name}.{extension}"))
        );
        let slower = Vec::from_iter(rows().into_iter().map(|row| Row { micros: 5, ..row }));
        assert_eq!(
            figure(name, &slower).unwrap() == report,
            name != "figure-6.8",
            "{name}"
        );
        assert!(report.text.contains("QUICK RUN") && report.text.contains("spillway reproduce"));
        assert!(text(&report, "svg").concat().contains("QUICK RUN"));
        assert!(matches!(figure(name, &[]), Err(ReportError::NoRows)));
    }
}

#[test]
fn each_format_states_its_size_on_paper() {
    let report = figure("figure-6.4", &rows()).unwrap();
    assert!(text(&report, "svg")[0].starts_with(r#"<svg width="108.00pt""#));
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
    let report = figure("figure-6.2", &rows()).unwrap();
    assert_eq!(
        text(&report, "csv")[1..],
        ["thesis,1,8,AC,8,2,2.0000,1.0000,4.0000"]
    );
    let report = figure("figure-6.4", &rows()).unwrap();
    let line = text(&report, "csv")[1];
    assert!(line.starts_with("8,AC,2,2.0000,5.3303,0.7504,") && line.ends_with(",1.0000,4.0000"));
    let svg = text(&report, "svg");
    for label in ["Registers", "8", "Adapted (AC)", "Chaitin-Briggs"] {
        assert!(svg.contains(&label), "{label}");
    }
    // Two polygons make a marker: one in the legend, and one for the published mean.
    assert_eq!(svg.concat().matches("<polygon").count(), 2 * 2);
}

#[test]
fn reserved_registers_are_counted_by_file_over_routines_that_ran() {
    let mut rows = rows();
    rows.push(Row {
        base: 0,
        ..searched("idle", "1/1", &[])
    });
    let report = figure("figure-6.5", &rows).unwrap();
    let mut counted = text(&report, "csv");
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
        text(&report, "csv")[3],
        "thesis,1,8,AC,p,f,700,101,100,1.0100"
    );
    assert!(text(&report, "svg").contains(&"1000"));
    // The start at 9 times the best is off the scale.
    let report = figure("figure-6.7", &rows()).unwrap();
    let svg = text(&report, "svg");
    assert!(
        svg.contains(&"200") && svg.contains(&"1.020") && !svg.contains(&"1000"),
        "{svg:?}"
    );
    assert!(report.text.contains("cut off"));
}

#[test]
fn only_the_largest_routines_descend_in_a_crowd() {
    let routine = |size| Row {
        size,
        ..searched(&format!("r{size}"), "0/0", &[&[(1, 5)]])
    };
    let report = figure("figure-6.7", &Vec::from_iter((0..15).map(routine))).unwrap();
    let svg = text(&report, "svg");
    assert!(svg.contains(&"r1") && !svg.contains(&"r0"));
    assert!(report.text.contains("14 largest of 15"));
}

#[test]
fn a_sweep_orders_its_values_and_has_a_panel_for_each_weighting() {
    let mut rows = vec![row("CB", "f", 110), varied("15", 150), varied("2", 121)];
    let weights = Weights { load: 2, store: 4 };
    rows.extend(rows.clone().into_iter().map(|row| Row { weights, ..row }));
    let report = sweep(&rows, "block-size", Measure::Overhead).unwrap();
    assert_eq!(
        text(&report, "csv")[3],
        "thesis,1,8,P block-size=2,2,1,0.2100"
    );
    let svg = text(&report, "svg");
    let at = |label| svg.iter().position(|line| *line == label).unwrap();
    assert!(at("CB") < at("P") && at("2") < at("15"));
    assert!(svg.concat().contains("2/4"));
}

#[test]
fn users_text_stays_text() {
    let rows = [row("CB", "f", 1), varied("<b>&\u{1}中)", 1)];
    let report = sweep(&rows, "block-size", Measure::Geomean).unwrap();
    assert!(text(&report, "svg").contains(&r"&lt;b&gt;&amp;\u{1}中)"));
}

#[test]
fn a_figure_with_little_to_show_is_still_drawn() {
    let idle = |series| Row {
        base: 0,
        ..row(series, "f", 0)
    };
    for rows in [
        vec![row("CB", "f", 1)],
        vec![row("CB", "f", 1), row("EC", "f", u64::MAX)],
        vec![idle("CB"), idle("AC")],
    ] {
        for name in ["figure-6.1", "figure-6.4", "figure-6.8"] {
            assert!(
                text(&figure(name, &rows).unwrap(), "svg")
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
            Err(ReportError::NothingToPlot { .. })
        ));
    }
    let at = |registers| plain.clone().map(|row| Row { registers, ..row });
    let crowd = sweep(
        &Vec::from_iter((0..200).flat_map(at)),
        "block-size",
        Measure::Geomean,
    );
    assert!(crowd.unwrap_err().to_string().contains("200 panels"));
    for (width, font_size) in [
        (0.0, 9.0),
        (1e9, 9.0),
        (f64::NAN, 9.0),
        (432.0, -1.0),
        (432.0, 30.0),
    ] {
        let made = make(
            &rows(),
            FigureStyle { width, font_size },
            bundled("figure-6.4").unwrap(),
        );
        assert!(matches!(made, Err(ReportError::FigureStyle { .. })));
    }
}
