//! The workloads of each problem. A workload is an input and the programs to compare on it.

use super::class::ClassKind;
use super::input::{InputFormat, InputSource};
use grid_judge::cli::generate::{Digits, Request};
use grid_judge::problem::Problem;
use grid_judge::problem::shape::square;

#[derive(Clone)]
pub struct Workload {
    pub name: String,
    pub source: InputSource,
    pub format: InputFormat,
    pub comparison: Comparison,
}

/// Which of our programs are timed, and against which baseline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    /// The binary and the submission, against `solutions/baseline.cpp`.
    Baseline,
    /// The binary of `cargo build-static`, against `solutions/baseline.cpp`.
    Static,
    /// The binary and the submission, against an empty Rust program.
    Startup,
    /// The binary, against the solving time that `solutions/highs.py` reports.
    Highs,
    /// The binary between two pipes, against `dd` between two pipes.
    Pipes,
    /// The binary writing to a file, against `dd` writing to a file.
    ToFile,
    /// The binary, against itself on the same input in the plain format.
    PlainFormat,
    /// The library, against the binary.
    Library,
    /// The binary with `--show`, against the binary without it.
    Show,
    /// `grid-judge grade`, against the baseline of the class.
    Grading(ClassKind),
}

impl Workload {
    fn new(name: &str, source: InputSource, comparison: Comparison) -> Workload {
        Workload { name: name.into(), source, format: InputFormat::Plain, comparison }
    }

    fn from_request(name: &str, request: Request) -> Workload {
        Workload::new(name, InputSource::Generated(request), Comparison::Baseline)
    }

    /// Returns a workload with the same input and another `comparison`.
    fn to_variant(&self, suffix: &str, comparison: Comparison) -> Workload {
        Workload::new(&format!("{}-{suffix}", self.name), self.source.clone(), comparison)
    }

    fn to_library_variant(&self) -> Workload {
        self.to_variant("library", Comparison::Library)
    }

    fn to_show_variant(&self) -> Workload {
        self.to_variant("show", Comparison::Show)
    }
}

pub fn list_workloads(problem: &'static dyn Problem) -> Vec<Workload> {
    let mut workloads = match problem.name() {
        "fuku11g" => {
            [list_fuku11g_workloads(problem), list_highs_batches(problem), list_large_maps(problem)]
                .concat()
        }
        "bcbom" => list_bcbom_workloads(problem),
        "kaktus" => list_kaktus_workloads(problem),
        _ => Vec::new(),
    };
    workloads.push(Workload::new("sample", InputSource::Fixture("sample"), Comparison::Startup));
    workloads
}

/// Returns a request for `count` cases of `shape`, each with `side` rows and columns.
fn request_square_cases(
    problem: &'static dyn Problem,
    shape: &'static str,
    count: usize,
    side: usize,
) -> Request {
    Request { count, size: Some(square(side)), ..Request::new(problem, shape) }
}

/// Returns workloads of one maximum-size case, as an online judge runs. Process startup dominates
/// their time.
fn list_largest_workloads() -> Vec<Workload> {
    let largest = Workload::new("largest", InputSource::Fixture("largest"), Comparison::Baseline);
    vec![largest.clone(), largest.to_variant("static", Comparison::Static)]
}

fn list_fuku11g_workloads(problem: &'static dyn Problem) -> Vec<Workload> {
    let [scattered, cluster, lattice, water, zigzag] =
        ["scattered", "cluster", "lattice", "water", "zigzag"].map(|shape| {
            Workload::from_request(shape, request_square_cases(problem, shape, 5000, 15))
        });
    let hard = Workload::new(
        "hard",
        InputSource::Oriented { fixture: "hard", repeat_count: 20 },
        Comparison::Baseline,
    );
    vec![
        scattered.to_library_variant(),
        scattered.to_show_variant(),
        scattered,
        cluster,
        lattice,
        water,
        zigzag,
        hard,
    ]
}

/// Each batch has enough maps that process startup is a small part of our time.
fn list_highs_batches(problem: &'static dyn Problem) -> Vec<Workload> {
    let create_batch = |(side, digits)| {
        let maps = request_square_cases(problem, "scattered", 40_000 / (side * side), side);
        let request = Request { digits: Some(Digits::Count(digits)), ..maps };
        Workload::new(
            &format!("{side}x{side}-{digits}"),
            InputSource::Generated(request),
            Comparison::Highs,
        )
    };
    let sizes =
        [(15, 30), (15, 70), (15, 120), (15, 225), (30, 200), (30, 300), (30, 450), (100, 3000)];
    let mosaic = InputSource::Generated(request_square_cases(problem, "mosaic", 20, 110));
    sizes
        .map(create_batch)
        .into_iter()
        .chain([Workload::new("mosaic", mosaic, Comparison::Highs)])
        .collect()
}

