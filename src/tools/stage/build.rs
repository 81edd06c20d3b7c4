//! Gathers what a stage shows.

use std::rc::Rc;

use super::{Address, Entry, Item, Layout, Outline, Role, Stage, Subject};
use crate::base::vectors::{Vector, minus};
use crate::base::{Id, ObjectId, PlacementId, Region, Value};
use crate::game::Game;
use crate::tools::edit::List;
use crate::world::{Property, World};

/// Kinds that contain many of each other could otherwise make more children than there is memory for.
const MOST_ITEMS: usize = 200_000;

/// What the entries of one list have in common.
#[derive(Clone)]
struct Origin {
    role: Role,
    container: Option<usize>,
    within: Option<usize>,
    /// What goes before their names. With none, they have no names in the game at large.
    prefix: Option<String>,
    /// The number of the first among the game's placements.
    first: Option<usize>,
}

impl Origin {
    fn top(role: Role, first: Option<usize>) -> Self {
        Self { role, container: None, within: None, prefix: Some(String::new()), first }
    }
}

impl Stage {
    /// `game` gives the values of the properties that follow an expression. It may be an older version.
    pub fn new(layout: Rc<Layout>, subject: Subject, game: Option<&Game>) -> Self {
        let world = Rc::new(World::new(layout.catalog.clone(), 0));
        let (items, screen, window, back_to_front, parents_first) = Default::default();
        let mut stage =
            Self { layout, subject, items, screen, window, world, back_to_front, parents_first };
        match stage.subject.clone() {
            Subject::Kind(kind) => stage.gather_kind(&kind),
            Subject::Map => stage.gather_map(),
            _ => stage.gather_screen(),
        }
        game.into_iter().for_each(|game| stage.evaluate(game));
        stage.attach();
        stage.lay(&[]);
        stage
    }

    /// The same with one more object, at the end of a list. Also gives its item.
    pub fn with_new(&self, list: &List, kind: &str) -> (Self, usize) {
        let address = Address::Entry(list.clone(), list.entries(&self.layout.json).len());
        let entry = Entry::bare(address, kind).read(None, &self.layout.catalog);
        let mut stage = self.clone();
        stage.add(&Rc::new(entry), &self.origin_of(list));
        stage.attach();
        stage.lay(&[]);
        (stage, self.items.len())
    }

    fn origin_of(&self, list: &List) -> Origin {
        let subject = self.items.iter().position(|item| item.role == Role::Subject);
        let top = Origin::top(Role::Object, None);
        match (list, &self.subject) {
            (List::Contents(_), Subject::Kind(_)) => Origin { container: subject, ..top },
            (List::Contents(_), Subject::Location(_)) => Origin { within: subject, ..top },
            _ => top,
        }
    }

    fn gather_kind(&mut self, kind: &str) {
        let entry = Entry::bare(Address::Kind(kind.into()), kind);
        let entry = Entry { values: vec![(Property::Position, Value::Vector([0.0; 2]))], ..entry };
        self.push(&Rc::new(entry), &Origin::top(Role::Subject, None));
        let list = List::Contents(kind.into());
        self.add_list(&list, &self.origin_of(&list));
        self.add_markers(0);
    }

    fn gather_map(&mut self) {
        let count = self.layout.list(&List::Locations).len();
        (0..count).for_each(|at| self.add_place(&List::Locations, at, Role::Object));
        self.add_map_contents(Role::Object, |_| true);
    }

    /// What is in play with a scene or a location, or else as the game starts.
    fn gather_screen(&mut self) {
        let (layout, subject) = (self.layout.clone(), self.subject.clone());
        let (screen, areas) = (layout.catalog.screen.area(), layout.location_areas());
        let has_scenes = !layout.list(&List::Scenes).is_empty();
        let (window, location) = match subject {
            Subject::Scene(at) => (layout.window_of(at), 0),
            Subject::Location(at) => (Some(layout.map_scene().map_or(screen, |it| it.1)), at),
            _ => ((!has_scenes).then_some(screen), 0),
        };
        let shown = window.zip(areas.get(location).copied());
        let [x, y] = shown.map_or([0.0; 2], |(window, area)| screen_corner(window, area));
        self.screen = Some(Region { x, y, ..screen });
        self.window = window.filter(|it| *it != screen);
        self.window.iter_mut().for_each(|it| (it.x, it.y) = (it.x + x, it.y + y));

        self.add_list(&List::Always, &Origin::top(Role::Object, Some(0)));
        if let Subject::Scene(at) = subject {
            self.add_place(&List::Scenes, at, Role::Subject);
        }
        let Some((_, own)) = shown else { return };
        let is_open = subject == Subject::Location(location);
        let surroundings = Region::around(own.center(), [own.width + 2.0, own.height + 2.0]);
        for (at, area) in areas.iter().enumerate() {
            match (at == location, is_open) {
                (true, true) => self.add_place(&List::Locations, at, Role::Subject),
                (true, false) => self.add_place(&List::Locations, at, Role::Scenery),
                (false, true) if area.overlaps(surroundings) && !area.overlaps(own) => {
                    self.add_place(&List::Locations, at, Role::Scenery)
                }
                _ => {}
            }
        }
        let is_here = |point| own.contains(point) || !areas.iter().any(|it| it.contains(point));
        self.add_map_contents(if is_open { Role::Object } else { Role::Scenery }, is_here);
    }

