//! The sparse LU factorisation of the basis, and solves with it.
//!
//! Rows and columns are indexed by *slot*: their position in the elimination order.
//!
//! A Forrest–Tomlin update replaces a column by retiring its slot and appending a new one: a column
//! for `U`, and for `L` the row that cancels the retired row. Both stay triangular.

use super::markowitz::{BYTES_PER_ENTRY, Elimination};
use super::substitution::{MultiEntry, Substitution};
use super::{DROP_TOLERANCE, Entry};
use crate::sparse::lists::PackedLists;
use std::mem;

const NO_SLOT: u32 = u32::MAX;

#[derive(Default)]
pub struct LuFactors {
    elimination: Elimination,
    equation_scales: Vec<f64>,
    slot_of_equation: Vec<u32>,
    equation_in_slot: Vec<u32>,
    lower: TriangularMatrix,
    upper: TriangularMatrix,
    /// The reciprocals of the diagonal of `U`. A retired slot has 0, so its entries have no effect
    /// on a solve.
    inverse_diagonal: Vec<f64>,
    btran: Substitution<1>,
    ftran: Substitution<3>,
    /// The latest BTRAN after `U` and the latest FTRAN after `L`, from which an update is built.
    partial_row: Vec<MultiEntry<1>>,
    spike: Vec<MultiEntry<3>>,
    row_by_slot: Vec<MultiEntry<1>>,
}

/// The off-diagonal entries, by row and by column.
#[derive(Default)]
struct TriangularMatrix {
    rows: PackedLists<Entry>,
    columns: PackedLists<Entry>,
}

/// The column in a slot after [`LuFactors::factorise`].
pub enum SlotContent {
    Column(usize),
    /// The matrix was singular or too dense, so this equation's unit column replaced a column.
    Unit(usize),
}

impl LuFactors {
    /// Factorises the square matrix of `columns`, and returns the content of each slot.
    /// After `entry_limit` entries, unit columns replace those that are not yet eliminated.
    pub fn factorise(
        &mut self,
        columns: impl Iterator<Item = impl Iterator<Item = Entry>>,
        entry_limit: usize,
    ) -> Vec<SlotContent> {
        let elimination = &mut self.elimination;
        elimination.columns.clear();
        columns.for_each(|column| elimination.columns.push_list(column));
        let size = elimination.columns.len();
        self.equation_scales = vec![1.0; size];
        for &(equation, value) in (0..size).flat_map(|column| &elimination.columns[column]) {
            let scale = &mut self.equation_scales[equation as usize];
            *scale = scale.min(1.0 / value.abs());
        }
        for column in 0..size {
            for (equation, value) in &mut elimination.columns[column] {
                *value *= self.equation_scales[*equation as usize];
            }
        }
        self.ftran.work += elimination.run(entry_limit);

        let mut slot_of_column = vec![NO_SLOT; size];
        let mut contents = Vec::with_capacity(size);
        self.slot_of_equation = vec![NO_SLOT; size];
        self.equation_in_slot.clear();
        self.inverse_diagonal.clear();
        for (slot, pivot) in elimination.pivots.iter().enumerate() {
            slot_of_column[pivot.column] = slot as u32;
            self.slot_of_equation[pivot.row] = slot as u32;
            self.equation_in_slot.push(pivot.row as u32);
            self.inverse_diagonal.push(1.0 / pivot.value);
            contents.push(SlotContent::Column(pivot.column));
        }
        for (equation, slot) in self.slot_of_equation.iter_mut().enumerate() {
            if *slot == NO_SLOT {
                *slot = contents.len() as u32;
                self.equation_in_slot.push(equation as u32);
                self.inverse_diagonal.push(1.0 / self.equation_scales[equation]);
                contents.push(SlotContent::Unit(equation));
                elimination.lower.push_list([]);
                elimination.upper.push_list([]);
            }
        }
        let (lower, upper) = (&mut self.lower, &mut self.upper);
        renumber(&elimination.lower, &self.slot_of_equation, &mut lower.columns, &mut lower.rows);
        renumber(&elimination.upper, &slot_of_column, &mut upper.rows, &mut upper.columns);
        self.btran.resize(size);
        self.ftran.resize(size);
        contents
    }

    /// FTRAN of three vectors in one pass. `vectors` are indexed by equation, and `result` by slot.
    pub fn solve(
        &mut self,
        vectors: (
            impl Iterator<Item = Entry>,
            impl Iterator<Item = Entry>,
            impl Iterator<Item = Entry>,
        ),
        result: &mut Vec<MultiEntry<3>>,
    ) {
        let mut load = |lane: usize, (equation, value): Entry| {
            let slot = self.slot_of_equation[equation as usize];
            self.ftran.entry(slot)[lane] = value * self.equation_scales[equation as usize];
        };
        vectors.0.for_each(|entry| load(0, entry));
        vectors.1.for_each(|entry| load(1, entry));
        vectors.2.for_each(|entry| load(2, entry));
        let upper = (&self.upper.columns, |slot| self.inverse_diagonal[slot]);
        self.ftran.solve((&self.lower.columns, |_| 1.0), upper, &mut self.spike, result);
    }

