use spillway_ir::{Machine, MachineKind};
use spillway_report::{FigureStyle, Report, ReportError, built_in_names};
use spillway_results::standard::*;
use spillway_results::{
    Average, Axis, FigureKind, FigureRequest, Measure, Observation, ReportKind,
};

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
        x: Axis::Varied(key.into()),
        y,
        ..FigureRequest::default()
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
    let report = sweep(&rows, "block-size", Measure::default()).unwrap();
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
        sweep(&plain, "trim", Measure::default())
            .unwrap_err()
            .to_string(),
        "no series varies `trim`; vary it, or set the figure's x to one of `registers`, `program`, `block-size`"
    );
    for name in ["figure-6.5", "figure-6.6"] {
        assert!(matches!(
            figure(name, &plain),
            Err(ReportError::NothingToPlot(_))
        ));
    }
    let at = |weight| plain.clone().map(|row| row.weights(weight, 1));
    let crowd = Vec::from_iter((0..200).flat_map(at));
    let crowd = sweep(&crowd, "block-size", Measure::default());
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

fn by_programs(rows: &[Observation], x: Axis, y: Measure) -> Report {
    let request = FigureRequest {
        x,
        y,
        by: Average::Programs,
        ..FigureRequest::default()
    };
    (Study::of(rows).request("mine", ReportKind::Figure(request))).unwrap()
}

/// The lines of the CSV file, from the column `x` on.
fn values(report: &Report) -> Vec<&str> {
    let lines = lines(report, "csv").into_iter().skip(1);
    lines
        .map(|line| line.splitn(5, ',').last().unwrap())
        .collect()
}

fn count(report: &Report, text: &str) -> usize {
    lines(report, "svg")
        .iter()
        .filter(|it| **it == text)
        .count()
}

#[test]
fn a_program_s_bar_is_its_total_and_the_mean_follows() {
    // By routines, `p` would be at 1.
    let rows = [
        row("CB", "hot", 1000),
        row("CB", "cold", 10),
        row("CB", "f", 100).program("q"),
        row("X", "hot", 2000),
        row("X", "cold", 5),
        row("X", "f", 50).program("q"),
    ];
    let report = by_programs(&rows, Axis::Program, Measure::default());
    assert_eq!(
        values(&report),
        ["p,1,1.9851,,", "q,1,0.5000,,", ",2,0.9963,,"]
    );
    assert_eq!(count(&report, "Geomean"), 1);
    let totals = by_programs(&rows, Axis::Program, Measure::Mean(&OPS));
    assert_eq!(
        values(&totals)[3..],
        ["p,1,2005.0000", "q,1,50.0000", ",2,1027.5000"]
    );
    assert!(lines(&totals, "svg").concat().contains("logarithmic"));
    let lone = by_programs(
        &[row("CB", "f", 1), row("X", "f", 2)],
        Axis::Program,
        Measure::default(),
    );
    assert_eq!((count(&lone, "p"), count(&lone, "Geomean")), (1, 0));
}

#[test]
fn a_program_s_size_includes_the_routines_that_never_ran() {
    let idle = |series, size| row(series, "idle", 0).with(&BASE, 0).with(&CODE_SIZE, size);
    let busy = |series| row(series, "f", 100).with(&CODE_SIZE, 10);
    let rows = [busy("CB"), idle("CB", 10), busy("X"), idle("X", 20)];
    let report = by_programs(&rows, Axis::Registers, Measure::Relative(&CODE_SIZE));
    assert_eq!(values(&report), ["8,1,code_size,1.5000,,"]);
}

#[test]
fn a_ratio_with_a_zero_does_not_look_like_1() {
    let loads = |series, program, count| row(series, "f", 9).program(program).with(&LOADS, count);
    let rows = [("CB", [4, 0, 4]), ("X", [0, 3, 2])]
        .map(|(series, counts)| [0, 1, 2].map(|at| loads(series, ["a", "b", "c"][at], counts[at])));
    let report = by_programs(
        rows.as_flattened(),
        Axis::Program,
        Measure::Relative(&LOADS),
    );
    assert_eq!(
        values(&report),
        [
            "a,1,loads,0.0000,,",
            "b,1,loads,,,",
            "c,1,loads,0.5000,,",
            ",3,loads,0.5000,,"
        ]
    );
    assert!(count(&report, "No ratio") == 1 && report.text.contains("left out"));
}

#[test]
fn a_crowd_of_programs_keeps_every_name() {
    let names = Vec::from_iter((0..30).map(|at| format!("k{at}")));
    let of_series = |series| {
        names
            .iter()
            .map(move |name| row(series, "f", 120).program(name))
    };
    let rows = Vec::from_iter(
        ["CB", "a", "b", "c", "d", "e", "f"]
            .into_iter()
            .flat_map(of_series),
    );
    for y in [Measure::default(), Measure::SpillCode] {
        let report = by_programs(&rows, Axis::Program, y);
        assert!(names.iter().all(|name| count(&report, name) == 1));
    }
}

#[test]
fn a_stack_has_each_kind_of_spill_code_and_the_net_overhead() {
    let spilling = row("CB", "f", 112).with(&LOADS, 10).with(&COPIES, 6);
    let rows = [
        spilling,
        row("CB", "g", 296).with(&BASE, 300).with(&STORES, 4),
    ];
    let report = by_programs(&rows, Axis::Registers, Measure::SpillCode);
    assert_eq!(
        values(&report),
        ["8,1,2.5000,1.0000,1.5000,0.0000,0.0000,2.0000"]
    );
    // The letter is in the legend and under the bar. No machine here has saves.
    let counts = ["A", "Loads", "Net overhead", "Saves and restores"].map(|it| count(&report, it));
    assert_eq!(counts, [2, 1, 1, 0]);
}

#[test]
fn each_panel_has_its_own_register_counts_and_spells_out_its_timing() {
    let slow = Machine::new(MachineKind::thesis(), 23).unwrap();
    let slow = slow.with_timing(&"load=9".parse().unwrap());
    let pair = || [row("CB", "f", 100), row("X", "f", 101)];
    let rows = [
        pair().map(|it| it.k(17)),
        pair().map(|it| it.edit(|it| it.key.machine = slow)),
    ];
    let report = figure("bars", rows.as_flattened()).unwrap();
    assert_eq!((count(&report, "17"), count(&report, "23")), (1, 1));
    assert_eq!(count(&report, "thesis machine, 9-cycle loads"), 1);
    assert!(lines(&report, "csv")[2].starts_with("thesis+506:load=9,"));
}

#[test]
fn the_leaderboard_prints_every_overhead_and_marks_a_bar_that_is_cut() {
    let drawn = |worst| {
        let costs = [("CB", 104), ("a", 102), ("b", 103), ("far", worst)];
        let rows = costs.map(|(series, ops)| {
            [
                row(series, "f", ops),
                row(series, "g", 300).with(&BASE, 300),
            ]
        });
        Study::of(rows.as_flattened()).make("leaderboard").unwrap()
    };
    let is_cut = |report| lines(report, "svg").concat().contains("cut short");
    let (near, far) = (drawn(105), drawn(500));
    assert!(!is_cut(&near) && is_cut(&far));
    assert_eq!(["far", "100.0", "0.5"].map(|it| count(&far, it)), [1; 3]);
    let times = lines(&far, "-times.csv");
    assert!(times[0].ends_with(",mean_overhead,micros,program_overhead"));
    assert_eq!(times[4], "thesis,8,far,static,2.0000,1,1.0000");
}
