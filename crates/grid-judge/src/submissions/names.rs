//! Identifies a student from the name of a file or directory, and orders students' names.

use super::file::get_lowercase_extension;
use crate::files::walk::to_natural_key;
use crate::language::table;
use crate::problem;
use crate::text::{escape_name, regex};
use itertools::{Itertools, chain};
use regex_lite::{Captures, Regex};
use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The names that learning management systems give to downloaded submissions. `id` distinguishes
/// students with the same `name`, and `original` is the student's own file name.
const DOWNLOAD_FORMATS: &[&str] = &[
    // Moodle
    r"^(?<name>.+?)_(?<id>\d+)_assignsubmission_(?<original>.*)",
    // Blackboard. The title and the user name may both contain `_`, so the middle is the `id`.
    r"^[^_]*(?:_(?<id>.*))?_(?<name>[^_]+)_attempt_\d{4}(?:-\d\d){5}(?<original>.*)",
    // Canvas
    r"^(?<name>[^_\sA-Z]+)_(?:LATE_)?(?<id>\d+)_(?:[1-9]\d{3,}_|text\.|link\.)(?<original>.+)",
];

/// Characters that separate a student's name from a problem's name.
const SEPARATORS: [char; 7] = [' ', '_', '-', '–', '.', ',', '+'];

static PROBLEM_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let names = problem::ALL.iter().map(|problem| problem.name()).join("|");
    Regex::new(&format!(r"(?i)\((?:{names})\)|\[(?:{names})\]|{names}")).expect("a valid pattern")
});

/// Two files or directories belong to one student if their keys are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StudentKey {
    /// The absolute path of the class directory.
    class_directory: PathBuf,
    /// Escaped, and in Unicode normalization form C.
    name: String,
    id: Option<String>,
}

impl StudentKey {
    /// Identifies the student who owns `path`, which lies directly in a class directory.
    fn from_path(path: &Path, is_directory: bool) -> StudentKey {
        let path = path::absolute(path).unwrap_or(path.into());
        let class_directory = path.parent().unwrap_or(&path).to_owned();
        let full_name = escape_name(path.file_name().unwrap_or_default()).nfc().collect::<String>();
        if let Some(captures) = match_download_format(&full_name) {
            let id = captures.name("id").map(|id| id.as_str().into());
            return StudentKey { class_directory, name: captures["name"].into(), id };
        }
        let stem = if is_directory { full_name.clone() } else { extract_stem(&path) };
        match remove_problem_names(&stem) {
            // `An/kaktus.cpp`: the class directory is itself a student's directory or archive.
            None => {
                let is_archive = get_lowercase_extension(&class_directory) == "zip";
                StudentKey::from_path(&class_directory, !is_archive)
            }
            // `kaktus/An.cpp` and `bcbom/An.cpp` are in one class.
            Some(name) if is_problem_name(&class_directory) => {
                StudentKey { class_directory: class_directory.with_file_name(""), name, id: None }
            }
            Some(name) => StudentKey { class_directory, name, id: None },
        }
    }

    /// Returns increasingly qualified names for the student: `An`, `An 12`, `10A/An 12`, and so on.
    fn list_display_names(&self) -> Vec<String> {
        let name_with_id = chain!([&self.name], &self.id).join(" ");
        let components = self.class_directory.iter().collect_vec();
        let qualified = (0..components.len()).rev().map(|start| {
            format!("{}/{name_with_id}", escape_name(PathBuf::from_iter(&components[start..])))
        });
        chain!([self.name.clone(), name_with_id.clone()], qualified).unique().collect()
    }
}

/// Returns the key of each path, given whether it is a directory. A name that was combined with a
/// problem's may differ in letter case from its other spellings, as in `AN_BCBOM.c` and `An/`.
pub fn identify_students(paths: &[(&Path, bool)]) -> Vec<StudentKey> {
    let mut keys = paths
        .iter()
        .map(|&(path, is_directory)| StudentKey::from_path(path, is_directory))
        .collect_vec();
    let names_problem =
        |path: &Path| PROBLEM_NAME.is_match(&escape_name(path.file_name().unwrap_or_default()));
    let mut first_spellings = HashMap::new();
    for (key, (path, _)) in
        keys.iter_mut().zip(paths).sorted_by_key(|(_, (path, _))| names_problem(path))
    {
        let folded = StudentKey { name: key.name.to_lowercase(), ..key.clone() };
        let first_spelling = first_spellings.entry(folded).or_insert_with(|| key.name.clone());
        if names_problem(path) {
            key.name.clone_from(first_spelling);
        }
    }
    keys
}

/// Returns true if the last component of `path` consists only of problem names.
pub fn is_problem_name(path: &Path) -> bool {
    remove_problem_names(&escape_name(path.file_name().unwrap_or_default())).is_none()
}

/// Returns the student's own file name, if the file name of `path` has a download format.
pub fn find_original_name(path: &Path) -> Option<String> {
    Some(match_download_format(&path.file_name()?.to_string_lossy())?["original"].into())
}

fn match_download_format(file_name: &str) -> Option<Captures<'_>> {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        DOWNLOAD_FORMATS.iter().map(|format| Regex::new(format).expect("a valid pattern")).collect()
    });
    let captures = PATTERNS.iter().find_map(|pattern| pattern.captures(file_name))?;
    // `kaktus_10_2027_An.cpp` fits Canvas's pattern, but `kaktus` is not a student.
    remove_problem_names(&captures["name"]).map(|_| captures)
}

