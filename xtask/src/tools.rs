//! Forwards commands to the workspace's other tools. `cargo run` builds each on first use.

use std::ffi::OsString;
use std::process::Command;
use xtask::workspace;

const JUDGE_PACKAGE: &str = "grid-judge";

/// The name, package and help text of each forwarded command.
pub const FORWARDED_COMMANDS: [(&str, &str, &str); 9] = [
    ("bundle", "bundle", "Write a one-file submission, and verify it"),
    ("bench", "bench", "Time our binary and our submission against a baseline"),
    ("statement", JUDGE_PACKAGE, "Print a problem's statement and its sample"),
    ("editorial", JUDGE_PACKAGE, "Explain how to solve a problem"),
    ("stress", JUDGE_PACKAGE, "Search for an input on which a program fails, and shrink it"),
    ("grade", JUDGE_PACKAGE, "Give one program, or a whole class, its verdicts and scores"),
    ("validate", JUDGE_PACKAGE, "Check that test files conform strictly to the statement"),
    ("generate", JUDGE_PACKAGE, "Print a valid input"),
    ("pack", JUDGE_PACKAGE, "Write the statement and the test set as a package for a judge"),
];

/// Returns the `cargo run` command that handles `arguments`, or `None` if xtask handles them.
pub fn create_forwarding_command(arguments: &[OsString]) -> Option<Command> {
    let (name, arguments) = match arguments {
        [] => return None,
        [help, name] if help == "help" => (name, &["--help".into()][..]),
        [name, arguments @ ..] => (name, arguments),
    };
    let (_, package, _) = FORWARDED_COMMANDS.into_iter().find(|(known, ..)| name == known)?;
    let mut cargo = workspace::create_cargo_command("run");
    cargo.args(["--package", package, "--"]);
    cargo.args((package == JUDGE_PACKAGE).then_some(name)).args(arguments);
    Some(cargo)
}