    /// BTRAN: solves with the transposed basis. `vector` is indexed by slot, and `result` by
    /// equation.
    pub fn solve_transposed(
        &mut self,
        vector: impl Iterator<Item = Entry>,
        result: &mut Vec<Entry>,
    ) {
        vector.for_each(|(slot, value)| *self.btran.entry(slot) = [value]);
        let (upper, lower) =
            ((&self.upper.rows, |slot| self.inverse_diagonal[slot]), (&self.lower.rows, |_| 1.0));
        self.btran.solve(upper, lower, &mut self.partial_row, &mut self.row_by_slot);
        let to_equation_entry = |&(slot, [value]): &MultiEntry<1>| {
            let equation = *self.equation_in_slot.get(slot as usize)?;
            Some((equation, value * self.equation_scales[equation as usize]))
        };
        result.clear();
        result.extend(self.row_by_slot.iter().filter_map(to_equation_entry));
    }

    /// Retires `slot`, and returns a new last slot for the first vector of the latest `solve`,
    /// whose result was `pivot` in `slot`. The latest `solve_transposed` must be of that slot's
    /// unit vector.
    pub fn replace_column(&mut self, slot: usize, pivot: f64) -> usize {
        let (new_slot, scale) =
            (self.inverse_diagonal.len(), mem::take(&mut self.inverse_diagonal[slot]));
        self.lower
            .rows
            .push_list(self.partial_row.iter().map(|&(other, [value])| (other, -value / scale)));
        self.lower.columns.push_list([]);
        for &(other, value) in &self.lower.rows[new_slot] {
            self.lower.columns.push(other as usize, (new_slot as u32, value));
        }
        let column = self.spike.iter().map(|&(other, [value, ..])| (other, value));
        let is_live = |entry: &Entry| {
            entry.1.abs() > DROP_TOLERANCE && self.inverse_diagonal[entry.0 as usize] != 0.0
        };
        self.upper.columns.push_list(column.filter(is_live));
        self.upper.rows.push_list([]);
        for &(other, value) in &self.upper.columns[new_slot] {
            self.upper.rows.push(other as usize, (new_slot as u32, value));
        }
        self.inverse_diagonal.push(scale / pivot);
        self.btran.resize(new_slot + 1);
        self.ftran.resize(new_slot + 1);
        new_slot
    }

    pub fn size_in_bytes(&self) -> usize {
        BYTES_PER_ENTRY * (self.lower.rows.stored_count() + self.upper.columns.stored_count())
    }

    /// Returns the number of entries processed since the last call.
    pub fn take_work(&mut self) -> usize {
        mem::take(&mut self.btran.work) + mem::take(&mut self.ftran.work)
    }
}

/// Copies `lists` to `renumbered` with each index mapped through `slots`, and writes its transpose
/// to `transposed`.
fn renumber(
    lists: &PackedLists<Entry>,
    slots: &[u32],
    renumbered: &mut PackedLists<Entry>,
    transposed: &mut PackedLists<Entry>,
) {
    renumbered.clear();
    for list in 0..lists.len() {
        let entries = lists[list].iter().map(|&(index, value)| (slots[index as usize], value));
        renumbered.push_list(entries.filter(|entry| entry.0 != NO_SLOT));
    }
    transposed.transpose_from(renumbered, lists.len(), |(slot, value), list| {
        (slot as usize, (list as u32, value))
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;
    use itertools::Itertools;
    use rand::{RngExt, SeedableRng};

    fn generate_column(size: u32, rng: &mut TestRng) -> Vec<Entry> {
        let rows = (0..4).map(|_| rng.random_range(0..size)).unique().collect_vec();
        rows.into_iter().map(|row| (row, [1.0, 1.0, -1.0, 3.0][rng.random_range(0..4)])).collect()
    }

    fn get_value(vector: &[Entry], index: u32) -> f64 {
        vector.iter().find(|entry| entry.0 == index).map_or(0.0, |entry| entry.1)
    }

    /// Many of the matrices are singular, so this checks their repair too.
    #[test]
    fn solves_stay_accurate_after_column_replacements() {
        let (mut lu, mut rng) = (LuFactors::default(), TestRng::seed_from_u64(1));
        let (mut row, mut results) = (Vec::new(), Vec::new());
        for size in 1..80 {
            let columns = (0..size).map(|_| generate_column(size, &mut rng)).collect_vec();
            let contents =
                lu.factorise(columns.iter().map(|column| column.iter().copied()), usize::MAX);
            let get_column = |content| match content {
                SlotContent::Column(index) => columns[index].clone(),
                SlotContent::Unit(equation) => vec![(equation as u32, 1.0)],
            };
            let mut slots = contents.into_iter().map(get_column).collect_vec();
            for _ in 0..20 {
                let column = generate_column(size, &mut rng);
                let iter_column = || column.iter().copied();
                lu.solve((iter_column(), [(0, 1.0)].into_iter(), iter_column()), &mut results);
                assert!(results.iter().all(|(_, values)| values[0] == values[2]));
                let result = results.iter().map(|&(slot, values)| (slot, values[0])).collect_vec();
                for equation in 0..size {
                    let products = result
                        .iter()
                        .map(|entry| entry.1 * get_value(&slots[entry.0 as usize], equation));
                    assert!((products.sum::<f64>() - get_value(&column, equation)).abs() < 1e-6);
                }
                let &(leaving, pivot) =
                    result.iter().max_by_key(|entry| entry.1.abs().to_bits()).unwrap();
                lu.solve_transposed([(leaving, 1.0)].into_iter(), &mut row);
                for (slot, column) in (0..).zip(&slots) {
                    let product: f64 =
                        column.iter().map(|entry| entry.1 * get_value(&row, entry.0)).sum();
                    assert!((product - f64::from(slot == leaving)).abs() < 1e-6);
                }
                lu.replace_column(leaving as usize, pivot);
                slots[leaving as usize].clear();
                slots.push(column);
            }
        }
    }
}
