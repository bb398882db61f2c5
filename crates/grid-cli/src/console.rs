//! Runs a solver on the process's input and output, and maps its result to an exit status.

use crate::command::Arguments;
use crate::render::Colour;
use crate::streams;
use crate::text::{decode_text, escape_control_characters};
use anstream::{AutoStream, ColorChoice};
use grid_core::error::{Error, Result};
use grid_core::output::Output;
use grid_core::reader::Reader;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

/// The input, output and display settings of a binary.
pub struct Console<'a> {
    /// The input, decoded.
    pub reader: Reader<'a>,
    /// Standard output.
    pub output: Output<'a>,
    /// True if the input is a terminal, where reading ahead would block and delay an answer.
    pub is_interactive: bool,
    /// The colour mode if `--show` was given.
    pub show: Option<Colour>,
}

impl Console<'_> {
    fn open(path: Option<&Path>, is_show_enabled: bool) -> Result<Self> {
        let (input, is_interactive) = streams::open_input(path).map_err(Error::Read)?;
        let (mut output, colour) =
            if is_show_enabled && AutoStream::choice(&io::stdout()) != ColorChoice::Never {
                (Output::new(AutoStream::auto(io::stdout())), Colour::On)
            } else {
                (Output::new(streams::open_output().map_err(Error::Write)?), Colour::Off)
            };
        if is_interactive {
            output.disable_buffering();
        }
        Ok(Console {
            reader: Reader::new(decode_text(input)),
            output,
            is_interactive,
            show: is_show_enabled.then_some(colour),
        })
    }
}

impl Arguments {
    /// Runs `answer`, which must read all cases, and returns the exit status.
    ///
    /// Output is flushed before any error is reported. Unless the input is interactive, anything but
    /// whitespace after the terminator `0 0` is an error.
    pub fn run(&self, answer: impl FnOnce(&mut Console) -> Result<()>) -> ExitCode {
        let path = self.get_input_path();
        let result = Console::open(path, self.is_show_enabled()).and_then(|mut console| {
            let result = answer(&mut console);
            console.output.flush().and(result)?;
            if console.is_interactive { Ok(()) } else { console.reader.expect_only_whitespace() }
        });
        let format_path =
            || escape_control_characters(&path.map_or("<stdin>".into(), Path::to_string_lossy));
        let message = match result {
            Ok(()) => return ExitCode::SUCCESS,
            Err(Error::Write(cause)) if cause.kind() == ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Err(error @ Error::Input(..)) => format!("{}:{error}", format_path()),
            Err(error @ Error::Read(_)) => format!("{}: {error}", format_path()),
            Err(error @ Error::Write(_)) => error.to_string(),
        };
        // If standard error is closed too, only the exit status reports the failure.
        let _ = writeln!(io::stderr(), "error: {message}");
        ExitCode::FAILURE
    }
}
