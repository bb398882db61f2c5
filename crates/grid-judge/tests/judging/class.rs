//! `grade` on a class: scores, result files and the report. The unit tests of `submissions` cover
//! the rules for students and files case by case.

mod archives;
mod interruption;

use crate::support::{
    CORRECT_SOURCE, CommandOutput, GRID_JUDGE, SAMPLE_INPUT, TestDirectory, assert_text_snapshot,
    extend_solver, get_fixtures_directory, get_wrong_source,
};
use calamine::{Data, Reader, Xlsx};
use itertools::Itertools;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

/// Indexes of CSV columns.
pub const SOLUTION: usize = 0;
pub const VERDICT: usize = 1;
pub const PASSED: usize = 2;
pub const TESTS: usize = 3;
pub const FIRST_FAILURE: usize = 4;
pub const MILLISECONDS: usize = 5;
pub const STUDENT: usize = 7;
pub const PROBLEM: usize = 8;
pub const REMARK: usize = 9;

const GRADE_BCBOM: &str = "grade bcbom class --tests boards.in --csv marks.csv";

/// Grades bcbom and kaktus, which are the problems of [`create_directory_with_tests`].
const GRADE_BOTH: &str = "grade all class --tests tests --csv marks.csv --results results";

/// A kaktus program that passes one of the two tests of [`create_directory_with_tests`].
const CONSTANT_KAKTUS_SOURCE: &str = "#include <stdio.h>\nint main(void) { puts(\"KAKTUS\"); }";

fn create_directory_with_tests() -> TestDirectory {
    TestDirectory::new()
        .with_file("tests/bcbom/1.in", SAMPLE_INPUT)
        .with_file("tests/kaktus/1.in", "1 2\nSD\n")
        .with_file("tests/kaktus/2.in", "1 3\nSXD\n")
}

pub fn read_solution(problem: &str, name: &str) -> String {
    fs::read_to_string(get_fixtures_directory().join(problem).join("solutions").join(name)).unwrap()
}

fn read_kaktus_source() -> String {
    read_solution("kaktus", "one-queue.c")
}

/// Returns the rows of the sheet of scores. A text cell is quoted, and a numeric cell is not.
fn read_score_sheet(directory: &TestDirectory) -> Vec<String> {
    let path = directory.path("results/marks.xlsx");
    let mut workbook: Xlsx<_> = calamine::open_workbook(path).unwrap();
    assert_eq!(workbook.sheet_names(), ["marks", "verdicts"]);
    let format_cell = |cell: &Data| match cell {
        Data::String(text) => format!("'{text}'"),
        _ => cell.to_string(),
    };
    let range = workbook.worksheet_range("marks").unwrap();
    range.rows().map(|row| row.iter().map(format_cell).join(" ")).collect()
}

#[track_caller]
pub fn assert_status(output: &CommandOutput, status: i32) {
    assert_eq!(output.status, Some(status), "{}", output.text);
}

/// Runs `grid-judge` with one thread, so that rows finish in the order of the students.
fn run_sequentially(directory: &TestDirectory, arguments: &str) -> CommandOutput {
    let mut command = directory.create_command(GRID_JUDGE);
    CommandOutput::capture(command.args(arguments.split(' ')).env("RAYON_NUM_THREADS", "1"))
}

