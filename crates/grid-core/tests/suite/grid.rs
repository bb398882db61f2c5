//! Construction, indexing and validation of in-memory grids.

use crate::TestAlphabet;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use grid_core::reader::Limits;

#[test]
fn default_grid_is_empty() {
    assert_eq!(Grid::default().to_string(), "");
}

#[test]
fn from_rows_rejects_non_ascii_and_ragged_rows() {
    let build = |rows: &[&str]| match Grid::from_rows(rows) {
        Ok(grid) => grid.to_string(),
        Err(error) => error.to_string(),
    };
    assert_eq!(build(&["abc", "def"]), "abc\ndef\n");
    assert_eq!(build(&[]), "");
    assert_eq!(build(&["abc", "de"]), "2:3: expected 3 cells in row 2, found 2");
    assert_eq!(build(&["abc", "def", "ghij"]), "3:4: expected 3 cells in row 3, found 4");
    assert_eq!(build(&["a·", "de"]), "1:2: expected an ASCII character, found the byte 0xC2");
}

#[test]
fn row_and_index_return_stored_cells() {
    let mut grid = Grid::from_rows(["abc", "def", "ghi"]).unwrap();
    grid[Cell { row: 2, column: 1 }] = b'x';
    assert_eq!([0, 1, 2].map(|row| grid.row(row)), [b"abc", b"def", b"gxi"]);
    assert_eq!(grid[Cell { row: 1, column: 2 }], b'f');
}

#[test]
fn size_limits_are_inclusive() {
    let limits = Limits { cells: 12, ..Limits::sides(4, 5) };
    let get_error = |height, width| {
        let grid = Grid::from_fn(Size { height, width }, |_| b'.');
        grid.validate(limits, TestAlphabet).err().map(|error| error.to_string())
    };
    assert_eq!([get_error(4, 3), get_error(2, 5)], [None, None]);
    assert_eq!(get_error(3, 5).unwrap(), "1:1: expected at most 12 cells, found the size `3 5`");
    assert_eq!(get_error(1, 6).unwrap(), "1:1: expected at most 5 columns, found `6`");
}

#[test]
fn validate_reports_first_invalid_cell() {
    for (rows, expected) in [
        (["..", ".x"], "2:2: expected a cell in row 2 of 2, found `x`"),
        ([" .", "x."], "1:1: expected a cell in row 1 of 2, found ` `"),
        ([".\n", ".."], "1:2: expected a cell in row 1 of 2, found `\\n`"),
    ] {
        let result = Grid::from_rows(rows).unwrap().validate(Limits::sides(2, 2), TestAlphabet);
        assert_eq!(result.err().unwrap().to_string(), expected);
    }
}

#[test]
fn index_panics_outside_grid() {
    let grid = Grid::from_fn(Size { height: 2, width: 3 }, |_| b'a');
    for (row, column) in [(0, 3), (2, 0)] {
        assert!(std::panic::catch_unwind(|| grid[Cell { row, column }]).is_err());
    }
}
