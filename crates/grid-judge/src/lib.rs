//! A local judge for the three problems. `README.md` is the manual.
//!
//! Only what the benchmark and the integration tests use is public.

pub mod cli;
pub mod diagnostics;
mod editorial;
mod export;
mod files;
pub mod grading;
pub mod language;
pub mod problem;
pub mod sandbox;
mod submissions;
pub mod testdata;
pub mod text;
