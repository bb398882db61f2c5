//! Compiling source files. A compiler runs under a supervisor like any other program, so it is
//! limited and confined, and its files are removed however the command ends.

use super::compile_error::CompileError;
use super::flags::Flags;
use super::header::{self, PrecompiledHeader};
use super::java;
use super::source::Source;
use super::table::LanguageCache;
use super::toolchain::Toolchain;
use crate::sandbox::exclusive;
use crate::sandbox::limits::{DEFAULT_STACK, ExecutionLimits, MEGABYTE};
use crate::sandbox::policy::Sandbox;
use crate::sandbox::protocol::{Confinement, ExecutionStatus, Program};
use crate::sandbox::runner::Runner;
use crate::text::regex;
use anyhow::{Context, Result, ensure};
use itertools::{Itertools, chain};
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

const COMPILER_LIMITS: ExecutionLimits = ExecutionLimits {
    resident_memory: Some(2048 * MEGABYTE),
    stack: DEFAULT_STACK,
    is_memory_exact: false,
    ..ExecutionLimits::with_timeout(Duration::from_secs(60))
};

/// The `PATH` of a running program. It names no directory of the user's.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuildMode {
    /// As an online judge compiles.
    Release,
    /// With sanitizers or range checks, so that the program stops at its first fault.
    Checked,
}

/// The compilers of this host, with the user's flags.
pub struct Compiler {
    pub flags: Flags,
    pub sandbox: Option<Sandbox>,
    toolchains: LanguageCache<Toolchain>,
    /// One for each [`BuildMode`], if enough sources would use them.
    pub headers: Option<[PrecompiledHeader; 2]>,
}

/// A compiled source file.
pub struct Build {
    pub source: Source,
    /// The flags of the standard that was used, unless it is the language's default.
    pub fallback_standard: Option<&'static str>,
    pub compiler_output: String,
    /// Still holds the placeholders of the memory limit.
    program_template: Program,
    /// Owns the build directory.
    runner: Runner,
}

impl Build {
    /// Lets a script open the files `names` beside its source, as in `dirname(__file__)`. Each link
    /// resolves to the working directory of the run that follows it.
    pub fn link_to_working_directory(&self, names: &[String]) {
        for name in names {
            // This fails if the build has a file of that name, which then stays.
            let _ =
                symlink(format!("/proc/self/cwd/{name}"), self.runner.work_directory().join(name));
        }
    }

    /// Returns the command that runs the build. `memory_limit` is passed to its runtime, in bytes.
    pub fn create_program(&self, memory_limit: Option<u64>) -> Program {
        let expand = |argument: &str| {
            if !argument.contains("megabytes}") {
                return Some(argument.to_owned());
            }
            let megabytes = memory_limit? / MEGABYTE;
            let argument = argument.replace("{megabytes}", &megabytes.to_string());
            Some(argument.replace("{soft_megabytes}", &(megabytes - megabytes / 8).to_string()))
        };
        let expand_argument = |argument: &OsString| match argument.to_str() {
            Some(text) => expand(text).map(Into::into),
            None => Some(argument.clone()),
        };
        let template = &self.program_template;
        Program {
            argv: template.argv.iter().filter_map(expand_argument).collect(),
            variables: template.variables.iter().filter_map(|variable| expand(variable)).collect(),
            ..template.clone()
        }
    }
}

impl Compiler {
    pub fn new(flags: Flags, sandbox: Option<Sandbox>) -> Compiler {
        Compiler { flags, sandbox, toolchains: LanguageCache::new(), headers: None }
    }

    /// If the compiler rejects `source`, the error is a [`CompileError`].
    pub fn build(&self, source: &Source, mode: BuildMode) -> Result<Build> {
        let mut job = self.create_job(source, mode)?;
        let with_header = self.get_header(source, mode).and_then(|header| {
            job.compile_shared(job.list_standards()[0], Some(&header)).ok()?.ok()
        });
        let (standard, compiler_output) = match with_header {
            Some(output) => (job.list_standards()[0], output),
            None => job.compile_with_any_standard()?,
        };
        Ok(Build {
            source: source.clone(),
            fallback_standard: (standard != job.list_standards()[0]).then_some(standard),
            compiler_output,
            program_template: job.create_run_command()?,
            runner: job.runner,
        })
    }

