//! `just corpus`.

use std::path::Path;
use std::process::ExitCode;

use spillway_outside::{Builder, PROGRAMS, Program};

fn main() -> ExitCode {
    match build(&Vec::from_iter(std::env::args().skip(1))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn build(arguments: &[String]) -> Result<(), Box<dyn std::error::Error>> {
    let [spillway, folder, names @ ..] = arguments else {
        return Err("usage: corpus SPILLWAY FOLDER [PROGRAM]...".into());
    };
    if let Some(name) = names.iter().find(|name| Program::named(name).is_none()) {
        let known = PROGRAMS.each_ref().map(|program| program.name).join(", ");
        return Err(format!("the corpus has no {name:?}; it has {known}").into());
    }
    let is_wanted = |it: &&Program| names.is_empty() || names.iter().any(|name| name == it.name);

    let builder = Builder::new(Path::new(folder), Path::new(spillway))?;
    // A missing compiler does not stop the programs that need another.
    let mut failed = Vec::new();
    for program in PROGRAMS.iter().filter(is_wanted) {
        eprint!("{}: ", program.name);
        match builder.build(program) {
            Ok(true) => eprintln!("built"),
            Ok(false) => eprintln!("up to date"),
            Err(error) => {
                eprintln!("{error}");
                failed.push(program.name);
            }
        }
    }
    println!("{}", builder.write_list()?.display());
    if failed.is_empty() {
        Ok(())
    } else {
        Err(format!("could not build {}", failed.join(", ")).into())
    }
}
