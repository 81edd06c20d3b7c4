//! The names in components and functions.

use rustc_hash::FxHashMap;

use super::expressions::possible_texts;
use super::{Finder, inside, texts};
use crate::base::Span;
use crate::content::format::{GraphFile, Json, Named, NodeEntry, Spanned, wire_source};
use crate::lang::check::expression;
use crate::lang::registry::{self, Intrinsic, NameOf, Node, PortType, Role};
use crate::tools::rename::symbol::{Mention, Sort, Spelling, Symbol};

type Ports = Named<Spanned<Json>>;

/// What the bare names in one graph mean.
pub struct Scope<'a> {
    graph: Symbol,
    nodes: FxHashMap<&'a str, &'a Ports>,
    /// Its locals and inputs.
    variables: FxHashMap<&'a str, Sort>,
}

impl Scope<'_> {
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        let node = self.nodes.contains_key(name).then_some(Sort::Node);
        Some(self.graph.member(node.or(self.variables.get(name).copied())?, name))
    }
}

impl<'a> Finder<'a> {
    pub fn graph(&mut self, file: &'a GraphFile) {
        let Some(name) = file.name() else { return };
        let graph = Sort::of_graph(file.kind()).named(name);
        self.declare(graph.clone(), name.span);
        for structure in &file.uses {
            self.refer(Sort::Structure.named(structure), structure.span);
        }
        self.this = Some(graph.clone()).filter(|graph| graph.sort == Sort::Component);
        for (name, _) in file.shared.iter().chain(file.instance.iter()) {
            self.hold(inside(name.span), self.this.clone());
        }
        self.variables(&file.shared, |name| Sort::Shared.named(name));
        self.variables(&file.instance, |name| Sort::Instance.named(name));
        self.variables(&file.locals, |name| graph.member(Sort::Local, name));
        for (sort, ports) in [(Sort::Input, &file.inputs), (Sort::Output, &file.outputs)] {
            for (name, _) in ports.iter() {
                self.declare(graph.member(sort, name), name.span);
            }
        }
        for (id, _) in file.layout.iter() {
            self.refer(graph.member(Sort::Node, id), id.span);
        }
        let locals = file.locals.iter().map(|(name, _)| (name.as_str(), Sort::Local));
        let inputs = file.inputs.iter().map(|(name, _)| (name.as_str(), Sort::Input));
        self.scope = Some(Scope {
            graph: graph.clone(),
            nodes: file.nodes.iter().map(|(id, node)| (id.as_str(), &node.0.value)).collect(),
            variables: locals.chain(inputs).collect(),
        });
        for (id, NodeEntry(ports)) in file.nodes.iter() {
            self.declare(graph.member(Sort::Node, id), id.span);
            if let Some(node) = self.definition(ports) {
                self.exits(node, ports, &graph);
                self.inputs(node, ports, &graph);
            }
        }
        (self.scope, self.this) = (None, None);
    }

