//! The test families of BCBOM.
//!
//! The statement limits neither the number of boards nor their total size. The largest tests are
//! sized so that an unoptimised Python or Java program passes within the time limit.

use crate::problem::family::{Family, TestParams, vary_size};
use crate::problem::shape::{SeededRng, choose_size, square};
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use rand::RngExt;

pub const ALL: &[Family] = &[
    Family {
        name: "one-board",
        tests: &[
            TestParams::single_case(10, 10, 0),
            TestParams::single_case(4, 9, 0),
            TestParams::single_case(9, 4, 0),
            TestParams::single_case(1, 10, 0),
        ],
        generate: |rng, size, _| generate_board(rng, size, 0.4),
    },
    Family {
        name: "every-neighbourhood",
        tests: &[TestParams::multi_case(3, 3, 512)],
        generate: |_, size, case_index| {
            build_board(size, |cell| case_index >> (3 * cell.row + cell.column) & 1 == 1)
        },
    },
    Family {
        name: "every-width",
        tests: &[
            TestParams::multi_case(3, 100, 200),
            TestParams { orientation: 4, ..TestParams::multi_case(3, 100, 200) },
        ],
        // The width increases, then decreases. The transposed test covers every height.
        generate: |rng, size, case_index| {
            let step = case_index % (2 * size.width);
            let width = (step + 1).min(2 * size.width - step);
            generate_board(rng, Size { width, ..size }, 0.5)
        },
    },
    Family {
        name: "one-line",
        tests: &[TestParams::multi_case(100, 100, 20)],
        generate: |rng, size, case_index| {
            let line_sizes = [Size { height: 1, ..size }, Size { width: 1, ..size }];
            generate_board(rng, line_sizes[case_index % 2], 0.4)
        },
    },
    Family {
        name: "no-mines",
        tests: &[TestParams::multi_case(100, 100, 1)],
        generate: |_, size, _| build_board(size, |_| false),
    },
    Family {
        name: "only-mines",
        tests: &[TestParams::multi_case(100, 100, 1)],
        generate: |_, size, _| build_board(size, |_| true),
    },
    Family {
        name: "most-mines",
        tests: &[TestParams::multi_case(100, 100, 4)],
        // The only empty cell is adjacent to the first or the last mines in row-major order.
        generate: |_, size, case_index| {
            let row = [1.min(size.height - 1), size.height.saturating_sub(2)][case_index % 2];
            let column = [1.min(size.width - 1), size.width.saturating_sub(2)][case_index / 2 % 2];
            build_board(size, |cell| cell != Cell { row, column })
        },
    },
    Family {
        name: "eight-everywhere",
        tests: &[TestParams::multi_case(100, 100, 4)],
        generate: |_, size, case_index| {
            build_board(size, |cell| cell.row % 2 * 2 + cell.column % 2 != case_index % 4)
        },
    },
    Family {
        name: "lone-mines",
        tests: &[TestParams::multi_case(100, 100, 4), TestParams::multi_case(7, 10, 40)],
        // Large empty regions, and a mine in each corner in turn.
        generate: |rng, size, case_index| {
            let row = case_index % 2 * (size.height - 1);
            let corner = Cell { row, column: case_index / 2 % 2 * (size.width - 1) };
            build_board(size, |cell| cell == corner || rng.random_bool(0.01))
        },
    },
    Family {
        name: "sizes-in-every-order",
        tests: &[
            TestParams::multi_case(2, 2, 170),
            TestParams::multi_case(10, 10, 68),
            TestParams::multi_case(100, 100, 17),
            TestParams::multi_case(50, 50, 17),
        ],
        // A smaller board ends in an empty cell, adjacent to stale mines from a larger one.
        generate: |rng, largest, case_index| {
            let size = vary_size(largest, case_index);
            let last = Cell { row: size.height - 1, column: size.width - 1 };
            build_board(size, |cell| {
                let is_outermost =
                    cell.row + 1 == largest.height || cell.column + 1 == largest.width;
                if cell == last { size == largest } else { is_outermost || rng.random_bool(0.5) }
            })
        },
    },
    Family {
        name: "empty-after-full",
        tests: &[TestParams::multi_case(100, 100, 8), TestParams::multi_case(6, 6, 100)],
        generate: |rng, size, case_index| match case_index % 4 {
            0 | 2 => build_board(size, |_| true),
            1 => build_board(choose_size(rng, size), |_| false),
            _ => build_board(square(1), |_| false),
        },
    },
    Family {
        name: "any-sizes",
        tests: &[TestParams::multi_case(100, 100, 30), TestParams::multi_case(20, 20, 100)],
        generate: |rng, size, _| {
            let (size, density) = (choose_size(rng, size), rng.random());
            generate_board(rng, size, density)
        },
    },
    Family {
        name: "most-boards",
        tests: &[TestParams::multi_case(3, 3, 2100)],
        generate: |rng, size, _| {
            let size = choose_size(rng, size);
            generate_board(rng, size, 0.4)
        },
    },
    Family {
        name: "256-boards-apart",
        tests: &[TestParams::multi_case(10, 10, 512)],
        // Detects a program that uses the case number as an 8-bit generation counter for its cells,
        // which wraps at 256.
        generate: |rng, size, case_index| {
            generate_board(rng, if case_index % 256 == 255 { size } else { square(1) }, 0.5)
        },
    },
    Family {
        name: "most-cells",
        tests: &[TestParams::multi_case(100, 100, 21)],
        generate: |rng, size, _| generate_board(rng, size, 0.5),
    },
];

fn build_board(size: Size, mut is_mine: impl FnMut(Cell) -> bool) -> Grid {
    Grid::from_fn(size, |cell| if is_mine(cell) { b'*' } else { b'.' })
}

fn generate_board(rng: &mut SeededRng, size: Size, density: f64) -> Grid {
    build_board(size, |_| rng.random_bool(density))
}
