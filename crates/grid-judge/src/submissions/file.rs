//! Classifies a submitted file by its name and its first bytes.

use crate::files::reader::{open_text, read_at_most};
use crate::files::walk::ProblemMatch;
use crate::language::table;
use crate::text::regex;
use std::path::{Path, PathBuf};

/// The number of bytes that [`classify_file`] reads.
const PREFIX_BYTES: u64 = 1 << 16;

/// The signatures of a script, an ELF executable and a Mach-O executable.
const EXECUTABLE_SIGNATURES: &[&[u8]] = &[b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"];

const UNSUPPORTED_ARCHIVE_EXTENSIONS: &[&str] =
    &["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "zst", "zipx"];

#[rustfmt::skip]
const AUXILIARY_EXTENSIONS: &[&str] = &[
    // Build products.
    "o", "obj", "class", "pyc", "ppu", "pdb", "ilk", "depend",
    // Backups.
    "bak", "old", "orig", "swp", "tmp",
    // Notes, test data and spreadsheets.
    "md", "log", "in", "inp", "ans", "csv", "xls", "xlsx", "ods",
    // Project settings.
    "cbp", "layout", "dev", "win", "sln", "vcxproj", "csproj", "filters", "user", "lpi", "lps", "iml",
    "cfg", "ini", "dsk", "json", "xml", "toml", "lock", "mod",
];

/// One file of a student.
#[derive(Clone, Debug)]
pub struct SubmittedFile {
    /// The path that the teacher sees. For an archive entry it continues the archive's path.
    pub path: PathBuf,
    /// The escaped path relative to the student's directory, which the student sees.
    pub name: String,
    pub kind: FileKind,
    pub problem: ProblemMatch,
    /// The path of the contents on disk. `None` if they cannot or need not be read.
    pub location: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    Source,
    Executable,
    /// A source or an executable that is not graded, because the student has another program.
    Superseded,
    /// A link, an archive or a file that cannot be opened, with the reason.
    Unreadable(String),
    /// A file that may contain a program in a form that cannot be graded, such as a document.
    Other,
    /// A build product, a backup, a note, test data or a tool's directory. It does not identify a
    /// student by itself.
    Auxiliary,
    /// Created by an operating system. It has no effect on any result.
    Metadata,
}

impl SubmittedFile {
    pub fn is_program(&self) -> bool {
        matches!(self.kind, FileKind::Source | FileKind::Executable)
    }

    /// Returns true for a program whose path names no problem, or several.
    pub fn is_unnamed_program(&self) -> bool {
        self.is_program() && self.problem == ProblemMatch::Unknown
    }

    /// Returns true for a program, or an unreadable source, whose path names this problem.
    pub fn is_version_of(&self, problem_index: usize) -> bool {
        let is_unreadable_source = matches!(self.kind, FileKind::Unreadable(_))
            && table::detect_language(&self.path).is_some();
        self.problem == ProblemMatch::Problem(problem_index)
            && (self.is_program() || is_unreadable_source)
    }

    /// Returns the reason why this file has no row in the results.
    pub fn explain_omission(&self) -> &str {
        match &self.kind {
            _ if self.problem == ProblemMatch::Unselected => "it is for another problem",
            FileKind::Source | FileKind::Executable => {
                "its path names no problem, and its test results identify none"
            }
            FileKind::Superseded => "the student has another program",
            FileKind::Unreadable(reason) => reason,
            FileKind::Auxiliary if self.location.is_none() => {
                "it belongs to a tool, and no source in it names a problem"
            }
            FileKind::Other | FileKind::Auxiliary | FileKind::Metadata => "not a program",
        }
    }
}

pub fn get_lowercase_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Classifies the file that is named `path` and stored at `location`.
pub fn classify_file(path: &Path, location: &Path) -> FileKind {
    let extension = &*get_lowercase_extension(path);
    if table::detect_language(path).is_some() {
        return FileKind::Source;
    }
    if AUXILIARY_EXTENSIONS.contains(&extension) || path.to_string_lossy().ends_with('~') {
        return FileKind::Auxiliary;
    }
    if UNSUPPORTED_ARCHIVE_EXTENSIONS.contains(&extension) {
        return FileKind::Unreadable("only zip archives can be opened; extract this one".into());
    }
    let text = open_text(location);
    let prefix = match text.and_then(|text| read_at_most(text, PREFIX_BYTES)) {
        Ok(prefix) => prefix,
        Err(error) => return FileKind::Unreadable(format!("cannot read it: {error}")),
    };
    // The mode bits are unreliable: on a FAT file system every file is executable.
    if EXECUTABLE_SIGNATURES.iter().any(|signature| prefix.starts_with(signature)) {
        return FileKind::Executable;
    }
    match extension {
        // Test data, since an `a.out` has a signature.
        "out" => FileKind::Auxiliary,
        "txt" | "" if !prefix.contains(&0) && !looks_like_code(&prefix) => FileKind::Auxiliary,
        _ => FileKind::Other,
    }
}

/// Returns true if `text` has a function call, or a line that ends with `;` or a brace.
fn looks_like_code(text: &[u8]) -> bool {
    regex!(r"(?m)\w\(.*\)|[;{}]\s*$").is_match(&String::from_utf8_lossy(text))
}
