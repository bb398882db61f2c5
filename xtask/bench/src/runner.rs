//! Compiles and runs programs through grid-judge.

use anyhow::Result;
use grid_judge::language::Executable;
use grid_judge::sandbox::limits::ExecutionLimits;
use grid_judge::sandbox::{self, runner::Execution};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

const LIMITS: ExecutionLimits = ExecutionLimits::with_timeout(Duration::from_mins(5));

/// A program that is ready to run.
#[derive(Clone)]
pub struct Program {
    /// Keeps the compiled files from being deleted.
    executable: Rc<Executable>,
    /// The executable and its arguments.
    pub argv: Vec<OsString>,
}

impl Program {
    /// Compiles `path` if it is a source file; otherwise it must be an executable.
    pub fn from_file(path: &Path) -> Result<Program> {
        Executable::from_file(path).map(Program::new)
    }

    /// `text` is a path as for [`Program::from_file`], or a command line.
    pub fn parse(text: &str) -> Result<Program> {
        Executable::parse(text).map(Program::new)
    }

    fn new(executable: Executable) -> Program {
        Program { argv: executable.program.argv.clone(), executable: Rc::new(executable) }
    }
}

pub struct Runner(sandbox::runner::Runner);

impl Runner {
    pub fn start() -> Result<Runner> {
        sandbox::runner::Runner::start().map(Runner)
    }

    /// Returns a directory that is deleted when the runner ends, even after a signal.
    pub fn work_directory(&self) -> PathBuf {
        self.0.work_directory()
    }

    /// Discards the program's standard output if `output` is `None`.
    pub fn run_program(
        &mut self,
        program: &Program,
        input: &Path,
        output: Option<&Path>,
    ) -> Result<Execution> {
        let mut command = program.executable.program.clone();
        command.argv.clone_from(&program.argv);
        self.0.run_file(&command, input, output, LIMITS)
    }
}

/// A runner restarts this executable as its supervisor. In that process, this serves the runner's
/// requests until it ends. In any other, it returns `None`.
pub fn serve_if_supervisor() -> Option<Result<()>> {
    #[cfg(unix)]
    if std::env::args_os().nth(1).is_some_and(|argument| argument == "supervise") {
        return Some(sandbox::supervisor::serve());
    }
    None
}
