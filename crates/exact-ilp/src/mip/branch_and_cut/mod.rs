//! Branch and cut, for a model that is too large or too hard for plain branch and bound.
//!
//! | Step | Module | Purpose |
//! |---|---|---|
//! | 1 | [`super::branch_and_bound`] | A short search, which solves most small and medium models |
//! | 2 | [`cdcl`] | Probing fixes variables, and the rest may split into components |
//! | 3 | [`constant_objective`], [`LocalSearch`] | Any solution attains a constant objective |
//! | 4 | [`root_lp`], [`feasibility_pump`] | A solution near the LP optimum may attain its bound |
//! | 5 | [`cuts`] | Cutting planes raise the dual bound, usually to the optimum |
//! | 6 | [`concurrent`] | Branch and bound on one thread; CDCL or the feasibility pump on another |

#[cfg(test)]
mod tests;

use super::bounds::ObjectiveBounds;
use super::branch_and_bound::BranchAndBound;
use super::components::Components;
use super::concurrent::Threading;
use super::dual_bound::DualBound;
use super::heuristics::feasibility_pump;
use super::heuristics::local_search::LocalSearch;
use super::{cdcl, concurrent, constant_objective, cuts, root_lp};
use crate::lp::interface::{CuttingPlaneLp, LpSolver};
use crate::model::Model;
use crate::model::problem::Problem;
use crate::work_limit::{WorkCounter, WorkLimitReached};
use itertools::Itertools;

/// A model with at most this many equations gets a short search first. In a larger one the LP
/// solution has too many fractional variables for branching, and cuts remove them all at once.
const MAX_SHORT_SEARCH_EQUATIONS: usize = 512;

/// Up to this size, the short search uses the LP solver for small models, whose memory is the product.
const MAX_TABLEAU_EQUATIONS: usize = 128;
const MAX_TABLEAU_VARIABLES: usize = 2048;

/// The work limit of a search before a more expensive method takes over.
const SHORT_SEARCH_WORK_PER_TERM: u64 = 2000;

/// The extra work for a dual bound and an incumbent to report once the budget is exhausted.
const REPORT_WORK_PER_TERM: u64 = 1200;

/// An LP objective this close to an integer suggests that a solution attains it.
const INTEGRALITY_TOLERANCE: f64 = 1e-3;

/// Closes the gap of `bounds`, unless `work` runs out. `small_search` handles small models, and the
/// LP solver `Lp` all others.
pub fn minimise<Lp: CuttingPlaneLp>(
    threading: Threading,
    small_search: &mut BranchAndBound<impl LpSolver>,
    model: &mut Model,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) {
    if is_small(model) {
        run_short_search(small_search, model, bounds, work);
    } else if model.equations.len() <= MAX_SHORT_SEARCH_EQUATIONS {
        run_short_search(&mut BranchAndBound::<Lp>::default(), model, bounds, work);
    }
    if !bounds.is_gap_closed() {
        presolve_and_solve::<Lp>(threading, small_search, model, bounds, work);
    }
}

/// Probes a highly constrained model, and solves each component of what remains.
fn presolve_and_solve<Lp: CuttingPlaneLp>(
    threading: Threading,
    small_search: &mut BranchAndBound<impl LpSolver>,
    model: &mut Model,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) {
    if !is_highly_constrained(model) {
        return branch_and_cut::<Lp>(threading, model, bounds, work);
    }
    if !cdcl::probe(model, work) {
        return bounds.update_dual_bound(i32::MAX);
    }
    let mut reduced_bounds = ObjectiveBounds::default();
    let may_be_feasible = Components::default().solve_components(
        &build_reduced_problem(model),
        &mut reduced_bounds,
        |component, bounds| {
            if is_small(component) {
                run_short_search(small_search, component, bounds, work);
            }
            if !bounds.is_gap_closed() {
                branch_and_cut::<Lp>(threading, component, bounds, work);
            }
        },
    );
    if !may_be_feasible {
        return bounds.update_dual_bound(i32::MAX);
    }
    let lower_bounds = model.collect_lower_bounds();
    let values =
        lower_bounds.iter().zip(reduced_bounds.solution).map(|(lower, offset)| lower + offset);
    bounds.update_incumbent(model, &values.collect_vec());
    bounds.update_dual_bound(model.compute_objective(&lower_bounds) + reduced_bounds.dual_bound);
}

