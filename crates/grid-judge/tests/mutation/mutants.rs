//! Generates mutants: programs that differ from a C program by one small edit.

use itertools::Itertools;
use regex_lite::Regex;
use std::ops::Range;

pub struct Mutant {
    /// The number of the edited line, and its new text.
    pub edit: String,
    pub source: String,
}

/// Common mistakes for each token.
const TOKEN_REPLACEMENTS: &[(&str, &[&str])] = &[
    ("<", &["<="]),
    ("<=", &["<"]),
    (">", &[">="]),
    (">=", &[">"]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("+=", &["="]),
    ("|=", &["="]),
    ("!", &[""]),
    ("continue", &["break"]),
    ("rows", &["columns", "(rows - 1)"]),
    ("columns", &["rows", "(columns - 1)"]),
    ("int", &["int8_t", "uint8_t"]),
    ("uint64_t", &["uint32_t"]),
];

/// Values that are commonly used as infinity or as a loop bound.
const BOUNDS: &[u64] = &[20, 100, 255, 1000, 1500, 2000];

pub fn generate(source: &str) -> Vec<Mutant> {
    // The first six alternatives only protect their contents from mutation.
    let token = r#"//.*|#include.*|"[^"]*"|'[^']*'|for \(int|int main|\w+|<<|>>|\+\+|--|&&|\|\||[-+<>=!|]=?"#;
    let token = Regex::new(token).unwrap();
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    for found in token.find_iter(source) {
        edits.extend(list_replacements(found.as_str()).into_iter().map(|new| (found.range(), new)));
    }
    for found in Regex::new(r"while \(").unwrap().find_iter(source) {
        edits.extend(
            BOUNDS
                .iter()
                .map(|bound| (found.range(), format!("while (bounded_iterations++ < {bound} && "))),
        );
    }
    let whole_statement =
        Regex::new(r"(?m)^ +(if \(.*|for \(.*|\w+[\[(+-].*|\w+ \S?= .*);$").unwrap();
    edits.extend(whole_statement.find_iter(source).map(|found| (found.range(), ";".into())));

    let apply_edit = |(span, new): (Range<usize>, String)| {
        let line = source[..span.start].matches('\n').count();
        let source = [&source[..span.start], &new, &source[span.end..]].concat();
        let edit = format!("{}: {}", line + 1, source.lines().nth(line).unwrap().trim());
        Mutant { edit, source }
    };
    edits.into_iter().map(apply_edit).collect()
}

fn list_replacements(token: &str) -> Vec<String> {
    let Ok(number) = token.parse::<u64>() else {
        let entries =
            TOKEN_REPLACEMENTS.iter().filter(|entry| entry.0 == token).flat_map(|entry| entry.1);
        return entries.map(|&new| new.into()).collect();
    };
    let numbers = match number {
        0 => vec![1],
        1..15 => vec![number - 1, number + 1],
        // An array size, which is harmless to increase.
        15..1000 => vec![number - 1, number - 2, number / 2],
        _ => [number - 1, number - number / 20].iter().chain(BOUNDS).copied().collect(),
    };
    numbers.into_iter().filter(|&new| new != number).unique().map(|new| new.to_string()).collect()
}
