//! Cases that are larger than a band, or than the reader's buffer.

use crate::{TestAlphabet, read_in_bands};
use grid_core::blocks;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use grid_core::reader::{Limits, Reader};
use grid_core::testing::{ShortReader, make_random_grid};

const ANY_SIZE: Limits = Limits::sides(usize::MAX, usize::MAX);

#[test]
fn band_height_is_multiple_of_row_multiple_except_last() {
    for (height, width, is_one_band) in [(100, 100, true), (500, 100, false), (9, 20_000, false)] {
        let case = make_random_grid(height, width);
        let mut reader = Reader::new(case.text());
        let (mut rows, mut band) = (reader.rows(case.size(), TestAlphabet), Grid::default());
        let mut bands = Vec::new();
        while !rows.is_done() {
            band.clear(width);
            rows.read_band(&mut band, 8).unwrap();
            assert!(rows.is_done() || band.size().height % 8 == 0);
            bands.push(band.to_string());
        }
        assert_eq!(bands.len() == 1, is_one_band);
        assert!(bands.concat() == case.to_string());
    }
}

#[test]
fn clear_leaves_no_stale_cells_in_border() {
    let make_full_grid = |height, width| Grid::from_fn(Size { height, width }, |_| b'*');
    for width in [1, 15, 30, 31, 32, 33, 70] {
        let (mut grid, case) = (make_full_grid(80, 7), make_full_grid(2, width));
        grid.clear(width);
        let mut reader = Reader::new(case.text());
        reader.rows(case.size(), TestAlphabet).read_band(&mut grid, 1).unwrap();
        assert_block_counts_match_reference(&grid);
    }
}

#[test]
fn keep_last_rows_restores_border() {
    for width in [3, 40] {
        let mut grid = make_random_grid(7, width);
        let last_rows = Grid::from_rows([grid.row(5), grid.row(6)]).unwrap();
        grid.keep_last_rows(2);
        assert_eq!(grid.to_string(), last_rows.to_string());
        assert_block_counts_match_reference(&grid);
    }
}

fn assert_block_counts_match_reference(grid: &Grid) {
    let (size, rows) = (grid.size(), 0..grid.size().height);
    let mut counts = vec![0; blocks::get_target_length(size)];
    blocks::count_into(&mut counts, grid, rows, b'*', |_, count| count);
    for cell @ Cell { row, column } in size.cells() {
        let expected = size.block(cell).filter(|&neighbour| grid[neighbour] == b'*').count();
        assert_eq!(usize::from(counts[row * (size.width + 1) + column]), expected, "{size:?}");
    }
}

#[test]
fn error_position_is_correct_after_refill() {
    for (height, width) in [(1500, 99), (2, 70_000)] {
        let (case, insert_spaces) =
            (make_random_grid(height, width), |row: &str| row.replace("", " "));
        let text = case.to_case_text();
        let spaced_rows: Vec<_> = case.to_string().lines().map(insert_spaces).collect();
        for (input, column) in [
            (text.replace('\n', "\r\n"), width),
            (format!("{height} {width}\n{}", spaced_rows.join("\n")), 2 * width),
            (text, width),
        ] {
            assert!(
                Reader::parse_single_case(&input, ANY_SIZE, TestAlphabet).unwrap().text()
                    == case.text()
            );

            let invalid_input = format!("{}x", &input[..input.trim_end().len() - 1]);
            let mut reader = Reader::new(ShortReader(invalid_input.as_bytes(), 50_001));
            let size = reader.required_size(ANY_SIZE).unwrap();
            let error = read_in_bands(&mut reader, size).unwrap_err();
            let expected = format!("expected a cell in row {height} of {height}, found `x`");
            assert_eq!(error.to_string(), format!("{}:{column}: {expected}", height + 1));
        }
    }
}
