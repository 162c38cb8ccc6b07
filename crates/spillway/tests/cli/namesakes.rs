//! Users' copies of the thesis's programs are set beside its figures, and their other programs are not.

use crate::support::{Folder, Record, records};

/// A study's rows, on programs that each have one routine.
fn study(name: &str, programs: &[(&str, &str)]) -> Vec<Record> {
    let folder = Folder::new();
    let mut line = format!("reproduce {name} --no-store --format csv --programs");
    for (program, routine) in programs {
        let iloc = format!(
            ".iloc 1\n.start {routine}\n.routine {routine}\nL0: loadI 0 => r1\nexit r1\nret\n"
        );
        folder.write(&format!("{program}.iloc"), iloc);
        line += &format!(" {program}.iloc");
    }
    records(&folder.ok(&line))
}

#[test]
fn a_published_routine_is_found_in_its_own_program_alone() {
    let cases = [
        (("applu", "rhs"), "1.27"),
        (("110.applu", "rhs_"), "1.27"),
        (("APPLU", "RHS"), "1.27"),
        (("fpppp", "rhs"), ""),
        (("mine", "rhs"), ""),
        (("means", "GEOMEAN"), ""),
    ];
    for (names, published) in cases {
        let rows = study("table-6.4 --quick", &[names]);
        let mut classic = rows.iter().filter(|it| it["version"] == "CC");
        let row = classic.find(|it| it["registers"] == "32" && it["program"] == names.0);
        assert_eq!(row.unwrap()["published_ratio"], published, "{names:?}");
    }
}

#[test]
fn fmm_may_be_one_program() {
    let rows = study("table-6.1", &[("fmm", "f"), ("wave5", "f"), ("mine", "f")]);
    let counts = Vec::from_iter(rows.iter().map(|it| &it["published_routines"]));
    assert_eq!(counts, ["11", "45", "", "56"]);

    for (names, is_judged) in [
        (("fmm", "fehl"), true),
        (("fmm", "svd"), false),
        (("mine", "fehl"), false),
    ] {
        let claims = study("claims", &[names]);
        let claim = claims.iter().find(|it| it["claim"].contains("rkf45"));
        let claim = claim.unwrap();
        assert_eq!(claim["verdict"] == "holds", is_judged, "{claim:?}");
    }
}
