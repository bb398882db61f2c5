//! `editorial`: every example is correct, and every printed solution is accepted.
//!
//! An example is a table. Its `input` column, which is literal or names a fixture, also applies to
//! later tables that have none. A heading says how its column is checked: `expected` against the
//! reference solver, a file name by running that program, and any other against [`steps`].

mod steps;

use crate::support::{GRID_JUDGE, TestDirectory, get_fixtures_directory};
use grid_judge::problem::{self, Problem};
use grid_judge::testdata::input::{self, Input};
use itertools::Itertools;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use std::fs;
use std::path::Path;

const MAX_SOURCE_LINES: usize = 100;
const TERMINAL_WIDTH: usize = 80;

/// A column of a table. `text` has no trailing whitespace.
struct Column {
    heading: String,
    text: String,
}

/// The problems that have an editorial. A new problem need not.
fn list_problems() -> Vec<&'static dyn Problem> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("editorials");
    let has_editorial = |name: &str| directory.join(name).with_extension("md").exists();
    let problems = problem::ALL.iter().copied().filter(|p| has_editorial(p.name())).collect_vec();
    assert!(!problems.is_empty(), "no editorial in {}", directory.display());
    problems
}

fn run_editorial(problem: &dyn Problem, options: &str) -> String {
    let output = TestDirectory::new().run(&format!("editorial {} {options}", problem.name()));
    assert_eq!(output.status, Some(0), "{}", output.text);
    output.text
}

fn list_tables(editorial: &str) -> Vec<&str> {
    let tables = editorial.split("\n\n").filter(|text| text.starts_with("    ")).collect_vec();
    // After a list item, Markdown renders an indented table as running text.
    let block_start = Event::Start(Tag::CodeBlock(CodeBlockKind::Indented));
    let block_count = Parser::new(editorial).filter(|event| *event == block_start).count();
    assert_eq!(block_count, tables.len(), "a table is not a code block in\n{editorial}");
    tables
}

/// Splits `table` at the offsets of its headings, which two or more spaces separate.
fn parse_table(table: &str) -> Vec<Column> {
    let lines = table.lines().map(|line| line.chars().collect_vec()).collect_vec();
    let header = &lines[0];
    let is_start = |&i: &usize| header[i] != ' ' && (i == 0 || header[..i].ends_with(&[' '; 2]));
    let offsets = (0..header.len()).filter(is_start).chain([usize::MAX]);
    let parse_column = |(start, end)| {
        let mut cells = lines.iter().map(|line| {
            line.iter().take(end).skip(start).collect::<String>().trim_end().to_owned()
        });
        Column { heading: cells.next().unwrap(), text: cells.join("\n").trim_end().into() }
    };
    offsets.tuple_windows().map(parse_column).collect()
}

/// Returns each column other than `input`, with the input that it describes.
fn list_columns(problem: &'static dyn Problem) -> Vec<(Input, Column)> {
    let (mut current_input, mut columns) = (None, Vec::new());
    for column in list_tables(&run_editorial(problem, "")).into_iter().flat_map(parse_table) {
        if column.heading != "input" {
            columns.push((current_input.clone().expect("the first table has an input"), column));
            continue;
        }
        let bytes = if column.text.ends_with(".in") {
            fs::read(get_fixtures_directory().join(problem.name()).join(&column.text)).unwrap()
        } else {
            format!("{}\n", column.text).into()
        };
        let input = input::parse(problem, &bytes[..]);
        current_input = Some(input.unwrap_or_else(|error| panic!("{}\n{error}", column.text)));
    }
    columns
}

fn is_program(heading: &str) -> bool {
    heading.contains('.')
}

fn needs_extra_compiler(file_name: &str) -> bool {
    ![".c", ".cpp", ".rs"].iter().any(|extension| file_name.ends_with(extension))
}

#[test]
fn answers_and_worked_steps_are_correct() {
    for problem in list_problems() {
        for (input, Column { heading, text }) in list_columns(problem) {
            let expected = match heading.as_str() {
                "expected" => input.to_expected_output(),
                _ if is_program(&heading) => continue,
                _ => steps::compute_column(&heading, &input.cases),
            };
            let split_tokens = |line: &str| line.split_whitespace().join(" ");
            let normalize = |text: &str| text.lines().map(split_tokens).collect_vec();
            assert_eq!(normalize(&text), normalize(&expected), "`{heading}` of\n{input}");
        }
    }
}

