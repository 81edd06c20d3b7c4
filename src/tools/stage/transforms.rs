//! Works out where each item of a stage is, as the game would.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Address, Change, Item, Outline, Role, Stage};
use crate::base::vectors::{Vector, minus, plus, times};
use crate::base::{Id, KindId, ObjectId, PlacementId, Shared, Value};
use crate::world::{Catalog, Kind, Objects, Property, Scope, Transform, World};

impl Stage {
    /// The same stage as it would be after these changes.
    pub fn changed(&self, changes: &[Change]) -> Self {
        let mut stage = self.clone();
        stage.lay(changes);
        stage
    }

    /// Finds each item's parent, if that is here. An object that is its own ancestor is detached.
    pub(super) fn attach(&mut self) {
        let slot = |name: &String| Some(self.layout.catalog.placement_names.get(name)?.0);
        let slots = self.items.iter().enumerate();
        let by_slot = BTreeMap::from_iter(
            slots.filter_map(|(at, item)| Some((slot(item.full_name.as_ref()?)?, at))),
        );
        for item in &mut self.items {
            let named = || by_slot.get(&self.layout.transform(&item.entry, &[]).parent()?.slot);
            item.parent = item.container.or_else(|| named().copied());
        }
        let mut walks = vec![None; self.items.len()];
        self.parents_first.clear();
        for first in 0..self.items.len() {
            let (mut line, mut next) = (Vec::new(), Some(first));
            while let Some(at) = next.filter(|&at| walks[at].is_none()) {
                walks[at] = Some(first);
                line.push(at);
                self.items[at].parent.take_if(|parent| walks[*parent] == Some(first));
                next = self.items[at].parent;
            }
            self.parents_first.extend(line.into_iter().rev());
        }
    }

    /// The point that an item's written position counts from, if it has no parent.
    pub(super) fn corner_of(&self, item: &Item, scrolls: bool) -> Vector {
        match scrolls {
            true => item.within.map_or([0.0; 2], |at| self.items[at].transform.position),
            false => self.screen.map_or([0.0; 2], |screen| [screen.x, screen.y]),
        }
    }

    pub(super) fn lay(&mut self, changes: &[Change]) {
        let mut changed = BTreeMap::<&Address, Vec<(Property, Value)>>::new();
        for Change { address, property, value } in changes {
            changed.entry(address).or_default().push((*property, value.clone()));
        }
        for at in 0..self.items.len() {
            let item = &self.items[at];
            let own = changed.get(&item.entry.address).map_or(&[][..], Vec::as_slice);
            self.items[at].transform = Shared::new(self.unattached(item, own));
        }
        for &at in &self.parents_first {
            let Some(parent) = self.items[at].parent else { continue };
            let (above, item) = (self.items[parent].transform.clone(), &mut self.items[at]);
            let is_placed_in_world = item.is_placed_in_world();
            let transform = Shared::make_mut(&mut item.transform);
            if is_placed_in_world {
                transform.anchoring_mut().offset = above.offset_of(transform);
            }
            transform.anchoring_mut().parent = Some(object(parent));
            transform.inherit(&above);
        }
        for item in &mut self.items {
            if item.is_hidden {
                Shared::make_mut(&mut item.transform).visible = false;
            }
            item.outline = match item.is_location() {
                true => item.transform.location_area(self.layout.catalog.screen).into(),
                false => Outline::of(&item.transform),
            };
        }
        let transforms = self.items.iter().map(|item| item.transform.clone());
        self.world = world_of(&self.layout.catalog, transforms).into();
        let stacked = self.world.view().back_to_front();
        self.back_to_front = stacked.into_iter().map(|id| id.slot as usize).collect();
    }

    fn unattached(&self, item: &Item, changed: &[(Property, Value)]) -> Transform {
        let mut transform = self.layout.transform(&item.entry, changed);
        if transform.parent().is_some() {
            transform.anchoring_mut().parent = None;
        }
        if item.container.is_some() {
            transform.anchoring_mut().offset =
                plus(transform.anchoring().offset, transform.position);
        }
        transform.position = plus(transform.position, self.corner_of(item, transform.scrolls));
        // Another location's screen layer would cover this one.
        transform.visible &= transform.scrolls || item.role != Role::Scenery;
        let Some(in_play) = &item.in_play else { return transform };
        for &property in &item.entry.follows {
            let property = match property {
                Property::Parent => continue,
                Property::Position if item.parent.is_some() => Property::Offset,
                other => other,
            };
            _ = self.layout.catalog.set_property(&mut transform, property, in_play.get(property));
            if property == Property::Position && !transform.scrolls {
                transform.position = plus(transform.position, self.corner_of(item, false));
            }
        }
        transform
    }
}

impl Item {
    /// Whether its written `position` is in the world, though it has a parent.
    pub(super) fn is_placed_in_world(&self) -> bool {
        let has = |property| self.entry.value(property).is_some();
        self.container.is_none() && has(Property::Position) && !has(Property::Offset)
    }
}

fn object(index: usize) -> ObjectId {
    ObjectId::placed(PlacementId::from_index(index))
}

/// A world whose objects have these transforms, and nothing else.
fn world_of(catalog: &Arc<Catalog>, transforms: impl Iterator<Item = Shared<Transform>>) -> World {
    let mut world = World::new(catalog.clone(), 0);
    (world.scenes.scene, world.scenes.location) = (None, None);
    world.objects = Objects::new(1, usize::MAX);
    for transform in transforms {
        let kind = Kind { transform, ..Kind::default() };
        world.objects.create(KindId::from_index(0), &kind, Scope::Always);
    }
    world
}

/// A world that shows each of these kinds at a point, scaled to fit a square of this side.
/// Also says of each whether there is anything to see.
pub fn gallery(catalog: &Arc<Catalog>, kinds: &[(&str, Vector)], side: f64) -> (World, Vec<bool>) {
    let fitted = |&(kind, middle): &(&str, Vector)| {
        let mut transform = (*catalog.kinds.get(kind)?.transform).clone();
        (transform.tilemap, transform.visible) = (None, true);
        let [width, height] = Outline::of(&transform).size;
        let scale = (side / width.max(height)).min(4.0);
        let scale = if scale > 1.0 { scale.floor() } else { scale };
        transform.scale = times(transform.scale, scale);
        transform.position =
            plus(transform.position, minus(middle, Outline::of(&transform).center));
        (transform.shows() && width.max(height) > 0.0).then(|| Shared::new(transform))
    };
    let transforms = Vec::from_iter(kinds.iter().map(fitted));
    let are_drawn = transforms.iter().map(Option::is_some).collect();
    (world_of(catalog, transforms.into_iter().flatten()), are_drawn)
}
