//! Carries modes, timers and waiting flows over to a new version of the program.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::listeners::Listeners;
use super::schedule::{Frames, Group, Schedule, Sleeper};
use super::trace::Tracer;
use super::{Machine, State};
use crate::base::words::quoted;
use crate::base::{Bank, GraphId, HandlerId, Id, ObjectId, Scalar};
use crate::content::format::{GraphKind, same_logic};
use crate::lang::program::{Program, Subgraph};
use crate::lang::registry::Signal;
use crate::world::{Carrier, Catalog};

struct Mover<'a> {
    old: &'a Program,
    new: &'a Program,
    carrier: Carrier<'a>,
    /// By old id: the new handler in the graph of the same name with the same id.
    handlers: Vec<Option<HandlerId>>,
    /// By old subgraph: the new one, if its graph is unchanged; worked out when first asked for.
    subgraphs: FxHashMap<usize, Option<&'a Subgraph>>,
    graphs: FxHashMap<(GraphKind, &'a str), GraphId>,
}

impl Machine {
    /// Swaps the state, between steps, for one that fits `new`. Gives the placements that are new,
    /// and what could not be kept.
    pub fn reload(
        &mut self,
        old: &Program,
        new: &Program,
        catalog: Arc<Catalog>,
    ) -> (Vec<ObjectId>, Vec<String>) {
        let graphs = new
            .graphs
            .iter()
            .enumerate()
            .map(|(index, graph)| ((graph.kind, &*graph.name), GraphId::from_index(index)));
        let carrier = Carrier::carry(&self.state.world, catalog);
        let mut mover = Mover {
            old,
            new,
            carrier,
            handlers: same_handlers(old, new),
            subgraphs: FxHashMap::default(),
            graphs: graphs.collect(),
        };
        mover.modes(&self.state);
        let mut schedule = Schedule::after(&self.state.schedule);
        for sleeper in self.state.schedule.sleepers() {
            if let Some(sleeper) = mover.sleeper(sleeper) {
                schedule.add(sleeper, &mover.carrier.new.objects);
            }
        }
        let Carrier { new: world, newcomers, resets, .. } = mover.carrier;
        self.state = State { world, listeners: Listeners::new(new), schedule };
        self.add_listeners(new);
        self.tracer.iter_mut().for_each(Tracer::unmute);
        (newcomers, resets.into_iter().collect())
    }
}

fn same_handlers(old: &Program, new: &Program) -> Vec<Option<HandlerId>> {
    fn names(program: &Program) -> impl Iterator<Item = (&str, &str)> {
        program.handlers.iter().map(|handler| {
            (
                &*program.graph(handler.site).name,
                program.graph(handler.site).id(handler.site.vertex),
            )
        })
    }
    let known: FxHashMap<_, _> = names(new).zip((0..).map(HandlerId)).collect();
    names(old).map(|name| known.get(&name).copied()).collect()
}

impl<'a> Mover<'a> {
    /// What a handler of an object has become, if the object still has it.
    fn handler(&self, owner: ObjectId, handler: HandlerId) -> Option<HandlerId> {
        let (world, handler) = (&self.carrier.new, self.handlers[handler.index()]?);
        let components = &world.catalog.kinds[world.objects.get(owner)?.kind].components;
        components.contains(&self.new.handlers[handler.index()].site.graph).then_some(handler)
    }

    fn modes(&mut self, state: &State) {
        let world = &state.world;
        for was in world.objects.in_order() {
            let (object, Some(owner)) = (&world.objects[was], self.carrier.survivor(was)) else {
                continue;
            };
            for &(_, id) in &self.old.kind_handlers[object.kind.index()] {
                let handler = &self.old.handlers[id.index()];
                let new = self
                    .handler(owner, id)
                    .and_then(|id| self.new.handlers[id.index()].trigger.modes.as_ref());
                let (Some(old), Some(new)) = (&handler.trigger.modes, new) else { continue };
                let mode = world.objects.variables.scalars[(object.scalars + old.offset) as usize];
                if mode == world.catalog.kinds[object.kind].start.scalars[old.offset as usize] {
                    continue;
                }
                let (name, objects) = (&old.names[mode as usize], &mut self.carrier.new.objects);
                match new.names.binary_search(name) {
                    Ok(mode) => {
                        objects.variables.scalars
                            [(objects.slots[owner.slot as usize].scalars + new.offset) as usize] =
                            mode as f64
                    }
                    Err(_) => {
                        _ = self.carrier.resets.insert(format!(
                            "the mode {} of {} is gone",
                            quoted(name),
                            trigger_name(self.old, id)
                        ))
                    }
                }
            }
        }
    }

