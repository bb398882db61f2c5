//! Conflict analysis: first-UIP learning with recursive clause minimisation.
//!
//! The literals of a conflict cannot all be true, and replacing one by its antecedents preserves
//! that. This is repeated until only one literal of the current decision level remains, the first
//! unique implication point (UIP). Literals that the others imply are then removed. The learned
//! clause is the negation of the rest.

use super::trail::{Literal, Reason, Trail};
use super::vsids::VsidsHeap;
use std::mem;

/// The recursion limit of the search for a proof that a literal is redundant.
const MAX_MINIMISATION_DEPTH: usize = 30;

/// A callback that appends a reason's antecedents, which are true literals, to a list.
pub trait Explain: FnMut(Reason, &mut Vec<Literal>) {}
impl<F: FnMut(Reason, &mut Vec<Literal>)> Explain for F {}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// The literal is in the conflict, or is implied by literals that are.
    Implied,
    NotImplied,
}

#[derive(Default)]
pub struct ConflictAnalysis {
    /// Indexed by bit.
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// For each decision level, whether the clause has a literal of that level.
    has_level: Vec<bool>,
    /// A stack of the antecedent lists under examination.
    antecedents: Vec<Literal>,
}

impl ConflictAnalysis {
    pub fn new(bit_count: usize) -> ConflictAnalysis {
        let (marks, has_level) = (vec![Mark::Unseen; bit_count], vec![false; bit_count + 1]);
        ConflictAnalysis { marks, has_level, ..ConflictAnalysis::default() }
    }

    /// Returns the learned clause, with its two highest-level literals first, and its literal block
    /// distance (LBD): the number of decision levels in it.
    pub fn analyse(
        &mut self,
        conflict: Reason,
        trail: &Trail,
        vsids: &mut VsidsHeap,
        mut explain: impl FnMut(Reason, &mut Vec<Literal>),
    ) -> (Vec<Literal>, u32) {
        let mut clause = Vec::new();
        let uip = self.resolve_to_first_uip(conflict, trail, &mut clause, &mut explain);
        vsids.bump_activities(&self.marked);

        let mut lbd = 1;
        for &literal in &clause {
            let level = trail.get_level(literal) as usize;
            lbd += u32::from(!mem::replace(&mut self.has_level[level], true));
        }
        clause.retain(|&literal| !self.is_redundant(!literal, 0, trail, &mut explain));
        for bit in self.marked.drain(..) {
            self.marks[bit] = Mark::Unseen;
            self.has_level[trail.assignments[bit].level as usize] = false;
        }
        if let Some(second) = (0..clause.len()).max_by_key(|&index| trail.get_level(clause[index]))
        {
            clause.swap(0, second);
        }
        clause.insert(0, !uip);
        (clause, lbd)
    }

    /// Returns the first UIP, and appends the negated literals of lower levels to `clause`.
    fn resolve_to_first_uip(
        &mut self,
        conflict: Reason,
        trail: &Trail,
        clause: &mut Vec<Literal>,
        explain: &mut impl Explain,
    ) -> Literal {
        let (mut position, mut unresolved_count) = (trail.literals.len(), 0);
        explain(conflict, &mut self.antecedents);
        loop {
            while let Some(antecedent) = self.antecedents.pop() {
                let level = trail.get_level(antecedent) as usize;
                if level > 0 && self.marks[antecedent.bit()] == Mark::Unseen {
                    self.set_mark(antecedent, Mark::Implied);
                    match level == trail.decisions.len() {
                        true => unresolved_count += 1,
                        false => clause.push(!antecedent),
                    }
                }
            }
            let is_marked = |literal: &Literal| self.marks[literal.bit()] == Mark::Implied;
            let last_marked = trail.literals[..position].iter().rposition(is_marked);
            position = last_marked.expect("a conflict has a literal of the current decision level");
            let literal = trail.literals[position];
            unresolved_count -= 1;
            if unresolved_count == 0 {
                return literal;
            }
            explain(trail.assignments[literal.bit()].reason, &mut self.antecedents);
        }
    }

    /// Whether the literals of the conflict imply every antecedent of `literal`.
    fn is_redundant(
        &mut self,
        literal: Literal,
        depth: usize,
        trail: &Trail,
        explain: &mut impl Explain,
    ) -> bool {
        let reason = trail.assignments[literal.bit()].reason;
        if reason == Reason::Decision || depth > MAX_MINIMISATION_DEPTH {
            return false;
        }
        let start = self.antecedents.len();
        explain(reason, &mut self.antecedents);
        let is_redundant = (start..self.antecedents.len()).all(|index| {
            let antecedent = self.antecedents[index];
            let level = trail.get_level(antecedent) as usize;
            if level > 0 && self.marks[antecedent.bit()] == Mark::Unseen {
                let is_redundant = self.has_level[level]
                    && self.is_redundant(antecedent, depth + 1, trail, explain);
                self.set_mark(
                    antecedent,
                    if is_redundant { Mark::Implied } else { Mark::NotImplied },
                );
            }
            level == 0 || self.marks[antecedent.bit()] == Mark::Implied
        });
        self.antecedents.truncate(start);
        is_redundant
    }

    fn set_mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[literal.bit()] = mark;
        self.marked.push(literal.bit());
    }
}
