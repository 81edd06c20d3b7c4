//! Hangs each data card to the left of its first reader, as part of that reader's block.

use super::order::Order;
use super::skyline::Skyline;
use super::wiring::Wiring;
use crate::tools::diagram::{Point, Wire};
use crate::tools::draw::area::{snapped, snapped_up};

pub const DATA_GAP: f32 = 40.0;
/// Data hangs this far below its flow card's top, so the flow wire passes over it.
const HEADROOM: f32 = 40.0;

pub struct Blocks {
    /// For each card, the one that heads its block: a flow card, or data that nothing reads.
    pub head: Vec<usize>,
    /// Each card's corner, from its head's.
    pub offset: Vec<Point>,
    /// For each head, the cards of its block, itself first. Empty for other cards.
    pub members: Vec<Vec<usize>>,
}

impl Blocks {
    pub fn of(wiring: &Wiring, order: &Order) -> Blocks {
        let count = wiring.count();
        let mut blocks = Blocks {
            head: (0..count).collect(),
            offset: vec![[0.0; 2]; count],
            members: vec![Vec::new(); count],
        };
        let mut hung_by = vec![None; count];
        for &card in order.cards.iter().rev().filter(|&&card| wiring.cards[card].is_data) {
            hung_by[card] = blocks.hang(wiring, order, card);
        }
        for head in (0..count).filter(|&card| hung_by[card].is_none()) {
            blocks.stack(wiring, &hung_by, head);
        }
        blocks
    }

    /// Gives a card its block and its x, and returns the wire that it hangs by.
    fn hang(&mut self, wiring: &Wiring, order: &Order, card: usize) -> Option<Wire> {
        let forward =
            wiring.outgoing[card].iter().filter(|it| order.rank[it.to.card] > order.rank[card]);
        let wire = *forward.min_by_key(|wire| {
            (order.rank[self.head[wire.to.card]], self.offset[wire.to.card][0] as i64)
        })?;
        self.head[card] = self.head[wire.to.card];
        self.offset[card][0] = self.offset[wire.to.card][0] - DATA_GAP - wiring.size(card)[0];
        Some(wire)
    }

    /// Gives each card of a block its y: level with the input that it feeds, or as near below as is free.
    fn stack(&mut self, wiring: &Wiring, hung_by: &[Option<Wire>], head: usize) {
        let highest = if wiring.cards[head].is_data { 0.0 } else { HEADROOM };
        let (mut skyline, mut pending) = (Skyline::default(), vec![head]);
        while let Some(card) = pending.pop() {
            self.members[head].push(card);
            if let Some(wire) = &hung_by[card] {
                let level = snapped(self.offset[wire.to.card][1] - wiring.drop(wire)).max(highest);
                let area = wiring.area(card, [self.offset[card][0], level]).grown(8.0);
                let push = snapped_up(skyline.push_needed(area).max(0.0));
                skyline.cover(area.moved([0.0, push]));
                self.offset[card][1] = level + push;
            }
            let hanging =
                wiring.incoming[card].iter().filter(|it| hung_by[it.from.card] == Some(**it));
            let mut sources: Vec<usize> = hanging.map(|wire| wire.from.card).collect();
            sources.sort_by_key(|&source| {
                (std::cmp::Reverse(hung_by[source].map(|it| it.to.pin)), source)
            });
            pending.extend(sources);
        }
    }

    /// How far a block reaches to the left of its head.
    pub fn reach(&self, head: usize) -> f32 {
        self.members[head].iter().map(|&card| -self.offset[card][0]).fold(0.0, f32::max)
    }
}
