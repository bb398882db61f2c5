//! The one declaration of a problem's limits. It is plain data, so that `validate` and the
//! validators in exported packages cannot disagree.

use super::Locale;
use grid_core::geometry::{Cell, Size};
use grid_core::grid::Grid;
use std::time::Duration;

/// The input format and the limits of a statement.
#[derive(Clone, Copy)]
pub struct ProblemSpec {
    /// How an input holds its cases.
    pub framing: Framing,
    /// The maximum number of rows, and of columns, in a case. The minimum is 1.
    pub max_side: usize,
    /// The valid cell characters.
    pub alphabet: &'static str,
    /// Limits on how often some of those characters occur in a case.
    pub quotas: &'static [Quota],
    /// True if an answer is a grid of one-character cells, false if it is one token.
    pub has_grid_output: bool,
    /// The CPU time limit for one input.
    pub time_limit: Duration,
    /// The memory limit.
    pub memory_limit_megabytes: u64,
}

/// How an input holds its cases. A case is always a line `ROWS COLUMNS`, then a line for each row.
///
/// Any other framing, such as a leading case count, needs a variant here and a reader in
/// `grid-core`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// One case, then the end of the file.
    OneCase,
    /// One or more cases, then the line `0 0`.
    UntilZeros {
        /// The original statements give no limit, so this is the maximum over the test set.
        max_cases: usize,
    },
}

/// The allowed number of cells of one kind in a case.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    /// The noun that follows the count in a message, as in "15 digits".
    pub name: &'static str,
    /// The same noun in Vietnamese.
    pub vietnamese_name: &'static str,
    /// The characters that count towards the quota.
    pub cells: &'static str,
    /// The minimum count.
    pub min: usize,
    /// The maximum count, inclusive.
    pub max: usize,
}

impl Quota {
    /// Returns the cells of `case` that count towards this quota, in row-major order.
    pub(crate) fn find_cells(self, case: &Grid) -> impl Iterator<Item = Cell> {
        case.size().cells().filter(move |&cell| self.cells.as_bytes().contains(&case[cell]))
    }

    pub(crate) fn allows(self, count: usize) -> bool {
        (self.min..=self.max).contains(&count)
    }

    /// Returns a phrase such as "1 to 15 digits".
    pub(crate) fn describe(self, locale: Locale) -> String {
        let Quota { min, max, .. } = self;
        let count = match max {
            0 => locale.select("no", "không có").into(),
            _ if min == max => locale.select(format!("exactly {max}"), format!("đúng {max}")),
            _ => locale.select(format!("{min} to {max}"), format!("từ {min} đến {max}")),
        };
        format!("{count} {}", locale.select(self.name, self.vietnamese_name))
    }
}

impl ProblemSpec {
    pub(crate) fn allows(&self, size: Size) -> bool {
        [size.height, size.width].iter().all(|side| (1..=self.max_side).contains(side))
    }

    /// Returns the area of the smallest valid case.
    pub(crate) fn min_cells(&self) -> usize {
        self.quotas.iter().map(|quota| quota.min).sum::<usize>().max(1)
    }

    pub(crate) fn is_multi_case(&self) -> bool {
        self.framing != Framing::OneCase
    }

    pub(crate) fn max_cases(&self) -> usize {
        match self.framing {
            Framing::OneCase => 1,
            Framing::UntilZeros { max_cases } => max_cases,
        }
    }

    /// Returns the text that follows the last case.
    pub fn terminator(&self) -> &'static str {
        match self.framing {
            Framing::OneCase => "",
            Framing::UntilZeros { .. } => "0 0\n",
        }
    }
}
