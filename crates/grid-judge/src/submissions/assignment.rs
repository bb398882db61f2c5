//! Decides which of a student's files count for each problem, and grades them.
//!
//! 1. A program whose path names a problem is a version for that problem.
//! 2. Any other program is tried on the problems that have no version, and belongs where it scores
//!    highest. If that is undecided, it belongs to the only such problem that is still without a
//!    program.
//! 3. For a problem that has no program, a file that may contain one withholds the score.

use super::Student;
use super::file::{FileKind, SubmittedFile};
use super::results::Row;
use crate::files::walk::ProblemMatch;
use crate::grading::grade::Grade;
use crate::grading::verdict::Verdict;
use crate::testdata::test_set::Test;
use crate::text::format_count;
use itertools::{Itertools, chain};

/// The most programs that name no problem that are tried for one student.
const MAX_UNNAMED_PROGRAMS: usize = 20;

/// Runs programs on the selected problems, which are identified by index.
pub trait Grader {
    fn count_problems(&self) -> usize;

    fn get_tests(&self, problem_index: usize) -> &[Test];

    /// Runs the tests, and diagnoses a failure.
    fn grade_program(&self, program: &SubmittedFile, problem_index: usize) -> Row;

    /// Runs the tests, without the cost of diagnostics.
    fn try_program(&self, program: &SubmittedFile, problem_index: usize) -> Row;

    /// Returns a row that gives `reason` in place of a score.
    fn create_unjudged_row(
        &self,
        file: Option<&SubmittedFile>,
        problem_index: usize,
        reason: &str,
    ) -> Row {
        let tests = self.get_tests(problem_index);
        let grade = Grade::without_results(Verdict::InternalError, reason.into(), tests);
        Row { file: file.cloned(), grade, report: None }
    }
}

/// The result of a program that names no problem, on one problem.
struct Candidate<'a> {
    program: &'a SubmittedFile,
    problem_index: usize,
    row: Row,
}

#[derive(Default)]
struct Assignment<'a> {
    assigned: Vec<Candidate<'a>>,
    /// The candidates of programs that score 0 on several problems which have no program.
    unassigned: Vec<Candidate<'a>>,
}

/// Calls `emit` once for each problem, with its index and its rows, as soon as they are final.
pub fn grade_student(
    student: &Student,
    grader: &impl Grader,
    mut emit: impl FnMut(usize, Vec<Row>),
) {
    let mut missing_problems = Vec::new();
    for index in 0..grader.count_problems() {
        let versions = student.files.iter().filter(|file| file.is_version_of(index));
        let grade_version = |file: &SubmittedFile| match &file.kind {
            FileKind::Unreadable(reason) => grader.create_unjudged_row(Some(file), index, reason),
            _ => grader.grade_program(file, index),
        };
        match versions.map(grade_version).collect_vec() {
            rows if rows.is_empty() => missing_problems.push(index),
            rows => emit(index, rows),
        }
    }

    let programs = student.files.iter().filter(|file| file.is_unnamed_program()).collect_vec();
    if programs.len() > MAX_UNNAMED_PROGRAMS {
        let reason = format!(
            "{} programs name no problem, and the limit is {MAX_UNNAMED_PROGRAMS}; put the \
             problem's name in the correct one's file name",
            programs.len()
        );
        for index in missing_problems {
            emit(index, vec![grader.create_unjudged_row(None, index, &reason)]);
        }
        return;
    }
    let Assignment { assigned, unassigned } = assign_programs(&programs, &missing_problems, grader);
    for index in missing_problems {
        let candidates = assigned.iter().filter(|candidate| candidate.problem_index == index);
        let mut rows = candidates.map(|candidate| candidate.row.clone()).collect_vec();
        // A program that scores 0 may be unrelated, and the real one may be in an unreadable file.
        if rows.iter().all(|row| row.grade.points == 0) {
            rows.extend(find_withholding_row(student, index, rows.is_empty(), grader));
        }
        if rows.is_empty() {
            rows.push(create_no_program_row(&unassigned, index, grader));
        }
        emit(index, rows);
    }
}

