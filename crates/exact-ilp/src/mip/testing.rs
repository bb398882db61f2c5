//! Test support for the steps of branch and cut.

use super::bounds::ObjectiveBounds;
use super::branch_and_bound::BranchAndBound;
use super::root_lp::{self, RootLpSolution};
use crate::lp::Tableau;
use crate::lp::interface::LpSolver;
use crate::model::Model;
use crate::testing::*;
use rand::{RngExt, SeedableRng};

/// Lattice models, some infeasible, and their optima by plain branch and bound.
pub fn generate_solved_lattices(count: u64) -> impl Iterator<Item = (Model, Option<i32>)> {
    (0..count).map(|seed| {
        let mut rng = TestRng::seed_from_u64(seed);
        let density = rng.random_range(0.3..0.55);
        let mut model = match seed % 2 {
            0 => generate_scattered_lattice((24, 7), density, &mut rng),
            _ => generate_striped_lattice((14, 12), 2, &mut rng),
        };
        if seed % 3 == 0 {
            let perturbed = rng.random_range(0..model.equations.len());
            model.equations[perturbed].rhs += 1;
        }
        let (mut search, mut bounds) =
            (BranchAndBound::<Tableau>::default(), create_bounds(&model));
        search.load(&model);
        assert!(search.minimise(&mut model, &mut bounds, &mut create_work_counter()).is_ok());
        (model, bounds.incumbent)
    })
}

/// Returns the root LP solution of `model`, and bounds with its dual bound and no incumbent.
pub fn solve_root<Lp: LpSolver + Default>(model: &Model) -> (RootLpSolution, ObjectiveBounds) {
    let (mut lp, mut bounds) = (Lp::default(), create_bounds(model));
    lp.load(model);
    let root =
        root_lp::solve(&mut lp, model, &mut bounds, &mut create_work_counter()).ok().unwrap();
    (root, ObjectiveBounds { dual_bound: bounds.dual_bound, ..create_bounds(model) })
}
