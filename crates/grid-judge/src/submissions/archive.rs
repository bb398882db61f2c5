//! Extracts zip archives into scratch space.
//!
//! Each entry becomes a numbered regular file in one flat directory. No directory or link is ever
//! created, so no entry can be written outside it.

use crate::files::walk::WalkEntry;
use crate::sandbox::limits::MEGABYTE;
use anyhow::{Result, ensure};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use zip::ZipArchive;

/// How much of an entry's file name is kept on disk, where its extension selects the language.
const NAME_SUFFIX_BYTES: usize = 32;

/// An amount of extracted data.
#[derive(Clone, Copy)]
struct ArchiveSize {
    megabytes: f64,
    entry_count: usize,
}

/// The limit on extraction, and the amount that has been charged to it.
pub struct Quota {
    limit: ArchiveSize,
    used: ArchiveSize,
}

impl Quota {
    /// For the archive of a whole class, without the contents of the archives inside it.
    pub const CLASS: Quota = Quota::new(2048.0, 100_000);
    /// For all the archives of one student together.
    pub const STUDENT: Quota = Quota::new(128.0, 10_000);

    const fn new(megabytes: f64, entry_count: usize) -> Quota {
        let used = ArchiveSize { megabytes: 0.0, entry_count: 0 };
        Quota { limit: ArchiveSize { megabytes, entry_count }, used }
    }

    fn charge(&mut self, size: ArchiveSize) -> Result<()> {
        let megabytes = self.used.megabytes + size.megabytes;
        let entry_count = self.used.entry_count + size.entry_count;
        ensure!(
            entry_count <= self.limit.entry_count,
            "{entry_count} entries exceed the limit of {}",
            self.limit.entry_count
        );
        ensure!(
            megabytes <= self.limit.megabytes,
            "{} MB of contents exceed the limit of {} MB",
            megabytes.ceil(),
            self.limit.megabytes
        );
        self.used = ArchiveSize { megabytes, entry_count };
        Ok(())
    }
}

/// The entries of an archive. Each path continues the archive's path.
#[derive(Default)]
pub struct ArchiveContents {
    pub files: Vec<WalkEntry>,
    pub directories: Vec<PathBuf>,
}

/// Writes archive entries into a scratch directory.
pub struct Extractor<'a> {
    /// Returns the scratch directory. It is not called unless there is an entry to extract.
    ensure_directory: &'a mut dyn FnMut() -> Result<PathBuf>,
    file_count: usize,
}

impl<'a> Extractor<'a> {
    pub fn new(ensure_directory: &'a mut dyn FnMut() -> Result<PathBuf>) -> Self {
        Extractor { ensure_directory, file_count: 0 }
    }

    /// Extracts the archive that is named `path` and stored at `location`. Fails before writing
    /// anything if its declared size exceeds `quota`. A damaged entry fails only that entry.
    pub fn extract(
        &mut self,
        path: &Path,
        location: &Path,
        quota: &mut Quota,
    ) -> Result<ArchiveContents> {
        let mut archive = ZipArchive::new(BufReader::new(File::open(location)?))?;
        ensure!(!archive.has_duplicate_names(), "two of its entries have the same name");
        let mut size = ArchiveSize { megabytes: 0.0, entry_count: archive.len() };
        for index in 0..archive.len() {
            size.megabytes += archive.by_index_data(index)?.size() as f64 / MEGABYTE as f64;
        }
        quota.charge(size)?;

        let mut contents = ArchiveContents::default();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            let (is_link, size) = (entry.is_symlink(), entry.size());
            let enclosed_name = entry.enclosed_name();
            let path = path.join(enclosed_name.clone().map_or_else(|| entry.mangled_name(), Ok)?);
            if entry.is_dir() {
                contents.directories.push(path);
                continue;
            }
            let location = if enclosed_name.is_none() {
                Err("its name leads out of the archive".into())
            } else if is_link {
                Err("it is a link, and a link in an archive is not followed".into())
            } else {
                let reader = archive.by_index(index).map_err(anyhow::Error::from);
                let location = reader.and_then(|reader| self.write_entry(&path, reader, size));
                location.map_err(|error| format!("cannot extract it: {error:#}"))
            };
            contents.files.push(WalkEntry { path, location });
        }
        Ok(contents)
    }

    fn write_entry(&mut self, path: &Path, reader: impl Read, size: u64) -> Result<PathBuf> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let suffix =
            &name[name.floor_char_boundary(name.len().saturating_sub(NAME_SUFFIX_BYTES))..];
        self.file_count += 1;
        let location = (self.ensure_directory)()?.join(format!("{}-{suffix}", self.file_count));
        // Archives made on Windows have no mode bits, so any entry may be an executable.
        let mut file = File::options().write(true).create_new(true).mode(0o700).open(&location)?;
        let written = io::copy(&mut reader.take(size + 1), &mut file)?;
        ensure!(written == size, "its size differs from the declared {size} bytes");
        Ok(location)
    }
}
