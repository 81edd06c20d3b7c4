//! What stops a mover: the solid objects and blocking tiles near its way.

use super::Cast;
use super::body::{Body, Hull, SLACK, union};
use super::sweep::Sweep;
use crate::base::tiles::{ALL_SIDES, Tile, Tilemap};
use crate::base::vectors::{Vector, dot, plus, times};
use crate::base::{ObjectId, Outcome, Region};
use crate::world::{Collider, Physics, Scope, Transform};

/// A blocked object that is in play, at the place that it has come to in a move.
#[derive(Clone, Copy)]
pub struct Mover {
    pub id: ObjectId,
    pub hull: Hull,
    /// What is pushing or carrying it, and so does not stop it.
    pub pusher: Option<ObjectId>,
}

/// A solid's box, or a tile.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub owner: ObjectId,
    corners: [Vector; 2],
    /// Only for a box that is not upright.
    turned: Option<Body>,
    /// A bit for each side that blocks: the top, the bottom, the left and the right.
    blocks: u8,
    /// A tile's column and row.
    pub tile: [i64; 2],
}

/// The stretch that an obstacle takes up along one direction. A mover that is outside any is outside the obstacle.
#[derive(Clone, Copy)]
pub struct Slab {
    pub direction: Vector,
    pub ends: [f64; 2],
    /// Whether each end blocks.
    pub blocks: [bool; 2],
}

/// One end of a slab, as a wall for a mover.
#[derive(Clone, Copy)]
pub struct Face {
    direction: Vector,
    /// 1 if it faces along the direction, or else -1.
    sign: f64,
    edge: f64,
    /// How far the mover reaches toward it.
    reach: f64,
}

impl Obstacle {
    pub fn is_one_way(&self) -> bool {
        self.blocks != ALL_SIDES
    }

    /// A slope's own sides come first, and floors before walls.
    pub fn slabs(&self) -> impl Iterator<Item = Slab> {
        let of_box = |body: Body| {
            body.axes().map(|direction| {
                let (center, reach) = (dot(body.center, direction), body.reach(direction));
                Slab { direction, ends: [center - reach, center + reach], blocks: [true; 2] }
            })
        };
        let upright = [(1, [0.0, 1.0]), (0, [1.0, 0.0])].map(|(axis, direction)| Slab {
            direction,
            ends: self.corners.map(|corner| corner[axis]),
            blocks: [0, 1].map(|end| self.blocks >> (2 * (1 - axis) + end) & 1 == 1),
        });
        self.turned.map(of_box).into_iter().flatten().chain(upright)
    }

    /// Every face, with whether it blocks.
    pub fn faces(&self, mover: Body) -> impl Iterator<Item = (Face, bool)> {
        self.slabs()
            .flat_map(move |slab| [0, 1].map(|end| (slab.face(end, mover), slab.blocks[end])))
    }

    pub fn is_entered_by(&self, mover: Body) -> bool {
        self.faces(mover).all(|(face, _)| face.depth(mover.center) > SLACK)
    }
}

impl Slab {
    pub fn face(&self, end: usize, mover: Body) -> Face {
        let (direction, sign) = (self.direction, [-1.0, 1.0][end]);
        Face { direction, sign, edge: self.ends[end], reach: mover.reach(direction) }
    }
}

impl Face {
    pub fn normal(self) -> Vector {
        self.direction.map(|along| along * self.sign + 0.0)
    }

    /// Where along its direction a mover's middle is when it touches.
    fn stop(self) -> f64 {
        self.edge + self.sign * self.reach
    }

    /// How far past it a mover with this middle has gone.
    pub fn depth(self, center: Vector) -> f64 {
        self.sign * (self.stop() - dot(center, self.direction))
    }

    pub fn faces(self, point: Vector) -> bool {
        self.depth(point) < self.reach
    }

    pub fn moved(self, way: Vector) -> Self {
        Self { edge: self.edge + dot(way, self.direction), ..self }
    }

    /// The nearest middle with which a mover touches it. If it is upright, that may be a whole pixel.
    pub fn flush(self, mut center: Vector, is_whole: bool) -> Vector {
        let Some(across) = self.direction.iter().position(|along| *along == 0.0) else {
            return plus(center, times(self.normal(), self.depth(center)));
        };
        center[1 - across] =
            if is_whole { self.sign * (self.sign * self.stop()).ceil() + 0.0 } else { self.stop() };
        center
    }

    /// The whole pixel that is next to a middle, and no deeper in.
    pub fn rounded(self, center: Vector) -> Vector {
        let normal = self.normal();
        let (steep, mut whole) =
            (usize::from(normal[1].abs() >= normal[0].abs()), center.map(f64::round));
        while self.depth(whole) > self.depth(center).max(0.0) + SLACK && whole[steep].abs() < 1e15 {
            whole[steep] += normal[steep].signum();
        }
        whole
    }
}

impl Transform {
    /// The corners of the box round all of it that may stop a mover.
    pub(super) fn blocking_corners(&self) -> Option<[Vector; 2]> {
        let solid =
            (self.solid && self.collider != Collider::None).then(|| Body::of(self).corners());
        let corners =
            |area: Region| [[area.x, area.y], [area.x + area.width, area.y + area.height]];
        let tiles = self.tilemap.iter().flat_map(|tilemap| {
            tilemap.ground(self.position).map(|(_, corner)| corners(tilemap.area(corner)))
        });
        solid.into_iter().chain(tiles).reduce(union)
    }
}

