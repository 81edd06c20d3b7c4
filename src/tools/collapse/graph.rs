//! A graph that has no errors, with what each node reads. A node is its position among the cards.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use crate::base::Type;
use crate::base::words::{continues_identifier, quoted};
use crate::lang::check::expression::{Token, tokens};
use crate::lang::registry::{Intrinsic, Node, Role};
use crate::tools::diagram::{Analysis, Diagram};
use crate::tools::edit::Workspace;
use crate::tools::mentions::{Mention, Slot, Way, mentions};

pub type Ids = BTreeSet<usize>;

pub struct Graph<'a> {
    pub workspace: &'a Workspace,
    pub analysis: &'a Analysis,
    pub path: &'a str,
    pub json: Arc<Value>,
    pub diagram: Diagram,
    positions: BTreeMap<String, usize>,
    /// By node.
    pub reads: Vec<Vec<Read>>,
    pub exits: Vec<Vec<FlowWire>>,
    pub entrances: Vec<Vec<FlowWire>>,
}

#[derive(Clone, PartialEq)]
pub struct FlowWire {
    pub from: usize,
    pub slot: Slot,
    pub to: usize,
}

/// What a name means that holds only in this graph.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// Or a Function's input.
    Local(String),
    Output(usize, String),
    /// `local.index`.
    LoopIndex,
}

pub struct Read {
    pub source: Source,
    pub slot: Slot,
    /// In the slot's text.
    pub range: Range<usize>,
    /// Whether it is the variable that the node sets.
    pub is_set: bool,
    /// Whether its node may read it again later, or not at all.
    pub is_lazy: bool,
}

impl FlowWire {
    pub fn is_next(&self) -> bool {
        self.slot.port() == "next"
    }
}

/// These nodes, and all that `step` leads to from them.
pub fn closure<Next: IntoIterator<Item = usize>>(
    start: impl IntoIterator<Item = usize>,
    step: impl Fn(usize) -> Next,
) -> Ids {
    let (mut found, mut pending) = (Ids::new(), Vec::from_iter(start));
    while let Some(node) = pending.pop() {
        if found.insert(node) {
            pending.extend(step(node));
        }
    }
    found
}

impl<'a> Graph<'a> {
    pub fn read(
        workspace: &'a Workspace,
        analysis: &'a Analysis,
        path: &'a str,
    ) -> Result<Self, String> {
        let json = workspace.json(path).ok_or("A built-in Function cannot be changed.")?;
        let diagram = analysis.diagram(path)?;
        let positions = diagram.cards.iter().map(|card| card.id.clone()).zip(0..).collect();
        let (reads, exits) = Default::default();
        let entrances = vec![Vec::new(); diagram.cards.len()];
        let mut graph =
            Self { workspace, analysis, path, json, diagram, positions, reads, exits, entrances };
        for from in graph.nodes() {
            let (mut reads, mut exits) = (Vec::new(), Vec::new());
            for mention in mentions(graph.written(from)) {
                match (mention.way, graph.find(mention.target())) {
                    (Way::Flow, Some(to)) => exits.push(FlowWire { from, slot: mention.slot, to }),
                    (Way::Flow | Way::Id, _) => {}
                    _ => reads.extend(graph.reads_in(from, &mention)),
                }
            }
            exits.iter().for_each(|wire| graph.entrances[wire.to].push(wire.clone()));
            graph.reads.push(reads);
            graph.exits.push(exits);
        }
        Ok(graph)
    }

    fn reads_in(&self, node: usize, mention: &Mention) -> Vec<Read> {
        use Intrinsic::{And, Choose, Or, WaitUntil, While};
        let text = mention.text;
        let is_lazy = matches!(self.intrinsic(node), Some(And | Or | Choose | While | WaitUntil))
            || tokens(text)
                .any(|(token, _)| matches!(token, Some(Token::Symbol("&&" | "||" | "?"))));
        let read = |name: Range<usize>| {
            let (word, field) = (&text[name.clone()], field_after(text, name.end));
            let whole = name.start..field.as_ref().map_or(name.end, |field| field.end);
            let (source, range) = match self.find(word) {
                Some(from) => {
                    (Source::Output(from, field.map_or("value", |it| &text[it]).into()), whole)
                }
                None if word == "local" => (Source::LoopIndex, whole),
                None if self.diagram.locals.iter().any(|it| it == word) => {
                    (Source::Local(word.into()), name)
                }
                None => return None,
            };
            let starts_path = text[..range.start].chars().all(|c| c == '(' || c.is_whitespace());
            let is_set = mention.way == Way::Variable && starts_path && !self.is_data(node);
            Some(Read { source, slot: mention.slot.clone(), range, is_set, is_lazy })
        };
        mention.ranges().into_iter().filter_map(read).collect()
    }

