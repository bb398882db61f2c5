//! The interface between the integer search and the floating-point LP solvers. The search verifies
//! every result, so a wrong one costs time but cannot change an answer.

use crate::model::Model;
use crate::work_limit::{WorkCounter, WorkLimitReached};

/// The result of [`LpSolver::optimise`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LpStatus {
    Optimal,
    Infeasible,
    /// Not optimal yet, but the current duals may already give a useful bound.
    Paused,
    /// Rounding errors stopped the solver. The model must be loaded again.
    NumericalFailure,
}

/// A solver for the LP relaxation of a model.
pub trait LpSolver {
    /// Resets the basis and loads `model`.
    fn load(&mut self, model: &Model);

    /// Applies a change of the domain of `variable` in `model`.
    fn update_domain(&mut self, model: &Model, variable: usize);

    /// Reoptimises from the current basis (a warm start). It may pause at any time, and should once
    /// its objective exceeds `objective_limit`.
    fn optimise(
        &mut self,
        model: &Model,
        objective_limit: i32,
        work: &mut WorkCounter,
    ) -> Result<LpStatus, WorkLimitReached>;

    /// The dual value of each equation. After `Infeasible`, they should be a Farkas proof.
    fn duals(&self) -> &[f64];

    fn get_primal_value(&self, variable: usize) -> f64;

    /// The dual steepest-edge weight: the squared norm of the row of `variable` in the basis
    /// inverse. It is small if the variable depends on few equations, and so is hard to move.
    fn get_edge_weight(&self, variable: usize) -> f64;
}

/// The additional operations that cutting planes need.
#[cfg(feature = "large")]
pub trait CuttingPlaneLp: LpSolver + Default {
    /// Whether `variable` is basic. A nonbasic variable is at a bound of its domain.
    fn is_basic(&self, variable: usize) -> bool;

    /// Writes the basis-inverse row of the basic `variable` to `row`, as (equation, multiplier)
    /// pairs. That combination of equations has no other basic variable.
    fn compute_inverse_row(&mut self, variable: usize, row: &mut Vec<(u32, f64)>);

    /// Loads the cuts appended to `model`. Each cut is one equation and one surplus variable.
    fn add_cuts(&mut self, model: &Model, work: &mut WorkCounter) -> Result<(), WorkLimitReached>;

    /// Removes the cuts for which `is_kept` is false, and loads any new cuts after the kept ones.
    /// The removed cuts must be exactly those whose surplus variable was basic.
    fn remove_cuts(
        &mut self,
        model: &Model,
        is_kept: &[bool],
        work: &mut WorkCounter,
    ) -> Result<(), WorkLimitReached>;
}
