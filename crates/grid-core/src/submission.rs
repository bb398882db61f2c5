//! The entry point and the size limit of a single-file submission.

use crate::error::Result;
use crate::output::Output;
use crate::reader::Reader;
use std::io;

/// The judges' source limit, as measured by [`source_size`].
pub const MAX_SOURCE_BYTES: usize = 50_000;

/// Returns the length of `source` with CRLF line terminators, which is how a browser submits a form.
///
/// ```
/// use grid_core::submission::source_size;
///
/// assert_eq!(source_size(b"a\nb\n"), 6);
/// assert_eq!(source_size(b"a\r\nb\r\n"), 6);
/// assert_eq!(source_size(b"\na\r\n\nb"), 8);
/// ```
pub fn source_size(source: &[u8]) -> usize {
    let ends_with_bare_lf = |line: &&[u8]| line.ends_with(b"\n") && !line.ends_with(b"\r\n");
    source.len() + source.split_inclusive(|&byte| byte == b'\n').filter(ends_with_bare_lf).count()
}

/// Runs `answer` from standard input to standard output.
///
/// An error is printed, but the exit status stays 0: trailing bytes after a judge's last case must
/// not turn correct answers into a runtime error.
pub fn submit(answer: fn(&mut Reader<'_>, &mut Output<'_>) -> Result<()>) {
    let mut output = Output::new(io::stdout());
    let result = answer(&mut Reader::new(io::stdin()), &mut output);
    if let Err(error) = output.flush().and(result) {
        eprintln!("{}", error);
    }
}