    /// Returns `None` if the language of `source` has no separate checked build.
    pub fn build_with_checks(&self, source: &Source) -> Option<Result<Build>> {
        source.language.check_flags.is_some().then(|| self.build(source, BuildMode::Checked))
    }

    fn get_header(&self, source: &Source, mode: BuildMode) -> Option<PathBuf> {
        let headers = self.headers.as_ref().filter(|_| header::starts_with_include(source))?;
        headers[mode as usize].get_or_compile(|| {
            let free_bytes = exclusive::get_free_disk_space();
            ensure!(free_bytes >= header::MIN_FREE_BYTES, "only {free_bytes} bytes are free");
            let mut job = self.create_job(&header::create_source()?, mode)?;
            job.compile_shared(job.list_standards()[0], None)??;
            Ok(job.runner)
        })
    }

    fn create_job(&self, source: &Source, mode: BuildMode) -> Result<CompileJob<'_>> {
        let language = source.language;
        let toolchain =
            self.toolchains.get_or_try_init(language, || Toolchain::find(language.tools))?;
        let extra_paths = [&toolchain.readable_paths[..], &self.flags.paths].concat();
        Ok(CompileJob {
            source: source.clone(),
            mode,
            flags: &self.flags,
            toolchain,
            readable_paths: self
                .sandbox
                .as_ref()
                .map(|sandbox| sandbox.list_readable_paths(&extra_paths)),
            runner: exclusive::run_shared(Runner::start)?,
        })
    }
}

/// The compilation of one source in its own build directory.
struct CompileJob<'a> {
    source: Source,
    mode: BuildMode,
    flags: &'a Flags,
    toolchain: &'a Toolchain,
    /// `None` without a sandbox.
    readable_paths: Option<Vec<OsString>>,
    runner: Runner,
}

/// The compiler's output, whether or not it accepted the source.
type CompileResult = Result<String, CompileError>;

