//! The fast solver: interleaved breadth-first searches (BFS) of the walker and the water.
//!
//! **Idea.** The two searches advance alternately, one level a minute, over one shared set of
//! unvisited cells, stored as 8×8 cells in a `u64`. The rule selects which search advances first.
//!
//! **Correctness.** The flooded area only grows, so waiting never helps, and only the walker's
//! earliest arrival at a cell matters. Cells that the walker has visited block the water's search,
//! although the real flood would cross them. But water that reaches a cell after the walker is no
//! faster than the walker, so it would also reach every cell beyond it later. The walker's search
//! therefore visits exactly the reachable cells.
//!
//! **Cost.** Each cell is visited once, and a step costs the number of masks in its frontier: linear
//! time at worst, and about an eighth of that on open ground.

use crate::frontier::{BfsState, Frontier};
use crate::map::Map;
use grid_core::error::Error;
use grid_core::output::Output;
use grid_core::reader::Reader;
use grid_core::tiles::TileMask;
use std::fmt;

/// The tie-break for a cell that the walker and the water reach in the same minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The walker may not enter a cell in the minute that it floods (the judge's rule).
    WaterFirst,
    /// The walker may enter the cell in that minute, and continue from it.
    WalkerFirst,
}

/// The result of the search. `Display` gives the judge's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The minimum number of minutes in which the walker reaches home.
    Minutes(usize),
    /// The walker cannot reach home.
    CutOff,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Answer::Minutes(minutes) => write!(f, "{}", minutes),
            Answer::CutOff => f.write_str("KAKTUS"),
        }
    }
}

/// Prints the judge's answer to the first map of the input.
pub fn answer(reader: &mut Reader<'_>, output: &mut Output<'_>) -> Result<(), Error> {
    output.line(solve(Map::read(reader)?, Rule::WaterFirst))
}

/// Finds the minimum time to reach home. Consumes `map`, whose bitsets become the search state.
pub fn solve(map: Map, rule: Rule) -> Answer {
    run_bfs(map, rule, |_| {})
}

/// Runs both searches, and calls `visit_frontier` with the walker's frontier at each minute from 0,
/// until the minute before home is reached.
pub(crate) fn run_bfs(
    mut map: Map,
    rule: Rule,
    mut visit_frontier: impl FnMut(&[TileMask]),
) -> Answer {
    let (start, home) = (map.land.locate(map.start()), map.land.locate(map.home()));
    let mut walker = Frontier::new(vec![start]);
    let (mut state, mut water) = BfsState::new(&mut map.land, &mut map.springs);
    if rule == Rule::WaterFirst {
        state.advance(&mut water);
    }
    state.toggle_visited(home);
    let mut minute = 0;
    while !walker.masks.is_empty() {
        visit_frontier(&walker.masks);
        minute += 1;
        state.advance(&mut walker);
        if !state.has_unvisited(home) {
            return Answer::Minutes(minute);
        }
        if !water.masks.is_empty() {
            // Water never enters home, so it is marked visited during the water's step.
            state.toggle_visited(home);
            state.advance(&mut water);
            state.toggle_visited(home);
        }
    }
    Answer::CutOff
}
