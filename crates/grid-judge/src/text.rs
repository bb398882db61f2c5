//! Formatting values for a terminal, and printing them.

use grid_cli::text::escape_control_characters;
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use std::ffi::OsStr;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;
use tabwriter::TabWriter;

/// `println!` that does not panic. See [`take_write_error`].
macro_rules! print_line {
    ($($arguments:tt)*) => { $crate::text::write_line(format_args!($($arguments)*)) };
}
pub(crate) use print_line;

/// A regular expression that is compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is a valid literal")
        });
        &*REGEX
    }};
}
pub(crate) use regex;

static WRITE_ERROR: Mutex<Option<io::Error>> = Mutex::new(None);

pub(crate) fn write_line(line: fmt::Arguments) {
    if let Err(error) = writeln!(anstream::stdout(), "{line}")
        && error.kind() != io::ErrorKind::BrokenPipe
        && let Ok(mut first_error) = WRITE_ERROR.lock()
    {
        first_error.get_or_insert(error);
    }
}

/// Returns the first error of [`print_line!`], other than a closed pipe. The command continues
/// after one, so that it still saves its results when the terminal has closed.
pub(crate) fn take_write_error() -> Option<io::Error> {
    WRITE_ERROR.lock().ok()?.take()
}

/// Aligns the tab-separated fields of `lines` in columns.
pub(crate) fn format_table(lines: impl IntoIterator<Item = String>) -> String {
    let mut writer = TabWriter::new(Vec::new()).minwidth(0).ansi(true);
    for line in lines {
        writeln!(writer, "{line}").expect("writing to a `Vec` cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to a `Vec` cannot fail");
    String::from_utf8_lossy(&bytes).lines().map(str::trim_end).join("\n")
}

/// Escapes up to `width` characters of `line` from index `start`; `…` marks an omission.
pub(crate) fn format_excerpt(line: &[u8], start: usize, width: usize) -> String {
    let fragments = line.utf8_chunks().flat_map(|chunk| {
        let valid = chunk
            .valid()
            .chars()
            .map(|character| escape_control_characters(&character.to_string()));
        valid.chain(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")))
    });
    let mut excerpt = String::from(if start > 0 && !line.is_empty() { "…" } else { "" });
    for fragment in fragments.skip(start) {
        if excerpt.chars().count() + fragment.chars().count() > width {
            return excerpt + "…";
        }
        excerpt += &fragment;
    }
    excerpt
}

/// Formats `path` relative to the current directory, if it is inside it.
pub(crate) fn format_path(path: &Path) -> String {
    let current_directory = std::env::current_dir().unwrap_or_default();
    escape_name(path.trim_prefix(current_directory))
}

/// Escapes control characters and invalid UTF-8 in `name`. Distinct names stay distinct.
pub(crate) fn escape_name(name: impl AsRef<OsStr>) -> String {
    let fragments = name.as_ref().as_encoded_bytes().utf8_chunks().map(|chunk| {
        let valid = chunk.valid().replace('\\', r"\\");
        format!("{}{}", escape_control_characters(&valid), chunk.invalid().escape_ascii())
    });
    fragments.collect()
}

/// Quotes `argument` for a POSIX shell, or for bash if it has control characters.
pub(crate) fn quote_for_shell(argument: &OsStr) -> String {
    let plain = argument.to_str().filter(|argument| !argument.contains(char::is_control));
    match plain.and_then(|argument| shlex::try_quote(argument).ok()) {
        Some(quoted) => quoted.into_owned(),
        None => format!("$'{}'", argument.as_encoded_bytes().escape_ascii()),
    }
}

/// Formats as "1 test" or "2 tests".
pub(crate) fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Formats with about three significant digits, as "12.5 ms".
pub fn format_milliseconds(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1e3;
    let decimals = if milliseconds < 10.0 { 2 } else { usize::from(milliseconds < 100.0) };
    format!("{milliseconds:.decimals$} ms")
}

/// Formats as "1.5 MB".
pub fn format_megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / f64::from(1 << 20))
}

/// The bar is drawn on standard error if that is a terminal, and is cleared when dropped.
pub fn create_progress_bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is a valid literal");
    ProgressBar::new(length).with_style(style)
}

/// A progress indicator that counts runs, for work of unknown length.
pub(crate) fn create_spinner(message: &'static str) -> ProgressBar {
    let bar = create_progress_bar(0, "{spinner} {elapsed}  {human_pos} runs  {msg}")
        .with_message(message);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}
