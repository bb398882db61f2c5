//! Classes of C++ programs for kaktus, and the commands that grade or compile them.

use super::candidates::Candidate;
use super::runner::Program;
use anyhow::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, thread};
use xtask::workspace;

/// File names in `fixtures/kaktus/solutions`.
const CORRECT_SOLUTION: &str = "baseline.cpp";
const WRONG_SOLUTIONS: [&str; 2] = ["depth-first.cpp", "dry-land-taken-as-flooded.cpp"];
const SLOW_SOLUTION: &str = "backtracking.cpp";

/// Which programs a class has, and what `grade` is compared with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ClassKind {
    /// 30 correct programs, against compiling them.
    Correct,
    /// 30 programs of which 10 are wrong, graded with `--results`, against compiling them.
    WithResults,
    /// 12 programs of which 3 time out on some maps, against grading 12 correct programs.
    WithTimeouts,
}

impl ClassKind {
    /// Returns the file name of each student's program.
    fn list_solutions(self) -> Vec<&'static str> {
        let student_count = if self == ClassKind::WithTimeouts { 12 } else { 30 };
        let select_solution = |student: usize| match self {
            ClassKind::WithResults if student.is_multiple_of(3) => WRONG_SOLUTIONS[student % 2],
            ClassKind::WithTimeouts if student.is_multiple_of(4) => SLOW_SOLUTION,
            _ => CORRECT_SOLUTION,
        };
        (0..student_count).map(select_solution).collect()
    }

    /// Writes the class under `directory`, and returns the baseline and our `grade`. A `custom_judge`
    /// that grades the same class replaces the baseline.
    pub fn create_candidates(
        self,
        directory: &Path,
        custom_judge: Option<&Program>,
    ) -> Result<[Candidate; 2]> {
        let directory = directory.join(format!("class-{}", self as usize));
        let class = Class::write(directory.clone(), self.list_solutions())?;
        let judge = Program::from_file(&workspace::build_release_binaries(&["grid-judge"])?[0])?;
        let with_results = self == ClassKind::WithResults;
        let (baseline_name, baseline) = match custom_judge {
            Some(judge) => ("`--against`", class.create_grade_command(judge, with_results)?),
            None if self == ClassKind::WithTimeouts => {
                let solutions = vec![CORRECT_SOLUTION; class.solutions.len()];
                let correct_class = Class::write(directory.join("correct"), solutions)?;
                ("no timeouts", correct_class.create_grade_command(&judge, with_results)?)
            }
            None => ("compiling", class.create_compile_command()?),
        };
        let grade = class.create_grade_command(&judge, with_results)?;
        let candidates =
            [Candidate::new(baseline_name, &baseline), Candidate::new("`grade`", &grade)];
        Ok(candidates.map(Candidate::with_unchecked_output))
    }
}

/// A directory whose subdirectory `class` has one source file for each student.
struct Class {
    directory: PathBuf,
    solutions: Vec<&'static str>,
}

impl Class {
    fn write(directory: PathBuf, solutions: Vec<&'static str>) -> Result<Class> {
        let solutions_directory = workspace::get_fixtures_directory().join("kaktus/solutions");
        fs::create_dir_all(directory.join("class"))?;
        for (student, file_name) in solutions.iter().enumerate() {
            let source = fs::read_to_string(solutions_directory.join(file_name))?;
            let source = format!("#include <bits/stdc++.h>\n{source}");
            fs::write(directory.join(format!("class/{student}.cpp")), source)?;
        }
        Ok(Class { directory, solutions })
    }

    /// The command compiles the programs on every core.
    fn create_compile_command(&self) -> Result<Program> {
        let script =
            r#"cd "$1" && ls class | xargs -P "$2" -I{} g++ -O2 -std=gnu++17 class/{} -o {}.exe"#;
        self.create_bash_command(script, &[thread::available_parallelism()?.to_string().into()])
    }

    /// The command fails unless `judge` judges every program, and accepts as many as are correct.
    fn create_grade_command(&self, judge: &Program, with_results: bool) -> Result<Program> {
        let options = if with_results { r#"--results "$1/results" --force"# } else { "" };
        let correct_count = self.solutions.iter().filter(|&&name| name == CORRECT_SOLUTION).count();
        let summary = format!(" {correct_count} of {} accepted", self.solutions.len());
        let script = format!(
            r#""${{@:2}}" grade kaktus "$1/class" {options} | grep '{summary}' && ((PIPESTATUS[0] < 2)) ||
            {{ echo 'expected{summary}, and exit status 0 or 1' >&2; exit 2; }}"#
        );
        self.create_bash_command(&script, &judge.argv)
    }

    /// In `script`, `$1` is the directory, and `arguments` start at `$2`.
    fn create_bash_command(&self, script: &str, arguments: &[OsString]) -> Result<Program> {
        let mut bash = Program::parse("bash -c")?;
        bash.argv.extend([script.into(), "bash".into(), self.directory.clone().into()]);
        bash.argv.extend_from_slice(arguments);
        Ok(bash)
    }
}
