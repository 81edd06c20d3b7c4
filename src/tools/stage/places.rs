//! Making, renaming and deleting scenes and locations, with the kinds and the tilemaps that are theirs alone.

use std::rc::Rc;

use serde_json::{Map, Value as Json, json};

use super::{Address, Entry, Layout};
use crate::base::words::quoted;
use crate::base::{Access, Region, SymbolKind};
use crate::content::format::GAME_FILE;
use crate::tools::diagram::Analysis;
use crate::tools::edit::{Edit, List, unused_name};
use crate::tools::rename::What;
use crate::world::{Property, Transform};

/// What a new scene or location takes from the one at an index of the same list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Template {
    Nothing,
    /// Its components, start values, markers and backdrops, and a blank tilemap with the same tileset.
    Setup(usize),
    /// A copy of everything, which can then be changed by itself.
    Copy(usize),
    /// Its kind, so that a change to either shows in both.
    Kind(usize),
}

impl Template {
    pub fn model(self) -> Option<usize> {
        match self {
            Self::Nothing => None,
            Self::Setup(at) | Self::Copy(at) | Self::Kind(at) => Some(at),
        }
    }
}

#[derive(Clone, Debug)]
pub struct NewPlace {
    pub name: String,
    /// Where it goes on the map. A scene has no such place.
    pub area: Option<Region>,
    pub template: Template,
}

fn object(json: &Json) -> Map<String, Json> {
    json.as_object().cloned().unwrap_or_default()
}

/// How often the game's files name something, other than to declare it.
fn uses(analysis: &Analysis, kind: SymbolKind, name: &str) -> usize {
    let symbol = kind.named(name);
    analysis
        .symbols
        .uses
        .iter()
        .filter(|it| it.symbol == symbol && it.access != Access::Declare)
        .count()
}

impl Layout {
    fn free(&self, section: &str, wanted: &str) -> String {
        unused_name(wanted, |name| self.json[section].get(name).is_some())
    }

    /// Like `wanted`, but no placement has it.
    pub fn free_place_name(&self, wanted: &str) -> String {
        unused_name(wanted, |name| self.check_place_name(name).is_err() && !name.is_empty())
    }

    fn check_place_name(&self, name: &str) -> Result<(), String> {
        let is_taken = self.catalog.placement_names.find(name).is_some()
            || self.places().any(|(_, entry)| entry.name.as_deref() == Some(name));
        match name {
            "" => Err("It needs a name".into()),
            _ if is_taken => Err(format!("Something is already called {}", quoted(name))),
            _ => Ok(()),
        }
    }

    /// The name of the tilemap that an entry or its kind gives.
    pub fn tilemap_of(&self, entry: &Entry) -> Option<&str> {
        let own = self.written(&entry.address)["transform"].get("tilemap");
        let own = own.filter(|_| matches!(entry.address, Address::Entry(..)));
        let name =
            own.unwrap_or(&self.json["objects"][&entry.kind]["transform"]["tilemap"]).as_str();
        name.filter(|name| self.json["tilemaps"].get(name).is_some())
    }

    fn blank_tilemap(&self, tileset: &str, area: Region) -> Result<Json, String> {
        let known = self.catalog.tilesets.get(tileset);
        let cell =
            known.ok_or_else(|| format!("The tileset {} has an error", quoted(tileset)))?.size;
        let [columns, rows] = [area.width / cell[0], area.height / cell[1]]
            .map(|count| (count.ceil() as usize).clamp(1, 1000));
        let has_dot = self.json["tilesets"][tileset]["legend"].get(".").is_some();
        let row = (if has_dot { " " } else { "." }).repeat(columns);
        Ok(json!({ "tileset": tileset, "rows": vec![row; rows] }))
    }

    /// The area of a game's first location.
    pub(super) fn first_area(&self) -> Region {
        let window = self.map_scene().map_or(self.catalog.screen.area(), |(_, window)| window);
        Region { x: 0.0, y: 0.0, ..window }
    }

