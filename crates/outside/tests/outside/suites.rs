//! The suites in `examples/`, each in one command.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Folder, first_block, records};
use crate::{checkout, succeed};

fn examples() -> Folder {
    Folder::copy_of("../../../examples")
}

/// `program/routine`, for each row.
fn measured(folder: &Folder, words: &str) -> String {
    let rows = records(&folder.ok(&format!(
        "compare {words} -a briggs -k 8 --format csv --no-store"
    )));
    let names = rows
        .iter()
        .map(|row| format!("{}/{}", row["program"], row["routine"]));
    Vec::from_iter(BTreeSet::from_iter(names)).join(" ")
}

const KERNELS: &str = "kernels/product/product.c kernels/utilities/harness.c kernels/stencil/stencil.c -I kernels/utilities -D SMALL";

#[test]
#[ignore = "needs clang"]
fn a_shared_harness_is_linked_into_each_kernel() {
    let folder = examples();
    let expected = "product/fill product/main product/product product/report product/start_timer \
                    stencil/fill stencil/main stencil/report stencil/start_timer stencil/sweep";
    assert_eq!(measured(&folder, KERNELS), expected);
    assert_eq!(measured(&folder, "kernels/kernels.toml"), expected);
    folder.write(
        "one.toml",
        "programs = { sources = 'kernels/*/*.c', include = 'kernels/utilities' }\ndefine = 'SMALL'",
    );
    assert_eq!(measured(&folder, "one.toml"), expected);

    let entry = |i: i64, j: i64| (i * 12 + j) * 7 % 11 - 4;
    let sum: i64 = (0..12 * 12 * 12)
        .map(|n| entry(n / 144, n / 12 % 12) * entry(n / 12 % 12, n % 12))
        .sum();
    for list in ["kernels/kernels.toml", "one.toml"] {
        assert_eq!(
            folder.ok(&format!("run {list}:product")),
            format!("N = 12, checksum {sum}\n")
        );
    }
    let all = measured(&folder, &format!("{KERNELS} --all-routines"));
    assert!(
        all.contains("product/vfprintf") && all.contains("stencil/sweep"),
        "{all}"
    );
    assert!(measured(&folder, &format!("{KERNELS} --static")).contains("harness/fill"));
    assert!(
        folder
            .refused(&format!("run {KERNELS}"))
            .contains("is 2 programs")
    );
}

#[test]
#[ignore = "needs clang"]
fn a_baseline_records_the_files_of_a_linked_program() {
    let folder = examples();
    folder.ok(&format!(
        "regress {KERNELS} -a briggs -k 8 --baseline kernels/b.csv --bless"
    ));
    assert!(
        folder
            .read("kernels/b.csv")
            .contains(",utilities/harness.c stencil/stencil.c,")
    );
    assert!(
        folder
            .ok("regress --baseline kernels/b.csv")
            .contains("10 counts: nothing moved")
    );
    folder.write("kernels/stencil/stencil.h", "#define SWEEPS 4\n");
    assert_eq!(folder.run("regress --baseline kernels/b.csv", "").status, 1);
}

#[test]
#[ignore = "needs clang"]
fn a_program_of_many_files_gets_its_ten_seconds_cheaply() {
    let folder = examples();
    let files = "rounds/checksum.c rounds/main.c rounds/sort.c -D ITEMS=50";
    assert_eq!(
        measured(&folder, &format!("{files} --clock-rate 1e5 --max-ops 2e7")),
        "main/checksum main/main main/sort"
    );
    let rounds = |flags: &str| {
        let printed = folder.ok(&format!("run {files} {flags}"));
        (
            printed.split(' ').next().unwrap().parse::<u64>().unwrap(),
            printed,
        )
    };
    let (slow, printed) = rounds("--clock-rate 1e5");
    assert_eq!(rounds("--clock-rate 1e5 -a classic -k 8").1, printed);
    assert_eq!(rounds("--clock-rate 4e5").0, 4 * slow);
}

#[test]
#[ignore = "needs clang and f2c"]
fn a_fortran_benchmark_calibrates_itself_and_writes_a_file() {
    let folder = examples();
    let words = "fortran/loops.f --input fortran/short.in";
    assert_eq!(measured(&folder, words), "loops/loops loops/prefix");
    folder.ok(&format!("run {words} --out saved"));
    let log = folder.read("saved/loops.log");
    assert!(
        log.starts_with("  Passes     Sum\n") && log.ends_with("    36.0\n"),
        "{log}"
    );
}

#[test]
#[ignore = "needs clang and f2c"]
fn the_thesis_is_made_from_a_fortran_suite_that_compiles_once() {
    let folder = examples();
    let page = std::fs::read_to_string(checkout().join("docs/suites.md")).unwrap();
    assert_eq!(
        first_block(&page, "toml"),
        folder.read("fortran/suite.toml")
    );
    assert_eq!(
        measured(&folder, "fortran/suite.toml"),
        "loops/loops loops/prefix solver-long/relax solver/error solver/relax solver/rhs solver/solver"
    );
    let (clang, log) = (folder.path("clang"), folder.path("clang.log"));
    folder.write(
        "clang",
        format!(
            "#!/bin/sh\necho \"$*\" >>'{}'\nexec clang \"$@\"\n",
            log.display()
        ),
    );
    std::fs::set_permissions(&clang, PermissionsExt::from_mode(0o755)).unwrap();
    let mut command =
        folder.command("reproduce thesis --quick --programs fortran/suite.toml --out mine");
    succeed(command.env("SPILLWAY_CLANG", &clang));
    assert_eq!(
        records(&folder.read("mine/table-6.3.csv"))[0]["routines"],
        "7"
    );
    let compiled = folder
        .read("clang.log")
        .lines()
        .filter(|line| line.contains(" -c "))
        .count();
    // The four sources, and the definition of the solver's COMMON block.
    assert_eq!(compiled, 5, "{}", folder.read("clang.log"));
}