fn assign_programs<'a>(
    programs: &[&'a SubmittedFile],
    problem_indexes: &[usize],
    grader: &impl Grader,
) -> Assignment<'a> {
    if let (&[program], &[problem_index]) = (programs, problem_indexes) {
        let row = grader.grade_program(program, problem_index);
        return Assignment {
            assigned: vec![Candidate { program, problem_index, row }],
            ..Default::default()
        };
    }
    let has_program = |candidates: &[Candidate], index: usize| {
        candidates.iter().any(|candidate| candidate.problem_index == index)
    };
    let (mut assigned, mut undecided) = (Vec::new(), Vec::new());
    for &program in programs {
        // An accepted run ends the search, so the likelier problems come first.
        let indexes = problem_indexes.iter().sorted_by_key(|&&index| has_program(&assigned, index));
        let best_candidates = find_best_candidates(program, indexes.copied(), grader);
        match &best_candidates[..] {
            [candidate, ..] if !candidate.row.is_judged() => assigned.extend(best_candidates),
            [candidate] if candidate.row.grade.points > 0 => assigned.extend(best_candidates),
            _ => undecided.push(best_candidates),
        }
    }

    for candidates in &mut undecided {
        candidates.retain(|candidate| !has_program(&assigned, candidate.problem_index));
    }
    let mut unassigned = Vec::new();
    for mut candidates in undecided {
        match &candidates[..] {
            [] | [_] => assigned.extend(candidates),
            [candidate, ..] if candidate.row.grade.points == 0 => unassigned.extend(candidates),
            [candidate, ..] => {
                let reason = format!(
                    "its path names no problem, and it scores {} on each of {}; put the \
                     problem's name in its file name",
                    candidate.row.grade.points,
                    format_count(candidates.len(), "problem")
                );
                withhold_scores(&mut candidates, &reason, grader);
                assigned.extend(candidates);
            }
        }
    }
    for Candidate { program, problem_index, row } in &mut assigned {
        if row.is_judged() && !row.grade.is_accepted() {
            *row = grader.grade_program(program, *problem_index);
        }
    }
    Assignment { assigned, unassigned }
}

/// Tries `program` on each problem, and returns the candidates that tie for the best result. If a
/// candidate cannot be judged and none is accepted, the best is unknown: all are returned, unjudged.
fn find_best_candidates<'a>(
    program: &'a SubmittedFile,
    problem_indexes: impl Iterator<Item = usize>,
    grader: &impl Grader,
) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for problem_index in problem_indexes {
        let candidate =
            Candidate { program, problem_index, row: grader.try_program(program, problem_index) };
        if candidate.row.grade.is_accepted() {
            return vec![candidate];
        }
        candidates.push(candidate);
    }
    if let Some(unjudged) = candidates.iter().find(|candidate| !candidate.row.is_judged()) {
        let Row { grade, report, .. } = unjudged.row.clone();
        withhold_scores(&mut candidates, &grade.remark, grader);
        candidates.iter_mut().for_each(|candidate| candidate.row.report = report.clone());
        return candidates;
    }
    let compute_rank =
        |Candidate { row, .. }: &Candidate| (row.grade.points, row.grade.count_passed() > 0);
    candidates.into_iter().max_set_by_key(compute_rank)
}

fn withhold_scores(candidates: &mut [Candidate], reason: &str, grader: &impl Grader) {
    for Candidate { program, problem_index, row } in candidates {
        *row = grader.create_unjudged_row(Some(program), *problem_index, reason);
    }
}

/// Returns a row for the first file that may contain the program for this problem. A readable file
/// qualifies only if `has_no_program`.
fn find_withholding_row(
    student: &Student,
    problem_index: usize,
    has_no_program: bool,
    grader: &impl Grader,
) -> Option<Row> {
    let has_any_program =
        student.files.iter().any(|file| file.is_program() || file.kind == FileKind::Superseded);
    let create_row = |file: &SubmittedFile| {
        let names_problem = file.problem == ProblemMatch::Problem(problem_index);
        let reason = match &file.kind {
            _ if !names_problem && file.problem != ProblemMatch::Unknown => return None,
            FileKind::Unreadable(reason) => reason,
            FileKind::Metadata => return None,
            _ if !has_no_program => return None,
            _ if names_problem => {
                "it names the problem but is not a source; add the source or remove it"
            }
            _ if !has_any_program => {
                "the student submitted no source; add the source or remove this file"
            }
            _ => return None,
        };
        Some(grader.create_unjudged_row(Some(file), problem_index, reason))
    };
    // An unreadable file is the likeliest to contain the program, and an auxiliary one the least.
    let compute_rank = |file: &&SubmittedFile| {
        (!matches!(file.kind, FileKind::Unreadable(_)), file.kind == FileKind::Auxiliary)
    };
    student.files.iter().sorted_by_key(compute_rank).find_map(create_row)
}

fn create_no_program_row(
    unassigned: &[Candidate],
    problem_index: usize,
    grader: &impl Grader,
) -> Row {
    let candidates = unassigned.iter().filter(|candidate| candidate.problem_index == problem_index);
    let descriptions = candidates.map(|Candidate { program, row: Row { grade, .. }, .. }| {
        let details = Some(grade.remark.clone()).filter(|remark| !remark.is_empty());
        let result = chain!([grade.verdict.to_string()], details).join(": ");
        format!("{} names no problem and scores 0 ({result})", program.name)
    });
    let remark = match descriptions.collect_vec() {
        descriptions if descriptions.is_empty() => "no program was submitted".into(),
        descriptions => descriptions.join("; "),
    };
    let grade = Grade::without_results(Verdict::NoProgram, remark, grader.get_tests(problem_index));
    Row { file: None, grade, report: None }
}
