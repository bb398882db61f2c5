//! The input formats that the reader accepts, and its errors for the others.

use crate::{TestAlphabet, read_in_bands};
use grid_core::error::{Position, Result};
use grid_core::geometry::Size;
use grid_core::grid::Grid;
use grid_core::reader::{Limits, Reader};
use grid_core::testing::{ShortReader, arb_grid, make_seeded_config};
use proptest::prelude::*;
use std::io::{self, Read};

/// Returns `ErrorKind::Interrupted` before each successful read.
struct InterruptedReader<R>(R, bool);

impl<R: Read> Read for InterruptedReader<R> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 { Err(io::ErrorKind::Interrupted.into()) } else { self.0.read(target) }
    }
}

/// Returns an error from every read.
struct FailingReader;

impl Read for FailingReader {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("broken"))
    }
}

fn read_cases(source: impl Read, in_bands: bool) -> Result<Vec<String>> {
    let (mut reader, mut cases) = (Reader::new(source), Vec::new());
    while let Some(size) = reader.next_size(Limits::sides(200, 200))? {
        let grid = if in_bands {
            read_in_bands(&mut reader, size)
        } else {
            reader.rows(size, TestAlphabet).read_all()
        };
        cases.push(grid?.to_string());
    }
    Ok(cases)
}

/// Returns the cases or the error message. Asserts that the result is the same on the row and band
/// paths, and for every read size.
fn parse(text: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let parse_with = |read_size, in_bands| {
        read_cases(ShortReader(text.as_ref(), read_size), in_bands)
            .map_err(|error| error.to_string())
    };
    let expected = parse_with(1, false);
    for read_size in [1, 7, 100, usize::MAX] {
        assert_eq!(parse_with(read_size, true), expected, "read_size = {read_size}");
    }
    expected
}

#[test]
fn errors_report_position_and_cause() {
    for (text, message) in [
        (" \n", "2:1: expected the number of rows, found the end of the input"),
        ("2x2", "1:1: expected the number of rows, found `2x2`"),
        ("1 -1", "1:3: expected the number of columns, found `-1`"),
        ("1 1 *\n0", "2:2: expected the number of columns, found the end of the input"),
        ("3 0", "1:1: expected at least 1 row and 1 column, found the size `3 0`"),
        ("1 201", "1:3: expected at most 200 columns, found `201`"),
        ("2 2\n0*\n0 0\n", "3:1: expected row 2 of 2, found `0 0`"),
        ("3 1\n*\n0 0\n", "3:1: expected row 2 of 3, found `0 0`"),
        ("2 2\r\n..\r\n", "3:1: expected row 2 of 2, found the end of the input"),
        ("2 3\r..\r....\r", "2:3: expected 3 cells in row 1 of 2, found 2"),
        ("2 2\n. .\n.\n. .\n", "3:2: expected 2 cells in row 2 of 2, found 1"),
        ("2 2\n..\n. .\n", "3:3: expected 2 cells in row 2 of 2, found 1 and then a space"),
        ("1 2\n. . *\n", "2:5: expected row 1 of 1 to end at width 2, found `*`"),
        ("1 2\n..*\n", "2:3: expected row 1 of 1 to end at width 2, found `*`"),
        ("1 2 . *", "1:7: expected 2 cells in row 1 of 1, found 1 and then a space"),
        ("1 3\n.. *", "2:4: expected 3 cells in row 1 of 1, found 2 and then a space"),
        ("1 3\n. **", "2:4: expected a space after each cell, as in the first row, found `*`"),
        ("2 2\n. .\n..\n", "3:2: expected a space after each cell, as in the first row, found `.`"),
        ("3 2\r..\r..\r.x\r", "4:2: expected a cell in row 3 of 3, found `x`"),
        ("1 2\n\u{A0}.\u{2026}", "2:3: expected a cell in row 1 of 1, found `…` (U+2026)"),
        ("1 2\n.\x1B", "2:2: expected a cell in row 1 of 1, found `\\u{1b}`"),
    ] {
        assert_eq!(parse(text), Err(message.to_string()), "{text:?}");
    }
    let not_utf8 = "1:5: expected a cell in row 1 of 1, found the byte 0xA0, which is not UTF-8";
    assert_eq!(parse(b"1 1 \xA0."), Err(not_utf8.to_string()));
}

/// Every size but the first follows a line feed, so it can take the reader's fast path.
#[test]
fn size_after_first_case_is_validated() {
    for (size_line, message) in [
        ("0 3", "3:1: expected at least 1 row and 1 column, found the size `0 3`"),
        ("201 1", "3:1: expected at most 200 rows, found `201 1`"),
        ("1 1001", "3:3: expected at most 200 columns, found `1001`"),
        ("1x1", "3:1: expected the number of rows, found `1x1`"),
        ("1 1x", "3:3: expected the number of columns, found `1x`"),
        (" 1", "4:1: expected the number of columns, found `*`"),
        ("2 1", "5:1: expected row 2 of 2, found the end of the input"),
    ] {
        assert_eq!(parse(format!("1 1\n*\n{size_line}\n*\n")), Err(message.to_string()));
    }
}

