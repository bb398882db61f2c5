//! One level of a bit-parallel breadth-first search (BFS).
//!
//! A frontier lists only its nonempty tiles, so the cost of a step does not depend on the map's
//! size. Four shifts dilate all cells of a tile, and bits that cross an edge *carry* into the
//! adjacent tile. The three step implementations give the same cells, and differ only in speed.

use grid_core::tiles::{TileMask, TileSet};
use std::mem;

/// A frontier is merged once it has grown by more than this many masks since the last merge.
const MAX_GROWTH_BEFORE_MERGE: usize = 16;

/// A longer frontier is always merged: its tiles would leave the cache before the second pass of
/// `advance_unmerged`.
const MAX_UNMERGED_MASKS: usize = 1 << 14;

/// The cells that the walker or the water reached in the most recent step.
pub(crate) struct Frontier {
    pub masks: Vec<TileMask>,
    /// Scratch space of `advance_merged`: the indices of the tiles that a step reaches.
    touched_tiles: Vec<u32>,
    /// Scratch space of `advance_unmerged`: the next frontier.
    next_masks: Vec<TileMask>,
    /// The step merges masks if there are more than this many.
    merge_threshold: usize,
}

impl Frontier {
    pub fn new(masks: Vec<TileMask>) -> Frontier {
        let merge_threshold = MAX_GROWTH_BEFORE_MERGE;
        Frontier { masks, touched_tiles: Vec::new(), next_masks: Vec::new(), merge_threshold }
    }
}

/// The state that the walker's and the water's searches share.
pub(crate) struct BfsState<'t> {
    /// For each tile, the passable cells that no frontier has visited.
    unvisited: &'t mut [u64],
    /// For each tile, the cells reached in the current step; all zero between steps.
    reached: &'t mut [u64],
    stride: usize,
}

impl<'t> BfsState<'t> {
    /// Returns the state and the water's initial frontier, which is `springs`. `springs` is cleared
    /// and reused as `reached`, which avoids the page faults of a new allocation.
    #[inline(always)]
    pub fn new(unvisited: &'t mut TileSet, springs: &'t mut TileSet) -> (Self, Frontier) {
        let water = Frontier::new(springs.iter_masks().collect());
        let ((unvisited, stride), (reached, _)) = (unvisited.tiles_mut(), springs.tiles_mut());
        water.masks.iter().for_each(|mask| reached[mask.tile] = 0);
        (BfsState { reached: &mut reached[..unvisited.len()], unvisited, stride }, water)
    }

    /// Returns true if any cell of `mask` is unvisited.
    #[inline(always)]
    pub fn has_unvisited(&self, mask: TileMask) -> bool {
        self.unvisited[mask.tile] & mask.cells != 0
    }

    /// Flips each cell of `mask` between visited and unvisited.
    #[inline(always)]
    pub fn toggle_visited(&mut self, mask: TileMask) {
        self.unvisited[mask.tile] ^= mask.cells;
    }

    /// Replaces `frontier` by its unvisited neighbours, and marks them visited.
    #[inline(always)]
    pub fn advance(&mut self, frontier: &mut Frontier) {
        if let [mask] = &mut frontier.masks[..] {
            if self.try_advance_single(mask) {
                return;
            }
        }
        if frontier.masks.len() <= frontier.merge_threshold {
            advance_unmerged(frontier, self.unvisited, self.stride);
        } else {
            advance_merged(frontier, self.unvisited, self.reached, self.stride);
            frontier.merge_threshold =
                MAX_UNMERGED_MASKS.min(frontier.masks.len() + MAX_GROWTH_BEFORE_MERGE);
        }
    }

    /// The fast path for a frontier of one mask, as in a corridor. Returns false, and changes
    /// nothing, unless the next frontier is also exactly one mask.
    #[inline(always)]
    fn try_advance_single(&mut self, mask: &mut TileMask) -> bool {
        let (mut next, carries) = mask.dilate(self.stride);
        next.cells &= self.unvisited[next.tile];
        if mask.touches_edge() {
            for carry in carries {
                if carry.cells != 0 && self.has_unvisited(carry) {
                    if next.cells != 0 {
                        return false;
                    }
                    next = TileMask { cells: carry.cells & self.unvisited[carry.tile], ..carry };
                }
            }
        }
        if next.cells == 0 {
            return false;
        }
        self.toggle_visited(next);
        *mask = next;
        true
    }
}

