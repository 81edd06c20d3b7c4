//! What a port holds: a literal, an expression, or a wire from a data node that others may read too.

use serde_json::{Map, Value as Json, json};

use super::declarations::{has_port_literals, literal};
use super::expressions::COMPARISONS;
use super::{Builder, Named, Scope, Type};

impl Builder<'_> {
    /// For a port that expects the type, and so also takes it out of an `any`.
    pub(super) fn input(&mut self, scope: &mut Scope, ty: Type) -> Json {
        match ty {
            _ if has_port_literals(ty) && self.dice.percent(20) => literal(self.dice, ty),
            _ if self.dares() && self.dice.percent(30) => {
                json!({ "expr": self.place(scope, "any", 1, false) })
            }
            "any" => {
                let ty = self.any_type();
                self.computed(scope, ty)
            }
            _ => self.computed(scope, ty),
        }
    }

    /// For a port that takes the type of what it is given, so that only a plain literal will do.
    pub(super) fn untyped(&mut self, scope: &mut Scope, ty: Type) -> Json {
        let is_plain = matches!(ty, "number" | "boolean" | "text");
        if is_plain && self.dice.percent(45) {
            literal(self.dice, ty)
        } else {
            self.computed(scope, ty)
        }
    }

    pub(super) fn optional(&mut self, scope: &mut Scope, ty: Type) -> Json {
        if self.dice.percent(50) { self.input(scope, ty) } else { Json::Null }
    }

    /// For `share` percent of the names.
    pub(super) fn inputs_by_name(
        &mut self,
        scope: &mut Scope,
        named: &[Named],
        share: usize,
    ) -> Json {
        let mut inputs = Map::new();
        for (name, ty) in named {
            if self.dice.percent(share) {
                inputs.insert(name.clone(), self.input(scope, ty));
            }
        }
        if inputs.is_empty() { Json::Null } else { Json::Object(inputs) }
    }

    /// A wire or an expression.
    pub(super) fn computed(&mut self, scope: &mut Scope, ty: Type) -> Json {
        match self.dice.below(10) {
            0 | 1 => json!({ "from": self.data_node(scope, ty, 2) }),
            2 if let Some((output, _)) = self.dice.pick_if(&scope.outputs, |it| it.1 == ty) => {
                json!({ "from": output })
            }
            _ => {
                let depth = self.dice.between(0, 3);
                json!({ "expr": self.expression(scope, ty, depth).text })
            }
        }
    }

    /// The id of a data node, which may be one that is read already.
    pub(super) fn data_node(&mut self, scope: &mut Scope, ty: Type, depth: usize) -> String {
        if self.dice.percent(50)
            && let Some((id, _)) = self.dice.pick_if(&scope.data_nodes, |it| it.1 == ty)
        {
            return id;
        }
        let node = self.new_data_node(scope, ty, depth);
        let id = self.add(node);
        scope.data_nodes.push((id.clone(), ty));
        id
    }

    pub(super) fn wire(&mut self, scope: &mut Scope, ty: Type, depth: usize) -> Json {
        match depth > 0 && self.dice.percent(50) {
            true => json!({ "from": self.data_node(scope, ty, depth - 1) }),
            false => json!({ "expr": self.expression(scope, ty, depth).text }),
        }
    }

    fn new_data_node(&mut self, scope: &mut Scope, ty: Type, depth: usize) -> Json {
        match (self.dice.below(13), ty) {
            (10, _) if let Some(node) = self.evaluate_node(scope, ty, depth) => node,
            (11 | 12, _) if let Some(node) = self.keyed_node(scope, ty, depth) => node,
            (0..3, "number") => {
                json!({ "type": "random", "min": 0, "max": self.dice.between(1, 9) })
            }
            (3..6, "number") | (0..3, "vector") => {
                let (a, b) = (self.wire(scope, ty, depth), self.wire(scope, ty, depth));
                json!({ "type": "math", "a": a, "op": self.dice.pick(&["+", "-", "*"]), "b": b })
            }
            (0..4, "boolean") => {
                let (a, b) = (self.wire(scope, "number", depth), self.wire(scope, "number", depth));
                json!({ "type": "compare", "a": a, "compare": self.dice.pick(&COMPARISONS), "b": b })
            }
            (6, _) => {
                let condition = self.wire(scope, "boolean", depth);
                json!({ "type": "choose", "condition": condition, "a": self.wire(scope, ty, depth), "b": self.wire(scope, ty, depth) })
            }
            (7, _) => {
                json!({ "type": "get_variable", "variable": self.place(scope, ty, depth, false) })
            }
            (4 | 5 | 8, _) if let Some((name, ports)) = self.signature(ty) => {
                let mut node = json!({ "type": name });
                ports.into_iter().for_each(|(port, ty)| node[port] = self.wire(scope, ty, depth));
                node
            }
            _ => json!({ "type": "value", "value": self.wire(scope, ty, depth) }),
        }
    }
}
