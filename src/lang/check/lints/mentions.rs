//! Names that are used outside the checked graphs: by the game's tests, and by nodes that draw a
//! warning of their own. What they name is not called unused as well.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::{CheckedGame, Unit};
use crate::base::words::continues_identifier;
use crate::base::{Access, Diagnostics, Symbol, SymbolKind, Use};
use crate::content::format::{Folder, ScriptFile, script_paths};
use crate::lang::check::{Scope, index_script};

/// How much of a game's scripts is looked through.
const MAX_SCRIPT_BYTES: usize = 64 << 20;

#[derive(Default)]
struct Found {
    symbols: FxHashSet<Symbol>,
    /// The words of expressions that cannot be checked, any of which may be a variable.
    words: FxHashSet<String>,
}

/// Nodes and scripts are indexed only if a warning depends on them.
pub struct Mentions<'a> {
    checked: &'a CheckedGame<'a>,
    folder: &'a dyn Folder,
    in_plain_text: Found,
    in_nodes: OnceCell<Found>,
    in_scripts: OnceCell<Found>,
}

impl<'a> Mentions<'a> {
    pub fn new(checked: &'a CheckedGame, folder: &'a dyn Folder) -> Self {
        let (in_plain_text, in_nodes, in_scripts) = Default::default();
        Self { checked, folder, in_plain_text, in_nodes, in_scripts }
    }

    pub fn add_expression(&mut self, text: &str) {
        self.in_plain_text.add_words(text);
    }

    /// An event counts only where it is sent, and a timer where it is started.
    pub fn has(&self, symbol: &Symbol) -> bool {
        use SymbolKind::{Event, Function, Global, Mode, Timer};
        let CheckedGame { units, scope, .. } = *self.checked;
        let word = if symbol.kind == Global { symbol.written() } else { symbol.name.to_string() };
        let is_for_graphs_only = matches!(symbol.kind, Mode | Timer);
        let is_in = |found: &Found| {
            let is_variable = !is_for_graphs_only && !matches!(symbol.kind, Event | Function);
            found.symbols.contains(symbol) || (is_variable && found.words.contains(&word))
        };
        let nodes = || self.in_nodes.get_or_init(|| Found::in_unreached_nodes(units, scope));
        let scripts = || self.in_scripts.get_or_init(|| Found::in_scripts(self.folder, scope));
        is_in(&self.in_plain_text) || is_in(nodes()) || (!is_for_graphs_only && is_in(scripts()))
    }
}

impl Found {
    fn in_unreached_nodes(units: &[Unit], scope: Scope) -> Self {
        let (mut found, mut quiet) = (Self::default(), Diagnostics::indexing());
        units.iter().for_each(|unit| unit.index_unreached(scope, &mut quiet));
        let symbols = quiet.symbols.finish();
        let nodes = units.iter().flat_map(|unit| unit.nodes.iter().zip(&unit.shape.is_reached));
        for ((_, node), _) in nodes.filter(|(_, is_reached)| !**is_reached) {
            found.add_uses(node.0.span.select(&symbols.uses, |used| used.span));
        }
        symbols.unchecked.iter().for_each(|&span| found.add_words(scope.sources.text(span)));
        found
    }

    fn in_scripts(folder: &dyn Folder, scope: Scope) -> Self {
        let (mut found, mut bytes) = (Self::default(), 0);
        for path in script_paths(folder).unwrap_or_default() {
            let contents = folder.read(&path);
            bytes += contents.as_ref().map_or(0, |contents| contents.len());
            if bytes > MAX_SCRIPT_BYTES {
                break;
            }
            let (mut sources, mut quiet) = (scope.sources.clone(), Diagnostics::indexing());
            if let Some(script) =
                ScriptFile::read_for_names(path, contents, &mut sources, &mut quiet)
            {
                index_script(
                    &script,
                    (scope.catalog, scope.registry, scope.functions),
                    &sources,
                    &mut quiet,
                );
            }
            found.add_uses(&quiet.symbols.uses);
            quiet.symbols.unchecked.iter().for_each(|&span| found.add_words(sources.text(span)));
        }
        found
    }

    fn add_uses(&mut self, uses: &[Use]) {
        let counts = |used: &&Use| {
            used.access == Access::Send
                || !matches!(used.symbol.kind, SymbolKind::Event | SymbolKind::Timer)
        };
        self.symbols.extend(uses.iter().filter(counts).map(|used| used.symbol.clone()));
    }

    fn add_words(&mut self, text: &str) {
        self.words.extend(text.split(|c| !continues_identifier(c) && c != '$').map(String::from));
    }
}
