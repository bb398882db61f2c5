use super::{Fixture, PROBLEM_NAMES};
use crate::grading::grade::Grade;
use crate::grading::verdict::Verdict;
use crate::submissions::assignment::{Grader, grade_student};
use crate::submissions::file::SubmittedFile;
use crate::submissions::results::ResubmissionPolicy::{self, Best, Withhold};
use crate::submissions::results::Score::{self, Conflict, Final, NotJudged};
use crate::submissions::results::{ProblemResult, Row, StudentResult};
use crate::testdata::test_set::Test;
use itertools::Itertools;
use std::cell::RefCell;
use std::fs;

/// Grades a "program" that contains its score on each problem, or `?` for an internal error.
#[derive(Default)]
struct MockGrader {
    /// The file name and problem index of each run with diagnostics.
    diagnosed: RefCell<Vec<(String, usize)>>,
}

impl Grader for MockGrader {
    fn count_problems(&self) -> usize {
        PROBLEM_NAMES.len()
    }

    fn get_tests(&self, _: usize) -> &[Test] {
        &[]
    }

    fn grade_program(&self, program: &SubmittedFile, problem_index: usize) -> Row {
        self.diagnosed.borrow_mut().push((program.name.clone(), problem_index));
        self.try_program(program, problem_index)
    }

    fn try_program(&self, program: &SubmittedFile, problem_index: usize) -> Row {
        let scores = fs::read_to_string(program.location.as_ref().unwrap()).unwrap();
        let (verdict, points) = match scores.split(' ').nth(problem_index).unwrap().parse() {
            Ok(100) => (Verdict::Accepted, 100),
            Ok(points) => (Verdict::WrongAnswer, points),
            Err(_) => (Verdict::InternalError, 0),
        };
        let mut grade = Grade::without_results(verdict, String::new(), &[]);
        grade.points = points;
        Row { file: Some(program.clone()), grade, report: None }
    }
}

struct Outcome {
    scores: Vec<Score>,
    ignored: Vec<String>,
    diagnosed: Vec<(String, usize)>,
}

fn grade_fixture(fixture: &Fixture, policy: ResubmissionPolicy) -> Outcome {
    let (student, grader, mut results) =
        (fixture.find_student(), MockGrader::default(), Vec::new());
    grade_student(&student, &grader, |index, rows| {
        results.push((index, ProblemResult::new(rows, policy)));
    });
    let problems = results.into_iter().sorted_by_key(|&(index, _)| index).map(|(_, result)| result);
    let result = StudentResult { student: &student, problems: problems.collect() };
    Outcome {
        scores: result.problems.iter().map(|problem| problem.score).collect(),
        ignored: result.iter_ignored_files().map(|file| file.name.clone()).collect(),
        diagnosed: grader.diagnosed.take(),
    }
}

/// Creates one student with these file names and contents.
fn create_student(files: &[(&str, &str)]) -> Fixture {
    files.iter().fold(Fixture::new(&[]), |fixture, (name, contents)| {
        fixture.with_file(&format!("class/An/{name}"), contents)
    })
}

#[track_caller]
fn assert_outcome(files: &[(&str, &str)], scores: [Score; 2], ignored: &[&str]) {
    let outcome = grade_fixture(&create_student(files), Withhold);
    assert_eq!(outcome.scores, scores);
    assert_eq!(outcome.ignored, ignored);
}

#[test]
fn an_unnamed_source_belongs_where_it_scores_highest() {
    assert_outcome(&[("a.c", "0 100"), ("b.c", "100 0")], [Final(100), Final(100)], &[]);
    assert_outcome(&[("a.c", "10 70")], [Final(0), Final(70)], &[]);
    assert_outcome(&[("a.c", "0 70"), ("b.c", "0 40")], [Final(0), Conflict], &[]);
}

#[test]
fn an_unnamed_source_is_not_tried_on_a_problem_that_has_a_source() {
    assert_outcome(&[("bcbom.c", "40 0"), ("a.c", "100 10")], [Final(40), Final(10)], &[]);
    let files = [("bcbom.c", "40 0"), ("kaktus.c", "0 0"), ("a.c", "100 100")];
    assert_outcome(&files, [Final(40), Final(0)], &["a.c"]);
}

