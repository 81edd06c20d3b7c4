//! Scenes, locations, pausing, restarting and quitting.

use super::declarations::{MAP, SCENES};
use crate::base::vectors::plus;
use crate::base::words::quoted;
use crate::base::{List, ObjectId, Outcome, PlacementId, SymbolKind, Type, Value, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Node, Port, Signal};
use crate::world::Effect;

/// An example in which an action runs at the start, and an expression is printed after step 0.
fn asking(keys: &str, expression: &str, prints: &str, declarations: &'static str) -> Example {
    Example::flow(&format!(r#""ask": {{ {keys} }}"#), prints)
        .declaring(declarations)
        .played(&format!(r#"{{ "print": "{expression}" }}"#))
}

/// An example in which a second hero is a scene, and says what it hears as that is entered and left.
fn crossing(trigger: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""cross": {{ "type": "{trigger}", "next": "say" }}
        "say": {{ "type": "log", "value": {{ "expr": "text(self, ' in step ', step())" }} }}
        "press": {{ "type": "on_key", "key": "Enter", "next": "go" }}
        "go": {{ "type": "change_scene", "scene": "Level" }}"#
    );
    Example::graph(&nodes, prints)
        .declaring(r#""scenes": [{ "object": "Hero", "name": "Title" }, { "object": "Screen", "name": "Level" }]"#)
        .played(r#"{ "key": "Enter" }"#)
}

pub fn nodes() -> Vec<Node> {
    let scene = |help| {
        Port::data("scene", Type::Object, help)
            .checked(|catalog, value| among(&catalog.scenes, "scene", value).map(drop))
    };
    let within = || {
        Port::data("location", Type::Object, "The location; the current one if left out.")
            .optional()
    };
    let on_map = |expression, value| Example::expression(expression, value).declaring(MAP);
    vec![
        Node::action("change_scene", "Asks for another scene, which comes once this part of the step has ended.", Native(change_scene))
            .input(scene("One of `scenes` in game.json."))
            .input(Port::data("reset", Type::Boolean, "Whether the scene, and the map if it shows that, start again as they are written.").or(false))
            .example(asking(r#""type": "change_scene", "scene": "Level""#, "current_scene()", "Level", SCENES)),
        Node::data("current_scene", "The scene that the game is in; `none` if it has no `scenes`.", Type::Object, Native(|call| Ok(call.world.scenes.scene.map(ObjectId::placed).into())))
            .example(Example::expression("current_scene()", "Title").declaring(SCENES)),
        Node::trigger("on_enter", "Fires on a scene or a location, and on the objects in it, when it comes into play.", [], |_| Signal::Enter).example(crossing("on_enter", "Title in step 0")),
        Node::trigger("on_exit", "Fires on a scene or a location, and on the objects in it, just before it leaves play.", [], |_| Signal::Exit).example(crossing("on_exit", "Title in step 1")),
        Node::action("change_location", "Asks for another location to be the current one, once this part of the step has ended.", Native(change_location))
            .input(Port::data("location", Type::Location, "The location. With `none`, nothing happens."))
            .example(asking(r#""type": "change_location", "location": "Cave""#, "current_location()", "Cave", MAP)),
        Node::data("current_location", "The current location; `none` if the game has no `map`.", Type::Location, Native(|call| Ok(call.world.scenes.location.map(ObjectId::placed).into())))
            .example(on_map("current_location()", "Hall")),
        Node::data("locations", "All the locations, in the order of the map.", Type::Location.list(), Native(locations)).example(on_map("locations()", "[Hall, Cave]")),
        Node::data("location_at", "The location that covers a point of the world, or `none`.", Type::Location, Native(location_at))
            .input(Port::data("point", Type::Vector, "The point."))
            .example(on_map("location_at([1000,50])", "Cave")),
        Node::data("marker_position", "Where in the world one of a location's markers is.", Type::Vector, Native(marker_position))
            .input(Port::data("marker", Type::Text, "One of the `markers` of its kind.").naming(SymbolKind::Marker))
            .input(Port { help: "The location, or any object with markers; the current location if left out.", ..within() })
            .reading_places()
            .example(on_map("marker_position('door', 'Cave')", "vec(976, 32)")),
        Node::data("placed_in", "The object that a location has under a name.", Type::Object, Native(placed_in))
            .input(Port::data("name", Type::Text, "Its `name` among the `contents` of the location's kind.").naming(SymbolKind::Placement))
            .input(within())
            .example(on_map("placed_in('Prize', 'Cave')", "Cave/Prize")),
        Node::action("pause_game", "Stops the clocks of all `pausable` objects, or lets them go on.", Native(pause_game))
            .effect()
            .input(Port::data("paused", Type::Boolean, "Whether they are to stop.").or(true))
            .example(Example::flow(r#""hold": { "type": "pause_game", "next": "rest" }
                "rest": { "type": "wait", "seconds": 0.5, "next": "say" }
                "say": { "type": "log", "value": { "expr": "step()" } }
                "press": { "type": "on_key", "key": "P", "next": "goOn" }
                "goOn": { "type": "pause_game", "paused": false }"#, "130").played(r#"{ "steps": 100 }, { "key": "P" }, { "steps": 60 }"#)),
        Node::data("game_paused", "Whether the game is paused.", Type::Boolean, Native(|call| Ok(call.world.scenes.is_paused.into()))).gives("game_paused()", "false"),
        Node::action("restart_game", "Asks for the game to start again as it is written. Saved values and rebound inputs stay.", Native(restart_game))
            .effect()
            .input(scene("The scene to start in; the first if left out.").optional())
            .example(Example::flow(r#""say": { "type": "log", "value": { "expr": "step()" } }
                "press": { "type": "on_key", "key": "R", "next": "again" }
                "again": { "type": "restart_game" }"#, "0\n6").played(r#"{ "steps": 5 }, { "key": "R" }"#)),
        Node::action("quit_game", "Ends the game after this step, and closes its window.", Native(quit_game))
            .effect()
            .example(Example::graph(r#""tick": { "type": "on_step", "next": "say" }
                "say": { "type": "log", "value": "Goodbye", "next": "leave" }
                "leave": { "type": "quit_game" }"#, "Goodbye").played(r#"{ "steps": 5 }"#)),
    ]
}

/// The placement that a value is, which must be one of `places` unless it is `none`.
fn among(places: &[PlacementId], what: &str, value: &Value) -> Outcome<Option<PlacementId>> {
    match value.as_object() {
        Some(object)
            if object.generation > 0
                || places.binary_search(&PlacementId(object.slot)).is_err() =>
        {
            fail!("this object is no {what}")
        }
        object => Ok(object.map(|object| PlacementId(object.slot))),
    }
}

fn change_scene(call: &mut Call) -> Outcome<Value> {
    if let scene @ Some(_) = among(&call.world.catalog.scenes, "scene", &call.inputs[0])? {
        call.world.scenes.requests.resets_scene = call.boolean(1);
        call.world.scenes.requests.scene = scene;
    }
    Ok(Value::None)
}

fn change_location(call: &mut Call) -> Outcome<Value> {
    let (location, requests) = (
        among(&call.world.catalog.locations, "location", &call.inputs[0])?,
        &mut call.world.scenes.requests,
    );
    requests.location = location.or(requests.location);
    Ok(Value::None)
}

fn locations(call: &mut Call) -> Outcome<Value> {
    let all = call
        .world
        .catalog
        .locations
        .iter()
        .map(|&location| Value::Object(ObjectId::placed(location)));
    List::counted(all.collect(), &mut call.world.budget)
}

fn location_at(call: &mut Call) -> Outcome<Value> {
    call.world.budget.spend(call.world.catalog.locations.len() as u64 / 2)?;
    Ok(call.world.location_at(call.vector(0)).map(ObjectId::placed).into())
}

fn given_or_current(call: &Call) -> Outcome<ObjectId> {
    let location = call.inputs[1].as_object().or(call.world.scenes.location.map(ObjectId::placed));
    location.map_or_else(|| fail!("this game has no locations"), Ok)
}

fn marker_position(call: &mut Call) -> Outcome<Value> {
    let (name, owner, world) = (call.text(0)?, given_or_current(call)?, &*call.world);
    let marked = world
        .objects
        .get(owner)
        .and_then(|object| Some((object, world.catalog.kinds[object.kind].markers.get(&name)?)));
    match marked {
        Some((object, &marker)) => Ok(Value::Vector(plus(object.transform.position, marker))),
        None => fail!("{} has no marker {}", world.object_name(owner), quoted(&name)),
    }
}

fn placed_in(call: &mut Call) -> Outcome<Value> {
    let (name, location) = (call.text(0)?, call.world.object_name(given_or_current(call)?));
    match call.world.catalog.placement_names.get(&format!("{location}/{name}")) {
        Some(&placement) => Ok(Value::Object(ObjectId::placed(placement))),
        None => fail!("{location} has no object named {}", quoted(&name)),
    }
}

fn pause_game(call: &mut Call) -> Outcome<Value> {
    let (is_paused, scenes) = (call.boolean(0), &mut call.world.scenes);
    scenes.is_unsettled |= std::mem::replace(&mut scenes.is_paused, is_paused) != is_paused;
    Ok(Value::None)
}

fn restart_game(call: &mut Call) -> Outcome<Value> {
    call.world.scenes.requests.scene = among(&call.world.catalog.scenes, "scene", &call.inputs[0])?;
    call.world.scenes.requests.restarts = true;
    Ok(Value::None)
}

fn quit_game(call: &mut Call) -> Outcome<Value> {
    if !std::mem::replace(&mut call.world.scenes.has_quit, true) {
        call.world.effects.push(Effect::Quit);
    }
    Ok(Value::None)
}
