//! The client of a supervisor process: runs one program at a time, and collects its output.

use super::limits::ExecutionLimits;
use super::protocol::{self, FailedSyscall, Program, Request, ResourceUsage, Response};
use super::stream::Stream;
use crate::files::reader::read_at_most;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::OnceLock;

/// How much of the end of standard error is kept: enough for the trace of a stack overflow.
pub(crate) const STDERR_TAIL_BYTES: u64 = 1 << 17;

/// How many of the files that a program creates are read.
const MAX_CREATED_FILES: usize = 16;

/// The executable whose `supervise` command is the supervisor. It defaults to the current one, so
/// only a process without that command, such as a test, must set it.
pub static SUPERVISOR_EXECUTABLE: OnceLock<PathBuf> = OnceLock::new();

/// The outcome of one execution.
#[derive(Clone)]
pub struct Execution {
    /// The exit status and the measurements.
    pub usage: ResourceUsage,
    /// At most one byte more than the output limit.
    pub stdout: Vec<u8>,
    /// The end of standard error.
    pub stderr_tail: Vec<u8>,
    pub(crate) created_files: Vec<CreatedFile>,
    /// The name of the file whose contents are in `stdout`, with `--files`.
    pub(crate) output_file: Option<String>,
    /// Empty unless the execution was traced.
    pub(crate) failed_syscalls: Vec<FailedSyscall>,
}

/// A file that a program wrote in its working directory.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CreatedFile {
    pub name: String,
    pub contents: Vec<u8>,
}

/// A handle to one supervisor process.
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    /// Created and removed by the supervisor.
    work_directory: PathBuf,
    last_program: Option<Program>,
}

impl Runner {
    /// Starts a supervisor process.
    pub fn start() -> Result<Runner> {
        let executable = SUPERVISOR_EXECUTABLE.get().cloned();
        let mut supervisor = Command::new(executable.map_or_else(std::env::current_exe, Ok)?)
            .arg("supervise")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // In its own process group it survives Ctrl-C, and can clean up.
            .process_group(0)
            .spawn()
            .context("cannot start a supervisor process")?;
        let replies = BufReader::new(supervisor.stdout.take().expect("stdout is piped"));
        let mut runner =
            Runner { supervisor, replies, work_directory: PathBuf::new(), last_program: None };
        runner.work_directory = protocol::receive_reply::<OsString>(&mut runner.replies)?.into();
        Ok(runner)
    }

    /// The scratch directory of programs. It is removed with the runner, even after a signal.
    pub fn work_directory(&self) -> PathBuf {
        self.work_directory.clone()
    }

    /// Runs `program` with `input` on standard input and in a file under each of `input_names`.
    /// Collects the files that it creates, and empties the work directory.
    pub(crate) fn run_and_clean(
        &mut self,
        program: &Program,
        input: &str,
        input_names: &[String],
        limits: ExecutionLimits,
    ) -> Result<Execution> {
        for name in input_names {
            fs::write(self.work_directory.join(name), input)
                .with_context(|| format!("cannot write the temporary input file {name:?}"))?;
        }
        let mut execution = self.run_text(program, input, limits)?;
        if program.runs_in_scratch {
            execution.created_files = self
                .take_created_files(input, limits.output + 1)
                .context("cannot remove the files that the program created")?;
        }
        Ok(execution)
    }

    /// Runs `program` with `input` on standard input, and leaves its files in the work directory.
    pub(crate) fn run_text(
        &mut self,
        program: &Program,
        input: &str,
        limits: ExecutionLimits,
    ) -> Result<Execution> {
        let (mut stdin, stdout) = (Stream::new("stdin")?, Stream::new("stdout")?);
        stdin.file.write_all(input.as_bytes())?;
        let execution =
            self.run_file(program, stdin.path.as_ref(), Some(stdout.path.as_ref()), limits)?;
        Ok(Execution { stdout: read_at_most(stdout.file, limits.output + 1)?, ..execution })
    }

    /// Runs `program` with its standard streams redirected to files. Without `output_path`, its
    /// standard output is discarded.
    pub fn run_file(
        &mut self,
        program: &Program,
        input_path: &Path,
        output_path: Option<&Path>,
        limits: ExecutionLimits,
    ) -> Result<Execution> {
        let stderr = Stream::new("stderr")?;
        let changed_program = (self.last_program.as_ref() != Some(program)).then_some(program);
        let request = Request {
            program: changed_program.cloned(),
            stdin_path: input_path.into(),
            stdout_path: output_path.unwrap_or("/dev/null".as_ref()).into(),
            stderr_path: stderr.path.clone().into(),
            limits,
        };
        protocol::send(self.supervisor.stdin.as_mut().expect("stdin is piped"), &request)?;
        let last_program = self.last_program.take();
        let Response { usage, failed_syscalls } = protocol::receive_reply(&mut self.replies)?;
        self.last_program = request.program.or(last_program);
        Ok(Execution {
            usage,
            stdout: Vec::new(),
            stderr_tail: stderr.read_tail(STDERR_TAIL_BYTES)?,
            created_files: Vec::new(),
            output_file: None,
            failed_syscalls,
        })
    }

    /// Skips the copies of `input`. Symbolic links are not followed, because this process may read
    /// paths that the program may not.
    fn take_created_files(&self, input: &str, max_bytes: u64) -> Result<Vec<CreatedFile>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.work_directory)? {
            let entry = entry?;
            let (path, file_type) = (entry.path(), entry.file_type()?);
            let name = entry.file_name().to_string_lossy().into_owned();
            if file_type.is_file() && files.len() < MAX_CREATED_FILES {
                let contents = File::open(&path).and_then(|file| read_at_most(file, max_bytes));
                let contents = contents.ok().filter(|contents| contents != input.as_bytes());
                files.extend(contents.map(|contents| CreatedFile { name, contents }));
            }
            if file_type.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
        }
        files.sort();
        Ok(files)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // `wait` closes the supervisor's standard input, upon which it cleans up and exits.
        let _ = self.supervisor.wait();
    }
}
