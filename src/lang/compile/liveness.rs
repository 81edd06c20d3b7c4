//! Liveness analysis of a frame's boxed registers.
//!
//! A value is moved at its last use, and dropped as soon as no path can read it again. So a local, an output or a
//! loop that is done with a list never makes a later change copy it.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::base::Bank;
use crate::lang::frame::{Address, Home, Source};
use crate::lang::program::{Action, Op, Probe, Program, Slot};
use crate::lang::registry::NativeCall;

/// A bit for each of the first boxed registers.
pub type Set = u128;

#[derive(Clone, Copy, Default)]
struct Effect {
    reads: Set,
    overwrites: Set,
    empties: Set,
}

fn bit(at: u32) -> Set {
    Set::checked_shl(1, at).unwrap_or(0)
}

fn of_address(address: Address) -> Set {
    if (address.home, address.bank) == (Home::Frame, Bank::Boxed) { bit(address.at) } else { 0 }
}

fn of_source(source: &Source) -> Set {
    source.address().map_or(0, of_address)
}

fn of_slot(slot: Slot) -> Set {
    if let Slot::Frame(at) = slot { bit(at.into()) } else { 0 }
}

impl Effect {
    fn reading<'a>(self, sources: impl IntoIterator<Item = &'a Source>) -> Self {
        Self { reads: sources.into_iter().fold(self.reads, |set, it| set | of_source(it)), ..self }
    }

    /// For an action that moves a value out of a temporary.
    fn taking<'a>(self, sources: impl IntoIterator<Item = &'a Source>) -> Self {
        sources.into_iter().fold(self, |effect, source| {
            let moved = if let Source::Moved(at) = *source { bit(at) } else { 0 };
            Self { empties: effect.empties | moved, ..effect.reading([source]) }
        })
    }

    fn writing(self, addresses: impl IntoIterator<Item = Address>) -> Self {
        let overwrites =
            addresses.into_iter().fold(self.overwrites, |set, it| set | of_address(it));
        Self { overwrites, ..self }
    }

    fn calling(self, call: &NativeCall) -> Self {
        self.reading(call.inputs.iter().map(|input| &input.source))
            .reading(call.subject.iter().flat_map(|subject| subject.place.sources()))
            .writing(call.results.iter().copied())
    }

    fn of(op: Op, program: &Program) -> Self {
        let none = Self::default();
        match op {
            Op::LoadBoxedItem { to, path } => {
                Self { reads: of_slot(path.list), overwrites: bit(to.into()), ..none }
            }
            Op::LoadPart { path, .. }
            | Op::StorePart { path, .. }
            | Op::LoadItem { path, .. }
            | Op::StoreItem { path, .. }
            | Op::LoadPairItem { path, .. }
            | Op::StorePairItem { path, .. }
            | Op::LoadLength { path, .. } => Self { reads: of_slot(path.list), ..none },
            Op::LoadEntry { place, .. } | Op::StoreEntry { place, .. } => {
                none.reading(program.places[place as usize].place.sources())
            }
            Op::FindRow { name: from, .. }
            | Op::Unbox { from, .. }
            | Op::Append { list: from, .. } => Self { reads: of_slot(from), ..none },
            Op::CopyBoxed { to, from, moves } => Self {
                reads: of_slot(from),
                overwrites: of_slot(to),
                empties: of_slot(from) * Set::from(moves),
            },
            Op::JumpBoxedEqual { sides, drops, .. } => {
                let [a, b] = [0, 1].map(|side| of_slot(sides[side]) * Set::from(drops[side]));
                Self { reads: of_slot(sides[0]) | of_slot(sides[1]), empties: a | b, ..none }
            }
            Op::Native { call } => none.calling(&program.natives[call as usize]),
            // A temporary may share its register with an inlined Function's output, whose readers must not keep it.
            Op::Drop { at } => Self { empties: bit(at), ..none },
            Op::Act { action } => Self::of_action(&program.actions[action as usize]),
            _ => none,
        }
    }

    fn of_action(action: &Action) -> Self {
        let none = Self::default();
        match action {
            Action::Start(starts) => none.writing(starts.iter().map(|(to, _)| *to)),
            Action::Push(values) | Action::Send { values, .. } => none.taking(values),
            Action::Pop(addresses) => none.writing(addresses.iter().flatten().copied()),
            Action::Receive(values) => none.writing(values.iter().map(|(_, to)| *to)),
            Action::Copy { from, to }
            | Action::Check { from, to, .. }
            | Action::StandIn { from, to } => none.taking([from]).writing([*to]),
            Action::Commit(calls) => calls.iter().fold(none, Self::calling),
            Action::Load { from, to } => none.reading(from.place.sources()).writing([*to]),
            Action::Store { from, to } => none.taking([from]).reading(to.place.sources()),
            Action::Arithmetic { sides, to, .. } | Action::Equal { sides, to } => {
                none.taking(sides).writing([*to])
            }
            Action::Record { fields, to, .. } => {
                none.taking(fields.iter().map(|(_, value)| value)).writing([*to])
            }
            Action::Switch { value, .. } => none.reading([value]),
            Action::List { items, to } | Action::Map { parts: items, to } => {
                none.taking(items).writing([*to])
            }
            Action::Tween { target, to, .. } => none.taking([to]).reading(target.place.sources()),
            Action::Remember { value, .. } => none.taking([value]),
            Action::Recall { to, .. } => none.writing([*to]),
            Action::Create { kind, starts, .. } => {
                none.taking([kind]).taking(starts.iter().map(|(_, value)| value))
            }
            Action::Probe(Probe::Keep(item)) => Self { reads: of_address(*item), ..none },
            Action::Probe(Probe::Node(values) | Probe::Call(values)) => none.reading(values),
            // It shows the old value of what it names, which must not keep that alive.
            Action::Probe(Probe::BeforeWrite { target, value }) => {
                none.reading(value).reading(target.place.keys())
            }
            Action::Probe(Probe::AfterWrite(target)) => none.reading(target.place.sources()),
            Action::Probe(Probe::Results(all)) => {
                Self { reads: none.writing(all.iter().copied()).overwrites, ..none }
            }
            Action::Forget | Action::StopFlows(_) | Action::Probe(_) => none,
            Action::Wait { .. } | Action::Poll { .. } | Action::Gate { .. } | Action::EndFlow => {
                none
            }
            Action::SaveMemos | Action::RestoreMemos => none,
        }
    }
}

