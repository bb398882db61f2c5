//! The CDCL loop (decide, propagate, learn, restart), and failed-literal probing.

use super::SCANS_PER_VISIT;
use super::clauses::ClauseDatabase;
use super::conflict_analysis::ConflictAnalysis;
use super::encoding::Encoding;
use super::knapsacks::Knapsacks;
use super::trail::{Literal, Reason, Trail};
use super::vsids::VsidsHeap;
use crate::work_limit::{MAX_STRUCTURE_BYTES, WorkCounter, WorkKind, WorkLimitReached};
use std::mem;

/// The search restarts when the fast moving average of the LBD exceeds the slow one by this factor,
/// but at least `MIN_RESTART_INTERVAL` conflicts after the last restart.
const RESTART_MARGIN: f64 = 1.1;
const MIN_RESTART_INTERVAL: usize = 50;

/// The clause database is reduced at this size, and the limit then rises by the increment.
const INITIAL_CLAUSE_LIMIT: usize = 4000;
const CLAUSE_LIMIT_INCREMENT: usize = 200;

/// Probing stops after a pass that fixes at most one in this many unassigned bits.
const MAX_BITS_PER_FIXING: usize = 200;

pub struct CdclSolver {
    pub trail: Trail,
    /// The length of the trail's prefix that has been propagated.
    propagated_count: usize,
    knapsacks: Knapsacks,
    clauses: ClauseDatabase,
    vsids: VsidsHeap,
    analysis: ConflictAnalysis,
    /// Phase saving: for each bit its last value, which a decision tries first.
    phases: Vec<bool>,
    /// Propagation work that is not yet charged to a work counter.
    visit_count: usize,
}

impl CdclSolver {
    /// Creates a solver whose phases are `hint` rounded, and which decides the most fractional bits
    /// first. Returns `None` if the knapsacks conflict before any propagation.
    pub fn new(encoding: &mut Encoding, hint: impl Fn(usize) -> f64) -> Option<CdclSolver> {
        let mut trail = Trail::new(encoding.bit_count);
        let knapsacks = encoding.take_knapsacks(&mut trail)?;
        let (phases, fractionalities) = encoding
            .compute_bit_hints(hint)
            .map(|value| (value > 0.5, value.min(1.0 - value) as f32))
            .unzip();
        Some(CdclSolver {
            trail,
            propagated_count: 0,
            visit_count: 0,
            knapsacks,
            clauses: ClauseDatabase::new(encoding.bit_count),
            vsids: VsidsHeap::new(fractionalities),
            analysis: ConflictAnalysis::new(encoding.bit_count),
            phases,
        })
    }

    /// Assigns every bit and returns true, or returns false if the encoding is unsatisfiable.
    pub fn search(&mut self, work: &mut WorkCounter) -> Result<bool, WorkLimitReached> {
        let (mut conflict_count, mut restarted_at, mut clause_limit) = (0, 0, INITIAL_CLAUSE_LIMIT);
        let (mut fast_lbd_average, mut slow_lbd_average) = (0.0, 0.0);
        loop {
            if let Some(conflict) = self.propagate(work)? {
                if self.trail.decisions.is_empty() {
                    return Ok(false);
                }
                let lbd = f64::from(self.learn_clause(conflict, work)?);
                conflict_count += 1;
                fast_lbd_average += (lbd - fast_lbd_average) / conflict_count.min(32) as f64;
                slow_lbd_average += (lbd - slow_lbd_average) / conflict_count.min(4096) as f64;
            } else if self.clauses.len() > clause_limit
                || self.clauses.size_in_bytes() > MAX_STRUCTURE_BYTES
            {
                self.backtrack(0);
                self.clauses.reduce(&self.trail);
                clause_limit += CLAUSE_LIMIT_INCREMENT;
            } else if conflict_count >= restarted_at + MIN_RESTART_INTERVAL
                && fast_lbd_average > RESTART_MARGIN * slow_lbd_average
            {
                restarted_at = conflict_count;
                self.backtrack(0);
            } else {
                let bits = std::iter::from_fn(|| self.vsids.pop());
                let mut literals = bits.map(|bit| Literal::new(bit, self.phases[bit]));
                match literals.find(|&literal| self.trail.is_unassigned(literal)) {
                    Some(literal) => self.trail.decide(literal),
                    None => return Ok(true),
                }
            }
        }
    }

