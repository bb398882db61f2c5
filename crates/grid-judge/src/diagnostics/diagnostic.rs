//! The findings of a report, and their wording.

use super::fault::Fault;
use crate::text::format_excerpt;
use itertools::{Itertools, chain};
use std::fmt;

/// One entry of a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diagnostic {
    /// What the failing run showed: a mismatch, an exceeded limit or an exit status.
    Symptom(String),
    /// Shown by an experiment.
    Cause(Cause),
    /// An illegal operation on the failing input. It may or may not be the cause.
    Fault(Fault),
    /// A compiler warning that indicates a bug.
    Warning(Fault),
    /// An observation that does not change the verdict.
    Note(Note),
}

/// A cause of a failure. Each variant describes the experiment that shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Its behaviour changes when a file holds the input, or its answer is in a file.
    UsesFiles {
        /// The file that it needs.
        input: Option<String>,
        /// The file that it writes.
        output: Option<String>,
        /// The option that allows both.
        option: String,
    },
    /// It answers cases that follow `0 0`.
    IgnoresTerminator,
    /// It exits normally when newlines follow the input.
    ReadsPastEnd,
    /// It passes every test when the rows have no newlines.
    ReadsNewlineAsCell,
    /// Its output is correct on every test, but for the newline after each case.
    OmitsNewlineAfterCase,
    /// Its output is correct on every test, but for all newlines.
    OmitsAllNewlines,
    /// Its output is correct on every test, but wrapped at 80 columns.
    WrapsLines,
    /// Its output contains the expected output on every test.
    PrintsExtraOutput {
        /// Whether it separates the cells of a row.
        has_spaces: bool,
        /// The first line with a token that is not expected.
        extra_line: Option<String>,
    },
    /// Its answers match the problem's other rule on every test.
    FollowsOtherRule {
        /// The name of that rule.
        actual: &'static str,
        /// The name of the rule in force.
        expected: &'static str,
        /// The statement's sentence for the rule in force.
        sentence: &'static str,
    },
    /// Its output is correct on every test, but its exit status is not 0.
    NonzeroExitStatus,
    /// The expected output is on standard error on every test.
    AnswersOnStderr,
    /// The output file of this name holds a prefix of the expected output on every test.
    IncompleteOutputFile(String),
    /// Its output is empty on every test.
    NeverPrints,
    /// Its output is empty on this input, but not on every test.
    PrintsNothingHere,
    /// Each case passes alone. The text names the bugs that fit the output.
    FailsAfterAnotherCase(&'static str),
}

/// An observation about a failing or an accepted program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// The failing run could not open these paths, which do not exist.
    MissingPaths(Vec<String>),
    /// The sandbox denied the failing run these operations.
    Denied(Vec<Denial>),
    /// The line that was running when a run reached the time limit.
    RunningLine(Fault),
    /// The checked build of an accepted program stops at a fault.
    LatentFault {
        /// The input, or the name of its test.
        input: String,
        /// Where it stops.
        fault: Fault,
    },
    /// It fails when memory counts as soon as it is reserved.
    ReservesTooMuchMemory,
    /// It fails a test that has other line endings.
    SensitiveToLineEndings {
        /// The name of the test.
        test: String,
        /// The forms that break it.
        forms: String,
    },
    /// It prints several lines of the expected output on one line.
    JoinsLines,
    /// It prints this kind of whitespace, which the checker ignores.
    ExtraWhitespace(String),
    /// It does not compile under the default standard.
    FallbackStandard {
        /// The flags under which it compiles.
        used: &'static str,
        /// The flags of the default standard.
        default: &'static str,
    },
    /// The checked build failed with this error.
    ChecksUnavailable(String),
}

