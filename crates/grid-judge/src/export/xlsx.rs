//! The workbook of `--results`, with a sheet of scores and a sheet of verdicts.

use super::rows::{self, Cell, VERDICT_COLUMNS};
use crate::submissions::results::ClassResults;
use anyhow::Result;
use rust_xlsxwriter::{Format, Workbook, Worksheet};

/// Excel's limit. A longer text would make the whole workbook fail.
const MAX_CELL_LENGTH: usize = 32_767;

pub const FILE_NAME: &str = "marks.xlsx";

pub fn render(results: &ClassResults) -> Result<Vec<u8>> {
    let scores = results.students.iter().map(rows::build_score_cells);
    let verdicts = results.iter_rows().map(|context| rows::build_verdict_cells(&context).into());
    let mut workbook = Workbook::new();
    workbook.push_worksheet(build_sheet("marks", &rows::list_score_columns(results), scores)?);
    workbook.push_worksheet(build_sheet("verdicts", &VERDICT_COLUMNS, verdicts)?);
    Ok(workbook.save_to_buffer()?)
}

fn build_sheet(
    name: &str,
    columns: &[&str],
    rows: impl Iterator<Item = Vec<Cell>>,
) -> Result<Worksheet> {
    let mut sheet = Worksheet::new();
    sheet.set_name(name)?.set_freeze_panes(1, 0)?;
    sheet.write_row_with_format(0, 0, columns.iter().copied(), &Format::new().set_bold())?;
    for (row_index, cells) in (1..).zip(rows) {
        for (column_index, cell) in (0..).zip(cells) {
            match cell {
                Cell::Text(text) => {
                    let text = &text[..text.floor_char_boundary(MAX_CELL_LENGTH)];
                    sheet.write_string(row_index, column_index, text)?
                }
                Cell::Number(number) => {
                    sheet.write_number(row_index, column_index, number as f64)?
                }
            };
        }
    }
    sheet.autofit();
    Ok(sheet)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_text_longer_than_a_cell() {
        let row = vec![Cell::Text("ơ".repeat(MAX_CELL_LENGTH + 1))];
        build_sheet("verdicts", &["remark"], [row].into_iter()).unwrap();
    }
}
