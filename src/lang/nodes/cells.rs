//! Reading and changing single cells. In an element a vector leads from `me`; anywhere else it is a
//! column and a row.

use super::declarations::{GRID, on_cells, visiting};
use crate::base::{Datum, Outcome, Type, Value};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Needs, Node, Port, PortType, Shortcut};

pub fn spot(name: &'static str, help: &'static str) -> Port {
    Port::data(name, PortType::Spot, help)
}

fn at() -> Port {
    spot("at", "The cell: in an element, a direction from `me`; elsewhere, its column and row.")
        .or(Value::text("me"))
}

pub fn group() -> Port {
    Port::data("elements", PortType::Group, "An element, or a group: a list of them.")
}

fn datum() -> Port {
    Port::choice("data", &Datum::NAMES, "Which of the cell's four numbers.").required()
}

pub fn nodes() -> Vec<Node> {
    readers().into_iter().chain(writers()).map(|node| Node { needs: Needs::Grid, ..node }).collect()
}

fn readers() -> Vec<Node> {
    let asking = |question: &str| {
        format!(
            r#""say": {{ "type": "log", "value": {{ "from": "ask" }} }}
        "ask": {{ "type": {question} }}"#
        )
    };
    vec![
        Node::data(
            "cell_is",
            "Whether a cell is of an element, or of any in a group.",
            Type::Boolean,
            Native(|call| Ok(call.group(1)?.has(call.world.grid.read(call.spot(0))).into())),
        )
        .with_shortcut(Shortcut::CellIs)
        .input(at().required())
        .input(group())
        .example(visiting(
            &asking(r#""cell_is", "at": "down", "elements": ["Air", "Wall"]"#),
            "s.. #..",
            "true",
        )),
        Node::data(
            "cell_element",
            "The element that a cell is of.",
            Type::Element,
            Native(|call| Ok(Value::Element(call.world.grid.read(call.spot(0)).element()))),
        )
        .with_shortcut(Shortcut::CellElement)
        .input(at())
        .example(visiting(&asking(r#""cell_element", "at": "SE""#), "s.. .#.", "Wall")),
        Node::data(
            "cell_data",
            "One of the four numbers that a cell stores.",
            Type::Number,
            Native(cell_data),
        )
        .with_shortcut(Shortcut::CellData)
        .input(datum())
        .input(at())
        .example(visiting(
            &asking(r#""cell_data", "data": "type", "at": "right""#),
            "s#. ...",
            "1",
        )),
        Node::data(
            "touching",
            "Whether any of the eight cells around one is of an element, or of a group.",
            Type::Boolean,
            Native(|call| Ok((around(call)? > 0).into())),
        )
        .with_shortcut(Shortcut::Touching)
        .input(group())
        .input(at())
        .example(visiting(
            &asking(r#""touching", "elements": "Wall""#),
            "... .s. ...",
            "false",
        )),
        Node::data(
            "count_touching",
            "How many of the eight cells around one are of an element, or of a group.",
            Type::Number,
            Native(|call| Ok(f64::from(around(call)?).into())),
        )
        .with_shortcut(Shortcut::CountTouching)
        .input(group())
        .input(at())
        .example(visiting(
            &asking(r#""count_touching", "elements": "Wall""#),
            "... .s. ###",
            "3",
        )),
        Node::data(
            "cell_position",
            "The column and row of a cell. Beyond a wall, they are off the grid.",
            Type::Vector,
            Native(position),
        )
        .input(at())
        .example(visiting(
            &asking(r#""cell_position", "at": "down""#),
            ".s. ...",
            "vec(1, 1)",
        )),
        Node::data(
            "cell_color",
            "The colour that a cell is drawn in.",
            Type::Color,
            Native(|call| {
                Ok(Value::Color(call.world.cell_color(call.world.grid.read(call.spot(0)))))
            }),
        )
        .input(at())
        .example(Example::expression("cell_color([0,0])", "#000000").declaring(GRID)),
    ]
}

fn writers() -> Vec<Node> {
    let kept = "Fade and extra are held to 0 to 100, hue wraps round to stay there, and type wraps at 256. A fraction is dropped.";
    vec![
        Node::action("swap_cells", "Exchanges two cells, with all their data. `me` stays where it is.", Native(swap_cells))
            .with_shortcut(Shortcut::SwapCells)
            .input(spot("a", "One cell."))
            .input(spot("b", "The other."))
            .example(on_cells(r#""flip": { "type": "swap_cells", "a": "left", "b": "right" }"#, "#s.", "type", "0 2 1")),
        Node::action("copy_cell", "Copies a cell over another, with all its data.", Native(copy_cell))
            .with_shortcut(Shortcut::CopyCell)
            .input(spot("to", "The cell that is written over."))
            .input(spot("source", "The cell that is copied.").or(Value::text("me")))
            .example(on_cells(r#""build": { "type": "copy_cell", "to": "right", "source": "left" }"#, "#s.", "type", "1 2 1")),
        Node::action("change_into", "Makes a cell a new one of an element: its hue and extra are 0, and its fade is random.", Native(change_into))
            .with_shortcut(Shortcut::ChangeInto)
            .input(at())
            .input(Port::data("element", Type::Element, "What it becomes."))
            .input(Port::choice("if_same", &["reset", "keep"], "What happens to the data of a cell that is of that element already."))
            .example(on_cells(r#""harden": { "type": "change_into", "element": "Wall" }"#, ".s.", "type", "0 1 0")),
        Node::action("set_cell_data", "Sets one of the four numbers that a cell stores, and leaves the others.", Native(|call| write(call, false)))
            .with_shortcut(Shortcut::SetCellData)
            .input(datum())
            .input(at())
            .input(Port::data("value", Type::Number, kept))
            .example(on_cells(r#""mark": { "type": "set_cell_data", "data": "extra", "at": "right", "value": 250 }"#, ".s.", "extra", "0 0 100")),
        Node::action("increase_cell_data", "Adds to one of the four numbers that a cell stores.", Native(|call| write(call, true)))
            .with_shortcut(Shortcut::IncreaseCellData)
            .input(datum())
            .input(at())
            .input(Port::data("by", Type::Number, "How much; it may be negative. The sum is kept as by `set_cell_data`.").or(1.0))
            .example(on_cells(r#""shift": { "type": "increase_cell_data", "data": "hue", "by": -10 }"#, ".s.", "hue", "0 90 0")),
    ]
}

fn chosen_datum(call: &Call) -> Datum {
    Datum::ALL[call.number(0) as usize]
}

fn cell_data(call: &mut Call) -> Outcome<Value> {
    Ok(f64::from(call.world.grid.read(call.spot(1)).0[chosen_datum(call) as usize]).into())
}

fn around(call: &mut Call) -> Outcome<u8> {
    let elements = call.group(0)?;
    Ok(call.world.grid.count_around(call.spot(1), &elements))
}

fn position(call: &mut Call) -> Outcome<Value> {
    let beyond = || call.world.grid.position_of(call.vector(0));
    Ok(Value::Vector(call.spot(0).map_or_else(beyond, |spot| spot.map(f64::from))))
}

fn swap_cells(call: &mut Call) -> Outcome<Value> {
    call.world.grid.exchange(call.spot(0), call.spot(1));
    Ok(Value::None)
}

fn copy_cell(call: &mut Call) -> Outcome<Value> {
    call.world.grid.duplicate(call.spot(1), call.spot(0));
    Ok(Value::None)
}

fn change_into(call: &mut Call) -> Outcome<Value> {
    let (at, element, keeps_same) = (call.spot(0), call.element(1), call.number(2) != 0.0);
    call.world.grid.change(at, element, keeps_same, &mut call.world.rng);
    Ok(Value::None)
}

fn write(call: &mut Call, adds: bool) -> Outcome<Value> {
    call.world.grid.write(call.spot(1), chosen_datum(call), call.number(2), adds);
    Ok(Value::None)
}
