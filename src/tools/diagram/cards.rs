//! Reads a graph's file as a diagram, whatever is wrong with it.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::analysis::document;
use super::expects::{CheckedNode, known};
use super::inputs::Inputs;
use super::title::title;
use super::{Analysis, Card, Comment, Diagram, ExitRow, Frame, Look, OutputRow, wires};
use crate::content::format::json::entries;
use crate::content::format::{GraphKind, is_usual_flow, looks_like_trigger};
use crate::lang::check::{NodeOutline, Outline};
use crate::lang::registry::{Intrinsic, Node, PortType, Role, Wires};
use crate::tools::edit::{Slot, members, point};
use crate::tools::literals::as_text;

impl Analysis {
    /// # Errors
    /// Only if there is no such file, or it is not a JSON object.
    pub fn diagram(&self, path: &str) -> Result<Diagram, String> {
        let text = self.text(path)?;
        let document = document(text)?;
        let outline = self.outline(text).map(|(_, outline)| outline).unwrap_or_default();
        let mut diagram = self.diagram_of(path, &document, &outline);

        let loaded = self.problems().iter();
        let loaded = loaded.filter(|found| found.is_error() && found.path == path);
        let outlined = outline.errors.iter().filter(|_| self.has_game);
        let errors: Vec<(Option<&str>, &String)> = loaded
            .map(|found| (found.node.as_deref(), &found.message))
            .chain(outlined.map(|error| (error.place.node.as_deref(), &error.message)))
            .collect();
        for card in &mut diagram.cards {
            let first = errors.iter().find(|(node, _)| *node == Some(&card.id));
            card.error = first.map(|(_, message)| (*message).clone());
        }
        Ok(diagram)
    }

    /// The diagram that a graph would have with this text, against what the game declares now.
    pub fn diagram_with(&self, path: &str, text: &str) -> Diagram {
        let outline = self.outline(text).map(|(_, outline)| outline).unwrap_or_default();
        self.diagram_of(path, &document(text).unwrap_or_default(), &outline)
    }

    /// The diagram, with no errors marked.
    pub(super) fn diagram_of(&self, path: &str, document: &Value, outline: &Outline) -> Diagram {
        let named = |kind: GraphKind| Some((kind, document[kind.key()].as_str()?));
        let unnamed = (GraphKind::of_path(path).unwrap_or_default(), path);
        let (kind, name) = GraphKind::ALL.into_iter().find_map(named).unwrap_or(unnamed);
        let about = document["about"].as_str().unwrap_or_default().into();
        let mut diagram = Diagram { name: name.into(), kind, about, ..Diagram::default() };
        (diagram.locals, diagram.local_types) =
            outline.locals.iter().map(|(name, ty)| (name.to_string(), known(ty))).unzip();

        let mut hides_outputs = Vec::new();
        for (id, json) in entries(&document["nodes"]) {
            let card = self.card(id, json, outline, &diagram.locals);
            diagram.cards.push(Card { position: point(&document["layout"][id]), ..card });
            hides_outputs.push(outline.nodes.get(&**id).is_none_or(|node| node.outputs.is_none()));
        }
        wires::connect(&mut diagram, &hides_outputs);

        let comment = |(id, text): (&String, &Value)| Comment {
            id: id.clone(),
            text: as_text(text),
            position: point(&document["layout"][id]),
        };
        diagram.comments = entries(&document["comments"]).map(comment).collect();
        diagram.frames = frames(&document["frames"], &diagram);
        diagram
    }

    fn card(&self, id: &str, json: &Value, graph: &Outline, locals: &[String]) -> Card {
        let type_name = json["type"].as_str().unwrap_or_default();
        let node = self.registry.get(type_name).map(|node| &**node);
        let unchecked = NodeOutline::default();
        let outline = graph.nodes.get(id).unwrap_or(&unchecked);

        let mut inputs = Inputs { analysis: self, outline: graph, json, locals, rows: Vec::new() };
        let mut exits = node.map_or(Vec::new(), |node| exits(node, json));
        if let Some(node) = node {
            inputs.add_ports(CheckedNode { node, json, outline, catalog: &self.catalog });
        }
        let is_known = |key: &str| match node {
            Some(node) => node.has_key(key),
            None => Node::COMMON_KEYS.contains(&key),
        };
        for (key, written) in entries(json).filter(|(key, _)| !is_known(key)) {
            if is_usual_flow(key) && written.get("from").or(written.get("expr")).is_none() {
                exits.extend(exits_under(key, "", written));
            } else {
                inputs.add_stray(key);
            }
        }
        let next = Slot::key("next");
        exits.sort_by_key(|exit| exit.slot != next);
        if let [only] = &mut exits[..]
            && only.slot == next
        {
            only.label.clear();
        }

        let gives_measure = node.is_some_and(|node| {
            node.intrinsic() == Some(Intrinsic::Math)
                || node.outputs.iter().any(|output| output.ty == PortType::Measure)
        });
        Card {
            id: id.into(),
            type_name: type_name.into(),
            title: node.map_or("Unknown node".into(), |node| title(node, &inputs.rows)),
            family: node.map_or("", |node| node.family),
            look: node.map_or(Look::Unknown, look),
            note: json["note"].as_str().map(String::from),
            position: None,
            is_reached: outline.is_reached,
            error: None,
            has_flow_input: node
                .map_or(!looks_like_trigger(type_name), |it| it.role == Role::Action),
            exits,
            inputs: inputs.rows,
            outputs: node.map_or(Vec::new(), |node| outputs(node, outline)),
            gives_measure,
            followers: Vec::new(),
            data_readers: Vec::new(),
        }
    }
}

