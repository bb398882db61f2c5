//! The whitespace between two rows. A file repeats it, so one `u64` comparison matches it.

use crate::vector;

/// Up to seven bytes of spaces, tabs and line terminators.
pub(crate) struct RowSeparator {
    pub length: usize,
    pub line_count: usize,
    /// The separator is the low `length` bytes.
    bytes: u64,
}

impl RowSeparator {
    /// Parses the whitespace at the start of `text`, which must end with a chunk of padding.
    #[inline(always)]
    pub fn parse(text: &[u8]) -> RowSeparator {
        let (mut length, mut line_count) = (0, 0);
        let bytes = vector::load_word(text);
        while length < 7 {
            match text[length] {
                b'\r' if text[length + 1] == b'\n' => {}
                b'\n' | b'\r' => line_count += 1,
                b' ' | b'\t' => {}
                _ => break,
            }
            length += 1;
        }
        RowSeparator { length, line_count, bytes }
    }

    /// Returns true if `text` starts with this separator.
    #[inline(always)]
    pub fn is_prefix_of(&self, text: &[u8]) -> bool {
        (vector::load_word(text) ^ self.bytes) & ((1 << (8 * self.length)) - 1) == 0
    }
}
