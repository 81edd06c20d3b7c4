//! Where each name is used, by the keys that lead there.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Analysis;
use crate::base::{Access, Symbol, SymbolKind};
use crate::content::format::json::{Item, Json, parse_json};
use crate::content::format::{GAME_FILE, is_json};

/// A use that the symbol index has.
#[derive(Clone, Debug)]
pub struct Usage {
    pub symbol: Symbol,
    pub access: Access,
    pub path: String,
    /// From the top of the file, with a number for an array's item. Empty in a file that is not JSON.
    pub keys: Vec<String>,
    pub line: usize,
    /// The entry that it stands in, as it is written.
    pub excerpt: String,
}

impl Usage {
    /// The id of the node that it is in.
    pub fn node(&self) -> Option<&str> {
        match &self.keys[..] {
            [part, id, ..] if part == "nodes" && self.path != GAME_FILE => Some(id),
            _ => None,
        }
    }
}

impl Analysis {
    /// In the order of the files. It is worked out when it is first needed.
    pub fn usages(&self) -> &[Usage] {
        self.usages.get_or_init(|| {
            let mut trees = BTreeMap::new();
            let mut usages = Vec::new();
            for used in self.symbols.uses.iter().filter(|used| self.sources.has(used.span)) {
                let (file, start) = (self.sources.file(used.span.file), used.span.range().start);
                let parse = || {
                    is_json(&file.path).then(|| parse_json(&file.text, used.span.file)).flatten()
                };
                let tree = trees.entry(used.span.file).or_insert_with(parse);
                let (line, whole_line) = file.line_at(start);
                let (keys, range) = tree
                    .as_ref()
                    .map_or((Vec::new(), whole_line), |tree| entry_at(Item::new(tree), start));
                let end =
                    file.text.floor_char_boundary(range.end.min(range.start + LONGEST_EXCERPT));
                let excerpt =
                    Vec::from_iter(file.text[range.start..end].split_whitespace()).join(" ");
                if !keys.first().is_some_and(|part| part == "layout" || part == "frames") {
                    let (symbol, path) = (used.symbol.clone(), file.path.clone());
                    usages.push(Usage { symbol, access: used.access, path, keys, line, excerpt });
                }
            }
            usages
        })
    }

    /// The name that is written at these keys: as the key, as its value, or as the `name` in that.
    pub fn symbol_at(&self, path: &str, at: &[String]) -> Option<&Symbol> {
        let is_there = |it: &&Usage| match it.keys.strip_prefix(at) {
            Some([key]) => it.access == Access::Declare && key == "name",
            rest => rest.is_some_and(<[String]>::is_empty),
        };
        let found = self.usages().iter().filter(|it| it.path == path).filter(is_there);
        found.min_by_key(|it| (it.keys.len(), it.access)).map(|it| &it.symbol)
    }

    /// The first use of each name in a node, other than the ids of nodes.
    pub fn names_in(&self, path: &str, node: &str) -> Vec<&Usage> {
        let mut names: Vec<&Usage> = Vec::new();
        for used in self.usages().iter().filter(|it| it.node() == Some(node) && it.path == path) {
            if used.symbol.kind != SymbolKind::Node
                && names.iter().all(|it| it.symbol != used.symbol)
            {
                names.push(used);
            }
        }
        names
    }

    /// The listeners of what a node sends, or the senders of what it listens for.
    pub fn counterparts(&self, path: &str, node: &str) -> Vec<&Usage> {
        let opposite = |used: &Usage| match (used.symbol.kind, used.access) {
            (_, Access::Send) => Some(Access::Hear),
            (SymbolKind::Event | SymbolKind::Timer, Access::Hear) => Some(Access::Send),
            (_, Access::Hear) => Some(Access::Set),
            (SymbolKind::State, Access::Set) => Some(Access::Hear),
            _ => None,
        };
        let wanted = self
            .names_in(path, node)
            .into_iter()
            .filter_map(|it| Some((&it.symbol, opposite(it)?)));
        let wanted = Vec::from_iter(wanted);
        self.usages().iter().filter(|it| wanted.contains(&(&it.symbol, it.access))).collect()
    }
}

/// In bytes.
const LONGEST_EXCERPT: usize = 200;

/// The keys that lead to the innermost entry which holds an offset, and that entry's text. A node's port says little
/// by itself, so its text runs on to the end of the node.
pub fn entry_at(mut item: Item, offset: usize) -> (Vec<String>, Range<usize>) {
    let (mut keys, mut parent) = (Vec::<String>::new(), item);
    loop {
        let index = match &item.json.value {
            Json::Array(items) => items.partition_point(|it| it.span.range().end <= offset),
            Json::Object(named) => named.0.partition_point(|(_, it)| it.span.range().end <= offset),
            _ => 0,
        };
        let Some(child) = item.child(index).filter(|it| it.start() <= offset) else {
            let is_port = matches!(&keys[..], [part, _, _] if part == "nodes");
            let end = if is_port { parent.range().end - 1 } else { item.range().end };
            return (keys, item.start()..end);
        };
        keys.push(child.key.map_or_else(|| index.to_string(), |key| key.value.clone()));
        (parent, item) = (item, child);
    }
}
