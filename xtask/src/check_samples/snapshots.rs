//! The insta snapshots of each run's standard output, standard error and exit status.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;
use xtask::fixtures::Fixture;
use xtask::workspace;

/// With this variable set to 1, a mismatch prints a diff and writes a pending snapshot, but insta
/// neither panics nor prints "Stopped on the first failure".
pub const FORCE_PASS_VARIABLE: &str = "INSTA_FORCE_PASS";

/// Replaces each `/` of a fixture's name in the snapshot's name.
const SEPARATOR: &str = "__";

/// The snapshot directory, and the snapshot names that the fixtures account for.
pub struct Snapshots {
    directory: PathBuf,
    expected_names: HashSet<String>,
}

impl Snapshots {
    /// Fails if two of `fixtures` map to the same snapshot name.
    pub fn new(directory: PathBuf, fixtures: &[Fixture]) -> Result<Snapshots> {
        let fixtures = fixtures.iter().filter(|fixture| fixture.input_path.exists());
        let names = fixtures.map(to_snapshot_name).collect_vec();
        let duplicates = names.iter().duplicates().join(", ");
        ensure!(duplicates.is_empty(), "several fixtures have the snapshot name {duplicates}");
        Ok(Snapshots { directory, expected_names: names.into_iter().collect() })
    }

    /// Fails, and leaves a pending snapshot, if `output` differs from the snapshot of `fixture`.
    pub fn check_output(&self, fixture: &Fixture, output: &Output) -> Result<()> {
        let (name, actual) = (to_snapshot_name(fixture), format_output(output));
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path(&self.directory);
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name.as_str(), actual));
        // The assertion cannot fail under `FORCE_PASS_VARIABLE`, so the file decides the result.
        let path = self.directory.join(format!("{name}.snap"));
        ensure!(path.exists(), "no snapshot yet; run `cargo insta review`");
        ensure!(read_snapshot(&path) == Some(actual), "snapshot changed; run `cargo insta review`");
        Ok(())
    }

    /// Returns the file names of the snapshots that have no fixture, outside `skipped_problems`.
    pub fn find_orphans(&self, skipped_problems: &[&str]) -> Result<Vec<String>> {
        let mut file_names = self.find_orphans_with_suffix(".snap")?;
        file_names.retain(|name| {
            name.split_once(SEPARATOR)
                .is_none_or(|(problem, _)| !skipped_problems.contains(&problem))
        });
        Ok(file_names)
    }

    /// Deletes the pending snapshots that have no fixture, so that a review does not offer them.
    pub fn delete_pending_orphans(&self) -> Result<()> {
        for file_name in self.find_orphans_with_suffix(".snap.new")? {
            let path = self.directory.join(file_name);
            fs::remove_file(&path).with_context(|| format!("cannot delete {}", path.display()))?;
        }
        Ok(())
    }

    fn find_orphans_with_suffix(&self, suffix: &str) -> Result<Vec<String>> {
        let paths = workspace::list_directory(&self.directory)?;
        let file_names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        let is_orphan = |file_name: &&str| {
            file_name.strip_suffix(suffix).is_some_and(|name| !self.expected_names.contains(name))
        };
        Ok(file_names.filter(is_orphan).map(String::from).collect())
    }
}

fn to_snapshot_name(fixture: &Fixture) -> String {
    fixture.name.replace('/', SEPARATOR)
}

fn read_snapshot(path: &Path) -> Option<String> {
    Some(insta::Snapshot::from_file(path).ok()?.as_text()?.to_string())
}

/// Makes carriage returns and a missing final line feed explicit, because insta ignores them.
fn format_output(output: &Output) -> String {
    let mut text = String::new();
    for (stream_name, bytes) in [("stdout", &output.stdout), ("stderr", &output.stderr)] {
        text += &format!("{stream_name}:\n");
        for line in String::from_utf8_lossy(bytes).replace('\r', "\\r").split_inclusive('\n') {
            match line.strip_suffix('\n') {
                Some(line) => text += &format!("|{line}\n"),
                None => text += &format!("|{line}\n(no final line feed)\n"),
            }
        }
    }
    let status = output.status.code().map_or(output.status.to_string(), |code| code.to_string());
    text + "status: " + &status
}
