//! Reading and changing single cells of the grid. In an element, a vector is an offset from `me`; anywhere else
//! it is a column and a row.

use super::examples::{GRID, on_cells, visiting};
use crate::base::vectors::Vector;
use crate::base::{Color, Datum};
use crate::lang::registry::{CellAt, Element, Example, Group, PortType, Primitive, choices, nodes};

struct KeepsSame;

choices! {
    Datum as Datum: Datum::NAMES => Datum::ALL;
    KeepsSame as bool: ["reset", "keep"] => [false, true];
}

nodes! {
    /// Whether a cell is of an element, or of any element in a group.
    data cell_is(
        world,
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: CellAt,
        /// An element, or a group: a list of elements.
        elements: Group,
    ) -> bool { elements.has(world.grid.read(at)) }
    .primitive(Primitive::CellIs)
    title "Is {at} {elements}?"
    aliases "neighbor, neighbour"
    example asking(r#""cell_is", "at": "down", "elements": ["Air", "Wall"]"#, "s.. #..", "true");

    /// The element that a cell is of.
    data cell_element(
        world,
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: CellAt = "me",
    ) -> Element { world.grid.read(at).element() }
    .primitive(Primitive::CellElement)
    example asking(r#""cell_element", "at": "SE""#, "s.. .#.", "Wall");

    /// One of the four numbers that a cell stores.
    data cell_data(
        world,
        /// Which of the cell's four numbers to read.
        data: Datum [required],
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: CellAt = "me",
    ) -> f64 { world.grid.read(at).0[data as usize].into() }
    .primitive(Primitive::CellData)
    example asking(r#""cell_data", "data": "type", "at": "right""#, "s#. ...", "1");

    /// Whether any of a cell's eight neighbours is of an element, or of a group.
    data touching(
        world,
        /// An element, or a group: a list of elements.
        elements: Group,
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: CellAt = "me",
    ) -> bool { world.grid.count_around(at, &elements) > 0 }
    .primitive(Primitive::Touching)
    title "Touching {elements}?"
    aliases "adjacent, neighbors, neighbours"
    example asking(r#""touching", "elements": "Wall""#, "... .s. ...", "false");

    /// How many of a cell's eight neighbours are of an element, or of a group.
    data count_touching(
        world,
        /// An element, or a group: a list of elements.
        elements: Group,
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: CellAt = "me",
    ) -> f64 { world.grid.count_around(at, &elements).into() }
    .primitive(Primitive::CountTouching)
    aliases "count neighbors, count neighbours"
    example asking(r#""count_touching", "elements": "Wall""#, "... .s. ###", "3");

    /// The column and row of a cell. For a place beyond a wall, they lie outside the grid.
    data cell_position(
        world,
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: Vector [of_type(PortType::Spot)] = "me",
    ) -> Vector { world.grid.aim(at).map_or_else(|| world.grid.position_of(at), |spot| spot.map(f64::from)) }
    example asking(r#""cell_position", "at": "down""#, ".s. ...", "vec(1, 1)");

    /// The colour that a cell is drawn in.
    data cell_color(
        world,
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: CellAt = "me",
    ) -> Color { world.view().cell_color(world.grid.read(at)) }
    example Example::expression("cell_color([0,0])", "#000000").declaring(GRID);

    /// Exchanges two cells, with all their data. `me` stays where it is.
    action swap_cells(
        world,
        /// One of the two cells.
        a: CellAt,
        /// The cell to exchange it with.
        b: CellAt,
    ) { world.grid.exchange(a, b) }
    .primitive(Primitive::SwapCells)
    title "Swap {a} with {b}"
    aliases "exchange"
    example on_cells(r#""flip": { "type": "swap_cells", "a": "left", "b": "right" }"#, "#s.", "type", "0 2 1");

    /// Copies a cell over another, with all its data.
    action copy_cell(
        world,
        /// The cell that is written over.
        to: CellAt,
        /// The cell that is copied.
        source: CellAt = "me",
    ) { world.grid.duplicate(source, to) }
    .primitive(Primitive::CopyCell)
    title "Copy {source} to {to}"
    example on_cells(r#""build": { "type": "copy_cell", "to": "right", "source": "left" }"#, "#s.", "type", "1 2 1");

    /// Replaces a cell with a new one of an element, whose hue and extra are 0 and whose fade is random.
    action change_into(
        world,
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: CellAt = "me",
        /// The element that the cell becomes.
        element: Element,
        /// What happens to the data of a cell that is of that element already.
        if_same: KeepsSame,
    ) { world.grid.change(at, element, if_same, &mut world.rng) }
    .primitive(Primitive::ChangeInto)
    title "Change {at} into {element}"
    aliases "become, convert, turn into"
    example on_cells(r#""harden": { "type": "change_into", "element": "Wall" }"#, ".s.", "type", "0 1 0");

    /// Sets one of the four numbers that a cell stores, and leaves the others.
    action set_cell_data(
        world,
        /// Which of the cell's four numbers to set.
        data: Datum [required],
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: CellAt = "me",
        /// The new value, less any fraction. Fade and extra are clamped to 0 to 100, hue wraps round to stay in that
        /// range, and type wraps at 256.
        value: f64,
    ) { world.grid.write(at, data, value, false) }
    .primitive(Primitive::SetCellData)
    title "Set {data} of {at} to {value}", "Set {data} of {at}"
    example on_cells(
        r#""mark": { "type": "set_cell_data", "data": "extra", "at": "right", "value": 250 }"#,
        ".s.", "extra", "0 0 100",
    );

    /// Adds to one of the four numbers that a cell stores.
    action increase_cell_data(
        world,
        /// Which of the cell's four numbers to add to.
        data: Datum [required],
        /// The cell: in an element, a direction from `me`; elsewhere, its column and row.
        at: CellAt = "me",
        /// The amount to add, which may be negative. The sum is clamped or wrapped as in `set_cell_data`.
        by: f64 = 1.0,
    ) { world.grid.write(at, data, by, true) }
    .primitive(Primitive::IncreaseCellData)
    title "Increase {data} of {at} by {by}", "Increase {data} of {at}"
    example on_cells(r#""shift": { "type": "increase_cell_data", "data": "hue", "by": -10 }"#, ".s.", "hue", "0 90 0");
}

/// An example in which Sand prints a data node of this type and these keys.
fn asking(question: &str, rows: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""say": {{ "type": "log", "value": {{ "from": "ask" }} }}
        "ask": {{ "type": {question} }}"#
    );
    visiting(&nodes, rows, prints)
}
