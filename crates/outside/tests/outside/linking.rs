//! Programs of several files: what must fit between them, and whose each routine is.

use std::collections::BTreeSet;
use std::process::Command;

use spillway_import::{Build, Compiler};
use spillway_ir::Program;

use crate::succeed;
use crate::support::Folder;

/// Fixed form, from statements with `;` between them.
fn fortran(statements: &str) -> String {
    statements
        .split(';')
        .map(|statement| format!("      {}\n", statement.trim()))
        .collect()
}

fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::copy_of("cases/programs");
    for &(name, text) in files {
        folder.write(
            name,
            if name.ends_with(".f") {
                fortran(text)
            } else {
                text.into()
            },
        );
    }
    folder
}

/// The words that the program prints.
fn printed(folder: &Folder, files: &str) -> String {
    folder.ok(&format!("import {files} -o program.wasm"));
    Vec::from_iter(folder.ok("run program.wasm").split_whitespace()).join(" ")
}

fn assert_refused(folder: &Folder, files: &str, expected: &[&str]) {
    let error = folder.refused(&format!("import {files} -o program.wasm"));
    assert!(expected.iter().all(|part| error.contains(part)), "{error}");
    assert!(
        !error.contains("spillway-") && !error.contains(".tmp"),
        "{error}"
    );
}

fn imported(folder: &Folder, files: &str) -> Program {
    folder.ok(&format!("import {files} -o program.wasm"));
    spillway_import::import(&std::fs::read(folder.path("program.wasm")).unwrap()).unwrap()
}

fn own_names(program: &Program) -> Vec<&str> {
    let own = program
        .routines
        .iter()
        .filter(|(id, _)| !program.library.contains(id));
    own.map(|(_, routine)| routine.name.as_str()).collect()
}

#[test]
#[ignore = "needs clang and f2c"]
fn an_implicitly_typed_external_works_in_any_order() {
    let folder = folder_with(&[]);
    assert_eq!(printed(&folder, "external.f"), "4.");
    assert_eq!(printed(&folder, "quad.f quadlib.f"), "9.");
    assert_eq!(printed(&folder, "quadlib.f quad.f"), "9.");
}

#[test]
#[ignore = "needs clang and f2c"]
fn c_and_fortran_call_each_others_subroutines() {
    let folder = folder_with(&[
        (
            "passed.f",
            "external wtime; call via(wtime); end; subroutine via(s); double precision t; call s(t); print *, t; end",
        ),
        (
            "jump.f",
            "call alt(*1); stop\n    1 call say('text', 7); end",
        ),
        (
            "alt.f",
            "subroutine alt(*); return 1; end; subroutine show(c, n); character c; print *, c, n; end",
        ),
        (
            "say.c",
            "void show_(char *, int *); void say_(char *s, int *n) { show_(s, n); }",
        ),
    ]);
    assert_eq!(printed(&folder, "voidsub.f voidsub.c"), "1.5");
    assert_eq!(printed(&folder, "passed.f voidsub.c"), "1.5");
    for flags in ["", "--cflags '-O0 -g'"] {
        assert_eq!(
            printed(&folder, &format!("jump.f alt.f say.c {flags}")),
            "t 7"
        );
    }
}

#[test]
#[ignore = "needs clang and f2c"]
fn a_common_block_has_its_largest_size_and_all_its_data() {
    let folder = folder_with(&[
        (
            "main.f",
            "common /a/ i(2) /b/ j(4); call fill; print *, i, j; end",
        ),
        (
            "fill.f",
            "subroutine fill; double precision d; common /a/ i(2), n, d(99) /b/ j(4); do n = 1, 99; d(n) = -1.1; end do; end",
        ),
        (
            "first.f",
            "block data one; common /a/ i /b/ j(4); data i /5/, j /1, 2, 3, 4/; end",
        ),
        (
            "second.f",
            "block data two; common /a/ i, k; data k /6/; end",
        ),
        ("clash.f", "block data three; common /a/ i; data i /7/; end"),
    ]);
    assert_eq!(printed(&folder, "main.f fill.f first.f"), "5 0 1 2 3 4");
    // C pads before each D, so that the block outgrows the sum of its members.
    let padded = "double precision d1, d2, d3; common /a/ i, d1, j, d2, k, d3, m(3) /b/ n; m(3) = 1; call show; end; \
                  subroutine show; common /b/ n; print *, n; end";
    folder.write("padded.f", fortran(padded));
    assert_eq!(printed(&folder, "padded.f"), "0");
    assert_eq!(
        printed(&folder, "second.f first.f fill.f main.f"),
        "5 6 1 2 3 4"
    );
    assert_refused(
        &folder,
        "main.f fill.f first.f clash.f",
        &["first.f and clash.f", "/a/"],
    );
}

