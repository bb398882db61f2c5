//! The solver compared with the reference solver, and the constructors of `Map`.

use crate::reference::count_min_treasures;
use crate::testing::{TestRng, generate_map, perturb_digit};
use crate::{Budget, Cell, Map, Size, SolveError, Solver, Terrain};
use grid_core::grid::Grid;
use grid_core::reader::Reader;
use grid_core::testing::{ShortReader, arb_malformed_input, capture_output, make_seeded_config};
use itertools::Itertools;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

/// Solves `map`, verifies the placement against every digit, and returns its treasure count.
fn solve_and_verify(solver: &mut Solver, map: &Grid) -> Result<usize, SolveError> {
    let placement = solver.solve(&Map(map.clone()))?;
    let (treasures, size) = (placement.treasures(), map.size());
    assert!(treasures.iter().all_unique() && treasures.iter().all(|&cell| map[cell] != b'.'));
    let mut treasure_grid = Grid::from_fn(size, |_| 0);
    treasures.iter().for_each(|&cell| treasure_grid[cell] = 1);
    for cell in size.cells().filter(|&cell| map[cell].is_ascii_digit()) {
        assert_eq!(
            map[cell] - b'0',
            size.block(cell).map(|neighbour| treasure_grid[neighbour]).sum::<u8>()
        );
    }
    Ok(placement.count())
}

/// Returns the maps of the fixture `name`, with their expected answers.
fn load_fixture(name: &str) -> Vec<(Grid, usize)> {
    let path = format!("{}/../../fixtures/fuku11g/{}", env!("CARGO_MANIFEST_DIR"), name);
    let [input, answers] = ["in", "out"]
        .map(|extension| std::fs::read_to_string(format!("{path}.{extension}")).unwrap());
    let mut reader = Reader::new(input.as_bytes());
    let read_map = |answer: &str| {
        let size = reader.required_size(crate::LIMITS).unwrap();
        (reader.rows(size, crate::MapAlphabet).read_all().unwrap(), answer.parse().unwrap())
    };
    answers.lines().map(read_map).collect()
}

#[test]
fn matches_reference_on_small_maps() {
    let (mut solver, mut infeasible_count) = (Solver::default(), 0);
    for seed in 0..4000 {
        let mut rng = TestRng::seed_from_u64(seed);
        let size = Size { height: rng.random_range(1..10), width: rng.random_range(1..8) };
        let mut map = generate_map(size, rng.random(), rng.random(), &mut rng);
        if seed % 2 == 0 {
            perturb_digit(&mut map, &mut rng);
        }
        let expected = count_min_treasures(&map).ok_or(SolveError::Infeasible);
        assert_eq!(solve_and_verify(&mut solver, &map), expected, "{}", map);
        assert!(solver.findings().conflicting_digit.is_none_or(|cell| map[cell].is_ascii_digit()));
        infeasible_count += usize::from(expected.is_err());
    }
    assert!(infeasible_count > 500);
}

#[test]
fn matches_reference_on_long_maps() {
    let height = if cfg!(feature = "large-maps") { 200 } else { 30 };
    for seed in 0..30 {
        let mut rng = TestRng::seed_from_u64(seed);
        let mut map = generate_map(Size { height, width: 6 }, 0.42, 0.5, &mut rng);
        if seed % 3 == 0 {
            perturb_digit(&mut map, &mut rng);
        }
        assert_eq!(solve_and_verify(&mut Solver::default(), &map).ok(), count_min_treasures(&map));
    }
}

/// Difficulty depends on the orientation, so each map is tried in all eight.
#[test]
fn solves_hardest_judge_maps_in_a_ten_thousandth_of_the_budget() {
    let mut solver = Solver::with_budget(Budget(Budget::default().0 / 10_000));
    for (mut map, answer) in
        ["hard", "rounding-gap", "zigzag", "largest"].into_iter().flat_map(load_fixture)
    {
        for orientation in 0..8 {
            let Size { height, width } = map.size();
            let transposed = Size { height: width, width: height };
            map = match orientation % 2 {
                0 => Grid::from_fn(transposed, |cell| {
                    map[Cell { row: cell.column, column: cell.row }]
                }),
                _ => Grid::from_fn(map.size(), |cell| {
                    map[Cell { row: height - 1 - cell.row, ..cell }]
                }),
            };
            assert_eq!(solve_and_verify(&mut solver, &map), Ok(answer));
        }
    }
}

