//! Expands `use` trees into single imports, and formats imports as `use` items.

use itertools::Itertools;
use std::collections::BTreeSet;
use syn::UseTree;

/// One leaf of a `use` tree.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub path: Vec<String>,
    /// The name in the importing module: `*` for a glob, and `_` for an anonymous trait import.
    pub name: String,
}

impl Import {
    pub fn is_from_std(&self) -> bool {
        self.path[0] == "std"
    }

    pub fn is_renamed(&self) -> bool {
        self.path.last() != Some(&self.name)
    }
}

/// Returns the leaves of `tree`, each with `prefix` prepended to its path.
pub fn expand_use_tree(prefix: &[String], tree: &UseTree) -> Vec<Import> {
    let (last_segment, alias) = match tree {
        UseTree::Path(path) => {
            return expand_use_tree(&[prefix, &[path.ident.to_string()]].concat(), &path.tree);
        }
        UseTree::Group(group) => {
            return group.items.iter().flat_map(|tree| expand_use_tree(prefix, tree)).collect();
        }
        UseTree::Name(leaf) => (leaf.ident.to_string(), None),
        UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
        UseTree::Glob(_) => ("*".to_string(), None),
    };
    let path =
        if last_segment == "self" { prefix.to_vec() } else { [prefix, &[last_segment]].concat() };
    vec![Import { name: alias.unwrap_or_else(|| path[path.len() - 1].clone()), path }]
}

/// Formats one `use` item for `std`, and one for the submission's own aliases and variants.
pub fn format_imports(imports: &BTreeSet<Import>) -> String {
    let has_named_import =
        |path: &[String]| imports.iter().any(|other| other.path == path && other.name != "_");
    let required =
        imports.iter().filter(|import| import.name != "_" || !has_named_import(&import.path));
    let format_leaf = |import: &Import| match import.path[1..].join("::") {
        path if import.is_renamed() => format!("{path} as {}", import.name),
        path => path,
    };
    (required.chunk_by(|import| &import.path[0]).into_iter())
        .map(|(root, imports)| {
            format!("use {root}::{{{}}};\n", imports.map(format_leaf).join(", "))
        })
        .collect()
}
