//! Peak memory on the shapes of model whose encoding, tableau or factors outgrow the model itself.

use exact_ilp::{Budget, Failure, Optimiser, Problem};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};

/// Returns the minimum sum or the failure, and the peak of allocated memory in megabytes.
fn solve_and_measure(problem: &Problem, budget: Budget) -> (Result<i32, Failure>, u64) {
    let (mut optimiser, mut result) = (Optimiser::with_budget(budget), Ok(0));
    // Allocations are counted for the calling thread only.
    optimiser.use_one_thread();
    let allocations = allocation_counter::measure(|| {
        result = optimiser.minimise(problem).map(|solution| solution.iter().sum());
    });
    (result, allocations.bytes_max >> 20)
}

/// 600 equations `x + y + z + 2 a + 3 b = 500` that share `x`, `y` and `z`.
fn build_dense_columns() -> Problem {
    let mut problem = Problem::default();
    let shared = [0; 3].map(|_| (problem.add_variable(255), 1));
    for _ in 0..600 {
        let own = [2, 3].map(|coefficient| (problem.add_variable(255), coefficient));
        problem.add_equation(shared.into_iter().chain(own), 500);
    }
    problem
}

/// Adds `equation_count` feasible equations, each of up to `length` of `variable_count` new variables.
fn add_component(
    problem: &mut Problem,
    (equation_count, variable_count): (usize, usize),
    length: usize,
    upper_bound: u8,
) {
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let create_variable =
        |_| (problem.add_variable(upper_bound), rng.random_range(0..=i32::from(upper_bound)));
    let planted = (0..variable_count).map(create_variable).collect_vec();
    for _ in 0..equation_count {
        let chosen = (0..length)
            .map(|_| planted[rng.random_range(0..variable_count)])
            .unique()
            .collect_vec();
        let rhs = chosen.iter().map(|&(_, value)| value).sum();
        problem.add_equation(chosen.iter().map(|&(variable, _)| (variable, 1)), rhs);
    }
}

/// Each unit that the shared variables lack costs at least 600 / 3, so they sum to 500.
#[test]
fn solves_dense_columns_in_little_memory() {
    let (result, megabytes) = solve_and_measure(&build_dense_columns(), Budget::default());
    assert!(result == Ok(500) && megabytes < 64, "{result:?}, {megabytes} MB");
}

#[test]
fn small_budget_takes_little_memory() {
    let build = |component_count, size, length, upper_bound| {
        let mut problem = Problem::default();
        (0..component_count).for_each(|_| add_component(&mut problem, size, length, upper_bound));
        problem
    };
    for (name, problem) in [
        ("dense columns", build_dense_columns()),
        ("dense rows", build(1, (128, 80_000), 600, 1)),
        ("dense matrix", build(1, (250, 500), 150, 1)),
        ("wide bounds", build(1, (1000, 2000), 4, 255)),
        ("many components", build(100, (20, 40), 10, 255)),
    ] {
        for budget in [0, 10_000_000] {
            let (result, megabytes) = solve_and_measure(&problem, Budget(budget));
            assert_ne!(result, Err(Failure::Infeasible), "{name}");
            assert!(megabytes < 32, "{name}: {megabytes} MB with budget {budget}");
        }
    }
}
