//! Tilesets, as they are written. Which tiles one has is known only once its picture is loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::files::resolved;
use super::properties::{Property, color, properties};
use super::xml::Element;
use super::{Reader, Reading, refusal};
use crate::base::tiles::{ALL_SIDES, Fit, Flips, SIDES};
use crate::base::vectors::Vector;
use crate::base::words::{quoted, suggestion};
use crate::base::{Color, Span};
use crate::content::format::{Json, Spanned, TileEntry};

const MOST_TILESETS: usize = 1000;
const LONGEST_SIDE: u32 = 8192;

#[derive(Debug)]
pub struct Tileset {
    pub span: Span,
    pub name: String,
    pub tile_size: [u32; 2],
    pub margin: u32,
    pub spacing: u32,
    pub offset: Vector,
    pub fit: Fit,
    /// The point of a tile object that is at its position, from `[0, 0]` to `[1, 1]`.
    pub alignment: Vector,
    /// With none, each tile has its own.
    pub image: Option<Image>,
    /// By ID, those that anything is said of.
    pub tiles: BTreeMap<u32, Tile>,
}

#[derive(Debug)]
pub struct Tile {
    pub span: Span,
    pub class: Option<Spanned<String>>,
    pub blocks: u8,
    pub storey: u8,
    pub image: Option<Image>,
    /// Where it starts in its own image, and its size if that is not the image's.
    pub crop: ([u32; 2], [Option<u32>; 2]),
    /// The ID of each frame's tile, and its milliseconds.
    pub animation: Vec<(Spanned<u32>, u32)>,
    /// All but `blocks` and `tall`, for the objects that show it.
    pub(super) properties: Vec<Property>,
    /// The bytes of its XML.
    pub(super) length: u32,
}

#[derive(Debug)]
pub struct Image {
    /// In the game's folder.
    pub path: Spanned<String>,
    pub transparent: Option<Color>,
    /// As it was when Tiled saw it.
    pub size: [Option<u32>; 2],
}

/// The tilesets of a map or a template, each with its first global ID, in order of those.
pub type Tilesets = Vec<(u32, Arc<Tileset>)>;

/// Splits a global ID into the index of its tileset, its ID there and its flips. An empty cell has none.
pub fn resolve_gid(gid: u32, tilesets: &Tilesets) -> Result<Option<(usize, u32, Flips)>, u32> {
    // The fourth bit turns hexagons.
    let (flips, gid) = (Flips((gid >> 29) as u8), gid & u32::MAX >> 4);
    match tilesets.partition_point(|(first, _)| *first <= gid).checked_sub(1) {
        _ if gid == 0 => Ok(None),
        Some(index) => Ok(Some((index, gid - tilesets[index].0, flips))),
        None => Err(gid),
    }
}

