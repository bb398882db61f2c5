//! The test families of FUKU11G. The maps with the most DP states and the most cell classes are
//! fixtures, since finding them takes a local search.

use super::MAX_DIGITS;
use super::shapes::generate_map;
use crate::problem::family::{Family, TestParams, vary_size};
use crate::problem::shape::{GeneratorParams, SeededRng, choose_size, orient};
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

pub const ALL: &[Family] = &[
    Family {
        name: "few-digits",
        tests: &[
            TestParams::multi_case(4, 4, 20),
            TestParams::multi_case(3, 4, 20),
            TestParams::multi_case(10, 10, 20),
            TestParams::multi_case(6, 9, 20),
        ],
        // For the first two subtasks: overlapping digits, with and without water.
        generate: |rng, size, case_index| {
            let sites = choose_window(rng, size, Size { height: 4, width: 4 });
            let digit_count = Some(3 - case_index % 5 / 4);
            let params =
                GeneratorParams { size, density: get_treasure_density(case_index), digit_count };
            generate_map(rng, params, sites, [0.0, 0.3][case_index % 2])
        },
    },
    Family {
        name: "largest-answer",
        tests: &[TestParams::multi_case(15, 15, 12)],
        // No two 3×3 blocks overlap. This maximises the number of constrained cells and of
        // components, and allows 15 nines.
        generate: |rng, size, case_index| {
            let is_site = |index: usize, length: usize| index % 3 == 1.min(length - 1);
            let sites = size
                .cells()
                .filter(|cell| is_site(cell.row, size.height) && is_site(cell.column, size.width));
            generate_full_map(rng, size, sites.collect(), [1.0, 0.97, 0.5][case_index % 3], 0.0)
        },
    },
    Family {
        name: "smallest-answer",
        tests: &[TestParams::multi_case(15, 15, 24)],
        generate: |rng, size, case_index| {
            let sites = grow_linked_sites(rng, size, |rows, columns| rows.max(columns) <= 2);
            generate_full_map(rng, size, sites, [0.0, 0.03, 0.1][case_index % 3], 0.0)
        },
    },
    Family {
        name: "largest-part",
        tests: &[TestParams::multi_case(15, 15, 24)],
        // The 3×3 blocks overlap only in their corner cells, and form one connected component of up
        // to 121 cells.
        generate: |rng, size, case_index| {
            let sites = grow_linked_sites(rng, size, |rows, columns| (rows, columns) == (2, 2));
            generate_full_map(rng, size, sites, [1.0, 0.85, 0.5][case_index % 3], 0.0)
        },
    },
    Family {
        name: "knight-moves",
        tests: &[TestParams::multi_case(15, 15, 30)],
        // Digits whose 3×3 blocks overlap by two cells, in long chains and cycles.
        generate: |rng, size, case_index| {
            let sites = grow_linked_sites(rng, size, |rows, columns| rows * columns == 2);
            generate_full_map(rng, size, sites, get_treasure_density(case_index), 0.0)
        },
    },
    Family {
        name: "most-digits-on-a-cell",
        tests: &[TestParams::multi_case(15, 15, 40)],
        generate: |rng, size, case_index| {
            let (height, width) = [(3, 5), (5, 3), (4, 4)][case_index % 3];
            let sites = choose_window(rng, size, Size { height, width });
            generate_full_map(rng, size, sites, get_treasure_density(case_index), 0.0)
        },
    },
    Family {
        name: "most-digits-open",
        tests: &[
            TestParams::multi_case(15, 15, 12),
            TestParams { orientation: 4, ..TestParams::multi_case(15, 15, 12) },
        ],
        // A full-width band, so that a row-by-row DP has all digits in its state at once.
        generate: |rng, size, case_index| {
            let sites = choose_window(rng, size, Size { height: 1 + case_index % 3, ..size });
            generate_full_map(rng, size, sites, get_treasure_density(case_index), 0.0)
        },
    },
    Family {
        name: "crowded",
        tests: &[
            TestParams::multi_case(15, 15, 40),
            TestParams::multi_case(12, 9, 40),
            TestParams::multi_case(8, 8, 40),
            TestParams::multi_case(7, 10, 40),
            TestParams::multi_case(6, 6, 60),
        ],
        // Dense digits, which expose greedy choices, unsound bounds and hash collisions.
        generate: |rng, size, case_index| {
            let side = 5 + case_index % 4;
            let sites = choose_window(rng, size, Size { height: side, width: side });
            generate_full_map(rng, size, sites, get_treasure_density(case_index), 0.0)
        },
    },
    Family {
        name: "islands",
        tests: &[
            TestParams::multi_case(15, 15, 100),
            TestParams::multi_case(9, 11, 100),
            TestParams::multi_case(7, 7, 100),
        ],
        generate: |rng, size, case_index| {
            let sites = grow_linked_sites(rng, size, |rows, columns| rows.max(columns) <= 2);
            generate_full_map(
                rng,
                size,
                sites,
                get_treasure_density(case_index),
                [0.15, 0.3, 0.6, 1.0][case_index % 4],
            )
        },
    },
    Family {
        name: "opposite-edges",
        tests: &[TestParams::multi_case(15, 15, 40), TestParams::multi_case(5, 6, 40)],
        // Digits that would share cells if rows wrapped, or if there were land outside the map.
        generate: |rng, size, case_index| {
            let band = choose_window(rng, size, Size { height: 8, ..size });
            let sites =
                band.into_iter().filter(|cell| cell.column == 0 || cell.column + 1 == size.width);
            let map = generate_full_map(
                rng,
                size,
                sites.collect(),
                get_treasure_density(case_index),
                0.2,
            );
            orient(&map, case_index % 8)
        },
    },
    Family {
        name: "corners",
        tests: &[TestParams::multi_case(15, 15, 32)],
        generate: |rng, size, case_index| {
            let sites = size.cells().filter(|cell| cell.row + cell.column < 7).collect();
            orient(
                &generate_full_map(rng, size, sites, get_treasure_density(case_index), 0.1),
                case_index % 4,
            )
        },
    },
    Family {
        name: "one-line",
        tests: &[TestParams::multi_case(1, 15, 40), TestParams::multi_case(2, 15, 20)],
        generate: |rng, size, case_index| {
            let digit_count = Some(MAX_DIGITS - case_index / 2 % 10);
            let params =
                GeneratorParams { size, density: get_treasure_density(case_index), digit_count };
            orient(&generate_map(rng, params, size.cells().collect(), 0.0), 4 * (case_index % 2))
        },
    },
    Family {
        name: "sizes-in-every-order",
        tests: &[TestParams::multi_case(15, 15, 34), TestParams::multi_case(5, 5, 68)],
        // The digits are adjacent to stale cells from a larger map.
        generate: |rng, size, case_index| {
            let size = vary_size(size, case_index);
            let is_site =
                |cell: &Cell| cell.row + 1 == size.height || cell.column + 1 == size.width;
            generate_full_map(
                rng,
                size,
                size.cells().filter(is_site).collect(),
                get_treasure_density(case_index),
                0.2,
            )
        },
    },
    Family {
        name: "most-maps",
        tests: &[TestParams::multi_case(4, 4, 1100)],
        // Small maps often differ in one cell, which exposes a memo table that is not cleared.
        generate: |rng, size, _| {
            let (size, digit_count) = (choose_size(rng, size), Some(rng.random_range(1..=4)));
            generate_map(
                rng,
                GeneratorParams { size, density: 0.5, digit_count },
                size.cells().collect(),
                0.2,
            )
        },
    },
    Family {
        name: "256-maps-apart",
        tests: &[TestParams::multi_case(1, 5, 512)],
        // Detects a memo table that uses the case number as an 8-bit generation counter: 256 cases
        // later the same digits recur, with a different answer.
        generate: |_, _, case_index| {
            let row: &[u8] = match case_index % 512 {
                255 => b"*1*1*",
                511 => b"*1.1*",
                _ => b"0",
            };
            Grid::from_fn(Size { height: 1, width: row.len() }, |cell| row[cell.column])
        },
    },
];

