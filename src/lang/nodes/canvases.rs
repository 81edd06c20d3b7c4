//! Canvases: pictures that a game draws itself.

use std::sync::Arc;

use crate::base::words::number;
use crate::base::{Budget, Color, Outcome, Picture, Sprite, Type, Value, fail};
use crate::content::pictures::png;
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Behaviour, Call, Edit, Example, NameOf, Node, Port};
use crate::world::{Effect, Painting, pixel_at};

const CANVAS: &str = r#""variables": { "sheet": { "type": "canvas" } }"#;

fn canvas() -> Port {
    Port::data("canvas", Type::Canvas, "The canvas.")
}

fn point(name: &'static str, help: &'static str) -> Port {
    Port::data(name, Type::Vector, help)
}

/// An example that makes `$sheet`, runs a node with these keys, and prints an expression.
fn on_sheet(keys: &str, expression: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""make": {{ "type": "set_variable", "variable": "$sheet", "value": {{ "expr": "make_canvas([8, 8], '#000')" }}, "next": "use" }}
        "use": {{ {keys}, "next": "say" }}
        "say": {{ "type": "log", "value": {{ "expr": "{expression}" }} }}"#
    );
    Example::flow(&nodes, prints).declaring(CANVAS)
}

/// An action that changes the canvas in a variable. Its example has `keys`, and turns the pixel `at` white.
fn drawing(name: &'static str, help: &'static str, edit: Edit, [keys, at]: [&str; 2]) -> Node {
    let keys = format!(r#""type": "{name}", "canvas": "$sheet", {keys}"#);
    Node::action(name, help, Behaviour::Edit(Type::Canvas, edit))
        .input(Port::parameter(
            "canvas",
            NameOf::Variable,
            "The variable that holds the canvas, such as `$sheet` or a local.",
        ))
        .example(on_sheet(&keys, &format!("get_pixel($sheet, {at})"), "#FFFFFF"))
}

pub fn nodes() -> Vec<Node> {
    let color =
        || Port::data("color", Type::Color, "The colour that the pixels become, alpha and all.");
    let filled = || {
        Port::data("filled", Type::Boolean, "If false, only an outline of one pixel is drawn.")
            .or(true)
    };
    vec![
        Node::data("make_canvas", "A new canvas of one colour.", Type::Canvas, Native(make_canvas))
            .input(point("size", "Its width and height, each from 1 to 4,096."))
            .input(Port::data("color", Type::Color, "The colour.").or(Value::text("#00000000")))
            .gives("make_canvas([8,4])", "canvas(8 by 4)"),
        Node::data("canvas_size", "The width and height of a canvas.", Type::Vector, Native(|call| Ok(Value::Vector(held(&call.inputs[0])?.size().map(f64::from)))))
            .input(canvas())
            .gives("canvas_size(make_canvas([8,4]))", "vec(8, 4)"),
        Node::data("get_pixel", "The colour of one pixel of a canvas; clear, if that is outside it.", Type::Color, Native(get_pixel))
            .input(canvas())
            .input(point("at", "The pixel, from `[0, 0]` at the top left. A fraction is rounded down."))
            .gives("get_pixel(make_canvas([8,4], '#F80'), [7,3])", "#FF8800"),
        drawing("set_pixel", "Colours one pixel of a canvas.", set_pixel, [r##""at": [2, 3], "color": "#FFF""##, "[2, 3]"])
            .input(point("at", "The pixel."))
            .input(color()),
        drawing("fill_canvas", "Colours every pixel of a canvas.", |canvas, inputs, budget| begin(canvas, budget)?.fill(color_in(&inputs[0])), [r##""color": "#FFF""##, "[7, 7]"])
            .input(color()),
        drawing("draw_line", "Draws Bresenham's line on a canvas, with both its ends.", draw_line, [r##""start": [4, 2], "end": [0, 0], "color": "#FFF""##, "[1, 0]"])
            .input(point("start", "One end."))
            .input(point("end", "The other. Which is which makes no difference."))
            .input(color()),
        drawing("draw_rectangle", "Draws a rectangle on a canvas.", draw_rectangle, [r##""position": [1, 1], "size": [3, 2], "color": "#FFF""##, "[3, 2]"])
            .input(point("position", "Its top left pixel."))
            .input(point("size", "Its width and height in pixels. With none or less, nothing is drawn."))
            .input(color())
            .input(filled()),
        drawing("draw_circle", "Draws a circle on a canvas.", draw_circle, [r##""center": [4, 4], "radius": 3, "color": "#FFF", "filled": false"##, "[1, 4]"])
            .input(point("center", "Its middle pixel."))
            .input(Port::data("radius", Type::Number, "How many pixels it reaches from there."))
            .input(color())
            .input(filled()),
        drawing("draw_canvas", "Draws one canvas onto another, which shows through where the first is not solid.", draw_canvas, [r#""source": { "expr": "make_canvas([2, 2], '#FFF')" }, "position": [6, 6]"#, "[7, 7]"])
            .input(Port::data("source", Type::Canvas, "The canvas that goes on top."))
            .input(point("position", "Where its top left pixel goes.").or(Value::Vector([0.0; 2]))),
        Node::data("canvas_sprite", "A canvas as it is now, as a sprite. To show it as it changes, let an object's `sprite` follow this.", Type::Sprite, Native(canvas_sprite))
            .input(Port::data("canvas", Type::Canvas, "The canvas; `none` gives `none`."))
            .gives("canvas_sprite(make_canvas([8,4]))", "canvas"),
        Node::action("save_picture", "Saves a canvas as a PNG in the player's pictures folder, never over another file.", Native(save_picture))
            .effect()
            .input(canvas())
            .input(Port::data("name", Type::Text, "What the file's name starts with.").or(Value::text("picture")))
            .example(on_sheet(r#""type": "save_picture", "canvas": { "expr": "$sheet" }"#, "'Saved'", "Saved")),
    ]
}

fn held(value: &Value) -> Outcome<&Arc<Picture>> {
    if let Value::Canvas(canvas) = value { Ok(canvas) } else { no_canvas(value) }
}

fn begin<'a>(value: &'a mut Value, budget: &'a mut Budget) -> Outcome<Painting<'a>> {
    if let Value::Canvas(canvas) = value {
        Painting::begin(canvas, budget)
    } else {
        no_canvas(value)
    }
}

fn no_canvas<T>(found: &Value) -> Outcome<T> {
    fail!("expected a canvas, found {}", found.described())
        .map_err(|fault| fault.with_help("make one with `make_canvas`".to_string()))
}

fn color_in(input: &Value) -> Color {
    if let Value::Color(color) = *input { color } else { Color::CLEAR }
}

/// A vector that has `NaN` in it is no pixel.
fn pixel_in(input: &Value) -> Option<[i64; 2]> {
    if let Value::Vector(point) = *input { pixel_at(point) } else { None }
}

fn make_canvas(call: &mut Call) -> Outcome<Value> {
    let size = call.vector(0).map(f64::floor);
    if !size.iter().all(|side| (1.0..=Picture::LONGEST_CANVAS.into()).contains(side)) {
        let [width, height] = size.map(number);
        return fail!(
            "each side of a canvas is from 1 to {}, and not {width} by {height}",
            Picture::LONGEST_CANVAS
        );
    }
    let bytes = (size[0] * size[1]) as u64 * 4;
    call.world.budget.allow_bytes(bytes)?;
    call.world.budget.allocate(bytes + Picture::BYTES)?;
    Ok(Value::Canvas(Arc::new(Picture::canvas(
        size.map(|side| side as u32),
        color_in(&call.inputs[1]),
    ))))
}

fn get_pixel(call: &mut Call) -> Outcome<Value> {
    let canvas = held(&call.inputs[0])?;
    Ok(Value::Color(pixel_in(&call.inputs[1]).map_or(Color::CLEAR, |at| canvas.pixel(at))))
}

fn set_pixel(canvas: &mut Value, inputs: &[Value], budget: &mut Budget) -> Outcome {
    let mut painting = begin(canvas, budget)?;
    pixel_in(&inputs[0]).into_iter().for_each(|at| painting.plot(at, color_in(&inputs[1])));
    Ok(())
}

fn draw_line(canvas: &mut Value, inputs: &[Value], budget: &mut Budget) -> Outcome {
    let (mut painting, ends) =
        (begin(canvas, budget)?, pixel_in(&inputs[0]).zip(pixel_in(&inputs[1])));
    ends.map_or(Ok(()), |(from, to)| painting.line(from, to, color_in(&inputs[2])))
}

fn draw_rectangle(canvas: &mut Value, inputs: &[Value], budget: &mut Budget) -> Outcome {
    let (mut painting, area) =
        (begin(canvas, budget)?, pixel_in(&inputs[0]).zip(pixel_in(&inputs[1])));
    area.map_or(Ok(()), |(corner, size)| {
        painting.rectangle(corner, size, color_in(&inputs[2]), inputs[3] == true.into())
    })
}

fn draw_circle(canvas: &mut Value, inputs: &[Value], budget: &mut Budget) -> Outcome {
    let (mut painting, radius) = (begin(canvas, budget)?, inputs[1].to_scalar());
    pixel_in(&inputs[0]).map_or(Ok(()), |center| {
        painting.circle(center, radius, color_in(&inputs[2]), inputs[3] == true.into())
    })
}

fn draw_canvas(canvas: &mut Value, inputs: &[Value], budget: &mut Budget) -> Outcome {
    let (source, mut painting) = (held(&inputs[0])?, begin(canvas, budget)?);
    pixel_in(&inputs[1]).map_or(Ok(()), |corner| painting.stamp(source, corner))
}

fn canvas_sprite(call: &mut Call) -> Outcome<Value> {
    let Value::Canvas(canvas) = call.take(0) else { return Ok(Value::None) };
    call.new_sprite(Sprite::whole("canvas".into(), canvas))
}

fn save_picture(call: &mut Call) -> Outcome<Value> {
    /// Files are held until the step ends, so their work also bounds their memory and their number.
    const FOR_A_FILE: u64 = 1_000_000;
    let (name, canvas) = (call.text(1)?.to_string(), held(&call.inputs[0])?);
    call.world.budget.spend(FOR_A_FILE + canvas.rgba.len() as u64)?;
    let png = png(canvas.size(), &canvas.rgba);
    call.world.effects.push(Effect::SavePicture { name, png });
    Ok(Value::None)
}
