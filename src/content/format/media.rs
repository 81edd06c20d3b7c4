//! The parts of `game.json` that name pictures, animations and sounds. The doc comments here are the help
//! that a text editor shows.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Spanned;
use crate::content::sound::Wave;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteEntry {
    /// A PNG, JPEG, WebP or AVIF file inside the game's folder.
    pub picture: Spanned<String>,
    /// Frames across the picture; 1 if left out.
    pub columns: Option<Spanned<u64>>,
    /// Frames down the picture; 1 if left out.
    pub rows: Option<Spanned<u64>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnimationEntry {
    /// The sprite that it shows; the object's own if left out.
    pub sprite: Option<Spanned<String>>,
    /// The frames of the sprite, in turn.
    pub frames: Spanned<Vec<Spanned<u64>>>,
    /// How many steps each frame lasts; 6 if left out.
    pub steps: Option<Spanned<u64>>,
    /// Whether it starts again at its end, as it does if this is left out.
    #[serde(rename = "loop")]
    pub loops: Option<bool>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SoundEntry {
    /// A WAV or Ogg Vorbis file inside the game's folder.
    pub file: Option<Spanned<String>>,
    /// With `notes`: what they sound like; `square` if left out.
    pub wave: Option<Wave>,
    /// In place of `file`: `[hertz, seconds]` for each note, where 0 hertz is a rest.
    #[serde(default)]
    pub notes: Vec<Spanned<[f64; 2]>>,
}
