//! `cargo xtask bundle`.

use anyhow::{Context, Result};
use bundle::{Compiler, create_submission};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use grid_core::submission::source_size;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};
use xtask::report::{Outcome, print_line, to_exit_code};
use xtask::workspace;

/// Write a one-file submission, and verify it
#[derive(Parser)]
#[command(bin_name = "cargo xtask bundle")]
struct Arguments {
    /// The problem to bundle [default: all]
    #[arg(value_parser = PossibleValuesParser::new(workspace::list_problems().unwrap_or_default()))]
    problem: Option<String>,

    /// The compiler to verify it with
    #[arg(long, value_name = "PATH", default_value = "rustc")]
    rustc: PathBuf,
}

fn main() -> ExitCode {
    to_exit_code(write_submissions(Arguments::parse()))
}

fn write_submissions(Arguments { problem, rustc }: Arguments) -> Result<Outcome> {
    let compiler = Compiler::from_path(&rustc)?;
    let mut outcome = Outcome::Passed;
    for problem in problem.map_or_else(workspace::list_problems, |name| Ok(vec![name]))? {
        let path = workspace::create_output_directory("submissions")?.join(format!("{problem}.rs"));
        // Deleted first, so that a failure leaves no stale submission.
        if path.exists() {
            fs::remove_file(&path)?;
        }
        let directory = tempfile::tempdir()?;
        let verified = create_submission(&problem).and_then(|source| {
            compiler.verify_submission(&problem, &source, directory.path()).map(|_| source)
        });
        match verified {
            Ok(source) => {
                let name = path.strip_prefix(env::current_dir()?).unwrap_or(&path).display();
                fs::write(&path, &source).with_context(|| format!("cannot write {name}"))?;
                print_line(format!("{name}  {} bytes with CRLF", source_size(source.as_bytes())))?;
            }
            Err(error) => {
                eprintln!("error: {problem}: {error:#}");
                outcome = Outcome::Failed;
            }
        }
    }
    Ok(outcome)
}
