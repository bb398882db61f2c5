//! The root LP relaxation of a large model.

use crate::lp::interface::{LpSolver, LpStatus};
use crate::mip::bounds::ObjectiveBounds;
use crate::mip::dual_bound::DualBound;
use crate::model::Model;
use crate::work_limit::{WorkCounter, WorkKind, WorkLimitReached};

/// The root LP's results, for the searches that do not solve it again.
#[derive(Default)]
pub struct RootLpSolution {
    pub dual_bound: DualBound,
    pub values: Vec<f64>,
    pub duals: Vec<f64>,
}

/// Runs `lp` until it terminates or the gap of `bounds` is closed.
pub fn solve(
    lp: &mut impl LpSolver,
    model: &Model,
    bounds: &mut ObjectiveBounds,
    work: &mut WorkCounter,
) -> Result<RootLpSolution, WorkLimitReached> {
    let mut dual_bound = DualBound::default();
    while !bounds.is_gap_closed() {
        work.charge(WorkKind::Term, model.term_count)?;
        let status = lp.optimise(model, bounds.cutoff, work)?;
        bounds.update_dual_bound(dual_bound.compute_bound(model, lp.duals()));
        if status != LpStatus::Paused {
            break;
        }
    }
    let values = (0..model.variables.len()).map(|variable| lp.get_primal_value(variable)).collect();
    Ok(RootLpSolution { dual_bound, values, duals: lp.duals().to_vec() })
}
