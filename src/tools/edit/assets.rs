//! The edits that make one asset from another, and that put one into the game.

use serde_json::{Map, Value, json};

use super::{Edit, GAME_FILE, List, TileRows, unused_name};
use crate::base::Sprite;
use crate::base::tiles::Tilemap;
use crate::content::format::json::entries;
use crate::world::{Catalog, Screen};

/// The most frames that become tiles at one go.
const MOST_TILES_AT_ONCE: usize = 1024;

/// An entry of `game.json`, with the edits that add it.
pub struct NewAsset {
    pub section: &'static str,
    pub name: String,
    pub edits: Vec<Edit>,
}

/// `wanted`, or else the same with the first number that frees it.
pub fn free_name(section: &Value, wanted: &str) -> String {
    unused_name(wanted, |name| section.get(name).is_some())
}

/// The characters that a legend does not use. Those that are easy to type come first.
pub fn free_characters(legend: &Value) -> impl Iterator<Item = char> {
    let symbols = "#=+*%@&$~^-:;!?/<>()[]{}|_,".chars();
    let letters = ['A'..='Z', 'a'..='z', '0'..='9', 'À'..='ž', 'А'..='я', '一'..='龥'];
    let letters = letters.into_iter().flatten().filter(|it| it.is_alphanumeric());
    symbols.chain(letters).filter(|it| legend.get(it.to_string()).is_none())
}

/// The legend, with a tile for each frame that it lacks and that is not blank.
pub fn with_all_frames(legend: &Value, sprite: &Sprite) -> Value {
    let is_new = |frame: &u32| entries(legend).all(|(_, tile)| tile["frame"] != *frame);
    let has_ink = |frame: &u32| {
        let Some(area) = sprite.frame((*frame).into()) else { return false };
        let columns = area.x as i64..(area.x + area.width) as i64;
        (area.y as i64..(area.y + area.height) as i64)
            .any(|y| columns.clone().any(|x| !sprite.picture.pixel([x, y]).is_clear()))
    };
    let frames = (0..sprite.frame_count()).filter(has_ink).filter(is_new).take(MOST_TILES_AT_ONCE);
    let tile = |(key, frame): (char, u32)| (key.into(), json!({ "frame": frame }));
    let mut tiles: Map<_, _> = legend.as_object().cloned().unwrap_or_default();
    tiles.extend(free_characters(legend).zip(frames).map(tile));
    tiles.into()
}

/// Also erases it from the tilemaps that have it.
pub fn remove_tile(game: &Value, tileset: &str, tile: char) -> Vec<Edit> {
    let maps = entries(&game["tilemaps"]).filter(|(_, it)| it["tileset"] == tileset);
    let erase = |(name, _): (&String, _)| {
        let rows = TileRows::of(game, name);
        let cells = Vec::from_iter(rows.bounds.cells().filter(|&at| rows.get(at) == Some(tile)));
        (!cells.is_empty()).then(|| Edit::Paint {
            tilemap: name.clone(),
            cells,
            tile: rows.empty(),
        })
    };
    let removal = Edit::set(GAME_FILE, &["tilesets", tileset, "legend", &tile.to_string()], None);
    maps.filter_map(erase).chain([removal]).collect()
}

/// Gives an animation the frames that `change` leaves, and keeps each one's own `steps` with it. A new
/// frame has none, and takes those of the one before.
pub fn change_frames(
    game: &Value,
    animation: &str,
    change: impl FnOnce(&mut Vec<(Value, Option<Value>)>),
) -> Vec<Edit> {
    let entry = &game["animations"][animation];
    let frames = entry["frames"].as_array().into_iter().flatten().cloned().enumerate();
    let mut frames = Vec::from_iter(frames.map(|(at, it)| (it, entry["steps"].get(at).cloned())));
    change(&mut frames);
    let (frames, steps): (Vec<Value>, Vec<Option<Value>>) = frames.into_iter().unzip();
    let steps = steps.into_iter().scan(json!(6), |last, own| {
        *last = own.unwrap_or(last.take());
        Some(last.clone())
    });
    let set = |key, value: Value| Edit::set(GAME_FILE, &["animations", animation, key], value);
    let steps = entry["steps"].is_array().then(|| set("steps", steps.collect()));
    [set("frames", frames.into())].into_iter().chain(steps).collect()
}

impl NewAsset {
    pub fn new(game: &Value, section: &'static str, wanted: &str, entry: Value) -> Self {
        let name = free_name(&game[section], wanted);
        Self { edits: vec![Edit::set(GAME_FILE, &[section, &name], entry)], section, name }
    }

