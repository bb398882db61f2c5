//! Grading and diagnosing one source through the library, so that tests assert on types.

use crate::support::{GRID_JUDGE, SAMPLE_INPUT, TestDirectory};
use grid_judge::diagnostics::{Cause, Diagnoser, Diagnostic, Fault, Note};
use grid_judge::grading::Settings;
use grid_judge::grading::host::Host;
use grid_judge::grading::submission::{Rejection, TestPolicy, grade_submission};
use grid_judge::grading::verdict::Verdict;
use grid_judge::language::Submission;
use grid_judge::language::compile_error::CompileError;
use grid_judge::language::flags::Flags;
use grid_judge::problem;
use grid_judge::sandbox::policy::Sandbox;
use grid_judge::sandbox::protocol::ExecutionStatus;
use grid_judge::sandbox::runner::SUPERVISOR_EXECUTABLE;
use grid_judge::testdata::input;
use grid_judge::testdata::test_set::Test;
use indicatif::ProgressBar;
use std::time::Duration;

/// A bcbom source, and the conditions in which it is graded.
pub struct Scenario {
    file_name: &'static str,
    source: Vec<u8>,
    input: String,
    file_options: Vec<String>,
    /// Long by default, so that a slow host changes no verdict.
    time_limit: Duration,
    memory_megabytes: u64,
}

/// What grading a [`Scenario`] found.
#[derive(Debug)]
pub struct Diagnosis {
    pub verdict: Verdict,
    /// Of the failing run.
    pub status: Option<ExecutionStatus>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Scenario {
    pub fn new(file_name: &'static str, source: impl AsRef<[u8]>) -> Scenario {
        Scenario {
            file_name,
            source: source.as_ref().into(),
            input: SAMPLE_INPUT.into(),
            file_options: Vec::new(),
            time_limit: Duration::from_secs(20),
            memory_megabytes: 256,
        }
    }

    pub fn with_input(self, input: &str) -> Scenario {
        Scenario { input: input.into(), ..self }
    }

    /// Each of `options` is a value of `--files`.
    pub fn with_files(self, options: &[&str]) -> Scenario {
        Scenario { file_options: options.iter().map(ToString::to_string).collect(), ..self }
    }

    pub fn with_time_limit(self, milliseconds: u64) -> Scenario {
        Scenario { time_limit: Duration::from_millis(milliseconds), ..self }
    }

    pub fn with_memory_limit(self, megabytes: u64) -> Scenario {
        Scenario { memory_megabytes: megabytes, ..self }
    }

    /// Returns the verdict and the exit status, without the cost of diagnostics.
    #[track_caller]
    pub fn grade(&self) -> Diagnosis {
        self.evaluate(false).unwrap()
    }

    #[track_caller]
    pub fn diagnose(&self) -> Diagnosis {
        self.evaluate(true).unwrap()
    }

    #[track_caller]
    pub fn get_compile_error(&self) -> CompileError {
        match self.evaluate(false) {
            Err(Rejection::CompileError(error)) => error,
            other => panic!("expected a compile error, found {other:?}"),
        }
    }

    fn evaluate(&self, has_diagnostics: bool) -> Result<Diagnosis, Rejection> {
        SUPERVISOR_EXECUTABLE.get_or_init(|| GRID_JUDGE.into());
        let directory = TestDirectory::new().with_file(self.file_name, &self.source);
        let submission = Submission::from_file(&directory.path(self.file_name))?;
        let problem = problem::find_by_name("bcbom").unwrap();
        let mut settings = Settings::new(problem, &self.file_options)?;
        settings.limits.time = self.time_limit;
        settings.limits.memory = self.memory_megabytes << 20;
        let sandbox = Some(Sandbox::new([directory.path("")])?);
        let host = Host::new(Flags::default(), sandbox);
        let input = input::parse(problem, self.input.as_bytes()).unwrap();
        let (tests, progress) =
            ([Test::standalone("given".into(), input, 0)], ProgressBar::hidden());
        let policy = TestPolicy::StopAtFirstFailure(&progress);
        let evaluation = grade_submission(&submission, &host, &settings, &tests, policy)?;
        let diagnostics = match &evaluation.failure {
            _ if !has_diagnostics => Vec::new(),
            Some(failure) => Diagnoser::new(&evaluation.judge).explain(failure)?,
            None => Diagnoser::new(&evaluation.judge).review(&tests)?,
        };
        let result = evaluation.failure.map(|failure| failure.result);
        Ok(Diagnosis {
            verdict: result.as_ref().map_or(Verdict::Accepted, |result| result.verdict),
            status: result.map(|result| result.execution.usage.status),
            diagnostics,
        })
    }
}

/// Diagnoses a C source in the default conditions.
#[track_caller]
pub fn diagnose_c(source: impl AsRef<[u8]>) -> Diagnosis {
    Scenario::new("a.c", source).diagnose()
}

impl Diagnosis {
    #[track_caller]
    pub fn assert_verdict(&self, expected: Verdict) -> &Diagnosis {
        assert_eq!(self.verdict, expected, "{self:#?}");
        self
    }

    /// Also asserts that the program failed, so that `None` cannot hold vacuously.
    #[track_caller]
    pub fn assert_cause(&self, expected: Option<Cause>) -> &Diagnosis {
        assert_ne!(self.verdict, Verdict::Accepted);
        let cause = self.diagnostics.iter().find_map(|diagnostic| match diagnostic {
            Diagnostic::Cause(cause) => Some(cause),
            _ => None,
        });
        assert_eq!(cause, expected.as_ref(), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn assert_fault(&self, line_number: usize, message_prefix: &str) -> &Diagnosis {
        let is_expected = |diagnostic: &Diagnostic| {
            matches!(diagnostic, Diagnostic::Fault(fault)
                if fault.line_number == line_number && fault.message.starts_with(message_prefix))
        };
        assert!(self.diagnostics.iter().any(is_expected), "{self:#?}");
        self
    }

    pub fn list_notes(&self) -> Vec<Note> {
        let notes = self.diagnostics.iter().filter_map(|diagnostic| match diagnostic {
            Diagnostic::Note(note) => Some(note.clone()),
            _ => None,
        });
        notes.collect()
    }

    pub fn list_warning_lines(&self) -> Vec<usize> {
        let lines = self.diagnostics.iter().filter_map(|diagnostic| match diagnostic {
            Diagnostic::Warning(Fault { line_number, .. }) => Some(*line_number),
            _ => None,
        });
        lines.collect()
    }
}