#[test]
fn grades_a_class_of_mixed_layouts_without_moving_a_file() {
    let kaktus = read_kaktus_source();
    let directory = create_directory_with_tests()
        .with_file("class/An/bcbom.c", CORRECT_SOURCE)
        .with_file("class/An/statement.pdf", "%PDF")
        .with_file("class/Bình/bai1.c", &kaktus)
        .with_file("class/Bình/bai2.c", CORRECT_SOURCE)
        .with_file("class/Chi/.keep", "")
        .with_file("class/Đạt/Version 1/kaktus.c", CONSTANT_KAKTUS_SOURCE)
        .with_file("class/Đạt/Version 2/kaktus.c", &kaktus)
        .with_file("class/Dũng/.vscode/kaktus.c", &kaktus)
        .with_file("class/Dũng/bcbom.docx", "PK")
        .with_file("class/Em - kaktus.c", &kaktus)
        .with_file("class/Em - kaktus (1).c", &kaktus)
        .with_file("class/notes.txt", "Week 3");
    run_sequentially(&directory, GRADE_BOTH).assert_snapshot(2, "class_report");
    let expected = [
        "'student' 'bcbom' 'kaktus' 'total'",
        "'An' 100 0 100",
        "'Bình' 100 100 200",
        "'Chi' 0 0 0",
        "'Dũng' 'not judged' 100 'see verdicts'",
        "'Đạt' 0 '2 programs' 'see verdicts'",
        "'Em' 0 100 100",
    ];
    assert_eq!(read_score_sheet(&directory), expected);
    let rows = directory.read_csv_columns(&[SOLUTION, PROBLEM, VERDICT, REMARK]);
    assert_text_snapshot("class_remarks", &rows.join("\n"));
    let read_feedback = |student| directory.read(&format!("results/feedback/{student}.txt"));
    assert_text_snapshot("class_feedback", &["An", "Dũng", "Đạt"].map(read_feedback).join("\n"));

    directory.run(GRADE_BOTH).assert_snapshot(2, "class_results_exist");
    let directory = directory.with_symlink("one/Đạt", "class/Đạt");
    let best = "grade kaktus one --tests tests --results results --force --resubmissions best";
    assert_status(&directory.run(best), 0);
    assert_eq!(read_score_sheet(&directory)[1..], ["'Đạt' 100 100"]);
}

#[test]
fn selects_problems_from_a_list_or_from_the_tests() {
    let directory = create_directory_with_tests().with_file("class/An/.keep", "");
    let grade = |problems: &str, tests: &str| {
        directory.run(&format!("grade {problems} class --tests {tests} --csv marks.csv --force"))
    };
    assert_status(&grade("kaktus,bcbom,kaktus", "tests"), 1);
    assert_eq!(directory.read_csv_columns(&[PROBLEM, TESTS]), ["kaktus|2", "bcbom|1"]);
    assert_status(&grade("all", "tests/kaktus"), 1);
    assert_eq!(directory.read_csv_columns(&[PROBLEM, TESTS]), ["kaktus|2"]);
    grade("bcbom,fuku11g", "tests/bcbom").assert_snapshot(2, "class_problem_without_tests");
    assert_status(&grade("bcbom,cactus", "tests"), 2);
}

#[test]
fn grades_programs_that_use_files_on_the_built_in_tests() {
    let main = r#"int main(void) {
        freopen("BCBOM.INP", "r", stdin); freopen("BCBOM.OUT", "w", stdout); return solve(); }"#;
    let directory = TestDirectory::new()
        .with_file("class/An/BCBOM.cpp.txt", extend_solver(main))
        .with_file("class/An/BCBOM.INP", "")
        .with_file("class/An/Kaktus/main.c", read_kaktus_source())
        .with_file("class/An/Kaktus/main.exe", "MZ")
        .with_file("class/An/fuku11g.c", read_solution("fuku11g", "sweep.c"))
        .with_file("class/007/fuku11g.c", "int main( {");
    assert_status(&directory.run("grade all class --files --results results"), 1);
    let expected =
        ["'student' 'fuku11g' 'bcbom' 'kaktus' 'total'", "'007' 0 0 0 0", "'An' 100 100 100 300"];
    assert_eq!(read_score_sheet(&directory), expected);
    // The compiler's message has the file's name, and none of the teacher's directories.
    let feedback = directory.read("results/feedback/007.txt");
    assert!(feedback.contains("fuku11g.c:1:") && !feedback.contains('/'), "{feedback}");
}

#[test]
fn a_link_out_of_a_students_directory_is_neither_graded_nor_quoted() {
    let directory = TestDirectory::new()
        .with_file("teacher/solution.c", CORRECT_SOURCE)
        .with_file("teacher/private.txt", "confidential text")
        .with_symlink("class/a/bcbom.c", "teacher/solution.c")
        .with_symlink("class/b/bcbom.c", "teacher/private.txt")
        .with_symlink("class/c/work", "teacher")
        .with_symlink("class/d.c", "teacher/solution.c");
    let output = directory.run(&format!("{GRADE_BCBOM} --results results"));
    assert_status(&output, 2);
    let expected = ["a|not judged", "b|not judged", "c|not judged", "d|accepted"];
    assert_eq!(directory.read_csv_columns(&[STUDENT, VERDICT]), expected);
    let feedback =
        ["a", "b", "c"].map(|name| directory.read(&format!("results/feedback/{name}.txt")));
    let all_text = output.text + &directory.read("marks.csv") + &feedback.concat();
    for secret in ["confidential", "private.txt", "solution.c"] {
        assert!(!all_text.contains(secret), "{secret:?} is in:\n{all_text}");
    }
}

