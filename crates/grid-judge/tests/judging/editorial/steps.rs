//! Recomputes the intermediate results that the editorials show.

use grid_core::geometry::Cell;
use grid_core::grid::Grid;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};

/// Returns the correct text of the column `heading`, for an input with these `cases`.
pub fn compute_column(heading: &str, cases: &[Grid]) -> String {
    let grid = &cases[0];
    let format_maxima = |measure: fn(&Step) -> usize| {
        let find_maximum = |order| {
            cases.iter().flat_map(|map| trace_dp(map, order)).map(|step| measure(&step)).max()
        };
        ORDERS.into_iter().filter_map(find_maximum).join("\n")
    };
    match heading {
        "flood_time" => format_times(grid, &compute_flood_times(grid)),
        "arrival_time" => {
            format_times(grid, &simulate_spread(grid, b'S', b".D", &compute_flood_times(grid)))
        }
        "order" => ORDERS.iter().map(|order| format!("{order:?}").to_lowercase()).join("\n"),
        "open_digits" => format_maxima(|step| step.open_digit_count),
        "states" => format_maxima(|step| step.best.len()),
        "cell" => {
            let format_cell = |step: Step| step.cell.map_or("-".into(), |c| c.column.to_string());
            trace_dp(grid, Order::Greedy).map(format_cell).join("\n")
        }
        "best" => {
            let format_entry =
                |(state, total): (Vec<u8>, _)| format!("({}):{total}", state.iter().join(","));
            let steps = trace_dp(grid, Order::Greedy);
            steps.map(|step| step.best.into_iter().map(format_entry).join(" ")).join("\n")
        }
        _ => {
            let centre = heading.strip_circumfix("block(", ")").and_then(|c| c.split_once(','));
            let (row, column) = centre.unwrap_or_else(|| panic!("unknown heading `{heading}`"));
            format_block(grid, Cell { row: row.parse().unwrap(), column: column.parse().unwrap() })
        }
    }
}

fn format_block(board: &Grid, centre: Cell) -> String {
    let rows = board.size().block(centre).chunk_by(|cell| cell.row);
    rows.into_iter().map(|(_, row)| row.map(|cell| char::from(board[cell])).join("")).join("\n")
}

/// The minute at which each reachable cell of a kaktus map is reached.
type Times = HashMap<Cell, usize>;

fn compute_flood_times(map: &Grid) -> Times {
    simulate_spread(map, b'*', b".S", &Times::new())
}

/// Spreads from each `source` cell, minute by minute, into `passable` cells before their `deadline`.
fn simulate_spread(map: &Grid, source: u8, passable: &[u8], deadline: &Times) -> Times {
    let cells = map.size().cells().collect_vec();
    let mut times: Times = cells.iter().filter(|&&c| map[c] == source).map(|&c| (c, 0)).collect();
    for (minute, &cell) in (1..cells.len()).cartesian_product(&cells) {
        let is_adjacent =
            |other: &Cell| cell.row.abs_diff(other.row) + cell.column.abs_diff(other.column) == 1;
        if passable.contains(&map[cell])
            && deadline.get(&cell).is_none_or(|&deadline| minute < deadline)
            && times.iter().any(|(other, &time)| is_adjacent(other) && time == minute - 1)
        {
            times.entry(cell).or_insert(minute);
        }
    }
    times
}

fn format_times(map: &Grid, times: &Times) -> String {
    let format_cell = |cell| match times.get(&cell) {
        Some(time) => time.to_string(),
        None => if map[cell] == b'X' { "X" } else { "-" }.into(),
    };
    let rows = map.size().cells().chunk_by(|cell| cell.row);
    rows.into_iter().map(|(_, row)| row.map(format_cell).join(" ")).join("\n")
}

/// The order in which the fuku11g dynamic program decides cells.
#[derive(Clone, Copy, Debug)]
enum Order {
    Rows,
    Columns,
    Greedy,
}

const ORDERS: [Order; 3] = [Order::Rows, Order::Columns, Order::Greedy];

/// The fuku11g dynamic program after it has decided `cell`, or at its start.
struct Step {
    cell: Option<Cell>,
    /// For each digit, the undecided cells of its block in row-major order.
    undecided: Vec<Vec<Cell>>,
    open_digit_count: usize,
    best: BTreeMap<Vec<u8>, u8>,
}

fn trace_dp(map: &Grid, order: Order) -> impl Iterator<Item = Step> {
    let digits = map.size().cells().filter(|&cell| map[cell].is_ascii_digit()).collect_vec();
    let collect_block = |&digit| map.size().block(digit).filter(|&c| map[c] != b'.').collect_vec();
    let blocks = digits.iter().map(collect_block).collect_vec();
    let best = BTreeMap::from([(digits.iter().map(|&digit| map[digit] - b'0').collect(), 0)]);
    let start = Step { cell: None, undecided: blocks.clone(), open_digit_count: 0, best };

    std::iter::successors(Some(start), move |previous| {
        let unfinished = previous.undecided.iter().filter(|block| !block.is_empty());
        let cell = *match order {
            Order::Rows => unfinished.flatten().min_by_key(|cell| (cell.row, cell.column)),
            Order::Columns => unfinished.flatten().min_by_key(|cell| (cell.column, cell.row)),
            Order::Greedy => unfinished.min_by_key(|block| block.len())?.first(),
        }?;
        let mut undecided = previous.undecided.clone();
        undecided.iter_mut().for_each(|block| block.retain(|&other| other != cell));
        let affected_digits = blocks.iter().positions(|block| block.contains(&cell)).collect_vec();

        let mut best = BTreeMap::new();
        for ((state, total), treasure) in previous.best.iter().cartesian_product([0, 1]) {
            let is_feasible = |&digit: &usize| {
                (treasure..=treasure + undecided[digit].len() as u8).contains(&state[digit])
            };
            if affected_digits.iter().all(is_feasible) {
                let mut state = state.clone();
                affected_digits.iter().for_each(|&digit| state[digit] -= treasure);
                let fewest = best.entry(state).or_insert(u8::MAX);
                *fewest = (total + treasure).min(*fewest);
            }
        }
        let is_open = |&i: &usize| (1..blocks[i].len()).contains(&undecided[i].len());
        let open_digit_count = (0..blocks.len()).filter(is_open).count();
        Some(Step { cell: Some(cell), undecided, open_digit_count, best })
    })
}
