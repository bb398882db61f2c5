//! The output of `--show`, parsed and compared with the reference solver.

use crate::maps::{arb_map, arb_rule};
use grid_cli::testing::render_lines;
use grid_core::grid::Grid;
use grid_core::testing::make_seeded_config;
use kaktus::reference::{self, ArrivalTimes};
use kaktus::{Cell, Map, Rule};
use proptest::prelude::*;

fn render_map(map: &Grid, rule: Rule) -> Vec<String> {
    render_lines(map, |reader, canvas| {
        kaktus::render::render_answer(&Map::read(reader)?, rule, canvas)
    })
}

fn get_arrow(from: Cell, to: Cell) -> char {
    match (to.row as isize - from.row as isize, to.column as isize - from.column as isize) {
        (0, -1) => '←',
        (-1, 0) => '↑',
        (0, 1) => '→',
        _ => '↓',
    }
}

/// Parses the minutes that the caption lists as flooded.
fn parse_flooded_minutes(lines: &[String]) -> Vec<usize> {
    let text = lines.join(" ");
    let ranges = text.split_once("It covers where she stood at minute ").map(|(_, ranges)| ranges);
    let parse_range = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        first.parse().unwrap()..=last.parse().unwrap()
    };
    ranges
        .into_iter()
        .flat_map(|list| list.trim_end_matches('.').split(", "))
        .flat_map(parse_range)
        .collect()
}

proptest! {
    #![proptest_config(make_seeded_config(500))]

    #[test]
    fn renders_flood_with_route_or_reachable_cells(map in arb_map(14, 14), rule in arb_rule()) {
        let lines = render_map(&map, rule);
        let (size, flood, walk) = (map.size(), reference::compute_flood_times(&map), reference::compute_arrival_times(&map, rule));
        prop_assert_eq!(format!("{}\n", lines[0]), reference::format_answer(&map, rule));

        let parsed = Map::from_rows(map.to_string().lines())?;
        let route: Vec<_> = parsed.walk(rule).route().iter().flat_map(|route| route.cells()).collect();
        let find_last_arrival = || size.cells().filter_map(|cell| walk.get(cell)).max().unwrap();
        let minutes = walk.get(parsed.home()).unwrap_or_else(|| find_last_arrival() + 1);
        let is_flooded = |cell| flood.get(cell).is_some_and(|minute| minute <= minutes);
        for cell in size.cells() {
            let expected = match (map[cell], route.iter().position(|&other| other == cell)) {
                (b'.', Some(minute)) => get_arrow(cell, route[minute + 1]),
                (b'.', _) if route.is_empty() && walk.get(cell).is_some() => 'o',
                (b'.', _) if is_flooded(cell) => '~',
                (other, _) => char::from(other),
            };
            prop_assert_eq!(lines[1 + cell.row].chars().nth(2 * cell.column), Some(expected));
        }
        let caption = format!("The flood is shown at minute {minutes},");
        prop_assert!(lines[size.height + 3].starts_with(&caption));
        let flooded_minutes: Vec<_> = (0..route.len()).filter(|&minute| is_flooded(route[minute])).collect();
        prop_assert_eq!(parse_flooded_minutes(&lines), flooded_minutes);

        if route.is_empty() {
            let cause = match ArrivalTimes::from_bfs(&map, b'S', |cell, _| map[cell] != b'X').get(parsed.home()) {
                Some(minute) => format!("Water stops her: on a dry map she would be home at minute {minute}."),
                None => "Rock stops her: even on a dry map there is no way home.".into(),
            };
            prop_assert_eq!(lines.last(), Some(&cause));
        }
    }
}

/// Water flows down two of every four columns, and reaches the route's row in the final minute.
#[test]
fn wraps_long_list_of_flooded_minutes() {
    let size = kaktus::Size { height: 201, width: 201 };
    let map = Grid::from_fn(size, |cell| match (cell.row, cell.column) {
        (200, 0) => b'S',
        (200, 200) => b'D',
        (200, _) => b'.',
        (0, column) if matches!(column % 4, 1 | 2) => b'*',
        (_, column) if matches!(column % 4, 1 | 2) => b'.',
        _ => b'X',
    });
    let lines = render_map(&map, Rule::WaterFirst);
    let captions = &lines[size.height + 4..];
    let ranges: Vec<_> =
        (1..200).step_by(4).map(|first| format!("{first}-{}", first + 1)).collect();
    let expected = format!("It covers where she stood at minute {}.", ranges.join(", "));
    assert_eq!(captions.join(" "), expected);
    assert!(captions.iter().all(|line| line.len() <= 80), "{captions:#?}");
    for pair in captions.windows(2) {
        let next_word = pair[1].split(' ').next().unwrap();
        assert!(format!("{} {next_word}", pair[0]).len() > 80, "{pair:#?}");
    }
}
