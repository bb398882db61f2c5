//! Constraint propagation: fixes the cells that one digit, or two overlapping digits, force.
//!
//! A *clue* is a digit's constraint: a set of undecided cells, and the number of treasures among
//! them. Every rule replaces clues by others with exactly the same feasible placements.

use crate::map::{Map, WATER};
use grid_core::geometry::Cell;
use grid_core::vector;

/// A bit set of the cells near an anchor cell, in an 8×8 square.
///
/// ```text
///  0  1  2  3  4  5  6  7
///  8  n  n  n  n  n 14 15     A  the anchor, bit `CENTRE`
/// 16  n  b  b  b  n 22 23     b  the rest of its 3×3 `BLOCK`
/// 24  n  b  A  b  n 30 31     n  the rest of the cells whose blocks overlap that one
/// 32  n  b  b  b  n 38 39
/// 40  n  n  n  n  n 46 47     If another anchor is at bit `p`, rotating its window left by
/// 48 49 50 51 52 53 54 55     `p - CENTRE` gives the same cells in this window.
/// 56 57 58 59 60 61 62 63
/// ```
pub type Window = u64;

/// Row 3, column 3: a clue two cells away reaches three cells away, and still fits.
const CENTRE: u32 = 27;

/// The 3×3 cells around the anchor.
const BLOCK: Window = 0x07_07_07 << (CENTRE - 9);

/// The padding around the map, so that reading two cells away needs no bounds test.
const MARGIN: usize = 2;

/// Clues are numbered down vertical strips of this width, which is one `u64` of cells. The solver
/// is faster when equations that share variables have indexes close together.
const STRIP_WIDTH: usize = 8;

/// Returns the positions of the set bits of `window`, in ascending order.
pub fn iter_positions(mut window: Window) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = Some(window.trailing_zeros()).filter(|_| window != 0);
        window &= window.wrapping_sub(1);
        position
    })
}

#[derive(Clone, Copy, Default)]
pub struct Clue {
    /// The index of the digit's cell, which is the anchor of this clue's windows.
    anchor: usize,
    pub undecided: Window,
    /// The number of treasures in `undecided`.
    pub remaining_count: i32,
    /// The other digits within two cells: only their blocks can overlap this one.
    neighbours: Window,
    is_queued: bool,
}

/// The clues of one map, and the treasures placed so far.
#[derive(Default)]
pub struct Propagator {
    pub clues: Vec<Clue>,
    stride: usize,
    /// For each digit's cell, its index in `clues`.
    clue_indexes: Vec<u32>,
    /// For each cell, `IS_LAND` and `IS_DIGIT`, and in the high four bits its digit.
    cell_flags: Vec<u8>,
    queue: Vec<usize>,
    treasures: Vec<usize>,
}

const IS_LAND: u8 = 1;
const IS_DIGIT: u8 = 2;

fn encode_cell(cell: u8) -> u8 {
    if cell.is_ascii_digit() {
        (cell - b'0') << 4 | IS_DIGIT | IS_LAND
    } else {
        u8::from(cell != WATER)
    }
}

impl Propagator {
    pub fn load(&mut self, map: &Map) {
        let size = map.0.size();
        self.stride = (size.width + 2 * MARGIN + STRIP_WIDTH - 1) / STRIP_WIDTH * STRIP_WIDTH;
        // Eight extra cells, because `gather_window` reads a whole `u64` from each row.
        let cell_count = (size.height + 2 * MARGIN) * self.stride + 8;
        self.cell_flags.clear();
        self.cell_flags.resize(cell_count, 0);
        self.clue_indexes.resize(cell_count, 0);
        self.clues.clear();
        self.treasures.clear();
        for row in 0..size.height {
            let cell_flags = &mut self.cell_flags[(row + MARGIN) * self.stride + MARGIN..];
            cell_flags
                .iter_mut()
                .zip(map.0.row(row))
                .for_each(|(flags, &cell)| *flags = encode_cell(cell));
        }
        for left in (0..self.stride).step_by(STRIP_WIDTH) {
            for row in MARGIN..MARGIN + size.height {
                let start = row * self.stride + left;
                let digits = vector::load_word(&self.cell_flags[start..])
                    & u64::from_le_bytes([IS_DIGIT; STRIP_WIDTH]);
                for anchor in iter_positions(digits).map(|bit| start + bit as usize / 8) {
                    self.clue_indexes[anchor] = self.clues.len() as u32;
                    let remaining_count = i32::from(self.cell_flags[anchor] >> 4);
                    self.clues.push(Clue {
                        anchor,
                        remaining_count,
                        is_queued: true,
                        ..Clue::default()
                    });
                }
            }
        }
        for index in 0..self.clues.len() {
            let anchor = self.clues[index].anchor;
            self.clues[index].undecided = self.gather_window(anchor, IS_LAND) & BLOCK;
            self.clues[index].neighbours = self.gather_window(anchor, IS_DIGIT) & !(1 << CENTRE);
        }
        self.queue.clear();
        self.queue.extend((0..self.clues.len()).rev());
    }

