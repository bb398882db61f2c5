//! Faults, causes, warnings and notes. Each is reported only if a run shows it.

use crate::harness::{Scenario, diagnose_c};
use crate::support::{
    CORRECT_SOURCE, TestDirectory, extend_solver, get_wrong_source, replace_once, stress_source,
};
use grid_judge::diagnostics::{Cause, Denial, Note};
use grid_judge::grading::verdict::Verdict;
use std::assert_matches;

/// The correct program, after `statements` in a `main` of its own.
fn prepend_to_main(statements: &str) -> String {
    extend_solver(&format!(
        "#include <stdlib.h>\n#include <unistd.h>\n#define TASK \"MINES\"\n\
         int main(void) {{\n{statements}\nreturn solve(); }}"
    ))
}

fn create_files_cause(input: Option<&str>, output: Option<&str>, option: &str) -> Option<Cause> {
    let (input, output) = (input.map(Into::into), output.map(Into::into));
    Some(Cause::UsesFiles { input, output, option: option.into() })
}

#[test]
fn reports_nothing_for_clean_program() {
    assert_eq!(diagnose_c(CORRECT_SOURCE).assert_verdict(Verdict::Accepted).diagnostics, []);
}

#[test]
fn reports_fault_with_its_line() {
    let prologue = "#include <stdio.h>\n#include <stdlib.h>\nint a[4], n;\nint main(void) {";
    for (statement, message) in [
        ("a[n + 3] = 1;", "index 4 is outside the array `int [4]`"),
        (r#"printf("%d", n + 2147483647);"#, "1 + 2147483647 is too large"),
        ("char *p = malloc(n); putchar(p[n]);", "this reads outside an array"),
        (r#"printf("%d", 5 / (n - n));"#, "division by zero"),
    ] {
        diagnose_c(format!("{prologue}\nscanf(\"%d\", &n);\n{statement}\n}}"))
            .assert_fault(6, message);
    }
    let overflow =
        "fn main() {\n let n = std::env::args().count() as u8;\n print!(\"{}\", n + 255);\n}";
    Scenario::new("a.rs", overflow).diagnose().assert_fault(3, "attempt to add with overflow");
}

#[test]
fn notes_latent_fault_of_accepted_program() {
    let reads_previous_row = replace_once(
        CORRECT_SOURCE,
        "y >= 0 && y < rows && x >= 0 && x < columns && board[y][x] == '*'",
        "(((volatile char (*)[101])board)[y][x < 0 ? -1 : x] == '*') & (y >= 0) & (y < rows) & (x >= 0) & (x < columns)",
    );
    stress_source("a.c", reads_previous_row).assert_snapshot(0, "latent_fault");
}

#[test]
fn makes_no_claim_about_fault_that_passing_runs_share() {
    let overflows =
        "rows > 0) { volatile int unused = 2147483647; unused += rows; if (rows > 1) return 3;";
    let diagnosis = diagnose_c(replace_once(CORRECT_SOURCE, "rows > 0) {", overflows));
    diagnosis.assert_fault(7, "2147483647 + 1 is too large").assert_cause(None);
    assert_eq!(diagnosis.list_notes(), []);
}

#[test]
fn shows_only_warnings_that_indicate_bugs() {
    let uninitialised =
        "#include <stdio.h>\nint main(void) {\n int unused;\n int sum;\n printf(\"%d\", sum);\n}";
    assert_eq!(diagnose_c(uninitialised).list_warning_lines(), [5]);
    assert_eq!(
        diagnose_c(replace_once(CORRECT_SOURCE, "board[r]);", "&board[r]);")).diagnostics,
        []
    );
    let void_main = extend_solver("#include <stdlib.h>\nvoid main(void) { exit(solve()); }");
    assert_eq!(diagnose_c(void_main).assert_verdict(Verdict::Accepted).list_warning_lines(), [23]);
}

#[test]
fn omits_warnings_that_cannot_explain_failure() {
    let suspicious = "int never_called(int n) { if (n = 1) return n / 0; }";
    let has_other_cause =
        replace_once(CORRECT_SOURCE, "putchar('\\n')", r#"puts(" end")"#) + suspicious;
    let unreached_fault = get_wrong_source() + "int never_called(int n) { return n / 0; }";
    for source in [has_other_cause, unreached_fault] {
        assert_eq!(
            diagnose_c(source).assert_verdict(Verdict::WrongAnswer).list_warning_lines(),
            [0; 0]
        );
    }
    let slow = replace_once(CORRECT_SOURCE, "rows > 0) {", "rows > 0) { while (rows > 50) {}")
        + suspicious;
    let large_input = format!("60 1\n{}0 0\n", ".\n".repeat(60));
    let diagnosis =
        Scenario::new("a.c", slow).with_input(&large_input).with_time_limit(100).diagnose();
    assert_eq!(diagnosis.assert_verdict(Verdict::TimeLimit).list_warning_lines(), [0; 0]);
}

#[test]
fn notes_unavailable_sanitizers() {
    let script = r#"case "$*" in *sanitize*) echo 'ld: cannot find -lasan' >&2; exit 1; esac; exec $real "$@""#;
    let directory =
        TestDirectory::new().with_tool_wrapper("gcc", script).with_file("a.c", CORRECT_SOURCE);
    directory
        .run("stress bcbom a.c --input boards.in")
        .assert_snapshot(0, "sanitizers_unavailable");
}

#[test]
fn names_files_that_program_needs() {
    let both =
        prepend_to_main(r#"freopen(TASK ".INP", "r", stdin); freopen(TASK ".OUT", "w", stdout);"#);
    let cause =
        create_files_cause(Some("MINES.INP"), Some("MINES.OUT"), "--files='MINES.INP,MINES.OUT'");
    assert_eq!(diagnose_c(&both).assert_cause(cause.clone()).list_notes(), []);
    Scenario::new("a.c", &both).with_files(&[""]).diagnose().assert_cause(cause);
    diagnose_c(prepend_to_main(r#"freopen("out", "w", stdout);"#))
        .assert_cause(create_files_cause(None, Some("out"), "--files='BCBOM.INP,out'"));
    diagnose_c(prepend_to_main(
        r#"freopen("Bcbom.inp", "r", stdin); freopen("bcbom.OUT", "w", stdout);"#,
    ))
    .assert_cause(create_files_cause(Some("Bcbom.inp"), Some("bcbom.OUT"), "--files"));
    let built_at_run_time =
        r#"char name[9]; sprintf(name, "%d.txt", 7); freopen(name, "r", stdin);"#;
    diagnose_c(prepend_to_main(built_at_run_time)).assert_cause(create_files_cause(
        Some("7.txt"),
        None,
        "--files=7.txt",
    ));
}

#[test]
fn does_not_report_optional_files_or_logs() {
    diagnose_c(prepend_to_main(r#"fputs("started", fopen("log.txt", "w")); return 3;"#))
        .assert_cause(None);
    let both = r#"freopen(TASK ".INP", "r", stdin); freopen(TASK ".OUT", "w", stdout);"#;
    for harmless in [
        r#"if (fopen("data/in.txt", "r")) freopen("data/in.txt", "r", stdin);"#.into(),
        format!(r#"if (fopen(TASK ".INP", "r")) {{ {both} }}"#),
        format!("#ifndef ONLINE_JUDGE\n{both}\n#endif"),
        r#"system("pause");"#.into(),
    ] {
        let source = prepend_to_main(&harmless);
        Scenario::new("a.c", &source).grade().assert_verdict(Verdict::Accepted);
        // It is wrong only on boards of two rows, so some test passes.
        let wrong = replace_once(&source, "mines = 0", "mines = rows == 2 && columns == 3");
        assert_eq!(diagnose_c(wrong).assert_cause(None).list_notes(), [], "{harmless}");
    }
}

#[test]
fn accepts_every_file_name_in_any_letter_case() {
    let options = ["", "D.txt", "in,out"];
    for statements in [
        "",
        r#"freopen("D.TXT", "r", stdin);"#,
        r#"freopen("./Bcbom.inp", "r", stdin);"#,
        r#"freopen("In", "r", stdin); freopen("OUT", "w", stdout);"#,
        r#"char name[] = "bcbom.inp"; name[1] = name[3] = 0; name[1] = 'C'; name[3] = 'O'; name[7] = 'N';
           if (access(name, R_OK)) return 1; freopen(name, "r", stdin); freopen("BcBom.oUt", "w", stdout);"#,
    ] {
        Scenario::new("a.c", prepend_to_main(statements))
            .with_files(&options)
            .grade()
            .assert_verdict(Verdict::Accepted);
    }
}

#[test]
fn names_path_that_could_not_be_opened() {
    // Its constant output passes the test of one mine.
    let source = prepend_to_main(r#"if (!freopen("D:/BCBOM.INP", "r", stdin)) puts("*");"#);
    let diagnosis = Scenario::new("a.c", source).with_files(&[""]).diagnose();
    assert_eq!(diagnosis.list_notes(), [Note::MissingPaths(vec!["D:/BCBOM.INP".into()])]);
}

#[test]
fn names_what_sandbox_denied() {
    for (statements, denial) in [
        ("if (fork() < 0) return 1;", Denial::Process),
        ("int socket(); if (socket(2, 1, 0) < 0) return 1;", Denial::Socket),
        (r#"fputs("start", fopen("/var/tmp/log", "w"));"#, Denial::Path("/var/tmp/log".into())),
        ("if (nice(1) < 0) return 1;", Denial::Syscall("setpriority".into())),
    ] {
        assert_eq!(
            diagnose_c(prepend_to_main(statements)).list_notes(),
            [Note::Denied(vec![denial])]
        );
    }
}

#[test]
fn names_unflushed_output_file() {
    let source = extend_solver(
        "#include <unistd.h>\nint main(void) { freopen(\"BCBOM.OUT\", \"w\", stdout); solve(); _exit(0); }",
    );
    let diagnosis = Scenario::new("a.c", source).with_files(&[""]).diagnose();
    diagnosis.assert_cause(Some(Cause::IncompleteOutputFile("BCBOM.OUT".into())));
}

#[test]
fn names_answer_on_standard_error() {
    diagnose_c(prepend_to_main("dup2(2, 1);")).assert_cause(Some(Cause::AnswersOnStderr));
}

#[test]
fn distinguishes_silence_from_one_missing_answer() {
    diagnose_c("int main(void) {}").assert_cause(Some(Cause::NeverPrints));
    diagnose_c(replace_once(CORRECT_SOURCE, "rows > 0", "rows > 1"))
        .assert_cause(Some(Cause::PrintsNothingHere));
}

#[test]
fn names_running_line_of_infinite_loop() {
    let source = "#include <string.h>\nint main(void) {\n char text[9] = \"a\";\n while (strlen(text)) {}\n}";
    let diagnosis = Scenario::new("a.c", source).with_time_limit(300).diagnose();
    assert_matches!(&diagnosis.list_notes()[..], [Note::RunningLine(line)] if line.line_number == 4);
}

#[test]
fn names_read_past_end() {
    let waits =
        extend_solver(r"int main(void) { solve(); getchar(); while (getchar() != '\n') {} }");
    Scenario::new("a.c", waits)
        .with_time_limit(200)
        .diagnose()
        .assert_cause(Some(Cause::ReadsPastEnd));
    let prompts =
        r#"int main(void) { solve(); puts("Press Enter"); getchar(); return getchar() == EOF; }"#;
    diagnose_c(extend_solver(prompts)).assert_cause(Some(Cause::ReadsPastEnd));
}

#[test]
fn explains_known_compile_errors() {
    stress_source("a.c", format!("#include <conio.h>\n{CORRECT_SOURCE}"))
        .assert_snapshot(2, "conio_header");
    let get_reported_space =
        |source: String| Scenario::new("a.c", source).get_compile_error().unicode_space;
    assert_eq!(
        get_reported_space(replace_once(CORRECT_SOURCE, "int rows", "int\u{a0}rows")),
        Some((6, '\u{a0}'))
    );
    assert_eq!(get_reported_space("// a\u{a0}comment\nint main( {".into()), None);
}

#[test]
fn notes_sensitivity_to_line_endings() {
    let reads_characters = replace_once(
        CORRECT_SOURCE,
        r#"scanf("%100s", board[r]);"#,
        "getchar(), fread(board[r], 1, columns, stdin);",
    );
    let skips_returns =
        replace_once(&reads_characters, "getchar()", r"getchar() == '\r' && getchar()");
    for (source, forms) in [
        (reads_characters, "CRLF line endings or trailing spaces"),
        (skips_returns, "trailing spaces"),
    ] {
        let note = Note::SensitiveToLineEndings { test: "given".into(), forms: forms.into() };
        assert_eq!(diagnose_c(source).list_notes(), [note]);
    }
}

#[test]
fn names_ignored_terminator() {
    let diagnose = |source| Scenario::new("a.c", source).with_time_limit(400).diagnose();
    diagnose(replace_once(CORRECT_SOURCE, " == 2 && rows > 0", ""))
        .assert_cause(Some(Cause::IgnoresTerminator));
    diagnose(replace_once(CORRECT_SOURCE, " && rows > 0) {", r#") { if (!rows) puts("0");"#))
        .assert_cause(Some(Cause::IgnoresTerminator));
    diagnose(extend_solver("int main(void) { solve(); fflush(stdout); for (;;); }"))
        .assert_cause(None);
    // These read to the end of the file, which is harmless. Their bugs are others.
    diagnose(extend_solver("int main(void) { solve(); return 1; }").replace(" && rows > 0", ""))
        .assert_cause(Some(Cause::NonzeroExitStatus));
    diagnose(replace_once(&get_wrong_source(), " && rows > 0", "")).assert_cause(None);
}

#[test]
fn names_newline_read_as_cell() {
    let reads_characters = replace_once(
        CORRECT_SOURCE,
        r#"scanf("%100s", board[r]);"#,
        "fread(board[r], 1, columns, stdin);",
    );
    let skips_first_newline =
        replace_once(&reads_characters, "rows > 0)", "rows > 0 && getchar())");
    for source in [&reads_characters, &skips_first_newline] {
        let scenario = Scenario::new("a.c", source).with_input("2 2\n..\n*.\n0 0\n");
        scenario.diagnose().assert_cause(Some(Cause::ReadsNewlineAsCell));
    }
    diagnose_c(replace_once(&reads_characters, "x <= c + 1", "x <= c")).assert_cause(None);
}

#[test]
fn names_output_format_bugs() {
    let create_cause = |has_spaces, line: Option<&str>| Cause::PrintsExtraOutput {
        has_spaces,
        extra_line: line.map(Into::into),
    };
    for (from, to, cause) in [
        (
            "rows > 0) {",
            r#"rows > 0) { printf("%d %d\n", rows, columns);"#,
            create_cause(false, Some("1 2")),
        ),
        ("int mines = 0;", "int mines = 0; putchar(' ');", create_cause(true, None)),
        (r"putchar('\n')", r"if (r + 1 < rows) putchar('\n')", Cause::OmitsNewlineAfterCase),
        (r"putchar('\n')", "", Cause::OmitsAllNewlines),
    ] {
        diagnose_c(replace_once(CORRECT_SOURCE, from, to)).assert_cause(Some(cause));
    }
}

#[test]
fn notes_whitespace_that_checker_ignores() {
    for (to, notes) in [
        (r#"puts(" \r")"#, vec![]),
        (r#"puts("\n")"#, vec![Note::ExtraWhitespace("blank lines".into())]),
        (r#"printf("\n  ")"#, vec![Note::ExtraWhitespace("indentation".into())]),
        ("putchar(' ')", vec![Note::JoinsLines]),
    ] {
        let diagnosis = diagnose_c(replace_once(CORRECT_SOURCE, r"putchar('\n')", to));
        assert_eq!(diagnosis.assert_verdict(Verdict::Accepted).list_notes(), notes);
    }
}

#[test]
fn requires_cause_to_hold_on_whole_test_set() {
    let source = "#include <stdio.h>\nint main(void) { puts(\"0\\nDone\"); }";
    Scenario::new("a.c", source).with_input("1 1\n.\n0 0\n").diagnose().assert_cause(None);
}

#[test]
fn reports_kept_state_only_for_deterministic_output() {
    let diagnose_later_cases = |statement: &str| {
        let source = replace_once(
            CORRECT_SOURCE,
            "rows > 0) {",
            &format!("rows > 0) {{ if (seen++) {statement}"),
        );
        diagnose_c(format!("#include <unistd.h>\nint seen;\n{source}"))
    };
    diagnose_later_cases(r#"puts("---");"#).assert_cause(Some(Cause::PrintsExtraOutput {
        has_spaces: false,
        extra_line: Some("---".into()),
    }));
    diagnose_later_cases("putchar('7');")
        .assert_cause(Some(Cause::FailsAfterAnotherCase("state is kept from the case before")));
    diagnose_later_cases(r#"printf("%d", getpid());"#).assert_cause(None);
}

#[test]
fn reports_exit_status_only_if_output_is_always_correct() {
    diagnose_c(extend_solver("int main(void) { return solve() + 1; }"))
        .assert_cause(Some(Cause::NonzeroExitStatus));
    let fails_large_boards = extend_solver("int main(void) { return solve() + 1; }")
        .replace("rows > 0", "rows > 0 && rows < 50");
    diagnose_c(fails_large_boards).assert_cause(None);
    diagnose_c("int main(void) { return 1; }").assert_cause(None);
}
