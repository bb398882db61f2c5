//! `pack`: write a package that a school's judge imports.

use super::Outcome;
use crate::cli::problem_options::{LocaleOption, RuleOption, create_name_parser};
use crate::export::package::{Package, dmoj, domjudge, kattis};
use crate::files::writer::OverwriteOption;
use crate::problem::{Locale, Problem};
use crate::testdata::test_set;
use crate::text::{format_count, format_path, print_line};
use anyhow::{Result, ensure};
use itertools::Itertools;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = create_name_parser())]
    problem: &'static dyn Problem,
    #[arg(long)]
    format: Format,
    /// The directory to write the package to
    #[arg(long, value_name = "DIRECTORY")]
    out: PathBuf,
    #[command(flatten)]
    rule: RuleOption,
    #[command(flatten)]
    locale: LocaleOption,
    #[command(flatten)]
    overwrite: OverwriteOption,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For Kattis and problemtools
    Kattis,
    /// One zip file for DOMjudge
    Domjudge,
    /// For DMOJ and VNOJ
    Dmoj,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (problem, directory) = (arguments.rule.apply_to(arguments.problem)?, &arguments.out);
    let locale = arguments.locale.locale;
    ensure!(
        locale == Locale::En || arguments.format == Format::Dmoj,
        "--locale {} needs --format dmoj",
        locale.as_str()
    );
    let tests = test_set::build(problem);
    let (package, instructions) = match arguments.format {
        Format::Kattis => (
            kattis::build_package(problem, &tests)?,
            kattis::format_instructions(problem, directory),
        ),
        Format::Domjudge => {
            (domjudge::build_package(problem, &tests)?, domjudge::format_instructions(problem))
        }
        Format::Dmoj => (
            dmoj::build_package(problem, &tests, locale)?,
            dmoj::format_instructions(problem, &tests),
        ),
    };
    write_package(&package, directory, &arguments.overwrite)?;
    print_line!(
        "{}: {} with {}",
        format_path(directory),
        problem.name(),
        format_count(tests.len(), "test")
    );
    if let foreign_files @ [first, ..] = &find_foreign_files(&package, directory)[..] {
        let (count, first) = (foreign_files.len(), format_path(first));
        print_line!(
            "note: a judge may also import the other files in that directory ({count}), such as {first}"
        );
    }
    print_line!("{instructions}");
    Ok(Outcome::Passed)
}

/// Writes every file of `package`, or none if any of them may not be overwritten.
fn write_package(package: &Package, directory: &Path, overwrite: &OverwriteOption) -> Result<()> {
    let writer = overwrite.protect_inputs(None::<&Path>);
    package.keys().try_for_each(|name| writer.check_file_in(directory, name))?;
    package.iter().try_for_each(|(name, contents)| writer.write_file_in(directory, name, contents))
}

fn list_directories(package: &Package, root: &Path) -> impl Iterator<Item = PathBuf> {
    package.keys().map(|name| root.join(name).with_file_name("")).unique()
}

/// Returns the files in the package's directories that are not part of it, such as the tests of an
/// older package.
fn find_foreign_files(package: &Package, root: &Path) -> Vec<PathBuf> {
    let entries = list_directories(package, root).flat_map(fs::read_dir).flatten().flatten();
    let is_in_package = |path: &PathBuf| package.keys().any(|name| root.join(name) == *path);
    entries
        .map(|entry| entry.path())
        .filter(|path| path.is_file() && !is_in_package(path))
        .sorted()
        .collect()
}
