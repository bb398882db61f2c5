//! Running `grid-judge` in a temporary directory, and the sources that tests vary.

use assert_cmd::Command;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const GRID_JUDGE: &str = env!("CARGO_BIN_EXE_grid-judge");

/// Far longer than any test takes. It only turns a hang into a failure.
const TIMEOUT: Duration = Duration::from_secs(600);

/// A correct bcbom program in C, which is also valid C++.
pub const CORRECT_SOURCE: &str = include_str!("../../../../fixtures/bcbom/solutions/plain.c");

/// Two small bcbom boards, and their expected output.
pub const SAMPLE_INPUT: &str = "1 2\n.*\n2 3\n*..\n...\n0 0\n";
pub const SAMPLE_OUTPUT: &str = "1*\n*10\n110\n";

pub fn get_fixtures_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures")
}

/// Returns [`CORRECT_SOURCE`] with its `main` renamed to `solve`, followed by `code`.
pub fn extend_solver(code: &str) -> String {
    CORRECT_SOURCE.replace("int main(", "int solve(").replace("\n}", "\n    return 0;\n}") + code
}

/// Returns a bcbom program that misses the mines to the right.
pub fn get_wrong_source() -> String {
    replace_once(CORRECT_SOURCE, "x <= c + 1", "x <= c")
}

#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "timed out after {TIMEOUT:?} waiting for {description}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Returns `text` with the first `from` replaced by `to`.
#[track_caller]
pub fn replace_once(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "expected {from:?} in the text");
    text.replacen(from, to, 1)
}

/// Compares `text` with the snapshot `name`, with measurements and this build's path redacted.
#[track_caller]
pub fn assert_text_snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.add_filter(r"(?m) +[\d.]+ ms +[\d.]+ MB$", "  [time]  [memory]");
    settings.bind(|| insta::assert_snapshot!(name, text.replace(GRID_JUDGE, "grid-judge")));
}

/// A temporary working directory, which holds [`SAMPLE_INPUT`] as `boards.in`.
pub struct TestDirectory {
    root: TempDir,
}

impl TestDirectory {
    pub fn new() -> TestDirectory {
        let directory = TestDirectory { root: tempfile::tempdir().unwrap() };
        fs::create_dir(directory.path("tmp")).unwrap();
        directory.with_file("boards.in", SAMPLE_INPUT)
    }

    pub fn with_file(self, name: &str, contents: impl AsRef<[u8]>) -> TestDirectory {
        fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Compiles the C `source` into the file `name`.
    pub fn with_executable(self, name: &str, source: &str) -> TestDirectory {
        self.create_command("gcc")
            .args(["-xc", "-", "-o", name])
            .write_stdin(source)
            .assert()
            .success();
        self
    }

    /// Shadows the tool `name` with a shell script, in which `$real` is the original.
    pub fn with_tool_wrapper(self, name: &str, script: &str) -> TestDirectory {
        let (path, real) = (format!("bin/{name}"), which::which(name).unwrap());
        let directory = self.with_file(&path, format!("#!/bin/sh\nreal={real:?}\n{script}"));
        fs::set_permissions(directory.path(&path), PermissionsExt::from_mode(0o755)).unwrap();
        directory
    }

    pub fn with_symlink(self, name: &str, target: &str) -> TestDirectory {
        fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        std::os::unix::fs::symlink(self.path(target), self.path(name)).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Returns `columns` of each row of `marks.csv`, joined by `|`.
    pub fn read_csv_columns(&self, columns: &[usize]) -> Vec<String> {
        let rows = csv::Reader::from_path(self.path("marks.csv")).unwrap().into_records();
        rows.map(Result::unwrap)
            .map(|row| itertools::join(columns.iter().map(|&column| &row[column]), "|"))
            .collect()
    }

    /// Creates a command that runs in this directory, with `tmp` as its `TMPDIR`.
    pub fn create_process(&self, program: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.current_dir(self.path("")).env("TMPDIR", self.path("tmp"));
        command.env(
            "PATH",
            format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap()),
        );
        // None of these may reach a judged program.
        command.env("LC_ALL", "C").env("FORCE_COLOR", "1").env("TEACHERS_SECRET", "1");
        command
    }

    pub fn create_command(&self, program: &str) -> Command {
        let mut command = Command::from_std(self.create_process(program));
        command.timeout(TIMEOUT);
        command
    }

    /// Runs `grid-judge` with these arguments, which are quoted as for a shell.
    pub fn run(&self, arguments: &str) -> CommandOutput {
        let output = CommandOutput::capture(
            self.create_command(GRID_JUDGE).args(shlex::split(arguments).unwrap()),
        );
        assert_eq!(self.count_temporary_files(), 0, "{output:#?}");
        output
    }

    pub fn count_temporary_files(&self) -> usize {
        fs::read_dir(self.path("tmp")).unwrap().count()
    }
}

/// Runs `stress` with a bcbom source on [`SAMPLE_INPUT`].
pub fn stress_source(name: &str, source: impl AsRef<[u8]>) -> CommandOutput {
    stress_source_with(name, source, "")
}

pub fn stress_source_with(name: &str, source: impl AsRef<[u8]>, options: &str) -> CommandOutput {
    let arguments = format!("stress bcbom {name} {options} --input boards.in");
    TestDirectory::new().with_file(name, source).run(&arguments)
}

#[derive(Debug)]
pub struct CommandOutput {
    pub status: Option<i32>,
    /// Standard output, then standard error.
    pub text: String,
}

impl CommandOutput {
    pub fn capture(command: &mut Command) -> CommandOutput {
        let output = command.timeout(TIMEOUT).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        CommandOutput { status: output.status.code(), text }
    }

    #[track_caller]
    pub fn assert_contains(&self, status: i32, expected: &str) -> &CommandOutput {
        assert_eq!(self.status, Some(status), "{}", self.text);
        assert!(self.text.contains(expected), "expected {expected:?} in\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn assert_excludes(&self, unexpected: &str) -> &CommandOutput {
        assert!(!self.text.contains(unexpected), "expected no {unexpected:?} in\n{}", self.text);
        self
    }

    /// Asserts the exit status, and compares the text with the snapshot `name` in `snapshots/`.
    /// Measured times and memory sizes are redacted.
    #[track_caller]
    pub fn assert_snapshot(&self, status: i32, name: &str) -> &CommandOutput {
        assert_eq!(self.status, Some(status), "{}", self.text);
        assert_text_snapshot(name, &self.text);
        self
    }

    /// Returns the rest of the line that starts with `label`.
    #[track_caller]
    pub fn find_line(&self, label: &str) -> &str {
        let line = self.text.lines().find_map(|line| line.strip_prefix(label));
        line.unwrap_or_else(|| panic!("expected a line with {label:?} in\n{}", self.text))
    }
}
