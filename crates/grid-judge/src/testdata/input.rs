//! Valid inputs: strict parsing, validation and formatting.
//!
//! The solvers' reader tolerates harmless deviations from the format. This parser tolerates none,
//! since a test file must work with every program that follows the statement.

use crate::problem::{Problem, Quota};
use crate::text::format_excerpt;
use grid_core::error::{Error, Position};
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use itertools::Itertools;
use std::fmt;
use std::io::{BufRead, Read};

/// The cases of a valid input, with the reference solver's answers.
#[derive(Clone)]
pub struct Input {
    /// The problem for which it is valid.
    pub problem: &'static dyn Problem,
    /// In input order.
    pub cases: Vec<Grid>,
    /// The expected output for each case.
    pub answers: Vec<String>,
}

impl Input {
    /// Solves `cases`. Returns `None` if they are not a valid input for `problem`.
    pub fn new(problem: &'static dyn Problem, cases: Vec<Grid>) -> Option<Input> {
        let spec = problem.spec();
        let is_count_valid = cases.len() == 1 || spec.is_multi_case() && !cases.is_empty();
        let solve = |case| solve_checked(problem, case).ok();
        let answers = cases.iter().map(solve).collect::<Option<_>>().filter(|_| is_count_valid)?;
        Some(Input { problem, cases, answers })
    }

    /// Returns the same cases with the answers under the problem's other rule, if it has one.
    pub(crate) fn with_other_rule(&self) -> Option<Input> {
        Input::new(self.problem.rule()?.other, self.cases.clone())
    }

    /// Returns the concatenated answers.
    pub fn to_expected_output(&self) -> String {
        self.answers.concat()
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.cases.iter().try_for_each(|case| f.write_str(&case.to_case_text()))?;
        f.write_str(self.problem.spec().terminator())
    }
}

/// Parses `source`. The error has the position of the first deviation from the statement.
pub fn parse(problem: &'static dyn Problem, source: impl BufRead) -> Result<Input, Error> {
    let spec = problem.spec();
    let mut lines = LineReader { source, line_number: 0 };
    let mut input = Input { problem, cases: Vec::new(), answers: Vec::new() };
    while spec.is_multi_case() || input.cases.is_empty() {
        let allows_terminator = spec.is_multi_case() && !input.cases.is_empty();
        let Some(size) = lines.read_size(spec.max_side, allows_terminator)? else { break };
        let size_line = lines.line_number;
        if input.cases.len() == spec.max_cases() {
            let expected = format!("`0 0` after at most {} grids", spec.max_cases());
            return Err(lines.create_mismatch_error(0, &expected, "another grid"));
        }
        let rows: Vec<_> = (0..size.height).map(|_| lines.read_row(size.width)).try_collect()?;
        let case = Grid::from_fn(size, |cell| rows[cell.row][cell.column]);
        input.answers.push(solve_checked(problem, &case).map_err(
            |Violation { cell, message }| match cell {
                Some(cell) => create_error(size_line + 1 + cell.row, cell.column, message),
                None => create_error(size_line, 0, message),
            },
        )?);
        input.cases.push(case);
    }
    if !lines.source.fill_buf().map_err(Error::Read)?.is_empty() {
        return Err(create_error(
            lines.line_number + 1,
            0,
            "expected the end of the file, found more".into(),
        ));
    }
    Ok(input)
}

/// The reason why a case is invalid.
pub(super) struct Violation {
    /// The invalid cell, unless the violation concerns the whole case.
    cell: Option<Cell>,
    pub message: String,
}

/// Validates the size, cells and quotas of `case`, and returns its answer.
pub(super) fn solve_checked(problem: &dyn Problem, case: &Grid) -> Result<String, Violation> {
    let (spec, size) = (problem.spec(), case.size());
    if !spec.allows(size) {
        let message = format!("expected sides of 1 to {}, found {size:?}", spec.max_side);
        return Err(Violation { cell: None, message });
    }
    let alphabet = spec.alphabet;
    if let Some(cell) = size.cells().find(|&cell| !alphabet.as_bytes().contains(&case[cell])) {
        let found = format_excerpt(&[case[cell]], 0, 8);
        let message = format!("expected one of `{alphabet}`, found `{found}`");
        return Err(Violation { cell: Some(cell), message });
    }
    for &quota @ Quota { name, min, max, .. } in spec.quotas {
        let found = quota.find_cells(case).collect_vec();
        if !quota.allows(found.len()) {
            let range = if min == max { min.to_string() } else { format!("{min} to {max}") };
            let message = format!("expected {range} {name}, found {}", found.len());
            return Err(Violation { cell: found.get(max).copied(), message });
        }
    }
    problem.solve(case).map_err(|message| Violation { cell: None, message: message.into() })
}

fn create_error(line: usize, columns_before: usize, message: String) -> Error {
    Error::Input(Position { line: line as u64, column: columns_before as u64 + 1 }, message)
}

