//! Places the walker, the home and water sources on a terrain so that one minute decides the
//! answer.
//!
//! An *entrance* is a cell adjacent to the home. Water that reaches any cell of the walker's route
//! in time can follow the route from there. So the walker gets home through an entrance if and only
//! if she reaches that entrance before the water.

use crate::problem::shape::SeededRng;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use itertools::Itertools;
use kaktus::reference::ArrivalTimes;
use rand::RngExt;

pub const FIRST_CELL: Cell = Cell { row: 0, column: 0 };

/// When the water reaches the entrance, relative to the walker. The value is the delay in minutes.
#[derive(Clone, Copy)]
pub enum FloodTiming {
    /// The water wins under both rules.
    Early = -1,
    /// The water wins only under `water-first`.
    Simultaneous = 0,
    Late = 1,
}

/// Returns the BFS distance from `from` to each cell. Rocks and the home are obstacles.
pub fn compute_distances(map: &Grid, from: Cell) -> ArrivalTimes {
    let mut marked = map.clone();
    marked[from] = b'?';
    ArrivalTimes::from_bfs(&marked, b'?', |cell, _| !b"XD".contains(&map[cell]))
}

/// Returns a shortest route from `from` to the farthest reachable cell, with both ends.
pub fn find_longest_route(map: &Grid, from: Cell) -> Vec<Cell> {
    let (size, distances) = (map.size(), compute_distances(map, from));
    let end = size.cells().max_by_key(|&cell| distances.get(cell));
    let get_predecessor = |&cell: &Cell| {
        let previous_distance = distances.get(cell)?.checked_sub(1)?;
        size.adjacent(cell).find(|&neighbour| distances.get(neighbour) == Some(previous_distance))
    };
    let mut route = std::iter::successors(end, get_predecessor).collect_vec();
    route.reverse();
    route
}

/// Writes `S` at `start` and `D` at `home`. If the two coincide, `S` goes on an adjacent cell.
pub fn place_endpoints(mut map: Grid, start: Cell, home: Cell) -> Grid {
    let start = if start == home { map.size().adjacent(home).next() } else { Some(start) };
    map[home] = b'D';
    map[start.expect("a map has at least two cells")] = b'S';
    map
}

/// Floods `cell`, unless it is not dry land.
pub fn add_source(mut map: Grid, cell: Cell) -> Grid {
    if map[cell] == b'.' {
        map[cell] = b'*';
    }
    map
}

pub fn choose_cell(rng: &mut SeededRng, size: Size) -> Cell {
    Cell { row: rng.random_range(0..size.height), column: rng.random_range(0..size.width) }
}

fn find_cell(map: &Grid, symbol: u8) -> Cell {
    map.size().cells().find(|&cell| map[cell] == symbol).expect("`S` and `D` have been placed")
}

/// Returns the reachable entrances with their distances from the walker, the nearest first.
pub fn find_entrances(map: &Grid) -> Vec<(Cell, usize)> {
    let walker_distances = compute_distances(map, find_cell(map, b'S'));
    let reachable = map
        .size()
        .adjacent(find_cell(map, b'D'))
        .filter_map(|cell| Some((cell, walker_distances.get(cell)?)));
    reachable.sorted_by_key(|entrance| entrance.1).collect()
}

/// Adds a source at `distance` from `target`, and as far from `avoided` as possible.
pub fn add_timed_source(map: Grid, target: Cell, distance: usize, avoided: Cell) -> Grid {
    let [from_target, from_avoided] = [target, avoided].map(|cell| compute_distances(&map, cell));
    let sites = map.size().cells().filter(|&cell| from_target.get(cell) == Some(distance));
    sites.max_by_key(|&cell| from_avoided.get(cell)).into_iter().fold(map, add_source)
}

/// Adds a source whose water reaches the walker's nearest entrance with the delay `timing`. It is
/// far from the walker, so that the water meets her route late.
pub fn add_racing_source(map: Grid, timing: FloodTiming) -> Grid {
    let Some(&(entrance, minute)) = find_entrances(&map).first() else { return map };
    let start = find_cell(&map, b'S');
    add_timed_source(map, entrance, minute.saturating_add_signed(timing as isize), start)
}

/// Floods the cells that satisfy `is_site` and are farther from the home than the walker is. Their
/// water arrives too late, so the answer still depends on the existing source alone.
pub fn add_decoy_sources(map: Grid, mut is_site: impl FnMut(Cell) -> bool) -> Grid {
    let from_home = compute_distances(&map, find_cell(&map, b'D'));
    let walker_distance = from_home.get(find_cell(&map, b'S'));
    let is_far =
        |&cell: &Cell| from_home.get(cell).is_none_or(|distance| Some(distance) > walker_distance);
    map.size().cells().filter(is_far).filter(|&cell| is_site(cell)).fold(map, add_source)
}
