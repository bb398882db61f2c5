//! What a confined program cannot do. Each attempt succeeds with `--no-sandbox`, on files, sockets
//! and processes that the test has created.

use crate::harness::Scenario;
use crate::support::{
    CORRECT_SOURCE, CommandOutput, GRID_JUDGE, SAMPLE_OUTPUT, TestDirectory, extend_solver,
};
use grid_judge::grading::verdict::Verdict;
use itertools::Itertools;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};

const HEADERS: &str = "arpa/inet.h dirent.h fcntl.h pthread.h signal.h stdlib.h sys/resource.h sys/stat.h \
                       sys/time.h sys/un.h sys/wait.h unistd.h";

/// Returns a correct program, which exits with status 7 if the C expression `attempt` is true.
fn create_attempt(attempt: &str) -> String {
    let includes = HEADERS.split(' ').map(|header| format!("#include <{header}>\n")).join("");
    let main = format!("{includes}int main(void) {{ solve(); return ({attempt}) ? 7 : 0; }}");
    format!("#define _GNU_SOURCE\n{}", extend_solver(&main))
}

/// Grades `attempt` as a class with the newest Landlock ABI, the oldest, and no sandbox. The
/// judge inherits descriptor 7.
#[track_caller]
fn assert_denied(attempt: &str) {
    let directory = TestDirectory::new().with_file("class/a.c", create_attempt(attempt));
    for (variable, option, status) in
        [("", "", 0), ("GRID_JUDGE_OLDEST_LANDLOCK=1", "", 0), ("", "--no-sandbox", 1)]
    {
        let script =
            format!("{variable} \"$0\" grade bcbom class --tests boards.in {option} 7<boards.in");
        let output = CommandOutput::capture(
            directory.create_command("sh").args(["-c", &script, GRID_JUDGE]),
        );
        assert_eq!(
            output.status,
            Some(status),
            "{attempt} with {variable}{option}:\n{}",
            output.text
        );
    }
}

#[test]
fn denies_access_to_users_files() {
    let teacher = TestDirectory::new().with_file("scores", "private");
    for attempt in [
        r#"fopen(PATH, "r")"#,
        r#"fopen(PATH, "a")"#,
        r#"fopen(PATH ".new", "w")"#,
        "opendir(DIRECTORY)",
        "truncate(PATH, 0) == 0",
        "open(PATH, O_RDONLY | O_TRUNC) >= 0",
        "open(PATH, O_ACCMODE | O_TRUNC) >= 0",
        "chmod(PATH, 0640) == 0",
        "chown(PATH, getuid(), -1) == 0",
        "utimes(PATH, 0) == 0",
        r#"rename(PATH, PATH ".moved") == 0 && rename(PATH ".moved", PATH) == 0"#,
    ] {
        let attempt = attempt.replace("PATH", &format!("{:?}", teacher.path("scores")));
        assert_denied(&attempt.replace("DIRECTORY", &format!("{:?}", teacher.path(""))));
    }
}

#[test]
fn closes_inherited_descriptors() {
    assert_denied("fcntl(7, F_GETFD) >= 0");
}

#[test]
fn denies_sockets() {
    let connect_to_port = |kind: &str, port: u16| {
        format!(
            "connect(socket(AF_INET, {kind}, 0), (void *)&(struct sockaddr_in){{AF_INET, htons({port}), \
             {{htonl(INADDR_LOOPBACK)}}}}, sizeof(struct sockaddr_in)) == 0"
        )
    };
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    assert_denied(&connect_to_port("SOCK_STREAM", tcp.local_addr().unwrap().port()));
    assert_denied(&connect_to_port("SOCK_DGRAM", udp.local_addr().unwrap().port()));
    let directory = TestDirectory::new();
    let _listener = UnixListener::bind(directory.path("socket")).unwrap();
    assert_denied(&format!(
        "connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){{AF_UNIX, {:?}}}, \
         sizeof(struct sockaddr_un)) == 0",
        directory.path("socket")
    ));
}

#[test]
fn denies_access_to_other_processes() {
    // It exits when its standard input is dropped.
    let mut other = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    for attempt in [
        "kill(PID, 0) == 0",
        "tgkill(PID, PID, 0) == 0",
        "kill(0, 0) == 0",
        "fcntl(0, F_SETOWN, PID) == 0",
        "setpriority(PRIO_PROCESS, PID, 19) == 0",
        "prlimit(PID, RLIMIT_CORE, &(struct rlimit){0, 0}, 0) == 0",
        r#"fopen("/proc/PID/cmdline", "r")"#,
        r#"opendir("/proc")"#,
        r#"system("true") == 0"#,
        "vfork() == 0 ? (_exit(0), 0) : wait(0) > 0",
    ] {
        assert_denied(&attempt.replace("PID", &other.id().to_string()));
    }
    other.wait().unwrap();
}

