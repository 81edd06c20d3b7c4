//! The edits that write the Function, and put a call in the place of its nodes.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::data::Data;
use super::flow::Flow;
use super::graph::{Graph, Ids, Source};
use super::signature::{Names, Signature};
use super::{Collapse, Selection};
use crate::base::words::spliced;
use crate::content::format::GraphKind;
use crate::content::format::json::entries;
use crate::tools::diagram::wire_from;
use crate::tools::edit::{Edit, Slot, camel_case, point};
use crate::tools::mentions::{Way, mentions};

/// One of the two graphs, while its edits are gathered.
struct Writer<'a> {
    graph: &'a Graph<'a>,
    path: String,
    names: Names,
    edits: Vec<Edit>,
}

/// An output that says by which wire the flow has left, with the node that each of its values stands for.
struct Outcome {
    output: String,
    cases: Map<String, Value>,
}

pub fn rewrite(selection: &Selection, data: &Data, signature: &Signature, name: &str) -> Collapse {
    let graph = &selection.graph;
    let ids = |nodes: &Ids| Vec::from_iter(nodes.iter().map(|&node| graph.id(node).to_string()));
    let writer = |path: String, taken: Vec<String>| {
        let names = Names(taken.into_iter().chain(graph.diagram.locals.clone()).collect());
        Writer { graph, path, names, edits: Vec::new() }
    };

    let inputs = Vec::from_iter(signature.inputs.values().cloned());
    let taken = [ids(&data.inside), inputs, selection.comments.clone()].concat();
    let mut function = writer(graph.workspace.path_for(GraphKind::Function, name), taken);
    let outcome = function.write_function(selection, data, signature, name, ids(&data.inside));

    let keys = ["nodes", "comments"].iter().flat_map(|part| entries(&graph.json[part]));
    let mut caller = writer(graph.path.into(), keys.map(|(id, _)| id.clone()).collect());
    let call = caller.write_call(selection, data, signature, name, outcome);
    let gone = [ids(&(&data.inside - &data.outside)), selection.comments.clone()].concat();
    caller.edits.push(Edit::Delete { path: graph.path.into(), ids: gone });
    // Undo opens the file that was changed first, which should be the caller's.
    let (first, rest) = caller.edits.split_at(1);
    let edits = [first, &function.edits, rest].concat();
    Collapse { edits, call, replaced: graph.id(selection.root).into() }
}

