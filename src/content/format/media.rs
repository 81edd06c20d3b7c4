//! The parts of `game.json` that name pictures, animations and sounds. The doc comments here are the help
//! that a text editor shows.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Json, PICTURE_FILES, SOUND_FILES, Spanned};
use crate::content::sound::Wave;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteEntry {
    /// A PNG, JPEG, WebP, AVIF, GIF, BMP or Aseprite file inside the game's folder.
    #[schemars(extend("x-files" = PICTURE_FILES))]
    pub picture: Spanned<String>,
    /// The width and height of a frame; if left out, what `columns` and `rows` leave for each.
    #[schemars(extend("x-parts" = ["width", "height"]))]
    pub size: Option<Spanned<[u64; 2]>>,
    /// Frames across the picture; if left out, as many of `size` as fit, or else 1.
    pub columns: Option<Spanned<u64>>,
    /// Frames down the picture; if left out, as many of `size` as fit, or else 1.
    pub rows: Option<Spanned<u64>>,
    /// The pixels between the picture's edges and its frames; 0 if left out.
    #[schemars(extend("default" = 0))]
    pub margin: Option<Spanned<u64>>,
    /// The pixels between two frames; 0 if left out.
    #[schemars(extend("default" = 0))]
    pub spacing: Option<Spanned<u64>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnimationEntry {
    /// The sprite that it shows; the object's own if left out.
    #[schemars(extend("x-names" = "sprite"))]
    pub sprite: Option<Spanned<String>>,
    /// The frames of the sprite, in turn.
    #[schemars(extend("x-noun" = "frame", "examples" = [[0]]))]
    pub frames: Spanned<Vec<Spanned<u64>>>,
    /// How many steps each frame lasts, as one number or a list with one for each frame. If left out, it
    /// is as long as in the `sprite`'s GIF or Aseprite file, or else 6.
    #[schemars(with = "Option<Steps>", extend("examples" = [6]))]
    pub steps: Option<Spanned<Json>>,
    /// Whether it starts again at its end, as it does if this is left out.
    #[serde(rename = "loop")]
    #[schemars(extend("default" = true))]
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
    #[schemars(extend("x-files" = SOUND_FILES))]
    pub file: Option<Spanned<String>>,
    /// With `notes`: what they sound like; `square` if left out.
    #[schemars(extend("default" = "square"))]
    pub wave: Option<Wave>,
    /// In place of `file`: `[hertz, seconds]` for each note, where 0 hertz is a rest.
    #[serde(default)]
    #[schemars(extend("x-noun" = "note", "x-parts" = ["hertz", "seconds"], "examples" = [[[440, 0.1]]]))]
    pub notes: Vec<Spanned<[f64; 2]>>,
}
