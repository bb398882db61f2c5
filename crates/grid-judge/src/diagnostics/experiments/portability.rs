//! Conditions at other judges under which an accepted program may fail.

use crate::diagnostics::diagnostic::Note;
use crate::grading::judge::Judge;
use crate::grading::verdict::Verdict;
use crate::sandbox::limits::{ExecutionLimits, MemoryModel};
use crate::testdata::test_set::Test;
use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

/// Each form's description, and what replaces a newline in it.
const LINE_ENDING_FORMS: [(&str, &str); 2] =
    [("CRLF line endings", "\r\n"), ("trailing spaces", " \n")];

/// Runs `tests` with CRLF line endings, and with trailing spaces.
pub fn check_line_endings(judge: &Judge, tests: &[Test]) -> Result<Option<Note>> {
    let run_with = |test: &Test, line_ending: &str| {
        let text = test.input.to_string().replace('\n', line_ending);
        judge.run_test_as(&test.input, &text, judge.limits)
    };
    // The form is the cause only if it fails twice, and the clean form passes well in time.
    let causes_failure = |test: &Test, line_ending: &str| {
        let result = run_with(test, line_ending)?;
        if !result.is_failure() || !run_with(test, line_ending)?.is_failure() {
            return anyhow::Ok(false);
        }
        let clean = run_with(test, "\n")?;
        let is_near_limit = 2 * clean.execution.usage.cpu_time > judge.limits.cpu_time;
        Ok(!(clean.is_failure() || result.verdict == Verdict::TimeLimit && is_near_limit))
    };
    let keep_if_broken =
        |test| causes_failure(test, " \r\n").map(|is_broken| is_broken.then_some(test)).transpose();
    let Some(test) = tests.par_iter().find_map_first(keep_if_broken).transpose()? else {
        return Ok(None);
    };
    let mut breaking_forms = Vec::new();
    for (description, line_ending) in LINE_ENDING_FORMS {
        breaking_forms.extend(causes_failure(test, line_ending)?.then_some(description));
    }
    let forms = match breaking_forms[..] {
        [] => LINE_ENDING_FORMS.iter().map(|(description, _)| description).join(" and "),
        _ => breaking_forms.join(" or "),
    };
    Ok(Some(Note::SensitiveToLineEndings { test: test.name.clone(), forms }))
}

/// Runs the largest test with the memory limit on reserved memory. Judges exempt managed runtimes
/// from that limit, so those are not tried.
pub fn check_reserved_memory(judge: &Judge, tests: &[Test]) -> Result<Option<Note>> {
    let largest = tests.iter().max_by_key(|test| test.input.to_string().len());
    let Some(Test { input, .. }) =
        largest.filter(|_| judge.executable.memory_model == MemoryModel::NATIVE)
    else {
        return Ok(None);
    };
    let limits =
        ExecutionLimits { reserved_memory: Some(judge.settings.limits.memory), ..judge.limits };
    let verdict = judge.run_test_as(input, &input.to_string(), limits)?.verdict;
    // A time limit does not indicate a failed reservation.
    let is_rejected = !matches!(verdict, Verdict::Accepted | Verdict::TimeLimit);
    Ok(is_rejected.then_some(Note::ReservesTooMuchMemory))
}
