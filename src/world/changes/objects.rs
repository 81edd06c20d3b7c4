//! Tracks objects: their coming and going, their variables, and those of their properties that are not looks.

use super::{Part, Scan};
use crate::base::arithmetic::mix;
use crate::base::{FieldId, KindId, ObjectId, Value};
use crate::content::format::library;
use crate::world::checksum::of_text;
use crate::world::{Catalog, Collider, Member, Object, Property, Status, Transform, World};

/// A property's position here is a part of the format, so a new one goes at the end.
const TRACKED: [Property; 21] = {
    use Property::*;
    [
        Position,
        Rotation,
        Velocity,
        Acceleration,
        Bounce,
        Blocked,
        Collider,
        Player,
        Active,
        Pausable,
        Parent,
        Tilemap,
        Size,
        Scale,
        Origin,
        Hitbox,
        HitboxOffset,
        Solid,
        Layers,
        Checks,
        Scrolls,
    ]
};

/// Whether a property is only a look on an object with no collider.
fn needs_collider(property: Property) -> bool {
    use Property::*;
    matches!(
        property,
        Size | Scale | Origin | Hitbox | HitboxOffset | Solid | Layers | Checks | Scrolls
    )
}

/// Enough to name an object after it has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Owner {
    pub is_unnamed: bool,
    pub serial_in_kind: u64,
    pub id: ObjectId,
}

/// The object that a slot last held.
#[derive(Clone)]
struct Known {
    kind: KindId,
    owner: Owner,
    /// What stands for it in hashes.
    place: u64,
    restarts: u64,
    exists: bool,
    /// Of [`TRACKED`], and then of its kind's fields. There are none if it is not tracked.
    fingerprints: Box<[u64]>,
}

#[derive(Clone, Default)]
pub struct KnownObjects(Vec<Option<Known>>);

/// Whether an object is more than a dialog's part or a decoration. A decoration has no component and nothing to
/// meet, and goes where its parent, an expression or its own velocity takes it.
fn is_tracked(id: ObjectId, object: &Object, catalog: &Catalog) -> bool {
    let is_decoration = catalog.source(id, object).is_some_and(|source| {
        let start = &source.transform;
        let is_inert = start.collider == Collider::None && start.tilemap.is_none() && !start.player;
        let is_child = catalog.placement(id).is_none() || start.parent().is_some();
        let follows =
            (source.follows.iter()).any(|&(it, _)| TRACKED.contains(&it) && !needs_collider(it));
        let drifts =
            [start.velocity, start.acceleration] != [[0.0; 2]; 2] || !start.timeline.is_empty();
        let is_led = is_child || follows || (drifts && source.name.is_none());
        catalog.kinds[object.kind].components.is_empty() && is_inert && is_led
    });
    !is_decoration && !catalog.kinds.name(object.kind).starts_with(library::PREFIX)
}

fn living(world: &World, slot: u32) -> Option<(ObjectId, &Object)> {
    let object = world.objects.slots.get(slot as usize).filter(|it| it.status == Status::Alive)?;
    Some((world.objects.id(slot), object))
}

impl Known {
    /// A placement is the same object again after a restart or a reset.
    fn is(&self, id: ObjectId, world: &World) -> bool {
        self.owner.id == id
            && (self.restarts == world.restarts || world.catalog.placement(id).is_some())
    }

    /// An object as it is written, before any graph has changed it.
    fn new(id: ObjectId, object: &Object, scan: &mut Scan) -> Self {
        let (catalog, mut fingerprints) = (&*scan.world.catalog, Vec::new());
        let (kind, source) = (&catalog.kinds[object.kind], catalog.source(id, object));
        if is_tracked(id, object, catalog) {
            let transform = source.map_or(&kind.transform, |it| &it.transform);
            fingerprints.reserve_exact(TRACKED.len() + kind.fields.len());
            fingerprints.extend(TRACKED.map(|it| measure(transform, it, scan)[0]));
            for (field, slot) in &kind.fields {
                let written = source.and_then(|it| it.instance.iter().rfind(|(id, _)| id == field));
                let start = match written {
                    _ if slot.is_global => Value::None,
                    Some((_, value)) => value.clone(),
                    None => kind.start.get(slot.bank(), slot.offset as usize),
                };
                fingerprints.push(scan.measure(&start)[0]);
            }
        }
        // A named object is told from the others by its name, and so may be moved in the file.
        let is_unnamed = catalog.placement(id).is_none_or(|it| it.name.is_none());
        Self {
            kind: object.kind,
            owner: Owner { is_unnamed, serial_in_kind: object.serial_in_kind, id },
            place: if is_unnamed { scan.hasher.object(id) } else { 0 },
            restarts: scan.world.restarts,
            exists: false,
            fingerprints: fingerprints.into(),
        }
    }

