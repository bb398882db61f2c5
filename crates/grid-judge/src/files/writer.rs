//! The overwrite policy of every command. No file is replaced without `--force`. Even with it, an
//! input of the command is never replaced, and nothing is written through a symbolic link.

use crate::text::format_path;
use anyhow::{Context, Result, ensure};
use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{self, Path, PathBuf};

#[derive(clap::Args)]
pub struct OverwriteOption {
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

impl OverwriteOption {
    /// Returns a writer that refuses to replace any of `inputs`.
    pub fn protect_inputs(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Writer {
        Writer {
            force: self.force,
            inputs: inputs.into_iter().flat_map(fs::canonicalize).collect(),
        }
    }
}

/// Call a `check` method before the work starts, to fail early. Each write repeats the check.
pub struct Writer {
    force: bool,
    inputs: HashSet<PathBuf>,
}

impl Writer {
    /// Checks that `path` can be written. Its parent directory must exist.
    pub fn check_file(&self, path: &Path) -> Result<()> {
        let directory = path::absolute(path)?.with_file_name("");
        let has_trailing_slash = path.to_string_lossy().ends_with(path::is_separator);
        ensure!(
            directory.is_dir() && !has_trailing_slash,
            "cannot save a file at {}: expected a file name in an existing directory",
            format_path(path)
        );
        if is_stream(path) {
            return Ok(());
        }
        tempfile::tempfile_in(directory)
            .with_context(|| format!("cannot save {}", format_path(path)))?;
        self.check_replaceable(path)
    }

    /// Checks that the relative path `name` can be written below `directory`.
    pub fn check_file_in(&self, directory: &Path, name: &str) -> Result<()> {
        for ancestor in Path::new(name).ancestors().skip(1) {
            let path = directory.join(ancestor);
            let is_link = !ancestor.as_os_str().is_empty() && path.is_symlink();
            ensure!(
                !is_link,
                "{} is a link, and nothing is written through one",
                format_path(&path)
            );
            ensure!(path.is_dir() || !path.exists(), "{} is not a directory", format_path(&path));
        }
        self.check_replaceable(&directory.join(name))
    }

    pub fn write_file(&self, path: &Path, contents: &[u8]) -> Result<()> {
        self.check_file(path)?;
        let result = if is_stream(path) {
            fs::write(path, contents)
        } else {
            write_atomically(path, contents)
        };
        result.with_context(|| format!("cannot save {}", format_path(path)))
    }

    /// Writes the relative path `name` below `directory`, and creates any missing directories.
    pub fn write_file_in(&self, directory: &Path, name: &str, contents: &[u8]) -> Result<()> {
        self.check_file_in(directory, name)?;
        let path = directory.join(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| write_atomically(&path, contents))
            .with_context(|| format!("cannot save {}", format_path(&path)))
    }

    fn check_replaceable(&self, path: &Path) -> Result<()> {
        let Ok(metadata) = fs::symlink_metadata(path) else { return Ok(()) };
        let name = format_path(path);
        ensure!(!metadata.is_symlink(), "{name} is a link, and nothing is written through one");
        ensure!(metadata.is_file(), "cannot save a file at {name}: it is not a regular file");
        let is_input = self.inputs.contains(&fs::canonicalize(path)?);
        ensure!(!is_input, "{name} is an input of this command, and is never replaced");
        ensure!(self.force, "{name} exists; pass --force to replace it");
        Ok(())
    }
}

/// Returns true for a terminal, a pipe or our standard output, where a write destroys no data.
fn is_stream(path: &Path) -> bool {
    path == "/dev/stdout"
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Renames a temporary file to `path`, so a failed write loses no data and other hard links to the
/// old file keep their contents.
fn write_atomically(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    let directory = path::absolute(path)?.with_file_name("");
    let mut file =
        tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    file.write_all(contents)?;
    file.persist(path)?;
    Ok(())
}
