//! The options of every command that gives verdicts.

use crate::cli::problem_options::RuleOption;
use crate::grading::host::Host;
use crate::grading::{DEFAULT_OUTPUT_MEGABYTES, Settings};
use crate::language::flags::Flags;
use crate::problem::Problem;
use crate::sandbox::limits::MEGABYTE;
use crate::sandbox::policy::Sandbox;
use anyhow::{Result, ensure};
use clap::value_parser;
use std::time::Duration;

const MAX_SECONDS: f64 = 1e6;

#[derive(clap::Args)]
pub struct JudgeOptions {
    #[command(flatten)]
    pub rule: RuleOption,
    /// Also accept programs that read PROBLEM.INP and write PROBLEM.OUT, or the files named here;
    /// may be repeated
    #[arg(long, value_name = "IN[,OUT]", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "")]
    files: Vec<String>,
    /// More flags for the compiler, in quotes, such as '-std=c++14'
    #[arg(long, allow_hyphen_values = true, value_parser = Flags::parse)]
    pub flags: Option<Flags>,
    /// CPU time for one input [default: the problem's]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Resident memory [default: the problem's]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..))]
    memory_limit: Option<u32>,
    /// Standard output
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_OUTPUT_MEGABYTES)]
    #[arg(value_parser = value_parser!(u64).range(1..=1024))]
    output_limit: u64,
    /// Size of a source file, with CRLF line endings [default: the problem's]
    #[arg(long, value_name = "BYTES")]
    source_limit: Option<usize>,
    /// Do not confine programs. They can then do anything that you can do
    #[arg(long)]
    pub no_sandbox: bool,
}

impl JudgeOptions {
    pub fn create_host(&self, sandbox: Option<Sandbox>) -> Host {
        Host::new(self.flags.clone().unwrap_or_default(), sandbox)
    }

    pub fn create_settings(&self, problem: &'static dyn Problem) -> Result<Settings> {
        let mut settings = Settings::new(problem, &self.files)?;
        let limits = &mut settings.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory =
            self.memory_limit.map_or(limits.memory, |limit| u64::from(limit) * MEGABYTE);
        limits.output = self.output_limit * MEGABYTE;
        limits.source = self.source_limit.unwrap_or(limits.source);
        Ok(settings)
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse()?;
    ensure!(
        (0.0..=MAX_SECONDS).contains(&seconds),
        "expected 0 to {MAX_SECONDS} seconds, found {seconds}"
    );
    Ok(Duration::from_secs_f64(seconds))
}
