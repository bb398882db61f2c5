//! Local search with constraint weighting. It finds a solution quickly if there are many, and
//! proves nothing.
//!
//! It picks a violated equation, and changes by 1 the variable that lowers the weighted violation
//! most. An equation has one weight for a positive residual and one for a negative residual. If no
//! move improves, the weight of the violated side rises, so the violation moves to other equations
//! until an opposite one cancels it.

use crate::mip::bounds::ObjectiveBounds;
use crate::model::{Equation, Model};
use crate::work_limit::{WorkCounter, WorkKind, WorkLimitReached};
use std::mem;

/// The penalty per unit of distance between a variable and its hint, if enabled.
const PROXIMITY_WEIGHT: f32 = 3.0;

/// Penalties are compared in fixed point with this scale.
const PENALTY_SCALE: i64 = 16;

#[derive(Clone, Copy)]
struct RowState {
    /// The left-hand side minus the right-hand side.
    residual: i64,
    /// The penalty per unit of negative residual, and of positive residual.
    weights: [i32; 2],
    /// Whether `LocalSearch::violated` lists the equation.
    is_listed: bool,
    /// The work of one repair, in terms.
    repair_cost: usize,
}

impl RowState {
    fn compute_penalty(&self, residual: i64) -> i64 {
        i64::from(self.weights[usize::from(residual > 0)]) * residual.abs()
    }
}

pub struct LocalSearch {
    hints: Vec<f32>,
    proximity_weight: f32,
    values: Vec<i32>,
    rows: Vec<RowState>,
    /// Every violated equation, and some that are satisfied again.
    violated: Vec<usize>,
    rng_state: u64,
}

impl LocalSearch {
    /// Creates a search that starts from `hint`, rounded.
    pub fn new(model: &Model, hint: impl Fn(usize) -> f64) -> LocalSearch {
        let hints: Vec<f32> =
            (0..model.variables.len()).map(|variable| hint(variable) as f32).collect();
        let values: Vec<i32> = model
            .variables
            .iter()
            .zip(&hints)
            .map(|(variable, &hint)| variable.domain.round_and_clamp(hint.into()))
            .collect();
        let create_row = |equation: &Equation| {
            // A repair reads the column of each variable, at a fifth of a term's cost per entry.
            let columns = equation.terms.iter().map(|term| &model.variables[term.index()].terms);
            let entry_count: usize = columns.map(|column| column.len()).sum();
            RowState {
                residual: equation.compute_activity(&values) - i64::from(equation.rhs),
                weights: [1, 1],
                is_listed: true,
                repair_cost: 2 + (2 * equation.terms.len()).max(entry_count / 5),
            }
        };
        let rows = model.equations.iter().map(create_row).collect();
        LocalSearch {
            hints,
            proximity_weight: 0.0,
            values,
            rows,
            violated: (0..model.equations.len()).collect(),
            rng_state: 1,
        }
    }

    /// Penalises distance from the hint. If solutions are few, an unpenalised search drifts away
    /// from all of them.
    pub fn with_proximity_penalty(self) -> LocalSearch {
        LocalSearch { proximity_weight: PROXIMITY_WEIGHT, ..self }
    }

    pub fn into_solution(self) -> Vec<i32> {
        self.values
    }

    /// Runs until every equation is satisfied, and passes the solution to `bounds`.
    pub fn run(
        &mut self,
        model: &Model,
        bounds: &mut ObjectiveBounds,
        work: &mut WorkCounter,
    ) -> Result<(), WorkLimitReached> {
        while !self.violated.is_empty() {
            let position = self.generate_index(self.violated.len());
            work.charge(WorkKind::Term, self.rows[self.violated[position]].repair_cost)?;
            match self.rows[self.violated[position]].residual {
                0 => self.rows[self.violated.swap_remove(position)].is_listed = false,
                _ => self.repair_equation(model, self.violated[position]),
            }
        }
        bounds.update_incumbent(model, &self.values);
        Ok(())
    }

    fn repair_equation(&mut self, model: &Model, equation: usize) {
        let (residual, salt) = (self.rows[equation].residual, self.generate_index(1 << 30));
        let moves = model.equations[equation].terms.iter().filter_map(|term| {
            let (index, step) =
                (term.index(), -(residual.signum() as i32) * term.coefficient.signum());
            let penalty_changes = model.variables[index].terms.iter().map(|term| {
                let row = &self.rows[term.index()];
                let new_residual = row.residual + i64::from(step * term.coefficient);
                row.compute_penalty(new_residual) - row.compute_penalty(row.residual)
            });
            let tie_breaker = (index.wrapping_mul(salt) >> 16) as u8;
            let is_in_domain = model.variables[index].domain.contains(self.values[index] + step);
            let offset = self.values[index] as f32 - self.hints[index];
            let proximity_penalty =
                ((offset + step as f32).abs() - offset.abs()) * self.proximity_weight;
            is_in_domain.then(|| {
                let proximity_change = (PENALTY_SCALE as f32 * proximity_penalty) as i64;
                let change = PENALTY_SCALE * penalty_changes.sum::<i64>() + proximity_change;
                (change, tie_breaker, index, step)
            })
        });
        let Some((penalty_change, _, variable, step)) = moves.min() else { return };
        if penalty_change >= 0 {
            let (weights, side) = (&mut self.rows[equation].weights, usize::from(residual > 0));
            weights[side] = weights[side].saturating_add(1);
            weights[1 - side] = (weights[1 - side] - 1).max(1);
        }
        if penalty_change <= 0 {
            self.values[variable] += step;
            for term in &model.variables[variable].terms {
                let row = &mut self.rows[term.index()];
                row.residual += i64::from(step * term.coefficient);
                if !mem::replace(&mut row.is_listed, true) {
                    self.violated.push(term.index());
                }
            }
        }
    }

    /// Returns a number in `0..limit` from a linear congruential generator with a fixed seed.
    fn generate_index(&mut self, limit: usize) -> usize {
        self.rng_state = self.rng_state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        (((self.rng_state >> 32) * limit as u64) >> 32) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use rand::SeedableRng;

    #[test]
    fn local_search_solves_loosely_constrained_models() {
        for seed in 0..10 {
            let model = generate_striped_lattice((30, 30), 3, &mut TestRng::seed_from_u64(seed));
            let (mut local_search, mut bounds) =
                (LocalSearch::new(&model, |_| 0.0), create_bounds(&model));
            assert!(
                local_search.run(&model, &mut bounds, &mut WorkCounter::new(2_000_000)).is_ok()
            );
            assert!(bounds.incumbent.is_some());
        }
    }

    /// Each repair reads the column of 1,000 entries, and fixes one equation.
    #[test]
    fn charges_quadratic_work_for_dense_column() {
        let mut model = build_dense_column(1000);
        model.variables[0].domain.upper = 0;
        let (mut local_search, mut bounds) =
            (LocalSearch::new(&model, |_| 0.0), create_bounds(&model));
        let work = measure_work(|work| local_search.run(&model, &mut bounds, work));
        assert!(bounds.incumbent == Some(1000) && work > 1000 * 1000, "{work}");
    }
}
