//! The solver: propagation, then the integer linear program.

use crate::map::Map;
use crate::model::ModelBuilder;
use crate::propagation::Propagator;
use exact_ilp::{Budget, Failure, Optimiser};
use grid_core::geometry::Cell;
use std::fmt;

/// Solves maps. Reuse one for many maps: it keeps its allocations, and no other state.
#[derive(Default)]
pub struct Solver {
    propagator: Propagator,
    model_builder: ModelBuilder,
    pub(crate) optimiser: Optimiser,
    /// For each variable of the latest map, its treasure count.
    solution: Vec<i32>,
    findings: Findings,
}

impl Solver {
    /// Creates a solver that gives each map `budget` instead of the default.
    pub fn with_budget(budget: Budget) -> Solver {
        Solver { optimiser: Optimiser::with_budget(budget), ..Solver::default() }
    }

    /// Finds a placement with the fewest treasures.
    pub fn solve(&mut self, map: &Map) -> Result<Placement, SolveError> {
        self.count(map)?;
        self.model_builder.place_treasures(&self.solution, &mut self.propagator);
        Ok(Placement { treasures: self.propagator.collect_treasures() })
    }

    /// Finds the fewest treasures, without listing their cells.
    pub fn count(&mut self, map: &Map) -> Result<usize, SolveError> {
        let Solver { propagator, model_builder, optimiser, solution, findings } = self;
        propagator.load(map);
        *findings = Findings {
            conflicting_digit: propagator.propagate_constraints().err(),
            ..Findings::default()
        };
        if findings.conflicting_digit.is_some() {
            return Err(SolveError::Infeasible);
        }
        match optimiser.minimise(model_builder.build_problem(propagator)) {
            Ok(optimum) => {
                solution.clear();
                solution.extend(optimum);
                findings.lower_bound =
                    propagator.treasure_count() + optimum.iter().sum::<i32>() as usize;
                findings.best_count = Some(findings.lower_bound);
                Ok(findings.lower_bound)
            }
            Err(Failure::Infeasible) => Err(SolveError::Infeasible),
            Err(Failure::OutOfBudget { lower_bound, incumbent }) => {
                findings.lower_bound = propagator.treasure_count() + lower_bound;
                findings.best_count = incumbent.map(|count| propagator.treasure_count() + count);
                Err(SolveError::OutOfBudget)
            }
        }
    }

    /// Returns the bounds and the conflict for the latest map, which explain a [`SolveError`].
    pub fn findings(&self) -> Findings {
        self.findings
    }
}

/// An optimal placement of treasures.
#[derive(Clone, Debug)]
pub struct Placement {
    treasures: Vec<Cell>,
}

impl Placement {
    /// The number of treasures, which is the judge's answer.
    pub fn count(&self) -> usize {
        self.treasures.len()
    }

    /// The cells that hold a treasure, in no particular order.
    pub fn treasures(&self) -> &[Cell] {
        &self.treasures
    }
}

/// The bounds that a [`Solver`] proved for a map, and any conflict that it found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings {
    /// A digit that conflicts with the others, if propagation alone found one.
    pub conflicting_digit: Option<Cell>,
    /// It is proved that no placement has fewer treasures.
    pub lower_bound: usize,
    /// The treasure count of the best placement found.
    pub best_count: Option<usize>,
}

/// The reason why a map was not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolveError {
    /// It is proved that no placement fits the digits.
    Infeasible,
    /// The search reached its work limit. This is deterministic for a given map and budget.
    OutOfBudget,
}

impl fmt::Display for SolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            SolveError::Infeasible => "no placement of treasures fits its digits",
            SolveError::OutOfBudget => {
                "too hard: the search exhausted its work budget without a proof"
            }
        })
    }
}

impl ::std::error::Error for SolveError {}
