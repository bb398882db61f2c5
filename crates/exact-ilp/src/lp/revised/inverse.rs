//! The explicit basis inverse, used while it is sparse.
//!
//! In a sparse model a change in one equation usually affects few variables, and if the equations
//! are in a natural order, their slots are close together. So a column of the inverse is zero
//! outside a few *bands* of slots. Only those dense blocks are stored, and the loops over a block
//! are vectorised. A pivot then costs a fraction of one with [`lu`](super::lu).

use super::{DROP_TOLERANCE, Entry, SlotUpdate};
use crate::sparse::lists::PackedLists;
use crate::sparse::vector::SparseVector;
use std::array;

/// The slots in a band.
const BAND_SIZE: usize = 16;

/// One column's entries in one band.
type Block = [f64; BAND_SIZE];

/// Limits on the stored blocks, and on the total of block reads and writes. The second also keeps
/// rounding errors from accumulating.
const MAX_BLOCKS_PER_EQUATION: usize = 12;
const MAX_ACCESSES_PER_EQUATION: usize = 300;

/// The temporary excess over the limit on blocks: 32 MB.
const MAX_EXTRA_BLOCKS: usize = 1 << 18;

#[derive(Default)]
pub struct ExplicitInverse {
    blocks: Vec<Block>,
    /// For each equation, the (band, block index) pairs of its column.
    columns: PackedLists<(u32, u32)>,
    /// For each band, its (equation, block index) pairs.
    bands: PackedLists<(u32, u32)>,
    /// For each band, the (equation, block index) pair of the latest column looked up that has a
    /// block in it.
    block_cache: Vec<(u32, u32)>,
    /// The result of `multiply`, by band.
    product: SparseVector<Block>,
    /// The result of `solve_transposed`, by equation.
    sums: SparseVector<f64>,
    band_updates: Vec<BandUpdate>,
    /// The total of block reads and writes, and how many of them `take_work` has reported.
    access_count: usize,
    reported_count: usize,
}

/// A band that a pivot changes.
struct BandUpdate {
    band: u32,
    /// The inverse times the entering column, minus the unit vector of the leaving slot.
    eta: Block,
    /// The dot product of each row with the leaving slot's row.
    products: Block,
}

impl ExplicitInverse {
    pub fn identity(size: usize) -> ExplicitInverse {
        let mut inverse = ExplicitInverse::default();
        (0..size).for_each(|_| inverse.append_diagonal(1.0));
        inverse
    }

    /// Whether the inverse is too dense, or has been updated too often, to remain in use.
    pub fn needs_factorisation(&self) -> bool {
        let size = self.columns.len();
        self.blocks.len() > MAX_BLOCKS_PER_EQUATION * size
            || self.access_count > MAX_ACCESSES_PER_EQUATION * size
    }

    /// Whether `count` more blocks are acceptable until the next check of `needs_factorisation`. One
    /// pivot or one round of cuts can fill in a quadratic number.
    pub fn can_add_blocks(&self, count: usize) -> bool {
        self.blocks.len() + count <= MAX_BLOCKS_PER_EQUATION * self.columns.len() + MAX_EXTRA_BLOCKS
    }

    /// Appends a cut's equation and a slot for its surplus. `coefficients` are the cut's
    /// coefficients of the basic variables, by slot.
    pub fn add_cut(&mut self, coefficients: impl Iterator<Item = Entry>) {
        let (slot, mut row) = (self.columns.len(), Vec::new());
        self.solve_transposed(coefficients, &mut row);
        self.append_diagonal(-1.0);
        let eta = array::from_fn(|lane| f64::from(lane == slot % BAND_SIZE));
        self.band_updates.clear();
        self.band_updates.push(BandUpdate {
            band: (slot / BAND_SIZE) as u32,
            eta,
            products: [0.0; BAND_SIZE],
        });
        row.iter().for_each(|&(equation, value)| self.update_column(equation, value, 1.0));
    }