    /// Decides each literal alone, and learns from those that lead to a conflict. Returns false if
    /// that proves the encoding unsatisfiable.
    pub fn probe(&mut self, work: &mut WorkCounter) -> Result<bool, WorkLimitReached> {
        let bit_count = self.phases.len();
        let mut literals: Vec<Literal> =
            (0..2 * bit_count).map(|index| Literal::new(index / 2, index % 2 == 1)).collect();
        let mut may_be_feasible = self.propagate(work)?.is_none();
        while may_be_feasible {
            let fixed_before = self.trail.literals.len();
            // The literals that a conflict-free literal implies are conflict-free too.
            let mut is_conflict_free = vec![false; 2 * bit_count];
            for &literal in &literals {
                while may_be_feasible
                    && self.trail.is_unassigned(literal)
                    && !is_conflict_free[literal.index()]
                {
                    self.trail.decide(literal);
                    if let Some(conflict) = self.propagate(work)? {
                        self.learn_clause(conflict, work)?;
                        may_be_feasible = self.propagate(work)?.is_none();
                    } else {
                        let implied = &self.trail.literals[self.trail.decisions[0]..];
                        implied.iter().for_each(|literal| is_conflict_free[literal.index()] = true);
                        self.backtrack(0);
                    }
                }
            }
            let fixed_count = self.trail.literals.len();
            if (fixed_count - fixed_before) * MAX_BITS_PER_FIXING <= bit_count - fixed_count {
                break;
            }
            literals.reverse();
        }
        Ok(may_be_feasible)
    }

    /// Learns a clause from `conflict`, backjumps to the lowest level at which it is unit, and
    /// assigns its literal. Returns the clause's LBD.
    fn learn_clause(
        &mut self,
        conflict: Reason,
        work: &mut WorkCounter,
    ) -> Result<u32, WorkLimitReached> {
        let visit_limit = work.count_affordable(WorkKind::Propagation);
        let CdclSolver { trail, clauses, knapsacks, vsids, analysis, visit_count, .. } = self;
        let (clause, lbd) = analysis.analyse(conflict, trail, vsids, |reason, antecedents| {
            // One analysis can be quadratic in the knapsack length. Past the limit it gets no more
            // antecedents, so it ends quickly, with an invalid clause that the charge below discards.
            if *visit_count > visit_limit {
                return;
            }
            let before = antecedents.len();
            match reason {
                Reason::Decision => {}
                Reason::Clause(clause) => {
                    let negated = clauses.get_literals(clause).iter().map(|&literal| !literal);
                    antecedents.extend(negated.filter(|&antecedent| trail.is_true(antecedent)));
                }
                Reason::Knapsack(reason) => {
                    *visit_count += reason.true_count as usize / SCANS_PER_VISIT;
                    antecedents.extend(knapsacks.explain(reason));
                }
            }
            *visit_count += 2 + (antecedents.len() - before) / 2;
        });
        work.charge(WorkKind::Propagation, mem::take(&mut self.visit_count))?;
        self.backtrack(clause.get(1).map_or(0, |&latest| self.trail.get_level(latest) as usize));
        let reason =
            if clause.len() > 1 { self.clauses.add(&clause, lbd) } else { Reason::Decision };
        self.trail.assign(clause[0], reason);
        Ok(lbd)
    }

