//! The [`Problem`] trait and its implementations: limits, subtasks, reference answers and input
//! generators.

pub(crate) mod bcbom;
pub(crate) mod family;
pub(crate) mod fuku11g;
pub(crate) mod kaktus;
mod locale;
pub mod shape;
mod spec;
mod subtask;

use self::family::{AnswerSweep, Family};
pub use self::locale::Locale;
use self::shape::Shape;
pub use self::spec::{Framing, ProblemSpec, Quota};
pub use self::subtask::{Constraint, Subtask};
use grid_cli::render::Canvas;
use grid_core::error::Error;
use grid_core::grid::Grid;
use grid_core::reader::Reader;

/// Every problem, with its default rule.
pub const ALL: &[&dyn Problem] = &[&fuku11g::Fuku11g, &bcbom::Bcbom, &kaktus::WATER_FIRST];

/// One problem: its limits, its answers, and the inputs that test a program for it.
pub trait Problem: Sync {
    /// The name of its crate, its binary and its fixtures directory.
    fn name(&self) -> &'static str;

    /// Its input format and limits.
    fn spec(&self) -> ProblemSpec;

    /// Returns the reference solver's output, with its final line feed, for a case within the
    /// limits. Fails if `case` violates a guarantee that [`ProblemSpec`] cannot express.
    fn solve(&self, case: &Grid) -> Result<String, &'static str>;

    /// The generators of `generate` and `stress`. The first is the default.
    fn shapes(&self) -> &'static [Shape];

    /// The generators of the test set, which `stress` also uses.
    fn families(&self) -> &'static [Family] {
        &[]
    }

    /// The generator with which `stress` covers every numeric answer, if random cases do not.
    fn answer_sweep(&self) -> Option<AnswerSweep> {
        None
    }

    /// The subtasks, from the easiest. A test belongs to the first whose constraints it meets. If
    /// there are none, the tests count one by one.
    fn subtasks(&self) -> &'static [Subtask] {
        &[]
    }

    /// The cells of an editable grid that the shrinker may substitute, the simplest first.
    fn cells_by_simplicity(&self) -> &'static [u8];

    /// Converts `case` to the form that the shrinker edits. Override it and its inverse if cells
    /// depend on each other, so that most edits of the case itself would make it invalid.
    fn to_editable(&self, case: &Grid) -> Grid {
        case.clone()
    }

    /// The inverse of [`Problem::to_editable`].
    fn build_from_editable(&self, editable: &Grid) -> Grid {
        editable.clone()
    }

    /// The rule of this variant, if the original statement is ambiguous.
    fn rule(&self) -> Option<Rule> {
        None
    }

    /// Renders the solution of an input, if a picture explains more than the expected output.
    fn render_solution(&self, _reader: &mut Reader, _canvas: &mut Canvas) -> Result<(), Error> {
        Ok(())
    }
}

/// One of two interpretations of an ambiguous statement.
pub struct Rule {
    /// The value of `--rule`.
    pub name: &'static str,
    /// Replaces `{rule}` in the statement.
    pub sentence: &'static str,
    /// The same sentence in Vietnamese.
    pub vietnamese_sentence: &'static str,
    /// The same problem with the other rule.
    pub other: &'static dyn Problem,
}

/// Returns `problem`, and then its variant with the other rule if it has one.
pub fn list_variants(problem: &'static dyn Problem) -> impl Iterator<Item = &'static dyn Problem> {
    [problem].into_iter().chain(problem.rule().map(|rule| rule.other))
}

pub(crate) fn get_rule_name(problem: &dyn Problem) -> Option<&'static str> {
    problem.rule().map(|rule| rule.name)
}

/// Returns the problem called `name`, with its default rule.
pub fn find_by_name(name: &str) -> Option<&'static dyn Problem> {
    ALL.iter().copied().find(|problem| problem.name() == name)
}

/// Returns `problem` alone, or all problems if it is `None`.
pub fn select_or_all(problem: Option<&'static dyn Problem>) -> Vec<&'static dyn Problem> {
    problem.map_or(ALL.to_vec(), |problem| vec![problem])
}
