//! Cycles, schedules, and tuning for cycles.

use crate::support::{Folder, Record, SUM, records};

fn cycles(rows: &[Record]) -> Vec<u64> {
    rows.iter()
        .map(|row| row["cycles"].parse().unwrap())
        .collect()
}

#[test]
fn run_and_compare_give_the_same_cycles_and_the_allocator_s_text_replays_them() {
    let folder = Folder::new();
    let flags = "-k 8 --cycles --timing load=9";
    let plain = records(&folder.ok(&format!("compare rkf45 -a briggs {flags} --format csv")));
    let line =
        format!("compare rkf45 -a briggs {flags} --schedule ips --post-schedule --format csv");
    let rows = records(&folder.ok(&line));
    assert_eq!(rows[0]["allocator"], "briggs:schedule=ips,post-schedule=on");
    assert_eq!(rows[0]["machine"], "thesis+506:load=9");
    assert!(cycles(&rows).iter().sum::<u64>() < cycles(&plain).iter().sum());
    let printed = folder.ok(&format!(
        "run rkf45 -a {} {flags} --stats s.csv",
        rows[0]["allocator"]
    ));
    assert_eq!(printed, folder.ok("run rkf45"));
    let stats = records(&folder.read("s.csv"));
    for row in &rows {
        let ran = stats
            .iter()
            .find(|line| line["routine"] == row["routine"])
            .unwrap();
        assert_eq!((&ran["ops"], &ran["cycles"]), (&row["ops"], &row["cycles"]));
    }
    // The store must tell one pipeline from another, and a routine's cycles are its own.
    let other = folder.ok("compare rkf45 -a briggs -k 8 --cycles --format csv");
    assert!(
        cycles(&records(&other))
            .iter()
            .zip(cycles(&plain))
            .all(|(short, long)| *short <= long)
    );
    assert_ne!(cycles(&records(&other)), cycles(&plain));
    let alone = folder.ok(&format!(
        "{line} --no-store --routines {}",
        rows[1]["routine"]
    ));
    assert_eq!(cycles(&records(&alone)), cycles(&rows[1..2]));
}

#[test]
fn a_call_pays_for_its_slots_and_waits_for_what_is_on_the_way() {
    let folder = Folder::new();
    let text = ".iloc 1\n.machine flat 8\n.start main\n.routine main\n\
        L0: enter\n loadI 3 => %r1\n spill %r1 => @r0\n write @r0\n mult %r1, %r1 => %r2\n ret\n";
    folder.write("slots.iloc", text);
    // 1, then 5 to store, 5 to load, 1 to write and 3 to multiply.
    assert_eq!(
        folder.run("run slots.iloc --cycles", "").stderr,
        "Executed 6 operations in 15 cycles.\n"
    );
}

#[test]
fn a_machine_file_has_a_pipeline_and_mistakes_get_a_remedy() {
    let folder = Folder::new();
    let machine =
        |pipeline: &str| format!("name = 'slow'\n[integer]\n[float]\n[pipeline]\n{pipeline}\n");
    folder.write("slow.toml", machine("other = 7"));
    folder.write("sum.iloc", SUM);
    let closing = |flags: &str| {
        folder
            .run(&format!("run sum.iloc --cycles {flags}"), "4 0")
            .stderr
    };
    assert_eq!(
        closing("--machine slow.toml"),
        closing("--timing 506:other=7")
    );
    assert_eq!(closing("--machine slow.toml --timing other=1"), closing(""));
    assert_ne!(closing("--machine slow.toml"), closing(""));
    folder.write("wrong.toml", machine("load = 0"));
    for (line, expected) in [
        ("run fmin --machine wrong.toml", "wrong.toml:5:1"),
        ("run fmin --timing lod=3", "choose from width, load"),
        ("run fmin --timing 507", "choose from 506"),
        ("run fmin --schedule fast", "none, latency, pressure, ips"),
        ("compare fmin --cycles --static", "drop --static"),
        ("regress --schedule ips", "briggs:schedule=ips"),
    ] {
        assert!(folder.refused(line).contains(expected), "{line}");
    }
}

#[test]
fn reordered_loads_may_reach_another_trap_first() {
    let folder = Folder::new();
    let text = ".iloc 1\n.memory 1\n.start main\n.routine main\nL0: loadI -8 => r1\n write r1\n\
        load r1 => r2\n loadAI r1, 4 => r3\n mult r3, r3 => r3\n add r2, r3 => r3\n write r3\n ret\n";
    folder.write("trap.iloc", text);
    let rows = records(&folder.ok(
        "compare trap.iloc -a rescheduling -a briggs:schedule=latency -k 8 --bound --format csv --expect-exit trap",
    ));
    assert_eq!((&rows[0]["ops"][..], &rows[1]["ops"][..]), ("3", "3"));
    assert!(rows[0]["bound"].is_empty() && !rows[1]["bound"].is_empty());
}

#[test]
fn tuning_for_cycles_finds_each_routine_s_best_whatever_is_stored() {
    let folder = Folder::new();
    let settings = ["furthest-end", "least-weight"]
        .map(|spill| ["off", "on"].map(|holes| format!("spill={spill},holes={holes}")));
    let each = settings.as_flattened().iter().map(|settings| {
        cycles(&records(&folder.ok(&format!(
            "compare svd -a linear-scan:{settings} -k 8 --cycles --no-store --format csv"
        ))))
    });
    let each = Vec::from_iter(each);
    let least =
        Vec::from_iter((0..each[0].len()).map(|at| each.iter().map(|all| all[at]).min().unwrap()));
    let tune = |flags: &str| {
        records(&folder.ok(&format!(
            "tune svd -a linear-scan -k 8 --objective cycles --strategy grid --format csv {flags}"
        )))
    };
    assert_eq!(tune("--budget 2")[0]["trials"], "2");
    for rows in [tune(""), tune("--no-store --threads 1")] {
        assert_eq!(
            (cycles(&rows), &rows[0]["trials"][..]),
            (least.clone(), "4")
        );
    }
    let shared = tune("--per-program");
    assert!(
        shared
            .iter()
            .all(|row| row["allocator"] == shared[0]["allocator"])
    );
    assert_eq!(
        Some(cycles(&shared).iter().sum::<u64>()),
        each.iter().map(|all| all.iter().sum()).min()
    );
}

#[test]
fn the_study_has_every_version_at_each_latency_and_k() {
    let folder = Folder::new();
    let rows =
        records(&folder.ok("reproduce scheduling --programs fmin --format csv --out reports"));
    assert_eq!(rows.len(), 17 * 2 * 3);
    let of = |version: &str| {
        Vec::from_iter(
            rows.iter()
                .filter(|row| row["version"] == version)
                .map(|row| &row["cycles"][..]),
        )
    };
    assert_eq!(of("none post-schedule=off"), ["1.0000"; 6]);
    assert!(
        of("latency post-schedule=on")
            .iter()
            .any(|cycles| cycles.starts_with("0."))
    );
    assert!(
        folder.path("reports/scheduling.svg").exists()
            && folder.path("reports/scheduling-spills.png").exists()
    );
}
