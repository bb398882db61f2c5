//! Generates and writes the input of a workload.

use anyhow::{Context, Result};
use grid_judge::cli::generate::Request;
use grid_judge::problem::Problem;
use grid_judge::problem::shape::orient;
use grid_judge::testdata::test_set;
use itertools::Itertools;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

#[derive(Clone)]
pub enum InputSource {
    /// The output of `grid-judge generate`.
    Generated(Request),
    /// The cases of a judge-format fixture in all eight orientations, `repeat_count` times.
    Oriented { fixture: &'static str, repeat_count: usize },
    /// The judge-format fixture of this name, unchanged.
    Fixture(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputFormat {
    Plain,
    Crlf,
    /// With a space between cells.
    Spaced,
}

impl InputSource {
    /// Returns the input in the plain format. Each `seed_index`, from 0, gives other generated cases.
    pub fn generate_text(&self, problem: &'static dyn Problem, seed_index: u32) -> Result<Vec<u8>> {
        let load_fixture = |name: &str| {
            let fixture =
                test_set::load_fixtures(problem).into_iter().find(|test| test.name == name);
            anyhow::Ok(
                fixture.with_context(|| format!("no fixture {}/{name}", problem.name()))?.input,
            )
        };
        Ok(match *self {
            InputSource::Generated(ref request) => {
                let mut text = Vec::new();
                Request { seed: request.seed + 100 * u64::from(seed_index), ..request.clone() }
                    .write(&mut text)?;
                text
            }
            InputSource::Oriented { fixture: name, repeat_count } => {
                let cases = load_fixture(name)?.cases;
                let oriented_cases = cases.iter().cartesian_product(0..8);
                let text: String = oriented_cases
                    .map(|(case, orientation)| orient(case, orientation).to_case_text())
                    .collect();
                (text.repeat(repeat_count) + problem.spec().terminator()).into()
            }
            InputSource::Fixture(name) => load_fixture(name)?.to_string().into(),
        })
    }
}

/// Writes line by line through a small buffer, as most programs do. Linux reads a file back faster
/// if it was written in large blocks, which would overstate our speed-up.
pub fn write_input(text: &[u8], format: InputFormat, path: &Path) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for line in text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end) {
        let is_size_line = || line.contains(&b' ');
        if format == InputFormat::Spaced && !is_size_line() {
            file.write_all(&Itertools::intersperse(line.iter().copied(), b' ').collect_vec())?;
        } else {
            file.write_all(line)?;
        }
        file.write_all(if format == InputFormat::Crlf { b"\r\n" } else { b"\n" })?;
    }
    // Otherwise the kernel would write the file to disk during the measurement.
    Ok(file.into_inner()?.sync_all()?)
}
