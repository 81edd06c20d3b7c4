//! Choosing a picture file, and cutting sprites.

use super::declarations::TILES;
use crate::base::words::number;
use crate::base::{Outcome, Region, Sprite, Type, Value, fail};
use crate::lang::registry::Behaviour::Native;
use crate::lang::registry::{Call, Example, Node, Port, Signal};
use crate::world::Effect;

pub fn nodes() -> Vec<Node> {
    let sprite = || Port::data("sprite", Type::Sprite, "The sprite.");
    let loaded = "Fires when a picture that the player chose, or dropped on the window, is ready.";
    vec![
        Node::action(
            "choose_picture",
            "Lets the player choose a PNG, JPEG, WebP or AVIF file. The game goes on meanwhile.",
            Native(choose),
        )
        .effect()
        .example(Example::graph(r#""open": { "type": "on_key", "key": "O", "next": "ask" }
                   "ask": { "type": "choose_picture", "next": "waiting" }
                   "waiting": { "type": "log", "value": "Choose a picture" }
                   "loaded": { "type": "on_picture_loaded", "next": "thank" }
                   "thank": { "type": "log", "value": "Thank you" }"#, "Choose a picture\nThank you").played(r#"{ "key": "O" }, { "picture": "assets/tiles.png" }, { "steps": 1 }"#)),
        Node::trigger("on_picture_loaded", loaded, [], |_| Signal::PictureLoaded).output(
            "picture",
            Type::Sprite,
            "The whole picture, upright, as a sprite of one frame.",
        )
        .example(Example::graph(r#""loaded": { "type": "on_picture_loaded", "next": "say" }
                   "say": { "type": "log", "value": { "expr": "sprite_size(loaded.picture)" } }"#, "vec(64, 32)").played(r#"{ "picture": "assets/tiles.png" }, { "steps": 1 }"#)),
        Node::trigger(
            "on_picture_failed",
            "Fires when a chosen file cannot be opened. Cancelling fires nothing.",
            [],
            |_| Signal::PictureFailed,
        )
        .output("reason", Type::Text, "What was wrong with the file.")
        .example(Example::graph(r#""failed": { "type": "on_picture_failed", "next": "say" }
                   "say": { "type": "log", "value": { "from": "failed.reason" } }"#, "the file is not a PNG, JPEG, WebP or AVIF picture").played(r#"{ "picture": "game.json" }, { "steps": 1 }"#)),
        Node::data(
            "sprite_size",
            "The width and height of one frame of a sprite, in its pixels.",
            Type::Vector,
            Native(|call| Ok(Value::Vector(call.sprite(0)?.frame_size()))),
        )
        .numeric()
        .input(sprite())
        .example(Example::expression("sprite_size('Tiles')", "vec(16, 16)").declaring(TILES)),
        Node::data(
            "frame_count",
            "How many frames a sprite has.",
            Type::Number,
            Native(|call| Ok(f64::from(call.sprite(0)?.frame_count()).into())),
        )
        .numeric()
        .input(sprite())
        .example(Example::expression("frame_count('Tiles')", "8").declaring(TILES)),
        Node::data(
            "crop",
            "A rectangle of a sprite, as a sprite of one frame.",
            Type::Sprite,
            Native(crop),
        )
        .input(sprite())
        .input(Port::data(
            "position",
            Type::Vector,
            "Its top left corner, in pixels from the sprite's.",
        ))
        .input(Port::data(
            "size",
            Type::Vector,
            "Its width and height. What lies outside the sprite is left off.",
        ))
        .example(Example::flow(r#""dress": { "type": "set_sprite", "sprite": { "from": "corner" }, "next": "say" }
                   "corner": { "type": "crop", "sprite": "Tiles", "position": [0, 0], "size": [24, 10] }
                   "say": { "type": "log", "value": { "expr": "sprite_size(self.transform.sprite)" } }"#, "vec(24, 10)").declaring(TILES)),
        Node::data(
            "cut_frames",
            "A sprite cut into equal frames, which count from 0 in reading order.",
            Type::Sprite,
            Native(cut_frames),
        )
        .input(sprite())
        .input(Port::data("columns", Type::Number, "Frames across."))
        .input(Port::data("rows", Type::Number, "Frames down."))
        .example(Example::flow(r#""dress": { "type": "set_sprite", "sprite": { "from": "halves" }, "next": "say" }
                   "halves": { "type": "cut_frames", "sprite": "Tiles", "columns": 2, "rows": 1 }
                   "say": { "type": "log", "value": { "expr": "sprite_size(self.transform.sprite)" } }"#, "vec(32, 32)").declaring(TILES)),
    ]
}

fn choose(call: &mut Call) -> Outcome<Value> {
    // A front end shows one chooser at a time, so asking again adds nothing.
    if !call.world.effects.iter().rev().take(2).any(|effect| *effect == Effect::ChoosePicture) {
        call.world.effects.push(Effect::ChoosePicture);
    }
    Ok(Value::None)
}

fn crop(call: &mut Call) -> Outcome<Value> {
    let (sprite, [x, y], [width, height]) = (call.sprite(0)?, call.vector(1), call.vector(2));
    let (whole, wanted) = (sprite.region, Region { x, y, width, height });
    if !(width > 0.0 && height > 0.0 && wanted.overlaps(Region { x: 0.0, y: 0.0, ..whole })) {
        return fail!(
            "this rectangle has nothing of the sprite in it, which is {} by {}",
            number(whole.width),
            number(whole.height)
        );
    }
    let (left, top) = (x.max(0.0), y.max(0.0));
    let (width, height) =
        ((x + width).min(whole.width) - left, (y + height).min(whole.height) - top);
    let region = Region { x: whole.x + left, y: whole.y + top, width, height };
    let cropped = Sprite { region, columns: 1, rows: 1, ..Sprite::clone(sprite) };
    call.new_sprite(cropped)
}

fn cut_frames(call: &mut Call) -> Outcome<Value> {
    let cuts = [call.number(1), call.number(2)];
    if let Some(wrong) = cuts
        .into_iter()
        .find(|cuts| cuts.fract() != 0.0 || !(1.0..=Sprite::MAX_CUTS.into()).contains(cuts))
    {
        return fail!(
            "columns and rows are whole numbers from 1 to {}, not {}",
            Sprite::MAX_CUTS,
            number(wrong)
        );
    }
    let [columns, rows] = cuts.map(|cuts| cuts as u32);
    let cut = Sprite { columns, rows, ..Sprite::clone(call.sprite(0)?) };
    call.new_sprite(cut)
}
