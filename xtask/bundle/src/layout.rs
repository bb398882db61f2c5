//! Formats tokens as compact text, with one statement per line.
//!
//! A block or list is joined into one line if it fits. There is no indentation, and a space is kept
//! only where two tokens would otherwise merge: a judge counts bytes, and `rustfmt` can restore
//! both. Only the whitespace between tokens is chosen here, so no literal can change.

use anyhow::{Result, ensure};
use itertools::Itertools;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

/// The longest line that joining may produce.
const MAX_LINE_WIDTH: usize = 160;

/// Formats `item`, and checks that the text parses back to the same tokens.
pub fn format_item(item: TokenStream) -> Result<String> {
    let item = remove_trailing_commas(item);
    let mut printer = Printer { text: String::new(), has_unlimited_width: false };
    printer.write_tokens(&item.clone().into_iter().collect_vec(), true);
    ensure!(
        has_same_tokens(&printer.text, item),
        "formatting changed the tokens of:\n{}",
        printer.text
    );
    Ok(printer.text + "\n")
}

fn has_same_tokens(text: &str, expected: TokenStream) -> bool {
    fn to_lexemes(tokens: TokenStream) -> Vec<String> {
        let expand_token = |token| match token {
            TokenTree::Group(group) => {
                let (open, close) = get_delimiters(&group);
                [vec![open.into()], to_lexemes(group.stream()), vec![close.into()]].concat()
            }
            token => vec![token.to_string()],
        };
        tokens.into_iter().flat_map(expand_token).collect()
    }
    text.parse().is_ok_and(|actual| to_lexemes(actual) == to_lexemes(expected))
}

/// Removes the trailing comma of each list, except where it may denote a one-element tuple.
fn remove_trailing_commas(tokens: TokenStream) -> TokenStream {
    let trim_group = |token| {
        let TokenTree::Group(group) = token else { return token };
        let mut contents = remove_trailing_commas(group.stream()).into_iter().collect_vec();
        if let Some((last, preceding)) = contents.split_last()
            && is_punctuation(last, ",")
            && (group.delimiter() != Delimiter::Parenthesis
                || last.span().end() != group.span_close().start()
                    && preceding.iter().any(|token| is_punctuation(token, ",")))
        {
            contents.pop();
        }
        let mut trimmed = Group::new(group.delimiter(), contents.into_iter().collect());
        trimmed.set_span(group.span());
        trimmed.into()
    };
    tokens.into_iter().map(trim_group).collect()
}

struct Printer {
    text: String,
    /// True for a printer that only measures the width of tokens on one line.
    has_unlimited_width: bool,
}

impl Printer {
    /// If `is_multiline`, each statement or list element that starts a source line starts a line.
    fn write_tokens(&mut self, tokens: &[TokenTree], is_multiline: bool) {
        for (index, token) in tokens.iter().enumerate() {
            if let Some(previous) = tokens[..index].last() {
                let starts_source_line = has_line_break(previous.span(), token.span());
                let starts_element = is_multiline && is_element_boundary(previous, token);
                if starts_source_line
                    && (starts_element || !self.can_fit_source_line(&tokens[index..]))
                {
                    self.text.push('\n');
                } else if needs_space(previous, token) {
                    self.text.push(' ');
                }
            }
            match token {
                TokenTree::Group(group) => self.write_group(group),
                token => self.text += &token.to_string(),
            }
        }
    }

    fn write_group(&mut self, group: &Group) {
        let contents = group.stream().into_iter().collect_vec();
        let is_multiline_in_source =
            contents.first().is_some_and(|first| has_line_break(group.span_open(), first.span()));
        let is_multiline = is_multiline_in_source && !self.can_fit(&[group.clone().into()]);
        let (open, close) = get_delimiters(group);
        let line_ending = if is_multiline { "\n" } else { "" };
        self.text += open;
        self.text += line_ending;
        self.write_tokens(&contents, is_multiline);
        self.text += line_ending;
        self.text += close;
    }

    /// Returns true if the `tokens` that end on the first one's source line fit on the current line.
    fn can_fit_source_line(&self, tokens: &[TokenTree]) -> bool {
        let line = tokens[0].span().start().line;
        self.can_fit(&tokens[..tokens.partition_point(|token| token.span().end().line == line)])
    }

    /// Returns true if `tokens` fit on the current line.
    fn can_fit(&self, tokens: &[TokenTree]) -> bool {
        if self.has_unlimited_width {
            return true;
        }
        let mut single_line = Printer { text: String::new(), has_unlimited_width: true };
        single_line.write_tokens(tokens, false);
        let current_line = self.text.rsplit('\n').next().unwrap_or_default();
        current_line.len() + single_line.text.len() <= MAX_LINE_WIDTH
    }
}

fn get_delimiters(group: &Group) -> (&'static str, &'static str) {
    match group.delimiter() {
        Delimiter::Parenthesis => ("(", ")"),
        Delimiter::Brace => ("{", "}"),
        Delimiter::Bracket => ("[", "]"),
        Delimiter::None => ("", ""),
    }
}

/// Returns true if `token` is one of the punctuation `characters`.
fn is_punctuation(token: &TokenTree, characters: &str) -> bool {
    matches!(token, TokenTree::Punct(punctuation) if characters.contains(punctuation.as_char()))
}

fn has_line_break(previous: Span, next: Span) -> bool {
    previous.end().line < next.start().line
}

/// Returns true if a statement or list element ends between `previous` and `next`.
fn is_element_boundary(previous: &TokenTree, next: &TokenTree) -> bool {
    let is_block =
        matches!(previous, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    is_punctuation(previous, ",;") || is_block && !is_punctuation(next, ".?")
}

/// Returns true if the tokens are separate in the source, and could merge without a space.
fn needs_space(previous: &TokenTree, next: &TokenTree) -> bool {
    let could_merge = match (previous, next) {
        (TokenTree::Punct(_), TokenTree::Punct(_)) => {
            !is_punctuation(previous, ",:") || is_punctuation(next, ":")
        }
        (TokenTree::Punct(_), _) => false,
        (TokenTree::Literal(_), _) if is_punctuation(next, ".") => true,
        // An identifier directly before `'` or `#` would be lexed as a prefix, as in `b'x'`.
        (_, TokenTree::Punct(_)) => is_punctuation(next, "'#"),
        (TokenTree::Group(_), _) | (_, TokenTree::Group(_)) => false,
        _ => true,
    };
    could_merge && previous.span().end() < next.span().start()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_block_only_if_it_fits_on_one_line() {
        let source = "fn f(\n    a: u8,\n    b: u8,\n) {\n    let c = (a,);\n\n    \
                      if a < b {\n        c\n            .0\n            .min(b);\n    }\n}";
        let expected = "fn f(a:u8,b:u8){let c=(a,);if a<b{c.0 .min(b);}}\n";
        assert_eq!(format_item(source.parse().unwrap()).unwrap(), expected);
        let long_name = "c".repeat(80);
        let expected = format!(
            "fn f(a:u8,b:u8){{\nlet {long_name}=(a,);\nif a<b{{{long_name}.0 .min(b);}}\n}}\n"
        );
        assert_eq!(
            format_item(source.replace('c', &long_name).parse().unwrap()).unwrap(),
            expected
        );
    }

    #[test]
    fn token_comparison_detects_changed_literal() {
        let source = "f(\"a\n    b\")";
        assert!(has_same_tokens("f (\"a\n    b\")", source.parse().unwrap()));
        assert!(!has_same_tokens("f(\"a\n\tb\")", source.parse().unwrap()));
    }
}
