//! Gomory mixed-integer cuts: inequalities that every integer solution satisfies and the LP
//! solution violates.
//!
//! Take any linear combination of the equations, and keep only the fractional parts. Replace each
//! variable by its distance `t ≥ 0` from one of its bounds, which gives `Σ f × t ≡ r` modulo 1. To
//! reach `r` from 0, the terms must increase by `r` or decrease by `1 - r`, so
//!
//! ```text
//! Σ min(f / r, (1 - f) / (1 - r)) × t ≥ 1
//! ```
//!
//! With multipliers of ½ this is a parity argument: one of these variables must change. The cut is
//! valid for any multipliers, and is computed in integers, always rounding to the weaker side. The
//! LP solver only suggests multipliers that cancel its basic variables, so that every `t` is 0 in
//! the LP solution.

use crate::model::Model;
use crate::sparse::vector::SparseVector;

/// The inequality is multiplied by this. It has many divisors, so most cuts need no rounding.
const CUT_SCALE: i64 = 840;

/// The fixed-point scale of the coefficients before they are rounded to integers.
const PRECISION: i64 = 1 << 20;

/// A coefficient this close to an integer is rounded to it, even if that weakens the cut.
const ROUNDING_TOLERANCE: i64 = PRECISION / 1024;

/// A cut with a larger coefficient is not worth the rounding errors that it causes in the LP.
const MAX_COEFFICIENT: i64 = 1 << 13;

/// No useful cut has a larger right-hand side, and this limit keeps a surplus within `i32`.
const MAX_RHS: i128 = 1 << 25;

/// A 64-bit fixed-point number in `[0, 1)`, so that wrapping arithmetic is modulo 1.
type Fraction = u64;

/// `Σ coefficient × variable ≥ rhs`, over the variables of the model without cuts.
pub struct Cut {
    pub terms: Vec<(usize, i32)>,
    pub rhs: i32,
}

impl Cut {
    /// Appends the cut to `model` as an equation with a new *surplus* variable of cost 0.
    pub fn add_to_model(&self, model: &mut Model) {
        let (equation, mut max_activity) = (model.add_equation(self.rhs), 0);
        for &(variable, coefficient) in &self.terms {
            model.add_term(equation, variable, coefficient);
            max_activity += coefficient.max(0) * model.variables[variable].domain.upper;
        }
        let surplus = model.add_variable((max_activity - self.rhs).max(0), 0);
        model.add_term(equation, surplus, -1);
    }
}

#[derive(Default)]
pub struct GomoryGenerator {
    fractions: SparseVector<Fraction>,
    coefficients: SparseVector<i64>,
}

