//! `switch` and the gates, which choose among their exits.

use std::sync::Arc;

use super::ports::Ports;
use super::{Builder, Operand, Owner};
use crate::base::{Access, SymbolKind, Text};
use crate::content::format::Named;
use crate::lang::check::declare::gate_field;
use crate::lang::check::draft::DraftId;
use crate::lang::check::symbols::name_given;
use crate::lang::check::{Cases, Operation};
use crate::lang::registry::{Gate, Intrinsic};

impl Builder<'_, '_> {
    pub(super) fn switch(&mut self, id: DraftId, value: &Operand) -> Operation {
        let entry = self.drafts.nodes[id].entry;
        if let Some(cases) = entry.get("cases").filter(|cases| cases.as_object().is_none()) {
            self.error(
                cases.span,
                format!("expected each case's value and node, found {}", cases.described()),
            )
            .help("write `{ \"value\": \"node id\" }`");
        }
        let cases = entry.object("cases").map_or(Vec::new(), Named::sorted);
        let given = || name_given(&self.graph, value.vertex()?);
        if let Some(kind) =
            SymbolKind::of_type(&value.ty).filter(|_| value.ty.item().is_none()).or_else(given)
        {
            let catalog = self.scope.catalog;
            let is_name = |key: &str| match kind {
                SymbolKind::Kind => catalog.kinds.find(key).is_some(),
                SymbolKind::Placement => catalog.placement_names.find(key).is_some(),
                _ => catalog.declared(kind).is_none_or(|known| known.position(key).is_some()),
            };
            for (key, _) in cases.iter().filter(|(key, _)| is_name(key)) {
                self.diagnostics.symbols.string(Access::Read, kind, key, key.span);
            }
        }
        Operation::Switch(Arc::new(Cases::new(
            cases.iter().map(|(key, _)| Text::from(key.as_str())).collect(),
        )))
    }

    /// Where each object keeps the state of a node, if that is a gate.
    fn gate_offset(&self, id: DraftId) -> Option<u32> {
        let (catalog, nodes) = (self.scope.catalog, &self.drafts.nodes);
        let field = gate_field(
            &self.graph.name,
            nodes.name(id),
            nodes[id].type_name(),
            self.scope.registry,
        )?;
        // A component that no object lists has no offsets, and never runs.
        let kind =
            if let Owner::Component { kinds, .. } = self.owner { kinds.first() } else { None };
        let slot = kind
            .zip(catalog.fields.find(&field))
            .and_then(|(&kind, field)| catalog.kinds[kind].slot(field));
        Some(slot.map_or(0, |slot| slot.offset))
    }

    pub(super) fn gate(&mut self, id: DraftId, gate: Gate) -> Operation {
        if !matches!(self.owner, Owner::Component { .. }) {
            self.error(self.place.span, "only a component can have a gate").help(
                "a gate remembers for each object; put it before the `call`, or use a variable",
            );
        }
        let wires = self.vertices[id].map_or(0, |vertex| self.graph.entrances(vertex).count());
        if gate == Gate::Barrier && wires > Gate::MOST_WIRES {
            self.error(
                self.place.span,
                format!("`wait_for_all` takes at most {} wires", Gate::MOST_WIRES),
            )
            .help("let several of them lead into one more");
        }
        Operation::Gate(gate, self.gate_offset(id).unwrap_or(0))
    }

    pub(super) fn reset_gate(&mut self, ports: &Ports) -> Option<Operation> {
        let (name, nodes) = (ports.name("gate")?, &self.drafts.nodes);
        if let Some(id) = nodes.find(&name)
            && let Some(offset) = self.gate_offset(id)
        {
            // A gate that no trigger reaches draws no error of its own.
            self.gate(id, Gate::Counter);
            return Some(Operation::ResetGate(self.vertices[id]?, offset));
        }
        let is_gate = |id: &DraftId| {
            nodes[*id].node.is_some_and(|it| matches!(it.intrinsic(), Some(Intrinsic::Gate(_))))
        };
        let gates = (0..nodes.len()).filter(is_gate).map(|id| &**nodes.name(id));
        self.diagnostics
            .unknown(self.place.at(ports.span("gate")), "gate", &name, gates)
            .note("it is the id of a gate in the same component");
        None
    }
}