#[test]
fn cannot_raise_file_size_limit() {
    let attempt = "setrlimit(RLIMIT_FSIZE, &(struct rlimit){1L << 40, RLIM_INFINITY}) == 0";
    Scenario::new("a.c", create_attempt(attempt)).grade().assert_verdict(Verdict::Accepted);
}

#[test]
fn allows_own_files_threads_and_signals() {
    let any_failure = r#"!fopen("notes", "w") || mkdir("directory", 0700) || remove("notes")
        || !fopen("/dev/stdin", "r") || !fopen("/dev/stdout", "a") || !fopen("/dev/null", "w")
        || !fopen("/proc/self/status", "r") || getenv("TEACHERS_SECRET") || !getenv("ONLINE_JUDGE")
        || raise(SIGCHLD) || kill(getpid(), 0) || setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20})
        || pthread_create(&(pthread_t){0}, 0, (void *)getpid, 0)"#;
    let directory = TestDirectory::new().with_file("a.c", create_attempt(any_failure));
    directory.run("stress bcbom a.c --input boards.in").assert_contains(0, "accepted");
}

#[test]
fn does_not_follow_symlink_in_place_of_output_file() {
    let teacher = TestDirectory::new().with_file("answer", SAMPLE_OUTPUT);
    let source = format!(
        "#include <unistd.h>\nint main(void) {{ return symlink({:?}, \"BCBOM.OUT\"); }}",
        teacher.path("answer")
    );
    Scenario::new("a.c", source).with_files(&[""]).grade().assert_verdict(Verdict::WrongAnswer);
}

#[test]
fn exposes_only_tool_itself_in_shared_prefix() {
    let directory = TestDirectory::new().with_tool_wrapper("gcc", r#"exec $real "$@""#);
    let secrets = ["share/keyrings/login", "lib/notes", "bin/other-tool"];
    let attempt =
        secrets.map(|name| format!("fopen({:?}, \"r\")", directory.path(name))).join(" || ");
    let directory =
        secrets.iter().fold(directory, |directory, name| directory.with_file(name, "secret"));
    let directory = directory.with_file("a.c", create_attempt(&attempt));
    assert_eq!(directory.run("grade bcbom a.c --tests boards.in").status, Some(0));
    assert_eq!(directory.run("grade bcbom a.c --tests boards.in --no-sandbox").status, Some(1));
}

#[test]
fn lets_compiler_read_flag_directories_but_not_classmates() {
    let directory = TestDirectory::new()
        .with_file("class/an.c", CORRECT_SOURCE)
        .with_file("class/an.bak", CORRECT_SOURCE)
        .with_file("given/plain.h", CORRECT_SOURCE);
    directory
        .run("grade bcbom class --flags -Iclass")
        .assert_contains(2, "--flags names the class");
    let copy = format!("#include {:?}", directory.path("class/an.bak"));
    let directory = directory
        .with_file("class/copy.c", copy)
        .with_file("class/uses.c", "#include \"given/plain.h\"");
    directory.run("grade bcbom class --tests boards.in --flags -I. --csv marks.csv");
    assert_eq!(
        directory.read_csv_columns(&[7, 1]),
        ["an|accepted", "copy|compile error", "uses|accepted"]
    );
    assert_eq!(
        directory.run("grade bcbom class --tests boards.in --flags '-I .' --no-sandbox").status,
        Some(0)
    );
}

#[test]
fn confines_executable_in_class_but_not_users_own() {
    let directory = TestDirectory::new().with_file("scores", "private");
    let source = create_attempt(&format!("fopen({:?}, \"r\")", directory.path("scores")));
    let directory =
        directory.with_file("class/an.c", CORRECT_SOURCE).with_executable("class/binh", &source);
    directory.run("grade bcbom class --tests boards.in --csv marks.csv");
    assert_eq!(directory.read_csv_columns(&[7, 1]), ["an|accepted", "binh|accepted"]);
    assert_eq!(directory.run("stress bcbom class/binh --input boards.in").status, Some(1));
}