struct LineReader<R> {
    source: R,
    /// The 1-based number of the last line read.
    line_number: usize,
}

impl<R: BufRead> LineReader<R> {
    fn read_size(
        &mut self,
        max_side: usize,
        allows_terminator: bool,
    ) -> Result<Option<Size>, Error> {
        let alternative = if allows_terminator { ", or `0 0`" } else { "" };
        let expected =
            format!("two numbers of 1 to {max_side} with one space between{alternative}");
        let line = self.read_line(&expected)?;
        if allows_terminator && line == b"0 0" {
            return Ok(None);
        }
        let parse_side = |token: &str| {
            let value: usize = token.parse().ok()?;
            (value.to_string() == token && (1..=max_side).contains(&value)).then_some(value)
        };
        match String::from_utf8_lossy(&line).split(' ').map(parse_side).collect_tuple() {
            Some((Some(height), Some(width))) => Ok(Some(Size { height, width })),
            _ => Err(self.create_mismatch_error(
                0,
                &expected,
                &format!("`{}`", format_excerpt(&line, 0, 40)),
            )),
        }
    }

    fn read_row(&mut self, width: usize) -> Result<Vec<u8>, Error> {
        let expected = format!("a row of {width} cells");
        let line = self.read_line(&expected)?;
        if line.len() != width {
            let found = format!("{}: `{}`", line.len(), format_excerpt(&line, 0, 40));
            return Err(self.create_mismatch_error(line.len().min(width), &expected, &found));
        }
        Ok(line)
    }

    fn read_line(&mut self, expected: &str) -> Result<Vec<u8>, Error> {
        // Longer than any valid line, so that a file with no line feed is not read into memory.
        const MAX_LINE_BYTES: usize = 1 << 12;
        self.line_number += 1;
        let mut line = Vec::new();
        let mut bounded = self.source.by_ref().take(MAX_LINE_BYTES as u64);
        bounded.read_until(b'\n', &mut line).map_err(Error::Read)?;
        let (column, expected, found) = match line.iter().position(|&byte| byte == b'\r') {
            _ if line.is_empty() => (0, expected, "the end of the file"),
            _ if line.starts_with(b"\xEF\xBB\xBF") || line[0] >= 0xFE => {
                (0, "plain ASCII", "a byte-order mark")
            }
            Some(column) => (column, "a line feed alone to end the line", "a carriage return"),
            None if line.pop_if(|byte| *byte == b'\n').is_some() => return Ok(line),
            None if line.len() == MAX_LINE_BYTES => (0, expected, "a far longer line"),
            None => (line.len(), "a line feed", "the end of the file"),
        };
        Err(self.create_mismatch_error(column, expected, found))
    }

    fn create_mismatch_error(&self, column: usize, expected: &str, found: &str) -> Error {
        create_error(self.line_number, column, format!("expected {expected}, found {found}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{bcbom::Bcbom, fuku11g::Fuku11g, kaktus::WATER_FIRST};

    #[test]
    fn reports_position_and_reason_of_each_deviation() {
        let inputs: &[(&dyn Problem, &str, (u64, u64))] = &[
            (&Bcbom, "1 1\r\n*\r\n0 0\r\n", (1, 4)),
            (&Bcbom, "\u{FEFF}1 1\n*\n0 0\n", (1, 1)),
            (&Bcbom, "0 0\n", (1, 1)),
            (&Bcbom, "1  1\n*\n0 0\n", (1, 1)),
            (&Bcbom, "01 1\n*\n0 0\n", (1, 1)),
            (&Bcbom, "1 101\n", (1, 1)),
            (&Bcbom, "1 1\n* \n0 0\n", (2, 2)),
            (&Bcbom, "1 2\n*o\n0 0\n", (2, 2)),
            (&Bcbom, "1 1\n*\n", (3, 1)),
            (&Bcbom, "1 1\n*\n0 0", (3, 4)),
            (&Bcbom, "1 1\n*\n0 0\n\n", (4, 1)),
            (&Bcbom, &"1 1\n*\n".repeat(2101), (4201, 1)),
            (&WATER_FIRST, "1 3\nSDS\n", (2, 3)),
            (&WATER_FIRST, "1 2\nS.\n", (1, 1)),
            (&WATER_FIRST, "1 2\nSD\n0 0\n", (3, 1)),
            (&Fuku11g, "1 1\n*\n0 0\n", (1, 1)),
            (&Fuku11g, "2 8\n00000000\n00000000\n0 0\n", (3, 8)),
            (&Fuku11g, "1 1\n1\n1 2\n02\n0 0\n", (3, 1)),
        ];
        let mut messages = Vec::new();
        for &(problem, text, (line, column)) in inputs {
            let Err(Error::Input(position, message)) = parse(problem, text.as_bytes()) else {
                panic!("expected an input error for {text:?}");
            };
            assert_eq!(position, Position { line, column }, "{text:?}");
            messages.push(message);
        }
        insta::assert_snapshot!("deviations", messages.join("\n"));
    }
}
