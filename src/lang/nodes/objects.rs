//! Making, finding and destroying objects.

use crate::base::{ObjectId, Outcome, Type, Value, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Intrinsic, NameOf, Node, Port};
use crate::world::no_such;

pub fn nodes() -> Vec<Node> {
    let instance =
        "Start values, by names such as `bonus`, `slotNumber.slot` and `transform.position`.";
    vec![
        Node::action("create_object", "Spawns an object, whose `on_start` runs before `next` does.", Intrinsic::CreateObject)
            .input(Port::data("object", Type::Kind, "Its kind: an entry of `objects` in game.json."))
            .input(Port::values("instance", instance))
            .input(Port::choice("belongs_to", &["map", "location"], "On the map, whether it stays in play from location to location, or only while its own is current."))
            .output("value", Type::Object, "The new object.")
        .example(Example::flow(r#""make": { "type": "create_object", "object": "Coin", "instance": { "transform.position": [40, 60] }, "next": "say" }
                   "say": { "type": "log", "value": { "expr": "text(make.value, ' at ', make.value.transform.position)" } }"#, "Coin#1 at vec(40, 60)")),
        Node::action(
            "destroy_object",
            "Removes an object with its waits, timers and tweens. Its variables last to the end of the step.",
            Intrinsic::DestroyObject,
        )
        .input(Port::target("The object."))
        .example(Example::flow(r#""make": { "type": "create_object", "object": "Coin", "next": "take" }
                   "take": { "type": "destroy_object", "target": { "from": "make" }, "next": "say" }
                   "say": { "type": "log", "value": { "expr": "exists(make.value)" } }"#, "false")),
        Node::data("exists", "Whether an object is neither `none` nor destroyed.", Type::Boolean, Native(|call| Ok(call.living(0).is_some().into())))
            .input(Port::data("object", Type::Object, "The object."))
        .gives("exists(self)", "true"),
        Node::data("placed", "The object that the scene places under a name.", Type::Object, Native(placed))
            .input(Port::data("name", NameOf::Placement, "The placement's `name`."))
        .gives("placed('Hero')", "Hero"),
        Node::data("this_object", "The object that the flow runs on, as `self`.", Type::Object, Native(|call| Ok(call.take(0))))
            .input(Port::target("An object to give in its place."))
            .gives("this_object()", "Hero"),
        Node::data("kind_of", "The kind of an object; `none` for none.", Type::Kind, Native(kind_of))
            .input(Port::target("The object."))
            .gives("kind_of()", "Hero"),
        Node::data("start_position", "Where a placement is written to start, in the world.", Type::Vector, Native(start_position))
            .input(Port::target("The placement."))
            .gives("start_position()", "vec(100, 100)"),
    ]
}

fn placed(call: &mut Call) -> Outcome<Value> {
    let name = call.text(0)?;
    let placements = &call.world.catalog.placement_names;
    let placement = placements
        .get(&name)
        .ok_or_else(|| no_such("placement named", &name, placements.names()))?;
    Ok(Value::Object(ObjectId::placed(*placement)))
}

fn kind_of(call: &mut Call) -> Outcome<Value> {
    let kind = call.inputs[0].as_object().and_then(|id| call.world.objects.kind_of(id));
    Ok(kind.map_or(Value::None, Value::Kind))
}

fn start_position(call: &mut Call) -> Outcome<Value> {
    match call.inputs[0].as_object().and_then(|id| call.world.placement(id)) {
        Some(placement) => Ok(Value::Vector(placement.transform.position)),
        None => fail!(
            "{} is no placement, so it has no start position",
            call.world.show(&call.inputs[0])
        ),
    }
}
