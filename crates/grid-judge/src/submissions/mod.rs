//! From class directories and archives to students, their files and their scores.
//!
//! [`Class::find`] runs no program. [`assignment`] then decides which files count for each problem.

pub mod archive;
pub mod assignment;
pub mod file;
mod names;
pub mod results;
mod roots;
#[cfg(test)]
mod tests;

use self::archive::{Extractor, Quota};
use self::file::{FileKind, SubmittedFile, get_lowercase_extension};

use self::roots::Root;
use crate::files::walk::{self, ProblemMatch};
use crate::problem::Problem;
use crate::text::{escape_name, format_path};
use anyhow::{Context, Result};
use itertools::Itertools;
use std::fs;
use std::path::{self, Path, PathBuf};

#[derive(Default)]
pub struct Class {
    /// In alphabetical order.
    pub students: Vec<Student>,
    /// The files that belong to no student.
    pub skipped_files: Vec<SubmittedFile>,
    /// Each file or directory that lies directly in a class, including a teacher's links.
    pub root_paths: Vec<PathBuf>,
}

pub struct Student {
    /// Unique in the class, and safe to print.
    pub name: String,
    /// The student's first file or directory in the class.
    pub path: PathBuf,
    pub files: Vec<SubmittedFile>,
}

impl Class {
    /// Finds the students in `paths`, which are class directories, class archives and loose files.
    /// A directory among `teacher_paths` is not a student unless it contains a source.
    pub fn find(
        paths: &[PathBuf],
        problems: &[&dyn Problem],
        teacher_paths: &[&Path],
        extractor: &mut Extractor,
    ) -> Result<Class> {
        let mut roots = Vec::new();
        for path in paths {
            let listed = roots::list_roots(path, extractor);
            roots.extend(listed.with_context(|| format!("cannot read {}", format_path(path)))?);
        }
        let roots = roots.into_iter().sorted_by(|a, b| a.path.cmp(&b.path));
        let roots = roots.unique_by(|root| path::absolute(&root.path).ok()).collect_vec();
        let root_paths = roots.iter().map(|root| (&*root.path, root.is_directory)).collect_vec();
        let groups = names::identify_students(&root_paths).into_iter().zip(roots).into_group_map();

        let teacher_paths = teacher_paths.iter().flat_map(fs::canonicalize).collect_vec();
        let (mut class, mut keys) = (Class::default(), Vec::new());
        for (key, roots) in groups.into_iter().sorted_by_key(|(_, roots)| roots[0].path.clone()) {
            let (mut files, mut quota, mut is_student) = (Vec::new(), Quota::STUDENT, false);
            for root in &roots {
                let root_files = root.read_files(problems, extractor, &mut quota);
                if !is_teachers_root(root, &root_files, &teacher_paths) {
                    is_student |= identifies_student(root, &root_files);
                    class.root_paths.push(root.path.clone());
                    files.extend(root_files);
                }
            }
            if is_student {
                mark_superseded(&mut files, problems.len());
                let path = roots[0].path.clone();
                class.students.push(Student { name: String::new(), path, files });
                keys.push(key);
            } else {
                class.skipped_files.extend(files);
            }
        }

        let student_paths = class.students.iter().map(|student| &*student.path);
        let names = names::choose_unique_names(&keys.iter().zip(student_paths).collect_vec());
        class.students.iter_mut().zip_eq(names).for_each(|(student, name)| student.name = name);
        class.students.sort_by_cached_key(|student| names::to_collation_key(&student.name));

        // A sole program on the command line is for the sole problem, whatever its name.
        if let ([path], [_], [student]) = (paths, problems, &mut class.students[..])
            && student.path == *path
            && let [file] = &mut student.files[..]
        {
            file.problem = ProblemMatch::Problem(0);
            student.name = names::extract_stem(path);
        }
        Ok(class)
    }

    /// Returns a class of one student, whose only program is the argument of `--solution`.
    pub fn from_solution(solution: &str) -> Class {
        let (path, name) = (PathBuf::from(solution), escape_name(solution));
        let file = SubmittedFile {
            path: path.clone(),
            name: name.clone(),
            kind: FileKind::Executable,
            problem: ProblemMatch::Problem(0),
            location: Some(path.clone()),
        };
        Class { students: vec![Student { name, path, files: vec![file] }], ..Class::default() }
    }

    pub fn iter_files(&self) -> impl Iterator<Item = &SubmittedFile> {
        self.students.iter().flat_map(|student| &student.files)
    }

    /// Iterates over the programs that will be run.
    pub fn iter_programs(&self) -> impl Iterator<Item = &SubmittedFile> {
        self.iter_files()
            .filter(|file| file.is_program() && file.problem != ProblemMatch::Unselected)
    }
}

fn is_teachers_root(root: &Root, files: &[SubmittedFile], teacher_paths: &[PathBuf]) -> bool {
    // A feedback file such as `an.c.txt` is not a source.
    let is_source = |file: &SubmittedFile| {
        file.kind == FileKind::Source && get_lowercase_extension(&file.path) != "txt"
    };
    fs::canonicalize(&root.path).is_ok_and(|path| teacher_paths.contains(&path))
        && !files.iter().any(is_source)
}

/// Returns false for a generated root, and for an auxiliary file whose name has no download format.
/// Any other root is a student's, even an empty directory.
fn identifies_student(root: &Root, files: &[SubmittedFile]) -> bool {
    match files {
        _ if walk::is_generated(&root.path) => files.iter().any(SubmittedFile::is_program),
        [file] if file.path == root.path && file.kind == FileKind::Auxiliary => {
            names::find_original_name(&root.path).is_some()
        }
        _ => true,
    }
}

/// Marks each executable that may have been built from one of the sources, and each program that
/// names no problem if every problem has another program.
fn mark_superseded(files: &mut [SubmittedFile], problem_count: usize) {
    let sources = files.iter().filter(|file| file.kind == FileKind::Source);
    let source_problems = sources.map(|file| file.problem).collect_vec();
    for file in files.iter_mut().filter(|file| file.kind == FileKind::Executable) {
        let may_be_its_source = |&problem: &ProblemMatch| {
            problem == file.problem || [problem, file.problem].contains(&ProblemMatch::Unknown)
        };
        if source_problems.iter().any(may_be_its_source) {
            file.kind = FileKind::Superseded;
        }
    }
    if (0..problem_count).all(|index| files.iter().any(|file| file.is_version_of(index))) {
        for file in files.iter_mut().filter(|file| file.is_unnamed_program()) {
            file.kind = FileKind::Superseded;
        }
    }
}
