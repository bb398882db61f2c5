//! A map with its source positions, and the error message for a map that is not solved.

use crate::map::{LAND, LIMITS, MapAlphabet, WATER};
use crate::{Budget, Cell, Error, Findings, Map, SolveError, Solver};
use grid_cli::memory::get_thread_limit;
use grid_core::error::Position;
use grid_core::reader::Reader;
use grid_core::rows::source_map::SourceMap;

pub struct Case {
    pub map: Map,
    pub number: u64,
    start: Position,
    source_map: SourceMap,
}

impl Case {
    /// Reads the next map. `number` is its 1-based position in the input.
    pub fn read(reader: &mut Reader, number: u64) -> Result<Option<Case>, Error> {
        let Some(size) = reader.next_size(LIMITS)? else { return Ok(None) };
        let (grid, source_map) = reader.rows(size, MapAlphabet).read_all_with_source_map()?;
        Ok(Some(Case { map: Map(grid), number, start: reader.case_start(), source_map }))
    }

    /// Runs `method` on the map. An error includes the findings of `solver`.
    pub fn solve<T>(
        &self,
        solver: &mut Solver,
        method: impl Fn(&mut Solver, &Map) -> Result<T, SolveError>,
    ) -> Result<T, Error> {
        method(solver, &self.map).map_err(|reason| {
            let (position, details) = match reason {
                SolveError::Infeasible => {
                    self.explain_infeasibility(solver.findings().conflicting_digit)
                }
                SolveError::OutOfBudget => (self.start, describe_bounds(solver.findings())),
            };
            Error::Input(position, format!("map {}: {reason}{details}", self.number))
        })
    }

    fn explain_infeasibility(&self, conflicting_digit: Option<Cell>) -> (Position, String) {
        let (grid, size) = (&self.map.0, self.map.size());
        let count_land =
            |cell| size.block(cell).filter(|&neighbour| grid[neighbour] != WATER).count();
        let is_too_large = |&cell: &Cell| {
            grid[cell].is_ascii_digit() && usize::from(grid[cell] - b'0') > count_land(cell)
        };
        // A digit that is infeasible by itself comes first: it may be why propagation failed at
        // another.
        let (cell, mut details) = match (size.cells().find(is_too_large), conflicting_digit) {
            (Some(cell), _) => {
                let (digit, land_count) = (char::from(grid[cell]), count_land(cell));
                let limit = format!("the number of land cells in its block ({land_count})");
                (Some(cell), format!(": digit {digit} exceeds {limit}"))
            }
            (None, Some(cell)) => {
                let digit = char::from(grid[cell]);
                (Some(cell), format!(": digit {digit} conflicts with the other digits"))
            }
            (None, None) => (None, String::new()),
        };
        if grid.text().contains(&WATER) && !grid.text().contains(&LAND) {
            details += ". The map has no `*`: note that `.` is water, and blank land is `*`";
        }
        (cell.map_or(self.start, |cell| self.source_map.get_position(cell)), details)
    }
}

fn describe_bounds(Findings { lower_bound, best_count, .. }: Findings) -> String {
    let best = match best_count {
        Some(count) => format!("the best placement found has {count}"),
        None => "no placement was found".to_string(),
    };
    format!(
        ". At least {lower_bound} treasures are needed, and {best}. `--budget N` allows N times the work"
    )
}

/// Creates a solver, which is single-threaded if the memory limit allows no second thread.
pub fn create_solver(budget: Budget) -> Solver {
    let mut solver = Solver::with_budget(budget);
    if get_thread_limit() == Some(1) {
        solver.optimiser.use_one_thread();
    }
    solver
}

/// Calls `visit` with each map and a solver, before reading the next map.
pub fn for_each(
    reader: &mut Reader,
    budget: Budget,
    mut visit: impl FnMut(&Case, &mut Solver) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut solver, mut map_number) = (create_solver(budget), 1);
    while let Some(case) = Case::read(reader, map_number)? {
        visit(&case, &mut solver)?;
        map_number += 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::reference::count_min_treasures;
    use crate::testing::{TestRng, generate_map};
    use crate::{Budget, Size, cli::batch};
    use grid_core::testing::capture_output;
    use itertools::Itertools;
    use rand::SeedableRng;

    #[test]
    fn infeasible_map_error_gives_digit_and_position() {
        let too_large = ": digit 7 exceeds the number of land cells in its block (6)";
        let conflict = ": digit 2 conflicts with the other digits";
        let mosaic = ": digit 2 exceeds the number of land cells in its block (1). \
                      The map has no `*`: note that `.` is water, and blank land is `*`";
        for (text, position, details) in [
            ("2 3\n0**\n*7*\n", "3:2", too_large),
            ("2 3\n\n  0 * *\n\n  * 7 *\n", "5:5", too_large),
            ("2 3 0** *7*", "1:10", too_large),
            ("1 4\n0*2*\n", "2:3", ""),
            ("1 3\n0*2\n", "2:3", conflict),
            ("1 2\n02\n", "2:2", conflict),
            ("2 2\n..\n.2\n", "3:2", mosaic),
        ] {
            let error = capture_output(text.as_bytes(), batch::answer).1;
            let expected =
                format!("{position}: map 1: no placement of treasures fits its digits{details}");
            assert_eq!(error, (!details.is_empty()).then_some(expected));
        }
    }

    #[test]
    fn out_of_budget_error_gives_both_bounds() {
        let map = generate_map(
            Size { height: 250, width: 10 },
            0.33,
            0.5,
            &mut TestRng::seed_from_u64(1),
        );
        let text = map.to_case_text();
        let error = capture_output(text.as_bytes(), |reader, output| {
            batch::answer_with_budget(Budget(1), reader, output)
        });
        let error = error.1.unwrap();
        let (_, details) = error.split_once("1:1: map 1: too hard").unwrap();
        let numbers =
            details.split([' ', '.']).filter_map(|token| token.parse().ok()).collect_vec();
        let optimum = count_min_treasures(&map).unwrap();
        assert!(
            numbers.first() <= Some(&optimum) && numbers[1..].iter().all(|&best| optimum <= best)
        );
        assert_eq!(numbers.len(), 1 + usize::from(cfg!(feature = "large-maps")), "{error}");
    }
}
