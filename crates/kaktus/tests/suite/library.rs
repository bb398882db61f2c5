//! The library, compared with the reference solver.

use crate::maps::{arb_map, arb_rule};
use grid_core::grid::Grid;
use grid_core::testing::{
    ShortReader, arb_malformed_input, capture_output, make_random_grid, make_seeded_config,
};
use kaktus::{Answer, Cell, Map, Rule, Size, Terrain, reference};
use proptest::prelude::*;

/// The rules differ on the first map, and water does not cross home on the second.
#[test]
fn reference_matches_statement() {
    for (rows, answers) in [
        (&["S.D", "X*X"][..], ["KAKTUS\n", "2\n"]),
        (&["S...D*"], ["4\n", "4\n"]),
        (&["S..D", "XX*X"], ["KAKTUS\n", "KAKTUS\n"]),
    ] {
        let map = Grid::from_rows(rows).unwrap();
        assert_eq!(
            [Rule::WaterFirst, Rule::WalkerFirst].map(|rule| reference::format_answer(&map, rule)),
            answers
        );
    }
}

proptest! {
    #![proptest_config(make_seeded_config(1500))]

    #[test]
    fn answer_matches_reference(grid in prop_oneof![arb_map(7, 7), arb_map(70, 70)], rule in arb_rule()) {
        let text = grid.to_case_text();
        prop_assert_eq!(format!("{}\n", kaktus::solve(text.parse()?, rule)), reference::format_answer(&grid, rule));
        let expected = (reference::format_answer(&grid, Rule::WaterFirst), None);
        prop_assert_eq!(capture_output(ShortReader(text.to_lowercase().as_bytes(), 50), kaktus::answer), expected);
    }

    #[test]
    fn malformed_input_gives_answer_or_error_with_position(bytes in arb_malformed_input(b"..*SDX")) {
        let result = capture_output(&bytes[..], kaktus::answer);
        prop_assert!(result.1.as_ref().is_none_or(|error| error.starts_with(char::is_numeric)));
        prop_assert_eq!(capture_output(ShortReader(&bytes, 1), kaktus::answer), result);
    }
}

proptest! {
    #![proptest_config(make_seeded_config(300))]

    #[test]
    fn all_constructors_give_same_map(grid in arb_map(20, 40)) {
        let map = Map::from_rows(grid.to_string().lines())?;
        let copy = Map::from_fn(map.size(), |cell| map.get_terrain(cell))?;
        prop_assert_eq!((copy.size(), grid[copy.start()], grid[copy.home()]), (grid.size(), b'S', b'D'));
        prop_assert_eq!([format!("{copy}"), format!("{copy:?}")], [grid.to_case_text(), grid.to_case_text()]);
        let dry_map = copy.without_springs();
        for cell in grid.size().cells() {
            prop_assert_eq!(copy.get_terrain(cell) as u8, grid[cell]);
            prop_assert_eq!(dry_map.get_terrain(cell) as u8, if grid[cell] == b'*' { b'.' } else { grid[cell] });
        }
    }

    /// The last two sizes are read in many bands.
    #[test]
    fn walk_route_and_flood_match_reference(
        grid in prop_oneof![30 => arb_map(50, 50), 2 => arb_map(250, 250), 1 => arb_map(20, 3000), 1 => arb_map(9000, 4)],
        rule in arb_rule(),
    ) {
        let map: Map = grid.to_case_text().parse()?;
        let (flood_times, arrival_times) = (reference::compute_flood_times(&grid), reference::compute_arrival_times(&grid, rule));
        let walk = map.walk(rule);
        prop_assert_eq!(walk.answer(), arrival_times.get(map.home()).map_or(Answer::CutOff, Answer::Minutes));
        let flood = map.flood(walk.minutes());
        for cell in grid.size().cells() {
            prop_assert_eq!(walk.reaches(cell), arrival_times.get(cell).is_some_and(|time| time < walk.minutes()));
            prop_assert_eq!(flood.covers(cell), flood_times.get(cell).is_some_and(|time| time <= walk.minutes()));
        }

        prop_assert_eq!(walk.route().is_some(), walk.answer() != Answer::CutOff);
        if let Some(route) = walk.route() {
            let cells: Vec<_> = route.cells().take(walk.minutes() + 2).collect();
            prop_assert_eq!((cells[0], cells.last()), (map.start(), Some(&map.home())));
            prop_assert!(cells.iter().enumerate().all(|(minute, &cell)| arrival_times.get(cell) == Some(minute)));
            prop_assert!(cells.windows(2).all(|step| grid.size().adjacent(step[0]).any(|neighbour| neighbour == step[1])));
        }
    }
}

