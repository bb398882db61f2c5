//! BCBOM: replace each empty cell of a minesweeper board by the number of mines around it.
//!
//! ```
//! use bcbom::{Board, Cell};
//!
//! let board = Board::from_rows([
//!     "*...",
//!     "..*.",
//! ])?;
//! let counts = board.counts();
//! assert_eq!(counts.at(Cell { row: 0, column: 1 }), Some(2));
//! assert_eq!(counts.at(Cell { row: 1, column: 2 }), None);
//! assert_eq!(counts.to_string(), "*211\n12*1\n");
//!
//! // A board also parses from the judge's format, and `solve` gives the judge's answer.
//! assert_eq!(bcbom::solve(&"1 3  .*.".parse()?), "1*1\n");
//! # Ok::<(), bcbom::Error>(())
//! ```
//!
//! Read `reference.rs` first: it implements the statement directly. `solver.rs` is the fast solver.

#[clippy::msrv = "1.56"]
mod board;
#[clippy::msrv = "1.56"]
mod counts;
#[cfg(feature = "reference")]
pub mod reference;
#[cfg(feature = "cli")]
pub mod render;
#[clippy::msrv = "1.56"]
mod solver;

pub use self::board::Board;
pub use self::counts::{Counts, solve};
pub use self::solver::answer;
pub use grid_core::error::{Error, Position};
pub use grid_core::geometry::{Cell, Size};
pub use grid_core::output::Output;
pub use grid_core::reader::Reader;
