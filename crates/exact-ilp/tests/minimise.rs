//! Tests of the public API.

use exact_ilp::{Budget, Failure, Optimiser, Problem};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};

type Equation = (Vec<i32>, i32);

fn build_problem(upper_bounds: &[u8], equations: &[Equation]) -> Problem {
    let mut problem = Problem::default();
    upper_bounds.iter().for_each(|&upper| _ = problem.add_variable(upper));
    for (coefficients, rhs) in equations {
        problem.add_equation(coefficients.iter().copied().enumerate(), *rhs);
    }
    problem
}

fn compute_dot_product(coefficients: &[i32], solution: &[i32]) -> i32 {
    coefficients.iter().zip(solution).map(|(coefficient, value)| coefficient * value).sum()
}

/// Most coefficients are 0, so there are empty equations, unused variables and several components.
#[test]
fn matches_brute_force_on_sparse_problems() {
    let (mut rng, mut optimiser) = (rand_pcg::Pcg64Mcg::seed_from_u64(1), Optimiser::default());
    let mut infeasible_count = 0;
    for _ in 0..3000 {
        let upper_bounds =
            (0..rng.random_range(0..8)).map(|_| rng.random_range(0..3)).collect_vec();
        let planted =
            upper_bounds.iter().map(|&upper| rng.random_range(0..=i32::from(upper))).collect_vec();
        let mut equations: Vec<Equation> = Vec::new();
        for _ in 0..rng.random_range(0..5) {
            let generate_coefficient =
                |_| rng.random_range(-4..=6) * i32::from(rng.random_ratio(1, 3));
            let coefficients = upper_bounds.iter().map(generate_coefficient).collect_vec();
            let rhs =
                compute_dot_product(&coefficients, &planted) + i32::from(rng.random_ratio(1, 8));
            equations.push((coefficients, rhs));
        }
        let assignments =
            upper_bounds.iter().map(|&upper| 0..=i32::from(upper)).multi_cartesian_product();
        let solutions = assignments
            .filter(|solution| {
                equations
                    .iter()
                    .all(|(coefficients, rhs)| compute_dot_product(coefficients, solution) == *rhs)
            })
            .min_set_by_key(|solution| solution.iter().sum::<i32>());
        match optimiser.minimise(&build_problem(&upper_bounds, &equations)) {
            Ok(solution) => assert!(solutions.contains(&solution.to_vec())),
            Err(failure) => assert!(failure == Failure::Infeasible && solutions.is_empty()),
        }
        infeasible_count += usize::from(solutions.is_empty());
    }
    assert!((300..1500).contains(&infeasible_count), "{infeasible_count}");
}

/// The domains and coefficients are near the magnitude limit. Dynamic programming gives the
/// expected answer.
#[test]
fn solves_coin_change_at_maximum_magnitude() {
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    for _ in 0..30 {
        let coins = (0..4).map(|_| rng.random_range(400..8000)).collect_vec();
        let rhs = rng.random_range(0..100_000);
        let mut min_coins = vec![Some(0)];
        for sum in 1..=rhs {
            let remainder_counts =
                coins.iter().filter_map(|&coin| *min_coins.get((sum - coin) as usize)?);
            min_coins.push(remainder_counts.min().map(|count: i32| count + 1));
        }
        let problem = build_problem(&[255; 4], &[(coins, rhs)]);
        let actual = Optimiser::default().minimise(&problem).map(|solution| solution.iter().sum());
        assert_eq!(actual, min_coins[rhs as usize].ok_or(Failure::Infeasible));
    }
}

#[test]
fn zero_budget_reports_valid_bounds() {
    let problem = build_problem(&[9; 3], &[(vec![6, 10, 15], 61)]);
    assert_eq!(Optimiser::default().minimise(&problem), Ok(&[1, 1, 3][..]));
    match Optimiser::with_budget(Budget(0)).minimise(&problem) {
        Err(Failure::OutOfBudget { lower_bound, incumbent }) => {
            assert!(lower_bound <= 5 && incumbent.is_none_or(|sum| sum >= 5));
        }
        // The work that computes the reported bounds may close the gap.
        actual => assert_eq!(actual, Ok(&[1, 1, 3][..])),
    }
}

#[test]
#[should_panic(expected = "variable 0 appears twice")]
fn rejects_duplicate_variable_in_equation() {
    build_problem(&[1, 1], &[]).add_equation([(0, 1), (1, 1), (0, 1)], 1);
}

#[test]
#[should_panic(expected = "magnitude 8388609 exceeds MAX_MAGNITUDE (8388608)")]
fn rejects_problem_above_maximum_magnitude() {
    build_problem(&[255], &[(vec![1 << 15], 1)]);
}
