//! A node's example, as the pieces that a reader would put into a game.

use super::literal_json;
use crate::base::Value;
use crate::lang::check::expression::{self, Form, Term};
use crate::lang::registry::{Example, NameOf, Node, Port, PortType};

/// The game that every example is written for.
pub const GAME: &str = r#"{
  "format": 1,
  "name": "Example",
  "objects": {
    "Hero": { "components": ["Example"] },
    "Coin": {},
    "Screen": {},
    "Room": { "markers": { "door": [16, 32] }, "contents": [{ "object": "Coin", "name": "Prize" }] }
  },
  "scene": [
    { "object": "Hero", "name": "Hero", "transform": { "position": [100, 100], "size": [50, 50] } }
  ]
}"#;

/// Each element of an example that has a grid, but for its name and any nodes.
pub const ELEMENT: &str = r##"{ "format": 1, "element": "Sand", "about": "An example.", "colors": ["#000000", "#FFFFFF"], "nodes": {} }"##;

/// Each piece of code with its caption. Those that the example has no use for are empty.
pub fn pieces(node: &Node, example: &Example) -> Vec<(&'static str, String)> {
    let Example { expression, nodes, declarations, function, is_element, script, output } = example;
    let function = function.map(|(keys, nodes)| {
        let nodes = with_commas(nodes).replace('\n', "\n    ");
        format!("{{\n  \"format\": 1, {keys},\n  \"nodes\": {{\n    {nodes}\n  }}\n}}")
    });
    vec![
        ("In game.json", declarations.to_string()),
        ("In a file under functions/", function.unwrap_or_default()),
        ("As an expression", expression.to_string()),
        ("As a node", as_node(node, expression).unwrap_or_default()),
        (if *is_element { "Nodes of `Sand`" } else { "Nodes" }, with_commas(nodes)),
        (
            "Played by the script",
            if script.is_empty() { String::new() } else { format!("[{script}]") },
        ),
        (if expression.is_empty() { "Prints" } else { "Gives" }, output.clone()),
    ]
}

fn with_commas(nodes: &str) -> String {
    Vec::from_iter(nodes.trim().lines().map(str::trim)).join(",\n")
}

/// The node that does what a call of it in an expression does.
fn as_node(node: &Node, call: &str) -> Option<String> {
    let terms = expression::parse(call).ok()?.terms;
    let Form::Call(_, inputs) = &terms.last()?.form else { return None };
    let input = |(port, &(_, id)): (&Port, &expression::Argument)| {
        let Term { form, range } = &terms[id];
        let text = &call[range.clone()];
        let written = match form {
            Form::Literal(value) => literal_json(value).to_string(),
            _ if port.ty == PortType::Name(NameOf::Variable) => {
                literal_json(&Value::text(text)).to_string()
            }
            _ if serde_json::from_str::<serde_json::Value>(text).is_ok() => text.into(),
            _ => format!("{{ \"expr\": \"{text}\" }}"),
        };
        format!(", \"{}\": {written}", port.name)
    };
    let inputs: String = node.inputs.iter().zip(inputs).map(input).collect();
    Some(format!("\"result\": {{ \"type\": \"{}\"{inputs} }}", node.name))
}
