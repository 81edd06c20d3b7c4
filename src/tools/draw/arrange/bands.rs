//! Lays out each set of cards that are wired together, as a tree along the flow.

use petgraph::unionfind::UnionFind;

use super::blocks::{Blocks, DATA_GAP};
use super::order::{Order, order};
use super::skyline::Skyline;
use super::tangles::least_tangled;
use super::wiring::{Wiring, is_flow};
use crate::tools::diagram::{Point, Wire};
use crate::tools::draw::Area;
use crate::tools::draw::area::{difference, snapped, snapped_up, sum};

const FLOW_GAP: f32 = 50.0;
/// Wires that fan out or come together need more room than a level one.
const FORK_GAP: f32 = 70.0;
/// A wire that skips cards needs room to get round the first of them.
const BYPASS_GAP: f32 = 100.0;
/// Sets each trigger's lanes a little apart from those above.
const TRIGGER_GAP: f32 = 20.0;
/// Kept clear round each card, so lanes lie twice this apart.
const CLEARANCE: f32 = 12.0;
/// Kept clear above a lane that continues another, for the wire that runs back to it.
const RETURN_GAP: f32 = 60.0;

pub struct Band {
    /// Each card, and its corner from the band's.
    pub cards: Vec<(usize, Point)>,
    pub size: Point,
    pub is_reached: bool,
}

/// In the order of their triggers in the file; then those that have none. A chain that would pass `width`
/// goes on in a new line.
pub fn bands(wiring: &Wiring, width: f32) -> Vec<Band> {
    let order = order(wiring);
    let blocks = Blocks::of(wiring, &order);
    let mut tree = Tree::new(wiring, &blocks);
    tree.spread(&order, width);

    let mut joined = UnionFind::new(wiring.count());
    for wire in wiring.outgoing.iter().flatten() {
        joined.union(wire.from.card, wire.to.card);
    }
    let is_root = |&card: &usize| blocks.head[card] == card && tree.entry[card].is_none();
    let mut roots: Vec<usize> = (0..wiring.count()).filter(is_root).collect();
    roots.sort_by_key(|&root| !wiring.cards[root].is_start);
    let (mut groups, mut group_of) = (Vec::<Vec<usize>>::new(), vec![None; wiring.count()]);
    for root in roots {
        let group = *group_of[joined.find_mut(root)].get_or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(root);
    }
    groups.into_iter().map(|roots| least_tangled(wiring, roots, |roots| tree.band(roots))).collect()
}

/// The blocks, with one flow wire chosen to lead to each.
struct Tree<'a> {
    wiring: &'a Wiring,
    blocks: &'a Blocks,
    /// Of each head.
    x: Vec<f32>,
    /// How often the flow has wrapped on its way to each head.
    line: Vec<usize>,
    entry: Vec<Option<Wire>>,
}

/// Blocks that follow one another with level wires, and so move up and down as one.
#[derive(Default)]
struct Lane {
    /// Each head, and its y from the first one's.
    heads: Vec<(usize, f32)>,
    /// What its cards and wires need to have clear.
    areas: Vec<Area>,
}

impl<'a> Tree<'a> {
    fn new(wiring: &'a Wiring, blocks: &'a Blocks) -> Self {
        let count = wiring.count();
        Tree { wiring, blocks, x: vec![0.0; count], line: vec![0; count], entry: vec![None; count] }
    }

    fn right_of(&self, card: usize) -> f32 {
        self.x[self.blocks.head[card]] + self.blocks.offset[card][0] + self.wiring.size(card)[0]
    }

    /// Puts each block just right of all its sources in its line, and has it follow the nearest in the flow.
    fn spread(&mut self, order: &Order, width: f32) {
        let Tree { wiring, blocks, .. } = *self;
        let has_several = |wires: &Vec<Wire>| wires.iter().filter(|it| is_flow(it)).count() > 1;
        let is_join = Vec::from_iter(wiring.incoming.iter().map(has_several));
        let gap_after = |card| match wiring.flows_from(card).count() {
            0 | 1 => FLOW_GAP,
            _ if wiring.flows_from(card).any(|wire| is_join[wire.to.card]) => BYPASS_GAP,
            _ => FORK_GAP,
        };
        let gaps: Vec<f32> = (0..wiring.count()).map(gap_after).collect();
        // Where each head's chain goes on if it wraps.
        let mut indents = vec![0.0; wiring.count()];
        for &head in order.cards.iter().filter(|&&card| blocks.head[card] == card) {
            let reach = blocks.reach(head);
            let least_gap = if is_join[head] { FORK_GAP } else { FLOW_GAP };
            let wires = blocks.members[head].iter().flat_map(|&card| &wiring.incoming[card]);
            let wires = wires.filter(|it| order.rank[blocks.head[it.from.card]] < order.rank[head]);
            let line_of = |wire: &Wire| self.line[blocks.head[wire.from.card]];
            let line = wires.clone().filter(|it| is_flow(it)).map(line_of).max().unwrap_or(0);
            let mut x = reach;
            for wire in Vec::from_iter(wires.filter(|it| line_of(it) == line)) {
                let start = self.right_of(wire.from.card);
                if !is_flow(wire) {
                    x = x.max(start + DATA_GAP - blocks.offset[wire.to.card][0]);
                    continue;
                }
                x = x.max(start + reach + gaps[wire.from.card].max(least_gap));
                if self.entry[head].is_none_or(|entry| start > self.right_of(entry.from.card)) {
                    self.entry[head] = Some(*wire);
                }
            }
            indents[head] = match self.entry[head] {
                None if wiring.cards[head].is_start => x + wiring.size(head)[0] + BYPASS_GAP,
                None => 0.0,
                // A side branch wraps under its own start, so that the wires to later ones pass on its left.
                Some(entry)
                    if wiring.flows_from(entry.from.card).next() != Some(&entry)
                        && x < 0.4 * width =>
                {
                    (x - reach).max(indents[entry.from.card])
                }
                Some(entry) => indents[entry.from.card],
            };
            // The last card of a chain is not worth a line of its own, unless it stands for a wide frame.
            let wraps = x + wiring.size(head)[0] > width
                && x - reach > indents[head] + 0.3 * width
                && self.entry[head].is_some()
                && (wiring.flows_from(head).next().is_some() || wiring.size(head)[0] > 0.5 * width);
            self.x[head] = if wraps { indents[head] + reach } else { x };
            self.line[head] = line + usize::from(wraps);
        }
    }

