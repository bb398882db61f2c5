//! The shapes of FUKU11G. The density is the fraction of land cells that hold a treasure.

use super::blueprint::{self, WATER};
use super::{Fuku11g, MAX_DIGITS};
use crate::problem::Problem;
use crate::problem::shape::{GeneratorParams, SeededRng, Shape};
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

pub const ALL: &[Shape] = &[
    Shape {
        name: "scattered",
        description: "digits anywhere",
        default_density: 0.5,
        generate: |rng, params| generate_map(rng, params, params.size.cells().collect(), 0.0),
    },
    Shape {
        name: "cluster",
        description: "digits within 8x8",
        default_density: 0.5,
        generate: |rng, params| {
            generate_map(rng, params, select_central_cells(params.size, 8, 1), 0.0)
        },
    },
    Shape {
        name: "lattice",
        description: "digits on a 4x4 lattice, two apart",
        default_density: 0.5,
        generate: |rng, params| {
            generate_map(rng, params, select_central_cells(params.size, 7, 2), 0.0)
        },
    },
    Shape {
        name: "water",
        description: "digits within 9x9, and 30% water",
        default_density: 0.5,
        generate: |rng, params| {
            generate_map(rng, params, select_central_cells(params.size, 9, 1), 0.3)
        },
    },
    Shape {
        name: "zigzag",
        description: "a digit in each column, alternating between two rows",
        default_density: 0.5,
        generate: |rng, params| {
            let Size { height, width } = params.size;
            let get_site =
                |column| Cell { row: (height / 2).saturating_sub(1 - column % 2), column };
            let digit_count = Some(get_pattern_digit_limit(params));
            generate_map(
                rng,
                GeneratorParams { digit_count, ..params },
                (0..width).map(get_site).collect(),
                0.0,
            )
        },
    },
    Shape {
        name: "knot",
        description: "digits within 6x6, and 15% water: the LP relaxation is most often fractional",
        default_density: 0.5,
        generate: |rng, params| {
            generate_map(rng, params, select_central_cells(params.size, 6, 1), 0.15)
        },
    },
    Shape {
        name: "mosaic",
        description: "a Mosaic puzzle with one solution; complete only past the statement's --size",
        default_density: 0.5,
        generate: generate_mosaic,
    },
    Shape {
        name: "chequerboard",
        description: "digits where row + column is even; complete only past the statement's --size",
        default_density: 0.5,
        generate: |rng, params| {
            generate_pattern(rng, params, |cell| (cell.row + cell.column) % 2 == 0)
        },
    },
    Shape {
        name: "diagonals",
        description: "as chequerboard, where row + column is a multiple of 3",
        default_density: 0.5,
        generate: |rng, params| {
            generate_pattern(rng, params, |cell| (cell.row + cell.column) % 3 == 0)
        },
    },
    Shape {
        name: "knight",
        description: "as chequerboard, where row + 2 x column is a multiple of 5",
        default_density: 0.5,
        generate: |rng, params| {
            generate_pattern(rng, params, |cell| (cell.row + 2 * cell.column) % 5 == 0)
        },
    },
];

/// Returns the maximum number of digits in a pattern, which is unlimited by default if the size is
/// past the statement's limit.
fn get_pattern_digit_limit(params: GeneratorParams) -> usize {
    let is_within_limits = Fuku11g.spec().allows(params.size);
    params.digit_count.unwrap_or(if is_within_limits { MAX_DIGITS } else { usize::MAX })
}

/// Puts digits on the cells that satisfy `is_site`, nearest the centre first, up to the digit
/// limit.
fn generate_pattern(
    rng: &mut SeededRng,
    params: GeneratorParams,
    is_site: fn(&Cell) -> bool,
) -> Grid {
    let Size { height, width } = params.size;
    let compute_distance =
        |cell: &Cell| cell.row.abs_diff(height / 2).max(cell.column.abs_diff(width / 2));
    let digit_count = get_pattern_digit_limit(params);
    let sites = params
        .size
        .cells()
        .filter(is_site)
        .sorted_by_key(compute_distance)
        .take(digit_count)
        .collect();
    generate_map(rng, GeneratorParams { digit_count: Some(digit_count), ..params }, sites, 0.0)
}

/// Returns the cells in every `step`th row and column of the central `side` by `side` square.
fn select_central_cells(size: Size, side: usize, step: usize) -> Vec<Cell> {
    let get_range =
        |length: usize| (length.saturating_sub(side) / 2..length).take(side).step_by(step);
    let cells = get_range(size.height).cartesian_product(get_range(size.width));
    cells.map(|(row, column)| Cell { row, column }).collect()
}

/// Puts digits on a random subset of `sites`. Any other cell is water with probability
/// `water_density`.
pub fn generate_map(
    rng: &mut SeededRng,
    params: GeneratorParams,
    sites: Vec<Cell>,
    water_density: f64,
) -> Grid {
    let mut blueprint = Grid::from_fn(params.size, |_| match rng.random_bool(water_density) {
        true => WATER,
        false => blueprint::encode_land(false, rng.random_bool(params.density)),
    });
    for &site in sites.sample(rng, params.digit_count.unwrap_or(MAX_DIGITS)) {
        blueprint[site] = blueprint::encode_land(true, rng.random_bool(params.density));
    }
    blueprint::build_map(&blueprint)
}

/// Builds the puzzle in solving order: the undecided cells around each new digit all hold a
/// treasure or are all empty, so that digit determines them.
fn generate_mosaic(rng: &mut SeededRng, params: GeneratorParams) -> Grid {
    let size = params.size;
    let max_digits = get_pattern_digit_limit(params);
    const UNDECIDED: u8 = WATER;
    let mut blueprint = Grid::from_fn(size, |_| UNDECIDED);
    let mut sites = size.cells().collect_vec();
    sites.shuffle(rng);
    let mut digit_count = 0;
    for site in sites {
        let undecided = size.block(site).filter(|&cell| blueprint[cell] == UNDECIDED).collect_vec();
        if digit_count < max_digits && !undecided.is_empty() {
            let has_treasures = rng.random_bool(params.density);
            undecided
                .into_iter()
                .for_each(|cell| blueprint[cell] = blueprint::encode_land(false, has_treasures));
            blueprint[site] = blueprint::encode_land(
                true,
                blueprint[site] == blueprint::encode_land(false, true),
            );
            digit_count += 1;
        }
    }
    blueprint::build_map(&blueprint)
}
