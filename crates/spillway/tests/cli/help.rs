//! `--help` and `completions`.

use crate::support::Folder;

#[test]
fn every_command_has_an_example_and_completes() {
    let folder = Folder::new();
    let examples = folder.help_examples();
    assert!(examples.len() >= 20);
    for shell in ["bash", "zsh", "fish"] {
        let script = folder.ok(&format!("completions {shell}"));
        for (command, example) in &examples {
            assert!(
                example
                    .replace("-wasmtime", "")
                    .starts_with(&format!("spillway {command}")),
                "{example}"
            );
            assert!(script.contains(command.rsplit(' ').next().unwrap()));
        }
    }
}
