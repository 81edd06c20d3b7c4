//! The grid as a whole: its elements, painting it, running it, and copies of it.

use std::sync::Arc;

use super::cells::group;
use super::declarations::GRID;
use crate::base::{GridCell, List, Outcome, Type, Value, element_numbered, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Needs, Node, Port, PortType, Shortcut};
use crate::world::{Element, Stroke};

fn element(help: &'static str) -> Port {
    Port::data("element", Type::Element, help)
}

fn giving(expression: &'static str, value: &str) -> Example {
    Example::expression(expression, value).declaring(GRID)
}

fn painting(nodes: &str, prints: &str) -> Example {
    Example::flow(nodes, prints).declaring(GRID).played(r#"{ "print_cells": "type" }"#)
}

pub fn nodes() -> Vec<Node> {
    let nodes = elements().into_iter().chain(contents()).chain(frames());
    nodes.map(|node| Node { needs: Needs::Grid, ..node }).collect()
}

fn elements() -> Vec<Node> {
    vec![
        Node::data(
            "elements",
            "The game's elements in order of number, less those that are `hidden`.",
            Type::Element.list(),
            Native(shown_elements),
        )
        .example(giving("elements()", "[Air, Wall, Sand]")),
        Node::data(
            "element",
            "The element that has a number.",
            Type::Element,
            Native(|call| Ok(Value::Element(element_numbered(call.number(0))))),
        )
        .input(Port::data(
            "number",
            Type::Number,
            "From 0; it wraps at 256. A number with no element does nothing, and is black.",
        ))
        .example(giving("element(2)", "Sand")),
        Node::data(
            "element_number",
            "The number of an element, which its cells store as their `type`.",
            Type::Number,
            Native(|call| Ok(call.number(0).into())),
        )
        .input(element("The element."))
        .example(giving("element_number('Sand')", "2")),
        Node::data(
            "element_color",
            "A colour between an element's two.",
            Type::Color,
            Native(element_color),
        )
        .input(element("The element."))
        .input(
            Port::data("fade", Type::Number, "From 0, the first colour, to 100, the second.")
                .or(50.0),
        )
        .example(giving("element_color('Sand', 50)", "#808080")),
        Node::data(
            "element_about",
            "What an element's file says of it under `about`.",
            Type::Text,
            Native(|call| {
                Ok(declared(call)
                    .map_or(Value::text(""), |element| Value::Text(element.about.clone())))
            }),
        )
        .input(element("The element."))
        .example(giving("element_about('Wall')", "An example.")),
    ]
}

fn contents() -> Vec<Node> {
    let point = |name, help| Port::data(name, Type::Vector, help);
    vec![
        Node::data("grid_size", "How many cells the grid has across and down.", Type::Vector, Native(|call| Ok(Value::Vector(call.world.grid.shape.size.map(f64::from)))))
            .example(giving("grid_size()", "vec(3, 3)")),
        Node::data("count_cells", "How many of the grid's cells are of an element, or of a group.", Type::Number, Native(count_cells))
            .numeric()
            .input(group())
            .example(giving("count_cells('Air')", "9")),
        Node::action("paint_cells", "Paints a round dot, or a stroke with round ends and no gaps. Cells of that element stay as they are.", Native(paint_cells))
            .input(element("What to paint."))
            .input(point("at", "The column and row where the stroke starts. What is off the grid is left off."))
            .input(point("to", "Where it ends; the same place if left out.").optional())
            .input(Port::data("radius", Type::Number, "How far from its middle it reaches, in cells.").or(0.0))
            .input(Port::data("over", PortType::Group, "The only elements that it covers; all if left out.").optional())
            .example(painting(r#""line": { "type": "paint_cells", "element": "Wall", "at": [0, 0], "to": [2, 2] }"#, "1 0 0\n0 1 0\n0 0 1")),
        Node::action("fill_grid", "Makes every cell a new one of an element.", Native(fill_grid))
            .input(element("What to fill it with."))
            .example(painting(r#""flood": { "type": "fill_grid", "element": "Sand" }"#, "2 2 2\n2 2 2\n2 2 2")),
        Node::data("copy_grid", "A copy of all the cells as they are now, to keep in a variable or to save.", Type::Grid, Native(copy_grid))
            .example(giving("copy_grid()", "grid(3 by 3)")),
        Node::action("restore_grid", "Puts a copy of the grid back. Elements go by name, and the top left corners meet.", Native(restore_grid))
            .input(Port::data("copy", Type::Grid, "What `copy_grid` gave."))
            .example(painting(r#""keep": { "type": "store_value", "value": { "expr": "copy_grid()" }, "next": "flood" }
                "flood": { "type": "fill_grid", "element": "Sand", "next": "undo" }
                "undo": { "type": "restore_grid", "copy": { "from": "keep" } }"#, "0 0 0\n0 0 0\n0 0 0")),
    ]
}

fn frames() -> Vec<Node> {
    let counting = |nodes, prints| {
        Example::flow(nodes, prints)
            .declaring(GRID)
            .played(r#"{ "steps": 5 }, { "print": "grid_frame()" }"#)
    };
    vec![
        Node::data(
            "grid_frame",
            "The number of the grid's frame that is running, or else of its last. The first is 1.",
            Type::Number,
            Native(|call| Ok((call.world.grid.frame as f64).into())),
        )
        .example(giving("grid_frame()", "0")),
        Node::data(
            "every_n_frames",
            "Whether the number of the grid's frame is a multiple of a number. None is of 0.",
            Type::Boolean,
            Native(|call| Ok(call.world.grid.is_frame_of(call.number(0)).into())),
        )
        .with_shortcut(Shortcut::EveryNFrames)
        .input(Port::data("frames", Type::Number, "The number."))
        .example(
            Example::graph(
                r#""late": { "type": "on_end_step", "next": "say" }
                "say": { "type": "log", "value": { "from": "third" } }
                "third": { "type": "every_n_frames", "frames": 3 }"#,
                "false\nfalse\ntrue",
            )
            .declaring(GRID)
            .played(r#"{ "steps": 3 }"#),
        ),
        Node::action(
            "pause_grid",
            "Stops the grid's frames, or lets them go on. The rest of the game runs as ever.",
            Native(pause_grid),
        )
        .input(Port::data("paused", Type::Boolean, "Whether they stop.").or(true))
        .example(counting(r#""hold": { "type": "pause_grid" }"#, "0")),
        Node::data(
            "grid_paused",
            "Whether the grid is paused.",
            Type::Boolean,
            Native(|call| Ok(call.world.grid.is_paused.into())),
        )
        .example(giving("grid_paused()", "false")),
        Node::action(
            "step_grid",
            "Lets a paused grid run one frame, when the next would be due.",
            Native(step_grid),
        )
        .example(counting(
            r#""hold": { "type": "pause_grid", "next": "once" }
                "once": { "type": "step_grid" }"#,
            "1",
        )),
    ]
}

fn declared<'a>(call: &'a Call) -> Option<&'a Element> {
    call.world.catalog.elements.iter().nth(call.element(0).into()).map(|(_, element)| element)
}

fn shown_elements(call: &mut Call) -> Outcome<Value> {
    let shown = call.world.catalog.elements.iter().filter(|(_, element)| !element.is_hidden);
    List::counted(
        shown.map(|(number, _)| Value::Element(number as u8)).collect(),
        &mut call.world.budget,
    )
}

fn element_color(call: &mut Call) -> Outcome<Value> {
    let cell = GridCell::from_bytes([call.element(0), call.number(1) as u8, 0, 0]);
    Ok(Value::Color(call.world.cell_color(cell)))
}

/// Counts the work of going through every cell.
fn go_through_grid(call: &mut Call, cells_in_a_unit: u64) -> Outcome {
    call.world.budget.spend(call.world.grid.cells.len() as u64 / cells_in_a_unit)
}

fn count_cells(call: &mut Call) -> Outcome<Value> {
    let elements = call.group(0)?;
    go_through_grid(call, 16)?;
    Ok((call.world.grid.cells.iter().filter(|&&cell| elements.has(cell)).count() as f64).into())
}

fn paint_cells(call: &mut Call) -> Outcome<Value> {
    let stroke = Stroke {
        from: call.vector(1),
        to: call.vector(if call.is_given(2) { 2 } else { 1 }),
        radius: call.number(3),
    };
    let (element, over) =
        (call.element(0), if call.is_given(4) { Some(call.group(4)?) } else { None });
    let world = &mut *call.world;
    world.grid.paint(&stroke, element, over.as_ref(), &mut world.rng, &mut world.budget)?;
    Ok(Value::None)
}

fn fill_grid(call: &mut Call) -> Outcome<Value> {
    go_through_grid(call, 1)?;
    let (element, world) = (call.element(0), &mut *call.world);
    let [width, height] = world.grid.shape.size;
    for spot in (0..height).flat_map(|y| (0..width).map(move |x| [x, y])) {
        world.grid.change(Some(spot), element, false, &mut world.rng);
    }
    Ok(Value::None)
}

fn copy_grid(call: &mut Call) -> Outcome<Value> {
    call.world.budget.allocate(call.world.grid.bytes())?;
    Ok(Value::Grid(Arc::new(call.world.grid.copy())))
}

fn restore_grid(call: &mut Call) -> Outcome<Value> {
    let Value::Grid(copy) = call.take(0) else {
        return fail!("there is no copy to restore: it is `none`");
    };
    go_through_grid(call, 4)?;
    call.world
        .budget
        .spend(64 + (copy.elements.len() * call.world.catalog.elements.len()) as u64)?;
    call.world.grid.restore(&copy);
    Ok(Value::None)
}

fn pause_grid(call: &mut Call) -> Outcome<Value> {
    call.world.grid.is_paused = call.boolean(0);
    Ok(Value::None)
}

fn step_grid(call: &mut Call) -> Outcome<Value> {
    call.world.grid.is_stepping = true;
    Ok(Value::None)
}
