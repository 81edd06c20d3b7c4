//! Arranges each frame by itself, and then the graph with one large card in place of each frame.

use super::wiring::{Traits, Wiring, is_flow};
use super::{Arranged, arrange_cards};
use crate::tools::diagram::{Diagram, End, Frame, Pin, Point, Wire};
use crate::tools::draw::area::{difference, snapped_up, sum};
use crate::tools::draw::geometry::CardFrame;
use crate::tools::draw::{Area, Geometry, frame_around};

/// `layout` may put a frame's cards any distance apart.
const LONGEST_SIDE: f32 = 1e7;

/// What the outer arrangement moves as one: a frame, or a card that is in none.
struct Unit {
    traits: Traits,
    shape: CardFrame,
    is_frame: bool,
    /// Each card, and its corner from the unit's.
    cards: Vec<(usize, Point)>,
}

/// `comments` has the area of each comment that has a position.
pub fn arrange_framed(diagram: &Diagram, wiring: &Wiring, comments: &[Option<Area>]) -> Arranged {
    let fixed = |card: usize| Some(wiring.area(card, wiring.cards[card].position?));
    let written = Vec::from_iter(comments.iter().flatten().copied());
    let mut taken = Vec::from_iter((0..wiring.count()).filter_map(fixed).chain(written.clone()));
    let mut is_framed = vec![false; wiring.count()];
    // Frames keep the order that they are listed in, and stand among the other cards where their first cards do.
    let mut ranks = Vec::from_iter(diagram.frames.iter().map(|frame| frame.cards[0]));
    ranks.sort_unstable();
    let mut units = Vec::new();
    for (frame, rank) in diagram.frames.iter().zip(ranks) {
        frame.cards.iter().for_each(|&card| is_framed[card] = true);
        units.push((rank, Unit::of_frame(frame, wiring, comments, &mut taken)));
    }
    units.extend(
        (0..wiring.count())
            .filter(|&card| !is_framed[card])
            .map(|card| (card, Unit::of_card(card, wiring))),
    );
    units.sort_by_key(|(rank, _)| *rank);
    let mut units = Vec::from_iter(units.into_iter().map(|(_, unit)| unit));

    let wires = wires_between(&mut units, wiring);
    let geometry = Geometry::of_cards(units.iter().map(|unit| unit.shape.clone()).collect());
    let outer = Wiring::new(units.iter().map(|unit| unit.traits).collect(), geometry, &wires);
    let Arranged { corners: of_units, bounds } = arrange_cards(&outer, &written);
    let mut corners = vec![[0.0; 2]; wiring.count()];
    for (unit, corner) in units.iter().zip(of_units) {
        for &(card, within) in &unit.cards {
            // Rounding must not move a card that has a position.
            corners[card] = wiring.cards[card].position.unwrap_or(sum(corner, within));
        }
    }
    Arranged { corners, bounds }
}

impl Unit {
    fn of_card(card: usize, wiring: &Wiring) -> Self {
        let (traits, shape) = (wiring.cards[card], wiring.geometry.cards[card].clone());
        Self { traits, shape, is_frame: false, cards: vec![(card, [0.0; 2])] }
    }

    /// If any of its cards has a position the frame stays there, and its other cards keep clear of what is `taken`.
    fn of_frame(
        frame: &Frame,
        wiring: &Wiring,
        comments: &[Option<Area>],
        taken: &mut Vec<Area>,
    ) -> Self {
        let inner = part_of(wiring, &frame.cards);
        let any = |test: fn(&Traits) -> bool| inner.cards.iter().any(test);
        let is_fixed = any(|card| card.position.is_some());
        let is_settling = is_fixed && any(|card| card.position.is_none());
        let corners = arrange_cards(&inner, if is_settling { taken } else { &[] }).corners;
        let mut areas = Vec::from_iter((0..).zip(&corners).map(|(card, &at)| inner.area(card, at)));
        if is_fixed {
            taken.extend(&areas);
            areas.extend(frame.comments.iter().filter_map(|&comment| comments[comment]));
        }
        let area = frame_around(Area::around(areas).unwrap_or_default(), &frame.title);
        let outline =
            Area::at([0.0; 2], area.size().map(|side| snapped_up(side.min(LONGEST_SIDE))));
        let offsets = corners.iter().map(|&corner| difference(corner, area.min));
        Self {
            traits: Traits {
                position: is_fixed.then_some(area.min),
                is_reached: any(|card| card.is_reached),
                is_start: any(|card| card.is_start),
                is_data: !any(|card| !card.is_data),
                overhead: [0.0; 2],
            },
            shape: CardFrame {
                area: outline,
                title: outline,
                pins: Vec::new(),
                fields: Vec::new(),
            },
            is_frame: true,
            cards: frame.cards.iter().copied().zip(offsets).collect(),
        }
    }

    /// A frame gets a port on its edge, level with the card's.
    fn port_for(&mut self, pin: Pin, level: f32) -> Pin {
        let CardFrame { area, pins, .. } = &mut self.shape;
        let pin = match pin {
            _ if !self.is_frame => return pin,
            Pin::FlowIn if pins.iter().any(|&(known, _)| known == pin) => return pin,
            Pin::FlowIn => pin,
            Pin::Exit(_) => Pin::Exit(pins.len()),
            Pin::Input(_) => Pin::Input(pins.len()),
            Pin::Output(_) => Pin::Output(pins.len()),
        };
        let index = pins.partition_point(|&(known, _)| known < pin);
        pins.insert(index, (pin, [if pin.is_output() { area.max[0] } else { 0.0 }, level]));
        pin
    }
}

/// Some cards, which are in ascending order, with the wires among them.
fn part_of(wiring: &Wiring, cards: &[usize]) -> Wiring {
    let within = |end: End| Some(End { card: cards.binary_search(&end.card).ok()?, ..end });
    let wires = cards.iter().flat_map(|&card| &wiring.outgoing[card]);
    let wires =
        wires.filter_map(|it| Some(Wire { from: within(it.from)?, to: within(it.to)?, ..*it }));
    let shapes = cards.iter().map(|&card| wiring.geometry.cards[card].clone());
    let traits = cards.iter().map(|&card| wiring.cards[card]);
    Wiring::new(traits.collect(), Geometry::of_cards(shapes.collect()), &Vec::from_iter(wires))
}

fn wires_between(units: &mut [Unit], wiring: &Wiring) -> Vec<Wire> {
    let mut homes = vec![(0, 0.0); wiring.count()];
    for (index, unit) in units.iter().enumerate() {
        unit.cards.iter().for_each(|&(card, [_, top])| homes[card] = (index, top));
    }
    let level = |end: End| homes[end.card].1 + wiring.geometry.pin(end)[1];
    let mut wires = wiring.outgoing.concat();
    wires.retain(|wire| homes[wire.from.card].0 != homes[wire.to.card].0);
    // A frame's ports are numbered from the top.
    wires.sort_by(|a, b| level(a.from).total_cmp(&level(b.from)));
    for wire in &mut wires {
        units[homes[wire.to.card].0].traits.is_start &= !is_flow(wire);
        for end in [&mut wire.from, &mut wire.to] {
            let (unit, _) = homes[end.card];
            *end = End { card: unit, pin: units[unit].port_for(end.pin, level(*end)) };
        }
    }
    wires
}
