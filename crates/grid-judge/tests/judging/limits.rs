//! Each resource limit is enforced, none gives a false verdict, and no process or file is left.

use crate::harness::{Scenario, diagnose_c};
use crate::support::{
    CORRECT_SOURCE, CommandOutput, GRID_JUDGE, TestDirectory, extend_solver, replace_once,
    stress_source_with, wait_until,
};
use grid_judge::diagnostics::{Diagnostic, Note};
use grid_judge::grading::verdict::Verdict;
use grid_judge::sandbox::protocol::{ExecutionStatus, Limit};
use itertools::Itertools;
use rustix::process::{Pid, Signal, kill_process};
use std::path::Path;
use std::process::Stdio;

const HEADERS: &str = "#include <fcntl.h>\n#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
                       #include <string.h>\n#include <sys/stat.h>\n#include <unistd.h>\n";

/// Runs `stress` on a shell script, in which `./correct` is a correct program.
fn stress_script(script: &str, options: &str) -> CommandOutput {
    let directory = TestDirectory::new().with_executable("correct", CORRECT_SOURCE);
    let command_line = shlex::try_join(["sh", "-c", script]).unwrap();
    let quoted = shlex::try_quote(&command_line).unwrap();
    let output = directory.run(&format!("stress bcbom {quoted} --input boards.in {options}"));
    assert_eq!(list_live_processes(&directory), [""; 0]);
    output
}

/// Returns those of the process ids in the file `pids` that still exist.
fn list_live_processes(directory: &TestDirectory) -> Vec<String> {
    let pids = std::fs::read_to_string(directory.path("pids")).unwrap_or_default();
    pids.split_whitespace().filter(|pid| Path::new("/proc").join(pid).exists()).map_into().collect()
}

#[test]
fn kills_program_at_each_limit() {
    let fill = "char block[1 << 16]; memset(block, 1, sizeof block);";
    let write_file = "for (int i = 0; i < 100; i++) write(file, block, sizeof block);";
    for (body, limit, verdict) in [
        ("for (;;);", Limit::CpuTime, Verdict::TimeLimit),
        ("pause();", Limit::WallTime, Verdict::TimeLimit),
        ("for (;;) puts(\"1\");", Limit::Output, Verdict::OutputLimit),
        (
            &format!("{fill} for (;;) write(2, block, sizeof block);"),
            Limit::Disk,
            Verdict::OutputLimit,
        ),
        (
            &format!(
                "{fill} for (char name[] = \"a\"; *name < 'z'; ++*name) {{ int file = creat(name, 0600); {write_file} close(file); }} pause();"
            ),
            Limit::Disk,
            Verdict::OutputLimit,
        ),
        (
            &format!(
                "{fill} for (int n = 0; n < 25; n++) {{ int file = creat(\"a\", 0600); unlink(\"a\"); {write_file} }} pause();"
            ),
            Limit::Disk,
            Verdict::OutputLimit,
        ),
        (
            "pthread_t thread; for (int i = 0; i < 300; i++) pthread_create(&thread, 0, (void *)pause, 0); pause();",
            Limit::ThreadCount,
            Verdict::RuntimeError,
        ),
        (
            "for (;;) *(volatile char *)malloc(999) = 1;",
            Limit::ResidentMemory,
            Verdict::MemoryLimit,
        ),
    ] {
        let scenario = Scenario::new("a.c", format!("{HEADERS}int main(void) {{ {body} }}"))
            .with_memory_limit(64);
        let scenario =
            if verdict == Verdict::TimeLimit { scenario.with_time_limit(200) } else { scenario };
        assert_eq!(
            scenario.grade().assert_verdict(verdict).status,
            Some(ExecutionStatus::Killed(limit)),
            "{body}"
        );
    }
}

#[test]
fn reports_stopped_program_as_unfinished() {
    let script = "echo $$ >>pids; trap '' TERM; while :; do :; done";
    stress_script(script, "--time-limit 0.2 --shrink-seconds 0")
        .assert_snapshot(1, "stopped_unfinished");
}

#[test]
fn discards_time_limit_that_does_not_recur() {
    let slow_once = "mkdir once 2>/dev/null && while :; do :; done; exec ./correct";
    assert_eq!(stress_script(slow_once, "--time-limit 0.2").status, Some(0));
}

#[test]
fn reports_rate_and_no_cause_for_flaky_failure() {
    stress_script("mkdir once 2>/dev/null && echo Hello:; exec ./correct", "")
        .assert_contains(1, "wrong answer only sometimes (1 of ")
        .assert_excludes("cause:");
}

#[test]
fn shrinks_flaky_failure() {
    // It counts its runs in a file, and fails on every odd one.
    let counter = tempfile::NamedTempFile::new().unwrap();
    let source = extend_solver(&format!(
        "{HEADERS}int main(void) {{
             int counter = open({:?}, O_WRONLY | O_APPEND);
             if (write(counter, \".\", 1) == 1 && lseek(counter, 0, SEEK_CUR) % 2) puts(\"7\");
             return solve();
         }}",
        counter.path()
    ));
    stress_source_with("a.c", source, "--shrink-seconds 600 --no-sandbox")
        .assert_contains(1, "only sometimes")
        .assert_contains(1, "shrunk from")
        .assert_excludes("cause:");
}

