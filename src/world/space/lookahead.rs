//! Finds the overlaps of several colliders at once, before their turns. What is found holds until one changes.

use super::{Aged, Hull, Known, Search, Space};
use crate::base::Outcome;
use crate::world::World;

const LONGEST_BATCH: usize = 128;
/// Bounds the work that is wasted, and so never counted, if a batch is not used.
const MOST_LOOKED_AT: usize = 16 * LONGEST_BATCH;

/// It changes no result, and no count of work.
#[derive(Default)]
pub struct Lookahead {
    search: Search,
    /// The batch: each turn's hull, if it has one.
    hulls: Vec<Option<Hull>>,
    near: Vec<(u32, Option<Known>)>,
    /// The position of a turn in the batch, with a collider that it meets; the last to be used comes first.
    met: Vec<(u32, Aged)>,
    used: usize,
    /// [`Space::changes`] when the batch was searched.
    changes: u64,
}

impl Lookahead {
    /// Must come before the first of a list of turns.
    pub fn forget(&mut self) {
        self.hulls.clear();
        self.used = 0;
    }

    /// Fills `found` with what the first of `turns` overlaps, oldest first. The next call must be for the rest of them.
    pub fn take(&mut self, world: &mut World, turns: &[Aged], found: &mut Vec<Aged>) -> Outcome {
        world.refresh_space();
        let is_current = self.changes == world.space.changes;
        if !is_current || self.used == self.hulls.len() {
            // Batches grow only while they are of use.
            let length = if is_current { (2 * self.used).clamp(1, LONGEST_BATCH) } else { 1 };
            _ = self.look(&world.space, &turns[..length.min(turns.len())])
                || self.look(&world.space, &turns[..1]);
        }
        let turn = self.used;
        self.used += 1;
        found.clear();
        while let Some((_, other)) = self.met.pop_if(|(position, _)| *position as usize == turn) {
            found.push(other);
        }
        self.hulls[turn].map_or(Ok(()), |_| world.budget.spend(self.search.work[turn]))
    }

    fn look(&mut self, space: &Space, turns: &[Aged]) -> bool {
        let Self { search, hulls, near, met, .. } = self;
        (self.used, self.changes) = (0, space.changes);
        hulls.clear();
        hulls.extend(turns.iter().map(|&(_, id)| {
            Some(space.known.get(id.slot as usize)?.as_ref().filter(|known| known.id == id)?.hull)
        }));
        let nowhere = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
        search.boxes.clear();
        search
            .boxes
            .extend(hulls.iter().map(|hull| hull.map_or(nowhere, |hull| hull.body.corners())));
        if !space.colliders.search(search, MOST_LOOKED_AT) {
            return false;
        }
        search.hits.retain(|&(turn, slot)| turns[turn as usize].1.slot != slot);
        near.extend(search.hits.iter().map(|&(turn, slot)| (turn, space.known[slot as usize])));
        met.clear();
        met.extend(
            near.drain(..)
                .filter_map(|(turn, other)| Some((turn, other?.met_by(&hulls[turn as usize]?)?))),
        );
        met.sort_unstable_by_key(|&(turn, (serial, _))| std::cmp::Reverse((turn, serial)));
        true
    }
}
