//! A map, with its groups flattened into one list of layers.

use super::data::{self, Chunk};
use super::objects::Object;
use super::properties::color;
use super::tileset::{Image, Tilesets, image};
use super::xml::Element;
use super::{Reader, Reading, refusal};
use crate::base::tiles::{Bounds, LayerStyle};
use crate::base::vectors::{Vector, plus};
use crate::base::words::{quoted, shortened, suggestion};
use crate::base::{Color, Span};
use crate::content::format::{LONGEST_NAME, Spanned, check_length};

const MOST_LAYERS: usize = 1000;
const LARGEST_TILE: u32 = 4096;

#[derive(Debug)]
pub struct Map {
    pub span: Span,
    pub tile_size: Vector,
    /// What holds the cells of every layer.
    pub bounds: Bounds,
    /// Whether columns, and rows, are drawn from the last to the first.
    pub is_reversed: [bool; 2],
    pub parallax_origin: Vector,
    pub tilesets: Tilesets,
    /// From back to front, with each group before what is in it.
    pub layers: Vec<Layer>,
    pub(super) background: Option<Spanned<Color>>,
}

#[derive(Debug)]
pub struct Layer {
    pub span: Span,
    pub name: String,
    /// The index of its group.
    parent: Option<usize>,
    /// Whatever its groups are.
    is_visible: bool,
    /// Combined with those of its groups.
    pub style: LayerStyle,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Tiles(Vec<Chunk>),
    /// With whether it repeats across and down.
    Image(Option<Image>, [bool; 2]),
    Objects(Vec<Object>),
    Group,
}

impl Map {
    /// A layer, and then each group that it is in.
    fn lineage(&self, layer: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(layer), |&index| self.layers[index].parent)
    }

    /// Whether a layer is seen in the whole map, or else in the layer or group `within`.
    pub fn shows(&self, layer: usize, within: Option<usize>) -> bool {
        let end = |&index: &usize| Some(index) == within || !self.layers[index].is_visible;
        self.lineage(layer).find(end) == within
    }

    /// Its name after those of its groups, as in `Town/Roofs`.
    fn path(&self, layer: usize) -> String {
        let mut names = Vec::from_iter(self.lineage(layer).map(|it| &*self.layers[it].name));
        names.reverse();
        names.join("/")
    }

    /// Whether `path` is a layer's [`path`](Self::path), or else only the end of it.
    fn is_whole_path(&self, layer: usize, path: &str) -> Option<bool> {
        let Layer { name, parent, .. } = &self.layers[layer];
        match path.strip_suffix(name)? {
            "" => Some(parent.is_none()),
            rest => self.is_whole_path((*parent)?, rest.strip_suffix('/')?),
        }
    }

    /// The layer or group that has this name or path, and is not one of objects.
    pub fn layer_named(&self, name: &Spanned<String>) -> Reading<usize> {
        let all = 0..self.layers.len();
        let (of_objects, others): (Vec<_>, Vec<_>) =
            all.partition(|&index| matches!(self.layers[index].content, Content::Objects(_)));
        let matching = |is_whole: bool| {
            let is_match = |index: &usize| self.is_whole_path(*index, name) == Some(is_whole);
            Vec::from_iter(others.iter().copied().filter(is_match))
        };
        let found =
            Some(matching(true)).filter(|it| !it.is_empty()).unwrap_or_else(|| matching(false));
        let (message, help) = match found[..] {
            [layer] => return Ok(layer),
            [] if of_objects.iter().any(|&it| self.is_whole_path(it, name).is_some()) => (
                format!("{} is a layer of objects, and has no tiles", quoted(name)),
                Some("a placement `{ \"file\": … }` places a map's objects".into()),
            ),
            [] => (
                format!("there is no layer {}", quoted(name)),
                suggestion(name, others.iter().map(|&index| &*self.layers[index].name)),
            ),
            [one, other, ..] => (
                format!("several layers are named {}", quoted(name)),
                Some(match [one, other].map(|layer| quoted(&self.path(layer))) {
                    [one, other] if one != other => format!("write {one} or {other}"),
                    _ => "rename one of them in Tiled".into(),
                }),
            ),
        };
        Err(refusal(name.span, message, help.as_deref()))
    }

    pub fn objects(&self) -> impl Iterator<Item = (usize, &Object)> {
        self.layers.iter().enumerate().flat_map(|(index, layer)| {
            let objects = if let Content::Objects(all) = &layer.content { &all[..] } else { &[] };
            objects.iter().map(move |object| (index, object))
        })
    }
}

impl Layer {
    pub fn chunks(&self) -> &[Chunk] {
        if let Content::Tiles(chunks) = &self.content { chunks } else { &[] }
    }
}

