//! Terminal rendering of a grid: one line for each row, then a legend.

pub use anstyle::{AnsiColor, Color, Style};
use grid_core::error::Result;
use grid_core::output::Output;
use std::borrow::Borrow;
use std::io::{self, Cursor, Write};

/// Whether rendered output uses colour. The text must be complete without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// With ANSI escape codes.
    On,
    /// Plain text.
    Off,
}

/// The text and style of one cell.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    /// UTF-8, padded with spaces to a fixed length so that it is copied with one store.
    text: [u8; TEXT_BYTES],
    length: u8,
    is_framed: bool,
    style: Style,
}

const TEXT_BYTES: usize = 16;

/// An upper bound on a glyph's text plus the escape codes of any style.
const MAX_GLYPH_BYTES: usize = 160;

impl Glyph {
    /// Creates a glyph of one character. In a row, a space separates it from the next.
    #[inline]
    pub const fn new(symbol: char, style: Style) -> Glyph {
        Glyph { text: [b' '; TEXT_BYTES], length: 0, is_framed: false, style }.append(symbol)
    }

    /// Creates a glyph of `symbol` between `left` and `right`. In a row no space follows it, so
    /// adjacent backgrounds are contiguous.
    #[inline]
    pub const fn with_frame(symbol: char, [left, right]: [char; 2], style: Style) -> Glyph {
        Glyph { is_framed: true, ..Glyph::new(left, style).append(symbol).append(right) }
    }

    #[inline]
    const fn append(mut self, symbol: char) -> Glyph {
        let (_, rest) = self.text.split_at_mut(self.length as usize);
        self.length += symbol.encode_utf8(rest).len() as u8;
        self
    }

    /// Writes the glyph and a space at the start of `target`. Returns the length of the glyph.
    #[inline(always)]
    fn write_to(&self, target: &mut [u8], colour: Colour) -> usize {
        if colour == Colour::On && !self.style.is_plain() {
            return self.write_styled(target).expect("the target has `MAX_GLYPH_BYTES`");
        }
        target[..TEXT_BYTES].copy_from_slice(&self.text);
        usize::from(self.length)
    }

    #[inline(never)]
    fn write_styled(self, target: &mut [u8]) -> io::Result<usize> {
        let mut cursor = Cursor::new(target);
        self.style.write_to(&mut cursor)?;
        cursor.write_all(&self.text[..usize::from(self.length)])?;
        self.style.write_reset_to(&mut cursor)?;
        cursor.write_all(b" ")?;
        Ok(cursor.position() as usize - 1)
    }
}

/// Returns the terminal's width in columns, or `None` if standard output is not a terminal.
pub fn get_terminal_width() -> Option<usize> {
    terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0))
}

/// Renders captions, rows and a legend to an [`Output`].
pub struct Canvas<'o, 'a> {
    output: &'o mut Output<'a>,
    colour: Colour,
    max_width: Option<usize>,
}

impl<'o, 'a> Canvas<'o, 'a> {
    /// Creates a canvas of unlimited width that writes to `output`.
    pub fn new(output: &'o mut Output<'a>, colour: Colour) -> Self {
        Canvas { output, colour, max_width: None }
    }

    /// Omits the spaces between cells in any row that would otherwise exceed `max_width` columns.
    pub fn with_max_width(self, max_width: Option<usize>) -> Self {
        Canvas { max_width, ..self }
    }

    /// Writes a line of text.
    pub fn write_caption(&mut self, text: impl std::fmt::Display) -> Result<()> {
        self.output.line(text)
    }

    /// Writes one row of a grid.
    #[inline]
    pub fn write_row(
        &mut self,
        glyphs: impl ExactSizeIterator<Item = impl Borrow<Glyph>>,
    ) -> Result<()> {
        let is_spaced = self.max_width.is_none_or(|max_width| 2 * glyphs.len() <= max_width + 1);
        let (mut line, mut length) = (self.output.reserve_bytes(2 * MAX_GLYPH_BYTES), 0);
        for glyph in glyphs {
            let glyph = glyph.borrow();
            if line.len() < length + MAX_GLYPH_BYTES {
                line = self.output.reserve_bytes(2 * length + MAX_GLYPH_BYTES);
            }
            length += glyph.write_to(&mut line[length..], self.colour);
            length += usize::from(is_spaced & !glyph.is_framed);
        }
        length = line[..length].trim_ascii_end().len();
        line[length] = b'\n';
        self.output.commit(length + 1)
    }

    /// Writes an empty line, then one line with each glyph and its meaning.
    pub fn write_legend(&mut self, entries: &[(Glyph, &str)]) -> Result<()> {
        let format_entry = |(glyph, meaning): &(Glyph, &str)| {
            let mut buffer = [0; MAX_GLYPH_BYTES];
            let length = glyph.write_to(&mut buffer, self.colour);
            format!("{} {meaning}", String::from_utf8_lossy(&buffer[..length]))
        };
        let entries: Vec<_> = entries.iter().map(format_entry).collect();
        self.output.line(format_args!("\n{}", entries.join("   ")))
    }
}
