//! Solves maps in parallel, and prints the answers in input order.
//!
//! The calling thread reads the maps into batches, and submits each batch to a thread pool. It
//! waits for the oldest batch whenever those in flight could use too much memory.

use super::case::{self, Case};
use crate::{Budget, Error, Solver};
use grid_cli::memory::get_thread_limit;
use grid_core::output::Output;
use grid_core::reader::Reader;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;

/// The estimated cost at which a batch is full, in units of the time for one digit of a small map.
/// That is about 60 of the judge's maps, which amortises the submission to the pool.
const BATCH_COST: usize = 2000;

/// Reading this many cells costs one unit.
const CELLS_PER_COST_UNIT: usize = 16;

/// In a map with this many digits, each digit costs two units.
const DIGITS_AT_DOUBLE_COST: usize = 64;

/// The limit on the estimated memory of all batches in flight, on any number of cores.
const MAX_MEMORY_BYTES: usize = 800 << 20;

/// The judge's maps have at most this many digits, and need negligible memory.
const MAX_JUDGE_DIGITS: usize = 15;

/// Prints the answer to every map. It reads ahead, and uses every core.
pub fn answer(reader: &mut Reader, output: &mut Output) -> Result<(), Error> {
    answer_with_budget(Budget::default(), reader, output)
}

/// As [`answer`], with `budget` for each map.
pub fn answer_with_budget(
    budget: Budget,
    reader: &mut Reader,
    output: &mut Output,
) -> Result<(), Error> {
    let mut batch = Batch::read(reader, 1);
    if !batch.is_full() {
        return print_answers(batch.solve(budget, &AtomicBool::new(false)), output);
    }
    let mut pipeline = Pipeline::new(budget, start_pool());
    let mut map_number = 1;
    while batch.is_full() {
        map_number += batch.cases.len() as u64;
        pipeline.submit(batch, output)?;
        batch = Batch::read(reader, map_number);
    }
    pipeline.submit(batch, output)?;
    while !pipeline.in_flight.is_empty() {
        pipeline.print_oldest(output)?;
    }
    Ok(())
}

/// Prints each answer before it reads the next map, for input from a terminal.
pub fn answer_interactively(
    budget: Budget,
    reader: &mut Reader,
    output: &mut Output,
) -> Result<(), Error> {
    case::for_each(reader, budget, |case, solver| output.line(case.solve(solver, Solver::count)?))
}

type Answers = Vec<Result<usize, Error>>;

#[derive(Default)]
struct Batch {
    cases: Vec<Case>,
    /// The input error that followed `cases`, if any.
    input_error: Option<Error>,
    cost: usize,
    max_digits: usize,
}

impl Batch {
    /// Reads a batch whose first map has the number `first_number`. Only the last batch is not
    /// full.
    fn read(reader: &mut Reader, first_number: u64) -> Batch {
        let mut batch = Batch::default();
        while !batch.is_full() {
            match Case::read(reader, first_number + batch.cases.len() as u64) {
                Ok(Some(case)) => batch.push(case),
                result => return Batch { input_error: result.err(), ..batch },
            }
        }
        batch
    }

    fn is_full(&self) -> bool {
        self.cost >= BATCH_COST
    }

    fn push(&mut self, case: Case) {
        let text = case.map.0.text();
        // A 32-bit sum vectorises over more cells at once than `count` does.
        let digit_count =
            text.iter().map(|cell| u32::from(cell.is_ascii_digit())).sum::<u32>() as usize;
        let read_cost = text.len().div_ceil(CELLS_PER_COST_UNIT);
        let solve_cost = digit_count + digit_count * digit_count / DIGITS_AT_DOUBLE_COST;
        self.cost += read_cost + solve_cost;
        self.max_digits = self.max_digits.max(digit_count);
        self.cases.push(case);
    }

    /// Returns more than the peak memory measured for any map with `max_digits` digits.
    fn estimate_memory_bytes(&self) -> usize {
        match self.max_digits {
            0..=MAX_JUDGE_DIGITS => 1 << 20,
            digit_count => (32 << 20) + digit_count * (16 << 10),
        }
    }

    /// Returns the answers up to the first error. Stops early once `is_cancelled` is set.
    fn solve(self, budget: Budget, is_cancelled: &AtomicBool) -> Answers {
        let (mut solver, mut answers) = (case::create_solver(budget), Answers::new());
        for case in self.cases.iter().take_while(|_| !is_cancelled.load(Ordering::Relaxed)) {
            answers.push(case.solve(&mut solver, Solver::count));
            if answers.last().is_some_and(Result::is_err) {
                return answers;
            }
        }
        answers.extend(self.input_error.map(Err));
        answers
    }
}

