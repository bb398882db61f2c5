//! Imports a teacher's tests from the directory layouts that judging systems use.
//!
//! | Layout | Input | Answer |
//! |---|---|---|
//! | Plain, Kattis | `1.in` | `1.out`, `1.ans` |
//! | Themis | `Test01/KAKTUS.INP` | `Test01/KAKTUS.OUT` |
//! | CMS | `input/input1.txt` | `output/output1.txt` |
//! | Polygon | `01` | `01.a` |

use crate::files::reader::{open_text, read_at_most};
use crate::files::walk::{self, LinkPolicy, ProblemMatch, WalkEntry};
use crate::language::table;
use crate::problem::{self, Problem};
use crate::sandbox::limits::MEGABYTE;
use crate::testdata::checker::Mismatch;
use crate::testdata::input::Input;
use crate::testdata::test_set::Test;
use crate::testdata::user_input;
use crate::text::{escape_name, format_count, format_path, print_line, regex};
use anyhow::{Context, Result, bail, ensure};
use itertools::{Itertools, chain};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// An answer file is truncated to this size, which is far past the default output limit.
const MAX_ANSWER_BYTES: u64 = 64 * MEGABYTE;

/// An input file and its answer files.
pub struct TestFile {
    pub input: PathBuf,
    answers: Vec<PathBuf>,
    name: String,
    pub problem_match: ProblemMatch,
}

/// The tests found at or below the paths of `--tests`.
#[derive(Default)]
pub struct TestFiles {
    pub tests: Vec<TestFile>,
    /// An error message for each file that may be part of a test but cannot be used.
    pub errors: Vec<String>,
}

impl TestFiles {
    /// Finds the tests in `roots`. A root that is a file is an input. Prints each skipped file.
    pub fn find(roots: &[PathBuf], problems: &[&dyn Problem]) -> TestFiles {
        let mut files = TestFiles::default();
        for root in roots {
            if root.is_dir() {
                files.add_directory(root, problems);
            } else {
                let parse_name =
                    |path: &Path| TestPath::parse(path.file_name().unwrap_or_default().as_ref());
                let siblings =
                    fs::read_dir(root.with_file_name(".")).into_iter().flatten().flatten();
                let is_answer = |path: &PathBuf| {
                    path != root
                        && parse_name(path)
                            == TestPath { role: Some(Role::Answer), ..parse_name(root) }
                };
                files.tests.push(TestFile {
                    input: root.clone(),
                    answers: siblings
                        .map(|entry| root.with_file_name(entry.file_name()))
                        .filter(is_answer)
                        .collect(),
                    name: escape_name(root.file_stem().unwrap_or_default()),
                    problem_match: if problems.len() == 1 {
                        ProblemMatch::Problem(0)
                    } else {
                        walk::match_problem(root, problems)
                    },
                });
            }
        }
        files
    }

    fn add_directory(&mut self, root: &Path, problems: &[&dyn Problem]) {
        let (mut inputs, mut answers) = (Vec::new(), HashMap::<String, Vec<PathBuf>>::new());
        for WalkEntry { path, location } in walk::list_files(root, LinkPolicy::Follow) {
            let relative_path = path.trim_prefix(root).to_owned();
            if relative_path.ancestors().any(walk::is_generated) {
                continue;
            }
            let TestPath { role, key } = TestPath::parse(&relative_path);
            let is_archive =
                regex!(r"(?i)\.(zip|rar|7z|tar|t?gz)$").is_match(&escape_name(&relative_path));
            if let Some(error) = location
                .err()
                .or(is_archive.then(|| "it may hold tests; unpack or remove it".into()))
            {
                self.errors.push(format!("{}: {error}", format_path(&path)));
                continue;
            }
            match role.or_else(|| starts_with_size_line(&path).then_some(Role::Input)) {
                Some(Role::Input) => inputs.push((path, relative_path, key)),
                Some(Role::Answer) => answers.entry(key).or_default().push(path),
                Some(Role::Other) | None => {
                    print_line!("skipped {}: not a test", format_path(&path))
                }
            }
        }
        for (input, relative_path, key) in inputs {
            let problem_match = match walk::match_problem(&relative_path, problems) {
                ProblemMatch::Unknown if problems.len() == 1 => ProblemMatch::Problem(0),
                ProblemMatch::Unknown => walk::match_problem(&input, problems),
                problem_match => problem_match,
            };
            let answers = answers.remove(&key).unwrap_or_default();
            let name = regex!(r"(?i)(\.inp?)?(\.txt)?$")
                .replace(&escape_name(&relative_path), "")
                .into_owned();
            self.tests.push(TestFile { input, answers, name, problem_match });
        }
        let orphans = answers.into_values().flatten().sorted();
        self.errors.extend(
            orphans.map(|path| format!("{}: this answer has no input", format_path(&path))),
        );
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.tests.iter().flat_map(|test| test.answers.iter().chain([&test.input]))
    }

