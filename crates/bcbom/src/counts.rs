//! The answer to one board, held in memory.

use crate::board::Board;
use crate::solver::write_counts;
use grid_core::geometry::{Cell, Size};
use grid_core::{blocks, vector};
use std::fmt;

/// The number of mines around each empty cell of a board. `Display` gives the judge's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    size: Size,
    /// The judge's answer.
    text: Vec<u8>,
}

/// Returns the rows of `board` with each empty cell replaced by its count, each row on a line.
pub fn solve(board: &Board) -> String {
    String::from_utf8(board.counts().text).expect("cells and digits are ASCII")
}

impl Board {
    /// Counts the mines around each empty cell.
    #[inline]
    pub fn counts(&self) -> Counts {
        // Few enough rows to stay in the cache between the vertical strips of `count_into`.
        const BAND_HEIGHT: usize = 16;
        let size = self.size();
        let mut text = Vec::with_capacity(blocks::get_target_length(size));
        vector::dispatch_avx2(
            #[inline(always)]
            || {
                for start in (0..size.height).step_by(BAND_HEIGHT) {
                    let rows = start..size.height.min(start + BAND_HEIGHT);
                    let offset = text.len();
                    text.resize(
                        offset + blocks::get_target_length(Size { height: rows.len(), ..size }),
                        0,
                    );
                    let length = write_counts(&mut text[offset..], &self.0, rows);
                    text.truncate(offset + length);
                }
            },
        );
        Counts { size, text }
    }
}

impl Counts {
    /// The number of rows and columns.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Returns the number of mines around `cell`, or `None` if it is a mine.
    ///
    /// # Panics
    /// If `cell` is outside the board.
    #[inline]
    pub fn at(&self, cell: Cell) -> Option<u8> {
        assert!(self.size.contains(cell), "{:?} is outside {:?}", cell, self.size);
        parse_count(self.text[cell.row * (self.size.width + 1) + cell.column])
    }

    /// Iterates over the rows, each of which yields [`at`](Counts::at) for its cells.
    pub fn rows(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = Option<u8>> + '_> {
        let width = self.size.width;
        self.text
            .chunks(width + 1)
            .map(move |row| row[..width].iter().map(|&cell| parse_count(cell)))
    }
}

/// Returns the value of a digit, or `None` for a mine, since `*` precedes `0` in ASCII.
#[inline]
pub(crate) fn parse_count(cell: u8) -> Option<u8> {
    cell.checked_sub(b'0')
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.text))
    }
}