struct Pipeline {
    budget: Budget,
    /// If `None`, the calling thread solves the batches.
    pool: Option<ThreadPool>,
    /// The submitted batches, oldest first, each with its estimated memory.
    in_flight: VecDeque<(Receiver<Answers>, usize)>,
    is_cancelled: Arc<AtomicBool>,
}

/// After an error, the threads start no more maps.
impl Drop for Pipeline {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Pipeline {
    fn new(budget: Budget, pool: Option<ThreadPool>) -> Pipeline {
        Pipeline { budget, pool, in_flight: VecDeque::new(), is_cancelled: Arc::default() }
    }

    fn submit(&mut self, batch: Batch, output: &mut Output) -> Result<(), Error> {
        let max_in_flight = self.pool.as_ref().map_or(1, |pool| 8 * pool.current_num_threads());
        let memory_bytes = batch.estimate_memory_bytes();
        while self.in_flight.len() >= max_in_flight
            || !self.in_flight.is_empty()
                && memory_bytes + self.in_flight.iter().map(|entry| entry.1).sum::<usize>()
                    > MAX_MEMORY_BYTES
        {
            self.print_oldest(output)?;
        }
        if batch.max_digits > MAX_JUDGE_DIGITS {
            // This batch may be slow or run out of memory, so print the earlier answers first.
            output.flush()?;
        }
        let (sender, receiver) = mpsc::channel();
        let (budget, is_cancelled) = (self.budget, Arc::clone(&self.is_cancelled));
        let solve = move || drop(sender.send(batch.solve(budget, &is_cancelled)));
        match &self.pool {
            Some(pool) => pool.spawn_fifo(solve),
            None => solve(),
        }
        self.in_flight.push_back((receiver, memory_bytes));
        Ok(())
    }

    fn print_oldest(&mut self, output: &mut Output) -> Result<(), Error> {
        let (receiver, _) = self.in_flight.pop_front().expect("`in_flight` is not empty");
        print_answers(receiver.recv().expect("every batch sends its answers"), output)
    }
}

fn start_pool() -> Option<ThreadPool> {
    // With 0, rayon chooses the thread count.
    let thread_count = match get_thread_limit() {
        Some(1) => return None,
        Some(limit) => thread::available_parallelism().map_or(1, usize::from).min(limit - 1),
        None => 0,
    };
    ThreadPoolBuilder::new().num_threads(thread_count).build().ok()
}

fn print_answers(answers: Answers, output: &mut Output) -> Result<(), Error> {
    answers.into_iter().try_for_each(|answer| output.line(answer?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;
    use crate::reference::count_min_treasures;
    use crate::testing::{TestRng, generate_map};
    use grid_core::grid::Grid;
    use grid_core::testing::capture_output;
    use itertools::Itertools;
    use rand::SeedableRng;

    #[test]
    fn prints_batches_in_order_until_first_error() {
        let mut rng = TestRng::seed_from_u64(1);
        let get_digit_density = |index: u32| if index.is_multiple_of(100) { 0.9 } else { 0.25 };
        let maps = (0..3000).map(|index| {
            generate_map(Size { height: 5, width: 5 }, get_digit_density(index), 0.5, &mut rng)
        });
        let maps = maps.collect_vec();
        let text: String = maps.iter().map(Grid::to_case_text).collect();
        let answers =
            maps.iter().map(|map| format!("{}\n", count_min_treasures(map).unwrap())).join("");
        assert!(capture_output(text.as_bytes(), answer) == (answers.clone(), None));
        for (invalid_case, message) in
            [("1 1\n2\n", "18002:1: map 3001: no placement"), ("x\n", "18001:1: expected")]
        {
            let (printed, error) =
                capture_output(format!("{text}{invalid_case}{text}1 1\n9\n").as_bytes(), answer);
            assert!(printed == answers && error.unwrap().starts_with(message));
        }
    }

    /// Returns the peak number of `side`×`side` maps of zeros in flight on 24 threads.
    fn measure_max_in_flight(side: usize) -> usize {
        let text = format!("{side} {side}\n{}", ("0".repeat(side) + "\n").repeat(side)).repeat(30);
        let (mut reader, mut output) = (Reader::new(text.as_bytes()), Output::new(std::io::sink()));
        let pool = ThreadPoolBuilder::new().num_threads(24).build().ok();
        let (mut pipeline, mut max_in_flight) = (Pipeline::new(Budget::default(), pool), 0);
        while let Some(case) = Case::read(&mut reader, 1).unwrap() {
            let mut batch = Batch::default();
            batch.push(case);
            pipeline.submit(batch, &mut output).unwrap();
            max_in_flight = max_in_flight.max(pipeline.in_flight.len());
        }
        max_in_flight
    }

    #[test]
    fn memory_estimate_limits_batches_in_flight() {
        assert_eq!([3, 70, 256].map(measure_max_in_flight), [30, 7, 1]);
    }
}
