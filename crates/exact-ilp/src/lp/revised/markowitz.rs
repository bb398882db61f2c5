//! Sparse Gaussian elimination with Markowitz pivoting.
//!
//! A pivot with `r` other entries in its row and `c` in its column can cause `r × c` fill-in. So
//! each step examines a shortest column and a shortest row, and takes the pivot with the smallest
//! product. Most of a basis is triangular, and has pivots whose product is 0.

use super::{DROP_TOLERANCE, Entry};
use crate::sparse::lists::PackedLists;
use crate::work_limit::MAX_STRUCTURE_BYTES;

/// Threshold pivoting: a pivot is at least this fraction of the largest entry in its column, so
/// that rounding errors grow slowly.
const PIVOT_THRESHOLD: f64 = 0.1;

/// Longer rows and columns share the last bucket of a [`BucketQueue`].
const MAX_BUCKET: usize = 255;

/// The memory for each stored entry, here and in the finished factors.
pub const BYTES_PER_ENTRY: usize = 48;

/// Skipping this many entries in a search costs as much as updating one.
const SCANS_PER_ENTRY: usize = 4;

#[derive(Clone, Copy)]
pub struct Pivot {
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

#[derive(Default)]
pub struct Elimination {
    /// The active submatrix, by column. The caller fills it.
    pub columns: PackedLists<Entry>,
    /// The pivots in elimination order. There are fewer than rows if the matrix is singular or a limit was reached.
    pub pivots: Vec<Pivot>,
    /// For each pivot, the multipliers with which its row was subtracted from other rows.
    pub lower: PackedLists<Entry>,
    /// For each pivot, the rest of its row.
    pub upper: PackedLists<Entry>,
    /// For each row, the columns in which it has entries.
    rows: PackedLists<u32>,
    row_queue: BucketQueue,
    column_queue: BucketQueue,
    /// For each row, its multiplier in this step or 0, and the `visit_count` of the last updated
    /// column that contained it.
    multipliers: Vec<(f64, usize)>,
    visit_count: usize,
}

impl Elimination {
    /// Eliminates the square matrix in `columns`. Returns the number of entries processed.
    ///
    /// Fill-in can take cubic work and quadratic memory, so it stops before a pivot that would exceed
    /// `entry_limit` or the memory limit. The rest of the matrix then counts as singular.
    pub fn run(&mut self, entry_limit: usize) -> usize {
        let size = self.columns.len();
        self.rows
            .transpose_from(&self.columns, size, |(row, _), column| (row as usize, column as u32));
        self.row_queue.reset((0..size).map(|row| self.rows[row].len()));
        self.column_queue.reset((0..size).map(|column| self.columns[column].len()));
        self.multipliers.resize(size, (0.0, 0));
        self.pivots.clear();
        self.lower.clear();
        self.upper.clear();
        let max_stored_count = self.columns.stored_count() + MAX_STRUCTURE_BYTES / BYTES_PER_ENTRY;
        let mut scan_count = 0;
        let mut work: usize = (0..size).map(|row| 4 * self.rows[row].len()).sum();
        while let Some(pivot) = self.choose_pivot() {
            let (row, column) = (&self.rows[pivot.row], &self.columns[pivot.column]);
            // Choosing and unlinking the pivot searches each list that crosses its row or column.
            scan_count +=
                row.iter().map(|&other| self.columns[other as usize].len()).sum::<usize>();
            scan_count +=
                column.iter().map(|entry| self.rows[entry.0 as usize].len()).sum::<usize>();
            let max_fill_in = (row.len() - 1) * (column.len() - 1);
            if work.max(scan_count / SCANS_PER_ENTRY) + max_fill_in > entry_limit
                || self.columns.stored_count() + max_fill_in > max_stored_count
            {
                break;
            }
            work += self.eliminate(pivot);
            self.pivots.push(pivot);
        }
        work.max(scan_count / SCANS_PER_ENTRY)
    }

    fn choose_pivot(&mut self) -> Option<Pivot> {
        let column = self.column_queue.find_shortest(|column| self.columns[column].len())?;
        if let [(row, value)] = self.columns[column] {
            return Some(Pivot { row: row as usize, column, value });
        }
        let row = self.row_queue.find_shortest(|row| self.rows[row].len())?;
        let is_singleton = self.rows[row].len() == 1;
        let in_row = self.rows[row].iter().flat_map(|&column| {
            self.iter_stable_pivots(column as usize).filter(move |pivot| pivot.row == row)
        });
        let compute_markowitz_count = |pivot: &Pivot| {
            (self.rows[pivot.row].len() - 1) * (self.columns[pivot.column].len() - 1)
        };
        if is_singleton {
            let column = self.rows[row][0] as usize;
            let entry = self.columns[column].iter().find(|entry| entry.0 as usize == row);
            return entry.map(|&(_, value)| Pivot { row, column, value });
        }
        self.iter_stable_pivots(column).chain(in_row).min_by_key(compute_markowitz_count)
    }

