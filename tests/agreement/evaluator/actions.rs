//! The actions that neither steer their flow nor suspend it.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::super::case::PROPERTIES;
use super::Evaluator;
use super::reading::{Outcome, Reading};
use super::time::What;
use super::value::Value;
use super::world::{entries, text};

impl Evaluator {
    pub fn act(self: &Rc<Self>, mut reading: Reading, id: &str, node: &Json) -> Outcome {
        let (graph, this) = (reading.frame.graph, reading.frame.this);
        let target = |reading: &mut Reading| {
            let target = reading.port("target", "object")?;
            Ok(self.world.borrow().existing(&target))
        };
        match text(&node["type"]) {
            "set_variable" => reading.assign(node)?,
            "log" => {
                let value = reading.port("value", "any")?;
                self.sight.borrow_mut().log.push(self.world.borrow().print(&value));
            }
            "store_value" => {
                let value = reading.port("value", "any")?;
                reading.frame.give(id, "value", value);
            }
            sort @ ("send_event" | "broadcast") => {
                let audience = if sort == "broadcast" {
                    self.in_play()
                } else {
                    Vec::from_iter(target(&mut reading)?)
                };
                let values = reading
                    .by_name(&node["args"], &self.case.game["events"][text(&node["event"])])?;
                self.fire(
                    &audience,
                    "on_event",
                    &|trigger| trigger["event"] == node["event"],
                    &values,
                );
            }
            "set_state" => {
                let state = text(&node["state"]);
                if std::mem::replace(&mut self.world.borrow_mut().state, state.into()) != state {
                    self.announce(&self.in_play(), "on_state_changed");
                }
            }
            "set_mode" => {
                let modes = &mut self.world.borrow_mut().objects[this].modes;
                modes.insert((graph, text(&node["trigger"]).into()), text(&node["mode"]).into());
            }
            "stop_flows" => {
                self.drop_sleepers(this, &What::Flow(graph, text(&node["trigger"]).into()))
            }
            "create_object" => self.create(reading, id, node)?,
            "destroy_object" => {
                if let Some(object) = target(&mut reading)? {
                    let mut world = self.world.borrow_mut();
                    world.objects[object].destroyed_in = Some(world.step);
                    self.sleepers.borrow_mut().retain(|sleeper| sleeper.owner != object);
                }
            }
            "start_timer" => {
                let countdown = self.countdown(reading.number("seconds")?, 1.0);
                let repeats = reading.port("repeat", "boolean")?.is_true();
                if let Some(object) = target(&mut reading)? {
                    self.start_timer(object, text(&node["timer"]), countdown, repeats);
                }
            }
            "stop_timer" => {
                if let Some(object) = target(&mut reading)? {
                    self.drop_sleepers(object, &What::Timer(text(&node["timer"]).into()));
                }
            }
            "start_cooldown" => {
                let countdown = self.countdown(reading.number("seconds")?, 0.0);
                if let Some(object) = target(&mut reading)? {
                    self.world.borrow_mut().objects[object]
                        .cooldowns
                        .insert(text(&node["key"]).into(), countdown);
                }
            }
            "set_data" => {
                let (table, column) = (text(&node["table"]), text(&node["column"]));
                let row = reading.port("row", "any")?;
                let value = reading
                    .port("value", text(&self.case.game["tables"][table]["columns"][column]))?;
                reading.or_fail(self.world.borrow_mut().cell(table, &row, column), "data")?.value =
                    value;
            }
            "add_row" => {
                let (table, mut world) = (text(&node["table"]), self.world.borrow_mut());
                let row = world.row(
                    &self.case.game["tables"][table]["columns"],
                    &json!({ "name": node["row"] }),
                );
                let rows = world.tables.get_mut(table).unwrap();
                let is_free = row.name.is_none() || rows.iter().all(|other| other.name != row.name);
                reading.or_fail(is_free.then_some(()), "add_row")?;
                reading.frame.give(id, "value", Value::Number(rows.len() as f64));
                rows.push(row);
            }
            "remove_row" => {
                let (table, row) = (text(&node["table"]), reading.port("row", "any")?);
                let mut world = self.world.borrow_mut();
                let at = reading.or_fail(world.row_position(table, &row), "data")?;
                world.tables.get_mut(table).unwrap().remove(at);
            }
            "reset_gate" => {
                self.world.borrow_mut().objects[this]
                    .gates
                    .remove(&(graph, text(&node["gate"]).into()));
            }
            other => panic!("the evaluator has no `{other}`"),
        }
        Ok(())
    }

    fn create(self: &Rc<Self>, mut reading: Reading, id: &str, node: &Json) -> Outcome {
        let kind = reading.port("object", "kind")?;
        let mut starts = Vec::new();
        for (name, input) in entries(&node["instance"]) {
            starts.push((name, reading.input(input, self.declared_type(name))?));
        }
        let kind = reading.or_fail(
            if let Value::Kind(kind) = kind { Some(kind) } else { None },
            "create_object",
        )?;
        let mut object = self.world.borrow().new_object(&self.case, &kind);
        for (name, value) in starts {
            reading.or_fail(object.variables.get_mut(name), "create_object")?.value = value;
        }
        object.is_in_play = object.is_active();
        let made = self.world.borrow().objects.len();
        self.world.borrow_mut().objects.push(object);
        self.spend(20 * made);
        self.announce(&[made], "on_start");
        reading.frame.give(id, "value", Value::Object(made));
        Ok(())
    }

    /// Of a name in `instance`, on which all declarations agree.
    fn declared_type(&self, name: &str) -> &str {
        match name.split_once('.') {
            Some(("transform", property)) => {
                PROPERTIES.iter().find(|it| it.0 == property).unwrap().1
            }
            Some((structure, field)) => {
                text(&self.case.game["structures"][structure][field]["type"])
            }
            None => self
                .case
                .graphs
                .iter()
                .find_map(|graph| graph["instance"][name]["type"].as_str())
                .unwrap(),
        }
    }
}
