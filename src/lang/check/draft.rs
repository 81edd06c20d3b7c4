//! A first reading of a graph's nodes: their types, and which nodes each one names. It is enough
//! to tell which nodes a trigger reaches, and only those are checked further.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::expression::{self, Expression, SyntaxError};
use super::model::Exit;
use super::names::check_identifier;
use crate::base::words::{nearest, quoted};
use crate::base::{Diagnostics, Lint, Names, Place, Span};
use crate::content::format::{GraphFile, Json, Named, NodeEntry, Spanned, wire_source};
use crate::lang::registry::{Intrinsic, NameOf, Node, PortType, Registry, Role, Sort};

/// A node's position among the drafts of its graph, which are in order of id.
pub type DraftId = usize;

pub struct Draft<'a> {
    /// The span is the node's id.
    pub place: Place,
    pub entry: &'a Named<Spanned<Json>>,
    /// `None` if the type is unknown.
    pub node: Option<&'a Arc<Node>>,
}

pub type Parsed = Result<Expression, SyntaxError>;

#[derive(Default)]
pub struct Drafts<'a> {
    pub nodes: Names<DraftId, Draft<'a>>,
    /// Expressions by the span of their JSON text, so that each is parsed once.
    pub expressions: FxHashMap<Span, Parsed>,
}

impl<'a> Draft<'a> {
    pub fn role(&self) -> Option<Role> {
        self.node.map(|node| node.role)
    }

    pub fn type_name(&self) -> &'a str {
        self.entry.text("type").unwrap_or_default()
    }

    fn has_cases(&self) -> bool {
        self.node.is_some_and(|node| node.intrinsic() == Some(Intrinsic::Switch))
    }

    /// What is written in each flow output, whether or not it names a node.
    pub fn exits(&self) -> Vec<(Exit, &'a Spanned<Json>)> {
        // A node of unknown type keeps the usual outputs, so that the nodes after it are checked.
        let usual = crate::content::format::USUAL_FLOWS;
        let own = self.node.iter().flat_map(|node| &node.flows).map(|flow| flow.name);
        let names = own.chain(usual.into_iter().filter(|_| self.node.is_none()));
        let mut exits = Vec::new();
        for (position, name) in (0..).zip(names) {
            match self.entry.get(name) {
                Some(Spanned { value: Json::Array(steps), .. }) if name == "steps" => {
                    exits.extend((0..).map(Exit::Branch).zip(steps));
                }
                Some(json) if name == "cases" && self.has_cases() => {
                    let cases = json.as_object().map_or(Vec::new(), Named::sorted);
                    exits.extend(
                        (0..).map(Exit::Branch).zip(cases.into_iter().map(|(_, json)| json)),
                    );
                }
                Some(json) if name == "default" && self.has_cases() => {
                    exits.push((
                        Exit::Branch(self.entry.object("cases").map_or(0, |it| it.0.len() as u32)),
                        json,
                    ));
                }
                Some(json) if name == "next" => exits.push((Exit::Next, json)),
                Some(json) => exits.push((Exit::Branch(position), json)),
                None => {}
            }
        }
        let has_modes = self.node.is_none_or(|node| node.has_modes());
        if let Some(modes) = self.entry.object("modes").filter(|_| has_modes) {
            let wires = modes.sorted().into_iter().map(|(_, json)| json);
            exits.extend((0..).map(Exit::Branch).zip(wires));
        }
        exits
    }

    /// Each wire (`false`) and expression (`true`) in the node's inputs.
    pub fn sources(&self) -> Vec<(bool, &'a Spanned<Json>)> {
        let mut sources = Vec::new();
        for (key, json) in self.entry.iter() {
            let port =
                self.node.and_then(|node| node.inputs.iter().find(|port| port.name == key.value));
            let mut add = |input: &'a Spanned<Json>| {
                sources.extend(input.get("from").map(|wire| (false, wire)));
                sources.extend(input.get("expr").map(|expression| (true, expression)));
            };
            match (port, &json.value) {
                (Some(port), _) if port.ty == PortType::Name(NameOf::Variable) => {
                    sources.push((true, json))
                }
                (Some(port), Json::Object(values)) if port.sort == Sort::Values => {
                    values.iter().for_each(|(_, value)| add(value))
                }
                _ => add(json),
            }
        }
        sources
    }
}

