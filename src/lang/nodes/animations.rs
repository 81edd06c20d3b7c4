//! Sprite animations and timelines.

use super::examples::{ANIMATIONS, TIMELINES};
use crate::base::{ObjectId, Outcome, SymbolKind, Text, Value};
use crate::lang::registry::{Example, Name, Signal, Target, nodes};
use crate::world::{Property, Transform, Variable, World};

nodes! {
    /// Plays an animation, which shows an object's frames in turn.
    action play_animation(
        world,
        /// One of `animations` in game.json, or an empty text to stop. If left out, the current one goes on.
        animation: Option<Name> [naming(SymbolKind::Animation)],
        /// Multiplies its speed: 0 holds it, and a negative speed plays it backwards. If left out, the speed is kept.
        speed: Option<f64>,
        /// The step to play from. If left out, a new animation starts at its beginning and the current one goes on.
        /// One that has ended starts again, unless it was also named in the step before.
        from_step: Option<f64>,
        /// The object to animate.
        target: Target,
    ) {
        let Some(id) = target else { return Ok(()) };
        let may_restart = choose(world, id, Property::Animation, animation.as_ref())? && from_step.is_none();
        set(world, id, Property::AnimationSpeed, speed)?;
        let Transform { animation, animation_step, animation_speed, .. } = &*world.objects[id].transform;
        let animation = world.catalog.animations.get(animation).filter(|_| may_restart);
        let ended = animation.filter(|it| it.has_ended(*animation_step, *animation_speed));
        let start = ended.map(|it| if *animation_speed < 0.0 { it.steps() } else { 0.0 });
        set(world, id, Property::AnimationStep, from_step.or(start))?;
    }
    title "Play {animation}"
    aliases "animate, animator, flipbook, animated sprite, animation player, set animation"
    example burst();

    /// Fires when an animation that does not loop has ended, forwards or backwards.
    trigger on_animation_end(
        /// It fires only for this animation.
        animation: Option<Name> [filter, naming(SymbolKind::Animation)],
    ) outputs {
        /// The name of the animation that has ended.
        animation: Text,
    } { Signal::AnimationEnd }
    title "When {animation} ends", "When an animation ends"
    aliases "animation finished"
    example burst();

    /// Moves an object along a timeline.
    action play_timeline(
        world,
        /// One of `timelines` in game.json, or an empty text to stop the object where it is. If left out, the
        /// current one goes on.
        timeline: Option<Name> [naming(SymbolKind::Timeline)],
        /// The step to play from. If left out, a new timeline starts at its beginning and the current one goes on.
        /// One that has ended starts again, unless it was also named in the step before.
        from_step: Option<f64>,
        /// The object to move.
        target: Target,
    ) {
        let Some(id) = target else { return Ok(()) };
        let may_restart = choose(world, id, Property::Timeline, timeline.as_ref())?;
        let Transform { timeline, timeline_step, .. } = &*world.objects[id].transform;
        let timeline = world.catalog.timelines.get(timeline).filter(|_| may_restart);
        let start = timeline.filter(|it| !it.loops && *timeline_step >= it.steps).map(|_| 0.0);
        set(world, id, Property::TimelineStep, from_step.or(start))?;
    }
    title "Play {timeline}"
    aliases "sequencer, cutscene, animation player"
    example patrol();

    /// Fires when this object's timeline reaches a key that has a tag.
    trigger on_keyframe(
        /// It fires only for keys with this tag.
        tag: Option<Name> [filter, naming(SymbolKind::Tag)],
    ) outputs {
        /// The tag of the key that has been reached.
        tag: Text,
        /// The step at which that key lies on the timeline.
        step: f64,
    } { Signal::Keyframe }
    title "When keyframe {tag}", "When a keyframe passes"
    aliases "anim notify, animation event"
    example patrol();
}

fn set(world: &mut World, id: ObjectId, property: Property, value: Option<f64>) -> Outcome {
    value.map_or(Ok(()), |value| world.write(Variable::Transform(id, property), value.into()))
}

/// Makes an animation or a timeline the current one. Says whether it should start again if it is at its end.
fn choose(
    world: &mut World,
    id: ObjectId,
    property: Property,
    name: Option<&Text>,
) -> Outcome<bool> {
    let Some(name) = name.cloned().map(Value::Text) else { return Ok(false) };
    let is_new = name != world.objects[id].transform.get(property);
    let was_just_named = world.last_named.note(id, property, world.objects[id].time(world.step));
    world.write(Variable::Transform(id, property), name)?;
    Ok(is_new || !was_just_named)
}

fn playing(keys: &str, trigger: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""play": {{ {keys} }}
        "heard": {{ "type": "{trigger}", "next": "say" }}"#
    );
    Example::flow(&nodes, prints)
        .logging("text(step(), ': frame ', self.transform.frame, ' at ', self.transform.position)")
        .played(r#"{ "steps": 40 }"#)
}

fn burst() -> Example {
    let keys = r#""type": "play_animation", "animation": "Burst""#;
    playing(keys, "on_animation_end", "15: frame 6 at vec(100, 100)").declaring(ANIMATIONS)
}

fn patrol() -> Example {
    let keys = r#""type": "play_timeline", "timeline": "Patrol""#;
    playing(keys, "on_keyframe", "30: frame 0 at vec(160, 100)").declaring(TIMELINES)
}
