//! The feedback file of each student, which reveals none of the teacher's paths.

use super::rows;
use crate::files::reader::{open_text, read_at_most};
use crate::grading::score::compute_subtask_results;
use crate::submissions::Student;
use crate::submissions::file::SubmittedFile;
use crate::submissions::results::{ClassResults, RowContext, Score, StudentResult};
use crate::text::regex;
use itertools::{Itertools, chain};
use regex_lite::Captures;
use std::collections::HashSet;
use std::env;
use std::path::{self, PathBuf};

pub const DIRECTORY_NAME: &str = "feedback";

/// Leaves space for a suffix within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 200;

/// How much of a student's file is searched for paths.
const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// Returns the relative path of each student's file. They differ even if letter case is ignored.
pub fn list_file_names(students: &[Student]) -> Vec<String> {
    let mut used_names = HashSet::new();
    let choose_name = |student: &Student| {
        let name = regex!(r#"^\.|[/\\:*?"<>|]"#).replace_all(&student.name, "_");
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        let mut names = chain!([name.into()], (2..).map(|number| format!("{name} ({number})")));
        let unused_name = names.find(|name: &String| used_names.insert(name.to_lowercase()));
        format!("{DIRECTORY_NAME}/{}.txt", unused_name.expect("the sequence is infinite"))
    };
    students.iter().map(choose_name).collect()
}

/// Returns the text of one student's file. `teacher_paths` are the paths on the command line.
pub fn render(results: &ClassResults, result: &StudentResult, teacher_paths: &[PathBuf]) -> String {
    let sections = results.iter_student_rows(result).map(|context| {
        let source = context.row.file.as_ref().and_then(read_source).unwrap_or_default();
        strip_directories(&format_section(&context, results), teacher_paths, &source)
    });
    chain!([result.student.name.clone()], sections).join("\n\n") + "\n"
}

/// Returns the text of `file`. An executable is read too, since it holds its paths as strings.
fn read_source(file: &SubmittedFile) -> Option<String> {
    let bytes = read_at_most(open_text(file.location.as_ref()?).ok()?, MAX_SOURCE_BYTES).ok()?;
    Some(String::from_utf8_lossy_owned(bytes))
}

fn format_section(context: &RowContext, results: &ClassResults) -> String {
    let RowContext { problem_name, problem_result, row, .. } = *context;
    let grade = &row.grade;
    let title = chain!([problem_name], row.file.iter().map(|file| &*file.name)).join(", ");
    let score = match problem_result.score {
        Score::Final(_) => format!("score {} of 100", grade.points),
        Score::Conflict | Score::NotJudged => "no score yet".into(),
    };
    let passed = grade.cpu_time.map(|_| {
        let skipped_count = grade.test_verdicts.iter().filter(|verdict| verdict.is_none()).count();
        let skipped =
            (skipped_count > 0).then(|| format!("; {skipped_count} skipped after a time-out"));
        let (passed_count, test_count) = (grade.count_passed(), grade.test_verdicts.len());
        format!("It passed {passed_count} of {test_count} tests{}.", skipped.unwrap_or_default())
    });
    let tests = results.test_sets[context.problem_index];
    let subtasks = passed.iter().flat_map(|_| compute_subtask_results(tests, &grade.test_verdicts));
    let subtasks = subtasks.map(|subtask| subtask.to_string()).collect_vec();
    let explanation = match &row.report {
        Some(report) => Some(format!("\n{report}")),
        None => Some(grade.remark.clone()).filter(|remark| !remark.is_empty()),
    };
    chain!(
        [format!("== {title}: {}, {score} ==", grade.verdict)],
        rows::describe_versions(problem_result),
        rows::describe_ignored_files(context),
        passed,
        subtasks,
        explanation
    )
    .join("\n")
}

/// Reduces each absolute path in `text` to its file name. Compilers and runtimes print such paths.
/// A directory that is in the student's `source`, or that every system has, is kept.
fn strip_directories(text: &str, teacher_paths: &[PathBuf], source: &str) -> String {
    let is_private = |directory: &str| {
        !source.contains(directory) && !["/", "/tmp/", "/dev/shm/"].contains(&directory)
    };
    let known_paths = chain!(
        teacher_paths.iter().flat_map(path::absolute),
        [env::temp_dir()],
        env::current_dir(),
        env::home_dir()
    );
    let prefixes = known_paths.map(|path| format!("{}/", path.components().as_path().display()));
    let longest_first =
        prefixes.filter(|prefix| is_private(prefix)).sorted_by_key(String::len).rev();
    // A known directory may contain spaces, so it is first replaced by one that the pattern matches.
    let text = longest_first.fold(text.to_owned(), |text, prefix| text.replace(&prefix, "/a/b/"));
    let strip = |captures: &Captures| captures[usize::from(is_private(&captures[2]))].to_owned();
    regex!(r#"(^|[\s"'`(=])(/(?:[^\s/"'`()*;]+/){2,})"#).replace_all(&text, strip).into_owned()
}

#[cfg(test)]
mod tests {
    use super::strip_directories;

    #[test]
    fn strips_directories_but_not_operators_or_comments() {
        let text =
            "File \"/opt/python/lib/re.py\" in /srv/class 10A/lib/a.h:3: n = a /b/* c */ / d;";
        let stripped = strip_directories(text, &["/srv/class 10A".into()], "");
        assert_eq!(stripped, "File \"re.py\" in a.h:3: n = a /b/* c */ / d;");
    }

    #[test]
    fn keeps_paths_that_the_student_wrote() {
        let text = "could not open `/Users/an/BCBOM.INP` or `/tmp/log`";
        assert_eq!(strip_directories(text, &[], "open('/Users/an/BCBOM.INP')"), text);
    }
}
