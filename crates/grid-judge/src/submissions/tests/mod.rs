//! Tests of discovery and assignment. None of them compiles or runs a program.

mod archives;
mod assignment;
mod discovery;

use super::archive::Extractor;
use super::file::FileKind;
use super::{Class, Student};
use crate::files::walk::ProblemMatch;
use crate::problem;
use anyhow::Result;
use itertools::Itertools;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// The selected problems, and their matches.
const PROBLEM_NAMES: [&str; 2] = ["bcbom", "kaktus"];
const BCBOM: ProblemMatch = ProblemMatch::Problem(0);
const KAKTUS: ProblemMatch = ProblemMatch::Problem(1);

/// A temporary directory with a subdirectory `scratch` for extracted files.
struct Fixture {
    root: TempDir,
}

impl Fixture {
    /// Creates an empty file at each of `names`.
    fn new(names: &[&str]) -> Fixture {
        let fixture = Fixture { root: tempfile::tempdir().unwrap() };
        fs::create_dir(fixture.get_path("scratch")).unwrap();
        names.iter().fold(fixture, |fixture, name| fixture.with_file(name, ""))
    }

    fn get_path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn with_file(self, name: &str, contents: impl AsRef<[u8]>) -> Fixture {
        fs::create_dir_all(self.get_path(name).with_file_name("")).unwrap();
        fs::write(self.get_path(name), contents).unwrap();
        self
    }

    fn with_symlink(self, name: &str, target: &str) -> Fixture {
        fs::create_dir_all(self.get_path(name).with_file_name("")).unwrap();
        std::os::unix::fs::symlink(self.get_path(target), self.get_path(name)).unwrap();
        self
    }

    fn find_class(&self, names: &[&str]) -> Result<Class> {
        let problems = PROBLEM_NAMES.map(|name| problem::find_by_name(name).unwrap());
        let paths = names.iter().map(|name| self.get_path(name)).collect_vec();
        let mut ensure_scratch = || Ok(self.get_path("scratch"));
        Class::find(&paths, &problems, &[], &mut Extractor::new(&mut ensure_scratch))
    }

    /// Returns the only student of the directory `class`.
    fn find_student(&self) -> Student {
        self.find_class(&["class"]).unwrap().students.into_iter().exactly_one().ok().unwrap()
    }
}

/// Returns each student's name, with the problem of each of that student's programs.
fn list_programs(class: &Class) -> Vec<(&str, Vec<ProblemMatch>)> {
    let list_problems = |student: &Student| {
        student.files.iter().filter(|file| file.is_program()).map(|file| file.problem).collect()
    };
    class.students.iter().map(|student| (&*student.name, list_problems(student))).collect()
}

/// Returns the name and the kind of each file.
fn list_kinds(student: &Student) -> Vec<(&str, FileKind)> {
    student.files.iter().map(|file| (&*file.name, file.kind.clone())).collect()
}
