//! Branch and cut, compared with enumeration on small models and with plain branch and bound on
//! lattices.

use super::*;
use crate::lp::RevisedSimplex;
use crate::mip::testing::generate_solved_lattices;
use crate::testing::*;

#[test]
fn finds_optimum_with_any_lp_solver() {
    fn assert_exact<Lp: CuttingPlaneLp>(count: u64) {
        for case in generate_small_models(count) {
            let (mut model, mut bounds) = (case.model.clone(), create_bounds(&case.model));
            presolve_and_solve::<Lp>(
                Threading::Parallel,
                &mut BranchAndBound::<StalledLpSolver>::default(),
                &mut model,
                &mut bounds,
                &mut create_work_counter(),
            );
            case.assert_solved(&bounds);
        }
    }
    assert_exact::<RevisedSimplex>(3000);
    assert_exact::<RandomLpSolver>(60);
    for (mut model, optimum) in generate_solved_lattices(100) {
        let mut bounds = create_bounds(&model);
        presolve_and_solve::<RevisedSimplex>(
            Threading::Parallel,
            &mut BranchAndBound::<StalledLpSolver>::default(),
            &mut model,
            &mut bounds,
            &mut create_work_counter(),
        );
        assert!(bounds.is_gap_closed() && bounds.incumbent == optimum);
    }
}

#[test]
fn interrupted_search_reports_valid_bounds() {
    let mut missing_incumbent_count = 0;
    for (seed, (model, optimum)) in (0..).zip(generate_solved_lattices(60)) {
        let mut bounds = create_bounds(&model);
        branch_and_cut::<RevisedSimplex>(
            Threading::Parallel,
            &model,
            &mut bounds,
            &mut WorkCounter::new(seed % 4 * 30_000),
        );
        assert!(optimum.is_some() || bounds.incumbent.is_none());
        missing_incumbent_count += usize::from(optimum.is_some() && bounds.incumbent.is_none());
        assert!(
            optimum
                .is_none_or(|optimum| (bounds.dual_bound..=bounds.cutoff + 1).contains(&optimum))
        );
        assert!(seed % 4 != 0 || optimum.is_none_or(|optimum| bounds.dual_bound > optimum - 8));
    }
    assert!(missing_incumbent_count <= 7, "{missing_incumbent_count}");
}

#[test]
fn probing_and_decomposition_preserve_solution_count() {
    let (mut fixed_count, mut infeasible_count) = (0, 0);
    for TestModel { mut model, solutions, .. } in generate_small_models(4000) {
        if !cdcl::probe(&mut model, &mut create_work_counter()) {
            assert!(solutions.is_empty());
            infeasible_count += 1;
            continue;
        }
        assert!(solutions.iter().all(|(_, solution)| model.check_solution(solution).is_some()));
        fixed_count += model.collect_domains().iter().filter(|domain| domain.width() == 0).count();

        let unused = model.variables.iter().filter(|variable| variable.terms.is_empty());
        let mut combinations: usize =
            unused.map(|variable| variable.domain.width() as usize + 1).product();
        Components::default().solve_components(
            &build_reduced_problem(&model),
            &mut ObjectiveBounds::default(),
            |component, _| {
                let assignments = component
                    .collect_domains()
                    .into_iter()
                    .map(|domain| 0..=domain.upper)
                    .multi_cartesian_product();
                combinations *=
                    assignments.filter_map(|solution| component.check_solution(&solution)).count();
            },
        );
        assert_eq!(combinations, solutions.len());
    }
    assert!(
        fixed_count > 8000 && infeasible_count > 500,
        "{fixed_count} fixed, {infeasible_count} infeasible"
    );
}
