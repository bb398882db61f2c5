//! The results of a class: a row for each graded file, and a score for each student and problem.

use super::Student;
use super::file::SubmittedFile;
use crate::grading::grade::Grade;
use crate::grading::verdict::Verdict;
use crate::testdata::test_set::Test;
use itertools::Itertools;
use std::collections::HashSet;
use std::path::Path;

/// What happens if the versions of a student's program have different scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ResubmissionPolicy {
    /// The student gets no score
    Withhold,
    /// The highest score counts
    Best,
}

/// The result of one file on one problem.
#[derive(Clone)]
pub struct Row {
    /// `None` if the student has no program for the problem.
    pub file: Option<SubmittedFile>,
    pub grade: Grade,
    /// The text for the student's feedback, if it differs from the grade's remark.
    pub report: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Final(u32),
    /// The versions have different scores, and the policy does not choose among them.
    Conflict,
    /// A file that may be the program could not be judged.
    NotJudged,
}

/// The result of one student on one problem.
#[derive(Clone)]
pub struct ProblemResult {
    /// Never empty.
    pub rows: Vec<Row>,
    pub score: Score,
}

pub struct StudentResult<'a> {
    pub student: &'a Student,
    /// One for each selected problem.
    pub problems: Vec<ProblemResult>,
}

pub struct ClassResults<'a> {
    pub problem_names: Vec<&'static str>,
    /// The tests of each problem.
    pub test_sets: Vec<&'a [Test]>,
    pub students: Vec<StudentResult<'a>>,
}

/// A row, with the results that it is part of.
pub struct RowContext<'a> {
    pub student_result: &'a StudentResult<'a>,
    pub problem_index: usize,
    pub problem_name: &'static str,
    pub problem_result: &'a ProblemResult,
    pub row: &'a Row,
}

impl Row {
    pub fn is_judged(&self) -> bool {
        self.grade.verdict != Verdict::InternalError
    }
}

impl Score {
    pub fn get_points(self) -> Option<u32> {
        if let Score::Final(points) = self { Some(points) } else { None }
    }
}

impl ProblemResult {
    pub fn new(rows: Vec<Row>, policy: ResubmissionPolicy) -> ProblemResult {
        let points = rows.iter().map(|row| row.grade.points);
        let (min, max) = points.minmax().into_option().expect("every problem has a row");
        let score = if !rows.iter().all(Row::is_judged) {
            Score::NotJudged
        } else if min == max || policy == ResubmissionPolicy::Best {
            Score::Final(max)
        } else {
            Score::Conflict
        };
        ProblemResult { rows, score }
    }
}

impl StudentResult<'_> {
    /// Returns `None` if any score is withheld.
    pub fn compute_total(&self) -> Option<u32> {
        self.problems.iter().map(|result| result.score.get_points()).sum()
    }

    /// Iterates over the student's files that have no row.
    pub fn iter_ignored_files(&self) -> impl Iterator<Item = &SubmittedFile> {
        let rows = self.problems.iter().flat_map(|result| &result.rows);
        let used_paths: HashSet<_> =
            rows.flat_map(|row| &row.file).map(|file| &file.path).collect();
        self.student.files.iter().filter(move |file| !used_paths.contains(&file.path))
    }
}

impl ClassResults<'_> {
    pub fn iter_scores(&self) -> impl Iterator<Item = Score> {
        self.students.iter().flat_map(|student| &student.problems).map(|result| result.score)
    }

    /// Iterates over all rows, by student and then by problem.
    pub fn iter_rows(&self) -> impl Iterator<Item = RowContext<'_>> {
        self.students.iter().flat_map(|student_result| self.iter_student_rows(student_result))
    }

    pub fn iter_student_rows<'a>(
        &'a self,
        student_result: &'a StudentResult,
    ) -> impl Iterator<Item = RowContext<'a>> {
        student_result.problems.iter().enumerate().flat_map(
            move |(problem_index, problem_result)| {
                let problem_name = self.problem_names[problem_index];
                problem_result.rows.iter().map(move |row| RowContext {
                    student_result,
                    problem_index,
                    problem_name,
                    problem_result,
                    row,
                })
            },
        )
    }
}

impl RowContext<'_> {
    /// Returns the path of the row's file, or of the student if it has none.
    pub fn get_path(&self) -> &Path {
        self.row.file.as_ref().map_or(&self.student_result.student.path, |file| &file.path)
    }
}