/// Each needs a different method: probing, local search, cuts, and the feasibility pump.
#[cfg(feature = "large-maps")]
#[test]
fn solves_digit_patterns_in_a_fraction_of_the_budget() {
    for (name, divisor) in
        [("chequerboard", 150), ("diagonals", 150), ("half-digits", 25), ("diagonals-tied", 100)]
    {
        let mut solver = Solver::with_budget(Budget(Budget::default().0 / divisor));
        for (map, answer) in load_fixture(&format!("extended/{name}")) {
            assert_eq!(solve_and_verify(&mut solver, &map), Ok(answer), "{name}");
        }
    }
}

#[test]
fn exhausted_budget_reports_valid_bounds() {
    let map =
        generate_map(Size { height: 250, width: 10 }, 0.33, 0.5, &mut TestRng::seed_from_u64(1));
    let (mut solver, optimum) =
        (Solver::with_budget(Budget(10_000)), count_min_treasures(&map).unwrap());
    assert_eq!(solve_and_verify(&mut solver, &map), Err(SolveError::OutOfBudget));
    assert!((1..=optimum).contains(&solver.findings().lower_bound));
    assert!(
        solver
            .findings()
            .best_count
            .map_or(cfg!(not(feature = "large-maps")), |count| count >= optimum)
    );
}

#[cfg(feature = "large-maps")]
#[test]
fn missing_incumbent_is_not_reported_as_infeasible() {
    let size = Size { height: 44, width: 44 };
    let has_digit = |cell: Cell| (cell.row + cell.column).is_multiple_of(2);
    let mut rng = TestRng::seed_from_u64(1);
    let treasure_grid = Grid::from_fn(size, |_| u8::from(rng.random_bool(0.5)));
    let digit =
        |cell| Terrain::Digit(size.block(cell).map(|neighbour| treasure_grid[neighbour]).sum());
    let map = Map::from_fn(size, |cell| if has_digit(cell) { digit(cell) } else { Terrain::Land });
    let mut solver = Solver::with_budget(Budget(1));
    assert_eq!(solver.count(&map.unwrap()), Err(SolveError::OutOfBudget));
    assert_eq!(solver.findings().best_count, None);
}

#[test]
fn constructors_build_and_validate_maps() {
    let map = Map::from_rows(["1*", ".9"]).unwrap();
    let terrains = [Terrain::Digit(1), Terrain::Land, Terrain::Water, Terrain::Digit(9)];
    assert!(map.size().cells().map(|cell| map.get_terrain(cell)).eq(terrains));
    let copy = Map::from_fn(map.size(), |cell| map.get_terrain(cell)).unwrap();
    assert_eq!([format!("{copy}"), format!("{copy:?}")], ["2 2\n1*\n.9\n"; 2]);

    let get_message = |result: Result<Map, crate::Error>| result.unwrap_err().to_string();
    assert!(
        get_message(Map::from_rows(["1*", "*x"])).starts_with("2:2: expected `.`, `*` or a digit")
    );
    assert!(
        get_message(Map::from_fn(map.size(), |_| Terrain::Digit(10))).starts_with("1:1: expected")
    );
    let oversized = Size { height: usize::MAX, width: 2 };
    assert!(get_message(Map::from_fn(oversized, |_| Terrain::Land)).contains("at most 256 rows"));
}

#[test]
fn prints_earlier_answers_and_names_infeasible_map() {
    let (printed, error) = capture_output(&b"1 1\n1\n1 1\n2\n"[..], crate::answer);
    assert_eq!(printed, "1\n");
    assert_eq!(error.unwrap(), "3:1: map 2: no placement of treasures fits its digits");
}

proptest! {
    #![proptest_config(make_seeded_config(1000))]

    #[test]
    fn arbitrary_bytes_yield_answer_or_error_with_position(bytes in arb_malformed_input(b".*012")) {
        let expected = capture_output(&bytes[..], crate::answer);
        prop_assert!(expected.1.as_ref().is_none_or(|error| error.starts_with(char::is_numeric)));
        prop_assert_eq!(capture_output(ShortReader(&bytes, 1), crate::answer), expected);
    }
}
