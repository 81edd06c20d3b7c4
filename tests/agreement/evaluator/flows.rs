//! The nodes that steer a flow. A flow is a future that recurses along the wires, so a wait is an `await`.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::rc::Rc;

use serde_json::Value as Json;

use super::super::case::flow_wires;
use super::Evaluator;
use super::functions::compare;
use super::reading::{Failure, Outcome, Reading};
use super::value::Value;
use super::world::{Variable, Variables, entries, graph_named, items, text};

/// One run of a trigger, or one call.
pub struct Frame {
    pub graph: usize,
    pub this: usize,
    pub locals: Variables,
    /// By node and port.
    pub outputs: BTreeMap<(String, String), Value>,
    /// The index of each loop whose body is running.
    pub passes: Vec<f64>,
    /// The functions that led here.
    pub callers: Vec<usize>,
}

/// Why the nodes that are left are skipped.
pub enum Exit {
    Break,
    Return(BTreeMap<String, Value>),
    Failure(Failure),
}

impl From<Failure> for Exit {
    fn from(failure: Failure) -> Self {
        Exit::Failure(failure)
    }
}

impl Frame {
    pub fn give(&mut self, node: &str, port: &str, value: Value) {
        self.outputs.insert((node.into(), port.into()), value);
    }

    fn given(&self, node: &str, port: &str) -> Option<Value> {
        self.outputs.get(&(node.into(), port.into())).cloned()
    }
}

impl Evaluator {
    pub fn frame(&self, graph: usize, this: usize) -> Frame {
        let locals = self.world.borrow().declare(&self.case.graphs[graph]["locals"], "");
        Frame {
            graph,
            this,
            locals,
            outputs: BTreeMap::new(),
            passes: Vec::new(),
            callers: Vec::new(),
        }
    }

    /// The type of a flow node's output; nothing for a data node. A node's `note` says what would need inferring.
    pub fn output_type<'a>(&'a self, node: &'a Json, port: &str) -> Option<&'a str> {
        Some(match text(&node["type"]) {
            "repeat" | "while" | "for_each" if port == "index" => "number",
            "add_row" | "do_n" => "number",
            "create_object" => "object",
            "store_value" | "for_each" => text(&node["note"]),
            "on_event" => text(&self.case.game["events"][text(&node["event"])][port]),
            "call" => text(
                &self.case.graphs[graph_named(&self.case, "function", &node["function"])]["outputs"]
                    [port],
            ),
            _ => return None,
        })
    }

