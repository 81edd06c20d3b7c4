//! The actions that neither branch nor loop.

use serde_json::{Value as Json, json};

use super::declarations::{COLUMNS, FIELDS, entry_types, has_port_literals, item_type};
use super::{Builder, MODES, Named, STATES, Scope, TIMERS, Type};

const ACTIONS: &[(usize, &str)] = &[
    (34, "set_variable"),
    (7, "share"),
    (20, "log"),
    (5, "store_value"),
    (11, "call"),
    (5, "send_event"),
    (3, "broadcast"),
    (3, "create_object"),
    (2, "destroy_object"),
    (3, "set_state"),
    (5, "set_mode"),
    (1, "stop_flows"),
    (8, "wait"),
    (2, "wait_until"),
    (4, "start_timer"),
    (1, "stop_timer"),
    (2, "start_cooldown"),
    (3, "set_data"),
    (2, "add_row"),
    (1, "remove_row"),
    (2, "reset_gate"),
    (9, "set_part"),
    (2, "set_used"),
    (3, "through_any"),
    (4, "call_pure"),
    (5, "show"),
    (3, "activate"),
    (2, "add"),
    (3, "move"),
    (2, "search"),
];

const PURE_ACTIONS: &[(usize, &str)] = &[(6, "set_local"), (1, "store_value"), (1, "call_pure")];

