//! `library-bench PROBLEM` answers standard input as a program that uses the library would: it
//! parses each case from a string, and solves it. It prints the elapsed seconds on standard
//! error.
//!
//! It is a package of its own so that it can be built for release without the rest of `xtask`.

use kaktus::Rule;
use std::env;
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let problem = env::args().nth(1).unwrap_or_default();
    let text = io::read_to_string(io::stdin())?;
    let cases = split_cases(&text)?;
    let mut output = BufWriter::new(io::stdout().lock());
    let mut solver = fuku11g::Solver::default();

    let start = Instant::now();
    for case in cases {
        match problem.as_str() {
            "fuku11g" => writeln!(output, "{}", solver.solve(&case.parse()?)?.count())?,
            "bcbom" => write!(output, "{}", bcbom::solve(&case.parse()?))?,
            "kaktus" => writeln!(output, "{}", kaktus::solve(case.parse()?, Rule::WaterFirst))?,
            _ => {
                return Err(format!(
                    "unknown problem {problem:?}: expected fuku11g, bcbom or kaktus"
                )
                .into());
            }
        }
    }
    output.flush()?;
    eprintln!("{}", start.elapsed().as_secs_f64());
    Ok(())
}

/// Splits `text` into cases, each with its size line.
fn split_cases(mut text: &str) -> Result<Vec<&str>, Box<dyn Error>> {
    let mut cases = Vec::new();
    while let Some((height, _)) = text.split_once(' ').filter(|&(height, _)| height != "0") {
        let lines = text.split_inclusive('\n').take(1 + height.parse::<usize>()?);
        let (case, rest) = text.split_at(lines.map(str::len).sum());
        cases.push(case);
        text = rest;
    }
    Ok(cases)
}
