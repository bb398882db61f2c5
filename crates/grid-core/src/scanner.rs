//! The lexer: input buffering, whitespace, and line and column tracking.
//!
//! It reads from its source only when it needs another byte, so interactive input never blocks early.

use crate::error::{Error, Position, Result};
use crate::vector::LANES;
use std::io::{self, Read};
use std::str;

/// Large enough that system calls are rare, and small enough to stay in the L2 cache.
const MAX_CAPACITY: usize = 1 << 17;

/// The buffer starts small and grows with the input, because zeroing `MAX_CAPACITY` bytes causes
/// page faults that take longer than solving a small case.
const INITIAL_CAPACITY: usize = 1 << 12;

/// How far a vectorised loop may read past the last input byte: one chunk of spaced cells.
const PADDING_BYTES: usize = 2 * LANES;

const PAGE_BYTES: usize = 1 << 12;

/// The maximum length of the input text that an error message quotes.
const MAX_QUOTED_BYTES: usize = 32;

pub(crate) struct Scanner<'a> {
    source: Box<dyn Read + 'a>,
    /// `buffer[cursor..end]` is unread.
    buffer: Vec<u8>,
    cursor: usize,
    end: usize,
    /// The number of bytes read from `source`.
    file_offset: usize,
    is_exhausted: bool,
    /// A read error acts as the end of the input until `take_read_error` or `make_error` reports it.
    read_error: Option<io::Error>,
    line: u64,
    /// The index in `buffer` at which the current line would start if every character were one
    /// byte. It is negative if a refill has discarded the start.
    line_start: i64,
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Unicode whitespace, plus the DOS end-of-file mark, the zero-width space (from pasted text) and
/// the byte-order mark (from concatenated files).
fn is_whitespace(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\x1A' | '\u{200B}' | '\u{FEFF}')
}

impl<'a> Scanner<'a> {
    pub fn new(source: Box<dyn Read + 'a>) -> Self {
        Scanner::with_buffer(source, vec![0; INITIAL_CAPACITY + PADDING_BYTES])
    }

    /// Creates a scanner of `text`. A short `text` is copied whole into a buffer of its own size.
    #[inline]
    pub fn from_bytes(text: &'a [u8]) -> Self {
        if text.len() > MAX_CAPACITY {
            return Scanner::new(Box::new(text));
        }
        let scanner =
            Scanner::with_buffer(Box::new(io::empty()), [text, &[0; PADDING_BYTES]].concat());
        Scanner { end: text.len(), is_exhausted: true, ..scanner }
    }

    #[inline]
    fn with_buffer(source: Box<dyn Read + 'a>, buffer: Vec<u8>) -> Self {
        Scanner {
            source,
            buffer,
            cursor: 0,
            end: 0,
            file_offset: 0,
            is_exhausted: false,
            read_error: None,
            line: 1,
            line_start: 0,
        }
    }

    pub fn position(&self) -> Position {
        Position { line: self.line, column: (self.cursor as i64 - self.line_start) as u64 + 1 }
    }

    /// Returns the unread bytes followed by padding, and the number of unread bytes.
    #[inline]
    pub fn peek_buffer(&self) -> (&[u8], usize) {
        (&self.buffer[self.cursor..], self.end - self.cursor)
    }

    /// Consumes `count` ASCII characters of the current line.
    pub fn advance(&mut self, count: usize) {
        self.cursor += count;
    }

    /// Accounts for `count` line terminators that `advance` consumed. The column is invalid until
    /// the next line terminator.
    pub fn add_lines(&mut self, count: usize) {
        self.line += count as u64;
    }

    /// Consumes a line terminator of `length` bytes.
    pub fn consume_line_end(&mut self, length: usize) {
        self.cursor += length;
        self.line += 1;
        self.line_start = self.cursor as i64;
    }

    /// Returns the byte at `offset` from the cursor, or `None` past the end of the input.
    #[inline(always)]
    pub fn peek(&mut self, offset: usize) -> Option<u8> {
        while self.cursor + offset >= self.end {
            if self.is_exhausted || !self.refill() {
                return None;
            }
        }
        Some(self.buffer[self.cursor + offset])
    }

    /// Returns true if whitespace or the end of the input is at `offset` from the cursor.
    #[inline(always)]
    pub fn is_token_end_at(&mut self, offset: usize) -> bool {
        match self.peek(offset) {
            Some(b'!'..=b'~') => false,
            Some(b' ' | b'\n') => true,
            _ => self.is_line_end_at(offset) || self.measure_space_at(offset) > 0,
        }
    }

    pub fn is_line_end_at(&mut self, offset: usize) -> bool {
        self.peek(offset).map_or(true, is_line_end)
    }

    /// Skips whitespace within the current line.
    pub fn skip_spaces(&mut self) {
        loop {
            match self.measure_space_at(0) {
                0 => return,
                length => {
                    self.cursor += length;
                    self.line_start += length as i64 - 1;
                }
            }
        }
    }