    /// Appends the inverse times `rhs_changes` to `updates`.
    #[inline(always)]
    pub fn solve(
        &mut self,
        rhs_changes: impl Iterator<Item = Entry>,
        updates: &mut Vec<SlotUpdate>,
    ) {
        self.multiply(rhs_changes);
        for (band, rhs_changes) in self.product.entries() {
            push_nonzero_updates(band, &rhs_changes, updates, |lane| [0.0, 0.0, rhs_changes[lane]]);
        }
    }

    /// Replaces the column in `slot`, whose row of the inverse is `row`, by `column`. Appends the
    /// effects to `updates`, and returns the pivot element, or `None` if the fill-in could be too large.
    #[inline(always)]
    pub fn replace_column(
        &mut self,
        slot: usize,
        column: impl Iterator<Item = Entry>,
        row: &[Entry],
        updates: &mut Vec<SlotUpdate>,
    ) -> Option<f64> {
        self.multiply(column);
        let pivot_entry = &mut self.product.entry(slot / BAND_SIZE)[slot % BAND_SIZE];
        let pivot = *pivot_entry;
        *pivot_entry -= 1.0;
        self.band_updates.clear();
        for (band, eta) in
            self.product.entries().filter(|(_, block)| compute_nonzero_mask(block) != 0)
        {
            self.band_updates.push(BandUpdate {
                band: band as u32,
                eta,
                products: [0.0; BAND_SIZE],
            });
        }
        if !self.can_add_blocks(row.len() * self.band_updates.len()) {
            return None;
        }
        for &(equation, value) in row {
            self.update_column(equation, value, -1.0 / pivot);
        }
        for BandUpdate { band, eta, products } in &self.band_updates {
            push_nonzero_updates(*band as usize, eta, updates, |lane| {
                [eta[lane], products[lane], 0.0]
            });
        }
        Some(pivot)
    }

    /// Writes row `slot` to `result`, indexed by equation.
    pub fn compute_inverse_row(&mut self, slot: usize, result: &mut Vec<Entry>) {
        let band = &self.bands[slot / BAND_SIZE];
        self.access_count += band.len() / 8;
        result.resize(band.len(), (0, 0.0));
        let mut count = 0;
        for &(equation, block) in band {
            let value = self.blocks[block as usize][slot % BAND_SIZE];
            result[count] = (equation, value);
            count += usize::from(value.abs() > DROP_TOLERANCE);
        }
        result.truncate(count);
    }

    /// Multiplies the row `vector`, indexed by slot, by the inverse. `result` is indexed by
    /// equation.
    pub fn solve_transposed(
        &mut self,
        vector: impl Iterator<Item = Entry>,
        result: &mut Vec<Entry>,
    ) {
        self.product.clear(self.bands.len());
        vector.for_each(|(slot, value)| {
            self.product.entry(slot as usize / BAND_SIZE)[slot as usize % BAND_SIZE] = value
        });
        self.sums.clear(self.columns.len());
        for (band, values) in self.product.entries() {
            self.access_count += self.bands[band].len();
            for &(equation, block) in &self.bands[band] {
                *self.sums.entry(equation as usize) +=
                    compute_dot_product(&values, &self.blocks[block as usize]);
            }
        }
        result.clear();
        let sums = self.sums.entries().filter(|(_, sum)| sum.abs() > DROP_TOLERANCE);
        result.extend(sums.map(|(equation, sum)| (equation as u32, sum)));
    }

    /// Returns the work since the last call. A block counts as two entries.
    pub fn take_work(&mut self) -> usize {
        2 * (self.access_count - std::mem::replace(&mut self.reported_count, self.access_count))
    }

