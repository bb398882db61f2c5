//! Removes our module names from every path, so that all items can share one namespace.

use super::imports::Import;
use super::modules::Module;
use anyhow::Result;
use itertools::Itertools;
use proc_macro2::{Group, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::HashSet;

/// A path segment and its separator are three tokens: an identifier and two colons.
const TOKENS_PER_SEGMENT: usize = 3;

pub fn flatten_modules(modules: &mut [Module]) -> Result<()> {
    let segments = modules.iter().flat_map(|module| module.path.clone());
    let mut module_names: HashSet<String> =
        segments.chain(["crate", "self", "super"].map(Into::into)).collect();
    let module_aliases = (modules.iter().flat_map(|module| &module.imports))
        .filter(|import| import.path.iter().all(|segment| module_names.contains(segment)));
    module_names.extend(module_aliases.map(|import| import.name.clone()).collect_vec());

    for module in modules {
        let std_imports = module.imports.iter().filter(|import| import.is_from_std());
        let std_names = std_imports.map(|import| import.name.clone()).collect();
        let scope = Scope { module_names: &module_names, std_names };
        module.imports =
            module.imports.iter().filter_map(|import| scope.flatten_import(import)).collect();
        for item in &mut module.items {
            *item = syn::parse2(scope.flatten_paths(item.to_token_stream()))?;
        }
    }
    Ok(())
}

pub fn is_path_separator(tokens: &[TokenTree; 2]) -> bool {
    matches!(tokens, [TokenTree::Punct(first), TokenTree::Punct(second)]
        if [first.as_char(), second.as_char()] == [':'; 2] && first.spacing() == Spacing::Joint)
}

/// Resolves the leading segments of paths in one module.
struct Scope<'a> {
    /// The names of our crates and modules, and their aliases.
    module_names: &'a HashSet<String>,
    /// The names imported from `std`. After `use std::io`, `io` shadows our module of that name.
    std_names: HashSet<String>,
}

impl Scope<'_> {
    /// Returns `None` if one namespace makes `import` redundant, as it does all imports of our own
    /// items except aliases and enum variants.
    fn flatten_import(&self, import: &Import) -> Option<Import> {
        if import.is_from_std() || self.std_names.contains(&import.path[0]) {
            return Some(import.clone());
        }
        let item_path = import
            .path
            .iter()
            .skip_while(|&segment| self.module_names.contains(segment))
            .collect_vec();
        let is_alias = item_path.len() == 1 && import.is_renamed() && import.name != "_";
        (is_alias || item_path.len() > 1).then(|| Import {
            path: ["self".to_string()].iter().chain(item_path).cloned().collect(),
            name: import.name.clone(),
        })
    }

    /// Rewrites each path such as `vector::load` to `self::load`, which no local variable can
    /// shadow. It operates on tokens, so that it also covers the arguments of macros.
    fn flatten_paths(&self, tokens: TokenStream) -> TokenStream {
        let tokens = tokens.into_iter().collect_vec();
        let mut flattened = TokenStream::new();
        let mut index = 0;
        while index < tokens.len() {
            let preceding = &tokens[..index];
            let continues_path = preceding.last_chunk().is_some_and(is_path_separator);
            let segment_count =
                if continues_path { 0 } else { self.count_module_segments(&tokens[index..]) };
            let last_index = index + TOKENS_PER_SEGMENT * segment_count.saturating_sub(1);
            flattened.extend([match &tokens[index] {
                TokenTree::Group(group) => {
                    let mut flattened_group =
                        Group::new(group.delimiter(), self.flatten_paths(group.stream()));
                    flattened_group.set_span(group.span());
                    flattened_group.into()
                }
                first if segment_count > 0 => {
                    let is_dollar_crate =
                        preceding.last().is_some_and(|token| token.to_string() == "$");
                    let span = first.span().join(tokens[last_index].span()).unwrap_or(first.span());
                    Ident::new(if is_dollar_crate { "crate" } else { "self" }, span).into()
                }
                token => token.clone(),
            }]);
            index = last_index + 1;
        }
        flattened
    }

    /// Counts the leading segments of `tokens` that name our modules and are followed by `::`.
    fn count_module_segments(&self, tokens: &[TokenTree]) -> usize {
        // `count::<T>()` calls a function, even if a module is also named `count`.
        let is_module_segment = |window: &&[TokenTree]| {
            matches!(window, [name, separator @ .., next]
                if is_identifier_in(name, self.module_names)
                    && separator.first_chunk().is_some_and(is_path_separator)
                    && next.to_string() != "<")
        };
        if is_identifier_in(&tokens[0], &self.std_names) {
            return 0;
        }
        let windows = tokens.windows(TOKENS_PER_SEGMENT + 1).step_by(TOKENS_PER_SEGMENT);
        windows.take_while(is_module_segment).count()
    }
}

fn is_identifier_in(token: &TokenTree, names: &HashSet<String>) -> bool {
    matches!(token, TokenTree::Ident(name) if names.contains(&name.to_string()))
}
