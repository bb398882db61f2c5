//! The command line of `stress`, and the commands that its report suggests.

use crate::cli::judge_options::{JudgeOptions, parse_seconds};
use crate::cli::problem_options::create_name_parser;
use crate::files::writer::OverwriteOption;
use crate::grading::SOLUTION_HELP;
use crate::problem::Problem;

use crate::text::quote_for_shell;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};
use itertools::{Itertools, chain};
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Args)]
pub struct Arguments {
    #[arg(value_parser = create_name_parser())]
    pub problem: &'static dyn Problem,
    #[arg(help = SOLUTION_HELP)]
    pub file: String,
    /// Try only these inputs, in any form that the solvers read
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["first", "seed", "seconds", "skip_fixtures"])]
    pub input: Vec<PathBuf>,
    /// Try this input first, and then everything else; may be repeated
    #[arg(long, value_name = "FILE")]
    pub first: Vec<PathBuf>,
    /// The same seed tries the same inputs in the same order
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// How long to try generated inputs
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_seconds)]
    pub seconds: Duration,
    /// How long to shrink a failure
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_seconds)]
    pub shrink_seconds: Duration,
    /// Try only generated inputs, and not the test set
    #[arg(long)]
    pub skip_fixtures: bool,
    /// The file or directory for the failing input [default: PROBLEM-N.in]
    #[arg(long, value_name = "PATH")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: OverwriteOption,
    #[command(flatten)]
    pub judging: JudgeOptions,
}

impl Arguments {
    /// The value of `--save`, unless it is a directory.
    pub fn get_save_file(&self) -> Option<&Path> {
        self.save.as_deref().filter(|path| !path.is_dir())
    }
}

/// Returns the command that finds the same failure again.
pub fn format_repeat_command(matches: &ArgMatches) -> String {
    // The file that these options name already exists when the command is repeated.
    rebuild_command_line(matches, &["save", "force"])
}

/// Returns the command that tries the input at `saved`, and then everything else.
pub fn format_retry_command(matches: &ArgMatches, arguments: &Arguments, saved: &Path) -> String {
    let saved = saved.trim_prefix(env::current_dir().unwrap_or_default());
    let given = chain!(&arguments.input, &arguments.first).map(PathBuf::as_path);
    let first =
        chain!([saved], given).unique().map(|path| format_option("first", path.as_os_str()));
    let command =
        rebuild_command_line(matches, &["save", "force", "input", "first", "skip_fixtures"]);
    chain!([command], first).join(" ")
}

/// Rebuilds the command line without `omitted_ids`, with the positional arguments first.
fn rebuild_command_line(matches: &ArgMatches, omitted_ids: &[&str]) -> String {
    let matches = matches.subcommand_matches("stress").unwrap_or(matches);
    let is_kept = |argument: &&Arg| {
        let id = argument.get_id().as_str();
        matches.value_source(id) == Some(ValueSource::CommandLine) && !omitted_ids.contains(&id)
    };
    let format_argument = |argument: &Arg| {
        let values = matches.get_raw(argument.get_id().as_str()).into_iter().flatten();
        let format_value = |value| match argument.get_long() {
            None => quote_for_shell(value),
            Some(name) if !argument.get_action().takes_values() => format!("--{name}"),
            Some(name) if argument.is_require_equals_set() => {
                format!("--{name}={}", quote_for_shell(value))
            }
            Some(name) => format_option(name, value),
        };
        values.map(format_value).collect_vec()
    };
    let program = quote_for_shell(&env::args_os().next().unwrap_or_default());
    let command = Arguments::augment_args(Command::new("stress"));
    format!(
        "{program} stress {}",
        command.get_arguments().filter(is_kept).flat_map(format_argument).join(" ")
    )
}

fn format_option(name: &str, value: &OsStr) -> String {
    let separator = if value.as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
    format!("--{name}{separator}{}", quote_for_shell(value))
}
