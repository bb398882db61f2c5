//! `stress`: search for an input on which a program fails, shrink it, and diagnose the failure.

mod arguments;

pub use self::arguments::Arguments;
use super::Outcome;
use crate::diagnostics::Diagnoser;
use crate::diagnostics::reduce::{find_small_substitute, reduce};
use crate::diagnostics::report::{Screen, format_report};
use crate::files::writer::Writer;
use crate::grading::failure::Failure;
use crate::grading::search::{SearchResult, find_first_failure};
use crate::grading::submission::{Evaluation, Rejection, TestPolicy, grade_submission};
use crate::language::Submission;
use crate::sandbox::limits::MEGABYTE;
use crate::sandbox::policy::Sandbox;
use crate::testdata::test_set::Test;
use crate::testdata::{random_inputs, user_input};
use crate::text::{create_spinner, format_count, format_path, print_line};
use anyhow::{Result, bail, ensure};
use clap::ArgMatches;
use indicatif::ProgressBar;
use itertools::{Itertools, chain};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// With `--skip-fixtures`, an accepted program is reviewed on this many generated inputs.
const MAX_REVIEW_INPUTS: usize = 40;

/// Above this memory limit, the few megabytes of an inexact measurement cannot change a verdict.
const MAX_EXACT_MEMORY_LIMIT: u64 = 32 * MEGABYTE;

pub fn run(arguments: &Arguments, matches: &ArgMatches) -> Result<Outcome> {
    let options = &arguments.judging;
    let mut settings = options.create_settings(options.rule.apply_to(arguments.problem)?)?;
    settings.limits.is_memory_exact = settings.limits.memory < MAX_EXACT_MEMORY_LIMIT;
    let submission = Submission::parse(&arguments.file)?;
    let input_files =
        chain!(&arguments.input, &arguments.first).map(PathBuf::as_path).collect_vec();
    let writer =
        arguments.overwrite.protect_inputs(chain!(submission.list_paths(), input_files.clone()));
    if let Some(path) = arguments.get_save_file() {
        writer.check_file(path)?;
    }
    let read_test = |path: &&Path| user_input::read_test(settings.problem, path);
    let mut tests: Vec<_> = input_files.iter().map(read_test).try_collect()?;
    if arguments.input.is_empty() && !arguments.skip_fixtures {
        tests.extend_from_slice(settings.test_set());
    }

    let progress = create_spinner("compiling and testing");
    // The program is the user's own, so it may run where it cannot be confined.
    let host = options.create_host(Sandbox::new(&input_files).ok().filter(|_| !options.no_sandbox));
    let policy = TestPolicy::StopAtFirstFailure(&progress);
    let (evaluation, checked_build) = rayon::join(
        || grade_submission(&submission, &host, &settings, &tests, policy),
        || host.compiler.build_with_checks(submission.source()?),
    );
    let evaluation = match evaluation {
        Ok(evaluation) => evaluation,
        Err(rejection @ Rejection::SourceTooLarge { .. }) => {
            progress.finish_and_clear();
            print_line!("{}: {rejection}", rejection.get_verdict());
            return Ok(Outcome::Failed);
        }
        Err(Rejection::CompileError(error)) => {
            bail!("cannot compile `{}`: {error}", format_path(submission.list_paths()[0]))
        }
        Err(Rejection::InternalError(error)) => return Err(error),
    };
    let diagnoser = Diagnoser::with_build(&evaluation.judge, checked_build);
    StressRun { arguments, matches, writer, input_files, tests: &tests, diagnoser, progress }
        .finish(&evaluation)
}

/// The state of the command once the tests have run.
struct StressRun<'a> {
    arguments: &'a Arguments,
    matches: &'a ArgMatches,
    writer: Writer,
    /// The user's own inputs, which are the first of `tests`.
    input_files: Vec<&'a Path>,
    tests: &'a [Test],
    diagnoser: Diagnoser<'a>,
    progress: ProgressBar,
}

