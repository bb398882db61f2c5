//! The neighbourhoods of one cell, and the vectorised versions compared with them.

use grid_core::blocks;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use grid_core::testing::{arb_grid, make_seeded_config};
use grid_core::tiles::{TILE_SIDE, TileSet};
use proptest::prelude::*;

#[test]
fn neighbourhoods_are_clipped_at_edges() {
    let size = Size { height: 3, width: 4 };
    let count_neighbours = |row, column| {
        let cell = Cell { row, column };
        [size.adjacent(cell).count(), size.surrounding(cell).count(), size.block(cell).count()]
    };
    assert_eq!(count_neighbours(1, 1), [4, 8, 9]);
    assert_eq!(count_neighbours(1, 3), [3, 5, 6]);
    assert_eq!(count_neighbours(2, 0), [2, 3, 4]);
}

/// Returns the cells of `grid` that equal `needle`, appended in bands of two tile rows.
fn build_tile_set(needle: u8, grid: &Grid) -> TileSet {
    let mut set = TileSet::new(Size { height: 0, ..grid.size() });
    for band in grid.to_string().lines().collect::<Vec<_>>().chunks(2 * TILE_SIDE) {
        set.append(&Grid::from_rows(band).unwrap(), needle);
    }
    set
}

proptest! {
    #![proptest_config(make_seeded_config(256))]

    #[test]
    fn count_into_matches_block_iterator(
        grid in arb_grid(Size { height: 6, width: 100 }, b"ab"),
        first_row in 0..3usize,
    ) {
        let size = grid.size();
        let rows = first_row.min(size.height)..size.height;
        let mut text = vec![0; blocks::get_target_length(Size { height: rows.len(), ..size })];
        let to_digit = |cell, count| if cell == b'\n' { cell } else { b'0' + count };
        let length = blocks::count_into(&mut text, &grid, rows.clone(), b'a', to_digit);

        let count_in_block =
            |cell| size.block(cell).filter(|&neighbour| grid[neighbour] == b'a').count() as u8;
        let expected = Grid::from_fn(size, |cell| b'0' + count_in_block(cell));
        prop_assert_eq!(&text[..length], &expected.text()[rows.start * (size.width + 1)..]);
    }

    #[test]
    fn dilate_matches_adjacent_iterator(grid in arb_grid(Size { height: 26, width: 70 }, b"....*")) {
        let size = grid.size();
        let mut set = build_tile_set(b'*', &grid);
        let (stride, mut dilated) = (set.tiles_mut().1, TileSet::new(size));
        for (within, carries) in set.iter_masks().map(|mask| mask.dilate(stride)) {
            carries.into_iter().chain([within]).for_each(|mask| dilated.insert_mask(mask));
        }
        for cell in size.cells() {
            prop_assert_eq!(set.contains(cell), grid[cell] == b'*');
            prop_assert_eq!(dilated.contains(cell), size.adjacent(cell).any(|neighbour| grid[neighbour] == b'*'));
        }
    }
}
