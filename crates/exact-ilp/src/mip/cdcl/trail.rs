//! The assignment trail: the true literals in order, each with its decision level and reason.

use std::ops::Not;

/// A bit, or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Literal(u32);

impl Literal {
    /// The literal that is true when `bit` has `value`.
    pub fn new(bit: usize, value: bool) -> Literal {
        Literal(2 * bit as u32 + u32::from(value))
    }

    pub fn bit(self) -> usize {
        self.0 as usize / 2
    }

    pub fn value(self) -> bool {
        self.0 % 2 == 1
    }

    /// Its index in a table with two entries for each bit.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// The constraint that implied a literal, or that a conflict violates.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// A decision or, at level 0, a fact.
    Decision,
    Clause(u32),
    Knapsack(KnapsackReason),
}

/// The first `true_count` literals that became true in `knapsack`. Together with the literal that
/// they exclude, if any, they exceed its capacity, and still would with `excess` less weight.
#[derive(Clone, Copy, PartialEq)]
pub struct KnapsackReason {
    pub knapsack: u32,
    pub true_count: u32,
    pub excess: u32,
}

#[derive(Clone, Copy)]
pub struct Assignment {
    /// The number of decisions on the trail at the time of the assignment.
    pub level: u32,
    pub reason: Reason,
}

pub struct Trail {
    pub literals: Vec<Literal>,
    /// For each decision, its index in `literals`.
    pub decisions: Vec<usize>,
    /// Indexed by bit; valid only while the bit is assigned.
    pub assignments: Vec<Assignment>,
    /// For each literal: 1 if it is true, -1 if it is false, and otherwise 0.
    signs: Vec<i8>,
}

impl Trail {
    pub fn new(bit_count: usize) -> Trail {
        Trail {
            literals: Vec::new(),
            decisions: Vec::new(),
            assignments: vec![Assignment { level: 0, reason: Reason::Decision }; bit_count],
            signs: vec![0; 2 * bit_count],
        }
    }

    pub fn is_true(&self, literal: Literal) -> bool {
        self.signs[literal.index()] > 0
    }

    pub fn is_false(&self, literal: Literal) -> bool {
        self.signs[literal.index()] < 0
    }

    pub fn is_unassigned(&self, literal: Literal) -> bool {
        self.signs[literal.index()] == 0
    }

    pub fn get_level(&self, literal: Literal) -> u32 {
        self.assignments[literal.bit()].level
    }

    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.literals.len());
        self.assign(literal, Reason::Decision);
    }

    #[inline]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        (self.signs[literal.index()], self.signs[(!literal).index()]) = (1, -1);
        self.assignments[literal.bit()] = Assignment { level: self.decisions.len() as u32, reason };
        self.literals.push(literal);
    }

    /// Keeps the first `level` decisions and the literals that they imply.
    pub fn truncate(&mut self, level: usize) {
        for literal in self.literals.drain(self.decisions[level]..) {
            (self.signs[literal.index()], self.signs[(!literal).index()]) = (0, 0);
        }
        self.decisions.truncate(level);
    }
}
