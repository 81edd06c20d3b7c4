//! Records the names in a graph's nodes as they are built.

use std::sync::Arc;

use super::operand::Origin;
use super::ports::Ports;
use super::{Builder, Operand};
use crate::base::{
    Access, FieldId, Namespace, Span, Spelling, Symbol, SymbolKind, Type, Use, Value,
};
use crate::content::format::{GraphFile, LONGEST_NAME, wire_source};
use crate::lang::check::draft::DraftId;
use crate::lang::check::expression::Locator;
use crate::lang::check::symbols::{index_graph, index_name};
use crate::lang::registry::{Node, Port, Role};

impl Builder<'_, '_> {
    pub(super) fn is_indexing(&self) -> bool {
        self.diagnostics.symbols.is_recording()
    }

    /// The nodes, locals, inputs or outputs of this graph.
    pub(super) fn own(&self, kind: SymbolKind) -> Namespace {
        Namespace { kind, owner: self.symbol.clone() }
    }

    /// What the graph declares, and the node that each flow wire enters.
    pub(super) fn index_file(&mut self, file: &GraphFile) {
        if !self.is_indexing() {
            return;
        }
        let graph = Arc::new(file.symbol());
        let (symbols, nodes) = (&mut self.diagnostics.symbols, SymbolKind::Node.of(graph.clone()));
        index_graph(file, &graph, symbols);
        for (_, exit) in self.drafts.nodes.iter().flat_map(|(_, draft)| draft.exits()) {
            if let Some(id) = exit.as_text() {
                symbols.string(Access::Read, nodes.clone(), id, exit.span);
            }
        }
        self.symbol = Some(graph);
    }

    /// The ports that take names. It comes before the names are turned into ids.
    pub(super) fn index_ports(&mut self, node: &Node, ports: &Ports) {
        if !self.is_indexing() {
            return;
        }
        for port in &node.inputs {
            let Some((kind, operand)) = port.symbol_kind().zip(ports.get(port.name)) else {
                continue;
            };
            let text_in =
                |port: &str| self.constant(ports.get(port)?)?.as_text().filter(|it| can_own(it));
            let among = match kind {
                SymbolKind::Node => self.own(kind),
                SymbolKind::Mode
                    if let Some(id) = text_in("trigger").or(self.place.node.as_ref()) =>
                {
                    kind.of(self.own(SymbolKind::Node).named(id))
                }
                SymbolKind::Column | SymbolKind::Row => match text_in("table") {
                    Some(table) => kind.of(SymbolKind::Table.named(table)),
                    None if operand.ty == Type::Number => continue,
                    None => {
                        self.diagnostics.symbols.computed.push((kind.into(), operand.span));
                        continue;
                    }
                },
                _ => kind.into(),
            };
            self.index_operand(operand, access(node, port, kind), &among);
        }
    }

    /// The parser has bounded the depth.
    pub(super) fn index_operand(&mut self, operand: &Operand, access: Access, among: &Namespace) {
        let symbols = &mut self.diagnostics.symbols;
        let parts = match &operand.origin {
            Origin::Literal(_) => return symbols.literal(access, among.clone(), operand.span),
            Origin::Vertex(source) => {
                return index_name(&self.graph, *source, access, among, symbols);
            }
            Origin::Choice(_, sides) => &sides[..],
            Origin::List(items) => items,
            Origin::ItemOf(_, inputs) => &inputs[..1],
            Origin::Map(_) | Origin::Invalid => &[],
        };
        parts.iter().for_each(|part| self.index_operand(part, access, among));
    }

