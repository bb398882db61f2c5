//! Grades the students in parallel, until all are finished or a signal arrives.

use super::job::{Job, Task};
use crate::submissions::Student;
use crate::submissions::assignment::{Grader, grade_student};
use crate::submissions::results::{ClassResults, ProblemResult, StudentResult};
use crate::text::create_progress_bar;
use anyhow::Result;
use indicatif::ProgressBar;
use itertools::{Itertools, chain};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};

const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct GradingRun<'a> {
    pub results: ClassResults<'a>,
    /// False if grading stopped early. The unfinished rows are then not judged.
    pub is_complete: bool,
}

/// Calls `on_result` with each student, problem index and result, in order of completion.
pub fn grade_class(
    job: &Arc<Job>,
    on_result: impl Fn(&Student, usize, &ProblemResult),
) -> Result<GradingRun<'_>> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in chain!([SIGINT, SIGTERM], (!is_hangup_ignored()).then_some(SIGHUP)) {
        signal_hook::flag::register(signal, is_interrupted.clone())?;
    }
    // These are not rayon threads: one of those would start more programs while it waits for a test.
    let (next_index, (sender, receiver)) = (Arc::new(AtomicUsize::new(0)), mpsc::channel());
    let spawn_worker = |sender: mpsc::Sender<_>| {
        let (job, next_index) = (job.clone(), next_index.clone());
        thread::spawn(move || {
            loop {
                let student_index = next_index.fetch_add(1, Ordering::Relaxed);
                let Some(student) = job.class.students.get(student_index) else { break };
                grade_student(student, &*job, |problem_index, rows| {
                    let _ = sender.send((student_index, problem_index, rows));
                });
            }
        })
    };
    let senders = vec![sender; rayon::current_num_threads()];
    let workers = senders.into_iter().map(spawn_worker).collect_vec();

    let (students, problem_count) = (&job.class.students, job.tasks.len());
    let progress = match (students.len() * problem_count) as u64 {
        _ if job.is_single_program => ProgressBar::hidden(),
        length => create_progress_bar(length, "{bar:40} {pos}/{len}  {elapsed}"),
    };
    let mut finished = vec![vec![None; problem_count]; students.len()];
    while !is_interrupted.load(Ordering::Relaxed) {
        match receiver.recv_timeout(SIGNAL_POLL_INTERVAL) {
            Ok((student_index, problem_index, rows)) => {
                let result = ProblemResult::new(rows, job.resubmission_policy);
                progress.suspend(|| on_result(&students[student_index], problem_index, &result));
                progress.inc(1);
                finished[student_index][problem_index] = Some(result);
            }
            Err(RecvTimeoutError::Timeout) => progress.tick(),
            Err(RecvTimeoutError::Disconnected) => {
                workers.into_iter().for_each(|worker| _ = worker.join());
                break;
            }
        }
    }
    next_index.store(students.len(), Ordering::Relaxed);
    progress.finish_and_clear();

    // A signal may also have stopped the compilers, so rows that finished after it prove nothing.
    let is_complete =
        !is_interrupted.load(Ordering::Relaxed) && finished.iter().flatten().all(Option::is_some);
    let collect_student = |(student, results): (_, Vec<Option<ProblemResult>>)| {
        let results = results.into_iter().enumerate().map(|(problem_index, result)| {
            result.unwrap_or_else(|| create_unfinished_result(job, student, problem_index))
        });
        StudentResult { student, problems: results.collect() }
    };
    let students = students.iter().zip(finished).map(collect_student).collect();
    let test_sets = job.tasks.iter().map(Task::get_tests).collect();
    let results = ClassResults { problem_names: job.list_problem_names(), test_sets, students };
    Ok(GradingRun { results, is_complete })
}

/// Returns an unjudged row for each file that may count for the problem, or one row with no file.
fn create_unfinished_result(job: &Job, student: &Student, problem_index: usize) -> ProblemResult {
    let has_version = student.files.iter().any(|file| file.is_version_of(problem_index));
    let files = student.files.iter().filter(|file| match has_version {
        true => file.is_version_of(problem_index),
        false => file.is_unnamed_program(),
    });
    let reason = "grading stopped before it was finished";
    let files = files.map(Some).pad_using(1, |_| None);
    let rows = files.map(|file| job.create_unjudged_row(file, problem_index, reason));
    ProblemResult::new(rows.collect(), job.resubmission_policy)
}

/// Returns true under `nohup`, where a handler for SIGHUP would stop a run that must continue.
fn is_hangup_ignored() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask & 1 << (SIGHUP - 1) != 0)
}
