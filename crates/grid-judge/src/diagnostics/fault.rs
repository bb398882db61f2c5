//! Reducing a sanitizer report or a stack trace to one source line and one message.

use crate::language::source::Source;
use crate::text::format_excerpt;
use regex_lite::Regex;
use std::fmt;
use std::sync::LazyLock;

/// A pattern in a runtime's output, and the template of the message. The first match is used.
#[rustfmt::skip]
const FAULT_MESSAGES: &[(&str, &str)] = &[
    // The undefined-behaviour sanitizer.
    (r"runtime error: index (\S+) out of bounds for type '(.*)'", "index $1 is outside the array `$2`"),
    (r"runtime error: signed integer overflow: (.*) cannot .* type '(.*)'", "$1 is too large for `$2`"),
    ("runtime error: execution reached the end of a value", "this function ends without a `return`"),
    (r"runtime error: .*(?:insufficient space|offset .* overflowed)", "this reaches outside an array"),
    (r"runtime error: .*null pointer", "this uses a null pointer, or an element that does not exist"),
    (r"runtime error: load of value (\S+), which .* type '(.*)'", "this reads $1 as a `$2`, so the variable was never set or lies outside its array"),
    ("runtime error: (.*)", "$1"),
    // Checked containers, and the C++ library.
    (r"out-of-bounds\s+index\s+(\S+),\s+but\s+container\s+only\s+holds\s+(\d+)", "index $1 is outside a container of size $2"),
    (r"in\s+an\s+empty\s+container|Assertion '!.*empty\(\)' failed", "this takes an element from an empty container"),
    (r"basic_string.*Assertion '__pos <", "the index is past the end of the string"),
    (r"(?m)^Error: (attempt to [^.]*)\.", "$1"),
    ("instance of 'std::out_of_range'", "the index is outside the container"),
    ("instance of '(.*)'", "this throws `$1`, and nothing catches it"),
    ("Assertion [`'](.*)' failed", "the assertion `$1` is false"),
    // The address sanitizer.
    (r"AddressSanitizer: \S*buffer-\w+flow.*\s+READ", "this reads outside an array"),
    (r"AddressSanitizer: \S*buffer-\w+flow.*\s+WRITE", "this writes outside an array"),
    (r"AddressSanitizer: \S*use-after", "this uses memory that was freed, or a variable that is out of scope"),
    ("AddressSanitizer: stack-overflow", "the stack is full: the recursion is too deep, or a local array too large"),
    ("AddressSanitizer: SEGV", "this uses a null or invalid pointer, or an index far outside its array"),
    (r"AddressSanitizer: (?:attempting )?([\w-]+)", "the address sanitizer stops here: $1"),
    // Pascal.
    ("Runtime error 201 |ERangeError", "a value is out of range for its type, or an index for its array"),
    ("Runtime error 215 |EIntOverflow", "the result is too large for its type"),
    ("Runtime error 200 |EDivByZero", "division by zero"),
    ("Runtime error 106 |Invalid input", "this reads a number, but the input has something else there"),
    ("Runtime error [23] |File not found", "this opens a file that does not exist"),
    ("Runtime error 216 |EAccessViolation", "this uses an invalid pointer, or the recursion is too deep"),
    // Rust.
    (r"panicked at .*:\n(.*)", "$1"),
    // Go, whose own checks print `runtime error` as the sanitizer does.
    ("(?m)^panic: (.*)", "$1"),
    ("(?m)^fatal error: stack overflow", "the recursion is too deep"),
    // Languages with exceptions.
    ("StackOverflow|RecursionError|Maximum call stack", "the recursion is too deep"),
    ("NoSuchElementException|EOFError", "this takes more from the input, or from a queue, than it holds"),
    (r"(?m)^(?:Exception in thread \x22.*?\x22 )?(?:\w+\.)*(\w*(?:Exception|Error)(?:$|:.*| \[.*))", "$1"),
];

static FAULT_PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let compile =
        |(pattern, _): &(&str, &str)| Regex::new(pattern).expect("the pattern is a valid literal");
    FAULT_MESSAGES.iter().map(compile).collect()
});

/// Starts each Python traceback, which lists the innermost call last.
const PYTHON_TRACEBACK: &str = "Traceback (most";

/// A message about one line of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    source_name: String,
    /// One-based.
    pub line_number: usize,
    /// What happened there.
    pub message: String,
    line_text: String,
}

impl Fault {
    /// Returns `None` if `source` has no line `line_number`.
    pub(crate) fn new(source: &Source, line_number: usize, message: &str) -> Option<Fault> {
        let escape = |text: &str| format_excerpt(text.trim().replace('\t', " ").as_bytes(), 0, 160);
        let line_text = escape(source.text.lines().nth(line_number.checked_sub(1)?)?);
        Some(Fault {
            source_name: source.name.clone(),
            line_number,
            message: escape(message),
            line_text,
        })
    }

    /// Returns the fault that `stderr` reports, if it names a line of `source`.
    pub(crate) fn parse(stderr: &[u8], source: &Source) -> Option<Fault> {
        let stderr = String::from_utf8_lossy(stderr);
        // Of chained Python exceptions, the uncaught one comes last.
        let stderr = &stderr[stderr.rfind(PYTHON_TRACEBACK).unwrap_or(0)..];
        let line_numbers = find_line_numbers(stderr, source);
        let line_number = if stderr.contains(PYTHON_TRACEBACK) {
            line_numbers.last()
        } else {
            line_numbers.first()
        };
        let mut patterns = FAULT_PATTERNS.iter().zip(FAULT_MESSAGES);
        let (captures, template) = patterns
            .find_map(|(pattern, (_, template))| Some((pattern.captures(stderr)?, template)))?;
        let mut message = String::new();
        captures.expand(template, &mut message);
        Fault::new(source, *line_number?, &message.replace('\n', ""))
    }

    /// Returns the innermost line of `source` in the stack trace that `SIGABRT` produced.
    pub(crate) fn parse_running_line(stderr: &[u8], source: &Source) -> Option<Fault> {
        let stderr = String::from_utf8_lossy(stderr);
        let start = ["ERROR: AddressSanitizer: ABRT", "Fatal Python error: Aborted"]
            .iter()
            .find_map(|header| stderr.rfind(header))?;
        let line_number = *find_line_numbers(&stderr[start..], source).first()?;
        Fault::new(
            source,
            line_number,
            "a repeated run was at this line when it reached the time limit",
        )
    }

    /// Formats the location and the message, without the source line.
    pub(crate) fn format_headline(&self) -> String {
        format!("{}:{}: {}", self.source_name, self.line_number, self.message)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n    {}", self.format_headline(), self.line_text)
    }
}

/// Returns the lines of `source` that `stack_trace` names, in its order.
fn find_line_numbers(stack_trace: &str, source: &Source) -> Vec<usize> {
    let file = regex_lite::escape(&source.file_name);
    let location =
        Regex::new(&format!(r#"(?:^|[\s/(]){file}(?::|", line )(\d+)|line (\d+) of {file}"#));
    let locations = location.iter().flat_map(|location| location.captures_iter(stack_trace));
    locations
        .filter_map(|captures| captures.get(1).or(captures.get(2))?.as_str().parse().ok())
        .collect()
}
