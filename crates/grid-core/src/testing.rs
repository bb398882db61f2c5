//! Test helpers for the problem crates, behind the `testing` feature.

use crate::error::Result;
use crate::geometry::Size;
use crate::grid::Grid;
use crate::output::Output;
use crate::reader::Reader;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::{self, Read};

/// Returns a proptest configuration that runs `case_count` cases from a fixed seed.
pub fn make_seeded_config(case_count: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: case_count, rng_seed, failure_persistence: None, ..Default::default() }
}

/// Generates grids of up to `max_size`, each with its own distribution of `cells`.
pub fn arb_grid(max_size: Size, cells: &'static [u8]) -> impl Strategy<Value = Grid> {
    let palette = prop::collection::vec(prop::sample::select(cells), 1..8);
    (1..=max_size.height, 1..=max_size.width, palette).prop_perturb(
        |(height, width, palette), mut rng| {
            Grid::from_fn(Size { height, width }, |_| {
                palette[rng.next_u32() as usize % palette.len()]
            })
        },
    )
}

/// Returns a deterministic pseudo-random grid of `.` and about 25% `*`, with no periodic pattern.
pub fn make_random_grid(height: usize, width: usize) -> Grid {
    let mut state = (height * width) as u64;
    Grid::from_fn(Size { height, width }, |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        if state >> 62 == 0 { b'*' } else { b'.' }
    })
}

/// Generates short, nearly valid inputs, mostly of whitespace, digits and `cells`.
pub fn arb_malformed_input(cells: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![
        5 => prop::sample::select(cells),
        4 => prop::sample::select(&b"\n\n\r  012\xC2\xA0"[..]),
        1 => any::<u8>(),
    ];
    ("([0-3] [0-3]\n)?", prop::collection::vec(byte, 0..40))
        .prop_map(|(size, rest)| [size.as_bytes(), &rest].concat())
}

/// A reader of the bytes `.0` that returns at most `.1` bytes for each read, as a pipe may.
pub struct ShortReader<'a>(pub &'a [u8], pub usize);

impl Read for ShortReader<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let length = self.1.min(target.len());
        self.0.read(&mut target[..length])
    }
}

/// Calls `run` on `source`, and returns its output and its error message, if any.
pub fn capture_output(
    source: impl Read,
    run: impl FnOnce(&mut Reader, &mut Output) -> Result<()>,
) -> (String, Option<String>) {
    let mut bytes = Vec::new();
    let mut output = Output::new(&mut bytes);
    let result = run(&mut Reader::new(source), &mut output);
    output.flush().expect("writing to a `Vec` cannot fail");
    drop(output);
    let printed = String::from_utf8(bytes).expect("the output is UTF-8");
    (printed, result.err().map(|error| error.to_string()))
}
