//! Finds the identifiers that declare, or refer to, an item, member, parameter or variable of the
//! submission. Items, parameters and variables are resolved by lexical scope.

use super::members::MemberUses;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::HashSet;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{ImplItem, Item, Member, Stmt, TraitItem};

/// The result of name resolution.
#[derive(Default)]
pub struct Resolved {
    /// The byte offsets of the identifiers that belong to the submission.
    offsets: HashSet<usize>,
    /// The names whose spelling matters: `main`, and those that a format string reads or prints.
    pub reserved_names: HashSet<String>,
}

impl Resolved {
    pub fn contains(&self, identifier: &Ident) -> bool {
        self.offsets.contains(&identifier.span().byte_range().start)
    }
}

pub fn resolve_identifiers(file: &syn::File, member_uses: &MemberUses) -> Resolved {
    let mut resolver = Resolver {
        member_uses,
        scope: Vec::new(),
        macro_names: HashSet::new(),
        debug_names: Vec::new(),
        has_debug_format: false,
        resolved: Resolved::default(),
    };
    file.items.iter().for_each(|item| resolver.declare_item(item));
    resolver.visit_file(file);
    let debug_names = resolver.debug_names.into_iter().filter(|_| resolver.has_debug_format);
    resolver.resolved.reserved_names.extend(debug_names.chain(["main".into()]));
    resolver.resolved
}

struct Resolver<'a> {
    member_uses: &'a MemberUses,
    /// The items, generic parameters and variables in scope, innermost last.
    scope: Vec<Ident>,
    /// The macros defined by `macro_rules!` so far.
    macro_names: HashSet<Ident>,
    /// The identifiers in types that derive `Debug`, which `{:?}` would print.
    debug_names: Vec<String>,
    has_debug_format: bool,
    resolved: Resolved,
}

