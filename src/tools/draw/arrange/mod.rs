//! Finds places for the cards and comments that `layout` leaves out.
//!
//! Cards are put in an order that wires run forward in (`order`). Each flow card and the data that
//! it reads make a block (`blocks`). Blocks are strung into lanes along the flow, and the lanes of
//! all that is wired together are stacked into a band (`bands`, `tangles`). Bands are packed into
//! columns (`packing`) with long chains wrapped (`wrapping`), or fitted round the cards that have a
//! position (`settling`).

mod bands;
mod blocks;
mod order;
mod packing;
mod settling;
mod skyline;
mod tangles;
mod wiring;
mod wrapping;

use super::area::{Area, snapped, snapped_up, sum};
use super::geometry::{Geometry, Places};
use crate::tools::diagram::{Diagram, Point};
use bands::Band;
use settling::Occupancy;
use wiring::Wiring;

/// A comment that is this close to a card belongs to it.
const NEAR: f32 = 80.0;

/// What has a position keeps it. The rest get multiples of 10, and overlap nothing.
pub fn arrange(diagram: &Diagram) -> Places {
    arranged(&Wiring::of(diagram), &vec![None; diagram.comments.len()])
}

/// Arranges everything afresh. A comment that is `shown` beside a card goes just above that card.
pub fn tidy(diagram: &Diagram, shown: &Geometry) -> Places {
    const GAP: f32 = 10.0;
    let mut unplaced = diagram.clone();
    unplaced.cards.iter_mut().for_each(|card| card.position = None);
    unplaced.comments.iter_mut().for_each(|comment| comment.position = None);
    let mut wiring = Wiring::of(&unplaced);
    let mut anchors = vec![None; diagram.comments.len()];
    // Backwards, because each goes above those that its card has already.
    for (index, &area) in shown.comments.iter().enumerate().rev() {
        // One that nobody has placed is about the whole graph.
        let Some(card) = diagram.comments[index].position.and_then(|_| card_beside(area, shown))
        else {
            continue;
        };
        let ([width, height], room) = (area.size(), &mut wiring.overhead[card]);
        *room = [room[0].max(snapped_up(width)), room[1] + snapped_up(height + GAP)];
        anchors[index] = Some((card, room[1]));
    }
    arranged(&wiring, &anchors)
}

/// The nearest card, if any is near. A comment stands above its card more often than below it.
fn card_beside(comment: Area, shown: &Geometry) -> Option<usize> {
    let distance = |card: Area| {
        let gap = |axis: usize| {
            (card.min[axis] - comment.max[axis]).max(comment.min[axis] - card.max[axis]).max(0.0)
        };
        let is_below = comment.min[1] >= card.max[1];
        (gap(0) + gap(1)) * if is_below { 2.0 } else { 1.0 }
    };
    let cards = shown.cards.iter().map(|card| card.area).enumerate();
    let near = cards.filter(|&(_, card)| card.grown(NEAR).overlaps(comment));
    let rank = |card: Area| (distance(card) as u32, (card.min[0] - comment.min[0]).abs() as u32);
    near.min_by_key(|&(_, card)| rank(card)).map(|(index, _)| index)
}

/// `anchors` has, for each comment that keeps to a card, that card and how far above it the comment starts.
fn arranged(wiring: &Wiring, anchors: &[Option<(usize, f32)>]) -> Places {
    let mut floor = Occupancy::new(wiring);
    let is_fixed = |card: usize| wiring.diagram.cards[card].position.is_some();
    if !(0..wiring.count()).all(is_fixed) {
        let (held, free): (Vec<Band>, Vec<Band>) = bands::bands(wiring, f32::INFINITY)
            .into_iter()
            .partition(|band| band.cards.iter().any(|&(card, _)| is_fixed(card)));
        floor.settle(&held);
        floor.add_apart(&wrapping::wrapped(wiring, free));
    }
    let taken = floor.bounds().unwrap_or_default();
    let cards = floor.into_places();
    let given = wiring.diagram.comments.iter().zip(anchors).map(|(comment, anchor)| {
        comment.position.or(anchor.map(|(card, rise)| sum(cards[card], [0.0, -rise])))
    });
    let comments = place_comments(wiring, given.collect(), taken);
    Places { cards, comments }
}

/// Those that are `given` no place stand in rows above everything else.
fn place_comments(wiring: &Wiring, given: Vec<Option<Point>>, taken: Area) -> Vec<Point> {
    const GAP: f32 = 20.0;
    let room = taken.size()[0].max(900.0);
    let (mut pen, mut bottom) = ([0.0; 2], 0.0_f32);
    let mut places = vec![[0.0; 2]; given.len()];
    for index in (0..given.len()).filter(|&index| given[index].is_none()) {
        let [width, height] = wiring.geometry.comments[index].size();
        if pen[0] + width > room {
            pen = [0.0, bottom];
        }
        places[index] = pen;
        pen[0] += width + GAP;
        bottom = bottom.max(snapped_up(pen[1] + height + GAP));
    }
    // They are far enough off that the next tidying does not take them for a card's own.
    let corner = [taken.min[0], taken.min[1] - bottom - NEAR].map(snapped);
    given.into_iter().zip(places).map(|(it, place)| it.unwrap_or(sum(corner, place))).collect()
}
