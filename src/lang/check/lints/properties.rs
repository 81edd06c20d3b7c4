//! Nodes that an object's properties make pointless: an `on_overlap` with no collider, and a change to a
//! property that follows an expression. A node is blamed only if it is pointless for all its objects.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::CheckedGame;
use super::mentions::Mentions;
use crate::base::words::quoted;
use crate::base::{Diagnostics, GraphId, Id, KindId, Lint, SymbolKind, Value};
use crate::lang::check::{Graph, Member, Operation};
use crate::lang::registry::Signal;
use crate::world::{Collider, Placement, Property, Transform};

const FOLLOWED_HELP: &str =
    "change a variable that the expression reads, or give the property a plain value in game.json";

/// The object that a vertex gives, as far as it is known at load.
#[derive(Clone, Copy)]
pub enum Owner {
    /// Any object that has the component.
    Own,
    Kind(KindId),
    Placed(usize),
    Anyone,
}

/// What holds for every one of some objects.
#[derive(Clone, Copy)]
struct Traits {
    lacks_collider: bool,
    /// A bit for each property that an expression sets without regard to its value.
    followed: u64,
}

impl Traits {
    const OF_NONE: Self = Self { lacks_collider: true, followed: u64::MAX };

    fn of_kind(kind: KindId, checked: &CheckedGame) -> Self {
        let kind = &checked.scope.catalog.kinds[kind];
        Self::of(&kind.transform, &kind.follows, checked)
    }

    fn of_placement(placement: &Placement, checked: &CheckedGame) -> Self {
        Self::of(&placement.transform, &placement.follows, checked)
    }

    fn of(transform: &Transform, follows: &[(Property, GraphId)], checked: &CheckedGame) -> Self {
        let follows_collider = follows.iter().any(|(property, _)| *property == Property::Collider);
        let overwrites = |(_, id): &&(Property, GraphId)| {
            let graph = &checked.followers[id.index() - checked.units.len()];
            graph.follower.is_some_and(|follower| !follower.reads_itself)
        };
        let followed =
            follows.iter().filter(overwrites).fold(0, |bits, (it, _)| bits | 1 << *it as u32);
        Self { lacks_collider: transform.collider == Collider::None && !follows_collider, followed }
    }

    fn and(self, other: Self) -> Self {
        Self {
            lacks_collider: self.lacks_collider && other.lacks_collider,
            followed: self.followed & other.followed,
        }
    }
}

pub fn check(checked: &CheckedGame, mentions: &Mentions, diagnostics: &mut Diagnostics) {
    let (catalog, kinds) = (checked.scope.catalog, traits_of_kinds(checked));
    let of_kind = |kind: &KindId| kinds[kind.index()];
    for unit in checked.units {
        let own = unit.kinds.iter().map(of_kind).reduce(Traits::and);
        for (node, operation) in unit.flow() {
            if let Operation::Trigger(trigger) = operation
                && let Signal::Overlap { .. } = trigger.signal
            {
                let lacking = match (own, &trigger.filter) {
                    (Some(own), _) if own.lacks_collider => Some((unit.kinds[0], "type")),
                    (_, Some(Value::Kind(with))) if of_kind(with).lacks_collider => {
                        Some((*with, "with"))
                    }
                    _ => None,
                };
                if let Some((kind, port)) =
                    lacking.filter(|_| !mentions.has(&SymbolKind::Property.named("collider")))
                {
                    let kind = quoted(catalog.kinds.name(kind));
                    let message = format!("this never fires, since {kind} has no collider");
                    let help = format!(
                        "add `\"collider\": \"box\"` to the `transform` of {kind} in game.json"
                    );
                    unit.warn(Lint::NoCollider, unit.port(node, port), message, diagnostics)
                        .help(help);
                }
            }
            for (owner, property) in changes(unit.graph, node) {
                let traits = match owner {
                    Owner::Own => own,
                    // What has just been made is not one that was placed.
                    Owner::Kind(kind) if matches!(operation, Operation::Create(..)) => {
                        Some(Traits::of_kind(kind, checked))
                    }
                    Owner::Kind(kind) => Some(of_kind(&kind)),
                    Owner::Placed(at) => Some(Traits::of_placement(&catalog.scene[at], checked)),
                    Owner::Anyone => None,
                };
                if traits.is_some_and(|traits| traits.followed >> property as u32 & 1 == 1) {
                    let name = quoted(property.name());
                    let message =
                        format!("{name} follows an expression, which undoes this in every step");
                    unit.warn(Lint::FollowedProperty, unit.graph.place(node), message, diagnostics)
                        .help(FOLLOWED_HELP);
                }
            }
        }
    }
}

