//! Renders boards in the game's colours, for `--show`.

use crate::board::LIMITS;
use crate::counts;
use crate::solver::{for_each_band, write_counts};
use grid_cli::render::{AnsiColor, Canvas, Color, Glyph, Style};
use grid_core::blocks;
use grid_core::error::Error;
use grid_core::grid::Grid;
use grid_core::reader::Reader;

/// The counts from 0 to 8 in the game's colours, then a mine.
static GLYPHS: [Glyph; 10] = [
    Glyph::new('0', Style::new().dimmed()),
    Glyph::new('1', AnsiColor::BrightBlue.on_default()),
    Glyph::new('2', AnsiColor::Green.on_default()),
    Glyph::new('3', AnsiColor::BrightRed.on_default()),
    Glyph::new('4', AnsiColor::Blue.on_default()),
    Glyph::new('5', AnsiColor::Red.on_default()),
    Glyph::new('6', AnsiColor::Cyan.on_default()),
    // The game uses black, which is invisible on a dark terminal.
    Glyph::new('7', Style::new().bold()),
    Glyph::new('8', AnsiColor::BrightBlack.on_default()),
    Glyph::new(
        '*',
        AnsiColor::BrightWhite.on_default().bg_color(Some(Color::Ansi(AnsiColor::Red))),
    ),
];

/// Renders every board of the input under a numbered heading.
pub fn render_boards(reader: &mut Reader, canvas: &mut Canvas) -> Result<(), Error> {
    let (mut band, mut text) = (Grid::default(), Vec::new());
    let mut board_number = 0u64;
    while let Some(size) = reader.next_size(LIMITS)? {
        board_number += 1;
        let separator = if board_number > 1 { "\n" } else { "" };
        // Deferred until the first band is parsed, so that an invalid board gets no heading.
        let mut heading = Some(format!("{separator}Board {board_number}"));
        for_each_band(reader, size, &mut band, |band, rows| {
            heading.take().map_or(Ok(()), |heading| canvas.write_caption(heading))?;
            text.resize(blocks::get_target_length(band.size()), 0);
            let length = write_counts(&mut text, band, rows);
            text[..length].chunks(size.width + 1).try_for_each(|line| {
                canvas.write_row(
                    line[..size.width].iter().map(|&cell| get_glyph(counts::parse_count(cell))),
                )
            })
        })?;
    }
    canvas.write_legend(&[
        (*get_glyph(None), "mine"),
        (*get_glyph(Some(2)), "the number of mines around the cell"),
    ])
}

fn get_glyph(count: Option<u8>) -> &'static Glyph {
    &GLYPHS[usize::from(count.unwrap_or(9))]
}
