//! The `summary` level: for each stretch of a play, how often each event was sent, and what became of the game's variables.
//!
//! The stretches grow with the play, so that an hour has only about four times as many as a minute.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Line, Observer, Sort};
use crate::base::words::grouped;
use crate::base::{STEPS_PER_SECOND, Text};
use crate::world::{Store, World};

const SHORTEST_STRETCH: u64 = 10 * STEPS_PER_SECOND as u64;

#[derive(Debug, Default)]
pub struct Summary {
    /// The first step of the stretch.
    first: u64,
    /// What was done from outside any flow: how often, and in which step last.
    notes: IndexMap<String, (u64, u64), FxBuildHasher>,
    /// By graph, node and whether it is an error: how often it has shown, and its last line.
    nodes: BTreeMap<(Text, Text, bool), (u64, Line)>,
    /// The game's variables as they were shown when the stretch began.
    variables: Option<Vec<String>>,
    /// The lines of the stretches that have ended.
    pub(super) lines: Vec<Line>,
}

fn ends_stretch(step: u64) -> bool {
    let stretch = SHORTEST_STRETCH << (step / (4 * SHORTEST_STRETCH)).max(1).ilog2();
    step > 0 && step.is_multiple_of(stretch)
}

fn shown_variables(globals: &Store, world: &World) -> Vec<String> {
    let slots = world.catalog.globals.iter().map(|(_, slot)| slot);
    slots.map(|slot| world.show(&globals.borrow(slot.bank(), slot.offset as usize))).collect()
}

fn counted(times: u64, step: u64, words: &str) -> String {
    let earlier =
        if times > 1 { format!("{} times, last ", grouped(times)) } else { String::new() };
    format!("{earlier}in step {step}{}{words}", if words.is_empty() { "" } else { ": " })
}

impl Summary {
    /// Takes in the lines of a trace of events.
    pub(super) fn add(&mut self, lines: Vec<Line>) {
        let mut lines = lines.into_iter().peekable();
        while let Some(line) = lines.next() {
            match &line.sort {
                // These are there only to say what led to other lines.
                Sort::Node { ty: "call" | "evaluate" | "create_object", .. } => {}
                Sort::Node { id, .. } | Sort::Error { id, .. } => {
                    let key =
                        (line.graph.clone(), id.clone(), matches!(line.sort, Sort::Error { .. }));
                    let times = self.nodes.get(&key).map_or(0, |(times, _)| *times);
                    self.nodes.insert(key, (times + 1, line));
                }
                Sort::Cause | Sort::Cut if lines.peek().is_none_or(|next| next.depth == 0) => {
                    let (times, step) = self.notes.entry(line.detail).or_default();
                    (*times, *step) = (*times + 1, line.step);
                }
                _ => {}
            }
        }
    }

    fn end_stretch(&mut self, world: &World, is_on: bool) {
        let line = |depth, sort, graph: &Text, detail| Line {
            step: world.step,
            depth,
            sort,
            object: String::new(),
            graph: graph.clone(),
            detail,
            change: None,
        };
        let remark = |depth, words| line(depth, Sort::Cause, &Text::default(), words);
        let notes = self.notes.drain(..);
        let mut lines = Vec::from_iter(
            notes.map(|(words, (times, step))| remark(1, counted(times, step, &words))),
        );
        for ((graph, ..), (times, last)) in std::mem::take(&mut self.nodes) {
            if lines.last().is_none_or(|it| it.graph != graph) && !graph.is_empty() {
                lines.push(line(1, Sort::Flow, &graph, String::new()));
            }
            let depth = 1 + usize::from(!graph.is_empty());
            lines.push(line(depth, last.sort, &graph, counted(times, last.step, &last.detail)));
        }
        let now = shown_variables(&world.globals, world);
        let then = self.variables.replace(now.clone());
        let then = then.unwrap_or_else(|| shown_variables(&world.catalog.start_globals, world));
        for ((name, then), now) in world.catalog.globals.names().zip(then).zip(now) {
            lines.extend(
                (is_on && then != now).then(|| remark(1, format!("${name} {then} -> {now}"))),
            );
        }
        if !lines.is_empty() {
            let first = self.first.min(world.step);
            self.lines.push(remark(0, format!("summary of steps {first}..{}", world.step)));
            self.lines.append(&mut lines);
        }
        self.first = world.step + 1;
    }
}

impl Observer<'_> {
    /// Comes after each step, and once more when the play has ended.
    pub fn summarise(&mut self, has_ended: bool) {
        let (world, is_on) = (&self.flow.state.world, self.is_tracing());
        self.tracer.fold_lines();
        if let Some(summary) =
            self.tracer.summary.as_mut().filter(|_| has_ended || ends_stretch(world.step))
        {
            summary.end_stretch(world, is_on);
        }
    }
}