#[test]
fn case_start_is_position_of_most_recent_size() {
    let mut reader = Reader::new(&b"1 1\n*\n1 2\n**\n\n 1 1\n*\n"[..]);
    for (line, column) in [(1, 1), (3, 1), (6, 2)] {
        let size = reader.required_size(Limits::sides(2, 2)).unwrap();
        assert_eq!(reader.case_start(), Position { line, column });
        read_in_bands(&mut reader, size).unwrap();
    }
}

#[test]
fn size_split_across_reads_ignores_stale_bytes() {
    // After the second read, the buffer holds "\n1 1" and then a stale line feed.
    let source = b"1 1 \n*".chain(&b"\n1 1"[..]).chain(&b"0\n..........\n"[..]);
    assert_eq!(read_cases(source, true).unwrap(), ["*\n", "..........\n"]);
}

#[test]
fn non_ascii_byte_is_not_line_terminator() {
    for byte in 0x80..=0xFF {
        let text = [b"3 1\n".to_vec(), [b'.', byte].repeat(8)].concat();
        assert!(parse(text).unwrap_err().starts_with("2:2: expected row 1 of 3 to end at width 1"));
    }
}

/// Past its unread bytes, the buffer holds stale bytes that look like valid rows.
#[test]
fn ignores_stale_bytes_in_buffer() {
    let text = format!("30 2\n{}...\n", "..\n".repeat(29));
    for (first, second) in (0..text.len()).flat_map(|end| (0..end).map(move |start| (start, end))) {
        let [start, middle, rest] =
            [&text[..first], &text[first..second], &text[second..]].map(str::as_bytes);
        let error = read_cases(start.chain(middle).chain(rest), true).unwrap_err();
        assert_eq!(error.to_string(), "31:3: expected row 30 of 30 to end at width 2, found `.`");
    }
}

#[test]
fn error_quotes_at_most_32_bytes() {
    let message = format!("1:1: expected the number of rows, found `{}...`", "x".repeat(32));
    assert_eq!(parse("x".repeat(40)), Err(message));
}

#[test]
fn two_zeros_are_row_in_spaced_case_of_width_two() {
    assert_eq!(parse("2 2\n0 *\n0 0\n0 0\n"), Ok(vec!["0*\n00\n".to_string()]));
}

#[test]
fn terminator_accepts_any_whitespace() {
    for whitespace in ["\t", "\x0B", "\x0C", "\x1A", "\u{A0}", "\u{200B}", "\u{3000}", "\u{FEFF}"] {
        let terminator = format!("0{whitespace}0{whitespace}");
        let single_case = Reader::parse_single_case(
            &format!("1 1\n*\n{terminator}"),
            Limits::sides(1, 1),
            TestAlphabet,
        );
        assert!(single_case.is_ok(), "{whitespace:?}");
        let truncated = parse(format!("3 1\n*\n{terminator}"));
        assert_eq!(truncated.unwrap_err(), "3:1: expected row 2 of 3, found `0 0`");
    }
}

#[test]
fn stops_reading_at_terminator() {
    assert_eq!(read_cases(b"1 1\n*\n0 0\n".chain(FailingReader), true).unwrap(), ["*\n"]);
}

#[test]
fn read_error_is_not_treated_as_end_of_input() {
    for start in ["", "1 1\n*\n", "2 1\n*\n"] {
        let error = read_cases(start.as_bytes().chain(FailingReader), true).unwrap_err();
        assert_eq!(error.to_string(), "cannot read the input: broken");
    }
}

#[test]
fn retries_interrupted_read() {
    let source = InterruptedReader(ShortReader(b"1 2\n*.\n1 1\n.\n", 3), false);
    assert_eq!(read_cases(source, true).unwrap(), ["*.\n", ".\n"]);
}

#[test]
fn rejects_size_that_overflows_u64() {
    let parse_height = |text: &str| {
        let size = Reader::new(text.as_bytes()).required_size(Limits::sides(usize::MAX, 1));
        size.map(|size| size.height as u64).map_err(|error| error.to_string())
    };
    assert_eq!(parse_height("9999999999999999999 1"), Ok(9_999_999_999_999_999_999));
    // This is 2^64 + 1.
    assert!(
        parse_height("18446744073709551617 1").unwrap_err().starts_with("1:1: expected at most")
    );
}

#[test]
fn single_case_allows_only_whitespace_and_terminator_after_it() {
    let get_error = |rest: &str| {
        let case = Reader::parse_single_case(
            &format!("1 1\n*\n{rest}"),
            Limits::sides(1, 1),
            TestAlphabet,
        );
        case.err().map(|error| error.to_string())
    };
    for rest in ["", "0 0", " 0\t0\r\n\n\u{A0}\x1A"] {
        assert_eq!(get_error(rest), None, "{rest:?}");
    }
    for (rest, message) in [
        ("*\n", "3:1: expected the end of the input after the last row, found `*`"),
        ("0 1\n", "3:1: expected the end of the input after the last row, found `0 1`"),
        ("0 0 x", "3:5: expected nothing after the size `0 0` on line 3, found `x`"),
        ("0 0\n\n0 0", "5:1: expected nothing after the size `0 0` on line 3, found `0 0`"),
    ] {
        assert_eq!(get_error(rest).as_deref(), Some(message));
    }
}

