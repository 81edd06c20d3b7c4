//! Every placement of a game, each with where it is written.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::Subject;
use crate::base::vectors::Vector;
use crate::base::{Diagnostics, FileId, Region, Shared, Sources, Value};
use crate::content::format::json::{Item, entries};
use crate::content::format::{
    self, FORMAT, GAME_FILE, GameFile, Named, Spanned, parse_json, read_file, tiled,
};
use crate::lang::check::typed_literal;
use crate::tools::diagram::Analysis;
use crate::tools::edit::{List, Workspace};
use crate::world::{Catalog, Property, Transform};

/// Where something on a stage is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Address {
    Entry(List, usize),
    /// One of the objects of the Tiled map that an entry names.
    Tiled(List, usize, usize),
    /// A kind, and the name of one of its `markers`.
    Marker(String, String),
    Kind(String),
}

#[derive(Debug)]
pub struct Entry {
    pub address: Address,
    pub kind: String,
    pub name: Option<String>,
    /// The properties that it gives a value, in order of name.
    pub(super) values: Vec<(Property, Value)>,
    /// The properties that follow an expression, whether its own or its kind's.
    pub(super) follows: Vec<Property>,
    /// How many objects the entries before it in its list make.
    pub(super) offset: usize,
}

pub struct Layout {
    pub catalog: Arc<Catalog>,
    /// What `game.json` holds.
    pub json: Arc<Json>,
    lists: BTreeMap<List, Vec<Rc<Entry>>>,
}

impl Entry {
    pub(super) fn bare(address: Address, kind: &str) -> Self {
        let (name, values, follows, offset) = Default::default();
        Self { address, kind: kind.into(), name, values, follows, offset }
    }

    /// Its name, or else its kind's.
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.kind)
    }

    pub(super) fn value(&self, property: Property) -> Option<&Value> {
        self.values.iter().find(|(own, _)| *own == property).map(|(_, value)| value)
    }

    /// Fills in what its `transform` says. A wrong value counts as none.
    pub(super) fn read(
        mut self,
        transform: Option<&Named<Spanned<format::Json>>>,
        catalog: &Catalog,
    ) -> Self {
        let inherited = catalog.kinds.get(&self.kind).into_iter().flat_map(|kind| &kind.follows);
        self.follows = inherited.map(|(property, _)| *property).collect();
        for (name, json) in transform.into_iter().flat_map(Named::sorted) {
            let Some(property) = Property::named(name) else { continue };
            self.follows.retain(|followed| *followed != property);
            if json.as_object().is_some() {
                self.follows.push(property);
                continue;
            }
            let mut diagnostics = Diagnostics::default();
            let value = typed_literal(json, &property.ty(), catalog, &mut diagnostics);
            self.values.extend((!diagnostics.has_errors()).then_some((property, value)));
        }
        self
    }
}

impl Layout {
    /// `analysis` is of the workspace's files as they are. Gives nothing if `game.json` is not JSON.
    pub fn read(workspace: &Workspace, analysis: &Analysis) -> Option<Self> {
        let (json, catalog) = (workspace.json(GAME_FILE)?, analysis.catalog.clone());
        let root = parse_json(analysis.sources.text_at(GAME_FILE)?, FileId(0))?;
        let mut layout = Self { catalog, json, lists: BTreeMap::new() };
        let kinds = entries(&layout.json["objects"]).map(|(kind, _)| List::Contents(kind.clone()));
        let fixed = [List::Always, List::Scenes, List::Locations, List::Map];
        let read = |list: List| {
            let written = Item::new(&root).find(&list.keys()).filter(|it| it.is_array())?;
            Some((list.clone(), layout.read_list(&list, written, workspace)))
        };
        layout.lists = kinds.chain(fixed).filter_map(read).collect();
        Some(layout)
    }

    fn read_list(&self, list: &List, written: Item, workspace: &Workspace) -> Vec<Rc<Entry>> {
        let mut all = Vec::new();
        let is_of_places = matches!(list, List::Scenes | List::Locations);
        for (index, (item, json)) in written.children().zip(list.entries(&self.json)).enumerate() {
            if json.get("file").is_some() && !is_of_places {
                for (at, object) in self.tiled_objects(json, workspace).iter().enumerate() {
                    let entry =
                        Entry::bare(Address::Tiled(list.clone(), index, at), &object.object);
                    let name = object.name.as_ref().map(|name| name.value.clone());
                    all.push(
                        Entry { name, ..entry }.read(Some(&object.transform.0), &self.catalog),
                    );
                }
                continue;
            }
            let kind = json["object"].as_str().unwrap_or_default();
            let entry = Entry::bare(Address::Entry(list.clone(), index), kind);
            let transform = item.json.get("transform").and_then(|it| it.as_object());
            let name = json["name"].as_str().map(String::from);
            all.push(Entry { name, ..entry }.read(transform, &self.catalog));
        }
        let mut made = 0usize;
        for entry in &mut all {
            entry.offset = made;
            made = made.saturating_add(self.family_size(&entry.kind));
        }
        all.into_iter().map(Rc::new).collect()
    }

