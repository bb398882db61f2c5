//! Sparse forward and back substitution, for `N` vectors in one pass.
//!
//! A bit mask marks the slots that may be nonzero, and a solve visits only those.

use super::{DROP_TOLERANCE, Entry};
use crate::sparse::lists::PackedLists;
use std::{array, mem};

/// A slot, and the value there of each of `N` vectors.
pub type MultiEntry<const N: usize> = (u32, [f64; N]);

/// For each slot, its off-diagonal entries, and the reciprocal of its diagonal.
type TriangularView<'a, Scale> = (&'a PackedLists<Entry>, Scale);

/// The work vectors of a solve. They are zero between solves.
#[derive(Default)]
pub struct Substitution<const N: usize> {
    values: Vec<[f64; N]>,
    nonzero_mask: Vec<u64>,
    /// The number of entries processed.
    pub work: usize,
}

impl<const N: usize> Substitution<N> {
    pub fn resize(&mut self, size: usize) {
        self.values.resize(size, [0.0; N]);
        self.nonzero_mask.resize(size.div_ceil(64), 0);
    }

    /// Returns the values in `slot`, and marks it as possibly nonzero.
    #[inline(always)]
    pub fn entry(&mut self, slot: u32) -> &mut [f64; N] {
        self.nonzero_mask[slot as usize / 64] |= 1 << (slot % 64);
        &mut self.values[slot as usize]
    }

    /// Solves with `lower` into `partial`, and then with `upper` into `result`.
    #[inline(always)]
    pub fn solve(
        &mut self,
        lower: TriangularView<impl Fn(usize) -> f64>,
        upper: TriangularView<impl Fn(usize) -> f64>,
        partial: &mut Vec<MultiEntry<N>>,
        result: &mut Vec<MultiEntry<N>>,
    ) {
        self.substitute::<true>(lower, partial);
        partial.iter().for_each(|&(slot, values)| *self.entry(slot) = values);
        self.substitute::<false>(upper, result);
    }

    /// Moves each nonzero to `result` in slot order, and subtracts its multiples from the remaining
    /// slots.
    #[inline(always)]
    fn substitute<const IS_FORWARD: bool>(
        &mut self,
        (lists, scale): TriangularView<impl Fn(usize) -> f64>,
        result: &mut Vec<MultiEntry<N>>,
    ) {
        result.clear();
        let (values, nonzero_mask) = (&mut self.values[..], &mut self.nonzero_mask[..]);
        let mut work = nonzero_mask.len() / 8;
        for step in 0..nonzero_mask.len() {
            let word = if IS_FORWARD { step } else { nonzero_mask.len() - 1 - step };
            while nonzero_mask[word] != 0 {
                let bit = if IS_FORWARD {
                    nonzero_mask[word].trailing_zeros()
                } else {
                    nonzero_mask[word].ilog2()
                };
                nonzero_mask[word] ^= 1 << bit;
                let slot = 64 * word + bit as usize;
                let solved =
                    mem::replace(&mut values[slot], [0.0; N]).map(|value| value * scale(slot));
                if solved.iter().map(|value| value.abs()).sum::<f64>() > DROP_TOLERANCE {
                    result.push((slot as u32, solved));
                    for &(other, coefficient) in &lists[slot] {
                        let target = &mut values[other as usize];
                        *target = array::from_fn(|lane| target[lane] - coefficient * solved[lane]);
                        nonzero_mask[other as usize / 64] |= 1 << (other % 64);
                    }
                    work += 4 + lists[slot].len();
                }
            }
        }
        self.work += work;
    }
}
