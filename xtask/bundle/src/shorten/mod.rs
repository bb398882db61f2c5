//! Replaces long identifiers with short ones.
//!
//! An identifier is replaced only if every occurrence of it is shown to refer to a declaration in
//! the submission: by [`members`] where resolution depends on types, and by [`resolver`] elsewhere.
//! Each replacement is unique and unused by `std`, so every occurrence resolves as it did before.
//! An occurrence that neither can resolve keeps that identifier everywhere, which only costs bytes.

mod members;
mod resolver;
#[cfg(test)]
mod tests;

use anyhow::{Result, anyhow};
use itertools::Itertools;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::iter;

/// The short identifier that replaces each long one. The default replaces none.
#[derive(Default)]
pub struct ShortNames(HashMap<String, String>);

impl ShortNames {
    /// Assigns short names to the identifiers that the program `source` declares, the shortest to
    /// the most frequent.
    pub fn assign(source: &str) -> Result<ShortNames> {
        let probe = members::deprecate_members(source)?;
        let member_uses = members::find_member_uses(&probe)?;
        let resolved = resolver::resolve_identifiers(&syn::parse_file(&probe)?, &member_uses);

        let tokens =
            probe.parse().map_err(|error| anyhow!("cannot tokenise the probe: {error}"))?;
        let occurrences =
            collect_identifiers(tokens).into_iter().into_group_map_by(Ident::to_string);
        let long_names = (occurrences.iter())
            .filter(|(name, _)| name.len() > 2 && !resolved.reserved_names.contains(*name))
            .filter(|(_, identifiers)| identifiers.iter().all(|each| resolved.contains(each)))
            .sorted_by_key(|&(name, identifiers)| (Reverse(identifiers.len()), name))
            .map(|(name, _)| name.clone());
        let short_names = generate_short_names().filter(|name| !occurrences.contains_key(name));
        Ok(ShortNames(long_names.zip(short_names).collect()))
    }

    /// Returns `tokens` with each long identifier replaced. Spans are preserved for the layout.
    pub fn apply(&self, tokens: TokenStream) -> TokenStream {
        let replace_token = |token| match token {
            TokenTree::Group(group) => {
                let mut replaced = Group::new(group.delimiter(), self.apply(group.stream()));
                replaced.set_span(group.span());
                replaced.into()
            }
            TokenTree::Ident(name) if let Some(short_name) = self.0.get(&name.to_string()) => {
                Ident::new(short_name, name.span()).into()
            }
            token => token,
        };
        tokens.into_iter().map(replace_token).collect()
    }
}

/// Yields a letter, then a letter and a capital. No keyword, prelude item or method of `std` has
/// either form, whereas a method renamed to `eq` or `or` could lose to the one in `std`.
fn generate_short_names() -> impl Iterator<Item = String> {
    let letters = iter::chain('a'..='z', 'A'..='Z');
    let pairs = letters.clone().cartesian_product('A'..='Z');
    letters.map(String::from).chain(pairs.map(|(first, second)| format!("{first}{second}")))
}

fn collect_identifiers(tokens: TokenStream) -> Vec<Ident> {
    let collect_from_token = |token| match token {
        TokenTree::Group(group) => collect_identifiers(group.stream()),
        TokenTree::Ident(identifier) => vec![identifier],
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(collect_from_token).collect()
}