    /// Applies the rules until a fixpoint. Fails with the cell of a digit that cannot be satisfied.
    pub fn propagate_constraints(&mut self) -> Result<(), Cell> {
        while let Some(index) = self.queue.pop() {
            self.clues[index].is_queued = false;
            let Clue { undecided, remaining_count, .. } = self.clues[index];
            if remaining_count < 0 || remaining_count > count_cells(undecided) {
                return Err(self.to_cell(self.clues[index].anchor));
            } else if remaining_count == 0 {
                self.fix_cells(index, undecided, 0);
            } else if remaining_count == count_cells(undecided) {
                self.fix_cells(index, undecided, undecided);
            } else {
                #[cfg(feature = "large-maps")]
                self.propagate_pairs(index);
            }
        }
        Ok(())
    }

    /// For each neighbour of clue `index`, returns its index in `clues`, and its undecided cells in
    /// the window of clue `index`.
    pub fn iter_neighbours(&self, index: usize) -> impl Iterator<Item = (usize, Window)> + '_ {
        iter_positions(self.clues[index].neighbours).map(move |position| {
            let other = self.get_clue_index(index, position);
            (other, self.clues[other].undecided.rotate_left(position.wrapping_sub(CENTRE)))
        })
    }

    /// Records a treasure at `position` in the window of clue `index`.
    pub fn place_treasure(&mut self, index: usize, position: u32) {
        self.treasures.push(self.get_cell_index(index, position));
    }

    /// The number of treasures recorded so far.
    pub fn treasure_count(&self) -> usize {
        self.treasures.len()
    }

    pub fn collect_treasures(&self) -> Vec<Cell> {
        self.treasures.iter().map(|&index| self.to_cell(index)).collect()
    }

    fn to_cell(&self, index: usize) -> Cell {
        Cell { row: index / self.stride - MARGIN, column: index % self.stride - MARGIN }
    }

    /// Applies the subset and difference rules to clue `index` and each clue that overlaps it.
    #[cfg(feature = "large-maps")]
    fn propagate_pairs(&mut self, index: usize) {
        for position in iter_positions(self.clues[index].neighbours) {
            let other = self.get_clue_index(index, position);
            let shift = position.wrapping_sub(CENTRE);
            let (own_cells, other_cells) =
                (self.clues[index].undecided, self.clues[other].undecided.rotate_left(shift));
            if own_cells & other_cells == 0 {
                continue;
            }
            let (only_own, only_other) = (own_cells & !other_cells, other_cells & !own_cells);
            let difference = self.clues[index].remaining_count - self.clues[other].remaining_count;
            if only_own == 0 {
                self.remove_cells(
                    other,
                    own_cells.rotate_right(shift),
                    self.clues[index].remaining_count,
                );
            } else if only_other == 0 {
                self.remove_cells(index, other_cells, self.clues[other].remaining_count);
            } else if difference >= count_cells(only_own) || -difference >= count_cells(only_other)
            {
                // One clue's count is so much higher that all its exclusive cells hold a treasure,
                // and none of the other's do.
                let filled = if difference > 0 { only_own } else { only_other };
                self.fix_cells(index, only_own, filled);
                self.fix_cells(other, only_other.rotate_right(shift), filled.rotate_right(shift));
            }
        }
    }

    /// Fixes `cells` of clue `index`: those in `filled` hold a treasure, and the others none.
    fn fix_cells(&mut self, index: usize, cells: Window, filled: Window) {
        if cells == 0 {
            return;
        }
        for position in iter_positions(cells & filled) {
            self.place_treasure(index, position);
        }
        for position in iter_positions(self.clues[index].neighbours | 1 << CENTRE) {
            let other = self.get_clue_index(index, position);
            let shift = position.wrapping_sub(CENTRE);
            let shared = cells & self.clues[other].undecided.rotate_left(shift);
            if shared != 0 {
                self.remove_cells(other, shared.rotate_right(shift), count_cells(shared & filled));
            }
        }
    }

    /// Removes `cells`, which hold `treasure_count` treasures, from clue `index`, and enqueues it.
    fn remove_cells(&mut self, index: usize, cells: Window, treasure_count: i32) {
        let clue = &mut self.clues[index];
        clue.undecided &= !cells;
        clue.remaining_count -= treasure_count;
        if !clue.is_queued {
            clue.is_queued = true;
            self.queue.push(index);
        }
    }

    /// Returns the cells within distance 2 of `anchor` that have `flag` set.
    #[inline(always)]
    fn gather_window(&self, anchor: usize, flag: u8) -> Window {
        // Multiplying by this gathers the low bits of five bytes into the top byte.
        const GATHER: u64 = 0x0102_0408_1000_0000;
        let corner = anchor - 2 * self.stride - 2;
        let mut window = 0;
        for row in 0..5 {
            let word = vector::load_word(&self.cell_flags[corner + row * self.stride..]);
            let flags = (word / u64::from(flag)) & 0x01_0101_0101;
            window |= (flags.wrapping_mul(GATHER) >> 56) << (8 * row);
        }
        window << (CENTRE - 18)
    }

    fn get_cell_index(&self, index: usize, position: u32) -> usize {
        let (row, column) = (position as usize / 8, position as usize % 8);
        self.clues[index].anchor + row * self.stride + column - 3 * self.stride - 3
    }

    fn get_clue_index(&self, index: usize, position: u32) -> usize {
        self.clue_indexes[self.get_cell_index(index, position)] as usize
    }
}

pub fn count_cells(window: Window) -> i32 {
    window.count_ones() as i32
}
