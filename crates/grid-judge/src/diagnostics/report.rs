//! Formatting a failure to fit one screen.

use super::diagnostic::Diagnostic;
use crate::grading::failure::Failure;
use crate::text::{format_excerpt, format_table};
use anyhow::Result;
use grid_cli::render::{Canvas, Colour};
use grid_core::output::Output;
use grid_core::reader::Reader;
use itertools::Itertools;
use terminal_size::{Height, Width};

/// The lines that a report needs besides its columns and diagnostics, including the shell's prompt.
const FRAME_LINES: usize = 10;

/// The minimum size of a column, however small the screen.
const MIN_LINES: usize = 6;
const MIN_WIDTH: usize = 12;

/// The space between two columns, including the `…` at the end of one.
const COLUMN_GAP: usize = 5;

/// A picture is omitted if the report would exceed this height, on any screen.
const MAX_LINES_WITH_PICTURE: usize = 40;

#[derive(Clone, Copy)]
pub struct Screen {
    width: usize,
    height: usize,
}

impl Screen {
    /// For a file or a pipe: large enough for the largest kaktus map.
    pub const FILE: Screen = Screen { width: 120, height: 70 };

    pub fn from_stdout() -> Screen {
        match terminal_size::terminal_size_of(std::io::stdout()) {
            Some((Width(width), Height(height))) => {
                Screen { width: width.into(), height: height.into() }
            }
            None => Screen::FILE,
        }
    }
}

pub fn format_report(
    failure: &Failure,
    diagnostics: &[Diagnostic],
    screen: Screen,
) -> Result<String> {
    let diagnostics = diagnostics.iter().join("\n");
    let wrapped_heights =
        diagnostics.lines().map(|line| line.chars().count().div_ceil(screen.width.max(1)));
    let used_lines = FRAME_LINES + wrapped_heights.sum::<usize>();
    let columns = format_columns(
        failure,
        screen.width,
        screen.height.saturating_sub(used_lines).max(MIN_LINES),
    );
    let remaining_lines = screen
        .height
        .min(MAX_LINES_WITH_PICTURE)
        .saturating_sub(used_lines + columns.lines().count());
    let picture = render_picture(failure, screen.width)?
        .filter(|picture| picture.lines().count() <= remaining_lines);
    let picture = picture.map(|picture| format!("the correct answer: {picture}"));
    Ok([columns, diagnostics].into_iter().chain(picture).join("\n\n"))
}

/// Shows the input, the expected output and the actual output side by side, around the mismatch.
fn format_columns(Failure { input, result, .. }: &Failure, width: usize, height: usize) -> String {
    let (text, expected) = (input.to_string(), input.to_expected_output());
    let (case, row) = result.locate_mismatch(input).unwrap_or_default();
    let lines_before: usize = input.cases[..case].iter().map(|case| 1 + case.size().height).sum();
    let (line, actual_line) =
        result.mismatch.as_ref().map_or((0, 0), |mismatch| (mismatch.line, mismatch.actual_line));
    // Excessive output does not make the report longer than the input needs.
    let input_height = text.lines().count();
    // Of a board that cannot be shown whole, only the rows near the mismatch matter.
    let is_cut_board = input_height > height && input.problem.spec().has_grid_output;
    let height = height.min(if is_cut_board { 0 } else { input_height }.max(2 * MIN_LINES));
    let windows = [
        Window::new("input", text.as_bytes(), lines_before + 1 + row, height),
        Window::new("expected", expected.as_bytes(), line, height),
        Window::new("actual", &result.execution.stdout, actual_line, height),
    ];

    let measure_total_width = |max_width: usize| {
        windows.iter().map(|window| window.measure_width(max_width) + COLUMN_GAP).sum::<usize>()
    };
    let max_width = (MIN_WIDTH..=width)
        .rev()
        .find(|&max_width| measure_total_width(max_width) <= width)
        .unwrap_or(MIN_WIDTH);
    let first_column =
        result.mismatch.as_ref().map_or(0, |mismatch| mismatch.choose_first_column(max_width));
    let input_column = if input.problem.spec().has_grid_output { first_column } else { 0 };
    let columns = windows.iter().zip([input_column, first_column, first_column]);
    let columns =
        columns.map(|(window, first)| window.format_lines(first, max_width)).collect_vec();
    let format_line = |index: usize| {
        columns.iter().map(|column| column.get(index).map_or("", String::as_str)).join("  \t")
    };
    format_table((0..columns.iter().map(Vec::len).max().unwrap_or_default()).map(format_line))
}

/// A range of lines of a text, with a title.
struct Window<'a> {
    title: String,
    lines: Vec<&'a [u8]>,
}

impl<'a> Window<'a> {
    /// Selects at most `height` lines around the line at index `focus`.
    fn new(title: &str, text: &'a [u8], focus: usize, height: usize) -> Window<'a> {
        let iter_lines = || text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        let count = iter_lines().count();
        let first = focus.saturating_sub(height / 2).min(count.saturating_sub(height));
        let title = match count {
            0 => format!("{title} (nothing)"),
            _ if count <= height => title.to_string(),
            _ => format!("{title} ({}-{} of {count})", first + 1, first + height),
        };
        Window { title, lines: iter_lines().skip(first).take(height).collect() }
    }

    /// Returns the width when lines are truncated to `max_width`.
    fn measure_width(&self, max_width: usize) -> usize {
        self.lines.iter().map(|line| line.len().min(max_width)).fold(self.title.len(), usize::max)
    }

    fn format_lines(&self, first_column: usize, width: usize) -> Vec<String> {
        let truncate = |line: &&[u8]| {
            format_excerpt(line, if line.len() > first_column { first_column } else { 0 }, width)
        };
        [self.title.clone()].into_iter().chain(self.lines.iter().map(truncate)).collect()
    }
}

/// Renders the solution of the failing case, if the problem has a picture that fits `width`.
fn render_picture(Failure { input, result, .. }: &Failure, width: usize) -> Result<Option<String>> {
    let Some((case, _)) = result.locate_mismatch(input) else { return Ok(None) };
    let (text, mut bytes) = (input.cases[case].to_case_text(), Vec::new());
    {
        let mut output = Output::new(&mut bytes);
        let mut canvas = Canvas::new(&mut output, Colour::Off).with_max_width(Some(width));
        input.problem.render_solution(&mut Reader::new(text.as_bytes()), &mut canvas)?;
        output.flush()?;
    }
    let picture = String::from_utf8(bytes)?.lines().filter(|line| !line.is_empty()).join("\n");
    Ok(Some(picture).filter(|picture| {
        !picture.is_empty() && picture.lines().all(|line| line.chars().count() <= width)
    }))
}
