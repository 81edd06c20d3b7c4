//! The camera, and points as the world and the screen have them.

use crate::base::vectors::{is_finite, minus, plus};
use crate::base::{Outcome, Region, Type, Value, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Node, Port};
use crate::world::{Camera, Presence};

fn then_printing(keys: &str, prints: &str) -> Example {
    Example::flow(&format!(r#""look": {{ {keys} }}"#), prints)
        .played(r#"{ "print": "camera_position()" }"#)
}

pub fn nodes() -> Vec<Node> {
    let point = |help| Port::data("point", Type::Vector, help);
    vec![
        Node::action("move_camera", "Puts a point of the world in the middle of the view, and stops following.", Native(move_camera))
            .input(Port::data("to", Type::Vector, "The point."))
            .example(then_printing(r#""type": "move_camera", "to": [2000, 360]"#, "vec(2000, 360)")),
        Node::action("camera_follow", "Keeps an object in the middle of the view, as far as the camera's bounds allow.", Native(camera_follow))
            .input(Port::target("The object; with `none` the camera stays where it is."))
            .input(Port::data("lag", Type::Number, "The share of the way that it leaves for the next step, from 0 to 1.").or(0.0))
            .input(Port::data("min", Type::Vector, "The top left corner of what it may show.").or(Value::Vector([0.0; 2])))
            .input(Port::data("max", Type::Vector, "The bottom right corner. If left out, it keeps within the current location, if there is one.").optional())
            .example(then_printing(r#""type": "camera_follow", "min": [-900, 0], "max": [900, 720]"#, "vec(100, 360)")),
        Node::data("camera_position", "The point of the world in the middle of the view.", Type::Vector, Native(|call| Ok(Value::Vector(call.world.camera_position()))))
            .gives("camera_position()", "vec(480, 360)"),
        Node::data("screen_to_world", "The point of the world at a point of the screen, such as the pointer's.", Type::Vector, Native(|call| Ok(Value::Vector(minus(call.vector(0), call.world.scroll())))))
            .input(point("The point of the screen."))
            .gives("screen_to_world([5,5])", "vec(5, 5)"),
        Node::data("world_to_screen", "Where on the screen a point of the world is seen.", Type::Vector, Native(|call| Ok(Value::Vector(plus(call.vector(0), call.world.scroll())))))
            .input(point("The point of the world."))
            .gives("world_to_screen([5,5])", "vec(5, 5)"),
        Node::data("in_view", "Whether any of an object lies in the view, even if it is not `visible`.", Type::Boolean, Native(in_view))
            .input(Port::target("The object."))
            .gives("in_view()", "true"),
    ]
}

fn move_camera(call: &mut Call) -> Outcome<Value> {
    let point = call.vector(0);
    if !is_finite(point) {
        return fail!("the camera cannot go to {}", call.world.show(&call.inputs[0]));
    }
    (call.world.camera.position, call.world.camera.target) = (Some(point), None);
    Ok(Value::None)
}

fn camera_follow(call: &mut Call) -> Outcome<Value> {
    let ([x, y], [width, height]) = (call.vector(2), minus(call.vector(3), call.vector(2)));
    let bounds =
        (call.is_given(3) && is_finite([width, height])).then_some(Region { x, y, width, height });
    let lag = if call.number(1) > 0.0 { call.number(1).min(1.0) } else { 0.0 };
    call.world.camera = Camera { target: call.living(0), lag, bounds, ..call.world.camera };
    Ok(Value::None)
}

fn in_view(call: &mut Call) -> Outcome<Value> {
    let world = &*call.world;
    let object = call.living(0).map(|id| &world.objects[id]);
    let Some(object) = object.filter(|object| object.presence != Presence::Away) else {
        return Ok(false.into());
    };
    let transform = &object.transform;
    let view = if transform.scrolls { world.window() } else { world.catalog.screen.area() };
    let center = plus(transform.position, world.scroll_of(transform));
    Ok((view.contains(center)
        || view.overlaps(Region::around(center, transform.scaled_size([0.0; 2]))))
    .into())
}
