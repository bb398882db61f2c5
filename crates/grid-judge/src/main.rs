//! The `grid-judge` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    grid_judge::cli::main()
}
