//! The few compiler warnings that indicate a bug. The lists hold gcc's option names and fpc's
//! messages.

use super::fault::Fault;
use super::reduce::MAX_SMALL_INPUT_BYTES;
use crate::grading::failure::Failure;
use crate::grading::verdict::Verdict;
use crate::language::compiler::Build;
use crate::sandbox::protocol::ExecutionStatus;
use crate::text::regex;
use itertools::Itertools;

const MAX_WARNINGS: usize = 3;

/// The checked build stops at these, so one at which it did not stop explains no failure.
const FOUND_BY_CHECKS: &[&str] = &[
    "[-Warray-bounds",
    "[-Waggressive-loop-optimizations]",
    "[-Wstringop-overflow",
    "[-Wdiv-by-zero]",
];

/// These give wrong values that no check finds.
const WRONG_VALUES: &[&str] = &[
    "[-Wreturn-type]",
    "[-Wuninitialized]",
    "[-Wreturn-local-addr]",
    "[-Wsequence-point]",
    "[-Wformat=]",
    "[-Wsizeof-pointer-memaccess]",
    "[-Wmemset-",
    "Function result does not seem to be set",
];

/// These also give wrong values, but have false positives.
const SUSPICIOUS: &[&str] = &[
    "[-Wmaybe-uninitialized]",
    "[-Woverflow]",
    "assignment used as truth value",
    "statement has no effect",
    "does not seem to be initialized",
];

/// The exit status of `void main` is whatever a register holds.
const WRONG_STATUS: &[&str] = &["return type of ‘main’"];

/// Warnings of those kinds that indicate no bug.
const HARMLESS: &[&str] = &[
    // Pascal's global variables start at zero.
    "Warning: Variable",
    "managed type",
    // `main()` without `int`.
    "return type defaults to",
    "forbids declaration of",
    // `scanf("%s", &row)` passes the same address as `row`.
    "has type ‘char (*)[",
];

/// Returns the warnings to show for an accepted program.
pub fn find_serious(build: &Build) -> Vec<Fault> {
    select_warnings(build, &[FOUND_BY_CHECKS, WRONG_VALUES, WRONG_STATUS].concat())
}

/// Returns the warnings that could explain `failure`, for use when nothing else does.
pub fn find_relevant(build: &Build, Failure { input, result, .. }: &Failure) -> Vec<Fault> {
    // A wrong value may cause an infinite loop, but not a program that is too slow on a large input.
    let may_be_wrong_value = !matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        || input.to_string().len() <= MAX_SMALL_INPUT_BYTES;
    let kinds = match result.execution.usage.status {
        ExecutionStatus::Exited(1..) => &[WRONG_STATUS, WRONG_VALUES, SUSPICIOUS][..],
        _ if may_be_wrong_value => &[WRONG_VALUES, SUSPICIOUS],
        _ => &[],
    };
    select_warnings(build, &kinds.concat())
}

fn select_warnings(build: &Build, kinds: &[&str]) -> Vec<Fault> {
    let warning = regex!(r"^(main\.\w+)[:(](\d+)[:,]\d+[:)] [wW]arning: (.*?)(?: \[-W.*\])?$");
    let is_selected = |line: &&str| {
        let contains = |needle: &&str| line.contains(needle);
        kinds.iter().any(contains) && !HARMLESS.iter().any(contains)
    };
    let warnings = build.compiler_output.lines().filter(is_selected).filter_map(|line| {
        let captures =
            warning.captures(line).filter(|captures| captures[1] == build.source.file_name)?;
        Fault::new(&build.source, captures[2].parse().ok()?, &captures[3])
    });
    warnings.unique_by(|warning| warning.line_number).take(MAX_WARNINGS).collect()
}