#[test]
#[ignore = "needs clang and f2c"]
fn a_programs_own_names_win_over_the_runtimes() {
    let folder = folder_with(&[
        (
            "main.f",
            "common /etime/ t; t = 2; print *, second(t, 3.0), iargc(1); end",
        ),
        (
            "own.f",
            "function second(a, b); second = a * b; end; function iargc(n); iargc = n; end",
        ),
    ]);
    assert_eq!(printed(&folder, "main.f own.f"), "6. 1");
}

#[test]
#[ignore = "needs clang and f2c"]
fn errors_name_the_users_files_and_lines() {
    let folder = folder_with(&[
        ("few.f", "x = 1; call two(x); end"),
        ("many.f", "call two(x, y, z); end"),
        ("text.f", "call two('abcd', 1.0); call word(1); end"),
        (
            "two.f",
            "subroutine word(s); character*(*) s; print *, s; end; subroutine two(a, b); a = b; end",
        ),
        (
            "typed.f",
            "x = 1; print *, half(x); end; integer function half(x); half = x / 2; end",
        ),
        (
            "short.f",
            "call two(x); end; subroutine two(a, b); a = b; end",
        ),
        (
            "spare.f",
            "call two(7); end; subroutine two(n, m); print *, n; end",
        ),
        ("unused.f", "subroutine unused; call two(1); end"),
        (
            "time.c",
            "long time();\nint main(void) {\n  return time(0) > 0;\n}",
        ),
        (
            "same.c",
            "int f();\nint main(void) {\n  return f(1.5);\n}\n__attribute__((noinline)) int f(int n) { return n; }",
        ),
    ]);
    let definition = "two.f:5 defines it as (i32, i32) -> i32";
    assert_refused(
        &folder,
        "few.f two.f",
        &["`two`", "few.f:2 calls it as (i32) -> i32", definition],
    );
    assert_refused(&folder, "two.f many.f", &["many.f:1 calls", definition]);
    assert_refused(
        &folder,
        "text.f two.f",
        &["`word`", "two.f:1 defines", "CHARACTER"],
    );
    assert_refused(
        &folder,
        "typed.f",
        &["typed.f:2 calls it as a REAL", "typed.f:4 defines"],
    );
    assert_refused(
        &folder,
        "few.f",
        &["few.f:2: undefined symbol", "spillway compare"],
    );
    assert_refused(
        &folder,
        "external.f quadlib.f",
        &["duplicate", "external.f:8", "quadlib.f:4"],
    );
    assert_refused(
        &folder,
        "time.c",
        &["time.c:3 calls", "libc.a", "-> i64", "header"],
    );
    assert_refused(
        &folder,
        "same.c",
        &["same.c:3 calls it as (f64)", "same.c:5 defines"],
    );
    assert_refused(
        &folder,
        "short.f",
        &["short.f:1 calls", "1 argument\n", "short.f:3 defines"],
    );
    assert_eq!(printed(&folder, "spare.f"), "7");
    folder.write("void.c", "void main() {}");
    assert_refused(&folder, "void.c", &["void.c:1", "`int main(void)`"]);
    assert_eq!(printed(&folder, "external.f unused.f two.f"), "4.");
}

#[test]
#[ignore = "needs clang, f2c and findent"]
fn free_form_is_refused_with_a_remedy_that_works() {
    let text = "program p\ninteger n\nn = 40 + &\n  2\nprint *, n\nend\n";
    let folder = folder_with(&[
        ("free.f90", text),
        ("free.for", text),
        ("slip.f", "x = 1\n   y = 2; end"),
    ]);
    assert_refused(&folder, "free.for", &["free.for:3 is free-form"]);
    assert_refused(&folder, "slip.f", &["line 2 of slip.f"]);
    let error = folder.refused("run free.f90");
    let remedy = error
        .split('`')
        .find(|part| part.starts_with("findent"))
        .unwrap();
    succeed(
        Command::new("sh")
            .args(["-c", &remedy.replace("FILE", "free.f90")])
            .current_dir(folder.path("")),
    );
    assert_eq!(printed(&folder, "fixed.f"), "42");
}

#[test]
#[ignore = "needs clang and f2c"]
fn fortran_takes_macros_and_folders() {
    let folder = folder_with(&[
        (
            "p.F",
            "#include \"n.h\"\nc isn't C\n      include 'outer.inc'\n      print *, 'a' // 'b', N + M + k\n      end\n",
        ),
        ("inc/n.h", "#define N 1\n"),
        ("inc/outer.inc", "      INCLUDE 'inner.inc'\n"),
        ("inc/inner.inc", "      k = 100\n"),
    ]);
    let (defines, includes) = ([("M".into(), "20".into())], [folder.path("inc")]);
    let build = Build {
        defines: &defines,
        includes: &includes,
        ..Build::default()
    };
    let compiled = Compiler::new(&[])
        .link(&[folder.path("p.F")], build)
        .unwrap();
    let paths = |names: [&str; 2]| BTreeSet::from(names.map(|name| folder.path(name)));
    assert_eq!(compiled.preprocessed, paths(["p.F", "inc/n.h"]));
    assert_eq!(compiled.included, paths(["inc/outer.inc", "inc/inner.inc"]));
    folder.write("p.wasm", compiled.module);
    assert_eq!(folder.ok("run p.wasm"), " ab 121\n");
}

