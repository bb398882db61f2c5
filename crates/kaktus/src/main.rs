//! The `kaktus` command.

use grid_cli::command::Command;
use grid_cli::console::Console;
use grid_cli::memory::ExitOnOomAllocator;
use grid_cli::render::{Canvas, get_terminal_width};
use kaktus::{Map, Rule};
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: ExitOnOomAllocator = ExitOnOomAllocator;

const ABOUT: &str = "KAKTUS: get home ahead of a flood";

const FORMAT_HELP: &str = "\
Input: one map, `rows columns` and then its rows: `.` is dry land, `*` water, `X`
rock, `S` the walker and `D` her home. It may have 2^30 cells, 1,000,000 to a side.
Each minute she steps to an adjacent cell, and the water floods all adjacent land.

Output: the fewest minutes in which she can get home, or KAKTUS if she cannot.

Example:
  $ echo '2 4  S..D  XX.*' | kaktus
  KAKTUS
  $ echo '2 4  *S..  X..D' | kaktus
  3";

const RULES: &[(&str, Rule, &str)] = &[
    (
        "water-first",
        Rule::WaterFirst,
        "She may not step onto a cell in the minute that it floods (the judge's rule)",
    ),
    ("walker-first", Rule::WalkerFirst, "She may step onto it, and walks on from it"),
];

fn main() -> ExitCode {
    let arguments = Command::new("kaktus", env!("CARGO_PKG_VERSION"), ABOUT, FORMAT_HELP)
        .with_choice("rule", "RULE", RULES, "Who gets a cell that both reach in the same minute")
        .parse();
    let rule: Rule = arguments.get("rule");
    arguments.run(|Console { reader, output, is_interactive, show }| {
        let map = Map::read(reader)?;
        // Extra rows mean that the declared size is wrong, so the answer could be wrong too.
        if !*is_interactive {
            reader.expect_no_more_cases()?;
        }
        match *show {
            Some(colour) => {
                let mut canvas = Canvas::new(output, colour).with_max_width(get_terminal_width());
                kaktus::render::render_answer(&map, rule, &mut canvas)
            }
            None => output.line(kaktus::solve(map, rule)),
        }
    })
}
