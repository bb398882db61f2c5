//! Tests argument parsing, and the forwarding of commands to other packages.

use assert_cmd::cargo::cargo_bin_cmd;

#[test]
fn invalid_arguments_exit_with_status_2() {
    for arguments in ["check", "check-samples maze", "check-samples kaktus --solution mine.c"] {
        cargo_bin_cmd!("xtask").args(arguments.split(' ')).assert().code(2);
    }
}

/// `echo` replaces cargo, so the output is the forwarded command line.
#[cfg(unix)]
#[test]
fn forwards_arguments_unchanged() {
    let manifest = xtask::workspace::get_root().join("Cargo.toml");
    for (arguments, expected) in [
        ("stress kaktus", "grid-judge -- stress kaktus"),
        ("pack kaktus --out ../target", "grid-judge -- pack kaktus --out ../target"),
        ("editorial bcbom --source rs", "grid-judge -- editorial bcbom --source rs"),
        ("help grade", "grid-judge -- grade --help"),
        ("bench kaktus --load maze", "bench -- kaktus --load maze"),
    ] {
        let expected = format!("run --manifest-path {} --package {expected}\n", manifest.display());
        let mut xtask = cargo_bin_cmd!("xtask");
        xtask.env("CARGO", "echo").args(arguments.split(' ')).assert().success().stdout(expected);
    }
}
