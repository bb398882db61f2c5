//! Copies and validates cells in one vectorised pass.
//!
//! Every slice must end with a chunk of padding. Target bytes after the copied ones are overwritten.

use crate::vector::{self, Chunk, LANES};

/// The number of bytes copied between two validity checks. It bounds the work lost to a mismatch.
const CHECK_INTERVAL: usize = 32 * LANES;

/// Copies `length` bytes, and returns true if all are plain.
#[inline(always)]
pub(super) fn copy_if_plain(
    target: &mut [u8],
    source: &[u8],
    length: usize,
    is_plain: impl Fn(u8) -> bool,
) -> bool {
    copy_and_validate(target, source, source, length, |cell, _| is_plain(cell))
}

/// Copies up to `length` bytes from `source[stride..]` while each matches the byte one row above:
/// both are plain, or they are equal. By induction, the rows are valid if the first row of `source`
/// is. Returns the number of bytes copied.
#[inline(always)]
pub(super) fn copy_matching_rows(
    target: &mut [u8],
    source: &[u8],
    stride: usize,
    length: usize,
    is_plain: impl Fn(u8) -> bool,
) -> usize {
    let is_match = |cell: u8, above: u8| is_plain(cell) & is_plain(above) | (cell == above);
    let mut offset = 0;
    loop {
        let count = CHECK_INTERVAL.min(length - offset);
        let (cells, above) = (&source[stride + offset..], &source[offset..]);
        if !copy_and_validate(&mut target[offset..], cells, above, count, is_match) {
            return offset;
        }
        offset += count;
        if offset == length {
            return offset;
        }
    }
}

/// Copies up to `count` plain cells, each preceded by one space or tab and followed by whitespace.
/// `source` must hold `2 * count + 1` bytes of input. Returns the number of cells copied.
pub(super) fn copy_spaced_cells(
    target: &mut [u8],
    source: &[u8],
    count: usize,
    is_plain: impl Fn(u8) -> bool,
) -> usize {
    let copied = vector::dispatch_avx2(
        #[inline(always)]
        || {
            for index in (0..count).step_by(LANES) {
                let pairs = &source[2 * index..][..2 * LANES];
                let (mut spaces, mut cells) = ([0; LANES], [0; LANES]);
                for lane in 0..LANES {
                    let mut pair = [0; 2];
                    pair.copy_from_slice(&pairs[2 * lane..][..2]);
                    // Splitting a `u16` compiles to shifts and packs, and avoids byte shuffles.
                    let pair = u16::from_le_bytes(pair);
                    spaces[lane] = pair as u8;
                    cells[lane] = (pair >> 8) as u8;
                }
                let mut invalid = [0; LANES];
                let mask = vector::make_prefix_mask(LANES.min(count - index));
                let is_valid = |cell, space| is_plain(cell) & ((space == b' ') | (space == b'\t'));
                copy_chunk(&mut target[index..], &cells, &spaces, &mut invalid, mask, is_valid);
                if invalid.iter().fold(0, |any, lane| any | lane) != 0 {
                    return index;
                }
            }
            count
        },
    );
    if source[2 * copied].is_ascii_whitespace() { copied } else { copied.saturating_sub(1) }
}

/// Copies `length` bytes, and returns true if `is_valid(source[i], context[i])` holds for all.
#[inline(always)]
fn copy_and_validate(
    target: &mut [u8],
    source: &[u8],
    context: &[u8],
    length: usize,
    is_valid: impl Fn(u8, u8) -> bool,
) -> bool {
    let tail = length / LANES * LANES;
    let (target, source) = (&mut target[..tail + LANES], &source[..tail + LANES]);
    let context = &context[..tail + LANES];
    let tail_mask = vector::make_prefix_mask(length % LANES);
    let mut invalid = [0; LANES];
    let chunks = source.chunks_exact(LANES).zip(context.chunks_exact(LANES));
    for (target, (source, context)) in target[..tail].chunks_exact_mut(LANES).zip(chunks) {
        copy_chunk(target, source, context, &mut invalid, [!0; LANES], &is_valid);
    }
    let (target, source, context) = (&mut target[tail..], &source[tail..], &context[tail..]);
    copy_chunk(target, source, context, &mut invalid, tail_mask, &is_valid);
    invalid.iter().fold(0, |any, lane| any | lane) == 0
}

/// Copies one chunk, and sets the lanes of `invalid` that are in `mask` and fail `is_valid`.
#[inline(always)]
fn copy_chunk(
    target: &mut [u8],
    source: &[u8],
    context: &[u8],
    invalid: &mut Chunk,
    mask: Chunk,
    is_valid: impl Fn(u8, u8) -> bool,
) {
    let (cells, context) = (vector::load_chunk(source), vector::load_chunk(context));
    target[..LANES].copy_from_slice(&cells);
    for lane in 0..LANES {
        invalid[lane] |=
            mask[lane] & u8::from(!is_valid(cells[lane], context[lane])).wrapping_neg();
    }
}