    /// Reads a game that has only this entry, since the reader does not say which entry an object is from.
    fn tiled_objects(&self, entry: &Json, workspace: &Workspace) -> Vec<format::PlacementEntry> {
        let origins = self.catalog.kinds.iter().map(|(id, kind)| {
            let origin = kind.transform.anchoring().origin;
            (self.catalog.kinds.name(id).to_string(), json!({ "transform": { "origin": origin } }))
        });
        let objects = Json::from_iter(origins);
        let text = json!({ "format": FORMAT, "name": "Map", "objects": objects, "scene": [entry] });
        let (mut sources, mut unheard) = (Sources::default(), Diagnostics::default());
        let game = read_file(GAME_FILE.into(), Ok(text.to_string()), &mut sources, &mut unheard);
        game.map_or_else(Vec::new, |mut game: GameFile| {
            tiled::read_maps(&mut game, &workspace.draft(), &mut sources, &mut unheard);
            game.scene
        })
    }

    pub fn list(&self, list: &List) -> &[Rc<Entry>] {
        self.lists.get(list).map_or(&[], Vec::as_slice)
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        self.json["objects"][kind].is_object()
    }

    /// How many objects are made for one of this kind, with itself.
    pub(super) fn family_size(&self, kind: &str) -> usize {
        let descendants = self.catalog.kinds.get(kind).map_or(0, |kind| kind.descendants);
        (descendants as usize).saturating_add(1)
    }

    /// The JSON of an entry, or of the one that names a Tiled object's map.
    pub fn written(&self, address: &Address) -> &Json {
        match address {
            Address::Entry(list, index) | Address::Tiled(list, index, _) => {
                list.entries(&self.json).get(*index).unwrap_or(&Json::Null)
            }
            Address::Marker(kind, name) => &self.json["objects"][kind]["markers"][name],
            Address::Kind(kind) => &self.json["objects"][kind],
        }
    }

    /// Its kind's transform with its own values on top, and then these others.
    pub(super) fn transform(&self, entry: &Entry, changed: &[(Property, Value)]) -> Transform {
        let kind = self.catalog.kinds.get(&entry.kind);
        let mut transform = kind.map_or_else(Transform::default, |it| (*it.transform).clone());
        for (property, value) in entry.values.iter().chain(changed) {
            // The checker has reported a value that is refused.
            _ = self.catalog.set_property(&mut transform, *property, value.clone());
        }
        transform
    }

    /// What its kind gives it.
    pub(super) fn inherited(&self, entry: &Entry) -> Shared<Transform> {
        self.catalog.kinds.get(&entry.kind).map(|it| it.transform.clone()).unwrap_or_default()
    }

    /// Whether something of this size covers half the screen.
    pub(super) fn is_large(&self, [width, height]: Vector) -> bool {
        let screen = self.catalog.screen.area();
        width * height >= screen.width * screen.height / 2.0
    }

    pub fn location_areas(&self) -> Vec<Region> {
        let area =
            |entry: &Rc<Entry>| self.transform(entry, &[]).location_area(self.catalog.screen);
        self.list(&List::Locations).iter().map(area).collect()
    }

    pub(super) fn window_of(&self, scene: usize) -> Option<Region> {
        let window = &List::Scenes.entries(&self.json).get(scene)?["window"];
        let [x, y, width, height] = serde_json::from_value(window.clone()).ok()?;
        Some(Region { x, y, width, height })
    }

    /// The first scene that shows the map, with its window.
    pub(super) fn map_scene(&self) -> Option<(usize, Region)> {
        (0..self.list(&List::Scenes).len()).find_map(|at| Some((at, self.window_of(at)?)))
    }

    pub(super) fn markers(&self, kind: &str) -> impl Iterator<Item = (&String, Vector)> {
        let markers = entries(&self.json["objects"][kind]["markers"]);
        markers.filter_map(|(name, at)| Some((name, serde_json::from_value(at.clone()).ok()?)))
    }

    /// The scenes and the locations, each with its entry.
    pub fn places(&self) -> impl Iterator<Item = (Subject, &Rc<Entry>)> {
        let scenes = (0..).map(Subject::Scene).zip(self.list(&List::Scenes));
        scenes.chain((0..).map(Subject::Location).zip(self.list(&List::Locations)))
    }

    /// The first scene or location of this kind, or else the kind by itself.
    pub fn subject_for(&self, kind: &str) -> Subject {
        let place = self.places().find(|(_, entry)| entry.kind == kind);
        place.map_or_else(|| Subject::Kind(kind.into()), |(subject, _)| subject)
    }

    /// Where the game starts.
    pub fn first_subject(&self) -> Subject {
        self.places().next().map_or(Subject::Always, |(subject, _)| subject)
    }

    pub fn has(&self, subject: &Subject) -> bool {
        match subject {
            Subject::Always | Subject::Map => true,
            Subject::Kind(kind) => self.has_kind(kind),
            _ => self.places().any(|(place, _)| place == *subject),
        }
    }
}
