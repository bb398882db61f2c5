//! The public problem builder, and the error for a problem that is not solved.

use super::Term;
use std::fmt;

/// This limit keeps every sum that the solver computes within its integer types.
const MAX_MAGNITUDE: u64 = 1 << 23;

/// Linear equations over bounded integer variables, whose sum is to be minimised.
#[derive(Clone, Default)]
pub struct Problem {
    /// For each variable, its upper bound, and the index after its last term in `terms`, which
    /// detects a duplicate within an equation.
    variables: Vec<(u8, usize)>,
    /// For each equation, its start and end in `terms`, and its right-hand side.
    equations: Vec<(usize, usize, i32)>,
    terms: Vec<Term>,
    magnitude: u64,
}

impl Problem {
    /// Removes all variables and equations, and keeps the allocations.
    pub fn clear(&mut self) {
        self.variables.clear();
        self.equations.clear();
        self.terms.clear();
        self.magnitude = 0;
    }

    /// Adds a variable with the domain `0..=upper_bound`, and returns its index in a solution.
    #[inline]
    pub fn add_variable(&mut self, upper_bound: u8) -> usize {
        self.variables.push((upper_bound, 0));
        self.variables.len() - 1
    }

    /// Adds the equation `Σ coefficient × variable = rhs`. `terms` are (variable, coefficient)
    /// pairs.
    ///
    /// # Panics
    ///
    /// If a variable is unknown or appears twice in `terms`. Also if the problem's *magnitude*
    /// exceeds 2²³. That is the sum of `|rhs|` over all equations and of `|coefficient| ×
    /// (upper_bound + 1)` over all terms.
    pub fn add_equation(&mut self, terms: impl IntoIterator<Item = (usize, i32)>, rhs: i32) {
        let start = self.terms.len();
        for (variable, coefficient) in terms.into_iter().filter(|term| term.1 != 0) {
            let (upper_bound, last_term_end) = &mut self.variables[variable];
            assert!(*last_term_end <= start, "variable {} appears twice in one equation", variable);
            self.terms.push(Term::new(variable, coefficient));
            *last_term_end = self.terms.len();
            self.magnitude += u64::from(coefficient.unsigned_abs()) * (u64::from(*upper_bound) + 1);
        }
        self.magnitude += u64::from(rhs.unsigned_abs());
        assert!(
            self.magnitude <= MAX_MAGNITUDE,
            "problem magnitude {} exceeds MAX_MAGNITUDE ({})",
            self.magnitude,
            MAX_MAGNITUDE
        );
        self.equations.push((start, self.terms.len(), rhs));
    }

    /// The variable count and the equation count.
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.variables.len(), self.equations.len())
    }

    pub(crate) fn get_upper_bound(&self, variable: usize) -> i32 {
        self.variables[variable].0.into()
    }

    /// The terms and the right-hand side of equation `index`.
    pub(crate) fn get_equation(&self, index: usize) -> (&[Term], i32) {
        let (start, end, rhs) = self.equations[index];
        (&self.terms[start..end], rhs)
    }
}

/// The reason why a problem was not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// It is proved that there is no solution.
    Infeasible,
    /// The search reached its work limit. This is deterministic for a given problem and budget.
    OutOfBudget {
        /// It is proved that no solution has a smaller sum.
        lower_bound: usize,
        /// The sum of the best solution found.
        incumbent: Option<usize>,
    },
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Failure::Infeasible => "the equations have no solution",
            Failure::OutOfBudget { .. } => "the search exhausted its work budget without a proof",
        })
    }
}

impl ::std::error::Error for Failure {}
