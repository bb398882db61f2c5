//! An output buffer that solvers can write into in place.

use crate::error::{Error, Result};
use std::fmt::Display;
use std::io::Write;

/// Buffered output. Call [`flush`](Output::flush) at the end: dropping it writes nothing.
pub struct Output<'a> {
    sink: Box<dyn Write + 'a>,
    /// `buffer[..length]` has not been written to `sink` yet.
    buffer: Vec<u8>,
    length: usize,
    /// Writes are multiples of this size, because page-aligned writes to a file are faster.
    block_size: usize,
}

impl<'a> Output<'a> {
    /// Creates an output that writes to `sink` in blocks of 128 KB.
    pub fn new(sink: impl Write + 'a) -> Self {
        Output { sink: Box::new(sink), buffer: Vec::new(), length: 0, block_size: 1 << 17 }
    }

    /// Makes every later write reach the sink immediately, for interactive use.
    pub fn disable_buffering(&mut self) {
        self.block_size = 1;
    }

    /// Writes `text` and a line feed.
    pub fn line(&mut self, text: impl Display) -> Result<()> {
        self.buffer.truncate(self.length);
        writeln!(self.buffer, "{}", text).map_err(Error::Write)?;
        self.commit(self.buffer.len() - self.length)
    }

    /// Returns at least `count` writable bytes. They become output only after
    /// [`commit`](Output::commit).
    #[inline(always)]
    pub fn reserve_bytes(&mut self, count: usize) -> &mut [u8] {
        if self.buffer.len() < self.length + count {
            self.buffer.resize(self.length + count, 0);
        }
        &mut self.buffer[self.length..]
    }

    /// Outputs the first `count` bytes of the slice from [`reserve_bytes`](Output::reserve_bytes).
    #[inline(always)]
    pub fn commit(&mut self, count: usize) -> Result<()> {
        self.length += count;
        if self.length < self.block_size {
            return Ok(());
        }
        self.flush_prefix(self.length - self.length % self.block_size)
    }

    /// Writes all buffered bytes to the sink.
    pub fn flush(&mut self) -> Result<()> {
        self.flush_prefix(self.length)
    }

    fn flush_prefix(&mut self, count: usize) -> Result<()> {
        let result = self.sink.write_all(&self.buffer[..count]);
        self.buffer.copy_within(count..self.length, 0);
        self.length -= count;
        result.and_then(|()| self.sink.flush()).map_err(Error::Write)
    }
}
