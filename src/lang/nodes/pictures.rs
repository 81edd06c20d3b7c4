//! Choosing a picture file, and cutting sprites.

use super::examples::{TILES, hearing};
use crate::base::vectors::Vector;
use crate::base::words::number;
use crate::base::{Region, Sprite, Text, fail};
use crate::lang::registry::{Example, Signal, nodes};
use crate::world::Effect;

nodes! {
    /// Lets the player choose a PNG, JPEG, WebP, AVIF, GIF or BMP file. The game goes on meanwhile.
    action choose_picture(world) {
        // A front end shows one chooser at a time, so asking again adds nothing.
        if !world.effects.iter().rev().take(2).any(|effect| *effect == Effect::ChoosePicture) {
            world.effects.push(Effect::ChoosePicture);
        }
    }
    .effect()
    aliases "open file, file dialog, load image, upload"
    example Example::graph(
        r#""open": { "type": "on_key", "key": "O", "next": "ask" }
        "ask": { "type": "choose_picture", "next": "waiting" }
        "waiting": { "type": "log", "value": "Choose a picture" }
        "loaded": { "type": "on_picture_loaded", "next": "say" }"#,
        "Choose a picture\nThank you",
    ).saying("Thank you").played(r#"{ "key": "O" }, { "picture": "assets/tiles.png" }, { "steps": 1 }"#);

    /// Fires when a picture that the player chose, or dropped on the window, is ready.
    trigger on_picture_loaded() outputs {
        /// The whole picture, upright, as a sprite of one frame.
        picture: Sprite,
    } { Signal::PictureLoaded }
    title "When a picture loads"
    aliases "image loaded, file dropped"
    example hearing(
        "loaded", r#""type": "on_picture_loaded""#, r#"{ "picture": "assets/tiles.png" }, { "steps": 1 }"#, "vec(64, 32)",
    ).logging("sprite_size(loaded.picture)");

    /// Fires when a chosen file cannot be opened. Cancelling the chooser fires nothing.
    trigger on_picture_failed() outputs {
        /// What was wrong with the file, in words for the player.
        reason: Text,
    } { Signal::PictureFailed }
    title "When a picture fails"
    example hearing(
        "failed",
        r#""type": "on_picture_failed""#,
        r#"{ "picture": "game.json" }, { "steps": 1 }"#,
        "the file is not a PNG, JPEG, WebP or AVIF picture",
    ).logging("failed.reason");

    /// The width and height of one frame of a sprite, in its own pixels.
    data sprite_size(
        /// The sprite to measure.
        sprite: Sprite,
    ) -> Vector { sprite.frame_size() }
    .numeric()
    aliases "texture size, image size"
    example Example::expression("sprite_size('Tiles')", "vec(16, 16)").declaring(TILES);

    /// How many frames a sprite has.
    data frame_count(
        /// The sprite whose frames are counted.
        sprite: Sprite,
    ) -> f64 { sprite.frame_count().into() }
    .numeric()
    example Example::expression("frame_count('Tiles')", "8").declaring(TILES);

    /// A rectangle of a sprite, as a sprite of one frame.
    data crop(
        /// The sprite to cut from.
        sprite: Sprite,
        /// The rectangle's top left corner, in pixels from the sprite's.
        position: Vector,
        /// The rectangle's width and height. Any part outside the sprite is left off.
        size: Vector,
    ) -> Sprite {
        let (whole, [x, y], [width, height]) = (sprite.region, position, size);
        let inside = Region { x, y, width, height }.intersection(Region { x: 0.0, y: 0.0, ..whole });
        let Some(inside) = inside.filter(|_| width > 0.0 && height > 0.0) else {
            let [width, height] = [whole.width, whole.height].map(number);
            return fail!("this rectangle has nothing of the sprite in it, which is {width} by {height}");
        };
        let region = Region { x: whole.x + inside.x, y: whole.y + inside.y, ..inside };
        sprite.recut(region, 1, 1)
    }
    aliases "region, atlas"
    example dressing(r#""type": "crop", "sprite": "Tiles", "position": [0, 0], "size": [24, 10]"#, "vec(24, 10)");

    /// A sprite cut into equal frames, which count from 0 in reading order.
    data cut_frames(
        /// The sprite to cut.
        sprite: Sprite,
        /// How many frames there are across.
        columns: f64,
        /// How many frames there are down.
        rows: f64,
    ) -> Sprite {
        let most = Sprite::MAX_CUTS;
        if let Some(wrong) = [columns, rows].into_iter().find(|it| it.fract() != 0.0 || !(1.0..=most.into()).contains(it)) {
            return fail!("columns and rows are whole numbers from 1 to {most}, not {}", number(wrong));
        }
        sprite.recut(sprite.region, columns as u32, rows as u32)
    }
    aliases "sprite sheet, slice sprite"
    example dressing(r#""type": "cut_frames", "sprite": "Tiles", "columns": 2, "rows": 1"#, "vec(32, 32)");
}

/// An example that shows the sprite which a node with these keys makes, and prints its size.
fn dressing(keys: &str, prints: &str) -> Example {
    let nodes = format!(
        r#""dress": {{ "type": "set_sprite", "sprite": {{ "from": "part" }}, "next": "say" }}
        "part": {{ {keys} }}"#
    );
    Example::flow(&nodes, prints).logging("sprite_size(self.transform.sprite)").declaring(TILES)
}
