//! A source file as an online judge receives it: alone, and as UTF-8 text.

use super::table::{self, Language};
use crate::files::reader::{open_text, read_at_most};
use crate::sandbox::limits::MEGABYTE;
use crate::text::format_path;
use anyhow::{Context, Result};
use grid_core::submission::source_size;
use std::path::{Path, PathBuf};

/// A longer file is truncated. This is far above any judge's limit.
const MAX_READ_BYTES: u64 = 16 * MEGABYTE;

/// The text of a program, with its language.
#[derive(Clone)]
pub struct Source {
    /// The name that reports use.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) language: &'static Language,
    /// Invalid UTF-8, as in a comment saved in a local code page, is replaced.
    pub(crate) text: String,
    /// The name under which it is compiled, and which compilers and runtimes print.
    pub(crate) file_name: String,
    /// In bytes, as a judge counts them.
    pub(crate) size: usize,
}

impl Source {
    pub(crate) fn read(path: &Path, language: &'static Language) -> Result<Source> {
        let bytes = open_text(path)
            .and_then(|reader| read_at_most(reader, MAX_READ_BYTES))
            .with_context(|| format!("cannot read {}", format_path(path)))?;
        Ok(Source::new(path, language, &bytes))
    }

    pub(crate) fn new(path: &Path, language: &'static Language, bytes: &[u8]) -> Source {
        // Old editors end a file with Ctrl-Z, which compilers reject.
        let text = String::from_utf8_lossy(bytes).trim_end_matches('\x1a').to_owned();
        let file_name = (language.choose_file_name)(&text);
        let (name, size) = (format_path(path), source_size(bytes));
        Source { name, path: path.into(), language, text, file_name, size }
    }

    /// The extension `.C` means C++ on Unix, but C on Windows. Returns `None` for any other.
    pub(crate) fn reinterpret_as_c(&self) -> Option<Source> {
        let language = table::find_by_extension("c")?;
        let file_name = (language.choose_file_name)(&self.text);
        (self.path.extension()? == "C").then(|| Source { language, file_name, ..self.clone() })
    }
}