    /// The first free area to the right of a location that is as large as that.
    pub fn room_beside(&self, location: usize) -> Region {
        let areas = self.location_areas();
        let mut area = areas.get(location).copied().unwrap_or_else(|| self.first_area());
        while let Some(other) = areas.iter().find(|other| other.overlaps(area)) {
            area.x = other.x + other.width;
        }
        area
    }

    /// Adds it at the end of its list.
    pub fn add_place(
        &self,
        NewPlace { name, area, template }: &NewPlace,
    ) -> Result<Vec<Edit>, String> {
        self.check_place_name(name)?;
        let list = if area.is_some() { List::Locations } else { List::Scenes };
        let model = template.model().and_then(|at| self.list(&list).get(at));
        let mut entry = model.map(|it| object(self.written(&it.address))).unwrap_or_default();
        let mut transform = object(entry.get("transform").unwrap_or(&Json::Null));
        let mut edits = Vec::new();
        if !matches!(template, Template::Kind(_)) {
            transform.shift_remove("tilemap");
            let kind = self.new_kind(name, model.map(|it| &**it), *template, *area, &mut edits)?;
            entry.insert("object".into(), kind.into());
        }
        entry.insert("name".into(), name.as_str().into());
        transform.extend(area.map(|it| ("position".into(), json!([it.x, it.y]))));
        entry.shift_remove("transform");
        entry.extend((!transform.is_empty()).then(|| ("transform".into(), transform.into())));

        // It is an error to have a map, and scenes of which none shows it.
        let [width, height] = self.catalog.screen.size;
        let window = self.map_scene().is_none().then(|| json!([0, 0, width, height]));
        if area.is_none() && self.json.get("map").is_some() {
            entry.extend(window.map(|window| ("window".into(), window)));
        } else if area.is_some() && !self.list(&List::Scenes).is_empty() {
            edits.extend(window.map(|window| List::Scenes.set(0, &["window"], window)));
        }
        edits.extend(list.append(&self.json, vec![entry.into()]));
        Ok(edits)
    }

    /// Declares the kind of a new place, and gives its name.
    fn new_kind(
        &self,
        name: &str,
        model: Option<&Entry>,
        template: Template,
        area: Option<Region>,
        edits: &mut Vec<Edit>,
    ) -> Result<String, String> {
        let mut kind = model.map(|it| object(&self.json["objects"][&it.kind])).unwrap_or_default();
        let mut transform = object(kind.get("transform").unwrap_or(&Json::Null));
        let (is_copy, screen) = (matches!(template, Template::Copy(_)), self.catalog.screen.area());
        kind.shift_remove("saved_as");
        if let Some(model) = model.filter(|_| !is_copy) {
            let all = self.list(&List::Contents(model.kind.clone())).iter();
            let is_backdrop = |entry: &&Rc<Entry>| {
                matches!(entry.address, Address::Entry(..))
                    && self.is_large(self.transform(entry, &[]).scaled_size([0.0; 2]))
            };
            let kept =
                Vec::from_iter(all.filter(is_backdrop).map(|it| self.written(&it.address).clone()));
            kind.shift_remove("contents");
            kind.extend((!kept.is_empty()).then(|| ("contents".into(), kept.into())));
        }
        // The names in a scene hold in the whole game.
        let contents =
            kind.get_mut("contents").and_then(Json::as_array_mut).filter(|_| area.is_none());
        for inner in contents.into_iter().flatten().filter_map(|it| it.get_mut("name")) {
            *inner = self
                .free_place_name(&format!("{name} {}", inner.as_str().unwrap_or_default()))
                .into();
        }
        transform.shift_remove("tilemap");
        if let Some(old) = model.and_then(|it| self.tilemap_of(it)) {
            let (tilemap, new) = (&self.json["tilemaps"][old], self.free("tilemaps", name));
            let own = match tilemap["tileset"].as_str() {
                _ if is_copy => Some(tilemap.clone()),
                Some(tileset) => Some(self.blank_tilemap(tileset, area.unwrap_or(screen))?),
                None => None,
            };
            transform.extend(own.is_some().then(|| ("tilemap".into(), new.as_str().into())));
            edits.extend(own.map(|own| Edit::set(GAME_FILE, &["tilemaps", &new], own)));
        }
        let is_odd = |it: &Region| [it.width, it.height] != [screen.width, screen.height];
        if let Some(area) = area.filter(|it| is_odd(it) && !transform.contains_key("tilemap")) {
            transform.insert("size".into(), json!([area.width, area.height]));
        }
        kind.shift_remove("transform");
        kind.extend((!transform.is_empty()).then(|| ("transform".into(), transform.into())));
        let name = self.free("objects", name);
        edits.push(Edit::set(GAME_FILE, &["objects", &name], Json::Object(kind)));
        Ok(name)
    }

