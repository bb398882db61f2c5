//! Opens the input and output of a binary for high throughput.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

/// Opens `path`, or standard input if it is `None`. Also returns whether it is a terminal.
pub(crate) fn open_input(path: Option<&Path>) -> io::Result<(Box<dyn Read>, bool)> {
    let Some(path) = path else {
        return Ok((Box::new(open_unbuffered(io::stdin())?), io::stdin().is_terminal()));
    };
    let file = File::open(path)?;
    let is_terminal = file.is_terminal();
    Ok((Box::new(file), is_terminal))
}

pub(crate) fn open_output() -> io::Result<impl Write> {
    open_unbuffered(io::stdout())
}

/// Duplicates a standard stream to bypass Rust's line buffer, which splits each write at its last
/// line feed.
#[cfg(unix)]
fn open_unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    // A larger pipe buffer reduces context switches. The call fails harmlessly on other file types.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&stream, 1 << 20);
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Windows needs Rust's stream, which converts text for the console.
#[cfg(not(unix))]
fn open_unbuffered<S>(stream: S) -> io::Result<S> {
    Ok(stream)
}
