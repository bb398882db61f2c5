//! Test families: generators that each drive one quantity to its extreme while the answer depends
//! on it. The test set has a few tests from each family, and `stress` generates variations.

use super::shape::{SeededRng, orient};
use grid_core::geometry::Size;
use grid_core::grid::Grid;
use std::ops::{Range, RangeInclusive};

/// `stress` scales a test down to no less than this, so that every layout fits.
pub const MIN_SIDE: usize = 5;

pub struct Family {
    /// Describes what the tests check. It also seeds them, so renaming a family changes its tests.
    pub name: &'static str,
    /// The parameters of each test in the test set. `stress` generates nothing larger.
    pub tests: &'static [TestParams],
    /// Generates a valid case of at most `size`, whose sides are between [`MIN_SIDE`] and those of
    /// one of `tests`. `case_index` is the position of the case in its input.
    pub generate: fn(rng: &mut SeededRng, size: Size, case_index: usize) -> Grid,
}

#[derive(Clone, Copy)]
pub struct TestParams {
    /// The size before `orientation` is applied.
    pub size: Size,
    pub case_count: usize,
    /// The argument of [`orient`].
    pub orientation: usize,
}

impl TestParams {
    pub const fn single_case(height: usize, width: usize, orientation: usize) -> TestParams {
        TestParams { size: Size { height, width }, case_count: 1, orientation }
    }

    pub const fn multi_case(height: usize, width: usize, case_count: usize) -> TestParams {
        TestParams { size: Size { height, width }, case_count, orientation: 0 }
    }
}

impl Family {
    /// Generates one case for each of `case_indexes`.
    pub fn generate_cases(
        &self,
        rng: &mut SeededRng,
        size: Size,
        orientation: usize,
        case_indexes: Range<usize>,
    ) -> Vec<Grid> {
        case_indexes.map(|index| orient(&(self.generate)(rng, size, index), orientation)).collect()
    }
}

/// A generator of a case with a given answer. It exposes a program that uses a valid answer as a
/// sentinel, which random cases would hit too rarely.
pub struct AnswerSweep {
    /// Every answer that the problem's shapes and families can produce.
    pub answers: RangeInclusive<usize>,
    pub generate: fn(answer: usize) -> Grid,
}

/// Returns `size`, less one row, one column, both or neither. In any 17 consecutive values of
/// `case_index`, each of these four sizes follows each.
pub fn vary_size(size: Size, case_index: usize) -> Size {
    const DE_BRUIJN_CYCLE: [usize; 16] = [0, 0, 1, 0, 2, 0, 3, 1, 1, 2, 1, 3, 2, 2, 3, 3];
    let choice = DE_BRUIJN_CYCLE[case_index % 16];
    Size { height: (size.height - choice / 2).max(1), width: (size.width - choice % 2).max(1) }
}
