//! The revised dual simplex method, for large models. It pivots as the [tableau](super::tableau)
//! does, but computes only the pivot row and column, from the [`basis`].

mod basis;
mod cuts;
mod inverse;
mod lu;
mod markowitz;
mod pivot;
mod pricing;
mod substitution;
#[cfg(test)]
mod tests;

use self::basis::Basis;
use self::inverse::ExplicitInverse;
use self::lu::{LuFactors, SlotContent};
use self::pivot::PivotResult;
use self::pricing::{BasicKind, BasicVariable, BasicVariables};
use crate::lp::interface::{LpSolver, LpStatus};
use crate::model::{Model, Term, Variable};
use crate::sparse::lists::PackedLists;
use crate::sparse::vector::SparseVector;
use crate::work_limit::{MAX_STRUCTURE_BYTES, WorkCounter, WorkKind, WorkLimitReached};

/// An index in a vector, and the value there.
type Entry = (u32, f64);

/// A slot, and three values that a pivot applies to its basic variable: its entry in the entering
/// column, the dot product of its row of the inverse with the leaving row, and the change due to
/// moved nonbasic variables. Several updates of one slot add up.
type SlotUpdate = (u32, [f64; 3]);

/// The primal feasibility tolerance: a value this close to its domain counts as within it.
const PRIMAL_TOLERANCE: f64 = 1e-7;

/// A smaller magnitude is treated as a rounding error and dropped, which keeps vectors sparse.
const DROP_TOLERANCE: f64 = 1e-11;

/// The LP objective must exceed a limit by this much to ensure that the exact dual bound does too.
const OBJECTIVE_MARGIN: f64 = 1e-3;

/// Each update slows the solves. The basis is refactorised once the pivots have taken this many
/// times the work of a factorisation.
const REFACTORISATION_RATIO: usize = 20;

/// The scale of the [cost perturbation](super::compute_perturbation). More would weaken the bounds
/// that cuts give.
const PERTURBATION: f64 = 1e-6;

/// A factorisation or ratio test may exceed the remaining work by this many entries for each term.
/// So a sparse one always finishes, and the basis survives for a search that resumes.
const EXTRA_ENTRIES_PER_TERM: usize = 250;

/// The fixed cost of a reoptimisation, in entries. In a model with more terms than this, the caller's
/// charge for each term covers it.
const REOPTIMISATION_OVERHEAD: usize = 100;

const NOT_BASIC: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Column {
    reduced_cost: f64,
    /// The bound that the variable is at, if it is nonbasic.
    value: f32,
    /// The signed distance to its opposite bound; 0 if it is fixed or basic.
    flip_distance: f32,
    slot: u32,
}

#[derive(Default)]
pub struct RevisedSimplex {
    basis: Basis,
    basics: BasicVariables,
    columns: Vec<Column>,
    /// The terms of each equation, packed for better cache locality than the model's.
    equations: PackedLists<Term>,
    duals: Vec<f64>,
    /// For each equation, the change due to moved nonbasic variables that is not yet applied to the
    /// basic values.
    rhs_changes: SparseVector<f64>,
    workspace: pivot::Workspace,
    /// The work of the latest factorisation, and of the pivots since.
    factorisation_work: usize,
    pivot_work: usize,
    /// The number of entries after which one factorisation or ratio test stops early.
    entry_limit: usize,
}

impl LpSolver for RevisedSimplex {
    fn load(&mut self, model: &Model) {
        self.columns.clear();
        self.basics.take();
        self.equations.clear();
        self.basis = Basis::Inverse(ExplicitInverse::identity(model.equations.len()));
        for equation in 0..model.equations.len() {
            self.basics.push(BasicVariable::new(BasicKind::Logical(equation as u32)));
        }
        self.load_appended(model);
        self.recompute_solution(model);
    }

    fn update_domain(&mut self, model: &Model, variable: usize) {
        let domain = model.variables[variable].domain;
        let (lower, upper) = (domain.lower as f32, domain.upper as f32);
        let Column { slot, reduced_cost, .. } = self.columns[variable];
        if slot != NOT_BASIC {
            self.basics.update(slot as usize, |basic| (basic.lower, basic.upper) = (lower, upper));
        } else if reduced_cost < 0.0 {
            self.set_nonbasic(model, variable, upper, lower - upper);
        } else {
            self.set_nonbasic(model, variable, lower, upper - lower);
        }
    }

