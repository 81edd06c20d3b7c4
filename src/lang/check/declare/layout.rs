//! Lists every placement in the order they are made: the `scene`, each of the `scenes` and each location
//! followed by its contents, and then the map's own.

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
    part: Part,
}

impl Placed<'_> {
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
            (Part::Location, _) => {
                let [x, y] = transform.position;
                let tiled = transform.tilemap.as_ref().map(|it| it.area([x, y]));
                let mut area = tiled.unwrap_or(Region { x, y, ..screen });
                if let width @ f64::MIN_POSITIVE.. = transform.size[0] {
                    area = Region { x, width, ..area };
                }
                if let height @ f64::MIN_POSITIVE.. = transform.size[1] {
                    area = Region { y, height, ..area };
                }
                Role::Location(area)
            }
            (Part::Plain, Scope::Within(place)) if transform.scrolls => {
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
    let mut lister = Lister { all: Vec::new(), contents, catalog, context };
    game.scene.iter().for_each(|entry| lister.add(entry, "", Scope::Always, Part::Plain));
    game.scenes.iter().for_each(|entry| lister.add_with_contents(entry, Part::Scene));
    locations.iter().for_each(|entry| lister.add_with_contents(entry, Part::Location));
    on_map.iter().for_each(|entry| lister.add(entry, "", Scope::Map, Part::Plain));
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
    /// By kind.
    contents: FxHashMap<&'a str, &'a [PlacementEntry]>,
    catalog: &'c mut Catalog,
    context: &'c mut Context<'a, 'd>,
}

impl<'a> Lister<'a, '_, '_> {
    fn add_with_contents(&mut self, entry: &'a PlacementEntry, part: Part) {
        let id = PlacementId::from_index(self.all.len());
        self.add(entry, "", Scope::Within(id), part);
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
        for inner in self.contents.get(entry.object.as_str()).copied().unwrap_or_default() {
            if self.all.len() as u64 > self.catalog.limits.objects {
                break;
            }
            self.add(inner, &prefix, Scope::Within(id), Part::Plain);
        }
    }

    fn add(&mut self, entry: &'a PlacementEntry, prefix: &str, scope: Scope, part: Part) {
        let (diagnostics, kind) = (&mut *self.context.diagnostics, &entry.object);
        if self.all.len() as u64 == self.catalog.limits.objects {
            let message =
                format!("a game has at most {} objects", grouped(self.catalog.limits.objects));
            diagnostics.error(kind.span, message).help("raise `limits.objects`");
        }
        let has_contents = self.contents.get(kind.as_str()).is_some_and(|inner| !inner.is_empty());
        if has_contents && part == Part::Plain {
            let message =
                format!("{} has `contents`, so it is a scene or a location", quoted(kind));
            diagnostics
                .error_once(kind.span, message)
                .help("place it under `scenes`, or under the `locations` of `map`");
        }
        if let Some(window) = entry.window.as_ref().filter(|_| part != Part::Scene) {
            diagnostics.error_once(window.span, "only an entry of `scenes` has a `window`");
        }
        let name = entry.name.as_ref().map(|written| {
            check_length(written, written.span, diagnostics);
            let name = format!("{prefix}{}", shortened(written, LONGEST_NAME));
            if self.catalog.placement_names.find(&name).is_some() {
                diagnostics
                    .error(written.span, format!("two placements are named {}", quoted(&name)))
                    .help("give each a name of its own, or none");
            }
            self.catalog.placement_names.add(&name, PlacementId::from_index(self.all.len()));
            name.into()
        });
        self.all.push(Placed { entry, name, scope, part });
    }
}
