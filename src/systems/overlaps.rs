//! Finds which overlaps have begun and ended, and which tiles an object touches.

use super::News;
use crate::base::{ObjectId, Outcome, Value};
use crate::registry::Signal;
use crate::world::{Aged, Body, Cast, Contacts, Lookahead, SLACK, World};

/// Goes through the colliders that have changed. Between steps it is kept only for its room.
#[derive(Default)]
pub struct Overlaps {
    lookahead: Lookahead,
    /// How many have had their turn.
    tested: usize,
    /// What one overlaps now, and what it did before.
    now: Vec<Aged>,
    before: Vec<Aged>,
}

impl Overlaps {
    /// Fills `turns` with the colliders to test, oldest first.
    pub fn begin(&mut self, world: &mut World, turns: &mut Vec<Aged>) {
        world.refresh_space();
        turns.clear();
        std::mem::swap(turns, &mut world.space.untested);
        turns.sort_unstable();
        turns.dedup();
        self.lookahead.forget();
        self.tested = 0;
    }

    /// Tests the next of them, and tells both of each pair.
    pub fn test_next(
        &mut self,
        world: &mut World,
        turns: &[Aged],
        news: &mut Vec<News>,
    ) -> Outcome {
        let Self { lookahead, tested, now, before } = self;
        let own = turns[*tested];
        lookahead.take(world, &turns[*tested..], now)?;
        *tested += 1;
        world.space.contacts.list(own.1, before);
        if now.is_empty() && before.is_empty() {
            return Ok(());
        }
        world.budget.spend(8 * (now.len() + before.len()) as u64)?;
        let bytes = 2 * Contacts::BYTES * lacking(now, before).count() as u64;
        if bytes > 0 {
            world.budget.allocate(bytes)?;
        }
        for (others, known, has_begun) in [(&*before, &*now, false), (now, before, true)] {
            for other in lacking(others, known) {
                let (older, newer) = (own.min(other), own.max(other));
                for ((_, target), other) in [(older, newer), (newer, older)] {
                    let change = if has_begun { Contacts::insert } else { Contacts::remove };
                    change(&mut world.space.contacts, target, other);
                    let values = vec![Value::Object(other.1)];
                    news.push(News { signal: Signal::Overlap { has_begun }, target, values });
                }
            }
        }
        Ok(())
    }
}

/// Those of `all` that the sorted `known` lacks.
fn lacking(all: &[Aged], known: &[Aged]) -> impl Iterator<Item = Aged> {
    all.iter().copied().filter(|other| known.binary_search(other).is_err())
}

/// The tiles with a type that an object's box overlaps, or rests against if they block.
pub fn touched_tiles(world: &mut World, id: ObjectId, news: &mut Vec<News>) -> Outcome {
    world.refresh_space();
    let Some(own) = world.objects.get(id).map(|object| &object.transform) else { return Ok(()) };
    let body = Body::of(own);
    for owner in world.space.cast(Cast::Tiled) {
        let transform = &world.objects[owner].transform;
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