    fn optimise(
        &mut self,
        model: &Model,
        objective_limit: i32,
        work: &mut WorkCounter,
    ) -> Result<LpStatus, WorkLimitReached> {
        work.charge(
            WorkKind::SparseEntry,
            REOPTIMISATION_OVERHEAD.saturating_sub(model.term_count),
        )?;
        self.update_entry_limit(model, work);
        self.apply_rhs_changes();
        let compute_cost = |(index, variable): (usize, &Variable)| {
            f64::from(variable.cost) * self.get_primal_value(index)
        };
        let objective: f64 = model.variables.iter().enumerate().map(compute_cost).sum();
        // If the objective is already past the limit, the caller has resumed after that pause.
        let mut objective_gap = Some(f64::from(objective_limit) + OBJECTIVE_MARGIN - objective)
            .filter(|&gap| gap > 0.0);
        let status = loop {
            let Some(slot) = self.basics.choose_leaving_row() else { break LpStatus::Optimal };
            let result = self.pivot(model, slot);
            let entry_count = self.take_work();
            work.charge(WorkKind::SparseEntry, entry_count)?;
            match result {
                PivotResult::Pivoted(increase) => {
                    objective_gap = objective_gap.map(|gap| gap - increase)
                }
                PivotResult::DualUnbounded => return Ok(LpStatus::Infeasible),
                PivotResult::Refactorised(status) => break status,
            }
            self.pivot_work += entry_count;
            self.update_entry_limit(model, work);
            if self.needs_factorisation() {
                self.factorise(model);
                work.charge(WorkKind::SparseEntry, self.factorisation_work)?;
                break LpStatus::Paused;
            } else if objective_gap.is_some_and(|gap| gap < 0.0) {
                break LpStatus::Paused;
            }
        };
        self.compute_duals(|variable| model.variables[variable].cost.into());
        Ok(status)
    }

    fn duals(&self) -> &[f64] {
        &self.duals
    }

    fn get_primal_value(&self, variable: usize) -> f64 {
        self.get_basic(variable).map_or(self.columns[variable].value.into(), |basic| basic.value)
    }

    fn get_edge_weight(&self, variable: usize) -> f64 {
        self.get_basic(variable).map_or(1.0, |basic| basic.edge_weight)
    }
}

impl RevisedSimplex {
    /// Loads the equations and variables that were appended to `model`.
    fn load_appended(&mut self, model: &Model) {
        for equation in &model.equations[self.equations.len()..] {
            self.equations.push_list(equation.terms.iter().copied());
        }
        let nonbasic =
            Column { reduced_cost: 0.0, value: 0.0, flip_distance: 0.0, slot: NOT_BASIC };
        self.columns.resize(model.variables.len(), nonbasic);
    }

    fn update_entry_limit(&mut self, model: &Model, work: &WorkCounter) {
        let affordable = work.count_affordable(WorkKind::SparseEntry);
        self.entry_limit = affordable.saturating_add(EXTRA_ENTRIES_PER_TERM * model.term_count);
    }

    /// Whether pivots would be faster after a new factorisation.
    fn needs_factorisation(&self) -> bool {
        match &self.basis {
            Basis::Inverse(inverse) => inverse.needs_factorisation(),
            Basis::Factors(lu) => {
                self.pivot_work > REFACTORISATION_RATIO * self.factorisation_work
                    || lu.size_in_bytes() > MAX_STRUCTURE_BYTES
            }
        }
    }

    fn get_basic(&self, variable: usize) -> Option<&BasicVariable> {
        self.basics.as_slice().get(self.columns[variable].slot as usize)
    }

    fn factorise(&mut self, model: &Model) {
        let mut old = self.basics.take();
        old.retain(|basic| basic.kind != BasicKind::Retired);
        let mut lu = match std::mem::take(&mut self.basis) {
            Basis::Factors(lu) => lu,
            Basis::Inverse(_) => LuFactors::default(),
        };
        let columns = old.iter().map(|basic| {
            let (terms, unit) = match basic.kind {
                BasicKind::Variable(variable) => {
                    (&model.variables[variable as usize].terms[..], None)
                }
                BasicKind::Logical(equation) => (&[][..], Some((equation, 1.0))),
                BasicKind::Retired => unreachable!("retired slots were dropped"),
            };
            terms.iter().map(to_entry).chain(unit)
        });
        let contents = lu.factorise(columns, self.entry_limit);
        self.basis = Basis::Factors(lu);
        for content in contents {
            self.basics.push(match content {
                SlotContent::Column(index) => old[index],
                SlotContent::Unit(equation) => {
                    BasicVariable::new(BasicKind::Logical(equation as u32))
                }
            });
        }
        self.recompute_solution(model);
    }

