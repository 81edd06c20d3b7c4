//! Values that are changed in place, while something else holds them or not.

use serde_json::{Value as Json, json};

use super::declarations::{entry_types, has_port_literals, item_type};
use super::{Builder, Scope, Type};

impl Builder<'_> {
    /// A new value for a list, a map or a text, made from its old one.
    pub(super) fn update(&mut self, scope: &mut Scope, variable: &str, ty: Type) -> Json {
        if let Some((keys, values)) = entry_types(ty) {
            let (key, value) = (self.key(scope, keys, 1, true), self.operand(scope, values, 1));
            return json!({ "expr": match self.dice.percent(70) {
                true => format!("with_key({variable}, {key}, {value})"),
                false => format!("remove_key({variable}, {key})"),
            } });
        }
        let Some(item) = item_type(ty) else {
            let more = self.dice.pick(&[
                variable,
                "step()",
                "'é'",
                "'a text that is too long to be inline'",
            ]);
            return json!({ "expr": format!("text({variable}, {more})") });
        };
        let item = self.operand(scope, item, 1);
        let expression = match self.dice.below(19) {
            0 => format!("insert({variable}, 1, {item})"),
            1 => format!("prepend({variable}, {item})"),
            2 => format!("length({variable}) > 2 ? remove({variable}, 0) : {variable}"),
            3 => format!(
                "remove({variable}, {})",
                self.dice.pick(&["0", &format!("length({variable}) - 1")])
            ),
            4 => format!("reverse({variable})"),
            5 => format!("concat({variable}, [{item}])"),
            6 => format!("slice(concat({variable}, {variable}), 0, 6)"),
            7 => format!("concat({variable}, slice({variable}, 0, 2))"),
            8 => format!("slice({variable}, {})", self.dice.pick(&["0, 3", "-3", "0, -1"])),
            9 if ty == "list<number>" => format!("sort({variable})"),
            10 => format!("append({variable}, {variable}[0])"),
            11 | 12 => {
                let node = json!({ "type": "append", "list": { "expr": variable }, "item": { "expr": item } });
                return json!({ "from": self.add(node) });
            }
            13 => match self.dice.below(3) {
                0 => format!("append(remove({variable}, 0), {item})"),
                1 => format!("concat(slice({variable}, 1, 3), {variable})"),
                _ => format!("insert(slice(append({variable}, {variable}[0]), -4), 3, {item})"),
            },
            14 | 15 => {
                let inner = json!({ "type": "prepend", "list": { "expr": variable }, "item": { "expr": item } });
                let outer =
                    json!({ "type": "remove", "list": { "from": self.add(inner) }, "index": 2 });
                return json!({ "from": self.add(outer) });
            }
            _ => format!("append({variable}, {item})"),
        };
        json!({ "expr": expression })
    }

    /// Lets something hold a variable's value, changes the variable, and shows both.
    pub(super) fn sharing(&mut self, scope: &mut Scope) -> Json {
        let ty = self.dice.pick(&[
            "list<number>",
            "list<number>",
            "list<list<number>>",
            "list<boolean>",
            "text",
            "Item",
            "Pack",
            "health",
            "list<Item>",
            "map<text, Item>",
            "map<text, number>",
        ]);
        let is_keyed = !has_port_literals(ty);
        let variable = self.place(scope, ty, if is_keyed { 0 } else { 2 }, true);
        let (target, value) = match item_type(ty) {
            _ if is_keyed => {
                let (target, ty) = self.any_part(scope, (variable.clone(), ty));
                (target, self.input(scope, ty))
            }
            Some(item) if self.dice.percent(30) => {
                (format!("{variable}[0]"), self.input(scope, item))
            }
            _ => (variable.clone(), self.update(scope, &variable, ty)),
        };
        let change =
            self.add(json!({ "type": "set_variable", "variable": target, "value": value }));
        let (hold, read, form) = (self.new_id(), json!({ "expr": variable }), self.dice.below(3));
        let (mut node, holder) = match (form, item_type(ty)) {
            (0, Some(item)) => {
                (json!({ "type": "for_each", "list": read, "note": item }), format!("{hold}.item"))
            }
            (1, _) => (
                json!({ "type": "store_value", "value": read, "note": ty }),
                format!("{hold}.value"),
            ),
            _ => {
                let other = self.place(scope, ty, 1, true);
                (json!({ "type": "set_variable", "variable": other, "value": read }), other)
            }
        };
        let show = self.add(
            json!({ "type": "log", "value": { "expr": format!("text({holder}, {variable})") } }),
        );
        let rest = self.add(json!({ "type": "sequence", "steps": [change, show] }));
        let exit = if node["type"] == "for_each" { "body" } else { "next" };
        node[exit] = json!(rest);
        self.put(&hold, node);
        json!({ "type": "sequence", "steps": [hold] })
    }
}
