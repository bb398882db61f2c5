//! The revised simplex method, with each representation of the basis.

use super::RevisedSimplex;
use super::basis::Basis;
use crate::lp::interface::{CuttingPlaneLp, LpSolver};
use crate::lp::tests::{assert_solves_random_models, solve_and_verify};
use crate::model::Model;
use crate::testing::*;
use rand::{RngExt, SeedableRng};

/// Sparse models, each solved twice: with the explicit inverse, and with LU factors.
fn generate_solved_models() -> impl Iterator<Item = (RevisedSimplex, Model, TestRng)> {
    (0..40).map(|seed| {
        let mut rng = TestRng::seed_from_u64(seed / 2);
        let (model, mut simplex) =
            (generate_scattered_lattice((20, 20), 0.3, &mut rng), RevisedSimplex::default());
        simplex.load(&model);
        if seed % 2 == 1 {
            simplex.update_entry_limit(&model, &create_work_counter());
            simplex.factorise(&model);
        }
        assert!(solve_and_verify(&mut simplex, &model, &mut create_work_counter()));
        assert_eq!(matches!(simplex.basis, Basis::Factors(_)), seed % 2 == 1);
        (simplex, model, rng)
    })
}

/// Adds `Σ terms ≥ rhs` in the form of a cut.
fn add_inequality(model: &mut Model, terms: &[usize], rhs: i32) {
    let equation = model.add_equation(rhs);
    terms.iter().for_each(|&variable| model.add_term(equation, variable, 1));
    let surplus = model.add_variable(terms.len() as i32, 0);
    model.add_term(equation, surplus, -1);
}

#[test]
fn returns_valid_certificates_within_work_limit() {
    let total_work = assert_solves_random_models(RevisedSimplex::default(), 40);
    assert!(total_work < 38_000_000, "{total_work}");
}

#[test]
fn switches_to_lu_when_inverse_fills_in() {
    let model = generate_striped_lattice((30, 30), 2, &mut TestRng::seed_from_u64(1));
    let mut simplex = RevisedSimplex::default();
    simplex.load(&model);
    assert!(solve_and_verify(&mut simplex, &model, &mut create_work_counter()));
    assert!(matches!(simplex.basis, Basis::Factors(_)));
}

#[test]
fn edge_weight_is_squared_norm_of_inverse_row() {
    let mut row = Vec::new();
    for (mut simplex, model, _) in generate_solved_models() {
        for variable in 0..model.variables.len() {
            if simplex.is_basic(variable) {
                simplex.compute_inverse_row(variable, &mut row);
                let squared_norm: f64 = row.iter().map(|entry| entry.1 * entry.1).sum();
                assert!((simplex.get_edge_weight(variable) / squared_norm - 1.0).abs() < 1e-6);
            }
        }
    }
}

#[test]
fn reoptimises_after_adding_and_removing_cuts() {
    let mut removed_count = 0;
    for (mut simplex, mut model, mut rng) in generate_solved_models() {
        let (equation_count, variable_count) = (model.equations.len(), model.variables.len());
        let mut cuts: Vec<(Vec<usize>, i32)> = Vec::new();
        for _ in 0..6 {
            let terms: Vec<usize> =
                (0..variable_count).filter(|_| rng.random_ratio(1, 20)).collect();
            let activity: f64 =
                terms.iter().map(|&variable| simplex.get_primal_value(variable)).sum();
            let rhs = activity as i32 + rng.random_range(-1..=1);
            add_inequality(&mut model, &terms, rhs);
            cuts.push((terms, rhs));
            assert!(simplex.add_cuts(&model, &mut create_work_counter()).is_ok());
            assert!(solve_and_verify(&mut simplex, &model, &mut create_work_counter()));
        }
        let surpluses = variable_count..model.variables.len();
        let is_kept: Vec<bool> = surpluses.map(|surplus| !simplex.is_basic(surplus)).collect();
        model.truncate(equation_count, variable_count);
        for ((terms, rhs), &is_kept) in cuts.iter().zip(&is_kept) {
            match is_kept {
                true => add_inequality(&mut model, terms, *rhs),
                false => removed_count += 1,
            }
        }
        assert!(simplex.remove_cuts(&model, &is_kept, &mut create_work_counter()).is_ok());
        assert!(solve_and_verify(&mut simplex, &model, &mut create_work_counter()));
    }
    assert!((40..200).contains(&removed_count), "{removed_count}");
}

#[test]
fn charges_fixed_cost_of_reoptimising_a_tiny_model() {
    let (model, mut simplex) = (build_dense_row(6, 3), RevisedSimplex::default());
    simplex.load(&model);
    let work = measure_work(|work| simplex.optimise(&model, i32::MAX, work));
    assert!(work >= 400, "{work}");
}