    fn sleeper(&mut self, sleeper: &Sleeper) -> Option<Sleeper> {
        let owner = self.carrier.survivor(sleeper.owner)?;
        let (group, frames) = match sleeper.group {
            Group::Timer(signal) => {
                let signal = &self.old.signals[signal.index()];
                if let (Signal::Timer(name), None) = (signal, self.new.signal(signal)) {
                    self.carrier.resets.insert(format!("the timer {} is gone", quoted(name)));
                }
                (Group::Timer(self.new.signal(signal)?), Frames::default())
            }
            Group::Flows(handler) => {
                let moved = self.handler(owner, handler).and_then(|handler| {
                    Some((Group::Flows(handler), self.frames(&sleeper.frames)?))
                });
                if moved.is_none() {
                    let trigger = trigger_name(self.old, handler);
                    self.carrier.resets.insert(format!("the flow from {trigger} was waiting in a graph that changed, and is dropped"));
                }
                moved?
            }
        };
        Some(Sleeper { owner, group, frames, ..*sleeper })
    }

    fn frames(&mut self, frames: &Frames) -> Option<Frames> {
        let mut moved = frames.clone();
        let mut base = 0;
        for call in &mut moved.calls {
            call.return_to =
                self.frame(call.return_to as usize, &mut moved.scalars[base..])? as u32;
            base += usize::from(call.frame);
        }
        moved.op = self.frame(frames.op, &mut moved.scalars[base..])?;
        moved.boxed = frames.boxed.iter().map(|value| self.carrier.value(value)).collect();
        Some(moved)
    }

    /// Translates one frame's references, and gives the op that it now goes on at.
    fn frame(&mut self, op: usize, registers: &mut [f64]) -> Option<usize> {
        let index = self.old.subgraph_of(op - 1);
        let old = &self.old.subgraphs[index];
        if !self.subgraphs.contains_key(&index) {
            self.subgraphs.insert(index, self.unchanged(index));
        }
        let new = self.subgraphs[&index]?;
        for (cell, _) in &old.layout.variables {
            if let Bank::Scalar(scalar @ (Scalar::Object | Scalar::Kind | Scalar::Element)) =
                cell.bank
            {
                let register = &mut registers[cell.at as usize];
                *register = self.carrier.value(&scalar.value(*register)).to_scalar();
            }
        }
        Some(op - old.ops.start + new.ops.start)
    }

    /// A graph that reads the same can still be lowered differently, if a type that it uses has changed.
    fn unchanged(&self, index: usize) -> Option<&'a Subgraph> {
        let old = &self.old.subgraphs[index];
        let was = &self.old.graphs[old.graph.index()];
        let graph = *self.graphs.get(&(was.kind, &*was.name))?;
        let first_of = |program: &Program, graph| {
            program.subgraphs.partition_point(|subgraph| subgraph.graph < graph)
        };
        let new = self
            .new
            .subgraphs
            .get(first_of(self.new, graph) + index - first_of(self.old, old.graph))?;
        let text = |program: &'a Program, subgraph: &Subgraph| {
            &*program
                .sources
                .file(program.vertex(program.sites[subgraph.ops.start]).place.span.file)
                .text
        };
        let shape = |program: &'a Program, subgraph: &Subgraph| {
            subgraph
                .ops
                .clone()
                .map(move |op| (std::mem::discriminant(&program.ops[op]), program.sites[op].vertex))
        };
        let is_same = new.graph == graph
            && (old.size, old.kept_boxed) == (new.size, new.kept_boxed)
            && old.layout.variables == new.layout.variables
            && shape(self.old, old).eq(shape(self.new, new))
            && same_logic(text(self.old, old), text(self.new, new));
        is_same.then_some(new)
    }
}

fn trigger_name(program: &Program, handler: HandlerId) -> String {
    let site = program.handlers[handler.index()].site;
    format!(
        "{} of {}",
        quoted(program.graph(site).id(site.vertex)),
        quoted(&program.graph(site).name)
    )
}
