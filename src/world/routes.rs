//! Finds a shortest way over tiles, by A*. Costs are whole numbers, so every machine finds the same way.

use std::cell::RefCell;

use pathfinding::prelude::astar;

use crate::base::tiles::{ALL_SIDES, Bounds, Layer, Tilemap};
use crate::base::vectors::{Vector, length, minus};
use crate::base::{Budget, Outcome};
use crate::world::SLACK;

/// The cost of the longer side of a tile. With it, a square's diagonal is very nearly whole: 99.
const LONGER_SIDE: f64 = 70.0;
/// What a cell that has been searched counts as.
const CELL_WORK: u64 = 20;
const CELL_BYTES: u64 = 128;

/// The sides by which a tile is entered.
const TOP: u8 = 1;
const BOTTOM: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// A bit for each cell near the start that has been searched, which spares `astar` from looking it up again.
struct Finished([u64; 1024]);

impl Finished {
    #[inline]
    fn place(key: u32) -> Option<usize> {
        let [x, y] = [key >> 16, key].map(|along| i8::try_from(along as i16).ok());
        Some(usize::from(x? as u8) << 8 | usize::from(y? as u8))
    }

    fn insert(&mut self, key: u32) {
        Self::place(key).into_iter().for_each(|at| self.0[at / 64] |= 1 << (at % 64));
    }

    #[inline]
    fn contains(&self, key: u32) -> bool {
        Self::place(key).is_some_and(|at| self.0[at / 64] >> (at % 64) & 1 == 1)
    }
}

/// The tiles of some tilemaps, as seen on the grid of one.
pub struct Terrain<'a> {
    /// Of cell `[0, 0]`.
    corner: Vector,
    size: Vector,
    /// The layers that lie on the grid, each with the cells that it covers.
    aligned: Vec<(&'a Layer, Bounds)>,
    /// The others, each with the way from its own corner to the grid's.
    askew: Vec<(&'a Tilemap, &'a Layer, Vector)>,
}

impl<'a> Terrain<'a> {
    pub fn new(corner: Vector, size: Vector) -> Self {
        Self { corner, size, aligned: Vec::new(), askew: Vec::new() }
    }

    pub fn add(&mut self, tilemap: &'a Tilemap, position: Vector) {
        for (layer, corner) in tilemap.ground(position) {
            let way = minus(self.corner, corner);
            let cells = [0, 1].map(|axis| way[axis] / self.size[axis]);
            let is_whole = cells.iter().all(|it| it.fract() == 0.0 && it.abs() < 1e15);
            if is_whole && tilemap.tileset.size == self.size {
                let first = [0, 1].map(|axis| tilemap.bounds.first[axis] - cells[axis] as i64);
                self.aligned.push((layer, Bounds { first, ..tilemap.bounds }));
            } else {
                self.askew.push((tilemap, layer, way));
            }
        }
    }

    /// The sides by which a cell cannot be entered, or nothing if no tilemap covers it.
    #[inline(always)]
    fn blocks(&self, at: [i64; 2], work: &mut u64) -> Option<u8> {
        let mut sides = None;
        for (layer, bounds) in &self.aligned {
            if let Some(tile) = bounds.position(at).and_then(|position| layer.tiles.get(position)) {
                sides = Some(sides.unwrap_or(0) | tile.blocks());
            }
        }
        *work += self.aligned.len() as u64;
        if self.askew.is_empty() { sides } else { self.blocks_askew(at, sides, work) }
    }

