//! The table of languages: how each is compiled, checked and run.

use super::java;
use super::toolchain::{self, Tool};
use crate::sandbox::limits::{MEGABYTE, MemoryModel};

use anyhow::{Result, anyhow};
use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

/// How the sources of one language are compiled and run.
///
/// A command is a list of arguments separated by spaces. As in a shell, leading `NAME=value`
/// arguments set environment variables. These placeholders are expanded:
///
/// | Placeholder | Value |
/// |---|---|
/// | `{flags}` | The standard, the user's `--flags`, and `check_flags` |
/// | `{file}`, `{directory}` | The source file's name, and the build directory |
/// | `{megabytes}` | The memory limit; without a limit, the argument is omitted |
/// | `{soft_megabytes}` | Likewise, seven eighths of it, as a garbage collector's target |
/// | `{class}` | The Java class to run |
/// | `{root}` | [`Toolchain::root`](super::toolchain::Toolchain::root) |
pub struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Returns the file name under which the given source text is compiled.
    pub choose_file_name: fn(&str) -> String,
    pub tools: &'static [Tool],
    pub compile_command: &'static str,
    /// Flags that select a standard. They are tried in order until the source compiles.
    pub standards: &'static [&'static str],
    /// Flags for the checked build, which stops at the first fault. `None` if every build does.
    pub check_flags: Option<&'static str>,
    pub run_command: &'static str,
    pub memory_model: MemoryModel,
    /// A known correct program, which copies its input to its output.
    pub self_test_source: &'static str,
    /// Shown with a compile error, where the compiler differs from the one that students use.
    pub compiler_note: Option<&'static str>,
}

/// Without `-no-pie`, the sanitizers of older compilers crash at random on newer kernels.
macro_rules! sanitizer_flags {
    () => {
        "-O0 -g1 -w -no-pie -fsanitize=address,undefined -fno-sanitize-recover=all"
    };
}

/// The heap sizes and the garbage collector are fixed, because Java would derive them from the host.
macro_rules! java_command {
    () => {
        "java -Xmx{megabytes}m -XX:MaxRAM={megabytes}m -XX:InitialRAMPercentage=10 \
         -XX:+UseSerialGC -Xss64m -XX:-UsePerfData -XX:MaxJavaStackTraceDepth=20 -DONLINE_JUDGE=true"
    };
}

/// The memory limit is the size of the heap.
const MANAGED_RUNTIME: MemoryModel =
    MemoryModel { overhead: 128 * MEGABYTE, ..MemoryModel::GENERIC };