    /// Recomputes the primal values and reduced costs, which discards accumulated rounding errors.
    fn recompute_solution(&mut self, model: &Model) {
        self.columns.iter_mut().for_each(|column| column.slot = NOT_BASIC);
        for slot in 0..self.basics.as_slice().len() {
            self.basics.update(slot, |basic| {
                basic.value = 0.0;
                if let BasicKind::Variable(variable) = basic.kind {
                    self.columns[variable as usize].slot = slot as u32;
                }
            });
        }
        self.compute_duals(|variable| compute_perturbed_cost(model, variable));
        self.rhs_changes.clear(model.equations.len());
        for (index, equation) in model.equations.iter().enumerate() {
            *self.rhs_changes.entry(index) = -f64::from(equation.rhs);
        }
        for (index, variable) in model.variables.iter().enumerate() {
            let column = &mut self.columns[index];
            let was_at_upper = column.flip_distance < 0.0;
            (column.value, column.flip_distance) = (0.0, 0.0);
            if column.slot == NOT_BASIC {
                let dual_term =
                    |term: &Term| self.duals[term.index()] * f64::from(term.coefficient);
                let cost = compute_perturbed_cost(model, index)
                    - variable.terms.iter().map(dual_term).sum::<f64>();
                // A reduced cost within the tolerance keeps the variable at its current bound.
                column.reduced_cost = match was_at_upper {
                    _ if cost.abs() > pivot::DUAL_TOLERANCE => cost,
                    true => -pivot::DUAL_TOLERANCE / 2.0,
                    false => pivot::DUAL_TOLERANCE / 2.0,
                };
                self.update_domain(model, index);
            }
        }
        self.apply_rhs_changes();
        self.factorisation_work = self.take_work() + 2 * model.term_count;
        self.pivot_work = 0;
    }

    /// Sets the duals that make every basic variable's reduced cost 0.
    fn compute_duals(&mut self, get_cost: impl Fn(usize) -> f64) {
        let compute_cost = |(slot, basic): (usize, &BasicVariable)| match basic.kind {
            BasicKind::Variable(variable) => Some((slot as u32, get_cost(variable as usize))),
            _ => None,
        };
        let costs = self.basics.as_slice().iter().enumerate().filter_map(compute_cost);
        self.basis.solve_transposed(costs, &mut self.workspace.row);
        self.copy_row_to_duals(1.0);
    }

    /// Sets the duals to `sign` times `workspace.row`.
    fn copy_row_to_duals(&mut self, sign: f64) {
        self.duals.clear();
        self.duals.resize(self.equations.len(), 0.0);
        for &(equation, value) in &self.workspace.row {
            self.duals[equation as usize] = sign * value;
        }
    }

    fn set_nonbasic(&mut self, model: &Model, variable: usize, value: f32, flip_distance: f32) {
        let column = &mut self.columns[variable];
        let change = f64::from(value - column.value);
        (column.value, column.flip_distance) = (value, flip_distance);
        if change != 0.0 {
            for term in &model.variables[variable].terms {
                *self.rhs_changes.entry(term.index()) += change * f64::from(term.coefficient);
            }
        }
    }

    /// Updates the basic values so that the equations hold again.
    fn apply_rhs_changes(&mut self) {
        if self.rhs_changes.entries().len() > 0 {
            let rhs_changes =
                self.rhs_changes.entries().map(|(equation, change)| (equation as u32, change));
            self.basis.solve(rhs_changes, &mut self.workspace.updates);
            self.rhs_changes.clear(self.equations.len());
            for &(slot, [.., change]) in &self.workspace.updates {
                self.basics.update(slot as usize, |basic| basic.value -= change);
            }
        }
    }

    fn take_work(&mut self) -> usize {
        self.basis.take_work()
            + std::mem::take(&mut self.workspace.work)
            + self.basics.as_slice().len() / 128
    }
}

fn to_entry(term: &Term) -> Entry {
    (term.index() as u32, term.coefficient.into())
}

fn compute_perturbed_cost(model: &Model, variable: usize) -> f64 {
    f64::from(model.variables[variable].cost)
        * (1.0 + PERTURBATION * f64::from(super::compute_perturbation(variable)))
}
