//! Moving objects, what stops and meets them, and finding them by where they are.

use crate::base::vectors::{self, is_finite, length, minus, plus};
use crate::base::{List, ObjectId, Outcome, Type, Value, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Intrinsic, Node, Port, Signal};
use crate::world::{Body, Object, Property};

/// Nodes that put a solid coin of 20 by 20 at `at`, to the right of the hero, and go on to `next`.
fn with_coin(at: &str, nodes: &str, prints: &str) -> Example {
    let next = nodes.split('"').nth(1).unwrap_or_default();
    let coin = format!(
        r#""make": {{ "type": "create_object", "object": "Coin", "instance": {{ "transform.position": {at}, "transform.size": [20, 20], "transform.collider": "box", "transform.solid": true }}, "next": "{next}" }}"#
    );
    Example::flow(&format!("{coin}\n{nodes}"), prints)
}

/// An example that prints a data node beside a coin.
fn finding(keys: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""say": {{ "type": "log", "value": {{ "from": "found" }} }}
        "found": {{ {keys} }}"#
    );
    with_coin("[110, 100]", &nodes, prints)
}

const BUMP: &str = r#""firm": { "type": "set_variable", "variable": "self.transform.blocked", "value": true, "next": "go" }
    "go": { "type": "move_object", "by": [1000, 0] }
    "bump": { "type": "on_blocked", "next": "say" }
    "say": { "type": "log", "value": { "expr": "text(bump.other, ' ', bump.sides, ' ', self.transform.position)" } }"#;

const CRUSH: &str = r#""firm": { "type": "set_variable", "variable": "self.transform.blocked", "value": true, "next": "ram" }
    "ram": { "type": "create_object", "object": "Coin", "instance": { "transform.position": [20, 100], "transform.size": [60, 60], "transform.collider": "box", "transform.solid": true, "transform.velocity": [90, 0] } }
    "caught": { "type": "on_crushed", "next": "say" }
    "say": { "type": "log", "value": { "from": "caught.other" } }"#;

