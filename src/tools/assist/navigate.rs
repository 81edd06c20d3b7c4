//! From a name to its declaration and its uses.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::cursor::Cursor;
use super::mend::Mended;
use super::{File, Index, Mention, kind_of};
use crate::base::words::continues_identifier;
use crate::base::{Access, Symbol, SymbolKind};
use crate::content::format::is_inside;
use crate::tools::schema::FileKind;

impl File<'_> {
    /// The names in this file.
    pub fn mentions(self) -> Vec<Mention> {
        let scripts = matches!(kind_of(self.path), Some(FileKind::Script)).then_some(self.folder);
        self.index.mentions(scripts, |used, path| {
            path.trim_start_matches("./") == self.path && !used.span.range().is_empty()
        })
    }

    /// The name at an offset, which may also be on its quote or its `$`.
    pub fn mention_at(self, offset: usize) -> Option<Mention> {
        let (mut near, is_on_sign) =
            (self.mentions(), self.text[offset..].starts_with(['"', '\'', '$']));
        near.retain(|Mention { range, .. }| {
            (range.start..=range.end).contains(&offset) || (is_on_sign && offset + 1 == range.start)
        });
        // A script's filter may name a graph of any kind, and `East/Bat` is two names as well as one.
        near.into_iter().max_by_key(|it| {
            (self.is_own(&it.symbol), it.range.contains(&offset), Reverse(it.range.len()))
        })
    }

    /// Each with its path. An event or a timer that is not declared leads from its senders to its
    /// listeners and back, and a path leads to its file.
    pub fn definitions(self, offset: usize) -> Vec<(String, Range<usize>)> {
        let mention = self.mention_at(offset).or_else(|| self.node_before(offset));
        let Some(mention) = mention.or_else(|| self.global_at(offset)) else {
            return Vec::from_iter(self.file_named_at(offset).map(|path| (path, 0..0)));
        };
        let mut found = self.declarations_of(&mention);
        if found.is_empty() && is_signal(&mention.symbol) {
            let end = if mention.access == Access::Hear { Access::Send } else { Access::Hear };
            found = self.uses(&mention.symbol);
            found.retain(|it| it.access == end);
        }
        found.into_iter().map(|it| (it.path, it.range)).collect()
    }

    /// Of those components that declare a variable, the one whose object has it here, if that is known.
    pub(super) fn declarations_of(self, mention: &Mention) -> Vec<Mention> {
        let mut found = self.index.declarations(&mention.symbol);
        if found.iter().any(|it| it.holder == mention.holder) {
            found.retain(|it| it.holder == mention.holder);
        }
        found
    }

    /// Whether the game chose a name, and so can change it.
    pub fn is_own(self, symbol: &Symbol) -> bool {
        is_signal(symbol) || !self.index.declarations(symbol).is_empty()
    }

    /// Everywhere that a name is written, in the game and its scripts.
    pub fn uses(self, symbol: &Symbol) -> Vec<Mention> {
        self.index.mentions(Some(self.folder), |used, _| {
            used.symbol == *symbol && !used.span.range().is_empty()
        })
    }

    /// The node whose built-in output is at an offset, as in `loop.index`.
    fn node_before(self, offset: usize) -> Option<Mention> {
        let before =
            self.text[..offset].trim_end_matches(continues_identifier).strip_suffix('.')?;
        self.mention_at(before.len()).filter(|it| it.symbol.kind == SymbolKind::Node)
    }

    /// The declaration of a game variable in an expression that does not parse, and so is not indexed.
    fn global_at(self, offset: usize) -> Option<Mention> {
        let before = self.text[..offset].trim_end_matches(continues_identifier);
        let rest = &self.text[before.len()..];
        let name =
            rest.split(|c| !continues_identifier(c)).next().filter(|_| before.ends_with('$'))?;
        self.index.declarations(&SymbolKind::Global.named(name)).pop()
    }

    fn file_named_at(self, offset: usize) -> Option<String> {
        let mended = Mended::new(self.text, None);
        let cursor = Cursor::new(kind_of(self.path)?, &mended, mended.mended(offset));
        let is_path =
            matches!(cursor.steps[..], [.., "file" | "picture" | "scene"]) && !cursor.is_key;
        let name = cursor.item().json.as_text().filter(|_| is_path)?.trim_start_matches("./");
        let path = self
            .path
            .rsplit_once('/')
            .map_or(name.into(), |(folder, _)| format!("{folder}/{name}"));
        (is_inside(&path) && self.folder.read(&path).is_ok()).then_some(path)
    }
}

pub fn is_signal(symbol: &Symbol) -> bool {
    matches!(symbol.kind, SymbolKind::Event | SymbolKind::Timer)
}

impl Index {
    /// The declarations whose names have the letters of `query` in order, with each event and timer once.
    pub fn search(&self, query: &str) -> Vec<Mention> {
        let query = query.trim_start_matches(['$', '@']).to_lowercase();
        let is_found = |symbol: &Symbol| {
            let mut letters = symbol.name.chars().flat_map(char::to_lowercase);
            query.chars().all(|wanted| letters.any(|letter| letter == wanted))
        };
        let mut found = self.mentions(None, |used, _| {
            (used.access == Access::Declare || is_signal(&used.symbol)) && is_found(&used.symbol)
        });
        found.sort_by_key(|it| (it.access != Access::Declare, it.access != Access::Hear));
        let mut signals = BTreeSet::new();
        found.retain(|it| !is_signal(&it.symbol) || signals.insert(it.symbol.clone()));
        found.sort_by_cached_key(|it| {
            let name = it.symbol.name.to_lowercase();
            (name != query, !name.contains(&query), it.symbol.owner.is_some())
        });
        found
    }
}
