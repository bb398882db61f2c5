//! BFS of the water alone. `run_bfs` cannot supply it, because the walker's cells block its water
//! frontier.

use crate::frontier::BfsState;
use crate::map::Map;
use grid_core::geometry::{Cell, Size};
use grid_core::tiles::TileSet;

/// The flooded cells at one minute.
#[derive(Clone, Debug)]
pub struct Flood {
    size: Size,
    flooded: TileSet,
}

impl Map {
    /// Returns the flood after `minutes` steps. At minute 0 it covers only the springs.
    pub fn flood(&self, minutes: usize) -> Flood {
        let (mut dry, mut springs) = (self.land.clone(), self.springs.clone());
        let start = dry.locate(self.start());
        dry.insert_mask(start);
        let (mut state, mut water) = BfsState::new(&mut dry, &mut springs);
        for _ in 0..minutes {
            if water.masks.is_empty() {
                break;
            }
            state.advance(&mut water);
        }
        // The flooded cells are the complement of `dry` within the land, the springs and the start.
        let mut flooded = dry;
        for mask in self.land.iter_masks().chain(self.springs.iter_masks()).chain(Some(start)) {
            flooded.tiles_mut().0[mask.tile] ^= mask.cells;
        }
        Flood { size: self.size(), flooded }
    }
}

impl Flood {
    /// Returns true if `cell` is flooded.
    ///
    /// # Panics
    /// If `cell` is outside the map.
    #[inline]
    pub fn covers(&self, cell: Cell) -> bool {
        assert!(self.size.contains(cell), "{:?} is outside {:?}", cell, self.size);
        self.flooded.contains(cell)
    }
}