/// What several frames list is in the first of them.
fn frames(written: &Value, diagram: &Diagram) -> Vec<Frame> {
    let mut cards = FxHashMap::from_iter(diagram.cards.iter().map(|it| &*it.id).zip(0..));
    let mut comments = FxHashMap::from_iter(diagram.comments.iter().map(|it| &*it.id).zip(0..));
    let frame = |(id, json): (&String, &Value)| {
        let [cards, comments] = [&mut cards, &mut comments].map(|unframed| {
            let mut taken: Vec<usize> =
                members(json).filter_map(|id| unframed.remove(id)).collect();
            taken.sort_unstable();
            taken
        });
        let title = json["title"].as_str().unwrap_or(id).into();
        (!cards.is_empty()).then(|| Frame { id: id.clone(), title, cards, comments })
    };
    entries(written).filter_map(frame).collect()
}

fn look(node: &Node) -> Look {
    match (node.intrinsic(), node.role) {
        (Some(Intrinsic::FlowIn | Intrinsic::OnVisit | Intrinsic::Return), _) => Look::Gate,
        (_, Role::Trigger) => Look::Trigger,
        (_, Role::Action) => Look::Action,
        (_, Role::Data) => Look::Data,
    }
}

fn exits(node: &Node, json: &Value) -> Vec<ExitRow> {
    let modes = json.get("modes").filter(|_| node.has_modes());
    let has_modes = modes.is_some_and(|modes| entries(modes).next().is_some());
    let mut exits = Vec::new();
    for flow in &node.flows {
        let written = &json[flow.name];
        if flow.wires == Wires::Array && (written.is_array() || written.is_null()) {
            let count = written.as_array().map_or(0, Vec::len);
            exits.extend(exits_under(flow.name, flow.help, written).into_iter().take(count));
            let spare = Slot::Item(flow.name.into(), count);
            exits.push(ExitRow { is_spare: true, ..exit(spare, flow.help, &Value::Null) });
        } else if flow.wires == Wires::Named && (written.is_object() || written.is_null()) {
            if written.is_object() {
                exits.extend(exits_under(flow.name, flow.help, written));
            }
        } else if !has_modes || !written.is_null() {
            exits.push(exit(Slot::key(flow.name), flow.help, written));
        }
    }
    exits.extend(modes.into_iter().flat_map(|modes| exits_under("modes", Node::MODES_HELP, modes)));
    exits
}

fn exits_under(key: &str, help: &str, written: &Value) -> Vec<ExitRow> {
    match written {
        Value::Array(steps) => {
            let step = |(index, step)| exit(Slot::Item(key.into(), index), help, step);
            steps.iter().enumerate().map(step).collect()
        }
        Value::Object(named) => named
            .iter()
            .map(|(name, to)| exit(Slot::Entry(key.into(), name.clone()), help, to))
            .collect(),
        _ => vec![exit(Slot::key(key), help, written)],
    }
}

/// What an exit names is broken until its wire has been found.
fn exit(slot: Slot, help: &str, written: &Value) -> ExitRow {
    let broken = (!written.is_null()).then(|| as_text(written));
    ExitRow { label: slot.label(), slot, help: help.into(), broken, is_spare: false }
}

fn outputs(node: &Node, outline: &NodeOutline) -> Vec<OutputRow> {
    let row = |name: &str, ty| {
        let defined = node.outputs.iter().find(|output| output.name == name);
        OutputRow { name: name.into(), help: defined.map_or("", |it| it.help).into(), ty }
    };
    match &outline.outputs {
        Some(outputs) => outputs.iter().map(|(name, ty)| row(name, known(ty))).collect(),
        None => {
            node.outputs.iter().map(|output| row(output.name, crate::base::Type::Any)).collect()
        }
    }
}
