//! The size limits of a case.

use crate::error::{Error, Position, Result};
use crate::geometry::Size;

/// The largest case that a solver accepts.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The maximum height and the maximum width.
    pub size: Size,
    /// The maximum of `height * width`.
    pub cells: usize,
}

impl Limits {
    /// Limits on `height` and `width`, with none on their product.
    pub const fn sides(height: usize, width: usize) -> Limits {
        Limits { size: Size { height, width }, cells: usize::MAX }
    }

    /// Checks that `size` is nonempty and within the limits. An error is at line 1, column 1.
    #[inline(always)]
    pub fn check_size(self, size: Size) -> Result<()> {
        let position = Position { line: 1, column: 1 };
        let make_error = |limit: usize, unit: &str, length: usize| {
            Error::Input(
                position,
                format!("expected at most {} {}, found `{}`", limit, unit, length),
            )
        };
        if size.height > self.size.height {
            Err(make_error(self.size.height, "rows", size.height))
        } else if size.width > self.size.width {
            Err(make_error(self.size.width, "columns", size.width))
        } else {
            self.check_cell_count(size, position)
        }
    }

    /// Checks that `size` has 1 to `self.cells` cells. An error is at `position`.
    #[inline(always)]
    pub(super) fn check_cell_count(self, size: Size, position: Position) -> Result<()> {
        if size.height == 0 || size.width == 0 {
            Err(make_size_error("at least 1 row and 1 column", size, position))
        } else if size.height.saturating_mul(size.width) > self.cells {
            Err(make_size_error(&format!("at most {} cells", self.cells), size, position))
        } else {
            Ok(())
        }
    }
}

#[cold]
fn make_size_error(expected: &str, size: Size, position: Position) -> Error {
    let message = format!("expected {}, found the size `{} {}`", expected, size.height, size.width);
    Error::Input(position, message)
}
