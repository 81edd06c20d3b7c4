//! Where objects are and how they look. Each of these sets one property of a transform, which
//! `set_variable` and `tween` can reach as well.

use super::declarations::TILES;
use crate::base::{Color, Outcome, Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Intrinsic, Node, Port};
use crate::world::Property;

/// Its example sets the property to `literal`, and then prints it.
fn setter(
    name: &'static str,
    property: Property,
    help: &'static str,
    [literal, printed]: [&str; 2],
) -> Node {
    let port = property.name();
    let nodes = format!(
        r#""change": {{ "type": "{name}", "{port}": {literal}, "next": "say" }}
           "say": {{ "type": "log", "value": {{ "expr": "self.transform.{port}" }} }}"#
    );
    let declarations = if property == Property::Sprite { TILES } else { "" };
    Node::action(name, help, Intrinsic::SetProperty(property))
        .input(Port::target("The object."))
        .input(Port::data(port, property.ty(), property.help()))
        .example(Example::flow(&nodes, printed).declaring(declarations))
}

pub fn nodes() -> Vec<Node> {
    let channel = |name| Port::data(name, Type::Number, "From 0 to 255.");
    vec![
        setter(
            "set_position",
            Property::Position,
            "Puts an object somewhere.",
            ["[40, 60]", "vec(40, 60)"],
        ),
        setter(
            "set_size",
            Property::Size,
            "Gives an object a width and a height.",
            ["[200, 50]", "vec(200, 50)"],
        ),
        setter(
            "set_scale",
            Property::Scale,
            "Stretches an object; a negative scale mirrors its sprite.",
            ["[-1, 1]", "vec(-1, 1)"],
        ),
        setter(
            "set_rotation",
            Property::Rotation,
            "Turns an object about its middle.",
            ["45", "45"],
        ),
        setter(
            "set_depth",
            Property::Depth,
            "Moves an object in front of others, or behind them.",
            ["10", "10"],
        ),
        setter("set_visible", Property::Visible, "Shows or hides an object.", ["false", "false"]),
        setter("set_color", Property::Color, "Colours an object.", ["\"#F80\"", "#FF8800"]),
        setter(
            "set_shape",
            Property::Shape,
            "Makes an object a `rectangle`, an `ellipse`, a view of the `grid` or no shape (`none`).",
            ["\"ellipse\"", "ellipse"],
        ),
        setter(
            "set_sprite",
            Property::Sprite,
            "Gives an object a sprite. Its frame stays as it is.",
            ["\"Tiles\"", "Tiles"],
        ),
        setter(
            "set_frame",
            Property::Frame,
            "Chooses the frame of an object's sprite.",
            ["2", "2"],
        ),
        setter(
            "set_text",
            Property::Text,
            "Changes the words that an object shows.",
            ["\"Game over\"", "Game over"],
        ),
        Node::data("rgb", "A colour from its channels.", Type::Color, Native(rgb))
            .input(channel("red"))
            .input(channel("green"))
            .input(channel("blue"))
            .input(Port::data("alpha", Type::Number, "From 0, clear, to 255, solid.").or(255.0))
            .gives("rgb(255, 128, 0)", "#FF8000"),
    ]
}

fn rgb(call: &mut Call) -> Outcome<Value> {
    Ok(Value::Color(Color([0, 1, 2, 3].map(|channel| (call.number(channel) + 0.5) as u8))))
}