/// One map each, with its own seed. A name such as `digits45-150-t50` gives the pattern or the
/// percentage of digits, the side, and the percentage of treasures.
fn list_large_maps(problem: &'static dyn Problem) -> Vec<Workload> {
    const MAPS: [(&str, Option<u8>, usize, u8); 18] = [
        ("chequerboard", None, 40, 50),
        ("chequerboard", None, 50, 50),
        ("chequerboard", None, 100, 30),
        ("chequerboard", None, 256, 50),
        ("diagonals", None, 50, 50),
        ("diagonals", None, 70, 30),
        ("diagonals", None, 100, 70),
        ("diagonals", None, 256, 40),
        ("knight", None, 100, 70),
        ("knight", None, 150, 50),
        ("knight", None, 256, 30),
        ("scattered", Some(40), 100, 50),
        ("scattered", Some(40), 256, 30),
        ("scattered", Some(45), 150, 50),
        ("scattered", Some(50), 100, 70),
        ("scattered", Some(50), 256, 50),
        ("scattered", Some(55), 150, 50),
        ("scattered", Some(55), 256, 30),
    ];
    let to_fraction = |percent: u8| f64::from(percent) / 100.0;
    let create_workload =
        |(seed, (shape, digits, side, treasures)): (u64, (_, Option<u8>, _, _))| {
            let request = Request {
                seed,
                density: Some(to_fraction(treasures)),
                digits: digits.map(to_fraction).map(Digits::Fraction),
                ..request_square_cases(problem, shape, 1, side)
            };
            let pattern = digits.map_or(shape.into(), |percent| format!("digits{percent}"));
            let name = format!("{pattern}-{side}-t{treasures}");
            Workload::new(&name, InputSource::Generated(request), Comparison::Highs)
        };
    (1..).zip(MAPS).map(create_workload).collect()
}

fn list_bcbom_workloads(problem: &'static dyn Problem) -> Vec<Workload> {
    let full = Workload::from_request("full", request_square_cases(problem, "full", 10_000, 100));
    let huge = Workload::from_request("huge", request_square_cases(problem, "full", 1, 10_000));
    let tiny = Workload::from_request("tiny", request_square_cases(problem, "tiny", 1_000_000, 8));
    let mixed =
        Workload::from_request("mixed", request_square_cases(problem, "mixed", 20_000, 100));
    let variants = vec![
        Workload { format: InputFormat::Crlf, ..full.to_variant("crlf", Comparison::Baseline) },
        full.to_variant("pipes", Comparison::Pipes),
        full.to_variant("to-file", Comparison::ToFile),
        Workload {
            format: InputFormat::Spaced,
            ..full.to_variant("spaced", Comparison::PlainFormat)
        },
        full.to_library_variant(),
        huge.to_library_variant(),
        tiny.to_library_variant(),
        full.to_show_variant(),
    ];
    [vec![full, huge, tiny, mixed], variants, list_largest_workloads()].concat()
}

fn list_kaktus_workloads(problem: &'static dyn Problem) -> Vec<Workload> {
    let mut workloads = Vec::new();
    for shape in ["open", "rocks", "corridor", "spiral", "maze", "springs", "twin"] {
        let request = request_square_cases(problem, shape, 1, 4000);
        let workload = Workload::from_request(shape, request.clone());
        if ["open", "maze"].contains(&shape) {
            workloads.extend([workload.to_library_variant(), workload.to_show_variant()]);
        }
        let transposed = Request { is_transposed: true, ..request };
        workloads
            .extend([workload, Workload::from_request(&format!("{shape}-turned"), transposed)]);
    }
    for (name, kind) in [
        ("class", ClassKind::Correct),
        ("class-results", ClassKind::WithResults),
        ("class-timeouts", ClassKind::WithTimeouts),
    ] {
        workloads.push(Workload::new(
            name,
            InputSource::Fixture("sample"),
            Comparison::Grading(kind),
        ));
    }
    [workloads, list_largest_workloads()].concat()
}
