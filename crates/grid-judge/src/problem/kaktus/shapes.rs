//! The shapes of KAKTUS: a terrain, with the walker, the home and the water sources placed on it.

use super::placement::{FIRST_CELL, choose_cell, compute_distances, place_endpoints};
use super::terrain::{
    build_corridor, build_open_land, build_spiral, generate_maze, generate_rocks,
};
use crate::problem::shape::{GeneratorParams, SeededRng, Shape, square};
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use itertools::Itertools;
use kaktus::reference::ArrivalTimes;
use rand::RngExt;
use rand::seq::IndexedRandom;

pub const ALL: &[Shape] = &[
    Shape {
        name: "random",
        description: "25% rocks, a few water sources, and the walker and her home anywhere",
        default_density: 0.25,
        generate: |rng, params| {
            let mut map = generate_rocks(rng, params.size, params.density);
            for _ in 0..rng.random_range(0..4) {
                map[choose_cell(rng, params.size)] = b'*';
            }
            place_randomly(rng, map)
        },
    },
    Shape {
        name: "open",
        description: "no rocks; home in the far corner, water behind the walker",
        default_density: 0.0,
        generate: |rng, params| {
            let [start, end] = [(); 2].map(|()| {
                choose_cell(
                    rng,
                    Size {
                        height: count_endpoint_offsets(params.size.height),
                        width: count_endpoint_offsets(params.size.width),
                    },
                )
            });
            place_in_opposite_corners(build_open_land(params.size), start, end)
        },
    },
    Shape {
        name: "rocks",
        description: "as open, with 25% rocks",
        default_density: 0.25,
        generate: |rng, params| {
            place_in_opposite_corners(
                generate_rocks(rng, params.size, params.density),
                FIRST_CELL,
                FIRST_CELL,
            )
        },
    },
    Shape {
        name: "corridor",
        description: "one path that winds from side to side, water behind the walker",
        default_density: 0.0,
        generate: |rng, params| place_near_path_ends(rng, build_corridor(params.size)),
    },
    Shape {
        name: "spiral",
        description: "one path that winds inwards, water behind the walker",
        default_density: 0.0,
        generate: |rng, params| place_near_path_ends(rng, build_spiral(params.size)),
    },
    Shape {
        name: "maze",
        description: "a maze with one route between any two cells, home at its far end",
        default_density: 0.0,
        generate: |rng, params| {
            let map = generate_maze(rng, params.size);
            let path = sort_land_by_distance(&map);
            place_at_path_ends(map, &path)
        },
    },
    Shape {
        name: "twin",
        description: "a corridor with home in the middle, walker and water at its two ends",
        default_density: 0.0,
        generate: |rng, params| {
            let mut map = build_corridor(params.size);
            let path = trim_path(rng, sort_land_by_distance(&map));
            map[path[0]] = b'*';
            place_endpoints(map, path[path.len() - 1], path[path.len() / 2])
        },
    },
    Shape {
        name: "springs",
        description: "as rocks, with a water source in about one cell in 1,000 of the lower half",
        default_density: 0.25,
        generate: |rng, params| {
            let mut map = generate_rocks(rng, params.size, params.density);
            for cell in params.size.cells().filter(|cell| 2 * cell.row > params.size.height) {
                if rng.random_ratio(1, 1000) {
                    map[cell] = b'*';
                }
            }
            place_in_opposite_corners(map, FIRST_CELL, FIRST_CELL)
        },
    },
    Shape {
        name: "late-flood",
        description: "any terrain, and water that nears her home within a minute of her",
        default_density: 0.25,
        generate: generate_late_flood,
    },
];

fn generate_late_flood(rng: &mut SeededRng, params: GeneratorParams) -> Grid {
    let terrain = match rng.random_range(0..3) {
        0 => generate_maze(rng, params.size),
        1 => build_corridor(params.size),
        _ => generate_rocks(rng, params.size, params.density),
    };
    let mut map = place_randomly(rng, terrain);
    let from_home = ArrivalTimes::from_bfs(&map, b'D', |cell, _| map[cell] != b'X');
    let walker_distance =
        params.size.cells().find(|&cell| map[cell] == b'S').and_then(|cell| from_home.get(cell));
    let is_close = |cell| {
        from_home
            .get(cell)
            .zip(walker_distance)
            .is_some_and(|(distance, walker_distance)| distance.abs_diff(walker_distance) <= 1)
    };
    let sites =
        params.size.cells().filter(|&cell| map[cell] == b'.' && is_close(cell)).collect_vec();
    let count = rng.random_range(1..=2);
    for &site in sites.sample(rng, count) {
        map[site] = b'*';
    }
    map
}

/// Puts the source at `source`, the walker next to it, and the home at offset `home` from the
/// opposite corner. Both corners are cleared of rocks, so that a route usually exists.
fn place_in_opposite_corners(mut map: Grid, source: Cell, home: Cell) -> Grid {
    let Size { height, width } = map.size();
    let reflect = |cell: Cell| Cell { row: height - 1 - cell.row, column: width - 1 - cell.column };
    let cleared_side = (height.min(width) / 8).min(8);
    for cell in square(cleared_side).cells() {
        map[cell] = b'.';
        map[reflect(cell)] = b'.';
    }
    map[source] = b'*';
    let start =
        Cell { row: (source.row + 1).min(height - 1), column: (source.column + 1).min(width - 1) };
    place_endpoints(map, start, reflect(home))
}

/// Returns the number of candidate offsets for an endpoint on a path or side of `length`. It is
/// small, so that the solver's work barely depends on the seed.
fn count_endpoint_offsets(length: usize) -> usize {
    (length / 4).clamp(1, 16)
}

fn trim_path(rng: &mut SeededRng, mut path: Vec<Cell>) -> Vec<Cell> {
    let [first, last] = [(); 2].map(|()| rng.random_range(0..count_endpoint_offsets(path.len())));
    path.truncate(path.len() - last);
    path.drain(..first);
    path
}

fn place_near_path_ends(rng: &mut SeededRng, map: Grid) -> Grid {
    let path = trim_path(rng, sort_land_by_distance(&map));
    place_at_path_ends(map, &path)
}

fn place_at_path_ends(mut map: Grid, path: &[Cell]) -> Grid {
    map[path[0]] = b'*';
    place_endpoints(map, path[1.min(path.len() - 1)], path[path.len() - 1])
}

/// Returns the cells that are reachable from the first cell, the nearest first.
fn sort_land_by_distance(map: &Grid) -> Vec<Cell> {
    let distances = compute_distances(map, FIRST_CELL);
    let reachable = map.size().cells().filter(|&cell| distances.get(cell).is_some());
    reachable.sorted_by_cached_key(|&cell| distances.get(cell)).collect()
}

fn place_randomly(rng: &mut SeededRng, map: Grid) -> Grid {
    let size = map.size();
    place_endpoints(map, choose_cell(rng, size), choose_cell(rng, size))
}
