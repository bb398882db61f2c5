//! The shapes of BCBOM. The density is the fraction of cells that hold a mine.

use crate::problem::shape::{GeneratorParams, SeededRng, Shape, choose_size};
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use rand::RngExt;

pub const ALL: &[Shape] = &[
    Shape {
        name: "full",
        description: "20% mines; the workload `huge` uses --size 10000",
        default_density: 0.2,
        generate: |rng, params| place_mines(rng, params, |_| true),
    },
    Shape {
        name: "tiny",
        description: "sides of 1 to 8",
        default_density: 0.2,
        generate: |rng, params| generate_smaller(rng, params, 8, 8),
    },
    Shape {
        name: "mixed",
        description: "sides of any length",
        default_density: 0.2,
        generate: |rng, params| generate_smaller(rng, params, usize::MAX, usize::MAX),
    },
    Shape {
        name: "narrow",
        description: "1 to 3 columns",
        default_density: 0.2,
        generate: |rng, params| generate_smaller(rng, params, usize::MAX, 3),
    },
    Shape {
        name: "edges",
        description: "mines only along the border, to expose off-by-one errors",
        default_density: 0.5,
        generate: |rng, params| {
            place_mines(rng, params, |cell| params.size.adjacent(cell).count() < 4)
        },
    },
];

fn place_mines(
    rng: &mut SeededRng,
    params: GeneratorParams,
    is_eligible: impl Fn(Cell) -> bool,
) -> Grid {
    Grid::from_fn(params.size, |cell| {
        if is_eligible(cell) && rng.random_bool(params.density) { b'*' } else { b'.' }
    })
}

fn generate_smaller(
    rng: &mut SeededRng,
    params: GeneratorParams,
    max_rows: usize,
    max_columns: usize,
) -> Grid {
    let max = Size {
        height: params.size.height.min(max_rows),
        width: params.size.width.min(max_columns),
    };
    let size = choose_size(rng, max);
    place_mines(rng, GeneratorParams { size, ..params }, |_| true)
}