#[test]
fn an_undecided_source_belongs_to_the_only_remaining_problem() {
    assert_outcome(&[("a.c", "0 0"), ("b.c", "100 0")], [Final(100), Final(0)], &[]);
    assert_outcome(&[("a.c", "10 10"), ("b.c", "100 0")], [Final(100), Final(10)], &[]);
    let files = [("a.c", "0 0"), ("b.c", "100 0"), ("c.c", "0 70")];
    assert_outcome(&files, [Final(100), Final(70)], &["a.c"]);
}

#[test]
fn a_tie_between_problems_withholds_the_scores_unless_they_are_zero() {
    assert_outcome(&[("a.c", "0 0")], [Final(0), Final(0)], &["a.c"]);
    assert_outcome(&[("a.c", "10 10")], [NotJudged, NotJudged], &[]);
}

#[test]
fn an_unjudged_trial_withholds_the_scores_unless_another_is_accepted() {
    assert_outcome(&[("a.c", "? 10")], [NotJudged, NotJudged], &[]);
    assert_outcome(&[("a.c", "? 100")], [Final(0), Final(100)], &[]);
}

#[test]
fn too_many_unnamed_sources_are_not_tried() {
    let names = (0..21).map(|index| format!("{index}.c")).collect_vec();
    let files = names.iter().map(|name| (&**name, "100 0")).collect_vec();
    assert_eq!(grade_fixture(&create_student(&files), Withhold).scores, [NotJudged, NotJudged]);
    assert_outcome(&files[1..], [Final(100), Final(0)], &[]);
}

#[test]
fn diagnoses_a_source_only_on_its_own_problem() {
    let fixture = create_student(&[("a.c", "10 70"), ("b.c", "100 0"), ("c.c", "0 0")]);
    assert_eq!(grade_fixture(&fixture, Withhold).diagnosed, [("a.c".into(), 1)]);
}

#[test]
fn versions_with_different_scores_need_a_policy() {
    let fixture = create_student(&[
        ("bcbom.c", "70 0"),
        ("bcbom (1).c", "70 0"),
        ("1/kaktus.c", "0 100"),
        ("2/kaktus.c", "0 30"),
    ]);
    assert_eq!(grade_fixture(&fixture, Withhold).scores, [Final(70), Conflict]);
    assert_eq!(grade_fixture(&fixture, Best).scores, [Final(70), Final(100)]);
}

#[test]
fn another_file_withholds_a_score_only_if_it_may_be_the_missing_program() {
    let source = ("bcbom.c", "100 0");
    for name in ["statement.pdf", "bcbom.docx", "bcbom.rar", "fuku11g.rar", "._kaktus.c"] {
        assert_outcome(&[source, (name, "")], [Final(100), Final(0)], &[name]);
    }
    for name in ["kaktus.docx", "KAKTUS/main.rb", "kaktus.bak", "work.rar", "work.zip"] {
        assert_outcome(&[source, (name, "")], [Final(100), NotJudged], &[]);
    }
    assert_outcome(&[("work.pdf", "")], [NotJudged, NotJudged], &[]);
    let files = [("a.ini", ""), ("b.png", ""), ("c.rar", "")];
    assert_outcome(&files, [NotJudged, NotJudged], &["a.ini", "b.png"]);
    assert_outcome(&files[..2], [NotJudged, NotJudged], &["a.ini"]);
    assert_outcome(&[(".keep", "")], [Final(0), Final(0)], &[".keep"]);
    assert_outcome(&[("a.c", "0 70"), ("kaktus.exe", "")], [Final(0), Final(70)], &["kaktus.exe"]);
    assert_outcome(&[source, ("a.c", "0 0"), ("work.rar", "")], [Final(100), NotJudged], &[]);
}

#[test]
fn a_link_to_another_directory_withholds_the_score() {
    let fixture = create_student(&[("bcbom.c", "100 0"), ("old/kaktus.c", "0 30")])
        .with_file("solution.c", "0 100")
        .with_symlink("class/An/kaktus.c", "solution.c");
    assert_eq!(grade_fixture(&fixture, Best).scores, [Final(100), NotJudged]);
}