    /// Returns the tests of each of `problems`, each test in a scoring group of its own. Fails if any
    /// test cannot be used.
    pub fn read(&self, problems: &[&'static dyn Problem]) -> Result<Vec<Vec<Test>>> {
        let (mut test_sets, mut errors) = (vec![Vec::new(); problems.len()], self.errors.clone());
        for file in &self.tests {
            let name = format_path(&file.input);
            match file.problem_match {
                ProblemMatch::Problem(index) => match file.read(problems[index]) {
                    Ok(input) => {
                        let test_index = test_sets[index].len();
                        test_sets[index].push(Test::standalone(
                            file.name.clone(),
                            input,
                            test_index,
                        ));
                    }
                    Err(error) => errors.push(format!("{error:#}")),
                },
                ProblemMatch::Unselected => {
                    print_line!("skipped {name}: it is for another problem")
                }
                ProblemMatch::Unknown => errors.push(format!(
                    "{name}: its path must name exactly one of the selected problems"
                )),
            }
        }
        ensure!(
            errors.is_empty(),
            "{} cannot be used, so nothing was graded:\n{}",
            format_count(errors.len(), "test"),
            errors.join("\n")
        );
        Ok(test_sets)
    }
}

impl TestFile {
    /// Reads the input, and checks each answer file against the reference solver.
    fn read(&self, problem: &'static dyn Problem) -> Result<Input> {
        let input = user_input::read_test(problem, &self.input)?.input;
        for path in &self.answers {
            let name = format_path(path);
            let answer = open_text(path).and_then(|text| read_at_most(text, MAX_ANSWER_BYTES));
            let mut answer = answer.with_context(|| format!("cannot read {name}"))?;
            // Old editors end a file with Ctrl-Z.
            while answer.pop_if(|byte| *byte == 0x1A || byte.is_ascii_whitespace()).is_some() {}
            let find_mismatch =
                |input: &Input| Mismatch::find(input.to_expected_output().as_bytes(), &answer);
            let Some(mismatch) = find_mismatch(&input) else { continue };
            let hint = (input.with_other_rule().filter(|other| find_mismatch(other).is_none()))
                .and_then(|other| problem::get_rule_name(other.problem))
                .map(|rule| format!("; it agrees with --rule {rule}"));
            bail!(
                "{name} disagrees with the reference solver at {mismatch}{}",
                hint.unwrap_or_default()
            );
        }
        Ok(input)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Input,
    Answer,
    /// A backup, a document, or the source of a checker.
    Other,
}

/// The information in the relative path of a test file.
#[derive(Debug, PartialEq, Eq)]
struct TestPath {
    role: Option<Role>,
    /// The path without its role tokens, which is equal for an input and its answer.
    key: String,
}

impl TestPath {
    /// The role comes from the last token such as `in` or `out` in the file name, or else from the
    /// nearest directory with such a name.
    fn parse(path: &Path) -> TestPath {
        let parse_role = |token: &str| match token {
            "in" | "inp" | "input" | "inputs" => Some(Role::Input),
            "out" | "output" | "outputs" | "ans" | "answer" | "answers" | "sol" | "ok" | "res"
            | "exp" | "expected" => Some(Role::Answer),
            _ => None,
        };
        let text = escape_name(path).to_lowercase();
        let text = regex!(r"\.a$").replace(&text, ".ans");
        let (directories, file) = text.rsplit_once('/').unwrap_or(("", &text));
        let mut tokens =
            regex!(r"\d+|[^\d\s._-]+").find_iter(file).map(|token| token.as_str()).collect_vec();
        tokens.retain(|token| !["txt", "dat"].contains(token));
        let is_numbered = tokens.last().is_some_and(|token| token.parse::<u64>().is_ok());
        let role_token = tokens
            .iter()
            .rposition(|token| parse_role(token).is_some())
            .map(|index| tokens.remove(index));
        let is_other = table::detect_language(path).is_some()
            || regex!(r"(~|\.(bak|old|orig|swp|md|pdf|docx?|exe|png))$").is_match(file);
        let role = chain!(
            is_other.then_some(Role::Other),
            chain!(role_token, directories.rsplit('/')).filter_map(parse_role),
            is_numbered.then_some(Role::Input)
        )
        .next();
        let directories =
            directories.split('/').filter(|directory| parse_role(directory).is_none());
        TestPath {
            role,
            key: chain!(directories.filter(|name| !name.is_empty()), tokens).join("/"),
        }
    }
}

/// Returns true if the file starts with two numbers, as an input does, or cannot be read.
fn starts_with_size_line(path: &Path) -> bool {
    let start = open_text(path).and_then(|text| read_at_most(text, 100));
    let size_line = regex!(r"^\s*\d+\s+\d+");
    start.map_or(true, |start| size_line.is_match(&String::from_utf8_lossy(&start)))
}
