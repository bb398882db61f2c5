//! Grades one submitted file on one problem.

use super::single;
use crate::diagnostics;
use crate::grading::Settings;
use crate::grading::grade::Grade;
use crate::grading::host::Host;
use crate::grading::submission::{Rejection, TestPolicy, grade_submission};
use crate::language::Submission;
use crate::submissions::Class;
use crate::submissions::assignment::Grader;
use crate::submissions::file::SubmittedFile;
use crate::submissions::results::{ResubmissionPolicy, Row};
use crate::testdata::test_set::Test;
use crate::text::{escape_name, format_path};
use anyhow::{Context, Result};
use std::path;

/// A problem with the limits and tests that this command uses.
pub struct Task {
    pub settings: Settings,
    /// The tests of `--tests`, which replace the test set.
    pub imported_tests: Option<Vec<Test>>,
}

impl Task {
    pub fn get_tests(&self) -> &[Test] {
        self.imported_tests.as_deref().unwrap_or_else(|| self.settings.test_set())
    }
}

/// How much is done to explain a failure. Each level costs more runs than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DiagnosticLevel {
    None,
    /// The one-line remark of a row.
    Summary,
    /// The remark, and a report with a shrunk input for the student's feedback.
    Feedback,
}

/// Everything that the worker threads of one `grade` command share.
pub struct Job {
    pub class: Class,
    pub tasks: Vec<Task>,
    pub host: Host,
    /// The argument of `--solution`, which is trusted and may be a command line.
    pub solution: Option<String>,
    pub resubmission_policy: ResubmissionPolicy,
    /// For the rows that are printed or saved.
    pub diagnostic_level: DiagnosticLevel,
    /// If true, a row is printed for each test instead of each program.
    pub is_single_program: bool,
}

impl Grader for Job {
    fn count_problems(&self) -> usize {
        self.tasks.len()
    }

    fn get_tests(&self, problem_index: usize) -> &[Test] {
        self.tasks[problem_index].get_tests()
    }

    fn grade_program(&self, program: &SubmittedFile, problem_index: usize) -> Row {
        let task = &self.tasks[problem_index];
        if !self.is_single_program {
            return self.create_row(program, task, self.diagnostic_level);
        }
        let submission =
            self.solution.as_deref().map_or_else(|| load_submission(program), Submission::parse);
        let grade = single::grade_and_print(submission, task, &self.host, self.diagnostic_level);
        Row { file: Some(program.clone()), grade, report: None }
    }

    fn try_program(&self, program: &SubmittedFile, problem_index: usize) -> Row {
        self.create_row(program, &self.tasks[problem_index], DiagnosticLevel::None)
    }
}

impl Job {
    pub fn list_problem_names(&self) -> Vec<&'static str> {
        self.tasks.iter().map(|task| task.settings.problem.name()).collect()
    }

    fn create_row(&self, program: &SubmittedFile, task: &Task, level: DiagnosticLevel) -> Row {
        let (mut grade, report) = self.evaluate(program, task, level).unwrap_or_else(|rejection| {
            let report = match rejection {
                Rejection::SourceTooLarge { .. } => None,
                Rejection::CompileError(_) => Some(rejection.to_string()),
                // The reason concerns the teacher's machine.
                Rejection::InternalError(_) => {
                    Some("It could not be judged this time. Ask your teacher.".into())
                }
            };
            (Grade::from_rejection(&rejection, task.get_tests()), report)
        });
        // An error about an archive entry names its extracted copy.
        if let Some(location) = program.location.as_ref().filter(|&path| *path != program.path) {
            let path = format_path(&program.path);
            let remark = grade.remark.replace(&escape_name(location), &path);
            grade.remark = remark.replace(&format_path(location), &path);
        }
        Row { file: Some(program.clone()), grade, report }
    }

    /// Returns the grade, and the report of a failure.
    fn evaluate(
        &self,
        program: &SubmittedFile,
        task: &Task,
        level: DiagnosticLevel,
    ) -> Result<(Grade, Option<String>), Rejection> {
        let (submission, tests) = (load_submission(program)?, task.get_tests());
        let evaluation = grade_submission(
            &submission,
            &self.host,
            &task.settings,
            tests,
            TestPolicy::FullScore,
        )?;
        let get_failure = |min_level| evaluation.failure.as_ref().filter(|_| level >= min_level);
        // The score is valid even if a diagnostic fails.
        let remark = get_failure(DiagnosticLevel::Summary)
            .and_then(|failure| diagnostics::summarize_failure(&evaluation.judge, failure).ok());
        let report = get_failure(DiagnosticLevel::Feedback)
            .and_then(|failure| diagnostics::report_failure(&evaluation.judge, failure).ok());
        Ok((Grade::new(&evaluation, tests, remark.unwrap_or_default()), report))
    }
}

/// Loads a student's program as untrusted. Messages refer to it by its file name alone.
pub fn load_submission(program: &SubmittedFile) -> Result<Submission> {
    let location = program.location.as_ref().context("the file cannot be read")?;
    Ok(match Submission::from_file(location)? {
        Submission::Source(mut source) => {
            source.name = escape_name(program.path.file_name().unwrap_or_default());
            Submission::Source(source)
        }
        _ => Submission::UntrustedExecutable(path::absolute(location)?),
    })
}
