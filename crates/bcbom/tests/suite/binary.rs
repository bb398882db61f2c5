//! End-to-end tests of the binary. They also cover `grid-cli`, which all binaries share.

use assert_cmd::Command;
use bcbom::reference::count_mines;
use grid_cli::testing::{self, TIMEOUT};
use grid_core::grid::Grid;
use grid_core::testing::make_random_grid;
use std::io::{Seek, SeekFrom, Write};
use std::process::{self, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_bcbom");

fn make_command(input: impl Into<Vec<u8>>) -> Command {
    let mut command = Command::new(BINARY);
    command.write_stdin(input).timeout(TIMEOUT);
    command
}

fn create_temp_file(text: &str) -> std::fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_bytes()).and_then(|()| file.rewind()).unwrap();
    file
}

/// Runs the binary with standard input redirected from a file that contains `input`.
fn run_on_file(input: &str, sink: impl Into<Stdio>) -> process::Output {
    testing::run_with_timeout(
        process::Command::new(BINARY).stdin(create_temp_file(input)).stdout(sink),
    )
    .unwrap()
}

/// Returns the exit status and standard error.
fn get_status_and_stderr(output: &process::Output) -> (i32, &str) {
    (output.status.code().unwrap(), str::from_utf8(&output.stderr).unwrap())
}

#[test]
fn help_examples_match_output() {
    let help = make_command("").arg("--help").unwrap().stdout;
    for (input, answer) in testing::parse_help_examples(str::from_utf8(&help).unwrap()) {
        make_command(input).assert().success().stdout(answer);
    }
}

#[test]
fn usage_error_exits_2_and_missing_file_exits_1() {
    make_command("")
        .arg("--version")
        .assert()
        .success()
        .stdout(format!("bcbom {}\n", env!("CARGO_PKG_VERSION")));
    make_command("").arg("--nonsense").assert().code(2);
    let output = make_command("").arg("ba\u{300}i 'à' ดิน\x1B").output().unwrap();
    let (status, message) = get_status_and_stderr(&output);
    assert!(
        status == 1
            && message.starts_with("error: ba\u{300}i 'à' ดิน\\u{1b}: cannot read the input")
    );
}

#[test]
fn decodes_utf8_and_utf16_with_bom() {
    let text_with_bom = "\u{FEFF}2 2\r\n*.\r\n..\r\n0 0\r\n";
    for input in [
        text_with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text_with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Vec::from(text_with_bom),
    ] {
        make_command(input).arg("-").assert().success().stdout("*1\n11\n");
    }
}

#[test]
fn reports_text_after_terminator_after_printing_answers() {
    let message =
        "error: <stdin>:4:1: expected nothing after the size `0 0` on line 3, found `1 1`\n";
    let concatenated = "1 2\n*.\n0 0\n1 1\n*\n0 0\n";
    make_command(concatenated).assert().code(1).stdout("*1\n").stderr(message);
    make_command(concatenated).arg("--show").assert().code(1).stderr(message);
    make_command("1 2\n*.\n0 0\n\r\n \t\x1A").assert().success().stdout("*1\n");
}

#[test]
fn show_numbers_boards_and_prints_one_legend() {
    let legend = "* mine   2 the number of mines around the cell";
    let expected = format!("Board 1\n* 1\n\nBoard 2\n0\n\n{legend}\n");
    make_command("1 2 *. 1 1 .").arg("--show").assert().success().stdout(expected);
}

/// Reads from a file fill the buffer; reads from a pipe may be short.
#[test]
fn file_and_pipe_give_same_output_before_error() {
    let small_boards: Vec<_> =
        (0..1200).map(|index| make_random_grid(1 + index % 97, 1 + index % 89)).collect();
    for boards in
        [small_boards, vec![make_random_grid(21_000, 100)], vec![make_random_grid(80, 30_000)]]
    {
        let mut input = boards.iter().map(Grid::to_case_text).collect::<String>() + "0 0\n";
        let answers: String = boards.iter().map(|board| count_mines(board).to_string()).collect();
        let error_index = input[..input.len() * 7 / 10].rfind('.').unwrap();
        input.replace_range(error_index..=error_index, "x");

        let from_file = run_on_file(&input, Stdio::piped());
        assert!(from_file == make_command(input).output().unwrap());
        assert!(get_status_and_stderr(&from_file).1.ends_with("found `x`\n"));
        assert!(answers.as_bytes().starts_with(&from_file.stdout));
        assert!(from_file.stdout.len() > answers.len() / 2);
    }
}

#[test]
fn appends_to_existing_output_file() {
    let mut file = create_temp_file("Answers:\n");
    file.seek(SeekFrom::End(0)).unwrap();
    run_on_file("1 2 *.", file.try_clone().unwrap());
    file.rewind().unwrap();
    assert_eq!(std::io::read_to_string(file).unwrap(), "Answers:\n*1\n");
}

#[test]
fn broken_pipe_exits_0_and_full_disk_exits_1() {
    for board_count in [1, 500_000] {
        let input = "1 1\n*\n".repeat(board_count);
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(get_status_and_stderr(&run_on_file(&input, writer)), (0, ""));
        if cfg!(target_os = "linux") {
            let output = run_on_file(&input, std::fs::File::create("/dev/full").unwrap());
            let (status, message) = get_status_and_stderr(&output);
            assert!(status == 1 && message.starts_with("error: cannot write the answer"));
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_scales_with_width_and_out_of_memory_is_reported() {
    let run_with_memory_limit = |kilobytes, input: String| {
        Command::from_std(testing::make_memory_limited_command(BINARY, kilobytes))
            .timeout(TIMEOUT)
            .write_stdin(input)
            .assert()
    };
    let message =
        "error: <stdin>:2:1: expected row 1 of 9000000000000, found the end of the input\n";
    run_with_memory_limit(50_000, "9000000000000 1000000\n".into()).code(1).stderr(message);
    run_with_memory_limit(18_000, make_random_grid(200_000, 100).to_case_text()).success();
    run_with_memory_limit(18_000, make_random_grid(9, 1_000_000).to_case_text())
        .code(1)
        .stderr("error: not enough memory for this input\n");
}

#[cfg(unix)]
#[test]
fn interactive_input_is_answered_after_each_board() {
    let exchanges = [("1 2\n.*\n", "1*\n"), ("1 1\n.\n", "0\n"), ("0 0\n", "")];
    testing::assert_interactive_session(BINARY, &exchanges).unwrap();
}

#[cfg(unix)]
#[test]
fn uses_colour_only_on_terminal_without_no_color() {
    let make_show_command = |no_color: &str| {
        let mut command = process::Command::new(BINARY);
        command.arg("--show").env_clear().env("TERM", "xterm").env("NO_COLOR", no_color);
        command.stdin(create_temp_file("1 2 .*"));
        command
    };
    assert!(testing::run_on_terminal(make_show_command("")).unwrap().contains('\x1B'));
    assert!(!testing::run_on_terminal(make_show_command("1")).unwrap().contains('\x1B'));
    let piped = testing::run_with_timeout(make_show_command("").stdout(Stdio::piped())).unwrap();
    assert!(piped.stdout.starts_with(b"Board 1\n1 *\n"));
}
