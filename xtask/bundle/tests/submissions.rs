//! Tests the real problems' submissions, and their verification.

use assert_cmd::Command;
use bundle::{Compiler, create_submission};
use grid_core::submission::{MAX_SOURCE_BYTES, source_size};
use std::fs;
use xtask::fixtures::FIXTURE_TIMEOUT;
use xtask::workspace;

#[test]
fn submissions_pass_verification_and_accept_irregular_input() {
    for problem in &workspace::list_problems().unwrap() {
        let (source, directory) =
            (create_submission(problem).unwrap(), tempfile::tempdir().unwrap());
        assert_eq!(source, create_submission(problem).unwrap());
        let (size, limit) = (source_size(source.as_bytes()), MAX_SOURCE_BYTES / 10 * 9);
        assert!(
            size <= limit,
            "{problem} has {size} bytes, over nine tenths of the limit ({limit})"
        );
        for fragment in ["///", "#[test]", "thread::", "rayon", "smallvec", "Canvas"] {
            assert!(!source.contains(fragment), "{problem} contains {fragment:?}");
        }
        assert_eq!(source.contains("struct TileSet"), problem == "kaktus");
        let compiler = Compiler::from_path("rustc".as_ref()).unwrap();
        let executable = compiler.verify_submission(problem, &source, directory.path()).unwrap();

        let sample = workspace::get_fixtures_directory().join(problem).join("sample.in");
        let text = fs::read_to_string(&sample).unwrap();
        let unterminated = text.trim_end_matches("0 0\n");
        for input in [
            format!("{text}junk"),
            format!("\u{FEFF}{unterminated}\0\0").replace('\n', "\u{A0}\r\n"),
        ] {
            let expected = fs::read_to_string(sample.with_extension("out")).unwrap();
            Command::new(&executable)
                .write_stdin(input)
                .timeout(FIXTURE_TIMEOUT)
                .assert()
                .success()
                .stdout(expected);
        }
    }
}

#[test]
fn verification_rejects_invalid_submissions() {
    assert!(Compiler::from_path(env!("CARGO").as_ref()).is_err());
    for (source, expected_message) in [
        (&"\n".repeat(25_001)[..], "has 50002 bytes"),
        ("fn main() { let unused = 1; }", "does not compile"),
        ("fn main() { let gen = 1; println!(\"{}\", gen); }", "--edition 2024"),
        ("fn main() { println!(\"KAKTUS\"); }", "wrong answer"),
    ] {
        let (compiler, directory) =
            (Compiler::from_path("rustc".as_ref()).unwrap(), tempfile::tempdir().unwrap());
        let error = format!(
            "{:#}",
            compiler.verify_submission("kaktus", source, directory.path()).unwrap_err()
        );
        assert!(error.contains(expected_message), "{error}");
    }
}
