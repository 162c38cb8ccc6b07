//! Fetches the corpus's packages, and compiles its programs.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::programs::{Input, Language, PROGRAMS, Program};

#[derive(Debug)]
pub enum Error {
    File(PathBuf, io::Error),
    Missing(Tool, io::Error),
    /// With what it printed. Spillway's own message says how to install clang.
    Failed(Tool, String),
}

#[derive(Clone, Copy, Debug)]
pub enum Tool {
    Cargo,
    Go,
    Spillway,
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let describe = |tool: &Tool| match tool {
            Tool::Cargo => ("cargo vendor", "install Rust"),
            Tool::Go => ("go", "put Go 1.23 or later on the PATH"),
            Tool::Spillway => ("spillway import", "build it with `cargo build`"),
        };
        match self {
            Self::File(path, cause) => write!(f, "{}: {cause}", path.display()),
            Self::Missing(tool, cause) => {
                let (name, remedy) = describe(tool);
                write!(f, "cannot run `{name}`: {cause}; {remedy}")
            }
            Self::Failed(tool @ Tool::Go, output) => {
                let (name, remedy) = describe(tool);
                write!(f, "`{name}` failed:\n{output}\nhelp: {remedy}")
            }
            Self::Failed(tool, output) => write!(f, "`{}` failed:\n{output}", describe(tool).0),
        }
    }
}

impl std::error::Error for Error {}

/// Several threads or processes may build in one folder at once.
pub struct Builder {
    folder: PathBuf,
    spillway: PathBuf,
}

impl Builder {
    /// The corpus goes in `folder`. `spillway` is the executable that compiles C.
    pub fn new(folder: &Path, spillway: &Path) -> Result<Self, Error> {
        let stamps = folder.join("stamps");
        fs::create_dir_all(&stamps).map_err(at(&stamps))?;
        Ok(Self {
            folder: folder.canonicalize().map_err(at(folder))?,
            spillway: spillway.canonicalize().map_err(at(spillway))?,
        })
    }

    pub fn module(&self, program: &Program) -> PathBuf {
        self.folder.join(module_name(program))
    }

    pub fn inputs(&self, program: &Program) -> [PathBuf; 2] {
        input_names(program).map(|name| self.folder.join(name))
    }

    /// Writes the program's inputs, and its module if that is stale. Tells whether it was.
    pub fn build(&self, program: &Program) -> Result<bool, Error> {
        for (input, path) in program.inputs.iter().zip(self.inputs(program)) {
            let text = match *input {
                Input::File(name) => read(&ours().join("inputs").join(name))?,
                Input::Generated(generate, length) => generate(length),
            };
            self.refresh(&path, &text, || write(&path, &text))?;
        }

        let (tool, mut command, mut recipe) = match program.language {
            Language::C { cflags, .. } => {
                let file = fs::metadata(&self.spillway).map_err(at(&self.spillway))?;
                let version = format!("{:?}\n{}", file.modified(), manifest([program]));
                (Tool::Spillway, self.import(program, cflags), version)
            }
            Language::Go => {
                let version = run(Tool::Go, Command::new("go").arg("version"))?;
                (Tool::Go, self.go_build(program), version)
            }
        };
        recipe += &format!("{command:?}\n");
        let mut drivers = Vec::new();
        for name in program.drivers {
            let text = read(&ours().join(name))?;
            recipe += &text;
            drivers.push((self.sources(program).join(name), text));
        }
        self.refresh(&self.module(program), &recipe, || {
            if !program.libraries().is_empty() {
                self.fetch()?;
            }
            for (path, text) in &drivers {
                write(path, text)?;
            }
            run(tool, &mut command).map(drop)
        })
    }

    /// Writes `corpus.toml`, which lists every program that has been built, and gives its path.
    pub fn write_list(&self) -> Result<PathBuf, Error> {
        let built = PROGRAMS.iter().filter(|it| self.module(it).exists());
        let entries = String::from_iter(built.map(|program| {
            let (module, [first, second]) = (module_name(program), input_names(program));
            format!(
                "    {{ program = {module:?}, input = {first:?}, second-input = {second:?} }},\n"
            )
        }));
        let path = self.folder.join("corpus.toml");
        write(&path, &format!("programs = [\n{entries}]\n"))?;
        Ok(path)
    }

