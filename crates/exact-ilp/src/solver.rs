//! The public entry point. It selects the LP solvers that `mip` uses.

use crate::lp::Tableau;
use crate::mip::bounds::ObjectiveBounds;
use crate::mip::branch_and_bound::BranchAndBound;
use crate::mip::components::Components;
use crate::model::Model;
use crate::model::problem::{Failure, Problem};
use crate::work_limit::{Budget, WorkCounter};
#[cfg(not(feature = "large"))]
use crate::work_limit::{MAX_STRUCTURE_BYTES, WorkKind};
#[cfg(feature = "large")]
use crate::{lp::RevisedSimplex, mip::branch_and_cut, mip::concurrent::Threading};

/// Solves problems. Reuse one for many problems: it keeps its allocations, and no other state.
#[derive(Default)]
pub struct Optimiser {
    budget: Budget,
    components: Components,
    component_solver: ComponentSolver,
    bounds: ObjectiveBounds,
}

impl Optimiser {
    /// Creates an optimiser that gives each problem `budget` instead of the default.
    pub fn with_budget(budget: Budget) -> Optimiser {
        Optimiser { budget, ..Optimiser::default() }
    }

    /// Prevents the second thread that a hard problem would start. The results are the same.
    pub fn use_one_thread(&mut self) {
        #[cfg(feature = "large")]
        {
            self.component_solver.threading = Threading::Sequential;
        }
    }

    /// Returns the value of each variable in a solution with the minimum sum.
    pub fn minimise(&mut self, problem: &Problem) -> Result<&[i32], Failure> {
        let Optimiser { budget, components, component_solver, bounds } = self;
        let work = &mut WorkCounter::new(budget.0);
        let solve_component =
            |model: &mut _, bounds: &mut _| component_solver.solve(model, bounds, work);
        if !components.solve_components(problem, bounds, solve_component) {
            Err(Failure::Infeasible)
        } else if bounds.incumbent == Some(bounds.dual_bound) {
            Ok(&bounds.solution)
        } else {
            let incumbent = bounds.incumbent.map(|objective| objective as usize);
            Err(Failure::OutOfBudget { lower_bound: bounds.dual_bound as usize, incumbent })
        }
    }
}

/// Solves one connected component, with the methods that the features provide.
#[derive(Default)]
struct ComponentSolver {
    search: BranchAndBound<Tableau>,
    #[cfg(feature = "large")]
    threading: Threading,
}

impl ComponentSolver {
    #[cfg(feature = "large")]
    fn solve(&mut self, model: &mut Model, bounds: &mut ObjectiveBounds, work: &mut WorkCounter) {
        let ComponentSolver { search, threading } = self;
        branch_and_cut::minimise::<RevisedSimplex>(*threading, search, model, bounds, work);
    }

    #[cfg(not(feature = "large"))]
    fn solve(&mut self, model: &mut Model, bounds: &mut ObjectiveBounds, work: &mut WorkCounter) {
        // The tableau's size is quadratic in this, and its rounding errors grow too.
        const MAX_EQUATIONS: usize = 256;
        let entry_count = model.equations.len().saturating_mul(model.variables.len());
        if model.equations.len() <= MAX_EQUATIONS
            && entry_count <= MAX_STRUCTURE_BYTES / 4
            && work.charge(WorkKind::TableauChunk, entry_count / 8).is_ok()
        {
            self.search.load(model);
            let _limit_reached = self.search.minimise(model, bounds, work);
        }
    }
}
