//! The solver's form of a problem: a sparse matrix by row and by column, and the feasibility check.

pub mod problem;

/// Most rows and columns of a sparse model have few terms, which are then stored inline.
#[cfg(feature = "large")]
pub type TermList = smallvec::SmallVec<Term, 9>;
#[cfg(not(feature = "large"))]
pub type TermList = Vec<Term>;

/// A nonzero of the constraint matrix, in a row or a column.
#[derive(Clone, Copy, Default)]
pub struct Term {
    index: u32,
    pub coefficient: i32,
}

impl Term {
    pub fn new(index: usize, coefficient: i32) -> Term {
        Term { index: index as u32, coefficient }
    }

    /// The variable index in an equation's terms, and the equation index in a variable's terms.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// The inclusive bounds of a variable.
#[derive(Clone, Copy)]
pub struct Domain {
    pub lower: i32,
    pub upper: i32,
}

impl Domain {
    pub fn width(self) -> i32 {
        self.upper - self.lower
    }

    pub fn contains(self, value: i32) -> bool {
        self.lower <= value && value <= self.upper
    }

    /// Returns the integer of this domain that is nearest to `value`.
    pub fn round_and_clamp(self, value: f64) -> i32 {
        ((value + 0.5) as i32).max(self.lower).min(self.upper)
    }
}

#[derive(Clone)]
pub struct Variable {
    pub terms: TermList,
    /// Branching tightens it, and backtracking restores it.
    pub domain: Domain,
    /// The objective coefficient: 1, or 0 for the surplus variable of a cut.
    pub cost: i32,
}

#[derive(Clone)]
pub struct Equation {
    pub terms: TermList,
    pub rhs: i32,
}

impl Equation {
    /// Returns the left-hand side at `solution`.
    pub fn compute_activity(&self, solution: &[i32]) -> i64 {
        let evaluate_term =
            |term: &Term| i64::from(term.coefficient) * i64::from(solution[term.index()]);
        self.terms.iter().map(evaluate_term).sum()
    }
}

#[derive(Clone, Default)]
pub struct Model {
    pub variables: Vec<Variable>,
    pub equations: Vec<Equation>,
    pub term_count: usize,
}

impl Model {
    pub fn clear(&mut self) {
        self.variables.clear();
        self.equations.clear();
        self.term_count = 0;
    }

    pub fn add_variable(&mut self, upper: i32, cost: i32) -> usize {
        self.variables.push(Variable {
            terms: TermList::new(),
            domain: Domain { lower: 0, upper },
            cost,
        });
        self.variables.len() - 1
    }

    pub fn add_equation(&mut self, rhs: i32) -> usize {
        self.equations.push(Equation { terms: TermList::new(), rhs });
        self.equations.len() - 1
    }

    #[inline(always)]
    pub fn add_term(&mut self, equation: usize, variable: usize, coefficient: i32) {
        self.equations[equation].terms.push(Term::new(variable, coefficient));
        self.variables[variable].terms.push(Term::new(equation, coefficient));
        self.term_count += 1;
    }

    pub fn compute_objective(&self, solution: &[i32]) -> i32 {
        self.variables.iter().zip(solution).map(|(variable, value)| variable.cost * value).sum()
    }

    /// Returns the objective if `solution` is within the domains and satisfies every equation.
    pub fn check_solution(&self, solution: &[i32]) -> Option<i32> {
        let is_satisfied =
            |equation: &Equation| equation.compute_activity(solution) == i64::from(equation.rhs);
        let is_in_domain = |(variable, &value): (&Variable, &i32)| variable.domain.contains(value);
        let is_feasible = self.equations.iter().all(is_satisfied)
            && self.variables.iter().zip(solution).all(is_in_domain);
        is_feasible.then(|| self.compute_objective(solution))
    }
}

/// Used only by the methods for large models.
#[cfg(feature = "large")]
impl Model {
    /// Keeps the first `equation_count` equations and `variable_count` variables. The kept
    /// equations must contain only kept variables.
    pub fn truncate(&mut self, equation_count: usize, variable_count: usize) {
        for term in self.equations.drain(equation_count..).flat_map(|equation| equation.terms) {
            self.variables[term.index()].terms.pop();
            self.term_count -= 1;
        }
        self.variables.truncate(variable_count);
    }

    pub fn collect_lower_bounds(&self) -> Vec<i32> {
        self.variables.iter().map(|variable| variable.domain.lower).collect()
    }

    pub fn collect_domains(&self) -> Vec<Domain> {
        self.variables.iter().map(|variable| variable.domain).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;
    use rand::RngExt;

    #[test]
    fn check_solution_accepts_only_feasible_solutions() {
        for mut case in generate_small_models(2000) {
            let (rng, solutions) = (&mut case.rng, &case.solutions);
            let originals = solutions.iter().take(3).flat_map(|(_, solution)| [solution; 4]);
            for (change_count, mut solution) in (0..4).cycle().zip(originals.cloned()) {
                for _ in 0..change_count {
                    let index = rng.random_range(0..solution.len());
                    solution[index] += rng.random_range(-2..=2);
                }
                let expected =
                    solutions.iter().find(|entry| entry.1 == solution).map(|entry| entry.0);
                assert_eq!(case.model.check_solution(&solution), expected);
            }
        }
    }
}
