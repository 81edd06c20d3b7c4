//! Where the flow enters and leaves the selected actions.

use super::graph::{FlowWire, Graph, Ids, closure};
use crate::lang::registry::{Intrinsic, Role};

pub struct Flow {
    pub actions: Ids,
    pub entry: usize,
    /// The entry and the actions that follow it by `next`. They run in every call.
    spine: Vec<usize>,
    /// The last of those, unless it can also run before the end.
    pub last: Option<usize>,
    /// The action after that, which is to follow the call.
    pub onward: Option<usize>,
    /// The other wires that leave. Nothing in the selection runs after one of them.
    pub exits: Vec<FlowWire>,
    /// Whether the entry can run more than once in one run of its trigger.
    pub repeats: bool,
}

impl Flow {
    /// Gives nothing if no action is chosen.
    pub fn of(graph: &Graph, chosen: &Ids) -> Result<Option<Self>, String> {
        chosen.iter().try_for_each(|&node| check_can_move(graph, node))?;
        let actions = Ids::from_iter(chosen.iter().copied().filter(|&node| !graph.is_data(node)));
        let is_inside = |node: &usize| actions.contains(node);
        let is_entry = |&&node: &&usize| {
            let entrances = &graph.entrances[node];
            entrances.is_empty() || entrances.iter().any(|wire| !is_inside(&wire.from))
        };
        let entry = match Vec::from_iter(actions.iter().filter(is_entry))[..] {
            [] => return Ok(None),
            [&entry] => entry,
            [&one, &other, ..] => {
                let [one, other] = [one, other].map(|node| graph.name(node));
                return Err(format!(
                    "A Function starts in one place, but the flow comes in at both {one} and {other}."
                ));
            }
        };
        let next = |node: &usize| graph.exits[*node].iter().find(|it| it.is_next()).map(|it| it.to);
        let spine =
            Vec::from_iter(std::iter::successors(Some(entry), |it| next(it).filter(is_inside)));
        let is_plain = spine[1..].iter().all(|&node| graph.entrances[node].len() == 1);
        let last = spine.last().copied().filter(|_| is_plain);

        let is_onward = |wire: &FlowWire| wire.is_next() && Some(wire.from) == last;
        let wires =
            || actions.iter().flat_map(|&node| &graph.exits[node]).filter(|it| !is_onward(it));
        let has_more_after = |wire: &&FlowWire| {
            let has_next = graph.exits[wire.from].iter().any(|it| it.is_next() && !is_onward(it));
            !wire.is_next() && (has_next || !graph.is_choice(wire.from))
        };
        // Each such wire, and all that it leads to, is followed by more of the selection.
        let exits = Vec::from_iter(wires().filter(|wire| !is_inside(&wire.to)).cloned());
        for wire in wires().filter(has_more_after) {
            let onward = |node: usize| {
                graph.exits[node].iter().map(|it| it.to).filter(move |_| is_inside(&node))
            };
            if let Some(&outside) = closure([wire.to], onward).iter().find(|it| !is_inside(it)) {
                let (outside, from) = (graph.name(outside), graph.name(wire.from));
                return Err(format!(
                    "The flow leaves for {outside} and then comes back to {from}, which a Function cannot do. Select {outside} too."
                ));
            }
        }
        let (onward, repeats) = (last.as_ref().and_then(next), repeats(graph, entry));
        Ok(Some(Self { actions, entry, spine, last, onward, exits, repeats }))
    }

    /// Whether `producer` has set its outputs in this call whenever `reader` runs or, with no reader, by the end.
    pub fn is_certain(&self, graph: &Graph, producer: usize, reader: Option<usize>) -> bool {
        // A loop that makes no pass sets nothing.
        let is_loop = graph.is_loop(producer);
        let Some(reader) = reader else { return !is_loop && self.spine.contains(&producer) };
        if reader == producer {
            return graph.intrinsic(producer) == Some(Intrinsic::While);
        }
        let avoids = |wire: &&FlowWire| wire.from != producer || (is_loop && wire.is_next());
        let step = |node: usize| graph.exits[node].iter().filter(avoids).map(|wire| wire.to);
        !closure([self.entry], step).contains(&reader)
    }
}

fn check_can_move(graph: &Graph, node: usize) -> Result<(), String> {
    let reason = match graph.intrinsic(node) {
        _ if graph.has_role(node, Role::Trigger) => "starts the flow",
        _ if !graph.diagram.cards[node].is_reached => "is not reached by any trigger",
        Some(Intrinsic::Return) => "would end only the new Function",
        Some(Intrinsic::Gate(_) | Intrinsic::ResetGate) => "works only in a component",
        Some(Intrinsic::SetMode | Intrinsic::StopFlows) => "names a trigger of this component",
        _ => return Ok(()),
    };
    Err(format!(
        "{} {reason}, so it cannot go into a Function. Leave it out of the selection.",
        graph.name(node)
    ))
}

/// It goes by the wires alone, so it may say yes where the conditions rule a second run out.
fn repeats(graph: &Graph, entry: usize) -> bool {
    let before = closure([entry], |node| graph.entrances[node].iter().map(|wire| wire.from));
    before.iter().any(|&node| {
        let wires = Vec::from_iter(graph.exits[node].iter().filter(|it| before.contains(&it.to)));
        let branches = wires.iter().filter(|wire| !wire.is_next()).count();
        let is_one_of = branches == wires.len() && graph.is_choice(node);
        (branches > 0 && graph.is_loop(node)) || (wires.len() > 1 && !is_one_of)
    })
}
