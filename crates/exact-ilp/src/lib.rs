//! An exact solver for integer linear programs: it minimises the sum of bounded integer variables
//! subject to linear equations.
//!
//! The fewest coins of 1, 7 and 10 that pay 24, with at most five of each:
//!
//! ```
//! use exact_ilp::{Optimiser, Problem};
//!
//! let mut problem = Problem::default();
//! let terms = [1, 7, 10].map(|value| (problem.add_variable(5), value));
//! problem.add_equation(terms, 24);
//! assert_eq!(Optimiser::default().minimise(&problem)?, [0, 2, 1]);
//! # Ok::<(), exact_ilp::Failure>(())
//! ```
//!
//! **Idea.** The *objective* is the sum of the variables. The *LP relaxation*, in which they may be
//! fractional, is fast to solve and gives a lower bound on the objective, the *dual bound*. Often
//! the LP solution is already integral. Otherwise branch and cut closes the gap between the dual
//! bound and the *incumbent*, the best feasible solution found.
//!
//! **Correctness.** The floating-point LP solvers (`lp`) only guide the search (`mip`). A solution
//! is returned only if it satisfies every equation and the dual bound excludes every smaller
//! objective. Both are verified in integer arithmetic, as is a proof of infeasibility. `mip` uses
//! `lp` only through the traits in `lp::interface`.
//!
//! **Cost.** The problem is NP-hard, so the worst case is exponential, and the solver stops when
//! its [`Budget`] is exhausted. An easy problem of `n` equations takes about `n` simplex pivots.

// A judge's submission is bundled from the modules marked `msrv`, here and in `lp` and `mip`.
mod lp;
mod mip;
#[clippy::msrv = "1.56"]
mod model;
#[clippy::msrv = "1.56"]
mod solver;
#[clippy::msrv = "1.56"]
mod work_limit;

#[cfg(feature = "large")]
mod sparse;
#[cfg(test)]
mod testing;

pub use self::model::problem::{Failure, Problem};
pub use self::solver::Optimiser;
pub use self::work_limit::Budget;
