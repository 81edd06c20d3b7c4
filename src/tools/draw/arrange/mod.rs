//! Finds places for the cards and comments that `layout` leaves out.
//!
//! Cards are put in an order that wires run forward in (`order`). Each flow card and the data that
//! it reads make a block (`blocks`). Blocks are strung into lanes along the flow, and the lanes of
//! all that is wired together are stacked into a band (`bands`, `tangles`). Bands are packed into
//! columns (`packing`), or fitted round the cards that have a position (`settling`).

mod bands;
mod blocks;
mod order;
mod packing;
mod settling;
mod skyline;
mod tangles;
mod wiring;

use super::area::{Area, snapped, snapped_up, sum};
use super::geometry::Places;
use crate::tools::diagram::{Diagram, Point};
use bands::Band;
use settling::Occupancy;
use wiring::Wiring;

/// What has a position keeps it. The rest get multiples of 10, and overlap nothing.
pub fn arrange(diagram: &Diagram) -> Places {
    let wiring = Wiring::of(diagram);
    let mut floor = Occupancy::new(&wiring);
    let is_fixed = |card: usize| diagram.cards[card].position.is_some();
    if !(0..diagram.cards.len()).all(is_fixed) {
        let (held, free): (Vec<Band>, Vec<Band>) = bands::bands(&wiring)
            .into_iter()
            .partition(|band| band.cards.iter().any(|&(card, _)| is_fixed(card)));
        floor.settle(&held);
        floor.add_apart(&packing::packed(free));
    }
    let comments = place_comments(&wiring, floor.bounds().unwrap_or_default());
    Places { cards: floor.into_places(), comments }
}

/// Those with no position stand in rows above everything else.
fn place_comments(wiring: &Wiring, taken: Area) -> Vec<Point> {
    const GAP: f32 = 20.0;
    let comments = &wiring.diagram.comments;
    let room = taken.size()[0].max(900.0);
    let (mut pen, mut bottom) = ([0.0; 2], 0.0_f32);
    let mut places = vec![[0.0; 2]; comments.len()];
    for (index, _) in comments.iter().enumerate().filter(|(_, it)| it.position.is_none()) {
        let [width, height] = wiring.geometry.comments[index].size();
        if pen[0] + width > room {
            pen = [0.0, bottom];
        }
        places[index] = pen;
        pen[0] += width + GAP;
        bottom = bottom.max(snapped_up(pen[1] + height + GAP));
    }
    let corner = [taken.min[0], taken.min[1] - bottom - GAP].map(snapped);
    comments
        .iter()
        .zip(places)
        .map(|(it, place)| it.position.unwrap_or(sum(corner, place)))
        .collect()
}
