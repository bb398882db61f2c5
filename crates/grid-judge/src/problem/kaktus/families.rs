//! The test families of KAKTUS. An input holds one map, so a family has tests in several
//! orientations, to cover each edge, each direction and both ends of the row-major order.
//!
//! Many wrong programs answer `KAKTUS`, so a family in which the water wins by one minute has a
//! counterpart in which the walker does.

use super::MAX_SIDE;
use super::layouts::{
    RouteEnd, build_flooded_enclosure, build_head_on_race, build_route, build_short_race,
    build_widest_frontier, generate_detour, generate_rocky_race, get_last_cell,
};
use super::placement::{
    FIRST_CELL, FloodTiming, add_decoy_sources, add_source, choose_cell, find_longest_route,
    place_endpoints,
};
use super::terrain::{
    build_corridor, build_diagonal_corridor, build_open_land, build_spiral, build_walled_lake,
    generate_maze,
};
use crate::problem::family::{Family, TestParams};
use crate::problem::shape::square;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use rand::RngExt;

/// The length of the diagonal corridor at the maximum size. No generator builds a longer route.
pub const MAX_ROUTE_LENGTH: usize = 1602;

const fn with_max_size(orientation: usize) -> TestParams {
    TestParams::single_case(MAX_SIDE, MAX_SIDE, orientation)
}

const FOUR_ORIENTATIONS: &[TestParams] =
    &[with_max_size(0), with_max_size(3), with_max_size(5), with_max_size(6)];
const TWO_ORIENTATIONS: &[TestParams] = &[with_max_size(0), with_max_size(3)];