impl Physics<'_> {
    #[inline]
    pub(super) fn mover(&self, id: ObjectId) -> Option<Mover> {
        let object = self
            .objects
            .get(id)
            .filter(|it| !it.is_unhindered && it.transform.blocked && it.is_in_play())?;
        Some(Mover { id, hull: Hull::of_mover(&object.transform), pusher: None })
    }

    /// Visits all that may stop a mover on a straight way: solids, oldest first, and then tiles.
    pub(super) fn visit_obstacles(
        &mut self,
        mover: &Mover,
        way: Vector,
        mut visit: impl FnMut(&Obstacle),
    ) -> Outcome {
        let sweep = Sweep::new(mover.hull.body, way);
        let blockers = super::Filter { layers: 0, is_solid: true, ..mover.hull.filter() };
        let solids =
            self.find_objects(sweep.bounds(), Some(blockers), |_, object| object.transform.solid)?;
        let ground = self.ground_near(mover, sweep.bounds())?;
        let is_other = |other: &ObjectId| Some(*other) != mover.pusher;
        // What is attached to it moves with it, and so is never in its way.
        for &other in solids.iter().chain(&ground).filter(|it| is_other(it)) {
            if !self.objects.is_within(other, mover.id, self.budget)? {
                self.solid(mover, other).iter().for_each(&mut visit);
            }
        }
        for other in self.space.cast(Cast::Tiled).chain(ground).filter(is_other) {
            if !self.objects.is_within(other, mover.id, self.budget)? {
                self.budget.spend(1 + self.visit_tiles(mover, &sweep, other, &mut visit) / 2)?;
            }
        }
        Ok(())
    }

    /// The same, for what one object has.
    pub(super) fn visit_obstacles_of(
        &mut self,
        owner: ObjectId,
        mover: &Mover,
        way: Vector,
        mut visit: impl FnMut(&Obstacle),
    ) -> Outcome {
        self.solid(mover, owner).iter().for_each(&mut visit);
        let sweep = Sweep::new(mover.hull.body, way);
        self.budget.spend(1 + self.visit_tiles(mover, &sweep, owner, &mut visit) / 2)
    }

    pub(super) fn solid(&self, mover: &Mover, owner: ObjectId) -> Option<Obstacle> {
        let hull = Hull::of(&self.objects[owner].transform);
        // What is pushed pushes on, so a stack of crates rides a lift.
        let gives_way = mover.pusher.is_some() && hull.is_stopped_by(&mover.hull);
        (mover.hull.is_stopped_by(&hull) && !gives_way).then(|| Obstacle {
            owner,
            corners: hull.body.corners(),
            turned: hull.body.is_turned().then_some(hull.body),
            blocks: ALL_SIDES,
            tile: [0; 2],
        })
    }

    /// Looks only at the tiles along the line. Gives how many those are.
    pub(super) fn visit_tiles(
        &self,
        mover: &Mover,
        sweep: &Sweep,
        owner: ObjectId,
        mut visit: impl FnMut(&Obstacle),
    ) -> u64 {
        let Transform { tilemap, position, scrolls, .. } = &*self.objects[owner].transform;
        let Some(tilemap): Option<&Tilemap> =
            tilemap.as_deref().filter(|_| *scrolls == mover.hull.scrolls)
        else {
            return 0;
        };
        let size = tilemap.tileset.size;
        let mut count = 0;
        for (layer, corner) in tilemap.ground(*position) {
            let span = |axis: usize, [from, to]: [f64; 2]| {
                tilemap.span(axis, from - corner[axis], to - corner[axis])
            };
            for row in span(1, sweep.covered(1, [0.0, 1.0])) {
                let top = corner[1] + row as f64 * size[1];
                let near_row = sweep.within([0.0, 1.0], [top - 1.0, top + size[1] + 1.0]);
                let columns = span(0, sweep.covered(0, near_row));
                count += 1 + columns.clone().count() as u64;
                for tile in columns.map(|column| [column, row]) {
                    if let Some(blocks @ 1..) = tilemap.get(layer, tile).map(Tile::blocks) {
                        let least = [corner[0] + tile[0] as f64 * size[0], top];
                        let corners = [least, plus(least, size)];
                        visit(&Obstacle { owner, corners, turned: None, blocks, tile });
                    }
                }
            }
        }
        count
    }

    /// The solids and tilemaps near a mover that are in locations other than the current, oldest first.
    ///
    /// Locations may lie on top of one another. The mover is then in the current one, or else the first.
    pub(super) fn ground_near(
        &mut self,
        mover: &Mover,
        [least, most]: [Vector; 2],
    ) -> Outcome<Vec<ObjectId>> {
        let Some(current) =
            self.scenes.shown_location(self.catalog).filter(|_| !self.space.ground.is_empty())
        else {
            return Ok(Vec::new());
        };
        let (work, slots) = self.space.ground.find([least, most], None, &mut self.space.search);
        let mut found = Vec::from_iter(slots.map(|slot| self.objects.id(slot)));
        self.budget.spend(work)?;
        found.sort_unstable_by_key(|&id| self.objects[id].serial);
        let near = Region {
            x: least[0],
            y: least[1],
            width: most[0] - least[0],
            height: most[1] - least[1],
        };
        let area = |id: ObjectId| match self.objects[id].scope {
            Scope::Within(place) => Some((place, self.catalog.location_area(place)?)),
            _ => None,
        };
        let places = self.catalog.location_area(current).map(|area| (current, area)).into_iter();
        let mut places = places.chain(found.iter().flat_map(|&id| area(id)));
        let home = places.find(|(_, area)| area.contains(mover.hull.body.center));
        let is_hidden =
            |place, area: Region| home.is_some_and(|home| home.0 != place && home.1.overlaps(area));
        found.retain(|&id| {
            area(id).is_some_and(|(place, area)| area.overlaps(near) && !is_hidden(place, area))
        });
        Ok(found)
    }
}
