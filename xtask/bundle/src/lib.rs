//! Creates a one-file submission, and verifies it.

mod flatten;
mod imports;
mod layout;
mod modules;
mod prune;
mod reachability;
mod shorten;
mod source;

use anyhow::{Context, Result, ensure};
use grid_core::submission::{MAX_SOURCE_BYTES, source_size};
use std::env::consts::EXE_EXTENSION;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use xtask::fixtures::{FIXTURE_TIMEOUT, Fixture};
use xtask::{process, workspace};

/// Each edition after 2015, and the first minor version of Rust that supports it.
const EDITIONS: [(&str, u32); 3] = [("2018", 31), ("2021", 56), ("2024", 85)];

/// Returns the unverified source of the submission for `problem`.
pub fn create_submission(problem: &str) -> Result<String> {
    source::bundle_crate(&workspace::get_root().join("crates"), problem)
}

/// A browser submits a form's line endings as CRLF, so that is what a judge compiles.
fn convert_to_crlf(source: &str) -> String {
    source.replace('\n', "\r\n")
}

/// The `rustc` that verifies submissions.
pub struct Compiler {
    path: PathBuf,
    /// For example, 56 for Rust 1.56.0.
    minor_version: u32,
}

impl Compiler {
    /// Queries the version of `rustc`, which is a path or a command name.
    pub fn from_path(rustc: &Path) -> Result<Compiler> {
        // The compiler runs in another directory, where a relative path would not resolve.
        let path =
            if rustc.components().count() > 1 { path::absolute(rustc)? } else { rustc.into() };
        let output = Command::new(&path).arg("--version").output();
        let output = output.with_context(|| format!("cannot run {}", rustc.display()))?;
        let minor_version = String::from_utf8_lossy(&output.stdout)
            .strip_prefix("rustc 1.")
            .and_then(|suffix| suffix.split('.').next()?.parse().ok())
            .with_context(|| format!("{} is not rustc", rustc.display()))?;
        Ok(Compiler { path, minor_version })
    }

    /// Checks the size of `source`, compiles it alone in `directory` as a judge would, and runs the
    /// fixtures of `problem` through it. Returns the path of the executable.
    pub fn verify_submission(
        &self,
        problem: &str,
        source: &str,
        directory: &Path,
    ) -> Result<PathBuf> {
        let size = source_size(source.as_bytes());
        ensure!(
            size <= MAX_SOURCE_BYTES,
            "the submission has {size} bytes with CRLF; the limit is {MAX_SOURCE_BYTES}"
        );
        fs::write(directory.join("main.rs"), convert_to_crlf(source))?;
        for (edition, _) in EDITIONS.iter().filter(|&&(_, since)| self.minor_version >= since) {
            self.compile_main(directory, &["--emit=metadata", "--edition", edition])?;
        }
        self.compile_main(directory, &[])?;

        let executable = directory.join("main").with_extension(EXE_EXTENSION);
        for fixture in Fixture::find_in_judge_format(problem)? {
            let mut command = Command::new(&executable);
            process::run_with_timeout(
                command.stdin(File::open(&fixture.input_path)?),
                FIXTURE_TIMEOUT,
            )
            .and_then(|output| fixture.check_output(&output))
            .with_context(|| format!("fixture {}", fixture.name))?;
        }
        Ok(executable)
    }

    /// Compiles `main.rs` in `directory`, with warnings denied.
    fn compile_main(&self, directory: &Path, flags: &[&str]) -> Result<()> {
        let output = Command::new(&self.path)
            .current_dir(directory)
            .args(["-O", "-Dwarnings", "main.rs"])
            .args(flags)
            .output()?;
        ensure!(
            output.status.success(),
            "the submission does not compile with `{}`:\n{}",
            [&["rustc", "-O"], flags].concat().join(" "),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests;
