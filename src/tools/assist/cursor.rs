//! A place in a file's tree, and what the format says that the text there is.

use std::ops::Range;

use super::mend::Mended;
use crate::content::format::Json;
use crate::content::format::json::Item;
use crate::lang::check::expression::Locator;
use crate::lang::registry::{NameOf, PortType, Registry, Sort};
use crate::tools::schema::FileKind;

pub struct Cursor<'a> {
    pub kind: FileKind,
    pub file: &'a Mended,
    /// From the root down to the item that it is on.
    items: Vec<Item<'a>>,
    /// The keys that lead to that item. An array's item has an empty one.
    pub steps: Vec<&'a str>,
    pub is_key: bool,
}

impl<'a> Cursor<'a> {
    pub fn at_root(kind: FileKind, file: &'a Mended) -> Self {
        Self { kind, file, items: vec![Item::new(&file.root)], steps: Vec::new(), is_key: false }
    }

    /// On the innermost item that has this byte of the mended text.
    pub fn new(kind: FileKind, file: &'a Mended, offset: usize) -> Self {
        let mut cursor = Self::at_root(kind, file);
        let holds = |item: &Item| (item.start()..item.range().end).contains(&offset);
        while let Some(child) = cursor.item().children().find(holds) {
            cursor.enter(child);
        }
        cursor.is_key = cursor.item().key.is_some_and(|key| key.span.range().contains(&offset));
        cursor
    }

    pub fn enter(&mut self, child: Item<'a>) {
        self.items.push(child);
        self.steps.push(child.name());
    }

    pub fn leave(&mut self) {
        self.items.pop();
        self.steps.pop();
    }

    pub fn item(&self) -> Item<'a> {
        self.above(0)
    }

    /// What holds its item, so many levels up.
    pub fn above(&self, levels: usize) -> Item<'a> {
        self.items[self.items.len().saturating_sub(levels + 1)]
    }

    /// What the first `depth` of its steps lead to.
    pub fn at_depth(&self, depth: usize) -> &'a Json {
        self.items[depth].json
    }

    /// The text under `key` in the object at `depth`, or else an empty one.
    pub fn text_in(&self, depth: usize, key: &str) -> &'a str {
        self.at_depth(depth).get(key).and_then(|json| json.as_text()).unwrap_or_default()
    }

    /// Whether another entry of its object has this key.
    pub fn has_sibling(&self, key: &str) -> bool {
        self.above(1).children().any(|it| it.name() == key && it.start() != self.item().start())
    }

    /// The key or the value that it is on, without its quotes, in the original text.
    pub fn range(&self) -> Range<usize> {
        let span = match self.item() {
            Item { key: Some(key), .. } if self.is_key => key.span.unquoted(),
            Item { json, .. } if json.as_text().is_some() => json.span.unquoted(),
            Item { json, .. } => json.span,
        };
        self.file.original(span.range())
    }

    /// The expression that it is on, if its text is one.
    pub fn expression(&self, registry: &Registry) -> Option<Expression<'a>> {
        let json = self.item().json;
        let text = json.as_text().filter(|_| !self.is_key)?;
        let port = |name: &str| {
            let node = registry.get(self.text_in(2, "type"))?;
            node.inputs.iter().find(|port| port.name == name)
        };
        let is_expression = match (self.kind, &self.steps[..]) {
            (FileKind::Graph, ["nodes", _, key]) => {
                port(key).is_some_and(|port| port.ty == PortType::Name(NameOf::Variable))
            }
            (FileKind::Graph, ["nodes", _, key, "expr"]) => {
                port(key).is_none_or(|port| port.sort != Sort::Values)
            }
            (FileKind::Graph, ["nodes", _, _, _, "expr"])
            | (FileKind::Game, [.., "transform", _, "expr"])
            | (FileKind::Script, ["always", _] | ["script", _, _, .., "expr"])
            | (FileKind::Script, ["script", _, "expect" | "until" | "print" | "set"]) => true,
            _ => false,
        };
        let locator = || Locator::new(&self.file.text[json.span.range()], json.span, text);
        is_expression.then(|| Expression { text, locator: locator(), file: self.file })
    }
}

/// The text of an expression, and where its bytes are in a file that may have JSON escapes among them.
pub struct Expression<'a> {
    pub text: &'a str,
    locator: Locator,
    file: &'a Mended,
}

impl<'a> Expression<'a> {
    /// In the original text.
    pub fn range(&self, range: Range<usize>) -> Range<usize> {
        self.file.original(self.locator.span(&range).range())
    }

    /// As much of it as stands before this offset of the original text.
    pub fn before(&self, offset: usize) -> &'a str {
        let mut starts = self.text.char_indices().map(|(at, _)| at);
        let end = starts.find(|&at| self.range(at..at).start >= offset);
        &self.text[..end.unwrap_or(self.text.len())]
    }
}