impl Resolver<'_> {
    fn mark_resolved(&mut self, identifier: &Ident) {
        self.resolved.offsets.insert(identifier.span().byte_range().start);
    }

    fn declare(&mut self, name: &Ident) {
        self.mark_resolved(name);
        self.scope.push(name.clone());
    }

    fn declare_item(&mut self, item: &Item) {
        match item {
            Item::Const(syn::ItemConst { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
            | Item::Static(syn::ItemStatic { ident, .. })
            | Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Trait(syn::ItemTrait { ident, .. })
            | Item::Type(syn::ItemType { ident, .. }) => self.declare(ident),
            _ => {}
        }
    }

    /// Calls `visit_node`, then removes what it declared from the scope.
    fn with_scope(&mut self, visit_node: impl FnOnce(&mut Self)) {
        let outer_length = self.scope.len();
        visit_node(self);
        self.scope.truncate(outer_length);
    }

    /// Returns true if the last segment of `path` is resolved; `path` must have been visited.
    fn is_path_resolved(&self, path: &syn::Path) -> bool {
        path.segments.last().is_some_and(|segment| self.resolved.contains(&segment.ident))
    }

    /// Resolves `member`, for which `rustc` reports the span of the enclosing `node`.
    fn resolve_field(&mut self, member: &Member, node: &impl Spanned) {
        match member {
            Member::Named(name) if self.member_uses.contains(node.span(), name) => {
                self.mark_resolved(name);
            }
            // In the shorthand `Range { start, end }`, the variable is ours but the field is not.
            Member::Named(name) => {
                self.resolved.offsets.remove(&name.span().byte_range().start);
            }
            Member::Unnamed(_) => {}
        }
    }

    /// Reserves the names in the placeholders of format strings, as in `{name:width$}`.
    fn reserve_format_arguments(&mut self, tokens: TokenStream) {
        for token in tokens {
            let text = match token {
                TokenTree::Group(group) => {
                    self.reserve_format_arguments(group.stream());
                    continue;
                }
                token => token.to_string(),
            };
            for (placeholder, _) in text.split('{').skip(1).filter_map(|tail| tail.split_once('}'))
            {
                self.has_debug_format |= placeholder.ends_with('?');
                let names = placeholder.split(|each: char| !each.is_alphanumeric() && each != '_');
                // The `0` in `{:0width$}` is a flag.
                let names = names.map(|name| name.trim_start_matches('0').to_owned());
                self.resolved.reserved_names.extend(names);
            }
        }
    }
}

/// By Rust's naming convention, only variables, functions and modules are not capitalised.
fn is_capitalised(name: &Ident) -> bool {
    name.to_string().starts_with(char::is_uppercase)
}

fn derives_debug(attributes: &[syn::Attribute]) -> bool {
    let tokens = attributes.iter().flat_map(ToTokens::to_token_stream).collect();
    super::collect_identifiers(tokens).iter().any(|name| name == "Debug")
}

impl Visit<'_> for Resolver<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Macro(definition) => self.macro_names.extend(definition.ident.clone()),
            Item::Enum(syn::ItemEnum { attrs, .. })
            | Item::Struct(syn::ItemStruct { attrs, .. })
                if derives_debug(attrs) =>
            {
                let names = super::collect_identifiers(item.to_token_stream());
                self.debug_names.extend(names.iter().map(Ident::to_string));
            }
            _ => {}
        }
        self.with_scope(|resolver| visit::visit_item(resolver, item));
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        visit::visit_item_impl(self, block);
        // A trait of `std` dictates the names of the members that implement it.
        if block.trait_.as_ref().is_none_or(|(path, _)| self.is_path_resolved(path)) {
            for member in &block.items {
                match member {
                    ImplItem::Const(constant) => self.mark_resolved(&constant.ident),
                    ImplItem::Fn(method) => self.mark_resolved(&method.sig.ident),
                    _ => {}
                }
            }
        }
    }

    fn visit_impl_item(&mut self, member: &ImplItem) {
        self.with_scope(|resolver| visit::visit_impl_item(resolver, member));
    }

    fn visit_trait_item(&mut self, member: &TraitItem) {
        match member {
            TraitItem::Const(constant) => self.mark_resolved(&constant.ident),
            TraitItem::Fn(method) => self.mark_resolved(&method.sig.ident),
            _ => {}
        }
        self.with_scope(|resolver| visit::visit_trait_item(resolver, member));
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.with_scope(|resolver| {
            for statement in &block.stmts {
                if let Stmt::Item(item) = statement {
                    resolver.declare_item(item);
                }
            }
            visit::visit_block(resolver, block);
        });
    }

    fn visit_generics(&mut self, generics: &syn::Generics) {
        generics.type_params().for_each(|parameter| self.declare(&parameter.ident));
        generics.const_params().for_each(|parameter| self.declare(&parameter.ident));
        visit::visit_generics(self, generics);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        field.ident.iter().for_each(|name| self.mark_resolved(name));
        visit::visit_field(self, field);
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.mark_resolved(&variant.ident);
        visit::visit_variant(self, variant);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        // A capitalised name, such as `None`, matches a constant and declares no variable.
        if !is_capitalised(&pattern.ident) {
            self.declare(&pattern.ident);
        } else if self.scope.contains(&pattern.ident) {
            self.mark_resolved(&pattern.ident);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_ident(&mut self, name: &Ident) {
        if self.member_uses.contains(name.span(), name) {
            self.mark_resolved(name);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if let Some(name) = find_scoped_name(path)
            && is_capitalised(name)
            && self.scope.contains(name)
        {
            self.mark_resolved(name);
        }
        visit::visit_path(self, path);
    }

    fn visit_expr_path(&mut self, expression: &syn::ExprPath) {
        // Only the last segment can be a variable or a function: `char` in `char::MAX` is neither.
        if let Some(name) = find_scoped_name(&expression.path)
            && expression.path.segments.last().is_some_and(|last| last.ident == *name)
            && self.scope.contains(name)
        {
            self.mark_resolved(name);
        }
        visit::visit_expr_path(self, expression);
    }

    fn visit_expr_field(&mut self, access: &syn::ExprField) {
        visit::visit_expr_field(self, access);
        self.resolve_field(&access.member, access);
    }

    fn visit_field_pat(&mut self, field: &syn::FieldPat) {
        visit::visit_field_pat(self, field);
        self.resolve_field(&field.member, field);
    }

    fn visit_expr_struct(&mut self, literal: &syn::ExprStruct) {
        visit::visit_expr_struct(self, literal);
        // In a variant's literal, `rustc` reports the variant but not its fields.
        let is_variant = (literal.path.segments.last())
            .is_some_and(|last| self.member_uses.contains(last.ident.span(), &last.ident));
        for field in &literal.fields {
            match &field.member {
                Member::Named(name) if is_variant => self.mark_resolved(name),
                member => self.resolve_field(member, field),
            }
        }
    }

    /// Visits the arguments of a macro of `std` if they parse as expressions. Our own macros and
    /// `stringify!` may use an identifier in any way, so their arguments stay unresolved.
    fn visit_macro(&mut self, call: &syn::Macro) {
        self.reserve_format_arguments(call.tokens.clone());
        let arguments = &call.tokens;
        if let Some(name) = call.path.segments.last().map(|last| &last.ident)
            && name != "stringify"
            && !self.macro_names.contains(name)
            && let Ok(array) = syn::parse2::<syn::Expr>(quote!([#arguments]))
        {
            self.visit_expr(&array);
        }
    }
}

/// Returns the segment of `path` that lexical scope resolves: the first, or the one after `self::`.
fn find_scoped_name(path: &syn::Path) -> Option<&Ident> {
    let mut names = path.segments.iter().map(|segment| &segment.ident);
    names.find(|&name| name != "self").filter(|_| path.leading_colon.is_none())
}
