//! Input and I/O errors.

use std::{fmt, io};

/// The result of reading a case or writing an answer.
pub type Result<T, E = Error> = ::std::result::Result<T, E>;

/// A position in the input. `line` and `column` are 1-based, as in an editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// LF, CRLF and CR each end a line.
    pub line: u64,
    /// Counted in characters, not bytes.
    pub column: u64,
}

/// An error that stops a solver before the end of its input.
#[derive(Debug)]
pub enum Error {
    /// The input is malformed, too large or has no answer. Holds the position and the message.
    Input(Position, String),
    /// The input could not be read.
    Read(io::Error),
    /// The answer could not be written.
    Write(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Input(position, message) => {
                write!(f, "{}:{}: {}", position.line, position.column, message)
            }
            Error::Read(cause) => write!(f, "cannot read the input: {}", cause),
            Error::Write(cause) => write!(f, "cannot write the answer: {}", cause),
        }
    }
}

impl ::std::error::Error for Error {}
