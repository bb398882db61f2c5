//! FUKU11G: the minimum number of treasures that satisfies a map's digits.

mod blueprint;
mod families;
mod shapes;

use super::Constraint::{Cells, MaxCases, MaxSide};
use super::family::{AnswerSweep, Family};
use super::shape::Shape;
use super::{Framing, Problem, ProblemSpec, Quota, Subtask};
use fuku11g::reference;
use grid_cli::render::Canvas;
use grid_core::error::Error;
use grid_core::grid::Grid;
use grid_core::reader::Reader;
use std::time::Duration;

const MAX_DIGITS: usize = 15;

const SUBTASKS: &[Subtask] = &[
    Subtask { points: 20, constraints: &[MaxCases(20), MaxSide(4)] },
    Subtask { points: 20, constraints: &[MaxCases(20), MaxSide(10), Cells(limit_digits(3))] },
    Subtask { points: 30, constraints: &[MaxCases(100), MaxSide(10)] },
    Subtask { points: 30, constraints: &[] },
];

const fn limit_digits(max: usize) -> Quota {
    Quota { name: "digits", vietnamese_name: "chữ số", cells: "0123456789", min: 1, max }
}

pub struct Fuku11g;

impl Problem for Fuku11g {
    fn name(&self) -> &'static str {
        "fuku11g"
    }

    fn spec(&self) -> ProblemSpec {
        ProblemSpec {
            framing: Framing::UntilZeros { max_cases: 1100 },
            max_side: 15,
            alphabet: ".*0123456789",
            quotas: const { &[limit_digits(MAX_DIGITS)] },
            has_grid_output: false,
            time_limit: Duration::from_millis(1743),
            memory_limit_megabytes: 1536,
        }
    }

    fn solve(&self, case: &Grid) -> Result<String, &'static str> {
        let count = reference::count_min_treasures(case);
        Ok(format!("{}\n", count.ok_or("expected a placement that fits this map, found none")?))
    }

    fn shapes(&self) -> &'static [Shape] {
        shapes::ALL
    }

    fn families(&self) -> &'static [Family] {
        families::ALL
    }

    fn answer_sweep(&self) -> Option<AnswerSweep> {
        Some(AnswerSweep { answers: 0..=9 * MAX_DIGITS, generate: families::build_with_answer })
    }

    fn subtasks(&self) -> &'static [Subtask] {
        SUBTASKS
    }

    fn cells_by_simplicity(&self) -> &'static [u8] {
        blueprint::CELLS_BY_SIMPLICITY
    }

    fn to_editable(&self, case: &Grid) -> Grid {
        blueprint::from_map(case)
    }

    fn build_from_editable(&self, editable: &Grid) -> Grid {
        blueprint::build_map(editable)
    }

    fn render_solution(&self, reader: &mut Reader, canvas: &mut Canvas) -> Result<(), Error> {
        fuku11g::cli::render::render_maps(reader, canvas)
    }
}