/// Returns the tiles from the one above `tile` to the one below it, so that `tile` is at index
/// `stride`. One bounds check of this window is cheaper than five of its indices.
#[inline(always)]
fn slice_window(tiles: &mut [u64], tile: usize, stride: usize) -> &mut [u64] {
    &mut tiles[tile - stride..][..2 * stride + 1]
}

/// The step for a frontier of stable length, as on open ground or in a maze, where few carries reach
/// an unvisited cell.
///
/// The first pass dilates each mask within its tile. The second appends each such carry as a new
/// mask. So a tile may have several masks until the frontier exceeds its `merge_threshold`.
#[inline(never)]
fn advance_unmerged(
    Frontier { masks, next_masks, .. }: &mut Frontier,
    unvisited: &mut [u64],
    stride: usize,
) {
    // This lets the compiler remove the bounds checks on a window's indices.
    assert!(2 <= stride && stride <= unvisited.len());
    next_masks.resize(masks.len(), TileMask::default());
    let mut mask_count = 0;
    for &mask in masks.iter() {
        let cells = mask.dilate(stride).0.cells & unvisited[mask.tile];
        unvisited[mask.tile] ^= cells;
        next_masks[mask_count] = TileMask { cells, ..mask };
        mask_count += usize::from(cells != 0);
    }
    next_masks.truncate(mask_count);
    for &mask in masks.iter() {
        let unvisited = slice_window(unvisited, mask.tile, stride);
        let (_, carries) = TileMask { tile: stride, ..mask }.dilate(stride);
        if carries.iter().fold(0, |any, carry| any | carry.cells & unvisited[carry.tile]) != 0 {
            for carry in carries {
                let cells = carry.cells & unvisited[carry.tile];
                if cells != 0 {
                    unvisited[carry.tile] ^= cells;
                    next_masks.push(TileMask { tile: mask.tile + carry.tile - stride, cells });
                }
            }
        }
    }
    mem::swap(masks, next_masks);
}

/// The step for any other frontier, as among random rocks. It is branchless, to avoid mispredictions.
///
/// It accumulates the new cells of each tile in `reached`, so the next frontier has one mask a tile.
#[inline(never)]
fn advance_merged(
    Frontier { masks, touched_tiles, .. }: &mut Frontier,
    unvisited: &mut [u64],
    reached: &mut [u64],
    stride: usize,
) {
    assert!(2 <= stride && stride <= unvisited.len() && unvisited.len() == reached.len());
    // A mask reaches at most 5 tiles, and always writes to a window of 5 entries.
    let capacity = unvisited.len().min(5 * masks.len()) + 5;
    if touched_tiles.len() < capacity {
        touched_tiles.resize(capacity, 0);
    }
    let (touched_tiles, mut tile_count) = (&mut touched_tiles[..], 0);
    for &TileMask { tile, cells } in masks.iter() {
        let unvisited = slice_window(unvisited, tile, stride);
        let reached = slice_window(reached, tile, stride);
        let (new_tiles, mut new_count) = (&mut touched_tiles[tile_count..][..5], 0);
        let mut accumulate = |neighbours: TileMask| {
            let new_cells = neighbours.cells & unvisited[neighbours.tile];
            new_tiles[new_count] = (tile + neighbours.tile - stride) as u32;
            new_count += usize::from((reached[neighbours.tile] == 0) & (new_cells != 0));
            reached[neighbours.tile] |= new_cells;
        };
        let (within, carries) = TileMask { tile: stride, cells }.dilate(stride);
        accumulate(within);
        for carry in carries {
            accumulate(carry);
        }
        tile_count += new_count;
    }
    masks.clear();
    masks.extend(touched_tiles[..tile_count].iter().map(|&tile| {
        let (tile, cells) = (tile as usize, mem::take(&mut reached[tile as usize]));
        unvisited[tile] ^= cells;
        TileMask { tile, cells }
    }));
}
