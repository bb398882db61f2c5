//! `editorial`: print how to solve a problem, or a solution.

use super::Outcome;
use crate::cli::problem_options::{LocaleOption, create_name_parser};
use crate::editorial;
use crate::problem::Problem;
use crate::text::print_line;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = create_name_parser())]
    problem: &'static dyn Problem,
    /// Print only a short solution in this language, with comments in English
    #[arg(long, value_name = "LANGUAGE", value_parser = ["cpp", "rs", "py"])]
    source: Option<String>,
    #[command(flatten)]
    locale: LocaleOption,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let text = match &arguments.source {
        Some(extension) => editorial::render_source(arguments.problem, extension)?,
        None => editorial::render_text(arguments.problem.name(), arguments.locale.locale)?,
    };
    print_line!("{}", text.trim_end());
    Ok(Outcome::Passed)
}