impl<'a> Drafts<'a> {
    pub fn read(
        file: &'a GraphFile,
        registry: &'a Registry,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut drafts = Self::default();
        for (id, NodeEntry(entry)) in file.nodes.sorted() {
            check_identifier(id, "a node", diagnostics);
            let place = Place { span: id.span, node: Some(id.as_str().into()) };
            let node = definition(entry, &place, registry, diagnostics);
            for (key, json) in entry.iter() {
                if let Some(node) = node.filter(|node| !node.has_key(key)) {
                    unknown_port(node, key, entry, &place, diagnostics);
                } else if key.value == "note" && json.as_text().is_none() {
                    let message = format!("expected text, found {}", json.described());
                    diagnostics.error(place.at(json.span), message);
                }
            }
            if let Some(allow) = entry.get("allow") {
                check_allow(allow, &place, diagnostics);
            }
            drafts.nodes.add(id, Draft { place, entry, node });
        }
        for id in file.comments.keys() {
            check_identifier(id, "a comment", diagnostics);
            if drafts.nodes.find(id).is_some() {
                let message = format!("{} is the id of both a node and a comment", quoted(id));
                diagnostics
                    .error(id.span, message)
                    .help("give the comment another id, so that `layout` can tell them apart");
            }
        }
        drafts
    }

    /// The nodes whose outputs a node's inputs name.
    pub fn reads(&mut self, id: DraftId) -> Vec<DraftId> {
        let mut reads = Vec::new();
        for (is_expression, json) in self.nodes[id].sources() {
            let Some(text) = json.as_text() else { continue };
            if is_expression {
                let parsed =
                    self.expressions.entry(json.span).or_insert_with(|| expression::parse(text));
                let names = parsed.iter().flat_map(Expression::names);
                reads.extend(names.filter_map(|name| self.nodes.find(&name.text)));
            } else {
                reads.extend(self.nodes.find(wire_source(text).0));
            }
        }
        reads
    }
}

fn definition<'a>(
    entry: &Spanned<Named<Spanned<Json>>>,
    place: &Place,
    registry: &'a Registry,
    diagnostics: &mut Diagnostics,
) -> Option<&'a Arc<Node>> {
    let Some((name, span)) = entry.get("type").and_then(|ty| Some((ty.as_text()?, ty.span))) else {
        let misspelt = entry.iter().find(|(key, _)| nearest(key, ["type"]).is_some());
        let (span, help) = match misspelt {
            Some((key, _)) if key.value != "type" => (key.span, "did you mean `type`?"),
            Some((_, ty)) => (ty.span, "a type is a name in quotes, such as `\"log\"`"),
            None if diagnostics.is_wrong(entry.span) => return None,
            None => {
                (place.span, "add one, such as `\"type\": \"log\"`; `wireplay nodes` lists them")
            }
        };
        diagnostics.error(place.at(span), "this node has no type").help(help);
        return None;
    };
    let node = registry.get(name);
    if node.is_none() {
        let known = registry.iter().map(|node| node.name);
        let error = diagnostics.unknown(place.at(span), "type of node", name, known);
        error.or_help("`wireplay nodes` lists them all");
    }
    node
}

fn unknown_port(
    node: &Node,
    key: &Spanned<String>,
    entry: &Named<Spanned<Json>>,
    place: &Place,
    diagnostics: &mut Diagnostics,
) {
    let unused = node.keys().filter(|known| entry.get(known).is_none());
    let is_offered =
        |known: &&str| !["note", "allow"].contains(known) || nearest(key, [*known]).is_some();
    let error = diagnostics.unknown(place.at(key.span), "port", key, unused.filter(is_offered));
    error.or_help(format!("remove it; `wireplay nodes {}` shows the ports", node.name));
    error.message = format!("`{}` has no port {}", node.name, quoted(key));
    if (node.name, key.as_str()) == ("if", "condition") {
        error.help("`if` compares `a` with `b`; a `branch` node takes a `condition`");
    } else if key.value == "next" {
        error.help(match node.role {
            Role::Data => {
                "a data node is not in a flow; it is evaluated when another node reads it"
            }
            _ => "the flow does not come back from this node",
        });
    }
}

fn check_allow(json: &Spanned<Json>, place: &Place, diagnostics: &mut Diagnostics) {
    let Json::Array(names) = &json.value else {
        let message = format!("expected an array of warnings, found {}", json.described());
        let example = json.as_text().filter(|name| Lint::NAMES.contains(name));
        diagnostics
            .error(place.at(json.span), message)
            .help(format!("write `[\"{}\"]`", example.unwrap_or(Lint::NAMES[0])));
        return;
    };
    for name in names {
        let written = name.as_text().unwrap_or(name.described());
        if !Lint::NAMES.contains(&written) {
            diagnostics.unknown(place.at(name.span), "warning", written, Lint::NAMES);
        }
    }
}
