//! Puts cards in an order that as many wires as possible run forward in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use super::wiring::{Wiring, is_flow};
use crate::tools::diagram::Wire;

pub struct Order {
    pub cards: Vec<usize>,
    /// Each card's position in `cards`.
    pub rank: Vec<usize>,
}

/// Flow wires and the wires of data nodes run forward unless they form a cycle. A wire from an
/// action's output gives way to those, since a loop may read what a later action gave last time.
pub fn order(wiring: &Wiring) -> Order {
    let finished = finishing_times(wiring);
    // For each card, how many firm wires and other wires come from cards not yet ordered.
    let mut awaited: Vec<[usize; 2]> = vec![[0; 2]; wiring.count()];
    let class = |wire: &Wire| match is_firm(wiring, wire) {
        true => (finished[wire.from.card] > finished[wire.to.card]).then_some(0),
        false => Some(1),
    };
    for wire in wiring.incoming.iter().flatten() {
        class(wire).into_iter().for_each(|class| awaited[wire.to.card][class] += 1);
    }
    // Data goes first, and then a flow goes on to its end before the next one starts.
    let entry = |card: usize, [_, yielding]: [usize; 2]| {
        let is_reached = wiring.cards[card].is_reached;
        Reverse((
            (yielding > 0, !wiring.cards[card].is_data, !is_reached, wiring.cards[card].is_start),
            card,
        ))
    };
    let free = (0..wiring.count()).filter(|&card| awaited[card][0] == 0);
    let mut ready: BinaryHeap<_> = free.map(|card| entry(card, awaited[card])).collect();

    let mut order = Order { cards: Vec::new(), rank: vec![usize::MAX; wiring.count()] };
    while let Some(Reverse((_, card))) = ready.pop() {
        if order.rank[card] != usize::MAX {
            continue;
        }
        order.rank[card] = order.cards.len();
        order.cards.push(card);
        for wire in &wiring.outgoing[card] {
            let (Some(class), next) = (class(wire), wire.to.card) else { continue };
            awaited[next][class] -= 1;
            if awaited[next][0] == 0 {
                ready.push(entry(next, awaited[next]));
            }
        }
    }
    order
}

/// Whether a wire must run forward: a flow wire, or one from a data node.
fn is_firm(wiring: &Wiring, wire: &Wire) -> bool {
    is_flow(wire) || wiring.cards[wire.from.card].is_data
}

/// Each card's finishing time in a depth-first search of the firm wires. Only a wire that closes a
/// cycle leads to a card that finishes later.
fn finishing_times(wiring: &Wiring) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    let cards: Vec<NodeIndex> = (0..wiring.count()).map(|_| graph.add_node(())).collect();
    for wire in wiring.outgoing.iter().flatten().filter(|wire| is_firm(wiring, wire)) {
        graph.add_edge(cards[wire.from.card], cards[wire.to.card], ());
    }
    let (mut search, mut times, mut time) = (DfsPostOrder::empty(&graph), vec![0; cards.len()], 0);
    let starts = (0..cards.len()).filter(|&card| wiring.cards[card].is_start);
    for start in starts.chain(0..cards.len()) {
        search.move_to(cards[start]);
        while let Some(card) = search.next(&graph) {
            time += 1;
            times[card.index()] = time;
        }
    }
    times
}
