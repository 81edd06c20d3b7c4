//! The screen, and the room that text takes on it.

use super::characters::new_texts;
use crate::base::{Outcome, Type, Value};
use crate::content::fonts::TextBlock;
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{self, Call, Node, Port};
use crate::world::{Property, Transform};

fn of_text(name: &'static str, help: &'static str, ty: Type, run: registry::Native) -> Node {
    let property = |name, property: Property| {
        Port::data(name, property.ty(), property.help()).or(Transform::default().get(property))
    };
    Node::data(name, help, ty, Native(run))
        .input(Port::data("text", Type::Text, "The text."))
        .input(
            Port::data("width", Type::Number, "The width that its lines wrap at; 0 for none.")
                .or(0.0),
        )
        .input(property("size", Property::TextSize))
        .input(property("font", Property::Font))
}

pub fn nodes() -> Vec<Node> {
    vec![
        Node::data(
            "screen_size",
            "The width and height of the game's screen.",
            Type::Vector,
            Native(|call| Ok(Value::Vector(call.world.catalog.screen.size.map(f64::from)))),
        )
        .gives("screen_size()", "vec(960, 720)"),
        of_text(
            "measure_text",
            "The width and height that an object would draw a text in, rounded up.",
            Type::Vector,
            measure_text,
        )
        .gives("measure_text('Hello', 0, 10, 'builtin:fonts/pixel')", "vec(26, 10)"),
        of_text(
            "wrap_text",
            "The lines that an object would break a text into.",
            Type::Text.list(),
            wrap_text,
        )
        .gives("wrap_text('one two three', 95)", "[one two, three]"),
    ]
}

fn block(call: &mut Call) -> Outcome<Option<TextBlock>> {
    let mut transform = Transform {
        text: call.text(0)?,
        size: [call.number(1), 0.0],
        text_size: call.number(2),
        ..Transform::default()
    };
    call.world.budget.spend(8 * transform.text.len().min(TextBlock::MOST_SHOWN) as u64)?;
    transform.set(Property::Font, call.take(3))?;
    Ok(transform.text_block())
}

fn measure_text(call: &mut Call) -> Outcome<Value> {
    let bounds = block(call)?.map(|block| block.bounds());
    Ok(Value::Vector(bounds.map_or([0.0; 2], |bounds| [bounds.width.ceil(), bounds.height.ceil()])))
}

fn wrap_text(call: &mut Call) -> Outcome<Value> {
    let block = block(call)?;
    new_texts(call, block.iter().flat_map(TextBlock::lines))
}