const SPACES: &[&[&str]] = &[&[""], &[" "], &[" ", " ", "\u{A0}", " \t"]];
const LINE_ENDS: &[&str] =
    &["\n", "\r\n", "\r", " \n", "\n\n", "\n\t", "\u{A0}\r\n", "   \r\n    ", "\n\u{FEFF}"];

proptest! {
    #![proptest_config(make_seeded_config(256))]

    #[test]
    fn all_layouts_parse_to_same_cases(
        cases in prop::collection::vec(arb_grid(Size { height: 5, width: 70 }, b".*1"), 1..4),
        line_ends in prop::collection::vec(prop::sample::select(LINE_ENDS), 1..3),
        cell_separator in prop::sample::select(&["", "", " ", "\t", "\u{A0}"][..]),
        trailer in prop::sample::select(&["", "0 0", "0 0\nand so on", "\x1A"][..]),
    ) {
        let mut lines = Vec::new();
        for case in &cases {
            lines.push(format!("{} {}", case.size().height, case.size().width));
            let join_cells = |row: &str| row.matches(|_| true).collect::<Vec<_>>().join(cell_separator);
            lines.extend(case.to_string().lines().map(join_cells));
        }
        let expected = Ok(cases.iter().map(Grid::to_string).collect());
        let terminated_lines = lines.iter().zip(line_ends.iter().cycle()).flat_map(|(line, end)| [&line[..], end]);
        prop_assert_eq!(&parse(terminated_lines.chain([trailer]).collect::<String>()), &expected);
        if cell_separator.is_empty() {
            prop_assert_eq!(&parse(lines.join(" ")), &expected);
        }
    }

    #[test]
    fn source_map_returns_position_of_each_cell(
        case in arb_grid(Size { height: 5, width: 70 }, b".*"),
        line_ends in prop::collection::vec(prop::sample::select(LINE_ENDS), 1..3),
        spaces in prop::sample::select(SPACES),
        is_one_line in any::<bool>(),
    ) {
        let size = case.size();
        let line_ends = if is_one_line && spaces == [""] { vec![" ", "  "] } else { line_ends };
        let mut text = format!("{} {}", size.height, size.width);
        let mut expected = Vec::new();
        for (index, cell) in size.cells().enumerate() {
            text += match cell.column {
                0 => line_ends[cell.row % line_ends.len()],
                _ => spaces[index * index / 40 % spaces.len()],
            };
            let normalised = text.replace("\r\n", "\n").replace('\r', "\n");
            let lines: Vec<_> = normalised.split('\n').collect();
            expected.push((lines.len() as u64, lines[lines.len() - 1].chars().count() as u64 + 1));
            text.push(char::from(case[cell]));
        }
        let mut reader = Reader::new(text.as_bytes());
        reader.required_size(Limits::sides(200, 200))?;
        let (_, source_map) = reader.rows(size, TestAlphabet).read_all_with_source_map()?;
        let actual = size.cells().map(|cell| source_map.get_position(cell)).map(|position| (position.line, position.column));
        prop_assert_eq!(actual.collect::<Vec<_>>(), expected);
    }

    /// The fast paths must detect an invalid byte in any lane of a chunk.
    #[test]
    fn mutated_input_gives_same_result_on_all_paths(
        case in arb_grid(Size { height: 40, width: 70 }, b".*"),
        cell_separator in prop::sample::select(&["", "", " "][..]),
        line_end in prop::sample::select(&["\n", "\n", "\r\n"][..]),
        index in any::<prop::sample::Index>(),
        byte in prop::sample::select(&b"x. \n\r"[..]),
    ) {
        let Size { height, width } = case.size();
        let join_cells = |row: &str| row.matches(|_| true).collect::<Vec<_>>().join(cell_separator);
        let mut rows: Vec<u8> = case.to_string().lines().flat_map(|row| (join_cells(row) + line_end).into_bytes()).collect();
        *index.get_mut(&mut rows) = byte;
        let result = parse([format!("{height} {width}{line_end}").as_bytes(), &rows].concat());
        prop_assert!(byte != b'x' || result.is_err());
    }

    #[test]
    fn rejects_row_of_wrong_length_on_its_line(
        case in arb_grid(Size { height: 9, width: 70 }, b".*").prop_filter("width > 1", |grid| grid.size().width > 1),
        row in any::<prop::sample::Index>(),
        line_end in prop::sample::select(&["\n", "\r\n", " \n "][..]),
        is_too_long in any::<bool>(),
    ) {
        let Size { height, width } = case.size();
        let mut rows: Vec<_> = case.to_string().lines().map(String::from).collect();
        let row = row.index(height);
        if is_too_long { rows[row].push('.') } else { rows[row].truncate(width - 1) }
        let text = [&[format!("{height} {width}")], &rows[..], &["0 0".into()]].concat().join(line_end);
        let (message, line) = (parse(text).unwrap_err(), format!("{}:", row + 2));
        prop_assert!(message.starts_with(&line), "{}", message);
    }
}
