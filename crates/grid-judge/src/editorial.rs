//! The editorials in `editorials/`, and their solutions in `fixtures/PROBLEM/solutions`.
//!
//! An example is a paragraph that starts with four spaces. Only the English editorial contains
//! them: a translation has one `{example}` for each, in the same order.

use crate::problem::{Locale, Problem};
use crate::testdata::fixtures;
use anyhow::{Context, Result, ensure};
use include_dir::{Dir, File, include_dir};
use itertools::Itertools;

static EDITORIALS: Dir = include_dir!("$CARGO_MANIFEST_DIR/editorials");

/// Returns the editorial of a problem as Markdown that fits an 80-column terminal.
pub fn render_text(problem_name: &str, locale: Locale) -> Result<String> {
    let read_file = |path: String| {
        EDITORIALS.get_file(&path).and_then(File::contents_utf8).with_context(|| {
            format!(
                "no editorial for {problem_name}: crates/grid-judge/editorials/{path} is missing"
            )
        })
    };
    let english = read_file(format!("{problem_name}.md"))?;
    if locale == Locale::En {
        return Ok(english.into());
    }
    insert_examples(read_file(format!("{}/{problem_name}.md", locale.as_str()))?, english)
}

fn insert_examples(translation: &str, english: &str) -> Result<String> {
    let examples = english.split("\n\n").filter(|text| text.starts_with("    ")).collect_vec();
    let parts = translation.split("{example}").collect_vec();
    let (expected, actual) = (examples.len(), parts.len() - 1);
    ensure!(
        actual == expected,
        "expected {expected} `{{example}}` in the translation, found {actual}"
    );
    Ok(parts.into_iter().interleave(examples).collect())
}

/// Returns the solution `editorial.EXTENSION`, without the `Verdict:` comment that tests read.
pub fn render_source(problem: &dyn Problem, extension: &str) -> Result<String> {
    let (problem_name, file_name) = (problem.name(), format!("editorial.{extension}"));
    let file = fixtures::list_solutions(problem).find(|file| file.path().ends_with(&file_name));
    let source = file.and_then(File::contents_utf8).with_context(|| {
        format!(
            "no `{extension}` solution for {problem_name}: \
             fixtures/{problem_name}/solutions/{file_name} is missing"
        )
    })?;
    Ok(source.split_inclusive('\n').filter(|line| !line.contains("Verdict: ")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem;

    #[test]
    fn inserts_examples_in_order_and_rejects_a_different_count() {
        let english = "one\n\n    1\n    1\n\ntwo\n\n    2\n\nend\n";
        let text = insert_examples("một\n\n{example}\n\nhai\n\n{example}\n", english).unwrap();
        assert_eq!(text, "một\n\n    1\n    1\n\nhai\n\n    2\n");
        let error = insert_examples("{example}", english).unwrap_err();
        assert_eq!(error.to_string(), "expected 2 `{example}` in the translation, found 1");
    }

    #[test]
    fn error_names_the_missing_file() {
        assert_eq!(
            render_text("unknown", Locale::En).unwrap_err().to_string(),
            "no editorial for unknown: crates/grid-judge/editorials/unknown.md is missing"
        );
        assert_eq!(
            render_source(problem::find_by_name("bcbom").unwrap(), "go").unwrap_err().to_string(),
            "no `go` solution for bcbom: fixtures/bcbom/solutions/editorial.go is missing"
        );
    }
}