impl CompileJob<'_> {
    /// The default standard comes first.
    fn list_standards(&self) -> &'static [&'static str] {
        match self.source.language.standards {
            standards @ [_, ..] if !self.flags.selects_standard() => standards,
            _ => &[""],
        }
    }

    /// Returns the first standard under which the source compiles, and the compiler's output.
    fn compile_with_any_standard(&mut self) -> Result<(&'static str, String)> {
        let standards = self.list_standards();
        let mut errors = Vec::new();
        for &standard in standards {
            match self.compile_shared(standard, None)? {
                Ok(output) => return Ok((standard, output)),
                Err(error) => errors.push((standard, error)),
            }
            if errors[0].1.is_independent_of_standard() {
                break;
            }
        }
        // The standard with the fewest errors is retried while no other program can interfere.
        let closest = errors.iter().min_by_key(|(_, error)| error.count_errors());
        let standard = closest.map_or(standards[0], |&(standard, _)| standard);
        let result = exclusive::run_exclusive(|| {
            exclusive::require_disk_space()?;
            self.compile(standard, None)
        })?;
        match result {
            Ok(output) => Ok((standard, output)),
            Err(error) => {
                let unicode_space = self.find_offending_unicode_space(standard, &error);
                Err(CompileError { unicode_space, ..error }.into())
            }
        }
    }

    /// Replaces the characters that look like a space, and returns the first if that removes `error`.
    fn find_offending_unicode_space(
        &mut self,
        standard: &str,
        error: &CompileError,
    ) -> Option<(usize, char)> {
        let is_lookalike = |character: char| {
            !character.is_ascii() && character.is_whitespace()
                || "\u{200b}\u{feff}".contains(character)
        };
        let mut lines = (1..).zip(self.source.text.lines());
        let first = lines
            .find_map(|(number, line)| Some((number, line.chars().find(|&c| is_lookalike(c))?)))?;
        self.source.text = self.source.text.replace(is_lookalike, " ");
        // Column numbers shift with the replacement, so digits are not compared.
        let get_message =
            |error: &CompileError| error.get_first_error().replace(char::is_numeric, "");
        let retry = self.compile_shared(standard, None).ok()?;
        retry.err().is_none_or(|other| get_message(&other) != get_message(error)).then_some(first)
    }

    fn compile_shared(&mut self, standard: &str, header: Option<&Path>) -> Result<CompileResult> {
        exclusive::run_shared(|| self.compile(standard, header))
    }

    fn compile(&mut self, standard: &str, header: Option<&Path>) -> Result<CompileResult> {
        let Source { language, file_name, text, name, .. } = &self.source;
        let directory = self.runner.work_directory();
        fs::write(directory.join(file_name), text)
            .context("cannot write a temporary source file")?;
        let check_flags = language.check_flags.filter(|_| self.mode == BuildMode::Checked);
        let flags = chain!(
            standard.split_whitespace(),
            self.flags.argv.iter().map(String::as_str),
            check_flags.unwrap_or_default().split_whitespace(),
            header.and_then(Path::to_str).into_iter().flat_map(|path| ["-include", path]),
        );
        let compiler = Program {
            confinement: self.confine(header.and_then(Path::parent), false),
            ..self.expand_command(language.compile_command, &flags.collect_vec())?
        };
        let execution = self.runner.run_text(&compiler, "", COMPILER_LIMITS)?;
        let output =
            String::from_utf8_lossy_owned([execution.stdout, execution.stderr_tail].concat())
                .replace(&format!("{}/", directory.display()), "");
        let compiler_output = match execution.usage.status {
            ExecutionStatus::Exited(0) => return Ok(Ok(output)),
            ExecutionStatus::Killed(limit) => {
                format!("fatal error: the compiler exceeded its {limit}")
            }
            _ => output.replace(file_name, name),
        };
        let compiler_note = language.compiler_note;
        Ok(Err(CompileError { compiler_output, compiler_note, unicode_space: None }))
    }

    /// The program may read the build directory, but not change it.
    fn create_run_command(&self) -> Result<Program> {
        let (source, directory) = (&self.source, self.runner.work_directory());
        let mut command = source.language.run_command.to_owned();
        if command.contains("{class}") {
            let stems = [Path::new(&source.file_name), &source.path].map(Path::file_stem);
            let [compiled, submitted] =
                stems.map(|stem| stem.and_then(|stem| stem.to_str()).unwrap_or(""));
            let preferred_names = [compiled, "MainKt", "Main", submitted, "Solution"];
            command =
                command.replace("{class}", &java::find_main_class(&directory, &preferred_names)?);
        }
        Ok(Program {
            search_path: Some(SYSTEM_PATH.into()),
            confinement: self.confine(Some(&directory), true),
            ..self.expand_command(
                &command,
                &self.flags.argv.iter().map(String::as_str).collect_vec(),
            )?
        })
    }

    fn confine(
        &self,
        extra_directory: Option<&Path>,
        filters_syscalls: bool,
    ) -> Option<Confinement> {
        let paths = chain!(self.readable_paths.clone()?, extra_directory.map(Into::into));
        Some(Confinement { readable_paths: paths.collect(), filters_syscalls })
    }

    /// Expands a command of the language table, and resolves its executable.
    fn expand_command(&self, command: &str, flags: &[&str]) -> Result<Program> {
        let directory = self.runner.work_directory();
        let expand = |argument: &str| match argument {
            "{flags}" => flags.iter().map(ToString::to_string).collect(),
            _ => vec![
                argument
                    .replace("{root}", &self.toolchain.root.to_string_lossy())
                    .replace("{directory}", &directory.to_string_lossy())
                    .replace("{file}", &self.source.file_name),
            ],
        };
        let mut arguments = command.split(' ');
        let variables = arguments.take_while_ref(|argument| regex!(r"^\w+=").is_match(argument));
        let variables = variables.flat_map(expand).collect();
        let mut argv: Vec<OsString> = arguments.flat_map(expand).map_into().collect();
        let search_path = self.toolchain.search_path.clone();
        let executable = which::which_in(&argv[0], Some(&search_path), &directory);
        argv[0] =
            executable.with_context(|| format!("cannot find the executable {:?}", argv[0]))?.into();
        Ok(Program {
            argv,
            variables,
            runs_in_scratch: true,
            search_path: Some(search_path),
            confinement: None,
        })
    }
}
