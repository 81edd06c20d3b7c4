//! Sprite animations and timelines.

use super::declarations::{ANIMATIONS, TIMELINES};
use crate::base::{ObjectId, Outcome, SymbolKind, Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Node, Port, Signal};
use crate::world::{Property, Transform, Variable};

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
            "The step to go on from. If left out, a new one starts at its beginning and the same one goes on. \
             One that has ended starts again, unless it was also named in the step before.",
        )
        .optional()
    };
    vec![
        Node::action("play_animation", "Shows an object's frames in turn.", Native(play_animation))
            .input(Port::data("animation", Type::Text, "One of `animations` in game.json; an empty text stops it. If left out, it stays.").optional().naming(SymbolKind::Animation))
            .input(Port::data("speed", Type::Number, "Multiplies its speed; 0 holds it, and less plays it backwards. If left out, it stays.").optional())
            .input(from())
            .input(Port::target("The object."))
            .example(burst()),
        Node::trigger("on_animation_end", "Fires when an animation that does not loop has ended, forwards or backwards.", [Port::filter("animation", Type::Text, "It fires only for this animation.").naming(SymbolKind::Animation)], |_| Signal::AnimationEnd)
            .output("animation", Type::Text, "Its name.")
            .example(burst()),
        Node::action("play_timeline", "Moves an object along a timeline.", Native(play_timeline))
            .input(Port::data("timeline", Type::Text, "One of `timelines` in game.json; an empty text leaves the object where it is. If left out, it stays.").optional().naming(SymbolKind::Timeline))
            .input(from())
            .input(Port::target("The object."))
            .example(patrol()),
        Node::trigger("on_keyframe", "Fires when this object's timeline comes to a key with a tag.", [Port::filter("tag", Type::Text, "It fires only for this tag.").naming(SymbolKind::Tag)], |_| Signal::Keyframe)
            .output("tag", Type::Text, "The key's tag.")
            .output("step", Type::Number, "The key's step.")
            .example(patrol()),
    ]
}

fn play_animation(call: &mut Call) -> Outcome<Value> {
    use Property::{Animation, AnimationSpeed, AnimationStep};
    let Some(id) = call.living(3) else { return Ok(Value::None) };
    let may_restart = set(call, id, &[Animation, AnimationSpeed, AnimationStep])?;
    let Transform { animation, animation_step, animation_speed, .. } =
        &*call.world.objects[id].transform;
    if let Some(animation) = call.world.catalog.animations.get(animation)
        && may_restart
        && animation.has_ended(*animation_step, *animation_speed)
    {
        let start = if *animation_speed < 0.0 { animation.steps() } else { 0.0 };
        call.world.write(Variable::Transform(id, AnimationStep), start.into())?;
    }
    Ok(Value::None)
}

fn play_timeline(call: &mut Call) -> Outcome<Value> {
    let Some(id) = call.living(2) else { return Ok(Value::None) };
    let may_restart = set(call, id, &[Property::Timeline, Property::TimelineStep])?;
    let Transform { timeline, timeline_step, .. } = &*call.world.objects[id].transform;
    let timeline = call.world.catalog.timelines.get(timeline);
    if may_restart
        && timeline.is_some_and(|timeline| !timeline.loops && *timeline_step >= timeline.steps)
    {
        call.world.write(Variable::Transform(id, Property::TimelineStep), 0.0.into())?;
    }
    Ok(Value::None)
}

/// Sets a property for each input that is given: the first is a name, and the last a step. Says whether
/// what is named should start again if it is at its end.
fn set(call: &mut Call, id: ObjectId, properties: &[Property]) -> Outcome<bool> {
    let is_new = call.inputs[0] != call.world.objects[id].transform.get(properties[0]);
    let is_fresh = call.is_given(0) && (!call.world.note_named(id, properties[0]) || is_new);
    let has_step = call.is_given(properties.len() - 1);
    for (input, &property) in properties.iter().enumerate() {
        if call.is_given(input) {
            let value = call.take(input);
            call.world.write(Variable::Transform(id, property), value)?;
        }
    }
    Ok(is_fresh && !has_step)
}
