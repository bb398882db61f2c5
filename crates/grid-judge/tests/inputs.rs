//! The `generate`, `validate` and `statement` commands.

use assert_cmd::cargo::cargo_bin_cmd;
use insta::assert_snapshot;
use itertools::Itertools;
use std::time::Duration;

/// Far above the expected run time, so that only a hang reaches it.
const TIMEOUT: Duration = Duration::from_secs(600);

/// Runs `grid-judge` in bcbom's fixtures directory, asserts its exit status, and returns its
/// standard output followed by its standard error.
#[track_caller]
fn run_judge(arguments: &str, expected_status: i32) -> String {
    let mut command = cargo_bin_cmd!("grid-judge");
    command.args(arguments.split(' ')).current_dir("../../fixtures/bcbom").timeout(TIMEOUT);
    let output = command.assert().code(expected_status).get_output().clone();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// Runs each command with [`run_judge`], and returns the commands with their outputs.
fn record_transcript(commands: &[(&str, i32)]) -> String {
    let run = |&(arguments, status)| format!("$ {arguments}\n{}", run_judge(arguments, status));
    commands.iter().map(run).join("\n")
}

/// An upgrade or a platform that changes these bytes changes every benchmark and repeat command.
#[test]
fn generate_output_is_reproducible() {
    for (shape, expected) in [
        ("fuku11g water", "5 9 *.*..*.*2 2**...3.* .1..*.3** .1.232.6* 0*2*31*3* 0 0 "),
        ("bcbom mixed", "3 2 .. .. .. 0 0 "),
        ("kaktus maze", "5 9 *S.XD.... XX.XXXXX. .X.....X. .XXXXX.X. ......... "),
    ] {
        let text = run_judge(&format!("generate {shape} --size 5x9 --seed 7"), 0);
        assert_eq!(text.replace('\n', " "), expected);
    }
}

#[test]
fn generate_applies_size_density_and_transposition() {
    for (arguments, expected) in [
        ("bcbom --size 2x3 --density 100%", "2 3\n***\n***\n0 0\n"),
        ("fuku11g diagonals --size 3x4 --density 0", "3 4\n0**0\n**0*\n*0**\n0 0\n"),
        ("fuku11g knight --size 2x6 --density 0", "2 6\n0****0\n**0***\n0 0\n"),
        ("kaktus corridor --size 2x3 --turned", "2 3\n*XD\nS..\n"),
    ] {
        assert_eq!(run_judge(&format!("generate {arguments}"), 0), expected);
    }
}

#[test]
fn generate_applies_digit_count() {
    for (arguments, expected) in [("--digits 45%", 180), ("chequerboard", 200)] {
        let text = run_judge(&format!("generate fuku11g --size 20 {arguments}"), 0);
        let cells = text.lines().skip(1).take(20).flat_map(str::bytes);
        assert_eq!(cells.filter(u8::is_ascii_digit).count(), expected);
    }
}

#[test]
fn generate_rejects_invalid_options() {
    let commands = [
        ("generate kaktus --count 2", 2),
        ("generate kaktus --size 1", 2),
        ("generate kaktus maze --density 0.5", 2),
        ("generate bcbom --density 20", 2),
        ("generate bcbom --digits 3", 2),
        ("generate bcbom round", 2),
    ];
    assert_snapshot!("generate_errors", record_transcript(&commands));
}

#[test]
fn validate_reports_every_file() {
    let commands = [
        ("validate bcbom sample.in", 0),
        ("validate bcbom extended/crlf.in sample.in", 1),
        ("validate bcbom absent.in sample.in", 2),
    ];
    assert_snapshot!("validate_reports", record_transcript(&commands));
}

#[test]
fn statement_has_rule_limits_subtasks_and_sample_in_each_locale() {
    let commands = [
        ("statement fuku11g", 0),
        ("statement fuku11g --locale vi", 0),
        ("statement bcbom", 0),
        ("statement kaktus", 0),
        ("statement kaktus --locale vi --rule walker-first", 0),
    ];
    assert_snapshot!("statements", record_transcript(&commands));
}
