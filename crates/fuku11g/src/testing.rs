//! Random maps for the tests.

use crate::Size;
use crate::map::{LAND, WATER};
use grid_core::grid::Grid;
use rand::RngExt;

pub type TestRng = rand_pcg::Pcg64Mcg;

/// Returns a feasible map with the given densities of digits and of treasures, and a little water.
pub fn generate_map(
    size: Size,
    digit_density: f64,
    treasure_density: f64,
    rng: &mut TestRng,
) -> Grid {
    let plant_cell = |_| match rng.random_ratio(1, 30) {
        true => WATER,
        false => u8::from(rng.random_bool(treasure_density)),
    };
    let planted = Grid::from_fn(size, plant_cell);
    Grid::from_fn(size, |cell| match planted[cell] {
        WATER => WATER,
        _ if !rng.random_bool(digit_density) => LAND,
        _ => b'0' + size.block(cell).filter(|&neighbour| planted[neighbour] == 1).count() as u8,
    })
}

/// Changes one digit by 1, if there is one, which often makes `map` infeasible.
pub fn perturb_digit(map: &mut Grid, rng: &mut TestRng) {
    let digits: Vec<_> = map.size().cells().filter(|&cell| map[cell].is_ascii_digit()).collect();
    if !digits.is_empty() {
        let cell = digits[rng.random_range(0..digits.len())];
        map[cell] = (map[cell] + 2 * rng.random_range(0..2) - 1).clamp(b'0', b'9');
    }
}