impl Writer<'_> {
    fn set(&mut self, at: &[&str], value: impl Into<Option<Value>>) {
        self.edits.push(Edit::set(&self.path, at, value));
    }

    fn add(&mut self, wanted: &str, node: Value) -> String {
        let id = self.names.fresh(wanted);
        self.set(&["nodes", &id], node);
        id
    }

    fn set_slot(&mut self, node: &str, slot: Slot, value: Option<Value>) {
        self.edits.push(Edit::SetSlot { path: self.path.clone(), node: node.into(), slot, value });
    }

    /// What an input port holds to read a source.
    fn reading(&self, source: &Source) -> Value {
        match source {
            Source::Local(name) => json!({ "expr": name }),
            Source::Output(node, port) => wire_from(self.graph.id(*node), port),
            Source::LoopIndex => json!({ "expr": "local.index" }),
        }
    }

    /// Makes these nodes read each source under its new name, which is an output of `call` or else a local.
    fn redirect(&mut self, nodes: &Ids, names: &BTreeMap<Source, String>, call: Option<&str>) {
        let graph = self.graph;
        for &node in nodes {
            for mention in mentions(graph.written(node)) {
                let reads = graph.reads[node].iter().filter(|read| read.slot == mention.slot);
                let reads = reads.filter(|read| !matches!(read.source, Source::Local(_)));
                let splices = Vec::from_iter(
                    reads.filter_map(|it| Some((it.range.clone(), names.get(&it.source)?))),
                );
                let Some(&(_, first)) = splices.first() else { continue };
                let prefix = call.map_or(String::new(), |call| format!("{call}."));
                let text = spliced(
                    mention.text,
                    splices.iter().map(|(at, name)| (at.clone(), format!("{prefix}{name}"))),
                );
                let value = match (mention.way, call) {
                    (Way::Wire, Some(call)) => wire_from(call, first),
                    (Way::Variable, _) => json!(text),
                    _ => json!({ "expr": text }),
                };
                self.set_slot(graph.id(node), mention.slot, Some(value));
            }
        }
    }

    fn write_function(
        &mut self,
        selection: &Selection,
        data: &Data,
        signature: &Signature,
        name: &str,
        ids: Vec<String>,
    ) -> Option<Outcome> {
        let (graph, path) = (self.graph, self.path.clone());
        self.edits.push(Edit::MakeGraph {
            path: path.clone(),
            kind: GraphKind::Function,
            name: name.into(),
        });
        // It comes with a first node, whose id may be taken.
        self.set(&["nodes", "in"], None);
        let start = self.add("in", json!({ "type": "flow_in" }));
        self.edits.push(Edit::CopyNodes { from: graph.path.into(), to: path, ids });
        self.redirect(&data.inside, &signature.inputs, None);
        self.set(&["allow"], graph.json.get("allow").cloned());
        for (key, ports) in [("inputs", &signature.inputs), ("outputs", &signature.outputs)] {
            ports.iter().for_each(|(it, name)| {
                self.set(&[key, name], json!(graph.type_of(it).to_string()))
            });
        }
        let comments = selection.comments.iter().map(|id| ("comments", id));
        for (key, name) in signature.locals.iter().map(|name| ("locals", name)).chain(comments) {
            self.set(&[key, name], graph.json[key][name].clone());
        }

        let values =
            signature.outputs.iter().map(|(source, name)| (name.clone(), self.reading(source)));
        let mut values = Map::from_iter(values);
        let flow = selection.flow.as_ref();
        let outcome =
            flow.filter(|flow| !flow.exits.is_empty()).map(|it| self.record_exits(it, &mut values));
        let end = (!values.is_empty())
            .then(|| json!(self.add("out", json!({ "type": "return", "values": values }))));
        let first = match flow {
            None => end,
            Some(&Flow { entry, last: Some(last), .. }) => {
                self.set_slot(graph.id(last), Slot::key("next"), end);
                Some(json!(graph.id(entry)))
            }
            Some(flow) if end.is_none() => Some(json!(graph.id(flow.entry))),
            Some(flow) => {
                let both =
                    json!({ "type": "sequence", "steps": [graph.id(flow.entry)], "next": end });
                Some(json!(self.add("steps", both)))
            }
        };
        self.set_slot(&start, Slot::key("next"), first);
        outcome
    }

    /// Has each wire that leaves set a local instead, which is then added to the `values` that are returned.
    fn record_exits(&mut self, flow: &Flow, values: &mut Map<String, Value>) -> Outcome {
        self.names.0.extend(values.keys().cloned());
        let (graph, output) = (self.graph, self.names.fresh("exit"));
        self.set(&["locals", &output], json!(""));
        self.set(&["outputs", &output], json!("text"));
        values.insert(output.clone(), json!({ "expr": output }));
        // Two wires to one node stay two, since `wait_for_all` counts them.
        let (mut labels, mut cases) = (Names(Default::default()), Map::new());
        for wire in &flow.exits {
            let label = labels.fresh(graph.id(wire.to));
            let node = json!({ "type": "set_variable", "variable": output, "value": label });
            let id = self.add(&camel_case(&format!("to {label}")), node);
            self.set_slot(graph.id(wire.from), wire.slot.clone(), Some(json!(id)));
            cases.insert(label, json!(graph.id(wire.to)));
        }
        Outcome { output, cases }
    }

    /// Gives the id of the call.
    fn write_call(
        &mut self,
        Selection { graph, root, flow, .. }: &Selection,
        data: &Data,
        signature: &Signature,
        name: &str,
        outcome: Option<Outcome>,
    ) -> String {
        let mut node =
            json!({ "type": if flow.is_some() { "call" } else { "evaluate" }, "function": name });
        signature
            .inputs
            .iter()
            .for_each(|(source, name)| node["args"][name] = self.reading(source));
        let call = self.add(&camel_case(&name.to_lowercase()), node);
        self.redirect(&data.outside, &signature.outputs, Some(&call));
        signature.locals.iter().for_each(|name| self.set(&["locals", name], None));

        let mut chain = vec![call.clone()];
        for (source, output) in &signature.outputs {
            let Source::Local(local) = source else { continue };
            let node = json!({ "type": "set_variable", "variable": local, "value": wire_from(&call, output) });
            chain.push(self.add(&camel_case(&format!("set {local}")), node));
        }
        if let Some(Outcome { output, cases }) = outcome {
            let node =
                json!({ "type": "switch", "value": wire_from(&call, &output), "cases": cases });
            chain.push(self.add(&camel_case(&format!("after {call}")), node));
        }
        let (path, added) = (self.path.clone(), chain.clone());
        chain.extend(flow.iter().filter_map(|flow| flow.onward).map(|node| graph.id(node).into()));
        chain
            .windows(2)
            .for_each(|pair| self.set_slot(&pair[0], Slot::key("next"), Some(json!(pair[1]))));
        for wire in &graph.entrances[*root] {
            self.set_slot(graph.id(wire.from), wire.slot.clone(), Some(json!(call)));
        }

        let place = point(&graph.json["layout"][graph.id(*root)]).map(|at| (call.clone(), at));
        self.edits.push(Edit::Place { path: path.clone(), places: Vec::from_iter(place) });
        // A frame that has been collapsed whole has done its job.
        let frame = graph.diagram.frames.iter().find(|frame| frame.cards.contains(root));
        let frame = frame.filter(|it| it.cards.iter().any(|card| data.outside.contains(card)));
        self.edits.push(Edit::Frame { path, ids: added, into: frame.map(|it| it.id.clone()) });
        call
    }
}