pub const ALL: &[Family] = &[
    // The length of the route.
    Family {
        name: "long-route-no-water",
        tests: &[
            with_max_size(3),
            TestParams::single_case(1, 50, 0),
            TestParams::single_case(1, 50, 6),
        ],
        generate: |_, size, _| build_route(build_diagonal_corridor(size), usize::MAX, &[]),
    },
    Family {
        name: "long-route-water-behind-her",
        tests: FOUR_ORIENTATIONS,
        generate: |_, size, _| {
            build_route(build_diagonal_corridor(size), usize::MAX, &[RouteEnd::Start])
        },
    },
    Family {
        name: "long-route-water-behind-home",
        tests: &[with_max_size(1)],
        generate: |_, size, _| {
            build_route(build_diagonal_corridor(size), usize::MAX, &[RouteEnd::Home])
        },
    },
    Family {
        name: "corridor-water-at-both-ends",
        tests: &[
            with_max_size(3),
            TestParams::single_case(1, 50, 2),
            TestParams::single_case(1, 50, 4),
        ],
        generate: |_, size, _| {
            build_route(build_corridor(size), usize::MAX, &[RouteEnd::Start, RouteEnd::Home])
        },
    },
    Family {
        name: "spiral-water-behind-her",
        tests: &[TestParams::single_case(49, 50, 0)],
        generate: |_, size, _| build_route(build_spiral(size), usize::MAX, &[RouteEnd::Start]),
    },
    Family {
        name: "long-dead-end",
        tests: &[with_max_size(0)],
        generate: |_, size, _| {
            let mut map = build_diagonal_corridor(size);
            let route = find_longest_route(&map, FIRST_CELL);
            map[route[route.len() - 2]] = b'X';
            place_endpoints(map, FIRST_CELL, route[route.len() - 1])
        },
    },
    // Answers that programs use as sentinels: the codes of `*`, `D`, `S` and `X`, and common values
    // of infinity. The code of `.`, 46, is the answer of `widest-front`.
    Family {
        name: "answer-42",
        tests: &[TestParams::single_case(9, 12, 1)],
        generate: |_, size, _| build_route(build_diagonal_corridor(size), 42, &[]),
    },
    Family {
        name: "answer-68",
        tests: &[TestParams::single_case(12, 14, 2)],
        generate: |_, size, _| build_route(build_diagonal_corridor(size), 68, &[RouteEnd::Home]),
    },
    Family {
        name: "answer-83",
        tests: &[TestParams::single_case(14, 13, 4)],
        generate: |_, size, _| build_route(build_diagonal_corridor(size), 83, &[RouteEnd::Start]),
    },
    Family {
        name: "answer-88",
        tests: &[TestParams::single_case(15, 15, 3)],
        generate: |_, size, _| {
            build_route(build_diagonal_corridor(size), 88, &[RouteEnd::Start, RouteEnd::Home])
        },
    },
    Family {
        name: "answer-100",
        tests: &[TestParams::single_case(11, 25, 5)],
        generate: |_, size, _| {
            build_route(build_corridor(size), 100, &[RouteEnd::Start, RouteEnd::Home])
        },
    },
    Family {
        name: "answer-255",
        tests: &[TestParams::single_case(20, 30, 0)],
        generate: |_, size, _| build_route(build_diagonal_corridor(size), 255, &[]),
    },
    Family {
        name: "answer-1000",
        tests: &[TestParams::single_case(50, 40, 7)],
        generate: |_, size, _| build_route(build_diagonal_corridor(size), 1000, &[]),
    },
    // The latest minute at which the water changes the answer.
    Family {
        name: "late-flood",
        tests: &[
            with_max_size(0),
            with_max_size(3),
            with_max_size(5),
            TestParams::single_case(17, 50, 7),
        ],
        generate: |_, size, _| {
            build_head_on_race(build_diagonal_corridor(size), FIRST_CELL, FloodTiming::Simultaneous)
        },
    },
    Family {
        name: "late-escape",
        tests: &[with_max_size(1)],
        generate: |_, size, _| {
            build_head_on_race(build_diagonal_corridor(size), FIRST_CELL, FloodTiming::Late)
        },
    },
    Family {
        name: "flood-along-rows",
        tests: &[with_max_size(7)],
        generate: |_, size, _| {
            build_head_on_race(build_corridor(size), FIRST_CELL, FloodTiming::Simultaneous)
        },
    },
    Family {
        name: "early-flood-along-rows",
        tests: &[TestParams::single_case(9, 12, 0)],
        generate: |_, size, _| {
            build_head_on_race(build_corridor(size), FIRST_CELL, FloodTiming::Early)
        },
    },
    Family {
        name: "flood-along-edges",
        tests: &[with_max_size(0), with_max_size(7)],
        generate: |_, size, _| {
            let centre = *find_longest_route(&build_spiral(size), FIRST_CELL)
                .last()
                .expect("a route is not empty");
            build_head_on_race(build_spiral(size), centre, FloodTiming::Simultaneous)
        },
    },
    // The number of cells that a BFS visits, and the size of its frontier.
    Family {
        name: "every-cell-visited",
        tests: &[
            with_max_size(0),
            with_max_size(3),
            TestParams::single_case(50, 49, 1),
            TestParams::single_case(49, 50, 2),
        ],
        generate: |_, size, _| {
            place_endpoints(build_open_land(size), FIRST_CELL, get_last_cell(size))
        },
    },
    Family {
        name: "every-cell-flooded",
        tests: &[with_max_size(2)],
        generate: |_, size, _| {
            add_source(
                place_endpoints(
                    build_open_land(size),
                    Cell { row: 0, column: 1 },
                    get_last_cell(size),
                ),
                FIRST_CELL,
            )
        },
    },
    Family {
        name: "home-walled-in",
        tests: &[with_max_size(0)],
        generate: |rng, size, _| {
            let (mut map, home) = (build_open_land(size), get_last_cell(size));
            size.adjacent(home).for_each(|cell| map[cell] = b'X');
            place_endpoints(map, choose_cell(rng, Size { height: size.height - 2, ..size }), home)
        },
    },
    Family {
        name: "water-fills-a-room",
        tests: FOUR_ORIENTATIONS,
        generate: |_, size, _| build_flooded_enclosure(size),
    },
    Family {
        name: "widest-front",
        tests: &[with_max_size(0), with_max_size(1), with_max_size(2), with_max_size(3)],
        generate: |_, size, _| build_widest_frontier(size),
    },
    Family {
        name: "most-rocks",
        tests: &[with_max_size(3)],
        // The only route goes around the rock between the walker and the home.
        generate: |_, size, _| {
            let (start, home) = (Cell { row: 0, column: 2 }, FIRST_CELL);
            let is_land = |cell: Cell| cell.row == 1 && cell.column <= 2;
            place_endpoints(
                Grid::from_fn(size, |cell| if is_land(cell) { b'.' } else { b'X' }),
                start,
                home,
            )
        },
    },
    // The number of sources, and which of them decides the answer.
    Family {
        name: "most-springs-outermost-matters",
        tests: FOUR_ORIENTATIONS,
        generate: |_, size, _| {
            add_decoy_sources(
                build_short_race(size, get_last_cell(size), 1, FloodTiming::Simultaneous),
                |_| true,
            )
        },
    },
    Family {
        name: "most-springs-any-matters",
        tests: &[with_max_size(0)],
        generate: |rng, size, _| {
            let Cell { row, column } = choose_cell(rng, size);
            let end = Cell { row: row.max(1), column: column.max(2) };
            add_decoy_sources(build_short_race(size, end, 1, FloodTiming::Simultaneous), |_| true)
        },
    },
    Family {
        name: "most-springs-none-matters",
        tests: TWO_ORIENTATIONS,
        generate: |_, size, _| {
            add_decoy_sources(
                build_short_race(size, get_last_cell(size), 1, FloodTiming::Late),
                |_| true,
            )
        },
    },
    Family {
        name: "most-cells-flood-at-once",
        tests: TWO_ORIENTATIONS,
        // Each dry cell is adjacent to exactly one source.
        generate: |_, size, _| {
            let map = build_short_race(size, get_last_cell(size), 2, FloodTiming::Simultaneous);
            add_decoy_sources(map, |cell| (cell.row + 2 * cell.column) % 5 == 0)
        },
    },
    Family {
        name: "farthest-spring-matters",
        tests: TWO_ORIENTATIONS,
        generate: |_, size, _| {
            build_head_on_race(build_walled_lake(size), FIRST_CELL, FloodTiming::Simultaneous)
        },
    },
    Family {
        name: "walled-lake",
        tests: &[TestParams::single_case(50, 45, 1)],
        generate: |_, size, _| {
            build_head_on_race(build_walled_lake(size), FIRST_CELL, FloodTiming::Late)
        },
    },
    // The choice among several routes.
    Family {
        name: "flood-among-rocks",
        tests: &[
            with_max_size(0),
            with_max_size(0),
            TestParams::single_case(25, 25, 0),
            TestParams::single_case(12, 25, 0),
            TestParams::single_case(9, 6, 0),
        ],
        generate: |rng, size, _| generate_rocky_race(rng, size, FloodTiming::Simultaneous),
    },
    Family {
        name: "early-flood-among-rocks",
        tests: &[with_max_size(0), TestParams::single_case(25, 25, 0)],
        generate: |rng, size, _| generate_rocky_race(rng, size, FloodTiming::Early),
    },
    Family {
        name: "escape-among-rocks",
        tests: &[
            with_max_size(0),
            with_max_size(0),
            TestParams::single_case(25, 25, 0),
            TestParams::single_case(25, 12, 0),
        ],
        generate: |rng, size, _| generate_rocky_race(rng, size, FloodTiming::Late),
    },
    Family {
        name: "detour",
        tests: &[
            with_max_size(0),
            TestParams::single_case(21, 25, 0),
            TestParams::single_case(13, 9, 0),
        ],
        generate: |rng, size, _| {
            let terrain = generate_maze(rng, size);
            generate_detour(rng, &terrain)
        },
    },
    Family {
        name: "maze-with-loops",
        tests: &[with_max_size(0), with_max_size(0), TestParams::single_case(25, 24, 0)],
        generate: |rng, size, _| {
            let walls = generate_maze(rng, size);
            let map =
                Grid::from_fn(size, |cell| if rng.random_bool(0.08) { b'.' } else { walls[cell] });
            build_route(map, usize::MAX, &[RouteEnd::Start])
        },
    },
];

/// Builds a dry map, little larger than necessary, whose only route takes `answer` minutes.
pub fn build_with_answer(answer: usize) -> Grid {
    // The corridor covers two thirds of the cells.
    let side = ((answer * 3 / 2).isqrt() + 3).min(MAX_SIDE);
    build_route(build_diagonal_corridor(square(side)), answer, &[])
}
