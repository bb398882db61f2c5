//! Renders the map and the flood for `--show`, with a shortest route or else the reachable cells.

use crate::{Answer, Cell, Direction, Error, Flood, Map, Route, Rule, Terrain, Walk, solve};
use grid_cli::render::{AnsiColor, Canvas, Glyph, Style};
use itertools::Itertools;

const WALKER_STYLE: Style = AnsiColor::Yellow.on_default().bold();
const START: Glyph = Glyph::new('S', WALKER_STYLE);
const HOME: Glyph = Glyph::new('D', AnsiColor::Green.on_default().bold());
const REACHED: Glyph = Glyph::new('o', WALKER_STYLE);
const SPRING: Glyph = Glyph::new('*', AnsiColor::BrightBlue.on_default().bold());
const FLOODED: Glyph = Glyph::new('~', AnsiColor::BrightBlue.on_default());
const ROCK: Glyph = Glyph::new('X', AnsiColor::BrightBlack.on_default());
const DRY: Glyph = Glyph::new('.', Style::new());

/// Indexed by the discriminant of [`Direction`].
static ARROWS: [Glyph; 4] = [
    Glyph::new('↓', WALKER_STYLE),
    Glyph::new('→', WALKER_STYLE),
    Glyph::new('←', WALKER_STYLE),
    Glyph::new('↑', WALKER_STYLE),
];

/// The line width at which the list of flooded minutes wraps.
const MAX_CAPTION_WIDTH: usize = 80;

/// Renders the answer, the map and an explanation.
pub fn render_answer(map: &Map, rule: Rule, canvas: &mut Canvas) -> Result<(), Error> {
    let walk = map.walk(rule);
    canvas.write_caption(walk.answer())?;
    let minutes = walk.minutes();
    match walk.route() {
        Some(route) => {
            drop(walk);
            render_route(map, &route, minutes, canvas)
        }
        None => render_reachable_cells(map, walk, canvas),
    }
}

fn render_route(
    map: &Map,
    route: &Route,
    minutes: usize,
    canvas: &mut Canvas,
) -> Result<(), Error> {
    let flood = map.flood(minutes);
    let get_overlay = |cell| route.get_direction(cell).map(|direction| &ARROWS[direction as usize]);
    render_map(map, &flood, get_overlay, (ARROWS[Direction::Right as usize], "her route"), canvas)?;
    canvas
        .write_caption(format_args!("The flood is shown at minute {minutes}, when she is home."))?;

    // Arrows hide flooded cells, so list the minutes at which the route is on one.
    let flooded_minutes = route.cells().positions(|cell| flood.covers(cell));
    let ranges = flooded_minutes.map(|minute| [minute; 2]).coalesce(|range, next| {
        if range[1] + 1 == next[0] { Ok([range[0], next[1]]) } else { Err((range, next)) }
    });
    let mut ranges = ranges.map(|range| range.iter().dedup().join("-"));
    let Some(first) = ranges.next() else { return Ok(()) };
    let mut line = format!("It covers where she stood at minute {first}");
    for range in ranges {
        if line.len() + ", ".len() + range.len() < MAX_CAPTION_WIDTH {
            line.extend([", ", &range]);
        } else {
            canvas.write_caption(format_args!("{line},"))?;
            line = range;
        }
    }
    canvas.write_caption(format_args!("{line}."))
}

fn render_reachable_cells(map: &Map, walk: Walk, canvas: &mut Canvas) -> Result<(), Error> {
    let minute = walk.minutes();
    let get_overlay = move |cell| walk.reaches(cell).then_some(&REACHED);
    render_map(map, &map.flood(minute), get_overlay, (REACHED, "she can reach"), canvas)?;
    canvas.write_caption(format_args!(
        "The flood is shown at minute {minute}, when she has no new cell to step onto."
    ))?;
    canvas.write_caption(match solve(map.without_springs(), Rule::WaterFirst) {
        Answer::CutOff => "Rock stops her: even on a dry map there is no way home.".to_string(),
        answer => format!("Water stops her: on a dry map she would be home at minute {answer}."),
    })
}

fn render_map(
    map: &Map,
    flood: &Flood,
    get_overlay: impl Fn(Cell) -> Option<&'static Glyph>,
    overlay_legend: (Glyph, &str),
    canvas: &mut Canvas,
) -> Result<(), Error> {
    let get_glyph = |cell| match map.get_terrain(cell) {
        Terrain::Start => &START,
        Terrain::Home => &HOME,
        Terrain::Spring => &SPRING,
        Terrain::Rock => &ROCK,
        Terrain::Land => {
            get_overlay(cell).unwrap_or(if flood.covers(cell) { &FLOODED } else { &DRY })
        }
    };
    (0..map.size().height)
        .try_for_each(|row| canvas.write_row(map.size().cells_in_row(row).map(get_glyph)))?;
    let terrain_legend = [(SPRING, "spring"), (FLOODED, "flooded"), (ROCK, "rock"), (DRY, "dry")];
    canvas.write_legend(
        &[&[(START, "start"), (HOME, "home"), overlay_legend], &terrain_legend[..]].concat(),
    )
}
