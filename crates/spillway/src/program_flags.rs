//! The flags that say how a user's program is built and run. They derive from [`Key::ALL`].

use std::ffi::OsString;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use spillway_harness::{Key, ProgramOptions};

#[derive(Debug, Default)]
pub(crate) struct ProgramFlags(pub(crate) ProgramOptions);

impl Args for ProgramFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Key::ALL.map(|(key, name, value, help)| {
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
                Key::Define => valued.short('D'),
                Key::ExpectExit => valued.allow_negative_numbers(true),
                Key::Invoke => valued.num_args(1..).allow_negative_numbers(true),
                Key::Args | Key::Cflags | Key::SimInput => valued.allow_hyphen_values(true),
                _ => valued,
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ProgramFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for (key, name, ..) in Key::ALL {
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

/// The flags that give these options.
pub(crate) fn spell(options: &ProgramOptions) -> impl Iterator<Item = String> {
    let values = options.values(|path| path.display().to_string());
    values.into_iter().map(|(key, value)| match key {
        _ if key.is_flag() => format!("--{}", key.name()),
        _ => format!("--{}={value}", key.name()),
    })
}

/// Turns each word after `--` into a flag, since clap has no global positional argument.
pub(crate) fn flag_trailing_words(mut words: Vec<OsString>) -> Vec<OsString> {
    if let Some(at) = words.iter().position(|word| word == "--") {
        words.remove(at);
        for word in &mut words[at..] {
            let value = std::mem::replace(word, format!("--{}=", Key::Args.name()).into());
            word.push(value);
        }
    }
    words
}
