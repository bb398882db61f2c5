//! Knapsack (pseudo-Boolean) constraints: the weights of the true literals sum to at most a
//! capacity.
//!
//! Each tracks its slack, the unused capacity. A literal whose weight exceeds the slack must be
//! false.

use super::trail::{KnapsackReason, Literal, Reason, Trail};
use crate::sparse::lists::PackedLists;

pub type Weight = u32;

/// A literal and its weight.
pub type Item = (Literal, Weight);

#[derive(Clone, Copy)]
struct KnapsackState {
    slack: i32,
    max_weight: i32,
    /// The knapsack's true literals are `true_items[true_start..true_end]`.
    true_start: u32,
    true_end: u32,
}

pub struct Knapsacks {
    /// For each knapsack, its items by descending weight.
    items: PackedLists<Item>,
    /// For each literal, its knapsacks and its weights in them.
    occurrences: PackedLists<(u32, Weight)>,
    states: Vec<KnapsackState>,
    true_items: Vec<Item>,
}

impl Knapsacks {
    /// Also assigns false to each literal whose weight exceeds a capacity. Returns `None` on a
    /// conflict.
    pub fn new(
        mut items: PackedLists<Item>,
        capacities: &[i64],
        trail: &mut Trail,
    ) -> Option<Knapsacks> {
        let (mut states, mut item_count) = (Vec::new(), 0);
        for (index, &capacity) in capacities.iter().enumerate() {
            let slack = Some(capacity.min(i32::MAX.into())).filter(|&slack| slack >= 0)? as i32;
            let items = &mut items[index];
            items.sort_unstable_by_key(|item| !item.1);
            for &(literal, _) in items.iter().take_while(|item| item.1 as i32 > slack) {
                if trail.is_true(literal) {
                    return None;
                } else if trail.is_unassigned(literal) {
                    trail.assign(!literal, Reason::Decision);
                }
            }
            let max_weight = items.first().map_or(0, |item| item.1 as i32);
            states.push(KnapsackState {
                slack,
                max_weight,
                true_start: item_count,
                true_end: item_count,
            });
            item_count += items.len() as u32;
        }
        let mut occurrences = PackedLists::default();
        let to_occurrence =
            |(literal, weight): Item, index| (literal.index(), (index as u32, weight));
        occurrences.transpose_from(&items, 2 * trail.assignments.len(), to_occurrence);
        Some(Knapsacks {
            items,
            occurrences,
            states,
            true_items: vec![Item::default(); item_count as usize],
        })
    }

    /// Propagates the assignment of true to `literal`. Fails with a knapsack whose capacity is
    /// exceeded.
    #[inline]
    pub fn propagate_true(
        &mut self,
        literal: Literal,
        trail: &mut Trail,
        visit_count: &mut usize,
    ) -> Result<(), Reason> {
        let mut result = Ok(());
        *visit_count += self.occurrences[literal.index()].len();
        for &(index, weight) in &self.occurrences[literal.index()] {
            let state = &mut self.states[index as usize];
            self.true_items[state.true_end as usize] = (literal, weight);
            state.true_end += 1;
            state.slack -= weight as i32;
            if state.slack < state.max_weight && result.is_ok() {
                let (slack, true_count) = (state.slack, state.true_end - state.true_start);
                let create_reason = |weight: i32| {
                    let excess = (weight - slack - 1) as u32;
                    Reason::Knapsack(KnapsackReason { knapsack: index, true_count, excess })
                };
                if slack < 0 {
                    result = Err(create_reason(0));
                    continue;
                }
                let items = self.items[index as usize].iter();
                let mut scanned_count = 0;
                for &(other, weight) in items.take_while(|item| item.1 as i32 > slack) {
                    scanned_count += 1;
                    if trail.is_unassigned(other) {
                        trail.assign(!other, create_reason(weight as i32));
                    }
                }
                *visit_count += scanned_count / 4;
            }
        }
        result
    }

    /// Reverts `propagate_true` for `literal`.
    #[inline]
    pub fn undo_true(&mut self, literal: Literal) {
        for &(index, weight) in &self.occurrences[literal.index()] {
            let state = &mut self.states[index as usize];
            state.true_end -= 1;
            state.slack += weight as i32;
        }
    }

    /// Returns the antecedents of `reason`. The latest literals are omitted while their weights fit
    /// in its `excess`.
    #[inline]
    pub fn explain(&self, reason: KnapsackReason) -> impl Iterator<Item = Literal> {
        let KnapsackReason { knapsack, true_count, mut excess } = reason;
        let first = self.states[knapsack as usize].true_start as usize;
        self.true_items[first..first + true_count as usize].iter().rev().filter_map(
            move |&(literal, weight)| {
                let new_excess = excess.checked_sub(weight);
                excess = new_excess.unwrap_or(excess);
                new_excess.is_none().then_some(literal)
            },
        )
    }
}
