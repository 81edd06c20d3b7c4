//! The palette: the nodes to offer for a search, or for a wire that was dropped on nothing.

use serde_json::{Value, json};

use super::candidates::Candidate;
use super::field::write;
use super::inputs::literal_json;
use super::link::Match;
use super::{Analysis, Card, Content, Diagram, End, Pin};
use crate::base::Type;
use crate::content::format::FORMAT;
use crate::lang::registry::{NameOf, PortType, Sort};
use crate::tools::edit::Slot;
use crate::tools::reference::Search;
use crate::world::Transform;

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub title: String,
    pub family: String,
    pub help: String,
    /// Each port's name with its type, and its help. Outputs come last, after `-> `.
    pub ports: Vec<(String, String)>,
    /// The id that it would like, which the graph may have already.
    pub id: String,
    pub node: Value,
    pub joins: Option<Joint>,
}

/// The port of a new node that a dropped wire would join.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Joint {
    FlowIn,
    Exit(Slot),
    Input(Slot),
    Output(String),
}

impl Analysis {
    /// Best first. `wire` is the end of `diagram` that a dropped wire comes from. If that is a flow
    /// output with a wire already, each node goes on to where that led, and so is spliced in.
    pub fn offers(
        &self,
        path: &str,
        diagram: &Diagram,
        search: &str,
        wire: Option<End>,
    ) -> Vec<Offer> {
        let search = Search::new(search);
        let rated = |it: &Candidate| {
            // A shortcut goes by the name after its verb. With its node's aliases, it would crowd out other nodes.
            let aliases = it.title.split_once(' ').map_or(it.definition.aliases, |(_, name)| name);
            search.relevance(&it.title, aliases, it.definition.help)
        };
        let displaced = wire.and_then(|end| follower(diagram, end));
        let found = self.candidates(diagram).into_iter().filter_map(|it| Some((rated(&it)?, it)));
        let (relevances, candidates): (Vec<_>, Vec<_>) = found.unzip();
        let trial = self.trial(path, diagram, candidates.iter().map(|it| it.node.clone()));

        let mut offers = Vec::new();
        for (card, Candidate { title, id, definition, mut node }) in
            candidates.into_iter().enumerate()
        {
            let joint = wire.map(|end| joint(diagram, end, &trial, card));
            if joint == Some(None) {
                continue;
            }
            for (row, input) in trial.cards[card].inputs.iter().enumerate() {
                if let Some(value) = self.start_value(&trial, card, row) {
                    write(&mut node, &input.slot, value);
                }
            }
            if let Some(id) = displaced.filter(|_| definition.has_key("next")) {
                node["next"] = id.into();
            }
            let (matching, joins) = joint.flatten().unzip();
            let (family, help) = (definition.family.into(), definition.help.into());
            let offer =
                Offer { title, family, help, ports: ports(&trial.cards[card]), id, node, joins };
            offers.push(((relevances[card], matching), offer));
        }
        offers.sort_by_key(|(rank, _)| *rank);
        offers.into_iter().map(|(_, offer)| offer).collect()
    }

    /// The graph with these for its nodes, which shows the ports that each would have.
    pub(super) fn trial(
        &self,
        path: &str,
        diagram: &Diagram,
        nodes: impl Iterator<Item = Value>,
    ) -> Diagram {
        let mut graph = json!({ "format": FORMAT, diagram.kind.key(): diagram.name });
        let locals = diagram.locals.iter().zip(&diagram.local_types);
        graph["locals"] =
            locals.map(|(name, ty)| (name, json!({ "type": ty.to_string() }))).collect();
        graph["nodes"] = nodes.enumerate().map(|(at, node)| (format!("_{at}"), node)).collect();
        let outline = self.outline(&graph.to_string()).map(|(_, outline)| outline);
        self.diagram_of(path, &graph, &outline.unwrap_or_default())
    }

