//! Which fonts an object may have while the game runs.

use petgraph::graph::NodeIndex;

use crate::base::{GraphId, Id, KindId};
use crate::content::fonts::Font;
use crate::content::format::library::PREFIX;
use crate::lang::check::lints::properties::{Owner, made_kind, owner};
use crate::lang::check::lints::{CheckedGame, Unit};
use crate::lang::check::{Graph, Member, Operation};
use crate::world::{Catalog, Property, Transform};

/// A bit for each of the catalog's fonts.
pub type FontSet = u128;
pub const ANY_FONT: FontSet = FontSet::MAX;
const _: () = assert!(Font::MOST_OWN + Font::BUILT_IN.len() <= FontSet::BITS as usize);

pub struct ObjectFonts<'a> {
    catalog: &'a Catalog,
    pub of_dialogs: FontSet,
    /// By kind: those that its objects start with.
    at_start: Vec<FontSet>,
    /// By kind: those that graphs give its objects later.
    given: Vec<FontSet>,
    /// Those that graphs give to objects whose kind is not known.
    given_to_any: FontSet,
    of_anyone: FontSet,
}

impl<'a> ObjectFonts<'a> {
    pub fn new(checked: &'a CheckedGame) -> Self {
        let catalog = checked.scope.catalog;
        let none = vec![0; catalog.kinds.len()];
        let (at_start, given) = (none.clone(), none);
        let mut fonts =
            Self { catalog, of_dialogs: 0, at_start, given, given_to_any: 0, of_anyone: 0 };
        let built_in = if catalog.screen.size[1] < 360 { Font::Pixel } else { Font::Sans };
        let own = checked.game.fonts.iter().find(|(_, entry)| entry.is_for_dialogs());
        fonts.of_dialogs = fonts.named(own.map_or(built_in.name(), |(name, _)| name));
        for placement in catalog.all_placements() {
            fonts.at_start[placement.kind.index()] |=
                fonts.starting(&placement.transform, &placement.follows);
        }
        checked.units.iter().for_each(|unit| fonts.add_changes(unit));
        for (id, kind) in catalog.kinds.iter() {
            if fonts.at_start[id.index()] == 0 {
                fonts.at_start[id.index()] = fonts.starting(&kind.transform, &kind.follows);
            }
            if !catalog.kinds.name(id).starts_with(PREFIX) {
                fonts.of_anyone |= fonts.of_kind(id);
            }
        }
        fonts
    }

    fn add_changes(&mut self, unit: &Unit) {
        let graph = unit.graph;
        for (node, operation) in unit.flow() {
            let Operation::Create(..) = operation else {
                if let Some((object, value)) = assigned(graph, node, Property::Font) {
                    self.give(owner(graph, object), unit, self.of_value(graph, value));
                }
                continue;
            };
            match made_kind(graph, node) {
                Some(kind) => self.at_start[kind.index()] |= self.made_with(graph, node),
                None => self.given_to_any |= self.made_with(graph, node),
            }
        }
    }

    fn give(&mut self, owner: Owner, unit: &Unit, fonts: FontSet) {
        match owner {
            Owner::Own if !unit.kinds.is_empty() => {
                unit.kinds.iter().for_each(|kind| self.given[kind.index()] |= fonts)
            }
            Owner::Kind(kind) => self.given[kind.index()] |= fonts,
            Owner::Placed(at) => self.given[self.catalog.scene[at].kind.index()] |= fonts,
            Owner::Own | Owner::Anyone => self.given_to_any |= fonts,
        }
    }

    pub fn named(&self, name: &str) -> FontSet {
        self.catalog.fonts.find(name).map_or(ANY_FONT, |at| 1 << at)
    }

    fn of_value(&self, graph: &Graph, value: NodeIndex) -> FontSet {
        let choices = match graph.operation(value) {
            Operation::Choose => graph.inputs(value).split_off(1),
            _ => vec![value],
        };
        let names = choices.into_iter().map(|it| graph.constant(it)?.as_text());
        names.fold(0, |all, name| all | name.map_or(ANY_FONT, |name| self.named(name)))
    }

    pub fn starting(&self, transform: &Transform, follows: &[(Property, GraphId)]) -> FontSet {
        match follows.iter().any(|(property, _)| *property == Property::Font) {
            true => ANY_FONT,
            false => self.named(transform.font.name()),
        }
    }

    /// What a `create_object` starts its object with.
    fn made_with(&self, graph: &Graph, create: NodeIndex) -> FontSet {
        match (start_value(graph, create, Property::Font), made_kind(graph, create)) {
            (Some(value), _) => self.of_value(graph, value),
            (None, Some(kind)) => self
                .starting(&self.catalog.kinds[kind].transform, &self.catalog.kinds[kind].follows),
            (None, None) => ANY_FONT,
        }
    }

    pub fn given_to(&self, kind: KindId) -> FontSet {
        self.given[kind.index()] | self.given_to_any
    }

    fn of_kind(&self, kind: KindId) -> FontSet {
        self.at_start[kind.index()] | self.given_to(kind)
    }

    /// The value that a flow node gives to some object's `text`, and the fonts of that object.
    pub fn shown_by(&self, unit: &Unit, node: NodeIndex) -> Option<(NodeIndex, FontSet)> {
        let (graph, is_dialog) = (unit.graph, unit.graph.name.starts_with(PREFIX));
        if let Some(text) = start_value(graph, node, Property::Text) {
            let given = made_kind(graph, node).map_or(self.of_anyone, |kind| self.given_to(kind));
            return Some((
                text,
                if is_dialog { self.of_dialogs } else { self.made_with(graph, node) | given },
            ));
        }
        let (object, text) = assigned(graph, node, Property::Text)?;
        let fonts = match owner(graph, object) {
            _ if is_dialog => self.of_dialogs,
            Owner::Own if !unit.kinds.is_empty() => {
                unit.kinds.iter().fold(0, |all, &kind| all | self.of_kind(kind))
            }
            Owner::Kind(kind) => self.of_kind(kind),
            Owner::Placed(at) => {
                let placed = &self.catalog.scene[at];
                self.starting(&placed.transform, &placed.follows) | self.given_to(placed.kind)
            }
            Owner::Own | Owner::Anyone => self.of_anyone,
        };
        Some((text, fonts))
    }
}

/// The object whose `property` a node sets, and the value.
pub fn assigned(
    graph: &Graph,
    node: NodeIndex,
    property: Property,
) -> Option<(NodeIndex, NodeIndex)> {
    let Operation::Assign(_) = graph.operation(node) else { return None };
    let [variable, value] = graph.inputs(node)[..] else { return None };
    matches!(graph.operation(variable), Operation::Property(it) if *it == property)
        .then(|| (graph.inputs(variable)[0], value))
}

fn start_value(graph: &Graph, node: NodeIndex, property: Property) -> Option<NodeIndex> {
    let Operation::Create(members, _) = graph.operation(node) else { return None };
    let at = members.iter().position(|it| matches!(it, Member::Property(it) if *it == property))?;
    graph.inputs(node).get(at + 1).copied()
}
