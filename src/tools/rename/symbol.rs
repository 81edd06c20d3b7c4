//! How symbols are written on the command line, in messages and in files.

use std::fmt;

use crate::base::words::quoted;
use crate::base::{Spelling, Symbol, SymbolKind};
use crate::lang::check::expression::in_quotes;

impl Symbol {
    /// The name in `written`, which may have all of this symbol's prefix, or its end, or none.
    pub(super) fn bare<'a>(&self, written: &'a str) -> &'a str {
        let prefix = self.prefix();
        let short = prefix.replacen("self.", "", 1);
        written.strip_prefix(&prefix).or_else(|| written.strip_prefix(&short)).unwrap_or(written)
    }

    /// As a message names it. A structure need not belong to any object.
    pub fn shown(&self) -> String {
        let is_of_structure = matches!(self.kind, SymbolKind::Structure | SymbolKind::Field);
        self.written().replacen("self.", "", usize::from(is_of_structure))
    }

    /// Whether the two would be written alike, so that a game cannot have both.
    pub(super) fn clashes_with(&self, other: &Symbol) -> bool {
        let group = |kind| match kind {
            SymbolKind::Local | SymbolKind::Input => SymbolKind::Node,
            SymbolKind::Structure => SymbolKind::Instance,
            kind => kind,
        };
        (group(self.kind), &self.owner, &self.name)
            == (group(other.kind), &other.owner, &other.name)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the {} {}", self.kind.noun(), quoted(&self.shown()))?;
        match &self.owner {
            Some(owner) if self.kind != SymbolKind::Field => write!(out, " of {owner}"),
            _ => Ok(()),
        }
    }
}

impl Spelling {
    pub fn spell(self, name: &str) -> String {
        let in_json = |text: &str| {
            let json = serde_json::Value::from(text).to_string();
            json[1..json.len() - 1].to_string()
        };
        let in_cell = |text: &str| text.replace('"', "\"\"");
        match self {
            Spelling::Json | Spelling::InCell { is_quoted: false } => in_json(name),
            Spelling::Quoted(quote) => in_json(&in_quotes(name, quote)),
            Spelling::Unspaced => in_json(&crate::lang::check::call_name(name)),
            Spelling::ImpliedPort => format!(".{name}"),
            Spelling::Cell { is_quoted: false } if name.contains([',', ';', '|', '"']) => {
                format!("\"{}\"", in_cell(name))
            }
            Spelling::Cell { .. } => in_cell(name),
            Spelling::InCell { is_quoted: true } => in_cell(&in_json(name)),
        }
    }
}
