//! What `grade` saves and removes when a signal stops it.

use super::archives::create_zip;
use super::{STUDENT, VERDICT, read_score_sheet};
use crate::support::{CORRECT_SOURCE, GRID_JUDGE, TestDirectory, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::fs::{self, File};
use std::process::{Child, Command};

const SLEEPING_SOURCE: &str = "#include <unistd.h>\nint main(void) { sleep(600); }";
const OPTIONS: &str = "--tests boards.in --csv marks.csv --time-limit 600";

/// Creates a class archive in which `a` is accepted and `b` does not finish.
fn create_class() -> TestDirectory {
    let entries = [("a.c", CORRECT_SOURCE.as_bytes()), ("b.c", SLEEPING_SOURCE.as_bytes())];
    TestDirectory::new().with_file("class.zip", create_zip(&entries))
}

/// Adds `arguments` to `command`, and returns once the process has printed the first row.
fn start_until_first_row(
    directory: &TestDirectory,
    mut command: Command,
    arguments: &str,
) -> Child {
    command.args(["grade", "bcbom", "class.zip"]).args(arguments.split(' '));
    let child = command.stdout(File::create(directory.path("stdout")).unwrap()).spawn().unwrap();
    wait_until("the first row", || directory.read("stdout").contains("accepted"));
    child
}

/// Sends `signal`, waits until the scratch space is removed, and returns the exit code.
fn stop_process(directory: &TestDirectory, mut child: Child, signal: Signal) -> Option<i32> {
    kill_process(Pid::from_child(&child), signal).unwrap();
    wait_until("the judge to exit", || {
        child.try_wait().unwrap().is_some() && directory.count_temporary_files() == 0
    });
    child.wait().unwrap().code()
}

fn interrupt_class(directory: &TestDirectory, options: &str, signal: Signal) -> Option<i32> {
    let command = directory.create_process(GRID_JUDGE);
    let child = start_until_first_row(directory, command, &format!("{OPTIONS} {options}"));
    stop_process(directory, child, signal)
}

/// Returns true if `signal` is in the mask that `/proc/PID/status` shows under `field`.
fn has_signal(child: &Child, field: &str, signal: Signal) -> bool {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    u64::from_str_radix(mask.trim(), 16).unwrap() & 1 << (signal.as_raw() - 1) != 0
}

#[test]
fn saves_finished_rows_after_a_signal() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let directory = create_class();
        // `env` undoes the `nohup` that the tests may be running under.
        let mut command = directory.create_process("env");
        command.args(["--default-signal=HUP", GRID_JUDGE]);
        let child =
            start_until_first_row(&directory, command, &format!("{OPTIONS} --results results"));
        assert_eq!(stop_process(&directory, child, signal), Some(2));
        assert_eq!(directory.read_csv_columns(&[STUDENT, VERDICT]), ["a|accepted", "b|not judged"]);
        let expected = ["'a' 100 100", "'b' 'not judged' 'see verdicts'"];
        assert_eq!(read_score_sheet(&directory)[1..], expected);
    }
}

#[test]
fn an_interrupted_run_keeps_earlier_results() {
    let names = ["marks.csv", "results/marks.xlsx", "results/feedback/b.txt"];
    let directory =
        names.iter().fold(create_class(), |directory, name| directory.with_file(name, "old"));
    assert_eq!(interrupt_class(&directory, "--results results --force", Signal::INT), Some(2));
    assert_eq!(names.map(|name| directory.read(name)), ["old"; 3]);
}

/// Every write fails in the same way after the terminal has closed.
#[test]
fn saves_results_when_printing_fails() {
    let directory =
        TestDirectory::new().with_file("class/a.c", CORRECT_SOURCE).with_file("class/b.c", "");
    let open_full_device = || File::options().write(true).open("/dev/full").unwrap();
    let mut command = directory.create_process(GRID_JUDGE);
    command.args(["grade", "bcbom", "class"]).args(OPTIONS.split(' '));
    let status = command.stdout(open_full_device()).stderr(open_full_device()).status().unwrap();
    assert_eq!(status.code(), Some(2));
    assert_eq!(directory.read_csv_columns(&[STUDENT, VERDICT]), ["a|accepted", "b|compile error"]);
}

#[test]
fn extracted_files_are_removed_after_sigkill() {
    assert_eq!(interrupt_class(&create_class(), "--force", Signal::KILL), None);
}

#[test]
fn sighup_stays_ignored_under_nohup() {
    let directory = create_class();
    let mut command = directory.create_process("nohup");
    command.arg(GRID_JUDGE);
    let child = start_until_first_row(&directory, command, OPTIONS);
    let is_ignored = has_signal(&child, "SigIgn:", Signal::HUP);
    stop_process(&directory, child, Signal::TERM);
    assert!(is_ignored);
}

#[test]
fn saves_the_row_of_a_single_program_after_a_signal() {
    let directory = TestDirectory::new().with_file("b.c", SLEEPING_SOURCE);
    let mut command = directory.create_process(GRID_JUDGE);
    command.args(["grade", "bcbom", "b.c"]).args(OPTIONS.split(' '));
    let child = command.stdout(File::create(directory.path("stdout")).unwrap()).spawn().unwrap();
    wait_until("the signal handler", || has_signal(&child, "SigCgt:", Signal::TERM));
    assert_eq!(stop_process(&directory, child, Signal::TERM), Some(2));
    assert_eq!(directory.read_csv_columns(&[STUDENT, VERDICT]), ["b|not judged"]);
}
