//! A rectangle of one-byte cells, stored as text.

use crate::geometry::{Cell, Size};
use crate::vector::LANES;
use std::fmt;
use std::ops::{Index, IndexMut};

/// The sentinel that ends each row and fills the border rows.
const BORDER: u8 = b'\n';

/// The initial buffer length. A small grid fits, so it is allocated only once.
const INITIAL_BUFFER_BYTES: usize = 384;

/// A rectangle of ASCII cells. `Display` prints its rows, each on a line.
///
/// In memory each row is followed by a line feed, and a border row of line feeds lies above and
/// below. So every cell has eight neighbours at fixed offsets, and none of them wraps to another row.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    size: Size,
    bytes: Vec<u8>,
}

impl Grid {
    /// Creates a grid by calling `get_byte` for each cell, in row-major order.
    pub fn from_fn(size: Size, mut get_byte: impl FnMut(Cell) -> u8) -> Grid {
        let mut grid = Grid::with_width(size.width);
        let text = grid.append_rows(size.height);
        for (row, line) in text.chunks_mut(size.width + 1).take(size.height).enumerate() {
            for (column, byte) in line[..size.width].iter_mut().enumerate() {
                *byte = get_byte(Cell { row, column });
            }
            line[size.width] = BORDER;
        }
        grid.write_bottom_border();
        grid
    }

    /// Creates a grid with no rows.
    #[inline(always)]
    pub(crate) fn with_width(width: usize) -> Grid {
        let border_bytes = 2 * (width + 1) + 1;
        Grid {
            size: Size { height: 0, width },
            bytes: vec![BORDER; INITIAL_BUFFER_BYTES.max(border_bytes + 2 * LANES)],
        }
    }

    /// The number of rows and columns.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Returns the cells of `row`.
    #[inline]
    pub fn row(&self, row: usize) -> &[u8] {
        &self.text()[row * self.stride()..][..self.size.width]
    }

    /// Returns all rows, each followed by a line feed.
    #[inline]
    pub fn text(&self) -> &[u8] {
        // A default grid has no buffer yet.
        self.bytes.get(self.get_row_offset(0)..self.get_row_offset(self.size.height)).unwrap_or(&[])
    }

    /// Formats the grid as a case of a judge's input: the line `height width`, then the rows.
    pub fn to_case_text(&self) -> String {
        format!("{} {}\n{}", self.size.height, self.size.width, self)
    }

    /// Removes all rows and sets the width. The allocation is kept.
    #[inline(always)]
    pub fn clear(&mut self, width: usize) {
        self.size = Size { height: 0, width };
        self.append_rows(0);
        fill_with_border(&mut self.bytes, width + 2);
    }

    /// Removes all but the last `count` rows, which then overlap the next band of a tall grid.
    pub fn keep_last_rows(&mut self, count: usize) {
        let kept = self.get_row_offset(self.size.height - count)
            ..self.get_row_offset(self.size.height + 1);
        let top = self.get_row_offset(0);
        self.bytes.copy_within(kept, top);
        self.size.height = count;
    }

    /// The distance in bytes from a cell to the one below it.
    pub(crate) fn stride(&self) -> usize {
        self.size.width + 1
    }

    /// Returns the buffer from the upper-left neighbour of `row`'s first cell to its end, including
    /// the border and the padding.
    #[inline(always)]
    pub(crate) fn get_padded_bytes(&self, row: usize) -> &[u8] {
        &self.bytes[row * self.stride()..]
    }

    /// Appends `count` rows of unspecified content, and returns their bytes followed by padding.
    /// The caller must fill them and then call `write_bottom_border`.
    #[inline(always)]
    pub(crate) fn append_rows(&mut self, count: usize) -> &mut [u8] {
        let start = self.get_row_offset(self.size.height);
        self.size.height += count;
        let required_length = self.get_row_offset(self.size.height + 1) + 2 * LANES;
        if self.bytes.len() < required_length {
            self.bytes.resize(required_length, BORDER);
        }
        &mut self.bytes[start..]
    }

    /// Writes the border row below the last row.
    #[inline(always)]
    pub(crate) fn write_bottom_border(&mut self) {
        let (end, stride) = (self.get_row_offset(self.size.height), self.stride());
        fill_with_border(&mut self.bytes[end..], stride + 1);
    }

    #[inline]
    fn get_cell_offset(&self, cell: Cell) -> usize {
        assert!(self.size.contains(cell), "{:?} is outside {:?}", cell, self.size);
        self.get_row_offset(cell.row) + cell.column
    }

    fn get_row_offset(&self, row: usize) -> usize {
        1 + (row + 1) * self.stride()
    }
}

impl Index<Cell> for Grid {
    type Output = u8;

    fn index(&self, cell: Cell) -> &u8 {
        &self.bytes[self.get_cell_offset(cell)]
    }
}

impl IndexMut<Cell> for Grid {
    fn index_mut(&mut self, cell: Cell) -> &mut u8 {
        let offset = self.get_cell_offset(cell);
        &mut self.bytes[offset]
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(self.text()))
    }
}

/// Fills at least `length` bytes. A short fill is one vector store, since a `memset` call would
/// dominate the time for a tiny grid.
#[inline(always)]
fn fill_with_border(bytes: &mut [u8], length: usize) {
    bytes[..LANES].fill(BORDER);
    if length > LANES {
        bytes[LANES..length].fill(BORDER);
    }
}
