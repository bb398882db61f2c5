//! Renders maps with an optimal placement, for `--show`.

use super::case;
use crate::map::{LAND, WATER};
use crate::{Budget, Error, Solver};
use grid_cli::render::{AnsiColor, Canvas, Glyph};
use grid_core::grid::Grid;
use grid_core::reader::Reader;

/// Renders every map of the input under its answer.
pub fn render_maps(reader: &mut Reader, canvas: &mut Canvas) -> Result<(), Error> {
    render_maps_with_budget(Budget::default(), reader, canvas)
}

/// As [`render_maps`], with `budget` for each map.
pub fn render_maps_with_budget(
    budget: Budget,
    reader: &mut Reader,
    canvas: &mut Canvas,
) -> Result<(), Error> {
    case::for_each(reader, budget, |case, solver| {
        let placement = case.solve(solver, Solver::solve)?;
        let (map, size) = (&case.map.0, case.map.0.size());
        let mut treasures = Grid::from_fn(size, |_| 0);
        for &cell in placement.treasures() {
            treasures[cell] = 1;
        }
        let separator = if case.number > 1 { "\n" } else { "" };
        canvas.write_caption(format_args!("{separator}{}", placement.count()))?;
        (0..size.height).try_for_each(|row| {
            canvas.write_row(
                size.cells_in_row(row).map(|cell| create_glyph(map[cell], treasures[cell] == 1)),
            )
        })
    })?;
    canvas.write_legend(&[
        (create_glyph(b' ', true), "treasure"),
        (create_glyph(LAND, false), "land"),
        (create_glyph(WATER, false), "water"),
    ])
}

/// Returns a dark glyph for a treasure and a light one for empty land, as in a Mosaic puzzle.
fn create_glyph(cell: u8, has_treasure: bool) -> Glyph {
    let (frame, style) = match cell {
        _ if has_treasure => (['[', ']'], AnsiColor::BrightYellow.on(AnsiColor::Black)),
        WATER => ([' ', ' '], AnsiColor::BrightWhite.on(AnsiColor::Blue)),
        _ => ([' ', ' '], AnsiColor::Black.on(AnsiColor::BrightWhite)),
    };
    Glyph::with_frame(char::from(cell), frame, style)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::count_min_treasures;
    use crate::testing::{TestRng, generate_map};
    use crate::{Cell, Size};
    use grid_cli::render::Colour;
    use grid_cli::testing;
    use grid_core::testing::capture_output;
    use rand::SeedableRng;

    #[test]
    fn renders_optimal_placement_and_its_count() {
        let size = Size { height: 7, width: 6 };
        for seed in 0..200 {
            let map = generate_map(size, 0.3, 0.5, &mut TestRng::seed_from_u64(seed));
            let lines = testing::render_lines(&map, render_maps);
            let get_rendered = |cell: Cell| &lines[1 + cell.row].as_bytes()[3 * cell.column..];
            let has_treasure = |&cell: &Cell| get_rendered(cell)[0] == b'[';
            assert_eq!(lines[0].parse().ok(), count_min_treasures(&map));
            assert_eq!(lines[0].parse(), Ok(size.cells().filter(has_treasure).count()));
            for cell in size.cells() {
                assert_eq!(get_rendered(cell)[1], map[cell]);
                match map[cell] {
                    b'.' => assert!(!has_treasure(&cell)),
                    b'*' => {}
                    digit => {
                        assert_eq!(
                            digit - b'0',
                            size.block(cell).filter(has_treasure).count() as u8
                        )
                    }
                }
            }
        }
    }

    #[test]
    fn separates_maps_with_blank_line_and_appends_legend() {
        let (printed, _) = capture_output(&b"1 2 1. 1 1 0"[..], |reader, output| {
            render_maps(reader, &mut Canvas::new(output, Colour::Off))
        });
        assert_eq!(printed, "1\n[1] .\n\n0\n 0\n\n[ ] treasure    *  land    .  water\n");
    }

    #[test]
    fn uses_distinct_colours_for_water_land_and_treasure() {
        let (printed, _) = capture_output(&b"1 4 1.0*"[..], |reader, output| {
            render_maps(reader, &mut Canvas::new(output, Colour::On))
        });
        let row = printed.lines().nth(1).unwrap();
        let backgrounds = ["\x1B[40m", "\x1B[44m", "\x1B[107m"].map(|code| row.find(code));
        assert!(backgrounds[0].is_some() && backgrounds.is_sorted(), "{row:?}");
    }
}
