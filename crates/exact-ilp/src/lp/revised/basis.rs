//! Linear solves with the basis matrix: by its explicit inverse at first, and by LU factors once
//! the inverse is too dense.

use super::inverse::ExplicitInverse;
use super::lu::LuFactors;
use super::{Entry, SlotUpdate};
use grid_core::vector;
use std::iter::empty;

#[expect(clippy::large_enum_variant, reason = "a search has only one")]
pub enum Basis {
    Inverse(ExplicitInverse),
    Factors(LuFactors),
}

impl Default for Basis {
    fn default() -> Basis {
        Basis::Inverse(ExplicitInverse::default())
    }
}

impl Basis {
    /// FTRAN: writes the effect of `rhs_changes` on the basic variables to `updates`.
    pub fn solve(
        &mut self,
        rhs_changes: impl Iterator<Item = Entry>,
        updates: &mut Vec<SlotUpdate>,
    ) {
        updates.clear();
        match self {
            Basis::Inverse(inverse) => inverse.solve(rhs_changes, updates),
            Basis::Factors(lu) => lu.solve((empty(), empty(), rhs_changes), updates),
        }
    }

    /// BTRAN: solves with the transposed basis. `vector` is indexed by slot, and `result` by
    /// equation.
    pub fn solve_transposed(
        &mut self,
        vector: impl Iterator<Item = Entry>,
        result: &mut Vec<Entry>,
    ) {
        match self {
            Basis::Inverse(inverse) => inverse.solve_transposed(vector, result),
            Basis::Factors(lu) => lu.solve_transposed(vector, result),
        }
    }

    /// Writes row `slot` of the basis inverse to `result`, indexed by equation.
    pub fn compute_inverse_row(&mut self, slot: usize, result: &mut Vec<Entry>) {
        match self {
            Basis::Inverse(inverse) => inverse.compute_inverse_row(slot, result),
            Basis::Factors(lu) => lu.solve_transposed([(slot as u32, 1.0)].into_iter(), result),
        }
    }

    /// Replaces the column in `slot` by `column`. `row` must come from the latest call of
    /// `compute_inverse_row`, for that slot. Writes the effects of this and of `rhs_changes` to
    /// `updates`, and returns the new column's slot and the pivot element,
    /// or `None` if the basis must be factorised instead.
    pub fn replace_column(
        &mut self,
        (slot, row): (usize, &[Entry]),
        column: impl Iterator<Item = Entry>,
        rhs_changes: impl Iterator<Item = Entry>,
        updates: &mut Vec<SlotUpdate>,
    ) -> Option<(usize, f64)> {
        updates.clear();
        match self {
            Basis::Inverse(inverse) => vector::dispatch_avx2(
                #[inline(always)]
                || {
                    inverse.solve(rhs_changes, updates);
                    Some((slot, inverse.replace_column(slot, column, row, updates)?))
                },
            ),
            Basis::Factors(lu) => {
                lu.solve((column, row.iter().copied(), rhs_changes), updates);
                let leaving = updates.iter().find(|update| update.0 as usize == slot);
                let pivot = leaving.map_or(0.0, |update| update.1[0]);
                Some((lu.replace_column(slot, pivot), pivot))
            }
        }
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> usize {
        match self {
            Basis::Inverse(inverse) => inverse.take_work(),
            Basis::Factors(lu) => lu.take_work(),
        }
    }
}
