//! C, C++ and Fortran files, given as users give them.

use std::path::Path;

use crate::oracle::agree;
use crate::support::{Folder, records};

const CAT: &str = r#"
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(int count, char **words) {
    for (int i = 1; i < count; i++) {
        char line[80];
        DIR *folder = opendir(words[i]);
        FILE *file = fopen(words[i], "r");
        if (folder) for (struct dirent *entry; (entry = readdir(folder));) printf("%s ", entry->d_name);
        else if (file && !fseek(file, 1, SEEK_SET) && fgets(line, sizeof line, file)) printf("%s ", line);
        else printf("no ");
    }
    printf("%s %s %d", fopen("new", "w") ? "wrote" : "read-only", getenv("WHO"), clock() < clock());
    return 7;
}
"#;

#[test]
#[ignore = "needs clang"]
fn a_c_program_gets_its_arguments_and_reads_only_under_dir() {
    let folder = Folder::new();
    folder.write("cat.c", CAT);
    folder.write("data/b", "-bee");
    folder.write("data/sub/a", "-ay");
    folder.write("secret", "-secret");
    let outcome = folder.run("run cat.c --dir data --env WHO=me -a briggs -k 8 -- b data/sub/../b . ../secret data/../secret", "");
    assert_eq!(
        (outcome.status, outcome.stdout.as_str()),
        (7, "bee bee . .. b sub no no wrote me 1"),
        "{}",
        outcome.stderr
    );
    assert!(!folder.path("data/new").exists());

    let rows = records(&folder.ok("compare cat.c --dir data -a briggs -a engineered -k 8,16 --routines main --format csv --expect-exit 7 -- b"));
    assert_eq!(rows.len(), 4);
    assert!(
        rows.iter()
            .all(|row| row["routine"] == "main" && row["base"] != "0")
    );
}

#[test]
#[ignore = "needs clang"]
fn library_code_is_invoked_or_estimated() {
    let folder = Folder::new();
    folder.write(
        "-lib.c",
        "int gcd(int a, int b) { while (b) { int r = a % b; a = b; b = r; } return a + OFFSET; }",
    );
    assert_eq!(
        folder.ok("run ./-lib.c --cflags -DOFFSET=100 --invoke gcd 12 18"),
        "106\n"
    );
    assert!(
        folder
            .refused("run ./-lib.c --cflags -DOFFSET=0")
            .contains("--invoke")
    );
    assert!(folder.refused("run ./-lib.c").contains("-lib.c:1:"));
    folder.write(
        "say.c",
        "#include <stdio.h>\nint say(void) { printf(\"a\\nb\\n\"); return 7; }",
    );
    assert_eq!(folder.ok("run say.c --invoke say"), "a\nb\n7\n");
    folder.write(
        "part.c",
        "void elsewhere(int); void twice(int n) { while (n--) elsewhere(n); }",
    );
    let rows =
        records(&folder.ok("compare part.c --static --routines twice -a briggs -k 8 --format csv"));
    assert_eq!((rows.len(), rows[0]["basis"].as_str()), (1, "estimate"));
    assert!(
        folder
            .refused("run part.c --invoke twice 2")
            .contains("--stub env")
    );
    assert_eq!(folder.ok("run part.c --invoke twice 2 --stub env"), "");
}

#[test]
#[ignore = "needs clang and libc++"]
fn a_cpp_program_runs_as_under_wasmi() {
    let folder = Folder::new();
    folder.write("words.cpp", include_str!("../programs/words.cpp"));
    let printed = agree(
        3,
        &folder,
        "words.cpp",
        "the cat and the dog and the bird\n",
    );
    assert!(printed.starts_with("the 3\nand 2\n"), "{printed}");
    let rows =
        records(&folder.ok("compare program.wasm --routines distance -a briggs -k 8 --format csv"));
    assert!(rows[0]["routine"].starts_with("distance(std::"), "{rows:?}");
}

#[test]
#[ignore = "needs clang and f2c"]
fn fortran_programs_print_what_is_expected() {
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fortran");
    for name in [
        "clocks",
        "common",
        "direct",
        "files",
        "formats",
        "inquire",
        "intrinsics",
        "library",
        "lists",
        "namelist",
        "namelist_fuzz",
    ] {
        let read =
            |extension| std::fs::read_to_string(programs.join(name).with_extension(extension));
        let (folder, input) = (Folder::new(), read("in").unwrap_or_default());
        folder.write("program.f", read("f").unwrap());
        let printed = match name {
            "common" => agree(3, &folder, "program.f", &input),
            _ => folder.run("run program.f -a briggs -k 8", &input).stdout,
        };
        assert_eq!(printed, read("expected").unwrap(), "{name}");
    }
}

#[test]
#[ignore = "needs clang and f2c"]
fn fortran_files_link_and_share_their_common_blocks() {
    let folder = Folder::new();
    folder.write(
        "a.f",
        "      COMMON N\r\n      CALL FILL\r\n      WRITE (*, '(I3)') N\r\n      END",
    );
    folder.write("b.f", "      SUBROUTINE FILL\n      COMMON N, M(99)\n      M(99) = 6\n      N = M(99) * 7\n      END\n");
    folder.ok("import a.f b.f -o both.iloc");
    assert_eq!(folder.ok("run both.iloc"), " 42\n");
    folder.write("c.f", "      END\n      X = = 1\n      END\n");
    assert!(folder.refused("import b.f c.f").contains("line 2 of c.f"));
}
