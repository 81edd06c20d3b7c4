//! Carries objects over: the new scene's first, as in any play, and then those that graphs made.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Carrier;
use crate::base::words::quoted;
use crate::base::{Id, ObjectId, PlacementId, Text};
use crate::world::{Catalog, Content, Object, Property, Scope, Variable};

type PlacementKey<'a> = (Option<&'a Text>, &'a Text, Result<&'a Text, usize>);

/// A placement is known by its scene or location, its kind and its name, or else by which of the unnamed
/// ones of that kind it is there.
fn placements(catalog: &Catalog) -> BTreeMap<PlacementKey<'_>, ObjectId> {
    let (mut unnamed, mut known) = (BTreeMap::new(), BTreeMap::new());
    for (index, placement) in catalog.scene.iter().enumerate() {
        let place = if let Scope::Within(place) = placement.scope {
            catalog.scene[place.index()].name.as_ref()
        } else {
            None
        };
        let count: &mut usize = unnamed.entry((place, placement.kind)).or_default();
        *count += usize::from(placement.name.is_none());
        let key =
            (place, catalog.kinds.name(placement.kind), placement.name.as_ref().ok_or(*count));
        known.insert(key, ObjectId::placed(PlacementId::from_index(index)));
    }
    known
}

/// Where each entry of the kinds' `contents` is in another version. It is known as a placement is, within its kind.
fn contents(own: &Catalog, other: &Catalog) -> Vec<Option<usize>> {
    fn keys(catalog: &Catalog) -> impl Iterator<Item = PlacementKey<'_>> {
        catalog.kinds.iter().flat_map(move |(owner, _)| {
            let mut unnamed = FxHashMap::default();
            catalog.contents_of(owner).iter().map(move |Content { placement, .. }| {
                let count: &mut usize = unnamed.entry(placement.kind.index()).or_default();
                *count += usize::from(placement.name.is_none());
                let [owner, kind] = [owner, placement.kind].map(|it| catalog.kinds.name(it));
                (Some(owner), kind, placement.name.as_ref().ok_or(*count))
            })
        })
    }
    let known = FxHashMap::from_iter(keys(other).zip(0..));
    keys(own).map(|key| known.get(&key).copied()).collect()
}