    /// Skips all whitespace. Returns true if it included a line terminator.
    #[inline(always)]
    pub fn skip_whitespace(&mut self) -> bool {
        let first_line = self.line;
        loop {
            match self.peek(0) {
                None | Some(b'!'..=b'~') => break,
                Some(b' ') => self.cursor += 1,
                Some(b'\r') if self.peek(1) == Some(b'\n') => self.consume_line_end(2),
                Some(byte) if is_line_end(byte) => self.consume_line_end(1),
                _ if self.measure_space_at(0) > 0 => self.skip_spaces(),
                _ => break,
            }
        }
        self.line > first_line
    }

    /// Returns an error that quotes the rest of the line. The cursor must be at a token or at the
    /// end of the input.
    #[cold]
    pub fn make_token_error(&mut self, expected: &str) -> Error {
        let found = match self.peek_line().trim_end() {
            "" => "the end of the input".to_string(),
            text => format!("`{}`", text.escape_debug()),
        };
        self.make_error(expected, &found)
    }

    /// Returns an error that quotes the character at the cursor.
    #[cold]
    pub fn make_character_error(&mut self, expected: &str) -> Error {
        let found = match self.peek_character(0) {
            Some(character) if character.is_ascii() => format!("`{}`", character.escape_debug()),
            Some(character) => {
                format!("`{}` (U+{:04X})", character.escape_debug(), character as u32)
            }
            None => format!("the byte 0x{:02X}, which is not UTF-8", self.buffer[self.cursor]),
        };
        self.make_error(expected, &found)
    }

    /// Returns an "expected, found" error at the cursor, or the pending read error if there is one.
    #[cold]
    pub fn make_error(&mut self, expected: &str, found: &str) -> Error {
        let message = format!("expected {}, found {}", expected, found);
        self.take_read_error().err().unwrap_or_else(|| Error::Input(self.position(), message))
    }

    /// Returns the pending read error, if one ended the input.
    #[inline]
    pub fn take_read_error(&mut self) -> Result<()> {
        self.read_error.take().map_or(Ok(()), |cause| Err(Error::Read(cause)))
    }

    /// Returns the byte length of the whitespace character at `offset`, or 0 for a line terminator
    /// or any other character.
    fn measure_space_at(&mut self, offset: usize) -> usize {
        match self.peek(offset) {
            Some(b' ' | b'\t') => 1,
            None | Some(b'\n' | b'\r' | b'!'..=b'~') => 0,
            _ => self
                .peek_character(offset)
                .filter(|&character| is_whitespace(character))
                .map_or(0, char::len_utf8),
        }
    }

    #[cold]
    fn peek_character(&mut self, offset: usize) -> Option<char> {
        let length = self.peek(offset)?.leading_ones().max(1) as usize;
        self.peek(offset + length - 1)?;
        str::from_utf8(&self.buffer[self.cursor + offset..][..length]).ok()?.chars().next()
    }

    /// Returns the rest of the line, truncated to `MAX_QUOTED_BYTES`, with each whitespace character
    /// replaced by a space.
    pub fn peek_line(&mut self) -> String {
        let length = (0..MAX_QUOTED_BYTES).find(|&offset| self.is_line_end_at(offset));
        let text = String::from_utf8_lossy(
            &self.buffer[self.cursor..][..length.unwrap_or(MAX_QUOTED_BYTES)],
        );
        text.replace(is_whitespace, " ") + if length.is_some() { "" } else { "..." }
    }

    /// Moves the unread bytes to the front, and appends one read from `source`. Returns false at
    /// the end of the input.
    #[cold]
    fn refill(&mut self) -> bool {
        let (unread, mut start) = (self.end - self.cursor, 0);
        let mut capacity = self.buffer.len() - PADDING_BYTES;
        if self.file_offset >= capacity {
            capacity = MAX_CAPACITY.min(4 * capacity);
            self.buffer.resize(capacity + PADDING_BYTES, 0);
        }
        if capacity > PAGE_BYTES {
            // Give new bytes the same page offset as in the file. If the destination is 1 to 31
            // bytes ahead of it, the kernel's copy is five times slower on some processors.
            start =
                self.file_offset.wrapping_sub(self.buffer.as_ptr() as usize + unread) % PAGE_BYTES;
        }
        self.buffer.copy_within(self.cursor..self.end, start);
        self.line_start += start as i64 - self.cursor as i64;
        self.cursor = start;
        self.end = start + unread;
        loop {
            match self.source.read(&mut self.buffer[self.end..capacity]) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Ok(count) if count > 0 => {
                    self.end += count;
                    self.file_offset = self.file_offset.wrapping_add(count);
                    return true;
                }
                result => {
                    self.read_error = result.err();
                    self.is_exhausted = true;
                    return false;
                }
            }
        }
    }
}
