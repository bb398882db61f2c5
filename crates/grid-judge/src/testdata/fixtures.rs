//! The judge-format fixtures and the known solutions, embedded so that no checkout is needed.

use crate::problem::Problem;
use include_dir::{Dir, File, include_dir};

static FIXTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../fixtures");

/// Returns the `.in` files of `problem` that are in the judge's format.
pub fn list_inputs(problem: &dyn Problem) -> impl Iterator<Item = &'static File<'static>> + use<> {
    list_files(problem.name()).filter(|file| file.path().extension() == Some("in".as_ref()))
}

/// Returns the programs directly in the `solutions` directory of `problem`.
pub fn list_solutions(
    problem: &dyn Problem,
) -> impl Iterator<Item = &'static File<'static>> + use<> {
    list_files(&format!("{}/solutions", problem.name()))
}

fn list_files(directory: &str) -> impl Iterator<Item = &'static File<'static>> + use<> {
    FIXTURES.get_dir(directory).into_iter().flat_map(Dir::files)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem;
    use crate::testdata::input;

    #[test]
    fn fixtures_are_valid_and_match_the_reference_solver() {
        for &problem in problem::ALL {
            assert!(list_inputs(problem).count() > 0, "{} has no fixtures", problem.name());
            for file in list_inputs(problem) {
                let name = file.path().display();
                let input = input::parse(problem, file.contents());
                let input = input.unwrap_or_else(|error| panic!("{name}:{error}"));
                let stored = FIXTURES.get_file(file.path().with_extension("out"));
                let stored = stored.and_then(File::contents_utf8);
                assert_eq!(stored, Some(&*input.to_expected_output()), "{name}");
            }
        }
    }
}
