//! Whole components and functions, with their triggers.

use serde_json::{Value as Json, json};

use super::declarations::{Component, Function, some_typed, types, variables};
use super::places::member;
use super::{Builder, KEYS, MODES, STATES, Scope, TIMERS};

/// Fills `$fuel`.
pub fn fuel() -> Json {
    json!({ "format": 1, "component": "Fuel", "nodes": {
        "tick": { "type": "on_step", "next": "fill" },
        "fill": { "type": "set_variable", "variable": "$fuel", "value": 10 },
    } })
}

impl<'a> Builder<'a> {
    pub(super) fn component(mut self, Component { name, fields }: &Component) -> Json {
        let locals = self.locals();
        self.variables.extend(fields.iter().map(|(field, ty)| (member("self", field), *ty)));
        let has_structure = fields.iter().any(|(field, _)| field.contains('.'));
        self.variables.extend(has_structure.then(|| ("self.health".into(), "health")));
        for _ in 0..self.dice.between(3, 4) {
            let trigger = (self.new_id(), self.dice.percent(25));
            self.triggers.push(trigger);
        }
        for (at, (id, has_modes)) in self.triggers.clone().into_iter().enumerate() {
            self.trigger(&id, has_modes, at == 0);
        }
        let own = fields.iter().filter(|(field, _)| !field.contains(['@', '.']));
        let mut component = json!({
            "format": 1,
            "component": name,
            "uses": Vec::from_iter(has_structure.then_some("health")),
            "shared": variables(self.dice, fields.iter().filter(|(field, _)| field.starts_with('@'))),
            "instance": variables(self.dice, own),
            "locals": locals,
            "nodes": self.nodes,
        });
        if self.dice.percent(30) {
            component["random"] = json!(self.dice.pick(&["sparks", "loot"]));
        }
        component
    }

    pub(super) fn function(mut self, Function { name, inputs, outputs, .. }: &'a Function) -> Json {
        let locals = self.locals();
        self.variables.extend(inputs.iter().cloned());
        self.outputs = Some(outputs);
        let mut scope = Scope::default();
        self.is_leaf = self.dice.percent(50);
        if self.is_leaf && self.dice.percent(70) {
            self.callees = &[];
        }
        let body =
            if self.is_leaf { self.flow(&mut scope, 2, 1) } else { self.flow(&mut scope, 4, 2) };
        let last = self.dice.percent(85).then(|| {
            let node = self.return_node(&mut scope);
            self.add(node)
        });
        let whole = self.add(json!({ "type": "sequence", "steps": [body], "next": last }));
        self.add(json!({ "type": "flow_in", "next": whole }));
        json!({
            "format": 1,
            "function": name,
            "inputs": types(inputs),
            "outputs": types(outputs),
            "locals": locals,
            "nodes": self.nodes,
        })
    }

    pub(super) fn locals(&mut self) -> Json {
        self.variables = some_typed(self.dice, &["held", "kept", "temp"], 3);
        self.variables.push(("total".into(), "number"));
        variables(self.dice, self.variables.iter())
    }

    fn trigger(&mut self, id: &str, has_modes: bool, must_fire: bool) {
        let sorts = [
            (3, "on_step"),
            (2, "on_start"),
            (1, "on_end_step"),
            (5, "on_event"),
            (2, "on_timer"),
            (2, "on_key"),
            (1, "on_state_changed"),
        ];
        let sort = self.dice.weighted(if must_fire { &sorts[..3] } else { &sorts });
        let (mut node, mut scope) = (json!({ "type": sort }), Scope::default());
        match sort {
            "on_step" if self.dice.percent(40) => node["every"] = json!(self.dice.between(2, 4)),
            "on_timer" => node["timer"] = json!(self.dice.pick(&TIMERS)),
            "on_key" => {
                node["key"] = json!(self.dice.pick(&KEYS));
                node["when"] = json!(self.dice.pick(&["pressed", "released"]));
            }
            "on_event" => {
                let (event, values) = self.dice.pick(&self.declared.events);
                node["event"] = json!(event);
                scope.outputs.extend(values.iter().map(|(name, ty)| (format!("{id}.{name}"), *ty)));
            }
            _ => {}
        }
        if self.dice.percent(15) {
            node["during"] = json!(STATES[self.dice.below(2)..][..2]);
        }
        if self.dice.percent(45) {
            node["overlap"] = json!(self.dice.pick(&["parallel", "skip", "restart"]));
        }
        if self.dice.percent(30) {
            node["order"] = json!(self.dice.pick(&[-1, 1, 2]));
        }
        if has_modes {
            let [open, shut] = [(); 2].map(|()| self.flow(&mut scope.clone(), 3, 1));
            node["mode"] = json!(self.dice.pick(&MODES[..2]));
            node["modes"] = json!({ MODES[0]: open, MODES[1]: shut, MODES[2]: null });
        } else {
            node["next"] = json!(self.flow(&mut scope, 5, 2));
        }
        self.put(id, node);
    }
}
