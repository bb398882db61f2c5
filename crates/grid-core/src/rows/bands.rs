//! The fast path for reading many rows. A *band* is a range of consecutive rows of a case.
//!
//! Compact rows of plain cells with identical separators are copied a chunk at a time. All other
//! input falls back to `read_row`, which also produces every error.

use crate::error::Result;
use crate::grid::Grid;
use crate::rows::chunks::{copy_if_plain, copy_matching_rows};
use crate::rows::separator::RowSeparator;
use crate::rows::{Alphabet, RowFormat, Rows};
use crate::vector::LANES;

/// The target size of a band, which keeps it in the L1 cache.
const BAND_BYTES: usize = 1 << 14;

impl<A: Alphabet> Rows<'_, '_, A> {
    /// Appends the next band to `grid`, which must have this case's width.
    ///
    /// A band is about 16 KB, so a case of up to 100×100 is one band. The height of every band but
    /// the last is a multiple of `row_multiple`. For full speed, call this within
    /// [`dispatch_avx2`](crate::vector::dispatch_avx2).
    #[inline(always)]
    pub fn read_band(&mut self, grid: &mut Grid, row_multiple: usize) -> Result<()> {
        let stride = self.size.width + 1;
        let mut row_count = self.size.height - self.next_row;
        if row_count.saturating_mul(stride) > BAND_BYTES {
            row_count = row_count.min((BAND_BYTES / stride / row_multiple + 1) * row_multiple);
        }
        let text = grid.append_rows(row_count);
        let mut row = self.copy_compact_rows(text, row_count);
        while row < row_count {
            self.read_row(&mut text[row * stride..])?;
            row += 1;
            row += self.copy_compact_rows(&mut text[row * stride..], row_count - row);
        }
        grid.write_bottom_border();
        Ok(())
    }

    /// Copies up to `max_rows` rows that are buffered, compact and plain, and have the same
    /// separator before and after. Returns the number of rows copied.
    #[inline(always)]
    fn copy_compact_rows(&mut self, target: &mut [u8], max_rows: usize) -> usize {
        if self.format == RowFormat::Spaced {
            return 0;
        }
        let width = self.size.width;
        let (text, available) = self.scanner.peek_buffer();
        let (row_count, source_stride, lines_per_row) = if text[0] == b'\n' && A::is_plain(text[1])
        {
            let length = available.saturating_sub(1);
            (copy_contiguous_rows::<A>(target, &text[1..], length, width, max_rows), width + 1, 1)
        } else {
            let separator = RowSeparator::parse(text);
            let row_count =
                copy_separated_rows::<A>(target, text, available, width, max_rows, &separator);
            (row_count, width + separator.length, separator.line_count)
        };
        if row_count > 0 {
            // The same separator follows, so the column is reset before an error can report it.
            self.scanner.advance(row_count * source_stride);
            self.scanner.add_lines(row_count * lines_per_row);
            self.next_row += row_count;
            self.format = RowFormat::Compact;
        }
        row_count
    }
}

/// Copies up to `max_rows` plain rows that each end with a line feed. That is the layout of a
/// [`Grid`], so they are one contiguous copy. `source` has `available` bytes before its padding.
#[inline(always)]
fn copy_contiguous_rows<A: Alphabet>(
    target: &mut [u8],
    source: &[u8],
    available: usize,
    width: usize,
    max_rows: usize,
) -> usize {
    let stride = width + 1;
    let length = available.min(max_rows * stride);
    if length < stride
        || source[width] != b'\n'
        || !copy_if_plain(target, source, width, A::is_plain)
    {
        return 0;
    }
    target[width] = b'\n';
    let copied = stride
        + copy_matching_rows(&mut target[stride..], source, stride, length - stride, A::is_plain);
    // The comparison avoids a division in the common case.
    if copied == max_rows * stride { max_rows } else { copied / stride }
}

/// Copies up to `max_rows` plain rows that each lie between two copies of `separator`. `source`
/// starts with `separator`, and has `available` bytes before its padding.
#[inline(always)]
fn copy_separated_rows<A: Alphabet>(
    target: &mut [u8],
    source: &[u8],
    available: usize,
    width: usize,
    max_rows: usize,
    separator: &RowSeparator,
) -> usize {
    let source_stride = separator.length + width;
    let max_rows = if separator.length == 0 { 0 } else { max_rows };
    let (mut offset, mut row_count) = (separator.length, 0);
    while row_count < max_rows && offset + source_stride <= available {
        let token = &source[offset..][..width + LANES];
        let row = &mut target[row_count * (width + 1)..][..width + LANES];
        if !separator.is_prefix_of(&token[width..])
            || !copy_if_plain(row, token, width, A::is_plain)
        {
            break;
        }
        row[width] = b'\n';
        offset += source_stride;
        row_count += 1;
    }
    row_count
}
