//! Test case reduction by delta debugging: the input shrinks while it stays valid and still fails.
//!
//! Each edit acts on a span of cases, rows, columns or cells. A pass tries one edit on spans of
//! halving length, and the passes repeat until none makes progress.

use crate::problem::Problem;
use crate::testdata::input::Input;
use anyhow::Result;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use itertools::Itertools;
use rayon::prelude::*;
use std::ops::Range;
use std::time::Instant;

/// Returns true if an input still reproduces the failure.
pub type FailurePredicate<'a> = &'a (dyn Fn(&Input) -> Result<bool> + Sync);

/// Returns each intermediate failing input, the smallest last. No run starts after `deadline`.
pub fn shrink(
    input: &Input,
    reproduces: FailurePredicate,
    deadline: Instant,
) -> Result<Vec<Input>> {
    let problem = input.problem;
    let grids = input.cases.iter().map(|case| problem.to_editable(case)).collect();
    let mut shrinker = Shrinker { problem, reproduces, deadline, grids, steps: Vec::new() };
    loop {
        let step_count = shrinker.steps.len();
        shrinker.run_pass(Edit::RemoveCases)?;
        let cases = 0..shrinker.grids.len();
        let removals = [Edit::RemoveRows, Edit::RemoveColumns, Edit::RemoveRowsAndColumns];
        for (case, removal) in cases.clone().cartesian_product(removals) {
            shrinker.run_pass(removal(case))?;
        }
        let simplest = problem.cells_by_simplicity();
        for (rank, case) in (0..simplest.len() - 1).cartesian_product(cases) {
            shrinker.run_pass(Edit::Simplify(case, &simplest[rank..]))?;
        }
        if shrinker.steps.len() == step_count {
            return Ok(shrinker.steps);
        }
    }
}

/// Every variant but the first holds the index of a case.
#[derive(Clone, Copy)]
enum Edit {
    RemoveCases,
    RemoveRows(usize),
    RemoveColumns(usize),
    /// For bugs that need a square grid.
    RemoveRowsAndColumns(usize),
    /// Replaces any of these cell values by the first.
    Simplify(usize, &'static [u8]),
}

impl Edit {
    /// Returns the number of cases, rows, columns or cells that the edit can act on.
    fn count_targets(self, grids: &[Grid]) -> usize {
        let get_size = |case: usize| grids[case].size();
        match self {
            Edit::RemoveCases => grids.len(),
            Edit::RemoveRows(case) => get_size(case).height,
            Edit::RemoveColumns(case) => get_size(case).width,
            Edit::RemoveRowsAndColumns(case) => get_size(case).height.min(get_size(case).width),
            Edit::Simplify(case, _) => get_size(case).height * get_size(case).width,
        }
    }

    /// Returns `None` if the edit would change nothing.
    fn apply(self, grids: &[Grid], span: Range<usize>, ordinary_cells: &[u8]) -> Option<Vec<Grid>> {
        let remove =
            |case: usize, rows, columns| remove_spans(&grids[case], rows, columns, ordinary_cells);
        let (case, edited) = match self {
            Edit::RemoveCases => {
                return Some([&grids[..span.start], &grids[span.end..]].concat());
            }
            Edit::RemoveRows(case) => (case, remove(case, &span, &(0..0))),
            Edit::RemoveColumns(case) => (case, remove(case, &(0..0), &span)),
            Edit::RemoveRowsAndColumns(case) => (case, remove(case, &span, &span)),
            Edit::Simplify(case, cells) => (case, simplify_span(&grids[case], span, cells)?),
        };
        let mut grids = grids.to_vec();
        grids[case] = edited;
        Some(grids)
    }
}

/// Removes `rows` and `columns`. A cell that is not among `ordinary_cells`, such as kaktus's `S`,
/// moves to the nearest remaining position.
fn remove_spans(
    grid: &Grid,
    rows: &Range<usize>,
    columns: &Range<usize>,
    ordinary_cells: &[u8],
) -> Grid {
    let Size { height, width } = grid.size();
    let to_old_index = |index: usize, removed: &Range<usize>| {
        if index < removed.start { index } else { index + removed.len() }
    };
    let size = Size { height: height - rows.len(), width: width - columns.len() };
    let mut smaller = Grid::from_fn(size, |cell| {
        grid[Cell { row: to_old_index(cell.row, rows), column: to_old_index(cell.column, columns) }]
    });
    let to_new_index = |index: usize, removed: &Range<usize>, length: usize| {
        let moved =
            if index < removed.end { index.min(removed.start) } else { index - removed.len() };
        Some(moved.min(length.checked_sub(1)?))
    };
    for cell in grid.size().cells().filter(|&cell| !ordinary_cells.contains(&grid[cell])) {
        let position = to_new_index(cell.row, rows, size.height).zip(to_new_index(
            cell.column,
            columns,
            size.width,
        ));
        if let Some((row, column)) = position {
            smaller[Cell { row, column }] = grid[cell];
        }
    }
    smaller
}

fn simplify_span(grid: &Grid, span: Range<usize>, cells: &[u8]) -> Option<Grid> {
    let width = grid.size().width;
    let spanned = span.map(|index| Cell { row: index / width, column: index % width });
    let mut simpler = None;
    for cell in spanned.filter(|&cell| cells[1..].contains(&grid[cell])) {
        simpler.get_or_insert_with(|| grid.clone())[cell] = cells[0];
    }
    simpler
}

struct Shrinker<'a> {
    problem: &'static dyn Problem,
    reproduces: FailurePredicate<'a>,
    deadline: Instant,
    /// The cases of the smallest failing input so far, in their editable form.
    grids: Vec<Grid>,
    steps: Vec<Input>,
}

impl Shrinker<'_> {
    fn run_pass(&mut self, edit: Edit) -> Result<()> {
        let mut span = edit.count_targets(&self.grids).next_power_of_two();
        while span > 0 {
            let mut from = 0;
            while let Some(start) = self.apply_first_failing(edit, from, span)? {
                from = start;
            }
            span /= 2;
        }
        Ok(())
    }

    /// Applies the first edit at or after index `from` that still fails, and returns its index.
    fn apply_first_failing(
        &mut self,
        edit: Edit,
        from: usize,
        span: usize,
    ) -> Result<Option<usize>> {
        let length = edit.count_targets(&self.grids);
        let ordinary_cells = self.problem.cells_by_simplicity();
        let mut candidates = (from..length).step_by(span).filter_map(|start| {
            Some((start, edit.apply(&self.grids, start..length.min(start + span), ordinary_cells)?))
        });
        while Instant::now() < self.deadline {
            let batch = candidates.by_ref().take(rayon::current_num_threads()).collect_vec();
            if batch.is_empty() {
                break;
            }
            let failing: Result<Vec<_>> =
                batch.par_iter().map(|(_, edited)| self.test_candidate(edited)).collect();
            let mut reproducing = batch
                .into_iter()
                .zip(failing?)
                .filter_map(|(candidate, input)| Some((candidate, input?)));
            if let Some(((start, grids), input)) = reproducing.next() {
                self.grids = grids;
                self.steps.push(input);
                return Ok(Some(start));
            }
        }
        Ok(None)
    }

    /// Returns the input that `grids` form, if it is valid and reproduces the failure.
    fn test_candidate(&self, grids: &[Grid]) -> Result<Option<Input>> {
        let cases = grids.iter().map(|grid| self.problem.build_from_editable(grid)).collect();
        let Some(input) = Input::new(self.problem, cases) else { return Ok(None) };
        Ok((self.reproduces)(&input)?.then_some(input))
    }
}
