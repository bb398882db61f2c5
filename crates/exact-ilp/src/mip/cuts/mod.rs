//! The cutting-plane loop: separation, cut selection, and removal of inactive cuts.
//!
//! Floating point only selects cuts. [`gomory`] derives each one in integer arithmetic.

mod gomory;
mod zero_half;

use self::gomory::{Cut, GomoryGenerator};
use crate::lp::interface::CuttingPlaneLp;
use crate::mip::bounds::ObjectiveBounds;
use crate::mip::branch_and_bound::BranchAndBound;
use crate::model::{Domain, Model};
use crate::sparse::vector::SparseVector;
use crate::work_limit::{MAX_STRUCTURE_BYTES, WorkCounter, WorkKind, WorkLimitReached};

/// The loop stops once `STALL_ROUNDS` rounds together have raised the dual bound by less than
/// `MIN_BOUND_GAIN`.
const STALL_ROUNDS: usize = 3;
const MIN_BOUND_GAIN: f64 = 0.02;
const MAX_ROUNDS: usize = 30;

/// A round aggregates tableau rows until they total this many times the model's term count.
const MAX_AGGREGATED_TERMS_RATIO: usize = 8;

/// A cut needs this efficacy, and at most `MAX_TERMS` terms. A denser cut slows each later pivot by
/// more than it saves.
const MIN_EFFICACY: f64 = 0.02;
const MAX_TERMS: usize = 200;

/// Of two cuts whose normals have a larger cosine than this, only the more efficacious is added.
const MAX_PARALLELISM: f64 = 0.7;

/// Removing cuts requires a refactorisation. So inactive cuts, whose surplus is basic, stay until
/// there is one per this many equations.
const EQUATIONS_PER_INACTIVE_CUT: usize = 50;

/// The cuts of a pool have at most this many terms. Each is stored in the pool, the model and the LP.
const MAX_POOL_TERMS: usize = MAX_STRUCTURE_BYTES / 48;

/// Adds cuts to `model` while they raise the dual bound. Every lower bound in `model` must be 0.
pub fn run_cut_loop(
    search: &mut BranchAndBound<impl CuttingPlaneLp>,
    model: &mut Model,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) -> Result<(), WorkLimitReached> {
    let (equation_count, variable_count) = (model.equations.len(), model.variables.len());
    let mut pool = CutPool { equation_count, variable_count, ..CutPool::default() };
    let mut bound_history = Vec::new();
    while !bounds.is_gap_closed() {
        search.solve_root_lp(model, bounds, work)?;
        let bound = search.get_fractional_bound();
        let has_stalled = bound_history
            .iter()
            .nth_back(STALL_ROUNDS - 1)
            .is_some_and(|old| bound < old + MIN_BOUND_GAIN);
        bound_history.push(bound);
        if bounds.is_gap_closed() {
            break;
        }
        let is_last = has_stalled || bound_history.len() > MAX_ROUNDS;
        let new_cuts =
            if is_last { Vec::new() } else { pool.separate(model, &mut search.lp, work)? };
        let is_last = new_cuts.is_empty();
        pool.update_model(model, &mut search.lp, new_cuts, work)?;
        work.charge(WorkKind::Term, 5 * model.term_count)?;
        if is_last {
            break;
        }
    }
    Ok(())
}

#[derive(Default)]
struct CutPool {
    /// The size of the model without cuts.
    equation_count: usize,
    variable_count: usize,
    /// The cuts in the model, in order.
    in_model: Vec<Cut>,
    /// Cuts that were removed from the model, and may be violated again.
    removed: Vec<Cut>,
    generator: GomoryGenerator,
}

