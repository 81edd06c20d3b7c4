//! Lists every placement in the order they are made: the `scene`, each of the `scenes` and each location
//! followed by its contents, and then the map's own. Each object's children come right after it.

use rustc_hash::FxHashMap;

use super::Context;
use crate::base::vectors::plus;
use crate::base::words::{grouped, quoted, shortened};
use crate::base::{Diagnostics, Id, PlacementId, Region, Shared, Text};
use crate::content::format::{LONGEST_NAME, PlacementEntry, check_length};
use crate::world::{Catalog, Role, Scope, Transform};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Plain,
    Scene,
    Location,
}

pub struct Placed<'a> {
    pub entry: &'a PlacementEntry,
    pub name: Option<Text>,
    pub scope: Scope,
    /// For a child from a kind's `contents`: its parent, and the position of its entry in the catalog.
    pub container: Option<(PlacementId, usize)>,
    /// What each of the entry's links refers to.
    pub links: Vec<PlacementId>,
    part: Part,
}

/// A longer name is left out. It is made of the names of all an object's ancestors.
const LONGEST_PATH: usize = 2 * LONGEST_NAME + 1;

impl Placed<'_> {
    pub fn is_place(&self) -> bool {
        self.part != Part::Plain
    }

    /// Moves what is in a location to its place on the map, and gives the placement's role.
    pub fn lay(
        &self,
        transform: &mut Shared<Transform>,
        catalog: &Catalog,
        diagnostics: &mut Diagnostics,
    ) -> Role {
        let screen = catalog.screen.area();
        match (self.part, self.scope) {
            (Part::Scene, _) => Role::Scene(self.entry.window.as_ref().map(|written| {
                let [x, y, width, height] = written.map(|number| number as f64);
                let fits = width * height > 0.0
                    && x + width <= screen.width
                    && y + height <= screen.height;
                if !fits {
                    let message = "a window is `[x, y, width, height]`, inside the screen";
                    diagnostics.error_once(written.span, message);
                }
                Region { x, y, width, height }
            })),
            (Part::Location, _) => Role::Location(transform.location_area(catalog.screen)),
            (Part::Plain, Scope::Within(place))
                if transform.scrolls && self.container.is_none() =>
            {
                if let Some(place) = catalog.scene.get(place.index())
                    && let Role::Location(_) = place.role
                {
                    Shared::make_mut(transform).position =
                        plus(transform.position, place.transform.position);
                }
                Role::Plain
            }
            _ => Role::Plain,
        }
    }
}

/// Also gives the placements their names, which any start value may use.
pub fn placements<'a>(catalog: &mut Catalog, context: &mut Context<'a, '_>) -> Vec<Placed<'a>> {
    let game = context.game;
    let (locations, on_map) =
        game.map.as_ref().map_or((&[][..], &[][..]), |map| (&map.locations, &map.contents));
    let contents =
        game.objects.iter().map(|(name, kind)| (name.as_str(), &kind.contents[..])).collect();
    let mut lister = Lister { all: Vec::new(), is_full: false, contents, catalog, context };
    lister.add_all(&game.scene, Some(""), Scope::Always, None);
    game.scenes.iter().for_each(|entry| lister.add_with_contents(entry, Part::Scene));
    locations.iter().for_each(|entry| lister.add_with_contents(entry, Part::Location));
    lister.add_all(on_map, Some(""), Scope::Map, None);
    if let (Some(_), [first, ..]) = (&game.map, &game.scenes[..])
        && game.scenes.iter().all(|scene| scene.window.is_none())
    {
        let help = "give the scenes that show it a `\"window\": [x, y, width, height]`";
        lister.context.diagnostics.error(first.object.span, "no scene shows the map").help(help);
    }
    lister.all
}

struct Lister<'a, 'c, 'd> {
    all: Vec<Placed<'a>>,
    /// Whether the limit on objects has been passed.
    is_full: bool,
    /// By kind.
    contents: FxHashMap<&'a str, &'a [PlacementEntry]>,
    catalog: &'c mut Catalog,
    context: &'c mut Context<'a, 'd>,
}