/// By kind: what holds for its placements, and for those that graphs make.
fn traits_of_kinds(checked: &CheckedGame) -> Vec<Traits> {
    let catalog = checked.scope.catalog;
    let (mut placed, mut made) = (vec![None::<Traits>; catalog.kinds.len()], FxHashSet::default());
    for placement in catalog.all_placements() {
        let known = placed[placement.kind.index()].get_or_insert(Traits::OF_NONE);
        *known = known.and(Traits::of_placement(placement, checked));
    }
    // `None` stands for any kind.
    let mut given_colliders = FxHashSet::default();
    for unit in checked.units {
        let mut gives_own = false;
        for (node, operation) in unit.flow() {
            if let Operation::Create(..) = operation {
                made.insert(made_kind(unit.graph, node));
            }
            for (owner, _) in
                changes(unit.graph, node).into_iter().filter(|it| it.1 == Property::Collider)
            {
                match owner {
                    Owner::Own if !unit.kinds.is_empty() => gives_own = true,
                    Owner::Kind(kind) => _ = given_colliders.insert(Some(kind)),
                    Owner::Placed(at) => _ = given_colliders.insert(Some(catalog.scene[at].kind)),
                    Owner::Own | Owner::Anyone => _ = given_colliders.insert(None),
                }
            }
        }
        given_colliders.extend(unit.kinds.iter().filter(|_| gives_own).map(|&kind| Some(kind)));
    }
    let traits = catalog.kinds.iter().zip(placed).map(|((id, _), placed)| {
        let is_in =
            |kinds: &FxHashSet<Option<KindId>>| kinds.contains(&Some(id)) || kinds.contains(&None);
        let written = Traits::of_kind(id, checked);
        let traits = placed
            .map_or(written, |placed| if is_in(&made) { placed.and(written) } else { placed });
        Traits { lacks_collider: traits.lacks_collider && !is_in(&given_colliders), ..traits }
    });
    traits.collect()
}

/// The properties that a flow node sets.
fn changes(graph: &Graph, node: NodeIndex) -> Vec<(Owner, Property)> {
    match graph.operation(node) {
        Operation::Assign(_) | Operation::Tween(_) => {
            let (variable, _) = graph.variable_path(graph.inputs(node)[0]);
            let Operation::Property(property) = *graph.operation(variable) else {
                return Vec::new();
            };
            vec![(owner(graph, graph.inputs(variable)[0]), property)]
        }
        Operation::Create(members, _) => {
            let owner = made_kind(graph, node).map_or(Owner::Anyone, Owner::Kind);
            let set = |member: &Member| {
                if let Member::Property(it) = *member { Some((owner, it)) } else { None }
            };
            members.iter().filter_map(set).collect()
        }
        Operation::Native(native) => {
            let target = native.inputs.iter().position(|port| port.name == "target");
            Vec::from_iter(
                target.zip(native.sets).map(|(at, it)| (owner(graph, graph.inputs(node)[at]), it)),
            )
        }
        _ => Vec::new(),
    }
}

pub fn made_kind(graph: &Graph, create: NodeIndex) -> Option<KindId> {
    if let Value::Kind(kind) = graph.constant(graph.inputs(create)[0])? {
        Some(*kind)
    } else {
        None
    }
}

pub fn owner(graph: &Graph, vertex: NodeIndex) -> Owner {
    let kind = match graph.operation(vertex) {
        Operation::This => return Owner::Own,
        Operation::Constant(Value::Object(placed)) => return Owner::Placed(placed.slot as usize),
        Operation::Output(0) => {
            graph.producer(vertex).and_then(|node| match graph.operation(node) {
                Operation::Create(..) => made_kind(graph, node),
                Operation::Trigger(trigger) if let Some(Value::Kind(kind)) = trigger.filter => {
                    Some(kind)
                }
                _ => None,
            })
        }
        _ => None,
    };
    kind.map_or(Owner::Anyone, Owner::Kind)
}
