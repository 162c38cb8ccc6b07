//! WebAssembly modules of users: WASI, imports, `--invoke`, limits, and choosing routines.

use crate::support::{Folder, records};

/// Prints the file that its first argument names, or stdin if it has none. It exits with the error.
const CAT: &str = r#"(module
  (import "wasi_snapshot_preview1" "args_get" (func $args (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $sizes (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory 1)
  (data (i32.const 32) "\00\04\00\00\00\01\00\00")
  (func $check (param i32) (if (local.get 0) (then (call $exit (local.get 0)))))
  (func $idle)
  (func (export "_start")
    (call $check (call $sizes (i32.const 0) (i32.const 4)))
    (call $check (call $args (i32.const 8) (i32.const 100)))
    (if (i32.gt_u (i32.load (i32.const 0)) (i32.const 1)) (then
      (call $check (call $open (i32.const 3) (i32.const 1) (i32.const 104) (i32.sub (i32.load (i32.const 4)) (i32.const 5))
        (i32.const 0) (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 24)))))
    (call $check (call $read (i32.load (i32.const 24)) (i32.const 32) (i32.const 1) (i32.const 36)))
    (call $check (call $write (i32.const 1) (i32.const 32) (i32.const 1) (i32.const 0)))))"#;

const LIBRARY: &str = r#"(module
  (import "bench" "start" (func $hook (result i32)))
  (import "env" "never" (func))
  (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
  (memory 1)
  (data $greeting "hello")
  (func $scale (export "scale") (param i64 f64) (result f64 i64)
    (f64.mul (local.get 1) (f64.const 2)) (i64.sub (local.get 0) (i64.const 1)))
  (func $timed (export "timed") (result i32) (call $hook))
  (func $world (result i64 i64)
    (drop (call $clock (i32.const 0) (i64.const 0) (i32.const 0))) (drop (call $random (i32.const 8) (i32.const 8)))
    (i64.load (i32.const 0)) (i64.load (i32.const 8)))
  (func $init (param i32) (result i32)
    (if (local.get 0) (then (data.drop $greeting)))
    (memory.init $greeting (i32.const 0) (i32.const 1) (i32.const 2)) (i32.load (i32.const 0)))
  (func $spin (loop (br 0)))
  (func $recurse (call $recurse))
  (func $grow (result i32) (memory.grow (i32.const 20000)))
  (func $sum (param i32) (result i32) (local i32)
    (loop (local.set 1 (i32.add (local.get 1) (local.get 0)))
      (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
    (local.get 1)))"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("cat.wat", CAT);
    folder.write("library.wat", LIBRARY);
    folder.write("data/inside", "open");
    folder.write("secret", "shut");
    folder
}

#[test]
fn files_are_read_under_dir_and_nowhere_else() {
    let folder = folder();
    assert_eq!(folder.run("run cat.wat", "piped").stdout, "piped");
    assert_eq!(
        folder.ok("run cat.wat --dir data -a briggs -k 8 -- inside"),
        "open"
    );
    assert_eq!(folder.run("run cat.wat -- data/inside", "").status, 44);
    let mut escapes = vec![
        "../secret".to_owned(),
        "../data/../secret".to_owned(),
        folder.path("secret").display().to_string(),
    ];
    #[cfg(unix)]
    for (link, target) in [
        ("relative", "../secret".into()),
        ("absolute", folder.path("secret")),
        ("up", "..".into()),
    ] {
        std::os::unix::fs::symlink(target, folder.path("data").join(link)).unwrap();
        escapes.push(link.replace("up", "up/secret"));
    }
    for path in escapes {
        let outcome = folder.run(&format!("run cat.wat --dir data -- {path}"), "");
        assert_eq!(
            (outcome.status, outcome.stdout.as_str()),
            (76, ""),
            "{path}"
        );
    }
}

#[test]
fn routines_are_chosen_and_those_that_never_ran_are_listed() {
    let folder = folder();
    let names = |flags: &str| {
        let rows = records(&folder.ok(&format!(
            "compare cat.wat -a briggs -k 8 --format csv {flags}"
        )));
        rows.iter()
            .map(|row| row["routine"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(names("--routines ch*,i?le"), ["check", "idle"]);
    assert_eq!(names("--exclude _* --exclude idle"), ["check"]);
    assert!(
        folder
            .refused("compare cat.wat --routines idle,chek")
            .contains("did you mean `check`")
    );
    assert!(
        folder
            .refused("compare cat.wat --exclude *")
            .contains("no routine to measure")
    );
    let outcome = folder.run("compare cat.wat -a briggs -k 8", "");
    assert!(
        outcome
            .stderr
            .contains("never ran, and are left out of the averages: idle\n"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn invoke_runs_an_export_and_an_unknown_import_matters_only_when_called() {
    let folder = folder();
    assert_eq!(
        folder.ok("run library.wat --invoke scale -5 1.25 -a engineered -k 8"),
        "2.5\n-6\n"
    );
    assert_eq!(folder.ok("run library.wat --invoke sum -- 4"), "10\n");
    assert_eq!(
        folder.ok("run library.wat --invoke init 0"),
        format!("{}\n", 0x6c65)
    );
    assert_eq!(
        folder.ok("run library.wat --invoke timed --stub bench"),
        "0\n"
    );
    assert_eq!(folder.ok("run library.wat --invoke grow"), "-1\n");
    for (flags, expected) in [
        ("", "--invoke"),
        (
            "--invoke timed",
            "`timed` calls the unknown import \"bench\" \"start\"",
        ),
        ("--invoke scal", "did you mean `scale`"),
        ("--invoke scale 1", "takes 2 arguments (i64, f64)"),
        ("--invoke scale 1.5 1", "`1.5` of `scale` is not an i64"),
        (
            "--invoke init 1",
            "trap in `init`: memory access out of bounds\n  called from `invoke`",
        ),
        (
            "--invoke spin --max-ops 1000",
            "stopped in `spin` after 1000",
        ),
        (
            "--invoke recurse",
            "trap in `recurse`: call stack exhausted",
        ),
    ] {
        let message = folder.refused(&format!("run library.wat {flags}"));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_clock_and_the_random_stream_are_fixed() {
    let folder = folder();
    let printed = folder.ok("run library.wat --invoke world");
    assert!(
        printed.starts_with("946684800000000200\n") && !printed.ends_with("\n0\n"),
        "{printed}"
    );
    assert_eq!(
        printed,
        folder.ok("run library.wat --invoke world -a briggs -k 8")
    );
}

#[test]
fn a_static_estimate_weighs_by_loop_depth_and_says_so() {
    let folder = folder();
    let rows = records(
        &folder.ok("tune library.wat --static --routines sum -k 8 --budget 9 --format csv"),
    );
    // A constant and a jump, ten times the loop's three, and the return.
    assert_eq!(
        [&rows[0]["size"], &rows[0]["base"], &rows[0]["basis"]],
        ["6", "33", "estimate"]
    );
    assert!(
        folder
            .ok("compare library.wat --static")
            .contains("STATIC ESTIMATE")
    );
    folder.ok("reproduce table-6.3 --quick --programs library.wat --static --out out");
    let report = folder.read("out/table-6.3.md");
    assert!(
        report.contains("STATIC ESTIMATE")
            && report.contains(" 0 executed")
            && report.contains("--static")
    );
}

#[test]
fn experiment_files_and_baselines_record_how_programs_run() {
    let folder = folder();
    let study = r#"programs = [{ program = "../cat.wat", dir = "../data", args = "inside" }, { program = "../library.wat", invoke = ["sum", 3] }]
        routines = ["sum", "check"]
        allocators = "briggs"
        registers = 8"#;
    folder.write("study/mine.toml", study);
    let outcome = folder.run("sweep study/mine.toml --out out", "");
    assert!(
        outcome.status == 0 && !outcome.stderr.contains("warning"),
        "{}",
        outcome.stderr
    );
    let rows = records(&folder.read("out/mine-rows.csv"));
    assert_eq!(
        rows.iter().map(|row| &row["base"]).collect::<Vec<_>>(),
        ["10", "12"]
    );
    folder.write(
        "study/wrong.toml",
        study.replace("../data", "data").replace("args", "arg"),
    );
    let errors = folder.refused("sweep study/wrong.toml");
    assert!(
        errors.contains("there is no folder") && errors.contains("did you mean `args`"),
        "{errors}"
    );

    folder.write(
        "study/typo.toml",
        study.replace("invoke =", "routines = \"summ\", invoke ="),
    );
    assert!(
        folder
            .refused("sweep study/typo.toml --no-store")
            .contains("no routine matches `summ`")
    );

    folder.ok(
        "regress cat.wat --dir data --baseline study/base.csv --bless -a briggs -k 8 -- inside",
    );
    assert!(
        folder
            .read("study/base.csv")
            .contains("args=inside dir=../data::data")
    );
    assert!(
        folder
            .ok("regress --baseline study/base.csv")
            .contains("3 counts")
    );
}

#[test]
fn a_missing_tool_gets_the_line_that_installs_it() {
    let folder = Folder::new();
    for (file, expected) in [("a.c", "apt install clang"), ("a.f", "apt install f2c")] {
        folder.write(file, "");
        let mut command = folder.command(&format!("run {file}"));
        let output = command
            .env_clear()
            .env("PATH", folder.path(""))
            .output()
            .unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains(expected));
    }
}

#[test]
fn deep_blocks_run_and_freak_inputs_are_refused() {
    let folder = Folder::new();
    let nest = |open: &str, close: &str, depth| {
        format!(
            "(module (func (export \"f\") (param i32) {} {}))",
            open.repeat(depth),
            close.repeat(depth)
        )
    };
    folder.write(
        "blocks.wat",
        nest("block local.get 0 br_if 0 ", "end ", 100_000),
    );
    folder.ok("run blocks.wat -a briggs -k 8 --invoke f 1");
    folder.write(
        "loops.wat",
        nest("loop call 1 ", "local.get 0 br_if 0 end ", 100_000).replace("))", ") (func))"),
    );
    assert!(
        folder
            .refused("run loops.wat")
            .contains("100000 nested loops, over the limit")
    );
    std::fs::File::create(folder.path("huge.i"))
        .unwrap()
        .set_len(1 << 33)
        .unwrap();
    assert!(
        folder
            .refused("run huge.i")
            .contains("over the limit of 256 MiB")
    );
}

#[test]
fn what_an_exported_main_returns_is_the_status() {
    let folder = Folder::new();
    folder.write(
        "main.wat",
        r#"(module (func (export "main") (result i32) i32.const 42))"#,
    );
    assert_eq!(folder.run("run main.wat -a briggs -k 8", "").status, 42);
}