    /// A cell blocks as all the tiles that reach into it do.
    #[inline(never)]
    fn blocks_askew(&self, at: [i64; 2], mut sides: Option<u8>, work: &mut u64) -> Option<u8> {
        for (tilemap, layer, way) in &self.askew {
            let [columns, rows] = [0, 1].map(|axis| {
                let from = way[axis] + at[axis] as f64 * self.size[axis];
                tilemap.span(axis, from + SLACK, from + self.size[axis] - SLACK)
            });
            *work += 4;
            for at in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
                sides =
                    Some(sides.unwrap_or(0) | tilemap.get(layer, at).map_or(0, |it| it.blocks()));
                *work += 1;
            }
        }
        sides
    }

    /// The middles of the cells on the way, without the first. There are none if there is no way.
    pub fn find_path(
        &self,
        ends: [Vector; 2],
        by_corners: bool,
        budget: &mut Budget,
    ) -> Outcome<Vec<Vector>> {
        let cell_of = |point: Vector| {
            let along = |axis: usize| (point[axis] - self.corner[axis]) / self.size[axis];
            let [x, y] = [0, 1].map(|axis| Some(along(axis).floor()).filter(|it| it.abs() < 1e15));
            Some([x? as i64, y? as i64])
        };
        let [Some(start), Some(end)] = ends.map(cell_of) else { return Ok(Vec::new()) };
        // A cell is known by two 16-bit steps from the start, which are quick to hash and to compare.
        let pack = |at: [i64; 2]| {
            let [x, y] = [0, 1].map(|axis| i16::try_from(at[axis] - start[axis]).ok());
            Some(u32::from(x? as u16) << 16 | u32::from(y? as u16))
        };
        let unpack =
            |key: u32| [start[0] + i64::from((key >> 16) as i16), start[1] + i64::from(key as i16)];
        let mut work = 0;
        let is_possible = self.blocks(start, &mut work).is_some()
            && self.blocks(end, &mut work).is_some_and(|sides| sides != ALL_SIDES);
        budget.spend(work)?;
        let Some(goal) = pack(end).filter(|_| is_possible) else { return Ok(Vec::new()) };

        let unit = LONGER_SIDE / self.size[0].max(self.size[1]);
        let costs = self.size.map(|side| (side * unit).round().max(1.0));
        let costs = [costs[0], costs[1], length(costs).round()].map(|cost| cost as u32);
        let saving = if by_corners { costs[0] + costs[1] - costs[2] } else { 0 };
        let estimate = |&key: &u32| {
            let at = unpack(key);
            let [x, y] = [0, 1].map(|axis| at[axis].abs_diff(end[axis]) as u32);
            x * costs[0] + y * costs[1] - x.min(y) * saving
        };

        let (mut searched, outcome) = (0, RefCell::new(Ok(())));
        let mut finished = Finished([0; 1024]);
        let neighbours = |&key: &u32| {
            let ([x, y], mut work) = (unpack(key), CELL_WORK);
            finished.insert(key);
            let (mut found, mut count) = ([(0, 0); 8], 0);
            let mut enter = std::convert::identity(
                #[inline(always)]
                |[across, down]: [i64; 2], sides: u8, cost: u32| {
                    let at = [x + across, y + down];
                    let is_open = self.blocks(at, &mut work).unwrap_or(ALL_SIDES) & sides == 0;
                    if let Some(key) = pack(at) {
                        // Which tiles are walls cannot be predicted, so this does not branch on it.
                        found[count] = (key, cost);
                        count += usize::from(is_open & !finished.contains(key));
                    }
                    is_open
                },
            );
            let across = [enter([1, 0], LEFT, costs[0]), enter([-1, 0], RIGHT, costs[0])];
            let down = [enter([0, 1], TOP, costs[1]), enter([0, -1], BOTTOM, costs[1])];
            if by_corners {
                // No corner is cut if both ways round it are open.
                for [a, b] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
                    if across[a] && down[b] {
                        enter(
                            [[1, -1][a], [1, -1][b]],
                            [LEFT, RIGHT][a] | [TOP, BOTTOM][b],
                            costs[2],
                        );
                    }
                }
            }
            searched += CELL_BYTES;
            if let Err(fault) = budget.spend(work).and_then(|()| budget.allow_bytes(searched)) {
                *outcome.borrow_mut() = Err(fault);
            }
            found.into_iter().take(count)
        };
        let found =
            astar(&0, neighbours, estimate, |&key| key == goal || outcome.borrow().is_err());
        outcome.into_inner()?;
        let middle = |key: u32| {
            let at = unpack(key);
            [0, 1].map(|axis| self.corner[axis] + (at[axis] as f64 + 0.5) * self.size[axis])
        };
        Ok(found.map_or(Vec::new(), |(keys, _)| keys.into_iter().skip(1).map(middle).collect()))
    }
}
