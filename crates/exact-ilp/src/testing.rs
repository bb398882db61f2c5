//! Test support: random models, their solutions by enumeration, and faulty LP solvers.

use crate::lp::interface::{LpSolver, LpStatus};
use crate::mip::bounds::ObjectiveBounds;
use crate::model::Model;
use crate::work_limit::{WorkCounter, WorkLimitReached};
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub type TestRng = rand_pcg::Pcg64Mcg;

/// A model, and all its (objective, solution) pairs in ascending order.
pub struct TestModel {
    pub model: Model,
    pub solutions: Vec<(i32, Vec<i32>)>,
    pub rng: TestRng,
}

/// Models of 4 to 8 variables and 1 to 3 equations, with coefficients of -3 to 8. Most are
/// feasible.
pub fn generate_small_models(count: u64) -> impl Iterator<Item = TestModel> {
    (0..count).map(|seed| {
        let (mut rng, mut model) = (TestRng::seed_from_u64(seed), Model::default());
        let upper_bounds =
            (0..rng.random_range(4..=8)).map(|_| rng.random_range(1..=3)).collect_vec();
        let planted = upper_bounds.iter().map(|&upper| rng.random_range(0..=upper)).collect_vec();
        upper_bounds.iter().for_each(|&upper| _ = model.add_variable(upper, 1));
        let mut equations = Vec::new();
        for _ in 0..rng.random_range(1..=3) {
            let coefficients = upper_bounds.iter().map(|_| rng.random_range(-3..=8)).collect_vec();
            let rhs =
                compute_dot_product(&coefficients, &planted) + i32::from(rng.random_ratio(1, 8));
            let equation = model.add_equation(rhs);
            for (variable, &coefficient) in
                coefficients.iter().enumerate().filter(|term| *term.1 != 0)
            {
                model.add_term(equation, variable, coefficient);
            }
            equations.push((coefficients, rhs));
        }
        TestModel { model, solutions: enumerate_solutions(&upper_bounds, &equations), rng }
    })
}

fn enumerate_solutions(
    upper_bounds: &[i32],
    equations: &[(Vec<i32>, i32)],
) -> Vec<(i32, Vec<i32>)> {
    let (mut solution, mut solutions) = (vec![0; upper_bounds.len()], Vec::new());
    loop {
        if equations
            .iter()
            .all(|(coefficients, rhs)| compute_dot_product(coefficients, &solution) == *rhs)
        {
            solutions.push((solution.iter().sum(), solution.clone()));
        }
        // Increment `solution` as a mixed-radix number.
        match (0..upper_bounds.len()).find(|&index| solution[index] < upper_bounds[index]) {
            Some(index) => {
                solution[..index].fill(0);
                solution[index] += 1;
            }
            None => return solutions.into_iter().sorted().collect(),
        }
    }
}

fn compute_dot_product(first: &[i32], second: &[i32]) -> i32 {
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}

impl TestModel {
    /// Asserts that the dual bound is valid and the incumbent is feasible.
    #[track_caller]
    pub fn assert_valid_bounds(&self, bounds: &ObjectiveBounds) {
        assert!(self.solutions.first().is_none_or(|optimum| bounds.dual_bound <= optimum.0));
        if let Some(objective) = bounds.incumbent {
            let solution = bounds.solution[..self.model.variables.len()].to_vec();
            assert!(self.solutions.contains(&(objective, solution)));
        }
    }

    /// Asserts that the gap is closed at the true optimum.
    #[track_caller]
    pub fn assert_solved(&self, bounds: &ObjectiveBounds) {
        self.assert_valid_bounds(bounds);
        assert!(bounds.is_gap_closed());
        assert_eq!(bounds.incumbent, self.solutions.first().map(|optimum| optimum.0));
    }
}

/// Binary variables on a lattice, and for each site an equation on the sum of the 3×3 window around
/// it. Such models are large, sparse and feasible.
pub fn generate_lattice(
    (height, width): (usize, usize),
    mut is_site: impl FnMut(usize, usize, &mut TestRng) -> bool,
    rng: &mut TestRng,
) -> Model {
    let mut model = Model::default();
    let planted = (0..height * width).map(|_| rng.random_range(0..=1)).collect_vec();
    planted.iter().for_each(|_| _ = model.add_variable(1, 1));
    let neighbourhood =
        |centre: usize, length: usize| centre.saturating_sub(1)..length.min(centre + 2);
    for (row, column) in (0..height).cartesian_product(0..width) {
        if is_site(row, column, rng) {
            let window = neighbourhood(row, height).cartesian_product(neighbourhood(column, width));
            let window = window.map(|(row, column)| row * width + column).collect_vec();
            let equation =
                model.add_equation(window.iter().map(|&variable| planted[variable]).sum());
            window.into_iter().for_each(|variable| model.add_term(equation, variable, 1));
        }
    }
    model
}

/// A lattice in which each point is a site with probability `density`.
pub fn generate_scattered_lattice(size: (usize, usize), density: f64, rng: &mut TestRng) -> Model {
    generate_lattice(size, |_, _, rng| rng.random_bool(density), rng)
}

