//! Names that are used outside the checked graphs: by the game's tests, and by nodes that draw a
//! warning of their own. What they name is not called unused as well.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::Unit;
use crate::base::words::continues_identifier;
use crate::base::{Diagnostics, Sources};
use crate::content::format::{Folder, Json, Named, Spanned, read_file, script_paths};

/// How much of a game's scripts is looked through.
const MAX_SCRIPT_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mention {
    /// With its `$`, if it is a game variable.
    Variable,
    Call,
    SentEvent,
    StartedTimer,
    EnteredMode,
}

#[derive(Default)]
struct Found(FxHashSet<(Mention, String)>);

pub struct Mentions<'a> {
    in_graphs: Found,
    /// Read only if a warning depends on them.
    in_scripts: OnceCell<Found>,
    folder: &'a dyn Folder,
}

impl<'a> Mentions<'a> {
    pub fn new(units: &[Unit], folder: &'a dyn Folder) -> Self {
        let mut in_graphs = Found::default();
        for unit in units {
            let nodes = unit.nodes.iter().zip(&unit.shape.is_reached);
            for ((_, node), _) in nodes.filter(|(_, is_reached)| !**is_reached) {
                in_graphs.add_entries(&node.0);
            }
        }
        Self { in_graphs, in_scripts: OnceCell::new(), folder }
    }

    pub fn add_expression(&mut self, text: &str) {
        self.in_graphs.add_expression(text);
    }

    pub fn has(&self, mention: Mention, name: &str) -> bool {
        let key = (mention, name.to_string());
        let scripts = || self.in_scripts.get_or_init(|| Found::in_scripts(self.folder));
        let scripts_can = matches!(mention, Mention::Variable | Mention::SentEvent);
        self.in_graphs.0.contains(&key) || (scripts_can && scripts().0.contains(&key))
    }
}

impl Found {
    fn in_scripts(folder: &dyn Folder) -> Self {
        let (mut found, mut bytes) = (Self::default(), 0);
        for path in script_paths(folder).unwrap_or_default() {
            let contents = folder.read(&path);
            bytes += contents.as_ref().map_or(0, |contents| contents.len());
            if bytes > MAX_SCRIPT_BYTES {
                break;
            }
            let script =
                read_file(path, contents, &mut Sources::default(), &mut Diagnostics::default());
            script.iter().for_each(|script| found.add(script));
        }
        found
    }

    /// Reading has bounded the depth.
    fn add(&mut self, json: &Json) {
        match json {
            Json::Array(items) => items.iter().for_each(|item| self.add(item)),
            Json::Object(entries) => self.add_entries(entries),
            _ => {}
        }
    }

    fn add_entries(&mut self, entries: &Named<Spanned<Json>>) {
        let ty = entries.get("type").and_then(|ty| ty.as_text()).unwrap_or_default();
        for (key, json) in entries.iter() {
            self.add(json);
            if let ("instance", Json::Object(values)) = (key.as_str(), &json.value) {
                values.iter().for_each(|(name, _)| self.add_expression(name));
            }
            let Some(text) = json.as_text() else { continue };
            let mention = match (ty, key.as_str()) {
                (_, key) if crate::content::format::EXPRESSION_KEYS.contains(&key) => {
                    self.add_expression(text);
                    continue;
                }
                ("call", "function") => Mention::Call,
                ("send_event" | "broadcast", "event") | (_, "send") => Mention::SentEvent,
                ("start_timer", "timer") => Mention::StartedTimer,
                ("set_mode", "mode") => Mention::EnteredMode,
                _ => continue,
            };
            self.0.insert((mention, text.into()));
        }
    }

    fn add_expression(&mut self, text: &str) {
        let words = text.split(|c| !continues_identifier(c) && c != '$');
        self.0.extend(words.map(|word| (Mention::Variable, word.into())));
    }
}
