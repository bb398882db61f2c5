//! The output of `Canvas`.

use anstyle::{Effects, RgbColor};
use grid_cli::render::{AnsiColor, Canvas, Colour, Glyph, Style};
use grid_core::error::Result;
use grid_core::testing::capture_output;
use std::{io, iter};

const DOT: Glyph = Glyph::new('.', Style::new());
const ARROW: Glyph = Glyph::new('→', AnsiColor::Red.on_default());
const FRAMED: Glyph = Glyph::with_frame('1', ['[', ']'], Style::new());

fn render_to_string(
    colour: Colour,
    max_width: Option<usize>,
    draw: impl FnOnce(&mut Canvas) -> Result<()>,
) -> String {
    capture_output(io::empty(), |_, output| {
        draw(&mut Canvas::new(output, colour).with_max_width(max_width))
    })
    .0
}

#[test]
fn emits_escape_codes_only_for_styled_glyphs() {
    let draw = |canvas: &mut Canvas| {
        canvas.write_caption("Title")?;
        canvas.write_row([DOT, ARROW, DOT].iter())?;
        canvas.write_row([FRAMED, FRAMED].iter())?;
        canvas.write_legend(&[(ARROW, "on"), (FRAMED, "one")])
    };
    let plain = "Title\n. → .\n[1][1]\n\n→ on   [1] one\n";
    assert_eq!(render_to_string(Colour::Off, None, draw), plain);
    assert_eq!(render_to_string(Colour::On, None, draw), plain.replace('→', "\x1B[31m→\x1B[0m"));
}

#[test]
fn omits_spaces_when_row_exceeds_max_width() {
    let render_row = |max_width| {
        render_to_string(Colour::Off, Some(max_width), |canvas| canvas.write_row([DOT; 4].iter()))
    };
    assert_eq!([render_row(7), render_row(6)], [". . . .\n", "....\n"]);
}

#[test]
fn renders_empty_row_and_row_of_longest_glyphs() {
    assert_eq!(
        render_to_string(Colour::Off, None, |canvas| canvas.write_row([DOT; 0].iter())),
        "\n"
    );

    let colour = Some(RgbColor(100, 100, 100).into());
    let every_effect = Effects::BOLD
        | Effects::DIMMED
        | Effects::ITALIC
        | Effects::UNDERLINE
        | Effects::DOUBLE_UNDERLINE
        | Effects::CURLY_UNDERLINE
        | Effects::DOTTED_UNDERLINE
        | Effects::DASHED_UNDERLINE
        | Effects::BLINK
        | Effects::INVERT
        | Effects::HIDDEN
        | Effects::STRIKETHROUGH;
    let style =
        Style::new().fg_color(colour).bg_color(colour).underline_color(colour) | every_effect;
    let glyphs = iter::repeat_n(Glyph::new('→', style), 500);
    let expected = vec![format!("{style}→{style:#}"); 500].join(" ") + "\n";
    assert!(render_to_string(Colour::On, None, |canvas| canvas.write_row(glyphs)) == expected);
}
