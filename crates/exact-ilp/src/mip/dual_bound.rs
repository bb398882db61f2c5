//! Safe dual bounds, Farkas proofs and reduced-cost tightening, in fixed-point arithmetic.
//!
//! Give each equation any dual value, and let a variable's *reduced cost* be its cost minus the sum
//! of its coefficients times those duals. Then for every solution,
//!
//! ```text
//! objective = Σ dual × rhs + Σ reduced cost × value
//! ```
//!
//! and setting each variable to its cheaper bound gives a lower bound on the objective. That holds
//! for any duals, so they may come from floating point: inaccurate ones only weaken the bound.

use crate::model::{Domain, Model};

/// The fixed-point representation of 1. Duals have 64 bits and coefficients 32, so no sum
/// overflows.
const SCALE: i128 = 1 << 32;

#[derive(Default)]
pub struct DualBound {
    reduced_costs: Vec<i128>,
    value: i128,
}

impl DualBound {
    /// Returns a lower bound on the objective of every solution within the current domains.
    pub fn compute_bound(&mut self, model: &Model, duals: &[f64]) -> i32 {
        self.evaluate(model, duals, SCALE);
        ((self.value + SCALE - 1) / SCALE).clamp(0, i32::MAX.into()) as i32
    }

    /// Whether `duals` prove that no solution lies within the current domains. With zero costs
    /// every objective would be 0, so a positive bound proves infeasibility.
    pub fn is_farkas_proof(&mut self, model: &Model, duals: &[f64]) -> bool {
        self.evaluate(model, duals, 0);
        self.value > 0
    }

    /// Returns the part of `domain` in which `variable` keeps the bound at most `limit`, or `None`
    /// if that is all of it. The last `compute_bound` must have returned at most `limit`.
    pub fn tighten_by_reduced_cost(
        &self,
        variable: usize,
        domain: Domain,
        limit: i32,
    ) -> Option<Domain> {
        let (cost, gap) = (self.reduced_costs[variable], self.compute_gap(limit));
        if cost.abs() * i128::from(domain.width()) <= gap {
            return None;
        }
        let max_distance = (gap / cost.abs()) as i32;
        if cost > 0 {
            Some(Domain { upper: domain.lower + max_distance, ..domain })
        } else {
            Some(Domain { lower: domain.upper - max_distance, ..domain })
        }
    }

    /// Returns `limit` minus the bound, in fixed point. A solution's objective is at most `limit`
    /// exactly when `Σ |reduced cost| × distance from the cheaper bound` is at most this gap.
    pub fn compute_gap(&self, limit: i32) -> i128 {
        i128::from(limit) * SCALE - self.value
    }

    fn evaluate(&mut self, model: &Model, duals: &[f64], cost_scale: i128) {
        self.reduced_costs.clear();
        self.reduced_costs
            .extend(model.variables.iter().map(|variable| i128::from(variable.cost) * cost_scale));
        self.value = 0;
        for (equation, &dual) in model.equations.iter().zip(duals) {
            let dual = i128::from((dual * SCALE as f64) as i64);
            self.value += dual * i128::from(equation.rhs);
            for term in &equation.terms {
                self.reduced_costs[term.index()] -= dual * i128::from(term.coefficient);
            }
        }
        for (variable, &cost) in model.variables.iter().zip(&self.reduced_costs) {
            let cheaper_bound =
                if cost > 0 { variable.domain.lower } else { variable.domain.upper };
            self.value += cost * i128::from(cheaper_bound);
        }
    }
}

/// Used only by the methods for large models.
#[cfg(feature = "large")]
impl DualBound {
    /// Returns every variable's domain after [`DualBound::tighten_by_reduced_cost`].
    pub fn tighten_domains(&self, model: &Model, limit: i32) -> Vec<Domain> {
        let domains = model.variables.iter().map(|variable| variable.domain).enumerate();
        domains
            .map(|(index, domain)| {
                self.tighten_by_reduced_cost(index, domain, limit).unwrap_or(domain)
            })
            .collect()
    }

    pub fn reduced_costs(&self) -> &[i128] {
        &self.reduced_costs
    }

    /// The bound before rounding up. It is used only to decide whether more work is worthwhile.
    pub fn get_fractional_bound(&self) -> f64 {
        self.value as f64 / SCALE as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use itertools::Itertools;

    #[test]
    fn arbitrary_duals_exclude_no_solution() {
        let (mut bound, mut tightening_count) = (DualBound::default(), 0);
        for mut case in generate_small_models(5000).filter(|case| !case.solutions.is_empty()) {
            let model = &case.model;
            let rng = &mut case.rng;
            let duals =
                model.equations.iter().map(|_| generate_extreme_float(rng) / 4.0).collect_vec();
            assert!(!bound.is_farkas_proof(model, &duals));
            let dual_bound = bound.compute_bound(model, &duals);
            for (objective, solution) in &case.solutions {
                assert!(dual_bound <= *objective);
                for (index, variable) in model.variables.iter().enumerate() {
                    if let Some(domain) =
                        bound.tighten_by_reduced_cost(index, variable.domain, *objective)
                    {
                        assert!(domain.contains(solution[index]));
                        tightening_count += 1;
                    }
                }
            }
        }
        assert!(tightening_count > 1000);
    }

    /// `x + 4 y = rhs`, with both variables in `0..=9`.
    fn build_one_equation_model(rhs: i32) -> Model {
        let mut model = Model::default();
        let equation = model.add_equation(rhs);
        for coefficient in [1, 4] {
            let variable = model.add_variable(9, 1);
            model.add_term(equation, variable, coefficient);
        }
        model
    }

    #[test]
    fn optimal_duals_give_tight_bounds_and_domains() {
        let (model, mut bound) = (build_one_equation_model(9), DualBound::default());
        let tighten = |bound: &DualBound, variable, limit| {
            bound
                .tighten_by_reduced_cost(variable, Domain { lower: 0, upper: 9 }, limit)
                .map(|domain| (domain.lower, domain.upper))
        };
        // The objective is 9/4 + 3/4 x.
        assert_eq!(bound.compute_bound(&model, &[0.25]), 3);
        assert_eq!(
            [3, 6, 9].map(|limit| tighten(&bound, 0, limit)),
            [Some((0, 1)), Some((0, 5)), None]
        );
        // It is also 9 - 3 y.
        assert_eq!(bound.compute_bound(&model, &[1.0]), 0);
        assert_eq!(tighten(&bound, 1, 3), Some((2, 9)));
        assert_eq!(bound.compute_bound(&build_one_equation_model(8), &[0.25]), 2);
        assert_eq!(
            [45, 46].map(|rhs| bound.is_farkas_proof(&build_one_equation_model(rhs), &[1.0])),
            [false, true]
        );
    }
}
