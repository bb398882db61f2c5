//! Lists the top-level entries of a class, which is a directory or a zip archive, and their files.

use super::archive::{ArchiveContents, Extractor, Quota};
use super::file::{FileKind, SubmittedFile, classify_file, get_lowercase_extension};
use super::names::{find_original_name, is_problem_name};
use crate::files::walk::{self, LinkPolicy, ProblemMatch, WalkEntry};
use crate::language::table;
use crate::problem::Problem;
use crate::text::escape_name;
use anyhow::{Result, anyhow};
use itertools::{Itertools, chain};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// How deeply a student's archives may nest.
const MAX_ARCHIVE_DEPTH: usize = 3;

/// A file or directory that lies directly in a class, and so belongs to one student.
pub struct Root {
    pub path: PathBuf,
    pub is_directory: bool,
    /// The directory that contains the class. No component of this path names a problem.
    base: PathBuf,
    entries: Vec<WalkEntry>,
}

/// Lists the roots of `path`, which is a class directory, a class archive, or itself a root.
pub fn list_roots(path: &Path, extractor: &mut Extractor) -> Result<Vec<Root>> {
    let roots = if fs::metadata(path)?.is_dir() {
        list_directory(path)?
    } else if is_zip(path) && path.is_file() {
        group_into_roots(path, extractor.extract(path, path, &mut { Quota::CLASS })?)
    } else {
        vec![Root::from_disk(path)]
    };
    // `kaktus/An.c` and `kaktus/Binh.c` are two students, whereas `kaktus/main.c` is one's project.
    let is_problem_directory = |root: &Root| root.is_directory && is_problem_name(&root.path);
    if !roots
        .iter()
        .any(|root| is_problem_directory(root) && root.count_children_with_sources() > 1)
    {
        return Ok(roots);
    }
    let split =
        |root: Root| if is_problem_directory(&root) { root.split() } else { Ok(vec![root]) };
    roots.into_iter().map(split).flatten_ok().collect()
}

fn list_directory(path: &Path) -> Result<Vec<Root>> {
    Ok(fs::read_dir(path)?.map_ok(|entry| Root::from_disk(&entry.path())).try_collect()?)
}

/// Returns the ancestor of `path`, or `path` itself, that lies directly in `parent`.
fn find_child(parent: &Path, path: &Path) -> Option<PathBuf> {
    Some(parent.join(path.strip_prefix(parent).ok()?.iter().next()?))
}

/// Returns the directories that enclose the class in an archive, the outermost first. Each is the
/// only entry of its parent that may be a student's work, and has no student's name format.
fn find_wrappers(archive: &Path, paths: &[&PathBuf]) -> Vec<PathBuf> {
    let list_children = |parent: &Path| {
        let children = paths.iter().filter_map(|path| find_child(parent, path)).unique();
        children.filter(|child| !walk::is_generated(child)).collect_vec()
    };
    let mut wrappers: Vec<PathBuf> = Vec::new();
    loop {
        let mut children = list_children(wrappers.last().map_or(archive, PathBuf::as_path));
        let count_entries = |child: &PathBuf| list_children(child).len();
        children.retain(|child| {
            table::detect_language(child).is_some()
                || is_zip(child)
                || find_original_name(child).is_some()
                || child.extension().is_none()
                || paths.iter().any(|path| path.parent() == Some(child))
        });
        // Below the first wrapper, a directory with one entry is likelier to be a sole student.
        match children.into_iter().exactly_one() {
            Ok(child)
                if find_original_name(&child).is_none()
                    && count_entries(&child) > wrappers.len().min(1) =>
            {
                wrappers.push(child)
            }
            _ => return wrappers,
        }
    }
}

fn is_zip(path: &Path) -> bool {
    get_lowercase_extension(path) == "zip"
}

fn group_into_roots(archive: &Path, contents: ArchiveContents) -> Vec<Root> {
    let ArchiveContents { files, directories } = contents;
    let paths = chain!(&directories, files.iter().map(|file| &file.path)).collect_vec();
    let wrappers = find_wrappers(archive, &paths);

    let mut roots = BTreeMap::new();
    let directories = directories.into_iter().map(|path| (path, None));
    let files = files.into_iter().map(|file| (file.path.clone(), Some(file)));
    for (path, file) in chain!(directories, files) {
        if file.is_none() && wrappers.contains(&path) {
            continue;
        }
        let mut parents = chain!(wrappers.iter().rev().map(PathBuf::as_path), [archive]);
        let root_path = parents.find_map(|parent| find_child(parent, &path));
        // Only an entry with an empty name has no root.
        let Some(root_path) = root_path else { continue };
        let root = roots.entry(root_path.clone()).or_insert_with(|| Root {
            is_directory: file.is_none() || root_path != path,
            path: root_path,
            base: archive.parent().unwrap_or(archive).into(),
            entries: Vec::new(),
        });
        root.entries.extend(file);
    }
    roots.into_values().collect()
}

