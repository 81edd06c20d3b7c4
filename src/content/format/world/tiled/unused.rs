//! Warns of what a map has and the game does not use, so that nothing is dropped in silence.

use std::collections::{BTreeMap, BTreeSet};

use super::objects::Shape;
use super::properties::{Property, properties};
use super::xml::Element;
use super::{Layer, Map, Reader, Reading, resolve_gid};
use crate::base::words::{nearest, quoted};
use crate::base::{Color, FileId, IS_WEB_PLAYER, Lint, Span};
use crate::content::format::{Named, ScreenEntry, TilemapEntry};

#[derive(Default)]
pub(super) struct Usage {
    /// The files of the maps whose objects are placed.
    placed: BTreeSet<FileId>,
    /// Where each name of a tile's custom property is first written.
    tile_properties: BTreeMap<String, Span>,
    /// Those that a placed object has taken from its tile.
    inherited: BTreeSet<String>,
}

impl Usage {
    pub fn note_tile_properties(&mut self, properties: &[Property]) {
        for Property { name, .. } in properties.iter().filter(|_| !IS_WEB_PLAYER) {
            self.tile_properties.entry(name.value.clone()).or_insert(name.span);
        }
    }
}

impl Reader<'_> {
    fn warn(&mut self, lint: Lint, span: Span, message: String, help: &str) {
        if !IS_WEB_PLAYER && !self.allowed.contains(&lint) {
            self.diagnostics.warn(lint, span, message).help(help);
        }
    }

    pub(super) fn pass_over(&mut self, span: Span, message: String, help: &str) {
        self.warn(Lint::UnusedFeature, span, message, help);
    }

    /// For a map, a layer or a tileset.
    pub(super) fn pass_over_properties(&mut self, owner: &Element) -> Reading<()> {
        for Property { name, .. } in properties(owner)? {
            let message = format!("the custom property {} is not used", quoted(&name));
            let help =
                "only those of objects are read, and `blocks` and `tall` on the tiles of a tileset";
            self.pass_over(name.span, message, help);
        }
        Ok(())
    }

    pub(super) fn note_placed(&mut self, map: &Map) {
        if IS_WEB_PLAYER || !self.usage.placed.insert(map.span.file) {
            return;
        }
        let mut layers = BTreeSet::new();
        for (layer, object) in map.objects() {
            if object.class().is_none() {
                let which = object.name.as_ref().map_or("this object".into(), |name| quoted(name));
                let message = format!("{which} has no class, so it is not placed");
                let help = "in Tiled, set its Class (or Type) to a kind of object";
                self.warn(Lint::ClasslessObject, object.span, message, help);
                continue;
            }
            layers.insert(layer);
            let inherited = object.tile().into_iter().flat_map(|tile| &tile.properties);
            self.usage.inherited.extend(inherited.map(|it| it.name.value.clone()));
            let (part, help) = match object.shape {
                Shape::Outline(_) => ("points are", "it is placed as the box round them"),
                Shape::Text => ("text is", "give its kind a `text`, or give it a custom property"),
                _ => continue,
            };
            self.pass_over(object.span, format!("this object's {part} not used"), help);
        }
        for Layer { span, style, .. } in layers.into_iter().map(|index| &map.layers[index]) {
            if style.parallax != [1.0; 2] || style.tint != Color::WHITE {
                let message = "the parallax and the tint of a layer of objects are not used";
                self.pass_over(*span, message.into(), "objects look and move as their kinds say");
            }
        }
    }

    /// What is known only once every map has been read and placed.
    pub(super) fn warn_of_unused(
        &mut self,
        tilemaps: &Named<TilemapEntry>,
        screen: Option<&ScreenEntry>,
    ) {
        if IS_WEB_PLAYER || self.diagnostics.has_errors() {
            return;
        }
        for (name, span) in std::mem::take(&mut self.usage.tile_properties) {
            if !self.usage.inherited.contains(&name) {
                let help = match nearest(&name, ["blocks", "tall"]) {
                    Some("blocks") => "did you mean `blocks`?",
                    Some(_) => "did you mean `tall`?",
                    None => "graphs can read a tile's class, and its custom property `blocks`",
                };
                let message = format!("the custom property {} is not used", quoted(&name));
                self.pass_over(span, message, help);
            }
        }
        let mut shown: BTreeMap<FileId, (&Map, BTreeSet<Option<usize>>)> = BTreeMap::new();
        for (_, TilemapEntry { map, layer, .. }) in tilemaps.iter() {
            let Some(map) = map else { continue };
            let (_, parts) = shown.entry(map.span.file).or_insert((map, BTreeSet::new()));
            parts.insert(layer.as_ref().and_then(|name| map.layer_named(name).ok()));
        }
        let background = screen.and_then(|screen| Color::parse(screen.background.as_ref()?));
        for (map, parts) in shown.into_values() {
            self.warn_of_map(map, &parts, background);
        }
    }

    /// `parts` are the layers that tilemaps name, with `None` for the whole map.
    fn warn_of_map(
        &mut self,
        map: &Map,
        parts: &BTreeSet<Option<usize>>,
        background: Option<Color>,
    ) {
        if let Some(own) = map.background.as_ref().filter(|own| Some(own.value) != background) {
            let help = format!("set `screen.background` to \"{}\" in game.json", own.value);
            self.pass_over(own.span, "the map's background colour is not used".into(), &help);
        }
        let mut objects = map.objects().map(|(_, object)| object);
        if !self.usage.placed.contains(&map.span.file)
            && let Some(first) =
                objects.find(|it| it.class.is_some() || matches!(it.shape, Shape::Tile(..)))
        {
            let help = "add a placement `{ \"file\": … }` that names this map";
            self.pass_over(first.span, "this map's objects are not placed".into(), help);
        }
        let blocks = |&gid: &u32| {
            let Ok(Some((tileset, id, _))) = resolve_gid(gid, &map.tilesets) else { return false };
            map.tilesets[tileset].1.tiles.get(&id).is_some_and(|tile| tile.blocks != 0)
        };
        for (index, layer) in map.layers.iter().enumerate() {
            let is_used = parts.iter().any(|&part| map.shows(index, part));
            let (cause, help) = match is_used {
                true if layer.style.parallax != [1.0; 2] => {
                    ("has parallax", "only a layer whose parallax factor is 1 meets objects")
                }
                false if !map.shows(index, None) => (
                    "is hidden",
                    "name it as the `layer` of a tilemap, on an object that is not `visible`",
                ),
                _ => continue,
            };
            if layer.chunks().iter().flat_map(|chunk| &chunk.gids).any(blocks) {
                let message = format!("{} {cause}, so its tiles do not block", quoted(&layer.name));
                self.pass_over(layer.span, message, help);
            }
        }
    }
}