    fn iter_stable_pivots(&self, column: usize) -> impl Iterator<Item = Pivot> + '_ {
        let entries = self.columns[column].iter();
        let largest = entries.clone().fold(0.0, |largest, entry| entry.1.abs().max(largest));
        entries
            .filter(move |entry| entry.1.abs() >= PIVOT_THRESHOLD * largest)
            .map(move |&(row, value)| Pivot { row: row as usize, column, value })
    }

    fn eliminate(&mut self, pivot: Pivot) -> usize {
        let step = self.pivots.len();
        let others =
            self.columns[pivot.column].iter().filter(|entry| entry.0 as usize != pivot.row);
        self.lower.push_list(others.map(|&(row, value)| (row, value / pivot.value)));
        while !self.columns[pivot.column].is_empty() {
            let (row, _) = self.columns.swap_remove(pivot.column, 0);
            remove_first(&mut self.rows, row as usize, |column| column as usize == pivot.column);
        }
        let is_in_pivot_row = |entry: Entry| entry.0 as usize == pivot.row;
        self.upper.push_list(self.rows[pivot.row].iter().map(|&column| {
            (column, remove_first(&mut self.columns, column as usize, is_in_pivot_row).1)
        }));
        while !self.rows[pivot.row].is_empty() {
            self.rows.swap_remove(pivot.row, 0);
        }

        for &(row, multiplier) in &self.lower[step] {
            self.multipliers[row as usize].0 = multiplier;
        }
        let mut work = 0;
        for index in 0..self.upper[step].len() {
            let (column, factor) = self.upper[step][index];
            if !self.lower[step].is_empty() {
                work += self.update_column(step, column as usize, factor);
            }
            self.column_queue.push(column as usize, self.columns[column as usize].len());
        }
        for &(row, _) in &self.lower[step] {
            self.multipliers[row as usize].0 = 0.0;
            self.row_queue.push(row as usize, self.rows[row as usize].len());
        }
        work
    }

    /// Subtracts `factor` times the multipliers of `step` from `column`. Returns the number of
    /// entries processed.
    fn update_column(&mut self, step: usize, column: usize, factor: f64) -> usize {
        self.visit_count += 1;
        let mut has_zero = false;
        for (row, value) in &mut self.columns[column] {
            let (multiplier, visit) = &mut self.multipliers[*row as usize];
            *value -= factor * *multiplier;
            *visit = self.visit_count;
            has_zero |= value.abs() <= DROP_TOLERANCE;
        }
        for &(row, multiplier) in &self.lower[step] {
            if self.multipliers[row as usize].1 != self.visit_count
                && (factor * multiplier).abs() > DROP_TOLERANCE
            {
                self.columns.push(column, (row, -factor * multiplier));
                self.rows.push(row as usize, column as u32);
            }
        }
        // Integer coefficients often cancel exactly.
        for position in (0..if has_zero { self.columns[column].len() } else { 0 }).rev() {
            if self.columns[column][position].1.abs() <= DROP_TOLERANCE {
                let row = self.columns.swap_remove(column, position).0 as usize;
                remove_first(&mut self.rows, row, |other| other as usize == column);
                self.row_queue.push(row, self.rows[row].len());
            }
        }
        self.columns[column].len() + self.lower[step].len()
    }
}

fn remove_first<T: Copy + Default>(
    lists: &mut PackedLists<T>,
    list: usize,
    predicate: impl Fn(T) -> bool,
) -> T {
    let position = lists[list].iter().position(|&item| predicate(item));
    lists.swap_remove(list, position.expect("rows and columns list the same entries"))
}

/// Rows or columns by length. One whose length changes is pushed again, and its stale entry is
/// skipped.
#[derive(Default)]
struct BucketQueue {
    buckets: Vec<Vec<u32>>,
}

impl BucketQueue {
    fn reset(&mut self, lengths: impl Iterator<Item = usize>) {
        self.buckets.resize(MAX_BUCKET + 1, Vec::new());
        self.buckets.iter_mut().for_each(Vec::clear);
        lengths.enumerate().for_each(|(index, length)| self.push(index, length));
    }

    fn push(&mut self, index: usize, length: usize) {
        if length > 0 {
            self.buckets[length.min(MAX_BUCKET)].push(index as u32);
        }
    }

    /// Returns the index of a shortest nonempty row or column.
    fn find_shortest(&mut self, get_length: impl Fn(usize) -> usize) -> Option<usize> {
        for (length, bucket) in self.buckets.iter_mut().enumerate().skip(1) {
            while let Some(&index) = bucket.last() {
                if get_length(index as usize).min(MAX_BUCKET) == length {
                    return Some(index as usize);
                }
                bucket.pop();
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn dense_elimination_stops_at_entry_limit() {
        let eliminate = |entry_limit| {
            let (mut elimination, mut rng) = (Elimination::default(), TestRng::seed_from_u64(1));
            for _ in 0..100 {
                elimination
                    .columns
                    .push_list((0..100).map(|row| (row, rng.random_range(1.0..2.0))));
            }
            (elimination.run(entry_limit), elimination.pivots.len())
        };
        let (full, limited) = (eliminate(usize::MAX), eliminate(100_000));
        assert!(full.0 > 500_000 && full.1 == 100, "{full:?}");
        assert!(limited.0 < 120_000 && limited.1 < 10, "{limited:?}");
    }
}
