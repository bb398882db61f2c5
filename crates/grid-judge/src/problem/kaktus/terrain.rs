//! Terrains: maps before the walker and the home are placed.

use super::placement::FIRST_CELL;
use crate::problem::shape::SeededRng;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use itertools::{Itertools, iproduct};
use rand::RngExt;
use rand::seq::IteratorRandom;

pub fn build_open_land(size: Size) -> Grid {
    Grid::from_fn(size, |_| b'.')
}

pub fn generate_rocks(rng: &mut SeededRng, size: Size, density: f64) -> Grid {
    Grid::from_fn(size, |_| if rng.random_bool(density) { b'X' } else { b'.' })
}

/// Builds one serpentine path along every second row.
pub fn build_corridor(size: Size) -> Grid {
    Grid::from_fn(size, |Cell { row, column }| {
        let gap = if row % 4 == 1 { size.width - 1 } else { 0 };
        if row % 2 == 0 || column == gap { b'.' } else { b'X' }
    })
}

/// Returns the distance from the cell to the nearest edge of the map.
fn get_edge_distance(size: Size, Cell { row, column }: Cell) -> usize {
    row.min(column).min(size.height - 1 - row).min(size.width - 1 - column)
}

/// Builds a path along the border, a wall inside it, and only sources inside the wall.
pub fn build_walled_lake(size: Size) -> Grid {
    Grid::from_fn(size, |cell| b".X*"[get_edge_distance(size, cell).min(2)])
}

/// Builds alternating rings of land and rock. Each land ring joins the next at its top left.
pub fn build_spiral(size: Size) -> Grid {
    Grid::from_fn(size, |cell @ Cell { row, column }| {
        let ring = get_edge_distance(size, cell);
        let is_seam = row == column + 1 && ring == column;
        if ring.is_multiple_of(2) != is_seam { b'.' } else { b'X' }
    })
}

/// Generates a perfect maze by a randomised depth-first search over the cells at even coordinates.
pub fn generate_maze(rng: &mut SeededRng, size: Size) -> Grid {
    let mut map = Grid::from_fn(size, |cell| if cell == FIRST_CELL { b'.' } else { b'X' });
    let lattice = Size { height: size.height.div_ceil(2), width: size.width.div_ceil(2) };
    let add = |a: Cell, b: Cell| Cell { row: a.row + b.row, column: a.column + b.column };
    let mut path = vec![FIRST_CELL];
    while let Some(&node) = path.last() {
        match lattice.adjacent(node).filter(|&next| map[add(next, next)] == b'X').choose(rng) {
            Some(next) => {
                map[add(node, next)] = b'.';
                map[add(next, next)] = b'.';
                path.push(next);
            }
            None => drop(path.pop()),
        }
    }
    map
}

/// Builds one serpentine path between diagonal walls. They take a third of the cells where straight
/// walls take half, so its length is close to the maximum.
pub fn build_diagonal_corridor(size: Size) -> Grid {
    Grid::from_fn(size, |Cell { row, column }| {
        let is_gap = match (row + column) / 3 % 2 {
            0 => column == 0 || row + 1 == size.height,
            _ => row == 0 || column + 1 == size.width,
        };
        if (row + column) % 3 != 2 || is_gap { b'.' } else { b'X' }
    })
}

/// Returns an H-tree and its root. The leaves are equidistant from the root and fan out, so the BFS
/// frontier reaches hundreds of cells; on open land it has at most 100.
pub fn build_h_tree(size: Size) -> (Grid, Cell) {
    const SHORTEST_ARM: usize = 3;
    let root = Cell { row: (size.height - 1) / 2, column: (size.width - 1) / 2 };
    let mut map = Grid::from_fn(size, |cell| if cell == root { b'.' } else { b'X' });
    let arms = (0..).map(|level| SHORTEST_ARM << level);
    let arms = arms.take_while(|arm| 2 * arm <= root.row.min(root.column)).collect_vec();
    let mut frontier = vec![root];
    for &arm in arms.iter().rev() {
        for Cell { row, column } in std::mem::take(&mut frontier) {
            let (sides, ends) = ([column - arm, column + arm], [row - arm, row + arm]);
            let bars =
                iproduct!([row], sides[0]..=sides[1]).chain(iproduct!(ends[0]..=ends[1], sides));
            bars.for_each(|(row, column)| map[Cell { row, column }] = b'.');
            frontier.extend(iproduct!(ends, sides).map(|(row, column)| Cell { row, column }));
        }
    }
    // Removing a rock creates no shortcut if all its land neighbours are in the frontier.
    while !frontier.is_empty() {
        let is_removable = |&cell: &Cell| {
            map[cell] == b'X'
                && size
                    .adjacent(cell)
                    .all(|neighbour| map[neighbour] == b'X' || frontier.contains(&neighbour))
        };
        frontier = frontier
            .iter()
            .flat_map(|&cell| size.adjacent(cell))
            .filter(is_removable)
            .unique()
            .collect();
        frontier.iter().for_each(|&cell| map[cell] = b'.');
    }
    (map, root)
}
