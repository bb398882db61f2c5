//! The rows as a CSV file that a spreadsheet reads unchanged in any locale.

use super::rows::{self, Cell, VERDICT_COLUMNS};
use crate::submissions::results::ClassResults;
use crate::text::regex;
use anyhow::Result;
use csv::WriterBuilder;

pub fn render(results: &ClassResults) -> Result<Vec<u8>> {
    // Many locales also split cells at `;`. Declaring it the comment character forces quoting.
    let mut options = WriterBuilder::new();
    // Without a byte-order mark, Excel reads the names in the local code page.
    let mut writer = options.comment(Some(b';')).from_writer(Vec::from("\u{feff}"));
    writer.write_record(VERDICT_COLUMNS)?;
    for context in results.iter_rows() {
        writer.write_record(rows::build_verdict_cells(&context).map(|cell| match cell {
            Cell::Text(text) => escape_cell(&text),
            Cell::Number(number) => number.to_string(),
        }))?;
    }
    Ok(writer.into_inner()?)
}

/// Inserts an apostrophe where a spreadsheet would parse `text` as a formula, a date or a different
/// number. Text that already has an apostrophe there gets another, so the mapping is injective.
fn escape_cell(text: &str) -> String {
    let formula = regex!(r#"(^|;)(['"\s]*[-=+@＝＋－＠])"#);
    let text = formula.replace_all(text, "$1'$2");
    let is_number = regex!(r"(?i)^'*([\s.,(]*\d[-\d\s.,:/%e)]*|true|false)$").is_match(&text);
    let is_plain_integer = regex!(r"^(0|[1-9]\d{0,10})$").is_match(&text);
    if is_number && !is_plain_integer { format!("'{text}") } else { text.into_owned() }
}

#[cfg(test)]
mod tests {
    use super::escape_cell;

    #[test]
    fn escapes_only_cells_that_a_spreadsheet_would_change() {
        for text in ["an", "12", "10A1 An", "expected ';' before", "a-1"] {
            assert_eq!(escape_cell(text), text);
        }
        for text in ["=1+1.c", " ＝1", "'=1", "007", "'007", "1.10", "1-2", "1e5", "TRUE"] {
            assert_eq!(escape_cell(text), format!("'{text}"));
        }
        assert_eq!(escape_cell("a;=1+1;.c"), "a;'=1+1;.c");
    }
}
