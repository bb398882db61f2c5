//! The tests of `grid-core`, in one binary so that they link once.

mod bands;
mod grid;
mod neighbours;
mod output;
mod reader;

use grid_core::error::Result;
use grid_core::geometry::Size;
use grid_core::grid::Grid;
use grid_core::reader::Reader;

/// Includes digits, so that a row can look like a size line.
struct TestAlphabet;

impl grid_core::rows::Alphabet for TestAlphabet {
    const EXPECTED: &'static str = "a cell";

    fn is_plain(byte: u8) -> bool {
        matches!(byte, b'.' | b'*' | b'0' | b'1')
    }
}

/// Reads the rows of one case through the band fast paths.
fn read_in_bands(reader: &mut Reader, size: Size) -> Result<Grid> {
    let (mut rows, mut grid) = (reader.rows(size, TestAlphabet), Grid::default());
    grid.clear(size.width);
    while !rows.is_done() {
        rows.read_band(&mut grid, 1)?;
    }
    Ok(grid)
}
