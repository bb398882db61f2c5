//! From a source file, an executable or a command line to a program that can be run.

pub mod compile_error;
pub(crate) mod compiler;
pub mod flags;
pub(crate) mod header;
mod java;
pub mod source;
pub(crate) mod table;
mod toolchain;

use self::compiler::{Build, BuildMode, Compiler, SYSTEM_PATH};
use self::flags::Flags;
use self::source::Source;
use crate::sandbox::limits::MemoryModel;
use crate::sandbox::protocol::{Confinement, Program};
use anyhow::{Context, Result, ensure};
use grid_cli::text::escape_control_characters;
use itertools::{Itertools, chain};
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

/// A program as the user gave it.
#[derive(Clone)]
pub enum Submission {
    /// Compiled and run in the sandbox.
    Source(Source),
    /// The user's own, which runs unconfined.
    Executable(PathBuf),
    /// A student's, which is confined as a source is.
    UntrustedExecutable(PathBuf),
    /// Runs unconfined, and without a shell.
    CommandLine(Vec<OsString>),
}

impl Submission {
    /// Interprets `text` as a path if that exists, and otherwise as a command line.
    pub fn parse(text: &str) -> Result<Submission> {
        let (path, name) = (Path::new(text), escape_control_characters(text));
        if path.exists() {
            return Submission::from_file(path);
        }
        let argv = shlex::split(text).filter(|argv| !argv.is_empty());
        let argv =
            argv.with_context(|| format!("`{name}` is neither a file nor a command line"))?;
        let is_missing_source =
            table::detect_language(path).is_some() && which::which(&argv[0]).is_err();
        ensure!(!is_missing_source, "there is no file `{name}`");
        Ok(Submission::CommandLine(argv.into_iter().map_into().collect()))
    }

    /// A source file if the extension is a language's, and otherwise an executable.
    pub fn from_file(path: &Path) -> Result<Submission> {
        let name = escape_control_characters(&path.to_string_lossy());
        ensure!(path.is_file(), "`{name}` is not a file");
        if let Some(language) = table::detect_language(path) {
            return Ok(Submission::Source(Source::read(path, language)?));
        }
        let path = path::absolute(path)?;
        ensure!(
            which::which(&path).is_ok(),
            "`{name}` is not executable, and its extension is none of .{}. For another language, \
             give the command line that runs it, in quotes: 'ruby mine.rb'",
            table::LANGUAGES.iter().map(|language| language.extensions[0]).join(", .")
        );
        Ok(Submission::Executable(path))
    }

    pub(crate) fn source(&self) -> Option<&Source> {
        if let Submission::Source(source) = self { Some(source) } else { None }
    }

    /// Returns every path that may be one of its files.
    pub(crate) fn list_paths(&self) -> Vec<&Path> {
        match self {
            Submission::Source(Source { path, .. })
            | Submission::Executable(path)
            | Submission::UntrustedExecutable(path) => vec![path],
            Submission::CommandLine(argv) => argv.iter().map(Path::new).collect(),
        }
    }

    /// `memory_limit` is passed to a managed runtime, in bytes.
    pub(crate) fn build(
        &self,
        compiler: &Compiler,
        memory_limit: Option<u64>,
    ) -> Result<Executable> {
        let program = match self {
            Submission::Source(source) => {
                let build = compiler.build(source, BuildMode::Release).or_else(|error| {
                    let as_c = source.reinterpret_as_c();
                    as_c.and_then(|source| compiler.build(&source, BuildMode::Release).ok())
                        .ok_or(error)
                });
                return Ok(Executable::from_build(build?.into(), memory_limit));
            }
            Submission::Executable(path) => Program::unconfined(vec![path.into()]),
            Submission::CommandLine(argv) => Program::unconfined(argv.clone()),
            Submission::UntrustedExecutable(path) => Program {
                runs_in_scratch: true,
                search_path: Some(SYSTEM_PATH.into()),
                confinement: compiler.sandbox.as_ref().map(|sandbox| Confinement {
                    readable_paths: chain!(sandbox.list_readable_paths(&[]), [path.into()])
                        .collect(),
                    filters_syscalls: true,
                }),
                ..Program::unconfined(vec![path.into()])
            },
        };
        Ok(Executable { program, memory_model: MemoryModel::GENERIC, build: None })
    }
}

/// A submission that is ready to run.
#[derive(Clone)]
pub struct Executable {
    /// The command that runs it.
    pub program: Program,
    pub(crate) memory_model: MemoryModel,
    /// `None` unless it was compiled from a source.
    pub(crate) build: Option<Arc<Build>>,
}

impl Executable {
    pub(crate) fn from_build(build: Arc<Build>, memory_limit: Option<u64>) -> Executable {
        let memory_model = build.source.language.memory_model;
        Executable { program: build.create_program(memory_limit), memory_model, build: Some(build) }
    }

    /// For a benchmark: builds a source file, an executable or a command line, with no sandbox.
    pub fn parse(text: &str) -> Result<Executable> {
        Executable::build_trusted(&Submission::parse(text)?)
    }

    /// Like [`Executable::parse`], for a file.
    pub fn from_file(path: &Path) -> Result<Executable> {
        Executable::build_trusted(&Submission::from_file(path)?)
    }

    fn build_trusted(submission: &Submission) -> Result<Executable> {
        let mut executable = submission.build(&Compiler::new(Flags::default(), None), None)?;
        // It may need packages that the user installed.
        executable.program.search_path = None;
        Ok(executable)
    }
}
