//! Canvases: pictures that a game draws itself.

use std::sync::Arc;

use crate::base::vectors::Vector;
use crate::base::words::number;
use crate::base::{Color, Outcome, Picture, Sprite, Text, Type, Value, fail};
use crate::content::pictures::png;
use crate::lang::registry::{Canvas, Example, Subject, mismatch, nodes, port_types};
use crate::world::{Effect, Painting, pixel_at};

/// A variable that holds a canvas.
struct CanvasVariable;

impl CanvasVariable {
    const HOLDS: Type = Type::Canvas;
}

/// A vector rounded down. With `NaN` in it, it is no pixel.
pub struct Pixel;

port_types! {
    CanvasVariable: NameOf::Variable, port Port::parameter;
    Pixel: Type::Vector, with Option<[i64; 2]> = |reader, it, _| pixel_at(reader.vector(it));
}

nodes! {
    /// A new canvas of one colour.
    /// It costs by the size of the canvas.
    data make_canvas(
        world,
        /// Its width and height, each from 1 to 4,096.
        size: Vector,
        /// The colour of all its pixels.
        color: Color = "#00000000",
    ) -> Canvas {
        let (size, longest) = (size.map(f64::floor), Picture::LONGEST_CANVAS);
        if !size.iter().all(|side| (1.0..=longest.into()).contains(side)) {
            let [width, height] = size.map(number);
            return fail!("each side of a canvas is from 1 to {longest}, and not {width} by {height}");
        }
        let bytes = (size[0] * size[1]) as u64 * 4;
        world.budget.allow_bytes(bytes)?;
        world.budget.allocate(bytes + Picture::BYTES)?;
        Arc::new(Picture::canvas(size.map(|side| side as u32), color))
    }
    aliases "render texture, render target, surface, bitmap, create image"
    example Example::expression("make_canvas([8,4])", "canvas(8 by 4)");

    /// The width and height of a canvas.
    data canvas_size(
        /// The canvas to measure.
        canvas: Canvas,
    ) -> Vector { canvas.size().map(f64::from) }
    example Example::expression("canvas_size(make_canvas([8,4]))", "vec(8, 4)");

    /// The colour of one pixel of a canvas. Outside the canvas it is transparent.
    data get_pixel(
        /// The canvas to read.
        canvas: Canvas,
        /// The pixel, from `[0, 0]` at the top left. A fraction is rounded down.
        at: Pixel,
    ) -> Color { at.map_or(Color::CLEAR, |at| canvas.pixel(at)) }
    example Example::expression("get_pixel(make_canvas([8,4], '#F80'), [7,3])", "#FF8800");

    /// Colours one pixel of a canvas.
    edit set_pixel(
        room,
        /// The variable that holds the canvas, such as `$sheet` or a local.
        canvas: CanvasVariable,
        /// The pixel, from `[0, 0]` at the top left.
        at: Pixel,
        /// The pixel's new colour, which replaces its alpha too.
        color: Color,
    ) {
        let mut painting = Painting::begin(canvas, room.budget)?;
        at.into_iter().for_each(|at| painting.plot(at, color));
    }
    title "Set pixel at {at}"
    aliases "plot"
    example whitening(r#""type": "set_pixel", "at": [2, 3]"#, "[2, 3]");

    /// Colours every pixel of a canvas.
    /// It costs by the size of the canvas.
    edit fill_canvas(
        room,
        /// The variable that holds the canvas, such as `$sheet` or a local.
        canvas: CanvasVariable,
        /// The pixels' new colour, which replaces their alpha too.
        color: Color,
    ) { Painting::begin(canvas, room.budget)?.fill(color)?; }
    title "Fill {canvas}"
    aliases "clear, erase all"
    example whitening(r#""type": "fill_canvas""#, "[7, 7]");

    /// Draws a line of single pixels on a canvas, by Bresenham's method, including both its ends.
    /// It costs by the part of the canvas that it covers.
    edit draw_line(
        room,
        /// The variable that holds the canvas, such as `$sheet` or a local.
        canvas: CanvasVariable,
        /// The pixel at one end.
        start: Pixel,
        /// The pixel at the other end. Exchanging the ends gives the same line.
        end: Pixel,
        /// The pixels' new colour, which replaces their alpha too.
        color: Color,
    ) {
        let mut painting = Painting::begin(canvas, room.budget)?;
        start.zip(end).map_or(Ok(()), |(start, end)| painting.line(start, end, color))?;
    }
    title "Draw a line on {canvas}"
    aliases "pen, pen down"
    example whitening(r#""type": "draw_line", "start": [4, 2], "end": [0, 0]"#, "[1, 0]");

    /// Draws a rectangle on a canvas.
    /// It costs by the part of the canvas that it covers.
    edit draw_rectangle(
        room,
        /// The variable that holds the canvas, such as `$sheet` or a local.
        canvas: CanvasVariable,
        /// The rectangle's top left pixel.
        position: Pixel,
        /// Its width and height in pixels. If either is 0 or less, nothing is drawn.
        size: Pixel,
        /// The pixels' new colour, which replaces their alpha too.
        color: Color,
        /// If false, only an outline of one pixel is drawn.
        filled: bool = true,
    ) {
        let mut painting = Painting::begin(canvas, room.budget)?;
        position.zip(size).map_or(Ok(()), |(corner, size)| painting.rectangle(corner, size, color, filled))?;
    }
    title "Draw a rectangle on {canvas}"
    aliases "draw rect, box"
    example whitening(r#""type": "draw_rectangle", "position": [1, 1], "size": [3, 2]"#, "[3, 2]");

    /// Draws a circle on a canvas.
    /// It costs by the part of the canvas that it covers.
    edit draw_circle(
        room,
        /// The variable that holds the canvas, such as `$sheet` or a local.
        canvas: CanvasVariable,
        /// The pixel in the circle's middle.
        center: Pixel,
        /// How many pixels it reaches from there.
        radius: f64,
        /// The pixels' new colour, which replaces their alpha too.
        color: Color,
        /// If false, only an outline of one pixel is drawn.
        filled: bool = true,
    ) {
        let mut painting = Painting::begin(canvas, room.budget)?;
        center.map_or(Ok(()), |center| painting.circle(center, radius, color, filled))?;
    }
    title "Draw a circle on {canvas}"
    aliases "disc"
    example whitening(r#""type": "draw_circle", "center": [4, 4], "radius": 3, "filled": false"#, "[1, 4]");

    /// Draws one canvas onto another, blending by its alpha.
    /// It costs by the part of the canvas that it covers.
    edit draw_canvas(
        room,
        /// The variable that holds the canvas to draw on, such as `$sheet` or a local.
        canvas: CanvasVariable,
        /// The canvas that goes on top.
        source: Arc<Picture>,
        /// Where its top left pixel goes.
        position: Pixel = [0.0; 2],
    ) {
        let mut painting = Painting::begin(canvas, room.budget)?;
        position.map_or(Ok(()), |corner| painting.stamp(&source, corner))?;
    }
    title "Draw {source} on {canvas}"
    aliases "blit, stamp"
    example on_sheet(
        r#""type": "draw_canvas", "canvas": "$sheet", "position": [6, 6],
        "source": { "expr": "make_canvas([2, 2], '#FFF')" }"#,
        "#FFFFFF",
    ).logging("get_pixel($sheet, [7, 7])");

    /// A sprite of a canvas as it is now. To show the canvas as it changes, let an object's `sprite` follow this.
    data canvas_sprite(
        /// The canvas to show. With `none`, the result is `none`.
        canvas: Option<Canvas> [required],
    ) -> Option<Sprite> { canvas.map(|canvas| Sprite::whole("canvas".into(), Arc::clone(canvas))) }
    example Example::expression("canvas_sprite(make_canvas([8,4]))", "canvas");

    /// Saves a canvas as a PNG in the player's pictures folder, never over another file.
    /// It costs by the size of the canvas.
    action save_picture(
        world,
        /// The canvas to save.
        canvas: Arc<Picture>,
        /// What the file's name starts with.
        name: Text = "picture",
    ) {
        /// Files are held until the step ends, so their work also bounds their memory and their number.
        const FOR_A_FILE: u64 = 1_000_000;
        world.budget.spend(FOR_A_FILE + canvas.rgba.len() as u64)?;
        world.effects.push(Effect::SavePicture { name: name.to_string(), png: png(canvas.size(), &canvas.rgba) });
    }
    .effect()
    aliases "screenshot, export png, save image"
    example on_sheet(r#""type": "save_picture", "canvas": { "expr": "$sheet" }"#, "Saved").saying("Saved");
}

impl Subject for CanvasVariable {
    type Contents = Arc<Picture>;

    #[inline]
    fn of(value: &mut Value) -> Outcome<&mut Arc<Picture>> {
        if let Value::Canvas(it) = value {
            Ok(it)
        } else {
            Err(mismatch(Self::HOLDS.into(), value))
        }
    }
}

/// An example that makes `$sheet`, runs a node with these keys, and goes on to `say`.
fn on_sheet(keys: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""make": {{ "type": "set_variable", "variable": "$sheet",
            "value": {{ "expr": "make_canvas([8, 8], '#000')" }}, "next": "use" }}
        "use": {{ {keys}, "next": "say" }}"#
    );
    Example::flow(&nodes, prints).declaring(r#""variables": { "sheet": { "type": "canvas" } }"#)
}

/// An example of a node that turns a pixel white.
fn whitening(keys: &str, pixel: &str) -> Example {
    on_sheet(&format!(r##"{keys}, "canvas": "$sheet", "color": "#FFF""##), "#FFFFFF")
        .logging(&format!("get_pixel($sheet, {pixel})"))
}