    /// Propagates the trail until a fixpoint, or until a conflict, which it returns.
    fn propagate(&mut self, work: &mut WorkCounter) -> Result<Option<Reason>, WorkLimitReached> {
        let CdclSolver { trail, knapsacks, clauses, propagated_count, visit_count, .. } = self;
        let (mut result, visit_limit) = (Ok(()), work.count_affordable(WorkKind::Propagation));
        while let Some(&literal) = trail.literals.get(*propagated_count) {
            *propagated_count += 1;
            result = knapsacks
                .propagate_true(literal, trail, visit_count)
                .and_then(|()| clauses.propagate_false(!literal, trail, visit_count));
            if result.is_err() || *visit_count > visit_limit {
                break;
            }
        }
        work.charge(WorkKind::Propagation, mem::take(visit_count))?;
        Ok(result.err())
    }

    /// Keeps the first `level` decisions.
    pub fn backtrack(&mut self, level: usize) {
        let Some(&trail_length) = self.trail.decisions.get(level) else { return };
        for &literal in &self.trail.literals[trail_length..self.propagated_count] {
            self.knapsacks.undo_true(literal);
        }
        for &literal in &self.trail.literals[trail_length..] {
            self.phases[literal.bit()] = literal.value();
            self.vsids.insert(literal.bit());
        }
        self.visit_count += 2 * (self.trail.literals.len() - trail_length);
        self.propagated_count = trail_length;
        self.trail.truncate(level);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Model;
    use crate::testing::{TestRng, build_dense_row, create_work_counter};
    use rand::{RngExt, SeedableRng};

    /// Returns a model of binary variables that takes thousands of conflicts, and one solution.
    fn generate_planted_model(seed: u64) -> (Model, Vec<bool>) {
        let (mut rng, mut model) = (TestRng::seed_from_u64(seed), Model::default());
        let solution: Vec<bool> = (0..100).map(|_| rng.random()).collect();
        solution.iter().for_each(|_| _ = model.add_variable(1, 1));
        for _ in 0..40 {
            let terms: Vec<usize> = (0..100).filter(|_| rng.random_ratio(1, 10)).collect();
            let equation =
                model.add_equation(terms.iter().filter(|&&index| solution[index]).count() as i32);
            terms.iter().for_each(|&variable| model.add_term(equation, variable, 1));
        }
        (model, solution)
    }

    #[test]
    fn learned_clauses_exclude_no_solution() {
        let (mut work, mut max_clause_count) = (create_work_counter(), 0);
        for (model, solution) in (0..8).map(generate_planted_model) {
            let mut encoding =
                Encoding::new(&model, &model.collect_domains(), &mut work).ok().unwrap();
            let mut solver = CdclSolver::new(&mut encoding, |_| 0.0).unwrap();
            assert_eq!(solver.search(&mut work).ok(), Some(true));
            let is_satisfied = |literal: &Literal| solution[literal.bit()] == literal.value();
            for clause in 0..solver.clauses.len() as u32 {
                assert!(solver.clauses.get_literals(clause).iter().any(is_satisfied));
            }
            max_clause_count = max_clause_count.max(solver.clauses.len());
        }
        let total_work = create_work_counter().remaining - work.remaining;
        assert!(
            max_clause_count > INITIAL_CLAUSE_LIMIT && total_work < 480_000_000,
            "{max_clause_count} {total_work}"
        );
    }

    /// Each true literal implies 1,999 others, so one pass takes millions of visits.
    #[test]
    fn probing_stops_within_a_pass() {
        let model = build_dense_row(2000, 1);
        let encoding = Encoding::new(&model, &model.collect_domains(), &mut create_work_counter());
        let mut solver = CdclSolver::new(&mut encoding.ok().unwrap(), |_| 0.0).unwrap();
        assert!(solver.probe(&mut WorkCounter::new(1000)).is_err());
        assert!(solver.propagated_count < 200 && solver.trail.decisions.len() == 1);
    }
}
