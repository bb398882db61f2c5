//! The reference solver: a direct implementation of the statement. Read this first.
//!
//! **Idea.** For each empty cell, count the mines among its neighbours.
//!
//! **Cost.** Up to eight lookups for each cell.
//!
//! It shares no logic with the fast solver, so the tests can compare the two.

use grid_core::geometry::Cell;
use grid_core::grid::Grid;

/// Returns the judge's answer to `board`, a grid of `*` and `.`.
pub fn count_mines(board: &Grid) -> Grid {
    let is_mine = |cell: Cell| board[cell] == b'*';
    Grid::from_fn(board.size(), |cell| {
        if is_mine(cell) {
            return b'*';
        }
        // `surrounding` is clipped at the edges, so a corner has three neighbours and not eight.
        let mine_count =
            board.size().surrounding(cell).filter(|&neighbour| is_mine(neighbour)).count();
        b'0' + mine_count as u8
    })
}
