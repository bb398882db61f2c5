//! Builds the programs to time, and selects those of each workload.

use super::class::ClassKind;
use super::runner::Program;
use super::workloads::{Comparison, Workload};
use anyhow::Result;
use bundle::Compiler;
use grid_judge::problem::Problem;
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use xtask::workspace;

/// One of the programs that a workload compares.
#[derive(Clone)]
pub struct Candidate {
    pub name: &'static str,
    pub program: Program,
    /// True if its output must match that of the other checked candidates.
    pub is_output_checked: bool,
    /// True if its time is the last line of its standard error, in seconds.
    pub reports_own_time: bool,
    /// True if it reads the input in the plain format, regardless of the workload's format.
    pub reads_plain_format: bool,
}

impl Candidate {
    pub fn new(name: &'static str, program: &Program) -> Candidate {
        Candidate {
            name,
            program: program.clone(),
            is_output_checked: true,
            reports_own_time: false,
            reads_plain_format: false,
        }
    }

    fn with_argument(mut self, argument: &str) -> Candidate {
        self.program.argv.push(argument.into());
        self
    }

    /// Connects standard input and standard output to pipes.
    fn with_pipes(mut self) -> Candidate {
        let shell = ["bash", "-o", "pipefail", "-c", r#"cat | "$@" | cat"#, "bash"];
        self.program.argv.splice(0..0, shell.map(Into::into));
        self
    }

    fn with_own_time(self) -> Candidate {
        Candidate { reports_own_time: true, ..self }
    }

    pub fn with_unchecked_output(self) -> Candidate {
        Candidate { is_output_checked: false, ..self }
    }
}

/// The built programs. One is `None` if no selected workload needs it, or it is unavailable.
pub struct Programs {
    problem: &'static dyn Problem,
    binary: Program,
    static_binary: Option<Program>,
    copy: Program,
    submission: Option<Program>,
    library: Option<Program>,
    baseline: Option<Program>,
    empty: Option<Program>,
    highs: Option<Program>,
    /// The program of `--against`, which replaces `baseline`, `empty` and `highs`.
    custom_baseline: Option<Program>,
    class_candidates: HashMap<ClassKind, [Candidate; 2]>,
}

impl Programs {
    pub fn build(
        problem: &'static dyn Problem,
        custom_baseline: Option<&str>,
        workloads: &[Workload],
        directory: &Path,
    ) -> Result<Programs> {
        let custom_baseline = custom_baseline.map(Program::parse).transpose()?;
        let is_used =
            |comparison| workloads.iter().any(|workload| workload.comparison == comparison);
        let needs_baseline = |comparison| is_used(comparison) && custom_baseline.is_none();
        let build_package =
            |name| Program::from_file(&workspace::build_release_binaries(&[name])?[0]);
        let solutions = workspace::get_fixtures_directory().join(problem.name()).join("solutions");
        let build_solution = |file_name| Program::from_file(&solutions.join(file_name));
        let build_submission = || {
            let compiler = Compiler::from_path("rustc".as_ref())?;
            let source = bundle::create_submission(problem.name())?;
            Program::from_file(&compiler.verify_submission(problem.name(), &source, directory)?)
        };
        let build_empty = || {
            fs::write(directory.join("empty.rs"), "fn main() {}")?;
            Program::from_file(&directory.join("empty.rs"))
        };
        let needs_submission = is_used(Comparison::Baseline) || is_used(Comparison::Startup);
        let needs_highs = needs_baseline(Comparison::Highs) && check_highs_installed();
        let mut class_candidates = HashMap::new();
        for workload in workloads {
            if let Comparison::Grading(kind) = workload.comparison {
                class_candidates
                    .insert(kind, kind.create_candidates(directory, custom_baseline.as_ref())?);
            }
        }
        Ok(Programs {
            class_candidates,
            problem,
            binary: build_package(problem.name())?,
            static_binary: is_used(Comparison::Static)
                .then(|| build_static_binary(problem))
                .flatten(),
            copy: Program::parse("dd bs=128k")?,
            submission: needs_submission.then(build_submission).transpose()?,
            library: is_used(Comparison::Library)
                .then(|| build_package("library-bench"))
                .transpose()?,
            baseline: (needs_baseline(Comparison::Baseline) || needs_baseline(Comparison::Static))
                .then(|| build_solution("baseline.cpp"))
                .transpose()?,
            empty: needs_baseline(Comparison::Startup).then(build_empty).transpose()?,
            highs: needs_highs.then(|| build_solution("highs.py")).transpose()?,
            custom_baseline,
        })
    }

    /// Returns the baseline, then our programs, or `None` if one of them is unavailable.
    pub fn select_candidates(&self, comparison: Comparison) -> Option<Vec<Candidate>> {
        let to_candidate =
            |name, program: &Option<_>| Some(Candidate::new(name, program.as_ref()?));
        let binary = Candidate::new("binary", &self.binary);
        let copy = Candidate::new("`dd bs=128k`", &self.copy).with_unchecked_output();
        let submission = to_candidate("submission", &self.submission);
        let custom_baseline = to_candidate("`--against`", &self.custom_baseline);
        Some(match comparison {
            Comparison::Baseline => {
                vec![
                    custom_baseline.or(to_candidate("baseline", &self.baseline))?,
                    binary,
                    submission?,
                ]
            }
            Comparison::Static => vec![
                custom_baseline.or(to_candidate("baseline", &self.baseline))?,
                to_candidate("static binary", &self.static_binary)?,
            ],
            Comparison::Startup => {
                let empty = to_candidate("empty program", &self.empty);
                vec![
                    custom_baseline.or(empty.map(Candidate::with_unchecked_output))?,
                    binary,
                    submission?,
                ]
            }
            Comparison::Highs => {
                let highs = to_candidate("HiGHS", &self.highs);
                vec![custom_baseline.or(highs.map(Candidate::with_own_time))?, binary]
            }
            Comparison::Pipes => vec![copy.with_pipes(), binary.with_pipes()],
            Comparison::ToFile => vec![copy, binary],
            Comparison::PlainFormat => {
                vec![
                    Candidate { name: "plain format", reads_plain_format: true, ..binary.clone() },
                    binary,
                ]
            }
            Comparison::Library => {
                let library = to_candidate("library", &self.library)?;
                vec![binary, library.with_argument(self.problem.name()).with_own_time()]
            }
            Comparison::Show => {
                vec![binary.clone(), binary.with_argument("--show").with_unchecked_output()]
            }
            Comparison::Grading(kind) => self.class_candidates.get(&kind)?.to_vec(),
        })
    }
}

/// Returns `None`, and prints a note, if the build fails, as it does without a static C library.
fn build_static_binary(problem: &dyn Problem) -> Option<Program> {
    workspace::build_static_binary(problem.name())
        .and_then(|path| Program::from_file(&path))
        .inspect_err(|error| eprintln!("note: the static workload is skipped: {error:#}"))
        .ok()
}

/// Returns false, and prints a note, if Python cannot import `highspy`.
fn check_highs_installed() -> bool {
    let output = Command::new("python3").args(["-c", "import highspy"]).output();
    let is_installed = output.is_ok_and(|output| output.status.success());
    if !is_installed {
        eprintln!("note: the HiGHS workloads are skipped; they need `pip install highspy`");
    }
    is_installed
}
