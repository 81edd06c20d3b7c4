//! Breakpoints, which refer to nodes by name and so survive a reload, and the expressions that a debugger is given.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::is_same_version;
use crate::base::{Diagnostics, Span, Text, Type};
use crate::content::format::{GraphKind, Spanned};
use crate::game::Game;
use crate::lang::check::Snippets;
use crate::lang::compile::compile;
use crate::lang::program::{Program, Site};
use crate::lang::vm::watch::{Held, Query, held_at};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeName {
    pub kind: GraphKind,
    pub graph: Text,
    pub id: String,
}

type Armed = FxHashMap<Site, Option<Query>>;

#[derive(Clone, Default)]
pub struct Breakpoints {
    /// Each with its condition, which may be empty.
    conditions: BTreeMap<NodeName, String>,
    armed: Option<(Game, Armed)>,
}

impl NodeName {
    pub fn of(program: &Program, site: Site) -> Self {
        let graph = program.graph(site);
        Self { kind: graph.kind, graph: graph.name.clone(), id: graph.id(site.vertex).into() }
    }

    /// The ops that report this node to a watch.
    fn probes<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = usize> + 'a {
        (0..program.sites.len()).filter(move |&at| {
            let site = program.sites[at];
            program.is_probe(at) && {
                let graph = program.graph(site);
                (graph.kind, &graph.name, graph.id(site.vertex))
                    == (self.kind, &self.graph, &self.id)
            }
        })
    }
}

impl Breakpoints {
    pub fn iter(&self) -> impl Iterator<Item = (&NodeName, &str)> {
        self.conditions.iter().map(|(node, condition)| (node, condition.as_str()))
    }

    pub fn condition(&self, node: &NodeName) -> Option<&str> {
        self.conditions.get(node).map(String::as_str)
    }

    /// `None` removes it.
    pub fn set(&mut self, node: NodeName, condition: Option<String>) {
        match condition {
            Some(condition) => self.conditions.insert(node, condition),
            None => self.conditions.remove(&node),
        };
        self.armed = None;
    }

    /// Why a breakpoint would not work as it is meant to. One with a faulty condition always stops.
    pub fn check(game: &Game, node: &NodeName, condition: &str) -> Result<(), String> {
        let op = node.probes(game.program(true)).next();
        let op = op.ok_or("this node never runs in the saved version of the game")?;
        condition_at(game, op, condition).map(drop)
    }

    pub(super) fn armed(&mut self, game: &Game) -> Armed {
        self.armed.take_if(|(armed_for, _)| !is_same_version(armed_for, game));
        let program = game.program(true);
        let arm = || {
            let probes = self
                .conditions
                .iter()
                .flat_map(|(node, condition)| node.probes(program).map(move |op| (op, condition)));
            let armed = probes.map(|(op, condition)| {
                (program.sites[op], condition_at(game, op, condition).ok().flatten())
            });
            (game.clone(), armed.collect())
        };
        self.armed.get_or_insert_with(arm).1.clone()
    }
}

fn condition_at(game: &Game, op: usize, text: &str) -> Result<Option<Query>, String> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    query(game, text, &Type::Boolean, &held_at(game.program(true), game.catalog(), op)).map(Some)
}

/// Reads an expression that may name `self` and what is `held`.
pub fn query(game: &Game, text: &str, expected: &Type, held: &[Held]) -> Result<Query, String> {
    let (mut sources, mut diagnostics) =
        (game.program(false).sources.clone(), Diagnostics::default());
    let quoted = serde_json::Value::from(text).to_string();
    let span = Span::new(sources.add("the expression".into(), quoted.clone()), 0..quoted.len());
    let mut snippets = Snippets::new(game.vocabulary(), &sources, &mut diagnostics);
    let inputs = held.iter().map(|held| (held.name.as_str(), &held.ty));
    snippets.query(&Spanned { value: text.into(), span }, expected, inputs);
    let graphs = snippets.finish(&game.program(false).graphs);
    if graphs.iter().any(|graph| graph.first_draw().is_some()) {
        return Err(
            "this expression may not draw a random number, because that would change the game"
                .into(),
        );
    }
    let program = (!diagnostics.has_errors())
        .then(|| compile(graphs.into(), sources, game.catalog(), false, &mut diagnostics));
    match (diagnostics.into_vec().into_iter().find(|found| found.lint.is_none()), program) {
        (None, Some(program)) => Ok(Query::new(program, held.iter().map(|it| it.cell).collect())),
        (error, _) => Err(error.map_or(String::new(), |error| match error.help {
            Some(help) => format!("{}; {help}", error.message),
            None => error.message,
        })),
    }
}