impl Builder<'_> {
    pub(super) fn action(&mut self, id: &str, scope: &mut Scope) -> Json {
        let sort = self.dice.weighted(if self.is_pure { PURE_ACTIONS } else { ACTIONS });
        match sort {
            "set_variable" => self.assignment(scope),
            "set_part" => {
                let whole = self.root(|ty| !has_port_literals(ty)).unwrap();
                let (variable, ty) = self.any_part(scope, whole);
                self.assignment_to(scope, variable, ty)
            }
            "set_used" if self.variables.iter().any(|it| it.0 == "self.health") => {
                self.assignment_to(scope, "self.health".into(), "health")
            }
            "through_any" => self.through_any(scope),
            "call_pure" if let Some(node) = self.pure_call_node(id, scope) => node,
            "set_local" | "call_pure" => {
                let whole = self.dice.pick(&self.variables);
                let (variable, ty) =
                    if self.dice.percent(60) { self.any_part(scope, whole) } else { whole };
                self.assignment_to(scope, variable, ty)
            }
            "show" => {
                let ty = self.dice.pick(&[
                    "boolean",
                    "text",
                    "list<number>",
                    "list<text>",
                    "Item",
                    "Pack",
                ]);
                let node = self.dice.percent(35).then(|| self.keyed_node(scope, ty, 2)).flatten();
                let value = match node {
                    Some(node) => json!({ "from": self.add(node) }),
                    None => json!({ "expr": self.chosen(scope, ty, 1) }),
                };
                json!({ "type": "log", "value": value })
            }
            "reset_gate" if !self.gates.is_empty() => {
                json!({ "type": sort, "gate": self.dice.pick(&self.gates) })
            }
            "remove_row" => {
                let row = self.dice.pick(&["'mid'", "1", "3", "random(2, 4)"]);
                let remove =
                    self.add(json!({ "type": sort, "table": "Stock", "row": { "expr": row } }));
                let condition = format!("dataCount('Stock') > 2 && has_row('Stock', {row})");
                json!({ "type": "branch", "condition": { "expr": condition }, "true": remove })
            }
            "share" => self.sharing(scope),
            "call" | "send_event" | "broadcast" | "create_object" | "set_state" | "wait"
            | "wait_until"
                if self.is_leaf =>
            {
                self.assignment(scope)
            }
            "call" | "send_event" | "broadcast" | "create_object" | "set_state" => {
                let inner = self.new_id();
                let node = self.nesting(sort, &inner, scope);
                self.put(&inner, node);
                json!({ "type": "if", "a": { "expr": "$fuel" }, "compare": ">", "b": 0, "true": self.burn_fuel(&inner) })
            }
            "store_value" => {
                let ty = self.any_type();
                let node = json!({ "type": sort, "value": self.computed(scope, ty), "note": ty });
                scope.outputs.push((format!("{id}.value"), ty));
                node
            }
            "destroy_object" => {
                // Mostly an object that a graph has made, or else the game would soon be over.
                let made = self.dice.pick_if(&scope.outputs, |(_, ty)| *ty == "object");
                let target =
                    made.map_or_else(|| self.operand(scope, "object", 1), |(name, _)| name);
                let destroy = self.add(json!({ "type": sort, "target": { "expr": target } }));
                json!({ "type": "if", "a": { "expr": "length(objects_of())" }, "compare": ">", "b": 3, "true": destroy })
            }
            "set_mode"
                if let Some((trigger, _)) =
                    self.dice.pick_if(&self.triggers, |(_, has_modes)| *has_modes) =>
            {
                json!({ "type": sort, "trigger": trigger, "mode": self.dice.pick(&MODES) })
            }
            "stop_flows" if !self.triggers.is_empty() => {
                json!({ "type": sort, "trigger": self.dice.pick(&self.triggers).0 })
            }
            "wait" => json!({ "type": sort, "seconds": self.seconds(scope) }),
            "wait_until" => {
                let condition = format!("{} || step() % 4 == 0", self.operand(scope, "boolean", 1));
                let condition = if self.dice.percent(50) {
                    json!({ "expr": condition })
                } else {
                    self.computed(scope, "boolean")
                };
                json!({ "type": sort, "condition": condition })
            }
            "start_timer" => json!({
                "type": sort,
                "timer": self.dice.pick(&TIMERS),
                "seconds": self.seconds(scope),
                "repeat": self.optional(scope, "boolean"),
                "target": self.optional(scope, "object"),
            }),
            "stop_timer" => {
                json!({ "type": sort, "timer": self.dice.pick(&TIMERS), "target": self.optional(scope, "object") })
            }
            "start_cooldown" => {
                json!({ "type": sort, "key": "rest", "seconds": self.seconds(scope), "target": self.optional(scope, "object") })
            }
            "set_data" => {
                let ((column, ty), row) = (self.dice.pick(COLUMNS), self.row(scope));
                json!({ "type": sort, "table": "Stock", "row": { "expr": row }, "column": column, "value": self.input(scope, ty) })
            }
            "add_row" => {
                let node =
                    json!({ "type": sort, "table": "Stock", "row": self.dares().then_some("new") });
                scope.outputs.push((format!("{id}.value"), "number"));
                node
            }
            "activate" => {
                let variable = format!("{}.transform.active", self.owner(scope, 1));
                let value = self
                    .dice
                    .pick(&["step() % 2 == 0", "step() % 3 > 0", &format!("!{variable}")])
                    .to_string();
                json!({ "type": "set_variable", "variable": variable, "value": { "expr": value } })
            }
            "add" => {
                json!({ "type": "set_variable", "variable": self.near_number(), "op": "+=", "value": { "expr": self.near_number() } })
            }
            "move" => {
                let variable = format!(
                    "{}.transform.position.{}",
                    self.owner(scope, 1),
                    self.dice.pick(&['x', 'y'])
                );
                let by = self.dice.pick(&["random(-3, 3)", "random(-90, 90)", "1"]);
                json!({ "type": "set_variable", "variable": variable, "op": "+=", "value": { "expr": by } })
            }
            "search" => {
                let near = format!(
                    "objects_near(self.transform.position, {})",
                    self.dice.pick(&[0.3, 3.3, 300.3])
                );
                json!({ "type": "log", "value": { "expr": self.dice.pick(&["overlapping()", &near]) } })
            }
            _ => {
                let ty = self.any_type();
                json!({ "type": "log", "value": self.computed(scope, ty) })
            }
        }
    }

    /// An action that runs other flows.
    fn nesting(&mut self, sort: &str, id: &str, scope: &mut Scope) -> Json {
        match sort {
            "call" => {
                let function =
                    &self.declared.functions[self.dice.below(self.declared.functions.len())];
                let args = self.inputs_by_name(scope, &function.inputs, 100);
                scope.outputs.extend(
                    function.outputs.iter().map(|(name, ty)| (format!("{id}.{name}"), *ty)),
                );
                json!({ "type": sort, "function": function.name, "args": args })
            }
            "create_object" => {
                let fields = FIELDS.iter().filter(|(name, _)| !name.starts_with('@'));
                let mut fields: Vec<Named> = fields.map(|&(name, ty)| (name.into(), ty)).collect();
                fields.extend([
                    ("transform.position".into(), "vector"),
                    ("transform.active".into(), "boolean"),
                ]);
                // The first kind has every variable, and a kind that is named must have those that are given.
                let (object, share) = match self.dice.below(3) {
                    0 => (json!("Ant"), 25),
                    1 => (self.untyped(scope, "kind"), 10),
                    _ => (json!(self.dice.pick(&["Bee", "Cat"])), 0),
                };
                let instance = self.inputs_by_name(scope, &fields, share);
                scope.outputs.push((format!("{id}.value"), "object"));
                json!({ "type": sort, "object": object, "instance": instance })
            }
            "set_state" => json!({ "type": sort, "state": self.dice.pick(&STATES) }),
            _ => {
                let (event, values) = self.dice.pick(&self.declared.events);
                let target =
                    if sort == "send_event" { self.optional(scope, "object") } else { Json::Null };
                json!({ "type": sort, "event": event, "target": target, "args": self.inputs_by_name(scope, &values, 85) })
            }
        }
    }

    fn assignment(&mut self, scope: &mut Scope) -> Json {
        let ty = self.any_type();
        let variable = self.place(scope, ty, 2, true);
        self.assignment_to(scope, variable, ty)
    }

    fn assignment_to(&mut self, scope: &mut Scope, variable: String, ty: Type) -> Json {
        let op = match ty {
            "number" | "vector" => self.dice.pick(&["=", "=", "+=", "+=", "+=", "-=", "*=", "/="]),
            _ => "=",
        };
        // A new value that is made from the old one is what the optimiser changes in place.
        let value = match (ty, item_type(ty)) {
            _ if op == "/=" && !self.dares() => json!(self.dice.pick(&[2, 3, -4])),
            // Two variables then hold one list, until either is changed.
            (_, Some(_)) if self.dice.percent(25) => {
                json!({ "expr": self.place(scope, ty, 0, false) })
            }
            (_, Some(_)) | ("text", _) if self.dice.percent(60) => {
                self.update(scope, &variable, ty)
            }
            _ if entry_types(ty).is_some() && self.dice.percent(60) => {
                self.update(scope, &variable, ty)
            }
            ("number", _) if op == "=" && self.dice.percent(40) => {
                let (other, op) =
                    (self.operand(scope, ty, 1), self.dice.pick(&['+', '+', '-', '*']));
                json!({ "expr": if self.dice.percent(70) { format!("{variable} {op} {other}") } else { format!("{other} {op} {variable}") } })
            }
            ("number", _) if self.dice.percent(30) => {
                json!({ "expr": self.place(scope, ty, 0, false) })
            }
            _ if op == "=" => self.input(scope, ty),
            _ => self.untyped(scope, ty),
        };
        json!({ "type": "set_variable", "variable": variable, "op": op, "value": value })
    }

    fn seconds(&mut self, scope: &mut Scope) -> Json {
        match self.dice.percent(80) {
            true => json!(self.dice.pick(&[0.0, 0.01, 1.0 / 60.0, 0.02, 0.05, 0.05, 0.07])),
            false => json!({ "expr": format!("{} % 4 / 60", self.operand(scope, "number", 1)) }),
        }
    }
}
