//! Where everything in a diagram lies on the canvas.

use rustc_hash::FxHashSet;

use super::area::{Area, sum};
use super::curve::{curve_around, curve_between};
use super::face::{Face, TITLE_Y, comment_face};
use super::frame::frame_around;
use crate::tools::diagram::{Card, Diagram, End, Frame, Pin, Point, Wire};

/// The top left corners of a diagram's cards and comments, in its order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Places {
    pub cards: Vec<Point>,
    pub comments: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    pub cards: Vec<CardFrame>,
    pub comments: Vec<Area>,
    pub frames: Vec<Area>,
    wired: FxHashSet<End>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CardFrame {
    /// The whole card, with its note.
    pub area: Area,
    pub title: Area,
    /// The ports that are drawn, in the order of `Pin`.
    pub pins: Vec<(Pin, Point)>,
    /// Where a click edits each input that is shown and not wired.
    pub fields: Vec<(usize, Area)>,
}

impl Geometry {
    /// What `places` leaves out stands at the origin.
    pub fn new(diagram: &Diagram, places: &Places) -> Geometry {
        let corner = |corners: &[Point], index| corners.get(index).copied().unwrap_or([0.0; 2]);
        let cards = diagram.cards.iter().enumerate();
        let comments = diagram.comments.iter().enumerate();
        let mut geometry = Geometry {
            cards: cards
                .map(|(at, card)| CardFrame::new(card, corner(&places.cards, at)))
                .collect(),
            comments: comments
                .map(|(at, it)| Area::at(corner(&places.comments, at), comment_face(&it.text).0))
                .collect(),
            frames: Vec::new(),
            wired: diagram.wires.iter().flat_map(|wire| [wire.from, wire.to]).collect(),
        };
        geometry.frames = diagram.frames.iter().map(|frame| geometry.around(frame)).collect();
        geometry
    }

    pub(super) fn of_cards(cards: Vec<CardFrame>) -> Geometry {
        Geometry { cards, ..Geometry::default() }
    }

    fn around(&self, frame: &Frame) -> Area {
        let cards = frame.cards.iter().map(|&card| self.cards[card].area);
        let contents = cards.chain(frame.comments.iter().map(|&comment| self.comments[comment]));
        frame_around(Area::around(contents).unwrap_or_default(), &frame.title)
    }

    /// The area of all the cards, comments and frames; an empty one at the origin if there are none.
    pub fn bounds(&self) -> Area {
        let cards = self.cards.iter().map(|card| card.area);
        Area::around(cards.chain(self.comments.iter().chain(&self.frames).copied()))
            .unwrap_or_default()
    }

    /// Where a port is. One that is not drawn is taken to be at the side of the title.
    pub fn pin(&self, end: End) -> Point {
        let CardFrame { pins, title, .. } = &self.cards[end.card];
        match pins.binary_search_by_key(&end.pin, |(pin, _)| *pin) {
            Ok(index) => pins[index].1,
            Err(_) if end.pin.is_output() => [title.max[0], title.min[1] + TITLE_Y],
            Err(_) => [title.min[0], title.min[1] + TITLE_Y],
        }
    }

    pub fn is_wired(&self, end: End) -> bool {
        self.wired.contains(&end)
    }

    /// A wire's cubic Bézier curve, which keeps clear of cards where it can.
    pub fn curve(&self, wire: &Wire) -> [Point; 4] {
        /// Each wire looks at every card, which a larger graph has no time for.
        const MOST_CARDS_AVOIDED: usize = 400;
        let (from, to) = (self.pin(wire.from), self.pin(wire.to));
        if self.cards.len() > MOST_CARDS_AVOIDED {
            return curve_between(from, to);
        }
        curve_around(from, to, self.cards.iter().map(|card| card.area))
    }
}

impl CardFrame {
    fn new(card: &Card, corner: Point) -> CardFrame {
        let face = Face::of(card);
        let ports = face.rows.iter().filter(|row| row.has_port);
        let fields = face.rows.iter().filter_map(|row| match (row.pin, &row.field) {
            (Pin::Input(input), Some(field)) => Some((input, field.area.moved(corner))),
            _ => None,
        });
        CardFrame {
            area: Area::at(corner, face.size),
            title: Area::at(corner, [face.size[0], face.title_height]),
            pins: ports.map(|row| (row.pin, sum(corner, face.port(row)))).collect(),
            fields: fields.collect(),
        }
    }
}
