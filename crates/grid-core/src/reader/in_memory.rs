//! Constructors and validation for cases that are already in memory.

use crate::error::{Error, Position, Result};
use crate::geometry::Size;
use crate::grid::Grid;
use crate::reader::{Limits, Reader};
use crate::rows::Alphabet;
use crate::scanner::Scanner;
use crate::vector;

impl Grid {
    /// Creates a grid from `rows`, which must be ASCII and of equal length. An error's line is the
    /// 1-based row.
    pub fn from_rows<R: AsRef<[u8]>>(rows: impl IntoIterator<Item = R>) -> Result<Grid> {
        let rows: Vec<R> = rows.into_iter().collect();
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        for (line, row) in (1..).zip(&rows) {
            let row = row.as_ref();
            let (index, message) = match row.iter().position(|byte| !byte.is_ascii()) {
                Some(index) => (
                    index,
                    format!("expected an ASCII character, found the byte 0x{:02X}", row[index]),
                ),
                None if row.len() == width => continue,
                None => {
                    let message =
                        format!("expected {} cells in row {}, found {}", width, line, row.len());
                    (row.len().min(width), message)
                }
            };
            return Err(Error::Input(Position { line, column: index as u64 + 1 }, message));
        }
        let size = Size { height: rows.len(), width };
        Ok(Grid::from_fn(size, |cell| rows[cell.row].as_ref()[cell.column]))
    }

    /// Checks the size against `limits` and each cell against `alphabet`, as a [`Reader`] does.
    /// Returns `alphabet` with the state that it has recorded. An error's line is the 1-based row.
    pub fn validate<A: Alphabet>(&self, limits: Limits, mut alphabet: A) -> Result<A> {
        let size = self.size();
        limits.check_size(size)?;
        // The fold has no early exit, so it is vectorised.
        let is_plain_row =
            |row| self.row(row).iter().fold(true, |all, &byte| all & A::is_plain(byte));
        let other_rows = (0..size.height).filter(|&row| !is_plain_row(row));
        let cells = other_rows.flat_map(|row| size.cells_in_row(row));
        for cell in cells.filter(|&cell| !A::is_plain(self[cell])) {
            if let Err(expected) = alphabet.validate_special_cell(self[cell], cell) {
                let (line, column) = (cell.row as u64 + 1, cell.column as u64 + 1);
                let found = char::from(self[cell]).escape_debug();
                let message = format!(
                    "expected {} in row {} of {}, found `{}`",
                    expected, line, size.height, found
                );
                return Err(Error::Input(Position { line, column }, message));
            }
        }
        Ok(alphabet)
    }
}

impl<'a> Reader<'a> {
    /// Like [`new`](Reader::new), with less setup cost for a short `text`.
    #[inline]
    pub fn from_bytes(text: &'a [u8]) -> Self {
        Reader { scanner: Scanner::from_bytes(text), case_start: None }
    }

    /// Parses `text`, which must contain exactly one case.
    pub fn parse_single_case(text: &str, limits: Limits, alphabet: impl Alphabet) -> Result<Grid> {
        let mut reader = Reader::from_bytes(text.as_bytes());
        let size = reader.required_size(limits)?;
        let (mut rows, mut grid) = (reader.rows(size, alphabet), Grid::with_width(size.width));
        vector::dispatch_avx2(
            #[inline(always)]
            || -> Result<()> {
                while !rows.is_done() {
                    rows.read_band(&mut grid, 1)?;
                }
                Ok(())
            },
        )?;
        reader.finish().map(|()| grid)
    }
}
