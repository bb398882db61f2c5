//! The bounded-variable dual simplex method on a dense tableau, for small models.
//!
//! Each row is solved for one *basic* variable. Each nonbasic variable is at the bound that its
//! reduced cost favours, so the solution is optimal once every basic variable is within its bounds.
//! A pivot exchanges an infeasible basic variable for a nonbasic one. Any basis is a valid start,
//! so branch and bound keeps the current basis and never restores an earlier one.
//!
//! ```text
//!            logicals      variables
//!         ┌─────────────┬───────────────┐    Each equation has a logical variable, fixed at 0.
//!   rows  │   inverse   │ coefficients  │    They form the initial basis, so their columns
//!         ├─────────────┼───────────────┤    always hold the basis inverse.
//!   costs │   -duals    │ reduced costs │
//!         └─────────────┴───────────────┘
//! ```

use crate::lp::interface::{LpSolver, LpStatus};
use crate::model::Model;
use crate::work_limit::{WorkCounter, WorkKind, WorkLimitReached};
use grid_core::vector;

/// Rows are padded to a multiple of this, so that loops over them have no scalar tail.
const LANE_COUNT: usize = 8;

/// Differences below this are treated as rounding errors.
const TOLERANCE: f32 = 2e-4;

#[derive(Clone, Copy, Default)]
struct BasicVariable {
    column: usize,
    value: f32,
    lower: f32,
    upper: f32,
    /// The dual steepest-edge weight: the squared norm of its row of the basis inverse.
    edge_weight: f32,
}

#[derive(Default)]
pub struct Tableau {
    /// The matrix in row-major order. A row is as long as `reduced_costs`.
    entries: Vec<f32>,
    rows: Vec<BasicVariable>,
    first_variable_column: usize,
    reduced_costs: Vec<f32>,
    /// For each column, its row if it is basic.
    basic_rows: Vec<Option<usize>>,
    /// For each column, its value. That of a basic column is current only after `optimise`.
    values: Vec<f32>,
    /// For each nonbasic column, the signed distance to its opposite bound.
    flip_distances: Vec<f32>,
    /// A copy of the leaving row, signed so that a positive entry reduces the infeasibility.
    pivot_row: Vec<f32>,
    /// The nonzeros of the entering column, as (row, coefficient) pairs.
    pivot_column: Vec<(usize, f32)>,
    duals: Vec<f64>,
}

impl LpSolver for Tableau {
    fn load(&mut self, model: &Model) {
        let pad = |count: usize| (count + LANE_COUNT - 1) / LANE_COUNT * LANE_COUNT;
        self.first_variable_column = pad(model.equations.len());
        let width = self.first_variable_column + pad(model.variables.len());
        reset_to_default(&mut self.entries, model.equations.len() * width);
        reset_to_default(&mut self.basic_rows, width);
        for buffer in [
            &mut self.reduced_costs,
            &mut self.values,
            &mut self.flip_distances,
            &mut self.pivot_row,
        ] {
            reset_to_default(buffer, width);
        }
        reset_to_default(&mut self.pivot_column, self.first_variable_column);
        self.rows.clear();
        for (column, equation) in model.equations.iter().enumerate() {
            let entries = &mut self.entries[column * width..];
            entries[column] = 1.0;
            for term in &equation.terms {
                entries[self.first_variable_column + term.index()] = term.coefficient as f32;
            }
            self.rows.push(BasicVariable {
                column,
                value: equation.rhs as f32,
                edge_weight: 1.0,
                ..BasicVariable::default()
            });
        }
        for (index, variable) in model.variables.iter().enumerate() {
            self.reduced_costs[self.first_variable_column + index] =
                variable.cost as f32 + 2e-4 * super::compute_perturbation(index);
            self.update_domain(model, index);
        }
    }

    #[inline(always)]
    fn update_domain(&mut self, model: &Model, variable: usize) {
        let (column, domain) =
            (self.first_variable_column + variable, model.variables[variable].domain);
        let (lower, upper) = (domain.lower as f32, domain.upper as f32);
        match self.basic_rows[column] {
            Some(row) => self.rows[row] = BasicVariable { lower, upper, ..self.rows[row] },
            None if self.reduced_costs[column] < 0.0 => {
                self.set_nonbasic(column, upper, lower - upper)
            }
            None => self.set_nonbasic(column, lower, upper - lower),
        }
    }