impl StressRun<'_> {
    /// Reports the failing test, or else continues with generated inputs.
    fn finish(&self, Evaluation { judge, results, failure }: &Evaluation) -> Result<Outcome> {
        if let Some((failure, (test, _))) = failure.clone().zip(results.first()) {
            let file = self
                .tests
                .element_offset(test)
                .and_then(|index| self.input_files.get(index))
                .copied();
            let noun = if file.is_some() { "file" } else { "test" };
            return self.report_failure(failure, &format!("{noun} {}", test.name), file);
        }

        self.progress.set_message("all passed so far");
        let Arguments { seed, seconds, ref input, .. } = *self.arguments;
        let generate = |index| random_inputs::generate(judge.settings.problem, seed, index);
        let (duration, start) =
            (if input.is_empty() { seconds } else { Duration::ZERO }, Instant::now());
        let has_time = |index| start.elapsed() < duration || index == 0 && !duration.is_zero();
        let SearchResult { passed_count, failure } = find_first_failure(
            judge,
            |index| has_time(index).then(|| generate(index)),
            &self.progress,
        )?;
        let elapsed = start.elapsed();
        let format_name = |index| format!("generated input {}", index + 1);
        if let Some(failure) = failure {
            return self.report_failure(failure, &format_name(passed_count), None);
        }
        ensure!(
            self.tests.len() + passed_count > 0,
            "no input was tried: --seconds is 0 with --skip-fixtures"
        );

        self.progress.set_message("accepted; trying the checked build and other line endings");
        let create_test = |index| Test::standalone(format_name(index), generate(index), index);
        let diagnostics = self.diagnoser.review(&match self.tests {
            [] => (0..passed_count.min(MAX_REVIEW_INPUTS)).map(create_test).collect(),
            tests => tests.to_vec(),
        })?;
        self.progress.finish_and_clear();
        print_line!("accepted: {}", self.format_counts(passed_count, elapsed));
        diagnostics.iter().for_each(|diagnostic| print_line!("{diagnostic}"));
        Ok(Outcome::Passed)
    }

    fn format_counts(&self, generated_count: usize, elapsed: Duration) -> String {
        let tested = match (self.input_files.len(), self.tests.len() - self.input_files.len()) {
            (0, tests) => format_count(tests, "test"),
            (files, 0) => format_count(files, "file"),
            (files, tests) => {
                format!("{}, {}", format_count(files, "file"), format_count(tests, "test"))
            }
        };
        if generated_count == 0 {
            return format!("{tested} and no generated inputs");
        }
        let (generated, seconds) =
            (format_count(generated_count, "generated input"), elapsed.as_secs_f64());
        let rate = generated_count as f64 / seconds;
        format!("{tested}, then {generated} in {seconds:.1} s, {rate:.0} a second")
    }

    /// `file` is the user's own input that failed, if one did.
    fn report_failure(
        &self,
        failure: Failure,
        origin: &str,
        file: Option<&Path>,
    ) -> Result<Outcome> {
        let (judge, &Arguments { seed, shrink_seconds, .. }) =
            (self.diagnoser.judge, self.arguments);
        self.progress.set_message(format!("{}; shrinking", failure.result.verdict));
        let original = failure.input.to_string();
        let failure = reduce(judge, failure, shrink_seconds, &self.progress)?;
        if file.is_none()
            && let Some((index, small)) =
                find_small_substitute(judge, &failure, seed, shrink_seconds, &self.progress)?
        {
            return self.report_failure(
                small,
                &format!("small generated input {}", index + 1),
                None,
            );
        }
        let diagnostics = self.diagnoser.explain(&failure)?;
        self.progress.finish_and_clear();

        // Shrinking may simplify cells and leave the length unchanged.
        let text = failure.input.to_string();
        let shrunk = if text == original {
            String::new()
        } else {
            format!(", shrunk from {}", original.len())
        };
        print_line!("{} on {} bytes ({origin}{shrunk})\n", failure.format_headline(), text.len());
        print_line!("{}\n", format_report(&failure, &diagnostics, Screen::from_stdout())?);

        let saved_path = match (self.arguments.get_save_file(), file) {
            (None, Some(file)) if text == original => file.into(),
            (chosen, _) => {
                let path = chosen.map_or_else(|| self.find_unused_path(), Into::into);
                self.writer.write_file(&path, text.as_bytes())?;
                print_line!("saved: {}", format_path(&path));
                path
            }
        };
        print_line!("repeat: {}", arguments::format_repeat_command(self.matches));
        print_line!(
            "after a fix: {}",
            arguments::format_retry_command(self.matches, self.arguments, &saved_path)
        );
        Ok(Outcome::Failed)
    }

    fn find_unused_path(&self) -> PathBuf {
        let (directory, name) =
            (self.arguments.save.clone().unwrap_or_default(), self.arguments.problem.name());
        let mut paths = (1..).map(|number| directory.join(format!("{name}-{number}.in")));
        paths.find(|path| fs::symlink_metadata(path).is_err()).expect("the range is unbounded")
    }
}