/// The springs give a frontier of thousands of masks. It alternates between merged steps (while it
/// grows or is very long) and unmerged steps, so the flood is compared at every minute.
#[test]
fn large_frontier_matches_reference_at_every_minute() {
    for (side, spring_spacing, has_rocks) in [(900, 19, false), (900, 19, true), (1100, 7, true)] {
        let mut grid = make_random_grid(side, side);
        for cell @ Cell { row, column } in grid.size().cells() {
            grid[cell] = match grid[cell] {
                _ if cell == (Cell { row: 1, column: 1 }) => b'S',
                _ if cell == (Cell { row: 1, column: 2 }) => b'D',
                _ if row % spring_spacing == 0 && column % spring_spacing == 0 => b'*',
                b'*' if has_rocks => b'X',
                _ => b'.',
            };
        }
        let (map, expected): (Map, _) =
            (grid.to_case_text().parse().unwrap(), reference::compute_flood_times(&grid));
        for minute in 0..=spring_spacing {
            let flood = map.flood(minute);
            let is_mismatch = |&cell: &Cell| {
                flood.covers(cell) != expected.get(cell).is_some_and(|time| time <= minute)
            };
            assert_eq!(
                grid.size().cells().find(is_mismatch),
                None,
                "minute = {minute}, side = {side}"
            );
        }
    }
}

/// The springs in two corners of one tile carry into the same bit of two other tiles.
#[test]
fn frontier_carries_across_two_edges_in_one_step() {
    let grid =
        Grid::from_fn(Size { height: 16, width: 16 }, |cell| match (cell.row, cell.column) {
            (0, 0) => b'S',
            (0, 1) => b'D',
            (8, 15) | (15, 8) | (3, 3) => b'*',
            (7, 15) | (15, 7) => b'.',
            _ => b'X',
        });
    let flood = Map::from_rows(grid.to_string().lines()).unwrap().flood(1);
    let expected = reference::compute_flood_times(&grid);
    assert!(grid.size().cells().all(|cell| flood.covers(cell) == expected.get(cell).is_some()));
}

#[test]
fn rejects_invalid_endpoints_cells_and_size() {
    let get_error = |rows: &[&str]| Map::from_rows(rows).unwrap_err().to_string();
    assert_eq!(get_error(&["..", "D."]), "1:1: expected a walker `S` in this map, found none");
    assert_eq!(get_error(&["S"]), "1:1: expected a home `D` in this map, found none");
    assert_eq!(get_error(&["SD", ".s"]), "2:2: expected no second walker in row 2 of 2, found `s`");
    assert_eq!(get_error(&["SDD"]), "1:3: expected no second home in row 1 of 1, found `D`");
    assert_eq!(
        get_error(&["SD#"]),
        "1:3: expected `.`, `*`, `X`, `S` or `D` in row 1 of 1, found `#`"
    );

    let too_large = Map::from_fn(Size { height: 1 << 15, width: (1 << 15) + 1 }, |_| Terrain::Land);
    let message = "1:1: expected at most 1073741824 cells, found the size `32768 32769`";
    assert_eq!(too_large.unwrap_err().to_string(), message);
    let largest = "32768 32768\n".parse::<Map>().unwrap_err().to_string();
    assert_eq!(largest, "2:1: expected row 1 of 32768, found the end of the input");
}