    /// A literal for an input that must have something, unless any would be a guess.
    fn start_value(&self, trial: &Diagram, card: usize, row: usize) -> Option<Value> {
        let inputs = &trial.cards[card].inputs;
        let input = &inputs[row];
        if input.content != Content::Missing || input.sort == Sort::PortOnly {
            return None;
        }
        let port_type = |slot| self.port(&trial.cards[card], slot).map(|port| &port.ty);
        match port_type(&input.slot) {
            Some(PortType::Name(NameOf::Key)) => return Some(json!("Space")),
            Some(PortType::Name(NameOf::Timer)) => return Some(json!("timer")),
            Some(PortType::Name(NameOf::State | NameOf::Context | NameOf::Placement)) => {}
            Some(PortType::Name(_) | PortType::Key) => return None,
            _ => {}
        }
        let property = self.property_set(trial, card, row);
        let usual = property.map(|it| literal_json(&Transform::default().get(it), &self.catalog));
        if let Some(usual) = usual.filter(|usual| !usual.is_null()) {
            return Some(usual);
        }
        let choices = self.choices(trial, card, row);
        if choices.is_closed || !choices.literals.is_empty() {
            return choices.literals.into_iter().next().filter(|first| !first.is_null());
        }
        let lacks_name = inputs.iter().any(|it| {
            it.sort == Sort::Parameter
                && it.content == Content::Missing
                && matches!(port_type(&it.slot), Some(PortType::Name(_)))
        });
        match &input.ty {
            Type::Any if lacks_name => None,
            // With 0, these would do nothing.
            Type::Number if ["seconds", "times"].contains(&&*input.label) => Some(json!(1)),
            // On a port, an object would be taken for a wire or an expression.
            Type::Map(_) => Some(json!({ "expr": "{}" })),
            Type::Structure(structure) => {
                Some(json!({ "expr": format!("{}{{}}", structure.name) }))
            }
            Type::Color => Some(json!("#FFFFFF")),
            ty => Some(literal_json(&ty.empty(), &self.catalog)).filter(|empty| !empty.is_null()),
        }
    }
}

/// The id of the node that a flow output leads to.
fn follower(diagram: &Diagram, end: End) -> Option<&str> {
    let wire = diagram.wires.iter().find(|wire| wire.from == end && wire.to.pin == Pin::FlowIn)?;
    Some(&diagram.cards[wire.to.card].id)
}

/// The port of a card of `trial` that best suits a wire from `end` of `diagram`.
fn joint(diagram: &Diagram, end: End, trial: &Diagram, card: usize) -> Option<(Match, Joint)> {
    let Card { has_flow_input, exits, inputs, outputs, .. } = &trial.cards[card];
    match end.pin {
        Pin::Exit(_) => has_flow_input.then_some((Match::Exact, Joint::FlowIn)),
        Pin::FlowIn => exits.first().map(|exit| (Match::Exact, Joint::Exit(exit.slot.clone()))),
        Pin::Output(output) => {
            let rank = |row: usize| {
                let matching = diagram.matching((end.card, output), trial, (card, row))?;
                Some((matching, inputs[row].content != Content::Missing, row))
            };
            let shown = (0..inputs.len()).filter(|&row| !inputs[row].is_folded);
            let (matching, _, row) = shown.filter_map(rank).min()?;
            Some((matching, Joint::Input(inputs[row].slot.clone())))
        }
        Pin::Input(input) => {
            let rank = |row| Some((trial.matching((card, row), diagram, (end.card, input))?, row));
            let (matching, row) = (0..outputs.len()).filter_map(rank).min()?;
            Some((matching, Joint::Output(outputs[row].name.clone())))
        }
    }
}

fn ports(card: &Card) -> Vec<(String, String)> {
    let inputs = card.inputs.iter().filter(|it| !it.is_folded || it.sort == Sort::Parameter);
    let inputs = inputs.map(|it| (format!("{}: {}", it.label, it.ty), it.help.clone()));
    let exits = card.exits.iter().filter(|it| it.slot != Slot::key("next"));
    let exits = exits.map(|it| (format!("-> {}: flow", it.slot.port()), it.help.clone()));
    let outputs =
        card.outputs.iter().map(|it| (format!("-> {}: {}", it.name, it.ty), it.help.clone()));
    inputs.chain(exits).chain(outputs).collect()
}
