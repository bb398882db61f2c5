//! The options of `grade`, its exit status, and its report on a single program.

use crate::class::{
    FIRST_FAILURE, MILLISECONDS, PASSED, PROBLEM, REMARK, SOLUTION, STUDENT, TESTS, VERDICT,
    assert_status, read_solution,
};
use crate::support::{
    CORRECT_SOURCE, SAMPLE_INPUT, SAMPLE_OUTPUT, TestDirectory, assert_text_snapshot, replace_once,
};
use grid_judge::problem;
use grid_judge::testdata::test_set;
use itertools::Itertools;

/// Returns a bcbom program that is correct only on boards of one row.
fn get_single_row_source() -> String {
    replace_once(CORRECT_SOURCE, "y <= r + 1", "y <= r").replace("y = r - 1", "y = r")
}

/// Creates three bcbom tests in `tests`, of which only the first has a single row.
fn create_directory_with_tests() -> TestDirectory {
    TestDirectory::new()
        .with_file("tests/1.in", "1 1\n.\n0 0\n")
        .with_file("tests/1.ans", "0\r\n")
        .with_file("tests/2.in", SAMPLE_INPUT)
        .with_file("tests/2.out", SAMPLE_OUTPUT)
        .with_file("tests/10.in", "2 1 . *")
}

#[test]
fn writes_a_csv_row_for_each_program() {
    let directory = create_directory_with_tests()
        .with_file("class/Nguyễn, Ánh.c", CORRECT_SOURCE)
        .with_file("class/b/wrong.c", get_single_row_source())
        .with_file("class/broken.c", "int main( {")
        .with_file("class/endless.c", "int main(void) { for (;;); }")
        .with_file("=1+1.c", CORRECT_SOURCE);
    let grade = "grade bcbom class =1+1.c --tests tests --time-limit 0.2 --csv marks.csv";
    assert_status(&directory.run(grade), 1);

    let heading = "\u{feff}solution,verdict,passed,tests,first_failure,milliseconds,kilobytes,\
                   student,problem,remark";
    assert_eq!(directory.read("marks.csv").lines().next(), Some(heading));
    let expected = [
        "'=1+1.c|accepted|3|3||'=1+1|bcbom",
        "class/b/wrong.c|wrong answer|1|3|2|b|bcbom",
        "class/broken.c|compile error|0|3||broken|bcbom",
        "class/endless.c|time limit|0|3|1|endless|bcbom",
        "class/Nguyễn, Ánh.c|accepted|3|3||Nguyễn, Ánh|bcbom",
    ];
    let columns = [SOLUTION, VERDICT, PASSED, TESTS, FIRST_FAILURE, STUDENT, PROBLEM];
    assert_eq!(directory.read_csv_columns(&columns), expected);
    assert!(directory.read_csv_columns(&[MILLISECONDS])[3].parse::<u64>().unwrap() >= 200);
    // The rest of the compiler's message depends on its version.
    assert!(directory.read_csv_columns(&[REMARK])[2].starts_with("broken.c:1:11: error"));
    directory.run(grade).assert_snapshot(2, "grade_csv_exists");
}

#[test]
fn exit_status_is_0_only_if_all_are_accepted() {
    let directory = TestDirectory::new()
        .with_file("class/a.c", CORRECT_SOURCE)
        .with_executable("class/b.out", CORRECT_SOURCE)
        .with_file("class/1.out", "0");
    let grade = "grade bcbom class --csv marks.csv --force";
    assert_status(&directory.run(grade), 0);
    directory.run("grade bcbom class absent").assert_snapshot(2, "grade_missing_path");
    directory.run("grade bcbom boards.in").assert_snapshot(2, "grade_without_programs");
    let directory = directory.with_file("class/c.c", CORRECT_SOURCE.repeat(100));
    assert_status(&directory.run(grade), 1);
    assert_eq!(
        directory.read_csv_columns(&[VERDICT]),
        ["accepted", "accepted", "source too large"]
    );
}

#[test]
fn refuses_compiler_flags_for_several_languages() {
    let directory = create_directory_with_tests()
        .with_file("class/a.c", CORRECT_SOURCE)
        .with_file("class/b.c", CORRECT_SOURCE);
    let grade = "grade bcbom class --tests tests --flags -std=c99";
    assert_status(&directory.run(grade), 0);
    directory
        .with_file("class/c.rs", "")
        .run(grade)
        .assert_snapshot(2, "grade_flags_for_two_languages");
}

#[test]
fn a_single_program_gets_a_row_for_each_test() {
    // The only program on the command line is graded although it names another problem.
    let directory = create_directory_with_tests().with_file("kaktus.c", get_single_row_source());
    let output = directory.run("grade bcbom kaktus.c --tests tests --csv marks.csv");
    output.assert_snapshot(1, "grade_single_program");
    let rows = directory.read_csv_columns(&[STUDENT, VERDICT, REMARK]);
    assert_text_snapshot("grade_single_program_csv", &rows.join("\n"));
}