#[test]
fn an_unnamed_source_that_scores_nowhere_is_named_in_each_row() {
    let directory = create_directory_with_tests().with_file("class/An/bai1.c", "int main(void) {}");
    assert_status(&directory.run(GRADE_BOTH), 1);
    assert_eq!(read_score_sheet(&directory)[1..], ["'An' 0 0 0"]);
    let rows = directory.read_csv_columns(&[PROBLEM, VERDICT, REMARK]);
    assert_text_snapshot("class_unassigned_source", &rows.join("\n"));
}

#[test]
fn a_long_name_does_not_widen_the_report() {
    let name = "Nguyễn Hoàng Thị Phương Thảo Trang Nhung";
    let directory = TestDirectory::new()
        .with_file(&format!("class/{name}_13_assignsubmission_file_bcbom.c"), get_wrong_source())
        .with_file("class/An_11_assignsubmission_file_/bcbom.c", CORRECT_SOURCE);
    let output = directory.run(GRADE_BCBOM);
    assert_eq!(directory.read_csv_columns(&[STUDENT]), ["An", name]);
    let max_width = output.text.lines().map(|line| line.chars().count()).max();
    assert!(max_width <= Some(100), "{}", output.text);
}

#[test]
fn unusual_names_stay_distinct_and_inside_the_results() {
    let directory = TestDirectory::new().with_file("class/a;=1+1;.c", "");
    let names: [&[u8]; _] =
        [b"\xff.c", b"\xfe.c", b"\\xff.c", b"a\x1b\n.c", b"...c", b"An.c", b"an.c"];
    for name in names {
        fs::write(directory.path("class").join(OsStr::from_bytes(name)), "").unwrap();
    }
    let output = directory.run(&format!("{GRADE_BCBOM} --results results"));
    assert_status(output.assert_excludes("\x1b"), 1);
    assert_eq!(directory.read_csv_columns(&[SOLUTION]).iter().unique().count(), 8);
    assert_eq!(directory.read_csv_columns(&[STUDENT]).iter().unique().count(), 8);
    assert!(directory.read("marks.csv").contains("\n\"class/a;'=1+1;.c\","));
    let entries = fs::read_dir(directory.path("results/feedback")).unwrap();
    let file_names = entries.map(|entry| entry.unwrap().file_name().to_ascii_lowercase());
    assert_eq!(file_names.unique().count(), 8);
}

#[test]
fn the_teachers_tests_and_results_are_not_students() {
    let directory = TestDirectory::new()
        .with_file("class/an/a.c", CORRECT_SOURCE)
        .with_file("class/tests/1.in", "1 1\n.\n");
    let grade =
        "grade bcbom class --tests class/tests --results class/results --csv marks.csv --force";
    for _ in 0..2 {
        assert_status(&directory.run(grade), 0);
        assert_eq!(directory.read_csv_columns(&[STUDENT]), ["an"]);
    }
}

#[test]
fn never_replaces_a_submitted_file() {
    let directory = TestDirectory::new()
        .with_file("class/An/bcbom.c", CORRECT_SOURCE)
        .with_file("class/An/kaktus.c", "")
        .with_file("class/An/work.zip", archives::create_zip(&[("notes.txt", b"")]));
    for name in ["bcbom.c", "kaktus.c", "work.zip"] {
        let path = directory.path("class/An").join(name);
        let contents = fs::read(&path).unwrap();
        let grade = format!("grade bcbom class --tests boards.in --csv class/An/{name} --force");
        assert_status(&directory.run(&grade), 2);
        assert_eq!(fs::read(path).unwrap(), contents);
    }
}
