//! Branch and bound.
//!
//! **Idea.** If the LP solution is fractional, split one variable's domain in two and search both
//! children depth first, pruning each node whose dual bound exceeds an objective limit. If that
//! finds no solution, raise the limit.
//!
//! **Correctness.** A node is pruned only on a proof from [`DualBound`], and a solution is kept
//! only once it is verified. Whatever the LP solver returns, domains shrink to single values.
//!
//! **Cost.** Exponential in the worst case. Often the root LP solution is already integral.

use super::bounds::ObjectiveBounds;
use super::dual_bound::DualBound;
use crate::lp::interface::{LpSolver, LpStatus};
use crate::model::{Domain, Model};
use crate::work_limit::{WorkCounter, WorkKind, WorkLimitReached};

/// The branching score of a variable whose node was just pruned rises by this factor. So the search
/// keeps branching in the conflicting equations until it has undone the cause.
const ACTIVITY_BUMP: f32 = 100.0;
const ACTIVITY_DECAY: f32 = 0.95;

/// Up to this equation count, an objective limit that is higher by 1 costs less than a second
/// search.
const MAX_SMALL_EQUATIONS: usize = 32;

/// An open node: its parent's domains, with that of `variable` replaced by `domain`.
struct Node {
    /// The length of the trail at its parent.
    trail_length: usize,
    variable: usize,
    domain: Domain,
}

#[derive(Default)]
pub struct BranchAndBound<Lp> {
    pub lp: Lp,
    dual_bound: DualBound,
    /// The latest LP solution, rounded to integers.
    rounded_solution: Vec<i32>,
    /// The previous domain of each variable that was tightened on the path to the current node.
    trail: Vec<(usize, Domain)>,
    open_nodes: Vec<Node>,
    /// For each variable, an exponentially decaying count of the pruned nodes that branched on it.
    activities: Vec<f32>,
}

impl<Lp: LpSolver> BranchAndBound<Lp> {
    pub fn load(&mut self, model: &Model) {
        self.lp.load(model);
    }

    /// Closes the gap of `bounds`. `model` must be the loaded model.
    pub fn minimise(
        &mut self,
        model: &mut Model,
        bounds: &mut ObjectiveBounds,
        work: &mut WorkCounter,
    ) -> Result<(), WorkLimitReached> {
        let root_bound = self.solve_root_lp(model, bounds, work)?;
        while !bounds.is_gap_closed() {
            let margin = i32::from(model.equations.len() <= MAX_SMALL_EQUATIONS);
            let limit = bounds.choose_objective_limit(root_bound) + margin;
            let result = self.search_tree(model, limit, bounds.dual_bound, bounds, work);
            self.backtrack(model, 0);
            result?;
        }
        Ok(())
    }

    /// Solves the root LP relaxation, and returns the updated dual bound.
    pub fn solve_root_lp(
        &mut self,
        model: &Model,
        bounds: &mut ObjectiveBounds,
        work: &mut WorkCounter,
    ) -> Result<i32, WorkLimitReached> {
        let node_bound = self.solve_node_lp(model, bounds.cutoff, bounds, work)?;
        bounds.update_dual_bound(node_bound);
        Ok(bounds.dual_bound)
    }

    /// Searches for solutions with an objective up to `limit`. Stops early at one of at most
    /// `target`.
    fn search_tree(
        &mut self,
        model: &mut Model,
        limit: i32,
        target: i32,
        bounds: &mut ObjectiveBounds,
        work: &mut WorkCounter,
    ) -> Result<(), WorkLimitReached> {
        self.activities.clear();
        self.activities.resize(model.variables.len(), 0.0);
        self.open_nodes.clear();
        self.open_nodes.push(Node {
            trail_length: 0,
            variable: 0,
            domain: model.variables[0].domain,
        });
        while let Some(node) = self.open_nodes.pop() {
            self.backtrack(model, node.trail_length);
            self.set_domain(model, node.variable, node.domain);
            let node_bound = self.solve_node_lp(model, limit.min(bounds.cutoff), bounds, work)?;
            let limit = limit.min(bounds.cutoff);
            if bounds.cutoff < target {
                return Ok(());
            } else if node_bound <= limit {
                self.branch(model, limit);
            } else {
                self.activities.iter_mut().for_each(|activity| *activity *= ACTIVITY_DECAY);
                self.activities[node.variable] += ACTIVITY_BUMP;
            }
        }
        bounds.update_dual_bound(limit + 1);
        Ok(())
    }

    /// Returns a proved dual bound for the current domains, and tries the rounded LP solution as an
    /// incumbent. Once every variable is fixed, rounding gives the node's only assignment, so no
    /// solution is missed.
    fn solve_node_lp(
        &mut self,
        model: &Model,
        limit: i32,
        bounds: &mut ObjectiveBounds,
        work: &mut WorkCounter,
    ) -> Result<i32, WorkLimitReached> {
        let lp = &mut self.lp;
        loop {
            work.charge(WorkKind::Term, model.term_count + 3 * model.variables.len())?;
            let status = lp.optimise(model, limit, work)?;
            if status == LpStatus::Infeasible && self.dual_bound.is_farkas_proof(model, lp.duals())
            {
                return Ok(i32::MAX);
            }
            let node_bound = self.dual_bound.compute_bound(model, lp.duals());
            if node_bound > limit {
                return Ok(node_bound);
            } else if status != LpStatus::Paused {
                if status != LpStatus::Optimal {
                    // Rounding errors have accumulated. The bound is still valid; reset the basis.
                    lp.load(model);
                }
                self.rounded_solution.clear();
                for (index, variable) in model.variables.iter().enumerate() {
                    self.rounded_solution
                        .push(variable.domain.round_and_clamp(lp.get_primal_value(index)));
                }
                bounds.update_incumbent(model, &self.rounded_solution);
                return Ok(node_bound);
            }
        }
    }

