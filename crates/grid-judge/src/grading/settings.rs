//! How the submissions to one problem are judged.

use super::file_io::FileNames;
use crate::problem::Problem;
use crate::sandbox::limits::{JudgeLimits, MEGABYTE};
use crate::testdata::input::Input;
use crate::testdata::test_set::{self, Test};
use anyhow::Result;
use grid_core::submission::MAX_SOURCE_BYTES;
use std::sync::OnceLock;

/// Twenty times the longest expected output.
pub(crate) const DEFAULT_OUTPUT_MEGABYTES: u64 = 4;

/// A problem with its limits and its I/O convention.
pub struct Settings {
    pub(crate) problem: &'static dyn Problem,
    /// The problem's, unless options override them.
    pub limits: JudgeLimits,
    /// The files that a program may use instead of its standard streams.
    pub(crate) file_names: Option<FileNames>,
    test_set: OnceLock<Vec<Test>>,
}

impl Settings {
    /// `file_options` are the values of `--files`.
    pub fn new(problem: &'static dyn Problem, file_options: &[String]) -> Result<Settings> {
        let spec = problem.spec();
        let limits = JudgeLimits {
            time: spec.time_limit,
            memory: spec.memory_limit_megabytes * MEGABYTE,
            output: DEFAULT_OUTPUT_MEGABYTES * MEGABYTE,
            source: MAX_SOURCE_BYTES,
            is_memory_exact: true,
        };
        let file_names =
            (!file_options.is_empty()).then(|| FileNames::parse(problem, file_options));
        Ok(Settings {
            problem,
            limits,
            file_names: file_names.transpose()?,
            test_set: OnceLock::new(),
        })
    }

    /// The problem's test set, built on first use.
    pub fn test_set(&self) -> &[Test] {
        // Not `get_or_init`: while it waits for rayon, this thread may steal a task that re-enters.
        if self.test_set.get().is_none() {
            let _ = self.test_set.set(test_set::build(self.problem));
        }
        self.test_set.wait()
    }

    pub(crate) fn get_sample(&self) -> &Input {
        &self.test_set()[0].input
    }
}
