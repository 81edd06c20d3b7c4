//! Making, finding and destroying objects.

use super::examples::doing;
use crate::base::vectors::Vector;
use crate::base::{ObjectId, Text, fail};
use crate::lang::registry::{
    Intrinsic, Kind, Living, NameOf, Needs, Object, Request, Target, Values, choices, nodes,
};
use crate::world::no_such;

struct IsLocal;

choices! { IsLocal as bool: ["map", "location"] => [false, true]; }

nodes! {
    /// Spawns an object, whose `on_start` runs before `next` does.
    /// It costs by the number of variables and triggers that the kind has, with its `contents`.
    control create_object(
        /// The kind to make: an entry of `objects` in game.json.
        object: Kind,
        /// Start values, by names such as `bonus`, `slotNumber.slot` and `transform.position`.
        instance: Values,
        /// With `map`, it stays in play from location to location. With `location`, it is in play only while its
        /// own location is current.
        belongs_to: IsLocal,
    ) outputs {
        /// The object that has been made.
        value: Object,
    } { Intrinsic::CreateObject }
    title "Create {object}"
    aliases "spawn, spawn actor, instantiate, instance, clone, create clone, new, prefab, add \
             child, shoot"
    example doing(
        "make",
        r#""type": "create_object", "object": "Coin", "instance": { "transform.position": [40, 60] }"#,
        "Coin#1 at vec(40, 60)",
    ).logging("text(make.value, ' at ', make.value.transform.position)");

    /// Removes an object with its children, waits, timers and tweens. Its variables last to the end of the step.
    request destroy_object(
        /// The object to remove.
        target: Target,
    ) { target.map(Request::Destroy) }
    .needing(Needs::Object).weighing(20)
    title "Destroy {target}"
    aliases "delete, destroy, destroy actor, queue free, free, kill, remove, despawn, delete this \
             clone, delete object, die"
    example Example::flow(
        r#""make": { "type": "create_object", "object": "Coin", "next": "take" }
        "take": { "type": "destroy_object", "target": { "from": "make" }, "next": "say" }"#,
        "false",
    ).logging("exists(make.value)");

    /// Whether an object is neither `none` nor destroyed.
    data exists(
        /// The object to ask about.
        object: Living,
    ) -> bool { object.is_some() }
    aliases "is valid, is instance valid, alive, is null"
    example Example::expression("exists(self)", "true");

    /// The object that game.json places under a name.
    data placed(
        world,
        /// The `name` of a placement.
        name: Text [of_type(NameOf::Placement)],
    ) -> ObjectId {
        let placements = &world.catalog.placement_names;
        ObjectId::placed(*placements.get(&name).ok_or_else(|| no_such("placement named", &name, placements.names()))?)
    }
    aliases "get node, find object, find by name, get actor, game object find"
    example Example::expression("placed('Hero')", "Hero");

    /// The object that the flow runs on, as `self`.
    data this_object(
        /// An object to give in place of `self`.
        target: Object [or_self],
    ) -> Object { target }
    aliases "self, this, myself, owner"
    example Example::expression("this_object()", "Hero");

    /// The kind of an object. The kind of `none` is `none`.
    data kind_of(
        world,
        /// The object whose kind is wanted.
        target: Object [or_self],
    ) -> Kind { target.and_then(|id| world.objects.kind_of(id)) }
    aliases "type of, get class, tag, compare tag, cast"
    example Example::expression("kind_of()", "Hero");

    /// Where game.json says that a placed object starts, in the world.
    data start_position(
        world,
        /// An object that game.json places, and not one that a graph has made.
        target: Object [or_self],
    ) -> Vector {
        let Some(placement) = target.and_then(|id| world.catalog.placement(id)) else {
            return fail!("{} is no placement, so it has no start position", world.show(&target.into()));
        };
        placement.transform.position
    }
    aliases "spawn point, respawn"
    example Example::expression("start_position()", "vec(100, 100)");
}
