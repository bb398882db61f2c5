//! The options and the report of `stress`.

use crate::support::{
    CORRECT_SOURCE, CommandOutput, GRID_JUDGE, SAMPLE_INPUT, TestDirectory, assert_text_snapshot,
    get_fixtures_directory, get_wrong_source, replace_once, stress_source_with, wait_until,
};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// Runs a command that a report printed.
fn run_in_shell(directory: &TestDirectory, command: &str) -> CommandOutput {
    let judge_directory = Path::new(GRID_JUDGE).parent().unwrap().display();
    let path = format!("{judge_directory}:{}", std::env::var("PATH").unwrap());
    CommandOutput::capture(directory.create_command("bash").args(["-c", command]).env("PATH", path))
}

#[test]
fn replaces_no_file_without_force() {
    let directory = TestDirectory::new()
        .with_file("a.c", get_wrong_source())
        .with_file("notes", "mine")
        .with_file("bcbom-1.in", "mine");
    std::os::unix::fs::symlink("nowhere", directory.path("link")).unwrap();
    let stress = |options| directory.run(&format!("stress bcbom a.c {options}"));
    stress("--save notes")
        .assert_contains(2, "notes exists; pass --force")
        .assert_excludes("wrong answer");
    stress("--save link --force").assert_contains(2, "link is a link");
    stress("--first boards.in --save boards.in --force")
        .assert_contains(2, "is an input of this command");
    stress("--save ./a.c --force").assert_contains(2, "is an input of this command");
    stress("--save no/such/directory").assert_contains(2, "cannot save a file at");
    stress("").assert_contains(1, "saved: bcbom-2.in");
    assert_eq!([directory.read("notes"), directory.read("bcbom-1.in")], ["mine", "mine"]);
    stress("--save notes --force").assert_contains(1, "saved: notes");
    assert_eq!(directory.read("notes"), "1 2\n.*\n0 0\n");
}

#[test]
fn prints_commands_that_work_in_shell() {
    for name in ["my $first 'try'.c", "ba\u{300}i 1.c", "-tab\there\x1b.c"] {
        let directory = TestDirectory::new().with_file(name, get_wrong_source());
        let solution = shlex::try_quote(name).unwrap();
        let output = directory.run(&format!(
            "stress --flags=-O1 --skip-fixtures bcbom --seed 7 --seconds 1 --files --save=-found ./{solution}"
        ));
        output.assert_contains(1, "wrong answer").assert_excludes("\x1b");
        let repeated = run_in_shell(&directory, output.find_line("repeat: "));
        assert_eq!(repeated.text.lines().next(), output.text.lines().next());
        let retry = output.text.lines().last().unwrap().strip_prefix("after a fix: ").unwrap();
        run_in_shell(&directory, retry)
            .assert_contains(1, "(file -found)")
            .assert_excludes("saved:");
        let partly_fixed = replace_once(CORRECT_SOURCE, "rows > 0", "rows > 0 && rows < 90");
        let directory = directory.with_file(name, partly_fixed);
        run_in_shell(&directory, &format!("{retry} --shrink-seconds 0"))
            .assert_contains(1, "(test ");
        run_in_shell(&directory.with_file(name, CORRECT_SOURCE), retry)
            .assert_contains(0, "accepted: 1 file, ");
    }
}

#[test]
fn reads_given_inputs_in_any_form() {
    let text = "\u{feff}3 3\r\n. . .\r\n. * .\r\n. . .\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let directory = TestDirectory::new()
        .with_file("a.c", get_wrong_source())
        .with_file("fine", "1 1 .")
        .with_file("judge.txt", utf16);
    let directory = directory
        .with_file("twice", SAMPLE_INPUT.repeat(2))
        .with_file("letter", "1 1\n.\n1 1\nQ\n");
    let stress = |files| directory.run(&format!("stress bcbom a.c --input {files}"));
    stress("fine judge.txt").assert_snapshot(1, "wrong_answer_report");
    let errors = ["twice", "letter", "absent"].map(stress);
    assert!(errors.iter().all(|output| output.status == Some(2)));
    assert_text_snapshot("invalid_input_errors", &errors.map(|output| output.text).concat());
}

#[test]
fn applies_seconds_only_to_generated_inputs() {
    let directory = TestDirectory::new().with_executable("correct", CORRECT_SOURCE);
    let stress = |options| directory.run(&format!("stress bcbom ./correct {options}"));
    stress("--seconds 0.000001").assert_contains(0, " tests, then ");
    stress("--seconds 0").assert_contains(0, " tests and no generated inputs");
    stress("--seconds 0 --skip-fixtures").assert_contains(2, "no input was tried");
}

