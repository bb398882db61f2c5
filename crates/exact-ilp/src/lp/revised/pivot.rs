//! One dual simplex pivot: an infeasible basic variable leaves, and a nonbasic variable enters.

use super::pricing::{BasicKind, BasicVariable};
use super::{Column, Entry, NOT_BASIC, PRIMAL_TOLERANCE, RevisedSimplex, SlotUpdate, to_entry};
use crate::lp::interface::LpStatus;
use crate::model::Model;
use crate::sparse::vector::SparseVector;

/// A reduced cost may have the wrong sign by this much, if that allows a larger pivot.
pub const DUAL_TOLERANCE: f64 = 1e-9;

/// A smaller pivot element may be a rounding error, and dividing by it would magnify other errors.
const PIVOT_TOLERANCE: f64 = 1e-7;

/// Keeps an edge weight positive despite rounding errors.
const MIN_EDGE_WEIGHT: f64 = 1e-4;

pub enum PivotResult {
    /// The pivot raised the objective by this amount.
    Pivoted(f64),
    /// No variable can enter, so the LP is infeasible. The duals hold the Farkas proof.
    DualUnbounded,
    /// The row and the column disagreed on the pivot element, or the explicit inverse would have become
    /// too dense, so the basis was refactorised instead.
    Refactorised(LpStatus),
}

/// The buffers of a pivot, kept to reuse their allocations.
#[derive(Default)]
pub struct Workspace {
    /// The leaving variable's row of the inverse, by equation.
    pub row: Vec<Entry>,
    pub updates: Vec<SlotUpdate>,
    pub work: usize,
    /// The leaving row of the tableau, signed so that a positive entry reduces the infeasibility.
    pivot_row: SparseVector<f64>,
    candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    variable: usize,
    /// The dual step at which its reduced cost changes sign.
    ratio: f64,
    pivot_magnitude: f64,
    /// The infeasibility that flipping it to its opposite bound removes.
    max_reduction: f64,
}

impl RevisedSimplex {
    pub(super) fn pivot(&mut self, model: &Model, slot: usize) -> PivotResult {
        let leaving = self.basics.as_slice()[slot];
        let (sign, violated_bound, opposite_bound) = match leaving.value > leaving.upper.into() {
            true => (1.0, leaving.upper, leaving.lower),
            false => (-1.0, leaving.lower, leaving.upper),
        };
        self.basis.compute_inverse_row(slot, &mut self.workspace.row);
        self.compute_pivot_row(sign);
        let Some((entering, flip_count)) =
            self.run_ratio_test((leaving.value - f64::from(violated_bound)).abs())
        else {
            self.copy_row_to_duals(sign);
            return PivotResult::DualUnbounded;
        };
        let (mut objective_increase, mut flipped_term_count) = (0.0, 0);
        for index in 0..flip_count {
            let variable = self.workspace.candidates[index].variable;
            let Column { value, flip_distance, reduced_cost, .. } = self.columns[variable];
            objective_increase += reduced_cost * f64::from(flip_distance);
            flipped_term_count += model.variables[variable].terms.len();
            self.set_nonbasic(model, variable, value + flip_distance, -flip_distance);
        }

        let Workspace { row, updates, pivot_row, work, .. } = &mut self.workspace;
        let variable = &model.variables[entering.variable];
        let rhs_changes =
            self.rhs_changes.entries().map(|(equation, rhs_change)| (equation as u32, rhs_change));
        let column = variable.terms.iter().map(to_entry);
        let replacement = self.basis.replace_column((slot, row), column, rhs_changes, updates);
        let is_fresh = self.pivot_work == 0;
        let tolerance = if is_fresh { 1e-3 } else { 1e-7 };
        let expected_pivot = sign * pivot_row.get(entering.variable);
        let is_inaccurate = |pivot: f64| (expected_pivot - pivot).abs() > tolerance * pivot.abs();
        let Some((new_slot, pivot)) = replacement.filter(|&(_, pivot)| !is_inaccurate(pivot))
        else {
            self.factorise(model);
            self.workspace.work += self.factorisation_work;
            let status = if is_fresh { LpStatus::NumericalFailure } else { LpStatus::Paused };
            return PivotResult::Refactorised(status);
        };

        let dual_step = entering.ratio.max(0.0);
        for (variable, alpha) in pivot_row.entries() {
            self.columns[variable].reduced_cost -= dual_step * alpha;
        }
        let leaving_updates = updates.iter().filter(|update| update.0 as usize == slot);
        let rhs_change: f64 = leaving_updates.map(|update| update.1[2]).sum();
        let primal_step = (leaving.value - rhs_change - f64::from(violated_bound)) / pivot;
        let leaving_weight: f64 = row.iter().map(|entry| entry.1 * entry.1).sum();
        for &(other, [alpha, product, rhs_change]) in &*updates {
            self.basics.update(other as usize, |basic| {
                let ratio = alpha / pivot;
                basic.value -= primal_step * alpha + rhs_change;
                let weight = basic.edge_weight + ratio * (ratio * leaving_weight - 2.0 * product);
                basic.edge_weight = if weight > MIN_EDGE_WEIGHT { weight } else { MIN_EDGE_WEIGHT };
            });
        }
        self.rhs_changes.clear(self.equations.len());
        *work = (*work + 4 * updates.len()).max(flipped_term_count / 2);

        if let BasicKind::Variable(index) = leaving.kind {
            let (reduced_cost, flip_distance) =
                (-sign * dual_step, opposite_bound - violated_bound);
            self.columns[index as usize] =
                Column { reduced_cost, value: violated_bound, flip_distance, slot: NOT_BASIC };
        }
        self.basics.update(slot, |basic| *basic = BasicVariable::new(BasicKind::Retired));
        let entering_column = &mut self.columns[entering.variable];
        (entering_column.slot, entering_column.flip_distance) = (new_slot as u32, 0.0);
        self.basics.set(
            new_slot,
            BasicVariable {
                kind: BasicKind::Variable(entering.variable as u32),
                value: f64::from(entering_column.value) + primal_step,
                lower: variable.domain.lower as f32,
                upper: variable.domain.upper as f32,
                edge_weight: leaving_weight / (pivot * pivot),
            },
        );
        PivotResult::Pivoted(objective_increase + dual_step * (pivot * primal_step).abs())
    }

