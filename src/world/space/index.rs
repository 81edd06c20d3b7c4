//! A spatial index: grids of ever larger squares, with each box in the one square that has its middle,
//! on the finest grid whose squares are no smaller than it.
//!
//! Colliders have a set of grids for each combination of layers, so a search skips a crowd that it cannot meet.
//!
//! With many boxes, a search is bound by cache misses. So entries are small, and have their box's
//! bounds, which spares looking at the objects that are only near.

use super::squares::{Square, Squares};
use crate::base::vectors::{Vector, is_finite, minus, plus, times};

/// Ends a list of slots.
const NO_SLOT: u32 = u32::MAX;

/// What a search reads of a slot.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// Two corners that lie just outside its box.
    least: [f32; 2],
    most: [f32; 2],
    /// The slot after it in its square.
    next: u32,
}

/// What only a change needs.
#[derive(Clone, Copy, Debug, Default)]
struct Address {
    /// Its grid and its square, if the slot has a box.
    home: Option<(u16, Square)>,
    previous: u32,
}

/// What a collider can meet. As a query, it finds those that it can meet, and with `is_solid` only the solid ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filter {
    pub layers: i64,
    pub checks: i64,
    pub is_solid: bool,
}

impl Filter {
    /// One that a query finds if it finds either.
    #[inline]
    pub fn with(self, other: Option<Filter>) -> Filter {
        let Filter { layers, checks, is_solid } = other.unwrap_or(self);
        Filter {
            layers: self.layers | layers,
            checks: self.checks | checks,
            is_solid: self.is_solid | is_solid,
        }
    }

    /// No filter, on either side, lets everything through.
    #[inline]
    pub fn finds(query: Option<Filter>, class: Option<Filter>) -> bool {
        let Some((query, class)) = query.zip(class) else { return true };
        query.checks & class.layers | class.checks & query.layers != 0
            && (class.is_solid || !query.is_solid)
    }
}

#[derive(Clone, Debug)]
struct Grid {
    level: u8,
    class: Option<Filter>,
    /// The first slot of each square that has any.
    squares: Squares,
    /// Two corners round all that it has held since it was last empty.
    extent: [[f32; 2]; 2],
}

const NOWHERE: [[f32; 2]; 2] = [[f32::INFINITY; 2], [f32::NEG_INFINITY; 2]];

#[derive(Clone, Debug, Default)]
pub struct Index {
    grids: Vec<Grid>,
    /// The positions of the grids, by level.
    order: Vec<u16>,
    /// Both by object slot.
    entries: Vec<Entry>,
    addresses: Vec<Address>,
}

/// What is looked for and what is found. It is kept only for its room.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Each as two corners.
    pub boxes: Vec<([Vector; 2], Option<Filter>)>,
    /// By box: the work that it took, which does not depend on the order of anything.
    pub work: Vec<u64>,
    /// The position of a box, with a slot found for it.
    pub hits: Vec<(u32, u32)>,
    bounds: Vec<[[f32; 2]; 2]>,
    /// By box: the most work that a grid of the present level has taken.
    level_work: Vec<u64>,
    /// The slots to look at next.
    open: Vec<(u32, u32)>,
}

fn side(level: u8) -> f64 {
    f64::from(16 << level)
}

fn square(point: Vector, level: u8) -> Square {
    // Held well inside the type, so that squares can be counted without overflow.
    point.map(|along| {
        // This divides by the side. Rounding down by hand saves a call on processors that have no instruction for it.
        let exact = (along * f64::from_bits((1023 - 4 - u64::from(level)) << 52)).clamp(-1e9, 1e9);
        exact as i32 - i32::from(exact < f64::from(exact as i32))
    })
}

/// A corner, moved in a `direction` by more than rounding can take back.
fn outside(corner: Vector, direction: f64) -> [f32; 2] {
    corner.map(|along| (along + direction * (0.01 + along.abs() * 1e-6)) as f32)
}

/// `f32::min` takes longer, to allow for `NaN`.
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
fn are_apart([least, most]: [[f32; 2]; 2], [low, high]: [[f32; 2]; 2]) -> bool {
    let along = |axis: usize| (most[axis] < low[axis]) | (least[axis] > high[axis]);
    along(0) | along(1)
}

impl Index {
    /// No box may be wider or higher than this.
    pub const LONGEST_SIDE: f64 = (16 << 24) as f64;

    pub fn is_empty(&self) -> bool {
        self.grids.iter().all(|grid| grid.squares.is_empty())
    }

    /// Gives a slot the box between two corners, or none.
    #[inline]
    pub fn put(&mut self, slot: u32, corners: Option<[Vector; 2]>) {
        if corners.is_some() || (slot as usize) < self.entries.len() {
            self.put_in_class(slot, corners, None);
        }
    }

    fn grid_for(&mut self, level: u8, class: Option<Filter>) -> u16 {
        /// Each search looks at every grid, so beyond these, classes share one.
        const MOST_GRIDS: usize = 32;
        if let Some(known) = self.grids.iter().position(|it| it.level == level && it.class == class)
        {
            return known as u16;
        }
        if self.grids.len() >= MOST_GRIDS && class.is_some() {
            return self.grid_for(level, None);
        }
        self.order.push(self.grids.len() as u16);
        self.grids.push(Grid { level, class, squares: Squares::default(), extent: NOWHERE });
        self.order.sort_by_key(|&at| self.grids[usize::from(at)].level);
        self.grids.len() as u16 - 1
    }

