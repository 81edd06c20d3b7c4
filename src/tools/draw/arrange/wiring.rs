//! Cards and wires, with the look-ups that arranging them needs.

use crate::tools::diagram::{Card, Diagram, Look, Pin, Point, Wire};
use crate::tools::draw::{Area, Geometry, Places};

pub struct Wiring {
    pub cards: Vec<Traits>,
    /// With every card at the origin, so it gives sizes, and ports from their card's corner.
    pub geometry: Geometry,
    /// Each card's wires, in the order of its ports. A wire from a card to itself is left out.
    pub incoming: Vec<Vec<Wire>>,
    pub outgoing: Vec<Vec<Wire>>,
}

/// What decides where a card goes, besides its size and its wires.
#[derive(Clone, Copy)]
pub struct Traits {
    pub position: Option<Point>,
    pub is_reached: bool,
    /// Whether a flow that runs can start here.
    pub is_start: bool,
    /// Whether it stands beside its reader, having no place in a flow.
    pub is_data: bool,
    /// The room that is kept above it, for its comments.
    pub overhead: Point,
}

impl Wiring {
    pub fn of(diagram: &Diagram) -> Self {
        let traits = |card: &Card| Traits {
            position: card.position,
            is_reached: card.is_reached,
            is_start: matches!(card.look, Look::Trigger | Look::Gate) && !card.has_flow_input,
            is_data: matches!(card.look, Look::Data | Look::Unknown),
            overhead: [0.0; 2],
        };
        let geometry = Geometry::new(diagram, &Places::default());
        Self::new(diagram.cards.iter().map(traits).collect(), geometry, &diagram.wires)
    }

    pub fn new(mut cards: Vec<Traits>, geometry: Geometry, wires: &[Wire]) -> Self {
        let (mut incoming, mut outgoing) = (vec![vec![]; cards.len()], vec![vec![]; cards.len()]);
        for wire in wires.iter().filter(|wire| wire.from.card != wire.to.card) {
            incoming[wire.to.card].push(*wire);
            outgoing[wire.from.card].push(*wire);
            if is_flow(wire) {
                (cards[wire.from.card].is_data, cards[wire.to.card].is_data) = (false, false);
            }
        }
        incoming.iter_mut().for_each(|wires| wires.sort_by_key(|wire| wire.to.pin));
        outgoing.iter_mut().for_each(|wires| wires.sort_by_key(|wire| wire.from.pin));
        Wiring { cards, geometry, incoming, outgoing }
    }

    pub fn count(&self) -> usize {
        self.cards.len()
    }

    /// It is as wide as its comments, if they are wider.
    pub fn size(&self, card: usize) -> Point {
        let [width, height] = self.geometry.cards[card].area.size();
        [width.max(self.cards[card].overhead[0]), height]
    }

    /// With the room above it.
    pub fn area(&self, card: usize, corner: Point) -> Area {
        let min = [corner[0], corner[1] - self.cards[card].overhead[1]];
        Area { min, ..Area::at(corner, self.size(card)) }
    }

    /// How far a wire's second card must lie below its first for the wire to be level.
    pub fn drop(&self, wire: &Wire) -> f32 {
        self.geometry.pin(wire.from)[1] - self.geometry.pin(wire.to)[1]
    }

    pub fn flows_from(&self, card: usize) -> impl DoubleEndedIterator<Item = &Wire> {
        self.outgoing[card].iter().filter(|wire| is_flow(wire))
    }
}

pub fn is_flow(wire: &Wire) -> bool {
    wire.to.pin == Pin::FlowIn
}
