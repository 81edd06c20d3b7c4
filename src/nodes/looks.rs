//! Where objects are and how they look. Each of these sets one property of a transform, which
//! `set_variable` and `tween` can reach as well.

use crate::base::{Color, Outcome, Type, Value};
use crate::registry::Behaviour::Native;
use crate::registry::{Call, Intrinsic, Node, Port};
use crate::world::Property;

fn setter(name: &'static str, property: Property, help: &'static str) -> Node {
    Node::action(name, help, Intrinsic::SetProperty(property))
        .input(Port::target("The object."))
        .input(Port::data(property.name(), property.ty(), property.help()))
}

pub fn nodes() -> Vec<Node> {
    let channel = |name| Port::data(name, Type::Number, "From 0 to 255.");
    vec![
        setter("set_position", Property::Position, "Puts an object somewhere."),
        setter("set_size", Property::Size, "Gives an object a width and a height."),
        setter(
            "set_scale",
            Property::Scale,
            "Stretches an object; a negative scale mirrors its sprite.",
        ),
        setter("set_depth", Property::Depth, "Moves an object in front of others, or behind them."),
        setter("set_visible", Property::Visible, "Shows or hides an object."),
        setter("set_color", Property::Color, "Colours an object."),
        setter(
            "set_shape",
            Property::Shape,
            "Makes an object a `rectangle`, an `ellipse` or no shape (`none`).",
        ),
        setter(
            "set_sprite",
            Property::Sprite,
            "Gives an object a sprite. Its frame stays as it is.",
        ),
        setter("set_frame", Property::Frame, "Chooses the frame of an object's sprite."),
        setter("set_text", Property::Text, "Changes the words that an object shows."),
        Node::data("rgb", "A colour from its channels.", Type::Color, Native(rgb))
            .input(channel("red"))
            .input(channel("green"))
            .input(channel("blue"))
            .input(Port::data("alpha", Type::Number, "From 0, clear, to 255, solid.").or(255.0)),
    ]
}

fn rgb(call: &mut Call) -> Outcome<Value> {
    Ok(Value::Color(Color([0, 1, 2, 3].map(|channel| (call.number(channel) + 0.5) as u8))))
}
