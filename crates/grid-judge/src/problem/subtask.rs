//! Subtasks: constraints on the input, each worth points.
//!
//! A constraint is plain data, so its predicate and its descriptions cannot disagree.

use super::{Locale, Quota};
use grid_core::grid::Grid;
use itertools::Itertools;

/// A part of the test set. A program earns its points only by passing all of its tests.
#[derive(Debug)]
pub struct Subtask {
    /// The points of a problem's subtasks add up to 100.
    pub points: u32,
    /// In addition to the problem's limits. `MaxCases` comes first. The last subtask has none.
    pub constraints: &'static [Constraint],
}

/// A limit that is tighter than the problem's.
#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    /// The maximum number of cases in the input.
    MaxCases(usize),
    /// The maximum number of rows, and of columns, in each case.
    MaxSide(usize),
    /// The maximum number of cells in each case.
    MaxArea(usize),
    /// The allowed number of cells of one kind in each case.
    Cells(Quota),
}

impl Subtask {
    /// Returns true if the input that consists of `cases` meets every constraint.
    pub fn allows(&self, cases: &[Grid]) -> bool {
        self.constraints.iter().all(|constraint| constraint.allows(cases))
    }

    /// Returns the constraints as a lower-case phrase, with cell characters in backticks.
    pub fn describe(&self, locale: Locale) -> String {
        if self.constraints.is_empty() {
            return locale.select("no further constraints", "không có ràng buộc gì thêm").into();
        }
        let mut phrases = self.constraints.iter().map(|constraint| constraint.describe(locale));
        let and = locale.select(", and ", ", và ");
        let separator = match self.constraints {
            [Constraint::MaxCases(1), _, ..] => locale.select(", with ", ", có "),
            [Constraint::MaxCases(_), _, ..] => locale.select(", each with ", ", mỗi lưới có "),
            _ => return phrases.join(and),
        };
        [phrases.next().unwrap_or_default(), phrases.join(and)].join(separator)
    }
}

impl Constraint {
    fn allows(self, cases: &[Grid]) -> bool {
        match self {
            Constraint::MaxCases(max) => cases.len() <= max,
            Constraint::MaxSide(max) => {
                cases.iter().all(|case| case.size().height.max(case.size().width) <= max)
            }
            Constraint::MaxArea(max) => {
                cases.iter().all(|case| case.size().height * case.size().width <= max)
            }
            Constraint::Cells(quota) => {
                cases.iter().all(|case| quota.allows(quota.find_cells(case).count()))
            }
        }
    }

    fn describe(self, locale: Locale) -> String {
        match self {
            Constraint::MaxCases(1) => locale.select("one grid", "chỉ có một lưới").into(),
            Constraint::MaxCases(max) => {
                locale.select(format!("at most {max} grids"), format!("không quá {max} lưới"))
            }
            Constraint::MaxSide(max) => locale.select(
                format!("at most {max} rows and {max} columns"),
                format!("không quá {max} hàng và {max} cột"),
            ),
            Constraint::MaxArea(max) => {
                locale.select(format!("at most {max} cells"), format!("không quá {max} ô"))
            }
            Constraint::Cells(quota) => quota.describe(locale),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Constraint::{Cells, MaxArea, MaxCases, MaxSide};
    use super::*;
    use grid_core::geometry::Size;

    fn create_case(height: usize, width: usize, cell: u8) -> Grid {
        Grid::from_fn(Size { height, width }, |_| cell)
    }

    #[test]
    fn constraints_allow_their_limit_and_nothing_past_it() {
        let mines = Cells(Quota { name: "", vietnamese_name: "", cells: "*", min: 1, max: 6 });
        let at_limit = [create_case(2, 3, b'*'), create_case(3, 2, b'*')];
        for (constraint, violation) in [
            (MaxSide(3), create_case(4, 1, b'*')),
            (MaxSide(3), create_case(1, 4, b'*')),
            (MaxArea(6), create_case(1, 7, b'*')),
            (mines, create_case(1, 7, b'*')),
            (mines, create_case(1, 1, b'.')),
        ] {
            assert!(constraint.allows(&at_limit), "{constraint:?}");
            assert!(!constraint.allows(&[at_limit[0].clone(), violation]), "{constraint:?}");
        }
        assert!(MaxCases(2).allows(&at_limit) && !MaxCases(1).allows(&at_limit));
    }

    #[test]
    fn subtask_requires_every_constraint() {
        let subtask = Subtask { points: 100, constraints: &[MaxSide(3), MaxArea(6)] };
        assert!(subtask.allows(&[create_case(2, 3, b'.')]));
        assert!(!subtask.allows(&[create_case(3, 3, b'.')]));
    }
}
