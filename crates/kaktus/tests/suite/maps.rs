//! Map generators. Together they exercise every step implementation of a frontier.

use grid_core::grid::Grid;
use kaktus::{Cell, Rule, Size};
use proptest::prelude::*;

pub fn arb_rule() -> impl Strategy<Value = Rule> {
    prop_oneof![Just(Rule::WaterFirst), Just(Rule::WalkerFirst)]
}

/// Returns true if `cell` is a wall of a serpentine corridor with horizontal runs.
pub fn is_corridor_wall(size: Size, Cell { row, column }: Cell) -> bool {
    row % 2 == 1 && column != if row % 4 == 1 { size.width - 1 } else { 0 }
}

/// Generates open ground, random rocks, corridors and mazes, with 0 to 40 springs.
pub fn arb_map(height: usize, width: usize) -> impl Strategy<Value = Grid> {
    let spring_count = prop::sample::select(&[0, 0, 1, 1, 2, 3, 40][..]);
    (1..=height, 2..=width, 0..6, spring_count).prop_perturb(
        |(height, width, layout, spring_count), mut rng| {
            let size = Size { height, width };
            let mut random_below = |limit: usize| rng.next_u32() as usize % limit;
            let mut map = Grid::from_fn(size, |cell| {
                let is_rock = match layout {
                    0 => false,
                    1 => random_below(100) < 15,
                    2 => random_below(100) < 35,
                    3 => is_corridor_wall(size, cell),
                    4 => is_corridor_wall(
                        Size { height: width, width: height },
                        Cell { row: cell.column, column: cell.row },
                    ),
                    _ => match (cell.row % 2, cell.column % 2) {
                        (0, 0) => false,
                        (1, 1) => true,
                        _ => random_below(100) < 42,
                    },
                };
                if is_rock { b'X' } else { b'.' }
            });
            let cell_count = height * width;
            let to_cell =
                |index: usize| Cell { row: index % cell_count / width, column: index % width };
            (0..spring_count).for_each(|_| map[to_cell(random_below(cell_count))] = b'*');
            let start = random_below(cell_count);
            map[to_cell(start)] = b'S';
            map[to_cell(start + 1 + random_below(cell_count - 1))] = b'D';
            map
        },
    )
}

/// Returns a serpentine corridor with the start at the top left and home at the bottom left.
pub fn make_corridor(height: usize, width: usize) -> Grid {
    let size = Size { height, width };
    Grid::from_fn(size, |cell| match (cell.row, cell.column) {
        (0, 0) => b'S',
        (row, 0) if row == height - 1 => b'D',
        _ if is_corridor_wall(size, cell) => b'X',
        _ => b'.',
    })
}
