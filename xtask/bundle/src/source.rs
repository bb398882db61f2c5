//! Bundles a problem's crate and its dependencies into one source file.
//!
//! The modules are concatenated in one namespace, each under a comment with its path. Nesting them
//! would cost thousands of bytes in imports and `pub`. So the items of one submission need distinct
//! names; the compiler reports a collision.

use super::modules::Module;
use super::shorten::ShortNames;
use super::{flatten, imports, layout, modules, reachability};
use anyhow::Result;
use grid_core::submission::{MAX_SOURCE_BYTES, source_size};
use quote::ToTokens;
use std::path::Path;

/// The size above which identifiers are shortened. It leaves a tenth of the limit as a margin.
const MAX_UNSHORTENED_BYTES: usize = MAX_SOURCE_BYTES / 10 * 9;

pub fn bundle_crate(crates_directory: &Path, problem: &str) -> Result<String> {
    let mut modules = modules::load_with_dependencies(crates_directory, problem)?;
    modules[0].items.insert(0, syn::parse_str("fn main() { submit(answer) }")?);
    flatten::flatten_modules(&mut modules)?;
    reachability::retain_reachable(&mut modules);

    let header = format!("// Made by `cargo xtask bundle {problem}`.");
    let source = format!(
        "{header} To read it, run `rustfmt`.\n#![allow(unused)]\n{}",
        format_modules(&modules, &ShortNames::default())?
    );
    if source_size(source.as_bytes()) <= MAX_UNSHORTENED_BYTES {
        return Ok(source);
    }
    Ok(format!(
        "{header} Identifiers are shortened to fit the size limit.\n\
         #![allow(unused, nonstandard_style)]\n{}",
        format_modules(&modules, &ShortNames::assign(&source)?)?
    ))
}

fn format_modules(modules: &[Module], short_names: &ShortNames) -> Result<String> {
    let imports = modules.iter().flat_map(|module| module.imports.clone()).collect();
    let mut text = imports::format_imports(&imports);
    for module in modules.iter().filter(|module| !module.items.is_empty()) {
        text += &format!("\n// {}\n", module.path.join("::"));
        for item in &module.items {
            text += &layout::format_item(short_names.apply(item.to_token_stream()))?;
        }
    }
    Ok(text)
}
