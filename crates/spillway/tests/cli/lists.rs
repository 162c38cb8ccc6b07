//! Lists of programs in TOML files, with programs that need no compiler.

use crate::support::{Folder, SUM, records};

const LIST: &str = r#"
programs = [
    { name = "three", program = "code/sum.iloc", input = "three.in", second-input = "one.in" },
    { name = "one", program = "code/sum.iloc", input = "one.in", second-input = "three.in" },
]
routines = "main"
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("my [suite]/code/sum.iloc", SUM);
    folder.write("my [suite]/three.in", "1 2 3 0");
    folder.write("my [suite]/one.in", "7 0");
    folder.write("my [suite]/list.toml", LIST);
    folder
}

const FILE: &str = "'my [suite]/list.toml'";

/// Each row's program and operations before allocation.
fn bases(folder: &Folder, words: &str) -> String {
    let rows = records(&folder.ok(&format!(
        "compare {words} -a briggs -k 8 --format csv --no-store"
    )));
    let rows = rows
        .iter()
        .map(|row| format!("{}={}", row["program"], row["base"]));
    Vec::from_iter(rows).join(" ")
}

#[test]
fn a_file_stands_for_its_programs_and_their_inputs() {
    let folder = folder();
    assert_eq!(bases(&folder, FILE), "three=17 one=11");
    assert_eq!(
        bases(&folder, &format!("{FILE} --input second")),
        "three=11 one=17"
    );
    assert_eq!(
        bases(&folder, &format!("{FILE} --input 'my [suite]/one.in'")),
        "three=11 one=11"
    );
    assert_eq!(
        bases(&folder, &format!("{FILE}:one {FILE}")),
        "one=11 three=17"
    );
    assert_eq!(
        folder.ok(&format!("run {FILE}:three -a briggs -k 8")),
        "6\n"
    );
    assert!(
        folder
            .refused(&format!("run {FILE}"))
            .contains("list.toml:three")
    );
    assert!(
        folder
            .refused(&format!("run {FILE}:thre"))
            .contains("`three`?")
    );
}

#[test]
fn a_study_measures_the_input_that_it_asks_for() {
    let folder = folder();
    folder.write(
        "study.toml",
        format!("programs = {FILE}\nallocators = 'briggs'\nregisters = 8"),
    );
    folder.ok("sweep study.toml --out out");
    let base = |file| records(&folder.read(file))[0]["base"].clone();
    assert_eq!(base("out/study-rows.csv"), "17");
    // Without second inputs it could not be made at all.
    folder.ok(&format!(
        "reproduce other-input --quick --programs {FILE} --out out"
    ));
    folder.write(
        "plain.toml",
        "programs = { program = 'my [suite]/code/sum.iloc', input = 'my [suite]/one.in' }",
    );
    let message = folder.refused("reproduce other-input --quick --programs plain.toml --out out");
    assert!(message.contains("`second-input`"), "{message}");
}

#[test]
fn patterns_match_in_order_and_a_table_refines_a_match() {
    let folder = folder();
    for name in ["b/sum", "a/sum", "a/.hidden", "a/other"] {
        folder.write(&format!("my [suite]/k/{name}.iloc"), SUM);
    }
    folder.write(
        "my [suite]/list.toml",
        "programs = ['k/*/*.iloc', { program = 'k/a/other.iloc', input = 'three.in' }]\n\
         input = 'one.in'\nroutines = 'main'",
    );
    for start in ["my [suite]", "./my [suite]"] {
        assert_eq!(
            bases(&folder, &format!("'{start}/list.toml'")),
            format!("other=17 {start}/k/a/sum.iloc=11 {start}/k/b/sum.iloc=11")
        );
    }
    assert_eq!(folder.ok(&format!("run {FILE}:k/b/sum.iloc")), "7\n");
}

#[test]
fn programs_of_two_lists_are_named_apart() {
    let folder = folder();
    folder.write("my [suite]/again.toml", LIST.replace("three.in", "one.in"));
    assert_eq!(
        bases(
            &folder,
            &format!("{FILE}:three 'my [suite]/again.toml:three'")
        ),
        "my [suite]/list.toml:three=17 my [suite]/again.toml:three=11"
    );
}

