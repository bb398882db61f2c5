//! The checker: compares the tokens of two outputs, and locates their first mismatch.

use crate::text::format_excerpt;
use itertools::{EitherOrBoth, Itertools};
use std::fmt;

/// Splits `output` at whitespace. Only these tokens are compared.
pub(crate) fn split_tokens(output: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    output.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// Splits `output` into lines, without trailing whitespace or trailing empty lines.
pub(crate) fn split_trimmed_lines(output: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let lines = output.trim_ascii_end().split_inclusive(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii_end)
}

/// The first position where two outputs differ. Lines and columns are zero-based.
#[derive(Clone)]
pub struct Mismatch {
    /// In the expected output.
    pub line: usize,
    pub(crate) actual_line: usize,
    pub(crate) column: usize,
    expected: Option<Vec<u8>>,
    actual: Option<Vec<u8>>,
}

impl Mismatch {
    /// Returns `None` if `expected` and `actual` have the same tokens.
    pub fn find(expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        if expected == actual {
            return None;
        }
        let (index, _) = find_first_unequal(split_tokens(expected), split_tokens(actual))?;
        Some(Mismatch::new(locate_token(expected, index), locate_token(actual, index)))
    }

    fn new(
        (line, expected): (usize, Option<&[u8]>),
        (actual_line, actual): (usize, Option<&[u8]>),
    ) -> Mismatch {
        let pairs = expected.unwrap_or_default().iter().zip(actual.unwrap_or_default());
        let column = pairs.take_while(|(expected, actual)| expected == actual).count();
        let (expected, actual) = (expected.map(Vec::from), actual.map(Vec::from));
        Mismatch { line, actual_line, column, expected, actual }
    }

    /// Returns true if the actual tokens are a proper prefix of the expected ones.
    pub(crate) fn is_premature_end(&self) -> bool {
        self.actual.is_none()
    }

    /// Returns the column from which an excerpt of `width` characters shows the mismatch.
    pub(crate) fn choose_first_column(&self, width: usize) -> usize {
        if self.column + 2 < width { 0 } else { self.column.saturating_sub(width / 2) }
    }

    /// Formats the two lines as `expected …, found …`.
    pub(crate) fn format_values(&self) -> String {
        const WIDTH: usize = 24;
        let quote = |line: &Option<Vec<u8>>| match line.as_deref() {
            None => "the end of the output".to_string(),
            Some(line) => {
                format!("`{}`", format_excerpt(line, self.choose_first_column(WIDTH), WIDTH))
            }
        };
        format!("expected {}, found {}", quote(&self.expected), quote(&self.actual))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line + 1, self.column + 1, self.format_values())
    }
}

type Pair<T> = (Option<T>, Option<T>);

fn find_first_unequal<T: PartialEq>(
    expected: impl Iterator<Item = T>,
    actual: impl Iterator<Item = T>,
) -> Option<(usize, Pair<T>)> {
    let pairs = expected.zip_longest(actual).map(EitherOrBoth::left_and_right);
    { pairs }.find_position(|(expected, actual)| expected != actual)
}

/// Returns the line number of the token at `index`, and that line from the token on.
fn locate_token(output: &[u8], index: usize) -> (usize, Option<&[u8]>) {
    let Some(token) = split_tokens(output).nth(index) else {
        return (split_trimmed_lines(output).count(), None);
    };
    let (before, rest) =
        output.split_at(output.subslice_range(token).expect("a token is a subslice").start);
    (before.iter().filter(|&&byte| byte == b'\n').count(), split_trimmed_lines(rest).next())
}

#[cfg(test)]
mod tests {
    use super::Mismatch;

    #[test]
    fn compares_tokens_and_tracks_line_numbers_of_both_outputs() {
        let compare = |actual: &str| Mismatch::find(b"1*\n22\n", actual.as_bytes());
        assert!(compare("\n  1* \r\n\n\t22").is_none());
        assert!(compare("1* 22").is_none());
        let spaced = compare("\n\n1*\n2 2\n").unwrap();
        assert_eq!(spaced.to_string(), "line 2, column 2: expected `22`, found `2 2`");
        assert_eq!(spaced.actual_line, 3);
        assert!(compare("1*\n\n").unwrap().is_premature_end());
        let extra = compare("1*\n22 ok\n").unwrap();
        assert_eq!(extra.format_values(), "expected the end of the output, found `ok`");
    }
}
