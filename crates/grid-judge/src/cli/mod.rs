//! One module for each command, and the `main` that dispatches to them.

mod editorial;
pub mod generate;
pub(crate) mod grade;
mod judge_options;
mod pack;
pub mod problem_options;
mod statement;
mod stress;
mod validate;

use crate::text;
use anyhow::{Context, Result};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use std::io::Write;
use std::process::ExitCode;

/// Judge solutions of fuku11g, bcbom and kaktus
#[derive(Parser)]
#[command(name = "grid-judge", version, args_override_self = true)]
#[command(after_help = "The exit status is 0 if all passed, 1 if a program or input failed, and \
                        2 if an error prevented a result.")]
enum Command {
    /// Print a problem's statement and its sample
    Statement(statement::Arguments),
    /// Explain how to solve a problem, or print a short solution
    Editorial(editorial::Arguments),
    /// Search for an input on which a program fails, and shrink it
    Stress(stress::Arguments),
    /// Compute the verdicts and scores of one program or a whole class
    Grade(grade::Arguments),
    /// Check that test files strictly follow the statement's format and limits
    Validate(validate::Arguments),
    /// Print a valid input
    Generate(generate::Request),
    /// Write the statement and the test set as a package for a judge
    Pack(pack::Arguments),
    /// The child process of a `Runner`, which starts and measures programs
    #[command(hide = true)]
    Supervise,
}

/// The result of a command that completed without an error: exit status 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Passed,
    Failed,
}

/// Parses the command line, and runs the command that it names.
pub fn main() -> ExitCode {
    match run_command(&Command::command().get_matches()).and_then(check_stdout) {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::FAILURE,
        Err(error) => {
            // `eprintln!` would panic if standard error is a terminal that has been closed.
            _ = writeln!(anstream::stderr(), "error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Returns `outcome`, unless a write to standard output failed while the command ran.
fn check_stdout(outcome: Outcome) -> Result<Outcome> {
    text::take_write_error().map_or(Ok(outcome), Err).context("cannot write to standard output")
}

fn run_command(matches: &ArgMatches) -> Result<Outcome> {
    match Command::from_arg_matches(matches)? {
        Command::Statement(arguments) => statement::run(&arguments),
        Command::Editorial(arguments) => editorial::run(&arguments),
        Command::Stress(arguments) => stress::run(&arguments, matches),
        Command::Grade(arguments) => grade::run(&arguments),
        Command::Validate(arguments) => validate::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Pack(arguments) => pack::run(&arguments),
        Command::Supervise => crate::sandbox::supervisor::serve().map(|()| Outcome::Passed),
    }
}
