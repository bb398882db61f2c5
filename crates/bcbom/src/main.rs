//! The `bcbom` command.

use grid_cli::command::Command;
use grid_cli::console::Console;
use grid_cli::memory::ExitOnOomAllocator;
use grid_cli::render::{Canvas, get_terminal_width};
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: ExitOnOomAllocator = ExitOnOomAllocator;

const ABOUT: &str = "BCBOM: count the mines around each empty cell of a minesweeper board";

const FORMAT_HELP: &str = "\
Input: boards, ended by `0 0`. A board is `rows columns`, then its rows: `*` is a
mine and `.` is empty. It may be up to 1,000,000 wide and of any height.

Output: each board, with every `.` replaced by the mines among its 8 neighbours.

Example:
  $ echo '2 4  *...  ..*.  0 0' | bcbom
  *211
  12*1";

fn main() -> ExitCode {
    let arguments = Command::new("bcbom", env!("CARGO_PKG_VERSION"), ABOUT, FORMAT_HELP).parse();
    arguments.run(|Console { reader, output, show, .. }| match *show {
        Some(colour) => {
            let mut canvas = Canvas::new(output, colour).with_max_width(get_terminal_width());
            bcbom::render::render_boards(reader, &mut canvas)
        }
        None => bcbom::answer(reader, output),
    })
}
