//! The reference solver: two consecutive breadth-first searches (BFS). Read this first.
//!
//! **Idea.** A multi-source BFS from the springs computes the minute at which each cell floods. A
//! second BFS from the start lets the walker enter a cell only before it floods.
//!
//! **Correctness.** The flooded area only grows, so waiting never helps: the earliest arrival at a
//! cell dominates every later one. BFS finds that arrival.
//!
//! **Cost.** Each search visits a cell at most once.
//!
//! It shares no logic with the fast solver, so the tests can compare the two.

use crate::Rule;
use grid_core::geometry::Cell;
use grid_core::grid::Grid;
use std::collections::VecDeque;

/// Returns the judge's answer to `map`, a grid of `.*XSD`, with its line feed.
pub fn format_answer(map: &Grid, rule: Rule) -> String {
    let home = map.size().cells().find(|&cell| map[cell] == b'D');
    match home.and_then(|home| compute_arrival_times(map, rule).get(home)) {
        Some(minutes) => format!("{minutes}\n"),
        None => "KAKTUS\n".into(),
    }
}

/// Computes the minute at which each cell floods. Water enters neither rock nor home.
pub fn compute_flood_times(map: &Grid) -> ArrivalTimes {
    ArrivalTimes::from_bfs(map, b'*', |cell, _| map[cell] != b'X' && map[cell] != b'D')
}

/// Computes the walker's earliest arrival at each cell.
pub fn compute_arrival_times(map: &Grid, rule: Rule) -> ArrivalTimes {
    let flood_times = compute_flood_times(map);
    ArrivalTimes::from_bfs(map, b'S', |cell, minute| {
        map[cell] != b'X' && is_safe(rule, minute, flood_times.get(cell))
    })
}

/// Returns true if the walker may enter a cell at `minute`. `flood_time` is `None` if it never floods.
pub fn is_safe(rule: Rule, minute: usize, flood_time: Option<usize>) -> bool {
    match (flood_time, rule) {
        (None, _) => true,
        (Some(flood_time), Rule::WaterFirst) => minute < flood_time,
        (Some(flood_time), Rule::WalkerFirst) => minute <= flood_time,
    }
}

/// For each cell, the minute at which a search reached it.
pub struct ArrivalTimes(Vec<Vec<Option<usize>>>);

impl ArrivalTimes {
    /// Runs a BFS from every cell that equals `source`. It enters a cell only if
    /// `may_enter(cell, minute)` is true.
    pub fn from_bfs(
        map: &Grid,
        source: u8,
        may_enter: impl Fn(Cell, usize) -> bool,
    ) -> ArrivalTimes {
        let size = map.size();
        let mut minutes = vec![vec![None; size.width]; size.height];
        let mut queue = VecDeque::new();
        for cell in size.cells().filter(|&cell| map[cell] == source) {
            minutes[cell.row][cell.column] = Some(0);
            queue.push_back((cell, 0));
        }
        // The queue is sorted by minute, so the first visit to a cell is the earliest.
        while let Some((cell, minute)) = queue.pop_front() {
            for next in size.adjacent(cell) {
                if minutes[next.row][next.column].is_none() && may_enter(next, minute + 1) {
                    minutes[next.row][next.column] = Some(minute + 1);
                    queue.push_back((next, minute + 1));
                }
            }
        }
        ArrivalTimes(minutes)
    }

    /// Returns the minute at which the search reached `cell`, or `None` if it did not.
    pub fn get(&self, cell: Cell) -> Option<usize> {
        self.0[cell.row][cell.column]
    }
}
