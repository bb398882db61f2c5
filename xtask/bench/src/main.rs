//! `cargo xtask bench`: times our programs against a baseline, as whole processes.

mod candidates;
mod class;
mod input;
mod runner;
mod table;
mod timing;
mod workloads;

use anyhow::{Result, ensure};
use candidates::{Candidate, Programs};
use clap::Parser;
use grid_judge::cli::problem_options::create_name_parser;
use grid_judge::problem::{self, Problem};
use grid_judge::text::create_progress_bar;
use input::InputFormat;
use itertools::Itertools;
use runner::Runner;
use std::path::Path;
use std::process::ExitCode;
use table::Table;
use timing::{Failure, Measurement, WorkloadFiles};
use workloads::{Comparison, Workload};
use xtask::report::{Outcome, print_line, to_exit_code};

/// Time our binary and our submission against a baseline
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// The problem to time [default: all]
    #[arg(value_parser = create_name_parser())]
    problem: Option<&'static dyn Problem>,

    /// The baseline: a source file, an executable, or a command line in quotes
    #[arg(long, value_name = "SOLUTION", requires = "problem")]
    against: Option<String>,

    /// Time only this workload; may be repeated
    #[arg(long = "load", value_name = "NAME", requires = "problem")]
    workload_names: Vec<String>,

    /// The seed of the generated inputs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    seed: u32,
}

fn main() -> ExitCode {
    if let Some(result) = runner::serve_if_supervisor() {
        return to_exit_code(result.map(|()| Outcome::Passed));
    }
    to_exit_code(run_benchmarks(&Arguments::parse()))
}

fn run_benchmarks(arguments: &Arguments) -> Result<Outcome> {
    let mut outcome = Outcome::Passed;
    for problem in problem::select_or_all(arguments.problem) {
        for message in benchmark_problem(problem, arguments)? {
            eprintln!("error: {} {message}", problem.name());
            outcome = Outcome::Failed;
        }
    }
    Ok(outcome)
}

/// Prints each row as soon as it is measured, and returns a message for each failure.
fn benchmark_problem(problem: &'static dyn Problem, arguments: &Arguments) -> Result<Vec<String>> {
    let workloads = select_workloads(problem, arguments)?;
    let mut runner = Runner::start()?;
    let directory = runner.work_directory();
    let programs = Programs::build(problem, arguments.against.as_deref(), &workloads, &directory)?;
    let benchmarks = (workloads.iter())
        .filter_map(|workload| Some((workload, programs.select_candidates(workload.comparison)?)))
        .collect_vec();

    print_line(format!("## {}", problem.name()))?;
    let mut error_messages = Vec::new();
    let progress = create_progress_bar(benchmarks.len() as u64, "{bar:30} {pos}/{len}  {msg}");
    for (table, benchmarks) in
        &benchmarks.iter().chunk_by(|(workload, _)| Table::from(workload.comparison))
    {
        progress.suspend(|| print_line(format!("\n{}", table.format_header())))?;
        for (workload, candidates) in benchmarks {
            progress.set_message(workload.name.clone());
            let text = workload.source.generate_text(problem, arguments.seed - 1)?;
            let files = write_files(workload, text, &directory)?;
            let measurements = timing::measure_candidates(&mut runner, candidates, &files)?;
            let row = table.format_row(&workload.name, candidates[0].name, &measurements);
            progress.suspend(|| print_line(row))?;
            for (candidate, measurement) in candidates.iter().zip(measurements) {
                error_messages.extend(describe_failure(workload, candidate, measurement));
            }
            progress.inc(1);
        }
    }
    progress.finish_and_clear();
    print_line("")?;
    Ok(error_messages)
}

fn select_workloads(problem: &'static dyn Problem, arguments: &Arguments) -> Result<Vec<Workload>> {
    let mut workloads = workloads::list_workloads(problem);
    workloads.sort_by_key(|workload| Table::from(workload.comparison));
    for name in &arguments.workload_names {
        ensure!(
            workloads.iter().any(|workload| workload.name == *name),
            "unknown --load {name:?}; expected one of {}",
            workloads.iter().map(|workload| &workload.name).join(", ")
        );
    }
    workloads.retain(|workload| match &arguments.workload_names[..] {
        // A program written for the statement's limits cannot solve the HiGHS workloads.
        [] => arguments.against.is_none() || Table::from(workload.comparison) == Table::Baseline,
        names => names.contains(&workload.name),
    });
    Ok(workloads)
}

/// Takes `text` by value, so that a large input is freed before the measurement.
fn write_files(workload: &Workload, text: Vec<u8>, directory: &Path) -> Result<WorkloadFiles> {
    let [input, plain_input, output] =
        ["input", "plain", "output"].map(|name| directory.join(name));
    input::write_input(&text, workload.format, &input)?;
    if workload.comparison == Comparison::PlainFormat {
        input::write_input(&text, InputFormat::Plain, &plain_input)?;
    }
    let is_output_timed = workload.comparison == Comparison::ToFile;
    Ok(WorkloadFiles { input, plain_input, output, is_output_timed })
}

/// Returns `None` if there was no failure, or an expected one: the HiGHS workloads exceed the
/// statement's limits, so there a timeout or our solver's rejection is a valid result.
fn describe_failure(
    workload: &Workload,
    candidate: &Candidate,
    measurement: Measurement,
) -> Option<String> {
    let exceeds_limits = workload.comparison == Comparison::Highs;
    let reason = match measurement.failure? {
        Failure::Rejected(_) if exceeds_limits && !candidate.reports_own_time => return None,
        Failure::Timeout if exceeds_limits => return None,
        Failure::Timeout => format!("timed out after {:.0?}", measurement.wall_time),
        Failure::Rejected(reason) | Failure::Error(reason) => reason,
    };
    Some(format!("{}, {}: {reason}", workload.name, candidate.name))
}
