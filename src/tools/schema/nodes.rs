//! Schemas of nodes, from the registry.

use serde_json::{Map, Value, json};

use super::values::{literal, property_literal};
use super::{defined, described};
use crate::base::Type;
use crate::lang::registry::{
    Fallback, Intrinsic, NameOf, Node, Port, PortType, Registry, Sort, Wires,
};
use crate::tools::library::{self, Function};
use crate::tools::literals::literal_json;
use crate::world::Property;

pub fn definition_name(node: &Node) -> String {
    format!("node.{}", node.name)
}

/// A node's ports hang on an `if` for its type. With a `oneOf`, a validator would answer one
/// misspelt port with the reasons why the node is none of the other types either.
pub fn any_node(registry: &Registry) -> Value {
    let offered = |node: &Node| json!({ "const": node.name, "description": node.help });
    let case = |node: &Node| {
        json!({
            "if": { "properties": { "type": { "const": node.name } }, "required": ["type"] },
            "then": defined(&definition_name(node))
        })
    };
    let types: Value = registry.iter().map(|node| offered(node)).collect();
    json!({
        "type": "object",
        "properties": {
            "type": { "description": "The type of node. `wireplay nodes` lists them all.", "anyOf": types },
            "note": { "description": "A remark for whoever reads the graph.", "type": "string" },
            "allow": { "description": "Warnings that are meant, at this node.", "type": "array", "items": defined("Lint") }
        },
        "required": ["type"],
        "allOf": Value::from_iter(registry.iter().map(|node| case(node)))
    })
}

pub fn one_node(node: &Node) -> Value {
    // The keys that every node has stay `true` here, since `any_node` describes them.
    let mut keys: Map<String, Value> = node.keys().map(|key| (key.into(), true.into())).collect();
    for port in &node.inputs {
        keys[port.name] = input(node, port);
    }
    let wire = json!({ "type": ["string", "null"] });
    for flow in &node.flows {
        let wires = match flow.wires {
            Wires::One => wire.clone(),
            Wires::Array => json!({ "type": ["array", "null"], "items": wire }),
            Wires::Named => json!({ "type": "object", "additionalProperties": wire }),
        };
        keys[flow.name] = described(wires, flow.help);
    }
    let mut schema =
        json!({ "description": node.help, "properties": keys, "additionalProperties": false });
    let required = node.inputs.iter().filter(|port| port.is_required()).map(|port| port.name);
    if required.clone().next().is_some() {
        schema["required"] = required.collect();
    }
    if node.intrinsic() == Some(Intrinsic::Call) {
        schema["allOf"] = library::functions().iter().map(library_call).collect();
    }
    if node.has_modes() {
        let modes = json!({ "type": "object", "additionalProperties": wire });
        schema["properties"]["modes"] = described(modes, Node::MODES_HELP);
        schema["dependencies"] = json!({
            "mode": ["modes"],
            "modes": { "required": ["mode"], "not": { "required": ["next"] } }
        });
    }
    schema
}

/// The `args` of a call to one of the library's functions.
fn library_call(function: &Function) -> Value {
    let input = |(name, ty): &(String, String)| {
        (name.clone(), or_computed(literal(&Type::parse(ty).unwrap_or(Type::Any))))
    };
    let inputs: Map<String, Value> = function.inputs.iter().map(input).collect();
    let args = json!({ "required": Vec::from_iter(inputs.keys()), "properties": inputs, "additionalProperties": false });
    json!({
        "if": { "properties": { "function": { "const": function.name } }, "required": ["function"] },
        "then": { "properties": { "args": args } }
    })
}

/// A wire or an expression.
pub fn computed() -> Value {
    json!({
        "type": "object",
        "properties": {
            "expr": { "type": "string", "description": "An expression, such as `$score + 1`." },
            "from": { "type": "string", "description": "A wire from `node.port`; `node` alone means its port `value`." }
        },
        "additionalProperties": false,
        "minProperties": 1,
        "maxProperties": 1
    })
}

fn input(node: &Node, port: &Port) -> Value {
    let forms = match port.sort {
        Sort::Data => or_computed(port_literal(node, port)),
        Sort::PortOnly => defined("Computed"),
        Sort::Parameter => port_literal(node, port),
        Sort::Values => named_values(node),
    };
    let mut schema = described(forms, port.help);
    match &port.fallback {
        Fallback::Literal(value) => schema["default"] = literal_json(value),
        Fallback::This => schema["default"] = json!({ "expr": "self" }),
        Fallback::Required | Fallback::Nothing => {}
    }
    schema
}

fn or_computed(literal: Value) -> Value {
    json!({ "anyOf": [literal, defined("Computed")] })
}

fn port_literal(node: &Node, port: &Port) -> Value {
    if let Some(property) = node.property_set_by(port) {
        return property_literal(property);
    }
    match &port.ty {
        PortType::Is(ty) => literal(ty),
        PortType::Item | PortType::Key | PortType::Inferred | PortType::Name(NameOf::Cell) => {
            literal(&Type::Any)
        }
        PortType::Spot => literal(&Type::Vector),
        PortType::Group => {
            json!({ "anyOf": [literal(&Type::Element), literal(&Type::Element.list())] })
        }
        PortType::Measure => json!({ "anyOf": [literal(&Type::Number), literal(&Type::Vector)] }),
        PortType::Items | PortType::Keys | PortType::Collection => json!({ "type": "array" }),
        PortType::Entries => false.into(),
        PortType::Choice(choices) => json!({ "enum": choices }),
        PortType::Name(NameOf::Function) => {
            let offered = |function: Function| json!({ "const": function.name, "description": function.about });
            json!({ "anyOf": Value::from_iter(library::functions().into_iter().map(offered).chain([literal(&Type::Text)])) })
        }
        PortType::Name(NameOf::Key) => defined("KeyName"),
        PortType::Name(NameOf::States) => literal(&Type::Text.list()),
        PortType::Name(NameOf::Row) => json!({ "type": ["string", "number"] }),
        PortType::Name(_) => literal(&Type::Text),
    }
}

fn named_values(node: &Node) -> Value {
    let mut schema =
        json!({ "type": "object", "additionalProperties": or_computed(literal(&Type::Any)) });
    if node.intrinsic() == Some(Intrinsic::CreateObject) {
        for &property in Property::ALL {
            schema["properties"][format!("transform.{}", property.name())] =
                described(or_computed(property_literal(property)), property.help());
        }
    }
    schema
}
