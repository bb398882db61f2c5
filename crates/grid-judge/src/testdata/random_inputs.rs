//! The sequence of inputs that `stress` generates.

use crate::problem::Problem;
use crate::problem::family::{Family, MIN_SIDE, TestParams};
use crate::problem::shape::{GeneratorParams, SeededRng, orient};
use crate::testdata::input::Input;
use grid_core::geometry::Size;
use grid_core::grid::Grid;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Sizes grow to the problem's limit over this many inputs, so that a program with a slow start-up
/// also gets large ones.
const RAMP_INPUTS: usize = 30;

/// The number of inputs of maximum size that follow the ramp.
const PLATEAU_INPUTS: usize = 10;

/// After the plateau, one input in this many comes from the problem's
/// answer sweep, until that is exhausted.
const SWEEP_INTERVAL: usize = 4;

/// Returns the input at `index` in the sequence for `seed`.
pub fn generate(problem: &'static dyn Problem, seed: u64, index: usize) -> Input {
    let rng = &mut create_rng(seed, index);
    if let Some(case) = generate_sweep_case(problem, index) {
        let case = orient(&case, rng.random_range(0..8));
        return Input::new(problem, vec![case]).expect("answer sweeps generate valid cases");
    }
    let (max_side, family) = (problem.spec().max_side, problem.families().choose(rng));
    // After the ramp most inputs are small, since they find most bugs and cost least.
    let cases = match (rng.random_range(0..64), family) {
        _ if index < RAMP_INPUTS + PLATEAU_INPUTS => generate_from_shapes(
            rng,
            problem,
            2 + max_side * index * index / (RAMP_INPUTS * RAMP_INPUTS),
            1 + index / 2,
        ),
        (0..6, Some(family)) => generate_from_family(rng, family),
        (0..8, _) => generate_from_shapes(rng, problem, max_side, 2),
        (8..24, _) => generate_from_shapes(rng, problem, 12, 4),
        _ => generate_from_shapes(rng, problem, 6, 4),
    };
    Input::new(problem, cases).expect("shapes and families generate valid cases")
}

/// Like [`generate`], but every input in the sequence is small.
pub fn generate_small(problem: &'static dyn Problem, seed: u64, index: usize) -> Input {
    let cases = generate_from_shapes(&mut create_rng(seed, index), problem, 6, 2);
    Input::new(problem, cases).expect("shapes generate valid cases")
}

/// Small answers come first, since they are the likeliest sentinels and a slow program gets few
/// inputs.
fn generate_sweep_case(problem: &dyn Problem, index: usize) -> Option<Grid> {
    let offset = index.checked_sub(RAMP_INPUTS + PLATEAU_INPUTS)?;
    let mut sweep = problem.answer_sweep().filter(|_| offset.is_multiple_of(SWEEP_INTERVAL))?;
    sweep.answers.nth(offset / SWEEP_INTERVAL).map(sweep.generate)
}

fn create_rng(seed: u64, index: usize) -> SeededRng {
    SeededRng::seed_from_u64(seed.rotate_left(32) ^ index as u64)
}

/// Generates a variation of one of the family's tests: in a random orientation, and usually with
/// smaller or fewer cases.
fn generate_from_family(rng: &mut SeededRng, family: &Family) -> Vec<Grid> {
    let &TestParams { size, case_count, .. } =
        family.tests.choose(rng).expect("a family has tests");
    let (first, orientation) = (rng.random_range(0..case_count), rng.random_range(0..8));
    if rng.random_ratio(1, 32) {
        return family.generate_cases(rng, size, orientation, first..first + case_count);
    }
    let mut choose_side = |max: usize| match rng.random_ratio(1, 3) {
        true => max,
        false => rng.random_range(MIN_SIDE.min(max)..=max),
    };
    let size = Size { height: choose_side(size.height), width: choose_side(size.width) };
    // Inputs with many cases cost the most, so they are rare: one input in n has n cases or more.
    let count = case_count / rng.random_range(1..=case_count);
    family.generate_cases(rng, size, orientation, first..first + count)
}

