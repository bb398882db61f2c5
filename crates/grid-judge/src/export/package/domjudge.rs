//! One zip file for DOMjudge: the tests of a Kattis package, with a statement and a time limit in
//! the formats that DOMjudge imports.

use super::{Package, create_zip, kattis};
use crate::export::statement;
use crate::problem::Problem;
use crate::testdata::test_set::Test;
use anyhow::Result;
use pulldown_cmark::{Parser, html};

pub fn build_package(problem: &'static dyn Problem, tests: &[Test]) -> Result<Package> {
    let text = kattis::create_statement(problem).render_markdown()?;
    let title = statement::get_title(&text);
    let mut page = format!("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n");
    html::push_html(&mut page, Parser::new(&text));
    let settings = format!("timelimit = {}\n", statement::get_time_limit_seconds(problem.spec()));

    let mut files = kattis::build_package(problem, tests)?;
    files.retain(|name, _| name == "problem.yaml" || name.starts_with("data/"));
    files.insert("problem.html".into(), page.into());
    files.insert("domjudge-problem.ini".into(), settings.into());
    Ok(Package::from([(format!("{}.zip", problem.name()), create_zip(&files)?)]))
}

pub fn format_instructions(problem: &dyn Problem) -> String {
    format!("Import {}.zip on DOMjudge's problems page. {}", problem.name(), kattis::SCORING_NOTE)
}