    pub fn nodes(&self) -> Range<usize> {
        0..self.diagram.cards.len()
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub fn id(&self, node: usize) -> &str {
        &self.diagram.cards[node].id
    }

    /// As a message names it.
    pub fn name(&self, node: usize) -> String {
        quoted(self.id(node))
    }

    pub fn written(&self, node: usize) -> &Value {
        &self.json["nodes"][self.id(node)]
    }

    pub fn definition(&self, node: usize) -> Option<&Node> {
        self.analysis.registry().get(&self.diagram.cards[node].type_name).map(|it| &**it)
    }

    pub fn intrinsic(&self, node: usize) -> Option<Intrinsic> {
        self.definition(node)?.intrinsic()
    }

    pub fn has_role(&self, node: usize, role: Role) -> bool {
        self.definition(node).is_some_and(|it| it.role == role)
    }

    pub fn is_data(&self, node: usize) -> bool {
        self.has_role(node, Role::Data)
    }

    pub fn is_loop(&self, node: usize) -> bool {
        use Intrinsic::{ForEach, ForEachTurn, Repeat, While};
        matches!(self.intrinsic(node), Some(Repeat | While | ForEach | ForEachTurn))
    }

    /// Whether it runs at most one of its branches, once, and does nothing more before its `next`.
    pub fn is_choice(&self, node: usize) -> bool {
        matches!(
            self.intrinsic(node),
            None | Some(Intrinsic::If | Intrinsic::Branch | Intrinsic::Switch)
        )
    }

    /// The data nodes that a node reads itself.
    pub fn data_of(&self, node: usize) -> impl Iterator<Item = (usize, &Read)> {
        self.reads[node].iter().filter_map(|read| match read.source {
            Source::Output(from, _) if self.is_data(from) => Some((from, read)),
            _ => None,
        })
    }

    /// These nodes, and the data nodes that they read however indirectly, short of those in `cut`.
    pub fn with_data(&self, nodes: impl IntoIterator<Item = usize>, cut: &Ids) -> Ids {
        closure(nodes, |node| {
            self.data_of(node).map(|(from, _)| from).filter(|it| !cut.contains(it))
        })
    }

    /// Whether reading its inputs, or evaluating it, may draw a random number.
    pub fn may_draw(&self, node: usize) -> bool {
        let is_random =
            |name: &str| self.analysis.registry().get(name).is_some_and(|it| it.is_random);
        let calls_random = |mention: &Mention| {
            tokens(mention.text).any(|(token, range)| match token {
                Some(Token::Name(name))
                    if mention.text[range.end..].trim_start().starts_with('(') =>
                {
                    is_random(name) || name.starts_with(char::is_uppercase)
                }
                _ => false,
            })
        };
        self.intrinsic(node) == Some(Intrinsic::Evaluate)
            || (self.is_data(node) && is_random(&self.diagram.cards[node].type_name))
            || mentions(self.written(node)).iter().any(calls_random)
    }

    pub fn type_of(&self, source: &Source) -> Type {
        let Diagram { cards, locals, local_types, .. } = &self.diagram;
        let ty = match source {
            Source::Local(name) => {
                locals.iter().position(|it| it == name).map(|at| &local_types[at])
            }
            Source::Output(node, port) => {
                cards[*node].outputs.iter().find(|row| row.name == *port).map(|row| &row.ty)
            }
            Source::LoopIndex => Some(&Type::Number),
        };
        ty.cloned().unwrap_or(Type::Any)
    }
}

/// The word after the `.` that follows `end`, if one does.
pub fn field_after(text: &str, end: usize) -> Option<Range<usize>> {
    let rest = text[end..].trim_start().strip_prefix('.')?.trim_start();
    Some(text.len() - rest.len()..text.len() - rest.trim_start_matches(continues_identifier).len())
}
