//! Removes the code that a judge's build disables, and what a single module does not need:
//! visibility, documentation and lint levels.
//!
//! A `cfg` on a node that is not visited here stays in the file, where `rustc` evaluates it to the
//! same result. That only costs bytes.

use proc_macro2::TokenStream;
use quote::ToTokens;
use std::mem;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Item, Meta, Stmt, Token, Visibility};

pub fn prune_item(item: &mut Item) {
    Pruner.visit_item_mut(item);
}

/// Returns false if an outer `cfg` attribute disables `node`.
pub fn is_compiled(node: &impl ToTokens) -> bool {
    let parse_attributes = |input: ParseStream| {
        let attributes = Attribute::parse_outer(input)?;
        input.parse::<TokenStream>().map(|_| attributes)
    };
    !parse_attributes
        .parse2(node.to_token_stream())
        .is_ok_and(|attributes| has_false_cfg(&attributes))
}

pub fn has_false_cfg(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("cfg") && evaluate_cfg(attribute) == Some(false))
}

/// Evaluates the predicate of a `cfg` or `cfg_attr`. Returns `None` if it depends on the target.
fn evaluate_cfg(attribute: &Attribute) -> Option<bool> {
    evaluate_predicate(parse_arguments(&attribute.meta)?.first()?)
}

fn evaluate_predicate(predicate: &Meta) -> Option<bool> {
    let evaluate_operands =
        || Some(parse_arguments(predicate)?.iter().map(evaluate_predicate).collect::<Vec<_>>());
    // One true operand determines `any`, and one false operand determines `all`.
    let short_circuit_on = |value: bool| match evaluate_operands()? {
        operands if operands.contains(&Some(value)) => Some(value),
        operands if operands.contains(&None) => None,
        _ => Some(!value),
    };
    match predicate.path().get_ident()?.to_string().as_str() {
        "feature" | "test" | "doc" | "doctest" | "debug_assertions" => Some(false),
        "not" => evaluate_operands()?.pop()?.map(|value| !value),
        "any" => short_circuit_on(true),
        "all" => short_circuit_on(false),
        _ => None,
    }
}

fn parse_arguments(meta: &Meta) -> Option<Punctuated<Meta, Token![,]>> {
    meta.require_list().ok()?.parse_args_with(Punctuated::parse_terminated).ok()
}

fn get_first_segment(path: &syn::Path) -> String {
    path.segments[0].ident.to_string()
}

fn is_required_attribute(attribute: &Attribute) -> bool {
    let is_allowed_by_default = |lint: &Meta| {
        matches!(get_first_segment(lint.path()).as_str(), "clippy" | "unsafe_code" | "missing_docs")
    };
    match get_first_segment(attribute.path()).as_str() {
        "doc" | "clippy" | "rustfmt" | "expect" | "must_use" | "non_exhaustive" => false,
        "allow" => !parse_arguments(&attribute.meta).iter().flatten().all(is_allowed_by_default),
        "cfg" => evaluate_cfg(attribute) != Some(true),
        "cfg_attr" => evaluate_cfg(attribute) != Some(false),
        _ => true,
    }
}

fn is_debug_assertion(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Macro(call) if get_first_segment(&call.mac.path).starts_with("debug_assert"))
}

fn retain_compiled<T: ToTokens, P>(list: &mut Punctuated<T, P>) {
    *list = mem::take(list).into_pairs().filter(|pair| is_compiled(pair.value())).collect();
}

struct Pruner;

impl VisitMut for Pruner {
    fn visit_visibility_mut(&mut self, visibility: &mut Visibility) {
        *visibility = Visibility::Inherited;
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(is_required_attribute);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain(|statement| is_compiled(statement) && !is_debug_assertion(statement));
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        block.items.retain(is_compiled);
        visit_mut::visit_item_impl_mut(self, block);
    }

    fn visit_item_trait_mut(&mut self, block: &mut syn::ItemTrait) {
        block.items.retain(is_compiled);
        visit_mut::visit_item_trait_mut(self, block);
    }

    fn visit_item_enum_mut(&mut self, item: &mut syn::ItemEnum) {
        retain_compiled(&mut item.variants);
        visit_mut::visit_item_enum_mut(self, item);
    }

    fn visit_fields_named_mut(&mut self, fields: &mut syn::FieldsNamed) {
        retain_compiled(&mut fields.named);
        visit_mut::visit_fields_named_mut(self, fields);
    }

    fn visit_expr_struct_mut(&mut self, literal: &mut syn::ExprStruct) {
        retain_compiled(&mut literal.fields);
        visit_mut::visit_expr_struct_mut(self, literal);
    }

    fn visit_expr_match_mut(&mut self, expression: &mut syn::ExprMatch) {
        expression.arms.retain(is_compiled);
        visit_mut::visit_expr_match_mut(self, expression);
    }
}
