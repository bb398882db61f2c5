//! A bitset of cells in 8×8 tiles, one `u64` each, with a bit-parallel [`Size::adjacent`].

use crate::geometry::{Cell, Size};
use crate::grid::Grid;
use crate::vector;

/// The side length of a tile, in cells.
pub const TILE_SIDE: usize = 8;

const TOP_ROW: u64 = 0x0101_0101_0101_0101;
const BOTTOM_ROW: u64 = TOP_ROW << 7;

/// A subset of the cells of one tile.
#[derive(Clone, Copy, Debug, Default)]
pub struct TileMask {
    /// The tile's index in a [`TileSet`].
    pub tile: usize,
    /// One bit for each cell, in the layout of [`TileSet`].
    pub cells: u64,
}

impl TileMask {
    /// Returns true if any of these cells is on the edge of the tile.
    #[inline(always)]
    pub fn touches_edge(self) -> bool {
        self.cells & 0xFF81_8181_8181_81FF != 0
    }

    /// Returns the cells adjacent to these: the mask within this tile, and the *carries* into the
    /// tiles above, left, right and below. `stride` is that of the [`TileSet`].
    #[inline(always)]
    pub fn dilate(self, stride: usize) -> (TileMask, [TileMask; 4]) {
        let TileMask { tile, cells } = self;
        let within = cells << 8 | cells >> 8 | (cells & !BOTTOM_ROW) << 1 | (cells & !TOP_ROW) >> 1;
        let carries = [
            TileMask { tile: tile - stride, cells: (cells & TOP_ROW) << 7 },
            TileMask { tile: tile - 1, cells: cells << 56 },
            TileMask { tile: tile + 1, cells: cells >> 56 },
            TileMask { tile: tile + stride, cells: (cells & BOTTOM_ROW) >> 7 },
        ];
        (TileMask { tile, cells: within }, carries)
    }
}

/// A set of the cells of a grid, at one bit a cell.
///
/// Bit `8 * column + row` of a tile is its cell at that row and column. Tiles are in row-major order.
/// Empty border tiles lie above and below the grid and after each row of tiles, so every nonempty
/// tile has four neighbours at fixed offsets.
#[derive(Clone, Debug)]
pub struct TileSet {
    tiles: Vec<u64>,
    /// The index distance from a tile to the one below it.
    stride: usize,
}

impl TileSet {
    /// Creates the empty set for a grid of `size`.
    pub fn new(size: Size) -> TileSet {
        // If the tiles of a column or a diagonal were a large power of two apart, a frontier along it
        // would cause cache conflict misses. A stride of 2 modulo 4 prevents that.
        let stride = count_tiles(size.width) + 1;
        let stride = stride + (6 - stride % 4) % 4;
        TileSet { tiles: vec![0; (count_tiles(size.height) + 2) * stride], stride }
    }

    /// Appends the rows of `band` to the grid, and inserts their cells that equal `needle`.
    /// Every band but the last must have a multiple of [`TILE_SIDE`] rows.
    #[inline(always)]
    pub fn append(&mut self, band: &Grid, needle: u8) {
        let Size { height, width } = band.size();
        let mut columns = vec![0; self.stride * TILE_SIDE];
        // Remove the bottom border; it is appended again after the new tiles.
        self.tiles.truncate(self.tiles.len() - self.stride);
        for top in (0..height).step_by(TILE_SIDE) {
            // The band's bottom border substitutes for the missing rows of a partial tile.
            let mut rows = [&[][..]; TILE_SIDE];
            for (row, cells) in rows.iter_mut().enumerate() {
                *cells = &band.get_padded_bytes(height.min(top + row) + 1)[1..=width];
            }
            // A byte of a tile is a column, with a bit from each row.
            for (column, byte) in columns[..width].iter_mut().enumerate() {
                *byte = (0..TILE_SIDE)
                    .fold(0, |bits, row| bits | u8::from(rows[row][column] == needle) << row);
            }
            self.tiles.extend(columns.chunks_exact(TILE_SIDE).map(vector::load_word));
        }
        self.tiles.resize(self.tiles.len() + self.stride, 0);
    }

    /// Returns true if `cell` is in the set.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.intersects(self.locate(cell))
    }

    /// Returns true if any cell of `mask` is in the set.
    #[inline]
    pub fn intersects(&self, mask: TileMask) -> bool {
        self.tiles[mask.tile] & mask.cells != 0
    }

    /// Inserts the cells of `mask`.
    #[inline]
    pub fn insert_mask(&mut self, mask: TileMask) {
        self.tiles[mask.tile] |= mask.cells;
    }

    /// Iterates over the nonempty tiles.
    pub fn iter_masks(&self) -> impl Iterator<Item = TileMask> + '_ {
        let masks = self.tiles.iter().enumerate().map(|(tile, &cells)| TileMask { tile, cells });
        masks.filter(|mask| mask.cells != 0)
    }

    /// Returns the mask that contains only `cell`.
    #[inline]
    pub fn locate(&self, cell: Cell) -> TileMask {
        let tile = (cell.row / TILE_SIDE + 1) * self.stride + cell.column / TILE_SIDE;
        TileMask { tile, cells: 1 << (cell.column % TILE_SIDE * TILE_SIDE + cell.row % TILE_SIDE) }
    }

    /// Returns the tiles and their stride.
    #[inline]
    pub fn tiles_mut(&mut self) -> (&mut [u64], usize) {
        (&mut self.tiles, self.stride)
    }
}

fn count_tiles(cell_count: usize) -> usize {
    (cell_count + TILE_SIDE - 1) / TILE_SIDE
}
