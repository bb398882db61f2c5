//! Running an untrusted program under resource limits, and measuring it.
//!
//! A [`runner::Runner`] sends requests to its own [`supervisor`] process, which starts the program.
//! Everything is denied by default: `policy` lists the readable paths, `landlock` enforces that
//! list, and `seccomp` lists the permitted system calls.

pub(crate) mod exclusive;
mod landlock;
pub mod limits;
pub mod policy;
pub mod protocol;
pub mod runner;
mod seccomp;
mod stream;
pub mod supervisor;