impl Carrier<'_> {
    /// The scope that an object has of its own, whatever it is attached to, unless that place is gone.
    fn scope(&self, object: &Object) -> Option<Scope> {
        let carried = |scope| {
            let Scope::Within(place) = scope else { return Some(scope) };
            let places = [&self.new.catalog.scenes, &self.new.catalog.locations];
            places.into_iter().find_map(|places| self.place(place, places)).map(Scope::Within)
        };
        object.transform.anchoring().own_scope.and_then(carried).or_else(|| carried(object.scope))
    }

    /// Gives each object that lives on, as it was and as it is.
    pub(super) fn make_objects(&mut self) -> Vec<[ObjectId; 2]> {
        let (old, catalog) = (self.old, Arc::clone(&self.new.catalog));
        self.new.make_scene();
        let (mut pairs, mut before) = (Vec::new(), placements(&old.catalog));
        for (key, new) in placements(&catalog) {
            let Some(was) = before.remove(&key) else {
                self.newcomers.push(new);
                continue;
            };
            self.references.insert(was, new);
            if old.objects.exists(was) {
                pairs.push([was, new])
            } else {
                self.new.objects.destroy(new)
            }
        }
        self.newcomers.sort_unstable();
        self.new.objects.sweep(&catalog.kinds);
        for was in before.into_values().filter(|&was| old.objects.exists(was)) {
            self.resets.insert(format!(
                "{} is no longer placed in the scene, so it was removed",
                quoted(&old.printer().object_name(was))
            ));
        }

        for &[was, new] in &pairs {
            // One that has been carried elsewhere and dropped stays there.
            let object = &old.objects[was];
            let own = object.transform.anchoring().own_scope.unwrap_or(object.scope);
            if let Some(scope) =
                self.scope(object).filter(|_| own != old.catalog.scene[was.slot as usize].scope)
            {
                self.new.objects.slots[new.slot as usize].scope = scope;
            }
        }

        let contents = contents(&old.catalog, &catalog);
        // Made objects keep their numbers, and their place after the scene's.
        let shift =
            |serial: u64| serial + catalog.scene.len() as u64 - old.catalog.scene.len() as u64;

        for was in
            old.objects.in_order().into_iter().filter(|&was| old.catalog.placement(was).is_none())
        {
            let object = &old.objects[was];
            let Some(kind) = self.kind(object.kind) else {
                self.resets.insert(format!(
                    "the kind {} no longer exists, so its objects were removed",
                    quoted(old.catalog.kinds.name(object.kind))
                ));
                continue;
            };
            let Some(scope) = self.scope(object) else { continue };
            let content = object.transform.anchoring().content.map(|at| contents[at as usize]);
            if content == Some(None) {
                self.resets.insert(format!(
                    "a {} is no longer among the contents of its kind of parent, so it was removed",
                    quoted(old.catalog.kinds.name(object.kind))
                ));
                continue;
            }
            let new = self.new.objects.create(kind, &catalog.kinds[kind], scope);
            if let Some(at) = content.flatten() {
                self.new.objects.set_up(
                    new.slot,
                    &catalog.contents[at].placement,
                    &catalog.kinds[kind],
                );
            }
            self.new.objects.slots[new.slot as usize].serial = shift(object.serial);
            self.references.insert(was, new);
            pairs.push([was, new]);
        }
        self.new.objects.counts.by_kind.fill(0);
        self.new.objects.counts.all = shift(old.objects.counts.all);
        for (id, _) in old.catalog.kinds.iter() {
            if let Some(kind) = self.kind(id) {
                self.new.objects.counts.by_kind[kind.index()] =
                    old.objects.counts.by_kind[id.index()];
            }
        }
        for newcomer in &self.newcomers {
            let object = &mut self.new.objects.slots[newcomer.slot as usize];
            let count = &mut self.new.objects.counts.by_kind[object.kind.index()];
            (object.serial_in_kind, *count) = (*count, *count + 1);
        }
        for &[was, new] in &pairs {
            *self.new.last_named.entry(new) = old.last_named.of(was);
            self.new
                .space
                .carry(&old.space, [was, new], |other| self.references.get(&other).copied());
            let (was, new) = (&old.objects[was], &mut self.new.objects.slots[new.slot as usize]);
            (new.serial_in_kind, new.presence, new.clock) =
                (was.serial_in_kind, was.presence, was.clock);
        }
        pairs
    }

    /// Gives the objects that graphs have made the entries that their kinds' `contents` have gained.
    pub(super) fn add_new_contents(&mut self, pairs: &[[ObjectId; 2]]) {
        let catalog = Arc::clone(&self.new.catalog);
        let before = contents(&catalog, &self.old.catalog);
        for &[_, parent] in pairs.iter().filter(|[_, new]| catalog.placement(*new).is_none()) {
            let kind = self.new.objects[parent].kind;
            for at in catalog.kinds[kind].contents.clone().filter(|&at| before[at].is_none()) {
                let entry = &catalog.contents[at].placement;
                let count =
                    catalog.kinds[entry.kind].descendants.saturating_add(self.new.objects.alive());
                if count >= catalog.limits.objects {
                    self.resets.insert(
                        "new `contents` would pass `limits.objects`, so some were left out".into(),
                    );
                    return;
                } else if self.new.objects.exists(parent) {
                    self.new.make_child(parent, entry, &mut self.newcomers);
                }
            }
        }
    }

    pub(super) fn fill_objects(&mut self, pairs: &[[ObjectId; 2]]) {
        let (old, catalog) = (self.old, Arc::clone(&self.new.catalog));
        for &[was, new] in pairs {
            let (object, placement) =
                (&old.objects[was], old.catalog.source(was, &old.objects[was]));
            let (kind, new_kind) =
                (&old.catalog.kinds[object.kind], &catalog.kinds[self.new.objects[new].kind]);
            let mut changed = Vec::new();
            for (field, slot) in kind
                .fields
                .iter()
                .filter(|(field, slot)| !slot.is_global && !old.catalog.is_mode(*field))
            {
                let name = old.catalog.fields.name(*field);
                let new_field = catalog.fields.find(name);
                // The state of a gate that is gone is nothing to tell of.
                if new_field.is_none() && !Catalog::can_name_field(name) {
                    continue;
                }
                let described = || {
                    format!("{} of {}", quoted(name), quoted(old.catalog.kinds.name(object.kind)))
                };
                if self.is_kept(
                    described,
                    &slot.ty,
                    new_field.and_then(|field| new_kind.slot(field)).map(|slot| &slot.ty),
                ) {
                    let placed = placement.and_then(|placement| {
                        placement.instance.iter().find(|(known, _)| known == field)
                    });
                    let start = placed.map_or_else(
                        || kind.start.get(slot.bank(), slot.offset as usize),
                        |(_, value)| value.clone(),
                    );
                    let current = old.objects.variables.get(slot.bank(), object.position_of(slot));
                    changed.extend(
                        new_field
                            .filter(|_| current != start)
                            .map(|field| (Variable::Field(new, field), current)),
                    );
                }
            }
            let (start, followed) = placement
                .map_or((&kind.transform, &kind.follows), |placement| {
                    (&placement.transform, &placement.follows)
                });
            for &property in Property::ALL
                .iter()
                .filter(|_| !crate::base::Shared::ptr_eq(start, &object.transform))
            {
                let current = object.transform.get(property);
                // What followed an expression or a parent was not changed by play.
                let is_followed = followed.iter().any(|(known, _)| *known == property)
                    || (property == Property::Scrolls && object.transform.parent().is_some());
                if current != start.get(property) && !is_followed {
                    changed.push((Variable::Transform(new, property), current));
                }
            }
            for (variable, value) in changed {
                let value = self.value(&value);
                // The object exists and the variable has this type, so nothing can fail.
                let _ = match variable {
                    // Not through `write`, which would start an animation again or move it along a timeline.
                    // A font goes that way, to be looked up in the new game.
                    Variable::Transform(_, property) if property != Property::Font => self
                        .new
                        .transform_mut(new)
                        .and_then(|transform| transform.set(property, value)),
                    _ => self.new.write(variable, value),
                };
            }
        }
    }
}
