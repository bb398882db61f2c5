//! A validated map, built from text, from rows, or from a function of the cell.

use grid_core::error::Error;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use grid_core::reader::{Limits, Reader};
use grid_core::rows::Alphabet;
use std::fmt;
use std::str::FromStr;

pub const LIMITS: Limits = Limits::sides(256, 256);
pub const WATER: u8 = b'.';
pub const LAND: u8 = b'*';

/// The content of one cell of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    /// Water, which holds no treasure.
    Water,
    /// Land, which holds one treasure or none.
    Land,
    /// Land with this many treasures in its 3×3 block: 0 to 9.
    Digit(u8),
}

/// A map of water, land and digits, at most 256×256. It parses from its size and rows, as in the
/// judge's input, and prints in the same form.
#[derive(Clone)]
pub struct Map(pub(crate) Grid);

impl Map {
    /// Creates a map from `rows` of `.`, `*` and digits. An error's line and column count from 1.
    pub fn from_rows<R: AsRef<[u8]>>(rows: impl IntoIterator<Item = R>) -> Result<Map, Error> {
        Map::from_grid(Grid::from_rows(rows)?)
    }

    /// Creates a map by calling `get_terrain` for each cell in row-major order.
    pub fn from_fn(size: Size, mut get_terrain: impl FnMut(Cell) -> Terrain) -> Result<Map, Error> {
        LIMITS.check_size(size)?;
        Map::from_grid(Grid::from_fn(size, |cell| match get_terrain(cell) {
            Terrain::Water => WATER,
            Terrain::Land => LAND,
            Terrain::Digit(digit @ 0..=9) => b'0' + digit,
            Terrain::Digit(_) => b'?',
        }))
    }

    /// The number of rows and columns.
    pub fn size(&self) -> Size {
        self.0.size()
    }

    /// Returns the terrain of `cell`. Panics if `cell` is outside the map.
    pub fn get_terrain(&self, cell: Cell) -> Terrain {
        match self.0[cell] {
            WATER => Terrain::Water,
            LAND => Terrain::Land,
            digit => Terrain::Digit(digit - b'0'),
        }
    }

    fn from_grid(grid: Grid) -> Result<Map, Error> {
        grid.validate(LIMITS, MapAlphabet)?;
        Ok(Map(grid))
    }
}

impl FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Map, Error> {
        Reader::parse_single_case(text, LIMITS, MapAlphabet).map(Map)
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_case_text())
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The bytes that a map's cells may be.
pub struct MapAlphabet;

impl Alphabet for MapAlphabet {
    const EXPECTED: &'static str = "`.`, `*` or a digit";

    fn is_plain(byte: u8) -> bool {
        (byte == WATER) | (byte == LAND) | byte.is_ascii_digit()
    }
}