    fn optimise(
        &mut self,
        model: &Model,
        _: i32,
        work: &mut WorkCounter,
    ) -> Result<LpStatus, WorkLimitReached> {
        let (mut status, mut pivot_count, mut chunk_count) = (LpStatus::Optimal, 0, 0);
        let chunk_limit = work.count_affordable(WorkKind::TableauChunk);
        let chunks_per_row = self.reduced_costs.len() / LANE_COUNT;
        vector::dispatch_avx2(
            #[inline(always)]
            || {
                while let Some(row) = self.choose_leaving_row() {
                    pivot_count += 1;
                    let mut scan_count = 0;
                    let has_pivoted = self.pivot(row, || {
                        scan_count += 1;
                        chunk_count + scan_count * chunks_per_row <= chunk_limit
                    });
                    chunk_count += 100 + self.rows.len().max(scan_count) * chunks_per_row;
                    // A solve takes under two pivots per row, unless rounding errors make it cycle.
                    if !has_pivoted {
                        return status = LpStatus::Infeasible;
                    } else if pivot_count >= 100 + 10 * self.rows.len() {
                        return status = LpStatus::NumericalFailure;
                    }
                }
            },
        );
        for row in &self.rows {
            self.values[row.column] = row.value;
        }
        let (source, sign) = if status == LpStatus::Infeasible {
            // Undo the bound flips of the pivot that failed.
            (0..model.variables.len()).for_each(|variable| self.update_domain(model, variable));
            (&self.pivot_row, 1.0)
        } else {
            (&self.reduced_costs, -1.0)
        };
        self.duals.clear();
        self.duals.extend(source[..self.rows.len()].iter().map(|&value| f64::from(sign * value)));
        work.charge(WorkKind::TableauChunk, chunk_count)?;
        Ok(status)
    }

    fn duals(&self) -> &[f64] {
        &self.duals
    }

    fn get_primal_value(&self, variable: usize) -> f64 {
        self.values[self.first_variable_column + variable].into()
    }

    fn get_edge_weight(&self, variable: usize) -> f64 {
        self.basic_rows[self.first_variable_column + variable]
            .map_or(1.0, |row| self.rows[row].edge_weight.into())
    }
}

impl Tableau {
    /// Dual steepest-edge pricing: returns the infeasible row with the largest squared
    /// infeasibility relative to its weight, if any.
    #[inline(always)]
    fn choose_leaving_row(&self) -> Option<usize> {
        let compute_key = |(index, row): (usize, &BasicVariable)| {
            let violation = select_larger(row.lower - row.value, row.value - row.upper);
            let infeasibility = select_larger(violation - TOLERANCE, 0.0);
            let score = infeasibility * infeasibility / row.edge_weight;
            u64::from(score.to_bits()) << 32 | index as u64
        };
        let max_key = self.rows.iter().enumerate().map(compute_key).max()?;
        Some(max_key as u32 as usize).filter(|_| max_key >> 32 != 0)
    }

    /// Pivots the basic variable of `row` out of the basis. Returns false if the dual is unbounded,
    /// so the LP is infeasible. Each bound flip scans the row, which is quadratic in a long row, so it
    /// also returns false once `may_scan` does.
    #[inline(always)]
    fn pivot(&mut self, row: usize, mut may_scan: impl FnMut() -> bool) -> bool {
        let (width, leaving) = (self.reduced_costs.len(), self.rows[row]);
        let (sign, violated_bound, opposite_bound) = match leaving.value > leaving.upper {
            true => (1.0, leaving.upper, leaving.lower),
            false => (-1.0, leaving.lower, leaving.upper),
        };
        self.pivot_row.fill(0.0);
        add_multiple(&mut self.pivot_row, &self.entries[row * width..], sign);
        // Bound-flipping ratio test: flips columns in ratio order until one removes the
        // infeasibility. That column enters.
        let (entering, primal_step) = loop {
            let column = match self.choose_entering_column() {
                Some(column) if may_scan() => column,
                _ => return false,
            };
            let (infeasibility, flip_distance) =
                (sign * (self.rows[row].value - violated_bound), self.flip_distances[column]);
            if infeasibility <= self.pivot_row[column] * flip_distance + TOLERANCE {
                break (column, infeasibility / self.pivot_row[column]);
            }
            self.set_nonbasic(column, self.values[column] + flip_distance, -flip_distance);
        };

        let scale = 1.0 / self.pivot_row[entering];
        let dual_step = self.reduced_costs[entering] * scale;
        add_multiple(&mut self.reduced_costs, &self.pivot_row, -dual_step);
        // Most entries of the entering column are zero. Listing the nonzeros first saves a branch
        // per row.
        let mut count = 0;
        for index in 0..self.rows.len() {
            let coefficient =
                self.entries[index * width + entering] - f32::from(u8::from(index == row));
            self.pivot_column[count] = (index, coefficient);
            count += usize::from(coefficient.abs() > TOLERANCE / 16.0);
        }
        for &(index, coefficient) in &self.pivot_column[..count] {
            let (entries, other) =
                (&mut self.entries[index * width..][..width], &mut self.rows[index]);
            add_multiple(entries, &self.pivot_row, -coefficient * scale);
            other.value -= coefficient * primal_step;
            other.edge_weight = compute_squared_norm(&entries[..self.first_variable_column]);
        }
        let (start, end) =
            (self.values[entering], self.values[entering] + self.flip_distances[entering]);
        let (lower, upper) = if start < end { (start, end) } else { (end, start) };
        self.rows[row] = BasicVariable {
            column: entering,
            value: start + primal_step,
            lower,
            upper,
            ..self.rows[row]
        };
        self.basic_rows[entering] = Some(row);
        self.flip_distances[entering] = 0.0;
        self.basic_rows[leaving.column] = None;
        self.values[leaving.column] = violated_bound;
        self.flip_distances[leaving.column] = opposite_bound - violated_bound;
        true
    }