impl Root {
    fn from_disk(path: &Path) -> Root {
        Root {
            path: path.into(),
            is_directory: path.is_dir(),
            base: path.ancestors().nth(2).unwrap_or("".as_ref()).into(),
            entries: walk::list_files(path, LinkPolicy::StayInsideRoot),
        }
    }

    fn count_children_with_sources(&self) -> usize {
        let paths = self.entries.iter().map(|entry| &entry.path);
        let sources = paths.filter(|path| table::detect_language(path).is_some() || is_zip(path));
        sources.filter_map(|path| find_child(&self.path, path)).unique().count()
    }

    /// Returns each entry of this directory as a root of its own.
    fn split(self) -> Result<Vec<Root>> {
        if self.path.is_dir() {
            return list_directory(&self.path);
        }
        let children =
            self.entries.into_iter().into_group_map_by(|entry| find_child(&self.path, &entry.path));
        let roots = children.into_iter().filter_map(|(path, entries)| {
            let is_directory = path.as_ref() != Some(&entries[0].path);
            Some(Root { path: path?, is_directory, base: self.base.clone(), entries })
        });
        Ok(roots.collect())
    }

    /// Classifies the files of this root, with each zip archive replaced by its entries.
    pub fn read_files(
        &self,
        problems: &[&dyn Problem],
        extractor: &mut Extractor,
        quota: &mut Quota,
    ) -> Vec<SubmittedFile> {
        let mut files = Vec::new();
        let mut pending = self.entries.iter().map(|entry| (entry.clone(), 0)).collect_vec();
        while let Some((WalkEntry { path, location }, depth)) = pending.pop() {
            let (path, kind, location) = match (self.find_generated(&path, problems), location) {
                (Some((ancestor, kind)), _) => (ancestor, kind, None),
                (None, Err(reason)) => (path, FileKind::Unreadable(reason), None),
                (None, Ok(location)) if is_zip(&path) => {
                    let contents = match depth {
                        ..MAX_ARCHIVE_DEPTH => extractor.extract(&path, &location, quota),
                        _ => {
                            Err(anyhow!("it is nested more than {MAX_ARCHIVE_DEPTH} archives deep"))
                        }
                    };
                    match contents {
                        Ok(contents) if contents.files.is_empty() => (path, FileKind::Other, None),
                        Ok(contents) => {
                            pending
                                .extend(contents.files.into_iter().map(|file| (file, depth + 1)));
                            continue;
                        }
                        Err(error) => {
                            let reason = format!("cannot open this archive: {error:#}");
                            (path, FileKind::Unreadable(reason), None)
                        }
                    }
                }
                (None, Ok(location)) => {
                    let kind = classify_file(&path, &location);
                    (path, kind, Some(location))
                }
            };
            let (name, problem) = (self.format_name(&path), self.match_problem(&path, problems));
            files.push(SubmittedFile { path, name, kind, problem, location });
        }
        // Each file of a generated directory gave the same entry, so remove the duplicates.
        files.sort_by_cached_key(|file| (walk::to_natural_key(&file.name), file.path.clone()));
        files.dedup_by(|a, b| a.location.is_none() && (&a.path, &a.kind) == (&b.path, &b.kind));
        files
    }

    /// Returns the outermost ancestor of `path`, or `path` itself, that a system or a tool created,
    /// with its kind. A source that names a problem from there downwards is the student's own.
    fn find_generated(
        &self,
        path: &Path,
        problems: &[&dyn Problem],
    ) -> Option<(PathBuf, FileKind)> {
        let find_outermost = |has_name: fn(&_) -> bool| {
            let ancestors =
                path.ancestors().take_while(|ancestor| ancestor.starts_with(&self.path));
            ancestors.filter(|ancestor| ancestor.file_name().is_some_and(has_name)).last()
        };
        if let Some(metadata) = find_outermost(walk::is_metadata_name) {
            return Some((metadata.into(), FileKind::Metadata));
        }
        let tool_path = find_outermost(walk::is_tool_name)?;
        let inner_path = path.strip_prefix(tool_path).ok()?;
        let is_named_source = table::detect_language(inner_path).is_some()
            && walk::match_problem(inner_path, problems) != ProblemMatch::Unknown;
        (!is_named_source).then(|| (tool_path.into(), FileKind::Auxiliary))
    }

    fn match_problem(&self, path: &Path, problems: &[&dyn Problem]) -> ProblemMatch {
        // A title such as `week3-kaktus` is the teacher's, and may cover other problems too.
        let class_path = self.path.parent().unwrap_or(&self.path).trim_prefix(&self.base);
        let mut full_path: PathBuf =
            class_path.iter().filter(|name| is_problem_name(name.as_ref())).collect();
        match find_original_name(&self.path) {
            Some(original_name) => full_path.push(original_name),
            None => full_path.extend(self.path.file_name()),
        }
        full_path.push(path.trim_prefix(&self.path));
        walk::match_problem(&full_path, problems)
    }

    fn format_name(&self, path: &Path) -> String {
        let is_inside_directory = self.is_directory && path != self.path;
        let parent = if is_inside_directory { Some(&*self.path) } else { self.path.parent() };
        escape_name(path.trim_prefix(parent.unwrap_or("".as_ref())))
    }
}