pub const LANGUAGES: &[Language] = &[
    Language {
        name: "C",
        extensions: &["c"],
        choose_file_name: |_| "main.c".into(),
        tools: &[toolchain::GCC],
        compile_command: "gcc -O2 -DONLINE_JUDGE -Wall -fmax-errors=9 {flags} {file} -lm -o main",
        // From version 14 on, gcc accepts some old C only with `-fpermissive`.
        standards: &["-std=gnu17", "-std=gnu17 -fpermissive", "-std=gnu2x", "-std=gnu89"],
        // Without optimisation, a plain `inline` function would otherwise be undefined.
        check_flags: Some(concat!(sanitizer_flags!(), " -fgnu89-inline")),
        run_command: "{directory}/main",
        memory_model: MemoryModel::NATIVE,
        self_test_source: include_str!("../../self-tests/echo.c"),
        compiler_note: None,
    },
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        choose_file_name: |_| "main.cpp".into(),
        tools: &[toolchain::GXX],
        compile_command: "g++ -O2 -DONLINE_JUDGE -Wall -fmax-errors=9 {flags} {file} -o main",
        standards: &[
            "-std=gnu++17",
            // In older versions of gcc, other headers included these two.
            "-std=gnu++17 -include cassert -include cstdint",
            "-std=gnu++20",
            "-std=gnu++14",
            "-std=gnu++11",
            "-std=gnu++23",
            "-std=gnu++98",
        ],
        check_flags: Some(concat!(sanitizer_flags!(), " -D_GLIBCXX_DEBUG")),
        run_command: "{directory}/main",
        memory_model: MemoryModel::NATIVE,
        self_test_source: include_str!("../../self-tests/echo.cpp"),
        compiler_note: None,
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        choose_file_name: |_| "main.rs".into(),
        tools: &[toolchain::RUSTC, toolchain::CC],
        compile_command: "rustc -O -A warnings --cfg ONLINE_JUDGE {flags} {file} -o main",
        standards: &["--edition=2021", "--edition=2024", "--edition=2015"],
        check_flags: Some("-C debug-assertions"),
        run_command: "{directory}/main",
        memory_model: MemoryModel::NATIVE,
        self_test_source: include_str!("../../self-tests/echo.rs"),
        compiler_note: None,
    },
    Language {
        name: "Pascal",
        extensions: &["pas", "pp", "lpr", "dpr"],
        choose_file_name: |_| "main.pas".into(),
        tools: &[toolchain::FPC],
        compile_command: "fpc -O2 -dONLINE_JUDGE -l- -v0ew {flags} {file} -omain",
        standards: &["-Mfpc", "-Mobjfpc", "-Mdelphi"],
        check_flags: Some("-O- -Cr -Co -gl"),
        run_command: "{directory}/main",
        memory_model: MemoryModel::NATIVE,
        self_test_source: include_str!("../../self-tests/echo.pas"),
        compiler_note: None,
    },
    Language {
        name: "Go",
        extensions: &["go"],
        choose_file_name: |_| "main.go".into(),
        tools: &[toolchain::GO],
        compile_command: "CGO_ENABLED=0 GOROOT={root} go build {flags} -o main {file}",
        standards: &[],
        check_flags: None,
        run_command: "GOMEMLIMIT={soft_megabytes}MiB GOMAXPROCS=1 {directory}/main",
        memory_model: MemoryModel::GENERIC,
        self_test_source: include_str!("../../self-tests/echo.go"),
        compiler_note: None,
    },
    Language {
        name: "Java",
        extensions: &["java"],
        choose_file_name: java::choose_file_name,
        tools: &[toolchain::JAVAC, toolchain::JAVA],
        compile_command: "javac -J-Duser.language=en -J-XX:-UsePerfData -encoding UTF-8 -d . {flags} {file}",
        standards: &[],
        check_flags: None,
        run_command: concat!(java_command!(), " -cp {directory} {class}"),
        memory_model: MANAGED_RUNTIME,
        self_test_source: include_str!("../../self-tests/echo.java"),
        compiler_note: None,
    },
    Language {
        name: "Kotlin",
        extensions: &["kt"],
        choose_file_name: |_| "main.kt".into(),
        tools: &[toolchain::KOTLINC, toolchain::JAVA],
        compile_command: "kotlinc -J-Djava.io.tmpdir=. -J-XX:-UsePerfData -nowarn -include-runtime {flags} {file} -d main.jar",
        standards: &[],
        check_flags: None,
        run_command: concat!(java_command!(), " -cp {directory}/main.jar {class}"),
        memory_model: MANAGED_RUNTIME,
        self_test_source: include_str!("../../self-tests/echo.kt"),
        compiler_note: None,
    },
    Language {
        name: "C#",
        extensions: &["cs"],
        choose_file_name: |_| "main.cs".into(),
        tools: &[toolchain::MCS, toolchain::MONO],
        compile_command: "mcs -optimize+ -debug -warn:0 -define:ONLINE_JUDGE -r:System.Numerics {flags} {file}",
        standards: &[],
        check_flags: None,
        run_command: "MONO_DISABLE_SHARED_AREA=1 mono --debug --gc-params=max-heap-size={megabytes}m {directory}/main.exe",
        memory_model: MANAGED_RUNTIME,
        self_test_source: include_str!("../../self-tests/echo.cs"),
        compiler_note: Some(
            "the compiler is Mono's `mcs`, which lacks local functions, top-level statements and other newer features of C#",
        ),
    },
    Language {
        name: "Python",
        extensions: &["py", "py3"],
        choose_file_name: |_| "main.py".into(),
        tools: &[toolchain::PYTHON],
        compile_command: "{root} -m py_compile {file}",
        standards: &[],
        check_flags: None,
        run_command: "PYTHONHASHSEED=0 {root} -B {flags} {directory}/{file}",
        memory_model: MemoryModel::NATIVE,
        self_test_source: include_str!("../../self-tests/echo.py"),
        compiler_note: None,
    },
    Language {
        name: "JavaScript",
        extensions: &["js", "cjs", "mjs"],
        choose_file_name: |_| "main.js".into(),
        tools: &[toolchain::NODE],
        compile_command: "{root} --check {file}",
        standards: &[],
        check_flags: None,
        run_command: "{root} --max-old-space-size={megabytes} --stack-size=7000 {flags} {directory}/{file}",
        memory_model: MANAGED_RUNTIME,
        self_test_source: include_str!("../../self-tests/echo.js"),
        compiler_note: None,
    },
];

/// Returns the language of the file's extension. Letter case matters only where it decides, as in
/// `.C`.
pub fn detect_language(path: &Path) -> Option<&'static Language> {
    let extension = path.extension()?.to_str()?;
    // Notepad appends `.txt` to any name.
    if extension.eq_ignore_ascii_case("txt") {
        return detect_language(path.file_stem()?.as_ref());
    }
    find_by_extension(extension).or_else(|| find_by_extension(&extension.to_lowercase()))
}

pub fn find_by_extension(extension: &str) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
}

/// A lazily computed value for each language. An error is cached too.
pub struct LanguageCache<T>(HashMap<&'static str, OnceLock<Result<T, String>>>);

impl<T> LanguageCache<T> {
    pub fn new() -> Self {
        LanguageCache(LANGUAGES.iter().map(|language| (language.name, OnceLock::new())).collect())
    }

    pub fn get_or_try_init(
        &self,
        language: &Language,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<&T> {
        let cached =
            self.0[language.name].get_or_init(|| compute().map_err(|error| format!("{error:#}")));
        cached.as_ref().map_err(|message| anyhow!("{message}"))
    }
}