#[test]
fn mistakes_in_c_cpp_and_rust_give_the_shown_result() {
    check_mistakes(|file_name| !needs_extra_compiler(file_name));
}

#[test]
#[ignore = "needs .ci/compilers"]
fn mistakes_in_other_languages_give_the_shown_result() {
    check_mistakes(needs_extra_compiler);
}

/// A program's column holds its wrong output, or its verdict in parentheses.
fn check_mistakes(is_selected: fn(&str) -> bool) {
    let mut checked_count = 0;
    for problem in list_problems() {
        let name = problem.name();
        for (input, Column { heading: file_name, text }) in list_columns(problem) {
            if !is_program(&file_name) || !is_selected(&file_name) {
                continue;
            }
            let path = get_fixtures_directory().join(name).join("solutions").join(&file_name);
            let output = TestDirectory::new()
                .with_file(&file_name, fs::read(path).unwrap())
                .with_file("example.in", input.to_string())
                .run(&format!("stress {name} {file_name} --shrink-seconds 0 --input example.in"));
            let report = &output.text;
            assert_eq!(output.status, Some(1), "{file_name}: {report}");
            if let Some(verdict) = text.strip_circumfix('(', ')') {
                assert!(report.starts_with(verdict), "{file_name}: {report}");
            } else {
                let table = report.split("\n\n").find(|text| text.starts_with("input")).unwrap();
                assert_eq!(parse_table(table)[2].text, text, "{file_name}: {report}");
            }
            checked_count += 1;
        }
    }
    assert!(checked_count > 0);
}

#[test]
fn translation_has_the_same_examples_and_both_fit_a_terminal() {
    for name in ["fuku11g", "bcbom", "kaktus"] {
        let problem = problem::find_by_name(name).unwrap();
        let [english, vietnamese] =
            ["", "--locale vi"].map(|option| run_editorial(problem, option));
        assert!(english.contains("\n## Idea\n") && vietnamese.contains("\n## Ý tưởng\n"), "{name}");
        assert_eq!(list_tables(&vietnamese), list_tables(&english));
        for line in english.lines().chain(vietnamese.lines()) {
            assert!(line.chars().count() <= TERMINAL_WIDTH, "{name}: line too long: {line}");
        }
    }
}

#[test]
fn failed_write_exits_with_status_2() {
    let directory = TestDirectory::new();
    let mut process = directory.create_process(GRID_JUDGE);
    let full_device = fs::File::options().write(true).open("/dev/full").unwrap();
    let output = process.args(["editorial", "bcbom"]).stdout(full_device).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{message}");
    assert!(message.starts_with("error: cannot write to standard output: "), "{message}");
}

#[test]
fn cpp14_solutions_are_short_and_accepted() {
    check_solutions("cpp", "--flags='-std=c++14 -pedantic-errors'");
}

#[test]
fn rust_solutions_are_short_and_accepted() {
    check_solutions("rs", "");
}

#[test]
#[ignore = "needs .ci/compilers"]
fn python_solutions_are_short_and_accepted() {
    check_solutions("py", "");
}

fn check_solutions(extension: &str, grade_options: &str) {
    let file_name = format!("editorial.{extension}");
    let mut checked_count = 0;
    for problem in problem::ALL {
        let name = problem.name();
        if !get_fixtures_directory().join(name).join("solutions").join(&file_name).exists() {
            continue;
        }
        let source = run_editorial(*problem, &format!("--source {extension}"));
        let line_count = source.lines().count();
        assert!(line_count <= MAX_SOURCE_LINES, "{name}/{file_name} has {line_count} lines");
        assert!(!source.contains("Verdict:"), "{source}");
        let directory = TestDirectory::new().with_file(&file_name, source);
        let output = directory.run(&format!("grade {name} {file_name} {grade_options}"));
        assert_eq!(output.status, Some(0), "{name}/{file_name}: {}", output.text);
        checked_count += 1;
    }
    assert!(checked_count > 0);
}