    fn has_own_kind(&self, entry: &Entry, analysis: &Analysis) -> bool {
        self.has_kind(&entry.kind) && uses(analysis, SymbolKind::Kind, &entry.kind) == 1
    }

    /// The name of its tilemap, if nothing else shows that.
    pub fn own_tilemap(&self, entry: &Entry, analysis: &Analysis) -> Option<&str> {
        let is_on_entry = self.written(&entry.address)["transform"].get("tilemap").is_some();
        let name = self.tilemap_of(entry).filter(|it| uses(analysis, SymbolKind::Tilemap, it) <= 1);
        name.filter(|_| is_on_entry || self.has_own_kind(entry, analysis))
    }

    /// Gives a placement a blank tilemap that covers `area` or, with no tileset, a copy of the one that it
    /// shares. With no placement, it adds one to the top-level `scene`. Also gives the tilemap's name.
    pub fn add_tilemap(
        &self,
        entry: Option<&Entry>,
        tileset: Option<&str>,
        area: Region,
        analysis: &Analysis,
    ) -> Result<(Vec<Edit>, String), String> {
        let tilemap = match (tileset, entry.and_then(|it| self.tilemap_of(it))) {
            (Some(tileset), _) => self.blank_tilemap(tileset, area)?,
            (None, old) => self.json["tilemaps"][old.ok_or("It has no tilemap to copy")?].clone(),
        };
        let name = self.free("tilemaps", entry.map_or("Level", Entry::title));
        let mut edits = vec![Edit::set(GAME_FILE, &["tilemaps", &name], tilemap)];
        let on_kind = |kind: &str| {
            Edit::set(GAME_FILE, &["objects", kind, "transform", "tilemap"], json!(name))
        };
        match entry.map(|it| (it, &it.address)) {
            Some((entry, Address::Entry(list, at))) => {
                let is_on_entry =
                    self.written(&entry.address)["transform"].get("tilemap").is_some();
                edits.push(match is_on_entry || !self.has_own_kind(entry, analysis) {
                    true => list.set(*at, &["transform", "tilemap"], json!(name)),
                    false => on_kind(&entry.kind),
                });
            }
            Some((entry, _)) => edits.push(on_kind(&entry.kind)),
            None => {
                let kind = self.free("objects", &name);
                edits.push(on_kind(&kind));
                edits.push(Edit::set(
                    GAME_FILE,
                    &["objects", &kind, "transform", "depth"],
                    json!(-1),
                ));
                edits.extend(List::Always.append(&self.json, vec![json!({ "object": kind })]));
            }
        }
        Ok((edits, name))
    }

