//! What only an element does: moving, transformations, and the end of the frame.

use super::cells::spot;
use super::declarations::{on_cells, visiting};
use crate::base::arithmetic::round_half_up;
use crate::base::{Outcome, Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Intrinsic, Needs, Node, Port, Role, Shortcut};
use crate::world::Turns;

const BODY: &str = "The node that starts what is transformed. The transformation takes the place of any around it.";

pub fn nodes() -> Vec<Node> {
    let transformation = || {
        let help = "Eight rotations by 45° clockwise; or no flip, x flipped, y flipped and both; or just no flip and x, or y.";
        Port::choice("transformation", &Turns::NAMES, help).required()
    };
    let vector = || Port::data("vector", Type::Vector, "The vector.");
    let nodes = vec![
        Node::entry("on_visit", "Starts an element. It fires once in each frame for each position that has a cell of it, which is then `me`.", Intrinsic::OnVisit)
            .example(visiting(r#""say": { "type": "log", "value": { "expr": "cell_position()" } }"#, "..s", "vec(2, 0)")),
        Node::action("swap", "Exchanges `me` with another cell, and makes that place `me`.", Native(swap))
            .with_shortcut(Shortcut::Swap)
            .input(spot("with", "The other cell. If it is beyond a wall, nothing happens."))
            .example(on_cells(r#""move": { "type": "swap", "with": "right", "next": "rest" }
                "rest": { "type": "change_into", "element": "Wall" }"#, "s..", "type", "0 1 0")),
        Node::action("set_me", "Makes another place `me` for the rest of the visit. No cell changes.", Native(set_me))
            .input(Port::data("position", Type::Vector, "Its column and row. If they are off the grid, `me` stays."))
            .example(on_cells(r#""jump": { "type": "set_me", "position": [2, 0], "next": "build" }
                "build": { "type": "change_into", "element": "Wall" }"#, "s..", "type", "2 0 1")),
        Node::action("in_a_random", "Runs its body once, with its directions rotated or reflected at random.", Intrinsic::InARandom)
            .input(transformation())
            .flow("body", BODY)
            .example(on_cells(r#""side": { "type": "in_a_random", "transformation": "vertical_reflection", "body": "build" }
                "build": { "type": "change_into", "at": "left", "element": "Wall" }"#, ".s.", "type", "1 2 0")),
        Node::action("for_each_transformation", "A loop that runs its body once in each rotation or reflection.", Intrinsic::ForEachTurn)
            .input(transformation())
            .flow("body", BODY)
            .output("index", Type::Number, "The number of the pass, from 0.")
            .example(on_cells(r#""sides": { "type": "for_each_transformation", "transformation": "horizontal_reflection", "body": "build" }
                "build": { "type": "change_into", "at": "left", "element": "Wall" }"#, ".s.", "type", "1 2 1")),
        Node::action("rotated_by", "Runs its body once, with its directions rotated.", Intrinsic::RotatedBy)
            .input(Port::data("steps", Type::Number, "How many times 45°, rounded: clockwise, or the other way if negative."))
            .flow("body", BODY)
            .example(on_cells(r#""turn": { "type": "rotated_by", "steps": 2, "body": "build" }
                "build": { "type": "change_into", "at": "down", "element": "Wall" }"#, ".s.", "type", "1 2 0")),
        Node::data("transformed", "A vector as the running transformation turns it.", Type::Vector, Native(|call| Ok(Value::Vector(call.world.grid.turn.apply(call.vector(0))))))
            .input(vector())
            .example(visiting(r#""turn": { "type": "rotated_by", "steps": 1, "body": "say" }
                "say": { "type": "log", "value": { "from": "turned" } }
                "turned": { "type": "transformed", "vector": "right" }"#, "s..", "vec(1, 1)")),
        Node::data("untransformed", "The vector that the running transformation turns into this one.", Type::Vector, Native(|call| Ok(Value::Vector(call.world.grid.turn.inverse().apply(call.vector(0))))))
            .input(vector())
            .example(visiting(r#""turn": { "type": "rotated_by", "steps": 3, "body": "say" }
                "say": { "type": "log", "value": { "expr": "cell_element(real.value)" } }
                "real": { "type": "untransformed", "vector": "right" }"#, "s#.", "Wall")),
        Node::action("end_of_frame", "Leaves its body until every cell has had its visit, and goes on with `next` at once.", Intrinsic::EndOfFrame)
            .flow("body", "The node that runs then, with the place, the transformation and a copy of the locals and outputs of now.")
            .example(visiting(r#""later": { "type": "end_of_frame", "body": "second", "next": "first" }
                "second": { "type": "log", "value": "Second" }
                "first": { "type": "log", "value": "First" }"#, "ss.", "First\nFirst\nSecond\nSecond")),
    ];
    // Outside a visit there is no transformation, and a data node gives its vector as it is.
    let needs = |node: &Node| if node.role == Role::Data { Needs::Grid } else { Needs::Visit };
    nodes.into_iter().map(|node| Node { needs: needs(&node), ..node }).collect()
}

fn swap(call: &mut Call) -> Outcome<Value> {
    call.world.grid.swap_me(call.spot(0));
    Ok(Value::None)
}

fn set_me(call: &mut Call) -> Outcome<Value> {
    let (position, grid) = (call.vector(0).map(round_half_up), &mut call.world.grid);
    grid.me = grid.spot_at(position).unwrap_or(grid.me);
    Ok(Value::None)
}