#[test]
#[ignore = "needs clang and f2c"]
fn a_compiler_finds_main_programs_and_reads_each_file_once() {
    let folder = folder_with(&[]);
    let names = ["kandr.c", "voidsub.c", "voidsub.f", "quad.f", "quadlib.f"];
    let (files, compiler) = (names.map(|name| folder.path(name)), Compiler::new(&[]));
    assert_eq!(
        compiler.has_main(&files, Build::default()).unwrap(),
        [true, false, true, true, false]
    );
    names.iter().for_each(|name| folder.write(name, "nonsense"));
    let library = Build {
        library: true,
        ..Build::default()
    };
    let program = spillway_import::import(&compiler.link(&files[3..], library).unwrap().module);
    assert_eq!(own_names(&program.unwrap()), ["p", "quad", "f"]);
    let program = spillway_import::import(&compiler.link(&files[..1], library).unwrap().module);
    assert_eq!(own_names(&program.unwrap()), ["square", "main"]);
}

#[test]
#[ignore = "needs clang, libc++ and f2c"]
fn a_module_knows_the_users_routines_by_their_own_names() {
    let folder = folder_with(&[
        (
            "names.f",
            "call a_b; call puts; end; subroutine a_b; entry again; call pad; end; subroutine puts; call pad; end",
        ),
        (
            "own.c",
            "#include <stdio.h>\n__attribute__((noinline)) static void pad(void) { printf(\"%p\", pad); puts(\"a b\"); }\nvoid pad_(void) { pad(); }",
        ),
        (
            "v.cpp",
            "#include <vector>\nstd::vector<int> make() { return {1}; }\nint main() { return make()[0]; }",
        ),
    ]);
    succeed(Command::new("sh").current_dir(folder.path("")).args([
        "-c",
        "clang --target=wasm32-wasi -O2 -c own.c && llvm-ar rc libc.a own.o",
    ]));
    for own in ["own.o", "libc.a"] {
        let program = imported(&folder, &format!("names.f {own}"));
        assert_eq!(
            own_names(&program),
            ["main", "a_b", "puts", "a_b.body", "pad_", "pad"]
        );
        let names = |name| Vec::from_iter(program.names(program.routine_named(name).unwrap()));
        assert_eq!(names("a_b.body"), ["a_b.body", "a_b__", "a_b__0_"]);
        assert_eq!(
            folder.ok("run program.wasm --invoke a_b__").lines().count(),
            2
        );
        assert_eq!(names("puts"), ["puts", "puts_"]);
        assert_eq!(names("puts_2"), ["puts_2"]);
        assert_eq!(names("pad_2"), ["pad_2"]);
    }
    assert_eq!(
        own_names(&imported(&folder, "v.cpp --cflags -O0")),
        ["make()", "main"]
    );
}

#[test]
#[ignore = "needs clang and f2c"]
fn the_runtime_is_cached_and_a_bad_cache_only_costs_time() {
    let folder = folder_with(&[]);
    let run = |cache: &str| {
        succeed(
            folder
                .command("run external.f")
                .env("SPILLWAY_CACHE", folder.path(cache)),
        )
    };
    let entries = || {
        Vec::from_iter(
            folder
                .files()
                .into_keys()
                .filter(|name| name.starts_with("cache/")),
        )
    };
    let date = |name: &str| folder.path(name).metadata().unwrap().modified().unwrap();
    assert_eq!(run("cache").trim(), "4.");
    let [damaged, blocked, kept, ..] = &entries()[..] else {
        panic!("the runtime has more files")
    };
    let (whole, written) = (folder.files()[damaged].clone(), date(kept));
    folder.write(damaged, &whole[..whole.len() / 2]);
    std::fs::remove_file(folder.path(blocked)).unwrap();
    std::fs::create_dir(folder.path(blocked)).unwrap();
    assert_eq!(run("cache").trim(), "4.");
    assert_eq!((&folder.files()[damaged], date(kept)), (&whole, written));
}

#[test]
#[ignore = "needs clang and f2c"]
fn bit_functions_take_integers_of_eight_bytes() {
    let statements = "integer*8 a, b; a = 5; b = ishft(a, 40); print *, b, ibits(b, 40, 2); \
        print *, ishftc(b, 23, 64), ibset(a, 33), ibclr(b, 42); end";
    let folder = folder_with(&[("bits.f", statements)]);
    assert_eq!(
        printed(&folder, "bits.f"),
        "5497558138880 1 -9223372036854775806 8589934597 1099511627776"
    );
}
