//! The source lines and variables' names that `explain` is given.

use std::collections::BTreeSet;
use std::process::Command;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_harness::{Benchmark, Inputs, Loaded, ProgramSettings, Source, Subject};
use spillway_ir::{BinaryOp, DebugInfo, EntityRef, Op, OpId, Opcode, Routine, RoutineId};

use crate::succeed;
use crate::support::Folder;

const C: &str = "int mix(int *values, int count, int seed) {
    int product = values[count] * seed;
    values[0] = product;
    int quotient = product / count;
    values[1] = quotient;
    return quotient ^ product;
}
int power(int base, int count) {
    int total = 1;
#pragma nounroll
    for (int i = 0; i < count; i++)
        total = total * base + i;
    return total;
}
";

struct Explained {
    routine: Routine,
    info: DebugInfo,
}

impl Explained {
    fn new(folder: &Folder, file: &str, routine: &str) -> Self {
        Self::prepared(folder, file, routine, true, false)
    }

    fn prepared(
        folder: &Folder,
        file: &str,
        name: &str,
        optimised: bool,
        phi_copies: bool,
    ) -> Self {
        let mut settings = ProgramSettings::default();
        settings.options.run.estimate = true;
        settings.options.prepare.phi_copies = phi_copies;
        let benchmark = Benchmark::new(Source::file(folder.path(file)), settings);
        let mut loaded = Loaded::new(&benchmark.source, benchmark.options()).unwrap();
        loaded.prepare(optimised).unwrap();
        let subject = Subject::new(loaded, &benchmark.input(), &mut Inputs::default()).unwrap();
        let id = subject.program.routine_named(name).unwrap();
        let debugged = subject.debug_info(id, &benchmark, optimised);
        assert!(debugged.note.is_none(), "{:?}", debugged.note);
        Self {
            routine: subject.program.routines[id].clone(),
            info: debugged.info.unwrap(),
        }
    }

    fn first(&self, binary: BinaryOp) -> (OpId, &Op) {
        let mut ops = (0..).map(OpId::new).zip(self.routine.ops());
        ops.find(|(_, op)| op.opcode == Opcode::Binary(binary))
            .unwrap()
    }

    /// The file, line and text of the first such operation.
    fn line(&self, binary: BinaryOp) -> String {
        let line = self.info.lines[self.first(binary).0].unwrap();
        let file = &self.info.files[line.file];
        let text = file.text.get(line.number as usize - 1);
        format!(
            "{}:{}: {}",
            file.name,
            line.number,
            text.map_or("", |it| it.trim())
        )
    }

    /// The names of its operands, and then of its result.
    fn names(&self, binary: BinaryOp) -> Vec<&str> {
        let op = self.first(binary).1;
        let registers = op.used_vregs().chain(op.defined_vregs());
        registers
            .map(|it| self.info.variables[it].as_deref().unwrap_or("?"))
            .collect()
    }

    fn all_names(&self) -> BTreeSet<&str> {
        self.info
            .variables
            .values()
            .flatten()
            .map(String::as_str)
            .collect()
    }
}

#[test]
#[ignore = "needs clang"]
fn c_has_its_lines_and_names_however_it_is_prepared() {
    let folder = Folder::new();
    folder.write("mix.c", C);
    for (optimised, phi_copies) in [(true, false), (true, true), (false, false), (false, true)] {
        let mix = Explained::prepared(&folder, "mix.c", "mix", optimised, phi_copies);
        assert_eq!(
            mix.line(BinaryOp::Mul),
            "mix.c:2: int product = values[count] * seed;"
        );
        assert_eq!(
            mix.line(BinaryOp::Div),
            "mix.c:4: int quotient = product / count;"
        );
        // clang reuses the parameters' locals, and those are registers until they are renamed.
        let names = if optimised || phi_copies {
            ["product", "count", "quotient"]
        } else {
            ["?"; 3]
        };
        assert_eq!(mix.names(BinaryOp::Div), names);
        let power = Explained::prepared(&folder, "mix.c", "power", optimised, phi_copies);
        assert_eq!(
            power.line(BinaryOp::Mul),
            "mix.c:12: total = total * base + i;"
        );
        // clang 14's DWARF has no place for `total` inside the loop.
        assert_eq!(power.names(BinaryOp::Mul), ["?", "base", "?"]);
        let counter = if optimised || phi_copies { "i" } else { "?" };
        assert_eq!(power.names(BinaryOp::Add), [counter, "?", "?"]);
    }
}

#[test]
#[ignore = "needs clang"]
fn inlined_cpp_has_the_innermost_line_in_the_users_files() {
    let folder = Folder::new();
    folder.write(
        "own.h",
        "inline int scale(int x, int y) {\n    return x * y;\n}\n",
    );
    folder.write(
        "use.cpp",
        "#include <functional>\n#include \"own.h\"\nextern \"C\" int ratio(int top, int bottom) {\n\
         int quotient = std::divides<int>()(top, bottom);\nreturn scale(quotient, top);\n}\n",
    );
    let ratio = Explained::new(&folder, "use.cpp", "ratio");
    assert_eq!(
        ratio.line(BinaryOp::Div),
        "use.cpp:4: int quotient = std::divides<int>()(top, bottom);"
    );
    assert_eq!(ratio.line(BinaryOp::Mul), "own.h:2: return x * y;");
    assert_eq!(ratio.names(BinaryOp::Div)[..2], ["top", "bottom"]);
}