#[test]
fn reports_each_subtask_and_the_skipped_tests() {
    let source =
        replace_once(CORRECT_SOURCE, "rows > 0) {", "rows > 0) { if (rows > 10) for (;;);");
    let directory = TestDirectory::new().with_file("slow.c", source);
    let list_subtasks =
        |text: &str| text.lines().filter(|line| line.starts_with("subtask ")).join("\n");
    let output = directory.run("grade bcbom slow.c --time-limit 0.2");
    assert_status(&output, 1);
    assert_text_snapshot("grade_subtasks", &list_subtasks(&output.text));

    let test_lines = output.text.lines().skip(1).take_while(|line| !line.is_empty()).collect_vec();
    assert_eq!(test_lines.len(), test_set::build(problem::find_by_name("bcbom").unwrap()).len());
    let skipped_count = test_lines.iter().filter(|line| line.ends_with(" skipped")).count();
    assert!(output.text.ends_with(&format!(", {skipped_count} skipped\n")), "{}", output.text);

    assert_status(&directory.run("grade bcbom slow.c --time-limit 0.2 --results results"), 1);
    let feedback = directory.read("results/feedback/slow.txt");
    assert_eq!(list_subtasks(&feedback), list_subtasks(&output.text));
}

#[test]
fn an_unusable_test_stops_all_grading() {
    create_directory_with_tests()
        .with_file("a.c", CORRECT_SOURCE)
        .with_file("tests/10.out", "0\n*\n")
        .with_file("tests/11.in", "1 101\n")
        .with_file("tests/12.out", "0\n")
        .with_file("tests/test13.txt", "Board 1")
        .with_file("tests/rest.zip", "PK")
        .with_symlink("tests/more", "missing")
        .run("grade bcbom a.c --tests tests")
        .assert_snapshot(2, "grade_unusable_tests");
}

#[test]
fn imports_the_test_layouts_of_judging_systems() {
    for (input, answer) in [
        ("BCBOM/Test01/BCBOM.INP", "BCBOM/Test01/bcbom.out"),
        ("input/input1.txt", "output/output1.txt"),
        ("in/1.txt", "out/1.txt"),
        ("tests/01", "tests/01.a"),
        ("1.in.txt", "1.out.txt"),
        ("bomb.in.1", "bomb.out.1"),
        ("in1.txt", "out1.txt"),
        ("walled-in.in", "walled-in.sol"),
        ("first.dat", "first.ans"),
    ] {
        let answer = format!("real/{answer}");
        let directory = TestDirectory::new()
            .with_executable("correct", CORRECT_SOURCE)
            .with_symlink("tests/linked", "real")
            .with_file(&format!("real/{input}"), SAMPLE_INPUT)
            .with_file(&answer, format!("{SAMPLE_OUTPUT}\x1a"))
            .with_file("real/._1.in", [0, 5])
            .with_file("real/KAKTUS/1.in", "1 2\nSD\n")
            .with_file("real/notes.txt", "1 test")
            .with_file("real/1.in.bak", SAMPLE_INPUT);
        let grade = "grade bcbom correct --tests tests --csv marks.csv --force";
        assert_status(&directory.run(grade), 0);
        assert_eq!(directory.read_csv_columns(&[PASSED, TESTS]), ["1|1"], "{input}");
        assert_status(&directory.run("validate bcbom tests"), 0);
        // A wrong answer is refused, which shows that the answer file was found.
        assert_status(&directory.with_file(&answer, "0\n").run(grade), 2);
    }
}

#[test]
fn tests_for_the_other_rule_need_that_rule() {
    let directory = TestDirectory::new()
        .with_file("a.rs", read_solution("kaktus", "other-rule.rs"))
        .with_file("tests/K.INP", "2 3\nS.D\nX*X\n")
        .with_file("tests/K.OUT", "2");
    for tests in ["tests", "tests/K.INP"] {
        let output = directory.run(&format!("grade kaktus a.rs --tests {tests}"));
        output.assert_snapshot(2, "grade_tests_for_other_rule");
    }
    assert_status(&directory.run("grade kaktus a.rs --tests tests --rule walker-first"), 0);
    assert_status(&directory.run("grade kaktus a.rs --rule walker-first"), 0);
}

#[test]
fn stress_names_the_rule_that_a_program_follows() {
    let directory = TestDirectory::new().with_file("a.c", read_solution("kaktus", "one-queue.c"));
    let output = directory.run("stress kaktus a.c --rule walker-first");
    assert_status(&output, 1);
    assert_text_snapshot("grade_cause_is_other_rule", output.find_line("cause: "));
}

#[test]
fn solution_option_accepts_a_command_line() {
    let directory = TestDirectory::new().with_executable("correct", CORRECT_SOURCE);
    let grade = "grade bcbom --solution 'env ./correct' --tests boards.in --csv marks.csv";
    assert_status(&directory.run(grade), 0);
    assert_eq!(directory.read_csv_columns(&[SOLUTION, PASSED]), ["env ./correct|1"]);
}
