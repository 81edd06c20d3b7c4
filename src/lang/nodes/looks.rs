//! Where objects are and how they look. Each action sets one property of a transform, which `set_variable` and
//! `tween` can reach as well.

use super::examples::{TILES, doing};
use crate::base::vectors::Vector;
use crate::base::{Color, Sprite, Text};
use crate::lang::registry::{Example, Intrinsic, Target, nodes};
use crate::world::Property;

struct Channel;

crate::lang::registry::choices! { Channel as usize: Color::CHANNELS => [0, 1, 2, 3]; }

nodes! {
    /// Puts an object somewhere at once. It is a jump, so it meets nothing on the way.
    control set_position(
        /// The object to move.
        target: Target,
        /// Where the object's `origin` goes, in game pixels.
        position: Vector,
    ) { Intrinsic::SetProperty(Property::Position) }
    title "Set position to {position}"
    aliases "go to, teleport, set actor location, set location, set x, set y, place"
    example setting("position", "[40, 60]", "vec(40, 60)");

    /// Gives an object a width and a height.
    control set_size(
        /// The object to resize.
        target: Target,
        /// Its width and height, in game pixels. A side of 0 is taken from its sprite.
        size: Vector,
    ) { Intrinsic::SetProperty(Property::Size) }
    title "Set size to {size}"
    aliases "resize, width, height"
    example setting("size", "[200, 50]", "vec(200, 50)");

    /// Stretches an object about its `origin`.
    control set_scale(
        /// The object to stretch.
        target: Target,
        /// What its width and height are multiplied by. A negative scale mirrors its sprite.
        scale: Vector,
    ) { Intrinsic::SetProperty(Property::Scale) }
    title "Set scale to {scale}"
    aliases "flip, mirror, grow, shrink, stretch"
    example setting("scale", "[-1, 1]", "vec(-1, 1)");

    /// Turns an object about its `origin`.
    control set_rotation(
        /// The object to turn.
        target: Target,
        /// The angle, in degrees clockwise. A box collider turns with it.
        rotation: f64,
    ) { Intrinsic::SetProperty(Property::Rotation) }
    title "Set rotation to {rotation}"
    aliases "rotate, turn, angle, point in direction, spin"
    example setting("rotation", "45", "45");

    /// Moves an object in front of others, or behind them.
    control set_depth(
        /// The object to reorder.
        target: Target,
        /// Objects of greater depth are in front. Among equals, those made later are, or with `sort_by_y` those lower down.
        depth: f64,
    ) { Intrinsic::SetProperty(Property::Depth) }
    title "Set depth to {depth}"
    aliases "z order, z index, sorting order, layer, go to front, bring to front"
    example setting("depth", "10", "10");

    /// Shows or hides an object.
    control set_visible(
        /// The object to show or hide.
        target: Target,
        /// True shows it, and false hides it.
        visible: bool,
    ) { Intrinsic::SetProperty(Property::Visible) }
    title "Set visible to {visible}"
    aliases "show, hide, visibility, set active, hidden, invisible"
    example setting("visible", "false", "false");

    /// Colours an object.
    control set_color(
        /// The object to colour.
        target: Target,
        /// The colour of its shape. If it has no shape, this tints its sprite and its text.
        color: Color,
    ) { Intrinsic::SetProperty(Property::Color) }
    title "Set color to {color}"
    aliases "tint, modulate, colour, set colour"
    example setting("color", r##""#F80""##, "#FF8800");

    /// Gives an object a shape.
    control set_shape(
        /// The object to change.
        target: Target,
        /// `rectangle`, `ellipse`, `grid` for a view of the grid, or `none`.
        shape: Text,
    ) { Intrinsic::SetProperty(Property::Shape) }
    title "Set shape to {shape}"
    example setting("shape", r#""ellipse""#, "ellipse");

    /// Gives an object a sprite. Its frame number stays as it is.
    control set_sprite(
        /// The object to change.
        target: Target,
        /// One of `sprites` in game.json, a sprite that a node has made, or `none`.
        sprite: Sprite,
    ) { Intrinsic::SetProperty(Property::Sprite) }
    title "Set sprite to {sprite}"
    aliases "costume, switch costume, texture, image, set texture"
    example setting("sprite", r#""Tiles""#, "Tiles").declaring(TILES);

    /// Chooses the frame of an object's sprite.
    control set_frame(
        /// The object to change.
        target: Target,
        /// The number of the frame, from 0 in reading order.
        frame: f64,
    ) { Intrinsic::SetProperty(Property::Frame) }
    title "Set frame to {frame}"
    aliases "next costume, costume, image index"
    example setting("frame", "2", "2");

    /// Changes the words that an object shows.
    control set_text(
        /// The object to change.
        target: Target,
        /// The words to show, or an empty text for none.
        text: Text,
    ) { Intrinsic::SetProperty(Property::Text) }
    title "Set text to {text}"
    aliases "label, show text, display text, hud, ui, caption"
    example setting("text", r#""Game over""#, "Game over");

    /// A colour made from its channels.
    data rgb(
        /// How much red it has, from 0 to 255.
        red: f64,
        /// How much green it has, from 0 to 255.
        green: f64,
        /// How much blue it has, from 0 to 255.
        blue: f64,
        /// From 0, transparent, to 255, opaque.
        alpha: f64 = 255.0,
    ) -> Color { Color([red, green, blue, alpha].map(|channel| (channel + 0.5) as u8)) }
    aliases "make color, colour, rgba"
    example Example::expression("rgb(255, 128, 0)", "#FF8000");

    /// One channel of a colour, from 0 to 255, as `color.red`.
    data color_channel(
        /// The colour to read.
        color: Color,
        /// The channel that is wanted.
        channel: Channel,
    ) -> f64 { color.0[channel].into() }
    .weighing(2)
    aliases "break color, colour"
    example Example::expression("color_channel('#FF8000', 'green')", "128");
}

/// An example that sets a property to a literal, and then prints it.
fn setting(property: &str, literal: &str, prints: &str) -> Example {
    doing("change", &format!(r#""type": "set_{property}", "{property}": {literal}"#), prints)
        .logging(&format!("self.transform.{property}"))
}