    /// It has no frames yet, and does not take the name of an animation from the sprite's file.
    pub fn animation(game: &Value, catalog: &Catalog, sprite: &str) -> Self {
        let name = unused_name(sprite, |name| catalog.animations.find(name).is_some());
        Self::new(game, "animations", &name, json!({ "sprite": sprite, "frames": [] }))
    }

    /// Of all of a sprite's frames, or else of one plain wall. The size of its tiles comes with it.
    pub fn tileset(game: &Value, sprite: Option<&Sprite>, screen: Screen) -> (Self, [f64; 2]) {
        let Some(sprite) = sprite else {
            let side = (screen.size[0] / 20).clamp(8, 32).ilog2();
            let legend = json!({ "#": { "color": "#8A93A5", "blocks": true } });
            let entry = json!({ "size": [1 << side, 1 << side], "legend": legend });
            return (Self::new(game, "tilesets", "Blocks", entry), [f64::from(1 << side); 2]);
        };
        let legend = with_all_frames(&Value::Null, sprite);
        let entry = json!({ "sprite": &*sprite.name, "legend": legend });
        (Self::new(game, "tilesets", &sprite.name, entry), sprite.frame_size())
    }

    /// An empty one that covers the screen.
    pub fn tilemap(game: &Value, tileset: &str, tile: [f64; 2], screen: Screen) -> Self {
        let [columns, rows] = [0, 1].map(|axis| {
            let count = (f64::from(screen.size[axis]) / tile[axis].max(1.0)).ceil();
            (count as usize).clamp(1, Tilemap::LONGEST_SIDE)
        });
        let has_dot = game["tilesets"][tileset]["legend"].get(".").is_some();
        let rows = vec![if has_dot { " " } else { "." }.repeat(columns); rows];
        Self::new(game, "tilemaps", "Level", json!({ "tileset": tileset, "rows": rows }))
    }

    /// The same, with a new tileset.
    pub fn tilemap_of(game: &Value, sprite: Option<&Sprite>, screen: Screen) -> Self {
        let (tileset, tile) = Self::tileset(game, sprite, screen);
        let tilemap = Self::tilemap(game, &tileset.name, tile, screen);
        Self { edits: [tileset.edits, tilemap.edits].concat(), ..tilemap }
    }

    /// A kind that shows a sprite or a tilemap, with the keys of its placement if it gets one. In a game
    /// with locations, a tilemap becomes one more, at the right of the map. Otherwise there is no
    /// telling which scene or location it is meant for, so it is placed only if there are none.
    pub fn kind(
        game: &Value,
        catalog: &Catalog,
        section: &str,
        asset: &str,
    ) -> (Self, Option<Vec<String>>) {
        let is_taken = |name: &str| {
            game["objects"].get(name).is_some() || catalog.placement_names.find(name).is_some()
        };
        let name = unused_name(asset, is_taken);
        let (locations, is_map) = (List::Locations.entries(game).len(), section == "tilemaps");
        let at = |position: [f64; 2]| json!({ "position": position });
        let (transform, placement) = if is_map && locations > 0 {
            let areas = catalog.locations.iter().filter_map(|&id| catalog.location_area(id));
            let ends = areas.map(|area| [area.x + area.width, area.y]);
            let corner = ends.max_by(|a, b| a[0].total_cmp(&b[0])).unwrap_or_default();
            let placement = json!({ "object": name, "name": name, "transform": at(corner) });
            (json!({ "tilemap": asset }), Some((List::Locations, placement)))
        } else {
            let middle = catalog.screen.area().center().map(f64::floor);
            let (transform, placement) = match is_map {
                true => (json!({ "depth": -1, "tilemap": asset }), json!({ "object": name })),
                false => {
                    (json!({ "sprite": asset }), json!({ "object": name, "transform": at(middle) }))
                }
            };
            let is_plain = locations == 0 && List::Scenes.entries(game).is_empty();
            (transform, is_plain.then_some((List::Always, placement)))
        };
        let mut kind = Self::new(game, "objects", &name, json!({ "transform": transform }));
        let keys = placement.map(|(list, placement)| {
            kind.edits.extend(list.append(game, vec![placement]));
            let index = list.entries(game).len().to_string();
            list.keys().into_iter().map(String::from).chain([index]).collect()
        });
        (kind, keys)
    }
}
