//! The parts of `game.json` that lay out its world, and what moves in it. The doc comments
//! here are the help that a text editor shows.

pub mod tiled;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Json, MAP_FILES, Named, PlacementEntry, Spanned};
use crate::base::tiles::SIDES;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MapEntry {
    /// Placements that are locations, each with its top left corner at its `position`. One is current,
    /// at first the first.
    #[serde(default)]
    #[schemars(extend("x-noun" = "location"))]
    pub locations: Vec<PlacementEntry>,
    /// Objects that are in play in every location.
    #[serde(default)]
    #[schemars(extend("x-noun" = "placement"))]
    pub contents: Vec<PlacementEntry>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesetEntry {
    /// The sprite whose frames the tiles show.
    #[schemars(extend("x-names" = "sprite"))]
    pub sprite: Option<Spanned<String>>,
    /// The width and height of a tile; those of the sprite's frames if left out.
    #[schemars(extend("x-parts" = ["width", "height"]))]
    pub size: Option<Spanned<[u64; 2]>>,
    /// If false, frames keep their own size, and reach up and right from the bottom left corner of their cells.
    #[schemars(extend("default" = true))]
    pub stretch: Option<bool>,
    /// The tile that each character stands for. A space and `.` are empty, unless they are here.
    #[serde(default)]
    #[schemars(extend("x-noun" = "character"))]
    pub legend: Named<TileEntry>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TileEntry {
    /// The frame of the sprite that it shows. With none, it is a rectangle of its `color`.
    pub frame: Option<Spanned<u64>>,
    /// Tints the frame, or fills the tile.
    #[schemars(extend("x-color" = true))]
    pub color: Option<Spanned<String>>,
    /// The sides that stop what moves: `true` for all, or some of `top`, `bottom`, `left` and `right`.
    #[schemars(with = "Option<Blocks>", extend("default" = false))]
    pub blocks: Option<Spanned<Json>>,
    /// With `sort_by_y`, it sorts with objects: `true` by the bottom of its cell, 2 by that of the cell below, and so on.
    #[schemars(with = "Option<Tall>", extend("default" = false))]
    pub tall: Option<Spanned<Json>>,
    /// Any word, such as `lava`. `on_tile` fires for a tile that has one.
    #[serde(rename = "type")]
    pub ty: Option<Spanned<String>>,
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "it only describes the schema")]
enum Tall {
    Stands(bool),
    Storey(u8),
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "it only describes the schema")]
enum Blocks {
    All(bool),
    Sides(
        #[schemars(extend("x-noun" = "side", "items" = { "enum": SIDES }, "examples" = [["top"]]))]
        Vec<String>,
    ),
}

impl TileEntry {
    pub const TALL_EXPECTED: &str = "`tall` is `true`, `false` or a whole number from 0 to 255";

    /// The [storey](crate::base::tiles::TileLook::storey) that a value of `tall` stands for.
    pub fn storey(tall: &Json) -> Option<u8> {
        match *tall {
            Json::Boolean(is_tall) => Some(is_tall.into()),
            Json::Number(storey) => Some(storey as u8).filter(|&whole| f64::from(whole) == storey),
            _ => None,
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = [{ "required": ["tileset", "rows"] }, { "required": ["file"] }]))]
pub struct TilemapEntry {
    /// An entry of `tilesets`.
    #[schemars(with = "Option<String>", extend("x-names" = "tileset"))]
    pub tileset: Spanned<String>,
    /// The rows from the top, with a character of the legend for each tile.
    #[serde(default)]
    #[schemars(extend("x-noun" = "row"))]
    pub rows: Vec<Spanned<String>>,
    /// In place of `tileset` and `rows`: a Tiled map (`.tmx`).
    #[schemars(extend("x-files" = MAP_FILES))]
    pub file: Option<Spanned<String>>,
    /// The one layer or group of `file` to take, even if it is hidden. If left out, all that are visible.
    pub layer: Option<Spanned<String>>,
    /// What `file` holds, if it could be read.
    #[serde(skip)]
    pub map: Option<Arc<tiled::Map>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TimelineEntry {
    /// The keyframes, in order of step.
    #[schemars(extend("x-noun" = "keyframe", "examples" = [[{ "step": 0, "offset": [0, 0] }, { "step": 60, "offset": [0, 0] }]]))]
    pub keys: Spanned<Vec<KeyframeEntry>>,
    /// Whether it starts again at its last key, as it does if this is left out.
    #[serde(rename = "loop")]
    #[schemars(extend("default" = true))]
    pub loops: Option<bool>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyframeEntry {
    /// How many steps after the timeline's start it comes.
    pub step: Spanned<u64>,
    /// Where the object is then, from where it would be with no timeline. It moves evenly between such keys.
    pub offset: Option<Spanned<[f64; 2]>>,
    /// Any word. `on_keyframe` fires for a key that has one.
    pub tag: Option<Spanned<String>>,
}
