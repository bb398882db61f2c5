//! Adding and removing cuts while keeping the current basis.

use super::basis::Basis;
use super::pricing::{BasicKind, BasicVariable};
use super::{Entry, NOT_BASIC, RevisedSimplex};
use crate::lp::interface::CuttingPlaneLp;
use crate::model::Model;
use crate::work_limit::{WorkCounter, WorkKind, WorkLimitReached};

impl CuttingPlaneLp for RevisedSimplex {
    fn is_basic(&self, variable: usize) -> bool {
        self.get_basic(variable).is_some()
    }

    fn compute_inverse_row(&mut self, variable: usize, row: &mut Vec<Entry>) {
        self.basis.compute_inverse_row(self.columns[variable].slot as usize, row);
    }

    fn remove_cuts(
        &mut self,
        model: &Model,
        is_kept: &[bool],
        work: &mut WorkCounter,
    ) -> Result<(), WorkLimitReached> {
        let (equation_count, variable_count) =
            (self.equations.len() - is_kept.len(), self.columns.len() - is_kept.len());
        let count_kept_before =
            |cut: usize| is_kept[..cut].iter().filter(|&&is_kept| is_kept).count();
        for mut basic in self.basics.take() {
            match &mut basic.kind {
                // The surplus of a removed cut was basic, and that of a kept cut is nonbasic.
                BasicKind::Variable(variable) if *variable as usize >= variable_count => continue,
                BasicKind::Logical(equation) if *equation as usize >= equation_count => {
                    let cut = *equation as usize - equation_count;
                    *equation = (equation_count + count_kept_before(cut)) as u32;
                }
                _ => {}
            }
            self.basics.push(basic);
        }
        self.equations.clear();
        self.columns.truncate(variable_count);
        self.push_surpluses(model, equation_count + count_kept_before(is_kept.len()));
        self.load_appended(model);
        self.update_entry_limit(model, work);
        self.factorise(model);
        work.charge(WorkKind::SparseEntry, self.factorisation_work)
    }

    fn add_cuts(&mut self, model: &Model, work: &mut WorkCounter) -> Result<(), WorkLimitReached> {
        let first_cut = self.equations.len();
        let is_updated = match &mut self.basis {
            Basis::Inverse(inverse) => model.equations[first_cut..].iter().all(|equation| {
                inverse.add_cut(equation.terms.iter().filter_map(|term| {
                    let slot = self.columns.get(term.index())?.slot;
                    (slot != NOT_BASIC).then_some((slot, term.coefficient.into()))
                }));
                inverse.can_add_blocks(0)
            }),
            Basis::Factors(_) => false,
        };
        self.push_surpluses(model, first_cut);
        self.load_appended(model);
        self.update_entry_limit(model, work);
        match is_updated {
            true => self.recompute_solution(model),
            false => self.factorise(model),
        }
        work.charge(WorkKind::SparseEntry, self.factorisation_work)
    }
}

impl RevisedSimplex {
    /// Makes the surplus of each cut from equation `first_cut` on basic. It is the cut's last term.
    fn push_surpluses(&mut self, model: &Model, first_cut: usize) {
        for equation in &model.equations[first_cut..] {
            let surplus = equation.terms[equation.terms.len() - 1].index();
            let squares = equation.terms.iter().map(|term| f64::from(term.coefficient).powi(2));
            self.basics.push(BasicVariable {
                upper: model.variables[surplus].domain.upper as f32,
                edge_weight: squares.sum(),
                ..BasicVariable::new(BasicKind::Variable(surplus as u32))
            });
        }
    }
}
