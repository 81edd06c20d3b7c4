//! The objects of a map, each with what it inherits from its template.

use std::sync::Arc;

use super::properties::{Property, properties};
use super::tileset::{Tile, Tileset, Tilesets, class, resolve_gid};
use super::xml::{Element, number};
use super::{Quota, Reader, Reading, refusal};
use crate::base::Span;
use crate::base::tiles::Flips;
use crate::base::vectors::{Vector, minus, plus, rotated, times};
use crate::content::format::Spanned;

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub span: Span,
    pub(super) id: Option<u32>,
    pub(super) name: Option<Spanned<String>>,
    pub(super) class: Option<Spanned<String>>,
    /// The point that it turns about, in its layer.
    position: Vector,
    size: [Option<f64>; 2],
    pub(super) rotation: f64,
    pub(super) is_hidden: bool,
    pub(super) shape: Shape,
    /// A later one replaces an earlier one of its name.
    pub(super) properties: Vec<Property>,
    /// The bytes of its XML and its template's.
    pub(super) length: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Shape {
    /// A rectangle, an ellipse or a point.
    #[default]
    Plain,
    Text,
    /// A polygon or a line, by the corners of the box round it.
    Outline([Vector; 2]),
    Tile(Arc<Tileset>, u32, Flips),
}

/// The limits on objects. A template's XML counts for each object that has it.
pub(super) struct Room {
    objects: Quota,
    bytes: Quota,
}

impl Room {
    pub fn new() -> Self {
        Self {
            objects: Quota::new(500_000, "objects"),
            bytes: Quota::new(64 << 20, "bytes of XML in their objects"),
        }
    }

    pub fn take(&mut self, length: u64, span: Span) -> Reading<()> {
        self.objects.take(1, span)?;
        self.bytes.take(length, span)
    }
}

impl Object {
    pub(super) fn tile(&self) -> Option<&Tile> {
        let Shape::Tile(tileset, id, _) = &self.shape else { return None };
        tileset.tiles.get(id)
    }

    /// Its own, or else its tile's.
    pub(super) fn class(&self) -> Option<&Spanned<String>> {
        self.class.as_ref().or_else(|| self.tile()?.class.as_ref())
    }

    /// Its middle in its layer, and its size.
    pub(super) fn area(&self) -> (Vector, Vector) {
        let mut size = self.size.map(|side| side.unwrap_or(0.0));
        let middle = match &self.shape {
            Shape::Plain | Shape::Text => times(size, 0.5),
            &Shape::Outline([least, most]) => {
                size = minus(most, least);
                times(plus(least, most), 0.5)
            }
            Shape::Tile(tileset, ..) => [0, 1].map(|axis| {
                let own = |tile: &Tile| tile.crop.1[axis].or(tile.image.as_ref()?.size[axis]);
                let natural = self.tile().and_then(own).unwrap_or(tileset.tile_size[axis]);
                let natural = f64::from(natural.max(1));
                if size[axis] == 0.0 {
                    size[axis] = natural;
                }
                size[axis] * (0.5 - tileset.alignment[axis] + tileset.offset[axis] / natural)
            }),
        };
        (plus(self.position, rotated(middle, self.rotation)), size)
    }
}

impl Reader<'_> {
    pub(super) fn object(
        &mut self,
        path: &str,
        element: &Element,
        tilesets: &Tilesets,
    ) -> Reading<Object> {
        let mut load =
            |file| self.load(path, &file, "template", |it| &mut it.templates, Self::template);
        let template = element.filled("template").map(&mut load).transpose()?.unwrap_or_default();
        self.objects_read.take(template.length + u64::from(element.length), element.span)?;
        on_top_of(Object::clone(&template), element, tilesets)
    }

    fn template(&mut self, path: &str, element: &Element) -> Reading<Object> {
        let object = element.child("object").ok_or_else(|| element.lacks("object"))?;
        on_top_of(Object::default(), object, &self.tilesets_of(path, element)?)
    }
}

fn on_top_of(mut template: Object, element: &Element, tilesets: &Tilesets) -> Reading<Object> {
    template.properties.extend(properties(element)?);
    Ok(Object {
        span: element.span,
        id: element.whole("id")?,
        name: element.get("name").or(template.name).filter(|name| !name.is_empty()),
        class: class(element).or(template.class),
        position: element.pair(["x", "y"], 0.0)?,
        size: [
            element.number("width")?.or(template.size[0]),
            element.number("height")?.or(template.size[1]),
        ],
        rotation: element.number("rotation")?.unwrap_or(template.rotation),
        is_hidden: element.flag("visible")?.map_or(template.is_hidden, |is_visible| !is_visible),
        shape: shape(element, tilesets)?.unwrap_or(template.shape),
        properties: template.properties,
        length: template.length + u64::from(element.length),
    })
}

fn shape(element: &Element, tilesets: &Tilesets) -> Reading<Option<Shape>> {
    let unknown = |gid| refusal(element.span, format!("no tileset has the tile {gid}"), None);
    let tile = resolve_gid(element.whole("gid")?.unwrap_or(0), tilesets).map_err(unknown)?;
    if let Some((tileset, id, flips)) = tile {
        return Ok(Some(Shape::Tile(Arc::clone(&tilesets[tileset].1), id, flips)));
    }
    let Some(outline) = element.child("polygon").or(element.child("polyline")) else {
        return Ok(element.child("text").map(|_| Shape::Text));
    };
    let (points, mut corners) = (outline.required("points")?, None);
    for (x, y) in points.split_whitespace().map(|it| it.split_once(',').unwrap_or((it, ""))) {
        let [x, y] = [x, y].map(|text| number(&Spanned { value: text.into(), span: points.span }));
        let (x, y) = (x?, y?);
        let [least, most]: [Vector; 2] = corners.unwrap_or([[x, y]; 2]);
        corners = Some([[x.min(least[0]), y.min(least[1])], [x.max(most[0]), y.max(most[1])]]);
    }
    Ok(corners.map(Shape::Outline))
}
