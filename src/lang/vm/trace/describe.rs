//! Puts a node and its inputs into words. These words are a stored format: users keep them as
//! snapshots.

use super::changes::change;
use crate::base::{ContextId, Id, TableId, Value};
use crate::content::format::TraceLevel;
use crate::lang::check::{Graph, Operation};
use crate::lang::program::{Program, Site};
use crate::lang::registry::{Behaviour, NameOf, Node, PortType, Role};
use crate::lang::vm::inspector::Inspector;
use crate::world::World;

impl Inspector<'_> {
    /// Gives the words, and the lowest level that shows them. `branch` is the one that it takes.
    pub(super) fn describe_node(
        &self,
        program: &Program,
        site: Site,
        node: &Node,
        values: &[Value],
        branch: u32,
    ) -> (String, TraceLevel) {
        let show = |position: usize| self.state.world.show(&values[position]);
        let detail = match &program.vertex(site).operation {
            _ if node.role == Role::Data && node.has_several_results() => {
                return (
                    show_results(
                        &self.state.world,
                        node,
                        &Vec::from_iter(values[0].items().map(|it| it.into_owned())),
                    ),
                    TraceLevel::Values,
                );
            }
            Operation::Evaluate(call) if call.output.is_none() => {
                let outputs =
                    program.graphs[call.function.index()].outputs.iter().map(|(name, _)| &**name);
                let values = Vec::from_iter(values[0].items().map(|it| it.into_owned()));
                return (self.named(outputs, &values), TraceLevel::Values);
            }
            _ if node.role == Role::Data => return (show(0), TraceLevel::Values),
            Operation::Trigger(trigger) => trigger
                .modes
                .as_ref()
                .map_or(String::new(), |modes| format!("[{}]", modes.names[branch as usize])),
            Operation::If(comparison) => {
                format!("{} {} {} -> {}", show(0), comparison.symbol(), show(1), branch == 0)
            }
            Operation::Switch(cases) => format!("{} -> {}", show(0), cases.label(branch)),
            Operation::Gate(..) if values.len() > 1 => {
                format!("{} times -> {}", show(0), node.flows[branch as usize].name)
            }
            Operation::Gate(..) => format!("-> {}", node.flows[branch as usize].name),
            _ => return self.describe_action(program, site, node, values),
        };
        (detail, TraceLevel::Nodes)
    }

    fn named<'n>(&self, names: impl Iterator<Item = &'n str>, values: &[Value]) -> String {
        self.state.world.printer().show_named(names, values)
    }

    pub(super) fn describe_call(&self, function: &Graph, inputs: &[Value]) -> String {
        format!("{}({})", function.name, self.named(function.locals.names(), inputs))
    }

    fn describe_action(
        &self,
        program: &Program,
        site: Site,
        node: &Node,
        values: &[Value],
    ) -> (String, TraceLevel) {
        let (world, graph) = (&self.state.world, program.graph(site));
        let detail = match graph.operation(site.vertex) {
            Operation::Send(event) => {
                return (
                    world.printer().show_event(event, &values[1..])
                        + &world.printer().show_target("to", &values[0], self.cursor.this),
                    TraceLevel::Events,
                );
            }
            Operation::Broadcast(event) => {
                return (world.printer().show_event(event, values), TraceLevel::Events);
            }
            Operation::Call(function) => {
                self.describe_call(&program.graphs[function.index()], values)
            }
            Operation::Return => self.named(graph.outputs.iter().map(|(name, _)| &**name), values),
            Operation::Create(members, _) => {
                let names: Vec<String> =
                    members.iter().map(|it| it.written(&world.catalog)).collect();
                let starts = self.named(names.iter().map(String::as_str), &values[1..]);
                world.show(&values[0])
                    + &if starts.is_empty() { starts } else { format!("({starts})") }
            }
            &Operation::SetMode(trigger, _, mode) => {
                let Operation::Trigger(found) = graph.operation(trigger) else {
                    return (String::new(), TraceLevel::Nodes);
                };
                let name = |mode: usize| {
                    found
                        .modes
                        .as_ref()
                        .map_or(String::new(), |modes| format!("[{}]", modes.names[mode]))
                };
                return change(&[
                    graph.id(trigger).into(),
                    name(values[0].to_scalar() as usize),
                    name(mode as usize),
                ]);
            }
            Operation::StopFlows(node) | Operation::ResetGate(node, _) => graph.id(*node).into(),
            Operation::Wait => format!("{} s", world.show(&values[0])),
            Operation::Repeat => format!("{} times", world.show(&values[0])),
            _ if let Some(wording) = node.wording => wording(world, self.cursor.this, values),
            Operation::Native(_) if let Behaviour::Edit(..) = node.behaviour => {
                let variable =
                    program.sources.text(graph.model[graph.inputs(site.vertex)[0]].place.span);
                let names = node.inputs[1..].iter().map(|port| port.name);
                return (format!("{variable}, {}", self.named(names, values)), node.trace_level);
            }
            Operation::Native(_) => return (self.describe_inputs(node, values), node.trace_level),
            Operation::InARandom(_) | Operation::ForEachTurn(_) | Operation::RotatedBy => {
                world.grid.turn.described()
            }
            _ => values.first().map_or(String::new(), |value| world.show(value)),
        };
        (detail, TraceLevel::Nodes)
    }

    /// A native node's inputs: the first bare, the others by name, and none that is left out.
    fn describe_inputs(&self, node: &Node, values: &[Value]) -> String {
        let (world, mut parts) = (&self.state.world, Vec::new());
        for (port, value) in node.inputs.iter().zip(values) {
            let position = value.to_scalar() as usize;
            let shown = match (&port.ty, value) {
                (_, Value::None) if !port.is_required() && port.name != "target" => continue,
                (_, &Value::Object(object))
                    if port.name == "target"
                        && Some(object) == self.cursor.this
                        && !parts.is_empty() =>
                {
                    continue;
                }
                (PortType::Spot, &Value::Vector(vector)) => {
                    world.view().show_cell(world.grid.aim(vector))
                }
                (PortType::Choice(choices), _) => choices[position].to_string(),
                (PortType::Name(NameOf::Table), Value::Number(_)) => {
                    world.catalog.tables.name(TableId::from_index(position)).to_string()
                }
                (PortType::Name(NameOf::Context), _) => {
                    world.catalog.contexts.name(ContextId::from_index(position)).to_string()
                }
                _ => world.show(value),
            };
            parts.push(if parts.is_empty() { shown } else { format!("{}: {shown}", port.name) });
        }
        parts.join(", ")
    }
}

/// The exit that a native node has taken, and its outputs by name.
pub(super) fn show_results(world: &World, node: &Node, results: &[Value]) -> String {
    let exit = results
        .get(node.outputs.len())
        .map(|exit| node.flows[exit.to_scalar() as usize].name.to_string());
    let outputs = node
        .outputs
        .iter()
        .zip(results)
        .map(|(port, value)| format!("{}: {}", port.name, world.show(value)));
    Vec::from_iter(exit.into_iter().chain(outputs)).join(", ")
}
