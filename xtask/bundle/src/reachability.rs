//! Removes the items, derives and imports that `main` cannot reach.
//!
//! The analysis matches names and resolves no types, so it may keep unused code. If it removed
//! code that is used, the submission would fail verification.

use super::flatten::is_path_separator;
use super::imports::Import;
use super::modules::Module;
use itertools::Itertools;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::HashSet;
use syn::punctuated::Punctuated;
use syn::{Attribute, ImplItem, Item, ItemImpl, Meta, Token, Type};

/// Traits of `std`, each with the names of which one must appear wherever it is used. Any other
/// trait is kept with its type, because syntax such as an operator can use it without a name.
const TRAIT_USE_MARKERS: [(&str, &[&str]); 3] = [
    ("Debug", &["Debug", DEBUG_FORMAT_SUFFIX, "unwrap", "expect", "assert_eq", "assert_ne"]),
    ("FromStr", &["parse", "from_str"]),
    ("Hash", &["Hash", "hash", "HashMap", "HashSet"]),
];

/// The end of a `Debug` placeholder, such as `{:?}` or `{:#?}`.
const DEBUG_FORMAT_SUFFIX: &str = "?}";

/// Token sequences, without spaces, that require an implementation of `std::error::Error`.
const ERROR_TRAIT_MARKERS: [&str; 4] = ["dynError", "error::Error", "Error::new", "Error::other"];

/// Grows the set of references from `main` to a fixed point, then removes what it does not cover.
pub fn retain_reachable(modules: &mut [Module]) {
    let mut references = References::default();
    references.names.insert("main".into());
    loop {
        let previous = references.clone();
        for module in &*modules {
            for item in &module.items {
                references.scan_tokens(references.filter_item(item).into_token_stream());
            }
            for import in &module.imports {
                if references.names.contains(&import.name) {
                    references.names.extend(import.path.iter().cloned());
                }
            }
        }
        if references == previous {
            break;
        }
    }
    for module in modules {
        module.items =
            module.items.iter().filter_map(|item| references.filter_item(item)).collect();
        let mut module_references = References::default();
        module_references
            .scan_tokens(module.items.iter().flat_map(Item::to_token_stream).collect());
        module.imports = (module.imports.iter())
            .filter_map(|import| references.filter_import(import, &module_references))
            .collect();
    }
}

fn is_parenthesised(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
}

/// The names that the scanned code refers to.
#[derive(Clone, Default, PartialEq)]
struct References {
    names: HashSet<String>,
    /// The names that may refer to an associated item: those that are called or are part of a path.
    member_names: HashSet<String>,
    uses_error_trait: bool,
}

