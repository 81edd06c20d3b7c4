//! What only an element does: moving, transformations, and the end of the frame.

use super::examples::{on_cells, visiting};
use crate::base::arithmetic::round_half_up;
use crate::base::vectors::Vector;
use crate::lang::registry::{CellAt, Intrinsic, Primitive, choices, nodes};
use crate::world::Turns;

choices! { Turns as Turns: Turns::NAMES => Turns::ALL; }

nodes! {
    /// Starts an element. In each frame it fires once for each cell of that element, which is then `me`.
    entry on_visit() { Intrinsic::OnVisit }
    title "On each visit"
    aliases "cell update, cellular automaton, falling sand"
    example visiting(r#""say": { "type": "log", "value": { "expr": "cell_position()" } }"#, "..s", "vec(2, 0)");

    /// Exchanges `me` with another cell. `me` moves with its cell to the new place.
    action swap(
        world,
        /// The cell to exchange with. If it is beyond a wall, nothing happens.
        with: CellAt,
    ) { world.grid.swap_me(with) }
    .primitive(Primitive::Swap)
    title "Swap with {with}"
    aliases "fall"
    example on_cells(
        r#""move": { "type": "swap", "with": "right", "next": "rest" }
        "rest": { "type": "change_into", "element": "Wall" }"#,
        "s..", "type", "0 1 0",
    );

    /// Makes another place `me` for the rest of the visit. No cell changes.
    action set_me(
        world,
        /// The place's column and row. If they are outside the grid, `me` stays.
        position: Vector,
    ) { world.grid.me = world.grid.spot_at(position.map(round_half_up)).unwrap_or(world.grid.me) }
    title "Set me to {position}"
    example on_cells(
        r#""jump": { "type": "set_me", "position": [2, 0], "next": "build" }
        "build": { "type": "change_into", "element": "Wall" }"#,
        "s..", "type", "2 0 1",
    );

    /// Runs its body once, with its directions rotated or reflected at random.
    control in_a_random(
        /// The set to choose from: the eight rotations by 45°; the four ways of flipping x and y; or flipping one
        /// axis or not.
        transformation: Turns [required],
    ) exits {
        /// The node that starts the transformed flow. This transformation replaces any that is around it.
        body,
    } { Intrinsic::InARandom }
    title "In a random {transformation}"
    aliases "symmetry"
    example on_cells(
        r#""side": { "type": "in_a_random", "transformation": "vertical_reflection", "body": "build" }
        "build": { "type": "change_into", "at": "left", "element": "Wall" }"#,
        ".s.", "type", "1 2 0",
    );

    /// A loop that runs its body once in each rotation or reflection.
    control for_each_transformation(
        /// The set to go through: the eight rotations by 45° clockwise; no flip, x flipped, y flipped and both; or
        /// no flip and then one axis flipped.
        transformation: Turns [required],
    ) outputs {
        /// The number of the pass, from 0.
        index: f64,
    } exits {
        /// The node that starts the transformed flow. This transformation replaces any that is around it.
        body,
    } { Intrinsic::ForEachTurn }
    title "For each {transformation}"
    aliases "symmetry"
    example on_cells(
        r#""sides": { "type": "for_each_transformation", "transformation": "horizontal_reflection", "body": "build" }
        "build": { "type": "change_into", "at": "left", "element": "Wall" }"#,
        ".s.", "type", "1 2 1",
    );

    /// Runs its body once, with its directions rotated.
    control rotated_by(
        /// How many times 45° to rotate, rounded: clockwise, or anticlockwise if negative.
        steps: f64,
    ) exits {
        /// The node that starts the transformed flow. This transformation replaces any that is around it.
        body,
    } { Intrinsic::RotatedBy }
    title "Rotated by {steps}"
    example on_cells(
        r#""turn": { "type": "rotated_by", "steps": 2, "body": "build" }
        "build": { "type": "change_into", "at": "down", "element": "Wall" }"#,
        ".s.", "type", "1 2 0",
    );

    /// A vector with the current transformation applied to it.
    data transformed(
        world,
        /// The vector to transform.
        vector: Vector,
    ) -> Vector { world.grid.turn.apply(vector) }
    example visiting(
        r#""turn": { "type": "rotated_by", "steps": 1, "body": "say" }
        "turned": { "type": "transformed", "vector": "right" }"#,
        "s..", "vec(1, 1)",
    ).logging("turned.value");

    /// A vector with the inverse of the current transformation applied to it. Use it for a direction that must not
    /// be transformed.
    data untransformed(
        world,
        /// The direction as it is on the screen.
        vector: Vector,
    ) -> Vector { world.grid.turn.inverse().apply(vector) }
    example visiting(
        r#""turn": { "type": "rotated_by", "steps": 3, "body": "say" }
        "real": { "type": "untransformed", "vector": "right" }"#,
        "s#.", "Wall",
    ).logging("cell_element(real.value)");

    /// Postpones its body until every cell has had its visit, and goes on with `next` at once.
    control end_of_frame() exits {
        /// The node that runs later. It sees `me`, the transformation, the locals and the outputs as they are now.
        body,
    } { Intrinsic::EndOfFrame }
    example visiting(
        r#""later": { "type": "end_of_frame", "body": "second", "next": "first" }
        "second": { "type": "log", "value": "Second" }
        "first": { "type": "log", "value": "First" }"#,
        "ss.", "First\nFirst\nSecond\nSecond",
    );
}