fn generate_from_shapes(
    rng: &mut SeededRng,
    problem: &dyn Problem,
    max_side: usize,
    max_cases: usize,
) -> Vec<Grid> {
    let spec = problem.spec();
    let count = if spec.is_multi_case() { rng.random_range(1..=max_cases) } else { 1 };
    let cases = (0..count).map(|_| {
        let shape = problem.shapes().choose(rng).expect("a problem has shapes");
        let params = GeneratorParams {
            size: choose_size(rng, max_side.min(spec.max_side), spec.min_cells()),
            density: choose_density(rng, shape.default_density),
            digit_count: rng.random_ratio(1, 3).then(|| rng.random_range(1..=8)),
        };
        orient(&(shape.generate)(rng, params), rng.random_range(0..8))
    });
    cases.collect()
}

/// Favours sides of 1 and of `max_side`, where off-by-one errors show.
fn choose_size(rng: &mut SeededRng, max_side: usize, min_cells: usize) -> Size {
    let mut choose_side = || match rng.random_range(0..8) {
        0 => 1,
        1..4 => max_side,
        _ => rng.random_range(1..=max_side),
    };
    let (height, width) = (choose_side(), choose_side());
    Size { height, width: width.max(min_cells.div_ceil(height)) }
}

fn choose_density(rng: &mut SeededRng, default: f64) -> f64 {
    match rng.random_range(0..8) {
        0 => *[0.0, 0.02, 0.98, 1.0].choose(rng).expect("the list is not empty"),
        1..4 => rng.random(),
        _ => default,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{self, fuku11g::Fuku11g, kaktus::WATER_FIRST, shape::square};
    use crate::testdata::input;
    use itertools::{Itertools, iproduct};
    use rayon::prelude::*;
    use std::collections::BTreeSet;

    #[test]
    fn inputs_are_valid_and_reach_max_size_early() {
        for &problem in problem::ALL {
            let inputs = (0..400).map(|index| generate(problem, 1, index)).collect_vec();
            for input in &inputs {
                let parsed = input::parse(problem, input.to_string().as_bytes());
                assert_eq!(parsed.unwrap().answers, input.answers);
            }
            let largest = square(problem.spec().max_side);
            assert!(
                inputs[..100]
                    .iter()
                    .flat_map(|input| &input.cases)
                    .any(|case| case.size() == largest)
            );
        }
    }

    /// The default `stress` tries about 15,000 inputs on a compiled program.
    #[test]
    fn reaches_every_numeric_answer_within_the_default_input_count() {
        let problems: [(&dyn Problem, _, _); 2] =
            [(&WATER_FIRST, 15_000, 1..=1602), (&Fuku11g, 600, 0..=135)];
        for (problem, input_count, expected) in problems {
            let indexes = (0..input_count).into_par_iter();
            let answers = indexes.flat_map(|index| generate(problem, 1, index).answers);
            let answers: BTreeSet<usize> =
                answers.filter_map(|answer| answer.trim().parse().ok()).collect();
            let differences =
                answers.symmetric_difference(&expected.collect()).copied().collect_vec();
            assert_eq!(differences, [0; 0], "{}", problem.name());
        }
    }

    #[test]
    fn families_are_valid_down_to_min_side() {
        let rng = &mut SeededRng::seed_from_u64(1);
        for &problem in problem::ALL {
            for family in problem.families() {
                for (params, height, width) in iproduct!(family.tests, [0, 1, 2, 99], [0, 1, 2, 99])
                {
                    let height = params.size.height.min(MIN_SIDE + height);
                    let width = params.size.width.min(MIN_SIDE + width);
                    let cases = family.generate_cases(
                        rng,
                        Size { height, width },
                        0,
                        0..params.case_count.min(4),
                    );
                    assert!(
                        Input::new(problem, cases).is_some(),
                        "{} {height}x{width}",
                        family.name
                    );
                }
            }
        }
    }
}