    pub fn follow<'a>(
        self: &'a Rc<Self>,
        frame: &'a mut Frame,
        wire: &'a Json,
    ) -> Pin<Box<dyn Future<Output = Result<(), Exit>> + 'a>> {
        Box::pin(async move {
            let mut wire = wire;
            while let Some(id) = wire.as_str().filter(|_| !self.has_given_up()) {
                let node = &self.case.graphs[frame.graph]["nodes"][id];
                self.note_entry(frame.graph, id, wire);
                self.run(frame, wire, node).await?;
                wire = &node["next"];
            }
            Ok(())
        })
    }

    async fn run(self: &Rc<Self>, frame: &mut Frame, wire: &Json, node: &Json) -> Result<(), Exit> {
        let id = text(wire);
        self.note(text(&node["type"]));
        self.note("any action");
        self.spend(4);
        let mut reading = Reading::new(self, frame, id);
        match text(&node["type"]) {
            "if" => {
                let (a, b) = (reading.port("a", "any")?, reading.port("b", "any")?);
                let holds = reading
                    .or_fail(compare(&a, node["compare"].as_str().unwrap_or("=="), &b), "type")?;
                self.follow(frame, &node[holds.to_string()]).await?;
            }
            "branch" => {
                let holds = reading.port("condition", "boolean")?.is_true();
                self.follow(frame, &node[holds.to_string()]).await?;
            }
            "switch" => {
                let value = reading.port("value", "any")?;
                let case = node["cases"].get(self.world.borrow().print(&value));
                self.note(if case.is_some() { "a case" } else { "no case" });
                self.follow(frame, case.unwrap_or(&node["default"])).await?;
            }
            "do_once" | "do_n" | "flip_flop" | "wait_for_all" => {
                let exit = self.pass_gate(reading, wire, node)?;
                self.note(&format!("gate: {exit}"));
                self.follow(frame, &node[exit]).await?;
            }
            "sequence" => {
                for step in items(&node["steps"]) {
                    self.follow(frame, step).await?;
                }
            }
            "repeat" | "while" | "for_each" => self.run_loop(frame, id, node).await?,
            "break" => return Err(Exit::Break),
            "return" => {
                let types = &self.case.graphs[reading.frame.graph]["outputs"];
                return Err(Exit::Return(reading.by_name(&node["values"], types)?));
            }
            "call" => {
                let graph = graph_named(&self.case, "function", &node["function"]);
                let args = reading.by_name(&node["args"], &self.case.graphs[graph]["inputs"])?;
                for (port, value) in self.call(frame, graph, args).await? {
                    frame.give(id, &port, value);
                }
            }
            "wait" => {
                let countdown = self.countdown(reading.number("seconds")?, 1.0);
                self.note_wait(frame);
                self.sleep(countdown, self.new_turn()).await;
            }
            "wait_until" => {
                let turn = self.new_turn();
                while !Reading::new(self, frame, id).port("condition", "boolean")?.is_true() {
                    self.note_wait(frame);
                    self.sleep(self.countdown(0.0, 1.0), turn).await;
                }
            }
            _ => self.act(reading, id, node)?,
        }
        Ok(())
    }

    /// Gives the exit that it takes.
    fn pass_gate(&self, mut reading: Reading, wire: &Json, node: &Json) -> Outcome<&'static str> {
        let times = if node["type"] == "do_n" { reading.number("times")?.floor() } else { 1.0 };
        let (frame, id, mut world) = (reading.frame, text(wire), self.world.borrow_mut());
        let (passes, arrived) =
            world.objects[frame.this].gates.entry((frame.graph, id.into())).or_default();
        frame.give(id, "index", Value::Number(*passes));
        Ok(match text(&node["type"]) {
            "wait_for_all" => {
                let mut nodes = self.case.graphs[frame.graph]["nodes"].clone();
                let wires = nodes.as_object_mut().unwrap().values_mut().flat_map(flow_wires);
                arrived.insert(std::ptr::from_ref(wire).addr());
                if arrived.len() < wires.filter(|other| **other == *wire).count() {
                    return Ok("waiting");
                }
                arrived.clear();
                "done"
            }
            "flip_flop" => {
                *passes += 1.0;
                if *passes % 2.0 == 1.0 { "a" } else { "b" }
            }
            _ if *passes < times => {
                *passes += 1.0;
                "first"
            }
            _ => "later",
        })
    }

    fn note_wait(&self, frame: &Frame) {
        self.note(if frame.passes.is_empty() { "wait outside a loop" } else { "wait in a loop" });
        self.note(if frame.callers.is_empty() { "wait outside a call" } else { "wait in a call" });
    }

    async fn run_loop(
        self: &Rc<Self>,
        frame: &mut Frame,
        id: &str,
        node: &Json,
    ) -> Result<(), Exit> {
        let mut reading = Reading::new(self, frame, id);
        let (times, list) = match text(&node["type"]) {
            "repeat" => (reading.number("times")?.floor(), Vec::new()),
            "while" => (f64::INFINITY, Vec::new()),
            _ => match reading.port("list", "list<any>")? {
                Value::List(list) => (list.len() as f64, list),
                _ => unreachable!(),
            },
        };
        let mut index = 0.0;
        while index < times && !self.has_given_up() {
            if node["type"] == "while" {
                let last = frame.given(id, "index").unwrap_or(Value::Number(0.0));
                frame.give(id, "index", Value::Number(index));
                if !Reading::new(self, frame, id).port("condition", "boolean")?.is_true() {
                    frame.give(id, "index", last);
                    break;
                }
            }
            self.spend(1);
            frame.give(id, "index", Value::Number(index));
            if let Some(item) = list.get(index as usize) {
                frame.give(id, "item", item.clone());
            }
            frame.passes.push(index);
            let ended = self.follow(frame, &node["body"]).await;
            frame.passes.pop();
            match ended {
                Err(Exit::Break) => break,
                other => other?,
            }
            index += 1.0;
        }
        Ok(())
    }

    /// Gives the Function's outputs.
    pub async fn call(
        self: &Rc<Self>,
        frame: &Frame,
        graph: usize,
        args: BTreeMap<String, Value>,
    ) -> Outcome<BTreeMap<String, Value>> {
        let (function, mut callee) = (&self.case.graphs[graph], self.frame(graph, frame.this));
        for (name, value) in args {
            callee.locals.insert(
                name.clone(),
                Variable { ty: text(&function["inputs"][name]).into(), value },
            );
        }
        callee.callers = [&frame.callers[..], &[frame.graph]].concat();
        if callee.callers.contains(&graph) {
            self.note("recursion");
        }
        self.spend(callee.callers.len() * 4);
        let start =
            function["nodes"].as_object().unwrap().values().find(|node| node["type"] == "flow_in");
        let empty = |(name, ty): (&str, &Json)| (name.into(), self.world.borrow().empty(text(ty)));
        match self.follow(&mut callee, &start.unwrap()["next"]).await {
            Err(Exit::Failure(failure)) => Err(failure),
            Err(Exit::Return(outputs)) => Ok(outputs),
            _ => Ok(entries(&function["outputs"]).into_iter().map(empty).collect()),
        }
    }
}
