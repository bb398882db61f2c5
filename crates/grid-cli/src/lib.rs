//! Shared code of the solver binaries: arguments, decoding, rendering, errors and exit statuses.
//!
//! ```no_run
//! use grid_cli::command::Command;
//! use grid_core::reader::Limits;
//! use std::process::ExitCode;
//!
//! fn main() -> ExitCode {
//!     let arguments = Command::new("area", "1.0", "Multiply two sides", "Input: `2 3`").parse();
//!     arguments.run(|console| {
//!         let size = console.reader.required_size(Limits::sides(100, 100))?;
//!         console.output.line(size.height * size.width)
//!     })
//! }
//! ```

pub mod command;
pub mod console;
pub mod memory;
pub mod render;
mod streams;
#[cfg(feature = "testing")]
pub mod testing;
pub mod text;