    /// Where the compiler runs. Sources have relative paths, which keeps the folder's own out of the module.
    fn sources(&self, program: &Program) -> PathBuf {
        self.folder.join("sources").join(program.name)
    }

    fn import(&self, program: &Program, cflags: &str) -> Command {
        let mut command = Command::new(&self.spillway);
        command.current_dir(self.sources(program)).arg("import");
        command.args(program.drivers.iter().filter(|it| !it.ends_with(".h")));
        let mut cflags = cflags.to_owned();
        for library in program.libraries() {
            let root = format!("../vendor/{}/{}", library.package, library.root);
            let modules = library.modules.split_whitespace();
            command.args(modules.map(|module| format!("{root}/{module}.c")));
            cflags += &format!(" -I{root}");
            for folder in library.includes.split_whitespace() {
                cflags += &format!(" -I{root}/{folder}");
            }
        }
        command.args(["--cflags", cflags.trim(), "-o"]);
        command.arg(self.module(program));
        command
    }

    fn go_build(&self, program: &Program) -> Command {
        let mut command = Command::new("go");
        command.current_dir(self.sources(program));
        command.envs([("GOOS", "wasip1"), ("GOARCH", "wasm")]);
        command.args(["build", "-trimpath", "-o"]);
        command.arg(self.module(program)).args(program.drivers);
        command
    }

    /// Unpacks every package into `sources/vendor`, from whichever registry cargo is set to use.
    fn fetch(&self) -> Result<bool, Error> {
        let (sources, manifest) = (self.folder.join("sources"), manifest(&PROGRAMS));
        self.refresh(&sources.join("vendor"), &manifest, || {
            write(&sources.join("Cargo.toml"), &manifest)?;
            write(&sources.join("lib.rs"), "")?;
            let mut cargo = Command::new(env!("CARGO"));
            cargo.args(["vendor", "--respect-source-config"]);
            run(Tool::Cargo, cargo.current_dir(&sources)).map(drop)
        })
    }

    /// Makes `product`, unless it exists and was made from the same `recipe`. Tells whether it did.
    fn refresh(
        &self,
        product: &Path,
        recipe: &str,
        make: impl FnOnce() -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let name = product.file_name().expect("a product has a name");
        let stamp = self.folder.join("stamps").join(name);
        let lock_path = stamp.with_added_extension("lock");
        let lock = File::create(&lock_path).map_err(at(&lock_path))?;
        lock.lock().map_err(at(&lock_path))?;
        if product.exists() && read(&stamp).is_ok_and(|last| last == recipe) {
            return Ok(false);
        }
        // A build that fails or is interrupted must leave the product stale.
        write(&stamp, "")?;
        make()?;
        write(&stamp, recipe)?;
        Ok(true)
    }
}

fn module_name(program: &Program) -> String {
    format!("{}.wasm", program.name)
}

fn input_names(program: &Program) -> [String; 2] {
    ["first", "second"].map(|which| format!("{}.{which}.in", program.name))
}

/// The folder of our drivers and inputs.
fn ours() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus")
}

/// That of an empty crate which depends on the programs' packages.
fn manifest<'a>(programs: impl IntoIterator<Item = &'a Program>) -> String {
    let libraries = programs.into_iter().flat_map(Program::libraries);
    let dependencies = BTreeSet::from_iter(libraries.map(|library| {
        let (package, version) = (library.package, library.version);
        format!("{package} = {{ version = \"={version}\", default-features = false }}\n")
    }));
    let header = "[package]\nname = \"sources\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n";
    format!(
        "{header}[dependencies]\n{}",
        String::from_iter(dependencies)
    )
}

/// Gives the command's stdout.
fn run(tool: Tool, command: &mut Command) -> Result<String, Error> {
    let output = command
        .output()
        .map_err(|cause| Error::Missing(tool, cause))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Failed(tool, message.trim_end().to_owned()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::File(path.to_owned(), cause)
}

fn read(path: &Path) -> Result<String, Error> {
    fs::read_to_string(path).map_err(at(path))
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    let folder = path.parent().expect("the file is in the corpus's folder");
    fs::create_dir_all(folder).map_err(at(folder))?;
    fs::write(path, text).map_err(at(path))
}