/// An operation that the sandbox denied.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Denial {
    /// Access to this path.
    Path(String),
    /// Creating a process.
    Process,
    /// Creating a socket.
    Socket,
    /// Any other system call, by name.
    Syscall(String),
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Diagnostic::Symptom(text) => f.write_str(text),
            Diagnostic::Cause(cause) => write!(f, "cause: {cause}"),
            Diagnostic::Fault(fault) => write!(f, "fault: {fault}"),
            Diagnostic::Warning(warning) => write!(f, "warning: {warning}"),
            Diagnostic::Note(note) => write!(f, "note: {note}"),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match self {
            Cause::UsesFiles { input, output, option } => {
                let input = input.iter().map(|name| format!("opens {}", quote(name)));
                let output = output.iter().map(|name| format!("writes to {}", quote(name)));
                let uses = chain!(input, output).join(" and ");
                format!("it {uses}; an online judge uses standard input and output. To allow files, pass {option}")
            }
            Cause::IgnoresTerminator => "it does not stop at `0 0`, but goes on to read more cases".into(),
            Cause::ReadsPastEnd => "it reads past the end of the input. Either it waits for a key, or it \
                                    reads one line too many".into(),
            Cause::ReadsNewlineAsCell => "it reads a newline as a cell: it is correct when the rows have \
                                          none. Read each row as a token".into(),
            Cause::OmitsNewlineAfterCase => "it prints no newline after a case, so the next case follows on the same line".into(),
            Cause::OmitsAllNewlines => "it prints everything on one line, with no separator".into(),
            Cause::WrapsLines => "its output is correct, but its lines are wrapped at 80 columns, as \
                                  Pascal's unit `crt` does".into(),
            Cause::PrintsExtraOutput { has_spaces, extra_line } => {
                let spaces = has_spaces.then(|| "spaces between cells".into());
                let lines = extra_line.iter().map(|line| format!("extra lines or words, as in `{line}`"));
                let extras = chain!(spaces, lines).join(" and ");
                format!("the correct answer is there, but with {extras}; print only the answer")
            }
            Cause::FollowsOtherRule { actual, expected, sentence } => {
                format!("its answers are those of --rule {actual}, but the rule here is {expected}. {sentence}")
            }
            Cause::NonzeroExitStatus => "the output is correct, but a judge also requires exit status 0".into(),
            Cause::AnswersOnStderr => "the correct answer is on standard error; print it on standard output".into(),
            Cause::IncompleteOutputFile(name) => format!(
                "the output file {} is empty or cut short, and holds nothing wrong on any test. \
                 Either the program does not write the rest, or it does not close the file",
                quote(name)
            ),
            Cause::NeverPrints => "it prints nothing on standard output, on any test".into(),
            Cause::PrintsNothingHere => "it prints nothing for this input, though it does for others".into(),
            Cause::FailsAfterAnotherCase(bugs) => format!(
                "each case of this input passes alone, but not after another. Either {bugs}, or it \
                 starts to read the next case at the wrong position"
            ),
        })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Note::MissingPaths(paths) => {
                write!(
                    f,
                    "it could not open {}: no such file or directory",
                    paths.iter().map(|path| quote(path)).join(" or ")
                )
            }
            Note::Denied(denials) => write!(
                f,
                "the sandbox denied it {}. A program is one process with no socket, and has no file \
                 outside its own directory",
                denials.iter().join(" and ")
            ),
            Note::RunningLine(line) => write!(f, "{line}"),
            Note::LatentFault { input, fault } => {
                write!(f, "with the compiler's checks on, it stops on {input}\n  at {fault}")
            }
            Note::ReservesTooMuchMemory => f.write_str(
                "it reserves more than the memory limit, though it uses less. Judges that count \
                 reserved memory, such as DMOJ and Kattis, would reject it",
            ),
            Note::SensitiveToLineEndings { test, forms } => write!(
                f,
                "it fails `{test}` if the input has {forms}, as some judges' files do; read each row as a token"
            ),
            Note::JoinsLines => f.write_str(
                "it joins lines of the answer; a judge that compares lines rejects that",
            ),
            Note::ExtraWhitespace(kind) => write!(
                f,
                "it prints {kind}, which these judges ignore but a stricter one would not"
            ),
            Note::FallbackStandard { used, default } => write!(
                f,
                "compiled with {used}, since it does not compile with {default}; choose that at the judge"
            ),
            Note::ChecksUnavailable(error) => {
                write!(f, "the build with the compiler's checks failed: {error}")
            }
        }
    }
}

impl fmt::Display for Denial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Denial::Path(path) => write!(f, "access to {}", quote(path)),
            Denial::Process => f.write_str("a new process"),
            Denial::Socket => f.write_str("a socket"),
            Denial::Syscall(name) => write!(f, "the system call `{name}`"),
        }
    }
}

fn quote(path: &str) -> String {
    format!("`{}`", format_excerpt(path.as_bytes(), 0, 60))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_causes_and_notes() {
        let causes = [
            Cause::UsesFiles {
                input: Some("A.INP".into()),
                output: Some("A.OUT".into()),
                option: "--files".into(),
            },
            Cause::IgnoresTerminator,
            Cause::ReadsPastEnd,
            Cause::ReadsNewlineAsCell,
            Cause::OmitsNewlineAfterCase,
            Cause::OmitsAllNewlines,
            Cause::WrapsLines,
            Cause::PrintsExtraOutput { has_spaces: true, extra_line: Some("Case 1".into()) },
            Cause::FollowsOtherRule {
                actual: "ACTUAL",
                expected: "EXPECTED",
                sentence: "SENTENCE.",
            },
            Cause::NonzeroExitStatus,
            Cause::AnswersOnStderr,
            Cause::IncompleteOutputFile("A.OUT".into()),
            Cause::NeverPrints,
            Cause::PrintsNothingHere,
            Cause::FailsAfterAnotherCase("BUGS"),
        ];
        let denials = [
            Denial::Path("/tmp".into()),
            Denial::Process,
            Denial::Socket,
            Denial::Syscall("chmod".into()),
        ];
        let notes = [
            Note::MissingPaths(vec!["D:/A.INP".into(), "\x1b".into()]),
            Note::Denied(denials.into()),
            Note::ReservesTooMuchMemory,
            Note::SensitiveToLineEndings { test: "sample".into(), forms: "FORMS".into() },
            Note::JoinsLines,
            Note::ExtraWhitespace("indentation".into()),
            Note::FallbackStandard { used: "USED", default: "DEFAULT" },
        ];
        insta::assert_snapshot!(
            chain!(causes.map(Diagnostic::Cause), notes.map(Diagnostic::Note)).join("\n")
        );
    }
}
