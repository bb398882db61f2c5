//! The mixed-integer search. Every bound, cut, clause and solution is derived or verified in
//! integer arithmetic; floating-point values from [`crate::lp::interface`] only guide it.

#[clippy::msrv = "1.56"]
pub mod bounds;
#[clippy::msrv = "1.56"]
pub mod branch_and_bound;
#[clippy::msrv = "1.56"]
pub mod components;
#[clippy::msrv = "1.56"]
mod dual_bound;

#[cfg(feature = "large")]
pub mod branch_and_cut;
#[cfg(feature = "large")]
mod cdcl;
#[cfg(feature = "large")]
pub mod concurrent;
#[cfg(feature = "large")]
mod constant_objective;
#[cfg(feature = "large")]
mod cuts;
#[cfg(feature = "large")]
mod heuristics;
#[cfg(feature = "large")]
mod root_lp;

#[cfg(test)]
#[cfg(feature = "large")]
mod testing;
