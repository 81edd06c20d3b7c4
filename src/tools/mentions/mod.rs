//! Where a node names other nodes. Unlike the checker, this reads nodes of unknown types and
//! expressions that do not parse.
//!
//! It never knows whether a name that it finds belongs to a node.

mod slot;

use std::ops::Range;

use serde_json::Value;

pub use slot::Slot;

use crate::base::words::spliced;
use crate::content::format::json::entries;
use crate::content::format::{is_usual_flow, wire_source};
use crate::lang::check::expression::{Token, tokens};
use crate::lang::nodes;
use crate::lang::registry::{NameOf, PortType, Sort, Wires};

/// What the keys of a node of unknown type are taken for.
const USUAL_VALUES: [&str; 4] = ["args", "values", "instance", "fields"];

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Flow,
    /// `{ "from": … }`.
    Wire,
    /// `{ "expr": … }`.
    Expression,
    /// The path that `set_variable` and the like take.
    Variable,
    /// The id that `set_mode`, `stop_flows` and `reset_gate` take.
    Id,
}

pub struct Mention<'a> {
    pub slot: Slot,
    pub way: Way,
    pub text: &'a str,
}

/// Whether a key of a node holds a flow wire for each of some names, as `modes` and `cases` do.
pub fn has_named_wires(node: &Value, key: &str) -> bool {
    let registry = nodes::offered();
    let definition = node["type"].as_str().and_then(|ty| registry.get(ty));
    let mut flows = definition.into_iter().flat_map(|node| &node.flows);
    key == "modes" || flows.any(|flow| flow.name == key && flow.wires == Wires::Named)
}

pub fn mentions(node: &Value) -> Vec<Mention<'_>> {
    let registry = nodes::offered();
    let definition = node["type"].as_str().and_then(|ty| registry.get(ty));
    let mut found = Vec::new();
    for (key, json) in entries(node) {
        let port = definition.and_then(|node| node.inputs.iter().find(|port| port.name == key));
        let is_flow = port.is_none()
            && (is_usual_flow(key)
                || definition.is_some_and(|node| node.flows.iter().any(|flow| flow.name == key)));
        let has_values =
            port.map_or(USUAL_VALUES.contains(&key.as_str()), |port| port.sort == Sort::Values);
        let plain = match port.map(|port| &port.ty) {
            Some(PortType::Name(NameOf::Variable)) => Some(Way::Variable),
            Some(PortType::Name(NameOf::Trigger | NameOf::Gate)) => Some(Way::Id),
            None if key == "variable" => Some(Way::Variable),
            _ => is_flow.then_some(Way::Flow),
        };
        let slots: Vec<(Slot, &Value)> = match json {
            Value::Object(named) if has_values || has_named_wires(node, key) => named
                .iter()
                .map(|(name, it)| (Slot::Entry(key.clone(), name.clone()), it))
                .collect(),
            Value::Array(items) if is_flow => {
                (0..).map(|index| Slot::Item(key.clone(), index)).zip(items).collect()
            }
            _ => vec![(Slot::key(key), json)],
        };
        for (slot, json) in slots {
            let forms = [
                (plain, json),
                (Some(Way::Wire), &json["from"]),
                (Some(Way::Expression), &json["expr"]),
            ];
            let form = forms.into_iter().find_map(|(way, json)| way.zip(json.as_str()));
            found.extend(form.map(|(way, text)| Mention { slot, way, text }));
        }
    }
    found
}

impl Mention<'_> {
    /// The node that a wire leads to or comes from.
    pub fn target(&self) -> &str {
        match self.way {
            Way::Wire => wire_source(self.text).0,
            _ => self.text,
        }
    }

    /// Every name in it that may be a node's id.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ranges().into_iter().map(|range| &self.text[range])
    }

    /// Where those names are in its text.
    pub fn ranges(&self) -> Vec<Range<usize>> {
        match self.way {
            Way::Expression | Way::Variable => bare_names(self.text),
            _ => std::iter::once(0..self.target().len()).collect(),
        }
    }

    /// What its slot in `node` should hold once nodes have new ids, if that is any different.
    pub fn renamed<'n>(
        &self,
        node: &Value,
        new_id: impl Fn(&str) -> Option<&'n str>,
    ) -> Option<Value> {
        let renaming = |range: Range<usize>| Some((range.clone(), new_id(&self.text[range])?));
        let text = spliced(self.text, self.ranges().into_iter().filter_map(renaming));
        if text == self.text {
            return None;
        }
        let mut value = self.slot.read(node)?.clone();
        *match self.way {
            Way::Wire => value.get_mut("from")?,
            Way::Expression => value.get_mut("expr")?,
            _ => &mut value,
        } = text.into();
        Some(value)
    }
}

/// The names that start a path: not in a text, after `$` or `.`, before a call's or a structure's
/// bracket, or the label of an argument or a field.
fn bare_names(expression: &str) -> Vec<Range<usize>> {
    let mut brackets = Brackets::default();
    let mut names = Vec::new();
    for (token, range) in tokens(expression) {
        let after = expression[range.end..].trim_start();
        let is_label = after.starts_with(':') && brackets.label_owner().is_some();
        let is_bare = matches!(token, Some(Token::Name(_)))
            && !expression[..range.start].trim_end().ends_with(['$', '.'])
            && !after.starts_with(['(', '{']);
        names.extend((is_bare && !is_label).then_some(range));
        brackets.pass(token);
    }
    names
}

/// Follows the tokens of an expression that may not parse, to tell where a label can stand.
#[derive(Default)]
pub struct Brackets<'a> {
    /// Each that is open, with the name before it.
    open: Vec<(&'static str, Option<&'a str>)>,
    last: Option<Token<'a>>,
}

impl<'a> Brackets<'a> {
    pub fn pass(&mut self, token: Option<Token<'a>>) {
        let name = if let Some(Token::Name(name)) = self.last { Some(name) } else { None };
        match token {
            Some(Token::Symbol(bracket @ ("(" | "{" | "["))) => self.open.push((bracket, name)),
            Some(Token::Symbol(")" | "}" | "]")) => _ = self.open.pop(),
            _ => {}
        }
        self.last = token;
    }

    /// If an argument or a field starts here: its bracket, and the Function or the structure.
    pub fn label_owner(&self) -> Option<(&'static str, &'a str)> {
        let &(bracket, name) = self.open.last().filter(|(bracket, _)| *bracket != "[")?;
        matches!(self.last, Some(Token::Symbol("(" | "{" | ","))).then_some((bracket, name?))
    }
}
