//! What lies at a point of a stage, or in a box.

use super::{Item, Role, Selection, Stage, Subject};
use crate::base::Region;
use crate::base::vectors::{Vector, length, minus};
use crate::tools::edit::List;
use crate::world::Shape;

impl Item {
    /// Whether there is nothing of it to see, so that a pin stands in for it.
    pub fn needs_pin(&self) -> bool {
        let is_seen = self.transform.shows() && self.outline.has_area();
        self.role == Role::Object && !is_seen && !self.is_location()
    }

    /// Anything smaller than `reach` counts as that large.
    fn covers(&self, point: Vector, reach: f64, is_selected: bool) -> bool {
        if self.needs_pin() && length(minus(point, self.transform.position)) <= 1.5 * reach {
            return true;
        }
        let (local, size) = (self.outline.local(point), self.outline.size);
        let [x, y] = [0, 1].map(|axis| local[axis].abs() / (size[axis] / 2.0).max(reach));
        let is_inside = match self.transform.shape {
            Shape::Ellipse if self.transform.tilemap.is_none() => x * x + y * y <= 1.0,
            _ => x.max(y) <= 1.0,
        };
        is_inside && (self.transform.shows() || self.is_location() || is_selected)
    }
}

impl Stage {
    /// Whether an item covers so much that a click on it is more likely meant for something else.
    pub fn is_backdrop(&self, item: &Item) -> bool {
        let is_large = self.screen.is_some() && self.layout.is_large(item.outline.size);
        is_large
            || item.is_location()
            || item.role == Role::Subject
            || item.transform.tilemap.is_some()
    }

    /// The items at a point, with the likeliest first. A child stands for its container unless it is selected.
    pub fn pick(&self, point: Vector, reach: f64, selection: &Selection) -> Vec<usize> {
        let is_selected = |at: usize| selection.contains(&self.items[at].entry.address);
        let covers = |&at: &usize| {
            let item = &self.items[at];
            item.role != Role::Scenery && item.covers(point, reach, is_selected(at))
        };
        let mut hits = Vec::from_iter(self.back_to_front.iter().rev().copied().filter(covers));
        // Pins are drawn over everything.
        hits.sort_by_key(|&at| (self.is_backdrop(&self.items[at]), !self.items[at].needs_pin()));
        let mut picked = Vec::new();
        for at in hits.into_iter().map(|at| if is_selected(at) { at } else { self.outermost(at) }) {
            if !picked.contains(&at) {
                picked.push(at);
            }
        }
        picked
    }

    /// The object that an item is a part of, or else the item itself.
    pub fn outermost(&self, at: usize) -> usize {
        let container = |&at: &usize| {
            self.items[at].container.filter(|&above| self.items[above].role == Role::Object)
        };
        std::iter::successors(Some(at), container).last().unwrap_or(at)
    }

    /// The objects that lie wholly in an area. On the map those are locations, if there are any.
    pub fn enclosed(&self, area: Region) -> Selection {
        let is_inside = |&(at, item): &(usize, &Item)| {
            let corners = item.outline.corners();
            let points = if item.needs_pin() { &[item.transform.position][..] } else { &corners };
            item.role == Role::Object
                && self.outermost(at) == at
                && points.iter().all(|point| area.contains(*point))
        };
        let mut inside = Vec::from_iter(self.items.iter().enumerate().filter(is_inside));
        if inside.iter().any(|(_, item)| item.is_location()) {
            inside.retain(|(_, item)| item.is_location());
        }
        inside.into_iter().map(|(_, item)| item.entry.address.clone()).collect()
    }

    /// The items that can be selected, from front to back, each with its number of ancestors. Children
    /// come under their parents.
    pub fn tree(&self) -> Vec<(usize, usize)> {
        let is_listed = |at: &usize| self.items[*at].role == Role::Object;
        let (mut children, mut pending) = (vec![Vec::new(); self.items.len()], Vec::new());
        let mut listed = Vec::from_iter(self.back_to_front.iter().copied().filter(is_listed));
        listed.sort_by_key(|&at| (self.items[at].is_location(), !self.items[at].is_marker()));
        for at in listed {
            match self.items[at].parent.filter(is_listed) {
                Some(parent) => children[parent].push(at),
                None => pending.push((at, 0)),
            }
        }
        let mut rows = Vec::new();
        while let Some((at, level)) = pending.pop() {
            rows.push((at, level));
            pending.extend(children[at].iter().map(|&child| (child, level + 1)));
        }
        rows
    }

    /// On the map, the free area at a point that lines up with a location, and which location that is.
    pub fn vacancy(&self, point: Vector) -> Option<(Region, Option<usize>)> {
        if self.subject != Subject::Map {
            return None;
        }
        let locations = self.items.iter().filter(|item| item.is_location());
        let areas = Vec::from_iter(locations.map(|item| item.outline.bounds()));
        let in_line_with = |area: Region| {
            let start = |from: f64, side: f64, to: f64| from + ((to - from) / side).floor() * side;
            let (x, y) =
                (start(area.x, area.width, point[0]), start(area.y, area.height, point[1]));
            Region { x, y, ..area }
        };
        if self.layout.list(&List::Locations).is_empty() {
            return Some((in_line_with(self.layout.first_area()), None));
        }
        let distance = |at: usize| length(minus(areas[at].center(), point));
        let mut nearest = Vec::from_iter(0..areas.len());
        nearest.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let is_free = |new: Region| new.contains(point) && !areas.iter().any(|it| it.overlaps(new));
        let mut candidates =
            nearest.into_iter().take(8).map(|at| (in_line_with(areas[at]), Some(at)));
        candidates.find(|&(new, _)| is_free(new))
    }
}
