//! Running a submission on tests, and giving verdicts and a score.

pub mod failure;
pub(crate) mod file_io;
pub(crate) mod grade;
pub mod host;
pub mod judge;
pub(crate) mod score;
mod scoring_run;
pub(crate) mod search;
pub(crate) mod self_test;
mod settings;
pub mod submission;
pub mod verdict;

pub(crate) use self::settings::DEFAULT_OUTPUT_MEGABYTES;
pub use self::settings::Settings;

/// The help of every argument that names a program.
pub const SOLUTION_HELP: &str = "A source file (C, C++, C#, Go, Java, JavaScript, Kotlin, Pascal, \
                                 Python or Rust), an executable, or a command line in quotes";
