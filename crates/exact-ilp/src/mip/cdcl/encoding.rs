//! Encodes a model as Boolean variables (*bits*) and knapsack constraints, and decodes an
//! assignment.
//!
//! A variable uses the order encoding: bit `k` means that it exceeds its lower bound by more than
//! `k`. An equation becomes two knapsacks, one for `≤` and one for `≥`.

use super::knapsacks::{Item, Knapsacks, Weight};
use super::trail::{Literal, Trail};
use crate::mip::dual_bound::DualBound;
use crate::model::{Domain, Model};
use crate::sparse::lists::PackedLists;
use crate::sparse::vector::SparseVector;
use crate::work_limit::{MAX_STRUCTURE_BYTES, WorkCounter, WorkKind, WorkLimitReached};
use std::ops::Range;

/// The difference of two equations that share this many variables is encoded too.
const MIN_SHARED_VARIABLES: i32 = 3;

/// The objective knapsack is scaled down until its capacity fits in this many binary digits.
const CAPACITY_BITS: u32 = 28;

/// The memory that a solver needs for each knapsack item, each knapsack and each bit.
const BYTES_PER_ITEM: usize = 24;
const BYTES_PER_KNAPSACK: usize = 36;
const BYTES_PER_BIT: usize = 112;

pub struct Encoding {
    /// For each variable, its lower bound and the indexes of its bits.
    variables: Vec<(i32, Range<usize>)>,
    pub bit_count: usize,
    items: PackedLists<Item>,
    capacities: Vec<i64>,
}

impl Encoding {
    /// Encodes `model` within `domains`. The size is linear in the domain widths and quadratic in the
    /// column lengths, so it fails once `work` runs out or a solver would need too much memory.
    pub fn new(
        model: &Model,
        domains: &[Domain],
        work: &mut WorkCounter,
    ) -> Result<Encoding, WorkLimitReached> {
        let mut encoding = Encoding {
            variables: Vec::new(),
            bit_count: 0,
            items: PackedLists::default(),
            capacities: Vec::new(),
        };
        for &domain in domains {
            encoding.add_variable(domain);
            encoding.charge_items(2 * domain.width() as usize, work)?;
        }
        let mut terms = SparseVector::<i32>::default();
        let mut shared_counts = SparseVector::<i32>::default();
        for (index, equation) in model.equations.iter().enumerate() {
            shared_counts.clear(model.equations.len());
            for term in
                equation.terms.iter().filter(|term| !encoding.variables[term.index()].1.is_empty())
            {
                let column = &model.variables[term.index()].terms;
                work.charge(WorkKind::SparseEntry, column.len())?;
                let later = column.iter().filter(|term| term.index() > index);
                later.for_each(|other| *shared_counts.entry(other.index()) += 1);
            }
            // A difference is redundant, but propagates bits that neither equation does alone.
            let partners =
                shared_counts.entries().filter(|&(_, count)| count >= MIN_SHARED_VARIABLES);
            for other in partners.map(|(other, _)| Some(&model.equations[other])).chain([None]) {
                terms.clear(model.variables.len());
                equation
                    .terms
                    .iter()
                    .for_each(|term| *terms.entry(term.index()) += term.coefficient);
                let subtracted = other.into_iter().flat_map(|other| &other.terms);
                subtracted.for_each(|term| *terms.entry(term.index()) -= term.coefficient);
                let rhs = equation.rhs - other.map_or(0, |other| other.rhs);
                let old_item_count = encoding.items.stored_count();
                encoding.add_inequality(&terms, rhs, 1);
                encoding.add_inequality(&terms, rhs, -1);
                // A term that is fixed or has cancelled adds no item, but still takes work.
                let item_count = encoding.items.stored_count() - old_item_count;
                encoding.charge_items(item_count.max(terms.entries().len()), work)?;
            }
        }
        Ok(encoding)
    }

