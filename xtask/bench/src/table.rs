//! Formats measurements as the Markdown tables in `README.md`.

use super::timing::{Failure, Measurement};
use super::workloads::Comparison;
use grid_judge::text::{format_megabytes, format_milliseconds};

/// The tables of one problem, in the order in which they are printed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    Baseline,
    Highs,
    /// The other ways to use our code, as a multiple of the baseline's time.
    Interfaces,
}

impl From<Comparison> for Table {
    fn from(comparison: Comparison) -> Table {
        match comparison {
            Comparison::Baseline | Comparison::Static | Comparison::Startup => Table::Baseline,
            Comparison::Highs => Table::Highs,
            _ => Table::Interfaces,
        }
    }
}

impl Table {
    /// Returns the headings of the columns that hold our measurements.
    fn get_result_columns(self) -> &'static [&'static str] {
        match self {
            Table::Baseline => &["Binary", "Speed-up", "Memory", "Submission", "Speed-up"],
            Table::Highs => &["Binary", "Speed-up", "Memory"],
            Table::Interfaces => &["Time", "Time ratio", "Memory"],
        }
    }

    pub fn format_header(self) -> String {
        let columns = self.get_result_columns();
        let alignments = "--:|".repeat(columns.len());
        format!("| Workload | Compared with | {} |\n|---|---|{alignments}", columns.join(" | "))
    }

    /// The first of `measurements` is the baseline's.
    pub fn format_row(
        self,
        workload_name: &str,
        baseline_name: &str,
        measurements: &[Measurement],
    ) -> String {
        let baseline = &measurements[0];
        let mut cells = Vec::new();
        for (index, measurement) in measurements[1..].iter().enumerate() {
            cells.extend([format_time(measurement), self.format_comparison(baseline, measurement)]);
            cells.extend((index == 0).then(|| format_megabytes(measurement.peak_memory)));
        }
        cells.resize(self.get_result_columns().len(), "-".into());
        let baseline_time = format_time(baseline);
        format!("| `{workload_name}` | {baseline_name}, {baseline_time} | {} |", cells.join(" | "))
    }

    fn format_comparison(self, baseline: &Measurement, measurement: &Measurement) -> String {
        let speed_up = baseline.wall_time.div_duration_f64(measurement.wall_time);
        match (&baseline.failure, &measurement.failure) {
            (None, None) if self == Table::Interfaces => format_ratio(1.0 / speed_up),
            (None, None) => format_ratio(speed_up),
            (Some(Failure::Timeout), None) => format!("over {}", format_ratio(speed_up)),
            _ => "-".into(),
        }
    }
}

fn format_time(measurement: &Measurement) -> String {
    let seconds = measurement.wall_time.as_secs_f64();
    match measurement.failure {
        None => format_milliseconds(measurement.wall_time),
        Some(Failure::Rejected(_)) => format!("rejected after {seconds:.1} s"),
        Some(Failure::Timeout) => format!("timed out after {seconds:.0} s"),
        Some(Failure::Error(_)) => "failed".into(),
    }
}

fn format_ratio(ratio: f64) -> String {
    let decimals = if ratio < 2.0 { 2 } else { usize::from(ratio < 20.0) };
    format!("{ratio:.decimals$}×")
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    /// Formats a row from each candidate's time in milliseconds, and its failure.
    fn format_test_row(table: Table, runs: [(u64, Option<Failure>); 2]) -> String {
        let measurements = runs.map(|(milliseconds, failure)| Measurement {
            wall_time: Duration::from_millis(milliseconds),
            peak_memory: 1 << 20,
            failure,
        });
        table.format_row("a", "b", &measurements)
    }

    #[test]
    fn fills_submission_columns_if_there_is_no_submission() {
        assert_eq!(
            format_test_row(Table::Baseline, [(300, None), (100, None)]),
            "| `a` | b, 300 ms | 100 ms | 3.0× | 1.0 MB | - | - |"
        );
    }

    #[test]
    fn shows_ratio_only_if_it_is_known() {
        assert_eq!(
            format_test_row(Table::Interfaces, [(200, None), (250, None)]),
            "| `a` | b, 200 ms | 250 ms | 1.25× | 1.0 MB |"
        );
        assert_eq!(
            format_test_row(Table::Highs, [(30_000, Some(Failure::Timeout)), (600, None)]),
            "| `a` | b, timed out after 30 s | 600 ms | over 50× | 1.0 MB |"
        );
        assert_eq!(
            format_test_row(
                Table::Highs,
                [(500, None), (9_000, Some(Failure::Rejected("".into())))]
            ),
            "| `a` | b, 500 ms | rejected after 9.0 s | - | 1.0 MB |"
        );
    }
}
