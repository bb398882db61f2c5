//! Uses `rustc` to determine which uses of fields, variants, methods and associated constants refer
//! to the submission's own declarations.
//!
//! Only type inference can distinguish our `len` from that of `Vec`. So a copy of the source, the
//! probe, marks each of our members `#[deprecated]`, and `rustc` reports the span of every use.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use proc_macro2::{Ident, Span};
use serde::Deserialize;
use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::process::Command;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

/// The byte range and member name of each deprecation warning in the probe.
pub struct MemberUses(HashSet<(Range<usize>, String)>);

impl MemberUses {
    /// Returns true if the syntax node at `span` uses our member `name`.
    pub fn contains(&self, span: Span, name: &Ident) -> bool {
        self.0.contains(&(span.byte_range(), name.to_string()))
    }
}

/// Returns the probe: `source` with `#[deprecated]` on each member that it declares.
pub fn deprecate_members(source: &str) -> Result<String> {
    let mut collector = MemberCollector { offsets: Vec::new() };
    collector.visit_file(&syn::parse_file(source)?);
    let mut probe = source.to_owned();
    for offset in collector.offsets.into_iter().sorted().rev() {
        probe.insert_str(offset, "#[deprecated]");
    }
    Ok(probe)
}

/// Type-checks `probe` with the default `rustc`, and reads its deprecation warnings.
pub fn find_member_uses(probe: &str) -> Result<MemberUses> {
    let directory = tempfile::tempdir()?;
    fs::write(directory.path().join("probe.rs"), probe)?;
    let output = Command::new("rustc")
        .args(["--emit=metadata", "--error-format=json", "--out-dir"])
        .args([directory.path(), &directory.path().join("probe.rs")])
        .output()
        .context("cannot run rustc")?;
    let diagnostics: Vec<Diagnostic> = serde_json::Deserializer::from_slice(&output.stderr)
        .into_iter()
        .try_collect()
        .with_context(|| format!("rustc failed: {}", String::from_utf8_lossy(&output.stderr)))?;
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.level == "error");
    let errors = errors.map(|error| &error.rendered).join("");
    ensure!(output.status.success(), "the submission does not compile:\n{errors}");
    Ok(MemberUses(diagnostics.iter().filter_map(Diagnostic::to_member_use).collect()))
}

/// One line of `rustc --error-format=json`.
#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    rendered: String,
    spans: Vec<DiagnosticSpan>,
}

#[derive(Deserialize)]
struct DiagnosticSpan {
    byte_start: usize,
    byte_end: usize,
}

impl Diagnostic {
    /// Parses ``use of deprecated field `Type::name` ``. A deprecation in `std` does not match,
    /// because its message ends with a note.
    fn to_member_use(&self) -> Option<(Range<usize>, String)> {
        let path = self.message.strip_prefix("use of deprecated ")?.strip_suffix('`')?;
        let (_, name) = path.rsplit_once("::").filter(|_| !path.contains("`: "))?;
        let span = self.spans.first()?;
        Some((span.byte_start..span.byte_end, name.to_owned()))
    }
}

/// Collects the byte offset at which each member's declaration starts.
struct MemberCollector {
    offsets: Vec<usize>,
}

impl MemberCollector {
    fn record_offsets<T: Spanned>(&mut self, members: impl IntoIterator<Item = T>) {
        self.offsets.extend(members.into_iter().map(|member| member.span().byte_range().start));
    }
}

impl Visit<'_> for MemberCollector {
    fn visit_fields_named(&mut self, fields: &syn::FieldsNamed) {
        self.record_offsets(&fields.named);
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        self.record_offsets(&item.variants);
        visit::visit_item_enum(self, item);
    }

    fn visit_item_trait(&mut self, item: &syn::ItemTrait) {
        self.record_offsets(&item.items);
        visit::visit_item_trait(self, item);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        // The members of a trait's implementation are declared by the trait.
        if item.trait_.is_none() {
            self.record_offsets(&item.items);
        }
        visit::visit_item_impl(self, item);
    }
}
