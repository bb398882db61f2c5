//! Conflict-driven clause learning (CDCL).
//!
//! **Idea.** Variables are encoded as Boolean variables (*bits*), and equations as knapsack
//! constraints over them. The search decides a bit and propagates. At a conflict it finds the
//! earlier literals that caused it, learns a clause from them, and backjumps to the latest of
//! those. So a conflict never makes it retry a decision that played no part in it.
//!
//! **Correctness.** The knapsacks imply each learned clause, so it excludes no solution. A conflict
//! at decision level 0 proves infeasibility.
//!
//! **Cost.** Exponential in the worst case. A conflict takes a few microseconds.

mod clauses;
mod conflict_analysis;
mod encoding;
mod knapsacks;
mod solver;
mod trail;
mod vsids;

use self::encoding::Encoding;
use self::solver::CdclSolver;
use crate::mip::bounds::ObjectiveBounds;
use crate::mip::root_lp::RootLpSolution;
use crate::model::Model;
use crate::work_limit::{WorkCounter, WorkLimitReached};

/// The first objective limit is this far above the dual bound. Branch and bound closes a smaller
/// gap sooner.
const FIRST_LIMIT_MARGIN: i32 = 2;

/// Skipping this many literals of a clause or knapsack costs as much as one visit.
const SCANS_PER_VISIT: usize = 32;

/// Probing is quadratic at worst, and optional, so it gets at most this, and at most half of the
/// remaining work.
const PROBING_WORK_PER_TERM: u64 = 20_000;

/// Tightens the domains of `model` by failed-literal probing. Returns false if that proves it
/// infeasible.
pub fn probe(model: &mut Model, work: &mut WorkCounter) -> bool {
    let mut may_be_feasible = true;
    let limit = (PROBING_WORK_PER_TERM * model.term_count as u64).min(work.remaining / 2);
    let _limit_reached = work.run_with_limit(limit, |work| {
        let mut encoding = Encoding::new(model, &model.collect_domains(), work)?;
        let Some(mut solver) = CdclSolver::new(&mut encoding, |_| 0.0) else {
            may_be_feasible = false;
            return Ok(());
        };
        may_be_feasible = solver.probe(work).unwrap_or(true);
        solver.backtrack(0);
        let domains = encoding.decode_domains(&solver.trail);
        for (variable, domain) in model.variables.iter_mut().zip(domains) {
            variable.domain = domain;
        }
        Ok(())
    });
    may_be_feasible
}

/// Closes the gap of `bounds`, with a new search for each objective limit.
pub fn minimise(
    model: &Model,
    root: &RootLpSolution,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) -> Result<(), WorkLimitReached> {
    let root_bound = bounds.dual_bound;
    let mut margin = FIRST_LIMIT_MARGIN;
    while !bounds.is_gap_closed() {
        let limit = (bounds.choose_objective_limit(root_bound) + margin).min(bounds.cutoff);
        margin = 0;
        let mut encoding =
            Encoding::new(model, &root.dual_bound.tighten_domains(model, limit), work)?;
        encoding.add_objective_limit(&root.dual_bound, limit);
        match solve(encoding, |variable| root.values[variable], work)? {
            Some(solution) => bounds.update_incumbent(model, &solution),
            None => bounds.update_dual_bound(limit + 1),
        }
    }
    Ok(())
}

/// Passes any solution near `hint` to `bounds`, or proves `model` infeasible.
pub fn find_feasible_solution(
    model: &Model,
    hint: impl Fn(usize) -> f64,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) -> Result<(), WorkLimitReached> {
    match solve(Encoding::new(model, &model.collect_domains(), work)?, hint, work)? {
        Some(solution) => bounds.update_incumbent(model, &solution),
        None => bounds.update_dual_bound(i32::MAX),
    }
    Ok(())
}

fn solve(
    mut encoding: Encoding,
    hint: impl Fn(usize) -> f64,
    work: &mut WorkCounter,
) -> Result<Option<Vec<i32>>, WorkLimitReached> {
    let Some(mut solver) = CdclSolver::new(&mut encoding, hint) else { return Ok(None) };
    let decode = |solver: &CdclSolver| {
        encoding.decode_domains(&solver.trail).map(|domain| domain.lower).collect()
    };
    Ok(solver.search(work)?.then(|| decode(&solver)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lp::{RevisedSimplex, interface::LpSolver};
    use crate::mip::testing::{generate_solved_lattices, solve_root};
    use crate::testing::*;

    #[test]
    fn finds_optimum() {
        fn assert_exact<Lp: LpSolver + Default>(count: u64) {
            for case in generate_small_models(count) {
                let (root, mut bounds) = solve_root::<Lp>(&case.model);
                assert!(
                    minimise(&case.model, &root, &mut bounds, &mut create_work_counter()).is_ok()
                );
                case.assert_solved(&bounds);
            }
        }
        assert_exact::<RevisedSimplex>(4000);
        assert_exact::<RandomLpSolver>(2000);
        let mut work = create_work_counter();
        for (model, optimum) in generate_solved_lattices(100) {
            let (root, mut bounds) = solve_root::<RevisedSimplex>(&model);
            assert!(minimise(&model, &root, &mut bounds, &mut work).is_ok());
            assert_eq!(bounds.incumbent, optimum);
        }
        let total_work = create_work_counter().remaining - work.remaining;
        assert!(total_work < 100_000_000, "{total_work}");
    }
}
