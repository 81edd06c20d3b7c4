//! Where each name is declared and used. The checker records it; `rename`, the warnings and the
//! editor read it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Namespace, Span, Symbol, SymbolKind, Text};

/// What a use does with its symbol. Of two that are recorded for one place, the earlier counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Declare,
    Set,
    /// Sends an event or starts a timer.
    Send,
    Hear,
    Read,
}

/// How a name is escaped where it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// In a JSON string.
    Json,
    /// Between these quotes in an expression, which is itself in a JSON string.
    Quoted(char),
    /// In a JSON string, with its spaces left out: a Function that an expression calls.
    Unspaced,
    /// Not written at all: the port `value` of a wire that names only its node.
    ImpliedPort,
    /// The whole of a cell in a table's file.
    Cell { is_quoted: bool },
    /// In a JSON array that fills such a cell.
    InCell { is_quoted: bool },
}

#[derive(Clone, Debug)]
pub struct Use {
    pub symbol: Symbol,
    /// Without any quotes or `$`.
    pub span: Span,
    pub spelling: Spelling,
    pub access: Access,
}

#[derive(Debug)]
pub struct TextLiteral {
    pub text: Text,
    /// Without its quotes.
    pub span: Span,
    pub spelling: Spelling,
}

/// Why a name may stand for something else as well.
#[derive(Clone, Copy, Debug)]
pub enum Ambiguity {
    /// `.x` or `.y` of an `any`, which may hold a vector or an object.
    AxisOrVariable,
    /// The text of a `value` node, which some node reads as plain text.
    NameOrText,
}

/// The default index records nothing, so that loading a game to play it does not pay for one.
#[derive(Debug, Default)]
pub struct SymbolIndex {
    is_recording: bool,
    /// In order of file and position, once the index is finished.
    pub uses: Vec<Use>,
    /// Once the index is finished, only those that name nothing.
    pub texts: Vec<TextLiteral>,
    /// The literals whose texts are names. That is known only once a literal reaches an input.
    naming_literals: Vec<(Span, Namespace, Access)>,
    /// For a use of an object's variable: the component or the kind of that object, if it is known.
    pub holders: BTreeMap<Span, Symbol>,
    /// Where a name is computed, or turned into text, while the game runs. With no owner, it may have any.
    pub computed: Vec<(Namespace, Span)>,
    pub ambiguous: Vec<(Span, Ambiguity)>,
    /// The parts of expressions whose names an error hides.
    pub unchecked: Vec<Span>,
}

impl SymbolIndex {
    pub fn recording() -> Self {
        Self { is_recording: true, ..Self::default() }
    }

    pub fn is_recording(&self) -> bool {
        self.is_recording && !super::IS_WEB_PLAYER
    }

    /// Records a name that is exactly `span`, inside a JSON string.
    pub fn word(&mut self, access: Access, among: impl Into<Namespace>, name: &str, span: Span) {
        if self.is_recording() {
            let symbol = among.into().named(name);
            self.uses.push(Use { symbol, span, spelling: Spelling::Json, access });
        }
    }

    /// Records a name that fills the JSON string at `span`.
    pub fn string(&mut self, access: Access, among: impl Into<Namespace>, name: &str, span: Span) {
        self.word(access, among, name, span.unquoted());
    }

    /// Records that the latest use is of a variable which is set there.
    pub fn mark_latest_as_set(&mut self) {
        self.uses.last_mut().into_iter().for_each(|used| used.access = Access::Set);
    }

    pub fn text(&mut self, text: &str, span: Span, spelling: Spelling) {
        if self.is_recording() {
            self.texts.push(TextLiteral { text: text.into(), span, spelling });
        }
    }

    /// Records that every text in the literal at `span` is a name.
    pub fn literal(&mut self, access: Access, among: impl Into<Namespace>, span: Span) {
        if self.is_recording() {
            self.naming_literals.push((span, among.into(), access));
        }
    }

    /// Matches the texts with the literals that they are in, and puts the uses in order.
    pub fn finish(mut self) -> Self {
        self.texts.sort_by_key(|text| text.span);
        self.texts.dedup_by_key(|text| text.span);
        self.naming_literals.sort();
        self.naming_literals.dedup();
        for (literal, among, access) in std::mem::take(&mut self.naming_literals) {
            let texts = literal.select(&self.texts, |text| text.span);
            self.uses.extend(texts.iter().map(|&TextLiteral { ref text, span, spelling }| Use {
                symbol: among.named(text),
                span,
                spelling,
                access,
            }));
        }
        self.split_names_in_locations();
        self.uses.sort_by(|a, b| (a.span, &a.symbol, a.access).cmp(&(b.span, &b.symbol, b.access)));
        self.uses.dedup_by(|a, b| (a.span, &a.symbol) == (b.span, &b.symbol));
        self.texts.retain(|it| self.uses.binary_search_by_key(&it.span, |used| used.span).is_err());
        self
    }

    /// `East/Bat` is a use of the location's name and of the placement's.
    fn split_names_in_locations(&mut self) {
        let placements = || self.uses.iter().filter(|it| it.symbol.kind == SymbolKind::Placement);
        let declarations = placements().filter(|used| used.access == Access::Declare);
        let declared: BTreeSet<_> = declarations.map(|used| &used.symbol.name).collect();
        let mut parts = Vec::new();
        for used in placements().filter(|used| !declared.contains(&used.symbol.name)) {
            let (name, range) = (&*used.symbol.name, used.span.range());
            let Some((location, own)) = name.rsplit_once('/').filter(|_| name.len() == range.len())
            else {
                continue;
            };
            for (name, start) in [(location, range.start), (own, range.end - own.len())] {
                let span = Span::new(used.span.file, start..start + name.len());
                parts.push(Use { symbol: SymbolKind::Placement.named(name), span, ..*used });
            }
        }
        self.uses.append(&mut parts);
    }

    /// Every name of one kind that is declared or used.
    pub fn names(&self, kind: SymbolKind) -> BTreeSet<&str> {
        let symbols = self.uses.iter().map(|used| &used.symbol);
        symbols.filter(|symbol| symbol.kind == kind).map(|symbol| &*symbol.name).collect()
    }
}
