//! Fits cards in among those that have a position already.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::bands::Band;
use super::wiring::Wiring;
use crate::tools::diagram::Point;
use crate::tools::draw::Area;
use crate::tools::draw::area::{difference, snapped, snapped_up, sum};

const CLEARANCE: f32 = 12.0;

/// The places that have been given out.
pub struct Occupancy<'a> {
    wiring: &'a Wiring,
    places: Vec<Option<Point>>,
    /// The areas that are taken, under each square of a coarse grid that they touch.
    squares: FxHashMap<[i32; 2], Vec<Area>>,
    /// Those that would lie under too many squares, as a frame round cards that are far apart does.
    vast: Vec<Area>,
    bounds: Option<Area>,
}

impl<'a> Occupancy<'a> {
    /// With the cards that have a position. `obstacles` are what else to keep clear of.
    pub fn new(wiring: &'a Wiring, obstacles: &[Area]) -> Self {
        let places = vec![None; wiring.count()];
        let (squares, vast, bounds) = Default::default();
        let mut floor = Occupancy { wiring, places, squares, vast, bounds };
        for (index, card) in wiring.cards.iter().enumerate() {
            card.position.into_iter().for_each(|corner| floor.put(index, corner));
        }
        obstacles.iter().for_each(|&area| floor.take(area));
        floor
    }

    pub fn bounds(&self) -> Option<Area> {
        self.bounds
    }

    pub fn into_places(self) -> Vec<Point> {
        self.places.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Places each card of these bands relative to the nearest placed card that it is wired to, with
    /// the offset that it has in its band, or lower if that place is taken.
    pub fn settle(&mut self, bands: &[Band]) {
        let wiring = self.wiring;
        let mut tidy = vec![[0.0; 2]; wiring.count()];
        let cards = || bands.iter().flat_map(|band| &band.cards);
        cards().for_each(|&(card, corner)| tidy[card] = corner);
        let tidy = &tidy;
        let neighbours = |placed: usize| {
            let sources = wiring.incoming[placed].iter().map(|wire| wire.from.card);
            let readers = wiring.outgoing[placed].iter().map(|wire| wire.to.card);
            sources.chain(readers).map(move |card| {
                let [across, down] = difference(tidy[card], tidy[placed]);
                Reverse(((across.abs() + down.abs()) as u64, card, placed))
            })
        };
        let fixed = cards().map(|&(card, _)| card).filter(|&card| self.places[card].is_some());
        let mut nearest: BinaryHeap<_> = fixed.flat_map(neighbours).collect();
        while let Some(Reverse((_, card, placed))) = nearest.pop() {
            let (None, Some(anchor)) = (self.places[card], self.places[placed]) else { continue };
            let wanted = sum(anchor, difference(tidy[card], tidy[placed])).map(snapped);
            self.put(card, self.free_place(card, wanted));
            nearest.extend(neighbours(card));
        }
    }

    /// Adds cards that are arranged among themselves, and wired to nothing that is placed.
    pub fn add_apart(&mut self, cards: &[(usize, Point)]) {
        let placed = self.places.iter().enumerate();
        let placed = placed.filter_map(|(card, corner)| Some(self.wiring.area(card, (*corner)?)));
        let beneath = |taken: Area| [taken.min[0], taken.max[1] + 60.0].map(snapped);
        // An obstacle does not move them unless it is in the way.
        let near = Area::around(placed).map_or([0.0; 2], beneath);
        let is_clear = |&(card, at): &(usize, Point)| self.obstacle(card, sum(at, near)).is_none();
        let shift = self.bounds.filter(|_| !cards.iter().all(is_clear)).map_or(near, beneath);
        cards.iter().for_each(|&(card, corner)| self.put(card, sum(corner, shift)));
    }

    fn free_place(&self, card: usize, [x, mut y]: Point) -> Point {
        /// Bounds the search through a tall pile of cards.
        const MOST_TRIES: usize = 40;
        for _ in 0..MOST_TRIES {
            let Some(obstacle) = self.obstacle(card, [x, y]) else { return [x, y] };
            y = snapped_up(obstacle.max[1] + 2.0 * CLEARANCE);
        }
        [x, snapped_up(self.bounds.unwrap_or_default().max[1] + 2.0 * CLEARANCE)]
    }

    fn obstacle(&self, card: usize, corner: Point) -> Option<Area> {
        let area = self.wiring.area(card, corner).grown(CLEARANCE);
        let near = squares(area).filter_map(|square| self.squares.get(&square));
        near.flatten().chain(&self.vast).copied().find(|taken| taken.overlaps(area))
    }

    fn put(&mut self, card: usize, corner: Point) {
        self.places[card] = Some(corner);
        self.take(self.wiring.area(card, corner));
    }

    fn take(&mut self, area: Area) {
        if area.size().iter().all(|&side| side < 10_000.0) {
            squares(area).for_each(|square| self.squares.entry(square).or_default().push(area));
        } else {
            self.vast.push(area);
        }
        self.bounds = Some(self.bounds.map_or(area, |bounds| bounds.union(area)));
    }
}

fn squares(area: Area) -> impl Iterator<Item = [i32; 2]> {
    const SIDE: f32 = 320.0;
    let [first, last] = [area.min, area.max].map(|it| it.map(|edge| (edge / SIDE).floor() as i32));
    (first[0]..=last[0]).flat_map(move |x| (first[1]..=last[1]).map(move |y| [x, y]))
}
