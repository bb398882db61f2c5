//! End-to-end tests of the binary. bcbom's tests cover the shared behaviour of `grid-cli`.

use crate::maps::make_corridor;
use assert_cmd::Command;
use grid_cli::testing::{self, TIMEOUT};

const BINARY: &str = env!("CARGO_BIN_EXE_kaktus");

fn make_command(input: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.write_stdin(input).timeout(TIMEOUT);
    command
}

#[test]
fn help_examples_match_output() {
    let help = make_command("").arg("--help").unwrap().stdout;
    for (input, answer) in testing::parse_help_examples(str::from_utf8(&help).unwrap()) {
        make_command(input).assert().success().stdout(answer);
    }
}

#[test]
fn rule_defaults_to_water_first() {
    let map = "2 3  S.D  X*X";
    make_command(map).assert().stdout("KAKTUS\n");
    make_command(map).args(["--rule", "water-first"]).assert().stdout("KAKTUS\n");
    make_command(map).args(["--rule", "walker-first"]).assert().stdout("2\n");
    make_command(map).args(["--rule", "nobody-first"]).assert().code(2);
}

#[test]
fn rejects_extra_rows_and_text_after_terminator() {
    let message =
        "error: <stdin>:3:1: expected the end of the input after the last row, found `..`\n";
    make_command("1 2\nSD\n..\n").assert().code(1).stdout("").stderr(message);
    let message =
        "error: <stdin>:4:1: expected nothing after the size `0 0` on line 3, found `1 3`\n";
    make_command("1 2\nSD\n0 0\n1 3\nS.D\n").assert().code(1).stdout("1\n").stderr(message);
    make_command("1 2\nSD\n0 0\n\n").assert().success().stdout("1\n");
}

#[cfg(unix)]
#[test]
fn interactive_input_is_answered_after_last_row() {
    testing::assert_interactive_session(BINARY, &[("1 2\nSD\n", "1\n")]).unwrap();
}

#[cfg(unix)]
#[test]
fn show_fits_terminal_of_80_columns() {
    for (width, expected_length) in [(40, 79), (41, 41), (50, 50)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, make_corridor(5, width).to_case_text()).unwrap();
        let mut command = std::process::Command::new(BINARY);
        command.arg("--show").arg(file.path()).env_clear().env("NO_COLOR", "1");
        let screen = testing::run_on_terminal(command).unwrap();
        assert_eq!(screen.lines().nth(1).unwrap().chars().count(), expected_length);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn show_uses_one_byte_per_cell_and_out_of_memory_is_reported() {
    const START_UP_KILOBYTES: usize = 9_000;
    let limit_memory = |kilobytes| {
        let mut command = Command::from_std(testing::make_memory_limited_command(
            BINARY,
            START_UP_KILOBYTES + kilobytes,
        ));
        command.timeout(TIMEOUT);
        command
    };
    let message = "error: <stdin>:2:1: expected row 1 of 1000, found the end of the input\n";
    limit_memory(10_000).write_stdin("1000 1000000\n").assert().code(1).stderr(message);

    let map = make_corridor(4001, 4000).to_case_text();
    assert!(
        limit_memory(16_000).arg("--show").write_stdin(&map[..]).output().unwrap().status.success()
    );
    let message = "error: not enough memory for this input\n";
    limit_memory(0).arg("--show").write_stdin(map).assert().code(1).stderr(message);
}