    /// Places the objects of the Tiled map that an entry shows, unless they are placed there already.
    pub fn place_tiled_objects(&self, entry: &Entry) -> Option<Vec<Edit>> {
        let file = self.json["tilemaps"][self.tilemap_of(entry)?].get("file")?;
        let (list, corner) = match &entry.address {
            Address::Entry(List::Scenes | List::Locations, _) => {
                (List::Contents(entry.kind.clone()), [0.0; 2])
            }
            Address::Entry(list, _) => (list.clone(), self.transform(entry, &[]).position),
            _ => return None,
        };
        let mut new = json!({ "file": file });
        if corner != [0.0; 2] {
            new["transform"] = json!({ "position": corner });
        }
        let is_placed = list.entries(&self.json).iter().any(|it| it["file"] == *file);
        (!is_placed).then(|| list.append(&self.json, vec![new]))
    }

    /// Names any placement, or with an empty name unnames it. A place takes along its kind and its tilemap,
    /// if those are its own and have its name.
    pub fn rename(
        &self,
        entry: &Entry,
        new: &str,
        analysis: &Analysis,
    ) -> Result<Vec<Edit>, String> {
        let Address::Entry(list, at) = &entry.address else { return Ok(Vec::new()) };
        let is_place = matches!(list, List::Scenes | List::Locations);
        if entry.name.as_deref() == Some(new) {
            return Ok(Vec::new());
        } else if is_place {
            self.check_place_name(new)?;
        }
        // A whole rename needs a game with no errors, but a name that nothing uses can do without one.
        let is_traced =
            |old: &&str| analysis.game.is_some() || uses(analysis, SymbolKind::Placement, old) > 0;
        let Some(old) = entry.name.as_deref().filter(is_traced).filter(|_| !new.is_empty()) else {
            return Ok(vec![list.set(*at, &["name"], (!new.is_empty()).then(|| new.into()))]);
        };
        let mut renamed = vec![What::Placement];
        if is_place
            && self.own_tilemap(entry, analysis) == Some(old)
            && self.free("tilemaps", new) == new
        {
            renamed.push(What::Tilemap);
        }
        if is_place
            && entry.kind == old
            && self.has_own_kind(entry, analysis)
            && !self.has_kind(new)
        {
            renamed.push(What::Object);
        }
        Ok(renamed.into_iter().map(|what| Edit::rename(what, None, old, new)).collect())
    }

    /// A location takes the player along, or else the game would go back to the player's at once.
    pub fn start_in(&self, list: &List, index: usize) -> Vec<Edit> {
        let (areas, mut edits) = (self.location_areas(), vec![list.make_first(index)]);
        let Some(new) = areas.get(index).filter(|_| *list == List::Locations) else { return edits };
        for entry in [List::Always, List::Map].iter().flat_map(|list| self.list(list)) {
            let Transform { player, position: [x, y], .. } = self.transform(entry, &[]);
            if let Address::Entry(list, at) = &entry.address
                && (player && !entry.follows.contains(&Property::Position) && !new.contains([x, y]))
                && let Some(old) = areas.iter().find(|area| area.contains([x, y]))
            {
                let same = [new.x + x - old.x, new.y + y - old.y];
                let position = if new.contains(same) { same } else { new.center().map(f64::floor) };
                edits.push(list.set(*at, &["transform", "position"], json!(position)));
            }
        }
        edits
    }

    /// Each goes with its kind and its tilemap, unless something else uses those.
    pub fn delete_places(&self, list: &List, indexes: &[usize], analysis: &Analysis) -> Vec<Edit> {
        let all = self.list(list).iter().enumerate().rev();
        let mut edits = Vec::new();
        for (at, entry) in all.filter(|(at, _)| indexes.contains(at)) {
            edits.push(list.set(at, &[], None));
            let tilemap = self.own_tilemap(entry, analysis).map(|name| ["tilemaps", name]);
            let kind = self.has_own_kind(entry, analysis).then_some(["objects", &entry.kind]);
            edits.extend(tilemap.iter().chain(&kind).map(|at| Edit::set(GAME_FILE, at, None)));
        }
        edits
    }
}
