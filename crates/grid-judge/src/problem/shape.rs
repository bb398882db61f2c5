//! Shapes: generators of random cases of any size, for `generate` and `stress`.

use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use rand::RngExt;

/// A fixed algorithm, so that a seed gives the same values on every platform.
pub type SeededRng = rand_pcg::Pcg64Mcg;

/// One kind of random case.
pub struct Shape {
    /// The `SHAPE` argument of `generate`.
    pub name: &'static str,
    /// One line for `--help`.
    pub description: &'static str,
    /// 0 if the shape ignores the density.
    pub default_density: f64,
    /// Generates a case, which is valid if the parameters are within the problem's limits.
    pub generate: fn(&mut SeededRng, GeneratorParams) -> Grid,
}

/// The parameters of [`Shape::generate`].
#[derive(Clone, Copy, Debug)]
pub struct GeneratorParams {
    /// The number of rows and columns.
    pub size: Size,
    /// The fraction of cells that hold a mine, a rock or a treasure.
    pub density: f64,
    /// The number of digits in a fuku11g map. `None` is the statement's maximum.
    pub digit_count: Option<usize>,
}

/// Returns the size with `side` rows and `side` columns.
pub const fn square(side: usize) -> Size {
    Size { height: side, width: side }
}

/// Returns a uniformly random size of at most `max`.
pub(crate) fn choose_size(rng: &mut SeededRng, max: Size) -> Size {
    Size { height: rng.random_range(1..=max.height), width: rng.random_range(1..=max.width) }
}

/// Exchanges the rows and columns of `grid`.
pub(crate) fn transpose(grid: &Grid) -> Grid {
    orient(grid, 4)
}

/// Returns one of the eight orientations of `grid`. Bit 0 of `orientation` reverses the rows, bit 1
/// reverses the columns, and bit 2 then transposes.
pub fn orient(grid: &Grid, orientation: usize) -> Grid {
    let [flips_rows, flips_columns, transposes] = [1, 2, 4].map(|bit| orientation & bit != 0);
    let Size { height, width } = grid.size();
    let size = if transposes { Size { height: width, width: height } } else { grid.size() };
    Grid::from_fn(size, |Cell { row, column }| {
        let (row, column) = if transposes { (column, row) } else { (row, column) };
        grid[Cell {
            row: if flips_rows { height - 1 - row } else { row },
            column: if flips_columns { width - 1 - column } else { column },
        }]
    })
}
