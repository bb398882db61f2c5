//! Argument parsing. It wraps clap, so that no problem crate depends on it.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// `NAME [FILE] [--show]`, and any problem-specific options.
pub struct Command(clap::Command);

impl Command {
    /// Creates a command whose help starts with `about` and ends with `format_help`.
    pub fn new(
        name: &'static str,
        version: &'static str,
        about: &'static str,
        format_help: &'static str,
    ) -> Command {
        let file = Arg::new("file").value_name("FILE").value_parser(value_parser!(PathBuf));
        let show = Arg::new("show").long("show").action(ArgAction::SetTrue);
        let command =
            clap::Command::new(name).version(version).about(about).after_help(format_help);
        Command(command.args([
            file.help("The input file; standard input if absent or `-`"),
            show.help("Draw the answer with an explanation"),
        ]))
    }

    /// Adds `--NAME VALUE`, whose value is parsed as a `T`.
    pub fn with_option<T>(
        self,
        name: &'static str,
        value_name: &'static str,
        default: &'static str,
        help: &'static str,
    ) -> Command
    where
        T: FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
    {
        let option = Arg::new(name).long(name).value_name(value_name).default_value(default);
        Command(self.0.arg(option.help(help).value_parser(|text: &str| text.parse::<T>())))
    }

    /// Adds `--NAME VALUE` with fixed `choices`, each `(text, value, help)`. The first is the default.
    pub fn with_choice<T: Copy + Send + Sync>(
        self,
        name: &'static str,
        value_name: &'static str,
        choices: &'static [(&str, T, &str)],
        help: &'static str,
    ) -> Command {
        let values = choices.iter().map(|&(text, _, help)| PossibleValue::new(text).help(help));
        let parser = PossibleValuesParser::new(values).map(|argument| {
            choices
                .iter()
                .find(|(text, ..)| *text == argument)
                .expect("clap accepts only the listed choices")
                .1
        });
        let option = Arg::new(name).long(name).value_name(value_name).default_value(choices[0].0);
        Command(self.0.arg(option.help(help).value_parser(parser)))
    }

    /// Parses this process's arguments. Exits on a usage error, `--help` or `--version`.
    pub fn parse(self) -> Arguments {
        Arguments { matches: self.0.get_matches() }
    }
}

/// The parsed arguments of a binary.
pub struct Arguments {
    matches: ArgMatches,
}

impl Arguments {
    /// Returns the value of an option that [`Command::with_option`] or [`Command::with_choice`]
    /// added.
    ///
    /// # Panics
    /// If the command has no option of that name and type.
    pub fn get<T: Clone + Send + Sync + 'static>(&self, name: &str) -> T {
        self.matches.get_one::<T>(name).expect("every option has a default").clone()
    }

    pub(crate) fn get_input_path(&self) -> Option<&Path> {
        self.matches
            .get_one::<PathBuf>("file")
            .map(PathBuf::as_path)
            .filter(|path| *path != Path::new("-"))
    }

    pub(crate) fn is_show_enabled(&self) -> bool {
        self.matches.get_flag("show")
    }
}
