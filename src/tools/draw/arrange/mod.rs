//! Finds places for the cards and comments that `layout` leaves out.
//!
//! Cards are put in an order that wires run forward in (`order`). Each flow card and the data that
//! it reads make a block (`blocks`). Blocks are strung into lanes along the flow, and the lanes of
//! all that is wired together are stacked into a band (`bands`, `tangles`). Bands are packed into
//! columns (`packing`) with long chains wrapped (`wrapping`), or fitted round the cards that have a
//! position (`settling`). All of that is done inside each frame, and then with each frame as one card (`frames`).

mod bands;
mod blocks;
mod frames;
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

/// The corner of each card, and the area of all that has a place.
struct Arranged {
    corners: Vec<Point>,
    bounds: Area,
}

/// What has a position keeps it. The rest get multiples of 10, and overlap nothing.
pub fn arrange(diagram: &Diagram) -> Places {
    arranged(diagram, &vec![None; diagram.comments.len()])
}

/// Arranges everything afresh. A comment that is `shown` beside a card goes just above that card.
pub fn tidy(diagram: &Diagram, shown: &Geometry) -> Places {
    let mut unplaced = diagram.clone();
    unplaced.cards.iter_mut().for_each(|card| card.position = None);
    unplaced.comments.iter_mut().for_each(|comment| comment.position = None);
    let owner = |(index, &area): (usize, &Area)| {
        let home = diagram.frames.iter().position(|frame| frame.comments.contains(&index));
        let shares_frame =
            |card| diagram.frames.iter().position(|frame| frame.cards.contains(&card)) == home;
        // One that nobody has placed is about the whole graph, or its whole frame.
        diagram.comments[index].position.and_then(|_| card_beside(area, shown, shares_frame))
    };
    arranged(&unplaced, &Vec::from_iter(shown.comments.iter().enumerate().map(owner)))
}

/// The nearest card, if any is near. A comment stands above its card more often than below it.
fn card_beside(
    comment: Area,
    shown: &Geometry,
    is_wanted: impl Fn(usize) -> bool,
) -> Option<usize> {
    let distance = |card: Area| {
        let gap = |axis: usize| {
            (card.min[axis] - comment.max[axis]).max(comment.min[axis] - card.max[axis]).max(0.0)
        };
        let is_below = comment.min[1] >= card.max[1];
        (gap(0) + gap(1)) * if is_below { 2.0 } else { 1.0 }
    };
    let cards = shown.cards.iter().map(|card| card.area).enumerate();
    let near = cards.filter(|&(at, card)| card.grown(NEAR).overlaps(comment) && is_wanted(at));
    let rank = |card: Area| (distance(card) as u32, (card.min[0] - comment.min[0]).abs() as u32);
    near.min_by_key(|&(_, card)| rank(card)).map(|(index, _)| index)
}

/// `owners` has the card of each comment that goes just above one.
fn arranged(diagram: &Diagram, owners: &[Option<usize>]) -> Places {
    const GAP: f32 = 10.0;
    let (mut wiring, mut owners) = (Wiring::of(diagram), owners.to_vec());
    for frame in &diagram.frames {
        frame
            .comments
            .iter()
            .for_each(|&comment| _ = owners[comment].get_or_insert(frame.cards[0]));
    }
    let (mut fixed, mut anchors) = (vec![None; owners.len()], vec![None; owners.len()]);
    // Backwards, because each goes above those that its card has already.
    for (index, comment) in diagram.comments.iter().enumerate().rev() {
        let [width, height] = wiring.geometry.comments[index].size();
        fixed[index] = comment.position.map(|corner| Area::at(corner, [width, height]));
        if let (None, Some(card)) = (comment.position, owners[index]) {
            let room = &mut wiring.cards[card].overhead;
            *room = [room[0].max(snapped_up(width)), room[1] + snapped_up(height + GAP)];
            anchors[index] = Some((card, room[1]));
        }
    }
    let Arranged { corners: cards, bounds } = frames::arrange_framed(diagram, &wiring, &fixed);
    let given = diagram.comments.iter().zip(anchors).map(|(comment, anchor)| {
        comment.position.or(anchor.map(|(card, rise)| sum(cards[card], [0.0, -rise])))
    });
    let comments = place_comments(&wiring, given.collect(), bounds);
    Places { cards, comments }
}

fn arrange_cards(wiring: &Wiring, obstacles: &[Area]) -> Arranged {
    let mut floor = Occupancy::new(wiring, obstacles);
    let is_fixed = |card: usize| wiring.cards[card].position.is_some();
    if !(0..wiring.count()).all(is_fixed) {
        let (held, free): (Vec<Band>, Vec<Band>) = bands::bands(wiring, f32::INFINITY)
            .into_iter()
            .partition(|band| band.cards.iter().any(|&(card, _)| is_fixed(card)));
        floor.settle(&held);
        floor.add_apart(&wrapping::wrapped(wiring, free));
    }
    Arranged { bounds: floor.bounds().unwrap_or_default(), corners: floor.into_places() }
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
