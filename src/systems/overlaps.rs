//! Finds which overlaps have begun and ended, and which tiles an object touches.

use std::collections::BTreeSet;

use super::News;
use crate::base::{ObjectId, Outcome, Value};
use crate::registry::Signal;
use crate::world::{Body, Cast, Collider, SLACK, Space, World};

/// Tests one collider that has changed, and tells both of each pair.
pub fn find_overlaps(world: &mut World, own: (u64, ObjectId), news: &mut Vec<News>) -> Outcome {
    let id = own.1;
    let has_collider =
        world.objects.get(id).is_some_and(|object| object.transform.collider != Collider::None);
    let found = if has_collider { world.overlapping(id)? } else { Vec::new() };
    let contacts = &mut world.space.contacts;
    if found.is_empty() && !contacts.contains_key(&id) {
        return Ok(());
    }
    let with_serial = |other: ObjectId| (world.objects.slots[other.slot as usize].serial, other);
    let now: BTreeSet<_> = found.into_iter().map(with_serial).collect();
    let before = contacts.get(&id).cloned().unwrap_or_default();
    let (ended, begun) = (before.difference(&now), now.difference(&before));
    let bytes = 2 * Space::CONTACT_BYTES * begun.clone().count() as u64;
    world.budget.spend(8 * (now.len() + before.len()) as u64)?;
    if bytes > 0 {
        world.budget.allocate(bytes)?;
    }
    for (&other, has_begun) in
        ended.map(|other| (other, false)).chain(begun.map(|other| (other, true)))
    {
        for ((_, target), other) in
            [(own.min(other), own.max(other)), (own.max(other), own.min(other))]
        {
            let known = contacts.entry(target).or_default();
            _ = if has_begun { known.insert(other) } else { known.remove(&other) };
            if known.is_empty() {
                contacts.remove(&target);
            }
            news.push(News {
                signal: Signal::Overlap { has_begun },
                target,
                values: vec![Value::Object(other.1)],
            });
        }
    }
    Ok(())
}

/// The tiles with a type that an object's box overlaps, or rests against if they block.
pub fn touched_tiles(world: &mut World, id: ObjectId, news: &mut Vec<News>) -> Outcome {
    world.refresh_space();
    let Some(own) = world.objects.get(id).map(|object| &object.transform) else { return Ok(()) };
    let body = Body::of(own);
    for owner in world.space.cast(Cast::Tiled) {
        let transform = &world.objects.slots[owner.slot as usize].transform;
        let Some(tilemap) = transform.tilemap.as_ref().filter(|_| transform.scrolls == own.scrolls)
        else {
            continue;
        };
        let spans = |margin: f64| {
            [0, 1].map(|axis| {
                let corner = transform.position[axis];
                tilemap.span(
                    axis,
                    body.least()[axis] - corner - margin,
                    body.most()[axis] - corner + margin,
                )
            })
        };
        let (inner, [columns, rows]) = (spans(-SLACK), spans(SLACK));
        world.budget.spend(1 + (columns.clone().count() * rows.clone().count()) as u64)?;
        for at in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
            let Some(tile) = tilemap.get(at) else { continue };
            let axes_inside = (0..2).filter(|&axis| inner[axis].contains(&at[axis])).count();
            let ty = &tilemap.look(tile).ty;
            if !ty.is_empty() && axes_inside + usize::from(tile.blocks != 0) >= 2 {
                world.budget.spend(16)?;
                let values = vec![
                    Value::Text(ty.clone()),
                    Value::Vector(at.map(|along| along as f64)),
                    Value::Object(owner),
                ];
                news.push(News { signal: Signal::Tile, target: id, values });
            }
        }
    }
    Ok(())
}
