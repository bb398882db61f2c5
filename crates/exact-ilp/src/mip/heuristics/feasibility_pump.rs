//! A feasibility pump: it searches near the LP solution for a solution that attains the dual bound.
//!
//! **Idea.** If the dual bound is the optimum and the LP has many optimal solutions, branching only
//! moves the fractionality to other variables. So fix the objective at the dual bound, and minimise
//! the L1 distance from the rounded solution. Local search runs first, and then one dive of branch
//! and bound. If both fail, the dive's last LP solution is rounded for the next round.
//!
//! **Correctness.** Every solution is verified. The dual bound rises only if a dive exhausts its
//! tree, which covers every solution with that objective.

use super::local_search::LocalSearch;
use crate::lp::interface::CuttingPlaneLp;
use crate::mip::bounds::ObjectiveBounds;
use crate::mip::branch_and_bound::BranchAndBound;
use crate::mip::root_lp::RootLpSolution;
use crate::model::{Domain, Model};
use crate::work_limit::{WorkCounter, WorkKind, WorkLimitReached};

/// The work limits of local search in each round, and of the first dive.
const LOCAL_SEARCH_WORK_PER_TERM: u64 = 500;
const DIVE_WORK_PER_TERM: u64 = 4000;

/// This limit keeps the sums in the objective equation within `i32`.
const MAX_MULTIPLIER: f64 = 100.0;

/// Closes the gap of `bounds`.
pub fn minimise<Lp: CuttingPlaneLp>(
    model: &Model,
    root: &RootLpSolution,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) -> Result<(), WorkLimitReached> {
    let (mut search, mut hint) = (BranchAndBound::<Lp>::default(), root.values.clone());
    let mut dive_limit = 0;
    while !bounds.is_gap_closed() {
        let face = fix_objective(model, root, bounds.dual_bound);
        let term_count = face.term_count;
        work.charge(WorkKind::Term, 10 * term_count)?;
        let mut local_search =
            LocalSearch::new(&face, |variable| hint[variable]).with_proximity_penalty();
        work.run_with_limit(LOCAL_SEARCH_WORK_PER_TERM * term_count as u64, |work| {
            local_search.run(&face, bounds, work)
        })?;
        if bounds.is_gap_closed() {
            break;
        }

        let mut distance = DistanceModel::new(&face, local_search.into_solution());
        let mut dive_bounds = ObjectiveBounds::default();
        dive_bounds.reset(&distance.model);
        search.load(&distance.model);
        search.solve_root_lp(&distance.model, &mut dive_bounds, work)?;
        dive_limit += DIVE_WORK_PER_TERM * term_count as u64;
        work.run_with_limit(dive_limit, |work| {
            search.dive(&mut distance.model, &mut dive_bounds, work)
        })?;
        if dive_bounds.incumbent.is_some() {
            let values = distance.apply_changes(|change| dive_bounds.solution[change].into());
            bounds.update_incumbent(
                model,
                &values.iter().map(|&value| value as i32).collect::<Vec<_>>(),
            );
        } else if dive_bounds.is_gap_closed() {
            bounds.update_dual_bound(bounds.dual_bound + 1);
        } else {
            hint = distance.apply_changes(|change| search.lp.get_primal_value(change));
        }
    }
    Ok(())
}

/// Returns `model` restricted to the solutions whose objective equals `objective`.
fn fix_objective(model: &Model, root: &RootLpSolution, objective: i32) -> Model {
    let mut face = model.clone();
    let domains = root.dual_bound.tighten_domains(model, objective);
    face.variables.iter_mut().zip(domains).for_each(|(variable, domain)| variable.domain = domain);
    // Subtracting multiples of the other equations keeps the solutions, and cancels most terms.
    let compute_multiplier = |equation: usize| {
        root.duals[equation].round().clamp(-MAX_MULTIPLIER, MAX_MULTIPLIER) as i32
    };
    let rhs_multiples =
        model.equations.iter().enumerate().map(|(index, row)| compute_multiplier(index) * row.rhs);
    let equation = face.add_equation(objective - rhs_multiples.sum::<i32>());
    for (index, variable) in model.variables.iter().enumerate() {
        let subtracted: i32 = variable
            .terms
            .iter()
            .map(|term| compute_multiplier(term.index()) * term.coefficient)
            .sum();
        if subtracted != variable.cost {
            face.add_term(equation, index, variable.cost - subtracted);
        }
    }
    face
}

/// A model of the changes that make `start` feasible. Its objective is the L1 distance from
/// `start`.
struct DistanceModel {
    start: Vec<i32>,
    model: Model,
    /// For each variable of `model`, the original variable that it changes, and the sign of the
    /// change.
    targets: Vec<(usize, i32)>,
}

impl DistanceModel {
    fn new(original: &Model, start: Vec<i32>) -> DistanceModel {
        let (mut model, mut targets) = (Model::default(), Vec::new());
        for equation in &original.equations {
            model.add_equation(equation.rhs - equation.compute_activity(&start) as i32);
        }
        for (target, (variable, value)) in original.variables.iter().zip(&start).enumerate() {
            let Domain { lower, upper } = variable.domain;
            for (sign, max_change) in [(1, upper - value), (-1, value - lower)] {
                // Branch and bound needs at least one variable.
                if max_change > 0 || targets.is_empty() {
                    let change = model.add_variable(max_change, 1);
                    for term in &variable.terms {
                        model.add_term(term.index(), change, sign * term.coefficient);
                    }
                    targets.push((target, sign));
                }
            }
        }
        DistanceModel { start, model, targets }
    }

    /// Returns `start` after each change is applied with the size that `change_size` gives.
    fn apply_changes(&self, change_size: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut solution: Vec<f64> = self.start.iter().map(|&value| value.into()).collect();
        for (change, &(target, sign)) in self.targets.iter().enumerate() {
            solution[target] += f64::from(sign) * change_size(change);
        }
        solution
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lp::RevisedSimplex;
    use crate::mip::testing::solve_root;
    use crate::testing::*;

    #[test]
    fn finds_optimum() {
        fn assert_exact<Lp: CuttingPlaneLp>(count: u64) {
            for case in generate_small_models(count) {
                let (root, mut bounds) = solve_root::<Lp>(&case.model);
                assert!(
                    minimise::<Lp>(&case.model, &root, &mut bounds, &mut create_work_counter())
                        .is_ok()
                );
                case.assert_solved(&bounds);
            }
        }
        assert_exact::<RevisedSimplex>(1500);
        assert_exact::<RandomLpSolver>(40);
    }
}
