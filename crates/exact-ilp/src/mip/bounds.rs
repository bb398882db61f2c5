//! The primal and dual bounds on a model's optimum.

use crate::model::Model;

#[derive(Clone, Default)]
pub struct ObjectiveBounds {
    /// It is proved that no solution has a lower objective.
    pub dual_bound: i32,
    /// The highest objective that would improve on the incumbent or, without one, the maximum that
    /// the domains allow.
    pub cutoff: i32,
    /// The objective of the best solution so far, which is `solution`.
    pub incumbent: Option<i32>,
    pub solution: Vec<i32>,
}

impl ObjectiveBounds {
    pub fn reset(&mut self, model: &Model) {
        self.dual_bound = 0;
        self.cutoff =
            model.variables.iter().map(|variable| variable.cost * variable.domain.upper).sum();
        self.incumbent = None;
    }

    /// Whether the incumbent is proved optimal or, if there is none, the model is proved
    /// infeasible.
    pub fn is_gap_closed(&self) -> bool {
        self.dual_bound > self.cutoff
    }

    /// Records a proof that no solution has an objective below `bound`.
    pub fn update_dual_bound(&mut self, bound: i32) {
        self.dual_bound = self.dual_bound.max(bound).min(self.cutoff + 1);
    }

    /// Makes `solution` the incumbent if it is feasible and within the cutoff. Every solution of a
    /// model is verified here.
    pub fn update_incumbent(&mut self, model: &Model, solution: &[i32]) {
        if let Some(objective) =
            model.check_solution(solution).filter(|&objective| objective <= self.cutoff)
        {
            self.incumbent = Some(objective);
            self.cutoff = objective - 1;
            self.solution.clear();
            self.solution.extend(solution);
        }
    }

    /// Returns the objective limit for the next search (iterative deepening). `root_bound` is the
    /// dual bound before the first search.
    ///
    /// The dual bound is nearly always the optimum, and a low limit prunes early. So limits rise by
    /// 1 at first, and then faster, in case the model is infeasible.
    pub fn choose_objective_limit(&self, root_bound: i32) -> i32 {
        self.cutoff.min(self.dual_bound + (self.dual_bound - root_bound) / 5)
    }
}
