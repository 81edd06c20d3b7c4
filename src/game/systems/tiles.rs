//! Finds which tiles an object touches.

use super::News;
use crate::base::vectors::plus;
use crate::base::{ObjectId, Outcome, Value};
use crate::lang::registry::Signal;
use crate::world::{Body, Cast, SLACK, World};

/// The tiles with a type that an object's box overlaps, or rests against if they block.
pub fn touched_tiles(world: &mut World, id: ObjectId, news: &mut Vec<News>) -> Outcome {
    world.physics().refresh_space();
    let Some(own) = world.objects.get(id).map(|object| &object.transform) else { return Ok(()) };
    let body = if own.blocked { Body::unturned(own) } else { Body::of(own) };
    let [least, most] = body.corners();
    for owner in world.space.cast(Cast::Tiled) {
        let transform = &world.objects[owner].transform;
        let Some(tilemap) = transform.tilemap.as_ref().filter(|_| transform.scrolls == own.scrolls)
        else {
            continue;
        };
        for (layer, corner) in tilemap.ground(transform.position) {
            let spans = |margin: f64| {
                [0, 1].map(|axis| {
                    let [from, to] = [least, most].map(|point| point[axis] - corner[axis]);
                    tilemap.span(axis, from - margin, to + margin)
                })
            };
            let (inner, [columns, rows]) = (spans(-SLACK), spans(SLACK));
            world.budget.spend(1 + (columns.clone().count() * rows.clone().count()) as u64)?;
            for at in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
                let Some(tile) = tilemap.get(layer, at) else { continue };
                let axes_inside = (0..2).filter(|&axis| inner[axis].contains(&at[axis])).count();
                let ty = &tilemap.tileset.look(tile).ty;
                let half = tilemap.tileset.size.map(|side| side / 2.0);
                let middle =
                    plus(corner, [0, 1].map(|axis| (2 * at[axis] + 1) as f64 * half[axis]));
                let is_touched = match body.is_turned() {
                    true => body.overlaps(Body::upright(middle, half)),
                    false => axes_inside + usize::from(tile.blocks() != 0) >= 2,
                };
                if !ty.is_empty() && is_touched {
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
    }
    Ok(())
}
