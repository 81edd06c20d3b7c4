//! Chains of actions, with their branches, loops and shared tails.

use serde_json::{Value as Json, json};

use super::declarations::item_type;
use super::expressions::COMPARISONS;
use super::{Builder, Scope};

impl Builder<'_> {
    /// Gives the first of up to `most` actions in a row, whose branches nest up to `depth` deep.
    pub(super) fn flow(&mut self, scope: &mut Scope, most: usize, depth: usize) -> String {
        let length = self.dice.between(most.div_ceil(2), most);
        self.chain(scope, length, depth)
    }

    fn chain(&mut self, scope: &mut Scope, length: usize, depth: usize) -> String {
        let id = self.new_id();
        let mut node = match self.dice.below(100) {
            0..16 if depth > 0 => self.choice(scope, depth - 1),
            16..30 if depth > 0 => self.looping(&id, scope, depth - 1),
            30..33 if depth > 0 => {
                let steps = [(); 2].map(|()| self.side(scope, depth - 1, false));
                json!({ "type": "sequence", "steps": steps })
            }
            33..37 if depth > 0 => self.switch(scope, depth - 1),
            37..43 if depth > 0 && self.outputs.is_none() => self.gate(&id, scope, depth - 1),
            _ => self.action(&id, scope),
        };
        node["next"] = json!(match length {
            1 => self.dice.percent(12).then(|| self.tail(scope)).flatten(),
            _ => Some(self.chain(scope, length - 1, depth)),
        });
        self.put(&id, node);
        // Only what is finished can be entered again, so no cycle forms.
        self.tails.push((id.clone(), scope.is_in_loop));
        id
    }

    fn tail(&mut self, scope: &Scope) -> Option<String> {
        self.exits += 1;
        let tail =
            self.dice.pick_if(&self.tails, |(_, needs_loop)| scope.is_in_loop || !needs_loop);
        tail.map(|(id, _)| id)
    }

    /// A branch. Later nodes may read its outputs, which are empty if it has not run.
    fn side(&mut self, scope: &mut Scope, depth: usize, may_leave: bool) -> String {
        let (mut inner, exits) = (scope.clone(), self.exits);
        if may_leave && self.dice.percent(if scope.is_in_loop { 65 } else { 45 }) {
            let leave = match self.outputs {
                _ if scope.is_in_loop && self.dice.percent(70) => Some(json!({ "type": "break" })),
                Some(_) => Some(self.return_node(&mut inner)),
                None => None,
            };
            if let Some(leave) = leave {
                self.exits += 1;
                return self.add(leave);
            }
        }
        if may_leave
            && self.dice.percent(15)
            && let Some(tail) = self.tail(scope)
        {
            return tail;
        }
        let first = self.flow(&mut inner, 3, depth);
        if self.exits == exits {
            scope.outputs = inner.outputs;
        }
        first
    }

    fn choice(&mut self, scope: &mut Scope, depth: usize) -> Json {
        let mut node = if self.dice.percent(40) {
            json!({ "type": "branch", "condition": self.computed(scope, "boolean") })
        } else if self.dice.percent(35) {
            // This is what a fused branch is for.
            let (variable, compare) = (self.near_number(), self.dice.pick(&COMPARISONS));
            json!({ "type": "if", "a": { "expr": variable }, "compare": compare, "b": self.dice.below(4) })
        } else {
            let ty = self.compared_type();
            let compare = self.dice.pick(&COMPARISONS[..if ty == "number" { 6 } else { 2 }]);
            json!({ "type": "if", "a": self.computed(scope, ty), "compare": compare, "b": self.untyped(scope, ty) })
        };
        let before = scope.clone();
        node["true"] = json!(self.side(scope, depth, true));
        if self.dice.percent(50) {
            node["false"] = json!(self.side(&mut before.clone(), depth, false));
        }
        node
    }

    fn switch(&mut self, scope: &mut Scope, depth: usize) -> Json {
        let (value, keys): (_, &[&str]) = match self.dice.below(4) {
            0 => (self.computed(scope, "text"), &["", "a", "ab", "né", "Calm"]),
            1 => {
                let ty = self.any_type();
                (
                    self.computed(scope, ty),
                    &["true", "none", "Ada", "Ant", "0", "1", "0.5", "[]", "vec(0, 0)"],
                )
            }
            _ => {
                let value = format!("{} % 5", self.operand(scope, "number", 2));
                (
                    json!({ "expr": value }),
                    &["0", "1", "2", "3", "4", "-1", "-2", "0.5", "1.0", "-0"],
                )
            }
        };
        let (mut node, before) =
            (json!({ "type": "switch", "value": value, "cases": {} }), scope.clone());
        if self.dice.percent(60) {
            node["default"] = json!(self.side(scope, depth, true));
        }
        for key in keys {
            if self.dice.percent(55) {
                node["cases"][key] = json!(self.flow(&mut before.clone(), 1, 0));
            }
        }
        node
    }

    fn gate(&mut self, id: &str, scope: &mut Scope, depth: usize) -> Json {
        let (sort, exits) = self.dice.pick(&[
            ("do_once", ["first", "later"]),
            ("do_n", ["first", "later"]),
            ("flip_flop", ["a", "b"]),
            ("wait_for_all", ["done", "waiting"]),
        ]);
        let mut node = json!({ "type": sort });
        if sort == "do_n" {
            node["times"] = self.input(scope, "number");
            scope.outputs.push((format!("{id}.index"), "number"));
        }
        let before = scope.clone();
        for exit in exits {
            if self.dice.percent(75) {
                node[exit] = json!(self.side(&mut before.clone(), depth, true));
            }
        }
        if sort != "wait_for_all" {
            self.gates.push(id.into());
            return node;
        }
        let (condition, gate) = (self.computed(scope, "boolean"), self.add(node));
        self.gates.push(gate.clone());
        self.tails.push((gate.clone(), scope.is_in_loop));
        let maybe = self.add(json!({ "type": "branch", "condition": condition, "true": gate }));
        json!({ "type": "sequence", "steps": [gate, maybe] })
    }

    fn looping(&mut self, id: &str, scope: &mut Scope, depth: usize) -> Json {
        let mut node = match self.dice.below(3) {
            0 if self.dice.percent(50) => {
                json!({ "type": "repeat", "times": self.dice.pick(&[0.0, 2.0, 2.5, 3.0]) })
            }
            0 => {
                json!({ "type": "repeat", "times": { "expr": format!("{} % 4", self.operand(scope, "number", 1)) } })
            }
            1 if !self.is_pure => {
                let condition = match self.dice.percent(50) {
                    true => format!("$fuel > 0 && {}", self.operand(scope, "boolean", 2)),
                    false => {
                        let least = format!("1 + abs({} % 4)", self.operand(scope, "number", 1));
                        let form =
                            self.dice.pick(&["$fuel > _", "$fuel >= _", "_ < $fuel", "_ <= $fuel"]);
                        form.replace('_', self.dice.pick(&["1", &least]))
                    }
                };
                json!({ "type": "while", "condition": { "expr": condition } })
            }
            _ => {
                let (_, list) = self
                    .dice
                    .pick_if(&self.declared.globals, |(_, ty)| item_type(ty).is_some())
                    .unwrap();
                let (input, item) = (self.computed(scope, list), item_type(list).unwrap());
                scope.outputs.push((format!("{id}.item"), item));
                json!({ "type": "for_each", "list": input, "note": item })
            }
        };
        scope.outputs.push((format!("{id}.index"), "number"));
        let was_in_loop = std::mem::replace(&mut scope.is_in_loop, true);
        let mut body = self.side(scope, depth, false);
        scope.is_in_loop = was_in_loop;
        if node["type"] == "while" {
            body = self.burn_fuel(&body);
        }
        node["body"] = json!(body);
        node
    }

    pub(super) fn burn_fuel(&mut self, next: &str) -> String {
        self.add(json!({ "type": "set_variable", "variable": "$fuel", "op": "-=", "value": 1, "next": next }))
    }

    pub(super) fn return_node(&mut self, scope: &mut Scope) -> Json {
        json!({ "type": "return", "values": self.inputs_by_name(scope, self.outputs.unwrap(), 90) })
    }
}
