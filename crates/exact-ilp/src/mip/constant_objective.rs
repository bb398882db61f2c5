//! Detects a constant objective: every solution has the same sum, as when a subset of the equations
//! contains each variable exactly once.
//!
//! The objective is then a linear combination of the equations. The simplex method needs many
//! pivots to find it, but singleton elimination is fast: a variable in only one equation determines
//! that equation's dual, which may leave another variable with only one unknown dual, and so on.

use crate::model::Model;

/// Returns duals that make every reduced cost 0, if elimination finds them. The caller must verify
/// their bound.
pub fn find_duals(model: &Model) -> Option<Vec<f64>> {
    let mut duals: Vec<Option<f64>> = vec![None; model.equations.len()];
    let mut reduced_costs: Vec<f64> =
        model.variables.iter().map(|variable| variable.cost.into()).collect();
    let mut unknown_counts: Vec<usize> =
        model.variables.iter().map(|variable| variable.terms.len()).collect();
    let mut singletons: Vec<usize> =
        (0..unknown_counts.len()).filter(|&variable| unknown_counts[variable] == 1).collect();
    while let Some(variable) = singletons.pop() {
        let mut terms = model.variables[variable].terms.iter();
        let Some(pivot) = terms.find(|term| duals[term.index()].is_none()) else { continue };
        let dual = reduced_costs[variable] / f64::from(pivot.coefficient);
        duals[pivot.index()] = Some(dual);
        for term in &model.equations[pivot.index()].terms {
            reduced_costs[term.index()] -= dual * f64::from(term.coefficient);
            unknown_counts[term.index()] -= 1;
            match unknown_counts[term.index()] {
                0 if reduced_costs[term.index()] != 0.0 => return None,
                1 => singletons.push(term.index()),
                _ => {}
            }
        }
    }
    let duals = duals.into_iter().map(Option::unwrap_or_default);
    reduced_costs.iter().all(|&cost| cost == 0.0).then(|| duals.collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mip::dual_bound::DualBound;
    use crate::testing::*;
    use rand::SeedableRng;

    #[test]
    fn duals_prove_constant_objective() {
        let mut detected_count = 0;
        for side in 4..20 {
            // Unless the side is a multiple of 3, some of the windows tile the lattice.
            let mut model =
                generate_striped_lattice((side, side), 3, &mut TestRng::seed_from_u64(0));
            model.equations.iter_mut().for_each(|equation| equation.rhs = 1);
            if let Some(duals) = find_duals(&model) {
                assert_eq!(
                    DualBound::default().compute_bound(&model, &duals) as usize,
                    side.div_ceil(3).pow(2)
                );
                detected_count += 1;
            }
        }
        assert_eq!(detected_count, 11);
    }
}
