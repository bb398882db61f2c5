//! Command-line arguments that select a problem, its rule and the language of its texts.

use crate::problem::{ALL, Locale, Problem, find_by_name, get_rule_name, list_variants};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Returns a parser for a problem's name.
pub fn create_name_parser() -> impl TypedValueParser<Value = &'static dyn Problem> {
    let names = PossibleValuesParser::new(ALL.iter().map(|problem| problem.name()));
    names.try_map(|name| find_by_name(&name).ok_or("unknown problem"))
}

/// The `--rule` option, for `#[command(flatten)]`.
#[derive(clap::Args)]
pub(crate) struct RuleOption {
    /// For kaktus: only `walker-first` allows a step onto a cell in the minute that it floods
    /// [default: water-first]
    #[arg(long, value_parser = PossibleValuesParser::new(list_rule_names()))]
    rule: Option<String>,
}

impl RuleOption {
    /// Replaces each of `problems` by its variant with the selected rule, if it has one. Fails if
    /// none of them does.
    pub fn apply(&self, problems: &[&'static dyn Problem]) -> Result<Vec<&'static dyn Problem>> {
        let Some(name) = &self.rule else { return Ok(problems.to_vec()) };
        let find_variant =
            |problem| list_variants(problem).find(|&variant| get_rule_name(variant) == Some(name));
        let is_known = problems.iter().any(|&problem| find_variant(problem).is_some());
        ensure!(is_known, "{} has no rule `{name}`", problems[0].name());
        Ok(problems.iter().map(|&problem| find_variant(problem).unwrap_or(problem)).collect())
    }

    /// [`apply`](Self::apply) for one problem.
    pub fn apply_to(&self, problem: &'static dyn Problem) -> Result<&'static dyn Problem> {
        Ok(self.apply(&[problem])?[0])
    }
}

fn list_rule_names() -> impl Iterator<Item = &'static str> {
    ALL.iter().copied().flat_map(list_variants).filter_map(get_rule_name)
}

/// The `--locale` option, for `#[command(flatten)]`.
#[derive(clap::Args)]
pub(crate) struct LocaleOption {
    /// The language of the text
    #[arg(long, value_enum, default_value_t)]
    pub locale: Locale,
}
