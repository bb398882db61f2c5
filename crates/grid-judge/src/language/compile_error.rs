//! The output of a compiler that rejected a source.

use crate::text::{format_excerpt, regex};
use itertools::{Itertools, chain};
use std::fmt;

const MAX_SHOWN_LINES: usize = 16;

/// Substrings of a compiler's first error, and the cause that each indicates.
const KNOWN_CAUSES: &[(&[&str], &str)] = &[
    (
        &["conio.h", "getch'", "getch’"],
        "judges have no `conio.h`; remove it, with `getch()` and `clrscr()`",
    ),
    (
        &["windows.h", "stdafx.h", "pch.h"],
        "judges run Linux, and have no headers of Windows or Visual Studio",
    ),
    (&["relocation truncated"], "its global arrays exceed 2 GB, far above the memory limit"),
];

/// An error in the source, as opposed to a failure of the host.
#[derive(Debug)]
pub struct CompileError {
    pub(crate) compiler_output: String,
    /// See `Language::compiler_note`.
    pub(crate) compiler_note: Option<&'static str>,
    /// The line number and value of a character that looks like a space, if replacing all such
    /// characters removes the first error.
    pub unicode_space: Option<(usize, char)>,
}

impl CompileError {
    pub(crate) fn count_errors(&self) -> usize {
        self.compiler_output.lines().filter(|line| is_error_line(line)).count()
    }

    /// Returns true for errors that no other standard can fix, such as a missing header or brace.
    pub(crate) fn is_independent_of_standard(&self) -> bool {
        let pattern = regex!(
            "fatal error|undefined ref|cannot find -?l|relocation|stray|unclosed|expected (.,. or )?.[;}]"
        );
        self.count_errors() == 0 || pattern.is_match(&self.get_first_error())
    }

    pub(crate) fn get_first_error(&self) -> String {
        let mut lines = self.compiler_output.lines();
        let line = lines.clone().find(|line| is_error_line(line)).or(lines.next());
        format_excerpt(line.unwrap_or_default().trim().as_bytes(), 0, 160)
    }

    /// Returns the first error, the cause and the note on one line.
    pub(crate) fn summarize(&self) -> String {
        chain!([self.get_first_error()], self.find_cause(), self.compiler_note.map(Into::into))
            .join("; ")
    }

    fn find_cause(&self) -> Option<String> {
        if let Some((line_number, character)) = self.unicode_space {
            let name =
                if character == '\u{a0}' { "a no-break space" } else { "an invisible character" };
            return Some(format!(
                "line {line_number} has {name} (U+{:04X}), as text copied from a web page often \
                 does; replace each with an ordinary space",
                u32::from(character)
            ));
        }
        let first_error = self.get_first_error();
        let matches = |needles: &[&str]| needles.iter().any(|needle| first_error.contains(needle));
        KNOWN_CAUSES.iter().find(|(needles, _)| matches(needles)).map(|&(_, cause)| cause.into())
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Leading warnings are skipped, so that the errors are among the lines shown.
        let iter_lines = || self.compiler_output.lines().filter(|line| !line.trim().is_empty());
        let has_warnings = self.compiler_output.contains("arning: ");
        let first_index =
            iter_lines().position(is_error_line).filter(|_| has_warnings).unwrap_or(0);
        let mut shown = (iter_lines().skip(first_index).take(MAX_SHOWN_LINES))
            .map(|line| format_excerpt(line.replace('\t', " ").as_bytes(), 0, 200));
        write!(f, "the compiler's output is:\n{}", shown.join("\n"))?;
        self.find_cause().map_or(Ok(()), |cause| write!(f, "\ncause: {cause}"))?;
        self.compiler_note.map_or(Ok(()), |note| write!(f, "\nnote: {note}"))
    }
}

impl std::error::Error for CompileError {}

fn is_error_line(line: &str) -> bool {
    regex!(r"(?:error|Error|Fatal)(?: CS\d+|\[\w+\])?: |undefined reference|cannot find -?l|relocation trunc|\.go:\d+:").is_match(line)
}