impl Lowering<'_> {
    /// Which op can run after which. After the ops comes one more node for each link register.
    fn control_flow(&self) -> DiGraph<(), ()> {
        let (mut flow, mut links) = (DiGraph::new(), FxHashMap::default());
        self.code.ops.iter().for_each(|_| _ = flow.add_node(()));
        let labelled = |label| NodeIndex::new(self.code.position(label));
        for (at, &(mut op, _)) in self.code.ops.iter().enumerate() {
            let (from, mut link) = (NodeIndex::new(at), |register, flow: &mut DiGraph<(), ()>| {
                *links.entry(register).or_insert_with(|| flow.add_node(()))
            });
            let ends_memo = matches!(self.program.action(op), Some(Action::Remember { .. }));
            let mut edges = match op {
                Op::Link { to, target } => vec![(link(to, &mut flow), labelled(target))],
                Op::JumpToLink { link: register, .. } => vec![(from, link(register, &mut flow))],
                _ => op.targets_mut().map(|target| (from, labelled(*target))).collect(),
            };
            edges.extend(
                (!op.always_leaves() && !ends_memo).then(|| (from, NodeIndex::new(at + 1))),
            );
            flow.extend_with_edges(edges);
        }
        flow
    }

    /// Frees the values of the `tracked` registers as early as can be. The ops from `shared` on are those of shared
    /// data vertices, which return to any of their readers, and so free nothing.
    pub(super) fn free_dead_values(&mut self, tracked: Set, shared: usize) {
        let flow = self.control_flow();
        let mut effects =
            Vec::from_iter(self.code.ops.iter().map(|it| Effect::of(it.0, self.program)));
        effects.resize(flow.node_count(), Effect::default());
        let neighbors =
            |at: usize, way| flow.neighbors_directed(NodeIndex::new(at), way).map(NodeIndex::index);
        let live_after =
            |live: &[Set], at| neighbors(at, Outgoing).fold(0, |set, next| set | live[next]);

        let (mut live, mut open) = (vec![0; effects.len()], Vec::from_iter(0..effects.len()));
        while let Some(at) = open.pop() {
            let Effect { reads, overwrites, empties } = effects[at];
            let before = tracked & (reads | live_after(&live, at) & !(overwrites | empties));
            if std::mem::replace(&mut live[at], before) != before {
                open.extend(neighbors(at, Incoming));
            }
        }

        // With probes, a copy and a release stand for each move.
        for at in (0..shared).filter(|_| !self.has_probes) {
            let dead = tracked & !live_after(&live, at);
            effects[at].empties |= match &mut self.code.ops[at].0 {
                Op::CopyBoxed { from, moves, .. } if of_slot(*from) & dead != 0 => {
                    *moves = true;
                    of_slot(*from)
                }
                &mut Op::Act { action } => {
                    move_from(&mut self.program.actions[action as usize], dead)
                }
                _ => 0,
            };
        }

        let held_after = |at: usize| live[at] & !effects[at].empties | effects[at].overwrites;
        let (program, has_probes, kept) =
            (&mut *self.program, self.has_probes, self.frame.kept_boxed());
        self.code.rewrite(|at, op, put| {
            if at >= shared {
                return put(op);
            }
            let held = neighbors(at, Incoming).fold(0, |set, before| set | held_after(before));
            let closed = if let Op::Close { .. } = op { bit(kept).wrapping_sub(1) } else { 0 };
            let dead = tracked & held & !live[at] & !closed;
            for at in (0..Set::BITS - dead.leading_zeros()).filter(|&at| dead & bit(at) != 0) {
                let release = || program.add_action(Action::Probe(Probe::Release(at)));
                put(has_probes.then(release).unwrap_or(Op::Drop { at }));
            }
            if !matches!(op, Op::Drop { at } if tracked & bit(at) != 0) {
                put(op);
            }
        });
    }
}

/// Turns an action's copies of `dead` registers into moves, and gives those registers.
fn move_from(action: &mut Action, dead: Set) -> Set {
    let sources = match action {
        Action::Copy { from, .. } => std::slice::from_mut(from),
        Action::Push(values) => values,
        _ => return 0,
    };
    let mut moved = 0;
    for source in sources.iter_mut().rev() {
        let register = of_source(source) & dead & !moved;
        if register != 0 {
            (*source, moved) = (Source::Moved(register.trailing_zeros()), moved | register);
        }
    }
    moved
}
