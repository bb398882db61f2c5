//! The reference solver: a dynamic program over each digit's remaining treasure count. It shares no
//! logic with the fast solver.
//!
//! The cells are decided one at a time. A digit is *open* while only some of its cells are decided.
//! The decided cells affect the rest only through the remaining count of each open digit, so for
//! each such state it keeps the minimum number of treasures that reaches it.

use grid_core::geometry::Cell;
use grid_core::grid::Grid;
use itertools::Itertools;

/// The remaining count of each open digit, in four bits each.
type PackedCounts = u128;

struct Digit {
    value: u8,
    undecided: Vec<Cell>,
    /// The bit offset of its count, once it is open.
    shift: Option<u32>,
}

/// Returns the minimum treasure count, or `None` if no placement fits. Panics if over 32 digits are
/// open at once.
pub fn count_min_treasures(map: &Grid) -> Option<usize> {
    let size = map.size();
    let create_digit = |cell: Cell| Digit {
        value: map[cell] - b'0',
        undecided: size.block(cell).filter(|&neighbour| map[neighbour] != b'.').collect(),
        shift: None,
    };
    let mut digits =
        size.cells().filter(|&cell| map[cell].is_ascii_digit()).map(create_digit).collect_vec();
    let mut free_shifts = (0..PackedCounts::BITS).step_by(4).collect_vec();
    let mut states: Vec<(PackedCounts, usize)> = vec![(0, 0)];

    // Decide the cells of partly decided (open) digits first. That keeps few digits open, and so
    // the state count low, in any orientation of the map.
    let get_priority = |digit: &&Digit| (digit.shift.is_none(), digit.undecided.len());
    while let Some(cell) = digits.iter().min_by_key(get_priority).map(|digit| digit.undecided[0]) {
        let (mut opened, mut unit_counts, mut affected) = (0, 0, Vec::new());
        for digit in digits.iter_mut().filter(|digit| digit.undecided.contains(&cell)) {
            let shift = *digit.shift.get_or_insert_with(|| {
                let shift = free_shifts.pop().expect("at most 32 digits are open at once");
                opened |= PackedCounts::from(digit.value) << shift;
                shift
            });
            digit.undecided.retain(|&other| other != cell);
            unit_counts |= 1 << shift;
            affected.push((shift, digit.undecided.len() as PackedCounts));
        }
        let is_feasible = |counts: PackedCounts, treasures: PackedCounts| {
            let can_finish = |&(shift, undecided_count)| {
                (treasures..=treasures + undecided_count).contains(&(counts >> shift & 15))
            };
            affected.iter().all(can_finish)
        };
        states = [0, 1]
            .into_iter()
            .cartesian_product(states.iter().map(|&(counts, total)| (counts | opened, total)))
            .filter(|&(treasures, (counts, _))| is_feasible(counts, treasures))
            .map(|(treasures, (counts, total))| {
                (counts - treasures * unit_counts, total + treasures as usize)
            })
            .sorted()
            .dedup_by(|first, second| first.0 == second.0)
            .collect();
        let finished = digits.extract_if(.., |digit| digit.undecided.is_empty());
        free_shifts.extend(finished.filter_map(|digit| digit.shift));
    }
    states.first().map(|&(_, total)| total)
}
