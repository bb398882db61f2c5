//! Running one compiled program on inputs.

use super::Settings;
use super::file_io::list_common_spellings;
use super::host::Host;
use super::verdict::TestResult;
use crate::language::Executable;
use crate::language::source::Source;
use crate::sandbox::exclusive;
use crate::sandbox::limits::{ExecutionLimits, Instrumentation};
use crate::sandbox::runner::Execution;
use crate::testdata::input::Input;
use anyhow::Result;
use std::ffi::OsString;
use std::path::{self, Path};

/// A program stops at its first missing file, so each traced run may reveal only one spelling.
const MAX_SPELLING_RUNS: usize = 4;

/// Gives verdicts on one program, from any number of threads.
#[derive(Clone)]
pub struct Judge<'a> {
    pub(crate) host: &'a Host,
    pub(crate) settings: &'a Settings,
    pub(crate) executable: Executable,
    pub(crate) limits: ExecutionLimits,
    /// The files that hold a copy of standard input.
    input_names: Vec<String>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(
        mut executable: Executable,
        host: &'a Host,
        settings: &'a Settings,
    ) -> Result<Self> {
        let program = &mut executable.program;
        if settings.file_names.is_some() && !program.runs_in_scratch {
            program.runs_in_scratch = true;
            program.argv = program.argv.iter().map(make_absolute_if_path).collect();
        }
        let limits = settings.limits.to_execution_limits(executable.memory_model);
        let mut judge = Judge { host, settings, executable, limits, input_names: Vec::new() };
        judge.find_input_spellings()?;
        Ok(judge)
    }

    /// A judge for another program in the same conditions.
    pub(crate) fn with_executable(&self, executable: Executable) -> Judge<'a> {
        let limits = self.settings.limits.to_execution_limits(executable.memory_model);
        Judge { executable, limits, ..self.clone() }
    }

    pub(crate) fn source(&self) -> Option<&Source> {
        Some(&self.executable.build.as_ref()?.source)
    }

    /// Runs concurrently with other programs, which may disturb the result.
    pub(crate) fn run_test(&self, input: &Input) -> Result<TestResult> {
        self.run_test_as(input, &input.to_string(), self.limits)
    }

    /// Like [`Judge::run_test`], with `text` in place of the input's canonical form.
    pub(crate) fn run_test_as(
        &self,
        input: &Input,
        text: &str,
        limits: ExecutionLimits,
    ) -> Result<TestResult> {
        Ok(TestResult::new(input, self.execute(text, &[], limits)?, &limits))
    }

    /// Runs while no other program or compiler does.
    pub(crate) fn run_test_exclusively(&self, input: &Input, text: &str) -> Result<TestResult> {
        let execution = exclusive::run_exclusive(|| self.execute_unlocked(text, &[], self.limits))?;
        Ok(TestResult::new(input, execution, &self.limits))
    }

    /// Runs on `text` without a verdict. The files `extra_names` hold `text` too.
    pub(crate) fn execute(
        &self,
        text: &str,
        extra_names: &[String],
        limits: ExecutionLimits,
    ) -> Result<Execution> {
        exclusive::run_shared(|| self.execute_unlocked(text, extra_names, limits))
    }

    fn execute_unlocked(
        &self,
        text: &str,
        extra_names: &[String],
        limits: ExecutionLimits,
    ) -> Result<Execution> {
        let (program, names) =
            (&self.executable.program, [extra_names, &self.input_names].concat());
        let mut execution =
            self.host.with_runner(|runner| runner.run_and_clean(program, text, &names, limits))?;
        if let Some(file_names) = &self.settings.file_names {
            file_names.redirect_output(&mut execution);
        }
        Ok(execution)
    }

    /// File names are case-sensitive here, so a traced run shows which spelling the program uses.
    fn find_input_spellings(&mut self) -> Result<()> {
        let Some(file_names) = &self.settings.file_names else { return Ok(()) };
        self.input_names = list_common_spellings(&file_names.inputs);
        if let Some(build) = &self.executable.build {
            build.link_to_working_directory(&self.input_names);
            build.link_to_working_directory(&list_common_spellings(&file_names.outputs));
        }
        let sample = self.settings.get_sample().to_string();
        let limits = self.limits.with_instrumentation(Instrumentation::TraceSyscalls);
        for _ in 0..MAX_SPELLING_RUNS {
            let calls = self.execute(&sample, &[], limits)?.failed_syscalls;
            let mut paths = calls.into_iter().filter_map(|call| call.path);
            let is_new =
                |path: &String| file_names.is_input(path) && !self.input_names.contains(path);
            let Some(spelling) = paths.find(is_new) else { break };
            self.input_names.push(spelling);
        }
        Ok(())
    }
}

/// Keeps an argument that names a file valid in another working directory.
fn make_absolute_if_path(argument: &OsString) -> OsString {
    match path::absolute(argument) {
        Ok(path) if Path::new(argument).exists() => path.into(),
        _ => argument.clone(),
    }
}
