//! BCBOM: minesweeper counts.

mod families;
mod shapes;

use super::Constraint::{MaxCases, MaxSide};
use super::family::Family;
use super::shape::Shape;
use super::{Framing, Problem, ProblemSpec, Subtask};
use bcbom::reference;
use grid_core::grid::Grid;
use std::time::Duration;

const SUBTASKS: &[Subtask] = &[
    Subtask { points: 15, constraints: &[MaxCases(1), MaxSide(10)] },
    Subtask { points: 25, constraints: &[MaxCases(100), MaxSide(10)] },
    Subtask { points: 30, constraints: &[MaxCases(100), MaxSide(50)] },
    Subtask { points: 30, constraints: &[] },
];

pub struct Bcbom;

impl Problem for Bcbom {
    fn name(&self) -> &'static str {
        "bcbom"
    }

    fn spec(&self) -> ProblemSpec {
        ProblemSpec {
            framing: Framing::UntilZeros { max_cases: 2100 },
            max_side: 100,
            alphabet: "*.",
            quotas: &[],
            has_grid_output: true,
            time_limit: Duration::from_secs(1),
            memory_limit_megabytes: 1536,
        }
    }

    fn solve(&self, case: &Grid) -> Result<String, &'static str> {
        Ok(reference::count_mines(case).to_string())
    }

    fn shapes(&self) -> &'static [Shape] {
        shapes::ALL
    }

    fn families(&self) -> &'static [Family] {
        families::ALL
    }

    fn subtasks(&self) -> &'static [Subtask] {
        SUBTASKS
    }

    fn cells_by_simplicity(&self) -> &'static [u8] {
        b".*"
    }
}
