//! Checks that the subtasks give each kind of faulty program a score in its expected range.

use assert_cmd::cargo::cargo_bin_cmd;
use calamine::{DataType, Reader, Xlsx, open_workbook};
use itertools::Itertools;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

/// Far above the expected run time, so that only a hang reaches it.
const TIMEOUT: Duration = Duration::from_secs(1200);

type Scores = RangeInclusive<u32>;
const CORRECT: Scores = 100..=100;
const CONSTANT: Scores = 0..=10;
const IGNORES_A_RULE: Scores = 0..=30;
const FAILS_AT_AN_EXTREME: Scores = 70..=99;

/// A program's file name and source, and the scores that it may get.
struct Program {
    file_name: String,
    source: String,
    expected: Scores,
}

impl Program {
    fn new(file_name: &str, source: &str, expected: Scores) -> Program {
        Program { file_name: file_name.into(), source: source.into(), expected }
    }

    /// `path` is `PROBLEM/FILE`, for a file in that problem's `solutions` directory.
    fn from_fixture(path: &str, expected: Scores) -> Program {
        let (problem, file_name) = path.split_once('/').unwrap();
        let source = fs::read_to_string(format!("../../fixtures/{problem}/solutions/{file_name}"));
        Program::new(file_name, &source.unwrap(), expected)
    }

    fn from_constant(output: &str) -> Program {
        let source = format!("#include <stdio.h>\nint main() {{ puts({output:?}); }}\n");
        Program::new("constant.c", &source, CONSTANT)
    }
}

/// Grades `programs` as a class, with `arguments` after `grade`, and checks each score.
fn assert_scores(arguments: &[&str], programs: &[Program]) {
    let directory = tempfile::tempdir().unwrap();
    for (index, program) in programs.iter().enumerate() {
        let student = directory.path().join(format!("class/student{index}"));
        let path = student.join(arguments[0]);
        let path = path.with_extension(Path::new(&program.file_name).extension().unwrap());
        fs::create_dir_all(student).and_then(|()| fs::write(path, &program.source)).unwrap();
    }
    let mut command = cargo_bin_cmd!("grid-judge");
    command.arg("grade").args(arguments).args(["class", "--results", "results"]);
    command.current_dir(&directory).timeout(TIMEOUT).assert().code(1);

    let mut workbook: Xlsx<_> = open_workbook(directory.path().join("results/marks.xlsx")).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    let check_score = |(index, program): (usize, &Program)| {
        let row = sheet.rows().find(|row| row[0] == *format!("student{index}")).unwrap();
        let (Program { file_name, expected, .. }, score) = (program, row[1].as_f64());
        println!("{arguments:?} {file_name}: {score:?}");
        let is_expected = score.is_some_and(|score| expected.contains(&(score as u32)));
        (!is_expected).then(|| format!("{file_name}: expected {expected:?}, got {score:?}"))
    };
    let mismatches = programs.iter().enumerate().filter_map(check_score).collect_vec();
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

/// Returns `kaktus.cpp` with each of its faults, for one rule.
fn create_kaktus_programs(is_walker_first: bool) -> Vec<Program> {
    let faults = [
        ("NONE", CORRECT),
        ("WATER_NEVER_SPREADS", IGNORES_A_RULE),
        ("WATER_THROUGH_ROCK", IGNORES_A_RULE),
        ("WATER_THROUGH_HOME", IGNORES_A_RULE),
        ("ONE_SOURCE", IGNORES_A_RULE),
        ("OTHER_RULE", IGNORES_A_RULE),
        ("BYTE_DISTANCE", FAILS_AT_AN_EXTREME),
        ("SENTINEL_68", FAILS_AT_AN_EXTREME),
        ("SIDE_AT_MOST_49", FAILS_AT_AN_EXTREME),
        ("BACKTRACKING", 20..=35),
    ];
    let create_program = |(fault, expected)| {
        let source = format!(
            "#define FAULT {fault}\n#define IS_WALKER_FIRST {is_walker_first}\n{}",
            include_str!("kaktus.cpp")
        );
        Program::new(&format!("{fault}.cpp"), &source, expected)
    };
    faults.into_iter().map(create_program).chain([Program::from_constant("KAKTUS")]).collect()
}

#[test]
fn kaktus_scores_match_the_kind_of_fault() {
    let mut programs = create_kaktus_programs(false);
    programs.extend([
        Program::from_fixture("kaktus/depth-first.cpp", IGNORES_A_RULE),
        Program::from_fixture("kaktus/dry-land-taken-as-flooded.cpp", IGNORES_A_RULE),
        Program::from_fixture("kaktus/one-spring.c", IGNORES_A_RULE),
        Program::from_fixture("kaktus/other-rule.rs", IGNORES_A_RULE),
        Program::from_fixture("kaktus/gives-up-at-1400.c", FAILS_AT_AN_EXTREME),
        Program::from_fixture("kaktus/backtracking.cpp", 20..=35),
    ]);
    assert_scores(&["kaktus"], &programs);
}

#[test]
fn walker_first_scores_match_the_kind_of_fault() {
    assert_scores(&["kaktus", "--rule", "walker-first"], &create_kaktus_programs(true));
}

#[test]
fn bcbom_scores_match_the_kind_of_fault() {
    let programs = [
        Program::from_constant("*"),
        Program::from_fixture("bcbom/board-not-cleared.cpp", IGNORES_A_RULE),
        Program::from_fixture("bcbom/array-one-short.rs", FAILS_AT_AN_EXTREME),
        // How many more subtasks it passes depends on the host's speed.
        Program::new("slow.cpp", include_str!("bcbom-slow.cpp"), 40..=100),
    ];
    assert_scores(&["bcbom"], &programs);
}

#[test]
fn fuku11g_scores_match_the_kind_of_fault() {
    let programs = [
        Program::from_constant("1"),
        Program::from_fixture("fuku11g/first-placement.rs", IGNORES_A_RULE),
        Program::from_fixture("fuku11g/treasure-in-water.cpp", IGNORES_A_RULE),
        Program::from_fixture("fuku11g/row-by-row.cpp", 40..=70),
        Program::new("slow.cpp", include_str!("fuku11g-slow.cpp"), 40..=70),
    ];
    assert_scores(&["fuku11g"], &programs);
}

#[test]
#[ignore = "needs .ci/compilers"]
fn programs_in_other_languages_that_ignore_a_rule_score_at_most_30() {
    for (problem, file_names) in [
        ("kaktus", &["water-through-home.java", "water-through-rock.py"][..]),
        ("bcbom", &["row-wraps.pas", "headings.py", "spaces.java"]),
        ("fuku11g", &["own-cell-left-out.py"]),
    ] {
        let load = |name| Program::from_fixture(&format!("{problem}/{name}"), IGNORES_A_RULE);
        assert_scores(&[problem], &file_names.iter().map(load).collect_vec());
    }
}