impl CutPool {
    /// Returns cuts that the LP solution violates: removed cuts, zero-half cuts, and Gomory cuts
    /// from tableau rows.
    fn separate(
        &mut self,
        model: &Model,
        lp: &mut impl CuttingPlaneLp,
        work: &mut WorkCounter,
    ) -> Result<Vec<Cut>, WorkLimitReached> {
        let values: Vec<f64> =
            (0..model.variables.len()).map(|variable| lp.get_primal_value(variable)).collect();
        let find_nearest_bound = |(domain, value): (Domain, &f64)| {
            if 2.0 * value > domain.upper.into() { domain.upper } else { 0 }
        };
        let nearest_bounds: Vec<i32> =
            model.collect_domains().into_iter().zip(&values).map(find_nearest_bound).collect();
        let is_efficacious = |cut: &Cut| compute_efficacy(cut, &values) > MIN_EFFICACY;
        let mut candidates: Vec<Cut> =
            self.removed.extract_if(.., |cut| is_efficacious(cut)).collect();
        let combinations = zero_half::find_odd_combinations(
            model,
            self.equation_count,
            &values[..self.variable_count],
            &nearest_bounds,
            work,
        )?;
        let stored = candidates.iter().chain(&self.removed).chain(&self.in_model);
        let mut pool_terms: usize = stored.map(|cut| cut.terms.len()).sum();
        let mut derive = |multipliers: &[(u32, f64)]| {
            let cut =
                self.generator.derive(model, self.variable_count, multipliers, &nearest_bounds);
            let max_terms = MAX_TERMS.min(MAX_POOL_TERMS.saturating_sub(pool_terms));
            if let Some(cut) = cut.filter(|cut| cut.terms.len() <= max_terms && is_efficacious(cut))
            {
                pool_terms += cut.terms.len();
                candidates.push(cut);
            }
            let term_count: usize =
                multipliers.iter().map(|entry| model.equations[entry.0 as usize].terms.len()).sum();
            work.charge(WorkKind::Term, 50 + 4 * term_count).map(|()| term_count)
        };
        for combination in combinations {
            derive(&combination.iter().map(|&equation| (equation, 0.5)).collect::<Vec<_>>())?;
        }

        let compute_fractionality =
            |variable: usize| (values[variable] - values[variable].round()).abs();
        let mut fractional_variables: Vec<usize> = (0..self.variable_count)
            .filter(|&variable| compute_fractionality(variable) > 0.01)
            .collect();
        fractional_variables.sort_by_cached_key(|&variable| {
            (lp.get_edge_weight(variable) / compute_fractionality(variable)).to_bits()
        });
        let (mut row, mut aggregated_terms) = (Vec::new(), 0);
        for variable in fractional_variables {
            lp.compute_inverse_row(variable, &mut row);
            aggregated_terms += derive(&row)?;
            if aggregated_terms > MAX_AGGREGATED_TERMS_RATIO * model.term_count {
                break;
            }
        }
        candidates
            .sort_by_cached_key(|cut| std::cmp::Reverse(compute_efficacy(cut, &values).to_bits()));
        filter_parallel_cuts(candidates, self.variable_count, work)
    }

    /// Adds `new_cuts`, and removes the inactive cuts if there are many.
    fn update_model(
        &mut self,
        model: &mut Model,
        lp: &mut impl CuttingPlaneLp,
        new_cuts: Vec<Cut>,
        work: &mut WorkCounter,
    ) -> Result<(), WorkLimitReached> {
        let surpluses = self.variable_count..model.variables.len();
        let is_kept: Vec<bool> = surpluses.map(|surplus| !lp.is_basic(surplus)).collect();
        let inactive_count = is_kept.iter().filter(|&&is_kept| !is_kept).count();
        if inactive_count * EQUATIONS_PER_INACTIVE_CUT <= self.equation_count {
            new_cuts.iter().for_each(|cut| cut.add_to_model(model));
            self.in_model.extend(new_cuts);
            return lp.add_cuts(model, work);
        }
        let mut keep_flags = is_kept.iter();
        self.removed.extend(self.in_model.extract_if(.., |_| keep_flags.next() == Some(&false)));
        self.in_model.extend(new_cuts);
        model.truncate(self.equation_count, self.variable_count);
        self.in_model.iter().for_each(|cut| cut.add_to_model(model));
        lp.remove_cuts(model, &is_kept, work)
    }
}

/// Keeps the cuts that are not nearly parallel to an earlier kept cut.
fn filter_parallel_cuts(
    cuts: Vec<Cut>,
    variable_count: usize,
    work: &mut WorkCounter,
) -> Result<Vec<Cut>, WorkLimitReached> {
    // For each variable, the kept cuts that contain it, and its component of their unit normal.
    let mut columns: Vec<Vec<(usize, f64)>> = vec![Vec::new(); variable_count];
    let (mut cosines, mut kept) = (SparseVector::<f64>::default(), Vec::new());
    for cut in cuts {
        let norm = compute_norm(&cut);
        let direction = cut
            .terms
            .iter()
            .map(|&(variable, coefficient)| (variable, f64::from(coefficient) / norm));
        cosines.clear(kept.len());
        for (variable, component) in direction.clone() {
            work.charge(WorkKind::SparseEntry, columns[variable].len() / 2)?;
            columns[variable].iter().for_each(|&(other, other_component)| {
                *cosines.entry(other) += component * other_component
            });
        }
        if cosines.entries().all(|(_, cosine)| cosine <= MAX_PARALLELISM) {
            direction
                .for_each(|(variable, component)| columns[variable].push((kept.len(), component)));
            kept.push(cut);
        }
    }
    Ok(kept)
}

