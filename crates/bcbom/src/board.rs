//! A validated board and its constructors.

use grid_core::error::Error;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use grid_core::reader::{Limits, Reader};
use grid_core::rows::Alphabet;
use std::fmt;
use std::str::FromStr;

pub(crate) const LIMITS: Limits = Limits::sides(usize::MAX, 1_000_000);
pub(crate) const MINE: u8 = b'*';
pub(crate) const EMPTY: u8 = b'.';

/// A board of mines and empty cells. `FromStr` and `Display` use the judge's input format: the
/// size, then the rows.
#[derive(Clone)]
pub struct Board(pub(crate) Grid);

impl Board {
    /// Creates a board from `rows`, in which `*` is a mine and `.` is empty. An error's line is the
    /// 1-based row.
    pub fn from_rows<R: AsRef<[u8]>>(rows: impl IntoIterator<Item = R>) -> Result<Board, Error> {
        let grid = Grid::from_rows(rows)?;
        grid.validate(LIMITS, BoardAlphabet)?;
        Ok(Board(grid))
    }

    /// Creates a board with a mine in each cell for which `is_mine` is true.
    ///
    /// ```
    /// use bcbom::{Board, Size};
    ///
    /// let diagonal = Board::from_fn(Size { height: 2, width: 3 }, |cell| cell.row == cell.column);
    /// assert_eq!(bcbom::solve(&diagonal), "*21\n2*1\n");
    /// ```
    pub fn from_fn(size: Size, mut is_mine: impl FnMut(Cell) -> bool) -> Board {
        Board(Grid::from_fn(size, |cell| if is_mine(cell) { MINE } else { EMPTY }))
    }

    /// The number of rows and columns.
    pub fn size(&self) -> Size {
        self.0.size()
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board, Error> {
        Reader::parse_single_case(text, LIMITS, BoardAlphabet).map(Board)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_case_text())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(crate) struct BoardAlphabet;

impl Alphabet for BoardAlphabet {
    const EXPECTED: &'static str = "`*` or `.`";

    #[inline(always)]
    fn is_plain(byte: u8) -> bool {
        (byte == MINE) | (byte == EMPTY)
    }
}