#[test]
#[ignore = "needs clang and f2c"]
fn fortran_has_its_own_lines_and_names() {
    let folder = Folder::new();
    folder.write("step.inc", "c a comment\n      v(i) = v(i) / i\n");
    folder.write(
        "walk.f",
        "      subroutine walk(v, n_max)\n      integer v(*)\n      do 10 i = 1, n_max\n      \
         include 'step.inc'\n      call show(v, n_max * v(i))\n   10 continue\n      end\n",
    );
    let walk = Explained::new(&folder, "walk.f", "walk");
    assert_eq!(walk.line(BinaryOp::Div), "step.inc:2: v(i) = v(i) / i");
    assert_eq!(
        walk.line(BinaryOp::Mul),
        "walk.f:5: call show(v, n_max * v(i))"
    );
    // f2c makes `i` static, so DWARF gives only its address.
    assert_eq!(walk.all_names(), BTreeSet::from(["n_max", "v"]));
}

#[test]
#[ignore = "needs clang"]
fn a_module_has_lines_if_it_has_dwarf_and_the_same_counts() {
    let folder = Folder::new();
    folder.write("mix.c", C);
    folder.ok("import mix.c -o mix.wasm");
    let compare = "compare mix.wasm --static -a briggs -k 4 --format csv";
    let (counts, explain) = (
        folder.ok(compare),
        "explain mix.wasm --static --routine mix -k 4",
    );
    assert_eq!(
        folder
            .run(explain, "")
            .stderr
            .matches("--cflags -g")
            .count(),
        1
    );
    let plain = Explained::new(&folder, "mix.c", "mix").routine;
    for flag in ["-g", "-gdwarf-4", "-gdwarf-5"] {
        folder.ok(&format!("import mix.c -o mix.wasm --cflags {flag}"));
        let mix = Explained::new(&folder, "mix.wasm", "mix");
        assert_eq!(
            mix.line(BinaryOp::Div),
            "mix.c:4: int quotient = product / count;"
        );
        assert_eq!(mix.names(BinaryOp::Div), ["product", "count", "quotient"]);
        assert_eq!(mix.routine.blocks, plain.blocks);
        assert_eq!(folder.ok(compare), counts);
    }
    assert!(!folder.run(explain, "").stderr.contains("DWARF"));
    folder.refused(&format!("{explain} -o mix.c"));
    assert_eq!(folder.read("mix.c"), C);
}

#[test]
#[cfg(unix)]
#[ignore = "needs clang"]
fn a_module_quotes_only_source_files_near_it() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    elsewhere.write("far.c", "private");
    for name in ["near.c", "notes.txt"] {
        folder.write(name, "private");
    }
    folder.write("huge.c", "private\n".repeat(3 << 20));
    std::os::unix::fs::symlink(elsewhere.path("far.c"), folder.path("link.c")).unwrap();
    std::os::unix::fs::symlink("notes.txt", folder.path("renamed.c")).unwrap();
    succeed(Command::new("mkfifo").arg(folder.path("pipe.c")));
    let far = elsewhere.path("far.c").display().to_string();
    let names = [
        "near.c",
        &far,
        "notes.txt",
        "link.c",
        "renamed.c",
        "pipe.c",
        "huge.c",
    ];
    let routine = |(index, name)| {
        format!("#line 1 \"{name}\"\nint f{index}(int a, int b) {{ return a * b; }}\n")
    };
    folder.write(
        "all.c",
        String::from_iter(names.iter().enumerate().map(routine)),
    );
    folder.ok("import all.c -o all.wasm --cflags -g");
    for (index, name) in names.iter().enumerate() {
        let line = Explained::new(&folder, "all.wasm", &format!("f{index}")).line(BinaryOp::Mul);
        assert_eq!(line.ends_with("private"), index == 0, "{name}: {line}");
    }
}

#[test]
#[ignore = "needs clang"]
fn damaged_dwarf_causes_no_panic() {
    let folder = Folder::new();
    folder.write("mix.c", C);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for version in [4, 5] {
        folder.ok(&format!(
            "import mix.c -o mix.wasm --cflags '-gdwarf-{version} -nostdlib -Wl,--no-entry'"
        ));
        let valid = std::fs::read(folder.path("mix.wasm")).unwrap();
        let dwarf = valid.windows(7).position(|it| it == b".debug_").unwrap();
        let mut unreadable = 0;
        for _ in 0..3000 {
            let mut bytes = valid.clone();
            for _ in 0..random.random_range(1..4) {
                bytes[random.random_range(dwarf..valid.len())] = random.random();
            }
            let described = spillway_import::describe(&bytes, RoutineId::new(1));
            unreadable += usize::from(matches!(
                described,
                Err(spillway_import::DebugError::Dwarf(_))
            ));
        }
        assert!(unreadable > 0);
    }
}
