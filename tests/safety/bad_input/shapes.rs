//! Graphs that are long or deep, for the tests and for `benches/chain.rs`.

use serde_json::{Value, json};

/// A way to join nodes, each to the next.
pub struct Shape {
    pub name: &'static str,
    is_data: bool,
    /// A node, given the id of the next one.
    node: fn(&str) -> Value,
    /// Whether each node adds 1 to what is printed. If not, only the last does.
    counts: bool,
}

const fn flow(name: &'static str, counts: bool, node: fn(&str) -> Value) -> Shape {
    Shape { name, is_data: false, node, counts }
}

const fn data(name: &'static str, counts: bool, node: fn(&str) -> Value) -> Shape {
    Shape { name, is_data: true, node, counts }
}

fn add_one(next: Option<&str>) -> Value {
    let mut node = json!({ "type": "set_variable", "variable": "$n", "op": "+=", "value": 1 });
    next.into_iter().for_each(|next| node["next"] = next.into());
    node
}

pub const SHAPES: [Shape; 9] = [
    flow("flow", true, |next| add_one(Some(next))),
    data("data", true, |next| json!({ "type": "math", "a": { "from": next }, "op": "+", "b": 1 })),
    flow(
        "nested branches",
        false,
        |next| json!({ "type": "branch", "condition": { "expr": "$n == 0" }, "true": next }),
    ),
    flow("nested sequences", false, |next| json!({ "type": "sequence", "steps": [next] })),
    flow(
        "branches that rejoin",
        false,
        |next| json!({ "type": "branch", "condition": { "expr": "$n == 0" }, "true": next, "false": next }),
    ),
    data(
        "nested choices",
        false,
        |next| json!({ "type": "choose", "condition": { "expr": "$n == 0" }, "a": { "from": next }, "b": 0 }),
    ),
    data(
        "expressions",
        true,
        |next| json!({ "type": "value", "value": { "expr": format!("1 + {next}.value") } }),
    ),
    data(
        "data read twice",
        false,
        |next| json!({ "type": "max", "a": { "from": next }, "b": { "from": next } }),
    ),
    data(
        "through lists",
        false,
        |next| json!({ "type": "value", "value": { "expr": format!("[{next}.value, 0][0]") } }),
    ),
];

impl Shape {
    /// `components/main.json`, for a game with the variable `n`.
    pub fn graph(&self, length: usize) -> String {
        let link = |at: usize| (format!("n{at}"), (self.node)(&format!("n{}", at + 1)));
        let mut nodes = Value::from_iter((1..length).map(link));
        let (last, printed) = match self.is_data {
            true => (json!({ "type": "value", "value": { "expr": "$n + 1" } }), "n1.value"),
            false => (add_one(None), "$n"),
        };
        nodes[format!("n{length}")] = last;
        let steps = if self.is_data { json!(["say"]) } else { json!(["n1", "say"]) };
        nodes["start"] = json!({ "type": "on_start", "next": "all" });
        nodes["all"] = json!({ "type": "sequence", "steps": steps });
        nodes["say"] = json!({ "type": "log", "value": { "expr": printed } });
        format!("{:#}", json!({ "format": 1, "component": "Main", "nodes": nodes }))
    }

    pub fn prints(&self, length: usize) -> String {
        format!("{}\n", if self.counts { length } else { 1 })
    }
}
