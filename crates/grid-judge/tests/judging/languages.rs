//! Each language accepts what an online judge would, runs in the sandbox, and has its faults located.

use crate::harness::{Diagnosis, Scenario};
use crate::support::{
    CORRECT_SOURCE, CommandOutput, GRID_JUDGE, TestDirectory, extend_solver, stress_source_with,
};
use grid_judge::diagnostics::{Cause, Denial, Note};
use grid_judge::grading::verdict::Verdict;
use std::assert_matches;

/// The expected output of the sample input, as a string literal of most languages.
const ANSWER: &str = r#""1*\n*10\n110""#;

#[track_caller]
fn assert_accepted(file_name: &'static str, source: impl AsRef<[u8]>) {
    Scenario::new(file_name, source).grade().assert_verdict(Verdict::Accepted);
}

#[track_caller]
fn assert_exceeds_memory(file_name: &'static str, source: impl AsRef<[u8]>) {
    Scenario::new(file_name, source)
        .with_memory_limit(64)
        .grade()
        .assert_verdict(Verdict::MemoryLimit);
}

#[track_caller]
fn assert_needs_file(file_name: &'static str, source: impl AsRef<[u8]>, expected_input: &str) {
    let (input, option) = (Some(expected_input.into()), format!("--files={expected_input}"));
    diagnose(file_name, source).assert_cause(Some(Cause::UsesFiles {
        input,
        output: None,
        option,
    }));
}

#[track_caller]
fn assert_hangs_at(file_name: &'static str, source: &str, line_number: usize) {
    let notes = Scenario::new(file_name, source).with_time_limit(1000).diagnose().list_notes();
    assert_matches!(&notes[..], [Note::RunningLine(line)] if line.line_number == line_number);
}

/// Asserts that a runtime's own probes for files and features give no note.
#[track_caller]
fn assert_only_fault(
    file_name: &'static str,
    source: impl AsRef<[u8]>,
    line_number: usize,
    message_prefix: &str,
) {
    assert_eq!(
        diagnose(file_name, source).assert_fault(line_number, message_prefix).list_notes(),
        []
    );
}

#[track_caller]
fn diagnose(file_name: &'static str, source: impl AsRef<[u8]>) -> Diagnosis {
    Scenario::new(file_name, source).diagnose()
}

#[test]
#[ignore = "needs .ci/compilers"]
fn supports_cpp() {
    let with_code = |code| extend_solver(&format!("{code}\nint main() {{ return solve(); }}"));
    let newer = with_code("consteval int one() { return 1; }");
    for (source, used) in
        [(&with_code("char *(*reader)(char *) = gets;"), "-std=gnu++11"), (&newer, "-std=gnu++20")]
    {
        assert_eq!(
            diagnose("a.cc", source).list_notes(),
            [Note::FallbackStandard { used, default: "-std=gnu++17" }]
        );
    }
    assert_eq!(stress_source_with("a.cpp", &newer, "--flags -std=c++14").status, Some(2));
    assert_eq!(
        diagnose("a.cpp", extend_solver("main() { solve(); }")).list_warning_lines(),
        [0; 0]
    );
    assert_accepted("A.C", with_code("void *memory; int *numbers(void) { return memory; }"));
    let out_of_range = "#include <vector>\nint main() {\n std::vector<int> v(2);\n return v[2]; }";
    assert_only_fault("a.cpp", out_of_range, 4, "index 2 is outside a container of size 2");
    let no_return = "#include <stdio.h>\nint read() { getchar(); }\nint main() { read(); }";
    assert_only_fault("a.cpp", no_return, 2, "this function ends without a `return`");
    assert_hangs_at(
        "a.cpp",
        "#include <thread>\nvoid spin() { for (volatile int i;;) i = 0; }\nint main() { std::thread(spin).join(); }",
        2,
    );
    assert_hangs_at(
        "a.cpp",
        "#include <set>\nint main() {\n std::set<int> s;\n for (;;) s.insert(1);\n}",
        4,
    );
}

#[test]
fn supports_rust() {
    let is_online = r#"cfg!(ONLINE_JUDGE) && option_env!("ONLINE_JUDGE").is_some()"#;
    let in_thread = format!("std::thread::spawn(|| print!({ANSWER})).join().unwrap()");
    assert_accepted("a.rs", format!("fn main() {{ if {is_online} {{ {in_thread} }} }}"));
}

