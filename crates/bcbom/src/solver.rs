//! The fast solver.
//!
//! **Idea.** The answer has the same layout as the board's text, so it is computed as text, 32 bytes
//! at a time, directly into the output buffer.
//!
//! **Correctness.** An empty cell contributes 0, so the sum over its 3×3 block equals the number of
//! mines among its eight neighbours. An output row depends only on the adjacent rows, so a tall
//! board is read in bands (ranges of rows) that overlap by two rows.
//!
//! **Cost.** Linear time. [`answer`] takes memory proportional to one row.

use crate::board::{BoardAlphabet, EMPTY, LIMITS, MINE};
use grid_core::blocks;
use grid_core::error::Error;
use grid_core::geometry::Size;
use grid_core::grid::Grid;
use grid_core::output::Output;
use grid_core::reader::Reader;
use grid_core::vector;
use std::ops::Range;

/// Prints the judge's answer to every board of the input.
pub fn answer(reader: &mut Reader<'_>, output: &mut Output<'_>) -> Result<(), Error> {
    vector::dispatch_avx2(
        #[inline(always)]
        || {
            let mut band = Grid::default();
            while let Some(size) = reader.next_size(LIMITS)? {
                for_each_band(
                    reader,
                    size,
                    &mut band,
                    #[inline(always)]
                    |band, rows| {
                        let target = output.reserve_bytes(blocks::get_target_length(band.size()));
                        let length = write_counts(target, band, rows);
                        output.commit(length)
                    },
                )?;
            }
            Ok(())
        },
    )
}

/// Reads one board of `size`, and calls `visit(band, rows)` for each band. The ranges `rows` cover
/// each row of the board once, and `band` also contains the rows adjacent to them.
#[inline(always)]
pub(crate) fn for_each_band(
    reader: &mut Reader<'_>,
    size: Size,
    band: &mut Grid,
    mut visit: impl FnMut(&Grid, Range<usize>) -> Result<(), Error>,
) -> Result<(), Error> {
    // Each band copies its two overlap rows, so it needs several times as many new rows to amortise that.
    const MIN_NEW_ROWS: usize = 8;
    let mut rows = reader.rows(size, BoardAlphabet);
    band.clear(size.width);
    let mut first_row = 0;
    loop {
        rows.read_band(band, MIN_NEW_ROWS)?;
        // Unless the board ends here, the last row needs the first row of the next band.
        let deferred_rows = usize::from(!rows.is_done());
        visit(band, first_row..band.size().height - deferred_rows)?;
        if rows.is_done() {
            return Ok(());
        }
        band.keep_last_rows(2);
        first_row = 1;
    }
}

/// Writes the answer for `rows` of `board` into `target`, and returns its length.
#[inline(always)]
pub(crate) fn write_counts(target: &mut [u8], board: &Grid, rows: Range<usize>) -> usize {
    let format_cell = |cell, mine_count| if cell == EMPTY { b'0' + mine_count } else { cell };
    blocks::count_into(target, board, rows, MINE, format_cell)
}
