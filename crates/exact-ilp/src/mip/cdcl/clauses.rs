//! The learned clauses, propagated with two watched literals.
//!
//! A clause implies nothing while two of its literals are not false. So it *watches* its first two,
//! and is visited only when one of them becomes false.

use super::SCANS_PER_VISIT;
use super::trail::{Literal, Reason, Trail};
use crate::sparse::lists::PackedLists;
use std::mem;

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another literal of the clause. If it is true, the clause need not be read.
    blocker: Literal,
}

pub struct ClauseDatabase {
    literals: PackedLists<Literal>,
    /// For each clause, its literal block distance when it was learned. Lower is more useful.
    lbds: Vec<u32>,
    /// Indexed by literal.
    watches: Vec<Vec<Watch>>,
}

impl ClauseDatabase {
    pub fn new(bit_count: usize) -> ClauseDatabase {
        ClauseDatabase {
            literals: PackedLists::default(),
            lbds: Vec::new(),
            watches: vec![Vec::new(); 2 * bit_count],
        }
    }

    pub fn len(&self) -> usize {
        self.lbds.len()
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of::<Literal>() * self.literals.stored_count()
    }

    pub fn get_literals(&self, clause: u32) -> &[Literal] {
        &self.literals[clause as usize]
    }

    /// Adds a clause of two literals or more.
    pub fn add(&mut self, literals: &[Literal], lbd: u32) -> Reason {
        let clause = self.len() as u32;
        self.watches[literals[0].index()].push(Watch { clause, blocker: literals[1] });
        self.watches[literals[1].index()].push(Watch { clause, blocker: literals[0] });
        self.literals.push_list(literals.iter().copied());
        self.lbds.push(lbd);
        Reason::Clause(clause)
    }

    /// Runs unit propagation after `literal` became false. Fails with a clause whose literals are
    /// all false.
    #[inline]
    pub fn propagate_false(
        &mut self,
        literal: Literal,
        trail: &mut Trail,
        visit_count: &mut usize,
    ) -> Result<(), Reason> {
        let mut watches = mem::take(&mut self.watches[literal.index()]);
        let mut result = Ok(());
        *visit_count += watches.len();
        watches.retain_mut(|watch| {
            if trail.is_true(watch.blocker) || result.is_err() {
                return true;
            }
            *visit_count += 3;
            let clause = &mut self.literals[watch.clause as usize];
            if clause[0] == literal {
                clause.swap(0, 1);
            }
            watch.blocker = clause[0];
            if trail.is_true(clause[0]) {
                return true;
            }
            let replacement = clause[2..].iter().position(|&other| !trail.is_false(other));
            *visit_count += replacement.unwrap_or(clause.len()) / SCANS_PER_VISIT;
            if let Some(other) = replacement {
                clause.swap(1, 2 + other);
                self.watches[clause[1].index()].push(*watch);
                return false;
            }
            match trail.is_unassigned(clause[0]) {
                true => trail.assign(clause[0], Reason::Clause(watch.clause)),
                false => result = Err(Reason::Clause(watch.clause)),
            }
            true
        });
        self.watches[literal.index()] = watches;
        result
    }

    /// Keeps the half of the clauses with the lowest LBD. `trail` must be at level 0, because the
    /// clauses are renumbered.
    pub fn reduce(&mut self, trail: &Trail) {
        let (literals, lbds) = (mem::take(&mut self.literals), mem::take(&mut self.lbds));
        self.watches.iter_mut().for_each(Vec::clear);
        let mut kept: Vec<usize> = (0..lbds.len()).rev().collect();
        kept.sort_by_key(|&clause| lbds[clause]);
        kept.truncate(kept.len() / 2);
        kept.sort_unstable();
        for clause in kept {
            if !literals[clause].iter().any(|&literal| trail.is_true(literal)) {
                self.add(&literals[clause], lbds[clause]);
            }
        }
    }
}