    /// Appends a row and a column that are 0 except for `diagonal`.
    fn append_diagonal(&mut self, diagonal: f64) {
        let (slot, block) = (self.columns.len(), self.blocks.len() as u32);
        if slot.is_multiple_of(BAND_SIZE) {
            self.bands.push_list([]);
            self.block_cache.push((slot as u32, block));
        }
        self.blocks.push(Block::default());
        self.blocks[block as usize][slot % BAND_SIZE] = diagonal;
        self.columns.push_list([((slot / BAND_SIZE) as u32, block)]);
        self.bands.push(slot / BAND_SIZE, (slot as u32, block));
    }

    /// Sets `product` to the inverse times `vector`.
    #[inline(always)]
    fn multiply(&mut self, vector: impl Iterator<Item = Entry>) {
        self.product.clear(self.bands.len());
        for (equation, factor) in vector {
            self.access_count += self.columns[equation as usize].len();
            for &(band, block) in &self.columns[equation as usize] {
                add_multiple(
                    self.product.entry(band as usize),
                    &self.blocks[block as usize],
                    factor,
                );
            }
        }
    }

    /// Adds `value × scale` times `band_updates` to the column of `equation`, whose entry in the
    /// pivot row is `value`.
    #[inline(always)]
    fn update_column(&mut self, equation: u32, value: f64, scale: f64) {
        let (block_cache, blocks) = (&mut self.block_cache[..], &mut self.blocks);
        for &(band, block) in &self.columns[equation as usize] {
            block_cache[band as usize] = (equation, block);
        }
        self.access_count += self.band_updates.len();
        for BandUpdate { band, eta, products } in &mut self.band_updates {
            let (owner, mut index) = block_cache[*band as usize];
            if owner != equation {
                index = blocks.len() as u32;
                blocks.push(Block::default());
                self.columns.push(equation as usize, (*band, index));
                self.bands.push(*band as usize, (equation, index));
            }
            let block = &mut blocks[index as usize];
            add_multiple(products, block, value);
            add_multiple(block, eta, value * scale);
        }
    }
}

/// Appends an update for each nonzero lane of `block`.
#[inline(always)]
fn push_nonzero_updates(
    band: usize,
    block: &Block,
    updates: &mut Vec<SlotUpdate>,
    get_values: impl Fn(usize) -> [f64; 3],
) {
    let mut mask = compute_nonzero_mask(block);
    while mask != 0 {
        let lane = mask.trailing_zeros() as usize % BAND_SIZE;
        mask &= mask - 1;
        updates.push(((BAND_SIZE * band + lane) as u32, get_values(lane)));
    }
}

/// Returns a mask with a bit set for each nonzero lane.
#[inline(always)]
fn compute_nonzero_mask(block: &Block) -> u32 {
    (0..BAND_SIZE)
        .fold(0, |mask, lane| mask | u32::from(block[lane].abs() > DROP_TOLERANCE) << lane)
}

#[inline(always)]
fn add_multiple(sum: &mut Block, block: &Block, factor: f64) {
    let mut result = *block;
    for lane in 0..BAND_SIZE {
        result[lane] = sum[lane] + factor * result[lane];
    }
    *sum = result;
}

/// Uses four independent sums, so that it is vectorised.
fn compute_dot_product(first: &Block, second: &Block) -> f64 {
    let sum =
        |start| (start..BAND_SIZE).step_by(4).map(|lane| first[lane] * second[lane]).sum::<f64>();
    (sum(0) + sum(2)) + (sum(1) + sum(3))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cut makes the last row dense, so a dense column there would fill in the whole inverse.
    #[test]
    fn refuses_pivot_with_quadratic_fill_in() {
        let (mut inverse, mut row) = (ExplicitInverse::identity(3000), Vec::new());
        let iter_dense_entries = || (0..3000).map(|index| (index, 1.0));
        inverse.add_cut(iter_dense_entries());
        inverse.compute_inverse_row(3000, &mut row);
        assert_eq!(inverse.replace_column(3000, iter_dense_entries(), &row, &mut Vec::new()), None);
        assert!(inverse.blocks.len() < 10_000, "{}", inverse.blocks.len());
    }
}