    fn compute_pivot_row(&mut self, sign: f64) {
        let Workspace { row, pivot_row, work, .. } = &mut self.workspace;
        pivot_row.clear(self.columns.len());
        for &(equation, multiplier) in &*row {
            let terms = &self.equations[equation as usize];
            for term in terms {
                *pivot_row.entry(term.index()) += sign * multiplier * f64::from(term.coefficient);
            }
            *work += terms.len();
        }
        *work += 2 * pivot_row.entries().len();
    }

    /// Bound-flipping ratio test: passes candidates in ratio order until they can remove
    /// `infeasibility`. Returns the entering one, and how many of the first `candidates` flip to
    /// their opposite bound.
    ///
    /// Candidates with nearly equal ratios form a group, in which the largest pivot element enters
    /// (the Harris ratio test).
    fn run_ratio_test(&mut self, mut infeasibility: f64) -> Option<(Candidate, usize)> {
        let Workspace { pivot_row, candidates, work, .. } = &mut self.workspace;
        candidates.resize(pivot_row.entries().len(), Candidate::default());
        let mut count = 0;
        for (variable, alpha) in pivot_row.entries() {
            let Column { reduced_cost, flip_distance, .. } = self.columns[variable];
            let (pivot_magnitude, max_reduction) = (alpha.abs(), alpha * f64::from(flip_distance));
            candidates[count] =
                Candidate { variable, ratio: reduced_cost / alpha, pivot_magnitude, max_reduction };
            count += usize::from((max_reduction > 0.0) & (pivot_magnitude > PIVOT_TOLERANCE));
        }
        let mut passed_count = 0;
        while passed_count < count {
            let compute_relaxed_ratio = |candidate: &Candidate| {
                candidate.ratio + DUAL_TOLERANCE / candidate.pivot_magnitude
            };
            let ratios = candidates[passed_count..count].iter().map(compute_relaxed_ratio);
            let limit =
                ratios.fold(f64::INFINITY, |min, ratio| if ratio < min { ratio } else { min });
            let group_start = passed_count;
            for index in group_start..count {
                if candidates[index].ratio <= limit {
                    infeasibility -= candidates[index].max_reduction;
                    candidates.swap(passed_count, index);
                    passed_count += 1;
                }
            }
            *work += count - group_start;
            // This loop is quadratic in a long row. Ending it early only shortens the dual step.
            if infeasibility <= PRIMAL_TOLERANCE
                || passed_count == group_start
                || *work > self.entry_limit
            {
                let largest_pivot = candidates[group_start..passed_count]
                    .iter()
                    .max_by_key(|candidate| candidate.pivot_magnitude.to_bits());
                return largest_pivot.map(|&entering| (entering, group_start));
            }
        }
        None
    }
}