impl Reader<'_> {
    pub(super) fn tilesets_of(&mut self, path: &str, owner: &Element) -> Reading<Tilesets> {
        let mut tilesets = Vec::new();
        for element in owner.all("tileset") {
            if tilesets.len() == MOST_TILESETS {
                return Err(refusal(element.span, "a map has at most 1,000 tilesets", None));
            }
            let tileset = match element.get("source") {
                Some(file) => {
                    self.load(path, &file, "tileset", |it| &mut it.tilesets, Self::tileset)?
                }
                None => Arc::new(self.tileset(path, element)?),
            };
            let first = element.size("firstgid", u32::MAX >> 4)?;
            tilesets
                .insert(tilesets.partition_point(|(other, _)| *other <= first), (first, tileset));
        }
        Ok(tilesets)
    }

    fn tileset(&mut self, path: &str, element: &Element) -> Reading<Tileset> {
        const ALIGNMENTS: [&str; 10] = [
            "topleft",
            "top",
            "topright",
            "left",
            "center",
            "right",
            "bottomleft",
            "bottom",
            "bottomright",
            "unspecified",
        ];
        self.pass_over_properties(element)?;
        let alignment = element.choice("objectalignment", &ALIGNMENTS)?.filter(|at| *at < 9);
        let fits_grid = element.choice("tilerendersize", &["tile", "grid"])? == Some(1);
        let fill = element.choice("fillmode", &["stretch", "preserve-aspect-fit"])?.unwrap_or(0);
        let image = image(path, element)?;
        let side = |name| match image {
            Some(_) => element.size(name, LONGEST_SIDE),
            None => Ok(element.whole(name)?.unwrap_or(0)),
        };
        let mut tiles = BTreeMap::new();
        for tile in element.all("tile") {
            tiles
                .insert(tile.whole("id")?.ok_or_else(|| tile.lacks("id"))?, self.tile(path, tile)?);
        }
        if let Some(shapes) =
            element.all("tile").find_map(|it| it.child("objectgroup")?.child("object"))
        {
            let help = "a tile blocks as a whole square, if it has the custom property `blocks`";
            self.pass_over(shapes.span, "the collision shapes of tiles are not used".into(), help);
        }
        Ok(Tileset {
            span: element.span,
            name: self.name(element),
            tile_size: [side("tilewidth")?, side("tileheight")?],
            margin: element.whole::<u16>("margin")?.unwrap_or(0).into(),
            spacing: element.whole::<u16>("spacing")?.unwrap_or(0).into(),
            offset: element
                .child("tileoffset")
                .map_or(Ok([0.0; 2]), |it| it.pair(["x", "y"], 0.0))?,
            fit: if fits_grid { [Fit::Stretch, Fit::Contain][fill] } else { Fit::Natural },
            alignment: alignment
                .map_or([0.0, 1.0], |at| [at % 3, at / 3].map(|it| it as f64 / 2.0)),
            image,
            tiles,
        })
    }

    fn tile(&mut self, path: &str, element: &Element) -> Reading<Tile> {
        let (mut properties, mut blocks) = (properties(element)?, 0);
        for property in properties.extract_if(.., |it| it.name.value == "blocks") {
            blocks = sides(&property.value)?;
        }
        let mut storey = 0;
        for Property { value, .. } in properties.extract_if(.., |it| it.name.value == "tall") {
            storey = TileEntry::storey(&value)
                .ok_or_else(|| refusal(value.span, TileEntry::TALL_EXPECTED, None))?;
        }
        self.usage.note_tile_properties(&properties);
        let frame = |frame: &Element| {
            let value = frame.whole("tileid")?.ok_or_else(|| frame.lacks("tileid"))?;
            let duration = frame.whole("duration")?.ok_or_else(|| frame.lacks("duration"))?;
            Ok((Spanned { value, span: frame.span }, duration))
        };
        let frames = element.all("animation").flat_map(|animation| animation.all("frame"));
        let corner = [element.whole("x")?.unwrap_or(0), element.whole("y")?.unwrap_or(0)];
        Ok(Tile {
            span: element.span,
            class: class(element),
            blocks,
            storey,
            image: image(path, element)?,
            crop: (corner, [element.whole("width")?, element.whole("height")?]),
            animation: frames.map(frame).collect::<Reading<_>>()?,
            properties,
            length: element.length,
        })
    }
}

/// Tiled 1.9 wrote `class`, and the versions before and after it write `type`.
pub fn class(element: &Element) -> Option<Spanned<String>> {
    element.filled("class").or_else(|| element.filled("type"))
}

pub fn image(path: &str, owner: &Element) -> Reading<Option<Image>> {
    let Some(element) = owner.child("image") else { return Ok(None) };
    if element.child("data").is_some() {
        let help = "save the picture as a file, and choose that in Tiled";
        return Err(refusal(element.span, "embedded pictures are not supported", Some(help)));
    }
    let Some(source) = element.filled("source") else { return Ok(None) };
    Ok(Some(Image {
        path: resolved(path, &source)?,
        transparent: element.filled("trans").map(|text| color(&text)).transpose()?,
        size: [element.whole("width")?, element.whole("height")?],
    }))
}

/// `blocks` is a bool, or a string such as `top` or `left, right`.
fn sides(written: &Spanned<Json>) -> Reading<u8> {
    let side = |name: &str| match (name, SIDES.iter().position(|side| *side == name)) {
        (_, Some(side)) => Ok(1 << side),
        ("true", _) => Ok(ALL_SIDES),
        ("false" | "", _) => Ok(0),
        _ => {
            let (message, help) =
                (format!("there is no side {}", quoted(name)), suggestion(name, SIDES));
            Err(refusal(written.span, message, help.as_deref()))
        }
    };
    match &written.value {
        Json::Boolean(blocks) => Ok(ALL_SIDES * u8::from(*blocks)),
        Json::Text(text) => {
            let mut names = text.split(|it: char| !it.is_alphanumeric());
            names.try_fold(0, |all, name| Ok(all | side(name)?))
        }
        Json::Array(items) => items.iter().try_fold(0, |all, item| Ok(all | sides(item)?)),
        other => {
            let message = format!("expected `true` or sides, found {}", other.described());
            let help = "make `blocks` a bool, or a string such as `top` or `left, right`";
            Err(refusal(written.span, message, Some(help)))
        }
    }
}
