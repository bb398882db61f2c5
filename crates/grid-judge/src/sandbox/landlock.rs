//! File system confinement with Landlock, which needs no privilege and no set-up.
//!
//! A process gets two layers of rules, and an access must pass both. The first lists the program's
//! paths and all of `/proc`, and is built once. The second hides other processes in `/proc`; it
//! names `/proc/self`, so each child completes its own.

use anyhow::{Context, Result};
use itertools::{Itertools, chain};
use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, io};

/// Linux 5.13. The system call filter denies what later versions added: truncation, sockets,
/// signals and `ioctl`.
const OLDEST_ABI: ABI = ABI::V1;

/// An older kernel enforces the subset that it supports.
const NEWEST_ABI: ABI = ABI::V10;

/// If this environment variable is set, only [`OLDEST_ABI`] is used, so that tests can cover it.
const FORCE_OLDEST_ABI: &str = "GRID_JUDGE_OLDEST_LANDLOCK";

/// The parts of `/proc` that runtimes read, and that describe no process.
const PUBLIC_PROC_PATHS: [&str; 4] = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/sys"];

pub fn require_support() -> Result<()> {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = ruleset.handle_access(AccessFs::from_all(OLDEST_ABI)).and_then(Ruleset::create);
    ruleset.map(drop).ok().context("the sandbox needs Linux 5.13 or later, with Landlock enabled")
}

/// The rules of one program, for any number of executions.
pub struct PathRules {
    path_layer: RulesetCreated,
    /// What the second layer allows besides `/proc/self`.
    outside_proc: Vec<PathFd>,
    proc_layer_access: BitFlags<AccessFs>,
}

impl PathRules {
    pub fn new(readable_paths: &[OsString], work_directory: &Path) -> Result<PathRules> {
        let abi = if env::var_os(FORCE_OLDEST_ABI).is_some() { OLDEST_ABI } else { NEWEST_ABI };
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
        if abi == NEWEST_ABI {
            ruleset =
                ruleset.handle_access(AccessNet::from_all(abi))?.scope(Scope::from_all(abi))?;
        }
        let readable = chain!(readable_paths.iter().map(Path::new), ["/proc".as_ref()]);
        let writable = [work_directory, "/dev/null".as_ref()];
        let write_access = AccessFs::from_all(abi) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let path_layer = ruleset
            .create()?
            .add_rules(path_beneath_rules(readable.clone(), AccessFs::from_read(abi)))?
            .add_rules(path_beneath_rules(writable, write_access))?;

        let top_level = chain!(readable, writable).map(|path| path.iter().take(2).collect());
        let top_level = top_level.unique().filter(|path: &PathBuf| path != "/proc");
        let outside_proc = chain!(top_level, PUBLIC_PROC_PATHS.map(PathBuf::from));
        Ok(PathRules {
            path_layer,
            outside_proc: outside_proc.flat_map(PathFd::new).collect(),
            // A layer that does not allow `Refer` forbids renaming across directories.
            proc_layer_access: AccessFs::from_all(abi)
                & (AccessFs::ReadFile | AccessFs::ReadDir | AccessFs::Refer),
        })
    }

    /// Builds the second layer for one child, except for its own `/proc` entry.
    pub fn create_proc_layer(&self) -> Result<RulesetCreated> {
        let access = self.proc_layer_access;
        let mut layer = Ruleset::default().handle_access(access)?.create()?;
        for path in &self.outside_proc {
            layer = layer.add_rule(PathBeneath::new(path, access))?;
        }
        Ok(layer)
    }

    /// Confines the calling process. It does not allocate, so a child may call it before `exec`.
    pub fn restrict_self(&self, proc_layer: &RulesetCreated) -> io::Result<()> {
        let own_entry = rustix::fs::open(c"/proc/self", OFlags::PATH, Mode::empty())?;
        let own_rule = PathBeneath::new(own_entry, AccessFs::ReadFile | AccessFs::ReadDir);
        let path_layer = self.path_layer.try_clone()?;
        (proc_layer.try_clone()?.add_rule(own_rule))
            .and_then(RulesetCreated::restrict_self)
            .and_then(|_| path_layer.restrict_self())
            .map(drop)
            .map_err(|_| io::Error::last_os_error())
    }
}
