//! A precompiled `bits/stdc++.h`, shared by a class. Parsing that header is most of the compile time
//! of a C++ program.
//!
//! It changes no verdict and no message. It is used only where the `#include` comes first, so that
//! no macro can affect it, and a source that fails to compile with it is compiled again without.

use super::source::Source;
use super::table;
use crate::sandbox::runner::Runner;
use crate::text::regex;
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// Precompiling takes about as long as it saves on this many sources.
pub const MIN_SOURCES: usize = 4;

/// The header takes 100 to 200 MB of disk space, and the programs need the rest.
pub const MIN_FREE_BYTES: u64 = 1 << 30;

const FILE_NAME: &str = "standard-library.h";

/// Returns true if only whitespace and comments precede the `#include` in `source`.
pub fn starts_with_include(source: &Source) -> bool {
    // A backslash in a comment may splice the next line into it.
    let prologue = regex!(
        r"^(\s|//[^\\\r\n]*\r?\n|/\*([^\\*]|\*+[^\\*/])*\*+/)*#[ \t]*include[ \t]*<bits/stdc\+\+\.h>"
    );
    source.language.name == "C++" && prologue.is_match(&source.text)
}

/// Returns the source to precompile. The compiler recognises a header by its extension.
pub fn create_source() -> Result<Source> {
    let language = table::find_by_extension("cpp").context("the language table lacks C++")?;
    let source = Source::new(FILE_NAME.as_ref(), language, b"#include <bits/stdc++.h>\n");
    Ok(Source { file_name: FILE_NAME.into(), ..source })
}

/// The header for one set of compiler flags.
#[derive(Default)]
pub struct PrecompiledHeader {
    is_started: AtomicBool,
    /// Owns the directory of the finished header.
    runner: OnceLock<Runner>,
}

impl PrecompiledHeader {
    /// Returns the path to include. The first caller compiles it; until then, others get `None`.
    pub fn get_or_compile(&self, compile: impl FnOnce() -> Result<Runner>) -> Option<PathBuf> {
        if !self.is_started.swap(true, Ordering::Relaxed) {
            let runner = compile().ok()?;
            let directory = runner.work_directory();
            std::fs::rename(directory.join("main"), directory.join(format!("{FILE_NAME}.gch")))
                .ok()?;
            self.runner.set(runner).ok()?;
        }
        Some(self.runner.get()?.work_directory().join(FILE_NAME))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allows_only_whitespace_and_comments_before_include() {
        let allows = |prologue: &str| {
            let text = format!("{prologue}#include <bits/stdc++.h>\n");
            starts_with_include(&Source { text, ..create_source().unwrap() })
        };
        for prologue in ["", "\r\n // An\r\n", "/** a\n * b */"] {
            assert!(allows(prologue), "{prologue:?}");
        }
        for prologue in ["#define int long\n", "// a \\\n", "// ", "/* */ int n; /* */\n"] {
            assert!(!allows(prologue), "{prologue:?}");
        }
    }
}
