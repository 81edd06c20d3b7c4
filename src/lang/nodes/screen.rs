//! The screen, and the room that text takes on it.

use super::characters::new_texts;
use super::examples::{doing, watching};
use crate::base::vectors::Vector;
use crate::base::{Outcome, SymbolKind, Text};
use crate::content::fonts::TextBlock;
use crate::lang::registry::{ListOf, Name, nodes};
use crate::world::{Property, Transform, World};

nodes! {
    /// The width and height of the game's screen.
    data screen_size(world) -> Vector { world.catalog.screen.size.map(f64::from) }
    aliases "viewport, resolution, window size, screen width, screen height"
    example Example::expression("screen_size()", "vec(960, 720)");

    /// Makes the game fill the player's display, or go back into its window. `screen_size` stays the same.
    action set_fullscreen(
        world,
        /// True fills the display, and false goes back.
        active: bool = true,
    ) { world.keyboard.fullscreen = Some(active) }
    aliases "window mode, maximize"
    example doing("fill", r#""type": "set_fullscreen""#, "true").logging("is_fullscreen()");

    /// Whether the game fills the player's display. The player can change that too, with Alt+Enter.
    data is_fullscreen(world) -> bool { world.is_fullscreen() }
    example watching(r#""type": "is_fullscreen""#, r#"{ "steps": 1 }, { "fullscreen": true }, { "steps": 1 }"#, "false\ntrue");

    /// The width and height that an object would draw a text in, rounded up.
    /// It costs by the length of the text.
    data measure_text(
        world,
        /// The text to measure.
        text: Text,
        /// The width that its lines wrap at. With 0 they do not wrap.
        width: f64 = 0.0,
        /// The size of its letters, as an object's `text_size`.
        size: f64 = Transform::default().text_size,
        /// The font to draw it in, as an object's `font`.
        font: Name [naming(SymbolKind::Font)] = Transform::default().get(Property::Font),
    ) -> Vector {
        let bounds = lay_out(world, text, [width, size], &font)?.map(|block| block.bounds());
        bounds.map_or([0.0; 2], |bounds| [bounds.width.ceil(), bounds.height.ceil()])
    }
    example Example::expression("measure_text('Hello', 0, 10, 'builtin:fonts/pixel')", "vec(26, 10)");

    /// The lines that an object would break a text into.
    /// It costs by the length of the text.
    data wrap_text(
        world,
        /// The text to break into lines.
        text: Text,
        /// The width that its lines wrap at. With 0 they do not wrap.
        width: f64 = 0.0,
        /// The size of its letters, as an object's `text_size`.
        size: f64 = Transform::default().text_size,
        /// The font to draw it in, as an object's `font`.
        font: Name [naming(SymbolKind::Font)] = Transform::default().get(Property::Font),
    ) -> ListOf<Text> {
        let block = lay_out(world, text, [width, size], &font)?;
        new_texts(&mut world.budget, block.iter().flat_map(TextBlock::lines))?
    }
    example Example::expression("wrap_text('one two three', 95)", "[one two, three]");
}

fn lay_out(
    world: &mut World,
    text: Text,
    [width, text_size]: [f64; 2],
    font: &Text,
) -> Outcome<Option<TextBlock>> {
    let font = world.catalog.font(font)?;
    world.budget.spend(font.work() * text.len().min(TextBlock::MOST_SHOWN) as u64)?;
    Ok(Transform { text, size: [width, 0.0], text_size, font, ..Transform::default() }.text_block())
}
