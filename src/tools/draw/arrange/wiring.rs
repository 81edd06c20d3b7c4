//! A diagram with the look-ups that arranging it needs.

use crate::tools::diagram::{Diagram, Look, Pin, Point, Wire};
use crate::tools::draw::{Area, Geometry, Places};

pub struct Wiring<'a> {
    pub diagram: &'a Diagram,
    /// With every card at the origin, so it gives sizes, and ports from their card's corner.
    pub geometry: Geometry,
    /// Each card's wires, in the order of its ports. A wire from a card to itself is left out.
    pub incoming: Vec<Vec<Wire>>,
    pub outgoing: Vec<Vec<Wire>>,
    /// Whether a card stands beside its reader, having no place in a flow.
    pub is_data: Vec<bool>,
    /// The room that is kept above each card, for its comments.
    pub overhead: Vec<Point>,
}

impl<'a> Wiring<'a> {
    pub fn of(diagram: &'a Diagram) -> Self {
        let cards = &diagram.cards;
        let (mut incoming, mut outgoing) = (vec![vec![]; cards.len()], vec![vec![]; cards.len()]);
        let mut is_data: Vec<bool> =
            cards.iter().map(|card| matches!(card.look, Look::Data | Look::Unknown)).collect();
        for wire in diagram.wires.iter().filter(|wire| wire.from.card != wire.to.card) {
            incoming[wire.to.card].push(*wire);
            outgoing[wire.from.card].push(*wire);
            if is_flow(wire) {
                (is_data[wire.from.card], is_data[wire.to.card]) = (false, false);
            }
        }
        incoming.iter_mut().for_each(|wires| wires.sort_by_key(|wire| wire.to.pin));
        outgoing.iter_mut().for_each(|wires| wires.sort_by_key(|wire| wire.from.pin));
        let geometry = Geometry::new(diagram, &Places::default());
        let overhead = vec![[0.0; 2]; cards.len()];
        Wiring { diagram, geometry, incoming, outgoing, is_data, overhead }
    }

    pub fn count(&self) -> usize {
        self.diagram.cards.len()
    }

    /// It is as wide as its comments, if they are wider.
    pub fn size(&self, card: usize) -> Point {
        let [width, height] = self.geometry.cards[card].area.size();
        [width.max(self.overhead[card][0]), height]
    }

    /// With the room above it.
    pub fn area(&self, card: usize, corner: Point) -> Area {
        let min = [corner[0], corner[1] - self.overhead[card][1]];
        Area { min, ..Area::at(corner, self.size(card)) }
    }

    /// How far a wire's second card must lie below its first for the wire to be level.
    pub fn drop(&self, wire: &Wire) -> f32 {
        self.geometry.pin(wire.from)[1] - self.geometry.pin(wire.to)[1]
    }

    pub fn flows_from(&self, card: usize) -> impl DoubleEndedIterator<Item = &Wire> {
        self.outgoing[card].iter().filter(|wire| is_flow(wire))
    }

    /// Whether a flow that runs can start here.
    pub fn is_start(&self, card: usize) -> bool {
        let card = &self.diagram.cards[card];
        matches!(card.look, Look::Trigger | Look::Gate) && !card.has_flow_input
    }
}

pub fn is_flow(wire: &Wire) -> bool {
    wire.to.pin == Pin::FlowIn
}
