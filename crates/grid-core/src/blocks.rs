//! Counts in the 3×3 block around every cell: [`Size::block`], vectorised.
//!
//! The 3×3 sum is separable. The grid is processed top to bottom in vertical strips, one chunk wide.
//! Each row's horizontal sums are computed once and stay in registers for the three output rows that
//! use them. A narrow grid would leave most lanes of a strip unused, so its text is processed as one
//! flat array instead.

use crate::geometry::Size;
use crate::grid::Grid;
use crate::vector::{self, Chunk, LANES};
use std::ops::Range;

/// Returns the length of `target` that [`count_into`] requires for `size.height` rows.
#[inline(always)]
pub fn get_target_length(size: Size) -> usize {
    size.height * (size.width + 1) + LANES
}

/// For each byte of the text of `rows`, line feeds included, writes `combine(byte, count)` to
/// `target`, where `count` is the number of cells equal to `needle` in the byte's 3×3 block.
/// Returns the number of bytes in the result.
///
/// `target` must have [`get_target_length`] bytes. Those after the result are overwritten.
#[inline(always)]
pub fn count_into(
    target: &mut [u8],
    grid: &Grid,
    rows: Range<usize>,
    needle: u8,
    combine: impl Fn(u8, u8) -> u8,
) -> usize {
    let stride = grid.stride();
    let length = rows.len() * stride;
    let sum_vertical = |mut cells: Chunk, above: Chunk, middle: Chunk, below: Chunk| {
        for lane in 0..LANES {
            cells[lane] = combine(cells[lane], above[lane] + middle[lane] + below[lane]);
        }
        cells
    };
    if stride <= LANES / 2 {
        let bytes = grid.get_padded_bytes(rows.start);
        let mut offset = 0;
        while offset < length {
            // All three rows lie in this fixed-length window, so it takes one bounds check.
            let window = &bytes[offset..offset + 2 * LANES + 2];
            let (above, _) = sum_horizontal(window, needle);
            let (middle, cells) = sum_horizontal(&window[stride..], needle);
            let (below, _) = sum_horizontal(&window[2 * stride..], needle);
            target[offset..offset + LANES]
                .copy_from_slice(&sum_vertical(cells, above, middle, below));
            offset += LANES;
        }
        return length;
    }
    let last_offset = length.saturating_sub(stride);
    // This proves that no offset overflows, so the compiler removes the loop's bounds checks.
    assert!(last_offset < usize::MAX / 2);
    // The last strip overwrites the start of each next row, so strips run from right to left.
    for strip in (0..(stride.min(length) + LANES - 1) / LANES).rev() {
        let bytes = &grid.get_padded_bytes(rows.start)[strip * LANES..];
        let target = &mut target[strip * LANES..];
        let (mut above, _) = sum_horizontal(bytes, needle);
        let (mut middle, mut cells) = sum_horizontal(&bytes[stride..], needle);
        let bytes = &bytes[2 * stride..][..last_offset + LANES + 2];
        let target = &mut target[..last_offset + LANES];
        let mut offset = 0;
        while offset <= last_offset {
            let (below, next_cells) = sum_horizontal(&bytes[offset..offset + LANES + 2], needle);
            target[offset..offset + LANES]
                .copy_from_slice(&sum_vertical(cells, above, middle, below));
            above = middle;
            middle = below;
            cells = next_cells;
            offset += stride;
        }
    }
    length
}

/// For each cell of the chunk at `bytes[1..]`, counts `needle` in the cell and its left and right
/// neighbours. Returns the counts and the cells.
#[inline(always)]
fn sum_horizontal(bytes: &[u8], needle: u8) -> (Chunk, Chunk) {
    let bytes = &bytes[..LANES + 2];
    let left = vector::load_chunk(bytes);
    let cells = vector::load_chunk(&bytes[1..]);
    let right = vector::load_chunk(&bytes[2..]);
    let count_match = |cell: u8| u8::from(cell == needle);
    let mut counts = [0; LANES];
    for lane in 0..LANES {
        counts[lane] =
            count_match(left[lane]) + count_match(cells[lane]) + count_match(right[lane]);
    }
    (counts, cells)
}
