//! A blueprint: a map with its treasures placed and the values of its digits not yet computed.
//!
//! Every blueprint gives a feasible map, so generators and the shrinker edit it freely.

use grid_core::grid::Grid;

pub const WATER: u8 = b'.';

/// Water, empty land, a treasure, a digit on empty land, and a digit on a treasure.
pub const CELLS_BY_SIMPLICITY: &[u8] = b".*TdD";

pub fn encode_land(is_digit: bool, has_treasure: bool) -> u8 {
    CELLS_BY_SIMPLICITY[1 + usize::from(has_treasure) + 2 * usize::from(is_digit)]
}

/// Computes the digits of `blueprint`, and replaces every other land cell by `*`.
pub fn build_map(blueprint: &Grid) -> Grid {
    let size = blueprint.size();
    let has_treasure =
        |cell: u8| cell == encode_land(false, true) || cell == encode_land(true, true);
    Grid::from_fn(size, |cell| match blueprint[cell] {
        WATER => b'.',
        b'*' | b'T' => b'*',
        _ => {
            b'0' + size.block(cell).filter(|&neighbour| has_treasure(blueprint[neighbour])).count()
                as u8
        }
    })
}

/// The inverse of [`build_map`]. The placement comes from the fast solver, which therefore affects
/// only the shrinker's candidates: the reference solver computes each candidate's answer.
pub fn from_map(map: &Grid) -> Grid {
    let parsed = map.to_case_text().parse().ok();
    let placement = parsed.and_then(|parsed| fuku11g::Solver::default().solve(&parsed).ok());
    let treasures = placement.as_ref().map_or(&[][..], |placement| placement.treasures());
    Grid::from_fn(map.size(), |cell| match map[cell] {
        b'.' => WATER,
        other => encode_land(other.is_ascii_digit(), treasures.contains(&cell)),
    })
}
