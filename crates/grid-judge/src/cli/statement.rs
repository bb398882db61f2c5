//! `statement`: print a problem's statement and its sample.

use super::Outcome;
use crate::cli::problem_options::{LocaleOption, RuleOption, create_name_parser};
use crate::export::statement::Statement;
use crate::problem::Problem;
use crate::text::print_line;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = create_name_parser())]
    problem: &'static dyn Problem,
    #[command(flatten)]
    rule: RuleOption,
    #[command(flatten)]
    locale: LocaleOption,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let problem = arguments.rule.apply_to(arguments.problem)?;
    let statement = Statement::new(problem, arguments.locale.locale);
    print_line!("{}", statement.render_markdown()?.trim_end());
    Ok(Outcome::Passed)
}
