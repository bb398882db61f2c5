//! FUKU11G: the fewest treasures that fit a map's digits.
//!
//! ```
//! let map: fuku11g::Map = "3 4
//!     *.**
//!     2**2
//!     *.**".parse()?;
//! let placement = fuku11g::Solver::default().solve(&map)?;
//! assert_eq!(placement.count(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A map can also be built from data:
//!
//! ```
//! use fuku11g::{Cell, Map, Solver};
//!
//! let map = Map::from_rows(["1*1",
//!                           "..."])?;
//! let placement = Solver::default().solve(&map)?;
//! assert_eq!(placement.treasures(), [Cell { row: 0, column: 1 }]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Read `reference` first: it is the simple solver, and the tests compare this one with it.
//!
//! **Idea.** Each digit is an equation over cells that hold 0 or 1. `propagation` fixes the cells
//! that one or two digits force, `model` turns the rest into an integer linear program, and
//! [`exact_ilp`] minimises it.
//!
//! **Correctness.** Each propagation rule preserves the set of feasible placements, and `exact_ilp`
//! proves its answer in integer arithmetic.
//!
//! **Cost.** The problem is NP-hard, so the worst case is exponential, and a map that exhausts a
//! fixed work budget is refused. A typical map of `n` digits takes about `n` simplex pivots.

// A submission is bundled from these modules, and must compile on a judge's older Rust.
#[clippy::msrv = "1.56"]
mod map;
#[clippy::msrv = "1.56"]
mod model;
#[clippy::msrv = "1.56"]
mod propagation;
#[clippy::msrv = "1.56"]
mod solver;

#[cfg(feature = "reference")]
pub mod reference;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use self::map::{Map, Terrain};
pub use self::solver::{Findings, Placement, SolveError, Solver};
pub use exact_ilp::Budget;
pub use grid_core::error::{Error, Position};
pub use grid_core::geometry::{Cell, Size};
pub use grid_core::output::Output;
pub use grid_core::reader::Reader;

use self::map::{LIMITS, MapAlphabet};

/// Prints the answer to each map of the input before reading the next.
pub fn answer(reader: &mut Reader<'_>, output: &mut Output<'_>) -> Result<(), Error> {
    let (mut solver, mut map_number) = (Solver::default(), 1u64);
    while let Some(size) = reader.next_size(LIMITS)? {
        let count = solver.count(&Map(reader.rows(size, MapAlphabet).read_all()?));
        let to_error =
            |reason| Error::Input(reader.case_start(), format!("map {}: {}", map_number, reason));
        output.line(count.map_err(to_error)?)?;
        map_number += 1;
    }
    Ok(())
}
