//! The `fuku11g` command.

use fuku11g::Budget;
use fuku11g::cli::{batch, render};
use grid_cli::command::Command;
use grid_cli::console::Console;
use grid_cli::memory::ExitOnOomAllocator;
use grid_cli::render::{Canvas, get_terminal_width};
use std::num::NonZeroU32;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: ExitOnOomAllocator = ExitOnOomAllocator;

const ABOUT: &str = "FUKU11G: the fewest treasures that fit a map's digits";

const FORMAT: &str = "\
Input: maps, ended by `0 0`. A map is `rows columns`, up to 256 each, then its rows:
`.` is water, `*` is land, and a digit is land with that many treasures in the 3x3
block around it, its own cell included. A land cell holds at most one treasure.

Output: for each map, the fewest treasures that fit its digits.

Example:
  $ echo '2 4  1*2*  ..**  0 0' | fuku11g
  2";

fn main() -> ExitCode {
    let arguments = Command::new("fuku11g", env!("CARGO_PKG_VERSION"), ABOUT, FORMAT)
        .with_option::<NonZeroU32>(
            "budget",
            "N",
            "1",
            "Allow each map N times the work before it is refused",
        )
        .parse();
    let multiplier = arguments.get::<NonZeroU32>("budget").get();
    let budget = Budget(Budget::default().0.saturating_mul(multiplier.into()));
    arguments.run(|Console { reader, output, is_interactive, show }| match *show {
        Some(colour) => {
            let mut canvas = Canvas::new(output, colour).with_max_width(get_terminal_width());
            render::render_maps_with_budget(budget, reader, &mut canvas)
        }
        None if *is_interactive => batch::answer_interactively(budget, reader, output),
        None => batch::answer_with_budget(budget, reader, output),
    })
}