#[test]
fn counts_only_resident_memory_and_notes_reservations() {
    let large_thread_stack = "void *run(void *unused) { solve(); return unused; }
        int main(void) {
            pthread_t thread; pthread_attr_t attributes;
            pthread_attr_init(&attributes); pthread_attr_setstacksize(&attributes, 300 << 20);
            return pthread_create(&thread, &attributes, run, 0) || pthread_join(thread, 0);
        }";
    let large_array = "char array[300 << 20]; int main(int count, char **argv) { array[count] = 1; return solve(); }";
    for code in [large_thread_stack, large_array] {
        let list_notes = |code: &str| {
            diagnose_c(extend_solver(&format!("{HEADERS}{code}")))
                .assert_verdict(Verdict::Accepted)
                .list_notes()
        };
        assert_eq!(list_notes(code), [Note::ReservesTooMuchMemory]);
        assert_eq!(list_notes(&code.replace("300", "100")), []);
    }
}

#[test]
fn gives_memory_limit_for_infinite_recursion() {
    let source =
        "void recurse(volatile char *caller) { char local[999]; recurse(local); *caller = 1; }
                  int main(void) { char top; recurse(&top); }";
    let diagnosis = Scenario::new("a.c", source).with_memory_limit(32).diagnose();
    diagnosis.assert_verdict(Verdict::MemoryLimit).assert_fault(1, "the stack is full");
}

#[test]
fn disables_address_randomization() {
    let source =
        "#include <stdio.h>\nint main(void) { int local; printf(\"%p\", (void *)&local); }";
    let get_symptom = |_| diagnose_c(source).diagnostics.remove(0);
    let symptoms: Vec<Diagnostic> = (0..3).map(get_symptom).collect();
    assert!(symptoms.iter().all_equal(), "{symptoms:?}");
}

#[test]
fn skips_rest_of_subtask_after_time_limit_on_any_core_count() {
    let source = replace_once(CORRECT_SOURCE, "rows > 0) {", "rows > 0) { while (rows == 100) {}");
    let directory = TestDirectory::new().with_file("a.c", source);
    let grade = |thread_count| {
        let mut command = directory.create_command(GRID_JUDGE);
        command.args("grade bcbom a.c --time-limit 0.2 --csv marks.csv --force".split(' '));
        let output = CommandOutput::capture(command.env("RAYON_NUM_THREADS", thread_count));
        let rows = output.text.lines().skip(1).take_while(|line| !line.is_empty());
        rows.map(|row| row.split_whitespace().nth(1).unwrap().to_owned()).collect_vec()
    };
    let verdicts = grade("1");
    assert_eq!(verdicts, grade("7"));
    let counts = verdicts.iter().map(String::as_str).counts();
    assert!(counts["time"] <= 6 && counts["accepted"] > 0 && counts["skipped"] > 0, "{counts:?}");
}

#[test]
fn scores_program_that_loops_only_on_shortest_tests() {
    let source = replace_once(CORRECT_SOURCE, "rows > 0) {", "rows > 0) { while (rows <= 6) {}");
    let directory =
        (1..=20).fold(TestDirectory::new().with_file("a.c", source), |directory, rows| {
            directory.with_file(
                &format!("tests/{rows}.in"),
                format!("{rows} 1\n{}0 0\n", ".\n".repeat(rows)),
            )
        });
    directory
        .run("grade bcbom a.c --tests tests --time-limit 0.1")
        .assert_contains(1, ": 70 of 100");
}

#[test]
fn escapes_control_characters_in_output() {
    let crash = r"printf '\033[2J\377'; printf '\033[2Jlast line\n' >&2; kill -SEGV $$";
    stress_script(crash, "").assert_snapshot(1, "escaped_output");
}

#[test]
fn kills_orphans_without_changing_verdict() {
    let script = "sleep 600 & echo $! >>pids; setsid sleep 600 & echo $! >>pids; exec ./correct";
    assert_eq!(stress_script(script, "").status, Some(0));
}

#[test]
fn cleans_up_after_signal() {
    // `TERM` stands for Ctrl-C, whose signal is ignored when the tests run in the background.
    for signal in [Signal::TERM, Signal::KILL] {
        let directory = TestDirectory::new();
        let script =
            format!("setsid sleep 600 & echo $! $$ >>{}; wait", directory.path("pids").display());
        let directory = directory
            .with_file("a.c", format!("{HEADERS}int main(void) {{ system({script:?}); }}"));
        let mut command = directory.create_process(GRID_JUDGE);
        command.args("stress bcbom a.c --time-limit 600 --no-sandbox".split(' '));
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        wait_until("the program to start", || !list_live_processes(&directory).is_empty());
        assert!(directory.count_temporary_files() > 0);
        kill_process(Pid::from_child(&child), signal).unwrap();
        child.wait().unwrap();
        wait_until("the supervisors to clean up", || {
            list_live_processes(&directory).is_empty() && directory.count_temporary_files() == 0
        });
    }
}

#[test]
fn removes_stale_directory_of_killed_supervisor() {
    let directory = TestDirectory::new().with_file("a.c", CORRECT_SOURCE);
    let mut command = directory.create_process(GRID_JUDGE);
    let mut supervisor =
        command.arg("supervise").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    wait_until("a scratch directory", || directory.count_temporary_files() > 0);
    supervisor.kill().unwrap();
    supervisor.wait().unwrap();
    assert_eq!(directory.count_temporary_files(), 1);
    assert_eq!(directory.run("stress bcbom a.c --input boards.in").status, Some(0));
}