    fn definition(&self, ports: &Ports) -> Option<&'a Node> {
        self.registry.get(ports.get("type")?.as_text()?).map(|node| &**node)
    }

    fn exits(&mut self, node: &Node, ports: &Ports, graph: &Symbol) {
        let mut exits: Vec<_> = node.flows.iter().filter_map(|flow| ports.get(flow.name)).collect();
        if let Some(Json::Object(modes)) = ports.get("modes").map(|modes| &modes.value) {
            exits.extend(modes.iter().map(|(_, exit)| exit));
        }
        for target in exits.into_iter().flat_map(texts) {
            self.add(graph.member(Sort::Node, &target.name), &target);
        }
    }

    fn inputs(&mut self, node: &Node, ports: &'a Ports, graph: &Symbol) {
        let mut table = None;
        for port in &node.inputs {
            let Some(json) = ports.get(port.name) else { continue };
            match (&port.ty, &json.value) {
                (_, Json::Object(values)) if port.sort == registry::Sort::Values => {
                    self.named_values(node, ports, values, graph);
                }
                (PortType::Name(NameOf::Variable), Json::Text(text)) => {
                    self.expression(text, json.span)
                }
                (PortType::Is(ty), _) if port.is_filter => self.typed_texts(texts(json), Some(ty)),
                (PortType::Name(of), _) => {
                    self.input(json);
                    self.names_in_port(*of, self.possible_texts(json), json.span, &mut table);
                }
                _ => self.input(json),
            }
        }
    }

    fn named_values(&mut self, node: &Node, ports: &Ports, values: &'a Ports, graph: &Symbol) {
        let owner = match node.intrinsic() {
            Some(Intrinsic::Call) => called(ports).map(|function| (function, Sort::Input)),
            Some(Intrinsic::Return) => Some((graph.clone(), Sort::Output)),
            _ => event(ports).map(|event| (event, Sort::EventValue)),
        };
        for (key, value) in values.iter() {
            match &owner {
                Some((owner, sort)) => self.refer(owner.member(*sort, key), key.span),
                None if node.intrinsic() == Some(Intrinsic::CreateObject) => {
                    self.instance_key(key, ports.get("object").and_then(|kind| kind.as_text()))
                }
                None => {}
            }
            self.input(value);
        }
    }

    /// Notes what a port that takes a name holds: one of `names`, or else something computed.
    /// `table` is the one that an earlier port of the node names.
    pub(super) fn names_in_port(
        &mut self,
        of: NameOf,
        names: Option<Vec<Mention>>,
        span: Span,
        table: &mut Option<Symbol>,
    ) {
        let (sort, owner) = match of {
            NameOf::Function => (Sort::Function, None),
            NameOf::Event => (Sort::Event, None),
            NameOf::Timer => (Sort::Timer, None),
            NameOf::State | NameOf::States => (Sort::State, None),
            NameOf::Placement => (Sort::Placement, None),
            NameOf::Table => (Sort::Table, None),
            NameOf::Column => (Sort::Column, table.clone()),
            NameOf::Trigger => (Sort::Node, self.scope.as_ref().map(|scope| scope.graph.clone())),
            _ => return,
        };
        let Some(names) = names.filter(|_| sort != Sort::Column || owner.is_some()) else {
            return match owner {
                Some(table) => self.found.computed_columns.push((table, span)),
                None => self.found.computed.push((sort, span)),
            };
        };
        for mention in &names {
            let member = owner.as_ref().map(|owner| owner.member(sort, &mention.name));
            self.add(member.unwrap_or_else(|| sort.named(&mention.name)), mention);
        }
        if let (Sort::Table, [only]) = (sort, &names[..]) {
            *table = Some(sort.named(&only.name));
        }
    }

    /// The texts that an input can give, if all of them are written out.
    fn possible_texts(&self, mut json: &'a Spanned<Json>) -> Option<Vec<Mention>> {
        if let Some(wire) = json.get("from") {
            json = self.held_by(wire_source(wire.as_text()?).0)?;
        }
        if !matches!(json.value, Json::Object(_)) {
            return Some(texts(json));
        }
        let expr = json.get("expr")?;
        let written = self.string(expr.as_text()?, expr.span);
        let terms = expression::parse(written.text).ok()?.terms;
        possible_texts(terms.len() - 1, &terms, &written)
    }

    /// What is in the input of the node `id`, if that is a `value` node.
    fn held_by(&self, id: &str) -> Option<&'a Spanned<Json>> {
        let ports = self.scope.as_ref()?.nodes.get(id)?;
        ports
            .get("value")
            .filter(|_| self.definition(ports).and_then(Node::intrinsic) == Some(Intrinsic::Value))
    }

    /// A literal, a wire or an expression.
    pub(super) fn input(&mut self, json: &'a Spanned<Json>) {
        let text = |key| json.get(key).and_then(|json| Some((json.as_text()?, json.span)));
        if let Some((expression, span)) = text("expr") {
            self.expression(expression, span);
        }
        if let Some((wire, span)) = text("from") {
            let written = self.string(wire, span);
            let dot = wire.find('.').unwrap_or(wire.len());
            let port = match dot < wire.len() {
                true => written.part(dot + 1..wire.len()),
                false => Mention {
                    name: "value".into(),
                    spelling: Spelling::ImpliedPort,
                    ..written.part(dot..dot)
                },
            };
            self.output(&written.part(0..dot), Some(&port));
        }
        self.found.texts.extend(texts(json));
    }

    /// A node that is read, and which output of it.
    pub(super) fn output(&mut self, id: &Mention, port: Option<&Mention>) {
        let Some(scope) = &self.scope else { return };
        let Some(&ports) = scope.nodes.get(&*id.name) else { return };
        self.add(scope.graph.member(Sort::Node, &id.name), id);
        let owner = match self.definition(ports) {
            Some(node) if node.intrinsic() == Some(Intrinsic::Call) => {
                called(ports).zip(Some(Sort::Output))
            }
            Some(node) if node.role == Role::Trigger => event(ports).zip(Some(Sort::EventValue)),
            _ => None,
        };
        if let Some(((owner, sort), port)) = owner.zip(port) {
            self.add(owner.member(sort, &port.name), port);
        }
    }
}

fn called(ports: &Ports) -> Option<Symbol> {
    Some(Sort::Function.named(ports.get("function")?.as_text()?))
}

fn event(ports: &Ports) -> Option<Symbol> {
    Some(Sort::Event.named(ports.get("event")?.as_text()?))
}