    fn add_place(&mut self, list: &List, index: usize, role: Role) {
        let (layout, is_location) = (self.layout.clone(), *list == List::Locations);
        let Some(entry) = layout.list(list).get(index) else { return };
        let ids = if is_location { &layout.catalog.locations } else { &layout.catalog.scenes };
        let placed = ids.get(index).map(|id| id.index());
        let place = self.push(entry, &Origin::top(role, None));
        self.items[place].placed = placed;
        let role_inside = if role == Role::Subject { Role::Object } else { Role::Scenery };
        let mut origin = Origin::top(role_inside, placed.map(|it| it + 1));
        if is_location {
            origin.within = Some(place);
            origin.prefix = entry.name.as_ref().map(|name| format!("{name}/"));
        }
        self.add_list(&List::Contents(entry.kind.clone()), &origin);
        if role == Role::Subject {
            self.add_markers(place);
        }
    }

    fn add_map_contents(&mut self, role: Role, is_wanted: impl Fn(Vector) -> bool) {
        let layout = self.layout.clone();
        let entries = layout.list(&List::Map);
        // They are the last placements of the game.
        let count = entries.last().map(|it| it.offset.saturating_add(layout.family_size(&it.kind)));
        let origin = Origin::top(role, layout.catalog.scene.len().checked_sub(count.unwrap_or(0)));
        for entry in entries {
            let transform = layout.transform(entry, &[]);
            if !transform.scrolls || transform.parent().is_some() || is_wanted(transform.position) {
                self.add(entry, &origin);
            }
        }
    }

    fn add_markers(&mut self, owner: usize) {
        let (layout, kind) = (self.layout.clone(), self.items[owner].entry.kind.clone());
        let origin =
            Origin { within: Some(owner), prefix: None, ..Origin::top(Role::Object, None) };
        for (name, point) in layout.markers(&kind) {
            let entry = Entry::bare(Address::Marker(kind.clone(), name.clone()), "");
            let values = vec![(Property::Position, Value::Vector(point))];
            self.push(&Rc::new(Entry { name: Some(name.clone()), values, ..entry }), &origin);
        }
    }

    fn add_list(&mut self, list: &List, origin: &Origin) {
        self.layout.clone().list(list).iter().for_each(|entry| self.add(entry, origin));
    }

    /// Adds an object with its descendants.
    fn add(&mut self, entry: &Rc<Entry>, origin: &Origin) {
        let at = self.push(entry, origin);
        // The checker gives no descendants to a kind that contains itself.
        if self.layout.family_size(&entry.kind) > 1 && at < MOST_ITEMS {
            let Item { full_name, placed, .. } = &self.items[at];
            let origin = Origin {
                container: Some(at),
                prefix: full_name.as_ref().map(|name| format!("{name}/")),
                ..Origin::top(origin.role, placed.map(|it| it.saturating_add(1)))
            };
            self.add_list(&List::Contents(entry.kind.clone()), &origin);
        }
    }

    fn push(&mut self, entry: &Rc<Entry>, origin: &Origin) -> usize {
        let names = origin.prefix.as_ref().zip(entry.name.as_ref());
        self.items.push(Item {
            entry: entry.clone(),
            role: origin.role,
            container: origin.container,
            parent: None,
            transform: Default::default(),
            outline: Outline::default(),
            is_hidden: false,
            within: origin.within,
            full_name: names.map(|(prefix, name)| format!("{prefix}{name}")),
            placed: origin.first.map(|first| first.saturating_add(entry.offset)),
            in_play: None,
        });
        self.items.len() - 1
    }

    /// Starts the game and goes to the subject, if any property here follows an expression.
    fn evaluate(&mut self, game: &Game) {
        let follows = |item: &Item| item.placed.is_some() && !item.entry.follows.is_empty();
        if !self.items.iter().any(follows) {
            return;
        }
        let (catalog, map_scene) = (game.catalog(), self.layout.map_scene().map(|it| it.0));
        let (scene, location) = match self.subject {
            Subject::Scene(at) => (Some(at), None),
            Subject::Location(at) => (map_scene, Some(at)),
            Subject::Map => (map_scene, None),
            _ => (None, None),
        };
        let mut play = game.start(0);
        let other = |at: Option<usize>, all: &[PlacementId], current| {
            at.and_then(|at| all.get(at).copied()).filter(|id| Some(*id) != current)
        };
        let scene = other(scene, &catalog.scenes, play.world().scenes.scene);
        let location = other(location, &catalog.locations, play.world().scenes.location);
        if scene.or(location).is_some() {
            play.alter("", |world| {
                (world.scenes.requests.scene, world.scenes.requests.location) = (scene, location)
            });
            play.step();
        }
        for item in self.items.iter_mut().filter(|item| follows(item)) {
            let placed = item.placed.filter(|&at| at < catalog.scene.len());
            let id = placed.map(|at| ObjectId::placed(PlacementId::from_index(at)));
            let object = id.and_then(|id| play.world().objects.get(id));
            let object = object.filter(|it| **catalog.kinds.name(it.kind) == *item.entry.kind);
            item.in_play = object.map(|object| object.transform.clone());
        }
    }
}

/// The camera starts at a location's corner, or on its middle if the window is the larger.
fn screen_corner(window: Region, area: Region) -> Vector {
    let spare = [area.width - window.width, area.height - window.height];
    minus(minus(area.center(), spare.map(|it| it.max(0.0) / 2.0)), window.center())
}
