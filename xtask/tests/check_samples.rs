//! Tests `check-samples` on the real fixtures, and on temporary workspaces.

use assert_cmd::cargo::cargo_bin_cmd;
use std::time::Duration;
use xtask::workspace;

/// Long enough to build the release binaries on a slow machine.
const TIMEOUT: Duration = Duration::from_mins(20);

#[test]
fn all_fixtures_pass_from_a_subdirectory() {
    let mut xtask = cargo_bin_cmd!("xtask");
    xtask
        .arg("check-samples")
        .current_dir(workspace::get_fixtures_directory())
        .timeout(TIMEOUT)
        .assert()
        .success();
}

#[cfg(unix)]
mod temporary_workspace {
    use super::*;
    use std::fs;
    use std::path::PathBuf;
    use tempfile::TempDir;

    /// Run by `sh` in place of `cargo build`. It reports `cat` as the binary of the problem `maze`,
    /// so each fixture's output equals its input.
    const BUILD_SCRIPT: &str = r#"echo '{"target": {"name": "maze"}, "executable": "cat"}'"#;

    struct Workspace(TempDir);

    impl Workspace {
        fn new() -> Workspace {
            let workspace = Workspace(tempfile::tempdir().unwrap());
            workspace.write_file("build", BUILD_SCRIPT);
            workspace.write_file("fixtures/maze/README.md", "");
            workspace
        }

        fn write_file(&self, name: &str, text: &str) {
            let path = self.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }

        fn write_fixture(&self, name: &str, input: &str, expected_output: &str) {
            self.write_file(&format!("fixtures/maze/{name}.in"), input);
            self.write_file(&format!("fixtures/maze/{name}.out"), expected_output);
        }

        fn resolve_snapshot(&self, file_name: &str) -> PathBuf {
            self.0.path().join("xtask/snapshots").join(file_name)
        }

        /// Runs `check-samples maze`, asserts its exit code and how its output ends, and returns
        /// that output.
        #[track_caller]
        fn assert_report(&self, expected_code: i32, expected_suffix: &str) -> String {
            let assertion = cargo_bin_cmd!("xtask")
                .args(["check-samples", "maze"])
                .current_dir(self.0.path())
                .env("CARGO", "sh")
                .env("CARGO_MANIFEST_DIR", self.0.path().join("xtask"))
                .env("INSTA_UPDATE", "new")
                .env_remove("INSTA_FORCE_PASS")
                .timeout(TIMEOUT)
                .assert()
                .code(expected_code);
            let report = String::from_utf8_lossy(&assertion.get_output().stdout).into_owned();
            assert!(report.ends_with(expected_suffix), "{report}");
            report
        }
    }

    #[test]
    fn snapshot_must_be_accepted_and_cannot_hide_a_wrong_answer() {
        let workspace = Workspace::new();
        workspace.write_fixture("a", "1\n23\n", "1\n23\n");
        workspace
            .assert_report(1, "no snapshot yet; run `cargo insta review`\n0 passed, 1 failed\n");
        let accepted = workspace.resolve_snapshot("maze__a.snap");
        fs::rename(accepted.with_added_extension("new"), accepted).unwrap();
        workspace.assert_report(0, "\n1 passed, 0 failed\n");

        workspace.write_fixture("a", "1\n23\n", "1\n23");
        workspace.assert_report(
            1,
            "maze/a: wrong answer at line 2, column 3: expected the end of the output, found `\\n`\n\
             0 passed, 1 failed\n",
        );
        workspace.write_fixture("a", "1\r\n23\n", "1\r\n23\n");
        workspace
            .assert_report(1, "snapshot changed; run `cargo insta review`\n0 passed, 1 failed\n");
    }

    #[test]
    fn shows_every_diff_and_does_not_claim_to_stop() {
        let workspace = Workspace::new();
        workspace.write_fixture("a", "first\n", "first\n");
        workspace.write_fixture("b", "second\n", "second\n");
        let report = workspace.assert_report(1, "0 passed, 2 failed\n");
        assert!(report.contains("|first") && report.contains("|second"), "{report}");
        assert!(!report.contains("Stopped"), "{report}");
    }

    #[test]
    fn deletes_only_pending_snapshots_that_have_no_fixture() {
        let workspace = Workspace::new();
        workspace.write_fixture("kept", "1\n", "1\n");
        workspace.write_file("fixtures/skipped/kept.in", "1\n");
        let names = ["maze__kept", "skipped__kept", "maze__deleted", "skipped__deleted"];
        let paths = names.map(|name| workspace.resolve_snapshot(&format!("{name}.snap.new")));
        for name in names {
            workspace.write_file(&format!("xtask/snapshots/{name}.snap.new"), "");
        }
        workspace.assert_report(1, "0 passed, 1 failed\n");
        assert_eq!(paths.map(|path| path.exists()), [true, true, false, false]);
    }

    #[test]
    fn reports_missing_files_and_accepted_invalid_input() {
        let workspace = Workspace::new();
        workspace.assert_report(1, "maze: no fixtures\n0 passed, 1 failed\n");
        workspace.write_file("fixtures/maze/a.in", "1\n");
        workspace.write_file("fixtures/maze/extended/b.out", "1\n");
        workspace.write_file("fixtures/maze/invalid/c.in", "1\n");
        workspace.write_file("xtask/snapshots/maze__d.snap", "");
        workspace.assert_report(
            1,
            "maze/a: cannot read maze/a.out: No such file or directory (os error 2)\n\
             maze/extended/b: maze/extended/b.in is missing\n\
             maze/invalid/c: expected exit status 1 for invalid input, got exit status: 0\n\
             maze__d.snap: this snapshot has no fixture\n\
             0 passed, 4 failed\n",
        );
    }

    #[test]
    fn rejects_fixtures_that_share_a_snapshot_name() {
        let workspace = Workspace::new();
        workspace.write_fixture("extended/a", "1\n", "1\n");
        workspace.write_fixture("extended__a", "1\n", "1\n");
        workspace.assert_report(2, "");
    }
}
