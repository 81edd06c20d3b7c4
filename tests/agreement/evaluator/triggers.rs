//! Who hears what, in which order, and whether a trigger then fires.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value as Json;

use super::Evaluator;
use super::time::What;
use super::value::Value;
use super::world::{components, entries, items, text};

impl Evaluator {
    pub fn in_play(&self) -> Vec<usize> {
        let objects = &self.world.borrow().objects;
        (0..objects.len()).filter(|&at| objects[at].is_in_play).collect()
    }

    pub fn announce(self: &Rc<Self>, audience: &[usize], sort: &str) {
        self.fire(audience, sort, &|_| true, &BTreeMap::new());
    }

    pub fn fire(
        self: &Rc<Self>,
        audience: &[usize],
        sort: &str,
        hears: &dyn Fn(&Json) -> bool,
        values: &BTreeMap<String, Value>,
    ) {
        let state_before = self.world.borrow().state.clone();
        for &object in audience {
            let kind = self.world.borrow().objects[object].kind.clone();
            for graph in components(&self.case, &kind) {
                let heard = self.triggers[graph]
                    .iter()
                    .map(|id| (id, &self.case.graphs[graph]["nodes"][id]));
                for (id, trigger) in heard.filter(|(_, node)| node["type"] == sort && hears(node)) {
                    let state = if sort == "on_key" {
                        state_before.clone()
                    } else {
                        self.world.borrow().state.clone()
                    };
                    if let Some(wire) = self.wire_to_follow(object, graph, id, trigger, &state) {
                        self.note(sort);
                        self.start_flow(object, graph, id, wire, values);
                    }
                }
            }
        }
    }

    fn start_flow(
        self: &Rc<Self>,
        object: usize,
        graph: usize,
        id: &str,
        wire: String,
        values: &BTreeMap<String, Value>,
    ) {
        let (evaluator, mut frame) = (Rc::clone(self), self.frame(graph, object));
        for (port, value) in values {
            self.note("event's value");
            frame.give(id, port, value.clone());
        }
        let depth = self.depth.replace(self.depth.get() + 1);
        self.spend(depth * 8);
        self.resume(
            object,
            What::Flow(graph, id.into()),
            Box::pin(async move {
                evaluator
                    .follow(
                        &mut frame,
                        evaluator.case.graphs[graph].pointer(&wire).unwrap_or(&Json::Null),
                    )
                    .await
            }),
        );
        self.depth.set(depth);
    }

    /// Gives the wire as a JSON pointer into its graph.
    fn wire_to_follow(
        &self,
        object: usize,
        graph: usize,
        id: &str,
        trigger: &Json,
        state: &str,
    ) -> Option<String> {
        let world = self.world.borrow();
        let held_back = |by: &str| {
            self.note(&format!("held back by {by}"));
            None
        };
        world.existing(&Value::Object(object))?;
        if !world.step.is_multiple_of(trigger["every"].as_u64().unwrap_or(1)) {
            return held_back("every");
        }
        if trigger["during"].is_array()
            && !items(&trigger["during"]).iter().any(|during| during == state)
        {
            return held_back("during");
        }
        let set_mode = world.objects[object].modes.get(&(graph, id.into())).map(|mode| &**mode);
        let wire = match set_mode.or(trigger["mode"].as_str()) {
            Some(mode) if trigger["modes"][mode].is_null() => return held_back("a null mode"),
            Some(mode) => format!("/nodes/{id}/modes/{mode}"),
            None => format!("/nodes/{id}/next"),
        };
        if set_mode.is_some_and(|mode| trigger["mode"] != mode) {
            self.note("changed mode");
        }
        let what = What::Flow(graph, id.into());
        if self.has_sleepers(object, &what) {
            let usual = if let "on_step" | "on_end_step" = text(&trigger["type"]) {
                "skip"
            } else {
                "parallel"
            };
            let overlap = trigger["overlap"].as_str().unwrap_or(usual);
            self.note(&format!("overlap: {overlap}"));
            match overlap {
                "skip" => return None,
                "restart" => self.drop_sleepers(object, &what),
                _ => {}
            }
        }
        if !trigger["order"].is_null() {
            self.note("order");
        }
        Some(wire)
    }
}

/// The ids of a graph's triggers, in the order they fire together.
pub fn triggers_of(graph: &Json) -> Vec<String> {
    let mut triggers = Vec::from_iter(entries(&graph["nodes"]));
    triggers.retain(|(_, node)| text(&node["type"]).starts_with("on_"));
    triggers.sort_by_key(|(id, node)| (node["order"].as_i64().unwrap_or(0), *id));
    triggers.into_iter().map(|(id, _)| id.into()).collect()
}
