//! `formula`, in the commands that take allocators.

use crate::support::{Folder, records};

#[test]
fn a_search_chooses_each_range_and_prints_the_formula_that_replays_it() {
    let folder = Folder::new();
    let open = "engineered:formula=savings/pow(blocks,{0..2})";
    let tuned = folder.ok(&format!(
        "tune fmin -a '{open}' -k 8 --budget 60 --format csv"
    ));
    for row in records(&tuned) {
        let found = &row["allocator"];
        assert!(
            found.starts_with("engineered:formula=savings/pow(blocks,")
                && found.ends_with(')')
                && !found.contains('{'),
            "{found}"
        );
        let line = format!(
            "compare fmin --routines {} -a '{found}' -k 8 --no-store --format csv",
            row["routine"]
        );
        assert_eq!(records(&folder.ok(&line))[0]["ops"], row["ops"]);
    }
    assert!(
        folder
            .refused(&format!("compare fmin -a '{open}' -k 8"))
            .contains("use `spillway tune`")
    );
}

#[test]
fn a_range_is_searched_to_its_best_value() {
    let folder = Folder::new();
    let ops = |line: String| -> u64 {
        let table = folder.ok(&format!("{line} -k 8 --by program --format csv"));
        records(&table)[0]["ops"].parse().unwrap()
    };
    let with = |sign: &str| format!("'briggs:formula={sign}*cost/degree'");
    let [right, wrong] = ["1", "-1"].map(|sign| ops(format!("compare fmin -a {}", with(sign))));
    assert!(right < wrong);
    let search = format!("tune fmin -a {} --per-program --budget 20", with("{-9..1}"));
    assert!(ops(search + " --strategy random --runs 3") <= right);
}

#[test]
fn a_wrong_name_gets_the_nearest_with_a_caret() {
    let message = Folder::new().refused("compare fmin -a 'briggs:formula=cost/degre'");
    assert!(
        message.contains("did you mean `degree`?\n    cost/degre\n         ^^^^^\n"),
        "{message}"
    );
}

#[test]
fn an_experiment_varies_formulas_and_the_store_tells_them_apart() {
    let folder = Folder::new();
    folder.write(
        "e.toml",
        "programs = ['fmin']\nregisters = [8]\nallocators = ['briggs']\n[[series]]\nallocator = 'briggs'\n\
         vary = { formula = ['cost / degree', 'max(degree, 2) / cost'] }\n",
    );
    for _ in 0..2 {
        let rows = records(&folder.ok("sweep e.toml --by program --format csv"));
        let ops = Vec::from_iter(rows.iter().map(|row| &row["ops"]));
        assert_eq!(rows[2]["allocator"], "briggs formula=max(degree,2)/cost");
        assert!(ops[0] == ops[1] && ops[0] != ops[2], "{ops:?}");
    }
}

#[test]
fn every_listed_feature_is_in_the_manual_and_can_be_used() {
    let folder = Folder::new();
    let manual = include_str!("../../../../docs/heuristics.md");
    let features = records(&folder.ok("list features --format csv"));
    let lines = String::from_iter(
        features
            .iter()
            .map(|it| format!("{}:formula={}\n", it["family"], it["name"])),
    );
    let answers = folder.run("serve fmin -k 8", &lines).stdout;
    assert_eq!(
        answers.matches("\"programs\"").count(),
        features.len(),
        "{answers}"
    );
    for feature in &features {
        assert!(manual.contains(&feature["description"]), "{feature:?}");
    }
}