impl Reader<'_> {
    pub(super) fn map(&mut self, path: &str, element: &Element) -> Reading<Map> {
        const ORDERS: [&str; 4] = ["right-down", "left-down", "right-up", "left-up"];
        if let Some(other) = element.get("orientation").filter(|it| it.value != "orthogonal") {
            let message = format!("{} maps are not supported", quoted(&other));
            let help = "make a map whose orientation is Orthogonal, in Tiled's Map Properties";
            return Err(refusal(other.span, message, Some(help)));
        }
        self.pass_over_properties(element)?;
        let side = |name| element.size(name, LARGEST_TILE).map(f64::from);
        let order = element.choice("renderorder", &ORDERS)?.unwrap_or(0);
        let background =
            |text: Spanned<String>| color(&text).map(|value| Spanned { value, span: text.span });
        let is_infinite = element.flag("infinite")?.unwrap_or(false);
        let mut map = Map {
            span: element.span,
            tile_size: [side("tilewidth")?, side("tileheight")?],
            bounds: Bounds { first: [0; 2], size: [0; 2] },
            is_reversed: [order % 2 == 1, order >= 2],
            parallax_origin: element.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
            tilesets: self.tilesets_of(path, element)?,
            layers: Vec::new(),
            background: element.filled("backgroundcolor").map(background).transpose()?,
        };
        self.layers(path, element, None, is_infinite, &mut map)?;
        let chunks = map.layers.iter().flat_map(Layer::chunks).map(|chunk| chunk.bounds);
        map.bounds = match chunks.reduce(Bounds::union) {
            Some(painted) if is_infinite => painted,
            Some(painted) => painted.union(data::bounds(element)?),
            None if is_infinite => data::bounds(element).unwrap_or(map.bounds),
            None => data::bounds(element)?,
        };
        Ok(map)
    }

    /// Adds the layers in a map or a group.
    fn layers(
        &mut self,
        path: &str,
        owner: &Element,
        parent: Option<usize>,
        is_infinite: bool,
        map: &mut Map,
    ) -> Reading<()> {
        for element in &owner.children {
            let content = match element.name() {
                "layer" => Content::Tiles(data::chunks(element, is_infinite, &mut self.cells)?),
                "imagelayer" => {
                    let repeats = [element.flag("repeatx")?, element.flag("repeaty")?];
                    Content::Image(image(path, element)?, repeats.map(|it| it == Some(true)))
                }
                "objectgroup" => {
                    let objects =
                        element.all("object").map(|it| self.object(path, it, &map.tilesets));
                    Content::Objects(objects.collect::<Reading<_>>()?)
                }
                "group" => Content::Group,
                "tileset" | "properties" | "editorsettings" => continue,
                other => {
                    let message = format!("{} is not used", quoted(other));
                    self.pass_over(
                        element.span,
                        message,
                        "it may be from a later version of Tiled",
                    );
                    continue;
                }
            };
            if map.layers.len() == MOST_LAYERS {
                return Err(refusal(element.span, "a map has at most 1,000 layers", None));
            }
            self.pass_over_properties(element)?;
            if let Some(mode) = element.filled("mode").filter(|mode| mode.value != "normal") {
                let message = format!("the blend mode {} is not used", quoted(&mode));
                self.pass_over(mode.span, message, "the layer is drawn in the normal mode");
            }
            let outer = parent.map_or(LayerStyle::default(), |index| map.layers[index].style);
            let index = map.layers.len();
            map.layers.push(Layer {
                span: element.span,
                name: self.name(element),
                parent,
                is_visible: element.flag("visible")?.unwrap_or(true),
                style: style(element, outer)?,
                content,
            });
            if element.name() == "group" {
                self.layers(path, element, Some(index), is_infinite, map)?;
            }
        }
        Ok(())
    }

    /// The name of a layer or a tileset.
    pub(super) fn name(&mut self, element: &Element) -> String {
        let Some(name) = element.get("name") else { return String::new() };
        check_length(&name, name.span, self.diagnostics);
        shortened(&name, LONGEST_NAME).into()
    }
}

fn style(element: &Element, outer: LayerStyle) -> Reading<LayerStyle> {
    // Image layers had `x` and `y` before there were offsets.
    let is_old = element.name() == "imagelayer" && element.get("offsetx").is_none();
    let old_offset = if is_old { element.pair(["x", "y"], 0.0)? } else { [0.0; 2] };
    let parallax = element.pair(["parallaxx", "parallaxy"], 1.0)?;
    let tint = element.filled("tintcolor").map_or(Ok(Color::WHITE), |text| color(&text))?;
    Ok(LayerStyle {
        offset: plus(outer.offset, plus(old_offset, element.pair(["offsetx", "offsety"], 0.0)?)),
        parallax: [0, 1].map(|axis| outer.parallax[axis] * parallax[axis]),
        tint: outer.tint.tinted(tint),
        opacity: outer.opacity * element.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0),
    })
}
