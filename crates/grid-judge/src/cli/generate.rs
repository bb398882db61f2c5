//! `generate`: print a valid input.

use super::Outcome;
use crate::cli::problem_options::create_name_parser;
use crate::problem::shape::{GeneratorParams, SeededRng, Shape, square, transpose};
use crate::problem::{self, Problem};
use crate::text::format_table;
use anyhow::{Context, Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use grid_core::geometry::Size;
use itertools::Itertools;
use rand::SeedableRng;
use std::io::{self, BufWriter, ErrorKind, Write};

/// The arguments of `generate`. `None` selects the default of the problem or the shape.
#[derive(Clone, clap::Args)]
#[command(about = "Print a valid input", long_about = None, after_help = list_shapes())]
pub struct Request {
    /// The problem
    #[arg(value_parser = create_name_parser())]
    pub problem: &'static dyn Problem,
    /// One of the shapes below [default: the problem's first]
    pub shape: Option<String>,
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// The number of cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub count: usize,
    /// The side of each case, or ROWSxCOLUMNS [default: the statement's largest]
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub size: Option<Size>,
    /// The fraction of treasures, mines or rocks, such as 0.3 or 30% [default: the shape's]
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
    pub density: Option<f64>,
    /// The number of digits in a fuku11g map, such as 200 or 45%, up to the shape's capacity
    /// [default: 15]
    #[arg(long, value_name = "N", value_parser = parse_digits)]
    pub digits: Option<Digits>,
    /// Transpose the shape
    #[arg(long = "turned")]
    pub is_transposed: bool,
}

/// The number of digits in a fuku11g map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Digits {
    /// An absolute count.
    Count(usize),
    /// A fraction of all cells, from 0 to 1.
    Fraction(f64),
}

pub(super) fn run(request: &Request) -> Result<Outcome> {
    let is_broken_pipe = |error: &anyhow::Error| {
        error.downcast_ref().is_some_and(|cause: &io::Error| cause.kind() == ErrorKind::BrokenPipe)
    };
    match request.write(io::stdout().lock()) {
        Err(error) if !is_broken_pipe(&error) => Err(error),
        _ => Ok(Outcome::Passed),
    }
}

impl Request {
    /// Creates the request of `generate PROBLEM SHAPE`, with default options.
    pub fn new(problem: &'static dyn Problem, shape: &str) -> Self {
        let (shape, size, density, digits) = (Some(shape.into()), None, None, None);
        Request { problem, shape, seed: 1, count: 1, size, density, digits, is_transposed: false }
    }

    /// Generates the cases and writes them to `writer` as one input.
    pub fn write(&self, writer: impl Write) -> Result<()> {
        let (name, spec) = (self.problem.name(), self.problem.spec());
        ensure!(
            self.count == 1 || spec.is_multi_case(),
            "--count is {}, but a {name} input holds one case",
            self.count
        );
        let shape = find_shape(self.problem, self.shape.as_deref())?;
        let params = self.build_params(shape)?;

        let mut rng = SeededRng::seed_from_u64(self.seed);
        let mut writer = BufWriter::new(writer);
        for _ in 0..self.count {
            let case = (shape.generate)(&mut rng, params);
            let case = if self.is_transposed { transpose(&case) } else { case };
            writer.write_all(case.to_case_text().as_bytes())?;
        }
        writer.write_all(spec.terminator().as_bytes())?;
        Ok(writer.flush()?)
    }

    fn build_params(&self, shape: &Shape) -> Result<GeneratorParams> {
        let (name, spec) = (self.problem.name(), self.problem.spec());
        let Size { height, width } = self.size.unwrap_or(square(spec.max_side));
        let (cells, min_cells) = (height * width, spec.min_cells());
        ensure!(
            cells >= min_cells,
            "--size is {height}x{width}, but a {name} case has at least {min_cells} cells"
        );
        let has_digits = spec.alphabet.contains('1');
        ensure!(
            self.digits.is_none() || has_digits,
            "--digits does not apply: a {name} case has no digits"
        );
        let has_density = shape.default_density > 0.0;
        ensure!(
            self.density.is_none() || has_density,
            "--density does not apply to the shape {}",
            shape.name
        );

        let (height, width) = if self.is_transposed { (width, height) } else { (height, width) };
        let digit_count = self.digits.map(|digits| match digits {
            Digits::Count(count) => count,
            Digits::Fraction(fraction) => ((fraction * cells as f64).round() as usize).max(1),
        });
        let density = self.density.unwrap_or(shape.default_density);
        Ok(GeneratorParams { size: Size { height, width }, density, digit_count })
    }
}

fn find_shape(problem: &dyn Problem, name: Option<&str>) -> Result<&'static Shape> {
    let shapes = problem.shapes();
    shapes.iter().find(|shape| name.is_none_or(|name| shape.name == name)).with_context(|| {
        let known = shapes.iter().map(|shape| shape.name).join(", ");
        format!("{} has no shape {:?}; it has {known}", problem.name(), name.unwrap_or_default())
    })
}

fn list_shapes() -> String {
    let format_shapes = |problem: &&dyn Problem| {
        let lines =
            problem.shapes().iter().map(|shape| format!("  {}\t{}", shape.name, shape.description));
        format!("Shapes of {}:\n{}", problem.name(), format_table(lines))
    };
    problem::ALL.iter().map(format_shapes).join("\n\n")
}

fn parse_size(text: &str) -> Result<Size> {
    // A whole case is held in memory.
    const MAX_CELLS: usize = 1 << 30;
    let (height, width) = text.split_once('x').unwrap_or((text, text));
    let size = Size { height: height.parse()?, width: width.parse()? };
    match size.height.saturating_mul(size.width) {
        1..=MAX_CELLS => Ok(size),
        _ => bail!("expected a size of 1 to {MAX_CELLS} cells"),
    }
}

fn parse_fraction(text: &str) -> Result<f64> {
    let fraction = match text.strip_suffix('%') {
        Some(percent) => percent.parse::<f64>()? / 100.0,
        None => text.parse()?,
    };
    ensure!((0.0..=1.0).contains(&fraction), "expected a fraction of 0 to 1, or 0% to 100%");
    Ok(fraction)
}

fn parse_digits(text: &str) -> Result<Digits> {
    if text.ends_with('%') {
        return parse_fraction(text).map(Digits::Fraction);
    }
    let count = text.parse().ok().filter(|&count| count > 0);
    count.map(Digits::Count).context("expected a count of 1 or more, or a percentage such as 45%")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testdata::input;

    fn generate_text(request: Request) -> String {
        let mut bytes = Vec::new();
        request.write(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn list_requests() -> impl Iterator<Item = Request> {
        let list_for_problem = |&problem: &&'static dyn Problem| {
            problem.shapes().iter().map(move |shape| Request::new(problem, shape.name))
        };
        problem::ALL.iter().flat_map(list_for_problem)
    }

    #[test]
    fn shapes_are_valid_at_small_sizes_and_max_size() {
        for request in list_requests() {
            for size in (2..=12).map(square).map(Some).chain([None]) {
                let text = generate_text(Request { size, ..request.clone() });
                assert_eq!(
                    input::parse(request.problem, text.as_bytes()).unwrap().to_string(),
                    text
                );
            }
        }
    }

    #[test]
    fn each_seed_gives_a_different_input() {
        for request in list_requests() {
            let texts = (1..=5).map(|seed| generate_text(Request { seed, ..request.clone() }));
            assert_eq!(texts.unique().count(), 5, "{:?}", request.shape);
        }
    }
}
