//! `cargo xtask`: runs `check-samples`, and forwards every other command to its package.

mod check_samples;
mod tools;

use anyhow::Result;
use check_samples::FORCE_PASS_VARIABLE;
use clap::builder::PossibleValuesParser;
use clap::{Command, arg};
use itertools::Itertools;
use std::env;
use std::process::ExitCode;
use xtask::report::to_exit_code;
use xtask::{process, workspace};

fn main() -> ExitCode {
    dispatch_command().unwrap_or_else(|error| to_exit_code(Err(error)))
}

fn dispatch_command() -> Result<ExitCode> {
    let arguments = env::args_os().skip(1).collect_vec();
    if let Some(mut command) = tools::create_forwarding_command(&arguments) {
        return process::exec(&mut command);
    }
    let problems = workspace::list_problems()?;
    let matches = create_parser(&problems).get_matches();
    if env::var_os(FORCE_PASS_VARIABLE).is_none_or(|value| value != "1") {
        // Restarts with the variable set: insta has no API for it, and `env::set_var` is unsafe.
        let mut xtask = std::process::Command::new(env::current_exe()?);
        return process::exec(xtask.args(arguments).env(FORCE_PASS_VARIABLE, "1"));
    }
    let selected_problem = matches.subcommand().and_then(|(_, matches)| matches.get_one("PROBLEM"));
    Ok(to_exit_code(check_samples::check_samples(&problems, selected_problem)))
}

/// A forwarded command parses its own arguments, so it is declared here only for the help text.
fn create_parser(problems: &[String]) -> Command {
    let check_samples =
        Command::new("check-samples").about("Run the fixtures through our binaries").arg(
            arg!([PROBLEM] "The problem to check [default: all]")
                .value_parser(PossibleValuesParser::new(problems)),
        );
    Command::new("xtask")
        .bin_name("cargo xtask")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Check, bundle, benchmark and judge solutions of the problems")
        .after_help(
            "The exit status is 0 if all checks passed, 1 if one failed, and 2 if the command could not run.",
        )
        .subcommand(check_samples)
        .subcommands(tools::FORWARDED_COMMANDS.map(|(name, _, about)| Command::new(name).about(about)))
        .subcommand_required(true)
        .arg_required_else_help(true)
}
