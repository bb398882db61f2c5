//! Directory traversal that reports every error, and the problem that a path names.

use crate::problem::{self, Problem};
use crate::text::regex;
use itertools::Itertools;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Bounds a traversal, since a symbolic link may lead to an entire file system.
const MAX_FILES: usize = 100_000;

/// A file, or a path that could not be read.
#[derive(Clone)]
pub struct WalkEntry {
    /// The path that reports show. For an archive entry it continues the archive's path.
    pub path: PathBuf,
    /// The path of the contents on disk, or the reason why they cannot be read.
    pub location: Result<PathBuf, String>,
}

/// How a traversal treats a symbolic link below its root. The root itself is always followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkPolicy {
    Follow,
    /// A link that does not resolve to a path inside the root is an error.
    StayInsideRoot,
}

/// Lists the files at or below `root`, with `2.in` before `10.in`.
pub fn list_files(root: &Path, link_policy: LinkPolicy) -> Vec<WalkEntry> {
    let walk = WalkDir::new(root)
        .follow_links(link_policy == LinkPolicy::Follow)
        .sort_by_key(|entry| to_natural_key(&entry.file_name().to_string_lossy()));
    let entries = walk.into_iter().filter_map(|entry| match entry {
        Ok(entry) => {
            let location = locate_file(&entry, root).transpose()?;
            Some(WalkEntry { path: entry.into_path(), location })
        }
        // A link to an ancestor directory is the only error that is not an I/O error. It adds no file.
        Err(error) => Some(WalkEntry {
            path: error.path().unwrap_or(root).into(),
            location: Err(format!("cannot read it: {}", error.io_error()?)),
        }),
    });
    let entries = entries.take(MAX_FILES + 1).collect_vec();
    if entries.len() > MAX_FILES {
        let location = Err(format!("it contains more than {MAX_FILES} files"));
        return vec![WalkEntry { path: root.into(), location }];
    }
    entries
}

/// Returns `None` for a directory, whose files the traversal reaches by their own paths.
fn locate_file(entry: &DirEntry, root: &Path) -> Result<Option<PathBuf>, String> {
    let path = entry.path();
    if entry.file_type().is_symlink() {
        let paths = fs::canonicalize(path).ok().zip(fs::canonicalize(root).ok());
        // A dangling link gets the same message, so that it reveals nothing about its target.
        if !paths.is_some_and(|(target, root)| target.starts_with(root)) {
            return Err("it is a link that leads out of the student's directory".into());
        }
    }
    match fs::metadata(path).map_err(|error| format!("cannot read it: {error}"))? {
        metadata if metadata.is_dir() => Ok(None),
        metadata if metadata.is_file() => Ok(Some(path.into())),
        _ => Err("it is not a regular file".into()),
    }
}

/// Returns true for the name of a metadata or lock file, which never contains a user's work.
pub fn is_metadata_name(name: &OsStr) -> bool {
    let pattern = regex!(
        r"(?ix)^(\._.* | \.\#.* | \.~.* | ~\$.* | __MACOSX | \.DS_Store | Thumbs\.db | desktop\.ini
        | \.(git)?keep | \.git(ignore|attributes))$"
    );
    pattern.is_match(&name.to_string_lossy())
}

/// Returns true for the name of a directory or file that a development tool creates.
pub fn is_tool_name(name: &OsStr) -> bool {
    let pattern = regex!(
        r"(?ix)^(\.git | \.svn | \.vs(code)? | \.idea | __pycache__ | node_modules | \.?venv
        | site-packages | CMakeFiles | tempCodeRunnerFile\..*)$"
    );
    pattern.is_match(&name.to_string_lossy())
}

/// Returns true if a system or a tool created the last component of `path`.
pub fn is_generated(path: &Path) -> bool {
    path.file_name().is_some_and(|name| is_metadata_name(name) || is_tool_name(name))
}

/// Pads each number in `name` with zeros, so that numbers sort by value.
pub fn to_natural_key(name: &str) -> String {
    let pad = |number: &regex_lite::Captures| format!("{:0>20}", &number[0]);
    regex!(r"\d+").replace_all(name, pad).into_owned()
}

/// The problem that a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemMatch {
    /// An index into the command's selected problems.
    Problem(usize),
    /// A problem that the command did not select.
    Unselected,
    /// The path names no problem, or several.
    Unknown,
}

/// Matches the problem named by the file name, or else by the nearest directory of `path`.
pub fn match_problem(path: &Path, selected: &[&dyn Problem]) -> ProblemMatch {
    let find_names = |component: &OsStr| {
        let component = component.to_string_lossy().to_lowercase();
        let names = problem::ALL.iter().map(|problem| problem.name());
        names.filter(|name| component.contains(name)).collect_vec()
    };
    let Some(names) = path.iter().rev().map(find_names).find(|names| !names.is_empty()) else {
        return ProblemMatch::Unknown;
    };
    match selected.iter().position(|problem| names.contains(&problem.name())) {
        None => ProblemMatch::Unselected,
        Some(index) if names.len() == 1 => ProblemMatch::Problem(index),
        Some(_) => ProblemMatch::Unknown,
    }
}
