//! The inputs, outputs and locals of the new Function.

use std::collections::{BTreeMap, BTreeSet};

use super::Selection;
use super::data::Data;
use super::graph::{Graph, Ids, Source, field_after};
use crate::base::Type;
use crate::base::words::quoted;
use crate::tools::edit::{camel_case, numbered};
use crate::tools::mentions::{Way, mentions};

#[derive(Default)]
pub struct Signature {
    /// Each with its name in the Function.
    pub inputs: BTreeMap<Source, String>,
    pub outputs: BTreeMap<Source, String>,
    /// The graph's locals that nothing else uses.
    pub locals: BTreeSet<String>,
}

/// Gives out names that differ from one another.
pub struct Names(pub BTreeSet<String>);

impl Names {
    pub fn fresh(&mut self, wanted: &str) -> String {
        let name = numbered(wanted, |name| self.0.contains(name));
        self.0.insert(name.clone());
        name
    }

    /// The name of the port if that says enough, and otherwise of its node.
    fn for_source(&mut self, graph: &Graph, source: &Source) -> String {
        match source {
            Source::Local(name) => name.clone(),
            Source::LoopIndex => self.fresh("index"),
            Source::Output(node, port) if port == "value" => self.fresh(graph.id(*node)),
            Source::Output(_, port) if !self.0.contains(port) => self.fresh(port),
            Source::Output(node, port) => {
                self.fresh(&camel_case(&format!("{} {port}", graph.id(*node))))
            }
        }
    }
}

impl Signature {
    pub fn of(selection: &Selection, Data { inside, outside }: &Data) -> Result<Self, String> {
        let Selection { graph, flow, .. } = selection;
        inside.iter().try_for_each(|&node| check_own_variables(graph, node))?;
        let reads = |nodes: &Ids| Vec::from_iter(nodes.iter().flat_map(|&node| &graph.reads[node]));
        let (within, without) = (reads(inside), reads(outside));
        let repeats = flow.as_ref().is_none_or(|flow| flow.repeats);
        let has_loop = inside.iter().any(|&node| graph.is_loop(node));

        let mut signature = Self::default();
        let (mut inputs, mut outputs) = (BTreeSet::new(), BTreeSet::new());
        for read in &within {
            let is_shared = || repeats || without.iter().any(|it| it.source == read.source);
            match &read.source {
                Source::Local(name) if graph.json["locals"].get(name).is_some() && !is_shared() => {
                    signature.locals.insert(name.clone());
                    continue;
                }
                Source::Local(_) if read.is_set && is_shared() => _ = outputs.insert(&read.source),
                Source::Output(node, _) if inside.contains(node) => continue,
                Source::LoopIndex if has_loop => continue,
                _ => {}
            }
            inputs.insert(&read.source);
        }
        let has_moved =
            |source: &&Source| matches!(source, Source::Output(node, _) if !outside.contains(node));
        outputs.extend(without.iter().map(|read| &read.source).filter(has_moved));
        check_nothing_is_remembered(selection, inside, &outputs)?;

        let locals = || graph.diagram.locals.iter().cloned();
        let ids = inside.iter().map(|&node| graph.id(node).to_string());
        let mut names = Names(ids.chain(locals()).chain(selection.comments.clone()).collect());
        signature.inputs =
            inputs.into_iter().map(|it| (it.clone(), names.for_source(graph, it))).collect();
        let mut names = Names(locals().collect());
        signature.outputs =
            outputs.into_iter().map(|it| (it.clone(), names.for_source(graph, it))).collect();
        Ok(signature)
    }
}

/// An action's output lasts for the whole run of a trigger, but in a Function only for one call.
fn check_nothing_is_remembered(
    Selection { graph, flow, .. }: &Selection,
    inside: &Ids,
    outputs: &BTreeSet<&Source>,
) -> Result<(), String> {
    let Some(flow) = flow.as_ref().filter(|flow| flow.repeats) else { return Ok(()) };
    let mut reads = Vec::from_iter(outputs.iter().map(|&source| (source, None)));
    for &action in &flow.actions {
        let readers = &graph.with_data([action], &Ids::new()) & inside;
        reads.extend(
            readers
                .iter()
                .flat_map(|&node| &graph.reads[node])
                .map(|it| (&it.source, Some(action))),
        );
    }
    for (source, reader) in reads {
        if let Source::Output(node, port) = source
            && flow.actions.contains(node)
            && !flow.is_certain(graph, *node, reader)
        {
            let output = quoted(&format!("{}.{port}", graph.id(*node)));
            return Err(format!(
                "These nodes can run several times, and {output} may keep its value from one time to the next. A Function would forget it. Keep it in a local first."
            ));
        }
    }
    Ok(())
}

/// A component knows the types of its own variables. A Function knows one only if all components agree on it.
fn check_own_variables(graph: &Graph, node: usize) -> Result<(), String> {
    let (fields, mentions) = (&graph.analysis.catalog.fields, mentions(graph.written(node)));
    let is_vague = |key: &str| fields.get(key) == Some(&Type::Any);
    for mention in mentions.iter().filter(|it| matches!(it.way, Way::Expression | Way::Variable)) {
        for own in mention.ranges().into_iter().filter(|it| &mention.text[it.clone()] == "self") {
            let Some(name) = field_after(mention.text, own.end).map(|it| &mention.text[it]) else {
                continue;
            };
            let is_any =
                ["instance", "shared"].iter().any(|key| graph.json[key][name]["type"] == "any");
            let is_component = graph.json.get("component").is_some();
            if is_component && !is_any && (is_vague(name) || is_vague(&format!("@{name}"))) {
                let (node, name) = (graph.name(node), quoted(name));
                return Err(format!(
                    "{node} uses the variable {name}, which has another type in another component. A Function could not tell its type. Rename one of them first."
                ));
            }
        }
    }
    Ok(())
}
