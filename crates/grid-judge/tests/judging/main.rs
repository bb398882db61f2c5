//! Integration tests of `stress` and `grade`. Tests that need a compiler besides rustc and gcc are
//! ignored by default; `.ci/compilers` installs what they need.

mod class;
mod diagnostics;
mod editorial;
mod grade;
mod harness;
mod languages;
mod limits;
mod sandbox;
mod self_test;
mod solutions;
mod stress;
mod support;
