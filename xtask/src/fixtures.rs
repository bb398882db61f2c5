//! Finds fixtures, and checks a program's output against them. See `fixtures/README.md`.

use crate::workspace;
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use std::fs;
use std::path::PathBuf;
use std::process::Output;
use std::time::Duration;

/// The timeout for one run. It is far longer than any fixture needs, even on a loaded machine.
pub const FIXTURE_TIMEOUT: Duration = Duration::from_mins(1);

/// The number of bytes of each output that a mismatch error quotes.
const EXCERPT_BYTES: usize = 24;

/// The kind of a fixture, which its directory determines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixtureKind {
    /// Exactly the statement's format, within its limits.
    Judge,
    /// Valid for our binaries only.
    Extended,
    /// Must be rejected.
    Invalid,
}

/// An `.in` file, with the `.out` and `.args` files of the same stem.
pub struct Fixture {
    /// Determines how [`Fixture::check_output`] checks a run.
    pub kind: FixtureKind,
    /// The path relative to `fixtures`, with `/` as separator and no extension.
    pub name: String,
    /// The path of the `.in` file, which may not exist.
    pub input_path: PathBuf,
}

impl Fixture {
    /// Returns the fixtures of `problem`. An `.out` or `.args` without its `.in` is included, so
    /// that it is reported as a failure.
    pub fn find_all(problem: &str) -> Result<Vec<Fixture>> {
        let is_fixture_file = |path: &&PathBuf| {
            ["in", "out", "args"]
                .iter()
                .any(|extension| path.extension() == Some(extension.as_ref()))
        };
        let mut fixtures = Vec::new();
        for (kind, subdirectory) in [
            (FixtureKind::Judge, ""),
            (FixtureKind::Extended, "/extended"),
            (FixtureKind::Invalid, "/invalid"),
        ] {
            let directory = format!("{problem}{subdirectory}");
            let paths =
                workspace::list_directory(&workspace::get_fixtures_directory().join(&directory))?;
            let input_paths =
                paths.iter().filter(is_fixture_file).map(|path| path.with_extension("in"));
            for input_path in input_paths.sorted().dedup() {
                let stem = input_path.file_stem().unwrap_or_default().display();
                fixtures.push(Fixture { kind, name: format!("{directory}/{stem}"), input_path });
            }
        }
        Ok(fixtures)
    }

    /// Returns the fixtures of kind [`FixtureKind::Judge`], and fails if there are none.
    pub fn find_in_judge_format(problem: &str) -> Result<Vec<Fixture>> {
        let mut fixtures = Fixture::find_all(problem)?;
        fixtures.retain(|fixture| fixture.kind == FixtureKind::Judge);
        ensure!(!fixtures.is_empty(), "{problem} has no fixtures in the judge's format");
        Ok(fixtures)
    }

    /// Returns the command-line arguments in the `.args` file, if there is one.
    pub fn read_arguments(&self) -> Result<Vec<String>> {
        if !self.input_path.with_extension("args").exists() {
            return Ok(Vec::new());
        }
        let text = String::from_utf8(self.read_file("args")?)?;
        Ok(text.split_whitespace().map(String::from).collect())
    }

    /// Checks that a run rejected an invalid fixture, or printed a valid one's `.out` byte for byte.
    pub fn check_output(&self, output: &Output) -> Result<()> {
        let status = output.status;
        if self.kind == FixtureKind::Invalid {
            ensure!(
                status.code() == Some(1),
                "expected exit status 1 for invalid input, got {status}"
            );
            return Ok(());
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(status.success(), "{status}: {}", stderr.trim_end());
        compare_bytes(&self.read_file("out")?, &output.stdout)
    }

    fn read_file(&self, extension: &str) -> Result<Vec<u8>> {
        fs::read(self.input_path.with_extension(extension))
            .with_context(|| format!("cannot read {}.{extension}", self.name))
    }
}

/// On a mismatch, the error quotes both outputs from the first byte that differs.
fn compare_bytes(expected: &[u8], actual: &[u8]) -> Result<()> {
    if expected == actual {
        return Ok(());
    }
    let offset = expected.iter().zip(actual).take_while(|(left, right)| left == right).count();
    let line = 1 + expected[..offset].iter().filter(|&&byte| byte == b'\n').count();
    let column = 1 + expected[..offset].iter().rev().take_while(|&&byte| byte != b'\n').count();
    let [expected, actual] = [expected, actual].map(|output| match &output[offset..] {
        [] => "the end of the output".into(),
        suffix => format!("`{}`", suffix[..suffix.len().min(EXCERPT_BYTES)].escape_ascii()),
    });
    bail!("wrong answer at line {line}, column {column}: expected {expected}, found {actual}")
}