/// Returns the Euclidean distance by which `values` violate `cut`.
fn compute_efficacy(cut: &Cut, values: &[f64]) -> f64 {
    let activity: f64 =
        cut.terms.iter().map(|&(index, coefficient)| f64::from(coefficient) * values[index]).sum();
    (f64::from(cut.rhs) - activity) / compute_norm(cut)
}

fn compute_norm(cut: &Cut) -> f64 {
    cut.terms.iter().map(|term| f64::from(term.1).powi(2)).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lp::RevisedSimplex;
    use crate::mip::testing::generate_solved_lattices;
    use crate::testing::*;

    /// Three binary variables in three equations `x + y + slack = 1`. Each slack costs 1.
    fn build_odd_cycle() -> Model {
        let mut model = Model::default();
        (0..6).for_each(|variable| _ = model.add_variable(1, variable / 3));
        for side in 0..3 {
            let equation = model.add_equation(1);
            [side, (side + 1) % 3, 3 + side]
                .into_iter()
                .for_each(|variable| model.add_term(equation, variable, 1));
        }
        model
    }

    #[test]
    fn odd_cycle_yields_zero_half_cut() {
        let (model, values) = (build_odd_cycle(), [0.5, 0.5, 0.5, 0.0, 0.0, 0.0]);
        let combinations = zero_half::find_odd_combinations(
            &model,
            3,
            &values,
            &[0; 6],
            &mut create_work_counter(),
        );
        assert_eq!(combinations.ok(), Some(vec![vec![0, 1, 2]]));
        let halves = [(0, 0.5), (1, 0.5), (2, 0.5)];
        let cut = GomoryGenerator::default().derive(&model, 6, &halves, &[0; 6]).unwrap();
        assert_eq!((cut.terms, cut.rhs), (vec![(3, 1), (4, 1), (5, 1)], 1));
    }

    #[test]
    fn cuts_close_most_of_the_root_gap() {
        let (mut gap_before, mut gap_after) = (0, 0);
        let small = generate_small_models(500)
            .map(|case| (case.model, case.solutions.first().map(|optimum| optimum.0)));
        for (mut model, optimum) in small
            .chain(generate_solved_lattices(100))
            .filter_map(|(model, optimum)| Some((model, optimum?)))
        {
            let (mut search, mut bounds) =
                (BranchAndBound::<RevisedSimplex>::default(), create_bounds(&model));
            search.load(&model);
            gap_before += optimum
                - search
                    .solve_root_lp(&model, &mut bounds, &mut create_work_counter())
                    .ok()
                    .unwrap();
            assert!(
                run_cut_loop(&mut search, &mut model, &mut bounds, &mut create_work_counter())
                    .is_ok()
            );
            assert!(bounds.dual_bound <= optimum);
            gap_after += optimum - bounds.dual_bound;
        }
        assert!(
            gap_before >= 250 && gap_after <= 20,
            "gap {gap_before} before cuts, {gap_after} after"
        );
    }

    #[test]
    fn charges_quadratic_work_for_cuts_that_share_a_variable() {
        let cuts = (1..=1000).map(|own| Cut { terms: vec![(0, 1), (own, 1)], rhs: 1 }).collect();
        let work = measure_work(|work| filter_parallel_cuts(cuts, 1001, work));
        assert!(work > 1000 * 1000 / 2, "{work}");
    }

    #[test]
    fn zero_half_elimination_stops_at_work_limit() {
        let (model, mut work) = (build_dense_column(1000), WorkCounter::new(1000));
        let (values, bounds) = ([0.5; 1001], [0; 1001]);
        assert!(
            zero_half::find_odd_combinations(&model, 1000, &values, &bounds, &mut work).is_err()
        );
    }
}