impl<'a> Lister<'a, '_, '_> {
    fn add_with_contents(&mut self, entry: &'a PlacementEntry, part: Part) {
        let id = PlacementId::from_index(self.all.len());
        self.add(entry, Some(""), Scope::Within(id), part, None);
        if entry.name.is_none() {
            let what = if part == Part::Scene { "scene" } else { "location" };
            self.context.diagnostics.error(entry.object.span, format!("this {what} has no `name`"));
        }
        if part == Part::Location {
            self.catalog.locations.push(id);
        } else {
            self.catalog.scenes.push(id);
        }
        // Locations of one kind would otherwise give their objects the same names.
        let name = entry.name.as_ref().filter(|_| part == Part::Location);
        let prefix =
            name.map_or(String::new(), |name| format!("{}/", shortened(name, LONGEST_NAME)));
        self.add_all(self.contents_of(entry), Some(&prefix), Scope::Within(id), None);
    }

    fn contents_of(&self, entry: &PlacementEntry) -> &'a [PlacementEntry] {
        self.contents.get(entry.object.as_str()).copied().unwrap_or_default()
    }

    /// Adds each entry with its descendants. With no `prefix`, they have no names in the game at large.
    fn add_all(
        &mut self,
        entries: &'a [PlacementEntry],
        prefix: Option<&str>,
        scope: Scope,
        container: Option<(PlacementId, usize)>,
    ) {
        let mut ids = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            if self.is_full && (container.is_some() || matches!(scope, Scope::Within(_))) {
                break;
            }
            let id = PlacementId::from_index(self.all.len());
            ids.push(id);
            self.add(
                entry,
                prefix,
                scope,
                Part::Plain,
                container.map(|(id, first)| (id, first + position)),
            );
            let kind = self.catalog.kinds.get(&entry.object).filter(|kind| kind.descendants > 0);
            if let Some(first) = kind.map(|kind| kind.contents.start) {
                let prefix = self.all[id.index()].name.as_ref().map(|name| format!("{name}/"));
                self.add_all(self.contents_of(entry), prefix.as_deref(), scope, Some((id, first)));
            }
        }
        for (position, (entry, id)) in entries.iter().zip(&ids).enumerate() {
            let others =
                entry.links.iter().map(|(_, distance)| position.wrapping_add_signed(*distance));
            self.all[id.index()].links = others.map(|at| *ids.get(at).unwrap_or(id)).collect();
        }
    }

    fn add(
        &mut self,
        entry: &'a PlacementEntry,
        prefix: Option<&str>,
        scope: Scope,
        part: Part,
        container: Option<(PlacementId, usize)>,
    ) {
        let (diagnostics, kind) = (&mut *self.context.diagnostics, &entry.object);
        let declared = self.catalog.kinds.get(kind).filter(|_| part == Part::Plain);
        let count =
            declared.map_or(0, |kind| kind.descendants).saturating_add(self.all.len() as u64);
        if count >= self.catalog.limits.objects && !std::mem::replace(&mut self.is_full, true) {
            let message =
                format!("a game has at most {} objects", grouped(self.catalog.limits.objects));
            diagnostics.error(kind.span, message).help("raise `limits.objects`");
        }
        if let Some(window) = entry.window.as_ref().filter(|_| part != Part::Scene) {
            diagnostics.error_once(window.span, "only an entry of `scenes` has a `window`");
        }
        let name = entry.name.as_ref().and_then(|written| {
            check_length(written, written.span, diagnostics);
            let name = format!("{}{}", prefix?, shortened(written, LONGEST_NAME));
            if container.is_some() && name.len() > LONGEST_PATH {
                return None;
            }
            if self.catalog.placement_names.find(&name).is_some() {
                diagnostics
                    .error(written.span, format!("two placements are named {}", quoted(&name)))
                    .help("give each a name of its own, or none");
            }
            self.catalog.placement_names.add(&name, PlacementId::from_index(self.all.len()));
            Some(name.into())
        });
        self.all.push(Placed { entry, name, scope, container, links: Vec::new(), part });
    }
}