#[test]
fn finds_and_shrinks_bug_with_generated_inputs() {
    let source = fs::read(get_fixtures_directory().join("kaktus/solutions/other-rule.rs")).unwrap();
    let directory = TestDirectory::new().with_file("a.rs", source);
    // The second seed first finds a tie on a large map, which cannot be shrunk.
    for (seed, origin) in [(2, "(generated input "), (25, "(small generated input ")] {
        let options = format!("--seed {seed} --seconds 600 --shrink-seconds 6000 --save {seed}.in");
        let output = directory.run(&format!("stress kaktus a.rs --skip-fixtures {options}"));
        output
            .assert_contains(1, origin)
            .assert_contains(1, "\nexpected `")
            .assert_excludes("column");
        let found = directory.read(&format!("{seed}.in"));
        assert!(found.lines().skip(1).map(str::len).sum::<usize>() <= 16, "{found}");
    }
}

#[test]
fn shrinks_infinite_loop_to_minimal_input() {
    let map = format!(
        "30 30\nS{}\n{}{}D\n",
        ".".repeat(29),
        (".".repeat(30) + "\n").repeat(28),
        ".".repeat(29)
    );
    let directory = TestDirectory::new()
        .with_file("map", map)
        .with_executable("loops", "int main(void) { for (;;); }");
    directory
        .run("stress kaktus ./loops --input map --time-limit 0.3 --shrink-seconds 600")
        .assert_contains(1, "time limit on 7 bytes");
}

#[test]
fn fits_report_to_terminal() {
    let map = format!(
        "20 50\nS{}\n{}{}D\n",
        ".".repeat(49),
        (".".repeat(50) + "\n").repeat(18),
        ".".repeat(49)
    );
    let directory = TestDirectory::new().with_file("map", map);
    let run_in_terminal = |ws_col, ws_row| {
        let controller =
            pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        pty::unlockpt(&controller).unwrap();
        tcsetwinsize(&controller, Winsize { ws_col, ws_row, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let arguments = "stress kaktus true --input map --shrink-seconds 0".split(' ');
        let terminal = pty::ioctl_tiocgptpeer(&controller, flags).unwrap();
        let mut child =
            directory.create_process(GRID_JUDGE).args(arguments).stdout(terminal).spawn().unwrap();
        // The read ends with an error once the child has closed the terminal.
        let reader = std::thread::spawn(|| {
            let mut bytes = Vec::new();
            let _ = File::from(controller).read_to_end(&mut bytes);
            bytes
        });
        wait_until("the report", || reader.is_finished());
        child.wait().unwrap();
        String::from_utf8(reader.join().unwrap()).unwrap()
    };
    assert!(run_in_terminal(200, 50).contains(&format!("\n{}D", ".".repeat(49))));
    let small = run_in_terminal(70, 24);
    let mut rows = small.lines().filter(|line| line.contains("...."));
    assert!(small.lines().count() < 24 && rows.all(|row| row.chars().count() <= 70), "{small}");
}

#[test]
fn truncates_tall_board() {
    let directory = TestDirectory::new().with_file("tall", format!("100 1\n{}", ".\n".repeat(100)));
    let output = directory.run("stress bcbom true --input tall --shrink-seconds 0");
    assert!(output.assert_contains(1, "input (1-12 of 102)").text.lines().count() <= 24);
}

#[test]
fn rejects_oversized_source() {
    let source = format!(
        "{CORRECT_SOURCE}{}",
        " ".repeat(50_001 - CORRECT_SOURCE.len() - CORRECT_SOURCE.lines().count())
    );
    stress_source_with("a.c", &source, "").assert_snapshot(1, "source_too_large");
    stress_source_with("a.c", &source, "--source-limit 65536").assert_contains(0, "accepted");
}

#[test]
fn exits_with_2_if_program_cannot_run() {
    let directory = TestDirectory::new()
        .with_file("broken.rs", "fn main() {")
        .with_file("a.rb", "")
        .with_file("a.pas", "");
    let stress = |solution| directory.run(&format!("stress bcbom '{solution}'"));
    stress("broken.rs").assert_contains(2, "--> broken.rs:1");
    let mut without_tools = directory.create_command(GRID_JUDGE);
    without_tools.args(["stress", "bcbom", "a.pas"]).env("PATH", "");
    let errors = [
        stress("not here.cpp"),
        stress("a.rb"),
        stress("no-such-program --flag"),
        stress("a.pas' '--files=../in"),
        CommandOutput::capture(&mut without_tools),
    ];
    assert!(errors.iter().all(|output| output.status == Some(2)));
    assert_text_snapshot("cannot_run_errors", &errors.map(|output| output.text).concat());
}

#[test]
fn calls_input_shrunk_even_if_its_length_is_unchanged() {
    let source = replace_once(CORRECT_SOURCE, "mines = 0", "mines = columns == 2");
    let directory =
        TestDirectory::new().with_file("a.c", source).with_file("mine", "1 2\n.*\n0 0\n");
    let output = directory.run("stress bcbom a.c --input mine");
    assert_eq!(output.find_line("wrong answer on "), "11 bytes (file mine, shrunk from 11)");
}
