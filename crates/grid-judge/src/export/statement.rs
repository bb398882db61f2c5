//! Renders the statement: `statements/PROBLEM.md` or its translation in `statements/LOCALE`, with
//! the declared limits and subtasks added.

use crate::problem::{Locale, Problem, ProblemSpec, Subtask};
use crate::testdata::test_set;
use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

static STATEMENTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/statements");

/// Returns the contents of the file at `path` in the `statements` directory, if it exists.
pub fn find_file(path: &str) -> Option<&'static str> {
    STATEMENTS.get_file(path)?.contents_utf8()
}

/// The contents of a statement. A package changes the fields in which its judge differs.
pub struct Statement {
    pub problem: &'static dyn Problem,
    pub locale: Locale,
    pub spec: ProblemSpec,
    pub subtasks: &'static [Subtask],
    pub has_sample: bool,
}

impl Statement {
    /// Creates the statement that describes `grade`.
    pub fn new(problem: &'static dyn Problem, locale: Locale) -> Statement {
        let (spec, subtasks) = (problem.spec(), problem.subtasks());
        Statement { problem, locale, spec, subtasks, has_sample: true }
    }

    pub fn render_markdown(&self) -> Result<String> {
        let Statement { problem, locale, .. } = *self;
        let path = format!("{}{}.md", locale.select("", "vi/"), problem.name());
        let text = find_file(&path).with_context(|| {
            format!("there is no statement at crates/grid-judge/statements/{path}")
        })?;
        let rule =
            problem.rule().map(|rule| locale.select(rule.sentence, rule.vietnamese_sentence));
        let text = text.replace("{rule}", rule.unwrap_or_default());
        let source_heading = locale.select("\n## Source", "\n## Nguồn");
        let (body, attribution) = text.split_at(text.find(source_heading).unwrap_or(text.len()));
        let (limits, subtasks) = (self.format_limits(), self.format_subtasks());
        Ok([body, &limits, &subtasks, attribution, &self.format_sample()].concat())
    }

    fn format_limits(&self) -> String {
        let Statement { locale, spec, .. } = *self;
        let (max_side, max_cases, megabytes) =
            (spec.max_side, spec.max_cases(), spec.memory_limit_megabytes);
        let grid_has = locale.select("A grid has", "Mỗi lưới có");
        let mut text = format!("\n## {}\n\n", locale.select("Limits", "Giới hạn"));
        text += &locale.select(
            format!("- {grid_has} 1 to {max_side} rows, and 1 to {max_side} columns.\n"),
            format!("- {grid_has} từ 1 đến {max_side} hàng và từ 1 đến {max_side} cột.\n"),
        );
        for quota in spec.quotas {
            text += &format!("- {grid_has} {}.\n", quota.describe(locale));
        }
        if spec.is_multi_case() {
            text += &locale.select(
                format!("- An input has 1 to {max_cases} grids.\n"),
                format!("- Dữ liệu vào gồm từ 1 đến {max_cases} lưới.\n"),
            );
        }
        // Vietnamese reads "1.743" as 1743.
        let seconds =
            get_time_limit_seconds(spec).to_string().replace('.', locale.select(".", ","));
        text + &locale.select(
            format!("- A program may use {seconds} s and {megabytes} MB.\n"),
            format!("- Giới hạn thời gian là {seconds} giây, giới hạn bộ nhớ là {megabytes} MB.\n"),
        )
    }

    fn format_subtasks(&self) -> String {
        if self.subtasks.is_empty() {
            return String::new();
        }
        let mut text = String::from(self.locale.select(
            "\n## Subtasks\n\nA subtask earns its points only if all its tests pass.\n\n",
            "\n## Chấm điểm\n\nMỗi subtask chỉ được tính điểm khi chương trình chạy đúng mọi test \
             của subtask đó.\n\n",
        ));
        let unit = self.locale.select("points", "điểm");
        for (number, subtask) in (1..).zip(self.subtasks) {
            let (points, description) = (subtask.points, subtask.describe(self.locale));
            text += &format!("- Subtask {number} ({points} {unit}): {description}.\n");
        }
        text
    }

    fn format_sample(&self) -> String {
        let tests = test_set::load_fixtures(self.problem);
        let Some(sample) = tests.iter().find(|test| self.has_sample && test.is_sample()) else {
            return String::new();
        };
        format!(
            "\n## {}\n\n```\n{}```\n\n## {}\n\n```\n{}```\n",
            self.locale.select("Sample input", "Ví dụ: dữ liệu vào"),
            sample.input,
            self.locale.select("Sample output", "Ví dụ: kết quả"),
            sample.input.to_expected_output()
        )
    }
}

/// Returns the heading on the first line of `markdown`.
pub fn get_title(markdown: &str) -> &str {
    markdown.lines().next().unwrap_or_default().trim_start_matches("# ")
}

/// Returns the time limit. `as_secs_f64` would print 1.743 as 1.7429999999999999.
pub fn get_time_limit_seconds(spec: ProblemSpec) -> f64 {
    spec.time_limit.as_millis() as f64 / 1e3
}

/// Converts the subset of Markdown that statements use: headings, lists, code and emphasis.
pub fn convert_to_latex(markdown: &str) -> Result<String> {
    let convert = |event: Event| {
        Ok(match event {
            Event::Text(text) => escape_latex(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", escape_latex(&text)),
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) => "\\problemname{".into(),
            Event::Start(Tag::Heading { .. }) => "\n\\section*{".into(),
            Event::Start(Tag::Strong | Tag::Emphasis) => "\\textbf{".into(),
            Event::Start(Tag::List(None)) => "\\begin{itemize}\n".into(),
            Event::Start(Tag::Item) => "\\item ".into(),
            Event::End(TagEnd::Heading(_)) => "}\n".into(),
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => "}".into(),
            Event::End(TagEnd::List(_)) => "\\end{itemize}\n".into(),
            Event::Start(Tag::Paragraph)
            | Event::End(TagEnd::Paragraph | TagEnd::Item)
            | Event::SoftBreak => "\n".into(),
            other => bail!("cannot convert this Markdown of the statement to LaTeX: {other:?}"),
        })
    };
    Parser::new(markdown).map(convert).collect()
}

fn escape_latex(text: &str) -> String {
    let escape = |character| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        other => other.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::convert_to_latex;

    #[test]
    fn converts_supported_markdown_and_rejects_the_rest() {
        let expected = "\\problemname{A}\n\n5\\% \\textbf{b}\n\
                        \\begin{itemize}\n\\item \\texttt{\\#}\n\\end{itemize}\n";
        assert_eq!(convert_to_latex("# A\n\n5% **b**\n\n- `#`\n").unwrap(), expected);
        assert!(convert_to_latex("> quoted").is_err());
    }
}
