//! Each LP solver must return a certificate: a solution whose objective equals the bound of its
//! duals is optimal, and duals that give a positive bound with zero costs are a Farkas proof.

use super::Tableau;
use crate::lp::interface::{LpSolver, LpStatus};
use crate::model::{Domain, Model};
use crate::testing::*;
use crate::work_limit::WorkCounter;
use rand::{RngExt, SeedableRng};

/// Solves `model`, and again after each of several domain changes. Returns the work used.
fn assert_reoptimises(simplex: &mut impl LpSolver, mut model: Model, rng: &mut TestRng) -> u64 {
    let (original, mut work) = (model.clone(), create_work_counter());
    simplex.load(&model);
    for _ in 0..12 {
        solve_and_verify(simplex, &model, &mut work);
        let variable = rng.random_range(0..model.variables.len());
        let max_value = original.variables[variable].domain.upper;
        let lower = rng.random_range(0..=max_value);
        model.variables[variable].domain =
            Domain { lower, upper: rng.random_range(lower..=max_value) };
        simplex.update_domain(&model, variable);
    }
    create_work_counter().remaining - work.remaining
}

/// Runs `simplex` until it terminates, verifies its certificate, and returns whether the LP is
/// feasible.
pub fn solve_and_verify(
    simplex: &mut impl LpSolver,
    model: &Model,
    work: &mut WorkCounter,
) -> bool {
    let mut statuses = std::iter::repeat_with(|| simplex.optimise(model, 9, work).ok());
    let status = statuses.find(|&status| status != Some(LpStatus::Paused)).flatten();
    match status {
        Some(LpStatus::Optimal) => assert_optimal(simplex, model),
        Some(LpStatus::Infeasible) => {
            assert!(compute_dual_bound(model, simplex.duals(), 0.0) > 0.0)
        }
        other => panic!("expected Optimal or Infeasible, got {other:?}"),
    }
    status == Some(LpStatus::Optimal)
}

fn assert_optimal(simplex: &impl LpSolver, model: &Model) {
    let mut objective = 0.0;
    for (index, variable) in model.variables.iter().enumerate() {
        let (value, domain) = (simplex.get_primal_value(index), variable.domain);
        assert!(f64::from(domain.lower) - 1e-3 < value && value < f64::from(domain.upper) + 1e-3);
        objective += f64::from(variable.cost) * value;
    }
    for equation in &model.equations {
        let terms = equation
            .terms
            .iter()
            .map(|term| f64::from(term.coefficient) * simplex.get_primal_value(term.index()));
        assert!((terms.sum::<f64>() - f64::from(equation.rhs)).abs() < 1e-2);
    }
    assert!((objective - compute_dual_bound(model, simplex.duals(), 1.0)).abs() < 0.05);
}

fn compute_dual_bound(model: &Model, duals: &[f64], cost_scale: f64) -> f64 {
    let rhs_terms = model.equations.iter().zip(duals).map(|(row, dual)| dual * f64::from(row.rhs));
    let bound_terms = model.variables.iter().map(|variable| {
        let dual_terms =
            variable.terms.iter().map(|term| duals[term.index()] * f64::from(term.coefficient));
        let reduced_cost = cost_scale * f64::from(variable.cost) - dual_terms.sum::<f64>();
        (reduced_cost * f64::from(variable.domain.lower))
            .min(reduced_cost * f64::from(variable.domain.upper))
    });
    rhs_terms.chain(bound_terms).sum()
}

/// Verifies `simplex` on small models and on `side`×`side` lattices. Returns the work for the
/// lattices.
pub fn assert_solves_random_models(mut simplex: impl LpSolver, side: usize) -> u64 {
    for mut case in generate_small_models(2000) {
        assert_reoptimises(&mut simplex, case.model, &mut case.rng);
    }
    let solve_lattice = |seed| {
        let mut rng = TestRng::seed_from_u64(seed);
        assert_reoptimises(
            &mut simplex,
            generate_scattered_lattice((side, side), 0.35, &mut rng),
            &mut rng,
        )
    };
    (0..20).map(solve_lattice).sum()
}

#[test]
fn tableau_returns_valid_certificates_within_work_limit() {
    let total_work = assert_solves_random_models(Tableau::default(), 14);
    assert!(total_work < 4_800_000, "{}", total_work);
}

/// The only pivot flips 1,000 variables, and scans the row of 250 chunks for each.
#[test]
fn tableau_charges_for_bound_flips_and_stops_at_the_limit() {
    let (model, mut tableau) = (build_dense_row(2000, 1000), Tableau::default());
    tableau.load(&model);
    let work = measure_work(|work| tableau.optimise(&model, i32::MAX, work));
    assert!(work >= 250_000, "{work}");
    tableau.load(&model);
    assert!(tableau.optimise(&model, i32::MAX, &mut WorkCounter::new(1000)).is_err());
    assert!((0..2000).all(|variable| tableau.get_primal_value(variable) == 0.0));
}