/// Returns the normalized file name without its extension, or without both in `an.cpp.txt`.
pub fn extract_stem(path: &Path) -> String {
    let mut stem = path.file_stem().unwrap_or_default();
    if get_lowercase_extension(path) == "txt" && table::detect_language(path).is_some() {
        stem = Path::new(stem).file_stem().unwrap_or_default();
    }
    escape_name(stem).nfc().collect()
}

/// Returns `stem` without any problem name and its separators, or `None` if nothing else remains.
fn remove_problem_names(stem: &str) -> Option<String> {
    if !PROBLEM_NAME.is_match(stem) {
        return Some(stem.into());
    }
    let name = PROBLEM_NAME.split(stem).map(|part| part.trim_start_matches(SEPARATORS)).join("");
    // A browser appends ` (1)` to the second copy of a file.
    let name = regex!(r"(.)\(\d\)$").replace(&name, "$1");
    Some(name.trim_end_matches(SEPARATORS).to_owned()).filter(|name| !name.is_empty())
}

/// Returns the shortest name of each student that no other student has. The last resort is the
/// student's path, which is the second item of each pair.
pub fn choose_unique_names(students: &[(&StudentKey, &Path)]) -> Vec<String> {
    let list_names = |(key, path): &(&StudentKey, &Path)| {
        chain!(key.list_display_names(), [escape_name(path)]).unique().collect_vec()
    };
    let candidates = students.iter().map(list_names).collect_vec();
    let counts = candidates.iter().flatten().counts();
    let choose = |names: &Vec<String>| names.iter().find_or_last(|name| counts[name] == 1).cloned();
    candidates.iter().flat_map(choose).collect()
}

/// Returns a sort key for Vietnamese alphabetical order, which agrees with English on `a` to `z`.
/// Letters are compared first, with numbers by value; then tones and other accents; then case.
pub fn to_collation_key(name: &str) -> (String, String, String) {
    let decomposed = to_natural_key(name).to_lowercase().nfd().collect::<String>();
    let (mut letters, mut accents) = (String::new(), String::new());
    for character in decomposed.chars() {
        // A suffix above `z` puts ă, â, đ, ê, ô, ơ and ư after every word with the base letter.
        match character {
            '\u{306}' => letters.push('{'),
            '\u{302}' => letters.push('|'),
            '\u{31b}' => letters.push('}'),
            'đ' => letters.push_str("d{"),
            _ if is_combining_mark(character) => {
                let tone = "\u{300}\u{309}\u{303}\u{301}\u{323}".find(character);
                accents.push(tone.map_or(character, |offset| char::from(b'1' + offset as u8)));
            }
            _ => {
                letters.push(character);
                accents.push('0');
            }
        }
    }
    (letters, accents, name.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identify(path: &str) -> (String, Option<String>) {
        let key = StudentKey::from_path(path.as_ref(), path.ends_with('/'));
        (key.name, key.id)
    }

    #[test]
    fn download_formats_give_a_name_and_an_id() {
        for (path, name, id) in [
            ("Lê, An_123_assignsubmission_file_/", "Lê, An", Some("123")),
            ("An_7_assignsubmission_onlinetext_onlinetext.html", "An", Some("7")),
            ("lean_101_5001_bai_1.cpp", "lean", Some("101")),
            ("lean_LATE_102_5003_kaktus-1.cpp", "lean", Some("102")),
            ("lean_103_text.html", "lean", Some("103")),
            ("Lab_3_s001_attempt_2027-01-04-09-15-00_my_bcbom.cpp", "s001", Some("3")),
            ("Lab 3_s001_attempt_2027-01-04-09-15-00.txt", "s001", None),
        ] {
            assert_eq!(identify(path), (name.into(), id.map(Into::into)), "{path}");
        }
    }

    #[test]
    fn other_names_lose_the_extension_and_the_problem() {
        for (path, expected) in [
            ("An 1 - BCBOM.cpp", "An 1"),
            ("kaktus - An 1.cpp.txt", "An 1"),
            ("[Kaktus] An.zip", "An"),
            ("An (fuku11g).c++", "An"),
            ("An - kaktus (1).cpp", "An"),
            ("An (1).cpp", "An (1)"),
            ("10A_kaktus_An.py", "10A_An"),
            ("kaktus_10_2027_An.cpp", "10_2027_An"),
            ("le.an.txt", "le.an"),
            ("le.an kaktus/", "le.an"),
            ("sv_2027_001_kaktus.c", "sv_2027_001"),
            ("kaktus - An (1001).c", "An (1001)"),
            ("Le\u{302}/", "Lê"),
            ("Le\u{302}_bcbom.c", "Lê"),
            ("An/kaktus.cpp", "An"),
            ("An.zip/KAKTUS/", "An"),
        ] {
            assert_eq!(identify(path), (expected.into(), None), "{path}");
        }
    }

    #[test]
    fn sorts_in_vietnamese_alphabetical_order() {
        let expected = [
            "An", "an", "Ánh", "Ăn", "Ân", "Bình", "Dũng", "Dương", "Đạt", "Em", "Ha", "Hà", "Hả",
            "Hã", "Há", "Hạ", "Hà An", "Hai", "hs 2", "hs 10", "Oanh", "Ông", "Ơn", "Uyên", "Ưng",
        ];
        let sorted = expected.iter().rev().sorted_by_key(|name| to_collation_key(name));
        assert_eq!(sorted.copied().collect_vec(), expected);
    }
}
