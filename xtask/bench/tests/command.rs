//! Tests that `bench` prints a table, and no ratio against a wrong program. No time is checked.

#![cfg(unix)]

use assert_cmd::cargo::cargo_bin_cmd;
use std::time::Duration;

/// Long enough to build the release binary on a slow machine.
const TIMEOUT: Duration = Duration::from_mins(20);

#[test]
fn baseline_with_different_output_gets_no_ratio() {
    let mut bench = cargo_bin_cmd!("bench");
    bench.args(["kaktus", "--load", "sample", "--against", "echo 0"]);
    let assertion = bench.timeout(TIMEOUT).assert().code(1);
    let [table, errors] = [&assertion.get_output().stdout, &assertion.get_output().stderr]
        .map(|bytes| String::from_utf8_lossy(bytes));
    assert!(
        table.contains("--:|\n| `sample` | `--against`, failed | ") && !table.contains('×'),
        "{table}"
    );
    assert!(
        errors.contains("kaktus sample, `--against`: output differs from the submission's"),
        "{errors}"
    );
}