#[test]
fn accepts_source_in_any_encoding() {
    assert_accepted(
        "a.rs",
        [b"// \xcf\xf0\xe8\n", format!("fn main() {{ print!({ANSWER}) }}").as_bytes()].concat(),
    );
    let utf16: Vec<_> =
        format!("\u{feff}{CORRECT_SOURCE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_accepted("a.c", utf16);
}

#[test]
#[ignore = "needs .ci/compilers"]
fn supports_java() {
    let format_class = |header: &str, body: &str| {
        format!(
            "{header} {{ public static void main(String[] a) throws Exception {{\n{body} }} }}\n"
        )
    };
    let print = format!("System.out.println({ANSWER});");
    let print_online = format!(r#"if (System.getProperty("ONLINE_JUDGE") != null) {print}"#);
    let two_mains =
        format_class("class Generator", "") + &format_class("public class Mines", &print_online);
    assert_accepted("a.java", [b"// public class \xcf\xf0\n", two_mains.as_bytes()].concat());
    assert_accepted(
        "a.java",
        format_class(
            "class Bài1",
            &format!(r#"new Thread(null, () -> {{ {print} }}, "", 1 << 28).start();"#),
        ),
    );
    assert_accepted(
        "a.java",
        format_class("class Generator", "")
            + &format_class("class Solver", &format!("System.in.read(); {print}")),
    );
    let reads_file = format!(
        r#"java.nio.file.Files.readAllLines(java.nio.file.Paths.get("bCbOm.inp")); {print}"#
    );
    Scenario::new("a.java", format_class("class A", &reads_file))
        .with_files(&[""])
        .grade()
        .assert_verdict(Verdict::Accepted);
    assert_exceeds_memory("a.java", format_class("class A", "a = new String[30_000_000];"));
    assert_only_fault(
        "a.java",
        format_class("class A", "new java.util.Scanner(System.in).next(); a[0] = null;"),
        2,
        "ArrayIndexOutOfBoundsException",
    );
    assert_needs_file(
        "a.java",
        format_class("class A", &format!(r#"new java.io.FileReader("in.txt"); {print}"#)),
        "in.txt",
    );

    let garbage = format!("for (int i = 0; i < 50000; i++) kept = new byte[10000]; {print}");
    let source =
        format_class("class A", &garbage).replacen('{', "{ static volatile Object kept;", 1);
    let directory = TestDirectory::new().with_file("a.java", source);
    let mut on_large_host = directory.create_command(GRID_JUDGE);
    on_large_host.env("JAVA_TOOL_OPTIONS", "-XX:MaxRAM=64g");
    on_large_host
        .args("stress bcbom a.java --time-limit 20 --memory-limit 64 --input boards.in".split(' '));
    assert_eq!(CommandOutput::capture(&mut on_large_host).status, Some(0));
}

#[test]
#[ignore = "needs .ci/compilers"]
fn accepts_java_without_class_if_javac_does() {
    let source = format!("void main() {{ System.out.println({ANSWER}); }}");
    let directory = TestDirectory::new().with_file("a.java", &source);
    let compiles = directory.create_command("javac").arg("a.java").ok().is_ok();
    assert_eq!(
        stress_source_with("a.java", source, "--time-limit 20").status,
        Some(if compiles { 0 } else { 2 })
    );
}

#[test]
#[ignore = "needs .ci/compilers"]
fn supports_pascal() {
    assert_accepted(
        "a.dpr",
        "function f: string; begin Result := '1* *10 110' end; begin write(f) end.",
    );
    assert_only_fault(
        "a.pas",
        "var b: byte; n: longint;\nbegin read(n);\n b := n + 255;\n write(b) end.",
        3,
        "a value is out of range",
    );
    let reads_file =
        "var s: string;\nbegin assign(input, 'D.txt'); reset(input); read(s); write(s) end.";
    assert_needs_file("a.pas", reads_file, "D.txt");

    let uses_crt = "uses crt; var board: array[0..101] of string; rows, columns, r, c, y, x, mines: integer;
        begin readln(rows, columns); while rows > 0 do begin
            for r := 1 to rows do readln(board[r]);
            for r := 1 to rows do begin
                for c := 1 to columns do begin
                    mines := 0;
                    for y := r - 1 to r + 1 do for x := c - 1 to c + 1 do
                        if (y in [1..rows]) and (x in [1..columns]) and (board[y][x] = '*') then inc(mines);
                    if board[r][c] = '*' then write('*') else write(mines)
                end;
                writeln
            end;
            readln(rows, columns)
        end end.";
    let wide_board = format!("1 90\n{}\n0 0\n", ".".repeat(90));
    Scenario::new("a.pas", uses_crt)
        .with_input(&wide_board)
        .diagnose()
        .assert_cause(Some(Cause::WrapsLines));
}

#[test]
#[ignore = "needs .ci/compilers"]
fn supports_python() {
    assert_accepted(
        "queue.py",
        format!("import queue, random, decimal, os\nif os.getenv('ONLINE_JUDGE'): print({ANSWER})"),
    );
    let deep_stack = "import os, resource, threading\n\
                      resource.setrlimit(resource.RLIMIT_STACK, (1 << 29, -1))\n\
                      threading.stack_size(256 << 20)\nos.system('pause')";
    assert_accepted(
        "a.py",
        format!("{deep_stack}\nthreading.Thread(target=lambda: print({ANSWER})).start()"),
    );
    assert_only_fault(
        "a.py",
        "import random, heapq\ndef f():\n    return [][0]\nf()",
        3,
        "IndexError: list index",
    );
    diagnose("a.py", "try: open('in.txt')\nexcept OSError: [][0]").assert_fault(2, "IndexError");
    assert_only_fault(
        "a.py3",
        "import threading\nthreading.Thread(target=lambda: [][0]).start()",
        2,
        "IndexError",
    );
    assert_exceeds_memory("a.py", "b'a' * 10**8");
    let beside_source = format!(
        "import os\nstem = os.path.dirname(__file__) + '/BCBOM'\nopen(stem + '.INP')\nprint({ANSWER}, file=open(stem + '.OUT', 'w'))"
    );
    Scenario::new("a.py", beside_source)
        .with_files(&[""])
        .grade()
        .assert_verdict(Verdict::Accepted);
    Scenario::new("a.py", "def f(:").get_compile_error();
    assert_hangs_at("a.py", "def spin():\n    while True: len('')\nspin()", 2);
    assert_eq!(
        diagnose("a.py", "import os\nos.fork()").list_notes(),
        [Note::Denied(vec![Denial::Process])]
    );
}

#[test]
#[ignore = "needs .ci/compilers"]
fn supports_javascript() {
    assert_accepted("a.js", format!("import fs from 'fs';\nfs.writeSync(1, {ANSWER});"));
    for file_name in ["a.js", "a.mjs"] {
        assert_accepted(
            file_name,
            format!("for await (const chunk of process.stdin);\nconsole.log({ANSWER});"),
        );
    }
    assert_accepted(
        "a.cjs",
        "require('fs').readFileSync('/dev/stdin'); console.log('1*\\n*10'); console.log(110);",
    );
    Scenario::new("a.js", "let a = ;").get_compile_error();
    assert_only_fault("a.js", "const rows = [];\nrows[0][0];", 2, "TypeError: Cannot read");
    assert_exceeds_memory("a.js", "new Int32Array(1e8).fill(1);");
    assert_needs_file(
        "a.js",
        "console.log(require('fs').readFileSync('in.txt').length);",
        "in.txt",
    );
    let notes = diagnose("a.js", "require('fs').readFileSync('./dev/stdin');").list_notes();
    assert_eq!(notes, [Note::MissingPaths(vec!["./dev/stdin".into()])]);
}

#[test]
#[ignore = "needs .ci/compilers"]
fn supports_c_sharp() {
    let with_main =
        |body: &str| format!("class A {{ static void Main(string[] a) {{\n{body} }} }}");
    stress_source_with("a.cs", with_main("int One() => 1;"), "")
        .assert_snapshot(2, "c_sharp_local_function");
    let print = format!(
        "new System.Threading.Thread(() => System.Console.Write({ANSWER}), 1 << 26).Start();"
    );
    let reads_file = with_main(&format!(
        r#"System.IO.File.ReadAllText("bCbOm.inp"); System.GC.Collect(); {print}"#
    ));
    Scenario::new("a.cs", reads_file).with_files(&[""]).grade().assert_verdict(Verdict::Accepted);
    assert_only_fault("a.cs", with_main("a[0] = null;"), 2, "IndexOutOfRangeException");
    assert_exceeds_memory("a.cs", with_main("System.Console.Write(new int[100000000]);"));
}

#[test]
#[ignore = "needs .ci/compilers"]
fn supports_kotlin() {
    let source = "@file:JvmName(\"Sweep\") fun main() {\n    IntArray(1)[readln().length] = 0\n}";
    assert_only_fault("a.kt", source, 2, "ArrayIndexOutOfBoundsException");
}

#[test]
#[ignore = "needs .ci/compilers"]
fn supports_go() {
    let with_main = |body: &str| {
        format!("package main\nimport \"os\"\nvar kept [40][]byte\nfunc main() {{\n{body} }}")
    };
    // 40 MB stay live, so by default the collector would wait until 80 MB.
    let garbage = "for i := 0; i < 400; i++ { b := make([]byte, 1<<20); for j := 0; j < len(b); j += 4096 { b[j] = 1 }; kept[i%40] = b }";
    let source = with_main(&format!("{garbage}\nos.Stdout.WriteString({ANSWER})"));
    Scenario::new("a.go", source).with_memory_limit(64).grade().assert_verdict(Verdict::Accepted);
    assert_only_fault("a.go", with_main("_ = os.Args[1]"), 5, "index out of range [1]");
    Scenario::new("a.go", with_main("os.Exit(zero)")).get_compile_error();
}

#[test]
fn accepts_old_c_with_any_gcc() {
    assert_accepted("a.c", format!("main() {{ for (int i = 0; i < 1; i++) puts({ANSWER}); }}"));
    let in_thread = "#include <pthread.h>
                     void run(void) { solve(); }
                     main() { pthread_t t; pthread_create(&t, 0, run, 0); pthread_join(t, 0); }";
    assert_accepted("a.c", extend_solver(in_thread));
}

#[test]
#[ignore = "needs .ci/compilers"]
fn runs_every_language_under_oldest_landlock() {
    let self_tests = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/self-tests")).unwrap();
    let mut directory = TestDirectory::new();
    for path in self_tests.map(|entry| entry.unwrap().path()) {
        let extension = path.extension().unwrap().display();
        directory = directory
            .with_file(&format!("class/{extension}/a.{extension}"), std::fs::read(&path).unwrap());
    }
    let mut command = directory.create_command(GRID_JUDGE);
    command.args("grade bcbom class --tests boards.in --time-limit 20 --csv marks.csv".split(' '));
    CommandOutput::capture(command.env("GRID_JUDGE_OLDEST_LANDLOCK", "1"));
    // Each copies its input. A program that could not run would be `not judged`.
    assert_eq!(directory.read_csv_columns(&[1]), ["wrong answer"; 10]);
}

#[test]
#[ignore = "needs .ci/compilers"]
fn precompiled_header_changes_no_verdict_or_message() {
    let create_source = |prologue: &str, body: &str| {
        format!("{prologue}#include <bits/stdc++.h>\n")
            + &extend_solver(&format!("int main() {{ {body} }}"))
    };
    let reveals_header =
        r#"case "$*" in *standard-library.h*) set -- -DPRECOMPILED "$@"; esac; exec $real "$@""#;
    let directory = TestDirectory::new()
        .with_file("class/a.cpp", create_source("", "solve();"))
        .with_file("class/b.cpp", create_source("", "std::vector<int> v(1); v[2] = 0;"))
        .with_file("class/c.cpp", create_source("", "std::sort(1);"))
        .with_file(
            "class/d.cpp",
            create_source("", "static_assert(std::popcount(1u) == 1); solve();"),
        )
        .with_file(
            "class/e.cpp",
            create_source(
                "#define _GLIBCXX_DEBUG\n",
                "if (sizeof(std::vector<int>) > 24) solve();",
            ),
        )
        .with_file("class/f.cpp", create_source("", "\n#ifndef PRECOMPILED\nsolve();\n#endif\n"))
        .with_tool_wrapper("g++", reveals_header);
    // With one thread, every source that can use the header does.
    let grade = |paths: &str, results: &str| {
        let arguments = format!("grade bcbom {paths} --tests boards.in --results {results}");
        CommandOutput::capture(
            directory
                .create_command(GRID_JUDGE)
                .args(arguments.split(' '))
                .env("RAYON_NUM_THREADS", "1"),
        )
    };
    assert_eq!(grade("class", "with").status, Some(1));
    assert_eq!(directory.count_temporary_files(), 0);
    // Three sources are too few for the header.
    grade("class/a.cpp class/b.cpp class/c.cpp", "without");
    grade("class/d.cpp class/e.cpp class/f.cpp", "without --force");
    let read_feedback =
        |results, student| directory.read(&format!("{results}/feedback/{student}.txt"));
    for student in "abcdef".chars() {
        assert_eq!(
            read_feedback("with", student) == read_feedback("without", student),
            student != 'f',
            "{student}"
        );
    }
}
