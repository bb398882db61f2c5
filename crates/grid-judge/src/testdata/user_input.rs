//! Reads a user's input file, in any format that the solvers' binaries accept.

use crate::files::reader::open_text;
use crate::problem::Problem;
use crate::testdata::input::{self, Input};
use crate::testdata::test_set::Test;
use crate::text::format_path;
use anyhow::{Result, bail};
use grid_core::error::Error;
use grid_core::geometry::Cell;
use grid_core::grid::Grid;
use grid_core::reader::{Limits, Reader};
use grid_core::rows::Alphabet;
use std::path::Path;

/// Reads the test at `path`. Any whitespace and letter case are accepted, but each case must be
/// valid, since no program has to solve an invalid one.
pub fn read_test(problem: &'static dyn Problem, path: &Path) -> Result<Test> {
    let text = open_text(path).map_err(Error::Read);
    let name = format_path(path);
    match text.and_then(|text| read_cases(problem, &mut Reader::new(text))) {
        Ok(input) => Ok(Test::new(name, input)),
        Err(error @ Error::Input(..)) => bail!("{name}:{error}"),
        Err(error) => bail!("{name}: {error}"),
    }
}

fn read_cases(problem: &'static dyn Problem, reader: &mut Reader) -> Result<Input, Error> {
    let spec = problem.spec();
    let limits = Limits::sides(spec.max_side, spec.max_side);
    let mut input = Input { problem, cases: Vec::new(), answers: Vec::new() };
    let mut next_size = Some(reader.required_size(limits)?);
    while let Some(size) = next_size {
        let start = reader.case_start();
        let cells = reader.rows(size, AnyPrintable).read_all()?;
        let case = Grid::from_fn(size, |cell: Cell| cells[cell].to_ascii_uppercase());
        let answer = input::solve_checked(problem, &case).map_err(|violation| {
            Error::Input(start, format!("in this case, {}", violation.message))
        })?;
        input.cases.push(case);
        input.answers.push(answer);
        next_size = if spec.is_multi_case() { reader.next_size(limits)? } else { None };
    }
    reader.finish()?;
    Ok(input)
}

/// Accepts every printable cell; `solve_checked` validates the problem's alphabet afterwards.
struct AnyPrintable;

impl Alphabet for AnyPrintable {
    const EXPECTED: &'static str = "a cell";

    fn is_plain(byte: u8) -> bool {
        byte.is_ascii_graphic()
    }
}
