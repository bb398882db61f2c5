//! KAKTUS: the fewest minutes in which a walker gets home ahead of a flood.
//!
//! ```
//! use kaktus::{Answer, Cell, Map, Rule};
//!
//! let map = Map::from_rows([
//!     "S.D",
//!     "X*X",
//! ])?;
//! assert_eq!(kaktus::solve(map.clone(), Rule::WaterFirst), Answer::CutOff);
//! assert_eq!(kaktus::solve(map.clone(), Rule::WalkerFirst), Answer::Minutes(2));
//!
//! let route = map.walk(Rule::WalkerFirst).route().expect("a route exists");
//! assert!(route.cells().map(|cell| cell.column).eq([0, 1, 2]));
//! assert!(map.flood(1).covers(Cell { row: 0, column: 1 }));
//!
//! // A map also parses from the judge's format.
//! assert_eq!(kaktus::solve("1 2  SD".parse()?, Rule::WaterFirst), Answer::Minutes(1));
//! # Ok::<(), kaktus::Error>(())
//! ```
//!
//! Read `reference.rs` first: it is the textbook solution. `bfs.rs` is the fast solver.

#[clippy::msrv = "1.56"]
mod bfs;
#[clippy::msrv = "1.56"]
mod flood;
#[clippy::msrv = "1.56"]
mod frontier;
#[clippy::msrv = "1.56"]
mod map;
#[clippy::msrv = "1.56"]
mod path;
#[cfg(feature = "reference")]
pub mod reference;
#[cfg(feature = "cli")]
pub mod render;

pub use self::bfs::{Answer, Rule, answer, solve};
pub use self::flood::Flood;
pub use self::map::{Map, Terrain};
pub use self::path::{Direction, Route, Walk};
pub use grid_core::error::{Error, Position};
pub use grid_core::geometry::{Cell, Size};
pub use grid_core::output::Output;
pub use grid_core::reader::Reader;