    /// Adds a knapsack that admits every solution whose objective is at most `limit`. Its weights
    /// are rounded down, so it may admit a few more. Each domain must still have the cheaper bound
    /// that it had when `dual_bound` was computed.
    pub fn add_objective_limit(&mut self, dual_bound: &DualBound, limit: i32) {
        let gap = dual_bound.compute_gap(limit);
        let shift = (i128::BITS - gap.leading_zeros()).saturating_sub(CAPACITY_BITS);
        let items =
            self.variables.iter().zip(dual_bound.reduced_costs()).flat_map(|((_, bits), &cost)| {
                let weight = (cost.abs() >> shift).min(1 << CAPACITY_BITS) as Weight;
                bits.clone().map(move |bit| (Literal::new(bit, cost > 0), weight))
            });
        self.items.push_list(items.filter(|item| item.1 > 0));
        self.capacities.push((gap >> shift) as i64);
    }

    /// Returns `None` if the knapsacks conflict before any propagation.
    pub fn take_knapsacks(&mut self, trail: &mut Trail) -> Option<Knapsacks> {
        Knapsacks::new(std::mem::take(&mut self.items), &self.capacities, trail)
    }

    /// Returns each bit's fractional value, from 0 to 1, when the variables have the values of
    /// `hint`.
    pub fn compute_bit_hints(&self, hint: impl Fn(usize) -> f64) -> impl Iterator<Item = f64> {
        self.variables.iter().enumerate().flat_map(move |(variable, (lower, bits))| {
            let units = hint(variable) - f64::from(*lower);
            (0..bits.len()).map(move |offset| (units - offset as f64).clamp(0.0, 1.0))
        })
    }

    /// Returns the domain that `trail` allows each variable.
    pub fn decode_domains(&self, trail: &Trail) -> impl Iterator<Item = Domain> {
        self.variables.iter().map(|(lower, bits)| {
            let count =
                |value| bits.clone().filter(|&bit| trail.is_true(Literal::new(bit, value))).count();
            Domain {
                lower: lower + count(true) as i32,
                upper: lower + (bits.len() - count(false)) as i32,
            }
        })
    }

    /// Charges for `item_count` new items, and checks the memory limit.
    fn charge_items(
        &self,
        item_count: usize,
        work: &mut WorkCounter,
    ) -> Result<(), WorkLimitReached> {
        work.charge(WorkKind::EncodingItem, item_count)?;
        let bytes = BYTES_PER_ITEM * self.items.stored_count()
            + BYTES_PER_KNAPSACK * self.items.len()
            + BYTES_PER_BIT * self.bit_count;
        if bytes <= MAX_STRUCTURE_BYTES { Ok(()) } else { Err(WorkLimitReached) }
    }

    fn add_variable(&mut self, domain: Domain) {
        let bits = self.bit_count..self.bit_count + domain.width() as usize;
        for bit in bits.clone().skip(1) {
            self.items.push_list([(Literal::new(bit - 1, false), 1), (Literal::new(bit, true), 1)]);
            self.capacities.push(1);
        }
        self.bit_count = bits.end;
        self.variables.push((domain.lower, bits));
    }

    /// Adds the constraint `sign × Σ terms ≤ sign × rhs`.
    fn add_inequality(&mut self, terms: &SparseVector<i32>, rhs: i32, sign: i32) {
        let mut capacity = i64::from(sign * rhs);
        let items =
            terms.entries().filter(|term| term.1 != 0).flat_map(|(variable, coefficient)| {
                let (coefficient, (lower, bits)) =
                    (sign * coefficient, self.variables[variable].clone());
                // Weights must be positive, so a negative coefficient takes the negated literal.
                let minimising_value =
                    if coefficient > 0 { lower } else { lower + bits.len() as i32 };
                capacity -= i64::from(coefficient) * i64::from(minimising_value);
                bits.map(move |bit| {
                    (Literal::new(bit, coefficient > 0), coefficient.unsigned_abs())
                })
            });
        self.items.push_list(items);
        self.capacities.push(capacity);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{build_dense_column, build_dense_row, create_work_counter, measure_work};

    #[test]
    fn charges_quadratic_work_for_dense_column() {
        let model = build_dense_column(2000);
        let work = measure_work(|work| Encoding::new(&model, &model.collect_domains(), work));
        assert!(work > 2000 * 2000, "{work}");
    }

    #[test]
    fn stops_at_memory_limit_with_work_remaining() {
        let (model, mut work) = (build_dense_row(10_000, 1), create_work_counter());
        let domains = vec![Domain { lower: 0, upper: 255 }; 10_000];
        assert!(Encoding::new(&model, &domains, &mut work).is_err() && work.remaining > 0);
    }
}