    /// Applies reduced-cost tightening, and opens two children. The one nearer to the LP value is
    /// searched first.
    fn branch(&mut self, model: &mut Model, limit: i32) {
        let mut best_candidate: Option<(f64, usize, Domain, f64)> = None;
        for variable in 0..model.variables.len() {
            let (domain, value) =
                (model.variables[variable].domain, self.lp.get_primal_value(variable));
            // Prefer high fractionality, high activity, and a low edge weight (hard to move).
            let fractionality = (value - f64::from(self.rounded_solution[variable])).abs();
            let score = fractionality * f64::from(1.0 + self.activities[variable])
                / self.lp.get_edge_weight(variable);
            if domain.width() > 0 && best_candidate.map_or(true, |best| score > best.0) {
                best_candidate = Some((score, variable, domain, value));
            }
            if let Some(tightened) =
                self.dual_bound.tighten_by_reduced_cost(variable, domain, limit)
            {
                self.set_domain(model, variable, tightened);
            }
        }
        if let Some((_, variable, domain, value)) = best_candidate {
            let split_value = (value as i32).clamp(domain.lower, domain.upper - 1);
            let mut children = [
                Domain { upper: split_value, ..domain },
                Domain { lower: split_value + 1, ..domain },
            ];
            if value - f64::from(split_value) < 0.5 {
                children.reverse();
            }
            let trail_length = self.trail.len();
            self.open_nodes.extend(children.iter().map(|&domain| Node {
                trail_length,
                variable,
                domain,
            }));
        }
    }

    fn set_domain(&mut self, model: &mut Model, variable: usize, domain: Domain) {
        self.trail.push((variable, model.variables[variable].domain));
        model.variables[variable].domain = domain;
        self.lp.update_domain(model, variable);
    }

    fn backtrack(&mut self, model: &mut Model, trail_length: usize) {
        for (variable, domain) in self.trail.drain(trail_length..).rev() {
            model.variables[variable].domain = domain;
            self.lp.update_domain(model, variable);
        }
    }
}

/// Used only by the methods for large models.
#[cfg(feature = "large")]
impl<Lp: LpSolver> BranchAndBound<Lp> {
    /// The latest dual bound before rounding up.
    pub fn get_fractional_bound(&self) -> f64 {
        self.dual_bound.get_fractional_bound()
    }

    /// Searches until `bounds` has an incumbent or `model` is proved infeasible. The domains of
    /// `model` remain those of the last node.
    pub fn dive(
        &mut self,
        model: &mut Model,
        bounds: &mut ObjectiveBounds,
        work: &mut WorkCounter,
    ) -> Result<(), WorkLimitReached> {
        if bounds.incumbent.is_some() {
            return Ok(());
        }
        let result = self.search_tree(model, bounds.cutoff, bounds.cutoff, bounds, work);
        self.trail.clear();
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lp::Tableau;
    use crate::testing::*;
    use rand::RngExt;

    /// Asserts that `search` solves `count` small models, and returns the total work.
    fn assert_search_is_exact(mut search: BranchAndBound<impl LpSolver>, count: u64) -> u64 {
        let mut total_work = 0;
        for mut case in generate_small_models(count) {
            let (mut bounds, mut work, cutoff) = (
                create_bounds(&case.model),
                create_work_counter(),
                create_bounds(&case.model).cutoff,
            );
            search.load(&case.model);
            assert!(search.minimise(&mut case.model, &mut bounds, &mut work).is_ok());
            case.assert_solved(&bounds);
            assert_eq!(
                create_bounds(&case.model).cutoff,
                cutoff,
                "the search must restore the domains"
            );
            total_work += create_work_counter().remaining - work.remaining;
        }
        total_work
    }

    #[test]
    fn finds_optimum_within_work_limit() {
        let total_work = assert_search_is_exact(BranchAndBound::<Tableau>::default(), 20_000);
        assert!(total_work < 140_000_000, "{}", total_work);
    }

    #[test]
    fn is_exact_with_random_lp_results() {
        assert_search_is_exact(BranchAndBound::<RandomLpSolver>::default(), 1000);
    }

    #[test]
    fn interrupted_search_reports_valid_bounds() {
        let mut unfinished_count = 0;
        for mut case in generate_small_models(2000) {
            let (mut search, mut bounds) =
                (BranchAndBound::<Tableau>::default(), create_bounds(&case.model));
            let mut work = WorkCounter::new(case.rng.random_range(0..4000));
            search.load(&case.model);
            let result = search.minimise(&mut case.model, &mut bounds, &mut work);
            assert_eq!(result.is_ok(), bounds.is_gap_closed());
            case.assert_valid_bounds(&bounds);
            unfinished_count += usize::from(result.is_err());
        }
        assert!(unfinished_count > 500);
    }

    #[test]
    fn stalled_lp_solver_reaches_work_limit() {
        let mut case = generate_small_models(1).next().unwrap();
        let (mut bounds, mut work) = (create_bounds(&case.model), WorkCounter::new(100_000));
        assert!(
            BranchAndBound::<StalledLpSolver>::default()
                .minimise(&mut case.model, &mut bounds, &mut work)
                .is_err()
        );
    }
}
