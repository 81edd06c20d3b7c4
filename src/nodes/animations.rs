//! Sprite animations and timelines.

use super::declarations::{ANIMATIONS, TIMELINES};
use crate::base::{Outcome, Type, Value};
use crate::registry::Behaviour::Native;
use crate::registry::{Call, Example, Node, Port, Signal};
use crate::world::{Property, Variable};

fn playing(play: &str, heard: &str, prints: &str, declarations: &'static str) -> Example {
    let nodes = format!(
        r#""play": {{ {play} }}
        "heard": {{ "type": "{heard}", "next": "say" }}
        "say": {{ "type": "log", "value": {{ "expr": "text(step(), ': frame ', self.transform.frame, ' at ', self.transform.position)" }} }}"#
    );
    Example::flow(&nodes, prints).declaring(declarations).played(r#"{ "steps": 40 }"#)
}

pub fn nodes() -> Vec<Node> {
    let burst = || {
        playing(
            r#""type": "play_animation", "animation": "Burst""#,
            "on_animation_end",
            "15: frame 6 at vec(100, 100)",
            ANIMATIONS,
        )
    };
    let patrol = || {
        playing(
            r#""type": "play_timeline", "timeline": "Patrol""#,
            "on_keyframe",
            "30: frame 0 at vec(160, 100)",
            TIMELINES,
        )
    };
    let from = || {
        Port::data(
            "from_step",
            Type::Number,
            "The step to go on from. If left out, a new one starts at 0, and the same one goes on.",
        )
        .optional()
    };
    vec![
        Node::action("play_animation", "Shows an object's frames in turn.", Native(|call| set(call, &[Property::Animation, Property::AnimationSpeed, Property::AnimationStep])))
            .input(Port::data("animation", Type::Text, "One of `animations` in game.json; an empty text stops it. If left out, it stays.").optional().checked(|catalog, name| catalog.check_property(Property::Animation, name)))
            .input(Port::data("speed", Type::Number, "Multiplies its speed; 0 holds it. If left out, it stays.").optional())
            .input(from())
            .input(Port::target("The object."))
            .example(burst()),
        Node::trigger("on_animation_end", "Fires when an animation that does not loop has ended.", [Port::filter("animation", Type::Text, "It fires only for this animation.").checked(|catalog, name| catalog.check_property(Property::Animation, name))], |_| Signal::AnimationEnd)
            .output("animation", Type::Text, "Its name.")
            .example(burst()),
        Node::action("play_timeline", "Moves an object along a timeline.", Native(|call| set(call, &[Property::Timeline, Property::TimelineStep])))
            .input(Port::data("timeline", Type::Text, "One of `timelines` in game.json; an empty text leaves the object where it is. If left out, it stays.").optional().checked(|catalog, name| catalog.check_property(Property::Timeline, name)))
            .input(from())
            .input(Port::target("The object."))
            .example(patrol()),
        Node::trigger("on_keyframe", "Fires when this object's timeline comes to a key with a tag.", [Port::filter("tag", Type::Text, "It fires only for this tag.")], |_| Signal::Keyframe)
            .output("tag", Type::Text, "The key's tag.")
            .output("step", Type::Number, "The key's step.")
            .example(patrol()),
    ]
}

/// Sets a property for each input that is given. The object comes after those.
fn set(call: &mut Call, properties: &[Property]) -> Outcome<Value> {
    let Some(target) = call.living(properties.len()) else { return Ok(Value::None) };
    for (input, &property) in properties.iter().enumerate() {
        if call.is_given(input) {
            let value = call.take(input);
            call.world.write(Variable::Transform(target, property), value)?;
        }
    }
    Ok(Value::None)
}
