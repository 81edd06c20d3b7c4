//! The nodes that a graph could gain: one of each type that it allows, and shortcuts that have a
//! function, a structure, a variable or an event filled in.

use serde_json::{Value, json};

use super::{Analysis, Diagram};
use crate::base::words::slug;
use crate::content::format::GraphKind;
use crate::content::format::library::PREFIX;
use crate::lang::registry::{Intrinsic, Needs, Node};

pub struct Candidate<'a> {
    pub title: String,
    pub id: String,
    pub definition: &'a Node,
    pub node: Value,
}

impl Analysis {
    /// In the order of the registry's families, with a family's shortcuts after its nodes.
    pub(super) fn candidates(&self, diagram: &Diagram) -> Vec<Candidate<'_>> {
        let allowed = self.registry.iter().filter(|node| self.allows(node, diagram));
        let allowed: Vec<&Node> = allowed.map(|node| &**node).collect();
        let variables = self.variables(diagram, |_| true);
        let events = self.catalog.events.names().filter(|name| !name.starts_with(PREFIX));
        let (events, functions) = (Vec::from_iter(events.map(String::from)), self.functions());
        let pure = Vec::from_iter(self.pure_functions().map(String::from));
        let structures = Vec::from_iter(self.catalog.structures.names().map(String::from));

        let mut candidates = Vec::new();
        for family in allowed.chunk_by(|a, b| a.family == b.family) {
            candidates.extend(family.iter().map(|&definition| Candidate {
                title: definition.name.into(),
                id: definition.name.into(),
                definition,
                node: json!({ "type": definition.name }),
            }));
            for &definition in family {
                let (verb, port, names) = match definition.name {
                    "call" => ("Call", "function", &functions),
                    "evaluate" => ("Evaluate", "function", &pure),
                    "make_structure" => ("Make", "structure", &structures),
                    "split_structure" => ("Split", "structure", &structures),
                    "get_variable" => ("Get", "variable", &variables),
                    "set_variable" => ("Set", "variable", &variables),
                    "on_event" => ("On", "event", &events),
                    "broadcast" => ("Broadcast", "event", &events),
                    _ => continue,
                };
                candidates.extend(names.iter().map(|name| Candidate {
                    title: format!("{verb} {name}"),
                    id: id_for(verb, name),
                    definition,
                    node: json!({ "type": definition.name, port: name }),
                }));
            }
        }
        candidates
    }

    /// Whether one more node of this type could run in this graph.
    pub fn allows(&self, node: &Node, diagram: &Diagram) -> bool {
        use Intrinsic::*;
        let is_in = |kind| diagram.kind == kind;
        let is_first = || diagram.cards.iter().all(|card| card.type_name != node.name);
        let has_its_needs = match node.needs {
            Needs::Nothing => true,
            Needs::Object => !is_in(GraphKind::Element),
            _ if self.catalog.grid.cell_count() == 0 => false,
            Needs::Grid => true,
            Needs::Visit => !is_in(GraphKind::Component),
        };
        has_its_needs
            && match node.intrinsic() {
                Some(FlowIn) => is_in(GraphKind::Function) && is_first(),
                Some(OnVisit) => is_in(GraphKind::Element) && is_first(),
                Some(Return) => !is_in(GraphKind::Component),
                Some(SetMode | StopFlows | Gate(_) | ResetGate) => is_in(GraphKind::Component),
                Some(SendEvent | Broadcast | CreateObject | Tween | Wait | WaitUntil) => {
                    !is_in(GraphKind::Element)
                }
                _ if node.has_modes() => is_in(GraphKind::Component),
                _ => true,
            }
    }
}

/// `call_build_level`, `set_position`.
fn id_for(verb: &str, name: &str) -> String {
    let last = name.rsplit(['.', ':']).next().unwrap_or(name);
    slug(&format!("{verb} {last}")).replace('-', "_")
}
