//! The grading pipeline that every command uses: size check, compilation, and test runs.

use super::failure::Failure;
use super::host::Host;
use super::judge::Judge;
use super::scoring_run::run_for_score;
use super::search::{SearchResult, find_first_failure};
use super::verdict::{TestResult, Verdict};
use super::{Settings, self_test};
use crate::language::Submission;
use crate::language::compile_error::CompileError;
use crate::testdata::test_set::Test;
use anyhow::Result;
use indicatif::ProgressBar;
use itertools::Itertools;

use std::fmt;

/// Which tests [`grade_submission`] runs.
#[derive(Clone, Copy)]
pub enum TestPolicy<'a> {
    /// Every test that can change the score.
    FullScore,
    /// The tests up to the first failure, each counted on this progress bar.
    StopAtFirstFailure(&'a ProgressBar),
}

/// A submission that compiled, with its test results.
pub struct Evaluation<'a> {
    /// Runs the compiled program on further inputs.
    pub judge: Judge<'a>,
    /// In test order, without skipped tests. [`TestPolicy::StopAtFirstFailure`] records only the
    /// failing test.
    pub results: Vec<(&'a Test, TestResult)>,
    /// The first failing test, which gives the verdict.
    pub failure: Option<Failure>,
}

/// Why a submission has no test results.
#[derive(Debug)]
pub enum Rejection {
    /// The source exceeds the size limit.
    SourceTooLarge {
        /// In bytes, with CRLF line endings.
        size: usize,
        /// In bytes.
        limit: usize,
    },
    /// The compiler rejected the source, but accepts the self-test.
    CompileError(CompileError),
    /// The judge or the host failed, so the submission gets no score.
    InternalError(anyhow::Error),
}

/// Checks the size of `submission`, compiles it, and runs it on `tests`.
pub fn grade_submission<'a>(
    submission: &Submission,
    host: &'a Host,
    settings: &'a Settings,
    tests: &'a [Test],
    policy: TestPolicy,
) -> Result<Evaluation<'a>, Rejection> {
    let limit = settings.limits.source;
    if let Some(source) = submission.source().filter(|source| source.size > limit) {
        return Err(Rejection::SourceTooLarge { size: source.size, limit });
    }
    let executable = submission.build(&host.compiler, Some(settings.limits.memory));
    if let Some(source) = submission.source()
        && executable.as_ref().is_err_and(|error| error.is::<CompileError>())
    {
        self_test::build(host, source.language)?;
    }
    let judge = Judge::new(executable?, host, settings)?;
    let (results, failure) = match policy {
        TestPolicy::FullScore => {
            let results = run_for_score(&judge, tests)?;
            let first = results.iter().find(|(_, result)| result.is_failure());
            let failure =
                first.map(|(test, result)| Failure::measure(&judge, &test.input, result.clone()));
            let failure = failure.transpose()?;
            (results, failure)
        }
        TestPolicy::StopAtFirstFailure(progress) => {
            let get_input = |index: usize| Some(tests.get(index)?.input.clone());
            let SearchResult { passed_count, failure } =
                find_first_failure(&judge, get_input, progress)?;
            let results =
                failure.iter().map(|failure| (&tests[passed_count], failure.result.clone()));
            (results.collect_vec(), failure)
        }
    };
    Ok(Evaluation { judge, results, failure })
}

impl Rejection {
    /// Returns the verdict that results show.
    pub fn get_verdict(&self) -> Verdict {
        match self {
            Rejection::SourceTooLarge { .. } => Verdict::SourceLimit,
            Rejection::CompileError(_) => Verdict::CompileError,
            Rejection::InternalError(_) => Verdict::InternalError,
        }
    }

    /// Returns the reason on one line. `Display` gives the full text.
    pub fn summarize(&self) -> String {
        match self {
            Rejection::CompileError(error) => error.summarize(),
            _ => self.to_string(),
        }
    }
}

impl From<anyhow::Error> for Rejection {
    fn from(error: anyhow::Error) -> Rejection {
        error.downcast().map_or_else(Rejection::InternalError, Rejection::CompileError)
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Rejection::SourceTooLarge { size, limit } => {
                write!(
                    f,
                    "the source has {size} bytes with CRLF line endings; the limit is {limit}"
                )
            }
            Rejection::CompileError(error) => error.fmt(f),
            Rejection::InternalError(error) => write!(f, "{error:#}"),
        }
    }
}
