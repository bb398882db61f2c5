//! Measures the candidates of one workload.

use super::candidates::Candidate;
use super::runner::Runner;
use anyhow::Result;
use grid_judge::grading::verdict::describe_status;
use grid_judge::sandbox::protocol::{ExecutionStatus, ResourceUsage};
use grid_judge::sandbox::runner::Execution;
use grid_judge::testdata::checker::Mismatch;
use itertools::Itertools;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Rounds continue until both minimums are reached. A round runs each candidate once.
const MIN_ROUNDS: u32 = 5;
const MIN_DURATION: Duration = Duration::from_secs(1);

/// Rounds shorter than this are mostly process startup. Its jitter is large against the difference
/// between candidates, so they have a higher minimum count.
const SHORT_ROUND: Duration = Duration::from_millis(10);
const MIN_SHORT_ROUNDS: u32 = 1000;

/// A candidate skips the remaining rounds once its runs have taken this long in total.
const MAX_TIME_PER_CANDIDATE: Duration = Duration::from_secs(2);

/// The exit code of `highs.py` when it reaches its time limit for a map.
const TIMEOUT_EXIT_CODE: i32 = 124;

/// The files that the candidates read and write.
pub struct WorkloadFiles {
    pub input: PathBuf,
    /// The same input in the plain format.
    pub plain_input: PathBuf,
    pub output: PathBuf,
    /// True if timed runs also write to `output`. Otherwise their output is discarded.
    pub is_output_timed: bool,
}

/// The result of one run, or the medians of several.
#[derive(Clone)]
pub struct Measurement {
    pub wall_time: Duration,
    pub peak_memory: u64,
    pub failure: Option<Failure>,
}

#[derive(Clone)]
pub enum Failure {
    /// Exit status 1, with the program's message.
    Rejected(String),
    Timeout,
    /// A crash, another exit status, or a wrong output.
    Error(String),
}

/// The runs of one candidate so far.
#[derive(Clone, Default)]
struct Samples {
    runs: Vec<Measurement>,
    total_time: Duration,
}

impl Samples {
    fn has_failure(&self) -> bool {
        self.runs.iter().any(|run| run.failure.is_some())
    }

    fn is_finished(&self) -> bool {
        self.has_failure() || self.total_time >= MAX_TIME_PER_CANDIDATE
    }

    /// Returns the failed run, or the medians. The first run is a warm-up unless it is the only one.
    fn compute_summary(&self) -> Measurement {
        let runs = &self.runs[usize::from(self.runs.len() > 1)..];
        runs.iter().find(|run| run.failure.is_some()).cloned().unwrap_or_else(|| Measurement {
            wall_time: compute_median(runs.iter().map(|run| run.wall_time)),
            peak_memory: compute_median(runs.iter().map(|run| run.peak_memory)),
            failure: None,
        })
    }
}

/// Checks that the outputs of `candidates` match, then times them in interleaved rounds.
pub fn measure_candidates(
    runner: &mut Runner,
    candidates: &[Candidate],
    files: &WorkloadFiles,
) -> Result<Vec<Measurement>> {
    let mut all_samples = vec![Samples::default(); candidates.len()];
    let mut first_output: Option<(&str, Vec<u8>)> = None;
    // Our programs are last, so in reverse order theirs is the expected output.
    for (candidate, samples) in candidates.iter().zip(&mut all_samples).rev() {
        let saves_output = candidate.is_output_checked || files.is_output_timed;
        record_run(runner, candidate, files, saves_output, samples)?;
        if candidate.is_output_checked && !samples.has_failure() {
            let output = fs::read(&files.output)?;
            let (first_name, expected) =
                first_output.get_or_insert_with(|| (candidate.name, output.clone()));
            samples.runs[0].failure = Mismatch::find(expected, &output).map(|mismatch| {
                Failure::Error(format!("output differs from the {first_name}'s at {mismatch}"))
            });
        }
    }

    let start = Instant::now();
    for round in 0.. {
        if has_enough_rounds(round, start.elapsed()) || all_samples.iter().all(Samples::is_finished)
        {
            break;
        }
        for (candidate, samples) in candidates.iter().zip(&mut all_samples) {
            if !samples.is_finished() {
                record_run(runner, candidate, files, files.is_output_timed, samples)?;
            }
        }
    }
    Ok(all_samples.iter().map(Samples::compute_summary).collect())
}

fn has_enough_rounds(round_count: u32, elapsed: Duration) -> bool {
    let min_rounds =
        if elapsed < SHORT_ROUND * round_count { MIN_SHORT_ROUNDS } else { MIN_ROUNDS };
    round_count >= min_rounds && elapsed >= MIN_DURATION
}

/// Runs `candidate` once, and appends the measurement to `samples`.
fn record_run(
    runner: &mut Runner,
    candidate: &Candidate,
    files: &WorkloadFiles,
    saves_output: bool,
    samples: &mut Samples,
) -> Result<()> {
    // Overwriting a file would make ext4 flush it to disk.
    if files.output.exists() {
        fs::remove_file(&files.output)?;
    }
    let input = if candidate.reads_plain_format { &files.plain_input } else { &files.input };
    let output = saves_output.then_some(files.output.as_path());
    let Execution {
        usage: ResourceUsage { status, wall_time, peak_memory, .. }, stderr_tail, ..
    } = runner.run_program(&candidate.program, input, output)?;

    let reported_time = parse_reported_time(&stderr_tail).filter(|_| candidate.reports_own_time);
    let description = describe_status(&status, &stderr_tail);
    let failure = match status {
        ExecutionStatus::Exited(0) if candidate.reports_own_time && reported_time.is_none() => {
            Some(Failure::Error("standard error does not end with a time in seconds".into()))
        }
        ExecutionStatus::Exited(0) => None,
        ExecutionStatus::Exited(1) => Some(Failure::Rejected(description)),
        ExecutionStatus::Exited(TIMEOUT_EXIT_CODE) | ExecutionStatus::Killed(_) => {
            Some(Failure::Timeout)
        }
        _ => Some(Failure::Error(description)),
    };
    samples.runs.push(Measurement {
        wall_time: reported_time.unwrap_or(wall_time),
        peak_memory,
        failure,
    });
    samples.total_time += wall_time;
    Ok(())
}

fn parse_reported_time(stderr: &[u8]) -> Option<Duration> {
    Duration::try_from_secs_f64(String::from_utf8_lossy(stderr).lines().last()?.parse().ok()?).ok()
}

fn compute_median<T: Ord>(values: impl ExactSizeIterator<Item = T>) -> T {
    let middle_index = values.len() / 2;
    values.sorted().nth(middle_index).expect("every candidate runs at least once")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_rounds_are_repeated_a_thousand_times() {
        for (round_count, milliseconds_per_round, expected) in [
            (4, 500, false),
            (5, 500, true),
            (40, 20, false),
            (50, 20, true),
            (999, 3, false),
            (1000, 3, true),
        ] {
            let elapsed = Duration::from_millis(milliseconds_per_round) * round_count;
            assert_eq!(
                has_enough_rounds(round_count, elapsed),
                expected,
                "{round_count} in {elapsed:?}"
            );
        }
    }
}
