//! `validate`: check that test files conform strictly to the statement.

use super::Outcome;
use crate::cli::problem_options::create_name_parser;
use crate::files::walk::ProblemMatch;
use crate::problem::Problem;
use crate::testdata::import::{TestFile, TestFiles};
use crate::testdata::input;
use crate::text::{format_path, print_line};
use anyhow::{Result, ensure};
use grid_core::error::Error;
use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = create_name_parser())]
    problem: &'static dyn Problem,
    /// Inputs, or directories of tests
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(&Arguments { problem, ref paths }: &Arguments) -> Result<Outcome> {
    let TestFiles { mut tests, errors } = TestFiles::find(paths, &[problem]);
    errors.iter().for_each(|error| print_line!("{error}"));
    for test in tests.extract_if(.., |test| test.problem_match == ProblemMatch::Unselected) {
        print_line!("skipped {}: it is for another problem", format_path(&test.input));
    }
    let count = tests.len() + errors.len();
    ensure!(count > 0, "there is no test to check");
    let (mut valid_count, mut unreadable_count) = (0, errors.len());
    for TestFile { input: path, .. } in &tests {
        let file = File::open(path).map_err(Error::Read);
        let name = format_path(path);
        match file.and_then(|file| input::parse(problem, BufReader::new(file))) {
            Ok(_) => {
                valid_count += 1;
                print_line!("{name}: valid");
            }
            Err(error @ Error::Input(..)) => print_line!("{name}:{error}"),
            Err(error) => {
                unreadable_count += 1;
                print_line!("{name}: {error}");
            }
        }
    }
    print_line!("{valid_count} passed, {} failed", count - valid_count);
    ensure!(unreadable_count == 0, "{unreadable_count} of the files could not be checked");
    Ok(if valid_count == count { Outcome::Passed } else { Outcome::Failed })
}
