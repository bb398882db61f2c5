//! The library, compared with the reference solver.

use bcbom::reference::count_mines;
use bcbom::{Board, Cell, Size};
use grid_core::grid::Grid;
use grid_core::testing::{
    ShortReader, arb_grid, arb_malformed_input, capture_output, make_random_grid,
    make_seeded_config,
};
use proptest::prelude::*;

#[test]
fn reference_counts_all_eight_neighbours() {
    let board = Grid::from_rows(["***..", "*.*..", "***.."]).unwrap();
    assert_eq!(count_mines(&board).to_string(), "***20\n*8*30\n***20\n");
}

proptest! {
    #![proptest_config(make_seeded_config(500))]

    #[test]
    fn answer_matches_reference(
        boards in prop::collection::vec(arb_grid(Size { height: 7, width: 100 }, b"*."), 1..4),
    ) {
        let text: String = boards.iter().map(Grid::to_case_text).collect();
        let expected = (boards.iter().map(|board| count_mines(board).to_string()).collect(), None);
        prop_assert_eq!(&capture_output(text.as_bytes(), bcbom::answer), &expected);
        prop_assert_eq!(&capture_output(ShortReader(text.as_bytes(), 1), bcbom::answer), &expected);
    }

    #[test]
    fn all_constructors_give_same_counts(
        grid in arb_grid(Size { height: 40, width: 40 }, b"*."),
    ) {
        let (size, expected) = (grid.size(), count_mines(&grid));
        let get_expected_count = |cell: Cell| char::from(expected[cell]).to_digit(10).map(|digit| digit as u8);
        for board in [
            grid.to_case_text().parse()?,
            Board::from_rows(grid.to_string().lines())?,
            Board::from_fn(size, |cell| grid[cell] == b'*'),
        ] {
            prop_assert_eq!([format!("{board}"), format!("{board:?}")], [grid.to_case_text(), grid.to_case_text()]);
            let actual = board.counts();
            prop_assert_eq!(bcbom::solve(&board), expected.to_string());
            prop_assert_eq!((actual.size(), actual.to_string()), (size, expected.to_string()));
            prop_assert!(size.cells().all(|cell| actual.at(cell) == get_expected_count(cell)));
            prop_assert!(actual.rows().flatten().eq(size.cells().map(get_expected_count)));
        }
    }

    #[test]
    fn malformed_input_gives_answer_or_error_with_position(bytes in arb_malformed_input(b"*.")) {
        let result = capture_output(&bytes[..], bcbom::answer);
        prop_assert!(result.1.as_ref().is_none_or(|error| error.starts_with(char::is_numeric)));
        prop_assert_eq!(capture_output(ShortReader(&bytes, 1), bcbom::answer), result);
    }

    #[test]
    fn renders_spaced_counts_under_heading(board in arb_grid(Size { height: 12, width: 12 }, b"*.")) {
        let join_cells = |row: &str| row.matches(|_| true).collect::<Vec<_>>().join(" ");
        let rows: Vec<_> = count_mines(&board).to_string().lines().map(join_cells).collect();
        let lines = grid_cli::testing::render_lines(&board, bcbom::render::render_boards);
        prop_assert_eq!((&lines[0][..], &lines[1..=rows.len()]), ("Board 1", &rows[..]));
    }
}

#[test]
fn from_rows_reports_position_of_invalid_cell() {
    let get_error = |rows: &[&str]| Board::from_rows(rows).unwrap_err().to_string();
    assert_eq!(get_error(&["..", ".x"]), "2:2: expected `*` or `.` in row 2 of 2, found `x`");
    assert_eq!(get_error(&[]), "1:1: expected at least 1 row and 1 column, found the size `0 0`");
    assert_eq!(get_error(&[". .", "* *"]), "1:2: expected `*` or `.` in row 1 of 2, found ` `");
}

#[test]
fn answer_is_correct_across_band_and_buffer_boundaries() {
    for (height, width) in [(20_000, 1), (700, 100), (17, 4096), (10, 16_383), (10, 140_000)] {
        let board = make_random_grid(height, width);
        let (text, expected) = (board.to_case_text(), count_mines(&board).to_string());
        let spaced = text.replace('.', ". ").replace('*', "* ");
        for input in [text.replace('\n', "\r\n"), spaced, text] {
            assert!(
                capture_output(input.as_bytes(), bcbom::answer).0 == expected,
                "width = {width}"
            );
        }
    }
}

#[test]
fn parses_and_solves_board_of_many_bands() {
    let grid = make_random_grid(1041, 1030);
    let board: Board = grid.to_case_text().parse().unwrap();
    assert!(bcbom::solve(&board) == count_mines(&grid).to_string());
    assert!(board.to_string() == grid.to_case_text());
}

#[test]
fn truncated_100x100_board_prints_no_rows() {
    let board = make_random_grid(100, 100).to_case_text();
    let text = format!("1 1\n*\n{}", &board[..board.len() - 2]);
    let (printed, error) = capture_output(text.as_bytes(), bcbom::answer);
    assert_eq!(printed, "*\n");
    assert_eq!(error.unwrap(), "103:100: expected 100 cells in row 100 of 100, found 99");
}
