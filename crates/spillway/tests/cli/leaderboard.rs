//! The lower bound, profile-guided allocation, and the studies that rank allocators and strategies.

use spillway_alloc::Spec;
use spillway_ir::MachineKind;
use spillway_search::StrategyKind;

use crate::support::{Folder, Record, SUM, records};

fn number(row: &Record, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn compare_adds_the_bound_and_says_what_is_profile_guided() {
    let folder = Folder::new();
    let line = "compare seval -k 6 -a briggs -a best --budget 12 --bound --format csv";
    let rows = records(&folder.ok(line));
    assert_eq!(rows, records(&folder.ok(line)));
    let labels = Vec::from_iter(
        rows.iter()
            .map(|row| format!("{} {}", row["allocator"], row["guidance"])),
    );
    assert_eq!(
        labels,
        [
            "briggs static",
            "briggs static",
            "best:budget=12 profile-guided",
            "best:budget=12 profile-guided"
        ]
    );
    assert!(rows.iter().any(|row| row["bound_kind"] == "optimum"));
    for (briggs, best) in rows.iter().zip(&rows[2..]) {
        assert_eq!(
            (&briggs["bound"], &briggs["bound_kind"]),
            (&best["bound"], &best["bound_kind"])
        );
        assert!(number(best, "base") < number(best, "bound"));
        assert!(
            number(best, "bound") <= number(best, "ops")
                && number(best, "ops") < number(briggs, "ops")
        );
    }
    assert!(
        folder
            .refused("compare seval --bound --static")
            .contains("drop --static")
    );
    assert!(
        folder
            .refused("compare seval -a ssa --budget 5")
            .contains("add `-a best`")
    );
}

#[test]
fn run_and_alloc_profile_the_program_first_on_the_same_stdin() {
    let folder = Folder::new();
    folder.write("sum.iloc", SUM);
    let outcome = folder.run("run sum.iloc -a best -k 4", "1 2 0");
    assert_eq!((outcome.status, &*outcome.stdout), (0, "3\n"));

    folder.write("fmin.iloc", folder.ok("alloc fmin -a best -k 6"));
    assert!(folder.read("fmin.iloc").contains("// profile-guided\n"));
    folder.ok("run fmin -a best -k 6 --routines fmin --stats ran.csv");
    let measured = records(&folder.ok("compare fmin -a best -k 6 --format csv"));
    assert_eq!(
        records(&folder.read("ran.csv"))[0]["ops"],
        measured[0]["ops"]
    );
}

#[test]
fn the_store_tells_one_guide_from_another() {
    let folder = Folder::new();
    folder.write("first", "7 8 3 1 1 1");
    folder.write("second", "7 8 3 0 0 0");
    folder.write(
        "either.iloc",
        ".iloc 1\n.start main\n.routine main
        L0: read => r1\n read => r2\n read => r3\n jump -> L1
        L1: read => r4\n cbr r4 -> L2, L3
        L2: write r1\n jump -> L4
        L3: write r2\n jump -> L4
        L4: addI r3, -1 => r3\n cbr r3 -> L1, L5
        L5: ret\n",
    );
    folder.write(
        "guides.toml",
        "programs = 'either.iloc'\n registers = 4\n input = './first'\n allocators = 'best'
        [[series]]\n label = 'misled'\n allocator = 'best'\n tuned-on = './second'",
    );
    for _ in 0..2 {
        assert!(
            folder
                .ok("sweep guides.toml")
                .contains("These are profile-guided: best, misled.")
        );
        let rows = records(&folder.read("reports/guides-rows.csv"));
        assert_eq!([&rows[0]["loads"], &rows[1]["loads"]], ["0", "3"]);
    }
}

#[test]
fn the_leaderboard_ranks_every_allocator_that_serves_each_machine() {
    let folder = Folder::new();
    let table =
        records(&folder.ok("reproduce leaderboard --programs seval --format csv --out reports"));
    let routines = records(&folder.read("reports/leaderboard-routines.csv"));
    let bounds = records(&folder.read("reports/leaderboard-bounds.csv"));
    let fields = MachineKind::all()
        .into_iter()
        .flat_map(|kind| kind.usual_registers().into_iter().map(move |k| (kind, k)));
    assert_eq!(fields.clone().count(), bounds.len());
    for (kind, k) in fields {
        let is_here =
            |row: &&Record| row["machine"] == kind.name() && row["registers"] == k.to_string();
        let field = Vec::from_iter(table.iter().filter(is_here));
        assert_eq!(field.len(), Spec::serving(kind).count());
        assert!(field.is_sorted_by_key(|row| number(row, "program_geomean")));
        assert!(
            number(
                bounds.iter().find(is_here).unwrap(),
                "program_overhead_percent"
            ) <= number(field[0], "program_overhead_percent")
        );
        for row in field {
            let own = routines
                .iter()
                .filter(is_here)
                .filter(|it| it["allocator"] == row["allocator"]);
            let total = |rows: &mut dyn Iterator<Item = &Record>| {
                rows.map(|it| number(it, "ops")).sum::<f64>()
            };
            let briggs = routines
                .iter()
                .filter(is_here)
                .filter(|it| it["allocator"] == "briggs");
            let ratio = total(&mut own.clone()) / total(&mut briggs.clone());
            assert_eq!(row["program_geomean"], format!("{ratio:.4}"));
            let count = |outcome| {
                own.clone()
                    .filter(|it| it["outcome"] == outcome)
                    .count()
                    .to_string()
            };
            assert_eq!(
                [count("win"), count("loss")],
                [&*row["wins"], &*row["losses"]]
            );
            assert!(row["allocator"] != "best" || row["losses"] == "0");
        }
    }
    let plot = folder.read("reports/leaderboard.svg");
    assert!(plot.contains("lower bound") && plot.contains("profile-guided"));
}

#[test]
fn each_strategy_s_distance_falls_with_its_trials_and_tune_takes_the_race() {
    let folder = Folder::new();
    let rows =
        records(&folder.ok("reproduce search-efficiency --quick --programs zeroin --format csv"));
    for strategy in StrategyKind::all() {
        let own = Vec::from_iter(
            rows.iter()
                .filter(|row| row["strategy"] == strategy.name() && row["registers"] == "8"),
        );
        assert_eq!(
            Vec::from_iter(own.iter().map(|row| &*row["trials"])),
            ["10", "20", "40"]
        );
        assert!(own.is_sorted_by_key(|row| -number(row, "distance_percent")));
        assert!(number(own[0], "distance_percent") > 0.0 && number(own[2], "least_percent") >= 0.0);
    }
    let tuned = |flags| {
        records(&folder.ok(&format!(
            "tune zeroin -k 8 --budget 30 --format csv {flags}"
        )))[0]["allocator"]
            .clone()
    };
    assert_eq!(tuned(""), tuned("--strategy race"));
    assert_ne!(tuned(""), tuned("--strategy hill-climb"));
}