    pub fn put_in_class(&mut self, slot: u32, corners: Option<[Vector; 2]>, class: Option<Filter>) {
        let corners = corners.filter(|&[least, most]| is_finite(least) && is_finite(most));
        let home = corners.map(|[least, most]| {
            let size = minus(most, least);
            let level = (0..24)
                .find(|&level| side(level) >= size[0] && side(level) >= size[1])
                .unwrap_or(24);
            (self.grid_for(level, class), square(plus(least, times(size, 0.5)), level))
        });
        if slot as usize >= self.entries.len() {
            if home.is_none() {
                return;
            }
            self.entries.resize(slot as usize + 1, Entry::default());
            self.addresses.resize(slot as usize + 1, Address::default());
        }
        let old = self.addresses[slot as usize];
        if old.home != home {
            self.remove(old, self.entries[slot as usize].next);
        }
        let mut next = NO_SLOT;
        if let Some(([least, most], (grid, square))) = corners.zip(home) {
            let (entry, grid) =
                (&mut self.entries[slot as usize], &mut self.grids[usize::from(grid)]);
            (entry.least, entry.most) = (outside(least, -1.0), outside(most, 1.0));
            let [low, high] = &mut grid.extent;
            for axis in 0..2 {
                (low[axis], high[axis]) =
                    (lesser(low[axis], entry.least[axis]), -lesser(-high[axis], -entry.most[axis]));
            }
            if old.home == home {
                return;
            }
            next = grid.squares.insert(square, slot).unwrap_or(NO_SLOT);
        }
        self.entries[slot as usize].next = next;
        self.addresses[slot as usize] = Address { home, previous: NO_SLOT };
        if let Some(after) = self.addresses.get_mut(next as usize) {
            after.previous = slot;
        }
    }

    fn remove(&mut self, Address { home, previous }: Address, next: u32) {
        let Some((grid, square)) = home else { return };
        if let Some(after) = self.addresses.get_mut(next as usize) {
            after.previous = previous;
        }
        if let Some(before) = self.entries.get_mut(previous as usize) {
            before.next = next;
        } else {
            let Grid { squares, extent, .. } = &mut self.grids[usize::from(grid)];
            match next {
                NO_SLOT => squares.remove(square),
                _ => _ = squares.insert(square, next),
            }
            if squares.is_empty() {
                *extent = NOWHERE;
            }
        }
    }

    /// Finds, for each of the search's boxes, the slots of all that reach into it and of some that are near.
    /// Gives up, with false, if there are several and it has looked at more than `most` slots.
    ///
    /// It goes a stage at a time over all of them, and takes no branch on what it has just read. So
    /// cache misses overlap, and a large index is nearly as quick as a small one.
    pub fn search(&self, search: &mut Search, most: usize) -> bool {
        let Search { boxes, work, hits, bounds, level_work, open } = search;
        bounds.clear();
        bounds.extend(
            boxes.iter().map(|&([least, most], _)| [outside(least, -1.0), outside(most, 1.0)]),
        );
        work.clear();
        work.resize(boxes.len(), 0);
        hits.clear();
        open.clear();
        let mut left = if boxes.len() > 1 { most } else { usize::MAX };
        let grid = |at: &u16| &self.grids[usize::from(*at)];
        for level in self.order.chunk_by(|a, b| grid(a).level == grid(b).level) {
            // A level counts as one grid, so that more layers never count more work.
            level_work.clear();
            level_work.resize(boxes.len(), 0);
            for Grid { level, class, squares, extent } in level.iter().map(grid) {
                let (first, reach) = (open.len(), side(*level) / 2.0);
                for (query, ([least, most], filter)) in boxes.iter().enumerate() {
                    if !Filter::finds(*filter, *class) || are_apart(*extent, bounds[query]) {
                        continue;
                    }
                    let corners =
                        [least.map(|along| along - reach), most.map(|along| along + reach)];
                    let corners = corners.map(|corner| square(corner, *level));
                    let taken = squares.visit(corners, |place| open.push((query as u32, place)));
                    let before = level_work[query];
                    (work[query], level_work[query]) =
                        (work[query] + taken.saturating_sub(before), taken.max(before));
                    if open.len() > left {
                        return false;
                    }
                }
                open[first..].iter_mut().for_each(|(_, place)| *place = squares.slot_at(*place));
            }
        }
        while !open.is_empty() {
            let Some(rest) = left.checked_sub(open.len()) else { return false };
            left = rest;
            let (mut found, mut going_on) = (hits.len(), 0);
            hits.resize(found + open.len(), (0, 0));
            for at in 0..open.len() {
                let (query, slot) = open[at];
                let entry = &self.entries[slot as usize];
                (hits[found], open[going_on]) = ((query, slot), (query, entry.next));
                found += usize::from(!are_apart([entry.least, entry.most], bounds[query as usize]));
                going_on += usize::from(entry.next != NO_SLOT);
                work[query as usize] += 1;
            }
            hits.truncate(found);
            open.truncate(going_on);
        }
        true
    }

    /// The same for one box. Gives the work that it took, and the slots in no meaningful order.
    pub fn find<'a>(
        &self,
        corners: [Vector; 2],
        filter: Option<Filter>,
        search: &'a mut Search,
    ) -> (u64, impl Iterator<Item = u32> + use<'a>) {
        search.boxes.clear();
        search.boxes.push((corners, filter));
        self.search(search, usize::MAX);
        (search.work[0], search.hits.iter().map(|(_, slot)| *slot))
    }
}