impl References {
    fn scan_tokens(&mut self, tokens: TokenStream) {
        let tokens = tokens.into_iter().collect_vec();
        let text = tokens.iter().filter(|token| !matches!(token, TokenTree::Group(_))).join("");
        self.uses_error_trait |= ERROR_TRAIT_MARKERS.iter().any(|marker| text.contains(marker));
        self.names.extend(text.contains(DEBUG_FORMAT_SUFFIX).then(|| DEBUG_FORMAT_SUFFIX.into()));
        // True within a path such as `std::iter::from_fn`, whose segments are not our members.
        let mut is_in_std_path = false;
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.scan_tokens(group.stream()),
                TokenTree::Ident(name) => {
                    let (preceding, following) = (&tokens[..index], &tokens[index + 1..]);
                    let continues_path = preceding.last_chunk().is_some_and(is_path_separator);
                    let starts_path = following.first_chunk().is_some_and(is_path_separator);
                    let is_called = following.first().is_some_and(is_parenthesised);
                    is_in_std_path = name == "std" || continues_path && is_in_std_path;
                    if (is_called || continues_path || starts_path) && !is_in_std_path {
                        self.member_names.insert(name.to_string());
                    }
                    self.names.insert(name.to_string());
                }
                _ => {}
            }
        }
    }

    /// Returns `import` if it is used, or its anonymous form if it may be a trait whose methods are
    /// called. `module_references` covers only the importing module.
    fn filter_import(&self, import: &Import, module_references: &References) -> Option<Import> {
        if import.path[0] == "self" {
            let is_used = import.name == "*" || self.names.contains(&import.name);
            return (is_used && self.names.contains(&import.path[1])).then(|| import.clone());
        }
        let may_be_used_trait = !import.name.starts_with(char::is_lowercase)
            && !module_references.names.is_empty()
            && self.may_use_trait(&import.name);
        if module_references.names.contains(&import.name) || import.name == "*" {
            Some(import.clone())
        } else {
            may_be_used_trait.then(|| Import { name: "_".into(), ..import.clone() })
        }
    }

    fn may_use_trait(&self, trait_name: &str) -> bool {
        match trait_name {
            "Error" => self.uses_error_trait,
            "Debug" if self.uses_error_trait => true,
            _ => (TRAIT_USE_MARKERS.iter().find(|(name, _)| *name == trait_name)).is_none_or(
                |(_, markers)| markers.iter().any(|&marker| self.names.contains(marker)),
            ),
        }
    }

    /// Returns `item` without its unreachable members and derives, or `None` if it is unreachable.
    fn filter_item(&self, item: &Item) -> Option<Item> {
        let mut item = item.clone();
        let name = match &mut item {
            Item::Impl(block) => return self.filter_impl(block).map(Item::Impl),
            Item::Enum(syn::ItemEnum { attrs, ident, .. })
            | Item::Struct(syn::ItemStruct { attrs, ident, .. }) => {
                attrs.retain_mut(|attribute| self.trim_derive(attribute));
                ident
            }
            Item::Const(item) => &item.ident,
            Item::Fn(item) => &item.sig.ident,
            Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => name,
            Item::Static(item) => &item.ident,
            Item::Trait(item) => &item.ident,
            Item::Type(item) => &item.ident,
            _ => return Some(item),
        };
        self.names.contains(&name.to_string()).then_some(item)
    }

    /// Removes the unused traits from a `derive`. Returns false if that leaves `attribute` empty.
    fn trim_derive(&self, attribute: &mut Attribute) -> bool {
        let traits =
            attribute.parse_args_with(Punctuated::<syn::Ident, Token![,]>::parse_terminated);
        match (&mut attribute.meta, traits) {
            (Meta::List(list), Ok(traits)) if list.path.is_ident("derive") => {
                let used =
                    traits.pairs().filter(|pair| self.may_use_trait(&pair.value().to_string()));
                list.tokens = used.flat_map(|pair| pair.into_token_stream()).collect();
                !list.tokens.is_empty()
            }
            _ => true,
        }
    }

    /// Keeps or drops a trait implementation whole, and an inherent one member by member.
    fn filter_impl(&self, block: &ItemImpl) -> Option<ItemImpl> {
        let get_last_segment =
            |path: &syn::Path| path.segments.last().map(|last| last.ident.to_string());
        if let Type::Path(self_type) = &*block.self_ty {
            let is_blanket_impl = block
                .generics
                .type_params()
                .any(|parameter| self_type.path.is_ident(&parameter.ident));
            get_last_segment(&self_type.path)
                .filter(|name| is_blanket_impl || self.names.contains(name))?;
        }
        let mut block = block.clone();
        match block.trait_.as_ref().and_then(|(path, ..)| get_last_segment(path)) {
            Some(trait_name) => self.may_use_trait(&trait_name).then_some(block),
            None => {
                block.items.retain(|member| match member {
                    ImplItem::Fn(method) => {
                        self.member_names.contains(&method.sig.ident.to_string())
                    }
                    ImplItem::Const(constant) => {
                        self.member_names.contains(&constant.ident.to_string())
                    }
                    _ => true,
                });
                (!block.items.is_empty()).then_some(block)
            }
        }
    }
}
