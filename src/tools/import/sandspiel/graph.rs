//! The graph of one element, as it is being written.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json, json};

use super::term::{Binding, Sort, Term};
use super::xml::{Block, Flaw};
use crate::base::words::continues_identifier;

pub struct Writer<'a> {
    /// The game's elements, by number.
    pub names: &'a [String],
    pub nodes: Map<String, Json>,
    pub locals: Map<String, Json>,
    /// Whether the blocks that are being translated lie inside a transformation.
    pub is_transformed: bool,
    /// Whether a `one_in` has a literal below 1, which is how its author saw it act.
    pub has_odd_literal: bool,
    /// How many more parts the whole import may spell out.
    room: &'a mut usize,
    /// The author's comments, which go on the next action.
    notes: Vec<String>,
    last_action: Option<String>,
    counts: BTreeMap<&'static str, usize>,
}

impl<'a> Writer<'a> {
    pub fn new(names: &'a [String], room: &'a mut usize) -> Self {
        let (nodes, locals, notes, last_action, counts) = Default::default();
        Self {
            names,
            nodes,
            locals,
            is_transformed: false,
            has_odd_literal: false,
            room,
            notes,
            last_action,
            counts,
        }
    }

    /// A few bytes of XML can ask for any number of parts, so they are counted.
    pub fn make_room(&mut self, parts: usize, block: Block) -> Result<usize, Flaw> {
        let too_large = || block.flaw("the elements are too large to import");
        *self.room = self.room.checked_sub(parts).ok_or_else(too_large)?;
        Ok(parts)
    }

    fn new_name(&mut self, word: &'static str) -> String {
        let count = self.counts.entry(word).or_default();
        *count += 1;
        if *count == 1 { word.into() } else { format!("{word}{count}") }
    }

    pub fn local(&mut self, word: &'static str) -> String {
        let name = self.new_name(word);
        self.locals.insert(name.clone(), 0.into());
        name
    }

    pub fn note(&mut self, note: &str) {
        self.notes.extend(Some(note.trim().to_string()).filter(|note| !note.is_empty()));
    }

    /// Adds an action, whose id starts with `word`.
    pub fn action(&mut self, word: &'static str, node: Json) -> String {
        let id = self.new_name(word);
        self.nodes.insert(id.clone(), node);
        self.last_action = Some(id.clone());
        self.settle_notes();
        id
    }

    /// Puts the waiting comments on the last action. Gives them back if there is none.
    pub fn settle_notes(&mut self) -> Option<String> {
        let mut notes = std::mem::take(&mut self.notes);
        let Some(id) = self.last_action.as_ref().filter(|_| !notes.is_empty()) else {
            return Some(notes.join("\n"));
        };
        notes.splice(0..0, self.nodes[id]["note"].as_str().map(String::from));
        self.nodes[id]["note"] = notes.join("\n").into();
        None
    }

    /// Drops the data nodes of values that turned out not to matter, such as a side of a comparison that is always false.
    pub fn drop_unread(&mut self) {
        let mut read = BTreeSet::new();
        // A data node is added before those that read it.
        for (id, node) in self.nodes.iter().rev() {
            if node["type"] != "value" || read.contains(id) {
                let text = node.to_string();
                let owners = text
                    .split(".value")
                    .filter_map(|before| before.rsplit(|c| !continues_identifier(c)).next());
                read.extend(owners.map(String::from));
            }
        }
        self.nodes.retain(|id, node| node["type"] != "value" || read.contains(id));
    }

    pub fn wire(&mut self, from: &str, output: &str, to: Option<String>) {
        if let Some(to) = to {
            self.nodes[from][output] = to.into();
        }
    }

    /// A term that can be written several times, and is still worked out once.
    pub fn shared(&mut self, term: Term) -> Term {
        const SHORT: usize = 24;
        if term.constant.is_some() || (!term.is_random && term.text.len() <= SHORT) {
            term
        } else {
            self.in_node(term)
        }
    }

    /// Moves a long term to a node of its own, which also bounds how deep an expression nests.
    pub fn shortened(&mut self, term: Term) -> Term {
        const LONG: usize = 100;
        if term.constant.is_some() || term.text.len() <= LONG { term } else { self.in_node(term) }
    }

    fn in_node(&mut self, term: Term) -> Term {
        let id = self.new_name(match term.sort {
            Sort::Number => "amount",
            Sort::Boolean => "condition",
            Sort::Vector => "offset",
            Sort::Element => "found",
        });
        self.nodes.insert(id.clone(), json!({ "type": "value", "value": term.expression() }));
        Term { text: format!("{id}.value"), binding: Binding::Atom, ..term }
    }
}
