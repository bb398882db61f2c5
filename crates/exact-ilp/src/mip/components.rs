//! Decomposition into connected components: groups of equations that share no variable are solved
//! independently.

use super::bounds::ObjectiveBounds;
use crate::model::Model;
use crate::model::problem::Problem;

/// Splits problems into their connected components, and reuses its allocations.
#[derive(Default)]
pub struct Components {
    /// A union-find forest over the variables.
    parents: Vec<usize>,
    /// (component root, equation index) for each equation that has terms.
    sorted_equations: Vec<(usize, usize)>,
    /// For each variable of the problem, its index in its component.
    local_indexes: Vec<Option<usize>>,
    /// The current component, and for each of its variables the index in the problem.
    model: Model,
    global_indexes: Vec<usize>,
    bounds: ObjectiveBounds,
}

impl Components {
    /// Calls `minimise` on each component, and sums the bounds into `combined`, whose `solution` is
    /// feasible only if it has an incumbent. Returns false as soon as a component is proved
    /// infeasible.
    pub fn solve_components(
        &mut self,
        problem: &Problem,
        combined: &mut ObjectiveBounds,
        mut minimise: impl FnMut(&mut Model, &mut ObjectiveBounds),
    ) -> bool {
        if !self.sort_by_component(problem) {
            return false;
        }
        combined.dual_bound = 0;
        combined.incumbent = Some(0);
        combined.solution.clear();
        combined.solution.resize(self.parents.len(), 0);
        let mut start = 0;
        while start < self.sorted_equations.len() {
            start += self.load_component(problem, start);
            let bounds = &mut self.bounds;
            bounds.reset(&self.model);
            minimise(&mut self.model, bounds);
            if bounds.incumbent.is_some() {
                for (&index, &value) in self.global_indexes.iter().zip(&bounds.solution) {
                    combined.solution[index] = value;
                }
            } else if bounds.is_gap_closed() {
                return false;
            }
            combined.dual_bound += bounds.dual_bound;
            combined.incumbent =
                combined.incumbent.zip(bounds.incumbent).map(|(sum, objective)| sum + objective);
        }
        true
    }

    /// Fills `sorted_equations`. Returns false if an equation has no terms and a nonzero right-hand
    /// side.
    fn sort_by_component(&mut self, problem: &Problem) -> bool {
        let (variable_count, equation_count) = problem.size();
        self.parents.clear();
        self.parents.extend(0..variable_count);
        self.local_indexes.clear();
        self.local_indexes.resize(variable_count, None);
        self.sorted_equations.clear();
        for equation in 0..equation_count {
            match problem.get_equation(equation) {
                ([], 0) => {}
                ([], _) => return false,
                ([first, others @ ..], _) => {
                    let root = find_root(first.index(), &mut self.parents);
                    for term in others {
                        let other = find_root(term.index(), &mut self.parents);
                        self.parents[other] = root;
                    }
                    self.sorted_equations.push((root, equation));
                }
            }
        }
        for (root, _) in &mut self.sorted_equations {
            *root = find_root(*root, &mut self.parents);
        }
        self.sorted_equations.sort_unstable();
        true
    }

    /// Loads the component at `sorted_equations[start..]` into `model`. Returns its equation count.
    fn load_component(&mut self, problem: &Problem, start: usize) -> usize {
        let Components { sorted_equations, local_indexes, model, global_indexes, .. } = self;
        model.clear();
        global_indexes.clear();
        let root = sorted_equations[start].0;
        for &(_, equation) in sorted_equations[start..].iter().take_while(|entry| entry.0 == root) {
            let (terms, rhs) = problem.get_equation(equation);
            let equation = model.add_equation(rhs);
            for term in terms {
                let variable = *local_indexes[term.index()].get_or_insert_with(|| {
                    global_indexes.push(term.index());
                    model.add_variable(problem.get_upper_bound(term.index()), 1)
                });
                model.add_term(equation, variable, term.coefficient);
            }
        }
        model.equations.len()
    }
}

/// Returns the union-find root of `variable`. Path halving keeps the trees shallow.
fn find_root(variable: usize, parents: &mut [usize]) -> usize {
    let mut root = parents[variable];
    while parents[root] != root {
        parents[root] = parents[parents[root]];
        root = parents[root];
    }
    parents[variable] = root;
    root
}
