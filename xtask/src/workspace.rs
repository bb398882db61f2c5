//! Paths in the workspace, and building its binaries.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// Returns the root directory of the workspace.
pub fn get_root() -> PathBuf {
    // Cargo also sets this at run time, and that value stays valid when a built checkout is moved.
    let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let xtask = Path::new(&package).ancestors().find(|directory| directory.ends_with("xtask"));
    xtask.and_then(Path::parent).expect("CARGO_MANIFEST_DIR is inside `xtask`").to_path_buf()
}

/// Returns the directory that has a subdirectory of fixtures for each problem.
pub fn get_fixtures_directory() -> PathBuf {
    get_root().join("fixtures")
}

/// Returns the sorted problem names. Each names a fixture directory, a package and its binary.
pub fn list_problems() -> Result<Vec<String>> {
    let entries = list_directory(&get_fixtures_directory())?;
    let directories = entries.iter().filter(|entry| entry.is_dir());
    let names = directories.filter_map(|directory| directory.file_name()?.to_str());
    // Editors create hidden directories.
    Ok(names.filter(|name| !name.starts_with('.')).map(String::from).collect())
}

/// Returns the sorted entries of `directory`, or none if it does not exist.
pub fn list_directory(directory: &Path) -> Result<Vec<PathBuf>> {
    if !directory.exists() {
        return Ok(Vec::new());
    }
    fs::read_dir(directory)
        .and_then(|entries| {
            entries.map_ok(|entry| entry.path()).process_results(|paths| paths.sorted().collect())
        })
        .with_context(|| format!("cannot read {}", directory.display()))
}

/// Creates `target/{name}`, and returns its path.
pub fn create_output_directory(name: &str) -> Result<PathBuf> {
    let directory = get_root().join("target").join(name);
    fs::create_dir_all(&directory)
        .with_context(|| format!("cannot create {}", directory.display()))?;
    Ok(directory)
}

/// Returns a cargo command for this workspace. It keeps the current directory, so that relative
/// paths in the user's arguments stay valid.
pub fn create_cargo_command(subcommand: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.arg(subcommand).arg("--manifest-path").arg(get_root().join("Cargo.toml"));
    cargo
}

/// Builds the release binary of each package, and returns their paths in the same order.
pub fn build_release_binaries(packages: &[&str]) -> Result<Vec<PathBuf>> {
    build_binaries(create_cargo_command("build").arg("--release"), packages)
}

/// Builds the binary of `package` with the alias `cargo build-static`, and returns its path.
pub fn build_static_binary(package: &str) -> Result<PathBuf> {
    Ok(build_binaries(&mut create_cargo_command("build-static"), &[package])?.remove(0))
}

fn build_binaries(cargo: &mut Command, packages: &[&str]) -> Result<Vec<PathBuf>> {
    let output = cargo
        .arg("--message-format=json-render-diagnostics")
        .args(packages.iter().flat_map(|package| ["--package", package]))
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo failed to build {}", packages.join(", "));

    let messages: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().try_collect()?;
    let find_binary = |&package: &&str| {
        let mut artifacts = messages.iter().filter(|message| message["target"]["name"] == package);
        let path = artifacts.find_map(|artifact| artifact["executable"].as_str());
        path.map(PathBuf::from).with_context(|| format!("package {package} has no binary"))
    };
    packages.iter().map(find_binary).collect()
}
