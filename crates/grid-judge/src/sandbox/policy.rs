//! Which paths a confined process may read.

use super::landlock;
use anyhow::Result;
use itertools::{Itertools, chain};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The directories of the system's programs and libraries.
const SYSTEM_DIRECTORIES: &[&str] =
    &["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];

/// What the dynamic loader, the C library and OpenSSL read. The rest of `/etc` may hold secrets.
#[rustfmt::skip]
const SYSTEM_FILES: &[&str] = &[
    "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/localtime", "/etc/nsswitch.conf",
    "/etc/passwd", "/etc/locale.alias", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf",
    "/etc/pki/tls/openssl.d", "/etc/crypto-policies",
    "/sys/devices/system/cpu", "/dev/zero", "/dev/random", "/dev/urandom",
];

/// The name of every scratch directory starts with this.
pub(crate) const SCRATCH_PREFIX: &str = "grid-judge-scratch-";

/// The sandbox policy of one command.
pub struct Sandbox {
    /// Paths that stay unreadable even inside a readable directory.
    hidden_paths: Vec<PathBuf>,
}

impl Sandbox {
    /// `private_paths` are the submissions, tests and results. Fails if the kernel has no Landlock.
    pub fn new(private_paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Sandbox> {
        landlock::require_support()?;
        // This path does not exist, but hiding it makes `exclude_hidden` descend into its parent.
        let scratch = fs::canonicalize(env::temp_dir()).map(|path| path.join(SCRATCH_PREFIX));
        let private_paths = private_paths.into_iter().map(fs::canonicalize);
        Ok(Sandbox { hidden_paths: chain!(private_paths, [scratch]).flatten().collect() })
    }

    /// Returns the system paths and `extra_paths`, without the hidden paths.
    pub(crate) fn list_readable_paths(&self, extra_paths: &[PathBuf]) -> Vec<OsString> {
        let system_paths = chain!(SYSTEM_DIRECTORIES, SYSTEM_FILES).map(Path::new);
        let paths = chain!(system_paths, extra_paths.iter().map(PathBuf::as_path));
        // Each rule slows the start of a process, so a path inside another is dropped.
        let roots = paths.flat_map(fs::canonicalize).sorted().coalesce(|outer, next| {
            if next.starts_with(&outer) { Ok(outer) } else { Err((outer, next)) }
        });
        roots.flat_map(|root| self.exclude_hidden(root)).map_into().collect()
    }

    /// Landlock rules can only allow, so a directory that contains a hidden path is replaced by its
    /// other entries.
    fn exclude_hidden(&self, path: PathBuf) -> Vec<PathBuf> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if self.hidden_paths.contains(&path) || name.starts_with(SCRATCH_PREFIX) {
            return Vec::new();
        }
        if !self.hidden_paths.iter().any(|hidden| hidden.starts_with(&path)) {
            return vec![path];
        }
        let entries = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        entries
            .filter(|path| !path.is_symlink())
            .flat_map(|path| self.exclude_hidden(path))
            .collect()
    }
}

/// Returns true if `path` lies among the system's programs and libraries.
pub(crate) fn is_system_path(path: &Path) -> bool {
    SYSTEM_DIRECTORIES.iter().any(|directory| path.starts_with(directory))
}
