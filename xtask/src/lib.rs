//! Code that `check-samples` shares with the packages `bundle` and `bench`: workspace paths,
//! fixtures, subprocesses and exit codes. `README.md` is the manual.

pub mod fixtures;
pub mod process;
pub mod report;
pub mod workspace;
