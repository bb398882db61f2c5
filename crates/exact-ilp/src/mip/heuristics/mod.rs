//! Primal heuristics: they search for a feasible solution near the LP solution.

pub mod feasibility_pump;
pub mod local_search;
