//! Scenes, locations, pausing, restarting and quitting.

use super::examples::{MAP, SCENES, then_printing};
use crate::base::vectors::{Vector, plus};
use crate::base::words::quoted;
use crate::base::{ObjectId, Outcome, PlacementId, SymbolKind, Text, Value, fail};
use crate::lang::registry::{Example, ListOf, Location, Object, Signal, nodes};
use crate::world::{Catalog, Effect, Role, World};

nodes! {
    /// Changes to another scene, once this part of the step has ended.
    /// It costs by the number of objects in the game.
    action change_scene(
        world,
        /// One of `scenes` in game.json.
        scene: Object [checked(is_scene)],
        /// If true, the scene starts again as game.json has it. So does the map, if the scene shows that.
        reset: bool = false,
    ) {
        if let scene @ Some(_) = among(&world.catalog.scenes, "scene", scene)? {
            (world.scenes.requests.scene, world.scenes.requests.resets_scene) = (scene, reset);
        }
    }
    title "Go to scene {scene}"
    aliases "load scene, open level, load level, level, next level, switch backdrop, backdrop, go \
             to scene"
    example then_printing(r#""type": "change_scene", "scene": "Level""#, "current_scene()", "Level").declaring(SCENES);

    /// The scene that the game is in. It is `none` if the game has no `scenes`.
    data current_scene(world) -> Object { world.scenes.scene.map(ObjectId::placed) }
    aliases "active scene, level name"
    example Example::expression("current_scene()", "Title").declaring(SCENES);

    /// Fires on a scene or a location, and on the objects in it, when it comes into play.
    trigger on_enter() { Signal::Enter }
    title "When entering"
    aliases "scene loaded, level loaded, enter tree, enable, when backdrop switches, room start"
    example crossing("on_enter", "Title in step 0");

    /// Fires on a scene or a location, and on the objects in it, just before it leaves play.
    trigger on_exit() { Signal::Exit }
    title "When leaving"
    aliases "scene unloaded, end play, exit tree, disable, room end"
    example crossing("on_exit", "Title in step 1");

    /// Makes another location the current one, once this part of the step has ended.
    /// It costs by the number of objects in the game.
    action change_location(
        world,
        /// The location to go to. With `none`, nothing happens.
        location: Location,
    ) {
        let requests = &mut world.scenes.requests;
        requests.location = among(&world.catalog.locations, "location", location)?.or(requests.location);
    }
    title "Go to location {location}"
    aliases "room, go to room, door, travel"
    example then_printing(r#""type": "change_location", "location": "Cave""#, "current_location()", "Cave").declaring(MAP);

    /// The current location. It is `none` if the game has no `map`.
    data current_location(world) -> Location { world.scenes.location.map(ObjectId::placed) }
    aliases "room"
    example Example::expression("current_location()", "Hall").declaring(MAP);

    /// All the locations, in the order of the map.
    /// It costs by the number of locations.
    data locations(world) -> ListOf<Location> {
        world.catalog.locations.iter().map(|&location| Some(ObjectId::placed(location))).collect()
    }
    example Example::expression("locations()", "[Hall, Cave]").declaring(MAP);

    /// The location that covers a point of the world, or `none`.
    /// It costs by the number of locations.
    data location_at(
        world,
        /// The point to test, in the world.
        point: Vector,
    ) -> Location {
        world.budget.spend(world.catalog.locations.len() as u64 / 2)?;
        world.view().location_at(point).map(ObjectId::placed)
    }
    example Example::expression("location_at([1000,50])", "Cave").declaring(MAP);

    /// Where in the world one of a location's markers is.
    data marker_position(
        world,
        /// One of the `markers` of the location's kind.
        marker: Text [naming(SymbolKind::Marker)],
        /// The location, or any object with markers. If left out, it is the current location.
        location: Option<ObjectId>,
    ) -> Vector {
        let owner = given_or_current(world, location)?;
        let found = world.objects.get(owner).and_then(|object| {
            Some(plus(object.transform.position, *world.catalog.kinds[object.kind].markers.get(&marker)?))
        });
        let Some(position) = found else { return fail!("{} has no marker {}", world.printer().object_name(owner), quoted(&marker)) };
        position
    }
    .reading_places()
    aliases "waypoint, spawn point, player start"
    example Example::expression("marker_position('door', 'Cave')", "vec(976, 32)").declaring(MAP);

    /// The object that a location or a parent has under a name.
    /// For a parent that has no name, it costs by the number of children.
    data placed_in(
        world,
        /// The object's `name` among the `contents` of the kind of `location`.
        name: Text [naming(SymbolKind::Placement)],
        /// The location or the parent to look in. If left out, it is the current location.
        location: Option<ObjectId>,
    ) -> Object {
        let owner = given_or_current(world, location)?;
        let location = world.printer().object_name(owner);
        match world.catalog.placement_names.get(&format!("{location}/{name}")) {
            Some(&placement) => Some(ObjectId::placed(placement)),
            None => child_named(world, owner, &name)?,
        }
    }
    aliases "get child, find child, child"
    example Example::expression("placed_in('Prize', 'Cave')", "Cave/Prize").declaring(MAP);

    /// Stops the clocks of all `pausable` objects, or lets them go on.
    /// It costs by the number of objects in the game.
    action pause_game(
        world,
        /// True pauses the game, and false resumes it.
        paused: bool = true,
    ) { world.scenes.is_unsettled |= std::mem::replace(&mut world.scenes.is_paused, paused) != paused }
    .effect()
    title "Set game paused to {paused}"
    aliases "set game paused, time scale, freeze, resume, unpause"
    example Example::flow(
        r#""hold": { "type": "pause_game", "next": "rest" }
        "rest": { "type": "wait", "seconds": 0.5, "next": "say" }
        "press": { "type": "on_key", "key": "P", "next": "goOn" }
        "goOn": { "type": "pause_game", "paused": false }"#,
        "130",
    ).logging("step()").played(r#"{ "steps": 100 }, { "key": "P" }, { "steps": 60 }"#);

    /// Whether the game is paused.
    data game_paused(world) -> bool { world.scenes.is_paused }
    aliases "is paused"
    example Example::expression("game_paused()", "false");

    /// Starts the game again as game.json has it, once this part of the step has ended. Saved values and rebound
    /// keys are kept.
    /// It costs by the number of objects in the game.
    action restart_game(
        world,
        /// The scene to start in. If left out, it is the first.
        scene: Object [optional, checked(is_scene)],
    ) {
        world.scenes.requests.scene = among(&world.catalog.scenes, "scene", scene)?;
        world.scenes.requests.restarts = true;
    }
    .effect()
    aliases "reload scene, reload current scene, reset game, retry, new game"
    example Example::flow(
        r#""say": { "type": "log", "value": { "expr": "step()" } }
        "press": { "type": "on_key", "key": "R", "next": "again" }
        "again": { "type": "restart_game" }"#,
        "0\n6",
    ).played(r#"{ "steps": 5 }, { "key": "R" }"#);

    /// Ends the game after this step, and closes its window.
    action quit_game(world) {
        if !std::mem::replace(&mut world.scenes.has_quit, true) {
            world.effects.push(Effect::Quit);
        }
    }
    .effect()
    aliases "exit, exit game, application quit, close, stop all"
    example Example::graph(
        r#""tick": { "type": "on_step", "next": "say" }
        "say": { "type": "log", "value": "Goodbye", "next": "leave" }
        "leave": { "type": "quit_game" }"#,
        "Goodbye",
    ).played(r#"{ "steps": 5 }"#);
}

/// The placement that an object is, which must be one of `places` unless it is `none`.
fn among(
    places: &[PlacementId],
    what: &str,
    object: Option<ObjectId>,
) -> Outcome<Option<PlacementId>> {
    let is_other =
        |it: ObjectId| it.generation > 0 || places.binary_search(&PlacementId(it.slot)).is_err();
    if object.is_some_and(is_other) {
        return fail!("this object is no {what}");
    }
    Ok(object.map(|object| PlacementId(object.slot)))
}

fn is_scene(catalog: &Catalog, value: &Value) -> Outcome {
    among(&catalog.scenes, "scene", value.as_object()).map(drop)
}

/// The child that was made from the entry of this name, unless it has been destroyed or detached.
fn child_named(world: &mut World, parent: ObjectId, name: &Text) -> Outcome<Option<ObjectId>> {
    let (catalog, objects) = (&world.catalog, &world.objects);
    let is_place = catalog.placement(parent).is_some_and(|it| it.role != Role::Plain);
    let kind = objects.kind_of(parent).filter(|_| !is_place);
    let mut entries = kind.map_or(0..0, |kind| catalog.kinds[kind].contents.clone());
    world.budget.spend(entries.len() as u64)?;
    let Some(entry) =
        entries.find(|&at| catalog.contents[at].placement.name.as_ref() == Some(name))
    else {
        return fail!(
            "{} has no object named {}",
            world.printer().object_name(parent),
            quoted(name)
        );
    };
    if objects.exists(parent) {
        for child in objects.children_of(parent) {
            world.budget.spend(2)?;
            if objects[child].transform.anchoring().content == Some(entry as u32) {
                return Ok(Some(child));
            }
        }
    }
    Ok(None)
}

fn given_or_current(world: &World, location: Option<ObjectId>) -> Outcome<ObjectId> {
    location
        .or(world.scenes.location.map(ObjectId::placed))
        .map_or_else(|| fail!("this game has no locations"), Ok)
}

/// An example in which a second hero is a scene, and says what it hears as that is entered and left.
fn crossing(trigger: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""cross": {{ "type": "{trigger}", "next": "say" }}
        "press": {{ "type": "on_key", "key": "Enter", "next": "go" }}
        "go": {{ "type": "change_scene", "scene": "Level" }}"#
    );
    Example::graph(&nodes, prints)
        .logging("text(self, ' in step ', step())")
        .declaring(r#""scenes": [{ "object": "Hero", "name": "Title" }, { "object": "Screen", "name": "Level" }]"#)
        .played(r#"{ "key": "Enter" }"#)
}