#[test]
fn a_baseline_follows_the_file() {
    let folder = folder();
    folder.ok(&format!(
        "regress {FILE} -a briggs -k 8 --baseline b.csv --bless"
    ));
    assert!(folder.read("b.csv").contains("my [suite]/list.toml:three"));
    assert!(
        folder
            .ok("regress --baseline b.csv")
            .contains("2 counts: nothing moved")
    );
    folder.write("my [suite]/list.toml", LIST.replace("\"one\"", "\"uno\""));
    let checked = folder.run("regress --baseline b.csv", "");
    assert!(
        checked.status == 1 && checked.stderr.contains("1 gone"),
        "{}",
        checked.stderr
    );
}

#[test]
fn mistakes_in_a_list_are_shown_with_their_lines() {
    let folder = folder();
    folder.write("s.iloc", SUM);
    folder.write("static.toml", "programs = 's.iloc'\nstatic = true");
    for (programs, remedy) in [
        ("'*.f'", "no file matches"),
        ("'a**b'", "no pattern"),
        ("'bad.toml'", "does one list itself?"),
        ("['*.toml', '*.toml']", "does one list itself?"),
        ("[]", "empty"),
        ("['s.iloc', { program = 's.iloc' }]", "give each a `name`"),
        (
            "[{ name = 'a', program = 'svd' }, { name = 'a', program = 's.iloc' }]",
            "two programs are named `a`",
        ),
        ("{ name = '../a', program = 's.iloc' }", "a name begins"),
        ("{ name = 'a', program = 'fmm' }", "for one program"),
        ("{ sources = 's.iloc' }", "give it as `program`"),
        ("{ sources = [] }", "empty"),
        ("{ program = 's.iloc', sources = 's.iloc' }", "not both"),
        ("{ program = 'svd', second-input = 's.iloc' }", "of its own"),
        ("{ program = 's.iloc', cflags = '-fplugin=x' }", "--trust"),
    ] {
        folder.write("bad.toml", format!("\nprograms = {programs}"));
        let message = folder.refused("compare bad.toml");
        assert!(
            message.contains("bad.toml:2") && message.contains(remedy),
            "{message}"
        );
    }
    assert!(
        folder
            .refused("compare static.toml fmin")
            .contains("do not mix")
    );
    assert!(
        folder
            .refused("compare gone.toml")
            .contains("cannot read gone.toml")
    );
}

const WITH_LIBRARY: &str = "\
.iloc 1
.start rhs
.alias rhs rhs_
.library puts
.routine puts
L0: ret
.routine rhs
L0: call puts
    ret
";

#[test]
fn a_library_s_routines_count_only_if_they_are_asked_for() {
    let folder = Folder::new();
    folder.write("p.iloc", WITH_LIBRARY);
    folder.ok("import p.iloc -o again.iloc");
    for (flags, expected) in [
        ("", "rhs"),
        ("--exclude puts", "rhs"),
        ("--all-routines", "puts rhs"),
        ("--routines puts", "puts"),
        ("--routines RHS_", "rhs"),
    ] {
        let rows = records(&folder.ok(&format!(
            "compare again.iloc -a briggs -k 8 --format csv {flags}"
        )));
        let names = Vec::from_iter(rows.iter().map(|row| row["routine"].as_str()));
        assert_eq!(names.join(" "), expected, "{flags}");
    }
}

#[test]
fn baselines_and_annotations_keep_library_routines_and_f2c_s_names() {
    let folder = Folder::new();
    let earlier = WITH_LIBRARY.replace(".alias rhs rhs_\n.library puts\n", "");
    folder.write("p.iloc", earlier.replace("rhs", "rhs_"));
    folder.ok("regress p.iloc -a briggs -k 8 --baseline b.csv --bless");
    folder.ok("annotate p.iloc -k 8 -o advice.toml");
    folder.write("p.iloc", WITH_LIBRARY);
    assert!(
        folder
            .ok("regress --baseline b.csv")
            .contains("2 counts: nothing moved")
    );

    folder.write(
        "p.iloc",
        WITH_LIBRARY.replacen("L0: ret", "L0: loadI 1 => r1\n write r1\n ret", 1),
    );
    let checked = folder.run("regress --baseline b.csv", "");
    assert!(
        checked.status == 1 && checked.stdout.contains("puts"),
        "{}",
        checked.stdout
    );
    let split = "run p.iloc -a split -k 8 --machine flat --annotations advice.toml";
    assert_eq!(folder.ok(split), "1\n");
    folder.write(
        "p.iloc",
        WITH_LIBRARY.replace("call puts", "call puts\n call puts"),
    );
    assert!(
        folder
            .refused(split)
            .contains("`rhs` was made for other code")
    );
}