pub fn nodes() -> Vec<Node> {
    let with =
        || Port::filter("with", Type::Kind, "It fires only for another object of this kind.");
    let kind = || {
        Port::data("kind", Type::Kind, "Only objects of this kind; any, if left out.").optional()
    };
    let point = || Port::data("point", Type::Vector, "The point.");
    let objects = || Type::Object.list();
    vec![
        Node::action("move_object", "Moves an object. If it is `blocked`, it slides along tiles and solid objects, and `on_blocked` fires before `next`.", Native(move_object))
            .blocking()
            .setting(Property::Position)
            .input(Port::target("The object."))
            .input(Port::data("to", Type::Vector, "Where it is to go; where it is, if left out.").optional())
            .input(Port::data("by", Type::Vector, "How much further.").optional())
            .example(with_coin("[300, 100]", BUMP, "Coin#1 8 vec(265, 100)")),
        Node::action("set_velocity", "Makes an object move by itself.", Intrinsic::SetProperty(Property::Velocity))
            .input(Port::target("The object."))
            .input(Port::data("velocity", Type::Vector, Property::Velocity.help()))
            .example(Example::flow(r#""go": { "type": "set_velocity", "velocity": [120, 0] }"#, "vec(160, 100)").played(r#"{ "steps": 30 }, { "print": "placed('Hero').transform.position" }"#)),
        Node::trigger("on_blocked", "Fires when a tile or a solid object has stopped this one, or has pushed it.", [with()], |_| Signal::Blocked)
            .output("other", Type::Object, "The first solid object that it met, or the one whose tile that was.")
            .output("sides", Type::Number, "The directions that it was stopped in, added up: up 1, down 2, left 4, right 8. A slope of up to 45 degrees counts as a floor or a ceiling.")
            .output("normal", Type::Vector, "The way back from what stopped it: `[0, -1]` on a floor.")
            .example(with_coin("[300, 100]", BUMP, "Coin#1 8 vec(265, 100)")),
        Node::trigger("on_crushed", "Fires when this blocked object is caught with no way out. It cannot move until there is one.", [with()], |_| Signal::Crushed)
            .output("other", Type::Object, "The solid object that has caught it, or the one whose tile that was.")
            .example(with_coin("[140, 100]", CRUSH, "Coin#2").played(r#"{ "steps": 30 }"#)),
        Node::trigger("on_overlap", "Fires on both of two colliders when they begin to overlap, or cease to. Their whole paths in the step are tested.", [Port::choice("when", &["began", "ended"], "Whether it fires as they meet or as they part."), with()], |given| Signal::Overlap { has_begun: given.index("when") == 0 })
            .output("other", Type::Object, "The other object.")
            .example(with_coin("[110, 100]", r#""shape": { "type": "set_variable", "variable": "self.transform.collider", "value": "circle" }
                "meet": { "type": "on_overlap", "with": "Coin", "next": "say" }
                "say": { "type": "log", "value": { "from": "meet.other" } }"#, "Coin#1").played(r#"{ "steps": 9 }"#)),
        Node::data("overlaps", "Whether two objects overlap now, whatever their layers. One with no collider counts as a box.", Type::Boolean, Native(overlaps))
            .input(Port::data("other", Type::Object, "One object."))
            .input(Port::target("The other."))
            .example(finding(r#""type": "overlaps", "other": { "from": "make" }"#, "true")),
        Node::data("overlapping", "The colliders that an object overlaps now, oldest first.", objects(), Native(overlapping))
            .input(kind())
            .input(Port::target("The object."))
            .example(finding(r#""type": "overlapping""#, "[Coin#1]")),
        Node::data("objects_of", "The objects of a kind that are in play, oldest first.", objects(), Native(|call| of_kind(call, 0).and_then(|found| listed(call, found))))
            .input(kind())
            .example(finding(r#""type": "objects_of", "kind": "Coin""#, "[Coin#1]")),
        Node::data("objects_at", "The objects in play that cover a point, oldest first.", objects(), Native(objects_at))
            .input(point())
            .input(kind())
            .example(finding(r#""type": "objects_at", "point": [105, 100]"#, "[Hero, Coin#1]")),
        Node::data("objects_near", "The objects in play whose middles are within a distance of a point, nearest first.", objects(), Native(objects_near))
            .input(point())
            .input(Port::data("distance", Type::Number, "How far to look."))
            .input(kind())
            .example(finding(r#""type": "objects_near", "point": [150, 100], "distance": 60"#, "[Coin#1, Hero]")),
        Node::data("nearest_object", "The object in play whose middle is nearest to a point, or `none`.", Type::Object, Native(nearest_object))
            .input(point())
            .input(kind())
            .example(finding(r#""type": "nearest_object", "point": [0, 0], "kind": "Coin""#, "Coin#1")),
    ]
}

fn move_object(call: &mut Call) -> Outcome<Value> {
    let Some(mover) = call.living(0) else { return Ok(Value::None) };
    let here = call.world.objects[mover].transform.position;
    let goal = plus(if call.is_given(1) { call.vector(1) } else { here }, call.vector(2));
    if !is_finite(minus(goal, here)) {
        return fail!("an object cannot move to {}", call.world.show(&Value::Vector(goal)));
    }
    call.world.blocked = call.world.move_object(mover, goal, |_| false)?;
    Ok(Value::None)
}

fn overlaps(call: &mut Call) -> Outcome<Value> {
    let body = |input| {
        let object = &call.world.objects[call.living(input)?];
        object.is_in_play().then(|| Body::of(&object.transform))
    };
    Ok(body(0).zip(body(1)).is_some_and(|(a, b)| a.overlaps(b)).into())
}

fn is_of(kind: &Value, object: &Object) -> bool {
    if let Value::Kind(kind) = kind { object.kind == *kind } else { true }
}

fn listed(call: &mut Call, objects: Vec<ObjectId>) -> Outcome<Value> {
    List::counted(objects.into_iter().map(Value::Object).collect(), &mut call.world.budget)
}

fn overlapping(call: &mut Call) -> Outcome<Value> {
    let mut found =
        call.living(1).map_or(Ok(Vec::new()), |object| call.world.overlapping(object))?;
    found.retain(|&id| is_of(&call.inputs[0], &call.world.objects[id]));
    listed(call, found)
}

fn of_kind(call: &mut Call, input: usize) -> Outcome<Vec<ObjectId>> {
    let found = call
        .world
        .objects
        .matching(|object| is_of(&call.inputs[input], object) && object.is_in_play());
    call.world.budget.spend((call.world.objects.slots.len() / 4 + found.len()) as u64)?;
    Ok(found)
}

fn objects_at(call: &mut Call) -> Outcome<Value> {
    let (point, kind) = (call.vector(0), call.take(1));
    let covers =
        |_, object: &Object| is_of(&kind, object) && Body::of(&object.transform).contains(point);
    let found = call.world.find_objects([point; 2], false, covers)?;
    listed(call, found)
}

fn distance(call: &Call, id: ObjectId) -> f64 {
    length(minus(call.world.objects[id].transform.position, call.vector(0)))
}

fn objects_near(call: &mut Call) -> Outcome<Value> {
    let (point, reach, kind) = (call.vector(0), call.number(1), call.take(2));
    let is_near = |_, object: &Object| {
        is_of(&kind, object) && vectors::length(minus(object.transform.position, point)) <= reach
    };
    let mut found = call.world.find_objects(
        [minus(point, [reach; 2]), plus(point, [reach; 2])],
        false,
        is_near,
    )?;
    call.world.budget.spend(8 * found.len() as u64)?;
    // The bits of numbers that are not negative are in the same order as they are.
    found.sort_by_cached_key(|&id| distance(call, id).to_bits());
    listed(call, found)
}

fn nearest_object(call: &mut Call) -> Outcome<Value> {
    let found = of_kind(call, 1)?.into_iter().map(|id| (distance(call, id), id));
    let nearest =
        found.filter(|(distance, _)| !distance.is_nan()).min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(nearest.map(|(_, id)| id).into())
}
