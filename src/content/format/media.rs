//! The parts of `game.json` that name pictures, animations and sounds. The doc comments here are the help
//! that a text editor shows.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Json, Spanned};
use crate::content::sound::Wave;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteEntry {
    /// A PNG, JPEG, WebP, AVIF, GIF, BMP or Aseprite file inside the game's folder.
    pub picture: Spanned<String>,
    /// The width and height of a frame; if left out, what `columns` and `rows` leave for each.
    pub size: Option<Spanned<[u64; 2]>>,
    /// Frames across the picture; if left out, as many of `size` as fit, or else 1.
    pub columns: Option<Spanned<u64>>,
    /// Frames down the picture; if left out, as many of `size` as fit, or else 1.
    pub rows: Option<Spanned<u64>>,
    /// The pixels between the picture's edges and its frames; 0 if left out.
    pub margin: Option<Spanned<u64>>,
    /// The pixels between two frames; 0 if left out.
    pub spacing: Option<Spanned<u64>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnimationEntry {
    /// The sprite that it shows; the object's own if left out.
    pub sprite: Option<Spanned<String>>,
    /// The frames of the sprite, in turn.
    pub frames: Spanned<Vec<Spanned<u64>>>,
    /// How many steps each frame lasts, as one number or a list with one for each frame. If left out, it
    /// is as long as in the `sprite`'s GIF or Aseprite file, or else 6.
    #[schemars(with = "Option<Steps>")]
    pub steps: Option<Spanned<Json>>,
    /// Whether it starts again at its end, as it does if this is left out.
    #[serde(rename = "loop")]
    pub loops: Option<bool>,
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "it only describes the schema")]
enum Steps {
    Same(u64),
    Each(Vec<u64>),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SoundEntry {
    /// A WAV, Ogg Vorbis, MP3 or FLAC file inside the game's folder.
    pub file: Option<Spanned<String>>,
    /// With `notes`: what they sound like; `square` if left out.
    pub wave: Option<Wave>,
    /// In place of `file`: `[hertz, seconds]` for each note, where 0 hertz is a rest.
    #[serde(default)]
    pub notes: Vec<Spanned<[f64; 2]>>,
}
