//! The grid as a whole: its elements, painting it, running it, and copies of it.

use std::sync::Arc;

use super::examples::GRID;
use crate::base::vectors::Vector;
use crate::base::{Color, GridCell, GridCopy, Outcome, Text, element_numbered, fail};
use crate::lang::registry::{Element, Example, Group, ListOf, nodes};
use crate::world::{Stroke, World};

nodes! {
    /// The game's elements in order of number, without those that are `hidden`.
    /// It costs by the number of elements.
    data elements(world) -> ListOf<Element> {
        let shown = world.catalog.elements.iter().filter(|(_, element)| !element.is_hidden);
        shown.map(|(number, _)| number as u8).collect()
    }
    example giving("elements()", "[Air, Wall, Sand]");

    /// The element that has a number.
    data element(
        /// The element's number, from 0. It wraps at 256. A number that no element has gives one that is black and
        /// does nothing.
        number: f64,
    ) -> Element { element_numbered(number) }
    example giving("element(2)", "Sand");

    /// The number of an element, which its cells store as their `type`.
    data element_number(
        /// The element whose number is wanted.
        element: Element,
    ) -> f64 { element.into() }
    example giving("element_number('Sand')", "2");

    /// A blend of an element's two colours.
    data element_color(
        world,
        /// The element whose colours are blended.
        element: Element,
        /// From 0, for the first colour, to 100, for the second.
        fade: f64 = 50.0,
    ) -> Color { world.view().cell_color(GridCell::from_bytes([element, fade as u8, 0, 0])) }
    example giving("element_color('Sand', 50)", "#808080");

    /// The text that an element's file has under `about`.
    data element_about(
        world,
        /// The element to describe.
        element: Element,
    ) -> Text {
        let (elements, number) = (&world.catalog.elements, usize::from(element));
        if number < elements.len() { elements[number].about.clone() } else { Text::default() }
    }
    example giving("element_about('Wall')", "An example.");

    /// How many cells the grid has across and down.
    data grid_size(world) -> Vector { world.grid.shape.size.map(f64::from) }
    example giving("grid_size()", "vec(3, 3)");

    /// How many of the grid's cells are of an element, or of a group.
    /// It costs by the size of the grid.
    data count_cells(
        world,
        /// An element, or a group: a list of elements.
        elements: Group,
    ) -> f64 {
        go_through_grid(world, 16)?;
        world.grid.cells.iter().filter(|&&cell| elements.has(cell)).count() as f64
    }
    .numeric()
    example giving("count_cells('Air')", "9");

    /// Paints a round dot, or a stroke with round ends and no gaps. Cells that are of that element already are kept.
    /// It costs by the area of the stroke.
    action paint_cells(
        world,
        /// The element to paint with.
        element: Element,
        /// The column and row where the stroke starts. Any part outside the grid is ignored.
        at: Vector,
        /// Where the stroke ends. If left out, it is a dot.
        to: Option<Vector>,
        /// How far from its middle it reaches, in cells.
        radius: f64 = 0.0,
        /// The only elements that it paints over. If left out, it paints over all.
        over: Option<Group>,
    ) {
        let stroke = Stroke { from: at, to: to.unwrap_or(at), radius };
        world.grid.paint(&stroke, element, over.as_ref(), &mut world.rng, &mut world.budget)?;
    }
    title "Paint {element}"
    aliases "brush"
    example painting(
        r#""line": { "type": "paint_cells", "element": "Wall", "at": [0, 0], "to": [2, 2] }"#,
        "1 0 0\n0 1 0\n0 0 1",
    );

    /// Replaces every cell with a new one of an element.
    /// It costs by the size of the grid.
    action fill_grid(
        world,
        /// The element to fill the grid with.
        element: Element,
    ) {
        go_through_grid(world, 1)?;
        let [width, height] = world.grid.shape.size;
        for spot in (0..height).flat_map(|y| (0..width).map(move |x| [x, y])) {
            world.grid.change(Some(spot), element, false, &mut world.rng);
        }
    }
    title "Fill the grid with {element}"
    aliases "clear grid"
    example painting(r#""flood": { "type": "fill_grid", "element": "Sand" }"#, "2 2 2\n2 2 2\n2 2 2");

    /// A copy of all the cells as they are now, to keep in a variable or to save.
    /// It costs by the size of the grid.
    data copy_grid(world) -> GridCopy {
        world.budget.allocate(world.grid.bytes())?;
        Arc::new(world.grid.copy())
    }
    aliases "snapshot"
    example giving("copy_grid()", "grid(3 by 3)");

    /// Puts a copy of the grid back. Elements are matched by name, and the top left corners are aligned.
    /// It costs by the size of the grid.
    action restore_grid(
        world,
        /// A copy that `copy_grid` has made.
        copy: Option<GridCopy> [required],
    ) {
        let Some(copy) = copy else { return fail!("there is no copy to restore: it is `none`") };
        go_through_grid(world, 4)?;
        world.budget.spend(64 + (copy.elements.len() * world.catalog.elements.len()) as u64)?;
        world.grid.restore(&copy);
    }
    example painting(
        r#""keep": { "type": "store_value", "value": { "expr": "copy_grid()" }, "next": "flood" }
        "flood": { "type": "fill_grid", "element": "Sand", "next": "undo" }
        "undo": { "type": "restore_grid", "copy": { "from": "keep" } }"#,
        "0 0 0\n0 0 0\n0 0 0",
    );

    /// The number of the grid's frame that is running, or else of the last one. The first frame is 1.
    data grid_frame(world) -> f64 { world.grid.frame as f64 }
    example giving("grid_frame()", "0");

    /// Whether the number of the grid's frame is a multiple of a number.
    data every_n_frames(
        world,
        /// How many frames lie between those in which it is true. With 0, it is never true.
        frames: f64,
    ) -> bool { world.grid.is_frame_of(frames) }
    example Example::graph(
        r#""late": { "type": "on_end_step", "next": "say" }
        "say": { "type": "log", "value": { "from": "third" } }
        "third": { "type": "every_n_frames", "frames": 3 }"#,
        "false\nfalse\ntrue",
    ).declaring(GRID).played(r#"{ "steps": 3 }"#);

    /// Stops the grid's frames, or lets them go on. The rest of the game keeps running.
    action pause_grid(
        world,
        /// True stops the frames, and false lets them go on.
        paused: bool = true,
    ) { world.grid.is_paused = paused }
    title "Set grid paused to {paused}"
    example counting(r#""hold": { "type": "pause_grid" }"#, "0");

    /// Whether the grid is paused.
    data grid_paused(world) -> bool { world.grid.is_paused }
    example giving("grid_paused()", "false");

    /// Lets a paused grid run one frame, at the time that its next frame would be due.
    action step_grid(world) { world.grid.is_stepping = true }
    example counting(
        r#""hold": { "type": "pause_grid", "next": "once" }
        "once": { "type": "step_grid" }"#,
        "1",
    );
}

/// Counts the work of going through every cell.
fn go_through_grid(world: &mut World, cells_in_a_unit: u64) -> Outcome {
    world.budget.spend(world.grid.cells.len() as u64 / cells_in_a_unit)
}

fn giving(expression: &'static str, value: &str) -> Example {
    Example::expression(expression, value).declaring(GRID)
}

fn painting(nodes: &str, prints: &str) -> Example {
    Example::flow(nodes, prints).declaring(GRID).played(r#"{ "print_cells": "type" }"#)
}

fn counting(nodes: &str, prints: &str) -> Example {
    Example::flow(nodes, prints)
        .declaring(GRID)
        .played(r#"{ "steps": 5 }, { "print": "grid_frame()" }"#)
}
