//! Mutation testing of the test sets: each must kill every mutant of a correct program that a long
//! `stress` kills. The survivors are most likely equivalent mutants; `--nocapture` shows the
//! counts, and `target/tmp/PROBLEM-survivors.txt` lists them.

mod mutants;

use grid_judge::problem::{self, Problem};
use grid_judge::testdata::input::Input;
use grid_judge::testdata::random_inputs;
use grid_judge::testdata::test_set;
use itertools::Itertools;
use rayon::prelude::*;
use std::fs::{self, File};
use std::io::Seek;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::TempDir;

#[test]
#[ignore = "needs gcc on Linux, and takes a minute"]
fn fuku11g_tests_kill_all_detectable_mutants() {
    let originals = &["sweep", "memo-search"];
    Experiment {
        problem: problem::find_by_name("fuku11g").unwrap(),
        originals,
        stress_input_count: 4_000,
        max_iterations: 100_000_000,
    }
    .run();
}

#[test]
#[ignore = "needs gcc on Linux, and takes a minute"]
fn bcbom_tests_kill_all_detectable_mutants() {
    let originals = &["cleared-margin", "list-of-mines", "prefix-sums"];
    Experiment {
        problem: problem::find_by_name("bcbom").unwrap(),
        originals,
        stress_input_count: 20_000,
        max_iterations: 20_000_000,
    }
    .run();
}

#[test]
#[ignore = "needs gcc on Linux, and takes a minute"]
fn kaktus_tests_kill_all_detectable_mutants() {
    let originals = &["two-searches", "one-queue", "fronts", "bit-rows"];
    Experiment {
        problem: problem::find_by_name("kaktus").unwrap(),
        originals,
        stress_input_count: 20_000,
        max_iterations: 5_000_000,
    }
    .run();
}

struct Experiment {
    problem: &'static dyn Problem,
    /// The correct programs to mutate, from the problem's `solutions`.
    originals: &'static [&'static str],
    stress_input_count: usize,
    /// The time limit on one input, in loop iterations: several times what an original needs.
    max_iterations: u64,
}

#[derive(Debug, PartialEq)]
enum Outcome {
    NotCompiled,
    KilledByTests,
    /// A gap in the test set. Holds the index of the `stress` input that kills the mutant.
    KilledOnlyByStress(u64),
    Survived,
}

impl Experiment {
    fn run(&self) {
        let name = self.problem.name();
        let harness = Harness::new(self);
        let solutions =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/{name}/solutions"));
        let mut outcomes = Vec::new();
        for original in self.originals {
            let source = fs::read_to_string(solutions.join(format!("{original}.c"))).unwrap();
            assert_eq!(
                harness.test_mutant(&source),
                Outcome::Survived,
                "{original}.c must pass every input"
            );
            outcomes.par_extend(mutants::generate(&source).into_par_iter().map(|mutant| {
                (harness.test_mutant(&mutant.source), format!("{original}.c:{}", mutant.edit))
            }));
        }
        outcomes.retain(|(outcome, _)| *outcome != Outcome::NotCompiled);
        let select = |expected: Outcome| {
            outcomes.iter().filter(move |(outcome, _)| *outcome == expected).map(|(_, edit)| edit)
        };
        let (killed, survived) =
            (select(Outcome::KilledByTests).count(), select(Outcome::Survived).count());
        println!(
            "{name}: {} mutants, {killed} fail the test set, {survived} pass stress too",
            outcomes.len()
        );
        let list = format!("{}/{name}-survivors.txt", env!("CARGO_TARGET_TMPDIR"));
        fs::write(list, select(Outcome::Survived).join("\n") + "\n").unwrap();

        let missed = outcomes
            .iter()
            .filter(|(outcome, _)| matches!(outcome, Outcome::KilledOnlyByStress(_)))
            .collect_vec();
        assert!(missed.is_empty(), "the test set misses {missed:#?}");
        assert!(killed > outcomes.len() / 2, "expected to kill most mutants, killed {killed}");
    }
}

/// Compiles and runs the mutants of one problem.
struct Harness {
    /// Holds `driver.o`, and the inputs with their answers in `tests` and `stress`.
    directory: TempDir,
    max_iterations: u64,
}

const SOURCE_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mutation");

impl Harness {
    fn new(experiment: &Experiment) -> Harness {
        let directory = tempfile::tempdir().unwrap();
        let format_record = |input: &Input| format!("{input}\0{}\0", input.to_expected_output());
        let tests: String = test_set::build(experiment.problem)
            .iter()
            .map(|test| format_record(&test.input))
            .collect();
        let indexes = (0..experiment.stress_input_count).into_par_iter();
        let stress: String = indexes
            .map(|index| format_record(&random_inputs::generate(experiment.problem, 1, index)))
            .collect();
        fs::write(directory.path().join("tests"), tests).unwrap();
        fs::write(directory.path().join("stress"), stress).unwrap();
        let mut gcc = Command::new("gcc");
        gcc.args(["-O1", "-w", "-c", &format!("{SOURCE_DIRECTORY}/driver.c")])
            .current_dir(&directory);
        assert!(gcc.status().unwrap().success());
        Harness { directory, max_iterations: experiment.max_iterations }
    }

    fn test_mutant(&self, source: &str) -> Outcome {
        let build_directory = tempfile::tempdir_in(&self.directory).unwrap();
        fs::write(build_directory.path().join("mutant.c"), source).unwrap();
        // Globals are laid out in declaration order, so that an out-of-bounds access is
        // deterministic.
        let mut gcc = Command::new("gcc");
        gcc.args(["-O1", "-pipe", "-fwrapv", "-no-pie", "-fno-toplevel-reorder"]);
        gcc.args(["-include", &format!("{SOURCE_DIRECTORY}/prelude.h")]);
        gcc.args(["-Wl,--wrap=main", "../driver.o", "mutant.c"]);
        if !gcc.current_dir(&build_directory).stderr(Stdio::null()).status().unwrap().success() {
            return Outcome::NotCompiled;
        }
        let program = build_directory.path().join("a.out");
        if self.find_first_failure(&program, "tests").is_some() {
            return Outcome::KilledByTests;
        }
        self.find_first_failure(&program, "stress")
            .map_or(Outcome::Survived, Outcome::KilledOnlyByStress)
    }

    /// Returns the index of the first input in the file `inputs` that `program` fails.
    fn find_first_failure(&self, program: &Path, inputs: &str) -> Option<u64> {
        let mut file = File::open(self.directory.path().join(inputs)).unwrap();
        let mut command = Command::new(program);
        command.arg(self.max_iterations.to_string()).current_dir(&self.directory);
        let status = command.stdin(file.try_clone().unwrap()).stderr(Stdio::null()).status();
        (!status.unwrap().success()).then(|| file.stream_position().unwrap())
    }
}
