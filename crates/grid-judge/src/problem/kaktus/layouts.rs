//! Complete maps for the test families.

use super::placement::{
    FIRST_CELL, FloodTiming, add_decoy_sources, add_racing_source, add_source, add_timed_source,
    choose_cell, compute_distances, find_entrances, find_longest_route, place_endpoints,
};
use super::terrain::{build_h_tree, build_open_land, generate_rocks};
use crate::problem::shape::SeededRng;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use itertools::Itertools;
use kaktus::reference::compute_flood_times;
use rand::RngExt;

/// An end of the walker's route.
#[derive(PartialEq)]
pub enum RouteEnd {
    Start,
    Home,
}

pub fn get_last_cell(size: Size) -> Cell {
    Cell { row: size.height - 1, column: size.width - 1 }
}

/// Places the walker and the home at most `max_length` apart on the longest route from the first
/// cell, with a source just beyond each end in `sources`. The water behind the walker trails her by
/// one minute, so a program that gives the water any shortcut answers `KAKTUS`.
pub fn build_route(terrain: Grid, max_length: usize, sources: &[RouteEnd]) -> Grid {
    let route = find_longest_route(&terrain, FIRST_CELL);
    let [before, after] =
        [RouteEnd::Start, RouteEnd::Home].map(|end| usize::from(sources.contains(&end)));
    let home = (route.len() - 1 - after).min(max_length.saturating_add(before));
    let map = place_endpoints(terrain, route[before], route[home]);
    add_source(add_source(map, route[0]), route[home + after])
}

/// Puts rock on every neighbour of `home` except `entrance`.
fn enclose_home(mut map: Grid, home: Cell, entrance: Cell) -> Grid {
    map.size().adjacent(home).filter(|&cell| cell != entrance).for_each(|cell| map[cell] = b'X');
    map
}

/// Builds a race on open land along the row of `end`. The walker is `minutes` from the entrance.
pub fn build_short_race(size: Size, end: Cell, minutes: usize, timing: FloodTiming) -> Grid {
    let entrance = Cell { column: end.column - minutes, ..end };
    let (start, home) =
        (Cell { column: entrance.column - minutes, ..end }, Cell { row: end.row - 1, ..entrance });
    add_racing_source(
        place_endpoints(enclose_home(build_open_land(size), home, entrance), start, home),
        timing,
    )
}

/// The walker's route is the last column, behind a wall with one gap. The water fills the rest of
/// the map from its centre and reaches the gap last.
pub fn build_flooded_enclosure(size: Size) -> Grid {
    let (home, wall) = (get_last_cell(size), size.width - 2);
    let gap_row = home.row - 1;
    let map =
        Grid::from_fn(
            size,
            |cell| if cell.column == wall && cell.row != gap_row { b'X' } else { b'.' },
        );
    let source_row = (size.height / 2).min(home.column);
    let source = Cell { row: source_row, column: home.column - source_row };
    add_source(place_endpoints(map, Cell { row: 0, ..home }, home), source)
}

/// The only route passes through one corner of the widest BFS frontier, so a program whose queue
/// drops the end of that frontier finds the home late or never.
pub fn build_widest_frontier(size: Size) -> Grid {
    let (map, root) = build_h_tree(size);
    let distances = compute_distances(&map, root);
    let widths = size.cells().filter_map(|cell| distances.get(cell)).counts();
    let minute =
        widths.into_iter().max_by_key(|&(minute, width)| (width, minute)).map(|(minute, _)| minute);
    let is_in_frontier = |&cell: &Cell| distances.get(cell) == minute;
    let pair_with_entrance = |cell| Some((cell, size.adjacent(cell).find(is_in_frontier)?));
    let exits =
        size.cells().filter(|&cell| distances.get(cell) > minute).filter_map(pair_with_entrance);
    let (home, entrance) = exits
        .min_by_key(|(cell, _)| (cell.row + cell.column, cell.row.abs_diff(cell.column)))
        .unwrap_or((FIRST_CELL, root));
    place_endpoints(enclose_home(map, home, entrance), root, home)
}

/// Generates a race to a single entrance, with a few decoy sources, among 0% to 35% rocks.
pub fn generate_rocky_race(rng: &mut SeededRng, size: Size, timing: FloodTiming) -> Grid {
    let density = rng.random_range(0.0..0.35);
    let terrain = generate_rocks(rng, size, density);
    let routes = (0..3).map(|_| find_longest_route(&terrain, choose_cell(rng, size)));
    let route = routes.max_by_key(Vec::len).expect("there are three routes");
    let map = enclose_home(terrain, route[0], route[1.min(route.len() - 1)]);
    let map = add_racing_source(place_endpoints(map, route[route.len() * 2 / 3], route[0]), timing);
    add_decoy_sources(map, |_| rng.random_bool(0.03))
}

/// The walker starts at `from` and the water at the far end of a corridor. The home replaces a wall
/// cell as near the middle as possible.
pub fn build_head_on_race(terrain: Grid, from: Cell, timing: FloodTiming) -> Grid {
    let (size, route) = (terrain.size(), find_longest_route(&terrain, from));
    let walker_distances = compute_distances(&terrain, from);
    let get_arrival_time = |&cell: &Cell| {
        size.adjacent(cell).filter_map(|adjacent| walker_distances.get(adjacent)).min()
    };
    let walls = size.cells().filter(|&cell| terrain[cell] == b'X');
    let candidates = walls
        .filter(|cell| get_arrival_time(cell).is_some_and(|minute| 2 * minute + 2 <= route.len()));
    let home = candidates.max_by_key(get_arrival_time).unwrap_or(route[route.len() - 1]);
    add_racing_source(place_endpoints(terrain, from, home), timing)
}

/// The nearest entrance floods in the minute that the walker arrives, so she must use another.
/// Endpoints are found by rejection sampling; if that fails, they are adjacent.
pub fn generate_detour(rng: &mut SeededRng, terrain: &Grid) -> Grid {
    const MAX_ATTEMPTS: usize = 100;
    let mut try_placement = || {
        let [start, home] = [(); 2].map(|()| choose_cell(rng, terrain.size()));
        let map = place_endpoints(terrain.clone(), start, home);
        let [(near, minute), .., (far, far_minute)] = find_entrances(&map)[..] else { return None };
        let map = add_timed_source(map, near, minute, far);
        let flood = compute_flood_times(&map);
        let is_detour = flood.get(near) == Some(minute) && flood.get(far) > Some(far_minute);
        is_detour.then_some(map)
    };
    let found = (0..MAX_ATTEMPTS).find_map(|_| try_placement());
    found.unwrap_or_else(|| place_endpoints(terrain.clone(), FIRST_CELL, FIRST_CELL))
}