    fn is_wrapped(&self, wire: &Wire) -> bool {
        self.line[wire.to.card] > self.line[wire.from.card]
    }

    /// The branch that a lane goes on by.
    fn level_branch(&self, head: usize) -> Option<&Wire> {
        self.branches(head).next().filter(|wire| !self.is_wrapped(wire))
    }

    /// The wires that other blocks follow this one by, in the order of its ports.
    fn branches(&self, head: usize) -> impl DoubleEndedIterator<Item = &Wire> {
        self.wiring.flows_from(head).filter(|wire| self.entry[wire.to.card] == Some(**wire))
    }

    fn lane(&self, first: usize) -> Lane {
        let (mut lane, mut next) = (Lane::default(), Some((first, 0.0)));
        while let Some((head, y)) = next {
            lane.heads.push((head, y));
            if let Some(entry) = &self.entry[head] {
                let level = y + self.wiring.geometry.pin(entry.to)[1];
                lane.areas.extend(self.corridor(entry, level));
                if self.is_wrapped(entry) {
                    let top = self.wiring.area(head, [0.0, y]).min[1];
                    let min = [self.x[head] - self.blocks.reach(head), top - RETURN_GAP];
                    lane.areas.push(Area { min, max: [self.right_of(entry.from.card), top] });
                }
            }
            let areas = self.corners(head, y).map(|(card, at)| self.wiring.area(card, at));
            lane.areas.extend(areas.map(|area| area.grown(CLEARANCE)));
            let branch = self.level_branch(head);
            next = branch.map(|it| (it.to.card, y + snapped(self.wiring.drop(it))));
            if let (None, Some(onward)) = (next, self.wiring.flows_from(head).next()) {
                let level = y + self.wiring.geometry.pin(onward.from)[1];
                lane.areas.extend(self.corridor(onward, level));
            }
        }
        lane
    }

    /// The strip that a long wire runs along.
    fn corridor(&self, wire: &Wire, level: f32) -> Option<Area> {
        let left = self.right_of(wire.from.card) + FLOW_GAP - CLEARANCE;
        let right = self.x[wire.to.card] - FLOW_GAP + CLEARANCE;
        let strip = Area { min: [left, level - CLEARANCE], max: [right, level + CLEARANCE] };
        (left < right).then_some(strip)
    }

    fn corners(&self, head: usize, y: f32) -> impl Iterator<Item = (usize, Point)> {
        let members = self.blocks.members[head].iter();
        members.map(move |&card| (card, sum([self.x[head], y], self.blocks.offset[card])))
    }

    /// Stacks lanes downward. A lane's later branches go first, so that earlier ones pass beneath
    /// them and no wires of the tree cross.
    fn band(&self, roots: &[usize]) -> Band {
        let (mut skyline, mut cards) = (Skyline::default(), Vec::new());
        let mut pending: Vec<(usize, f32)> = roots.iter().rev().map(|&root| (root, 0.0)).collect();
        while let Some((first, highest)) = pending.pop() {
            let lane = self.lane(first);
            let apart = if self.entry[first].is_none() { TRIGGER_GAP } else { 0.0 };
            let pushes = lane.areas.iter().map(|&area| skyline.push_needed(area) + apart);
            let top = snapped_up(pushes.fold(highest, f32::max));
            lane.areas.iter().for_each(|area| skyline.cover(area.moved([0.0, top])));
            let (mut forks, mut wrapped) = (Vec::new(), Vec::new());
            for &(head, y) in &lane.heads {
                cards.extend(self.corners(head, top + y));
                let others = self.branches(head).rev();
                for wire in others.filter(|&wire| self.level_branch(head) != Some(wire)) {
                    let level = (wire.to.card, top + y + snapped(self.wiring.drop(wire)));
                    // A lane goes on beneath its own branches, but above the other modes of its trigger.
                    let is_mode = self.entry[head].is_none();
                    if is_mode {
                        pending.push(level);
                    } else if self.is_wrapped(wire) {
                        wrapped.push(level);
                    } else {
                        forks.push(level);
                    }
                }
            }
            pending.extend(wrapped.into_iter().chain(forks));
        }
        let areas = cards.iter().map(|&(card, corner)| self.wiring.area(card, corner));
        let bounds = Area::around(areas).unwrap_or_default();
        cards.iter_mut().for_each(|(_, corner)| *corner = difference(*corner, bounds.min));
        let is_reached = cards.iter().any(|&(card, _)| self.wiring.cards[card].is_reached);
        Band { cards, size: bounds.size().map(snapped_up), is_reached }
    }
}