/// Returns `model` with each variable shifted to a lower bound of 0, and the fixed variables
/// removed from the equations.
fn build_reduced_problem(model: &Model) -> Problem {
    let (mut problem, lower_bounds) = (Problem::default(), model.collect_lower_bounds());
    let get_width = |variable: usize| model.variables[variable].domain.width();
    (0..lower_bounds.len())
        .for_each(|variable| _ = problem.add_variable(get_width(variable) as u8));
    for equation in &model.equations {
        let terms = equation.terms.iter().map(|term| (term.index(), term.coefficient));
        let rhs = equation.rhs - equation.compute_activity(&lower_bounds) as i32;
        problem.add_equation(terms.filter(|term| get_width(term.0) > 0), rhs);
    }
    problem
}

fn is_small(model: &Model) -> bool {
    model.equations.len() <= MAX_TABLEAU_EQUATIONS && model.variables.len() <= MAX_TABLEAU_VARIABLES
}

/// Whether there are so many equations per variable that fixing one variable tends to fix others.
fn is_highly_constrained(model: &Model) -> bool {
    20 * model.equations.len() >= 9 * model.variables.len()
}

fn run_short_search(
    search: &mut BranchAndBound<impl LpSolver>,
    model: &mut Model,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) {
    search.load(model);
    let limit = SHORT_SEARCH_WORK_PER_TERM * model.term_count as u64;
    let _limit_reached = work.run_with_limit(limit, |work| search.minimise(model, bounds, work));
}

/// If the objective is constant, runs local search. Returns whether the gap is closed.
fn solve_constant_objective(
    model: &Model,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) -> bool {
    if let Some(duals) = constant_objective::find_duals(model) {
        bounds.update_dual_bound(DualBound::default().compute_bound(model, &duals));
        // Each violation does a random walk until it meets an opposite one, so the number of moves
        // is quadratic in the model's size.
        let term_count = model.term_count as u64;
        let limit = term_count * (SHORT_SEARCH_WORK_PER_TERM + term_count / 8);
        let mut local_search = LocalSearch::new(model, |_| 0.0);
        let _limit_reached =
            work.run_with_limit(limit, |work| local_search.run(model, bounds, work));
    }
    bounds.is_gap_closed()
}

fn branch_and_cut<Lp: CuttingPlaneLp>(
    threading: Threading,
    model: &Model,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) {
    if solve_constant_objective(model, bounds, work) {
        return;
    }
    let mut search = BranchAndBound::<Lp>::default();
    search.load(model);
    let had_budget = work.remaining > 0;
    if had_budget && close_gap(threading, &mut search, model, bounds, work).is_ok() {
        return;
    }
    // The budget is exhausted. A little extra work gives the bounds for `Failure::OutOfBudget`.
    let create_report_counter = || WorkCounter::new(REPORT_WORK_PER_TERM * model.term_count as u64);
    if !had_budget {
        let _limit_reached =
            root_lp::solve(&mut search.lp, model, bounds, &mut create_report_counter());
    }
    let get_hint = |variable| search.lp.get_primal_value(variable);
    let _limit_reached =
        LocalSearch::new(model, get_hint).run(model, bounds, &mut create_report_counter());
    if bounds.incumbent.is_none() {
        let _limit_reached =
            cdcl::find_feasible_solution(model, get_hint, bounds, &mut create_report_counter());
    }
}

/// Runs steps 4 to 6. `search` must have `model` loaded.
fn close_gap<Lp: CuttingPlaneLp>(
    threading: Threading,
    search: &mut BranchAndBound<Lp>,
    model: &Model,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) -> Result<(), WorkLimitReached> {
    let initial_work = work.remaining;
    let root = root_lp::solve(&mut search.lp, model, bounds, work)?;
    let run_pump = |bounds: &mut ObjectiveBounds, work: &mut WorkCounter| {
        feasibility_pump::minimise::<Lp>(model, &root, bounds, work)
    };
    if root.dual_bound.get_fractional_bound() > f64::from(bounds.dual_bound) - INTEGRALITY_TOLERANCE
    {
        work.run_with_limit(initial_work - work.remaining, |work| run_pump(bounds, work))?;
    }
    if bounds.is_gap_closed() {
        return Ok(());
    }
    let mut model_with_cuts = model.clone();
    cuts::run_cut_loop(search, &mut model_with_cuts, bounds, work)?;
    if !bounds.is_gap_closed() {
        let limit = SHORT_SEARCH_WORK_PER_TERM * model.term_count as u64;
        work.run_with_limit(limit, |work| search.minimise(&mut model_with_cuts, bounds, work))?;
    }
    if bounds.is_gap_closed() {
        return Ok(());
    }
    concurrent::run_searches(
        threading,
        bounds,
        work,
        |bounds, work| search.minimise(&mut model_with_cuts, bounds, work),
        |bounds, work| match is_highly_constrained(model) {
            true => cdcl::minimise(model, &root, bounds, work),
            false => run_pump(bounds, work),
        },
    )
}
