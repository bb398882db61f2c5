//! A validated map, stored in two bits a cell, and its constructors.

use grid_core::error::{Error, Position};
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use grid_core::reader::{Limits, Reader};
use grid_core::rows::Alphabet;
use grid_core::tiles::{self, TileSet};
use grid_core::vector;
use std::fmt;
use std::str::FromStr;

const LIMITS: Limits =
    Limits { size: Size { height: 1_000_000, width: 1_000_000 }, cells: 1 << 30 };

/// The content of a cell at minute 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Terrain {
    /// `.`: dry land.
    Land = b'.',
    /// `*`: a source of water.
    Spring = b'*',
    /// `X`: rock, which blocks the walker and the water.
    Rock = b'X',
    /// `S`: the walker, on land that can flood.
    Start = b'S',
    /// `D`: the walker's home, which water neither floods nor crosses.
    Home = b'D',
}

/// A map with one walker and one home. `FromStr` and `Display` use the judge's input format.
#[derive(Clone)]
pub struct Map {
    size: Size,
    /// The `.` cells.
    pub(crate) land: TileSet,
    /// The `*` cells.
    pub(crate) springs: TileSet,
    start: Cell,
    home: Cell,
}

impl Map {
    /// Creates a map from `rows` of `.*XSD`. An error's line is the 1-based row.
    pub fn from_rows<R: AsRef<[u8]>>(rows: impl IntoIterator<Item = R>) -> Result<Map, Error> {
        Map::from_grid(&Grid::from_rows(rows)?)
    }

    /// Creates a map by calling `get_terrain` for each cell. It must have one start and one home.
    ///
    /// ```
    /// use kaktus::{Answer, Map, Rule, Size, Terrain};
    ///
    /// let map = Map::from_fn(Size { height: 3, width: 3 }, |cell| match (cell.row, cell.column) {
    ///     (0, 0) => Terrain::Start,
    ///     (2, 2) => Terrain::Home,
    ///     _ => Terrain::Land,
    /// })?;
    /// assert_eq!(kaktus::solve(map, Rule::WaterFirst), Answer::Minutes(4));
    /// # Ok::<(), kaktus::Error>(())
    /// ```
    pub fn from_fn(size: Size, mut get_terrain: impl FnMut(Cell) -> Terrain) -> Result<Map, Error> {
        LIMITS.check_size(size)?;
        Map::from_grid(&Grid::from_fn(size, |cell| get_terrain(cell) as u8))
    }

    /// The number of rows and columns.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cell of the walker at minute 0.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The cell of the walker's home.
    pub fn home(&self) -> Cell {
        self.home
    }

    /// Returns the content of `cell` at minute 0.
    ///
    /// # Panics
    /// If `cell` is outside the map.
    #[inline]
    pub fn get_terrain(&self, cell: Cell) -> Terrain {
        assert!(self.size.contains(cell), "{:?} is outside {:?}", cell, self.size);
        match cell {
            _ if self.land.contains(cell) => Terrain::Land,
            _ if self.springs.contains(cell) => Terrain::Spring,
            _ if cell == self.start => Terrain::Start,
            _ if cell == self.home => Terrain::Home,
            _ => Terrain::Rock,
        }
    }

    /// Returns a copy in which every spring is dry land.
    pub fn without_springs(&self) -> Map {
        let mut land = self.land.clone();
        self.springs.iter_masks().for_each(|mask| land.insert_mask(mask));
        Map { land, springs: TileSet::new(self.size), ..*self }
    }

    /// Reads one size and its rows, and leaves the rest of the input unread.
    pub fn read(reader: &mut Reader<'_>) -> Result<Map, Error> {
        let size = reader.required_size(LIMITS)?;
        let mut land = TileSet::new(Size { height: 0, ..size });
        let mut springs = land.clone();
        let (mut rows, mut band) = (reader.rows(size, MapAlphabet::default()), Grid::default());
        vector::dispatch_avx2(
            #[inline(always)]
            || -> Result<(), Error> {
                while !rows.is_done() {
                    band.clear(size.width);
                    rows.read_band(&mut band, tiles::TILE_SIDE)?;
                    land.append(&band, b'.');
                    springs.append(&band, b'*');
                }
                Ok(())
            },
        )?;
        let (start, home) = rows.into_alphabet().into_endpoints(reader.case_start())?;
        Ok(Map { size, land, springs, start, home })
    }

    fn from_grid(grid: &Grid) -> Result<Map, Error> {
        let alphabet = grid.validate(LIMITS, MapAlphabet::default())?;
        let (start, home) = alphabet.into_endpoints(Position { line: 1, column: 1 })?;
        let size = grid.size();
        let mut land = TileSet::new(Size { height: 0, ..size });
        let mut springs = land.clone();
        land.append(grid, b'.');
        springs.append(grid, b'*');
        Ok(Map { size, land, springs, start, home })
    }
}

impl FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Map, Error> {
        let mut reader = Reader::from_bytes(text.as_bytes());
        let map = Map::read(&mut reader)?;
        reader.finish().map(|()| map)
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Grid::from_fn(self.size, |cell| self.get_terrain(cell) as u8).to_case_text())
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The alphabet of a map. It records the cells of `S` and `D`.
#[derive(Default)]
struct MapAlphabet {
    start: Option<Cell>,
    home: Option<Cell>,
}

impl MapAlphabet {
    /// Returns the start and the home, or an error at `case_start` if either is missing.
    fn into_endpoints(self, case_start: Position) -> Result<(Cell, Cell), Error> {
        let require = |cell: Option<Cell>, name| {
            cell.ok_or_else(|| {
                Error::Input(case_start, format!("expected {} in this map, found none", name))
            })
        };
        Ok((require(self.start, "a walker `S`")?, require(self.home, "a home `D`")?))
    }
}

impl Alphabet for MapAlphabet {
    const EXPECTED: &'static str = "`.`, `*`, `X`, `S` or `D`";

    #[inline(always)]
    fn is_plain(byte: u8) -> bool {
        (byte == b'.') | (byte == b'*') | (byte == b'X') | (byte == b'x')
    }

    fn validate_special_cell(&mut self, byte: u8, cell: Cell) -> Result<(), &'static str> {
        match byte.to_ascii_uppercase() {
            b'S' => self.start.replace(cell).map_or(Ok(()), |_| Err("no second walker")),
            b'D' => self.home.replace(cell).map_or(Ok(()), |_| Err("no second home")),
            _ => Err(Self::EXPECTED),
        }
    }
}
