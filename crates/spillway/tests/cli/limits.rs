//! Wide routines take little memory, or are refused by the allocators that cannot help it.

use std::fmt::Write;

use crate::support::{Folder, records};

/// Course ILOC with that many values live at once, in one block.
fn wide(values: u32) -> String {
    let mut text = "loadI 0 => r0\n".to_owned();
    (1..=values).for_each(|n| writeln!(text, "loadAI r0, {} => r{n}", 4 * n).unwrap());
    text += "store r0 => r0\n";
    (2..=values).for_each(|n| writeln!(text, "add r1, r{n} => r1").unwrap());
    text + "write r1\n"
}

#[cfg(target_os = "linux")]
#[test]
fn twenty_thousand_live_values_fit_a_gigabyte_or_are_refused() {
    let folder = Folder::new();
    folder.write("wide.i", wide(20_000));
    for spec in spillway_alloc::Spec::all() {
        let machine = spec.entry().first_machine();
        let line = format!(
            "compare wide.i -a {spec} -k 8 --machine {machine} --format csv --no-store --threads 1"
        );
        let output = std::process::Command::new("sh")
            .args([
                "-c",
                &format!("ulimit -v 1048576 && exec \"$0\" {line}"),
                env!("CARGO_BIN_EXE_spillway"),
            ])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        let [rows, message] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        match output.status.code() {
            Some(2) if spec.entry().name != "ssa" && spec.entry().name != "linear-scan" => {
                assert!(
                    message.contains("over the limit") && message.contains("`ssa`"),
                    "{spec}: {message}"
                );
            }
            status => {
                assert_eq!(status, Some(0), "{spec}: {message}");
                assert_eq!(records(&rows)[0]["base"], "40002");
            }
        }
    }
}
