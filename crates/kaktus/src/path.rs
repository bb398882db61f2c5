//! The walker's reachable cells and shortest-path reconstruction, in a few bits a cell.

use crate::bfs::{Answer, Rule, run_bfs};
use crate::map::Map;
use grid_core::geometry::{Cell, Size};
use grid_core::tiles::{TileMask, TileSet};
use std::iter;

/// A label of `BITS` bits for each cell, stored as bit planes. Every label is initially 0.
#[derive(Clone, Debug)]
struct LabelGrid<const BITS: usize> {
    size: Size,
    planes: [TileSet; BITS],
}

impl<const BITS: usize> LabelGrid<BITS> {
    fn new(size: Size) -> Self {
        LabelGrid { size, planes: [(); BITS].map(|()| TileSet::new(size)) }
    }

    /// Sets `label` on the cells of a mask. Their labels must be 0.
    #[inline]
    fn set_label(&mut self, TileMask { tile, cells }: TileMask, label: usize) {
        for (bit, plane) in self.planes.iter_mut().enumerate() {
            plane.insert_mask(TileMask { tile, cells: cells * (label >> bit & 1) as u64 });
        }
    }

    /// Returns the label of `cell`, or 0 if it is outside the map.
    #[inline]
    fn get_label(&self, cell: Cell) -> usize {
        if !self.size.contains(cell) {
            return 0;
        }
        let mask = self.planes[0].locate(cell);
        self.planes
            .iter()
            .rev()
            .fold(0, |label, plane| 2 * label + usize::from(plane.intersects(mask)))
    }
}

/// Returns the label of cells reached at `minute`. The distances of adjacent cells differ by at most
/// 1, so the distance modulo 3 distinguishes a predecessor from a successor. Label 0 means unreached.
fn encode_minute(minute: usize) -> usize {
    minute % 3 + 1
}

/// The result of the walker's search, which ends at home or when the frontier is empty.
#[derive(Clone, Debug)]
pub struct Walk<'m> {
    map: &'m Map,
    answer: Answer,
    minutes: usize,
    reached: LabelGrid<2>,
}

impl Map {
    /// Like [`solve`](crate::solve), but also records the cells that the walker reaches.
    pub fn walk(&self, rule: Rule) -> Walk<'_> {
        let (mut reached, mut minutes) = (LabelGrid::new(self.size()), 0);
        let answer = run_bfs(self.clone(), rule, |frontier| {
            frontier.iter().for_each(|&mask| reached.set_label(mask, encode_minute(minutes)));
            minutes += 1;
        });
        Walk { map: self, answer, minutes, reached }
    }
}

impl Walk<'_> {
    /// The result of the search.
    pub fn answer(&self) -> Answer {
        self.answer
    }

    /// The minute at which the search ended.
    pub fn minutes(&self) -> usize {
        self.minutes
    }

    /// Returns true if the walker can reach `cell` before the search ends.
    #[inline]
    pub fn reaches(&self, cell: Cell) -> bool {
        self.reached.get_label(cell) != 0
    }

    /// Reconstructs a shortest route by backtracking from home, or returns `None` if there is none.
    pub fn route(&self) -> Option<Route> {
        if self.answer == Answer::CutOff {
            return None;
        }
        let (mut steps, mut cell) = (LabelGrid::new(self.map.size()), self.map.home());
        for minute in (0..self.minutes).rev() {
            let label = encode_minute(minute);
            let has_predecessor = |&direction: &Direction| {
                self.reached.get_label(direction.offset_cell(cell, -1)) == label
            };
            let direction = DIRECTIONS.iter().copied().find(has_predecessor);
            let direction = direction.expect("every reached cell has a predecessor");
            cell = direction.offset_cell(cell, -1);
            steps.set_label(self.map.land.locate(cell), direction as usize + 1);
        }
        Some(Route { start: cell, steps })
    }
}

/// The direction of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To the next row.
    Down,
    /// To the next column.
    Right,
    /// To the previous column.
    Left,
    /// To the previous row.
    Up,
}

/// Indexed by discriminant.
const DIRECTIONS: [Direction; 4] =
    [Direction::Down, Direction::Right, Direction::Left, Direction::Up];

impl Direction {
    /// Returns the cell `count` steps from `cell`. A negative coordinate wraps, so it is out of bounds.
    #[inline]
    fn offset_cell(self, cell: Cell, count: isize) -> Cell {
        let (row_delta, column_delta) = [(1, 0), (0, 1), (0, -1), (-1, 0)][self as usize];
        Cell {
            row: cell.row.wrapping_add((count * row_delta) as usize),
            column: cell.column.wrapping_add((count * column_delta) as usize),
        }
    }
}

/// A shortest route from the start to home.
#[derive(Clone, Debug)]
pub struct Route {
    start: Cell,
    /// For each route cell but home, 1 plus the discriminant of the direction to the next cell.
    steps: LabelGrid<3>,
}

impl Route {
    /// Iterates over the walker's cell at each minute, from the start at minute 0 to home.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        iter::successors(Some(self.start), move |&cell| {
            Some(self.get_direction(cell)?.offset_cell(cell, 1))
        })
    }

    /// Returns the direction of the step from `cell`, or `None` if it is home or off the route.
    #[inline]
    pub fn get_direction(&self, cell: Cell) -> Option<Direction> {
        DIRECTIONS.get(self.steps.get_label(cell).wrapping_sub(1)).copied()
    }
}
