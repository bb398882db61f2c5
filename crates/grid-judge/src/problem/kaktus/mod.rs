//! KAKTUS: the shortest route that stays ahead of a flood.

mod families;
mod layouts;
mod placement;
mod shapes;
mod terrain;

use super::Constraint::{Cells, MaxArea, MaxSide};
use super::family::{AnswerSweep, Family};
use super::shape::Shape;
use super::{Framing, Problem, ProblemSpec, Quota, Subtask};
use grid_cli::render::Canvas;
use grid_core::error::Error;
use grid_core::grid::Grid;
use grid_core::reader::Reader;
use kaktus::reference;
use kaktus::{Map, Rule};
use std::time::Duration;

const MAX_SIDE: usize = 50;

const SUBTASKS: &[Subtask] = &[
    Subtask { points: 20, constraints: &[MaxArea(32)] },
    Subtask { points: 10, constraints: &[MaxSide(25), Cells(require_sources(0))] },
    Subtask { points: 15, constraints: &[MaxSide(25), Cells(require_sources(1))] },
    Subtask { points: 25, constraints: &[MaxSide(25)] },
    Subtask { points: 30, constraints: &[] },
];

const fn require_sources(count: usize) -> Quota {
    Quota { name: "`*`", vietnamese_name: "ô `*`", cells: "*", min: count, max: count }
}

pub struct Kaktus(Rule);

pub static WATER_FIRST: Kaktus = Kaktus(Rule::WaterFirst);
static WALKER_FIRST: Kaktus = Kaktus(Rule::WalkerFirst);

impl Problem for Kaktus {
    fn name(&self) -> &'static str {
        "kaktus"
    }

    fn spec(&self) -> ProblemSpec {
        ProblemSpec {
            framing: Framing::OneCase,
            max_side: MAX_SIDE,
            alphabet: ".*XSD",
            quotas: &[
                Quota { name: "`S`", vietnamese_name: "ô `S`", cells: "S", min: 1, max: 1 },
                Quota { name: "`D`", vietnamese_name: "ô `D`", cells: "D", min: 1, max: 1 },
            ],
            has_grid_output: false,
            time_limit: Duration::from_secs(1),
            memory_limit_megabytes: 256,
        }
    }

    fn solve(&self, case: &Grid) -> Result<String, &'static str> {
        Ok(reference::format_answer(case, self.0))
    }

    fn shapes(&self) -> &'static [Shape] {
        shapes::ALL
    }

    fn families(&self) -> &'static [Family] {
        families::ALL
    }

    fn answer_sweep(&self) -> Option<AnswerSweep> {
        Some(AnswerSweep {
            answers: 1..=families::MAX_ROUTE_LENGTH,
            generate: families::build_with_answer,
        })
    }

    fn subtasks(&self) -> &'static [Subtask] {
        SUBTASKS
    }

    fn cells_by_simplicity(&self) -> &'static [u8] {
        b".X*"
    }

    fn rule(&self) -> Option<super::Rule> {
        Some(match self.0 {
            Rule::WaterFirst => super::Rule {
                name: "water-first",
                sentence: "She may not step onto a cell in the minute that it floods.",
                vietnamese_sentence: "Cô không được bước vào một ô đúng vào phút ô đó bị ngập.",
                other: &WALKER_FIRST,
            },
            Rule::WalkerFirst => super::Rule {
                name: "walker-first",
                sentence: "She may step onto a cell in the minute that it floods, and walk on from it.",
                vietnamese_sentence: "Cô được bước vào một ô đúng vào phút ô đó bị ngập, rồi đi tiếp.",
                other: &WATER_FIRST,
            },
        })
    }

    fn render_solution(&self, reader: &mut Reader, canvas: &mut Canvas) -> Result<(), Error> {
        kaktus::render::render_answer(&Map::read(reader)?, self.0, canvas)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testdata::test_set;
    use itertools::{Itertools, iproduct};

    fn collect_maps_with_prefix(prefix: &str) -> Vec<Grid> {
        let tests =
            test_set::build(&WATER_FIRST).into_iter().filter(|test| test.name.starts_with(prefix));
        let maps = tests.flat_map(|test| test.input.cases).collect_vec();
        assert!(!maps.is_empty(), "no test name starts with {prefix:?}");
        maps
    }

    #[test]
    fn rules_disagree_on_same_minute_races() {
        let races = [
            "late-flood",
            "flood-a",
            "water-fills",
            "most-springs-o",
            "most-springs-a",
            "most-cells",
            "farthest",
            "detour",
        ];
        for map in races.into_iter().flat_map(collect_maps_with_prefix) {
            let answer = reference::format_answer(&map, Rule::WaterFirst);
            assert_ne!(reference::format_answer(&map, Rule::WalkerFirst), answer, "{map}");
        }
    }

    #[test]
    fn water_wins_previous_minute_races_under_both_rules() {
        for map in collect_maps_with_prefix("early-flood") {
            assert_eq!(reference::format_answer(&map, Rule::WalkerFirst), "KAKTUS\n", "{map}");
        }
    }

    #[test]
    fn walker_escapes_in_next_minute_races() {
        for map in ["late-escape", "escape-among", "walled-lake", "most-springs-none", "detour"]
            .into_iter()
            .flat_map(collect_maps_with_prefix)
        {
            assert_ne!(reference::format_answer(&map, Rule::WaterFirst), "KAKTUS\n", "{map}");
        }
    }

    #[test]
    fn test_set_contains_each_sentinel_answer() {
        let cell_codes = WATER_FIRST.spec().alphabet.bytes().map(usize::from);
        for (sentinel, problem) in
            iproduct!(cell_codes.chain([100, 255, 1000]), [&WATER_FIRST, &WALKER_FIRST])
        {
            let expected = format!("{sentinel}\n");
            let is_found = test_set::build(problem)
                .iter()
                .any(|test| test.input.to_expected_output() == expected);
            assert!(is_found, "no test has the answer {sentinel}");
        }
    }

    #[test]
    fn test_set_reaches_each_extreme() {
        let maps = collect_maps_with_prefix("");
        let find_max = |measure: &dyn Fn(&Grid) -> Option<usize>| {
            maps.iter().filter_map(measure).max().unwrap()
        };
        let get_answer = |map: &Grid, rule| reference::format_answer(map, rule).trim().parse().ok();
        let count_cells =
            |map: &Grid, symbol| map.text().iter().filter(|&&cell| cell == symbol).count();
        let measure_frontier = |map: &Grid| {
            let walk = reference::compute_arrival_times(map, Rule::WaterFirst);
            map.size().cells().filter_map(|cell| walk.get(cell)).counts().into_values().max()
        };
        let get_narrow_loss_time = |map: &Grid| {
            get_answer(map, Rule::WalkerFirst)
                .filter(|_| get_answer(map, Rule::WaterFirst).is_none())
        };
        assert_eq!(find_max(&|map| get_answer(map, Rule::WaterFirst)), 1609);
        assert_eq!(find_max(&get_narrow_loss_time), 800);
        assert_eq!(find_max(&|map| Some(count_cells(map, b'*'))), 2494);
        assert_eq!(find_max(&|map| Some(count_cells(map, b'X'))), 2495);
        assert_eq!(find_max(&measure_frontier), 315);
    }
}