/// Builds a map whose digits share no cell and add up to `answer`.
pub fn build_with_answer(answer: usize) -> Grid {
    Grid::from_fn(Size { height: 9, width: 15 }, |Cell { row, column }| {
        let digit_index = row / 3 * 5 + column / 3;
        let digit = answer.saturating_sub(9 * digit_index).min(9) as u8;
        if row % 3 == 1 && column % 3 == 1 { b'0' + digit } else { b'*' }
    })
}

/// Returns the treasure density of a case. Digits of medium value allow the most placements; high
/// and low values test the bounds of `0..=9`.
fn get_treasure_density(case_index: usize) -> f64 {
    [0.5, 0.8, 0.4, 0.6, 0.25, 0.5, 0.92][case_index % 7]
}

/// [`generate_map`] with as many digits as the statement and `sites` allow.
fn generate_full_map(
    rng: &mut SeededRng,
    size: Size,
    sites: Vec<Cell>,
    density: f64,
    water_density: f64,
) -> Grid {
    generate_map(rng, GeneratorParams { size, density, digit_count: None }, sites, water_density)
}

/// Returns the cells of a randomly positioned rectangle of size at most `extent`.
fn choose_window(rng: &mut SeededRng, size: Size, extent: Size) -> Vec<Cell> {
    let mut choose_range = |length: usize, extent: usize| {
        let start = rng.random_range(0..=length.saturating_sub(extent));
        start..length.min(start + extent)
    };
    let cells = choose_range(size.height, extent.height)
        .cartesian_product(choose_range(size.width, extent.width));
    cells.map(|(row, column)| Cell { row, column }).collect()
}

/// Grows a set of digit sites from the centre. The row and column distances from each new site to
/// some earlier one satisfy `is_link`. Candidates with fewer links are preferred, to spread the
/// set.
fn grow_linked_sites(
    rng: &mut SeededRng,
    size: Size,
    is_link: fn(usize, usize) -> bool,
) -> Vec<Cell> {
    let mut sites = vec![Cell { row: size.height / 2, column: size.width / 2 }];
    while sites.len() < MAX_DIGITS {
        let count_links = |cell: &Cell| {
            let is_linked = |site: &&Cell| {
                is_link(site.row.abs_diff(cell.row), site.column.abs_diff(cell.column))
            };
            sites.iter().filter(is_linked).count()
        };
        let candidates = size.cells().filter(|cell| count_links(cell) > 0 && !sites.contains(cell));
        let Some(&site) =
            candidates.sample(rng, 2).into_iter().min_set_by_key(count_links).choose(rng)
        else {
            break;
        };
        sites.push(site);
    }
    sites
}
