//! The graph language as the manual tells it, done in the plainest way: it walks the JSON, parses an
//! expression each time it is read, and copies every value. It uses nothing of the engine.
//!
//! It knows the nodes that the generator uses, and has no limits: it gives up on a step that does too much.

mod actions;
mod assignment;
mod flows;
mod functions;
pub mod parser;
mod reading;
mod searches;
mod time;
mod triggers;
mod value;
mod world;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::Value as Json;

use super::case::{Case, Sight};
use time::Sleeper;
use world::{Countdown, Variables, World};

/// About how many nodes and items one step may go through.
const MOST_EFFORT: usize = 6000;

pub struct Evaluation {
    /// From step 0, up to the last or to one that did too much.
    pub sights: Vec<Sight>,
    /// How often each node ran, and each rule of the language came into play.
    pub reached: BTreeMap<String, u64>,
}

pub struct Evaluator {
    case: Case,
    /// By graph.
    triggers: Vec<Vec<String>>,
    world: RefCell<World>,
    sleepers: RefCell<Vec<Sleeper>>,
    turns: Cell<u64>,
    /// What the flow that has just stopped waits for, and its turn.
    asked_wait: Cell<Option<(Countdown, u64)>>,
    depth: Cell<usize>,
    effort: Cell<usize>,
    sight: RefCell<Sight>,
    reached: RefCell<BTreeMap<String, u64>>,
    /// The wire that each action was first entered by, as an address in `case`.
    first_wires: RefCell<BTreeMap<(usize, String), *const Json>>,
}

pub fn evaluate(case: &Case) -> Evaluation {
    // It recurses wherever the game does, and a test's own stack is small.
    let roomy = std::thread::Builder::new().stack_size(256 << 20);
    let ended =
        std::thread::scope(|scope| roomy.spawn_scoped(scope, || play(case)).unwrap().join());
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn play(case: &Case) -> Evaluation {
    let evaluator = Rc::new(Evaluator {
        case: case.clone(),
        triggers: case.graphs.iter().map(triggers::triggers_of).collect(),
        world: RefCell::new(World::new(case)),
        sleepers: RefCell::default(),
        turns: Cell::new(0),
        asked_wait: Cell::new(None),
        depth: Cell::new(0),
        effort: Cell::new(0),
        sight: RefCell::default(),
        reached: RefCell::default(),
        first_wires: RefCell::default(),
    });
    let (mut sights, mut held, mut steps) = (Vec::new(), BTreeSet::new(), case.keys.iter());
    evaluator.announce(&Vec::from_iter(0..world::items(&case.game["scene"]).len()), "on_start");
    while !evaluator.has_given_up() {
        sights.push(evaluator.end_step());
        let Some(keys) = steps.next() else { break };
        evaluator.step(keys, &mut held);
    }
    // Waiting flows hold the evaluator.
    evaluator.sleepers.take();
    Evaluation { sights, reached: evaluator.reached.take() }
}

impl Evaluator {
    fn step<'a>(self: &Rc<Self>, keys: &'a [String], held: &mut BTreeSet<&'a str>) {
        self.count_down_cooldowns(1.0);
        for key in keys {
            let when =
                if held.remove(&**key) || !held.insert(key) { "released" } else { "pressed" };
            let hears = |trigger: &Json| {
                trigger["key"] == **key && trigger["when"].as_str().unwrap_or("pressed") == when
            };
            self.fire(&self.in_play(), "on_key", &hears, &BTreeMap::new());
        }
        // The step counts for those that are in play after its inputs.
        self.count_down_cooldowns(-1.0);
        self.settle();
        self.count_down_cooldowns(1.0);
        self.count_down_sleepers();
        self.wake();
        self.announce(&self.in_play(), "on_step");
        self.announce(&self.in_play(), "on_end_step");
    }

    /// Takes objects out of play, and back in.
    fn settle(&self) {
        for object in &mut self.world.borrow_mut().objects {
            if object.is_in_play != object.is_active() {
                object.is_in_play = object.is_active();
                self.note(if object.is_in_play { "back in play" } else { "out of play" });
            }
        }
    }

    fn end_step(&self) -> Sight {
        self.settle();
        self.effort.set(0);
        // From here on, what was destroyed is gone.
        self.world.borrow_mut().step += 1;
        let mut sight = self.sight.borrow_mut();
        Sight {
            log: std::mem::take(&mut sight.log),
            errors: sight.errors.clone(),
            variables: self.variables(),
        }
    }

    fn variables(&self) -> BTreeMap<String, String> {
        let world = self.world.borrow();
        let mut printed = BTreeMap::from([("state".into(), world.state.clone())]);
        let mut add = |prefix: &str, variables: &Variables| {
            printed.extend(
                variables
                    .iter()
                    .map(|(name, it)| (format!("{prefix}{name}"), world.print(&it.value))),
            );
        };
        add("$", &world.globals);
        for object in world.objects.iter().filter(|object| object.destroyed_in.is_none()) {
            add(&format!("{}.", object.name), &object.variables);
            add(&format!("{}.", object.name), &world.shared[&object.kind]);
        }
        for (table, rows) in &world.tables {
            rows.iter()
                .enumerate()
                .for_each(|(at, row)| add(&format!("{table}[{at}]."), &row.cells));
        }
        printed
    }

    fn spend(&self, effort: usize) {
        self.effort.set(self.effort.get() + effort);
    }

    fn has_given_up(&self) -> bool {
        self.effort.get() > MOST_EFFORT
    }

    fn note(&self, what: &str) {
        *self.reached.borrow_mut().entry(what.into()).or_default() += 1;
    }

    fn note_entry(&self, graph: usize, id: &str, wire: &Json) {
        if !std::ptr::eq(
            *self.first_wires.borrow_mut().entry((graph, id.into())).or_insert(wire),
            wire,
        ) {
            self.note("tail entered by a second wire");
        }
    }
}