    /// Returns the column with the minimum ratio among those that reduce the infeasibility.
    #[inline(always)]
    fn choose_entering_column(&self) -> Option<usize> {
        // Positive floats are ordered as their bit patterns. With the column in the lowest bits,
        // one branch-free minimum finds both the ratio and the column.
        let mask = self.reduced_costs.len().next_power_of_two() as u32 - 1;
        let mut keys = [u32::MAX; LANE_COUNT];
        for start in (self.first_variable_column..self.reduced_costs.len()).step_by(LANE_COUNT) {
            let (reduced_costs, pivot_row) =
                (load_lanes(&self.reduced_costs, start), load_lanes(&self.pivot_row, start));
            let flip_distances = load_lanes(&self.flip_distances, start);
            for lane in 0..LANE_COUNT {
                let ratio = (reduced_costs[lane] / pivot_row[lane]).abs().to_bits() & !mask;
                let ineligible_mask =
                    u32::from(pivot_row[lane] * flip_distances[lane] < TOLERANCE).wrapping_neg();
                keys[lane] = keys[lane].min(ratio | ineligible_mask | start as u32 | lane as u32);
            }
        }
        let key = keys.iter().fold(u32::MAX, |min_key, &key| min_key.min(key));
        Some((key & mask) as usize).filter(|_| key != u32::MAX)
    }

    /// Sets the nonbasic `column` to `value`, and updates the basic values.
    #[inline(always)]
    fn set_nonbasic(&mut self, column: usize, value: f32, flip_distance: f32) {
        let change = value - self.values[column];
        self.values[column] = value;
        self.flip_distances[column] = flip_distance;
        if change != 0.0 {
            for (index, row) in self.rows.iter_mut().enumerate() {
                row.value -= change * self.entries[index * self.reduced_costs.len() + column];
            }
        }
    }
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
fn select_larger(first: f32, second: f32) -> f32 {
    if first > second { first } else { second }
}

fn reset_to_default<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) {
    buffer.clear();
    buffer.resize(length, T::default());
}

#[inline(always)]
fn load_lanes(values: &[f32], start: usize) -> [f32; LANE_COUNT] {
    let mut lanes = [0.0; LANE_COUNT];
    lanes.copy_from_slice(&values[start..start + LANE_COUNT]);
    lanes
}

#[inline(always)]
fn add_multiple(target: &mut [f32], source: &[f32], factor: f32) {
    for (target, source) in target.chunks_exact_mut(LANE_COUNT).zip(source.chunks_exact(LANE_COUNT))
    {
        let mut sums = load_lanes(source, 0);
        for lane in 0..LANE_COUNT {
            sums[lane] = target[lane] + factor * sums[lane];
        }
        target.copy_from_slice(&sums);
    }
}

#[inline(always)]
fn compute_squared_norm(values: &[f32]) -> f32 {
    let mut sums = [0.0; LANE_COUNT];
    for values in values.chunks_exact(LANE_COUNT) {
        for lane in 0..LANE_COUNT {
            sums[lane] += values[lane] * values[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}
