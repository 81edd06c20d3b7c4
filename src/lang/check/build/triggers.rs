//! Triggers, their modes, and the nodes that name a trigger.

use std::collections::BTreeSet;
use std::rc::Rc;

use petgraph::graph::NodeIndex;

use super::ports::Ports;
use super::{Builder, Owner};
use crate::base::arithmetic::steps_in;
use crate::base::words::quoted;
use crate::base::{ContextId, Id, StateId, Text, Value};
use crate::lang::check::declare::mode_field;
use crate::lang::check::draft::DraftId;
use crate::lang::check::model::{Modes, Operation, Overlap, Trigger};
use crate::lang::registry::{Behaviour, Intrinsic, Node, Signal};

impl Builder<'_, '_> {
    pub(super) fn trigger(&mut self, id: DraftId, node: &Node, ports: &Ports) -> Operation {
        let signal = match node.behaviour {
            Behaviour::Listens(signal) => signal,
            Behaviour::Intrinsic(Intrinsic::OnVisit) => return Operation::Visit,
            _ => return Operation::FlowIn,
        };
        let parameters = ports.parameters();
        let given = |name| Some(parameters.get(name)).filter(|value| **value != Value::None);
        let every = given("every").map_or(1.0, Value::to_scalar);
        if every < 1.0 || every.fract() != 0.0 {
            self.error(ports.span("every"), "`every` is a whole number of steps, from 1");
        }
        let state = |state: &Value| StateId::from_index(state.to_scalar() as usize);
        // A parameter that cannot be read has drawn an error already.
        let signal = signal(&parameters).unwrap_or(Signal::Start);
        let steps = |port| steps_in(parameters.get(port).to_scalar()).max(1);
        let filters = node.inputs.iter().filter(|port| port.is_filter);
        Operation::Trigger(Box::new(Trigger {
            repeat: matches!(signal, Signal::KeyRepeat(_))
                .then(|| ["delay", "interval"].map(steps)),
            signal,
            filter: filters.filter_map(|port| given(port.name)).next().cloned(),
            order: parameters.get("order").to_scalar(),
            every: every as u64,
            during: given("during").map(|states| {
                Vec::from_iter(states.items().map(|it| state(&it)).collect::<BTreeSet<_>>())
            }),
            context: given("context").map(|_| ContextId::from_index(parameters.index("context"))),
            needs_pointer_on_self: given("on").is_some() && parameters.index("on") == 0,
            overlap: [Overlap::Parallel, Overlap::Skip, Overlap::Restart]
                [parameters.index("overlap")],
            modes: self.checked_modes(id, ports),
        }))
    }

    fn modes(&mut self, id: DraftId) -> Option<Rc<Modes>> {
        if !self.modes.contains_key(&id) {
            self.modes.insert(id, self.read_modes(id).map(Rc::new));
        }
        self.modes[&id].clone()
    }

    fn read_modes(&self, id: DraftId) -> Option<Modes> {
        let modes = self.drafts.nodes[id].entry.object("modes")?;
        let catalog = self.scope.catalog;
        let field = catalog.fields.find(&mode_field(&self.graph.name, self.drafts.nodes.name(id)));
        // A component that no object lists has no offsets, and never runs.
        let kind =
            if let Owner::Component { kinds, .. } = self.owner { kinds.first() } else { None };
        let slot = kind.zip(field).and_then(|(&kind, field)| catalog.kinds[kind].slot(field));
        let names = modes.sorted().into_iter().map(|(name, _)| name.as_str().into()).collect();
        Some(Modes { names, offset: slot.map_or(0, |slot| slot.offset) })
    }

    fn checked_modes(&mut self, id: DraftId, ports: &Ports) -> Option<Modes> {
        let entry = self.drafts.nodes[id].entry;
        let modes = self.read_modes(id);
        match (entry.get("modes"), &modes, entry.get("mode")) {
            (None, _, None) => {}
            (None, ..) | (_, Some(_), None) if ports.has_unknown_key => {}
            (None, _, Some(mode)) => {
                self.error(mode.span, "this trigger has a `mode` but no `modes`")
                    .help("add `\"modes\": { \"Name\": \"node id\", … }` in place of `next`");
            }
            (Some(written), None, _) => {
                let found = written.described();
                self.error(
                    written.span,
                    format!("expected each mode's name and node, found {found}"),
                );
            }
            (Some(written), Some(_), None) => {
                self.error(written.span, "this trigger has `modes` but no `mode`")
                    .help("add `\"mode\"`, naming the one to start in");
            }
            (Some(_), Some(modes), Some(_)) => {
                self.mode_position(modes, ports);
                if let Some(next) = entry.get("next") {
                    self.error(next.span, "a trigger has `modes` or `next`, not both")
                        .help("move this wire into one of the modes");
                }
            }
        }
        modes
    }

    fn mode_position(&mut self, modes: &Modes, ports: &Ports) -> Option<u32> {
        let name = ports.name("mode")?;
        let position = modes.names.binary_search(&name).ok();
        if position.is_none() {
            let known = modes.names.iter().map(|name| &**name);
            self.unknown(ports.span("mode"), "mode", &name, known);
        }
        position.map(|position| position as u32)
    }

    /// The trigger of this graph that a `trigger` parameter names.
    pub(super) fn named_trigger(&mut self, ports: &Ports) -> Option<(DraftId, NodeIndex)> {
        let name: Text = ports.name("trigger")?;
        let nodes = &self.drafts.nodes;
        let is_trigger = |id: &DraftId| nodes[*id].node.is_some_and(|node| node.has_modes());
        match nodes.find(&name) {
            Some(id) if is_trigger(&id) => return Some((id, self.vertices[id]?)),
            Some(id) if nodes[id].node.is_none() => return None,
            _ => {}
        }
        let triggers = (0..nodes.len()).filter(is_trigger).map(|id| &**nodes.name(id));
        let place = self.place.at(ports.span("trigger"));
        self.diagnostics
            .unknown(place, "trigger", &name, triggers)
            .note("it is the id of a trigger in the same component");
        None
    }

    pub(super) fn set_mode(&mut self, ports: &Ports) -> Option<Operation> {
        let (id, vertex) = self.named_trigger(ports)?;
        let Some(modes) = self.modes(id) else {
            let draft = &self.drafts.nodes[id];
            // With either of these, the trigger has drawn the error.
            if draft.entry.get("mode").or(draft.entry.get("modes")).is_none() {
                let message =
                    format!("the trigger {} has no `modes`", quoted(self.drafts.nodes.name(id)));
                self.error(ports.span("trigger"), message)
                    .help("give it `mode` and `modes` in place of `next`");
            }
            return None;
        };
        Some(Operation::SetMode(vertex, modes.offset, self.mode_position(&modes, ports)?))
    }
}
