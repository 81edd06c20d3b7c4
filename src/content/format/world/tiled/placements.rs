//! Replaces each placement that names a map by placements of that map's objects.

use rustc_hash::{FxHashMap, FxHashSet};

use super::objects::{Object, Shape};
use super::{Map, Reader, Reading, refusal, reported};
use crate::base::Span;
use crate::base::vectors::{Vector, plus, rotated};
use crate::content::format::{Json, Named, ObjectEntry, PlacementEntry, Spanned, TransformEntry};

/// By kind, for those that have an `origin`.
type Origins = FxHashMap<String, Vector>;

pub(super) fn origins(kinds: &Named<ObjectEntry>) -> Origins {
    let mut origins = Origins::default();
    for (name, kind) in kinds.iter() {
        if let Some(origin) = kind.transform.0.get("origin").and_then(|it| pair(it)) {
            origins.insert(name.value.clone(), origin);
        }
    }
    origins
}

fn pair(json: &Json) -> Option<Vector> {
    let Json::Array(items) = json else { return None };
    let [Spanned { value: Json::Number(x), .. }, Spanned { value: Json::Number(y), .. }] =
        items[..]
    else {
        return None;
    };
    Some([x, y])
}

impl Reader<'_> {
    pub(super) fn expand(&mut self, list: &mut Vec<PlacementEntry>, origins: &Origins) {
        if list.iter().all(|entry| entry.file.is_none()) {
            return;
        }
        for entry in std::mem::take(list) {
            let Some(file) = &entry.file else {
                list.push(entry);
                continue;
            };
            let corner = reported(corner(&entry, file.span), self.diagnostics).unwrap_or_default();
            if let Some(map) = self.map_named(file) {
                let placements = self.placements(&map, corner, origins);
                list.extend(reported(placements, self.diagnostics).unwrap_or_default());
            }
        }
    }

    fn placements(
        &mut self,
        map: &Map,
        corner: Vector,
        origins: &Origins,
    ) -> Reading<Vec<PlacementEntry>> {
        for (_, object) in map.objects() {
            let of_tile = object.tile().map_or(0, |tile| tile.length.into());
            self.objects_placed.take(object.length + of_tile, object.span)?;
        }
        self.note_placed(map);
        let placed = Vec::from_iter(
            map.objects().filter_map(|(layer, object)| Some((layer, object, object.class()?))),
        );
        let (mut indexes, mut bearers) = (FxHashMap::default(), FxHashMap::default());
        for (index, (_, object, _)) in (0..).zip(&placed) {
            indexes.extend(object.id.map(|id| (id, index)));
            *bearers.entry(object.name.as_ref().map(|name| name.span)).or_insert(0) += 1;
        }
        let mut placements = Vec::new();
        for (index, &(layer, object, class)) in (0..).zip(&placed) {
            let of_tile = object.tile().into_iter().flat_map(|tile| &tile.properties);
            let mut properties = Vec::from_iter(of_tile.chain(&object.properties).rev());
            let mut seen = FxHashSet::default();
            properties.retain(|property| seen.insert(property.name.as_str()));
            let (mut instance, mut links) = (Vec::new(), Vec::new());
            for property in properties.into_iter().rev() {
                if let Some(id) = property.link {
                    let other: &isize = indexes.get(&id).ok_or_else(|| {
                        let message = format!("no object that has a class has the ID {id}");
                        refusal(property.value.span, message, None)
                    })?;
                    links.push((property.name.clone(), other - index));
                }
                instance.push((property.name.clone(), property.value.clone()));
            }
            placements.push(PlacementEntry {
                object: class.clone(),
                file: None,
                // A template's name is not that of any one of several objects.
                name: object.name.clone().filter(|name| bearers[&Some(name.span)] == 1),
                window: None,
                instance: Named(instance),
                transform: transform(object, map, layer, corner, origins.get(class.as_str())),
                links,
            });
        }
        Ok(placements)
    }
}

/// Where the map's corner is: the `position` in its `transform`, which is all else that the entry may have.
fn corner(entry: &PlacementEntry, file: Span) -> Reading<Vector> {
    let is_bare = entry.object.is_empty()
        && entry.name.is_none()
        && entry.window.is_none()
        && entry.instance.0.is_empty();
    match &entry.transform.0.0[..] {
        [] if is_bare => return Ok([0.0; 2]),
        [(key, value)] if is_bare && key.value == "position" => {
            if let Some(position) = pair(value) {
                return Ok(position);
            }
        }
        _ => {}
    }
    let message = "a placement with a `file` has no other key, except a `position` in `transform`";
    Err(refusal(file, message, Some("each object's class, name and properties are set in Tiled")))
}

/// Only what differs from a plain object, so that the rest is left to its kind.
fn transform(
    object: &Object,
    map: &Map,
    layer: usize,
    corner: Vector,
    origin: Option<&Vector>,
) -> TransformEntry {
    let (style, (middle, size)) = (map.layers[layer].style, object.area());
    let spanned = |value| Spanned { value, span: object.span };
    let vector = |vector: Vector| Json::Array(vector.map(Json::Number).map(spanned).into());
    let mirrors =
        if let Shape::Tile(_, _, flips) = object.shape { flips.mirrors() } else { [false; 2] };
    let scale = mirrors.map(|is_mirrored| if is_mirrored { -1.0 } else { 1.0 });
    // Whatever its origin, it covers what it does in Tiled.
    let position = origin.map_or(middle, |origin| {
        let from_middle = [0, 1].map(|axis| (origin[axis] - 0.5) * size[axis] * scale[axis]);
        plus(middle, rotated(from_middle, object.rotation))
    });
    let properties = [
        ("position", true, vector(plus(plus(corner, style.offset), position))),
        ("size", size != [0.0; 2], vector(size)),
        ("rotation", object.rotation != 0.0, Json::Number(object.rotation)),
        ("scale", mirrors != [false; 2], vector(scale)),
        ("visible", object.is_hidden || !map.shows(layer, None), Json::Boolean(false)),
        ("opacity", style.opacity != 1.0, Json::Number(style.opacity)),
    ];
    let entry = |(key, _, json): (&str, _, _)| {
        (Spanned { value: key.into(), span: object.span }, spanned(json))
    };
    TransformEntry(Named(properties.into_iter().filter(|it| it.1).map(entry).collect()))
}