impl GomoryGenerator {
    /// Returns the cut from the equations combined by `multipliers`, unless it is too weak or its
    /// numbers are too large. Distances are measured from `nearest_bounds`. Every lower bound must
    /// be 0, and each variable from `first_surplus` on must be the surplus of an earlier cut.
    pub fn derive(
        &mut self,
        model: &Model,
        first_surplus: usize,
        multipliers: &[(u32, f64)],
        nearest_bounds: &[i32],
    ) -> Option<Cut> {
        let get_upper_bound = |variable: usize| i64::from(model.variables[variable].domain.upper);
        let is_at_upper = |variable: usize| nearest_bounds[variable] > 0;
        self.fractions.clear(model.variables.len());
        let mut rhs_fraction: Fraction = 0;
        for &(equation, multiplier) in multipliers {
            let multiple = ((multiplier * (1u64 << 44) as f64) as i64 as Fraction) << 20;
            let equation = &model.equations[equation as usize];
            add_multiple(&mut rhs_fraction, multiple, equation.rhs.into());
            for term in &equation.terms {
                add_multiple(self.fractions.entry(term.index()), multiple, term.coefficient.into());
            }
        }
        for (variable, fraction) in self.fractions.entries().filter(|entry| is_at_upper(entry.0)) {
            add_multiple(&mut rhs_fraction, fraction, -get_upper_bound(variable));
        }
        if rhs_fraction.min(rhs_fraction.wrapping_neg()) < Fraction::MAX / 100 {
            return None;
        }

        // Substitute `t = x` at the lower bound, and `t = upper - x` at the upper bound.
        self.coefficients.clear(first_surplus);
        let mut rhs = i128::from(CUT_SCALE * PRECISION);
        for (variable, fraction) in self.fractions.entries() {
            let coefficient = match is_at_upper(variable) {
                true => -compute_coefficient(fraction.wrapping_neg(), rhs_fraction),
                false => compute_coefficient(fraction, rhs_fraction),
            };
            rhs += i128::from(coefficient.min(0) * get_upper_bound(variable));
            if variable < first_surplus {
                *self.coefficients.entry(variable) += coefficient;
                continue;
            }
            let earlier_cut = &model.equations[model.variables[variable].terms[0].index()];
            rhs += i128::from(coefficient * i64::from(earlier_cut.rhs));
            for term in earlier_cut.terms.iter().filter(|term| term.index() != variable) {
                *self.coefficients.entry(term.index()) += coefficient * i64::from(term.coefficient);
            }
        }

        let mut terms = Vec::new();
        for (variable, precise) in self.coefficients.entries() {
            // This rounding direction does not weaken the cut at the variable's nearest bound.
            let bias = if is_at_upper(variable) {
                ROUNDING_TOLERANCE
            } else {
                PRECISION - ROUNDING_TOLERANCE
            };
            let coefficient = (precise + bias).div_euclid(PRECISION);
            rhs -=
                i128::from((precise - coefficient * PRECISION).max(0) * get_upper_bound(variable));
            if coefficient.abs() > MAX_COEFFICIENT {
                return None;
            } else if coefficient != 0 {
                terms.push((variable, coefficient as i32));
            }
        }
        let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.1.abs())).max(1);
        terms.iter_mut().for_each(|term| term.1 /= divisor);
        let rhs = -(-rhs).div_euclid(i128::from(PRECISION) * i128::from(divisor));
        (rhs.abs() <= MAX_RHS).then_some(Cut { terms, rhs: rhs as i32 })
    }
}

fn add_multiple(sum: &mut Fraction, fraction: Fraction, factor: i64) {
    *sum = sum.wrapping_add(fraction.wrapping_mul(factor as u64));
}

/// Returns `min(f / r, (1 - f) / (1 - r))` times `CUT_SCALE × PRECISION`, rounded up.
fn compute_coefficient(fraction: Fraction, rhs_fraction: Fraction) -> i64 {
    let (numerator, denominator) = match fraction <= rhs_fraction {
        true => (fraction, rhs_fraction),
        false => (fraction.wrapping_neg(), rhs_fraction.wrapping_neg()),
    };
    (u128::from(numerator) * (CUT_SCALE * PRECISION) as u128).div_ceil(denominator.into()) as i64
}

fn gcd(first: i32, second: i32) -> i32 {
    if first == 0 { second } else { gcd(second % first, first) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use itertools::Itertools;
    use rand::RngExt;

    #[test]
    fn cut_from_arbitrary_multipliers_is_valid() {
        let (mut generator, mut cut_count) = (GomoryGenerator::default(), 0);
        for TestModel { mut model, solutions, mut rng } in generate_small_models(4000) {
            let variable_count = model.variables.len();
            // Several rounds, so that surplus variables are substituted too.
            for _ in 0..4 {
                let multipliers = (0..model.equations.len() as u32)
                    .map(|index| (index, generate_extreme_float(&mut rng)));
                let multipliers = multipliers.collect_vec();
                let nearest_bounds = model
                    .collect_domains()
                    .iter()
                    .map(|domain| domain.upper * rng.random_range(0..2))
                    .collect_vec();
                let Some(cut) =
                    generator.derive(&model, variable_count, &multipliers, &nearest_bounds)
                else {
                    continue;
                };
                for (_, solution) in &solutions {
                    let activity: i32 = cut
                        .terms
                        .iter()
                        .map(|&(index, coefficient)| coefficient * solution[index])
                        .sum();
                    assert!(activity >= cut.rhs);
                }
                cut.add_to_model(&mut model);
                cut_count += 1;
            }
        }
        assert!(cut_count > 4000);
    }
}
