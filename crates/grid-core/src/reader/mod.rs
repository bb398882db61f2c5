//! Parses the input into cases. A case is a size, `height width`, followed by its [`Rows`].

mod in_memory;
mod limits;

use crate::error::{Position, Result};
use crate::geometry::Size;
use crate::rows::{Alphabet, Rows};
use crate::scanner::Scanner;
use crate::vector::LANES;
use std::io::Read;

pub use self::limits::Limits;

/// Reads cases from a stream, in constant memory.
pub struct Reader<'a> {
    scanner: Scanner<'a>,
    /// The position of the most recent size, or `None` before the first.
    case_start: Option<Position>,
}

impl<'a> Reader<'a> {
    /// Creates a reader of ASCII or UTF-8 text. `source` need not be buffered.
    pub fn new(source: impl Read + 'a) -> Self {
        Reader { scanner: Scanner::new(Box::new(source)), case_start: None }
    }

    /// Reads the size of the next case. Returns `None` at the terminator `0 0` or at the end of the
    /// input. An empty input is an error.
    #[inline(always)]
    pub fn next_size(&mut self, limits: Limits) -> Result<Option<Size>> {
        if let Some(size) = self.try_read_size_line(limits) {
            return Ok(Some(size));
        }
        self.scanner.skip_whitespace();
        if self.case_start.is_some() && self.scanner.peek(0).is_none() {
            return self.scanner.take_read_error().map(|()| None);
        }
        let position = self.scanner.position();
        self.case_start = Some(position);
        let height = self.read_dimension("rows", limits.size.height)?;
        self.scanner.skip_whitespace();
        let width = self.read_dimension("columns", limits.size.width)?;
        if (height, width) == (0, 0) {
            return Ok(None);
        }
        let size = Size { height, width };
        limits.check_cell_count(size, position).map(|()| Some(size))
    }

    /// Like [`next_size`](Reader::next_size), but a missing case is an error.
    #[inline]
    pub fn required_size(&mut self, limits: Limits) -> Result<Size> {
        let size = self.next_size(limits)?.unwrap_or_default();
        limits.check_cell_count(size, self.case_start()).map(|()| size)
    }

    /// Returns a parser for the rows that follow `size`.
    pub fn rows<A: Alphabet>(&mut self, size: Size, alphabet: A) -> Rows<'_, 'a, A> {
        Rows::new(&mut self.scanner, size, alphabet)
    }

    /// Checks that only whitespace and at most one terminator `0 0` remain.
    #[inline]
    pub fn finish(&mut self) -> Result<()> {
        self.scanner.skip_whitespace();
        if self.scanner.peek(0).is_none() {
            return self.scanner.take_read_error();
        }
        self.expect_no_more_cases()?;
        self.expect_only_whitespace()
    }

    /// Checks that the input ends here or continues with the terminator `0 0`, and consumes it.
    pub fn expect_no_more_cases(&mut self) -> Result<()> {
        self.scanner.skip_whitespace();
        if self.scanner.peek(0).is_some()
            && !self.scanner.peek_line().split_whitespace().take(2).eq(["0", "0"])
        {
            return Err(self.scanner.make_token_error("the end of the input after the last row"));
        }
        self.next_size(Limits::sides(0, 0)).map(drop)
    }

    /// Checks that only whitespace follows the `0 0` that was just read.
    pub fn expect_only_whitespace(&mut self) -> Result<()> {
        self.scanner.skip_whitespace();
        if self.scanner.peek(0).is_none() {
            return self.scanner.take_read_error();
        }
        let expected = format!("nothing after the size `0 0` on line {}", self.case_start().line);
        Err(self.scanner.make_token_error(&expected))
    }

    /// The position of the most recent size, for an error that concerns the whole case.
    pub fn case_start(&self) -> Position {
        self.case_start.unwrap_or_else(|| self.scanner.position())
    }

    /// The fast path of `next_size`, for a valid size that is buffered and is written exactly as
    /// `"\n{height} {width}\n"`. Otherwise returns `None` and consumes nothing.
    #[inline(always)]
    fn try_read_size_line(&mut self, limits: Limits) -> Option<Size> {
        let (text, available) = self.scanner.peek_buffer();
        let text = &text[..LANES];
        if text[0] != b'\n' {
            return None;
        }
        let (height, space) = parse_short_number(text, 1, b' ')?;
        let (width, end) = parse_short_number(text, space + 1, b'\n')?;
        let size = Size { height, width };
        if end >= available || limits.check_size(size).is_err() {
            return None;
        }
        self.scanner.consume_line_end(1);
        self.case_start = Some(self.scanner.position());
        self.scanner.advance(end - 1);
        Some(size)
    }

    /// Reads a decimal number of at most `limit`. `unit` names it in an error message.
    #[inline(always)]
    fn read_dimension(&mut self, unit: &str, limit: usize) -> Result<usize> {
        // Every number of this many digits fits in a `u64`.
        const MAX_DIGITS: usize = 19;
        let (mut value, mut length) = (0u64, 0);
        while let Some(digit @ b'0'..=b'9') = self.scanner.peek(length) {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            length += 1;
            if length > MAX_DIGITS || value > limit as u64 {
                return Err(self.scanner.make_token_error(&format!("at most {} {}", limit, unit)));
            }
        }
        if length == 0 || !self.scanner.is_token_end_at(length) {
            return Err(self.scanner.make_token_error(&format!("the number of {}", unit)));
        }
        self.scanner.advance(length);
        Ok(value as usize)
    }
}

/// Parses up to three digits at `text[start..]` that are followed by `delimiter`. Returns their
/// value, which is 0 for no digits, and the index of `delimiter`.
#[inline(always)]
fn parse_short_number(text: &[u8], start: usize, delimiter: u8) -> Option<(usize, usize)> {
    let mut value = 0;
    for (offset, &byte) in text[start..][..4].iter().enumerate() {
        if !byte.is_ascii_digit() {
            return if byte == delimiter { Some((value, start + offset)) } else { None };
        }
        value = 10 * value + usize::from(byte - b'0');
    }
    None
}
