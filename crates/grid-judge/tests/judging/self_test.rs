//! A failure counts against a submission only if the host can run a correct program.

use crate::support::{CORRECT_SOURCE, TestDirectory, extend_solver, get_wrong_source};

const GRADE: &str = "grade bcbom class --tests boards.in --csv marks.csv --force";

fn create_class() -> TestDirectory {
    TestDirectory::new()
        .with_file("class/correct.c", CORRECT_SOURCE)
        .with_file("class/wrong.c", get_wrong_source())
}

#[test]
fn gives_no_verdict_if_compiler_rejects_every_source() {
    let script =
        r#"case "$*" in *main.c*) echo 'error: no licence' >&2; exit 1; esac; exec $real "$@""#;
    let directory = create_class().with_tool_wrapper("gcc", script);
    assert_eq!(directory.run(GRADE).status, Some(2));
    assert_eq!(directory.read_csv_columns(&[1]), ["not judged"; 2]);
    directory.run("stress bcbom class/correct.c").assert_snapshot(2, "self_test_compile_error");
}

#[test]
fn gives_no_verdict_if_toolchain_breaks_every_run() {
    let banner = "__attribute__((constructor)) static void greet(void) { __builtin_puts(\"trial version\"); }";
    let directory = create_class().with_file("banner.h", banner);
    assert_eq!(directory.run(&format!("{GRADE} --flags '-include banner.h'")).status, Some(2));
    assert_eq!(directory.read_csv_columns(&[1]), ["not judged"; 2]);
    directory
        .run("stress bcbom class/correct.c --flags '-include banner.h'")
        .assert_snapshot(2, "self_test_wrong_answer");
}

#[test]
fn discards_failure_that_does_not_recur_exclusively() {
    let directory = create_class();
    let fails_once = extend_solver(&format!(
        "#include <sys/stat.h>\nint main(void) {{ return mkdir({:?}, 0700) == 0 ? 1 : solve(); }}",
        directory.path("once")
    ));
    let directory = directory.with_file("class/disturbed.c", fails_once);
    directory.run(&format!("{GRADE} --no-sandbox"));
    assert_eq!(
        directory.read_csv_columns(&[7, 1]),
        ["correct|accepted", "disturbed|accepted", "wrong|wrong answer"]
    );
}

#[test]
fn isolates_program_that_damages_its_directory() {
    let create_source = |statements: &str| {
        extend_solver(&format!(
            "#include <sys/stat.h>\n#include <unistd.h>\nint main(void) {{ solve(); {statements} }}"
        ))
    };
    let directory =
        create_class().with_file("class/a.c", create_source(r#"rmdir("../work");"#)).with_file(
            "class/b.c",
            create_source(r#"mkdir("a", 0300); mkdir("a/b", 0); chmod(".", 0);"#),
        );
    for option in ["", "--no-sandbox"] {
        directory.run(&format!("grade bcbom class --csv marks.csv --force {option}"));
        assert_eq!(
            directory.read_csv_columns(&[7, 1])[2..],
            ["correct|accepted", "wrong|wrong answer"]
        );
    }
}
