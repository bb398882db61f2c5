//! Cell coordinates, grid sizes, and the 4-, 8- and 9-cell neighbourhoods.
//!
//! These iterators define "neighbour". The vectorised versions in [`blocks`](crate::blocks) and
//! [`tiles`](crate::tiles) are tested against them.

/// The 0-based coordinates of a cell, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Increases downwards.
    pub row: usize,
    /// Increases to the right.
    pub column: usize,
}

/// The dimensions of a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The number of rows.
    pub height: usize,
    /// The number of columns.
    pub width: usize,
}

impl Size {
    /// Returns true if `cell` is within bounds.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.height && cell.column < self.width
    }

    /// Iterates over all cells in row-major order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |row| self.cells_in_row(row))
    }

    /// Iterates over the cells of `row`, from left to right.
    pub fn cells_in_row(self, row: usize) -> impl ExactSizeIterator<Item = Cell> {
        (0..self.width).map(move |column| Cell { row, column })
    }

    /// Iterates over the 3×3 block around and including `centre`, in row-major order: up to 9 cells.
    pub fn block(self, centre: Cell) -> impl Iterator<Item = Cell> {
        let clamp_range = |middle: usize, end: usize| middle.saturating_sub(1)..end.min(middle + 2);
        clamp_range(centre.row, self.height).flat_map(move |row| {
            clamp_range(centre.column, self.width).map(move |column| Cell { row, column })
        })
    }

    /// Iterates over the Moore neighbourhood: up to 8 cells that share a side or corner with `centre`.
    pub fn surrounding(self, centre: Cell) -> impl Iterator<Item = Cell> {
        self.block(centre).filter(move |&cell| cell != centre)
    }

    /// Iterates over the von Neumann neighbourhood, in row-major order: up to 4 cells that share a
    /// side with `centre`.
    #[inline]
    pub fn adjacent(self, centre: Cell) -> impl Iterator<Item = Cell> {
        // Index 0 minus 1 wraps to `usize::MAX`, which is out of bounds.
        let Cell { row, column } = centre;
        let neighbours = [
            Cell { row: row.wrapping_sub(1), column },
            Cell { row, column: column.wrapping_sub(1) },
            Cell { row, column: column + 1 },
            Cell { row: row + 1, column },
        ];
        IntoIterator::into_iter(neighbours).filter(move |&cell| self.contains(cell))
    }
}
