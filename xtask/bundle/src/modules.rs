//! Loads the modules of a crate as it builds with no features and no tests.

use super::imports::{Import, expand_use_tree};
use super::prune;
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;
use syn::Item;

pub struct Module {
    /// The segments of the module's path, starting with the crate's name.
    pub path: Vec<String>,
    pub imports: Vec<Import>,
    /// Every item except imports and submodules.
    pub items: Vec<Item>,
}

/// Loads the modules of `crate_name`, then those of its transitive imports in `crates_directory`.
pub fn load_with_dependencies(crates_directory: &Path, crate_name: &str) -> Result<Vec<Module>> {
    let mut modules = load_crate(crates_directory, crate_name)?;
    loop {
        let imports = modules.iter().flat_map(|module| &module.imports);
        let mut unloaded_roots = imports
            .map(|import| &import.path[0])
            .filter(|&root| modules.iter().all(|module| module.path[0] != *root))
            .map(|root| root.replace('_', "-"));
        match unloaded_roots.find(|root| crates_directory.join(root).is_dir()) {
            Some(dependency) => modules.extend(load_crate(crates_directory, &dependency)?),
            None => return Ok(modules),
        }
    }
}

fn load_crate(crates_directory: &Path, crate_name: &str) -> Result<Vec<Module>> {
    let directory = crates_directory.join(crate_name).join("src");
    let items = parse_items(&directory.join("lib.rs"))?;
    load_module_tree(vec![crate_name.replace('-', "_")], items, &directory)
}

fn parse_items(path: &Path) -> Result<Vec<Item>> {
    let file = fs::read_to_string(path)
        .map_err(Into::into)
        .and_then(|text| anyhow::Ok(syn::parse_file(&text)?))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(if prune::has_false_cfg(&file.attrs) { Vec::new() } else { file.items })
}

/// Returns the module at `path` that holds `items`, then its descendants, loaded from `directory`.
fn load_module_tree(path: Vec<String>, items: Vec<Item>, directory: &Path) -> Result<Vec<Module>> {
    let mut modules = vec![Module { path: path.clone(), imports: Vec::new(), items: Vec::new() }];
    for mut item in items.into_iter().filter(prune::is_compiled) {
        match item {
            Item::Use(item) => modules[0].imports.extend(expand_use_tree(&[], &item.tree)),
            Item::Mod(module) => {
                let name = module.ident.to_string();
                let subdirectory = directory.join(&name);
                let mod_file = subdirectory.join("mod.rs");
                let items = match module.content {
                    Some((_, items)) => items,
                    None if mod_file.exists() => parse_items(&mod_file)?,
                    None => parse_items(&subdirectory.with_extension("rs"))?,
                };
                modules.extend(load_module_tree(
                    [&path[..], &[name]].concat(),
                    items,
                    &subdirectory,
                )?);
            }
            _ => {
                prune::prune_item(&mut item);
                modules[0].items.push(item);
            }
        }
    }
    Ok(modules)
}
