//! End-to-end tests of the binary.

use assert_cmd::Command;
use grid_cli::testing;

const BINARY: &str = env!("CARGO_BIN_EXE_fuku11g");

fn run_binary(arguments: &[&str], input: &str) -> (Option<i32>, String, String) {
    let output = Command::new(BINARY)
        .args(arguments)
        .timeout(testing::TIMEOUT)
        .write_stdin(input)
        .output()
        .unwrap();
    let to_text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), to_text(output.stdout), to_text(output.stderr))
}

#[test]
fn help_examples_match_output() {
    for (input, output) in testing::parse_help_examples(&run_binary(&["--help"], "").1) {
        assert_eq!(run_binary(&[], input), (Some(0), output, String::new()));
    }
}

#[test]
fn reports_trailing_input_after_answers() {
    let (status, answers, error) = run_binary(&[], "1 1\n1\n0 0\n1 1\n0\n0 0\n");
    assert_eq!((status, &answers[..]), (Some(1), "1\n"));
    assert!(error.starts_with("error: <stdin>:4:1: "), "{error}");
}

#[test]
fn budget_must_be_positive() {
    assert_eq!(run_binary(&["--budget", "4294967295"], "1 1 1").1, "1\n");
    assert_eq!(run_binary(&["--budget", "0"], "1 1 1").0, Some(2));
}

#[cfg(unix)]
#[test]
fn answers_each_interactive_map_immediately() {
    testing::assert_interactive_session(
        BINARY,
        &[("1 1\n1\n", "1\n"), ("1 2\n2 *\n", "2\n"), ("0 0\n", "")],
    )
    .unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn out_of_memory_prints_one_line_and_exits_with_1() {
    let rows = ["*4".repeat(128), "4*".repeat(128)].map(|row| row + "\n").concat().repeat(128);
    let mut command = Command::from_std(testing::make_memory_limited_command(BINARY, 24_000));
    let output = command
        .timeout(testing::TIMEOUT)
        .write_stdin(format!("256 256\n{rows}"))
        .assert()
        .code(1)
        .get_output()
        .clone();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(error.lines().count() == 1 && error.contains("memory"), "{error}");
}

/// Each thread needs its own memory, and would abort the process if it got only part of it.
#[cfg(target_os = "linux")]
#[test]
fn success_is_monotonic_in_memory_limit() {
    let succeeds = |kilobytes| {
        let mut command =
            Command::from_std(testing::make_memory_limited_command(BINARY, kilobytes));
        command
            .timeout(testing::TIMEOUT)
            .write_stdin("1 2 1*\n".repeat(5000))
            .output()
            .unwrap()
            .status
            .success()
    };
    let successes: Vec<_> = (3_000..16_000).step_by(100).map(succeeds).collect();
    assert!(successes.is_sorted() && successes.contains(&true), "{successes:?}");
}