    fn set_exists(&mut self, exists: bool, scan: &mut Scan) {
        if std::mem::replace(&mut self.exists, exists) != exists && !self.fingerprints.is_empty() {
            scan.log.add(Part::Object(self.kind, None, self.owner), mix(self.place, exists.into()));
        }
    }
}

/// As [`Scan::measure`] does.
fn measure(transform: &Transform, property: Property, scan: &mut Scan) -> [u64; 2] {
    match (property, transform.numbers(property)) {
        (Property::Tilemap, _) => [transform.tilemap.as_ref().map_or(0, |it| it.checksum()); 2],
        (Property::Collider, _) => [transform.collider as u64; 2],
        (_, &[x, y]) => scan.measure(&Value::Vector([x, y])),
        _ => scan.measure(&transform.get(property)),
    }
}

impl KnownObjects {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds the untracked objects that have been made in these slots, which must be known before any reference is hashed.
    pub fn list_untracked(&mut self, world: &World, slots: &[u32], untracked: &mut Vec<u32>) {
        let mut all = self.0.iter().flatten();
        if all.next().is_some_and(|first| first.restarts != world.restarts) {
            untracked.clear();
        }
        let listed = untracked.len();
        for (id, object) in slots.iter().filter_map(|&slot| living(world, slot)) {
            let known = self.0.get(id.slot as usize).and_then(Option::as_ref);
            if known.is_none_or(|it| !it.is(id, world)) && id.generation > 0 {
                untracked
                    .extend((!is_tracked(id, object, &world.catalog)).then_some(id.generation));
            }
        }
        untracked[listed..].sort_unstable();
    }

    /// Looks at which object a slot holds, and at its properties.
    pub fn scan_slot(&mut self, slot: u32, scan: &mut Scan) {
        let (world, living) = (scan.world, living(scan.world, slot));
        self.0.resize(self.0.len().max(slot as usize + 1), None);
        let known = &mut self.0[slot as usize];
        if let Some(old) = known {
            let is_same = living.is_some_and(|(id, _)| old.is(id, world));
            old.set_exists(is_same, scan);
            old.restarts = world.restarts;
            known.take_if(|_| !is_same && slot as usize >= world.catalog.scene.len());
        }
        let Some((id, object)) = living else { return };
        let is_new = known.is_none();
        let known = known.get_or_insert_with(|| Known::new(id, object, scan));
        known.set_exists(true, scan);
        let has_collider = object.transform.collider != Collider::None;
        for (property, old) in TRACKED.into_iter().zip(&mut known.fingerprints) {
            if has_collider || !needs_collider(property) {
                let [new, hash] = measure(&object.transform, property, scan);
                if new != *old {
                    // A tilemap's hash is a sum over its tiles, so those that have not changed drop out.
                    let hash =
                        if property == Property::Tilemap { hash.wrapping_sub(*old) } else { hash };
                    let part =
                        Part::Object(known.kind, Some(Member::Property(property)), known.owner);
                    scan.log.add(part, mix(mix(known.place, of_text(property.name())), hash));
                    *old = new;
                }
            }
        }
        if is_new {
            let fields = &world.catalog.kinds[object.kind].fields;
            fields.iter().for_each(|&(field, _)| self.scan_field(id, field, scan));
        }
    }

    /// Looks at one Per Instance Variable, if the object exists and has it.
    pub fn scan_field(&mut self, id: ObjectId, field: FieldId, scan: &mut Scan) {
        let World { catalog, objects, .. } = scan.world;
        let Some(Some(known)) = self.0.get_mut(id.slot as usize).filter(|_| objects.exists(id))
        else {
            return;
        };
        let fields = &catalog.kinds[known.kind].fields;
        let Ok(at) = fields.binary_search_by_key(&field, |(id, _)| *id) else { return };
        // The modes of triggers and the counts of gates show in what their flows do.
        let slot = &fields[at].1;
        if let Some(old) = known.fingerprints.get_mut(TRACKED.len() + at)
            && Catalog::can_name_field(catalog.fields.name(field))
        {
            let value = objects.variables.borrow(slot.bank(), objects[id].position_of(slot));
            let part = || Part::Object(known.kind, Some(Member::Field(field)), known.owner);
            scan.compare(old, &value, mix(known.place, 4), part);
        }
    }
}
