//! The flags that say how a user's program is built and run.

use std::ffi::OsString;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use spillway_harness::{
    Benchmark, Error, Input, Inputs, Loaded, OptionKey, OptionUse, ProgramOptions, ProgramSettings,
    Subject,
};
use spillway_ir::MachineKind;

#[derive(Debug, Args)]
pub(crate) struct ProgramFlags {
    /// Skip the passes before allocation
    #[arg(long, global = true)]
    pub(crate) no_opt: bool,
    /// What programs read: `first` or `second` of a program's two inputs, a bundled program's `long`
    /// one, a file, or `-` for stdin [default: first, or stdin for a program of your own]
    #[arg(long, global = true)]
    pub(crate) input: Option<Input>,
    #[command(flatten)]
    options: OptionFlags,
}

impl ProgramFlags {
    pub(crate) fn options(&self) -> &ProgramOptions {
        &self.options.0
    }

    /// They override those of any file.
    pub(crate) fn settings(&self) -> ProgramSettings {
        ProgramSettings {
            input: self.input.clone(),
            options: self.options().clone(),
            ..ProgramSettings::default()
        }
    }

    pub(crate) fn is_optimised(&self) -> bool {
        !self.no_opt
    }

    /// The program as allocators receive it.
    pub(crate) fn prepare(
        &self,
        benchmark: &Benchmark,
        kind: MachineKind,
    ) -> Result<Loaded, Error> {
        let mut loaded = Loaded::for_machine(&benchmark.source, benchmark.options(), kind)?;
        OptionUse::require([&loaded.option_use])?;
        loaded.prepare(!self.no_opt)?;
        Ok(loaded)
    }

    /// The same, once it has run for its profile.
    pub(crate) fn subject(
        &self,
        benchmark: &Benchmark,
        kind: MachineKind,
    ) -> Result<Subject, Error> {
        Subject::new(
            self.prepare(benchmark, kind)?,
            &benchmark.input(),
            &mut Inputs::default(),
        )
    }

    /// The flags that give those of its options that are to be kept.
    pub(crate) fn spell_options(
        &self,
        keep: impl Fn(OptionKey) -> bool,
    ) -> impl Iterator<Item = String> {
        let values = self.options().values(|path| path.display().to_string());
        values
            .into_iter()
            .filter(move |it| keep(it.0))
            .map(|(key, value)| match key {
                _ if key.is_flag() => format!("--{}", key.name()),
                _ => format!("--{}={value}", key.name()),
            })
    }
}

/// These derive from [`OptionKey::ALL`].
#[derive(Debug, Default)]
struct OptionFlags(ProgramOptions);

impl Args for OptionFlags {
    fn augment_args(command: Command) -> Command {
        command.args(OptionKey::ALL.map(|(key, name, value, help)| {
            let flag = Arg::new(name)
                .long(name)
                .help(help)
                .help_heading("Your own programs")
                .global(true);
            let action = if key.is_list() {
                ArgAction::Append
            } else {
                ArgAction::Set
            };
            let valued = flag.clone().value_name(value).action(action);
            match key {
                _ if key.is_flag() => flag.action(ArgAction::SetTrue),
                OptionKey::Define => valued.short('D'),
                OptionKey::Include => valued.short('I'),
                OptionKey::ExpectExit => valued.allow_negative_numbers(true),
                OptionKey::Invoke => valued.num_args(1..).allow_negative_numbers(true),
                OptionKey::Args | OptionKey::Cflags | OptionKey::SimInput => {
                    valued.allow_hyphen_values(true)
                }
                _ => valued,
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OptionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for (key, name, ..) in OptionKey::ALL {
            for value in matches.get_raw(name).into_iter().flatten() {
                let value = value.to_string_lossy();
                self.0.add(key, &value, Path::new("")).map_err(|error| {
                    clap::Error::raw(
                        ErrorKind::ValueValidation,
                        format!("invalid value '{value}' for '--{name}': {error}"),
                    )
                })?;
            }
        }
        Ok(())
    }
}

/// Turns each word after `--` into a flag, since clap has no global positional argument.
pub(crate) fn flag_trailing_words(mut words: Vec<OsString>) -> Vec<OsString> {
    if let Some(at) = words.iter().position(|word| word == "--") {
        words.remove(at);
        for word in &mut words[at..] {
            let value = std::mem::replace(word, format!("--{}=", OptionKey::Args.name()).into());
            word.push(value);
        }
    }
    words
}