    /// The wire `text`, which is the JSON string at `span`, and comes from the node `id`.
    pub(super) fn index_wire(&mut self, id: DraftId, text: &str, span: Span) {
        if !self.is_indexing() {
            return;
        }
        let locator = Locator::new(self.scope.sources.text(span), span, text);
        let (node, port) = wire_source(text);
        let (start, spelling) = match node.len() == text.len() {
            true => (text.len(), Spelling::ImpliedPort),
            false => (node.len() + 1, Spelling::Json),
        };
        let nodes = self.own(SymbolKind::Node);
        self.diagnostics.symbols.word(Access::Read, nodes, node, locator.span(&(0..node.len())));
        self.index_output(id, port, locator.span(&(start..text.len())), spelling);
    }

    /// An output of the node `id`, if the game chose that output's name.
    pub(super) fn index_output(&mut self, id: DraftId, port: &str, span: Span, spelling: Spelling) {
        use SymbolKind::{Event, EventValue, Function, Output};
        if !self.is_indexing() {
            return;
        }
        let text_in = |port: &str| self.drafts.nodes[id].entry.text(port).filter(|it| can_own(it));
        let among = match (text_in("function"), text_in("event")) {
            (Some(function), _) => Output.of(Function.named(function)),
            _ if let Some(structure) = text_in("structure")
                .filter(|_| self.drafts.nodes[id].type_name() == "split_structure") =>
            {
                SymbolKind::Field.of(SymbolKind::Structure.named(structure))
            }
            (_, Some(event)) => EventValue.of(Event.named(event)),
            _ => return,
        };
        let symbol = among.named(port);
        self.diagnostics.symbols.uses.push(Use { symbol, span, spelling, access: Access::Read });
    }

    /// A variable of `object`. The spans are of its first and last words, which differ in `slotNumber.slot`.
    pub(super) fn index_field(
        &mut self,
        object: &Operand,
        field: FieldId,
        [first, last]: [Span; 2],
    ) {
        use SymbolKind::{Field, Instance, Shared, Structure};
        if !self.is_indexing() {
            return;
        }
        let (name, holder) = (self.scope.catalog.fields.name(field), self.holder(object));
        let symbols = &mut self.diagnostics.symbols;
        symbols.holders.extend(holder.map(|holder| (first, holder)));
        match (name.strip_prefix('@'), name.split_once('.')) {
            (Some(shared), _) => symbols.word(Access::Read, Shared, shared, first),
            (_, Some((structure, field))) => {
                symbols.word(Access::Read, Structure, structure, first);
                symbols.word(Access::Read, Field.of(Structure.named(structure)), field, last);
            }
            _ if self.scope.catalog.members.contains_key(&field) => {
                symbols.word(Access::Read, Structure, name, first)
            }
            _ => symbols.word(Access::Read, Instance, name, first),
        }
    }

    /// The component or the kind of an object, if that is `self` or `placed('Its Name')`.
    fn holder(&self, object: &Operand) -> Option<Symbol> {
        let catalog = self.scope.catalog;
        if let Some(Value::Object(placed)) = object.as_literal() {
            let kind = catalog.scene.get(placed.slot as usize)?.kind;
            return Some(SymbolKind::Kind.named(catalog.kinds.name(kind)));
        }
        let own = self.symbol.as_deref()?;
        let is_known = matches!(own.kind, SymbolKind::Component | SymbolKind::Kind);
        (is_known && self.graph.is_this(object.vertex()?)).then(|| own.clone())
    }
}

/// Each use copies the name of its owner, and no longer name can be declared.
fn can_own(name: &str) -> bool {
    name.len() <= LONGEST_NAME
}

fn access(node: &Node, port: &Port, kind: SymbolKind) -> Access {
    use SymbolKind::*;
    match (node.role, kind) {
        (Role::Trigger, _) if port.is_filter => Access::Hear,
        (Role::Trigger, Event | Timer | NamedInput) => Access::Hear,
        (Role::Action, Event | Timer) if node.name != "stop_timer" => Access::Send,
        (Role::Action, State | Mode | Context | NamedInput) => Access::Set,
        (Role::Action, Row) if node.name == "add_row" => Access::Declare,
        _ => Access::Read,
    }
}
