//! Separation of zero-half cuts: sums of equations whose parity the rounded LP solution violates.
//!
//! The parity of a sum of equations depends only on the variables with an odd coefficient. If the
//! rounded LP solution gives the wrong parity, one of those must change. That cuts off the LP
//! solution if their total distance from their rounded values is below 1. Gaussian elimination
//! modulo 2 searches for such sums, and cancels the most fractional variables first.

use crate::model::Model;
use crate::work_limit::{MAX_STRUCTURE_BYTES, WorkCounter, WorkKind, WorkLimitReached};
use itertools::Itertools;

/// A sum of more equations gives a cut that is too dense to be useful.
const MAX_EQUATIONS: usize = 200;

/// A total distance below 1 gives a violated cut, but close to 1 the violation is negligible.
const MAX_DISTANCE: f64 = 0.9;

/// A sum of equations modulo 2.
struct Combination {
    equations: Vec<u32>,
    /// The ranks of the fractional variables whose coefficient is odd. Both lists are sorted.
    odd_ranks: Vec<u32>,
    has_odd_residual: bool,
}

/// Returns subsets of the first `equation_count` equations whose sum is likely to give a cut.
/// `nearest_bounds` has each variable's bound that is nearest to its LP value in `values`.
pub fn find_odd_combinations(
    model: &Model,
    equation_count: usize,
    values: &[f64],
    nearest_bounds: &[i32],
    work: &mut WorkCounter,
) -> Result<Vec<Vec<u32>>, WorkLimitReached> {
    let compute_distance =
        |variable: usize| (values[variable] - f64::from(nearest_bounds[variable])).abs();
    let mut ranked =
        (0..values.len()).filter(|&variable| compute_distance(variable) > 1e-6).collect_vec();
    ranked.sort_by_key(|&variable| std::cmp::Reverse(compute_distance(variable).to_bits()));
    let mut ranks = vec![None; values.len()];
    (0..).zip(&ranked).for_each(|(rank, &variable)| ranks[variable] = Some(rank));

    let mut results = Vec::new();
    // The combinations, indexed by their first odd rank.
    let mut buckets: Vec<Vec<Combination>> = ranked.iter().map(|_| Vec::new()).collect();
    let mut insert = |combination: Combination, buckets: &mut [Vec<Combination>]| {
        let total_distance: f64 =
            combination.odd_ranks.iter().map(|&rank| compute_distance(ranked[rank as usize])).sum();
        if combination.has_odd_residual && total_distance < MAX_DISTANCE {
            results.push(combination.equations.clone());
        }
        if let Some(&first) =
            combination.odd_ranks.first().filter(|_| combination.equations.len() <= MAX_EQUATIONS)
        {
            buckets[first as usize].push(combination);
        }
    };
    for (index, equation) in (0..).zip(&model.equations[..equation_count]) {
        let odd_terms = equation.terms.iter().filter(|term| term.coefficient % 2 != 0);
        let odd_ranks = odd_terms.filter_map(|term| ranks[term.index()]).sorted().collect_vec();
        if !odd_ranks.is_empty() {
            let has_odd_residual =
                (equation.compute_activity(nearest_bounds) - i64::from(equation.rhs)) % 2 != 0;
            insert(
                Combination { equations: vec![index], odd_ranks, has_odd_residual },
                &mut buckets,
            );
        }
    }
    // Fill-in can be quadratic. The total of all merges bounds the memory, even with the copies in
    // `results` and the spare capacity.
    let mut merged_bytes = 0;
    'elimination: for rank in 0..ranked.len() {
        let mut combinations = std::mem::take(&mut buckets[rank]);
        let Some(shortest) = combinations.iter().position_min_by_key(|combination| {
            combination.odd_ranks.len() + combination.equations.len()
        }) else {
            continue;
        };
        let pivot = combinations.swap_remove(shortest);
        for combination in combinations {
            let equations = compute_symmetric_difference(&combination.equations, &pivot.equations);
            let odd_ranks = compute_symmetric_difference(&combination.odd_ranks, &pivot.odd_ranks);
            work.charge(
                WorkKind::SparseEntry,
                combination.odd_ranks.len() + pivot.odd_ranks.len() + equations.len(),
            )?;
            merged_bytes += 2 * size_of::<u32>() * (equations.len() + odd_ranks.len());
            if merged_bytes > MAX_STRUCTURE_BYTES {
                break 'elimination;
            }
            insert(
                Combination {
                    equations,
                    odd_ranks,
                    has_odd_residual: combination.has_odd_residual != pivot.has_odd_residual,
                },
                &mut buckets,
            );
        }
    }
    Ok(results)
}

fn compute_symmetric_difference(first: &[u32], second: &[u32]) -> Vec<u32> {
    let merged = first.iter().merge_join_by(second, |first, second| first.cmp(second));
    merged.filter(|either| !either.is_both()).map(|either| *either.into_left()).collect()
}