/// A lattice with sites on every `period`th diagonal. Period 2 is the hardest.
#[cfg(feature = "large")]
pub fn generate_striped_lattice(size: (usize, usize), period: usize, rng: &mut TestRng) -> Model {
    generate_lattice(size, |row, column, _| (row + column).is_multiple_of(period), rng)
}

/// A work counter with a limit that no test should reach.
pub fn create_work_counter() -> WorkCounter {
    WorkCounter::new(1_000_000_000)
}

/// Returns a small number or, one time in 12, NaN, infinity or an extreme magnitude.
pub fn generate_extreme_float(rng: &mut TestRng) -> f64 {
    match rng.random_range(0..12) {
        0 => *[f64::NAN, f64::INFINITY, f64::MIN, 1e9, -1e15, 1e-300].choose(rng).unwrap(),
        1..=5 => f64::from(rng.random_range(-12..=12)) / 12.0,
        _ => rng.random_range(-2.0..2.0),
    }
}

/// An LP solver that returns random results.
pub struct RandomLpSolver {
    rng: TestRng,
    duals: Vec<f64>,
    values: Vec<f64>,
}

impl Default for RandomLpSolver {
    fn default() -> RandomLpSolver {
        RandomLpSolver { rng: TestRng::seed_from_u64(1), duals: Vec::new(), values: Vec::new() }
    }
}

impl LpSolver for RandomLpSolver {
    fn load(&mut self, model: &Model) {
        self.values =
            model.variables.iter().map(|_| generate_extreme_float(&mut self.rng)).collect();
        self.duals =
            model.equations.iter().map(|_| generate_extreme_float(&mut self.rng)).collect();
    }

    fn update_domain(&mut self, _: &Model, _: usize) {}

    fn optimise(
        &mut self,
        model: &Model,
        _: i32,
        _: &mut WorkCounter,
    ) -> Result<LpStatus, WorkLimitReached> {
        self.load(model);
        let statuses =
            [LpStatus::Optimal, LpStatus::Infeasible, LpStatus::Paused, LpStatus::NumericalFailure];
        Ok(*statuses.choose(&mut self.rng).unwrap())
    }

    fn duals(&self) -> &[f64] {
        &self.duals
    }

    fn get_primal_value(&self, variable: usize) -> f64 {
        self.values[variable]
    }

    fn get_edge_weight(&self, variable: usize) -> f64 {
        self.values[variable]
    }
}

#[cfg(feature = "large")]
impl crate::lp::interface::CuttingPlaneLp for RandomLpSolver {
    fn is_basic(&self, variable: usize) -> bool {
        self.values[variable] > 0.0
    }

    fn compute_inverse_row(&mut self, _: usize, row: &mut Vec<(u32, f64)>) {
        let equations = 0..self.duals.len() as u32;
        *row =
            equations.map(|equation| (equation, generate_extreme_float(&mut self.rng))).collect();
    }

    fn add_cuts(&mut self, model: &Model, _: &mut WorkCounter) -> Result<(), WorkLimitReached> {
        self.load(model);
        Ok(())
    }

    fn remove_cuts(
        &mut self,
        model: &Model,
        _: &[bool],
        _: &mut WorkCounter,
    ) -> Result<(), WorkLimitReached> {
        self.load(model);
        Ok(())
    }
}

/// An LP solver that always pauses without progress.
#[derive(Default)]
pub struct StalledLpSolver;

impl LpSolver for StalledLpSolver {
    fn load(&mut self, _: &Model) {}

    fn update_domain(&mut self, _: &Model, _: usize) {}

    fn optimise(
        &mut self,
        _: &Model,
        _: i32,
        _: &mut WorkCounter,
    ) -> Result<LpStatus, WorkLimitReached> {
        Ok(LpStatus::Paused)
    }

    fn duals(&self) -> &[f64] {
        &[]
    }

    fn get_primal_value(&self, _: usize) -> f64 {
        0.0
    }

    fn get_edge_weight(&self, _: usize) -> f64 {
        1.0
    }
}

pub fn create_bounds(model: &Model) -> ObjectiveBounds {
    let mut bounds = ObjectiveBounds::default();
    bounds.reset(model);
    bounds
}

/// One equation on the sum of `length` binary variables.
pub fn build_dense_row(length: usize, rhs: i32) -> Model {
    let mut model = Model::default();
    let equation = model.add_equation(rhs);
    for _ in 0..length {
        let variable = model.add_variable(1, 1);
        model.add_term(equation, variable, 1);
    }
    model
}

/// `length` equations `shared + own = 1` in binary variables. `shared` is variable 0.
#[cfg(feature = "large")]
pub fn build_dense_column(length: usize) -> Model {
    let mut model = Model::default();
    let shared = model.add_variable(1, 1);
    for _ in 0..length {
        let (equation, own) = (model.add_equation(1), model.add_variable(1, 1));
        model.add_term(equation, shared, 1);
        model.add_term(equation, own, 1);
    }
    model
}

/// Returns the work that `operation` charges.
pub fn measure_work<T>(operation: impl FnOnce(&mut WorkCounter) -> T) -> u64 {
    let mut work = create_work_counter();
    operation(&mut work);
    create_work_counter().remaining - work.remaining
}
