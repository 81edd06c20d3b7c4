//! Moving objects, what stops and meets them, and finding them by where they are.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::base::vectors::{Vector, dot, is_finite, length, minus, plus};
use crate::base::{KindId, ObjectId, Outcome, fail};
use crate::lang::registry::{
    Example, Intrinsic, Kind, ListOf, Living, Object, Request, Signal, Target, choices, nodes,
};
use crate::world::{self, Body, Objects, Property, World};

struct HasBegun;

choices! { HasBegun as bool: ["began", "ended"] => [true, false]; }

nodes! {
    /// Moves an object. If it is `blocked`, it slides along tiles and solid objects, and `on_blocked` fires before
    /// `next`.
    /// It costs by the number of obstacles along the way.
    request move_object(
        world,
        /// The object to move.
        target: Target,
        /// The point to move it to. If left out, `by` counts from where it is.
        to: Option<Vector>,
        /// An offset to add to that point.
        by: Option<Vector>,
    ) {
        let Some(mover) = target else { return Ok(()) };
        let here = world.objects[mover].transform.position;
        let goal = plus(to.unwrap_or(here), by.unwrap_or_default());
        if !is_finite(minus(goal, here)) {
            return fail!("an object cannot move to {}", world.show(&goal.into()));
        }
        world.physics().move_object(mover, goal, |_| false)?.map(Request::TellBlocked)
    }
    .firing_triggers().setting(Property::Position)
    title "Move {target} to {to}", "Move {target} by {by}", "Move {target}"
    aliases "move, translate, move and slide, move and collide, move steps, change x, change y, add \
             actor offset, walk"
    example bumping();

    /// Makes an object move by itself.
    control set_velocity(
        /// The object that is to move.
        target: Target,
        /// How far it moves in a second, in game pixels.
        velocity: Vector,
    ) { Intrinsic::SetProperty(Property::Velocity) }
    title "Set velocity to {velocity}"
    aliases "speed, add force, force, impulse, jump, launch, physics, rigidbody, movement"
    example Example::flow(r#""go": { "type": "set_velocity", "velocity": [120, 0] }"#, "vec(160, 100)")
        .played(r#"{ "steps": 30 }, { "print": "placed('Hero').transform.position" }"#);

    /// Fires when a tile or a solid object has stopped this object, or has pushed it.
    trigger on_blocked(
        /// It fires only if the other object is of this kind.
        with: Option<Kind> [filter],
    ) outputs {
        /// The first solid object that it met, or the object whose tile that was.
        other: Object,
        /// The directions that it was stopped in, added up: up 1, down 2, left 4, right 8. A slope of up to 45
        /// degrees counts as a floor or a ceiling.
        sides: f64,
        /// The direction that the surface faces: `[0, -1]` for a floor.
        normal: Vector,
    } { Signal::Blocked }
    title "When blocked by {with}", "When blocked"
    aliases "hit, collision, collide, collision enter, bump, wall, landed, is on floor, grounded, \
             bounce, solid"
    example bumping();

    /// Fires when this blocked object is caught with no way out. It cannot move until there is one.
    trigger on_crushed(
        /// It fires only if the other object is of this kind.
        with: Option<Kind> [filter],
    ) outputs {
        /// The solid object that has caught it, or the object whose tile that was.
        other: Object,
    } { Signal::Crushed }
    title "When crushed by {with}", "When crushed"
    aliases "squashed, squish"
    example with_coin(
        "[140, 100]",
        r#""firm": { "type": "set_variable", "variable": "self.transform.blocked", "value": true, "next": "ram" }
        "ram": { "type": "create_object", "object": "Coin", "instance": { "transform.position": [20, 100],
            "transform.size": [60, 60], "transform.collider": "box", "transform.solid": true,
            "transform.velocity": [90, 0] } }
        "caught": { "type": "on_crushed", "next": "say" }"#,
        "Coin#2",
    ).logging("caught.other").played(r#"{ "steps": 30 }"#);

    /// Fires on both of two colliders when they begin to overlap, or stop. Their whole paths in the step are tested.
    trigger on_overlap(
        /// Whether it fires as they meet or as they part.
        when: HasBegun,
        /// It fires only if the other object is of this kind.
        with: Option<Kind> [filter],
    ) outputs {
        /// The object that this one has met, or parted from.
        other: Object,
    } { Signal::Overlap { has_begun: when } }
    title "When overlap with {with} {when}", "When overlap {when}"
    aliases "collision, hit, collide, trigger enter, trigger exit, begin overlap, actor begin \
             overlap, end overlap, body entered, area entered, body exited, touch, touching, \
             contact, pickup, collect"
    example with_coin(
        "[110, 100]",
        r#""shape": { "type": "set_variable", "variable": "self.transform.collider", "value": "circle" }
        "meet": { "type": "on_overlap", "with": "Coin", "next": "say" }"#,
        "Coin#1",
    ).logging("meet.other").played(r#"{ "steps": 9 }"#);

    /// Whether two objects overlap now, whatever their layers. An object with no collider counts as a box.
    data overlaps(
        world,
        /// One of the two objects.
        other: Living,
        /// The object to test it against.
        target: Target,
    ) -> bool {
        let body = |id: ObjectId| Some(&world.objects[id]).filter(|it| it.is_in_play()).map(|it| Body::of(&it.transform));
        other.and_then(body).zip(target.and_then(body)).is_some_and(|(a, b)| a.overlaps(b))
    }
    aliases "touching, is colliding, collision, intersects, hit test, collide"
    example finding(r#""type": "overlaps", "other": { "from": "make" }"#, "true");

    /// The colliders that an object overlaps now, oldest first.
    /// It costs by the number of objects nearby.
    data overlapping(
        world,
        /// Only objects of this kind are listed. If left out, any are.
        kind: Option<Kind>,
        /// The object whose overlaps are wanted.
        target: Target,
    ) -> ListOf<ObjectId> {
        let mut found = target.map_or(Ok(Vec::new()), |object| world.physics().overlapping(object))?;
        found.retain(|&id| is_of(kind, &world.objects[id]));
        found
    }
    aliases "get overlapping actors, get overlapping bodies, collision, touching"
    example finding(r#""type": "overlapping""#, "[Coin#1]");

    /// The first blocking tile or solid object on a line, other than this object and its children.
    /// It costs by the number of tiles along the line, and of solid objects near it.
    data raycast(
        world_and_self,
        /// Where the line starts, in the world.
        start: Vector,
        /// Where the line ends.
        end: Vector,
        /// The layers on which solid objects count, added up. If left out, all do.
        checks: Option<f64>,
    ) outputs {
        /// Whether anything is in the way.
        hit: bool,
        /// Where the line meets it, or else `end`.
        point: Vector,
        /// The direction that the surface faces. It is `[0, 0]` with no hit, or if the line starts inside.
        normal: Vector,
        /// The solid object, or the one whose tile it is, or else `none`.
        object: Object,
    } {
        let (world, caster) = world_and_self;
        if !is_finite(minus(end, start)) {
            return fail!("a line cannot run from {} to {}", world.show(&start.into()), world.show(&end.into()));
        }
        match world.physics().raycast([start, end], checks.unwrap_or(-1.0), caster)? {
            Some(hit) => (true, hit.point, hit.normal, Some(hit.object)),
            None => (false, end, [0.0; 2], None),
        }
    }
    aliases "line trace, trace, ray, linecast, line of sight, hitscan, hit"
    example with_coin(
        "[300, 100]",
        r#""say": { "type": "log", "value": { "expr": "text(ray.object, ' at ', ray.point)" } }
        "ray": { "type": "raycast", "start": [100, 100], "end": [500, 100] }"#,
        "Coin#1 at vec(290, 100)",
    );

    /// The objects of a kind that are in play, oldest first. It costs by the number of objects of that kind.
    data objects_of(
        world,
        /// Only objects of this kind are listed. If left out, any are.
        kind: Option<Kind>,
    ) -> ListOf<ObjectId> {
        let mut found = Vec::new();
        visit_kind(world, kind, |_, id| found.push(id)).map(|()| found)?
    }
    aliases "get all actors of class, get nodes in group, find objects of type, find with tag, \
             group, instances, pick all"
    example finding(r#""type": "objects_of", "kind": "Coin""#, "[Coin#1]");

    /// The objects in play that cover a point, oldest first.
    /// It costs by the number of objects nearby.
    data objects_at(
        world,
        /// The point to test, in the world.
        point: Vector,
        /// Only objects of this kind are listed. If left out, any are.
        kind: Option<Kind>,
    ) -> ListOf<ObjectId> {
        world.physics().find_objects([point; 2], None, |_, it| is_of(kind, it) && Body::of(&it.transform).contains(point))?
    }
    aliases "overlap point, under cursor, hit test"
    example finding(r#""type": "objects_at", "point": [105, 100]"#, "[Hero, Coin#1]");

    /// The objects in play whose positions are within a distance of a point, nearest first.
    /// It costs by the number of objects nearby.
    data objects_near(
        world,
        /// The point to measure from, in the world.
        point: Vector,
        /// How far to look, in game pixels.
        distance: f64,
        /// Only objects of this kind are listed. If left out, any are.
        kind: Option<Kind>,
    ) -> ListOf<ObjectId> {
        world.physics().refresh_space();
        let reach = [distance + world.space.furthest_hitbox; 2];
        let corners = [minus(point, reach), plus(point, reach)];
        let mut found = world.physics().find_objects(corners, None, |_, it| is_of(kind, it) && gap(it, point) <= distance)?;
        world.budget.spend(8 * found.len() as u64)?;
        // The bits of numbers that are not negative are in the same order as they are.
        found.sort_by_cached_key(|&id| gap(&world.objects[id], point).to_bits());
        found
    }
    aliases "overlap circle, overlap sphere, sphere overlap, radius, within range, nearby"
    example finding(r#""type": "objects_near", "point": [150, 100], "distance": 60"#, "[Coin#1, Hero]");

    /// The object in play whose position is nearest to a point, or `none`. It costs by the number of objects of the kind.
    data nearest_object(
        world,
        /// The point to measure from, in the world.
        point: Vector,
        /// Only objects of this kind count. If left out, any do.
        kind: Option<Kind>,
    ) -> Object {
        let (mut nearest, mut least_square) = (None::<ObjectId>, f64::INFINITY);
        visit_kind(world, kind, |objects, id| {
            let offset = minus(objects[id].transform.position, point);
            // Squares settle all but near ties, and are much quicker than exact lengths.
            let (square, margin) = (dot(offset, offset), least_square * 1e-9 + 1e-290);
            let is_nearer = || match nearest {
                Some(known) => length(offset) < gap(&objects[known], point),
                None => !length(offset).is_nan(),
            };
            let is_clear = if nearest.is_none() { square.is_finite() } else { square < least_square - margin };
            if is_clear || ((square - least_square).partial_cmp(&margin) != Some(Ordering::Greater) && is_nearer()) {
                (nearest, least_square) = (Some(id), square);
            }
        })?;
        nearest
    }
    aliases "closest, pick nearest"
    example finding(r#""type": "nearest_object", "point": [0, 0], "kind": "Coin""#, "Coin#1");
}

fn is_of(kind: Option<KindId>, object: &world::Object) -> bool {
    kind.is_none_or(|kind| object.kind == kind)
}

fn gap(object: &world::Object, point: Vector) -> f64 {
    length(minus(object.transform.position, point))
}

/// Visits the objects of a kind, or of any, that are in play, oldest first.
#[inline]
fn visit_kind(
    world: &mut World,
    kind: Option<KindId>,
    mut visit: impl FnMut(&Objects, ObjectId),
) -> Outcome {
    let (objects, mut found) = (&world.objects, 0);
    let all = kind.map_or_else(
        || Cow::Owned(objects.in_order()),
        |kind| Cow::Borrowed(objects.of_kind(kind)),
    );
    for &id in all.iter().filter(|&&id| objects.exists(id) && objects[id].is_in_play()) {
        visit(objects, id);
        found += 1;
    }
    world.budget.spend(all.len().min(objects.slots.len()) as u64 / 4 + found)
}

/// An example that puts a solid coin of 20 by 20 at a point, and goes on with the first of these nodes.
fn with_coin(at: &str, nodes: &str, prints: &str) -> Example {
    let next = nodes.split('"').nth(1).unwrap_or_default();
    let coin = format!(
        r#""make": {{ "type": "create_object", "object": "Coin", "instance": {{ "transform.position": {at},
        "transform.size": [20, 20], "transform.collider": "box", "transform.solid": true }}, "next": "{next}" }}"#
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

fn bumping() -> Example {
    let nodes = r#""firm": { "type": "set_variable", "variable": "self.transform.blocked", "value": true, "next": "go" }
        "go": { "type": "move_object", "by": [1000, 0] }
        "bump": { "type": "on_blocked", "next": "say" }"#;
    with_coin("[300, 100]", nodes, "Coin#1 8 vec(265, 100)")
        .logging("text(bump.other, ' ', bump.sides, ' ', self.transform.position)")
}
