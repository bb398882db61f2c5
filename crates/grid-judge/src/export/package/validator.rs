//! The input validator of a Kattis package: a Python program with the problem's limits filled in.

use crate::export::statement::find_file;
use crate::problem::{Problem, ProblemSpec, Quota};
use itertools::Itertools;

const TEMPLATE: &str = include_str!("validator.py");

const EMPTY_CHECK: &str = "def check_promise(rows: list[str]) -> None:
    \"\"\"This statement promises nothing beyond its limits.\"\"\"
";

pub fn generate_source(problem: &dyn Problem) -> String {
    let spec @ ProblemSpec { max_side, alphabet, quotas, .. } = problem.spec();
    let format_quota = |Quota { name, cells, min, max, .. }: &Quota| {
        format!("({name:?}, {cells:?}, {min}, {max})")
    };
    let constants = format!(
        "MAX_SIDE: int = {max_side}\n\
         MAX_CASES: int = {}\n\
         ALPHABET: str = {alphabet:?}\n\
         # A kind of cell, its characters, and the fewest and the most in one case.\n\
         QUOTAS: list[tuple[str, str, int, int]] = [{}]\n\
         # The line after the last case. If it is empty, an input is one case.\n\
         ENDING: str = {:?}\n",
        spec.max_cases(),
        quotas.iter().map(format_quota).join(", "),
        spec.terminator()
    );
    let guarantee_check = find_file(&format!("{}.py", problem.name())).unwrap_or(EMPTY_CHECK);
    TEMPLATE.replace("# LIMITS\n", &constants).replace("# PROMISE\n", guarantee_check)
}
