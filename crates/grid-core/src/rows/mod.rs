//! Parses the rows of one case.
//!
//! A row is either *compact*, one token of exactly `width` cells, or *spaced*, `width` one-cell
//! tokens on a line of their own. The first row selects the format. This file implements the whole
//! grammar; `bands` adds a fast path for the common layouts.

mod bands;
mod chunks;
mod separator;
pub mod source_map;

use crate::error::{Error, Result};
use crate::geometry::{Cell, Size};
use crate::grid::Grid;
use crate::rows::chunks::copy_spaced_cells;
use crate::rows::source_map::SourceMap;
use crate::scanner::Scanner;

/// The valid cells of a problem.
pub trait Alphabet {
    /// A description of the valid cells, which follows "expected" in an error message.
    const EXPECTED: &'static str;

    /// Returns true if `byte` is valid without a call to
    /// [`validate_special_cell`](Alphabet::validate_special_cell). It must be false for whitespace.
    /// It runs in vectorised loops, so keep it to a few comparisons.
    fn is_plain(byte: u8) -> bool;

    /// Validates, and may record, a byte that is not plain. An error describes what was expected.
    fn validate_special_cell(&mut self, _byte: u8, _cell: Cell) -> Result<(), &'static str> {
        Err(Self::EXPECTED)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum RowFormat {
    Unknown,
    Compact,
    Spaced,
}

/// The unread rows of one case.
pub struct Rows<'r, 'a, A> {
    scanner: &'r mut Scanner<'a>,
    size: Size,
    next_row: usize,
    format: RowFormat,
    alphabet: A,
    /// `Some` if the caller asked for cell positions.
    source_map: Option<SourceMap>,
}

impl<'r, 'a, A: Alphabet> Rows<'r, 'a, A> {
    pub(crate) fn new(scanner: &'r mut Scanner<'a>, size: Size, alphabet: A) -> Self {
        Rows { scanner, size, next_row: 0, format: RowFormat::Unknown, alphabet, source_map: None }
    }

    /// Returns true if every row has been read.
    pub fn is_done(&self) -> bool {
        self.next_row == self.size.height
    }

    /// Returns the alphabet, with the special cells that it has recorded.
    pub fn into_alphabet(self) -> A {
        self.alphabet
    }

    /// Reads all rows, one at a time. [`read_band`](Rows::read_band) is faster on a large case, but
    /// adds more code to a submission.
    pub fn read_all(mut self) -> Result<Grid> {
        self.read_remaining_rows()
    }

    fn read_remaining_rows(&mut self) -> Result<Grid> {
        let mut grid = Grid::with_width(self.size.width);
        while !self.is_done() {
            self.read_row(grid.append_rows(1))?;
        }
        grid.write_bottom_border();
        Ok(grid)
    }

    /// Reads the next row into `row`, followed by a line feed.
    fn read_row(&mut self, row: &mut [u8]) -> Result<()> {
        let width = self.size.width;
        let starts_line = self.scanner.skip_whitespace();
        if self.scanner.peek(0).is_none() || starts_line && self.is_at_terminator() {
            return Err(self.scanner.make_token_error(&self.describe_row()));
        }
        self.record_position(0);
        if self.format == RowFormat::Spaced {
            self.read_token(row, 0, 1)?;
        } else {
            let length = self.read_token(row, 0, width)?;
            if length == width {
                self.format = RowFormat::Compact;
            } else if length == 1 && starts_line && self.format == RowFormat::Unknown {
                self.format = RowFormat::Spaced;
            } else {
                return Err(self.make_short_row_error(length));
            }
        }
        if self.format == RowFormat::Spaced {
            self.read_spaced_cells(row)?;
        }
        row[width] = b'\n';
        self.next_row += 1;
        Ok(())
    }

    /// Returns true if the rest of the line is `0 0` and cannot be a spaced row of two cells.
    fn is_at_terminator(&mut self) -> bool {
        let may_be_row =
            self.size.width == 2 && self.format != RowFormat::Compact && A::is_plain(b'0');
        !may_be_row
            && self.scanner.peek(0) == Some(b'0')
            && self.scanner.peek_line().split_whitespace().eq(["0", "0"])
    }

    /// Reads a spaced row from its second cell on, and checks that the line ends after it.
    fn read_spaced_cells(&mut self, row: &mut [u8]) -> Result<()> {
        let mut column = 1;
        while column < self.size.width {
            let (text, available) = self.scanner.peek_buffer();
            let count = (self.size.width - column).min(available.saturating_sub(1) / 2);
            let copied = copy_spaced_cells(&mut row[column..], text, count, A::is_plain);
            if copied > 0 {
                self.scanner.advance(2 * copied);
                column += copied;
                continue;
            }
            self.scanner.skip_spaces();
            self.record_position(column);
            if self.read_token(row, column, column + 1)? == column {
                return Err(self.make_short_row_error(column));
            }
            column += 1;
        }
        self.scanner.skip_spaces();
        if self.scanner.is_line_end_at(0) { Ok(()) } else { Err(self.make_long_row_error()) }
    }

    /// Reads a token into `row[column..end]`, and returns the column after its last cell.
    #[inline(always)]
    fn read_token(&mut self, row: &mut [u8], mut column: usize, end: usize) -> Result<usize> {
        while column < end && !self.scanner.is_token_end_at(0) {
            let (text, available) = self.scanner.peek_buffer();
            let buffered_end = end.min(column + available);
            let cells = &text[..buffered_end - column];
            // The fold has no early exit, so it is vectorised.
            if cells.iter().fold(true, |all, &cell| all & A::is_plain(cell)) {
                row[column..buffered_end].copy_from_slice(cells);
                self.scanner.advance(buffered_end - column);
                column = buffered_end;
            }
            while column < buffered_end && !self.scanner.is_token_end_at(0) {
                row[column] = self.read_cell(column)?;
                column += 1;
            }
        }
        if self.scanner.is_token_end_at(0) {
            Ok(column)
        } else if column == self.size.width {
            Err(self.make_long_row_error())
        } else {
            Err(self.scanner.make_character_error("a space after each cell, as in the first row"))
        }
    }

    fn read_cell(&mut self, column: usize) -> Result<u8> {
        let byte = self.scanner.peek_buffer().0[0];
        if !A::is_plain(byte) {
            let cell = Cell { row: self.next_row, column };
            if let Err(expected) = self.alphabet.validate_special_cell(byte, cell) {
                let expected = format!("{} in {}", expected, self.describe_row());
                return Err(self.scanner.make_character_error(&expected));
            }
        }
        self.scanner.advance(1);
        Ok(byte)
    }

    fn describe_row(&self) -> String {
        format!("row {} of {}", self.next_row + 1, self.size.height)
    }

    #[cold]
    fn make_short_row_error(&mut self, length: usize) -> Error {
        let expected = format!("{} cells in {}", self.size.width, self.describe_row());
        self.scanner.skip_spaces();
        let suffix = if self.scanner.is_line_end_at(0) { "" } else { " and then a space" };
        self.scanner.make_error(&expected, &format!("{}{}", length, suffix))
    }

    #[cold]
    fn make_long_row_error(&mut self) -> Error {
        let expected = format!("{} to end at width {}", self.describe_row(), self.size.width);
        self.scanner.make_token_error(&expected)
    }
}
