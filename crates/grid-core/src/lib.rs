//! Input parsing and neighbourhood iteration for grid problems.
//!
//! ```
//! use grid_core::geometry::Cell;
//! use grid_core::reader::{Limits, Reader};
//! use grid_core::rows::Alphabet;
//!
//! struct Walls;
//!
//! impl Alphabet for Walls {
//!     const EXPECTED: &'static str = "`X` or `.`";
//!     fn is_plain(byte: u8) -> bool {
//!         byte == b'X' || byte == b'.'
//!     }
//! }
//!
//! let text = "2 3
//!             .X.
//!             XX.";
//! let mut reader = Reader::new(text.as_bytes());
//! let size = reader.required_size(Limits::sides(50, 50))?;
//! let grid = reader.rows(size, Walls).read_all()?;
//!
//! let corner = Cell { row: 0, column: 0 };
//! assert_eq!(size.adjacent(corner).filter(|&cell| grid[cell] == b'X').count(), 2);
//! # Ok::<(), grid_core::error::Error>(())
//! ```

// These modules are bundled into submissions, so they must compile on the judges' Rust 1.56.
#[clippy::msrv = "1.56"]
pub mod blocks;
#[clippy::msrv = "1.56"]
pub mod error;
#[clippy::msrv = "1.56"]
pub mod geometry;
#[clippy::msrv = "1.56"]
pub mod grid;
#[clippy::msrv = "1.56"]
pub mod output;
#[clippy::msrv = "1.56"]
pub mod reader;
#[clippy::msrv = "1.56"]
pub mod rows;
#[clippy::msrv = "1.56"]
mod scanner;
#[clippy::msrv = "1.56"]
pub mod submission;
#[clippy::msrv = "1.56"]
pub mod tiles;
#[clippy::msrv = "1.56"]
pub mod vector;

#[cfg(feature = "testing")]
pub mod testing;
