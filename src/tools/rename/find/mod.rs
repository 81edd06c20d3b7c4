//! Finds every name in a game's files, and what each one means.

mod expressions;
mod game;
mod graphs;
mod scripts;
mod sheets;
mod typing;

use std::collections::BTreeMap;
use std::ops::Range;

pub use typing::{Types, reach_every_node};

use super::symbol::{Mention, Sort, Spelling, Symbol, Use};
use crate::base::{Sources, Span};
use crate::content::format::{Json, Spanned};
use crate::lang::check::expression::Locator;
use crate::lang::registry::Registry;
use crate::world::Catalog;

#[derive(Default)]
pub struct Found {
    /// In order of file and position.
    pub uses: Vec<Use>,
    /// For the uses of an object's variable, the component or the kind whose it is, if that is known.
    pub holders: BTreeMap<Span, Symbol>,
    /// Text literals that name nothing.
    pub texts: Vec<Mention>,
    /// Where a name of some sort is worked out, or turned into text, while the game runs.
    pub computed: Vec<(Sort, Span)>,
    /// Where the name of a column is worked out and its table is known.
    pub computed_columns: Vec<(Symbol, Span)>,
    /// Where each `.x` or `.y` ends that is read from an `any`, which may be a vector or an object.
    pub axes_or_variables: Vec<Span>,
    /// Expressions with a syntax error, which a node that no trigger reaches may have.
    pub unreadable: Vec<Span>,
}

/// Goes through documents. What a text literal or an `.x` means depends on types, so those are
/// settled last, from the checked graphs.
pub struct Finder<'a> {
    catalog: &'a Catalog,
    registry: &'a Registry,
    sources: &'a Sources,
    /// The graph that is being gone through, if it is one.
    scope: Option<graphs::Scope<'a>>,
    /// The component or the kind that `self` has, if that is known.
    this: Option<Symbol>,
    found: Found,
}

impl<'a> Finder<'a> {
    pub fn new(catalog: &'a Catalog, registry: &'a Registry, sources: &'a Sources) -> Self {
        Self { catalog, registry, sources, scope: None, this: None, found: Found::default() }
    }

    pub fn finish(self) -> Found {
        self.found
    }

    fn add(&mut self, symbol: Symbol, mention: &Mention) {
        let Mention { span, spelling, .. } = *mention;
        self.found.uses.push(Use { symbol, span, spelling, is_declaration: false });
    }

    /// Notes a use that fills a JSON string.
    fn refer(&mut self, symbol: Symbol, string: Span) {
        let (span, spelling) = (inside(string), Spelling::Json);
        self.found.uses.push(Use { symbol, span, spelling, is_declaration: false });
    }

    fn declare(&mut self, symbol: Symbol, string: Span) {
        let (span, spelling) = (inside(string), Spelling::Json);
        self.found.uses.push(Use { symbol, span, spelling, is_declaration: true });
    }

    fn hold(&mut self, name: Span, holder: Option<Symbol>) {
        self.found.holders.extend(holder.map(|holder| (name, holder)));
    }

    fn string(&self, text: &'a str, span: Span) -> Written<'a> {
        Written { text, locator: Locator::new(self.sources.text(span), span, text) }
    }

    /// The key of a start value: `bonus` or `slotNumber.slot`.
    fn instance_key(&mut self, key: &'a Spanned<String>, kind: Option<&str>) {
        self.hold(inside(key.span), kind.map(|kind| Sort::Kind.named(kind)));
        match key.split_once('.') {
            None => self.refer(Sort::Instance.named(key), key.span),
            Some(("transform", _)) => {}
            Some((structure, _)) => {
                let written = self.string(key, key.span);
                let parts = [0..structure.len(), structure.len() + 1..key.len()];
                self.structure_field(parts.map(|part| written.part(part)));
            }
        }
    }

    fn structure_field(&mut self, [structure, field]: [Mention; 2]) {
        let owner = Sort::Structure.named(&structure.name);
        self.add(owner.member(Sort::Field, &field.name), &field);
        self.add(owner, &structure);
    }
}

/// A JSON string, of which parts may be names.
struct Written<'a> {
    text: &'a str,
    locator: Locator,
}

impl Written<'_> {
    fn part(&self, range: Range<usize>) -> Mention {
        let span = self.locator.span(&range);
        Mention { name: self.text[range].into(), span, spelling: Spelling::Json }
    }
}

/// A JSON string without its quotes.
fn inside(string: Span) -> Span {
    Span { start: string.start + 1, end: string.end - 1, ..string }
}

/// Each text in a literal, which may be an array.
fn texts(literal: &Spanned<Json>) -> Vec<Mention> {
    let (mut texts, mut rest) = (Vec::new(), vec![literal]);
    while let Some(json) = rest.pop() {
        match &json.value {
            Json::Text(text) => texts.push(Mention {
                name: text.as_str().into(),
                span: inside(json.span),
                spelling: Spelling::Json,
            }),
            Json::Array(items) => rest.extend(items),
            _ => {}
        }
    }
    texts
}
