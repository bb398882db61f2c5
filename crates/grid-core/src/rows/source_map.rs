//! A source map: the input position of each cell, for error messages that point at a cell.

use crate::error::{Position, Result};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::rows::{Alphabet, RowFormat, Rows};

/// The line and column of every cell of one case.
///
/// Most cases have a regular layout: rows are on consecutive lines with equal indentation, and cells
/// are evenly spaced. Positions are extrapolated from that, and only the exceptions are stored.
#[derive(Clone, Debug)]
pub struct SourceMap {
    /// The position of the top-left cell.
    origin: Position,
    /// The cells whose position differs from the extrapolated one, in row-major order.
    exceptions: Vec<(Cell, Position)>,
    /// The number of characters from one cell of a row to the next.
    spacing: u64,
}

impl SourceMap {
    /// Returns the input position of `cell`.
    pub fn get_position(&self, cell: Cell) -> Position {
        let to_sort_key = |cell: Cell| (cell.row, cell.column);
        let index =
            self.exceptions.partition_point(|&(other, _)| to_sort_key(other) <= to_sort_key(cell));
        let (anchor, position) = match index {
            0 => (Cell { row: 0, column: 0 }, self.origin),
            _ => self.exceptions[index - 1],
        };
        let column_offset = cell.column as i64 - anchor.column as i64;
        Position {
            line: position.line + (cell.row - anchor.row) as u64,
            column: (position.column as i64 + column_offset * self.spacing as i64) as u64,
        }
    }

    /// Records a token that starts with `cell`. Calls must be in row-major order.
    fn record_token(&mut self, cell: Cell, position: Position) {
        if cell == (Cell { row: 0, column: 0 }) {
            self.origin = position;
        } else if self.get_position(cell) != position {
            self.exceptions.push((cell, position));
        }
    }
}

impl<A: Alphabet> Rows<'_, '_, A> {
    /// Like [`read_all`](Rows::read_all), but also returns the input position of each cell.
    pub fn read_all_with_source_map(mut self) -> Result<(Grid, SourceMap)> {
        // While reading, `spacing` affects only tokens that start inside a row: the spaced format.
        let origin = Position { line: 0, column: 0 };
        self.source_map = Some(SourceMap { origin, exceptions: Vec::new(), spacing: 2 });
        let grid = self.read_remaining_rows()?;
        let mut source_map = self.source_map.expect("`source_map` was set above");
        if self.format != RowFormat::Spaced {
            source_map.spacing = 1;
        }
        Ok((grid, source_map))
    }

    /// Records that the cell at `column` of the current row is at the scanner's position.
    pub(super) fn record_position(&mut self, column: usize) {
        if let Some(source_map) = &mut self.source_map {
            source_map.record_token(Cell { row: self.next_row, column }, self.scanner.position());
        }
    }
}
