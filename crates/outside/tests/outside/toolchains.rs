//! Debian's clang, and the current one that `SPILLWAY_TEST_CLANG` names, with a sysroot under each
//! of the target's names. Both use Debian's libraries.

#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::succeed;
use crate::support::Folder;

/// Each thing that a current clang refuses by default, and a libc function that is not declared.
const OLD_C: &str = "
int twice();
static count;
note(p) char *p; { count++; if (p) return; }
main() {
    int *p = &count; char *c = p; int n = c; void (*f)() = note;
    srand(1); note(n); printf(\"%d\\n\", twice(count));
    exit(0);
}
twice(n) { return 2 * n; }
";
/// Passes a REAL for an INTEGER, to a routine that clang has already seen.
const LOOSE_FORTRAN: &str = "      subroutine show(n)
      print *, n
      end
      call show(0.0)
      end
";
/// What a current wasi-libc's `setjmp.h` begins its refusal with.
const SETJMP_H: &str = "#error Setjmp/longjmp support requires Exception handling support\n";

const DEBIANS: &str = "/usr/bin/clang";

fn answer(clang: &Path, question: &str) -> PathBuf {
    succeed(Command::new(clang).args(["--target=wasm32-wasi", question]))
        .trim_end()
        .into()
}

fn link(folder: &Folder, name: &str, original: &Path) {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    symlink(original, folder.path(name)).unwrap();
}

/// With a sysroot `wasi` and a sysroot `wasip1`.
fn folder() -> Folder {
    let folder = Folder::copy_of("cases/programs");
    for name in ["wasi", "wasip1"] {
        for part in ["include", "lib"] {
            let debians = Path::new("/usr").join(part).join("wasm32-wasi");
            link(&folder, &format!("{name}/{part}/wasm32-{name}"), &debians);
        }
    }
    folder
}

fn builds_and_explains(folder: &Folder, clang: &Path, sysroot: &str, cflags: &str) {
    let command = |line: &str, more: &str| {
        let mut command = folder.command(&format!(
            "import {line} -o p.wasm --sysroot {sysroot} --cflags '{cflags} {more}'"
        ));
        command.env("SPILLWAY_CLANG", clang);
        command
    };
    folder.write("old.c", OLD_C);
    folder.write("loose.f", LOOSE_FORTRAN);
    for (files, expected) in [
        ("loose.f", "0"),
        ("kandr.c", "49"),
        ("old.c", "2"),
        ("voidsub.f voidsub.c", "1.5"),
        ("external.f", "4."),
    ] {
        succeed(&mut command(files, ""));
        assert_eq!(folder.ok("run p.wasm").trim(), expected, "{files}");
    }
    succeed(&mut command("voidsub.c", "-Werror"));

    folder.write("jump.c", "#include <setjmp.h>\n");
    folder.write("new/setjmp.h", SETJMP_H);
    folder.write("host/setjmp.h", "#include <bits/setjmp.h>\n");
    folder.write("few.f", "      call wtime\n      end\n");
    for (files, flags, expected) in [
        ("jump.c", "", "does not support setjmp"),
        ("jump.c", "-Inew", "does not support setjmp"),
        ("jump.c", "-Ihost", "does not support setjmp"),
        ("few.f voidsub.c", "", "few.f:1 calls it as () -> i32"),
    ] {
        let error = String::from_utf8(command(files, flags).output().unwrap().stderr).unwrap();
        assert!(error.contains(expected), "{error}");
    }

    // clang looks for its linker beside itself, and on the PATH.
    let (installed, alone) = (
        clang.canonicalize().unwrap(),
        format!("{sysroot}/alone/bin/clang"),
    );
    link(
        folder,
        &format!("{sysroot}/alone/lib"),
        &installed.ancestors().nth(2).unwrap().join("lib"),
    );
    std::fs::create_dir(folder.path(&alone).parent().unwrap()).unwrap();
    succeed(Command::new("cp").arg(installed).arg(folder.path(&alone)));
    let output = command("kandr.c", "")
        .env("SPILLWAY_CLANG", folder.path(&alone))
        .env("PATH", folder.path("new"))
        .output();
    let error = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(error.contains("apt install lld"), "{error}");
}

#[test]
#[ignore = "needs clang and f2c"]
fn debians_clang_works_with_either_sysroot() {
    let folder = folder();
    for sysroot in ["wasi", "wasip1"] {
        builds_and_explains(&folder, Path::new(DEBIANS), sysroot, "");
    }
}

#[test]
#[ignore = "needs f2c, Debian's clang, and a current one in SPILLWAY_TEST_CLANG"]
fn current_clang_works_with_either_sysroot() {
    let clang = PathBuf::from(std::env::var_os("SPILLWAY_TEST_CLANG").expect("it names a clang"));
    let folder = folder();
    let builtins = answer(Path::new(DEBIANS), "-print-libgcc-file-name");
    for name in ["wasi", "wasip1"] {
        link(
            &folder,
            &format!("{name}/clang/include"),
            &answer(&clang, "-print-resource-dir").join("include"),
        );
        link(
            &folder,
            &format!("{name}/clang/lib/wasm32-unknown-{name}/libclang_rt.builtins.a"),
            &builtins,
        );
        builds_and_explains(
            &folder,
            &clang,
            name,
            &format!("-resource-dir={name}/clang"),
        );
    }
}
